"""Bare embedders of the default model: texts in, vectors out, on all cores, with nothing read or stored.

Each is int8, as accurate as ours to within `TOLERANCE`, and free to make a vector depend on its batch.
OpenVINO takes part if `openvino` and `nncf` are installed.
"""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import cache
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path

import numpy as np
from common import run
from dropdesk.config.settings import ENGLISH_MODEL
from dropdesk.state.models import compiler, downloads, pytorch
from dropdesk.state.models.cache import prepare
from dropdesk.state.models.native import import_onnxruntime

CORES = len(os.sched_getaffinity(0))
TOLERANCE = 0.005
"""In the mean cosine to the vectors at full precision."""


class Model:
    def __init__(self, scratch):
        self.info = prepare(ENGLISH_MODEL, "embedder")
        self._tokenizer = self.info.load_tokenizer()
        run(sys.executable, __file__, scratch)  # apart, so that PyTorch is gone before anything is timed
        (self.exact,) = scratch.glob("*.onnx")

    def inputs(self, texts):
        ids = np.array([encoding.ids for encoding in self._tokenizer.encode_batch_fast(texts)])
        return {"input_ids": ids, "token_type_ids": np.zeros_like(ids)}

    def singly(self, infer):
        """A thread for each core, and a text at a time."""
        pool = ThreadPoolExecutor(CORES)
        return lambda texts: np.concatenate(list(pool.map(lambda text: infer(self.inputs([text])), texts)))

    def in_batches(self, infer):
        """All cores on one batch of texts of equal length, which spares the padding."""

        def embed(texts):
            lengths = list(map(len, self._tokenizer.encode_batch_fast(texts)))
            vectors = np.zeros((len(texts), self.info.dimension), np.float32)
            for _, group in groupby(np.argsort(lengths), lengths.__getitem__):
                rows = list(group)
                vectors[rows] = infer(self.inputs([texts[row] for row in rows]))
            return vectors

        return embed


def onnx_runtime(file, threads, approximate=True):
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False
    options.add_session_config_entry("optimization.enable_gelu_approximation", str(int(approximate)))
    session = onnxruntime.InferenceSession(str(file), options, disabled_optimizers=["SkipLayerNormFusion"])
    return lambda inputs: session.run(None, inputs)[0]


def open_vino(model, texts):
    """Statically quantised by NNCF, with a stream for each core."""
    sys.modules["openvino_telemetry"] = None  # or importing either would report to their makers
    import nncf
    import openvino

    core, samples = openvino.Core(), nncf.Dataset([model.inputs([text]) for text in texts])
    graph = core.read_model(model.exact)
    with redirect_stdout(sys.stderr):  # its progress bars
        graph = nncf.quantize(graph, samples, model_type=nncf.ModelType.TRANSFORMER, subset_size=len(texts))
    compiled = core.compile_model(graph, "CPU", {"PERFORMANCE_HINT": "THROUGHPUT", "NUM_STREAMS": CORES})
    request = cache(lambda thread: compiled.create_infer_request())
    return lambda inputs: request(threading.get_ident()).infer(inputs)[0]


def embedders(scratch, texts):
    """By name, those that are accurate enough on these texts. ONNX Runtime gets our fused graph."""
    model = Model(scratch)
    fused = model.info.folder / "model.onnx"
    found = {
        "ONNX Runtime": model.singly(onnx_runtime(fused, 1)),
        "ONNX Runtime in batches": model.in_batches(onnx_runtime(fused, CORES)),
    }
    if find_spec("openvino") and find_spec("nncf"):
        found["OpenVINO"] = model.singly(open_vino(model, texts))
    exact = model.singly(onnx_runtime(model.exact, 1, approximate=False))(texts)
    cosines = {name: (embed(texts) * exact).sum(1).mean() for name, embed in found.items()}
    return {name: embed for name, embed in found.items() if cosines[name] >= cosines["ONNX Runtime"] - TOLERANCE}


if __name__ == "__main__":
    info = prepare(ENGLISH_MODEL, "embedder")._replace(folder=Path(sys.argv[1]))
    compiler.export(pytorch.load(downloads.for_pytorch(ENGLISH_MODEL), info.role, for_export=True), info, masked=False)
