"""The text of a unit or an agent, filled in from the templates in `systemd/`."""

import hashlib
import os
import plistlib
import pwd
import re
import sys
from pathlib import Path

from ... import systemd
from ...config.errors import NO_RESTART_STATUS, DropdeskError
from ...config.paths import cache_folder

# Where models are cached and fetched from. Nothing here is a secret: unit files can be read by all.
_INHERITED = ("HF_HOME", "HF_HUB_CACHE", "HF_HUB_OFFLINE", "XDG_CACHE_HOME", "TESSDATA_PREFIX", "SSL_CERT_FILE")


def service_name(desk: Path) -> str:
    """Readable, and different for each desk."""
    readable = re.sub(r"[^a-z0-9]+", "-", desk.name.lower()).strip("-")[:30] or "desk"
    return f"dropdesk-{readable}-{hashlib.sha256(os.fsencode(desk)).hexdigest()[:6]}"


def systemd_unit(desk: Path, system: bool) -> str:
    if re.search(r"""[\\"'\x00-\x1f]""", sys.executable):
        raise DropdeskError(
            f"systemd cannot run {sys.executable}, whose path has a quotation mark or a backslash.",
            "Install dropdesk in another folder.",
        )
    owner = desk.stat().st_uid if system else os.getuid()
    program, *arguments = _command(desk)
    section = _template("service-section.template").format(
        command=" ".join([_quoted(program), *(_quoted(word).replace("$", "$$") for word in arguments)]),
        environment="\n".join(f"Environment={_quoted(f'{k}={v}')}" for k, v in _environment(owner).items()),
        no_restart=NO_RESTART_STATUS,
    )
    return _template("system.service.template" if system else "user.service.template").format(
        description=f"dropdesk ({_quoted(str(desk))[1:-1]})", user=_user_name(owner), service=section.strip()
    )


def launchd_agent(desk: Path, name: str) -> str:
    agent = plistlib.loads(_template("agent.plist.template").encode()) | {
        "Label": name,
        "ProgramArguments": _command(desk),
        "EnvironmentVariables": _environment(os.getuid()),
        "StandardErrorPath": str(Path.home() / "Library/Logs" / f"{name}.log"),
    }
    return plistlib.dumps(agent).decode()


def _template(name: str) -> str:
    return Path(systemd.__file__).with_name(name).read_text("utf-8")


def program() -> list[str]:
    """This interpreter, not whatever `dropdesk` another PATH might find."""
    return [sys.executable, "-P", "-m", __name__.rsplit(".", 2)[0] + ".cli"]


def _command(desk: Path) -> list[str]:
    # Every event is in the desk's own log.
    return [*program(), "run", "--service", "--log-level", "warning", "--desk", str(desk)]


def _environment(owner: int) -> dict[str, str]:
    """A service gets no shell profile, so it would find neither Tesseract nor the models."""
    found = {"PATH": os.environ.get("PATH", os.defpath)}
    if owner == os.getuid():  # under sudo, the caches would be root's
        found["DROPDESK_CACHE"] = str(cache_folder())
        found |= {name: os.environ[name] for name in _INHERITED if name in os.environ}
    return found


def _user_name(uid: int) -> str:
    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return str(uid)


def _quoted(word: str) -> str:
    escaped = word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    unprintable = re.compile("[\x00-\x1f\x7f\udc80-\udcff]")
    return '"' + unprintable.sub(lambda match: f"\\x{ord(match[0]) & 0xFF:02x}", escaped) + '"'
