"""What pypdf reads: metadata, bookmarks, page labels and forms, and a page's text where PDFium is not used.

All of it is optional, and pypdf raises errors of every class on a damaged file, so each part fails by itself.
"""

import datetime
import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from .characters import clean
from .kinds import heading_key

_MOST_BOOKMARKS = 5000


@contextmanager
def forgiving() -> Iterator[None]:
    """Swallows what a damaged file causes, but no fault of the machine."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except MemoryError:
        raise
    except OSError as error:
        if error.errno not in (None, 22):  # EINVAL is a seek to an offset that the file made up
            raise
    except Exception:
        pass


class Catalog:
    def __init__(self, file: BinaryIO, passwords: list[str]) -> None:
        import pypdf

        logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its messages quote the file's bytes
        self.reader: Any = None
        self.locked = False
        self.password = ""
        with forgiving():
            reader = pypdf.PdfReader(file)
            if reader.is_encrypted:
                self.locked = True
                self.password = next(word for word in ["", *passwords] if reader.decrypt(word))
                self.locked = False
            self.reader = reader

    def page_count(self) -> int:
        with forgiving():
            return len(self.reader.pages)
        return 0

    def page(self, index: int) -> Any:
        return self.reader.pages[index]

    def title(self) -> str:
        with forgiving():
            if isinstance(title := self.reader.metadata.title, str) and title.strip():
                return clean(title)
        with forgiving():
            return clean(next(iter(self.reader.xmp_metadata.dc_title.values())))
        return ""

    def date(self) -> str | None:
        """The day on which the file was made."""
        for key in ("/CreationDate", "/ModDate"):
            with forgiving():
                if found := re.match(r"(?:D:)?(\d{4})-?(\d\d)?-?(\d\d)?", str(self.reader.metadata[key])):
                    day = datetime.date(*(int(part or 1) for part in found.groups()))
                    if 1980 < day.year < 2200:  # a clock that was never set says 1970
                        return day.isoformat()
        with forgiving():
            return self.reader.xmp_metadata.xmp_create_date.date().isoformat()
        return None

    def labels(self) -> list[str]:
        with forgiving():
            if "/PageLabels" in self.reader.root_object:  # without them pypdf would read every page to make some up
                return [clean(label)[:40] for label in self.reader.page_labels]
        return []

    def outline(self) -> dict[str, int]:
        """The level of each bookmark. `reader.outline` would also resolve every link target in the file."""
        levels: dict[str, int] = {}
        with forgiving():
            waiting = [(self.reader.root_object["/Outlines"]["/First"], 1)]
            if "/Next" not in waiting[0][0]:  # a single root is the title
                waiting = [(waiting[0][0], 0)]
            for _ in range(_MOST_BOOKMARKS):
                if not waiting:
                    break
                item, level = waiting.pop()
                levels.setdefault(heading_key(clean(str(item["/Title"]))), min(max(level, 1), 6))
                waiting += [(item[key], at) for key, at in (("/Next", level), ("/First", level + 1)) if key in item]
        return levels

    def needs_form_viewer(self) -> bool:
        """Whether this is an XFA form, whose pages hold only a note that asks for another viewer."""
        with forgiving():
            return "/NeedsRendering" in self.reader.root_object and self.reader.root_object["/NeedsRendering"].value
        return False

    def is_blank(self, index: int) -> bool:
        """Tells a page on which nothing was drawn from one whose drawing is lost. PDFium shows both as empty."""
        with forgiving():
            page = self.page(index)
            if "/Contents" not in page:
                return True
            contents = page["/Contents"]
            for stream in [part.get_object() for part in contents] if isinstance(contents, list) else [contents]:
                data = stream.get_data()
                if (not data and len(stream._data) > 16) or re.search(
                    rb"[\x01-\x08\x80-\xff].*[\x01-\x08\x80-\xff]", data[:200]
                ):
                    return False
            return True
        return self.reader is None
