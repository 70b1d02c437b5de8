"""JSON files of other programs, in whatever encoding they were saved."""

import json
from pathlib import Path
from typing import Any

from ...config.errors import DropdeskError, ErrorType
from ..core.errors import FileFault
from .decoding import decode


def parse_json(text: str) -> Any:
    """One value or, where each line holds one, a list of them. Raises `FileFault`, which quotes none of the text."""
    decoder, values, end = json.JSONDecoder(strict=False), [], 0
    text = text.rstrip()
    try:
        while end < len(text) or not values:
            while text[end : end + 1].isspace():
                end += 1
            value, end = decoder.raw_decode(text, end)
            values.append(value)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at').lower()} at line {error.lineno}, column {error.colno}"
    except ValueError:
        cause = "a number has too many digits"
    except RecursionError:
        cause = "it is nested too deeply"
    else:
        return values[0] if len(values) == 1 else values
    raise FileFault(ErrorType.PARSE_ERROR, f"is not valid JSON ({cause})", "Mend it, or export it again.")


def read_json(path: Path, hint: str) -> Any:
    """For a file that a request names."""
    if not path.is_file():
        raise DropdeskError(f"{path} {'is not a file' if path.exists() else 'does not exist'}.", hint)
    try:
        return parse_json(decode(path.read_bytes()).text)
    except FileFault as fault:
        raise DropdeskError(f"{path} {fault.cause}.", hint, error_type=fault.error_type) from None
