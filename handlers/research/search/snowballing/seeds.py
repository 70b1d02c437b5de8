"""The papers whose citations the user has had followed. They stay so, since that search was made."""

from collections.abc import Collection, Sequence
from typing import Literal

from pydantic import Field

from .....state.db.database import now
from ...common.models import FROM_PDF, Model, Paper, RankedPaper
from ...runs.folder import RunFolder
from ...runs.layout import DOWNLOADS, MEMORY, JsonFile

Direction = Literal["backward", "forward"]
_NAMING_FIELDS = {"title", "authors", "year", "doi", "pmid", "arxiv_id"}


class Seed(Model):
    paper: Paper
    directions: list[Direction]
    pdf: str | None
    """Its `filename`, if it was in hand."""
    asked_at: str = Field(default_factory=now)


class Seeds(Model):
    by_id: dict[str, Seed] = Field(default_factory=dict)
    own_pdfs: list[str] = Field(default_factory=list)
    """Those that had a record of their own by then. One from a citation must not replace it, and so its marks."""


SEEDS = JsonFile(f"{MEMORY}/snowballing.json", Seeds)


def seeds_of(run: RunFolder) -> Seeds:
    return run.load(SEEDS) or Seeds()


def unfollowed(run: RunFolder, ranked: list[RankedPaper], directions: Collection[Direction]) -> list[RankedPaper]:
    """The papers marked in that are yet to be followed in one of these directions, or whose PDF has come since."""
    seeds, pdfs = seeds_of(run).by_id, _pdfs(run, ranked)

    def is_due(source_id: str) -> bool:
        if not (seed := seeds.get(source_id)) or not set(directions) <= set(seed.directions):
            return True
        return "backward" in directions and source_id in pdfs and not seed.pdf

    return [paper for paper in ranked if paper.decision == "in" and is_due(paper.source_id)]


def add_seeds(
    run: RunFolder, ranked: list[RankedPaper], papers: Sequence[RankedPaper], directions: Collection[Direction]
) -> None:
    former, pdfs = seeds_of(run), _pdfs(run, ranked)
    by_id = dict(former.by_id)
    for paper in papers:
        before = by_id.get(paper.source_id)
        by_id[paper.source_id] = Seed(
            paper=Paper(**paper.model_dump(include=_NAMING_FIELDS)),
            directions=sorted({*directions, *(before.directions if before else ())}),
            pdf=pdfs.get(paper.source_id) or (before.pdf if before else None),
        )
    own = {*former.own_pdfs, *(paper.filename for paper in ranked if paper.source_db == FROM_PDF and paper.filename)}
    keep_seeds(run, Seeds(by_id=by_id, own_pdfs=sorted(own)))


def keep_seeds(run: RunFolder, seeds: Seeds) -> None:
    run.write(SEEDS.path, seeds.model_dump_json().encode())


def _pdfs(run: RunFolder, ranked: list[RankedPaper]) -> dict[str, str]:
    listed = listing.with_papers(ranked) if (listing := run.load(DOWNLOADS)) else []
    held = {paper.source_id: one.filename for one, paper in listed if paper and one.status == "success"}
    return {one.source_id: name for one in ranked if (name := held.get(one.source_id) or one.filename)}
