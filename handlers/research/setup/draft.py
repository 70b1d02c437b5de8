"""Try the concepts that were drafted from a question on the user's own papers, and mend those that miss them."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from ....state.index.analyser import text_terms
from ....state.index.vector_cache import cached_vectors
from ..common.models import Model, Paper
from ..runs.folder import RunFolder
from ..runs.run import Run
from .concepts import is_rare
from .wording import Wording, nearest_terms

MAX_COMPARED = 60
MAX_PAPERS = 40
"""The nearest to the question. Most records of a broad export are none that the search has to find."""
MIN_COSINE = 0.3
MIN_SIMILARITY = 0.55
MAX_ADDED = 6
_KEPT = "draft"


class Mending(Model):
    concept: str
    """Its first term."""
    missed: int
    """How many of the papers lacked it."""
    added: list[str] = Field(default_factory=list)
    joined: str | None = None
    """The concept that it is compared with, and of which it has become an alternative."""
    dropped: bool = False
    """It is no longer required, and counts only in the ranking."""


class DraftCheck(Model):
    papers: int
    """The user's own that have an abstract and are on the question."""
    matched_before: int
    matched: int
    mendings: list[Mending]


def draft_check(run: RunFolder) -> DraftCheck | None:
    return DraftCheck(**kept) if (kept := run.recall(_KEPT, None)) else None


def keep_check(run: Run, check: DraftCheck | None) -> None:
    if check != draft_check(run):
        run.remember(_KEPT, check and check.model_dump())


def mended(
    run: Run, question: str, draft: list[list[str]], compared: Sequence[str], papers: Sequence[Paper]
) -> tuple[list[list[str]], list[str], DraftCheck | None]:
    """The concepts, the terms that are no longer required, and what was done. Each change only widens the search."""
    wordings = list(map(Wording, _on_the_question(run, question, papers)))
    if not wordings:
        return draft, [], None
    groups, further = [list(group) for group in draft], []
    mendings = {group[0]: Mending(concept=group[0], missed=len(_lacking(wordings, group))) for group in draft}

    def add_terms(group: list[str], from_titles: bool) -> None:
        lacking, others = _lacking(wordings, group), [other for other in draft if other[0] not in group]
        terms = nearest_terms(run, [one.of_title() for one in lacking] if from_titles else lacking, group, others)
        if from_titles:
            terms = {term: near for term, near in terms.items() if near > 0 and is_rare(term)}
        else:
            terms = {term: near for term, near in terms.items() if near >= MIN_SIMILARITY}
        mendings[group[0]].added += (added := _covering(lacking, terms, group, len(wordings)))
        group += added

    def misses_most(group: list[str]) -> bool:
        return 2 * len(_lacking(wordings, group)) >= len(wordings)

    for group in groups:
        if len(_lacking(wordings, group)) > len(wordings) // 10:
            add_terms(group, from_titles=False)
    sides = [group for group in groups if group[0] in compared]
    if len(sides) == 2 and any(map(misses_most, sides)):
        groups.remove(sides[1])
        sides[0] += sides[1]
        mendings[sides[1][0]].joined = sides[0][0]
    # The first is the question's subject, and one concept alone would find a whole field.
    for group in sorted(groups[1:], key=lambda group: -len(_lacking(wordings, group))):
        if len(groups) > 2 and misses_most(group):
            groups.remove(group)
            further += [term for term in group if term not in mendings[group[0]].added]
            mendings[group[0]].dropped, mendings[group[0]].added = True, []
    for group in groups:
        if 5 * len(_lacking(wordings, group)) >= len(wordings):
            add_terms(group, from_titles=True)  # as the trials of nudges name reminders and defaults, and no nudge
        if misses_most(group):
            run.warn(
                f"{len(_lacking(wordings, group))} of {len(wordings)} papers of yours have no term of the concept "
                f"“{group[0]}”, even after it was widened. Add the terms that they use for it."
            )
    before, after = _matched(wordings, draft), _matched(wordings, groups)
    done = [one for one in mendings.values() if one.added or one.joined or one.dropped]
    return groups, further, DraftCheck(papers=len(wordings), matched_before=before, matched=after, mendings=done)


def _lacking(wordings: Sequence[Wording], group: Sequence[str]) -> list[Wording]:
    return [wording for wording in wordings if not wording.holds_any(group)]


def _on_the_question(run: Run, question: str, papers: Sequence[Paper]) -> list[Paper]:
    asked = set(text_terms(question, "en"))
    by_summary = {f"{paper.title}. {paper.abstract}": paper for paper in papers if paper.abstract}
    summaries = sorted(by_summary, key=lambda text: -len(asked.intersection(text_terms(text, "en"))))[:MAX_COMPARED]
    if not summaries:
        return []
    vectors = cached_vectors(run.stores.database, run.embedder, summaries, None, run.cores, run.check)
    cosines = vectors @ run.embedder.embed_query(question)
    return [by_summary[summaries[at]] for at in np.argsort(-cosines)[:MAX_PAPERS] if cosines[at] >= MIN_COSINE]


def _matched(wordings: Sequence[Wording], groups: Sequence[Sequence[str]]) -> int:
    return sum(all(map(wording.holds_any, groups)) for wording in wordings)


def _covering(lacking: list[Wording], terms: dict[str, float], concept: list[str], total: int) -> list[str]:
    """A few terms that between them find the papers. Among many papers, the wording of a single one is chance."""
    holders = {term: {one for one in lacking if one.holds(term)} for term in terms}
    # "retrieval" finds all that "dense retrieval" does, and leaves nothing of "neural retrieval".
    own_words = " ".join(concept).split()
    weights = {term: terms[term] ** 2 / (3 if term in own_words else 1) for term in holders}
    left, added = set(lacking), []
    while len(added) < MAX_ADDED:
        gains = {term: gain for term in holders if (gain := len(holders[term] & left)) > (total > 10)}
        if not gains:
            break
        added.append(best := max(gains, key=lambda term: weights[term] * gains[term]))
        left -= holders[best]
    return added
