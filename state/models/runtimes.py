"""The two ways to run a model. Both are safe to call from several threads."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ...config.child_process import Child, ChildDied
from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Model
from . import pytorch
from .info import ModelInfo
from .native import import_onnxruntime, onnxruntime_is_safe


class OnnxRuntime:
    """One input a run, on one thread: with int8, a batch would make each result depend on the others."""

    def __init__(self, info: ModelInfo, tokenizer: Tokenizer | None = None) -> None:
        onnxruntime = import_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # the arena would keep its peak for ever
        options.enable_mem_pattern = False  # a plan and a large block for each length of input, to no gain
        options.log_severity_level = 3
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        if info.role == "embedder":  # the approximation errs far less than int8 does
            options.add_session_config_entry("optimization.enable_gelu_approximation", "1")
        self._session = onnxruntime.InferenceSession(
            str(info.folder / "model.onnx"),
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is five times slower than its parts
        )
        self._names = [item.name for item in self._session.get_inputs()]
        self._tokenizer = tokenizer or info.load_tokenizer()
        self._info, self.size = info, (info.folder / "model.onnx").stat().st_size

    def run(self, inputs: list[Any], prefix: str = "") -> np.ndarray:
        """One row an input: a vector for a text, or a logit for a pair of texts or a prompt."""
        texts = [(prefix + item,) if isinstance(item, str) else item for item in inputs]
        if self._info.role == "embedder":  # whose callers are one on each core already
            rows = list(map(self._run_one, texts))
        else:
            with ThreadPoolExecutor(os.cpu_count()) as pool:
                rows = list(pool.map(self._run_one, texts))
        return np.concatenate(rows).reshape(len(inputs), -1)

    def _run_one(self, texts: tuple[str, ...]) -> np.ndarray:
        texts = tuple(text.lower() for text in texts) if self._info.lower_case else texts
        parts = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        # Passages are sized to fit, so only an overlong query is ever cut. Of a pair, the first keeps up to half.
        room = self._info.max_tokens - self._tokenizer.num_special_tokens_to_add(len(parts) == 2)
        for position, part in enumerate(parts):
            part.truncate(room // (len(parts) - position))
            room -= len(part)
        joined = self._tokenizer.post_process(parts[0], parts[1] if len(parts) == 2 else None)
        columns = {"input_ids": joined.ids, "attention_mask": joined.attention_mask, "token_type_ids": joined.type_ids}
        return self._session.run(None, {name: np.array([columns[name]], np.int64) for name in self._names})[0]

    def close(self) -> None:
        pass


class ChildRuntime:
    """The model in a child process, which is started when first needed and again if it dies."""

    def __init__(self, info: ModelInfo, threads: int, compiled: bool, device: str) -> None:
        self._task: tuple[Any, ...] = (
            (_run_compiled, info) if compiled else (pytorch.run, info.source, info.role, device, threads)
        )
        self._child: Child | None = None
        self._lock = threading.Lock()

    def run(self, inputs: list[Any], prefix: str = "") -> np.ndarray:
        with self._lock:
            if not (self._child and self._child.alive):
                self.close()
                self._child = Child()
            try:
                return self._child.call(*self._task, inputs, prefix)
            except ChildDied as death:
                raise DropdeskError(
                    f"The process that runs the model ended ({death}).", "Free some memory.", error_type=ErrorType.MODEL
                ) from None

    def close(self) -> None:
        if self._child:
            self._child.close()


Runtime = OnnxRuntime | ChildRuntime
_compiled_runtime = cache(OnnxRuntime)


def _run_compiled(info: ModelInfo, inputs: list[Any], prefix: str) -> np.ndarray:
    return _compiled_runtime(info).run(inputs, prefix)


def runs_compiled(info: ModelInfo, settings: Model) -> bool:
    return info.compiled and settings.runtime == "onnx" and settings.device == "cpu"


def open_runtime(info: ModelInfo, tokenizer: Tokenizer, settings: Model, threads: int) -> Runtime:
    compiled = runs_compiled(info, settings)
    if compiled and onnxruntime_is_safe():
        return OnnxRuntime(info, tokenizer)
    return ChildRuntime(info, threads, compiled, settings.device)
