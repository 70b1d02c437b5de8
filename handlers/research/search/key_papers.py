"""The usual test of a search: does it find the papers that the user knew beforehand, and if not, why not?"""

from collections.abc import Iterator, Sequence
from functools import partial

from ..common.identifiers import arxiv_id, bare_doi
from ..common.models import FROM_CITATIONS, FROM_PDF, KeyPaper, Miss, Paper, Search
from ..papers.naming import find_named
from ..runs.layout import SEARCH_STRINGS
from ..runs.run import Run
from ..setup.wording import Wording, nearest_terms
from . import catalogue
from .boolean import DIALECTS
from .doi_lookup import look_up_named
from .evaluation import Concept, concepts_of

MAX_KEY_PAPERS = 100
MIN_SIMILARITY = 0.3
MIN_TITLE_WORDS = 5
PRIMARY = "the search string"


def check_key_papers(run: Run, papers: Sequence[Paper], searches: Sequence[Search]) -> list[KeyPaper]:
    names, strings = list(dict.fromkeys(run.config.metadata.seminal_papers)), run.load(SEARCH_STRINGS)
    if len(names) > MAX_KEY_PAPERS:
        run.warn(f"Of the {len(names):,} key papers, the search strings were tried on the first {MAX_KEY_PAPERS}.")
    primary = concepts_of(strings.primary_string) if strings else []
    # Each service's own string is its first.
    asked = {one.database: one for one in reversed(searches) if one.origin == "service" and one.status != "skipped"}
    return [_checked(run, name, papers, primary, [*reversed(asked.values())]) for name in names[:MAX_KEY_PAPERS]]


def explained(paper: KeyPaper) -> Iterator[str]:
    for miss in paper.misses:
        terms = " OR ".join(miss.concept[:6]) + " OR …" * (len(miss.concept) > 6)
        fault = f"It is shut out by NOT ({terms})" if miss.is_negated else f"It has no term of ({terms})"
        mend = f" Adding “{miss.term}” would let it in." if miss.term else ""
        yield f"{fault}, so it is missed by {', '.join(miss.strings)}.{mend}"
    yield from paper.remarks


def _checked(run: Run, name: str, papers: Sequence[Paper], primary: list[Concept], asked: list[Search]) -> KeyPaper:
    run.check()
    held = find_named(name, papers)
    paper = held or look_up_named(run, name)
    held = held or (paper and (find_named(paper.doi or paper.title, papers) or find_named(paper.title, papers)))
    is_title = len(name.split()) >= MIN_TITLE_WORDS and not (bare_doi(name) or arxiv_id(name) or " et al" in name)
    if not (paper := held or paper or (Paper(title=name) if is_title else None)):
        remark = "No record of it is at hand to try the search on. Give its whole title, or add its PDF."
        return KeyPaper(named=name, remarks=[remark])
    sources = [source for source in (held.sources if held else ()) if source not in (FROM_PDF, FROM_CITATIONS)]
    result = KeyPaper(named=name, title=paper.title, doi=paper.doi, found_in=sources)
    wording, others = Wording(paper), [search for search in asked if search.database not in sources]
    for string, concepts, is_literal in _strings(primary, others):
        for number, concept in enumerate(concepts):
            if not concept.passes(partial(wording.holds, is_literal=is_literal)):
                same = (
                    primary[number] if len(concepts) == len(primary) and _is_alike(primary[number], concept) else None
                )
                _add_miss(result.misses, string, same or concept)
    for miss in result.misses:
        rivals = [concept.terms for concept in primary if concept.terms != miss.concept]
        near = {} if miss.is_negated else nearest_terms(run, [wording], miss.concept, rivals)
        # A phrase that is hardly nearer than one of its own words would only find fewer papers.
        best = max(near, key=lambda term: near[term] - 0.05 * term.count(" "), default=None)
        miss.term = best if best and near[best] >= MIN_SIMILARITY else None
    result.remarks = list(_remarks(run, paper, result, others))
    return result


def _strings(primary: list[Concept], searches: list[Search]) -> Iterator[tuple[str, list[Concept], bool]]:
    """A service without operators ranks by the words, and no concept shuts a paper out."""
    yield PRIMARY, primary, False
    for search in searches:
        if (entry := catalogue.look_up(search.database)) and (dialect := DIALECTS.get(entry.dialect)):
            yield search.database, concepts_of(search.query or ""), dialect.is_literal


def _is_alike(concept: Concept, translated: Concept) -> bool:
    return translated.terms[0].casefold().startswith(concept.terms[0].casefold().partition("*")[0])


def _add_miss(misses: list[Miss], string: str, concept: Concept) -> None:
    if not (miss := next((one for one in misses if one.concept == concept.terms), None)):
        misses.append(miss := Miss(concept=concept.terms, is_negated=concept.is_negated, strings=[]))
    miss.strings.append(string)


def _remarks(run: Run, paper: Paper, result: KeyPaper, others: list[Search]) -> Iterator[str]:
    if result.misses and not paper.abstract:
        yield "No abstract of it is at hand, so only its title was compared."
    if not run.config.search_parameters.time_period.holds(paper.year):
        yield f"It is from {paper.year}, outside the run's years."
    elif not result.found_in:
        missing = {string for miss in result.misses for string in miss.strings}
        fitting = [one for one in others if PRIMARY not in missing and one.database not in missing]
        if cut := [one.database for one in fitting if one.cut_short or one.status == "failed"]:
            yield f"It fits the search, and may be among the hits that were not taken from {', '.join(cut)}."
        elif fitting:
            yield "It fits the search, so the services that were asked seem not to have it."
        elif not missing:
            yield "It fits the search string, but no service was asked and no export holds it."
