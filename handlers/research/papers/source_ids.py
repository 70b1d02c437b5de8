"""S001, S002 and so on. People cite them in drafts, so a paper keeps its id however its record changes."""

import re
from collections.abc import Sequence

from ..common.identifiers import family_name, folded
from ..common.models import Paper, RankedPaper

_USABLE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_.-]{0,39}")
_DOI, _PMID, _ARXIV, _FILE, _WORK, _TITLE = _LEVELS = range(6)
"""The places of a paper's keys, the surest first."""


class SourceIds:
    def __init__(self, known: dict[str, list[str]]) -> None:
        self.known = known
        """By id, every key under which the paper was ever seen."""

    def assign(self, papers: Sequence[Paper], found: Sequence[str] | None = None) -> list[str]:
        """An id for each paper, new ones in this order. `found` is what `find` gave, if it was called."""
        ids = list(found or self.find(papers))
        last = max((int(each[1:]) for each in (*self.known, *ids) if re.fullmatch(r"S\d+", each)), default=0)
        for number, paper in enumerate(papers):
            if not ids[number]:
                last += 1
                ids[number] = f"S{last:03}"
            keys = [*self.known.get(ids[number], []), *filter(None, _keys(paper))]
            self.known[ids[number]] = list(dict.fromkeys(keys))
        return ids

    def settle(self, papers: Sequence[RankedPaper]) -> None:
        """For a ranking from someone else. The id that a paper brings holds, unless it or the id has had another."""
        ids = self.find(papers)
        taken = set(ids)
        for number, paper in enumerate(papers):
            if not ids[number] and paper.source_id not in taken and self._may_take(paper):
                ids[number] = paper.source_id
                taken.add(paper.source_id)
        for paper, source_id in zip(papers, self.assign(papers, ids), strict=True):
            paper.source_id = source_id

    def _may_take(self, paper: RankedPaper) -> bool:
        """A record without a DOI may be corrected beyond recognition. One that had a DOI keeps it, or its title."""
        had_doi = any(key.startswith("doi:") for key in self.known.get(paper.source_id, ()))
        was_retitled = _keys(paper)[_TITLE] not in self.known.get(paper.source_id, ())
        return bool(_USABLE.fullmatch(paper.source_id)) and not (had_doi and was_retitled)

    def find(self, papers: Sequence[Paper]) -> list[str]:
        """The id that each paper had before, or an empty one."""
        holders: dict[str, list[str]] = {}
        for source_id, keys in self.known.items():
            for key in keys:
                holders.setdefault(key, []).append(source_id)
        ids, taken, all_keys = [""] * len(papers), set(), list(map(_keys, papers))
        # The surest keys first, for all papers: a namesake must not take the id of a paper that is still here.
        for level in _LEVELS:
            for number, keys in enumerate(all_keys):
                free = (each for each in holders.get(keys[level], ()) if each not in taken)
                if not ids[number] and (found := next((each for each in free if self._may_be(each, keys, level)), "")):
                    ids[number] = found
                    taken.add(found)
        return ids

    def _may_be(self, source_id: str, keys: list[str], level: int) -> bool:
        """By title alone, only if neither a DOI nor the first author says otherwise."""
        if level != _TITLE:
            return True
        seen = self.known[source_id]
        other_doi = keys[_DOI] and any(key.startswith("doi:") for key in seen)
        author = keys[_WORK].rpartition("|")[2]
        authors = {key.rpartition("|")[2] for key in seen if key.startswith("work:")} - {""}
        return not other_doi and (not author or not authors or author in authors)


def _keys(paper: Paper) -> list[str]:
    title, author = folded(paper.title)[:200], family_name(paper.authors[0]) if paper.authors else ""
    identifiers = {"doi": paper.doi, "pmid": paper.pmid, "arxiv": paper.arxiv_id, "file": paper.filename}
    keys = [f"{kind}:{value}" if value else "" for kind, value in identifiers.items()]
    # A file's name says nothing of its paper once the file is replaced, so it counts only with the title.
    keys[_FILE] = keys[_FILE] and f"{keys[_FILE]}|{title}"
    return [*keys, f"work:{title}|{paper.year}|{author}", f"title:{title}"]
