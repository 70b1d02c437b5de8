"""Run a golden set through `search` and `ask`, record the measures, and compare them with the baseline."""

import os

from pydantic import Base64Bytes, Field

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line, valid_name
from ...config.real_paths import real_path
from ...handlers.answering.quote_spans import quote_span
from ...handlers.library.ask.completeness import Incomplete
from ...handlers.library.evals import scoring
from ...handlers.library.evals.golden import BadLine, Question, parse_golden, read_golden
from ...handlers.library.evals.targets import Targets
from ...handlers.library.feedback.marks import note_answer, sentence_at
from ...state.history.evals import EvalStore, Run, Score
from ...state.history.feedback import asking_key
from ...state.index.analyser import flatten
from ...state.index.query import parse_question
from .ask import AskRequest, Citation, ask
from .context import Context, Request, Result
from .decisions import Id
from .feedback import FeedbackListRequest, feedback_list
from .search import SearchRequest, search

MARKED_SET = "(marked answers)"
FOLDER = "evals"


class EvalRequest(Request):
    golden: str | None = None
    """The golden set's path, absolute or from the desk. By default, the questions whose answers a user has marked."""
    baseline: bool = False
    """Make this run the one that later runs of the set are held to."""
    k: int = Field(5, ge=scoring.PASSING_RANK, le=100)
    tolerance: float = Field(0.05, ge=0, le=1)
    """By how much a mean may fall."""


class Measures(Result):
    recall_at_k: float | None
    precision_at_k: float | None
    mrr: float | None


class QuestionResult(Measures):
    id: str
    question: str
    category: str | None
    difficulty: str | None
    must_decline: bool
    cites_wrong: bool
    passed: bool
    rank: int | None
    """Of the first right passage."""
    answer: str | None
    """None if it was declined."""
    has_expected_answer: bool | None
    """Whether the answer holds the words of `expected_answer`."""
    answer_hash: str
    changed_since: str | None
    """The run whose answer was another one."""
    problems: list[str]
    """Why what it expects is not on the desk."""


class RunSummary(Measures):
    golden_set: str
    k: int
    baseline: bool
    passed: int
    total: int


class Evaluation(RunSummary):
    run_id: int
    config_hash: str
    compared_with: int | None
    """The baseline's run. Without one there are no regressions, and drift is measured from the last run."""
    drifted: list[str]
    regressions: list[scoring.Regression]
    bad_lines: list[BadLine]
    warnings: list[str]
    questions: list[QuestionResult]


class EvalHistoryRequest(Request):
    limit: int = Field(default=200, ge=1, le=1000)


class EvalRun(RunSummary):
    id: int
    started_at: str
    drifted: int


class EvalHistory(Result):
    runs: list[EvalRun]
    """The oldest first."""


class BaselineRequest(Request):
    run_id: Id


class GoldenRequest(Request):
    name: str = Field(min_length=1, max_length=80)
    """Of its file."""
    content: Base64Bytes


class GoldenSet(Result):
    golden: str
    """Its path from the desk, for `eval`."""
    questions: int


def eval(context: Context, request: EvalRequest) -> Evaluation:
    """Measure recall, precision, MRR and answer drift on a golden set."""
    stores, evals = context.stores, EvalStore(context.stores.database)
    desk = stores.paths.root
    path = None if request.golden is None else real_path(desk / request.golden)
    questions, bad_lines = read_golden(path) if path else (_marked_questions(context), [])
    name = valid_name(path.relative_to(desk) if path.is_relative_to(desk) else path) if path else MARKED_SET
    config_hash = scoring.config_hash(stores.settings, stores.library_model, request.k)
    earlier = evals.reference(name, request.k)
    warnings = Incomplete.of(stores).notices()
    run_id = evals.start(name, config_hash, request.k)
    try:
        with stores.database.snapshot():
            targets = Targets(stores, path.parent if path else desk)
            wanted = [(question, targets.of(question)) for question in questions]
        outcomes = [_evaluate(context, targets, *pair, request.k, earlier) for pair in wanted]
        scores = [score for score, _ in outcomes]
        evals.finish(run_id, "completed", scores, request.baseline)
    except BaseException:
        evals.finish(run_id, "failed")
        raise
    held_to = earlier if earlier and earlier.baseline and not request.baseline else None
    pairs = scoring.comparable(scores, held_to.scores if held_to else {})
    if held_to and (lost := sorted(held_to.scores.keys() - {now.question_id for _, now in pairs})):
        warnings.append(f"Not compared with the baseline, since they are gone or reworded: {', '.join(lost[:20])}.")
    if held_to and held_to.config_hash != config_hash:
        warnings.append("The models or settings differ from the baseline's.")
    return Evaluation(
        run_id=run_id,
        golden_set=str(path or name),
        config_hash=config_hash,
        k=request.k,
        baseline=request.baseline,
        compared_with=held_to.id if held_to else None,
        passed=sum(score.passed for score in scores),
        total=len(scores),
        **{measure: scoring.mean(scores, measure) for measure in scoring.MEASURES},
        drifted=[score.question_id for score in scores if score.changed_since],
        regressions=scoring.regressions(pairs, request.tolerance),
        bad_lines=bad_lines,
        warnings=warnings,
        questions=[result for _, result in outcomes],
    )


