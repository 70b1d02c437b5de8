"""A model as sentence-transformers would run it, put together from its configuration and its publisher's ONNX file.

That file holds the transformer alone. Whatever is not understood here raises `Unfit`, and is left to PyTorch.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from . import downloads
from .info import Role
from .native import import_onnxruntime

_MODEL_TYPES = ("bert", "roberta", "xlm-roberta")
"""Those whose attention can be fused. Another's ONNX file would be fetched in vain."""
_OUTPUTS = {"embedder": ("last_hidden_state", "token_embeddings"), "reranker": ("logits",)}
_MODULES = {"embedder": (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])}
_TRANSFORMER_KEYS = {"max_seq_length", "do_lower_case", "transformer_task", "modality_config", "module_output_name"}
_POOLING_KEYS = {"pooling_mode_cls_token": "cls", "pooling_mode_mean_tokens": "mean", "pooling_mode_max_tokens": "max"}


class Unfit(Exception):
    pass


class OnnxModel:
    """It has as much of sentence-transformers' interface as compiling needs."""

    def __init__(self, name: str, role: Role, file: Path) -> None:
        """Writes the whole graph to `file`."""
        self.folder, self.file = downloads.configuration(name), file
        config, transformer = self._read("config.json"), self._read("sentence_bert_config.json")
        whole, modules = self._read("config_sentence_transformers.json"), self._read("modules.json") or []
        kinds = [module["type"].rpartition(".")[2] for module in modules]
        _require(role in _OUTPUTS and config.get("model_type") in _MODEL_TYPES and "auto_map" not in config)
        _require(not modules or (kinds in _MODULES.get(role, [["Transformer"]]) and not modules[0]["path"]))
        _require(transformer.keys() <= _TRANSFORMER_KEYS and not transformer.get("do_lower_case"))
        _require(not whole.get("truncate_dim") and bool(modules or not (transformer or whole.get("prompts"))))
        self._pooling = _pooling_mode(self._read(f"{modules[1]['path']}/config.json")) if modules[1:] else "mean"
        if not (published := downloads.onnx_weights(name, self.folder)):
            raise Unfit
        graph = onnx.load(published, load_external_data=False)
        _require(self._has_the_originals_weights(graph.graph))
        self._add_pooling(graph.graph, role, "Normalize" in kinds)
        onnx.save(graph, file)

        # Not tokenizer.json as it is: transformers corrects it by the other files, and then splits otherwise.
        from transformers import AutoTokenizer

        self.tokenizer: Any = AutoTokenizer.from_pretrained(self.folder, local_files_only=True)
        limit = min(self.tokenizer.model_max_length, config["max_position_embeddings"])
        self.max_seq_length = transformer.get("max_seq_length") or limit
        self.prompts, self.default_prompt_name = whole.get("prompts"), whole.get("default_prompt_name")

    def run(self, inputs: list[Any], prefix: str) -> np.ndarray:
        """One row an input, at full precision."""
        session = _session(str(self.file))
        return np.concatenate([session.run(None, self._features(session, item, prefix))[0] for item in inputs])

    def trace(self, item: Any) -> dict[str, np.ndarray]:
        """Each value that the graph computes for this input."""
        model = onnx.load(self.file)
        names = [name for node in model.graph.node for name in node.output if name != model.graph.output[0].name]
        model.graph.output.extend(map(helper.make_empty_tensor_value_info, names))
        session = _session(model.SerializeToString())
        return dict(zip(names, session.run(names, self._features(session, item, "")), strict=True))

    def _features(self, session: Any, item: Any, prefix: str) -> dict[str, np.ndarray]:
        texts = (prefix + item,) if isinstance(item, str) else item
        features = self.tokenizer(*texts, truncation=True, max_length=self.max_seq_length, return_token_type_ids=True)
        return {each.name: np.array([features[each.name]], np.int64) for each in session.get_inputs()}

    def _read(self, name: str) -> Any:
        return json.loads((self.folder / name).read_bytes()) if (self.folder / name).exists() else {}

    def _has_the_originals_weights(self, graph: onnx.GraphProto) -> bool:
        """A folder that was trained further and saved again keeps its former ONNX file."""
        matrices = [tensor for tensor in graph.initializer if len(tensor.dims) == 2 and min(tensor.dims) > 1]
        if any(tensor.data_type != onnx.TensorProto.FLOAT or tensor.external_data for tensor in matrices):
            return False
        if not downloads.has_pytorch_weights(self.folder):
            return True
        from safetensors import safe_open

        with safe_open(self.folder / "model.safetensors", "numpy") as file:
            originals = {_extremes(file.get_tensor(name)) for name in file.keys()}  # noqa: SIM118 (it is no dict)
        return all(_extremes(numpy_helper.to_array(tensor)) in originals for tensor in matrices)

    def _add_pooling(self, graph: onnx.GraphProto, role: Role, normalises: bool) -> None:
        """With operators that read alike in every version of ONNX. Inputs are never padded, so no mask is needed."""
        value = next((output.name for output in graph.output if output.name in _OUTPUTS[role]), "")
        _require(bool(value))

        def add(operator: str, *others: str, **attributes: Any) -> None:
            nonlocal value
            graph.node.append(helper.make_node(operator, [value, *others], [f"{value}/{operator}"], **attributes))
            value = f"{value}/{operator}"

        if role == "embedder" and self._pooling == "cls":
            graph.initializer.append(numpy_helper.from_array(np.array(0, np.int64), "first_token"))
            add("Gather", "first_token", axis=1)
        elif role == "embedder":
            add("Transpose", perm=[0, 2, 1])
            add("GlobalAveragePool" if self._pooling == "mean" else "GlobalMaxPool")
            add("Flatten")
        if normalises:
            add("LpNormalization")
        del graph.output[:]
        graph.output.append(helper.make_tensor_value_info(value, onnx.TensorProto.FLOAT, ["batch", "width"]))


def _require(condition: bool) -> None:
    if not condition:
        raise Unfit


def _pooling_mode(config: dict[str, Any]) -> str:
    switched_on = [_POOLING_KEYS.get(key) for key, is_on in config.items() if key.startswith("pooling_mode_") and is_on]
    modes = [config["pooling_mode"]] if "pooling_mode" in config else switched_on
    _require(len(modes) == 1 and modes[0] in _POOLING_KEYS.values() and config.get("include_prompt", True))
    return str(modes[0])


def _extremes(weights: np.ndarray) -> tuple[int, float, float]:
    """What tells weights apart, though an export renames and transposes them."""
    return weights.size, float(weights.min()), float(weights.max())


def _session(model: str | bytes) -> Any:
    onnxruntime = import_onnxruntime()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL  # it runs only a few times
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
