"""What is found of one requirement: by a rule where one settles it, and else by its support and chances."""

from ..vocabulary.languages import without_languages
from ..vocabulary.terms import tools_in
from ..vocabulary.words import stems
from .chances import Chances
from .credentials import Finding, check_driving, check_languages
from .evidence import Evidence, text_of
from .notes import Note
from .requirement import Requirement
from .support import Support
from .tools import check_tools
from .wording import lacking_names, names_in

STATED, NEAR = 0.7, 0.35
"""Chances that a line states a requirement, from which it is met, and from which the line is worth showing."""
MISSING, RULED_OUT = 0.5, 0.3
"""Chances that it is held. Only below the last is the lack of a hard one certain enough to cap the fit."""
MAX_UNSTATED = 0.9
MIN_SHARE_OF_YEARS, SENIOR_YEARS = 0.7, 3
_VEHICLES = frozenset({"HGV", "LGV", "PCV", "PKW", "LKW", "C1E"})


def by_rule(requirement: Requirement, evidence: Evidence) -> Finding | None:
    """Where that settles it."""
    asked = requirement.line.casefold().split()
    if answers := tuple(each for each in evidence.of_kind("own") if each.answers.casefold().split() == asked):
        return Finding(0.5, answers, ((answers[0].limit,),)) if answers[0].limit else Finding(1, answers)
    driving = check_driving(requirement.text, evidence)
    papers = {name for name in names_in(requirement.text) if len(name) > 2} - _VEHICLES
    if driving and not (driving.score and lacking_names(frozenset(papers), text_of(evidence.statements))):
        return driving
    spoken = check_languages(requirement.text, evidence)
    if spoken and not tools_in(requirement.text) and len(stems(without_languages(requirement.subject))) <= 5:
        return spoken
    return None


def by_support(support: Support, chances: Chances, evidence: Evidence) -> Finding:
    return _with_years(_by_subject(support, chances, evidence), support)


def _by_subject(support: Support, chances: Chances, evidence: Evidence) -> Finding:
    requirement = support.requirement
    if support.denial:
        return Finding(0, (support.denial,), (("denied",),), requirement.hard)
    by_meaning = _by_meaning(support, chances)
    tools = None if requirement.qualification else check_tools(requirement, evidence)
    if not tools or (requirement.names_examples and by_meaning.score > tools.score):
        return by_meaning
    besides = stems(requirement.subject) - stems(" ".join(tools_in(requirement.text)))
    if tools.score == 1 and len(besides) > 2 and chances.stated < MISSING:
        return tools._replace(score=0.5)
    return tools


def _by_meaning(support: Support, chances: Chances) -> Finding:
    requirement, barred = support.requirement, support.barred
    hard = requirement.hard
    is_stated = chances.stated >= STATED and not (hard and support.lacking) and not support.is_doubtful
    if barred and requirement.wants_student and not support.statements:
        return Finding(0, (barred,), (("no_student",),), hard)
    if barred and not is_stated:
        is_partly = barred.limit == "basic" and not hard and not requirement.asks_mastery
        return Finding(0.5 * is_partly, (barred,), ((barred.limit or "lower",),), hard)
    lines = tuple(support.statements[:1] if support.takes_any else support.statements)
    if is_stated and chances.held >= MISSING:
        is_hedged = lines[0].limit == "hedged"
        return Finding(0.5 if is_hedged else 1, lines, (("hedged",),) * is_hedged, hard)
    lacking: tuple[Note, ...] = (("not_named", ", ".join(sorted(support.lacking))),) if support.lacking else ()
    if hard and support.lacking:
        # In the applicant's own calling it may be another name for what they hold.
        return Finding(0, (), lacking, hard if support.is_other_calling or chances.held < MISSING else "")
    if hard and support.is_other_calling and chances.stated < STATED:
        return Finding(0, (), ((f"no_{hard}",),), hard if chances.held < STATED else "")
    if not is_stated and (chances.held < MISSING or ((hard or support.lacking) and chances.stated < NEAR)):
        return Finding(0, (), ((f"no_{hard}",),) if hard else lacking, hard if chances.held < RULED_OUT else "")
    if chances.stated < NEAR:
        return Finding(min(MAX_UNSTATED, chances.held), (), lacking or (("likely",),), hard)
    return Finding(min(MAX_UNSTATED, max(chances) + 0.1), lines, lacking or (("near",),), hard)


def _with_years(finding: Finding, support: Support) -> Finding:
    """Far too few years rule one out as a missing degree does: the post is a senior one."""
    requirement, shown = support.requirement, support.years
    asked = requirement.years
    if not asked or shown >= asked or (requirement.may_be_replaced and finding.score == 1):
        return finding
    note = ("few_years", f"{shown:.1f}".removesuffix(".0"), f"{asked:.2g}") if shown else ("no_years", f"{asked:.2g}")
    short = 0 if support.possible_years is None else asked - support.possible_years
    is_above = support.context.get("title_above", 0) > 0 and finding.score < 1  # years in a lower rank are other years
    if short <= max(1, (1 - MIN_SHARE_OF_YEARS) * asked) and not (is_above and asked - shown > 1):
        return finding._replace(score=min(finding.score, 0.75), notes=(*finding.notes, note))
    return Finding(0, finding.statements, (note,), "years" if short >= SENIOR_YEARS else finding.hard)
