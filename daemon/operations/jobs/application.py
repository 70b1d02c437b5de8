"""One application as it lies in its folder: the match table, the letter with its evidence, the form and the files."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from pydantic import Field

from ....config.errors import DropdeskError
from ....handlers.core.errors import FileFault
from ....handlers.jobs.application.applicant_files import ApplicantFiles
from ....handlers.jobs.application.applications import find_application
from ....handlers.jobs.application.editable import NOUNS, Editable, Kind, version_of
from ....handlers.jobs.application.edits import Change, difference
from ....handlers.jobs.application.form_editing import job_values
from ....handlers.jobs.application.forms import Answer, read_head, understood
from ....handlers.jobs.letter.sheet import body_of, count_words, read_sheet, runs_of, tokens_of
from ....handlers.text.decoding import decode
from ....state.stores import Stores
from ..access.downloads import is_downloadable
from ..context import Context, Result
from .postings import JobDetails, JobRequest, Shown, details_of

MAX_REPORT_BYTES = 2**20
_OPTIONAL = " (optional)"
_UNJUDGED = "not shown by a CV"
_SHEETS = ("cv.md", "cv-changes.md", "interview.md")
_SHOWN_ELSEWHERE = re.compile("Missing|Fehlt|The posting leaves its company|Die Anzeige nennt das Unternehmen")
_GROUPS = ["Missing hard requirements", "Met", "Partly met", "Missing", "Not shown by a CV"]


class MatchRow(Result):
    group: str
    requirement: str
    optional: bool = False
    verdict: str
    quotes: list[str] = Field(default_factory=list)
    """From the CV, or the user's own words."""
    note: str = ""


class Block(Result):
    """A part of a Markdown file, for a screen."""

    kind: Literal["heading", "paragraph", "item"]
    level: int
    """Of a heading, or of an item's list."""
    runs: list[tuple[str, bool, bool]]
    """Text, and whether it is bold and italic."""


class CurrentText(Result):
    """letter.md or cv.md as it lies there, whoever wrote it."""

    markdown: str
    version: str
    edited: bool
    text: str
    """As it is printed."""
    word_count: int
    difference: list[tuple[Change, str]]
    """From it to the newer draft, if one lies beside it."""
    can_correct: bool
    """Whether a correction that it lacks has a clear place in it."""


class Application(Result):
    job: JobDetails
    matches: list[MatchRow]
    """The rows of match.md."""
    letter: dict[str, Any] | None
    """The content of the stored letter, with its `claims`."""
    edited: bool
    """The user has changed letter.md, so `current` and the files may say something else than `letter`."""
    current: dict[str, CurrentText]
    """Of the `letter` and the `cv`."""
    sheets: dict[str, list[Block]]
    """cv.md, cv-changes.md and interview.md."""
    warnings: list[str]
    """The red flags, but for that on the company, which is asked, and those that stand among the `matches`."""
    posting_text: str
    values: Shown
    """Each key of job.toml as it applies."""
    as_read: Shown
    """What was read of the posting, for the keys that the user has corrected."""
    form_error: str | None
    answers: list[Answer]
    """What the user has said that they have."""
    files: list[str]


def application(context: Context, request: JobRequest) -> Application:
    """A posting with its match table, its letter, the evidence for each claim, and the letter's files."""
    stores, found = context.stores, find_application(context.stores, request.job_id)
    details = details_of(stores, found)
    current = {kind: text for kind in NOUNS if (text := _current(Editable(stores, found, kind), kind))}
    doc = stores.records.fetch(details.letter_id or "")
    folder = Path(details.folder) if details.folder else None
    present = sorted(folder.iterdir()) if folder and folder.is_dir() else []
    files = {path.name: path for path in present if is_downloadable(stores, path)}
    if match := doc and doc["metadata"].get("match"):
        rows = sorted(_stored_rows(match), key=lambda row: _GROUPS.index(row.group))
    else:
        rows = list(_rows(report)) if (report := files.get("match.new.md") or files.get("match.md")) else []
    read = understood(found.understood)
    return Application(
        job=details,
        matches=rows,
        letter=doc["content"] if doc else None,
        edited="letter" in current and current["letter"].edited,
        current=current,
        sheets={name: list(_blocks(_read(files[name]))) for name in _SHEETS if name in files},
        warnings=[flag for flag in details.red_flags if not _SHOWN_ELSEWHERE.match(flag)],
        posting_text=found.understood.raw_text,
        values=job_values(found),
        as_read={key: read[key] for key, value in found.form.corrections().items() if value != read[key]},
        form_error=found.error,
        answers=_answers(stores),
        files=list(map(str, files.values())),
    )


def _current(editable: Editable, kind: Kind) -> CurrentText | None:
    def printed(markdown: str) -> str:
        if kind == "letter":
            return read_sheet(markdown).text
        return "\n".join("".join(text for text, *_ in block.runs) for block in _blocks(markdown))

    if (markdown := editable.text()) is None:
        return None
    text, newer = printed(markdown), editable.newer()
    return CurrentText(
        markdown=markdown,
        version=version_of(markdown),
        edited=editable.is_edited,
        text=text,
        word_count=count_words(body_of(markdown)),
        difference=difference(text, printed(newer)) if newer else [],
        can_correct=bool(editable.behind()) and editable.corrected() != markdown,
    )


def _answers(stores: Stores) -> list[Answer]:
    try:
        return ApplicantFiles(stores).applicant.answers
    except DropdeskError:  # which the job's note names
        return []


def _read(path: Path) -> str:
    try:
        return decode(read_head(path, MAX_REPORT_BYTES)).text
    except (FileNotFoundError, FileFault):  # it has just gone with its posting, or holds no text
        return ""


def _blocks(markdown: str) -> Iterator[Block]:
    depth = 0
    for before, token in pairwise(tokens_of(markdown)):
        depth += token.nesting if token.type.startswith("list_item") else 0
        if token.type == "inline":
            runs = [(run.text, run.bold, run.italic) for run in runs_of(token, False, " ")]
            if before.type == "heading_open":
                yield Block(kind="heading", level=int(before.tag[1]), runs=runs)
            else:
                yield Block(kind="item" if depth else "paragraph", level=depth, runs=runs)


def _stored_rows(match: Shown) -> Iterator[MatchRow]:
    for row in match["rows"]:
        verdict = row["verdict"]
        group = _GROUPS[0] if row["requirement"] in match["capped_by"] else verdict[0].upper() + verdict[1:]
        yield MatchRow(group=group, **row)


def _rows(report: Path) -> Iterator[MatchRow]:
    """A letter that was sent before its match was stored with it has only the report."""
    group, markdown = "", MarkdownIt("zero").enable(["heading", "table", "list", "emphasis", "escape"])
    for node in SyntaxTreeNode(markdown.parse(_read(report))).walk():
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
