"""What lets a client in: the token, the cookie that a browser gets for it, and tickets that are good once."""

import contextlib
import hmac
import os
import re
import secrets
import time
from pathlib import Path

from ...handlers.core.errors import FileFault
from ...handlers.text.decoding import decode
from ...state.db.atomic_files import replacing

TICKET_SECONDS = 120
_TOKEN = re.compile(r"[A-Za-z0-9_.~-]{16,512}")


class Credentials:
    def __init__(self, state: Path) -> None:
        self.token = _token(state / "token")
        # Browsers send a cookie to every port of a host, so each desk's has a name of its own.
        self.cookie_name = "dropdesk_" + self._derived("name")[:8]
        self.cookie = self._derived("cookie")
        self._tickets: dict[str, float] = {}

    def is_token(self, given: str) -> bool:
        return _same(given, self.token)

    def is_cookie(self, given: str) -> bool:
        return _same(given, self.cookie)

    def new_ticket(self) -> str:
        ticket, now = secrets.token_urlsafe(24), time.monotonic()
        self._tickets = {each: end for each, end in list(self._tickets.items()) if end > now}
        self._tickets[ticket] = now + TICKET_SECONDS
        return ticket

    def redeem(self, ticket: str) -> bool:
        return self._tickets.pop(ticket, 0) > time.monotonic()

    def _derived(self, purpose: str) -> str:
        return hmac.new(self.token.encode(), purpose.encode(), "sha256").hexdigest()


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _token(file: Path) -> str:
    """It outlasts a restart, so that scripts and browsers stay signed in. One that is too weak is replaced."""
    with contextlib.suppress(FileNotFoundError, FileFault):
        if _TOKEN.fullmatch(token := decode(file.read_bytes() or b" ").text.strip()):
            with contextlib.suppress(PermissionError):  # some file systems have no modes
                file.chmod(0o600)
            return token
    token = secrets.token_hex(32)
    with replacing(file) as draft:
        draft.unlink(missing_ok=True)
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as stream:
            stream.write(token + "\n")
    return token
