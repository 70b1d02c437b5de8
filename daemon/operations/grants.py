"""What an assistant may do only once the user has said so, by a flag of `dropdesk mcp`."""

from collections.abc import Collection
from typing import Literal

from ...config.errors import DropdeskError, ErrorType

Grant = Literal["jobs", "writing"]
_COVERS = {"jobs": "Postings, CVs and letters", "writing": "Changes to anything but the assistant's own records"}


def flags(grants: Collection[str]) -> str:
    return " ".join(f"--allow-{grant}" for grant in grants)


def require(held: Collection[Grant] | None, *needed: Grant) -> None:
    """`held` is None for the desk's owner, who needs none."""
    if missing := [grant for grant in needed if held is not None and grant not in held]:
        message = " ".join(f"{_COVERS[grant]} need the user's grant, {flags([grant])}." for grant in missing)
        hint = f"The user can add {flags(missing)} after `dropdesk mcp` in this assistant's settings, and restart it."
        raise DropdeskError(message, hint, error_type=ErrorType.FORBIDDEN)
