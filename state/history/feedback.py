"""What users said of answers. It is kept when its file is deleted, so no text can then be read from it."""

import hashlib
import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..db.database import Database, now
from ..decisions.keys import digest
from ..index.analyser import flatten

Verdict = Literal["right", "wrong"]


class Mark(NamedTuple):
    id: int
    asking: str
    question: str | None
    """None once its file has been away."""
    sealed_question: bytes
    projects: list[str]
    verdict: Verdict
    file_id: int
    chunk_id: int
    sentence: bytes
    answered_otherwise: bool
    marked_at: str

    def question_by(self, sentence: str) -> str:
        return _sealed(self.sealed_question, self.asking, sentence).decode()


def asking_key(query: str, projects: Iterable[str]) -> str:
    """The same for the same words, whether they were asked or searched for."""
    return digest(flatten(query).rstrip("?!. "), sorted(set(map(flatten, projects)))).hex()


def sentence_key(sentence: str) -> bytes:
    return digest(flatten(sentence))


def _sealed(data: bytes, asking: str, sentence: str) -> bytes:
    """Its own inverse."""
    pad = hashlib.shake_256(ascii((asking, flatten(sentence))).encode()).digest(len(data))
    return bytes(one ^ other for one, other in zip(data, pad, strict=True))


class FeedbackStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def marks(self, asking: str | None = None) -> list[Mark]:
        """Those whose files are here, the oldest first."""
        rows = self._database.rows(
            "SELECT feedback.* FROM feedback CROSS JOIN files ON files.id = file_id "
            f"WHERE {'asking = :asking' if asking else '1'} ORDER BY feedback.id",
            {"asking": asking},
        )
        return [Mark(**{**row, "projects": json.loads(row["projects"])}) for row in rows]

    def put(self, question: str, projects: list[str], chunk_id: int, sentence: str, verdict: Verdict | None) -> None:
        """Replace what was said of this sentence for this question. With no verdict, only take it back."""
        asking = asking_key(question, projects)
        with self._database.transaction():
            file_id = self._database.value(
                "SELECT file_id FROM chunks JOIN documents ON documents.id = document_id WHERE chunks.id = ?",
                (chunk_id,),
            )
            identity = {"asking": asking, "file_id": file_id, "sentence": sentence_key(sentence)}
            self._database.write(
                "DELETE FROM feedback WHERE asking = :asking AND file_id = :file_id AND sentence = :sentence", identity
            )
            if verdict:
                self._database.insert(
                    "feedback",
                    **identity,
                    question=question,
                    sealed_question=_sealed(question.encode(), asking, sentence),
                    projects=json.dumps(projects),
                    verdict=verdict,
                    chunk_id=chunk_id,
                    marked_at=now(),
                )

    def set_projects(self, mark_id: int, question: str, projects: list[str], sentence: str) -> None:
        asking = asking_key(question, projects)
        self._database.write(
            "UPDATE OR IGNORE feedback SET asking = ?, sealed_question = ?, projects = ? WHERE id = ?",
            (asking, _sealed(question.encode(), asking, sentence), json.dumps(projects), mark_id),
        )

    def remove(self, mark_id: int) -> str | None:
        """Returns its asking, if there was such a mark."""
        rows = self._database.write("DELETE FROM feedback WHERE id = ? RETURNING asking", (mark_id,))
        return rows[0][0] if rows else None

    def set_answered_otherwise(self, asking: str, is_so: bool) -> None:
        self._database.write_best_effort("UPDATE feedback SET answered_otherwise = ? WHERE asking = ?", (is_so, asking))
