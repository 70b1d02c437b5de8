"""One application as it lies in its folder: the match table, the letter with its evidence, and the files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pydantic import Field

from ...handlers.jobs.application.forms import read_head
from ...handlers.text.decoding import decode
from .access.downloads import is_downloadable
from .context import Context, Result
from .jobs import JobDetails, JobRequest, job

MAX_REPORT_BYTES = 2**20
_OPTIONAL = " (optional)"
_UNJUDGED = "not shown by a CV"


class MatchRow(Result):
    group: str
    requirement: str
    optional: bool = False
    verdict: str
    quotes: list[str] = Field(default_factory=list)
    """From the CV."""
    note: str = ""


class Application(Result):
    job: JobDetails
    matches: list[MatchRow]
    """The rows of match.md."""
    letter: dict[str, Any] | None
    """The content of the stored letter, with its `claims`."""
    edited: bool
    """The user has changed letter.md, so the files may say something else than `letter`."""
    files: list[str]


def application(context: Context, request: JobRequest) -> Application:
    """A posting with its match table, its letter, the evidence for each claim, and the letter's files."""
    stores, details = context.stores, job(context, request)
    doc = stores.records.fetch(details.letter_id or "")
    folder = Path(details.folder) if details.folder else None
    present = sorted(folder.iterdir()) if folder and folder.is_dir() else []
    files = {path.name: path for path in present if is_downloadable(stores, path)}
    letter = files.get("letter.md")
    report = files.get("match.new.md") or files.get("match.md")
    return Application(
        job=details,
        matches=list(_rows(report)) if report else [],
        letter=doc["content"] if doc else None,
        edited=letter is not None and not stores.outputs.is_ours(str(letter.relative_to(stores.paths.root))),
        files=list(map(str, files.values())),
    )


def _rows(report: Path) -> Iterator[MatchRow]:
    """From the report and not from a new match, since a letter that was sent keeps the match that it was written on."""
    text = decode(read_head(report, MAX_REPORT_BYTES)).text
    group, markdown = "", MarkdownIt("zero").enable(["heading", "table", "list", "emphasis", "escape"])
    for node in SyntaxTreeNode(markdown.parse(text)).walk():
        if node.type == "heading":
            group = _text(node)
        elif node.type == "tr" and [cell.type for cell in node.children] == ["td"] * 3:
            yield _row(group, *node.children)
        elif node.type == "list_item" and group.casefold() == _UNJUDGED.casefold():
            yield MatchRow(group=group, requirement=_text(node), verdict=_UNJUDGED)


def _row(group: str, requirement: SyntaxTreeNode, verdict: SyntaxTreeNode, shown: SyntaxTreeNode) -> MatchRow:
    note = " ".join(_text(each) for each in shown.walk() if each.type == "em")
    quotes = _text(shown).removesuffix(note).strip().removeprefix("“").removesuffix("”")
    return MatchRow(
        group=group,
        requirement=_text(requirement).removesuffix(_OPTIONAL),
        optional=_text(requirement).endswith(_OPTIONAL),
        verdict=_text(verdict),
        quotes=list(filter(None, quotes.split("” “"))),
        note=note,
    )


def _text(node: SyntaxTreeNode) -> str:
    return "".join(each.content for each in node.walk() if each.type == "text").strip()
