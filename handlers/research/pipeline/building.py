"""Take a run as far as it can go. Each phase is a product; this says which are wanted, and reports the whole."""

import json
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import Any

from pydantic import BaseModel

from ....config.logs import log
from ....state.outputs.builds import Build, Builds, Status, run_key
from ...core import products
from ...core.errors import RetryPolicy
from ..evidence_table.product import TableBuilder, table_key
from ..runs.layout import STATE
from ..runs.run import SET_UP, Phase, Run
from ..runs.validation import check, json_bytes, note_clean
from ..setup.configuration import set_up, set_up_inputs
from .phases import PHASES

RETRY = RetryPolicy([5, 15, 45])
Contents = Mapping[str, bytes]


def advance(run: Run, go_on: Callable[[], bool] = lambda: True) -> None:
    try:
        _advance(run, go_on)
    except products.BuildCancelled:
        log.info("run_gone", run=run.name)
    except Exception as error:  # not even its state or its log can be written, so only `status` can tell
        failure = Build("failed", errors=[products.explain_failure(run_key(run.name), error)])
        _cancel_retries(run, SET_UP)
        if run.stores.builds.get(table_key(run.name)).retry_at is not None:
            run.stores.builds.put(table_key(run.name), failure)
        for key in (run_key(run.name, run.phase), run_key(run.name)):
            run.stores.builds.put(key, failure)
        log.warning("run_failed", run=run.name, phase=_logged(run.phase))


def phase_builds(builds: Builds, run: str) -> dict[int, Build]:
    """By number, the set-up first."""
    return {number: builds.get(run_key(run, number)) for number in (SET_UP, *(phase.number for phase in PHASES))}


def run_state(run: str, whole: Build, phases: Mapping[int, Build]) -> dict[str, Any]:
    """The fields of `research_state.json`, without its time."""
    unfinished = (n for status in ("running", "failed", "waiting") for n in phases if phases[n].status == status)
    return {
        "run_id": run,
        "current_phase": max(next(unfinished, max(phases)), 0),
        "status": {"waiting": "new", "done": "completed"}.get(whole.status, whole.status),
        "errors": list(whole.errors),
        "warnings": list(whole.warnings),
    }


def resume(builds: Builds, run: str, also: Collection[int] = ()) -> list[int]:
    """Make each phase with an error due now, and those of `also` that have run. Returns their numbers."""
    wanted = [number for number, build in phase_builds(builds, run).items() if build.errors or number in also]
    return [number for number in wanted if builds.retry_now(run_key(run, number))]


def _advance(run: Run, go_on: Callable[[], bool]) -> None:
    _adopt_outputs(run)
    table = TableBuilder(run, go_on, [run_key(run.name, phase.number) for phase in PHASES])
    outcome = _build_if_due(run, SET_UP, partial(set_up_inputs, run), partial(set_up, run))
    wanted, is_waiting = [] if outcome.status == "failed" else _wanted(run), False
    for phase in PHASES:
        if outcome.status == "failed":
            break
        if not go_on():
            return
        outcome = _visit(run, phase, phase in wanted)
        # A phase that is left to others may never come, and dropdesk's own work ends without it.
        is_waiting |= outcome.status == "waiting" and phase.number in run.config.dropdesk.phases
    if outcome.status == "failed":
        _cancel_retries(run, run.phase + 1)
        _report(run, "running" if outcome.retry_at else "failed")
    else:
        _report(run, "running" if is_waiting else "done")
    if table.build_if_due():
        _remember_outputs(run)


def _wanted(run: Run) -> list[Phase]:
    """Before an output that someone else wrote, a phase is needed only if it has run, or a later one reads it."""
    wanted, needed, superseded = [], set(), False
    for phase in reversed(PHASES):
        if run.is_theirs(phase.output.path):
            superseded = True
        elif not superseded or phase.output in needed or run.digest(phase.output.path):
            wanted.append(phase)
            needed.update(phase.needs)
    return wanted


def _visit(run: Run, phase: Phase, is_wanted: bool) -> Build:
    digest, needed = run.digest(phase.output.path), [run.digest(file.path) for file in phase.needs]
    if run.is_theirs(phase.output.path):
        return _build_if_due(run, phase.number, lambda: ["theirs", digest], partial(_accept, run, phase))
    is_ours = phase.number in run.config.dropdesk.phases
    if is_wanted and is_ours and all(needed):
        build = partial(_build_phase, run, phase)
        return _build_if_due(run, phase.number, lambda: [needed, phase.inputs(run)], build, phase.retried)
    unbuilt = Build("skipped" if not is_wanted else "done" if digest and not is_ours else "waiting")
    run.stores.builds.put(run_key(run.name, phase.number), unbuilt)
    return unbuilt


