"""`outbox/problems.md`: every failed file and output, with the cause and what to do."""

import os
from collections.abc import Iterator

from ...config.escaping import for_markdown, message_for_markdown, valid_name
from ...state.files.file_table import State
from ...state.stores import Stores
from .products import Product

VERSION = 2
_INTRODUCTION = (
    "dropdesk could not handle these files, and has left them as they are. Each is tried again as soon as you "
    "change or replace it, or with `dropdesk retry`. This list goes when none is left."
)


def plan_problems(stores: Stores) -> Iterator[Product]:
    with stores.database.snapshot():
        roots = stores.roots.all()
        entries = [
            (roots[file.root_id].source_path(file.path), file.error_type, file.error_message)
            for file in stores.files.in_state(State.FAILED)
        ]
        outputs = sorted(item for item in stores.builds.failures().items() if item[0] != "problems")

    def build() -> dict[str, bytes]:
        parts = [f"## {for_markdown(path)}\n\n{_message(path, message)} (`{kind}`)" for path, kind, message in entries]
        parts += [f"## Not made: {for_markdown(key)}\n\n{message_for_markdown(message)}" for key, message in outputs]
        return {"outbox/problems.md": "\n\n".join(["# Problems", _INTRODUCTION, *parts]).encode() + b"\n"}

    if entries or outputs:
        yield Product("problems", [VERSION, entries, outputs], build)


def _message(path: str, message: str) -> str:
    """It opens with the file's name, in which backticks are no code."""
    name = valid_name(os.path.basename(path))
    if not message.startswith(f"{name} "):
        return for_markdown(message)
    return f"{for_markdown(name)} {message_for_markdown(message.removeprefix(name))}"
