"""A prefix to a dropdesk command, under which vectors are random, cost nothing, and come in a cluster's batches."""

import sys

import numpy as np
from dropdesk.daemon import cli
from dropdesk.daemon.workers.executors.local import LocalPool

random = np.random.default_rng(0)


def embed(pool, embedder, texts):
    return embedder.embed_passages(texts, lambda *_: random.standard_normal((len(texts), embedder.dimension)))


LocalPool.embed, LocalPool.batch = embed, 32
del sys.argv[: sys.argv.index(cli.__name__)]
cli.main()
