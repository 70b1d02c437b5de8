"""Jupyter notebooks: Markdown, code and the text that it put out, cell by cell. Nothing is run."""

from collections.abc import Iterator
from typing import Any

from ...core.source import Source
from ...text.decoding import decode
from ...text.document import Document, Kind, TextBuilder
from ...text.json_files import parse_json
from ..markup.markdown import read_body
from . import secrets
from .reader import BLOB, COLOURS

MAX_OUTPUT_LINES = 200
MAX_OUTPUT_CHARACTERS = 20_000


def read(source: Source) -> Document:
    text, warnings = decode(source.path.read_bytes())
    notebook = parse_json(text)
    # Up to version 3 of the format, the cells lay in worksheets.
    cells = [cell for sheet in notebook.get("worksheets") or [notebook] for cell in sheet["cells"]]
    builder, masked, cut = TextBuilder(), 0, []
    for number, cell in enumerate(cells, 1):
        place = {"section": f"cell {number}", "cell": number}
        typed, count = secrets.mask(_joined(cell.get("source") or cell.get("input")), is_data=False)
        if cell.get("cell_type") == "markdown":
            page = read_body(typed)
            for block in page.blocks:
                builder.add(page.of(block), block.kind, "section", place, block.level, block.columns, block.cells)
        elif cell.get("cell_type") == "heading":
            builder.add(typed, Kind.HEADING, "section", place, int(cell.get("level", 1)))
        else:
            builder.add(typed, Kind.CODE, "section", place)
        output = "".join(_outputs(cell))
        shown, in_output = secrets.mask(kept := _start_of(output), is_data=True)
        builder.add(shown, Kind.CODE, "section", place)
        masked += count + in_output
        cut += [str(number)] * (len(kept) < len(output))
    if cut:
        warnings = [*warnings, f"Only the start of the long output of cell {', '.join(cut[:12])} is read."]
    title = _joined((notebook.get("metadata") or {}).get("title"))
    return builder.document("notebook", title=title, warnings=warnings + secrets.warnings(masked))


def _outputs(cell: dict[str, Any]) -> Iterator[str]:
    for output in cell.get("outputs") or ():
        forms = output.get("data") or {}
        text = _joined(output.get("text") or forms.get("text/markdown") or forms.get("text/plain"))
        if "ename" in output:
            text = f"{output['ename']}: {output.get('evalue', '')}"
        elif forms and text.startswith("<") and text.rstrip().endswith(">"):  # "<Figure size 640x480 with 1 Axes>"
            continue
        # A progress bar writes its line over and over.
        lines = (line.rstrip("\r").rpartition("\r")[2] for line in COLOURS.sub("", text).split("\n"))
        yield "\n".join(lines) + ("" if output.get("output_type") == "stream" or not text else "\n")


def _start_of(output: str) -> str:
    """In whole lines, so that no number is cut."""
    if len(output) > MAX_OUTPUT_CHARACTERS:
        output = output[: output.rfind("\n", 0, MAX_OUTPUT_CHARACTERS) + 1]
    return "".join(output.splitlines(keepends=True)[:MAX_OUTPUT_LINES])


def _joined(value: str | list[str] | None) -> str:
    return BLOB.sub("[…]", "".join(value or "").replace("\r\n", "\n"))
