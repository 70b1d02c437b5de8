"""Find each marked sentence again, and tell which questions are still answered wrongly."""

import os
from collections.abc import Iterator
from functools import cache
from itertools import chain

from pydantic import BaseModel

from ....state.history.feedback import FeedbackStore, Mark, Verdict, sentence_key
from ....state.index.passages import Passage
from ....state.stores import Stores
from ...answering.quote_spans import CellName, quote_span
from ...answering.statements import Statement, written_statements


class Feedback(BaseModel, use_attribute_docstrings=True):
    mark: int
    question_id: str
    """The same for all that was said of one question."""
    question: str
    project: list[str]
    """Those that the question was asked in."""
    verdict: Verdict
    source: str
    passage_id: int | None
    quote: str | None
    """The sentence or table row. None if the file no longer has it."""
    marked_at: str
    open: bool
    """Whether it is a "wrong" whose question has been neither answered otherwise nor confirmed since."""


def sentence_at(passage: Passage, offset: int) -> str:
    sentences = written_statements(passage)
    return next((each for each in sentences if each.end > offset), sentences[-1]).quote


def feedback_of(stores: Stores, asking: str | None = None) -> list[Feedback]:
    """Use it within one snapshot."""
    marks, roots = FeedbackStore(stores.database).marks(asking), stores.roots.all()
    confirmed = {mark.asking: mark.id for mark in marks if mark.verdict == "right"}

    @cache
    def sentences(chunk_id: int) -> dict[bytes, Statement]:
        passage = stores.passages.get([chunk_id]).get(chunk_id)
        return {sentence_key(each.quote): each for each in written_statements(passage)} if passage else {}

    found: list[Feedback] = []
    for mark in marks:
        nearest_first = chain([mark.chunk_id], _chunks_of(stores, mark))
        sentence = next(filter(None, (sentences(chunk_id).get(mark.sentence) for chunk_id in nearest_first)), None)
        # With neither, another file has taken the name of the one that was marked.
        if question := mark.question or (sentence and mark.question_by(sentence.quote)):
            root_id, path = stores.database.rows("SELECT root_id, path FROM files WHERE id = ?", (mark.file_id,))[0]
            is_settled = mark.answered_otherwise or confirmed.get(mark.asking, 0) >= mark.id
            found.append(
                Feedback(
                    mark=mark.id,
                    question_id=mark.asking[:12],
                    question=question,
                    project=mark.projects,
                    verdict=mark.verdict,
                    source=roots[root_id].path_of(os.fsdecode(path)),
                    passage_id=sentence.passage.id if sentence else None,
                    quote=sentence.quote if sentence else None,
                    marked_at=mark.marked_at,
                    open=not is_settled,
                )
            )
    return found


def note_answer(stores: Stores, asking: str, chunk_id: int, quote: str = "", cell: CellName | None = None) -> None:
    """Keep whether a question's latest answer is one that was marked wrong. With no quote, go by its passage."""
    store = FeedbackStore(stores.database)
    wrong = [mark for mark in store.marks(asking) if mark.verdict == "wrong"]
    if not wrong or not (passage := stores.passages.get([chunk_id]).get(chunk_id)):
        return
    span = quote_span(passage, quote, cell)
    given = [sentence_at(passage, span[0])] if span else [each.quote for each in written_statements(passage)]
    is_other = {mark.sentence for mark in wrong}.isdisjoint(map(sentence_key, given))
    if any(mark.answered_otherwise != is_other for mark in wrong):
        store.set_answered_otherwise(asking, is_other)


def _chunks_of(stores: Stores, mark: Mark) -> Iterator[int]:
    """A generator, so that a sentence that is still in its chunk costs no query."""
    query = "SELECT chunks.id FROM documents CROSS JOIN chunks ON document_id = documents.id WHERE file_id = ?"
    yield from stores.database.column(f"{query} ORDER BY chunk_index", (mark.file_id,))
