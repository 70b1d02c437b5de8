"""`eval`."""

import os
from functools import partial
from typing import Any

import click

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line
from .common import Reply, counted, open_desk, report, report_error, say, wants_json, warn


@click.command()
@click.argument("golden", required=False)
@click.option("--baseline", is_flag=True, help="Hold later runs of this set to this one.")
@click.option("--set-baseline", type=int, metavar="RUN", help="Run nothing, and make an earlier run the baseline.")
@click.option("-k", type=int, default=5, metavar="N", help="How many hits count.  [default: 5]")
@click.option("--tolerance", type=float, default=0.05, show_default=True, help="By how much a mean may fall.")
def eval(golden: str | None, set_baseline: int | None, **options: Any) -> int:
    """Measure search and answers on a GOLDEN set. A regression against its baseline exits 1.

    Without one, it takes the questions whose answers you have marked with `right` or `wrong`.

    \b
    The set has one question a line:
      {"id": "rent", "question": "When is the rent due?", "file": "lease.pdf", "quote": "on the third day"}
      {"id": "moon", "question": "How far is the moon?", "decline": true}
    """
    if set_baseline is not None:
        history = open_desk().call("eval_baseline", run_id=set_baseline)
        report(history, lambda _: say(f"Run {set_baseline} is now the baseline."))
        return 0
    result = open_desk().call("eval", golden=golden and os.path.abspath(golden), **options)
    # A marked question's id is a hash, which tells a person nothing.
    labels = {each["id"]: each["id" if golden else "question"] for each in result["questions"]}
    show = partial(_show, labels)
    if not (regressions := result["regressions"]):
        report(result, show)
        return 0
    names = ", ".join(one_line(labels[each["id"]]) for each in regressions)
    count = counted(len(regressions), "question")
    error = DropdeskError(
        f"{count} regressed against the baseline (run {result['compared_with']}): {names}.",
        *(one_line(f"{labels[each['id']]}: {each['why']}.") for each in regressions),
        "If the change is meant, run it again with --baseline.",
        error_type=ErrorType.REGRESSION,
    )
    report(result, show, error)
    if not wants_json():
        report_error(error)
    return 1


def _show(labels: dict[str, str], result: Reply) -> None:
    warn([f"Line {bad['line']} was skipped: {bad['problem']}." for bad in result["bad_lines"]])
    for question in result["questions"]:
        if remarks := _remarks(question, result["k"]):
            say("pass  " if question["passed"] else "FAIL  ", fg=None if question["passed"] else "red", nl=False)
            say(one_line(f"{labels[question['id']]}: {'; '.join(remarks)}"))
    say(f"{result['passed']:,} of {counted(result['total'], 'question')} passed.", bold=True)
    if result["mrr"] is not None:
        say("Recall@{k} {recall_at_k:.3f}, precision@{k} {precision_at_k:.3f}, MRR {mrr:.3f}".format(**result))
    if result["bad_lines"]:
        say("`dropdesk eval --help` shows what a line should look like.", fg="yellow")
    if result["baseline"]:
        verdict = " is now the baseline."
    elif result["compared_with"] is None:
        verdict = " has no baseline to be compared with; --baseline makes one."
    else:
        verdict = "." if result["regressions"] else f" shows no regression against run {result['compared_with']}."
    say(f"Run {result['run_id']} (configuration {result['config_hash'][:8]}){verdict}")
    warn(result["warnings"])


def _remarks(question: Reply, k: int) -> list[str]:
    remarks = [*question["problems"], _flaw(question, k)]
    if question["changed_since"]:
        remarks.append(f"the answer differs from that of run {question['changed_since']}")
    return list(filter(None, remarks))


def _flaw(question: Reply, k: int) -> str | None:
    if question["cites_wrong"]:
        return f"the answer cites what is marked as wrong: {question['answer']}"
    if question["must_decline"]:
        return None if question["passed"] else f"it must be declined, but was answered: {question['answer']}"
    if not question["passed"]:
        if question["problems"]:  # which say why
            return None
        return f"the right passage is at rank {question['rank']}" if question["rank"] else f"not in the top {k}"
    if question["answer"] is None and question["rank"]:
        return "search finds the passage, but `ask` declines"
    return "the answer lacks the expected words" if question["has_expected_answer"] is False else None
