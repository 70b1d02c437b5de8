"""What an idle daemon lets go of is there again when it is needed."""

import weakref

from dropdesk.config.settings import Settings
from dropdesk.state.index.reranking import Reranker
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
