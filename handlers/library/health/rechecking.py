"""Ask the fix queue's questions again when the library has something new for them, so that their tasks can go."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ....state.history.feedback import asking_key
from ....state.history.tasks import TaskStore
from ....state.index.query import Filters, parse_question
from ....state.stores import Stores
from ...core.products import Product
from ..ask.completeness import library_version


class _Open(NamedTuple):
    query: str
    projects: list[str]


def plan_rechecks(stores: Stores) -> Iterator[Product]:
    database = stores.database
    if not database.value("SELECT 1 FROM search_history WHERE asked UNION ALL SELECT 1 FROM feedback LIMIT 1"):
        return
    yield Product("open questions", library_version(database), partial(_build, stores), stores.files.any_in_progress())


def _build(stores: Stores) -> dict[str, bytes]:
    from .metrics import Metrics  # this loads numpy, which planning can do without

    with stores.database.snapshot():
        metrics = Metrics(stores)
        listed = [_Open(each.query, each.projects) for each in (*metrics.not_found(), *metrics.repeated())]
        listed += [_Open(each.question, each.project) for each in metrics.marked_wrong()]
    for asking, question in {asking_key(*each): each for each in listed}.items():
        _recheck(stores, asking, question)
    return {}


def _recheck(stores: Stores, asking: str, question: _Open) -> None:
    from ...answering.quote_spans import CellName
    from ..ask.answering import answer_question, retrieve
    from ..ask.basis import basis_of
    from ..feedback.marks import note_answer

    store, filters = TaskStore(stores.database), Filters(list(question.projects))
    text = parse_question(question.query, filters)
    basis = basis_of(stores, retrieve(stores, text, filters).ranking)
    if basis == store.basis(asking):
        return
    for first in answer_question(stores, text, filters).cited[:1]:
        cell = CellName(**first.label._asdict()) if first.label else None
        note_answer(stores, asking, first.passage.id, first.quote, cell)
        store.settle(asking, first.passage.id)
    store.set_basis(asking, basis)
