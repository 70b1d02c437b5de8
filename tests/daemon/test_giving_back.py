"""What an idle daemon lets go of is there again when it is needed."""

import weakref

import psutil
import pytest
from desks import until
from dropdesk.config.errors import DropdeskError
from dropdesk.config.settings import Settings
from dropdesk.state.index.reranking import Reranker
from dropdesk.state.models import embedder as embedder_module
from dropdesk.state.models.lazy_model import LazyModel


def test_the_cross_encoder_is_let_go_only_once_idle_and_comes_back(tmp_path):
    holder, question = LazyModel(Reranker, tmp_path), ("Where is the ledger?", ["The ledger is in the cellar."])
    loaded = weakref.ref(holder.get(Settings()))
    before = loaded().logits(*question).tolist()
    holder.release_idle(idle_seconds=3600)
    assert loaded()
    holder.release_idle(idle_seconds=0)
    assert not loaded()
    assert holder.get(Settings()).logits(*question).tolist() == before


def test_the_embedder_comes_back_alike_or_not_at_all(tmp_path, monkeypatch):
    embedder, text = embedder_module.Embedder(Settings(), tmp_path), "The ledger is in the cellar."
    before = embedder.embed_query(text).tolist(), embedder.count_tokens([text])
    embedder.release_idle(idle_seconds=3600)
    assert embedder.is_loaded
    embedder.release_idle(idle_seconds=0)
    assert not embedder.is_loaded
    assert (embedder.embed_query(text).tolist(), embedder.count_tokens([text])) == before

    embedder.release_idle(idle_seconds=0)
    retrained = embedder.info._replace(identity="retrained")
    monkeypatch.setattr(embedder_module.cache, "prepare", lambda *_: retrained)
    with pytest.raises(DropdeskError, match="has changed since"):
        embedder.embed_query(text)


@pytest.mark.integration
def test_an_idle_daemon_has_no_worker_and_starts_one_while_a_file_settles(desk):
    desk.configure("[scan]\nsettle_seconds = 3600")
    desk.sabotage("idle")
    with desk.daemon() as daemon:
        workers = psutil.Process(daemon.pid).children
        until(lambda: not workers())
        desk.put("inbox/ledger.md", "The ledger is in the cellar.")
        until(workers)
        assert desk.states() == {}
