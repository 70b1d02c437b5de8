"""A literature run's evidence table: see it, set its columns, and correct its cells."""

from typing import Annotated, Literal

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line, valid_name
from ...handlers.core.products import fingerprint_of
from ...handlers.research.common.column_heads import column_named
from ...handlers.research.evidence_table.columns import column_of
from ...handlers.research.evidence_table.corrections import Correction, corrections_of, keep_corrections
from ...handlers.research.evidence_table.product import PRODUCT, table_inputs, table_key
from ...handlers.research.evidence_table.rows import row_sources
from ...handlers.research.evidence_table.table import CellQuote, RowText, TableCell, TableRow, table_rows
from ...handlers.research.runs.folder import RunFolder, find_run
from ...handlers.research.runs.layout import pdf_path
from ...handlers.research.setup.editing import change_config, stated_config
from .context import Context, Result
from .research import RunRequest
from .research_papers import find_papers

MAX_QUOTE_CHARACTERS = 1500


class ColumnsRequest(RunRequest):
    columns: list[str]
    """All of them, in their order: questions, or heads such as "Sample size". None removes the table."""
    reworded: dict[str, str] = Field(default_factory=dict)
    """The former wording of a column, by its new one. It keeps the cells that you have corrected."""
    former: list[str] | None = None
    """The columns that you last saw. If they are others by now, nothing is changed."""


class CellRequest(RunRequest):
    paper: str
    """A source id or a DOI."""
    column: str
    """Its head, or its number from 1."""


class CorrectRequest(CellRequest):
    action: Literal["set", "clear", "reset"] = "set"
    """`reset` leaves the cell to dropdesk again."""
    quote: Annotated[str, Field(max_length=MAX_QUOTE_CHARACTERS)] = ""
    """A candidate's text, or any words of one paragraph of the paper."""
    pdf_page: int | None = None
    """Where to look for them first."""


class TableColumn(Result):
    head: str
    asked: str
    """The question that is put to each paper."""


class TableRowItem(TableRow):
    source: str | None
    """The path of its PDF."""


class EvidenceTable(Result):
    run_id: str
    columns: list[TableColumn]
    rows: list[TableRowItem]
    pending: int
    """How many cells have yet to be looked for."""
    files: list[str]
    """The paths of the CSV and the Word file. Empty while they lag behind this table."""
    errors: list[str]
    daemon_running: bool


class CellChoices(Result):
    run_id: str
    source_id: str
    column: str
    cell: TableCell
    candidates: list[CellQuote]
    """The sentences that came nearest, the best first."""


def research_table(context: Context, request: RunRequest) -> EvidenceTable:
    """A run's evidence table: for each of its papers and each column, a verified quote with its page, or nothing."""
    run = find_run(context.stores, request.run)
    heads, build = _heads(run), context.stores.builds.get(table_key(run.name))
    is_current = bool(heads) and build.fingerprint == fingerprint_of(table_inputs(run, heads))
    rows = table_rows(run, heads) if heads else []
    written = sorted(name for name, (product, _) in run.outputs.under(run.in_desk("")).items() if product == PRODUCT)
    return EvidenceTable(
        run_id=run.name,
        columns=[TableColumn(head=head, asked=column_of(head).question) for head in heads],
        rows=[
            TableRowItem(**dict(row), source=row.filename and valid_name(run.path / pdf_path(row.filename)))
            for row in rows
        ],
        pending=sum(cell.state == "pending" for row in rows for cell in row.cells),
        files=[valid_name(run.path / name) for name in written if is_current and build.status == "done"],
        errors=list(build.errors) if is_current else [],
        daemon_running=context.stores.owner,
    )


def research_table_columns(context: Context, request: ColumnsRequest) -> EvidenceTable:
    """Add, reword, reorder or remove the columns of a run's evidence table. Only new cells are looked for."""
    run = find_run(context.stores, request.run)
    with context.stores.database.transaction():  # two changes at once must not lose each other
        if request.former not in (None, _heads(run)):
            message = "The columns have changed since you saw them, so yours were not saved."
            raise DropdeskError(message, "Look at them again.", error_type=ErrorType.REQUEST)
        before, corrections = corrections_of(run), corrections_of(run)
        change_config(run, {"evidence_table.columns": request.columns})
        for source_id in before.cells:
            for head, former in request.reworded.items():
                if correction := before.of(source_id, former):
                    corrections.put(source_id, " ".join(head.split()), correction)
        if corrections != before:
            keep_corrections(run, corrections)
    context.wake()
    return research_table(context, RunRequest(run=run.name))


def research_table_cell(context: Context, request: CellRequest) -> CellChoices:
    """One cell of the evidence table, with the other sentences that might stand in it."""
    run = find_run(context.stores, request.run)
    return _choices(run, _row(run, request.paper), column_named(_heads(run), request.column))


def research_table_correct(context: Context, request: CorrectRequest) -> CellChoices:
    """Clear a cell of the evidence table, or put another passage of its paper there. That outlasts every rebuild."""
    run = find_run(context.stores, request.run)
    row, head = _row(run, request.paper), column_named(_heads(run), request.column)
    correction = Correction(quote="") if request.action == "clear" else None
    if request.action == "set":
        correction = _verified(row, head, Correction(quote=request.quote, pdf_page=request.pdf_page))
    with context.stores.database.transaction():
        corrections = corrections_of(run)
        corrections.put(row.source.record.source_id, head, correction)
        keep_corrections(run, corrections)
    context.wake()
    return _choices(run, row, head)


def _verified(row: RowText, head: str, typed: Correction) -> Correction:
    study = one_line(row.source.study)
    if quote := row.own_quote(head, typed):
        return Correction(quote=quote.text, pdf_page=quote.pdf_page)
    if not row.has_text:
        problem, hint = f"{study} has neither a PDF nor an abstract to quote.", "Add its PDF to the run."
    elif not row.paper:
        problem, hint = f"{study} has not been read yet.", "Try again once its row is filled."
    elif row.is_pdf:
        problem = f"Those words are not in the text of {study}."
        hint = "Copy them from its PDF, from one paragraph on one page. Its references do not count."
    else:
        problem, hint = f"Those words are not in the abstract of {study}.", "Add its PDF to quote from the full text."
    raise DropdeskError(problem, hint, error_type=ErrorType.REQUEST)


def _choices(run: RunFolder, row: RowText, head: str) -> CellChoices:
    source_id = row.source.record.source_id
    cell = row.cell(head, corrections_of(run).of(source_id, head))
    return CellChoices(run_id=run.name, source_id=source_id, column=head, cell=cell, candidates=row.candidates(head))


def _heads(run: RunFolder) -> list[str]:
    return (stated_config(run) or run.effective_config()).evidence_table.columns


def _row(run: RunFolder, name: str) -> RowText:
    [paper] = find_papers(run, run.ranked(), [name])
    if not (source := next((one for one in row_sources(run) if one.record.source_id == paper.source_id), None)):
        message = f"{paper.source_id} is not among the review's papers, and so has no row."
        raise DropdeskError(message, "Mark it in first.", error_type=ErrorType.NOT_FOUND)
    return RowText(run, source)
