"""`outbox/problems.md`: every failed file and output, with the cause and what to do."""

from collections.abc import Iterator

from ..config.printable import for_markdown
from ..state.files import State
from ..state.stores import Stores
from .products import Product, failed_products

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
        outputs = sorted(item for item in failed_products(stores).items() if item[0] != "problems")

    def build() -> dict[str, bytes]:
        parts = [f"## {for_markdown(path)}\n\n{for_markdown(message)} (`{kind}`)" for path, kind, message in entries]
        parts += [f"## Not made: {for_markdown(key)}\n\n{for_markdown(message)}" for key, message in outputs]
        return {"outbox/problems.md": "\n\n".join(["# Problems", _INTRODUCTION, *parts]).encode() + b"\n"}

    if entries or outputs:
        yield Product("problems", [entries, outputs], build)
