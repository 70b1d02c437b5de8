"""Which record a PDF is the paper of, by the PDF's own title and DOI."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from rapidfuzz import fuzz, process

from ...core.errors import FileFault
from ...core.source import ReadOptions
from ...formats.readers import factors
from ..common.identifiers import family_name, is_preprint_doi
from ..common.models import Paper
from ..papers.merging import MIN_TITLE_LETTERS, title_key
from ..runs.layout import PDFS
from ..runs.run import Run
from .facts import SHORT_NAME, VERSION, PdfFacts, read_facts

_ABOUT_ANOTHER = re.compile(
    r"(?i)\W*(?:(?:author |publisher )?correction|erratum|corrigendum|retraction|comment(?:ary)? on|reply to"
    r"|response to|re:|supplement(?:ary|al) (?:material|information|appendix)|supporting information)\b"
)
_NUMBERS = re.compile(r"\d+|\b[IVX]+\b")


def reading_stamp(run: Run) -> list[object]:
    return [VERSION, factors(ReadOptions.of(run.settings))]


def facts_of(run: Run, pdfs: Mapping[str, str]) -> dict[str, PdfFacts | str]:
    """For each of these files in downloads/, with its hash: what it says, or why it cannot be read."""
    kept, stamp = run.recall("pdfs", {}), reading_stamp(run)
    known = kept["facts"] if kept.get("stamp") == stamp else {}
    facts = {}
    for name, digest in pdfs.items():
        try:
            facts[digest] = known.get(digest) or run.read(read_facts, run.path / PDFS / name).model_dump()
        except FileFault as fault:
            facts[digest] = f"{fault.cause.rstrip('.')}. {fault.advice}"
    if pdfs or known:
        run.remember("pdfs", {"stamp": stamp, "facts": facts})
    by_name = {name: facts[digest] for name, digest in pdfs.items()}
    return {name: PdfFacts(**each) if isinstance(each, dict) else each for name, each in by_name.items()}


class Matcher:
    def __init__(self, papers: Sequence[Paper]) -> None:
        self._papers = papers
        self._titles = [title_key(paper.title) for paper in papers]
        self._by_key: dict[str, list[int]] = {}
        for number, paper in enumerate(papers):
            for key in filter(None, (paper.doi, paper.arxiv_id, self._titles[number][:MIN_TITLE_LETTERS])):
                self._by_key.setdefault(key, []).append(number)

    def match(self, facts: PdfFacts) -> int | None:
        """The position of its record."""
        keys = (facts.doi, facts.arxiv_id, *(line[:MIN_TITLE_LETTERS] for line in facts.lines))
        near = process.extract(title_key(facts.title), self._titles, scorer=fuzz.ratio, score_cutoff=85, limit=10)
        rivals = {number for key in keys for number in self._by_key.get(key or "", ())} | {found[2] for found in near}
        score, number = max(((certainty(facts, self._papers[each]), -each) for each in rivals), default=(0, 0))
        return -number if score else None


def is_about_another(title: str) -> bool:
    return bool(_ABOUT_ANOTHER.match(title))


def certainty(facts: PdfFacts, paper: Paper) -> float:
    """0 if this is not that paper. Of several records, the one with the highest value is."""
    title = title_key(paper.title)
    if is_about_another(facts.title) != is_about_another(paper.title):
        return 0  # a correction or a comment prints the title and the DOI of the paper that it is about
    likeness = fuzz.ratio(title, title_key(facts.title)) / 100 if title else 0
    if (facts.doi and facts.doi == paper.doi) or (facts.arxiv_id and facts.arxiv_id == paper.arxiv_id):
        # A title may be translated, or changed since the preprint, but then the authors are the same.
        return 3 + likeness if not title or shows_title(facts, paper) or _has_author(facts, paper) else 0
    if dois_differ(facts.doi, paper.doi):  # two papers may share a title
        return 0
    named = _has_author(facts, paper)
    if paper.authors and not named and len(title) < 3 * MIN_TITLE_LETTERS:
        return 0
    if likeness == 1 or (likeness >= 0.96 and _NUMBERS.findall(paper.title) == _NUMBERS.findall(facts.title)):
        return 1 + likeness + named / 10
    return 1 if named and len(title) >= MIN_TITLE_LETTERS and _heads_the_page(title, paper.title, facts) else 0


def shows_title(facts: PdfFacts, paper: Paper) -> bool:
    """Whether its first page has about that title, anywhere."""
    return fuzz.partial_ratio(title_key(paper.title), facts.front) >= 80


def dois_differ(own: str | None, other: str | None) -> bool:
    if not (own and other) or is_preprint_doi(own) or is_preprint_doi(other):
        return False
    return not (other.startswith(own) or own.startswith(other))  # one may be cut short at the end of a line


def _has_author(facts: PdfFacts, paper: Paper) -> bool:
    return any(
        name in facts.short_names
        if name.isascii() and len(name) <= SHORT_NAME
        else len(name) > 1 and name in facts.front
        for name in map(family_name, paper.authors[:3])
    )


def _heads_the_page(title: str, written: str, facts: PdfFacts) -> bool:
    """As a paragraph of its own, or as two, or with a subtitle that only one of the two has."""
    pairs = (one + other for one, other in pairwise(facts.lines))
    main, own_main = (title_key(re.split(r"[:?]| [–—-] ", each)[0]) for each in (written, facts.title))
    lacks_subtitle = main == title_key(facts.title) and len(main) >= MIN_TITLE_LETTERS
    return lacks_subtitle or title in (*facts.lines, *pairs, own_main)
