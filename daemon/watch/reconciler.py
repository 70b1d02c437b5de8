"""Bring the tracked files into line with the disk. Events and scans only say where to look; `_look` decides."""

import contextlib
import json
import os
import stat
import threading
import time
from collections.abc import Callable, Iterable
from functools import partial

from ...config.logs import log
from ...handlers.core.errors import FileFault
from ...handlers.registry.retrying import current_stamps, record_failure
from ...state.files import repositories
from ...state.files.file_table import File, Known, Place, Signature, State
from ...state.files.roots import Root
from ...state.files.tracker import ENDS, Superseded
from ...state.stores import Stores
from ..runtime.supervisor import Supervisor
from ..runtime.task_pool import TaskPool
from ..workers.hashing import Hasher, system_fault, unavailable
from .mounts import mounted_in
from .projects import may_name_project, respellings
from .relocating import have_one_reader, relocate, respell_root
from .settling import Settling
from .tree import Tree, fingerprint

GRACE_SECONDS = 0.5
"""How long a missing file keeps its passages: an editor may be about to save it, or it may turn up renamed."""
MAX_GRACE_SECONDS = 20
MAX_SCAN_GAP_SECONDS = 3600
MAX_THREADS = 32
_FIRST = float("inf")


class Reconciler:
    def __init__(self, stores: Stores, supervisor: Supervisor, on_root_change: Callable[[], None]) -> None:
        self._stores, self._supervisor, self._on_root_change = stores, supervisor, on_root_change
        self.tasks = TaskPool(supervisor, "files", MAX_THREADS)
        self.stamps = current_stamps(stores)
        self.roots = stores.roots.all()
        self._hasher = Hasher(supervisor.check)
        self._lock = threading.Lock()
        self._missing: dict[int, dict[str, float]] = {}  # by root and path, since when
        self._scanned: dict[int, tuple[float, float]] = {}  # by root, when its last scan ended and what it cost
        self._recent: tuple[float, object, Tree | None] = 0, None, None
        self._respellings = respellings(stores)
        self.hints = Settling()
        self.on_event: Callable[[], None] = lambda: None

    def start(self) -> None:
        self.scan_all()
        self.retry_due()
        self.fetch_repositories()

    def file_changed(self, file: File) -> None:
        if file.state in ENDS:
            self.hints.read_whole((file.root_id, file.path))
            if not self.stamps.is_current(file.stamp):  # the settings changed while it was being read
                self.look_again(file)

    def file_event(self, root_id: int, path: str) -> None:
        """Look at the file once it has settled, and hash it even if it seems the same."""
        self.hints.dropped_at[root_id, path] = now = time.time()
        self.tasks.add((self._look, root_id, path), now, self._stores.settings.scan.settle_seconds)
        self.on_event()

    def folder_event(self, root_id: int, folder: str) -> None:
        self.tasks.add((self._scan, root_id, folder), time.time(), self._stores.settings.scan.settle_seconds)
        self.on_event()

    def look_again(self, file: File) -> None:
        self.tasks.add((self._look, file.root_id, file.path), file.urgency)

    def scan(self, root_id: int) -> None:
        self.tasks.add((self._scan, root_id, ""), _FIRST)

    def scan_all(self) -> None:
        self.stamps = current_stamps(self._stores)
        self.roots = self._stores.roots.all()
        for root_id in self.roots:
            self.scan(root_id)

    def scan_on_schedule(self, root_ids: Iterable[int], busy_share: float) -> None:
        """Scan these roots, but a large one so seldom that it takes at most this share of a core."""
        self.stamps = current_stamps(self._stores)
        for root_id in root_ids:
            ended_at, cost = self._scanned.get(root_id, (0, 0))
            if time.monotonic() - ended_at >= min(cost / busy_share, MAX_SCAN_GAP_SECONDS):
                self.scan(root_id)

    def retry_due(self) -> None:
        for file in self._stores.files.where("retry_at <= ?", (time.time(),)):
            if file.root_id in self.roots and not self.roots[file.root_id].offline:
                self.look_again(file)

    def fetch_repositories(self) -> None:
        for root in self.roots.values():
            if root.kind == "git":
                self.tasks.add((self._fetch, root.id))

    def unseen(self) -> int:
        """How many files a scan or an event has found that are yet to be looked at, and so have no state."""
        if not (looks := self.tasks.waiting(self._look)):
            return 0
        # One that `reindex` queued, or that was read too early, waits for a look too.
        unconfirmed = self._stores.files.columns("count(*)", "state = 'queued' AND size < 0").fetchall()[0][0]
        return max(looks - unconfirmed, 0)

    def is_online(self, root_id: int) -> bool:
        """Look whether a root is there, and record it if that has changed."""
        if not (root := self.roots.get(root_id)):
            return False
        found = fingerprint(root)
        if (found is None) != root.offline or found not in (None, root.fingerprint):
            self._stores.roots.update(
                root_id, offline=found is None, fingerprint=root.fingerprint if found is None else found
            )
            self.roots = self._stores.roots.all()
            if found is None:
                log.warning("folder_offline", path=str(root.path), message="is offline. Its documents are kept.")
            elif root.offline:
                log.info("folder_online", path=str(root.path))
                self.scan(root_id)
            self._on_root_change()
        if found is None and root.kind == "dispatched":
            self._fail_waiting(root)
        if found is not None:
            self._note_mounts(root)
        return found is not None

    def _note_mounts(self, root: Root) -> None:
        """An unplugged disk is remembered for as long as any of its files is tracked."""
        mounts = dict.fromkeys(sorted(mounted_in(root)), True)
        for name in root.mounts.keys() - {"", *mounts}:
            if self._stores.files.under(root.id, name, limit=1):
                mounts[name] = False
        if mounts == root.mounts:
            return
        self._stores.roots.update(root.id, mounts=json.dumps(mounts))
        self.roots = self._stores.roots.all()
        for name, is_mounted in mounts.items():
            if root.mounts.get(name) and not is_mounted:
                log.warning("folder_offline", path=root.path_of(name), message="is offline. Its documents are kept.")
            elif name in root.unplugged and is_mounted:
                log.info("folder_online", path=root.path_of(name))
        self._on_root_change()

    def _fetch(self, root_id: int) -> None:
        if root := self.roots.get(root_id):
            repositories.refresh(self._stores.roots, root)
            self.scan(root_id)

    def _fail_waiting(self, root: Root) -> None:
        """Whoever dispatched a file waits for its end state, and such a folder is often a temporary one."""
        fault = unavailable("lies in a folder that is not there", "Bring it back, or use `dropdesk dispatch --forget`.")
        for waiting in self._stores.files.where("state = 'queued' AND root_id = ?", (root.id,)):
            with contextlib.suppress(Superseded), self._stores.tracker.holding(waiting) as file:
                record_failure(self._stores, self._stores.tracker.claim(file), fault, self.stamps)

    def _tree(self, root: Root) -> Tree:
        return Tree(root, self.roots.values(), self._stores.paths, self._stores.settings, self._respellings)

    def _recent_tree(self, root: Root) -> Tree:
        """In a burst, files share one reading of their folders' rules.

        It lasts for less than the wait that follows an event, so it is never older than what the event told of.
        """
        until, roots, tree = self._recent
        if not (tree and tree.root is root and roots is self.roots and time.monotonic() < until):
            until = time.monotonic() + min(self._stores.settings.scan.settle_seconds / 2, 0.1)
            self._recent = until, self.roots, (tree := self._tree(root))
        return tree

    def _scan(self, root_id: int, folder: str) -> None:
        if not self.is_online(root_id) or not (root := self.roots.get(root_id)):
            return
        if not folder and respell_root(self._stores, root):
            self.scan_all()
            self._on_root_change()
            return
        if may_name_project(folder) and (spellings := respellings(self._stores)) != self._respellings:
            self._respellings, self._recent = spellings, (0, None, None)
            self.scan_all()
        tree, now, started = self._tree(root), time.time(), time.thread_time()
        unseen = self._stores.files.known_under(root_id, folder)
        for place, status in tree.walk(folder, self._supervisor.check):
            known = unseen.pop(place.path, None)
            if not (known and status and self._is_unchanged(known, place, status)):
                urgency = now if folder or not status else min(status.st_mtime, now)  # the newest first
                self.tasks.add((self._look, root_id, place.path), urgency)
        self._note_missing(root_id, *unseen)
        if folder:
            return
        self._scanned[root_id] = time.monotonic(), time.thread_time() - started
        log.debug("scanned", path=str(root.path))
        if (tree.skipped, endings := tree.skipped_endings) != (root.skipped, root.skipped_endings):
            self._stores.roots.update(root_id, skipped=json.dumps(tree.skipped), skipped_endings=json.dumps(endings))
            self.roots = self._stores.roots.all()

    def _is_unchanged(self, known: Known, place: Place, status: os.stat_result) -> bool:
        size, mtime_ns, ctime_ns, handler, project, stamp = known
        # The signature is slow to make, and differs only for an absurd date.
        same_time = mtime_ns == status.st_mtime_ns or mtime_ns == Signature.of(status).mtime_ns
        same = same_time and size == status.st_size and ctime_ns == status.st_ctime_ns
        return same and handler == place.handler and project == place.project and self.stamps.is_current(stamp)

    def _look(self, root_id: int, path: str) -> None:
        if not (root := self.roots.get(root_id)):
            return
        key, place, status, fault = (root_id, path), None, None, None
        try:
            place = self._recent_tree(root).place(path)
            status = os.stat(root.path_of(path)) if place else None
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            fault = system_fault(error)
        if not place or not (fault or (status and stat.S_ISREG(status.st_mode))):
            self.hints.gone(key)
            if self._stores.files.at(root_id, path):
                self._note_missing(root_id, path)
            return
        signature, digest = Signature.of(status) if status else Signature(0, 0, 0), None
        urgency = self.hints.dropped_at.get(key) or min(signature.mtime_ns / 1e9, time.time())
        if place.handler == "library" and self.hints.is_restless(key, signature):
            # A later scan comes back to it. Only one that was handed back half-read cannot be left as it is.
            file = self._stores.files.at(root_id, path)
            if not file or file.state in ENDS:
                self.hints.put_off(key)
                return
        if wait := self.hints.seconds_to_wait(key, signature, self._stores.settings.scan.settle_seconds):
            self.tasks.add((self._look, root_id, path), urgency, wait)
            return
        if status:
            try:
                digest = self._hasher.digest(root.path / path, status, self._stores.settings)
            except FileFault as error:
                fault = error
            if signature_now(root, path) != signature:
                self.tasks.add((self._look, root_id, path), urgency, self._stores.settings.scan.settle_seconds)
                return
        if (fault or root.offline) and not self.is_online(root_id):
            return
        self._track(root, place, signature, digest, fault, urgency)
        self.hints.tracked(key)

    def _track(
        self,
        root: Root,
        place: Place,
        signature: Signature,
        digest: str | None,
        fault: FileFault | None,
        urgency: float,
    ) -> None:
        stores, tracker = self._stores, self._stores.tracker
        # Before the transaction, since it goes to the disk.
        origin = self._origin(place, digest) if digest and not stores.files.at(root.id, place.path) else None
        with stores.database.unsynced(), stores.database.transaction():
            if root.id not in stores.roots.all():  # unwatched meanwhile
                return
            file = stores.files.at(root.id, place.path)
            if not file and origin and (current := stores.files.get(origin.id)) and current.place == origin.place:
                file = current
            former = file
            if not file:
                file = tracker.discover(place, signature, digest)
            elif file.place != place:
                file = relocate(stores, file, root, place, signature)
            changed = not former or not self._reads_alike(former, file, signature, digest)
            retry = file.retry_at is not None and (file.retry_at <= time.time() or not fault)
            if not (changed or retry or not self.stamps.is_current(file.stamp)):
                if file.signature != signature:
                    tracker.update(file, **signature._asdict())
                return
            attempts = file.attempts if retry and (not changed or not file.content_sha256) else 0
            file = tracker.queue(file, urgency, attempts=attempts, content_sha256=digest, **signature._asdict())
            if fault:
                record_failure(stores, tracker.claim(file), fault, self.stamps)

    def _reads_alike(self, former: File, file: File, signature: Signature, digest: str | None) -> bool:
        if digest != former.content_sha256 or (digest is None and signature != former.signature):
            return False
        if former.place == file.place:
            return True
        kinds = {root.kind for each in (former, file) if (root := self.roots.get(each.root_id))}
        return have_one_reader(former, file) and "git" not in kinds  # a repository's documents cite their own name

    def _origin(self, place: Place, digest: str) -> File | None:
        """The tracked file that this new one is, under its former name."""
        name = os.path.basename(place.path)
        twins = self._stores.files.where("content_sha256 = ? ORDER BY id LIMIT 200", (digest,))
        twins.sort(
            key=lambda twin: (twin.path not in self._missing.get(twin.root_id, ()), not twin.path.endswith(name))
        )
        if former := self.hints.renamed_from.get((place.root_id, place.path)):
            twins[:0] = filter(None, [self._stores.files.at(place.root_id, former)])
        for twin in twins[:8]:  # a folder of many identical files must not cost their square
            root = self.roots.get(twin.root_id)
            if root and not self._tree(root).holds(twin.path, place.path) and self.is_online(root.id):
                return twin
        return None

    def _note_missing(self, root_id: int, *paths: str) -> None:
        with self._lock:
            missing = self._missing.setdefault(root_id, {})
            first = not missing
            missing.update({path: time.monotonic() for path in paths if path not in missing})
        if paths and first:
            self.tasks.add((self._purge, root_id), _FIRST, GRACE_SECONDS)

    def _purge(self, root_id: int) -> None:
        # While there are files to look at, one of them may be a missing file under its new name.
        grace = MAX_GRACE_SECONDS if self.tasks.is_behind() else GRACE_SECONDS
        deadline = time.monotonic() - grace - self._stores.settings.scan.settle_seconds
        with self._lock:
            due = [path for path, since in self._missing.get(root_id, {}).items() if since <= deadline]
        try:
            if due and self.is_online(root_id) and (root := self.roots.get(root_id)):
                tree = self._tree(root)
                for path in due:
                    self._supervisor.check()
                    if file := self._stores.files.at(root_id, path):
                        step = partial(self._remove, file) if tree.is_gone(path) else partial(self._keep, root, file)
                        self._supervisor.retry_while_disk_full(step)  # here, since the list is emptied below
        finally:  # after a fault too, or no later deletion would start a purge; the next scan finds these again
            with self._lock:
                for path in due:
                    del self._missing[root_id][path]
                if self._missing.get(root_id):
                    self.tasks.add((self._purge, root_id), _FIRST, GRACE_SECONDS / 2)

    def _keep(self, root: Root, file: File) -> None:
        """A file that was not seen, but is not proven gone. If it waits to be read, it must not wait for ever."""
        if file.state is not State.QUEUED and (file.retry_at is None or file.retry_at > time.time()):
            return
        with contextlib.suppress(OSError):
            if self._tree(root).place(file.path) and signature_now(root, file.path):
                self.look_again(file)
                return
        fault = unavailable("lies in a folder that cannot be read", "Check its disk and its permissions.")
        self._track(root, file.place, Signature(0, 0, 0), None, fault, file.urgency)

    def _remove(self, file: File) -> None:
        with self._stores.database.unsynced(), self._stores.database.transaction():
            current = self._stores.files.get(file.id)
            if current and (current.place, current.signature) == (file.place, file.signature):
                self._stores.tracker.remove(current)
        # The listing that proved it gone may be older than its return.
        if (root := self.roots.get(file.root_id)) and signature_now(root, file.path):
            self.look_again(file)


def signature_now(root: Root, path: str) -> Signature | None:
    """None also where a link that leads out has taken the place of the file, or of one of its folders."""
    try:
        signature = Signature.of(os.stat(root.path_of(path)))
        return signature if root.target_of(path) else None
    except OSError:
        return None
