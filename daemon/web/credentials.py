"""What lets a client in: the token, codes that are good once, and the key that a browser gets for a code."""

import contextlib
import hmac
import re
import secrets
import time
from pathlib import Path

from ...handlers.core.errors import FileFault
from ...handlers.text.decoding import decode
from ...state.db.atomic_files import write_atomically

CODE_SECONDS = 120
KEY_SECONDS = 90 * 24 * 3600
_TOKEN = re.compile(r"[A-Za-z0-9_.~-]{16,512}")


class Credentials:
    """A key is no cookie, since a browser sends those to every port of a host. The page keeps it, and sends it."""

    def __init__(self, state: Path) -> None:
        self._token = _token(state / "token")
        # Keys end with this server: whoever takes its port next is sent them by open tabs, and can read the stored one.
        self._key_secret = secrets.token_bytes()
        self._code_secret = secrets.token_bytes()
        self._used_codes: set[str] = set()

    def admits(self, bearer: str) -> bool:
        return _same(bearer, self._token) or self.is_key(bearer)

    def is_key(self, bearer: str) -> bool:
        return _is_valid(bearer, self._key_secret)

    def new_code(self) -> str:
        return _signed(self._code_secret, CODE_SECONDS)

    def redeem(self, code: str) -> str | None:
        """A key, if the code is good."""
        if code in self._used_codes or not _is_valid(code, self._code_secret):
            return None
        self._used_codes.add(code)
        return _signed(self._key_secret, KEY_SECONDS)


def _signed(secret: bytes, seconds: int) -> str:
    claim = f"{int(time.time()) + seconds}-{secrets.token_hex(4)}"
    return f"{claim}.{_signature(secret, claim)}"


def _is_valid(given: str, secret: bytes) -> bool:
    claim, _, signature = given.partition(".")
    return _same(signature, _signature(secret, claim)) and int(claim.partition("-")[0]) > time.time()


def _signature(secret: bytes, claim: str) -> str:
    return hmac.new(secret, claim.encode(errors="replace"), "sha256").hexdigest()[:32]


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _token(file: Path) -> str:
    """It outlasts a restart, so that scripts keep working. One that is too weak is replaced."""
    with contextlib.suppress(FileNotFoundError, FileFault):
        if _TOKEN.fullmatch(token := decode(file.read_bytes() or b" ").text.strip()):
            with contextlib.suppress(PermissionError):  # some file systems have no modes
                file.chmod(0o600)
            return token
    token = secrets.token_hex(32)
    write_atomically(file, f"{token}\n".encode(), private=True)
    return token
