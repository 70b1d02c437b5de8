"""Requirements that name a known tool, which only that name meets: Java is not JavaScript."""

import re

from ..vocabulary.terms import Term, key_of, near_keys, terms_in, tools_in
from .credentials import Finding
from .evidence import Evidence
from .requirement import Requirement
from .wording import coverage, spelt_out


def check_tools(requirement: Requirement, evidence: Evidence) -> Finding | None:
    terms = [term for term in terms_in(requirement.text) if term.is_known]
    if not terms:
        return None
    # A name in a list of tools is one too, though no list has it.
    items = (item.strip() for item in re.split(r",| (?:and|und|or|oder) ", requirement.subject))
    terms += [Term(key_of(item), item, 0) for item in items if re.fullmatch(r"[A-Z]\w+", item) and not tools_in(item)]
    findings = [_check_tool(term, requirement, evidence) for term in terms]
    if requirement.is_choice and (best := max(findings, key=lambda finding: finding.score)).score:
        return best
    lacking = [term.spelling for term, finding in zip(terms, findings, strict=True) if not finding.statements]
    notes = [note for finding in findings for note in finding.notes]
    notes += [("not_named", ", ".join(lacking))] if lacking else []
    statements = [finding.statements[0] for finding in sorted(findings, key=lambda f: -f.score) if finding.statements]
    statements += [each for finding in findings if finding.score for each in finding.statements]
    score = sum(finding.score for finding in findings) / len(findings)
    return Finding(score, tuple(dict.fromkeys(statements)), tuple(notes))


def _check_tool(term: Term, requirement: Requirement, evidence: Evidence) -> Finding:
    naming = [statement for _, statement in evidence.naming(term.key)]
    naming = naming or [each for each in evidence.statements if _names(each.text, term.spelling)]
    if evidence.is_basic(term.key) and not requirement.basics_do:
        basics = tuple(sorted(naming, key=lambda statement: not statement.is_basic))
        return Finding(0 if requirement.asks_mastery else 0.5, basics, (("basic",),))
    if held := tuple(statement for statement in naming if statement.limit in ("", "basic", "hedged")):
        return Finding(1, held)
    if naming:
        return Finding(0.5 * requirement.basics_do, tuple(naming), ((naming[0].limit,),))
    related = [pair for key in near_keys(term.key) for pair in evidence.naming(key) if not pair[1].limit]
    if related:
        statements = tuple(dict.fromkeys(statement for _, statement in related))
        is_whole = len({near.key for near, _ in related}) > 1  # Word and Excel are MS Office
        return (
            Finding(1, statements)
            if is_whole
            else Finding(0.5, statements, (("related", related[0][0].spelling, term.spelling),))
        )
    return Finding(0)


def _names(line: str, name: str) -> bool:
    """A known tool by its initials, or another name in any form."""
    if tools_in(name):
        return f"({name})" in spelt_out(line, name)
    return coverage(name, line) >= 0.8
