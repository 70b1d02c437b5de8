"""Take a run as far as it can go: build each phase whose inputs have changed, as make would, and record how it went."""

import json
import time
from collections.abc import Callable, Mapping
from dataclasses import replace

from pydantic import BaseModel

from ....config.errors import DropdeskError, Stopping
from ....config.logs import log
from ....state.db.atomic_files import is_write_refusal
from ....state.db.database import is_damage
from ....state.outputs.phases import PhaseRecord, PhaseRecords
from ...core.products import fingerprint_of
from ..runs.folder import RunGone
from ..runs.layout import STATE
from ..runs.run import SET_UP, Phase, Run
from ..runs.validation import InvalidFile, check, json_bytes
from ..setup.configuration import set_up, set_up_inputs
from .phases import PHASES

RETRY_SECONDS = (5, 15, 45)


def advance(run: Run, go_on: Callable[[], bool] = lambda: True) -> None:
    try:
        _Engine(run).advance(go_on)
    except RunGone:
        log.info("run_gone", run=run.name)
    except Exception as error:
        if isinstance(error, Stopping) or is_write_refusal(error) or is_damage(error):
            raise
        # Not even its state or its log can be written, so only `status` can tell.
        records, message = PhaseRecords(run.stores.database), _explained(run, error)
        for number, record in records.of(run.name).items():
            if record.retry_at is not None or record.status == "running":
                records.keep(run.name, number, PhaseRecord("waiting"))
        records.keep(run.name, SET_UP, PhaseRecord("failed", errors=[message]))
        state = {"run_id": run.name, "current_phase": max(run.phase, 0), "status": "failed", "errors": [message]}
        records.keep_state(run.name, state)
        log.warning("run_failed", run=run.name, phase=_logged(run.phase))


def _logged(phase: int) -> int | str:
    return "set-up" if phase == SET_UP else phase


def _explained(run: Run, error: Exception) -> str:
    if isinstance(error, DropdeskError):
        return " ".join([error.message, *error.hints])
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror}. Check its permissions, then resume the run."
    log.error("phase_failed", run=run.name, phase=_logged(run.phase), exc_info=True)
    return f"dropdesk has a fault ({type(error).__name__}); see `dropdesk logs`."


