"""The one name of a file, for wherever a typed path is compared or becomes a key.

Most Macs' disks, and many shares and memory cards, open a file whatever the letter case of its name and however its
accents are encoded. `Path.resolve` keeps what was typed, and so gives one file many names.
"""

import os
import unicodedata
from collections.abc import Callable
from pathlib import Path

Listing = Callable[[str], dict[str, list[str]]]


def folded(name: str) -> str:
    """Equal for all names that some disk takes for one."""
    return unicodedata.normalize("NFD", unicodedata.normalize("NFD", name).casefold())


def listing(folder: str) -> dict[str, list[str]]:
    """A folder's names by their folded form. For many paths, pass a `functools.cache` of this to what follows."""
    names: dict[str, list[str]] = {}
    for name in os.listdir(folder):
        names.setdefault(folded(name), []).append(name)
    return names


def real_path(path: str | os.PathLike[str], listing: Listing = listing) -> Path:
    """Absolute, without links, and spelt as on the disk."""
    return Path(spelt_on_disk(os.path.realpath(path), listing=listing))


def real_place(path: Path, listing: Listing = listing) -> Path:
    """As `real_path`, but of a link it gives the link itself."""
    folder = real_path(path.parent, listing)
    return folder / spelt_on_disk(path.name, folder, listing)


def spelt_on_disk(path: str | os.PathLike[str], start: str | os.PathLike[str] = "", listing: Listing = listing) -> str:
    """A path, absolute or from `start`, with each name as its folder lists it. Links and what is missing stay."""
    done = ""
    for name in Path(path).parts:
        done = os.path.join(done, name if name == "/" else _as_listed(os.path.join(start, done), name, listing))
    return done


def _as_listed(folder: str, name: str, listing: Listing) -> str:
    # Where letter case counts, this spares a listing.
    if name.isascii() and (name == name.swapcase() or not os.path.lexists(os.path.join(folder, name.swapcase()))):
        return name
    try:
        os.lstat(os.path.join(folder, name))
        alike = listing(folder).get(folded(name), [name])
    except (OSError, ValueError):
        return name
    # A disk may tell the cases apart, and yet not the encodings of an accent.
    composed = unicodedata.normalize("NFC", name)
    return min(alike, key=lambda each: (each != name, unicodedata.normalize("NFC", each) != composed))
