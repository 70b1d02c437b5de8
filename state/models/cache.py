"""The user's cache of compiled models. Once a model is there, nothing asks the network about it again."""

import hashlib
import json
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from ...config.child_process import Child, ChildDied
from ...config.errors import DropdeskError, ErrorType, SettingsError
from ...config.logs import log
from ...config.paths import cache_folder
from ..db.atomic_files import sync_tree
from . import preparing
from .info import ModelInfo, Role

COMPILER_VERSION = 2

T = TypeVar("T")


def resolve(name: str, desk: Path) -> str:
    """A folder's absolute path, or a hub name as it is."""
    folder = desk / os.path.expanduser(name)
    if folder.is_dir():
        return str(folder.resolve())
    if name.startswith(("/", ".", "~")):
        raise SettingsError(
            f"The model folder {folder} does not exist.",
            "Correct it under [model] in dropdesk.toml.",
            error_type=ErrorType.MODEL,
        )
    return name


def cached_info(name: str, role: Role) -> ModelInfo | None:
    folder = _folder(_identity(name), role)
    try:
        info = ModelInfo(folder, **json.loads((folder / "card.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return None
    return info._replace(source=name) if os.path.isabs(name) else info


def prepare(name: str, role: Role, heartbeat: Callable[[], None] = lambda: None) -> ModelInfo:
    """What is known of a model, which is downloaded and compiled first if it is new here."""
    if info := cached_info(name, role):
        return info
    import filelock

    identity = _identity(name)
    folder = _folder(identity, role)
    folder.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(f"{folder}.lock")  # another desk may be compiling it
    preparing.append(name)
    try:
        with lock.acquire(poll_interval=0.2, cancel_check=lambda: heartbeat() or False):
            if not cached_info(name, role):
                _compile(name, role, identity, folder, heartbeat)
    finally:
        preparing.remove(name)
    info = cached_info(name, role)
    assert info
    if not info.compiled:
        log.warning("model_not_compiled", message=f"{name} will run through sentence-transformers, which is slower.")
    return info


def with_pytorch_weights(info: ModelInfo, name: str, heartbeat: Callable[[], None] = lambda: None) -> ModelInfo:
    """For sentence-transformers to run it. It may have been compiled without them, or the hub's cache cleared since."""
    from . import downloads

    if os.path.isabs(name) or downloads.has_pytorch_weights(Path(info.source)):
        return info
    return info._replace(source=_in_child(name, heartbeat, downloads.for_pytorch))


def _compile(name: str, role: Role, identity: str, folder: Path, heartbeat: Callable[[], None]) -> None:
    from .compiler import compile_from_onnx, compile_from_pytorch

    log.info("preparing_model", message=f"Getting {name} ready. This happens once.")
    draft = folder.with_name(folder.name + ".draft")
    for leftover in (draft, folder):
        shutil.rmtree(leftover, ignore_errors=True)
    draft.mkdir()
    if role == "verifier" or not _in_child(name, heartbeat, compile_from_onnx, role, identity, draft):
        _in_child(name, heartbeat, compile_from_pytorch, role, identity, draft)
    sync_tree(draft)  # or a power cut could leave a model that loads, and has holes in its weights
    draft.rename(folder)


def _in_child(name: str, heartbeat: Callable[[], None], function: Callable[..., T], *arguments: object) -> T:
    try:
        with closing(Child(show_stderr=sys.stderr.isatty())) as child:  # for the download's progress bars
            return child.call(function, name, *arguments, heartbeat=heartbeat)
    except ChildDied as death:
        raise DropdeskError(
            f"Preparing the model {name} ended abruptly ({death}).",
            "Free some memory and try again.",
            error_type=ErrorType.MODEL,
        ) from None


def _identity(name: str) -> str:
    """A hub model is its name. A folder is its files, wherever it is moved to."""
    if not os.path.isabs(name):
        return name
    digest = hashlib.sha256()
    for file in sorted(path for path in Path(name).rglob("*") if path.is_file()):
        relative = file.relative_to(name)
        if not any(part.startswith(".") for part in relative.parts):
            size = file.stat().st_size
            digest.update(os.fsencode(f"{relative} {size}"))
            with file.open("rb") as stream:  # samples, since hashing all weights would slow every start
                for eighth in range(8):
                    stream.seek(size * eighth // 8)
                    digest.update(stream.read(16384))
    return f"folder-{digest.hexdigest()[:16]}"


def _folder(identity: str, role: Role) -> Path:
    digest = hashlib.sha256(f"{identity} {role} {COMPILER_VERSION}".encode()).hexdigest()[:12]
    return cache_folder() / "models" / f"{re.sub(r'[^A-Za-z0-9.-]', '_', identity.rpartition('/')[2])}-{digest}"