class _Engine:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._store = PhaseRecords(run.stores.database)
        self._records = self._store.of(run.name)
        self._current = 0

    def advance(self, go_on: Callable[[], bool]) -> None:
        run = self._run
        self._adopt_outputs()
        if not self._step(SET_UP, lambda: set_up_inputs(run), lambda: self._publish(SET_UP, set_up(run)), False):
            self._hold(SET_UP)
            return self._write_state("failed")
        wanted, waiting_at = self._wanted(), None
        for phase in PHASES:
            if not go_on():
                return None
            self._current = phase.number
            if not self._visit(phase, phase in wanted):
                self._hold(phase.number)
                return self._write_state("running" if self._records[phase.number].retry_at else "failed")
            if waiting_at is None and self._records[phase.number].status == "waiting":
                waiting_at = phase.number
        self._current = self._current if waiting_at is None else waiting_at
        return self._write_state("completed" if waiting_at is None else "running")

    def _wanted(self) -> list[Phase]:
        """Before an output that someone else wrote, a phase is needed only if it has run, or a later one reads it."""
        run, wanted, needed, superseded = self._run, [], set(), False
        for phase in reversed(PHASES):
            if run.is_theirs(phase.output.path):
                superseded = True
            elif not superseded or phase.output in needed or run.digest(phase.output.path):
                wanted.append(phase)
                needed.update(phase.needs)
        return wanted

    def _visit(self, phase: Phase, wanted: bool) -> bool:
        """Returns whether the run can go on."""
        run, path = self._run, phase.output.path
        if run.is_theirs(path):
            return self._step(phase.number, lambda: ["theirs", run.digest(path)], lambda: self._accept(phase), False)
        if not wanted:
            self._keep(phase.number, PhaseRecord("skipped"))
        elif phase.number not in run.config.dropdesk.phases:
            self._keep(phase.number, PhaseRecord("done" if run.digest(path) else "waiting"))
        elif not all(run.digest(file.path) for file in phase.needs):
            self._keep(phase.number, PhaseRecord("waiting"))
        else:

            def inputs() -> object:
                return [[run.digest(file.path) for file in phase.needs], phase.inputs(run)]

            return self._step(phase.number, inputs, lambda: self._build(phase), phase.retried)
        return True

    def _step(self, number: int, inputs: Callable[[], object], work: Callable[[], str], retried: bool) -> bool:
        run, last = self._run, self._records.get(number, PhaseRecord("waiting"))
        run.check()
        run.begin(number)
        fingerprint, attempts = "", 0
        try:
            fingerprint = fingerprint_of(inputs())
            if fingerprint == last.fingerprint:
                if not self._is_due(number, last):
                    return last.status != "failed"
                attempts = last.attempts
            self._keep(number, PhaseRecord("running", fingerprint, attempts))
            self._write_state("running")
            record = PhaseRecord(work(), fingerprint, errors=run.errors, warnings=run.warnings)
            passing = run.worth_retrying
        except Exception as error:
            if isinstance(error, Stopping | RunGone) or is_write_refusal(error) or is_damage(error):
                raise
            # Where the phase has reported its causes, they say whether trying again can help.
            passing = run.worth_retrying if run.errors else bool(fingerprint) and not isinstance(error, InvalidFile)
            run.report(_explained(run, error))
            record = PhaseRecord("failed", fingerprint, errors=run.errors, warnings=run.warnings)
        if retried and passing and attempts < len(RETRY_SECONDS):
            record = replace(record, attempts=attempts + 1, retry_at=time.time() + RETRY_SECONDS[attempts])
            run.note(f"will be tried again in {RETRY_SECONDS[attempts]} s")
        self._keep(number, record)
        log.info("phase_ended", run=run.name, phase=_logged(number), status=record.status)
        return record.status != "failed"

    def _is_due(self, number: int, last: PhaseRecord) -> bool:
        if last.status == "running" or (last.retry_at is not None and last.retry_at <= time.time()):
            return True
        return last.status == "done" and self._run.outputs.any_missing(self._product(number))

    def _accept(self, phase: Phase) -> str:
        run = self._run
        if checked := run.checked(phase.output):
            run.note(f"{phase.output.path} was not written by dropdesk. It is valid, and is used as it is.")
            for place, text in checked.originals.items():
                run.note_original(place, text)
            run.warn_of_some([*checked.set_aside, *checked.altered_quotes(phase.output.path)])
            if phase.output.path in run.recall("written", {}):
                run.warn(f"{phase.output.path} was edited, so dropdesk leaves it as it is. Delete it to get a new one.")
        else:
            run.warn(f"{phase.output.path} is not in dropdesk's shape, and is not read. Delete it to get dropdesk's.")
        return "supplied"

    def _build(self, phase: Phase) -> str:
        run = self._run
        run.note(f"{phase.name}: started")
        contents = {
            path: self._gated(phase, value) if isinstance(value, BaseModel) else value
            for path, value in phase.build(run).items()
        }
        self._publish(phase.number, contents)
        run.note(f"{phase.name}: wrote {', '.join(contents)}")
        return "done"

    def _gated(self, phase: Phase, value: BaseModel) -> bytes:
        run, path = self._run, self._run.path / phase.output.path
        checked = check(phase.output, value.model_dump(mode="json"))
        for place, text in checked.originals.items():
            run.note_original(place, text)
        plain = checked.value.model_dump(mode="json")
        if run.digest(phase.output.path) and not run.is_theirs(phase.output.path):
            former = json.loads(content := path.read_bytes())
            if former | {"timestamp": None} == plain | {"timestamp": None}:
                return content  # or every later phase would run again for the sake of a timestamp
        return json_bytes(plain)

    def _product(self, number: int | str) -> str:
        return self._run.in_desk(str(number))

    def _publish(self, number: int | str, contents: Mapping[str, bytes]) -> str:
        run = self._run
        run.must_exist()
        run.outputs.publish(self._product(number), {run.in_desk(path): content for path, content in contents.items()})
        run.remember("written", run.outputs.under(run.in_desk("")))
        return "done"

    def _adopt_outputs(self) -> None:
        """In a folder that was renamed, copied or restored, our outputs must not pass for the user's."""
        run = self._run
        for path, (product, digest) in run.recall("written", {}).items():
            if not path.startswith("/") and ".." not in path.split("/") and run.digest(path) == digest:
                run.outputs.adopt(run.in_desk(path), self._product(product), digest)

    def _keep(self, number: int, record: PhaseRecord) -> None:
        if self._records.get(number) != record:
            self._records[number] = record
            self._store.keep(self._run.name, number, record)

    def _hold(self, failed: int) -> None:
        """The phases after a failed one wait, whatever they were about to retry."""
        for number, record in list(self._records.items()):
            if number > failed and (record.retry_at is not None or record.status in ("running", "failed")):
                self._keep(number, PhaseRecord("waiting"))

    def _write_state(self, status: str) -> None:
        run, records = self._run, sorted(self._records.items())

        def labelled(number: int, message: str) -> str:
            return f"{'Set-up' if number == SET_UP else f'Phase {number}'}: {message}"

        fields = {
            "run_id": run.name,
            "current_phase": self._current,
            "status": status,
            "errors": [labelled(number, text) for number, record in records for text in record.errors],
            "warnings": [labelled(number, text) for number, record in records for text in record.warnings],
        }
        former = self._store.states().get(run.name, {})
        if former | fields != former or run.outputs.any_missing(self._product("state")):
            self._publish("state", {STATE.path: json_bytes(check(STATE, fields).value)})
            self._store.keep_state(run.name, fields)
            if status != "running":
                log.info(
                    f"run_{status}", run=run.name, phase=_logged(run.phase if status == "failed" else self._current)
                )
