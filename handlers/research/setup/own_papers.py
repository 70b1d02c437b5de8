"""A sample of the papers that the user brought to a run, from which the search learns the field's words."""

from contextlib import suppress

from ...core.errors import FileFault
from ..common.models import Paper
from ..exports.reader import read_export
from ..pdfs.inventory import dropped_pdfs
from ..pdfs.matching import Matcher, facts_of
from ..runs.layout import CANDIDATES
from ..runs.run import Run
from ..runs.validation import InvalidFile
from ..screening.marks import marks_stamp

MAX_PER_FILE = 300
MAX_PAPERS = 1500
_KEPT = "own_papers"
"""By the hash of each file, its papers. One that does not count has none."""
_FIELDS = {"title", "abstract", "keywords"}


def own_files(run: Run) -> dict[str, str]:
    """The hash of each export, by its path, and of each dropped PDF, by its name."""
    return {name: digest for name in run.dropped("export") if (digest := run.digest(name))} | dropped_pdfs(run)


def own_papers(run: Run) -> list[Paper]:
    """They stay as they are once screening has begun, or each new PDF could change the search under the marks."""
    kept = sample = run.recall(_KEPT, {})
    if not any(marks_stamp(run)):
        files = own_files(run)
        sample = {digest: kept[digest] for digest in files.values() if digest in kept}
        sample |= _read(run, {name: digest for name, digest in files.items() if digest not in kept})
        if sample != kept:
            run.remember(_KEPT, sample)
    return [Paper(**fields) for papers in sample.values() for fields in papers][:MAX_PAPERS]


def _read(run: Run, files: dict[str, str]) -> dict[str, list[dict[str, object]]]:
    """A file that cannot be read is passed over, and the search reports it."""
    read, pdfs = {}, dropped_pdfs(run)
    for name in sorted(files.keys() - pdfs.keys()):
        with suppress(FileFault):
            papers = run.read(read_export, run.path / name).papers
            spread = papers[:: max(-(-len(papers) // MAX_PER_FILE), 1)]
            read[files[name]] = [paper.model_dump(include=_FIELDS) for paper in spread]
    if files.keys() & pdfs.keys():
        hits = Matcher(_service_hits(run))
        for name, facts in facts_of(run, pdfs).items():
            if name in files and not isinstance(facts, str):
                # The PDF of a paper that the search has found says nothing against that search.
                counts = facts.title.strip() and hits.match(facts) is None
                read[files[name]] = [facts.model_dump(include=_FIELDS)] if counts else []
    return read


def _service_hits(run: Run) -> list[Paper]:
    try:
        found = run.load(CANDIDATES)
    except InvalidFile:
        return []
    if not found:
        return []
    services = {search.database for search in found.searches if search.origin == "service"}
    return [paper for paper in found.candidates if services.intersection(paper.sources)]
