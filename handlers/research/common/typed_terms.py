"""Search terms as people type them: with commas, with OR, or as a whole Boolean string."""

import re
from typing import Any

_QUOTED = r'["“„][^"“”„]*["”“]'
_SIGNS = r"(?<!\S)(?:OR|AND|NOT)(?![^\s(])|(?<=\))(?:OR|AND|NOT)\b|[()|]"
_IN_TERM = re.compile(f"({_QUOTED}|{_SIGNS})")
_IN_LINE = re.compile(rf"({_QUOTED}|{_SIGNS}|[,;]|(?<=\s)or(?=\s))")
_OPERATOR = re.compile(r'[\w*")”]\s+(?:OR|AND|NOT)\s+[\w"(“]|\)(?:OR|AND)\(|\|')


def typed_groups(groups: Any) -> Any:
    """Each concept is a line, or a list of terms. In a list only operators in capitals count. Raises `ValueError`."""
    if not isinstance(groups, list):
        return groups
    found = []
    for group in groups:
        if isinstance(group, str):
            found += _concepts(group, _IN_LINE)
        elif isinstance(group, list) and all(isinstance(term, str) for term in group):
            parts = [_concepts(term, _IN_TERM) if has_operator(term) else [[term]] for term in group]
            if len(parts) > 1 and any(len(part) > 1 for part in parts):
                raise ValueError("a concept holds synonyms, so what follows AND needs a concept of its own")
            found += parts[0] if len(parts) == 1 else [[term for part in parts for terms in part for term in terms]]
        else:
            found.append(group)
    return found


def has_operator(term: str) -> bool:
    return bool(_OPERATOR.search(term))


def as_line(terms: list[str]) -> str:
    """As `typed_groups` reads it back."""
    return ", ".join(f'"{term}"' if _IN_LINE.search(term) and '"' not in term else term for term in terms)


def _concepts(text: str, signs: re.Pattern[str]) -> list[list[str]]:
    groups: list[list[str]] = [[""]]
    depth = 0
    for token in signs.split(text):
        if token == "NOT":
            raise ValueError("a search cannot leave out a term with NOT; mark those papers out when you screen")
        if token == "AND" and depth and re.search(r"\bOR\b", text):
            raise ValueError("AND cannot stand within brackets; give each concept a line of its own")
        depth += (token == "(") - (token == ")")
        if token == "AND":
            groups.append([""])
        elif token in ("OR", "or", ",", ";", "|", "(", ")"):
            groups[-1].append("")
        else:
            groups[-1][-1] += token
    cleaned = ([" ".join(re.sub('["“”„]', " ", term).split()) for term in group] for group in groups)
    return [terms for group in cleaned if (terms := [term for term in group if re.search(r"\w", term)])]
