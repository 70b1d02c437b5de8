"""Compile a model to int8 ONNX and check it against the original. This runs once, in a child process."""

import json
import logging
import os
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ...config.errors import DropdeskError, ErrorType
from . import downloads, pytorch
from .info import ModelInfo, Role
from .native import import_onnxruntime
from .runtimes import OnnxRuntime

MIN_COSINE = 0.97
MAX_LOGIT_ERROR = 1.0

# Short and long, in several scripts, so that a graph which only fits the traced input shows.
_PROBES = [
    "When is the boiler due for service?",
    "The boiler is serviced every March, and the chimney is swept in autumn.",
    "Die Kündigungsfrist beträgt drei Monate zum Quartalsende.",
    "Invoice INV-0042 covers release 2.4.10 (EUR 1,250.00).",
    "Quinces",
    "Patients who joined the programme walked further after twelve weeks than those who stayed at home. " * 5,
    "東京の会議は来週です。",
]


Original = Callable[[list[Any], str], np.ndarray]
"""The model at full precision: from inputs and a prefix, one row an input."""


def compile_from_onnx(name: str, role: Role, identity: str, folder: Path) -> bool:
    """Returns whether the model has ONNX weights that fit. Afterwards this process cannot import PyTorch."""
    _keep_quiet()
    sys.modules["torch"] = None  # type: ignore[assignment]  # or transformers would import it for a tokenizer
    os.environ["TRANSFORMERS_VERBOSITY"] = "error"
    import onnx

    from .onnx_model import OnnxModel

    try:
        model = OnnxModel(name, role, folder / "fp32.onnx")
        info = _describe(model, model.run, name, _draft(folder, role, identity, str(model.folder)))
        expected = _expected(model.run, info)
        _quantise(model.file, folder / "model.onnx", model.trace(_inputs(role)[0]))
        # Where attention was not fused, our own export runs faster.
        is_fused = all(node.op_type != "Softmax" for node in onnx.load(folder / "model.onnx").graph.node)
        if not (is_fused and _agrees(expected, info)):
            return False
    except DropdeskError:
        raise
    except Exception:  # PyTorch can do more, and says better what is wrong with a model
        return False
    _finish(info._replace(compiled=True))
    return True


def compile_from_pytorch(name: str, role: Role, identity: str, folder: Path) -> None:
    _keep_quiet()
    source = downloads.for_pytorch(name)
    model = pytorch.load(source, role, for_export=True)
    original = partial(pytorch.run_model, model, role)
    info = _describe(model, original, name, _draft(folder, role, identity, source))
    info = info._replace(lower_case=bool(getattr(next(model.children()), "do_lower_case", False)))
    # Inputs run singly and unpadded, so the attention mask only costs time; but some architectures insist on one.
    _finish(info._replace(compiled=any(_compiles(model, original, info, masked) for masked in (False, True))))


def _keep_quiet() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    import_onnxruntime().set_default_logger_severity(4)


def _draft(folder: Path, role: Role, identity: str, source: str) -> ModelInfo:
    return ModelInfo(folder, role, identity, source, 0, 0, "", "", False, False)


def _finish(info: ModelInfo) -> None:
    for file in info.folder.iterdir():
        if file.name != "tokenizer.json" and not (info.compiled and file.name == "model.onnx"):
            file.unlink()
    fields = info._asdict()
    del fields["folder"]
    (info.folder / "card.json").write_text(json.dumps(fields, indent=2))


def _describe(model: Any, original: Original, name: str, info: ModelInfo) -> ModelInfo:
    tokenizer = getattr(model.tokenizer, "backend_tokenizer", model.tokenizer)
    if not hasattr(tokenizer, "to_str"):
        raise DropdeskError(
            f"The model {name} has no tokenizer.json, which dropdesk needs to size passages.",
            "Name another model under [model] in dropdesk.toml.",
            error_type=ErrorType.MODEL,
        )
    (info.folder / "tokenizer.json").write_text(tokenizer.to_str(), "utf-8")
    prompts = model.prompts or {}
    default = prompts.get(model.default_prompt_name) or ""
    return info._replace(
        max_tokens=int(min(model.max_seq_length or 512, 8192)),
        dimension=original(_inputs(info.role)[:1], "").shape[1],
        query_prefix=prompts.get("query") or default,
        document_prefix=prompts.get("document") or prompts.get("passage") or prompts.get("corpus") or default,
    )


def _inputs(role: Role) -> list[Any]:
    if role == "verifier":
        return [f'Does "{text}" answer the question "{_PROBES[0]}"' for text in _PROBES[1:]]
    return _PROBES if role == "embedder" else [(_PROBES[0], text) for text in _PROBES[1:]]


def _compiles(model: Any, original: Original, info: ModelInfo, masked: bool) -> bool:
    try:
        _quantise(export(model, info, masked), info.folder / "model.onnx")
        return _agrees(_expected(original, info), info)
    except Exception:  # whatever the exporter cannot do, sentence-transformers still can
        return False


def export(model: Any, info: ModelInfo, masked: bool) -> Path:
    """Write the model's graph, at full precision, into its folder in the cache."""
    import torch

    features = model.preprocess(_inputs(info.role)[1:2])
    wanted = ["input_ids", "token_type_ids", *(["attention_mask"] if masked else [])]
    names = [name for name in wanted if name in features]
    output = "sentence_embedding" if info.role == "embedder" else "scores"

    class Pipeline(torch.nn.Module):
        """The transformer with its pooling, dense and normalising layers."""

        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *tensors: torch.Tensor) -> torch.Tensor:
            return self.model(dict(zip(names, tensors, strict=True)))[output]

    exact = info.folder / "fp32.onnx"
    torch.onnx.export(
        Pipeline().eval(),
        tuple(features[name] for name in names),
        str(exact),
        input_names=names,
        output_names=["output"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    return exact


def _quantise(exact: Path, target: Path, trace: dict[str, np.ndarray] | None = None) -> None:
    """The result suits every processor, so that a cache can be copied or sent to a cluster."""
    import onnx
    from onnx.external_data_helper import uses_external_data
    from onnxruntime.quantization import QuantType, quantize_dynamic

    from .attention_fusion import fuse_attention

    graph = onnx.load(exact, load_external_data=False)
    # A few of the values that enter T5's output projections are so large that int8 would round the rest to nothing.
    exact_nodes = [node.name for node in graph.graph.node if "/DenseReluDense/wo/" in node.name]
    if not any(map(uses_external_data, graph.graph.initializer)):  # as from 2 GB up
        fuse_attention(graph, trace)
        onnx.save(graph, exact)
    # Without reduce_range, int8 products saturate on processors that lack VNNI; without per_channel, it costs accuracy.
    quantize_dynamic(
        exact,
        target,
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
        nodes_to_exclude=exact_nodes,
        extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},  # onnx cannot infer types past a fused operator
    )


def _expected(original: Original, info: ModelInfo) -> dict[str, np.ndarray]:
    return {prefix: original(_inputs(info.role), prefix) for prefix in {info.query_prefix, info.document_prefix}}


def _agrees(expected: dict[str, np.ndarray], info: ModelInfo) -> bool:
    runtime = OnnxRuntime(info)
    for prefix, theirs in expected.items():
        ours = runtime.run(_inputs(info.role), prefix)
        if info.role == "embedder":
            cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
            if not cosines.min() >= MIN_COSINE:
                return False
        elif not np.abs(ours - theirs).max() <= MAX_LOGIT_ERROR:
            return False
    return True
