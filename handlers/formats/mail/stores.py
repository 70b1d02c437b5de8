"""How mail programs name what they store. Routes ask this at every scan, so it imports nothing heavy."""

import os
import re
from contextlib import suppress

MAILDIR_FILE = re.compile(r"(?:^|/)(?:cur|new)/\d{9,11}[._][^/.]+\.[^/]+\Z|(?:^|/)\d{9,11}[._][^/]+[:;!]2,[A-Za-z]*\Z")
_DISCARDED = re.compile(r"(?i)\.(?:inbox\.)?(?:trash|junk|spam|deleted (?:items|messages)|papierkorb)|trash|junk|spam")


def is_mail_folder(path: str) -> bool:
    """Thunderbird gives a folder's mbox the folder's name, and keeps its index beside it. Apple Mail calls it mbox."""
    name = os.path.basename(path)
    with suppress(OSError):
        if name.lower() in ("mbox", "inbox", "sent") or os.path.exists(f"{path}.msf"):
            return os.path.getsize(path) > 0 and not _DISCARDED.fullmatch(name)
    return False


def maildir_folders(folder: str) -> list[str]:
    """A Maildir keeps its other folders, such as .Sent, under hidden names."""
    with suppress(OSError):
        if os.path.isdir(os.path.join(folder, "cur")):
            hidden = (name for name in os.listdir(folder) if name.startswith(".") and not _DISCARDED.fullmatch(name))
            return sorted(name for name in hidden if os.path.isdir(os.path.join(folder, name, "cur")))
    return []
