"""Phase 1: the Boolean string, its variations, and its translation for each database."""

from functools import cached_property

from ..common.models import SearchStrings
from ..common.word_forms import counted_words
from ..runs.layout import DATABASES, SEARCH_STRINGS
from ..runs.run import Run
from ..setup.concepts import phrases
from ..setup.draft import draft_check
from ..setup.own_papers import own_files, own_papers
from . import catalogue
from .boolean import boolean_string, main_words, translate
from .expansion import Expander

VERSION = 2
_ALWAYS = ("Scopus", "Web of Science", "IEEE Xplore", "ACM Digital Library", "EBSCO")


def inputs(run: Run) -> object:
    search = run.config.search_parameters
    own = [own_files(run), run.config.research_question] if "*" in "".join(run.config.terms) else None
    return [VERSION, search.concept_groups, search.keywords.secondary, search.time_period.model_dump(), own]


def build(run: Run) -> dict[str, SearchStrings]:
    search, listed = run.config.search_parameters, run.load(DATABASES)
    primary = boolean_string(search.concept_groups)
    names = dict.fromkeys([*(database.name for database in (listed.databases if listed else ())), *_ALWAYS])
    translator = Translator(run)
    translations = {name: translator.translate(primary, name) for name in names}
    for word, problem in translator.problems.items():
        run.warn(f"Where a service lacks truncation, `{word}` {problem}. Add any word that you miss to its concept.")
    run.remember("translations", translations)
    run.note(f"primary string: {primary}")
    others = [each for each in _variations(search.concept_groups, search.keywords.secondary) if each != primary]
    return {SEARCH_STRINGS.path: SearchStrings(primary_string=primary, variations=others, databases=translations)}


class Translator:
    """It completes truncations with the words of the run's question and of the user's own papers first."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self.problems: dict[str, str] = {}

    def translate(self, string: str, database: str) -> str:
        entry, expander = catalogue.look_up(database), self._expander if "*" in string else Expander()
        period = self._run.config.search_parameters.time_period
        translated = translate(string, entry.dialect if entry else "plain", period, expander)
        self.problems |= expander.problems
        if entry and entry.dialect == "words" and (check := draft_check(self._run)):
            # It gets the first term of each concept, and would lose one side of a comparison.
            sides = [one.concept for one in check.mendings if one.joined and one.concept in string]
            return " ".join(dict.fromkeys([*translated.split(), *main_words(" ".join(sides))]))
        return translated

    @cached_property
    def _expander(self) -> Expander:
        config = self._run.config
        papers = (f"{one.title} {one.abstract or ''} {' '.join(one.keywords)}" for one in own_papers(self._run))
        terms = (term for term in config.terms if "*" not in term)
        return Expander(counted_words([config.research_question, *terms, *papers]))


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
