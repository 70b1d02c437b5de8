"""What lies on disk under a root, and whether it is that root's to track. Nothing here changes a store."""

import os
import re
import stat
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack

from ...config.escaping import valid_name
from ...config.paths import INBOX_FOLDERS, DeskPaths
from ...config.real_paths import real_path
from ...config.settings import Settings
from ...handlers.formats.code.screening import OWN
from ...handlers.formats.readers import code_type
from ...handlers.registry.routes import SCANNED_FOLDERS, UNTRACKED, forwarded_place, has_no_routes, route
from ...state.files.file_table import Place
from ...state.files.roots import Root
from .code_folders import CodeFolders
from .ignoring import Rules
from .mounts import disk_of, mounted_in

MAX_REASONS = 12
MAX_ENDINGS = 12
_ENDING = re.compile(r"\.[a-z0-9+]{1,10}")
_MAY_BE_LINKS = {*SCANNED_FOLDERS["desk"], *(f"inbox/{name}" for name in INBOX_FOLDERS)}
"""The desk's own folders may be links, say to a scanner's share."""


def fingerprint(root: Root) -> str | None:
    """The root's device and inode, or None if it is offline: missing, or an empty folder in its place."""
    if root.kind == "desk":
        return ""
    if root.fingerprint and "" in root.mounts and "" not in mounted_in(root):  # whatever lies in the bare mount point
        return None
    try:
        status = os.stat(root.path)
        with os.scandir(root.path) as entries:
            empty = next(entries, None) is None
    except OSError:
        return None
    found = f"{status.st_dev}:{status.st_ino}"
    return None if empty and root.fingerprint not in (None, found) else found


