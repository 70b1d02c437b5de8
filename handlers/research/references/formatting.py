"""References in a citation style, from our CSL files through pandoc's citeproc or, failing that, citeproc-py."""

import html
import json
import re
import subprocess
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import lxml.html

from ....config.escaping import one_line
from .casing import in_headline_case, is_english, with_capital_subtitle
from .csl_items import Item
from .markdown import shown
from .pandoc import find_pandoc

_STYLES = Path(__file__).with_name("styles")
_SECONDS = 120
_ITALICS, _LESS, _AMPERSAND = "\ue000", "\ue001", "\ue002"
_INSTALL = "pandoc 2.11 or later is more exact with unusual records: see https://pandoc.org/installing.html."


class Citation(NamedTuple):
    text: str
    markdown: str
    """With its italics."""


class Formatted(NamedTuple):
    citations: list[Citation]
    processor: str
    notice: str | None = None


def format_references(items: Sequence[Item], style: str) -> Formatted:
    name = style.split()[0].lower()
    file, items = _STYLES / f"{name}.csl", [_prepared(item, f"r{at}", name) for at, item in enumerate(items)]
    if not items:
        return Formatted([], "none")
    problem = "pandoc is not installed"
    if program := find_pandoc():
        try:
            return Formatted(_by_pandoc(program, items, file), "pandoc")
        except (OSError, subprocess.SubprocessError, KeyError):
            problem = f"{program} failed or is too old"
    notice = f"The references were formatted by citeproc-py, since {problem}. {_INSTALL}"
    return Formatted(_by_citeproc_py(items, file), "citeproc-py", notice)


def _prepared(item: Item, key: str, style: str) -> Item:
    """With all settled beforehand on which the processors, or their versions, would differ."""
    item = item | {"id": key}
    if style in ("mla", "chicago"):
        if is_english(item["title"]):
            item |= {field: in_headline_case(item[field]) for field in ("title", "container-title") if field in item}
        if "page" in item:
            item["page"] = _shortened(item["page"], style)
    elif "author" in item:  # the initial of Wen-tau is W.
        item["author"] = [
            name | {"given": re.sub(r"-[a-zß-ÿ]\w*", "", name["given"])} if "given" in name else name
            for name in item["author"]
        ]
    if style == "apa":
        item["title"] = with_capital_subtitle(item["title"])
    return item


def _shortened(pages: str, style: str) -> str:
    """MLA writes 101–08 and 2270–82. Chicago writes 101–8 and 2270–82, but 100–104."""
    first, _, last = pages.partition("-")
    if not (first.isdecimal() and last.isdecimal() and len(first) == len(last) > 2):
        return pages
    least = 2 if style == "mla" or first[-2] != "0" else len(last) if first.endswith("00") else 1
    shared = max(count for count in range(len(last) - least + 1) if first[:count] == last[:count])
    return f"{first}-{last[shared:]}"


def _by_pandoc(program: str, items: list[Item], style: Path) -> list[Citation]:
    command = [program, "--from=csljson", "--to=html", "--wrap=none", "--citeproc", f"--csl={style}"]
    done = subprocess.run(command, input=json.dumps(items).encode(), capture_output=True, timeout=_SECONDS, check=True)
    page = lxml.html.fragment_fromstring(done.stdout.decode(errors="replace"), create_parent="div")
    entries = {entry.get("id"): entry for entry in page.iter("div")}
    return [_citation(entries[f"ref-{item['id']}"]) for item in items]


def _by_citeproc_py(items: list[Item], file: Path) -> list[Citation]:
    import citeproc
    from citeproc.source.json import CiteProcJSON

    style, citations = citeproc.CitationStylesStyle(str(file), validate=False), []
    for item in items:
        try:
            source = json.loads(json.dumps([item]).replace("<", _LESS).replace("&", _AMPERSAND))  # it escapes neither
            with warnings.catch_warnings(action="ignore"):
                listing = citeproc.CitationStylesBibliography(style, CiteProcJSON(source), citeproc.formatter.html)
                listing.register(citeproc.Citation([citeproc.CitationItem(item["id"])]))
                markup = _tidied(str(listing.bibliography()[0])).replace(_LESS, "&lt;").replace(_AMPERSAND, "&amp;")
        except Exception:  # it raises errors of every class on odd fields, and one record must not cost the others
            markup = html.escape(_bare(item))
        citations.append(_citation(lxml.html.fragment_fromstring(markup, create_parent="div")))
    return citations


def _tidied(markup: str) -> str:
    """citeproc-py neither curls quotation marks, nor moves punctuation into them, nor drops it after another stop."""
    markup = re.sub(r"(?<=\w)(?:'|&#x27;)(?=\w)", "’", markup)
    markup = re.sub(r"(?<=[?!])((?:</i>)?”?)\.|(?<=[?!])(”),|(?<=\.)(</i>|”)?\.(?!\.)", r"\1\2\3", markup)
    markup = re.sub(r"”([.,])", r"\1”", markup)
    inner = "‘\\1’" if "“" in markup else "“\\1”"
    return re.sub(r'(?:"|&quot;)(.+?)(?:"|&quot;)', inner, markup)


def _bare(item: Item) -> str:
    authors = "; ".join(" ".join(reversed(name.values())) for name in item.get("author", ()))
    year = item["issued"]["date-parts"][0][0] if "issued" in item else "n.d."
    return ". ".join(
        map(str, filter(None, (authors, year, item["title"], item.get("container-title"), item.get("DOI"))))
    )


def _citation(entry: lxml.html.HtmlElement) -> Citation:
    text = one_line(entry.text_content())
    for italics in entry.iter("i", "em"):
        italics.text, italics.tail = _ITALICS + (italics.text or ""), _ITALICS + (italics.tail or "")
    return Citation(text, shown(entry.text_content()).replace(_ITALICS, "*"))
