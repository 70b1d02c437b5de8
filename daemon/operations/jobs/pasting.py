"""Save a pasted posting or CV as a file of the inbox."""

import contextlib
import re
from typing import Literal

from ....config.errors import DropdeskError, ErrorType
from ....handlers.jobs.application.folders import slug
from ....handlers.jobs.common.lines import MAX_CHARACTERS
from ..context import Context, Request
from ..filing.uploads import Upload, Uploaded

_FOLDERS = {"posting": "inbox/jobs", "cv": "inbox/profile"}


class PasteRequest(Request):
    kind: Literal["posting", "cv"]
    text: str


def paste(context: Context, request: PasteRequest) -> Uploaded:
    """Add a posting or a CV from its text. The file is named after the first line."""
    if not (text := request.text.strip()):
        raise DropdeskError("There is no text to add.", error_type=ErrorType.REQUEST)
    if len(text) > MAX_CHARACTERS:
        message = f"The text has over {MAX_CHARACTERS:,} characters."
        raise DropdeskError(message, "Paste one posting or CV at a time.", error_type=ErrorType.OVERSIZE)
    name = slug(text.partition("\n")[0], 50) or request.kind
    ending = "md" if re.search(r"(?m)^#{1,3} \S", text) else "txt"
    with contextlib.closing(Upload(context, f"{_FOLDERS[request.kind]}/{name}.{ending}")) as upload:
        upload.write(f"{text}\n".encode())
        return upload.finish()