class Tree:
    """One root at one moment. It remembers the listings and rules that it has read, so each use makes a new one."""

    def __init__(
        self,
        root: Root,
        roots: Iterable[Root],
        paths: DeskPaths,
        settings: Settings,
        respellings: Mapping[str, str] | None = None,
    ) -> None:
        self.root, self._respellings = root, respellings or {}
        self._patterns = settings.scan.ignore
        # The deepest root owns a file, and nothing that dropdesk writes may come back in as a document.
        owners = (other.path for other in roots if other.kind != "dispatched")
        others = {str(path) for path in (*owners, paths.state, real_path(paths.outbox))}
        prefix = os.path.join(root.path, "")
        self._foreign = {path[len(prefix) :] for path in others if path.startswith(prefix)} - {""}
        self._rules: dict[str, Rules | None] = {}
        self._listings: dict[str, set[str]] = {}
        self._code_folders = CodeFolders(root.path)
        self._lies_in_runs = root.kind == "watched" and root.path.is_relative_to(real_path(paths.runs))
        self.skipped: Counter[str] = Counter()
        self._endings: Counter[str] = Counter()

    @property
    def skipped_endings(self) -> dict[str, int]:
        """The files that a walk passed over, the commonest ending first. Hidden and ignored ones do not count."""
        common = dict(self._endings.most_common(MAX_ENDINGS))
        rest = self._endings.total() - sum(common.values())
        return common | {"other": rest} if rest else common

    def place(self, path: str) -> Place | None:
        """Where this path would be routed, if it is one that is tracked."""
        if not self._may_follow(path):
            return None
        if handler := self.root.forwarded.handler(path):
            return self._respelt(forwarded_place(self.root, path, handler))
        if self.root.kind == "dispatched":
            return None
        rules = self._rules_in(os.path.dirname(path))
        found = self._route(path) if rules and not rules.ignores(path, False) else None
        return found if isinstance(found, Place) else None

    def enters(self, folder: str) -> bool:
        """Whether a walk would look into this folder."""
        return self._rules_in(folder) is not None

    def walk(self, top: str, heartbeat: Callable[[], None]) -> Iterator[tuple[Place, os.stat_result | None]]:
        """Every tracked kind of file at or below a folder. The status is None where it could not be had."""
        forwarded, prefix = self.root.forwarded.all(), os.path.join(top, "")
        for path, handler in forwarded.items():
            heartbeat()
            if path.startswith(prefix) and self._may_follow(path) and (found := self._inspect_forwarded(path, handler)):
                yield found
        if self.root.kind == "dispatched":
            return
        folders = [top] if top else list(SCANNED_FOLDERS[self.root.kind])
        while folders:
            heartbeat()
            folder = folders.pop()
            with ExitStack() as stack:
                rules, entries = self._open(folder, stack)
                for entry in entries:
                    path = f"{folder}/{entry.name}" if folder else entry.name
                    is_folder = self._leads_to_own_folder(path) if entry.is_symlink() else entry.is_dir()
                    if has_no_routes(self.root, path) if is_folder else path in forwarded:
                        continue
                    if rules and rules.ignores(path, is_folder):
                        self.skipped["hidden, temporary or ignored"] += 1
                    elif is_folder:
                        folders.append(path)
                    elif found := self._inspect(path, entry):
                        yield found

    def holds(self, path: str, rival: str) -> bool:
        """Whether a tracked file may still be at `path`, though the same content has turned up at `rival`."""
        if path != rival and path.casefold() == rival.casefold():
            return not self.is_gone(path)
        # A copy of a file on an unplugged disk is not that file. The disk may be mounted at another folder, though.
        if (disk := self._unplugged_disk(path)) and rival != (disk_of(self.root, rival) or "") + path[len(disk) :]:
            return True
        try:  # without the listing, or renaming a large folder's files would cost their square
            return bool(self.place(path)) and stat.S_ISREG(os.stat(self.root.path_of(path)).st_mode)
        except OSError as error:
            return not isinstance(error, FileNotFoundError | NotADirectoryError)

    def is_gone(self, path: str) -> bool:
        """Whether it is proven that no tracked file is here. An error in looking proves nothing."""
        return self._is_absent(path) and not self._unplugged_disk(path)

    def _unplugged_disk(self, path: str) -> str | None:
        """The system is asked anew, since a disk may have gone since the scan began."""
        disk = disk_of(self.root, path)
        return disk if disk and not (self.root.mounts[disk] and disk in mounted_in(self.root)) else None

    def _is_absent(self, path: str) -> bool:
        try:
            if not self.place(path):
                return True
            folder = ""
            for name in path.split("/"):
                # By the listing: where letter case does not count, the old name of a renamed file can still be opened.
                if name not in self._listing(folder):
                    return True
                folder = os.path.join(folder, name)
            return not stat.S_ISREG(os.stat(self.root.path_of(path)).st_mode)
        except (FileNotFoundError, NotADirectoryError):
            # A link that leads nowhere is a disk that is unplugged.
            folders = (self.root.path / name for name in _MAY_BE_LINKS if path.startswith(f"{name}/"))
            unplugged = self.root.kind == "desk" and any(f.is_symlink() and not f.exists() for f in folders)
            return self.root.path.is_dir() and not unplugged
        except OSError:
            return False

    def _route(self, path: str) -> Place | str:
        if isinstance(place := route(self.root, path), str):
            return place
        place = self._respelt(place)
        if self.root.kind != "watched" or place.handler != "library":
            return place
        return OWN if self._lies_in_runs and code_type(path) else self._code_folders.reason_to_pass_over(path) or place

    def _open(self, folder: str, stack: ExitStack) -> tuple[Rules | None, list[os.DirEntry[str]]]:
        """The entries work while `stack` is open. By a descriptor, the system need not follow each one's whole path."""
        try:
            if rules := self._rules_in(folder):
                descriptor = os.open(self.root.path_of(folder), os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, descriptor)
                return rules, list(stack.enter_context(os.scandir(descriptor)))
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            named = len(self.skipped) < MAX_REASONS
            which = f"the folder {valid_name(folder or '.')}, which" if named else "a folder that"
            self.skipped[f"{which} cannot be read ({error.strerror})"] += 1
        return None, []

    def _leads_to_own_folder(self, link: str) -> bool:
        return os.path.isdir(self.root.path_of(link)) and not self._is_link(link)

    def _may_follow(self, path: str) -> bool:
        """A link is read only where its target would be. A watched home folder holds ~/.ssh, and the desk's state."""
        if (target := self.root.target_of(path)) in (path, None):
            return target is not None
        rules = self._rules_in(os.path.dirname(target or ""))
        return rules is not None and not rules.ignores(target or "", False)

    def _link_reason(self, path: str) -> str:
        link = self.root.path_of(path)
        if not os.path.exists(link):
            return "a broken link"
        which = f"{valid_name(path)}, a link" if len(self.skipped) < MAX_REASONS else "a link"
        if os.path.isdir(link):
            return f"{which} to a folder (to have it read, `dropdesk watch` that folder)"
        return f"{which} to a file outside or ignored (to have it read, copy it here or `dropdesk watch` its folder)"

    def _inspect(self, path: str, entry: os.DirEntry[str]) -> tuple[Place, os.stat_result | None] | None:
        try:
            place = self._route(path) if not entry.is_symlink() or self._may_follow(path) else self._link_reason(path)
        except OSError as error:
            place = f"beside a file or folder that cannot be read ({error.strerror})"
        if entry.is_symlink() and not os.path.isfile(self.root.path_of(path)):
            place = self._link_reason(path)
        elif not entry.is_file():
            place = "not a regular file"
        if isinstance(place, str):
            if place != UNTRACKED:
                self.skipped[place] += 1
                ending = os.path.splitext(entry.name)[1].lower()
                self._endings[ending if _ENDING.fullmatch(ending) else "without an ending"] += 1
            return None
        try:
            return place, entry.stat()
        except OSError:
            return place, None

    def _inspect_forwarded(self, path: str, handler: str) -> tuple[Place, os.stat_result | None] | None:
        try:
            status = os.stat(self.root.path_of(path))
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            status = None
        if status and not stat.S_ISREG(status.st_mode):
            return None
        return self._respelt(forwarded_place(self.root, path, handler)), status

    def _respelt(self, place: Place) -> Place:
        return place._replace(project=name) if (name := self._respellings.get(place.project)) else place

    def _listing(self, folder: str) -> set[str]:
        if folder not in self._listings:
            self._listings[folder] = set(os.listdir(self.root.path / folder))
        return self._listings[folder]

    def _rules_in(self, folder: str) -> Rules | None:
        """None for a folder that is ignored, is another root's, or is reached through a link."""
        if folder not in self._rules:
            rules = self._rules_in(os.path.dirname(folder)) if folder else Rules.of(self._patterns)
            if folder and rules and (folder in self._foreign or rules.ignores(folder, True) or self._is_link(folder)):
                rules = None
            self._rules[folder] = rules and rules.entering(self.root.path, folder)
        return self._rules[folder]

    def _is_link(self, folder: str) -> bool:
        own = self.root.kind == "desk" and folder in _MAY_BE_LINKS
        return not own and os.path.islink(self.root.path_of(folder))
