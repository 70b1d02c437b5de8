"""A StoredDocument as rows: its hash, the facets that filters match, and the passages that `query` ranks."""

import hashlib
import json
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import BaseModel

from ..index.passages import embedded_text, text_hash

Doc = Mapping[str, Any] | BaseModel
PASSAGE_CHARACTERS = 480
"""About 110 tokens, which fits every model's window. Counting characters lets `upsert` do without a model."""
INDEXED_CHARACTERS = 100_000
_TITLE_CHARACTERS = 120
_TITLE_FIELDS = ("title", "name", "headline", "subject")
# Labels say nothing of the subject, and a letter's claims repeat its text.
_UNREAD_FIELDS = {"id", "language", "tone", "claims"}


def as_json(value: Any, sort_keys: bool = False) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=sort_keys, allow_nan=False)


def digest_of(value: Any) -> str:
    return hashlib.sha256(as_json(value, sort_keys=True).encode()).hexdigest()


def whole_as_int(value: Any) -> Any:
    """JSON does not tell 1 from 1.0."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def facet(key: str, value: Any) -> bytes:
    return bytes.fromhex(digest_of([key, whole_as_int(value)]))[:16]


class RecordRows:
    def __init__(self, doc: Doc, of_file: bool = False) -> None:
        fields = doc.model_dump(mode="json", exclude_none=True) if isinstance(doc, BaseModel) else doc
        self.id: str = fields["id"]
        self.type: str = fields["type"]
        self.created_at: str | None = fields.get("created_at")
        self.updated_at: str | None = fields.get("updated_at")
        self.content: dict[str, Any] = fields["content"]
        self.metadata: dict[str, Any] = fields.get("metadata") or {}
        self.source = {k: v for k, v in (fields.get("source") or {}).items() if not (of_file and k == "ref")}
        self.content_hash = digest_of([self.type, self.content, self.metadata, self.source])

    def columns(self) -> dict[str, str]:
        texts = {name: as_json(getattr(self, name)) for name in ("source", "metadata", "content")}
        return {"type": self.type, "content_hash": self.content_hash, "title": self.title(), **texts}

    def title(self) -> str:
        names = [*map(self.content.get, _TITLE_FIELDS), self.metadata.get("title")]
        if self.type == "cover_letter":
            names.append(self.metadata.get("role"))
        title = next((name for name in names if isinstance(name, str) and name.strip()), "")
        return " ".join(title[: 4 * _TITLE_CHARACTERS].split())[:_TITLE_CHARACTERS]

    def facets(self) -> set[bytes]:
        """A list, such as `tags`, matches by each of its entries."""
        named = {"source": self.source["ref"]} if self.source.get("ref") else {}
        return {
            facet(key, entry)
            for key, value in (named | self.metadata).items()
            for entry in (value if isinstance(value, list) and value else [value])
        }

    def chunks(self) -> Iterator[tuple[bytes, str, str]]:
        """Hash, context and content. A record without any text is found by its id."""
        title = self.title()
        for number, passage in enumerate(_passages(self.content) or [title or self.id]):
            context = "" if not number and title in passage else title
            yield text_hash(embedded_text(context, passage)), context, passage


def _passages(content: dict[str, Any]) -> list[str]:
    passages: list[str] = []
    seen, room = set(), INDEXED_CHARACTERS
    # The full text last, so that the first passage is the record in short.
    for text in _texts(dict(sorted(content.items(), key=lambda item: item[0] in ("raw_text", "full_text")))):
        for line in (" ".join(line.split()) for line in text[:room].splitlines()):
            if not line or line in seen:
                continue
            seen.add(line)
            room -= len(line)
            for piece in textwrap.wrap(line, PASSAGE_CHARACTERS) if len(line) > PASSAGE_CHARACTERS else [line]:
                if passages and len(passages[-1]) + len(piece) < PASSAGE_CHARACTERS:
                    passages[-1] += f"\n{piece}"
                else:
                    passages.append(piece)
        if room <= 0:
            break
    return passages


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for entry in value:
            yield from _texts(entry)
    elif isinstance(value, dict):
        for key, entry in value.items():
            if key not in _UNREAD_FIELDS and not key.endswith("_id") and entry != "unknown":
                yield from _texts(entry)
