"""Play a scenario under shim.c, break it at its steps, and judge the desk that is left. It needs a warm process."""

import ctypes
import hashlib
import os
import pickle
import random
import re
import traceback
from collections import Counter
from contextlib import closing
from fnmatch import fnmatch

from desks import DeskDriver
from dropdesk.config.errors import DropdeskError
from dropdesk.daemon.operations.doctor import consistency

from . import disk as disks
from .scenarios import SCENARIOS, context, run_once
from .warm import FORK

MAX_PLAY_SECONDS = 120
_SCRATCH = re.compile(r"-shm$|\.lock$|/logs(/|$)")
"""What no one relies on after a crash."""
_IN_PASSING = re.compile(r"\.draft|\.unfinished/|/\.upload-|-wal$|-journal$")
_TIME = re.compile(rb"DTSTAMP:\w+|\d{4}-\d\d-\d\d[T_]\d\d[:-]\d\d[:-]\d\d")
_TABLES = (
    "SELECT path, state, content_sha256, error_type, stamp FROM files",
    "SELECT source_path, chunks.content, locator_value, length, hex(embedding) FROM chunks "
    "JOIN documents ON documents.id = document_id JOIN chunk_ranges USING (document_id) "
    "LEFT JOIN chunk_embeddings ON chunk_id = chunks.id",
    "SELECT file_path, error_type, resolved_at IS NULL FROM ingestion_errors",
    "SELECT sum(files_total), sum(files_indexed), sum(status = 'running') FROM index_runs",
    "SELECT kind, path, project FROM roots",
    "SELECT id, decision_text, status, superseded_by FROM decisions",
    "SELECT id, type, content_hash FROM records",
    "SELECT key, status, errors FROM products",
    "SELECT path, product FROM outputs",
)


class Fault(Exception):
    """A broken promise."""


def demand(condition, message):
    if not condition:
        raise Fault(message)


