"""Phase 1: the Boolean string, its variations, and its translation for each database."""

from ..common.models import SearchStrings
from ..runs.layout import DATABASES, SEARCH_STRINGS
from ..runs.run import Run
from ..setup.concepts import phrases
from . import catalogue
from .boolean import boolean_string, translate

VERSION = 1
_ALWAYS = ("Scopus", "Web of Science", "IEEE Xplore", "ACM Digital Library", "EBSCO")


def inputs(run: Run) -> object:
    search = run.config.search_parameters
    return [VERSION, search.concept_groups, search.keywords.secondary, search.time_period.model_dump()]


def build(run: Run) -> dict[str, SearchStrings]:
    search, listed = run.config.search_parameters, run.load(DATABASES)
    primary = boolean_string(search.concept_groups)
    names = dict.fromkeys([*(database.name for database in (listed.databases if listed else ())), *_ALWAYS])
    translations = {name: translation(run, primary, name) for name in names}
    run.remember("translations", translations)
    run.note(f"primary string: {primary}")
    others = [each for each in _variations(search.concept_groups, search.keywords.secondary) if each != primary]
    return {SEARCH_STRINGS.path: SearchStrings(primary_string=primary, variations=others, databases=translations)}


def translation(run: Run, string: str, database: str) -> str:
    entry = catalogue.look_up(database)
    return translate(string, entry.dialect if entry else "plain", run.config.search_parameters.time_period)


def _variations(groups: list[list[str]], further: list[str]) -> list[str]:
    """Broader ones first: the words of each phrase anywhere, then without one group. Then a narrower one."""
    words = [[word] for group in groups for found in phrases(group[0]) for word in found[0].split()[-2:]]
    variations = [words] if any(" " in group[0] for group in groups) else []
    if len(groups) > 1:
        # Never down to one common word.
        without = (groups[:gap] + groups[gap + 1 :] for gap in reversed(range(len(groups))))
        variations += [rest for rest in without if len(rest) > 1 or " " in rest[0][0]][:3]
    if further:
        variations.append([*groups, further])
    variations.append([group[:1] for group in groups])
    return list(dict.fromkeys(filter(None, map(boolean_string, variations))))
