"""What a disk may hold after a power cut, given the record of a process's calls that shim.c has made.

Only what POSIX promises is kept: a file's content once the file is synced, and a name once its folder is. All else may
be lost in any order, and a write by the sector. An *image* maps each path to its bytes, or to None for a folder.
"""

import os
import shutil
import struct
from collections import defaultdict
from typing import NamedTuple

KINDS = ("create", "mkdir", "link", "rename", "remove", "write", "truncate", "sync", "reply", "refused")
SECTOR = 512
_HEAD = struct.Struct("5q")


class Call(NamedTuple):
    kind: str
    path: str
    number: int
    """A write's offset, or the size to truncate to."""
    data: bytes | str
    """What is written, or the path that is linked or renamed."""
    count: int
    """How many calls have needed room, up to this one."""


def read_calls(trace, root):
    calls, at = [], 0
    while at + _HEAD.size <= len(trace):
        kind, number, count, path_size, size = _HEAD.unpack_from(trace, at)
        start = at + _HEAD.size + path_size
        path, data, at = os.fsdecode(trace[start - path_size : start]), trace[start : start + size], start + size
        if KINDS[kind] in ("link", "rename"):
            data = os.fsdecode(data)[len(str(root)) + 1 :]
        if at <= len(trace) and not path.endswith(" (deleted)"):
            calls.append(Call(KINDS[kind], path[len(str(root)) + 1 :], number, data, count))
    return calls


def read_image(root):
    image = {}
    for folder, folders, files in os.walk(root):
        prefix = os.path.join(folder, "")[len(str(root)) + 1 :]
        image |= dict.fromkeys(prefix + name for name in folders)
        for name in files:
            with open(f"{folder}/{name}", "rb") as file:
                image[prefix + name] = file.read()
    return image


def write_image(root, image):
    """Files that are right already keep their times, as the user's would."""
    present = read_image(root)
    for name in sorted(present.keys() - image.keys(), reverse=True):
        shutil.rmtree(root / name) if present[name] is None else (root / name).unlink()
    for name, content in sorted(image.items()):
        if content is None:
            (root / name).mkdir(exist_ok=True)
        elif content != present.get(name):
            (root / name).unlink(missing_ok=True)  # it may be a link to another
            (root / name).write_bytes(content)


class Disk:
    """A node is a file's bytes or a folder's dict of nodes by name. Each has its changes since its last sync.

    With `whole_renames`, a rename between folders never loses both names, as on any file system with a journal.
    """

    def __init__(self, image, whole_renames=False):
        self._whole_renames, self._crossings = whole_renames, []
        self._synced, self._unsynced, self._nodes = [{}], defaultdict(list), {"": 0}
        for path, content in sorted(image.items()):
            folder, name = os.path.split(path)
            self._synced[self._nodes[folder]][name] = self._add(path, {} if content is None else content)

    def apply(self, call):
        kind, path = call.kind, call.path
        if kind in ("create", "mkdir"):
            if path not in self._nodes:
                self._name({path: self._add(path, b"" if kind == "create" else {})})
        elif kind == "link":
            self._name({path: self._nodes[call.data]})
        elif kind == "rename":
            within = [each for each in self._nodes if each.startswith(f"{call.data}/")]
            self._nodes |= {path + each[len(call.data) :]: self._nodes.pop(each) for each in within}
            self._name({path: self._nodes[call.data], call.data: None})
            old, new = (self._nodes[os.path.dirname(each)] for each in (call.data, path))
            if self._whole_renames and old != new:
                self._crossings.append((old, self._unsynced[old][-1], new))
        elif kind == "remove":
            self._name({path: None})
        elif kind in ("write", "truncate"):
            self._unsynced[self._nodes[path]].append((call.number, call.data if kind == "write" else None))
        elif kind == "sync":
            node = self._nodes[path]
            self._synced[node] = _changed(self._synced[node], self._unsynced.pop(node, []))

    def image(self, survivors):
        """`survivors` picks from a node's unsynced changes those that reached the disk."""
        kept = {old: survivors(self._unsynced[old]) for old, _, _ in self._crossings if self._unsynced.get(old)}
        for old, leaving, new in self._crossings:
            if any(change is leaving for change in kept.get(old, ())):
                kept[new] = self._unsynced.get(new, [])
        image, folders = {}, [("", self._state(0, survivors))]
        for prefix, entries in folders:
            for name, node in sorted(entries.items()):
                state = _changed(self._synced[node], kept[node]) if node in kept else self._state(node, survivors)
                if isinstance(state, dict):
                    folders.append((f"{prefix}{name}/", state))
                image[prefix + name] = None if isinstance(state, dict) else state
        return image

    def contents(self, path):
        """Of the file, or of those in the folder, as the process sees them."""
        names = (name for name in self._nodes if f"{name}/".startswith(f"{path}/"))
        states = {name: self._state(self._nodes[name], everything) for name in names}
        return {name: state for name, state in states.items() if isinstance(state, bytes)}

    def _state(self, node, survivors):
        changes = self._unsynced.get(node)
        return _changed(self._synced[node], survivors(changes)) if changes else self._synced[node]

    def _add(self, path, state):
        self._nodes[path] = len(self._synced)
        self._synced.append(state)
        return self._nodes[path]

    def _name(self, nodes):
        """A rename within one folder is one change."""
        for folder in {os.path.dirname(path) for path in nodes}:
            names = {os.path.basename(path): node for path, node in nodes.items() if os.path.dirname(path) == folder}
            self._unsynced[self._nodes[folder]].append(names)
        self._nodes = {path: node for path, node in (self._nodes | nodes).items() if node is not None}


def _changed(state, changes):
    if isinstance(state, dict):
        for names in changes:
            state = state | names
        return {name: node for name, node in state.items() if node is not None}
    content = bytearray(state)
    for offset, data in changes:
        content += bytes(max(offset - len(content), 0))
        content[offset : None if data is None else offset + len(data)] = data or b""
    return bytes(content)


def everything(changes):
    """As after a kill."""
    return changes


def nothing(changes):
    return []


def only_names(changes):
    return [change for change in changes if isinstance(change, dict)]


def only_content(changes):
    return [change for change in changes if not isinstance(change, dict)]


def some(chance):
    """Of each node, the first few changes, and half of the sectors and names of the rest."""

    def survivors(changes):
        whole = chance.randint(0, len(changes))
        pieces = (piece for change in changes[whole:] for piece in _sectors(change))
        return changes[:whole] + [piece for piece in pieces if chance.random() < 0.5]

    return survivors


def _sectors(change):
    if isinstance(change, dict) or change[1] is None:
        return [change]
    offset, data = change
    starts = [0, *range(SECTOR - offset % SECTOR, len(data), SECTOR)]
    return [(offset + start, data[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)]