class Trial:
    def __init__(self, name, root):
        self.scenario, self.root = SCENARIOS[name], root / "disk"
        self.root.mkdir()
        self.counts, self.faults = Counter(), []
        for step in self.scenario.set_up:
            _, error = self.play([step])
            assert not error, error
        self.before = disks.read_image(self.root)
        self.calls, error = self.play([action.do for action in self.scenario.actions])
        assert not error, error
        self.versions = {*self.before.items()}
        """Each path with each content that it has had when it was whole."""
        recorded, real = (_lasting(image) for image in (self.replay(self.calls).image(disks.everything), self.image()))
        assert recorded == real, f"the shim missed a change to {dict(recorded.items() ^ real.items()).keys()}"
        with self.desk() as desk:
            assert not (missing := [action.name for action in self.scenario.actions if not action.holds(desk)]), missing
        self.undisturbed = self.recover(len(self.scenario.actions))
        assert not any(action.name == "run" for action in self.scenario.actions) or set(self.levels) == {"ok"}
        disks.write_image(self.root, self.before)
        self.users_files = self._users_files()

    def desk(self):
        return closing(DeskDriver(self.root / "desk", language=None))

    def image(self):
        return disks.read_image(self.root)

    def play(self, steps, full_at=0, lasting=False):
        """In a fork, up to the first refusal. Returns the record of its calls, and that refusal."""
        trace, outcome = self.root.with_name("trace"), self.root.with_name("outcome")

        def run():
            shim, error = ctypes.CDLL(None), None
            os.dup2(os.open(self.root.with_name("stderr"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
            record = os.open(trace, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
            shim.disk_watch(os.fsencode(self.root), record, ctypes.c_long(full_at), ctypes.c_long(lasting))
            try:
                desk = DeskDriver(self.root / "desk", language=None)
                for step in steps:
                    step(desk)
                    shim.disk_reply()
            except DropdeskError as refusal:
                error = " ".join([refusal.message, *refusal.hints])
            except Exception:
                error = traceback.format_exc(-4)
            outcome.write_bytes(pickle.dumps(error))
            shim.disk_halt()
            os._exit(0)  # as a command does, with the stores left open

        (process := FORK.Process(target=run)).start()
        process.join(MAX_PLAY_SECONDS)
        process.kill()
        demand(process.exitcode == 0, f"it hung or died ({process.exitcode})")
        return disks.read_calls(trace.read_bytes(), self.root), pickle.loads(outcome.read_bytes())

    def replay(self, calls, start=None):
        disk = disks.Disk(start or self.before, self.scenario.moves_files)
        for call in calls:
            disk.apply(call)
            if call.kind in ("rename", "link"):
                self.versions.update(disk.contents(call.path).items())
        return disk

    def inspect(self, image, replies):
        """What must be so at once, before any recovery."""
        self.counts["opened"] += 1
        disks.write_image(self.root, image)
        for name, content in self.users_files.items():
            places = image.values() if self.scenario.moves_files else [image.get(name)]
            demand(content in places, f"the user's file {name} is changed")
        for name, content in _lasting(image).items():
            if not (content is None or _IN_PASSING.search(name) or name.endswith("AppData/dropdesk.db")):
                demand((name, content) in self.versions, f"{name} is torn")
        if "desk/dropdesk.toml" not in image:
            return demand(not replies, "the desk is lost")
        with self.desk() as desk:
            desk.call("status")
            database = context(desk).stores.database
            damage = database.find_damage(thorough=True) or database.rows("PRAGMA foreign_key_check")
            demand(not damage, f"the database is damaged: {damage}")
            for action in self.scenario.actions[:replies]:
                demand(action.holds(desk), f"`{action.name}` was acknowledged, and is lost")
            for name in self._outputs(image):
                demand(context(desk).stores.outputs.is_ours(name), f"{name} passes for the user's")
            known = str(database.column("SELECT value FROM meta WHERE key LIKE '%index_digests'"))
            for name in (name for name in image if name.endswith("/index.usearch")):
                demand(hashlib.sha256(image[name]).hexdigest() in known, f"{name} passes for damaged")
        return None

    def recover(self, replies):
        """The user repeats what had no reply, and the daemon starts again. Returns what the desk then holds."""
        _, error = self.play(self._remaining(replies))
        demand(not error, f"recovery failed: {error}")
        with self.desk() as desk:
            opened = context(desk)
            checks = (consistency.database, consistency.tracking_file, consistency.vector_index, consistency.disk)
            self.levels = [check(opened).level for check in checks]
            found = {query: sorted(repr(tuple(row)) for row in opened.stores.database.rows(query)) for query in _TABLES}
        for name, content in _lasting(self.image()).items():
            if (
                content is not None
                and not _IN_PASSING.search(name)
                and not name.startswith(("backups/", "desk/trash/"))
            ):
                # These hold ids in the order of arrival, times of their own, or hashes of files with times.
                is_comparable = not re.search(r"/AppData/|(letter|cv)\.(pdf|docx)$|/written\.json$", name)
                found[_TIME.sub(b"", name.encode())] = is_comparable and _TIME.sub(b"", content)
        return found | {"doctor": self.levels}

    def judge_recovery(self, image, replies, chance=None):
        """With `chance`, the power fails once more at some moment of the recovery."""
        self.counts["recovered"] += 1
        disks.write_image(self.root, image)
        if chance:
            calls, error = self.play(self._remaining(replies))
            demand(not error, f"recovery failed: {error}")
            calls = calls[: chance.randint(0, len(calls))]
            image = self.replay(calls, image).image(disks.some(chance))
            self.inspect(image, replies := min(replies + _replies(calls), len(self.scenario.actions)))
            disks.write_image(self.root, image)
        found = self.recover(replies)
        for key in found.keys() | self.undisturbed.keys():
            now, then = found.get(key), self.undisturbed.get(key)
            demand(now == then, f"after recovery {key} differs: {_difference(now, then)}")

    def attempt(self, where, judge, *arguments):
        try:
            judge(*arguments)
        except (Fault, DropdeskError) as fault:
            self.faults.append(f"{where}: {fault}")

    def _remaining(self, replies):
        actions = self.scenario.actions
        return [action.do for action in actions[replies:]] or [run_once] * (actions[-1].do is run_once)

    def _outputs(self, image):
        ours = set(re.findall(r"\(b'([^']+)'", str(self.undisturbed[_TABLES[-1]]))) | self.former_outputs
        names = (name for name in ours if f"desk/{name}" in image)
        return [name for name in names if not any(fnmatch(name, pattern) for pattern in self.scenario.edited)]

    def _users_files(self):
        self.former_outputs = set()
        if "desk/dropdesk.toml" in self.before:
            with self.desk() as desk:
                self.former_outputs = {os.fsdecode(name) for (name,) in desk.sql("SELECT path FROM outputs")}
        outputs = {f"desk/{name}" for name in self._outputs(self.before)}
        return {
            name: content
            for name, content in _lasting(self.before).items()
            if content is not None
            and name not in outputs
            and not re.search(r"/AppData/|/\.dropdesk/|job\.toml|/screening\.csv|/\.origin", name)
        }


def steps(calls):
    """Runs of calls, by their positions: a step is one call, or the writes to one file that follow each other."""
    found = []
    for position, call in enumerate(calls):
        if found and call.kind == "write" and calls[found[-1][-1]][:2] == call[:2]:
            found[-1].append(position)
        else:
            found.append([position])
    return found


def cut_power(name, root, opened=None, recovered=None, without_sync=None):
    """After every step, in five ways. Of the disks that differ, so many are opened and recovered; by default all.

    `without_sync` is a pattern for paths whose syncs are taken out of the record.
    """
    trial, chance = Trial(name, root), random.Random(1)
    calls = [call for call in trial.calls if not (call.kind == "sync" and re.search(without_sync or "$.", call.path))]
    disk, replies, cuts = disks.Disk(trial.before, trial.scenario.moves_files), 0, []
    for step in steps(calls):
        replies += (call := calls[step[0]]).kind == "reply"
        if not _SCRATCH.search(call.path):
            ways = (disks.nothing, disks.everything, disks.only_names, disks.only_content, None)
            cuts += [(step[-1] + 1, replies, way) for way in ways]
    # What has just been acknowledged is the likeliest to be lost.
    at_replies = [cut for cut in cuts if calls[cut[0] - 1].kind == "reply"]
    chosen = set(cuts if opened is None else at_replies + chance.sample(cuts, min(opened, len(cuts))))
    to_recover = chosen if recovered is None else set(chance.sample([cut for cut in cuts if cut in chosen], recovered))
    seen, applied = set(), 0
    for cut in (cut for cut in cuts if cut in chosen):
        end, replies, way = cut
        for call in calls[applied:end]:
            disk.apply(call)
        applied, image = end, disk.image(way or disks.some(chance))
        where = f"{way.__name__ if way else 'some'} kept after call {end}, {calls[end - 1].kind} {calls[end - 1].path}"
        if (key := (hash(frozenset(_lasting(image).items())), replies)) not in seen:
            trial.attempt(where, trial.inspect, image, replies)
        if cut in to_recover and (key not in seen or recovered):
            trial.attempt(where, trial.judge_recovery, image, replies, chance if chance.random() < 0.1 else None)
        seen.add(key)
    return {"steps": len(cuts) // 5, **trial.counts}, trial.faults


def fill_disk(name, root, sample=None):
    """At a call of every step that needs room: once, and from then on."""
    trial, chance = Trial(name, root), random.Random(1)
    calls = [call for call in trial.calls if call.kind not in ("remove", "truncate", "reply")]
    moments = [(calls[chance.choice(step)].count, lasting) for step in steps(calls) for lasting in (False, True)]

    def judge(full_at, lasting):
        disks.write_image(trial.root, trial.before)
        made, error = trial.play([action.do for action in trial.scenario.actions], full_at, lasting)
        refused = next((call.path for call in made if call.kind == "refused"), None)
        trial.counts["refused"] += refused is not None
        try:
            demand(not error or ("is full or refuses" in error and "Traceback" not in error), f"it says: {error}")
            left, disk = trial.image(), trial.replay(made)
            for image in (disk.image(disks.nothing), left):  # a reply must hold even if the power fails next
                trial.inspect(image, _replies(made))
            trial.judge_recovery(left, _replies(made))
        except Fault as fault:
            raise Fault(f"{refused}: {fault}") from None

    for full_at, lasting in moments if sample is None else chance.sample(moments, sample):
        trial.attempt(f"full {'from' if lasting else 'at'} call {full_at}", judge, full_at, lasting)
    return {"steps": len(moments) // 2, **trial.counts}, trial.faults


def count_syncs(root, notes):
    """Of the database's log, while so many notes are indexed."""
    trial = Trial("new desk", root)
    trial.recover(0)
    with trial.desk() as desk:
        for number in range(notes):
            desk.put(f"inbox/{number}.md", f"Walrus {number}.")
    calls, error = trial.play([run_once])
    assert not error, error
    return sum(call.kind == "sync" and call.path.endswith("-wal") for call in calls)


def _replies(calls):
    return sum(call.kind == "reply" for call in calls)


def _lasting(image):
    return {name: content for name, content in image.items() if not _SCRATCH.search(name)}


def _difference(now, then):
    if isinstance(now, bytes) and isinstance(then, bytes):
        now, then = now.splitlines(), then.splitlines()
    if isinstance(now, list) and isinstance(then, list):
        now, then = [each for each in now if each not in then], [each for each in then if each not in now]
    return f"{str(now)[:300]} and not {str(then)[:300]}"
