"""Where a desk and its parts lie. Commands that only talk to the daemon import this, so it stays light."""

import hashlib
import os
import sys
from pathlib import Path
from unicodedata import normalize

from .errors import DropdeskError
from .real_paths import real_path

SETTINGS_FILE = "dropdesk.toml"
INBOX_FOLDERS = ("library", "questions", "jobs", "profile")
RUNS = "runs"
IGNORED = (
    ".*",  # hidden files, and with them .git, .stversions, .Trash-1000, ._a.pdf and editors' swap files
    *("~$*", "*~", "~*.tmp", "\\#*#", "*.swp", "*.lock", "*.lck"),
    *("*.part", "*.partial", "*.crdownload", "*.download", "*.opdownload", "*.filepart", "*.tmp", "*.!sync", "*.!qb"),
    *("thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir", "__macosx/", "lost+found/"),
    *("$recycle.bin/", "\\#recycle/", "\\#snapshot/", "@recycle/", "system volume information/"),
    *("node_modules/", "__pycache__/", "site-packages/"),
)
"""Hidden, temporary and system files, in lower case and as git would spell them."""


def find_desk(named: str | os.PathLike[str] | None = None) -> Path:
    """The desk that was named, else $DROPDESK_DESK, else the nearest one upward, else ~/Dropdesk."""
    if named := named or os.environ.get("DROPDESK_DESK"):
        return _desk_at(Path(named).expanduser())
    here = Path.cwd()
    nearest = (folder for folder in (here, *here.parents) if os.path.isfile(folder / SETTINGS_FILE))
    return _desk_at(next(nearest, Path.home() / "Dropdesk"))


def _desk_at(path: Path) -> Path:
    """Where letter case does not count, ~/Dropdesk may be a clone at ~/dropdesk, which must not be made a desk."""
    desk, typed = real_path(path), Path(os.path.realpath(path))
    is_named_otherwise = normalize("NFC", desk.name) != normalize("NFC", typed.name)
    is_desk = any(os.path.lexists(desk / name) for name in (SETTINGS_FILE, "AppData/dropdesk.db"))
    if is_named_otherwise and not is_desk and any(desk.glob("[!.]*")):
        raise DropdeskError(
            f"This disk takes {typed} for {desk}, which holds other files and is not a desk.",
            "Make a desk in another folder with `dropdesk init`, followed by that folder.",
            "Then work in that folder, or name it with --desk.",
        )
    return desk


def socket_paths(desk: Path, user: int) -> list[Path]:
    """Where the owner of this desk may be listening; it takes the first that it can.

    There are several since a service and a cron job of one user need not share an environment.
    """
    name = hashlib.sha256(os.fsencode(desk)).hexdigest()[:20] + ".sock"
    runtime = dict.fromkeys(filter(None, (os.environ.get("XDG_RUNTIME_DIR"), f"/run/user/{user}")))
    return [*(Path(folder, "dropdesk", name) for folder in runtime), Path(f"/tmp/dropdesk-{user}", name)]


def cache_folder() -> Path:
    """Compiled models, which all desks of one user share."""
    if named := os.environ.get("DROPDESK_CACHE"):
        return Path(named)
    if sys.platform == "linux" and "XDG_CACHE_HOME" not in os.environ:  # the import is a twentieth of a search's time
        return Path(os.path.expanduser("~/.cache/dropdesk"))
    import platformdirs

    return Path(platformdirs.user_cache_dir("dropdesk"))


class DeskPaths:
    def __init__(self, root: Path, state: Path) -> None:
        self.root, self.state = root, state
        self.settings = root / SETTINGS_FILE
        self.inbox = root / "inbox"
        self.outbox = root / "outbox"
        self.runs = root / RUNS
        self.trash = root / "trash"
        self.database = state / "dropdesk.db"
        self.tracking = state / "dispatcher_doc_db.json"
        self.vector_index = state / "VSM_main_Data" / "index.usearch"
        self.log = state / "logs" / "dropdesk.jsonl"
        self.lock = state / "owner.lock"
        self.clones = state / "git"

    @classmethod
    def of(cls, root: Path, state_dir: str) -> "DeskPaths":
        return cls(root, real_path(root / os.path.expanduser(state_dir)))
