"""What pydantic found wrong with a value, in plain words."""

from collections.abc import Mapping
from typing import Any

_KINDS = {
    "string": "text",
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "list": "a list",
    "tuple": "a list",
    "set": "a list",
    "dict": "an object",
    "model": "an object",
    "date": "a date such as 2031-06-30",
    "datetime": "a date and time such as 2031-06-30T18:00",
}
_RULES = {
    "missing": "is needed",
    "extra_forbidden": "there is no such field",
    "greater_than": "must be greater than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "string_too_short": "must have at least {min_length} characters",
    "string_too_long": "must have at most {max_length} characters",
    "too_short": "must have at least {min_length} entries",
    "too_long": "must have at most {max_length} entries",
    "string_unicode": "must be valid Unicode",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "value_error": "{error}",
}
# By a part that only that pattern has.
_PATTERNS = {
    "https?://": "must be an address that begins with http:// or https://",
    "]+@[": "must be an e-mail address",
    "^[a-z]{2}$": 'must be a two-letter code in lower case, such as "en" or "de"',
    "cuda": "must be cpu, cuda or mps",
    r"\d{4}": "must be a time in ISO 8601",
    r"\S": "must not be empty",
    r"\w": "must have at least one word",
}


def rule_of(problem: Mapping[str, Any]) -> str:
    """It follows the name of the field. It never quotes the value, which may be a password."""
    kind, limits = problem["type"], problem.get("ctx", {})
    if kind == "string_pattern_mismatch":
        return next((rule for part, rule in _PATTERNS.items() if part in limits["pattern"]), "has the wrong form")
    if kind.endswith("too_short") and limits["min_length"] == 1:
        return "must not be empty"
    if kind in _RULES:
        shown = {key: f"{value:.15g}" if isinstance(value, float) else value for key, value in limits.items()}
        return _RULES[kind].format_map(shown)
    wanted = _KINDS.get(kind.partition("_")[0])
    return f"must be {wanted}" if wanted else "has the wrong form"