def eval_history(context: Context, request: EvalHistoryRequest) -> EvalHistory:
    """The measures of the last runs of `eval`."""
    rows = context.stores.database.rows(
        "SELECT runs.id, golden_set, started_at, baseline, k, sum(passed) AS passed, count(*) AS total, "
        "count(changed_since) AS drifted, avg(recall_at_k) AS recall_at_k, avg(precision_at_k) AS precision_at_k, "
        "avg(mrr) AS mrr FROM eval_runs AS runs JOIN eval_results ON eval_run_id = runs.id "
        "WHERE status = 'completed' GROUP BY runs.id ORDER BY runs.id DESC LIMIT ?",
        (request.limit,),
    )
    return EvalHistory(runs=[EvalRun(**row) for row in reversed(rows)])


def eval_baseline(context: Context, request: BaselineRequest) -> EvalHistory:
    """Hold later runs of its golden set to an earlier run."""
    if not EvalStore(context.stores.database).make_baseline(request.run_id):
        message = f"No evaluation with the number {request.run_id} was completed."
        raise DropdeskError(message, "Run one first.", error_type=ErrorType.NOT_FOUND)
    return eval_history(context, EvalHistoryRequest())


def eval_add(context: Context, request: GoldenRequest) -> GoldenSet:
    """Keep a golden set in the desk's evals/. It replaces an earlier one of its name, unless that was edited there."""
    name = one_line(valid_name(request.name))
    if name != request.name or "/" in name or name.startswith("."):
        raise DropdeskError(f"“{name}” is not a file name.", "Rename the file.", error_type=ErrorType.REQUEST)
    questions, _ = parse_golden(request.content, name)
    stores, product = context.stores, f"golden:{name}"
    stores.outputs.publish(product, {f"{FOLDER}/{name}": request.content})
    path = stores.database.value("SELECT path FROM outputs WHERE product = ?", (product,))
    return GoldenSet(golden=os.fsdecode(path), questions=len(questions))


def _marked_questions(context: Context) -> list[Question]:
    if not (entries := feedback_list(context, FeedbackListRequest()).golden):
        hint = "Name a golden set, or say `dropdesk right N` or `dropdesk wrong N` after asking."
        raise DropdeskError("No answer has been marked as right or wrong.", hint, error_type=ErrorType.REQUEST)
    return list(map(Question.model_validate, entries))


def _cites_wrong(context: Context, targets: Targets, question: Question, citations: list[Citation]) -> bool:
    passages = context.stores.passages.get([citation.id for citation in citations])
    for citation in citations:
        passage = passages.get(citation.id)
        span = passage and quote_span(passage, citation.quote, citation.cell)
        if passage and span and targets.is_wrong(question, passage.id, sentence_at(passage, span[0])):
            return True
    return False


def _evaluate(
    context: Context,
    targets: Targets,
    question: Question,
    target: tuple[list[set[str]], list[str]],
    k: int,
    earlier: Run | None,
) -> tuple[Score, QuestionResult]:
    """It leaves no trace in the search history, and starts no cooldown."""
    passages, problems = target
    request = {"query": question.question, "project": question.project, "remember": False}
    hits = search(context, SearchRequest.model_validate(request | {"k": k})).hits if passages else []
    reply, expected = ask(context, AskRequest.model_validate(request)), question.expected_answer
    answer = "\n".join([reply.answer, *([reply.block.text] if reply.block else [])]) if reply.found else None
    score = scoring.with_drift(scoring.score(question, passages, [hit.content for hit in hits], answer, k), earlier)
    if cites_wrong := _cites_wrong(context, targets, question, reply.citations):
        score = score._replace(passed=False)
    for first in reply.citations[:1]:
        projects = AskRequest.model_validate(request).parsed(parse_question)[1].projects
        note_answer(context.stores, asking_key(question.question, projects), first.id, first.quote, first.cell)
    return score, QuestionResult(
        **score._asdict() | question.model_dump(include={"question", "category", "difficulty"}),
        id=question.name,
        must_decline=question.decline,
        cites_wrong=cites_wrong,
        rank=round(1 / score.mrr) if score.mrr else None,
        answer=answer,
        has_expected_answer=flatten(expected) in flatten(answer or "") if expected else None,
        problems=problems,
    )
