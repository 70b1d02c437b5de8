"""A model as sentence-transformers runs it. These functions run in a child process, which alone imports PyTorch."""

from functools import cache
from typing import Any

import numpy as np

from ...config.errors import DropdeskError, ErrorType, SettingsError
from . import native  # noqa: F401  (it turns telemetry off)
from .info import Role


@cache
def load(source: str, role: Role, for_export: bool = False) -> Any:
    import transformers
    from sentence_transformers import CrossEncoder, SentenceTransformer

    from .yes_no import YesNoModel

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    kind = {"embedder": SentenceTransformer, "reranker": CrossEncoder, "verifier": YesNoModel}[role]
    options = {"attn_implementation": "eager"} if for_export else None
    try:
        return kind(source, device="cpu", local_files_only=True, model_kwargs=options).float().eval()
    except Exception as error:
        raise DropdeskError(
            f"The model in {source} cannot be loaded as the {role}: {str(error).partition(chr(10))[0]}",
            f"Name a {'Flan-T5' if role == 'verifier' else 'sentence-transformers'} model under [model] in "
            "dropdesk.toml.",
            error_type=ErrorType.MODEL,
        ) from None


@cache
def _on_device(source: str, role: Role, device: str) -> Any:
    model = load(source, role)
    try:
        return model.to(device)
    except (AssertionError, RuntimeError) as error:  # PyTorch's ways of saying that it has no such device
        raise SettingsError(
            f"The model cannot run on `{device}`: {str(error).partition(chr(10))[0].rstrip('.')}.",
            'Install a build of PyTorch for that device, or set model.device = "cpu".',
        ) from None


def run_model(model: Any, role: Role, inputs: list[Any], prefix: str) -> np.ndarray:
    """One row an input: a vector for a text, or a logit for a pair of texts or a prompt."""
    if role == "embedder":
        return np.asarray(model.encode(inputs, prompt=prefix, show_progress_bar=False), np.float32)
    logits = model.predict(inputs, activation_fn=lambda scores: scores, show_progress_bar=False)
    return np.asarray(logits, np.float32).reshape(len(inputs), -1)


def run(source: str, role: Role, device: str, threads: int, inputs: list[Any], prefix: str) -> np.ndarray:
    model = _on_device(source, role, device)
    import torch

    torch.set_num_threads(threads)
    return run_model(model, role, inputs, prefix)
