"""A publisher's ONNX file gives the model that PyTorch's export gives, and is left alone where it might not."""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from dropdesk.config.settings import ENGLISH_MODEL, Settings
from dropdesk.state.models import cache, downloads
from dropdesk.state.models.embedder import Embedder
from dropdesk.state.models.onnx_model import OnnxModel, Unfit
from safetensors.numpy import load_file, save_file

ONLY_ONNX = "Xenova/all-MiniLM-L6-v2"
"""The default model's weights, without sentence-transformers' configuration."""
TEXTS = ["Rent is due on the first.", "Sourdough needs a long, cool rise. " * 25, "Größe: 42\xa0cm\n\n東京"]

pytestmark = pytest.mark.integration


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The default model with both kinds of weights."""
    published = downloads.onnx_weights(ONLY_ONNX, downloads.configuration(ONLY_ONNX))
    folder = tmp_path / "mine"
    shutil.copytree(downloads.for_pytorch(ENGLISH_MODEL), folder, ignore=shutil.ignore_patterns("onnx"))
    (folder / "onnx").mkdir()
    (folder / downloads.ONNX_WEIGHTS).symlink_to(published)
    monkeypatch.setenv("DROPDESK_CACHE", str(tmp_path / "cache"))
    return folder


@pytest.fixture
def without_pytorch(tmp_path, monkeypatch):
    """For child processes."""
    (tmp_path / "torch.py").write_text("import os; os.abort()")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))


def change(file, **values):
    file.write_text(json.dumps(json.loads(file.read_text()) | values))


def test_a_folders_onnx_file_gives_the_same_vectors_without_pytorch(embedder, folder, without_pytorch):
    change(folder / "config_sentence_transformers.json", prompts={"query": "question: "})
    mine = Embedder(Settings(model={"embedding": str(folder)}), folder)

    assert (mine.embed_passages(TEXTS) * embedder.embed_passages(TEXTS)).sum(1).min() > 0.999
    assert mine.embed_query("rent") @ embedder.embed_query("question: rent") > 0.999
    assert mine.count_tokens(TEXTS) == embedder.count_tokens(TEXTS) and mine.max_passage_tokens == 254
    assert mine.info.compiled and sorted(file.name for file in mine.info.folder.iterdir()) == [
        "card.json",
        "model.onnx",
        "tokenizer.json",
    ]


def test_of_a_hub_model_only_one_copy_of_the_weights_is_fetched(embedder, tmp_path, monkeypatch, without_pytorch):
    monkeypatch.setenv("DROPDESK_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    theirs = Embedder(Settings(model={"embedding": ONLY_ONNX}), tmp_path)

    assert (theirs.embed_passages(TEXTS) * embedder.embed_passages(TEXTS)).sum(1).min() > 0.999
    fetched = [file.name for file in Path(theirs.info.source).rglob("*.*") if file.suffix not in (".json", ".txt")]
    assert fetched == ["model.onnx"]


def test_a_cross_encoders_onnx_file_is_taken_as_it_is(folder, without_pytorch):
    """One is made here, whose logit is a number from the first token's vector."""
    model, file = onnx.load(folder / downloads.ONNX_WEIGHTS), folder / downloads.ONNX_WEIGHTS
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.array([0], np.int64), "first"))
    model.graph.node.append(onnx.helper.make_node("Flatten", ["last_hidden_state"], ["flat"]))
    model.graph.node.append(onnx.helper.make_node("Gather", ["flat", "first"], ["logits"], axis=1))
    model.graph.output[0].CopyFrom(onnx.helper.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, None))
    for name in (file, "modules.json", "sentence_bert_config.json"):
        (folder / name).unlink()
    onnx.save(model, file)

    info = cache.prepare(str(folder), "reranker")
    assert (info.compiled, info.dimension, info.max_tokens) == (True, 1, 512)


def test_pytorchs_weights_are_fetched_once_it_is_to_run_the_model(embedder, tmp_path):
    info = cache.with_pytorch_weights(embedder.info._replace(source=str(tmp_path)), ENGLISH_MODEL)
    assert Path(info.source, "model.safetensors").exists()


@pytest.mark.parametrize(("mode", "pool"), [("cls", lambda tokens: tokens[0]), ("max", lambda tokens: tokens.max(0))])
def test_pooling_is_as_configured(folder, tmp_path, monkeypatch, mode, pool):
    monkeypatch.setitem(sys.modules, "torch", None)
    change(folder / "1_Pooling/config.json", pooling_mode=mode)
    model = OnnxModel(str(folder), "embedder", tmp_path / "whole.onnx")
    expected = pool(model.trace(TEXTS[0])["last_hidden_state"][0])
    assert np.allclose(model.run(TEXTS[:1], "")[0], expected / np.linalg.norm(expected), atol=1e-5)


def trained_further(folder):
    weights = load_file(folder / "model.safetensors")
    weights["encoder.layer.3.attention.self.query.weight"] *= 1.001
    save_file(weights, folder / "model.safetensors")


def with_a_dense_layer(folder):
    modules = json.loads((folder / "modules.json").read_text())
    modules.insert(2, {"path": "2_Dense", "type": "sentence_transformers.models.Dense"})
    (folder / "modules.json").write_text(json.dumps(modules))


@pytest.mark.parametrize(
    "spoil",
    [
        trained_further,
        with_a_dense_layer,
        lambda folder: change(folder / "1_Pooling/config.json", pooling_mode_cls_token=True),
        lambda folder: change(folder / "1_Pooling/config.json", include_prompt=False),
        lambda folder: change(folder / "config.json", model_type="mpnet"),
        lambda folder: (folder / downloads.ONNX_WEIGHTS).unlink(),
    ],
    ids=["trained further", "dense layer", "two poolings", "prompt left out", "other attention", "no file"],
)
def test_what_might_give_other_vectors_is_left_to_pytorch(folder, tmp_path, spoil):
    spoil(folder)
    with pytest.raises(Unfit):
        OnnxModel(str(folder), "embedder", tmp_path / "whole.onnx")
