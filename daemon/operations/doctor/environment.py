"""Whether the machine gives dropdesk what it needs."""

import os
import re
import shutil
from pathlib import Path

import psutil

from ....config.errors import DropdeskError
from ....handlers.formats.legacy import libreoffice
from ....handlers.formats.ocr import tesseract
from ....state.models import cache
from ..context import Context
from . import Finding

WATCH_LIMIT = Path("/proc/sys/fs/inotify/max_user_watches")
MIN_FREE_BYTES = 500 * 2**20
_NETWORK_SYSTEMS = re.compile(r"nfs|cifs|smb|afp|webdav|davfs|9p|ceph|gluster|fuse\.(sshfs|rclone|s3fs|gvfs)")
_SYNCED_NAMES = re.compile(r"Dropbox|OneDrive|Google Drive|Nextcloud|ownCloud|Mobile Documents$|CloudStorage$")
_SYNC_MARKERS = (".stfolder", ".dropbox", ".dropbox.cache", ".sync", ".nextcloudsync.log", ".owncloudsync.log")


def model(context: Context) -> Finding:
    settings = context.stores.settings
    name = context.stores.library_model
    try:
        card = cache.cached_info(cache.resolve(name, context.stores.paths.root), "embedder")
    except DropdeskError as error:
        return Finding("problem", " ".join([error.message, *error.hints]))
    if not card or not (card.folder / ("model.onnx" if card.compiled else "tokenizer.json")).exists():
        return Finding("warning", f"{name} is not ready; it is downloaded and compiled when dropdesk next starts.")
    if not card.compiled and settings.model.runtime == "onnx":
        return Finding("warning", f"{name} could not be compiled, so it runs several times slower.")
    return Finding("ok", f"{name} is ready, and needs no network.")


def ocr(context: Context) -> Finding:
    if not context.stores.settings.reading.ocr:
        return Finding("ok", "OCR is turned off.")
    if not tesseract.available():
        advice = f"Install it with `{tesseract.install_command()}`."
        return Finding("warning", f"It is missing, so scans and images cannot be read. {advice}")
    return Finding("ok", "It is installed.")


def old_office_formats(context: Context) -> Finding:
    if libreoffice.available():
        return Finding("ok", "It is installed.")
    waiting = context.stores.files.where("state = 'failed' AND stamp LIKE '%\"libreoffice\"%' LIMIT 1")
    command = libreoffice.install_command()
    message = f"It is missing, so old .doc and .ppt files cannot be read. Install it with `{command}`."
    return Finding("warning" if waiting else "ok", message)


def watch_limit(context: Context) -> Finding:
    if context.engine and (reasons := set(context.engine.stages.watcher.unwatched.values())):
        return Finding("warning", f"Some folders are scanned instead of watched: {'; '.join(reasons)}.")
    if not WATCH_LIMIT.exists():
        return Finding("ok", "This system has none.")
    watched = [root.path for root in context.stores.roots.all().values() if root.kind == "watched"]
    needed = sum(1 for top in (context.stores.paths.inbox, *watched) for _ in os.walk(top))
    limit = int(WATCH_LIMIT.read_text())
    if needed > 0.8 * limit:  # other programs need some too
        command = f"sudo sysctl fs.inotify.max_user_watches={4 * needed}"
        message = f"{needed:,} folders need watching, and the system's limit is {limit:,}. Raise it with `{command}`."
        return Finding("warning", message)
    return Finding("ok", f"{needed:,} of {limit:,} watches are needed.")


def free_space(context: Context) -> Finding:
    paths = context.stores.paths
    free = shutil.disk_usage(paths.state).free
    if free < max(MIN_FREE_BYTES, paths.database.stat().st_size):  # a migration copies the database
        return Finding("warning", f"Only {free / 2**20:,.0f} MB are free for {paths.state}. Make room.")
    return Finding("ok", f"{free / 2**30:,.1f} GB are free.")


def state_folder(context: Context) -> Finding:
    folder = context.stores.paths.state
    mounts = [mount for mount in psutil.disk_partitions(all=True) if folder.is_relative_to(mount.mountpoint)]
    system = max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype if mounts else ""
    advice = "which can damage the database. Stop dropdesk, and name a folder on a local disk in `state_dir`."
    if _NETWORK_SYSTEMS.match(system):
        return Finding("warning", f"{folder} is on a network disk ({system}), {advice}")
    for parent in set(folder.parents) - {Path.home()}:  # Dropbox keeps its own settings in ~/.dropbox
        if _SYNCED_NAMES.match(parent.name) or any(os.path.exists(parent / name) for name in _SYNC_MARKERS):
            return Finding("warning", f"{folder} is in the synced folder {parent}, {advice}")
    if folder.stat().st_mode & 0o077:
        return Finding("warning", f"Other users can open {folder}.", lambda: folder.chmod(0o700))
    return Finding("ok", f"{folder} is local and private.")
