"""`outbox/problems.md`: every failed file, with the cause and what to do."""

from collections.abc import Iterator

from ..config.printable import for_markdown
from ..state.files import State
from ..state.stores import Stores
from .products import Product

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

    def build() -> dict[str, bytes]:
        parts = [f"## {for_markdown(path)}\n\n{for_markdown(message)} (`{kind}`)" for path, kind, message in entries]
        return {"outbox/problems.md": "\n\n".join(["# Problems", _INTRODUCTION, *parts]).encode() + b"\n"}

    if entries:
        yield Product("problems", entries, build)
