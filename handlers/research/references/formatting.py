"""References in a CSL style, by the pandoc that is installed with dropdesk."""

import json
import re
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from importlib.resources import files
from tempfile import NamedTemporaryFile
from typing import NamedTuple
from zlib import crc32

import lxml.html

from ....config.errors import DropdeskError
from ....config.escaping import for_markdown, one_line
from .casing import is_english, with_capital_subtitle, with_symbols_kept
from .csl_items import Item
from .styles import Style

_SECONDS = 120
_BATCH = 300
"""Telling works apart takes pandoc quadratic time, so it gets about this many at once, parted by first author."""
_FOREIGN_JOURNAL = re.compile(r"^(?:Revista|Revue|Rivista|Zeitschrift|Tijdschrift|Cuadernos|Cahiers)\b| (?:für|und) ")
_STAR, _LESS = "\ue000", "\ue001"
"""Stand for an asterisk that is markup, and for a < that is not: CSL reads <i> in any field."""


class Citation(NamedTuple):
    text: str
    markdown: str
    """With its italics and bold type."""


def escaped(text: str) -> str:
    """For Markdown. People copy from the file as it is, and "Quill & Reed" needs no backslash."""
    return for_markdown(text).replace("\\& ", "& ")


def format_references(items: Sequence[Item], style: Style) -> list[Citation]:
    """In the order given. Works of the same authors and year get the style's suffixes, as in 2020a."""
    batches: dict[int, list[Item]] = defaultdict(list)
    for at, item in enumerate(items):
        name = item.get("author", item.get("editor", [{}]))[0]
        family = name.get("family") or name.get("literal") or item["title"]
        batch = crc32(family.encode()) % (len(items) // _BATCH + 1)
        batches[batch].append(_prepared(item, style.id) | {"id": f"r{at}"})
    html = "".join(_pandoc(batch, style) for batch in batches.values())
    page = lxml.html.fragment_fromstring(html.replace(_LESS, "&lt;"), create_parent="div")
    entries = {entry.get("id"): _citation(entry) for entry in page.find_class("csl-entry")}
    # Some styles print nothing for a kind of work that they do not know.
    titles = (Citation(one_line(item["title"]), escaped(item["title"])) for item in items)
    return [entry if (entry := entries.get(f"ref-r{at}")) and entry.text else title for at, title in enumerate(titles)]


def _prepared(item: Item, style: str) -> Item:
    """With each fact in the field where this style looks for it."""
    item = json.loads(json.dumps(item, ensure_ascii=False).replace(_STAR, "").replace("<", _LESS))
    if style.startswith("apa"):
        item["title"] = with_capital_subtitle(item["title"])
    item["language"] = "en" if is_english(item["title"]) else "und"  # only English titles are given capitals
    item |= {field: with_symbols_kept(item[field]) for field in ("title", "container-title") if field in item}
    if _FOREIGN_JOURNAL.search(item.get("container-title", "")):  # a style would capitalise its small words
        item["container-title"] = f'<span class="nocase">{item["container-title"]}</span>'
    if item["type"] == "article-journal":
        if "number" in item and not style.startswith(("apa", "chicago", "ieee")):  # few know of article numbers
            item["page"] = item.pop("number")
        if not item.keys() & {"author", "container-title"}:  # else it would begin with its date
            item["type"] = "report"
        elif not item.keys() & {"volume", "page", "number"} and style.startswith(("chicago", "harvard-cite")):
            item["type"] = "article-magazine"  # else a gap in the record would make it "ahead of print"
    elif item["type"] == "article" and "publisher" in item:  # a preprint
        if style.startswith(("modern-language-association", "harvard-cite-them-right")):
            item |= {"container-title": item.pop("publisher"), "number": ""}
        elif style.startswith("ieee"):  # which puts the server's name before the number itself
            item["number"] = item.get("number", "").removeprefix("arXiv:")
    return {field: value for field, value in item.items() if value}


def _pandoc(items: list[Item], style: Style) -> str:
    # Not `pypandoc.get_pandoc_path`, which prefers any newer pandoc on the machine.
    program = str(files("pypandoc") / "files" / "pandoc")
    with NamedTemporaryFile(suffix=".csl") as file:
        file.write(style.xml)
        file.flush()
        options = ["--sandbox", "--from=csljson", "--to=html", "--wrap=none", "--citeproc", f"--csl={file.name}"]
        command = [program, "+RTS", "-M1g", "-RTS", *options]
        try:
            done = subprocess.run(command, input=json.dumps(items).encode(), capture_output=True, timeout=_SECONDS)
        except (OSError, subprocess.TimeoutExpired):
            problem = "pandoc did not format the references."
            raise DropdeskError(problem, "Install dropdesk again, which brings pypandoc-binary.") from None
    if done.returncode:
        problem = one_line(done.stderr.decode(errors="replace"))[:300]
        raise DropdeskError(f"pandoc cannot use the citation style: {problem}", "Name another `citation_style`.")
    return done.stdout.decode(errors="replace")


def _citation(entry: lxml.html.HtmlElement) -> Citation:
    def words() -> str:
        # APA leaves this word behind where no date of access is known.
        return re.sub(r"(?<=\. )Retrieved (?=http)", "", one_line(entry.text_content()))

    for block in entry.iterdescendants("div"):
        block.text, block.tail = f" {block.text or ''}", f" {block.tail or ''}"
    text = words()
    for emphasis in entry.iter("em", "strong"):
        stars = _STAR * (1 if emphasis.tag == "em" else 2)
        emphasis.text, emphasis.tail = stars + (emphasis.text or ""), stars + (emphasis.tail or "")
    return Citation(text, escaped(words()).replace(_STAR, "*"))