def _build_if_due(
    run: Run, number: int, inputs: Callable[[], object], work: Callable[[], Contents | None], retried: bool = False
) -> Build:
    def build() -> Contents | None:
        _report(run, "running")
        contents = work()
        run.must_exist()
        return contents and {run.in_desk(path): content for path, content in contents.items()}

    run.check()
    run.phase, run.diagnostics = number, products.Diagnostics()
    key, stores = run_key(run.name, number), run.stores
    try:
        product = products.Product(key, inputs(), build, retry=RETRY if retried else RetryPolicy())
    except Exception as error:
        product = products.failing(key, products.explain_failure(key, error))._replace(retry=RetryPolicy())
    if not products.is_due(stores, product, last := stores.builds.get(key)):
        return last
    outcome = products.build(stores, product, run.diagnostics)
    _remember_outputs(run)
    if outcome.status == "failed":
        run.note(f"error: {outcome.errors[-1]}")
    if outcome.retry_at:
        run.note(f"will be tried again in {RETRY.waits[outcome.attempts - 1]} s")
    log.info("phase_ended", run=run.name, phase=_logged(number), status=outcome.status)
    return outcome


def _accept(run: Run, phase: Phase) -> None:
    """Validate an output that someone else wrote."""
    path = phase.output.path
    if not (checked := run.checked(phase.output)):
        run.warn(f"{path} is not in dropdesk's shape, and is not read. Delete it to get dropdesk's.")
        return
    run.note(f"{path} was not written by dropdesk. It is valid, and is used as it is.")
    for place, text in checked.originals.items():
        run.note_original(place, text)
    run.warn_of_some([*checked.set_aside, *checked.altered_quotes(path)])
    if path in run.recall("written", {}):
        run.warn(f"{path} was edited, so dropdesk leaves it as it is. Delete it to get a new one.")


def _build_phase(run: Run, phase: Phase) -> Contents:
    run.note(f"{phase.name}: started")
    contents = {
        path: _validated(run, phase, value) if isinstance(value, BaseModel) else value
        for path, value in phase.build(run).items()
    }
    run.note(f"{phase.name}: made {', '.join(contents)}")
    return contents


def _validated(run: Run, phase: Phase, value: BaseModel) -> bytes:
    checked = check(phase.output, value.model_dump(mode="json"))
    for place, text in checked.originals.items():
        run.note_original(place, text)
    plain = checked.value.model_dump(mode="json")
    if run.digest(phase.output.path) and not run.is_theirs(phase.output.path):
        former = json.loads(content := run.file(phase.output.path).read_bytes())
        if former | {"timestamp": None} == plain | {"timestamp": None}:
            return content  # or every later phase would run again for the sake of a timestamp
    note_clean(phase.output, content := json_bytes(plain))
    return content


def _remember_outputs(run: Run) -> None:
    run.remember("written", run.outputs.under(run.in_desk("")))


def _adopt_outputs(run: Run) -> None:
    """In a folder that was renamed, copied or restored, our outputs must not pass for the user's."""
    for path, (product, digest) in run.recall("written", {}).items():
        if not path.startswith("/") and ".." not in path.split("/") and run.digest(path) == digest:
            run.outputs.adopt(run.in_desk(path), run.in_desk(product), digest)


def _cancel_retries(run: Run, first: int) -> None:
    """The phases after a failed one wait, whatever they were about to retry."""
    for number, build in phase_builds(run.stores.builds, run.name).items():
        if number >= first and (build.retry_at is not None or build.status in ("running", "failed")):
            run.stores.builds.put(run_key(run.name, number), Build())


def _report(run: Run, status: Status) -> None:
    """Record the state of the run as a whole, and write `research_state.json` if that has changed."""
    builds, key = run.stores.builds, run_key(run.name)
    phases = phase_builds(builds, run.name)
    labelled = [("Set-up" if number == SET_UP else f"Phase {number}", build) for number, build in phases.items()]
    whole = Build(
        status,
        errors=[f"{label}: {text}" for label, build in labelled for text in build.errors],
        warnings=[f"{label}: {text}" for label, build in labelled for text in build.warnings],
    )
    state = run_state(run.name, whole, phases)
    fingerprint = products.fingerprint_of(state)
    if builds.get(key).fingerprint == fingerprint and not run.outputs.any_missing(run.in_desk("state")):
        return
    run.must_exist()
    run.outputs.publish(run.in_desk("state"), {run.in_desk(STATE.path): json_bytes(check(STATE, state).value)})
    _remember_outputs(run)
    builds.put(key, whole._replace(fingerprint=fingerprint))
    if status != "running":
        phase = _logged(run.phase) if status == "failed" else state["current_phase"]
        log.info(f"run_{state['status']}", run=run.name, phase=phase)


def _logged(phase: int) -> int | str:
    return "set-up" if phase == SET_UP else phase
