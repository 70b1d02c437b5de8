"""The compiled model is the original, and needs the network once."""

import json
import shutil

import numpy as np
import pytest
from dropdesk.config.child_process import Child
from dropdesk.config.settings import ENGLISH_MODEL, Settings
from dropdesk.state.models import cache, downloads, pytorch
from dropdesk.state.models.embedder import Embedder

TEXTS = ["Rent is due on the first.", "Sourdough needs a long, cool rise. " * 25]


@pytest.mark.integration
def test_a_local_folder_keeps_its_own_pooling_prompts_and_length(embedder, tmp_path, monkeypatch):
    folder = shutil.copytree(downloads.for_pytorch(ENGLISH_MODEL), tmp_path / "mine")
    changes = {
        "1_Pooling/config.json": {"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False},
        "config_sentence_transformers.json": {"prompts": {"query": "question: ", "passage": "text: "}},
        "sentence_bert_config.json": {"max_seq_length": 64},
    }
    for name, change in changes.items():
        (folder / name).write_text(json.dumps(json.loads((folder / name).read_text()) | change))
    monkeypatch.setenv("DROPDESK_CACHE", str(tmp_path / "cache"))
    mine = Embedder(Settings(model={"embedding": "mine"}), tmp_path)
    child = Child()
    query, passages = (
        child.call(pytorch.run, str(folder), "embedder", "cpu", 1, TEXTS, p) for p in ("question: ", "text: ")
    )
    child.close()

    assert cache.cached_info(str(folder), "embedder").compiled
    assert (mine.embed_passages(TEXTS) * passages).sum(1).min() > 0.98 and mine.embed_query(TEXTS[0]) @ query[0] > 0.98
    assert mine.embed_query(TEXTS[0]) @ embedder.embed_query(TEXTS[0]) < 0.9
    assert mine.max_passage_tokens == 64 - 2 - 2 and mine.identity != embedder.identity


def test_the_end_of_a_full_passage_counts(embedder):
    """The tokenizer's own file would cut at 128 tokens."""
    start = "word " * (embedder.max_passage_tokens - 4)
    assert embedder.count_tokens([start + "tax tax tax tax"]) == [embedder.max_passage_tokens] == [254]
    first, second = embedder.embed_passages([start + "tax tax tax tax", start + "dog dog dog dog"])
    assert not np.allclose(first, second, atol=1e-3)


def test_a_vector_does_not_depend_on_its_batch(embedder):
    assert np.array_equal(embedder.embed_passages(TEXTS), [embedder.embed_passages([text])[0] for text in TEXTS])


def test_a_cached_model_needs_no_network(desk, embedder, tmp_path):
    desk.sabotage(f"no_network={tmp_path}/asked")
    desk.put("inbox/a.md", TEXTS[0])
    assert desk.run_once()["counts"]["processed"] == 1 and desk.command("search", "payment")["hits"]
    assert not (tmp_path / "asked").exists()


def test_without_a_network_the_message_says_how_to_use_a_folder(desk, tmp_path):
    desk.sabotage(f"no_network={tmp_path}/asked")
    desk.env |= {"DROPDESK_CACHE": str(tmp_path / "cache"), "HF_HUB_CACHE": str(tmp_path / "hub")}
    reply = desk.envelope("run", "--once")
    assert "could not be downloaded" in reply["error"] and "copy its folder here" in reply["hints"][-1]
    assert (tmp_path / "asked").exists()
