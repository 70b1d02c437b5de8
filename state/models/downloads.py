"""Fetch those files of a hub model that are needed. A child process does this, since it can be ended at once."""

import contextlib
import os
from pathlib import Path
from typing import Any

from ...config.errors import DropdeskError, ErrorType
from . import native  # noqa: F401  (it turns telemetry off)

ONNX_WEIGHTS = "onnx/model.onnx"
# Repositories hold the same weights for several frameworks; we need one copy.
_OTHER_COPIES = ["onnx/*", "openvino/*", "coreml/*", "*.onnx", "*.h5", "*.ot", "*.msgpack", "*.tflite", "*.gguf"]
_FOR_PYTORCH = {"ignore_patterns": [*_OTHER_COPIES, "*.bin"]}
_CONFIGURATION = {"allow_patterns": ["*.json", "*.txt", "*.model"], "ignore_patterns": _OTHER_COPIES}


def has_pytorch_weights(folder: Path) -> bool:
    return any(file.suffix in (".safetensors", ".bin") for file in folder.glob("*") if file.stem != "training_args")


def for_pytorch(name: str) -> str:
    """The folder that sentence-transformers loads the model from, fetched now unless the hub's cache has it."""
    if os.path.isabs(name):
        return name
    if not ((folder := _cached(name, **_FOR_PYTORCH)) and has_pytorch_weights(folder)):
        folder = _fetch(name, **_FOR_PYTORCH)
    return str(folder if has_pytorch_weights(folder) else _fetch(name, ignore_patterns=_OTHER_COPIES))


def configuration(name: str) -> Path:
    """The folder with the model's settings and tokenizer, and whichever weights this machine has already."""
    if os.path.isabs(name):
        return Path(name)
    if (folder := _cached(name, **_CONFIGURATION)) and (
        has_pytorch_weights(folder) or (folder / ONNX_WEIGHTS).exists()
    ):
        return folder
    return _fetch(name, **_CONFIGURATION)


def onnx_weights(name: str, folder: Path) -> Path | None:
    """Those that go with a `configuration`. They are not fetched where PyTorch's are at hand."""
    file = folder / ONNX_WEIGHTS
    if not (os.path.isabs(name) or file.exists() or has_pytorch_weights(folder)):
        _fetch(name, revision=folder.name, allow_patterns=[ONNX_WEIGHTS])
    return file if file.exists() else None


def _cached(name: str, **which: Any) -> Path | None:
    from huggingface_hub import snapshot_download

    with contextlib.suppress(Exception):
        return Path(str(snapshot_download(name, local_files_only=True, **which)))
    return None


def _fetch(name: str, **which: Any) -> Path:
    from huggingface_hub import snapshot_download

    try:
        return Path(str(snapshot_download(name, **which)))
    except Exception:
        raise DropdeskError(
            f"The model {name} could not be downloaded from huggingface.co.",
            "Check the network and the model's name.",
            "Without a network: download the model on another machine, copy its folder here, and name that folder "
            "under [model] in dropdesk.toml.",
            error_type=ErrorType.MODEL,
        ) from None
