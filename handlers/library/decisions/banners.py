"""What a record says of itself outside its fields: in a badge, in its title, or in a notice at its top."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from .findings import Status
from .outline import Role, role_of
from .statuses import status_named

_BADGE = re.compile(r"/badge/((?:--|[^-\s\"')/?]){1,40})-((?:--|[^-\s\"')/?]){1,120})")
_TITLE_TAG = re.compile(r"[\[(]([^\[\]()]{1,100})[\])]|(?:^|: )([A-Z]{4,12})(?::| [-–—] )| [-–—] ([A-Z]{4,12})$")
_NOTICES = (
    re.compile(r"(?:!!!|:::+) ?\w+[ \[\"]+([\w ]{4,20})[\]\"!]*$", re.MULTILINE),
    re.compile(r"^[\W_]*([A-Z]{4,20})[*_]*(?:$|[:.!]| [-–—] )|^[\W_]*\*\*(\w{4,20})(?:[.!]?\*\*$|[.!]| [-–—] )"),
    re.compile(
        r"(?:^|[.:!*_>]\s*)(?:This|Diese[rs]?) (?i:ADR|decision|record|decision record|proposal|entscheidung)"
        r" (?:is|was|has been|ist|wurde) (?:(?:now|since|later|inzwischen) )?[*_]*((?:no longer |nicht mehr )?\w+)",
        re.MULTILINE,
    ),
)
_OF_ITSELF = re.compile(r"[\W_]*(?:\w+[\W_]+)?(?:this|diese[rs]?) (?:ADR|decision record) ", re.IGNORECASE)


def badges(text: str) -> Iterator[tuple[Role, str]]:
    """The fields that are drawn as badges, whose addresses end in "label-value-colour" and double a real hyphen."""
    for found in _BADGE.finditer(text):
        label, value = (unquote(part).replace("--", "-").replace("_", " ") for part in found.groups())
        if (role := role_of(label)) and role in (Role.STATUS, Role.DATE, Role.CREATED, Role.UPDATED):
            yield role, value


def title_tags(title: str) -> list[str]:
    tags = (found[found.lastindex or 0] for found in _TITLE_TAG.finditer(title))
    return [tag for tag in tags if status_named(tag.partition(" by ")[0].partition(" durch ")[0])]


def is_about_the_record(text: str) -> bool:
    """In the body, "this decision" may be any of several, so only "this ADR" will do."""
    return bool(_OF_ITSELF.match(text, 0, 60))


def noticed(text: str) -> Status | None:
    """The status in a remark such as "This decision is deprecated", or in an admonition's title."""
    names = (found[found.lastindex or 0] for notice in _NOTICES for found in notice.finditer(text[:600]))
    for name in names:
        if status := status_named(name):
            return status
    return None
