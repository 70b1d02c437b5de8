"""Compile a model to int8 ONNX and check it against the original. This runs once, in a child process."""

import json
import logging
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from ...config.errors import DropdeskError, ErrorType
from . import pytorch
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


def compile_model(name: str, role: Role, identity: str, folder: Path) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    import_onnxruntime().set_default_logger_severity(4)
    source = pytorch.download(name)
    model = pytorch.load(source, role, for_export=True)
    info = _describe(model, name, ModelInfo(folder, role, identity, source, 0, 0, "", "", False, False))
    # Inputs run singly and unpadded, so the attention mask only costs time; but some architectures insist on one.
    compiled = any(_compiles(model, info, masked) for masked in (False, True))
    for file in folder.iterdir():
        if file.name != "tokenizer.json" and not (compiled and file.name == "model.onnx"):
            file.unlink()
    fields = info._replace(compiled=compiled)._asdict()
    del fields["folder"]
    (folder / "card.json").write_text(json.dumps(fields, indent=2))


def _describe(model: Any, name: str, info: ModelInfo) -> ModelInfo:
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
        dimension=pytorch.run_model(model, info.role, _inputs(info.role)[:1], "").shape[1],
        query_prefix=prompts.get("query") or default,
        document_prefix=prompts.get("document") or prompts.get("passage") or prompts.get("corpus") or default,
        lower_case=bool(getattr(next(model.children()), "do_lower_case", False)),
    )


def _inputs(role: Role) -> list[Any]:
    if role == "verifier":
        return [f'Does "{text}" answer the question "{_PROBES[0]}"' for text in _PROBES[1:]]
    return _PROBES if role == "embedder" else [(_PROBES[0], text) for text in _PROBES[1:]]


def _compiles(model: Any, info: ModelInfo, masked: bool) -> bool:
    try:
        _quantise(export(model, info, masked), info.folder / "model.onnx")
        return _agrees(model, info)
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


def _quantise(exact: Path, target: Path) -> None:
    """The result suits every processor, so that a cache can be copied or sent to a cluster."""
    import onnx
    from onnx.external_data_helper import uses_external_data
    from onnxruntime.quantization import QuantType, quantize_dynamic

    from .attention_fusion import fuse_attention

    graph = onnx.load(exact, load_external_data=False)
    # A few of the values that enter T5's output projections are so large that int8 would round the rest to nothing.
    exact_nodes = [node.name for node in graph.graph.node if "/DenseReluDense/wo/" in node.name]
    if not any(map(uses_external_data, graph.graph.initializer)):  # as from 2 GB up
        fuse_attention(graph)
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


def _agrees(model: Any, info: ModelInfo) -> bool:
    runtime, inputs = OnnxRuntime(info), _inputs(info.role)
    for prefix in {info.query_prefix, info.document_prefix}:
        ours, theirs = runtime.run(inputs, prefix), pytorch.run_model(model, info.role, inputs, prefix)
        if info.role == "embedder":
            cosines = (ours * theirs).sum(1) / np.linalg.norm(ours, axis=1) / np.linalg.norm(theirs, axis=1)
            if not cosines.min() >= MIN_COSINE:
                return False
        elif not np.abs(ours - theirs).max() <= MAX_LOGIT_ERROR:
            return False
    return True
