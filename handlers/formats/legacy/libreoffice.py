"""LibreOffice: whether it is there, and converting one file with it.

Every scan of the folders asks for `stamp`, so this module imports nothing heavy.
"""

import contextlib
import glob
import os
import shutil
import subprocess
import sys
from pathlib import Path

# Neither the macOS application nor the makers' own packages for Linux are on the PATH.
_OTHER_FOLDERS = (
    *("/Applications/LibreOffice.app/Contents/MacOS", "~/Applications/LibreOffice.app/Contents/MacOS"),
    *("/usr/lib/libreoffice/program", "/usr/lib64/libreoffice/program", "/opt/libreoffice*/program"),
)
_SETTINGS = (
    ("Common/Security/Scripting", "DisableMacrosExecution", "true"),
    ("Common/Security/Scripting", "DisableActiveContent", "true"),
    ("Common/Security/Scripting", "MacroSecurityLevel", "3"),
    ("Common/Security/Scripting", "BlockUntrustedRefererLinks", "true"),
    ("Common/Misc", "UseLocking", "false"),
    ("Writer/Content/Update", "Field", "false"),
    ("Writer/Content/Update", "Chart", "false"),
)


def available() -> bool:
    return _find() is not None


def install_command() -> str:
    if sys.platform == "darwin":
        return "brew install --cask libreoffice"
    if shutil.which("pacman"):
        return "sudo pacman -S libreoffice-still"
    return f"sudo {'dnf' if shutil.which('dnf') else 'apt'} install libreoffice-writer libreoffice-impress"


def stamp() -> str:
    """Changes when LibreOffice arrives or is updated, and when Writer or Impress joins it in its folder."""
    with contextlib.suppress(OSError):
        if program := _find():
            return str(Path(program).resolve().parent.stat().st_mtime_ns)
    return "absent"


def convert(path: Path, read_as: str, ending: str, folder: Path, seconds: float) -> Path | None:
    """The converted file, or None if there is none. Raises `subprocess.TimeoutExpired`.

    `read_as` names an import filter, since LibreOffice would take a damaged file for plain text. All that it writes,
    its profile too, is in `folder`, so it neither meets a LibreOffice that the user has open nor shares their settings.
    """
    profile, copy = folder / "profile", folder / "document"
    (profile / "user").mkdir(parents=True)
    (profile / "user/registrymodifications.xcu").write_text(_settings())
    shutil.copyfile(path, copy)  # it would put a lock file beside the original, and follow links relative to it
    command = [_find() or "soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--norestore"]
    command += [f"--infilter={read_as}", "--convert-to", ending, "--outdir", str(folder), str(copy)]
    own = dict.fromkeys(("HOME", "TMPDIR", "XDG_CONFIG_HOME"), str(folder))
    nowhere = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, env=os.environ | own) as process:
        try:
            process.wait(seconds)
        except BaseException:
            _kill(process.pid)
            raise
    converted = copy.with_suffix(f".{ending}")
    return converted if process.returncode == 0 and converted.exists() else None


def _settings() -> str:
    items = "".join(
        f'<item oor:path="/org.openoffice.Office.{path}"><prop oor:name="{name}"><value>{value}</value></prop></item>'
        for path, name, value in _SETTINGS
    )
    return f'<oor:items xmlns:oor="http://openoffice.org/2001/registry">{items}</oor:items>'


def _kill(pid: int) -> None:
    """With its children, since `soffice` only starts the real program. Their process group is the worker's own."""
    import psutil

    launcher = psutil.Process(pid)
    family = [launcher, *launcher.children(recursive=True)]
    for member in family:
        with contextlib.suppress(psutil.Error):
            member.kill()


def _find() -> str | None:
    folders = (found for pattern in _OTHER_FOLDERS for found in sorted(glob.glob(os.path.expanduser(pattern))))
    return shutil.which("soffice") or shutil.which("soffice", path=os.pathsep.join(folders))
