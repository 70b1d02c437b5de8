"""An answer as a Markdown page. It holds no time of writing, so that the same answer gives the same bytes."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

from pydantic import BaseModel

from ....config.escaping import for_markdown, for_terminal, message_for_markdown
from ....state.stores import Stores
from ...answering.statements import Statement
from ...text.locators import place
from ..ask.answering import Answer
from ..ask.blocks import block_locator, block_text
from ..ask.citing import with_numbers
from ..ask.freshness import date_of, freshness

_SOURCES = "## Sources"
_SOURCE = re.compile(r"^\d+\. \[(?:\\.|[^\]\\])*\]\((.*?)(?:#page=(\d+))?\).*\n\n   > (.*)", re.M)
_FOOTER = "dropdesk keeps this answer up to date for as long as its question is in `inbox/questions`."


class QuotedSource(BaseModel):
    source: str
    page: int | None
    quote: str


def answer_page(stores: Stores, question: str, answer: Answer, name: str) -> str:
    text = with_numbers(answer.sentences, for_markdown) or for_markdown(answer.text)
    parts = [f"# {for_markdown(question)}", _as_paragraph(text)]
    if answer.block:
        block = for_terminal(block_text(answer.block))
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block))])
        parts.append(f"{fence}\n{block}\n{fence}")
        if where := place(answer.block[0].passage.locator_type, block_locator(answer.block)):
            parts.append(f"({for_markdown(where)})")
    if answer.cited:
        parts += [_SOURCES, *(_source(stores, n, statement, name) for n, statement in enumerate(answer.cited, 1))]
    if answer.worded_by is not None:
        parts.append(f"Worded from these quotes by the language model {for_markdown(answer.worded_by)}".strip() + ".")
    parts += [f"**Note:** {message_for_markdown(warning)}" for warning in answer.warnings]
    return "\n\n".join([*parts, "---", _FOOTER]) + "\n"


def answer_in(page: str, folder: Path) -> tuple[str, list[QuotedSource]]:
    """The answer's text and sources in one of our own pages, which lies in `folder`."""
    _, found, listed = page.rpartition(f"\n\n{_SOURCES}\n")
    sources = [
        QuotedSource(
            source=os.path.normpath(folder / os.fsdecode(unquote_to_bytes(link))),
            page=int(number) if number else None,
            quote=_unescaped(words),
        )
        for link, number, words in _SOURCE.findall(listed if found else "")
    ]
    return _unescaped(page.split("\n\n")[1]), sources


def _unescaped(markdown: str) -> str:
    return re.sub(r"\\(.)", r"\1", markdown)


def _source(stores: Stores, number: int, statement: Statement, name: str) -> str:
    passage, locator = statement.passage, statement.locator
    root = stores.roots.get(passage.root_id)
    file, desk = root.path / passage.path, stores.paths.root
    # Relative within the desk, so that the links survive its moving.
    target = os.path.relpath(file, (desk / name).parent) if file.is_relative_to(desk) else str(file)
    link = quote(os.fsencode(target)) + (f"#page={locator['page']}" if "page" in locator else "")
    dated = f"{day[:10]}, " if (day := date_of(passage)) else ""
    facts = filter(None, (place(passage.locator_type, locator), f"{dated}freshness {freshness(passage)}"))
    heading = f"{number}. [{for_markdown(root.source_path(passage.path))}]({link}): {for_markdown('; '.join(facts))}"
    return f"{heading}\n\n   > {_as_paragraph(for_markdown(statement.quote))}"


def _as_paragraph(line: str) -> str:
    """A quote that starts like a list item is not one here."""
    return re.sub(r"^(\d*)([-+.)])(?= )", r"\1\\\2", line)
