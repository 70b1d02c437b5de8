"""What pypdf reads: metadata and forms, and bookmarks and a page's text where PDFium is not used.

All of it is optional, so each part fails by itself.
"""

import datetime
import logging
import re
from collections.abc import Iterator
from typing import Any, BinaryIO

from ..common.faults import suppress_damage
from ..layout.characters import clean

_BINARY = re.compile(rb"[\x01-\x08\x80-\xff]")


class Catalog:
    def __init__(self, file: BinaryIO, passwords: list[str], expected_pages: int | None) -> None:
        import pypdf
        import pypdf.errors

        logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # its messages quote the file's bytes
        self.reader: Any = None
        self._expected_pages = expected_pages
        self.locked = False
        self.password = ""
        with suppress_damage():
            try:
                reader = pypdf.PdfReader(file, strict=True)  # otherwise it visits every object to check its offset
                reader.strict = False
            except pypdf.errors.PyPdfError:
                reader = pypdf.PdfReader(file)
            if reader.is_encrypted:
                self.locked = True
                self.password = next(word for word in ["", *passwords] if reader.decrypt(word))
                self.locked = False
            self.reader = reader

    def page_count(self) -> int:
        with suppress_damage():
            return len(self.reader.pages)
        return 0

    def page(self, index: int) -> Any:
        # pypdf skips a lost page where PDFium counts it, and text must never be cited on another's page.
        if self._expected_pages not in (None, len(self.reader.pages)):
            raise LookupError("the two engines count the pages differently")
        return self.reader.pages[index]

    def title(self) -> str:
        with suppress_damage():
            if isinstance(title := self.reader.metadata.title, str) and title.strip():
                return clean(title)
        with suppress_damage():
            return clean(next(iter(self.reader.xmp_metadata.dc_title.values())))
        return ""

    def date(self) -> str | None:
        """The day on which the file was made."""
        for key in ("/CreationDate", "/ModDate"):
            with suppress_damage():
                if found := re.match(r"(?:D:)?(\d{4})-?(\d\d)?-?(\d\d)?", str(self.reader.metadata[key])):
                    day = datetime.date(*(int(part or 1) for part in found.groups()))
                    if 1980 < day.year < 2200:  # a clock that was never set says 1970
                        return day.isoformat()
        with suppress_damage():
            return self.reader.xmp_metadata.xmp_create_date.date().isoformat()
        return None

    def bookmarks(self) -> Iterator[tuple[str, int]]:
        """Each with its depth, from 0. `reader.outline` would also resolve every link target in the file."""
        waiting = [(self.reader.root_object["/Outlines"]["/First"], 0)]
        while waiting:
            item, depth = waiting.pop()
            yield str(item["/Title"]), depth
            waiting += [(item[link], at) for link, at in (("/Next", depth), ("/First", depth + 1)) if link in item]

    def needs_form_viewer(self) -> bool:
        """Whether this is an XFA form, whose pages hold only a note that asks for another viewer."""
        with suppress_damage():
            return "/NeedsRendering" in self.reader.root_object and self.reader.root_object["/NeedsRendering"].value
        return False

    def is_blank(self, index: int) -> bool:
        """Tells a page on which nothing was drawn from one whose drawing is lost. PDFium shows both as empty."""
        from pypdf.generic import StreamObject

        with suppress_damage():
            page = self.page(index)
            if "/Contents" not in page:
                return True
            contents = page["/Contents"]
            for stream in [part.get_object() for part in contents] if isinstance(contents, list) else [contents]:
                data, stored = stream.get_data(), StreamObject.get_data(stream)
                # pypdf decodes a broken stream to nothing. Drawing commands are text.
                if (not data and len(stored) > 16) or len(_BINARY.findall(data, 0, 200)) > 2:
                    return False
            return True
        return self.reader is None
