"""A stretch of a document that may be a decision record, with its title and the fields at its head."""

import re
from collections.abc import Sequence
from functools import cached_property
from urllib.parse import unquote

from ...text.document import Document
from ...text.readable import readable
from ...text.sentences import Span
from .dates import Calendar
from .outline import TABLE, Item, Role, header_fields, role_of, section_end
from .references import definitions, is_record_title

BODY = (Role.CONTEXT, Role.DECISION, Role.DECISIONS, Role.OPTIONS, Role.CONSEQUENCES, Role.PROPOSAL)
"""The roles with which a record's head ends."""
_HEAD_ITEMS = 40
# The address of a badge ends in "label-value-colour", and doubles a real hyphen.
_BADGE = re.compile(r"/badge/((?:--|[^-\s\"')/?]){1,40})-((?:--|[^-\s\"')/?]){1,120})")


class SourceDocument:
    """What all the records of one document share."""

    def __init__(self, document: Document, struck: Sequence[Span] = ()) -> None:
        """`document` is what is in force, and `struck` where the rest stood."""
        self.document, self.struck = document, struck
        self.calendar = Calendar(document)

    @cached_property
    def defined(self) -> dict[str, str]:
        return definitions(self.document)


class Candidate:
    def __init__(self, source: SourceDocument, items: list[Item], is_whole: bool) -> None:
        self.source, self.items, self.is_whole = source, items, is_whole
        self.roles = {item.role for item in items}
        self.front_matter = source.document.front_matter if is_whole else {}
        body = (index for index, item in enumerate(items) if index and item.role in BODY and item.kind not in TABLE)
        self.head = items[: min(next(body, len(items)), _HEAD_ITEMS)]
        self.fields = [(role, value) for name, value in self.front_matter.items() if value and (role := role_of(name))]
        self.fields += [(item.role, item.value) for item in header_fields(self.head) if item.role]
        self.roles_with_fields = self.roles | {role for role, _ in self.fields}
        self.title = self._title()

    @cached_property
    def badges(self) -> list[tuple[Role, str]]:
        """The fields that are drawn as badges. From the text itself, since a picture written in HTML is no item."""
        top = 0 if self.is_whole else self.items[0].start
        bottom = self.items[len(self.head)].start if len(self.head) < len(self.items) else self.items[-1].end
        drawn = (
            [unquote(part).replace("--", "-").replace("_", " ") for part in parts]
            for parts in _BADGE.findall(self.source.document.text[top:bottom][:20_000])
        )
        return [(role, value) for label, value in drawn if (role := role_of(label))]

    def under(self, index: int) -> list[Item]:
        return self.items[index + 1 : section_end(self.items, index)]

    def _title(self) -> str:
        first = self.items[0]
        opening = first.text.partition("\n")[0] if not first.role or first.level else ""
        stated = next((item.value for item in self.head if item.role is Role.TITLE and item.value), "")
        own = self.source.document.title if self.is_whole else ""
        own = "" if role_of(own) and not is_record_title(own) else own
        opening = "" if first.role and not first.value and not is_record_title(opening) else opening
        titles = [readable(title)[:300] for title in (own, stated, opening) if title]
        return next(filter(is_record_title, titles), titles[0] if titles else "")
