"""Add and remove roots: folders that are indexed where they lie, and git repositories."""

import hashlib
import json
import os
import shutil
import time
from typing import Annotated

from pydantic import StringConstraints

from ...config.errors import DropdeskError
from ...config.escaping import valid_name
from ...config.real_paths import folded, real_path, spelt_on_disk
from ...handlers.registry.routes import DEFAULT_PROJECT
from ...state.files import repositories
from ...state.files.roots import Root, without_credentials
from ...state.stores import Stores
from ..watch.tree import Tree, fingerprint
from .context import Context, Request, Result
from .machine import absolute

MAX_COUNTING_SECONDS = 2

ProjectName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class AddRequest(Request):
    path: str
    """An absolute path or, for a repository, a URL."""
    project: ProjectName | None = None
    """By default the folder's or repository's name."""


class RemoveRequest(Request):
    path: str


class Added(Result):
    path: str
    project: str
    skipped_endings: dict[str, int] | None
    """The files that are passed over, as in `status`. Null if there are too many to count at once."""


class Removed(Result):
    path: str
    files: int


def watch(context: Context, request: AddRequest) -> Added:
    """Index a folder where it lies, and follow its changes. Repeat it to change the project."""
    stores, folder = context.stores, absolute(request.path)
    if not folder.is_dir():
        cause = "is a file, not a folder" if folder.exists() else "does not exist"
        raise DropdeskError(f"{folder} {cause}.", "Name a folder, or drop single files in inbox/library.")
    own = (stores.paths.inbox, stores.paths.outbox, stores.paths.trash, stores.paths.state)
    if folder == stores.paths.root or any(folder.is_relative_to(real_path(path)) for path in own):
        raise DropdeskError(f"{folder} is part of the desk.", "The inbox is watched anyway; name another folder.")
    os.scandir(folder).close()  # an unreadable one is refused now, not reported as offline later
    root = _find(stores, str(folder), "watched") or stores.roots.add("watched", folder, valid_name(folder.name))
    inner = {name: is_mounted for name, is_mounted in root.mounts.items() if name}
    # Watching again is also how the user says that a folder which seems offline is really empty.
    stores.roots.update(root.id, fingerprint=None, offline=False, mounts=json.dumps(inner))
    stores.roots.update(root.id, fingerprint=fingerprint(stores.roots.get(root.id)))
    return _added(context, root, request.project)


def git_add(context: Context, request: AddRequest) -> Added:
    """Index a repository's README and documentation, and fetch it again on schedule."""
    stores, url = context.stores, _url_or_path(request.path)
    if not (root := _find(stores, url, "git")):
        branch = repositories.default_branch(url)
        clone = stores.paths.clones / hashlib.sha256(os.fsencode(url)).hexdigest()[:16]
        try:
            repositories.fetch(url, branch, clone)
        except DropdeskError:
            shutil.rmtree(clone, ignore_errors=True)
            raise
        name = url.rstrip("/").removesuffix(".git").rstrip("/").replace(":", "/").rpartition("/")[2]
        root = stores.roots.add("git", clone, valid_name(name), git_url=url, git_branch=branch)
    return _added(context, root, request.project)


def unwatch(context: Context, request: RemoveRequest) -> Removed:
    """Forget a watched folder, a repository or an unplugged disk, and all that was indexed from it. Its files stay."""
    stores, target = context.stores, _url_or_path(request.path)
    if not (root := _find(stores, target, "watched") or _find(stores, target, "git")):
        if unplugged := _forget_disk(stores, target):
            context.wake(rescan=True)
            return unplugged
        raise DropdeskError(f"{without_credentials(target)} is not watched.", "`dropdesk status` lists what is.")
    with stores.database.transaction():
        tracked = stores.files.where("root_id = ?", (root.id,))
        for file in tracked:
            stores.tracker.remove(file)
        stores.roots.remove(root.id)
    if root.kind == "git":
        shutil.rmtree(root.path, ignore_errors=True)
    context.wake(rescan=True)
    return Removed(path=shown_path(root), files=len(tracked))


def _forget_disk(stores: Stores, target: str) -> Removed | None:
    """One that was mounted inside a root, and is unplugged for good."""
    with stores.database.transaction():
        disks = ((root, name) for root in stores.roots.all().values() for name in root.unplugged)
        tracked = [
            file for root, name in disks if root.path_of(name) == target for file in stores.files.under(root.id, name)
        ]
        for file in tracked:
            stores.tracker.remove(file)
    return Removed(path=target, files=len(tracked)) if tracked else None


def shown_path(root: Root) -> str:
    return root.label if root.kind == "git" else str(root.path)


def _added(context: Context, root: Root, project: str | None) -> Added:
    project = project or root.project or DEFAULT_PROJECT
    context.stores.roots.update(root.id, project=project)
    endings = _skipped_endings(context.stores, root)
    context.wake(rescan=True)
    return Added(path=shown_path(root), project=project, skipped_endings=endings)


def _skipped_endings(stores: Stores, root: Root) -> dict[str, int] | None:
    tree = Tree(root, stores.roots.all().values(), stores.paths, stores.settings)
    deadline = time.monotonic() + MAX_COUNTING_SECONDS

    def keep_time() -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    try:
        for _ in tree.walk("", keep_time):
            keep_time()
    except TimeoutError:
        return None
    return tree.skipped_endings


def _find(stores: Stores, target: str, kind: str) -> Root | None:
    of_kind = (root for root in stores.roots.all().values() if root.kind == kind)
    return next((root for root in of_kind if _is_same(without_credentials(target), shown_path(root))), None)


def _is_same(target: str, known: str) -> bool:
    """A folder may be on record in another spelling than the disk's. Only a likely one is asked: a share may hang."""
    is_likely = os.path.isabs(known) and folded(known) == folded(target)
    return target == known or (is_likely and spelt_on_disk(known) == target)


def _url_or_path(target: str) -> str:
    return target if repositories.is_url(target) else str(absolute(target))
