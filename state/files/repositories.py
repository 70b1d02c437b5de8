"""Shallow copies of git repositories, whose README and documentation are indexed like any folder."""

import os
import re
import shutil
import subprocess
from contextlib import closing
from functools import partial
from pathlib import Path

from ...config.child_process import Child
from ...config.errors import DropdeskError
from ...config.logs import log
from ..db.atomic_files import make_folder
from .roots import Root, Roots, without_credentials

GIT_SECONDS = 600
_URL = re.compile(r"(?:https?|git|ssh|file)://\S|\w[\w.-]*@\w[\w.-]*:\S")
# What a repository holds is data: it may run no hook or filter, and link to no file outside itself.
_SAFE = ("core.hooksPath=/dev/null", "core.symlinks=false", "core.fsmonitor=false", "protocol.ext.allow=never")


def is_url(target: str) -> bool:
    return bool(_URL.match(target))


def default_branch(url: str) -> str:
    found = re.search(r"^ref: refs/heads/(\S+)", _git(url, None, "ls-remote", "--symref", "--", url, "HEAD"), re.M)
    return found[1] if found else "HEAD"


def fetch(url: str, branch: str, clone: Path) -> None:
    """Bring `clone` to the tip of the branch, making it if need be."""
    make_folder(clone)
    try:
        _check_out(url, branch, clone)
    except DropdeskError:
        if not _is_damaged(url, clone):
            raise
        shutil.rmtree(clone / ".git")
        _check_out(url, branch, clone)


def _is_damaged(url: str, clone: Path) -> bool:
    """git does not sync all that it writes, so a power cut can leave a clone with which no fetch succeeds."""
    try:
        _git(url, clone, "fsck")
    except DropdeskError:
        return (clone / ".git").is_dir()
    return False


def _check_out(url: str, branch: str, clone: Path) -> None:
    for stale in clone.glob(".git/*.lock"):  # left by a kill; only one fetch runs at a time
        stale.unlink()
    _git(url, clone, "init", "--quiet")
    _git(url, clone, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", url, branch)
    _git(url, clone, "checkout", "--quiet", "--force", "--detach", "FETCH_HEAD")
    # Earlier commits hold the files that have since been deleted.
    if _git(url, clone, "fsck", "--connectivity-only", "--unreachable", "--no-reflogs").strip():
        _git(url, clone, "reflog", "expire", "--expire=now", "--all")
        _git(url, clone, "gc", "--quiet", "--prune=now")


def refresh(roots: Roots, root: Root) -> None:
    """Fetch a root's clone again, and record why if that fails."""
    error = None
    try:
        fetch(root.git_url or "", root.git_branch or "HEAD", root.path)
    except DropdeskError as refusal:
        error = refusal.message
        log.warning("fetch_failed", message=f"{error} Its documents are kept as they were.")
    if error != root.git_error:
        roots.update(root.id, git_error=error)


def checked_out_commit(clone: Path) -> str:
    return (clone / ".git" / "HEAD").read_text().strip()  # detached, so it holds the commit itself


def _git(url: str, clone: Path | None, *words: str) -> str:
    shown = without_credentials(url)
    if not shutil.which("git"):
        raise DropdeskError(f"{shown} cannot be fetched, since git is not installed.", "Install git and try again.")
    inherited = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    environment = inherited | {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1"}
    if clone:  # or git would pass over a damaged clone, and work on a repository in which the desk lies
        environment["GIT_CEILING_DIRECTORIES"] = str(clone.resolve().parent)
    command = ["git", *(word for setting in _SAFE for word in ("-c", setting)), *words]
    run = partial(subprocess.run, cwd=clone, env=environment, capture_output=True, timeout=GIT_SECONDS)
    try:
        # In a child, git ends when we do, and ssh has no terminal on which to ask for a password.
        with closing(Child()) as child:
            done = child.call(partial(run, command, encoding="utf-8", errors="replace"))
    except subprocess.TimeoutExpired:
        raise DropdeskError(f"{shown} did not answer within {GIT_SECONDS} s.", "Check the network.") from None
    if done.returncode:
        reason = next(iter(done.stderr.strip().splitlines()), "git failed").removeprefix("fatal: ").replace(url, shown)
        raise DropdeskError(
            f"{shown} cannot be fetched: {reason.rstrip('.')}.",
            "Check that `git clone` can fetch it without asking for a password, and that it has a commit.",
        )
    return done.stdout
