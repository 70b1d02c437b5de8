"""A run's folder, as any process may read it."""

import contextlib
import hashlib
import json
import os
import re
import textwrap
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import valid_name
from ....config.paths import RUNS
from ....state.db.atomic_files import make_folder, sync, write_atomically
from ....state.files.file_table import Signature
from ....state.files.links import within_desk
from ....state.stores import Stores
from ...core.products import BuildCancelled
from ..common.models import RankedPaper
from ..common.run_config import RunConfig
from ..papers.source_ids import SourceIds
from .dropped import DROPPED, Kind, kind_of
from .layout import CONFIG, CONFIG_IN_FORCE, MEMORY, PDFS, RANKED, REPLIES, JsonFile, pdf_name
from .listing import is_run, run_names, signatures
from .validation import Checked, InvalidFile, checked_file

M = TypeVar("M", bound=BaseModel)
MAX_TITLE = 70


def find_run(stores: Stores, name: str | None) -> "RunFolder":
    """The run of this name, or of a name that starts so. Without one, the run that was set up last."""
    names = run_names(stores.paths)
    if not names:
        raise DropdeskError("This desk has no literature run.", "Start one with `dropdesk research new`.")
    if not name:
        return RunFolder(stores, max(names, key=lambda each: (stores.paths.runs / each / CONFIG.path).stat().st_mtime))
    name = os.path.basename(name.rstrip("/"))
    matches = [name] if name in names else [each for each in names if each.startswith(name)]
    if len(matches) != 1:
        problem = f"Several runs start with `{name}`." if matches else f"There is no run `{name}`."
        raise DropdeskError(
            problem, f"There are: {', '.join((matches or names)[-20:])}.", error_type=ErrorType.NOT_FOUND
        )
    return RunFolder(stores, matches[0])


def run_titles(stores: Stores, names: Iterable[str]) -> dict[str, str]:
    """For those of these names that are runs named after their time, what to show people instead."""
    titles = {}
    for name in names:
        if re.match(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d", name) and is_run(stores.paths, name):
            with contextlib.suppress(DropdeskError, OSError):
                config = RunFolder(stores, name).effective_config()
                title = textwrap.shorten(config.project_name or config.research_question, MAX_TITLE, placeholder=" …")
                titles[name] = f"{title} ({name[:10]} {name[11:13]}:{name[14:16]})"
    return titles


class RunFolder:
    def __init__(self, stores: Stores, name: str) -> None:
        self.stores, self.name = stores, name
        self.path = stores.paths.runs / name
        self.outputs = stores.outputs
        self._checked: dict[str, tuple[str, Checked[Any] | None]] = {}

    def in_desk(self, path: str) -> str:
        return f"{RUNS}/{self.name}/{path.removeprefix(f'{PDFS}/../')}"  # see `pdf_name`

    def file(self, path: str) -> Path:
        """For reading or writing. A run may have come from someone else, so a link that leads out is refused."""
        return within_desk(self.stores.paths.root, self.in_desk(path))

    def digest(self, path: str) -> str | None:
        """The hash of a file of the run, or None if there is none. It is read only when it has changed."""
        try:
            return _digest(file := self.file(path), Signature.of(os.stat(file)))
        except (FileNotFoundError, NotADirectoryError):
            return None

    def is_theirs(self, path: str) -> bool:
        """Whether a person or another program wrote or edited this file."""
        digest = self.digest(path)
        return digest is not None and not self.outputs.wrote(self.in_desk(path), digest)

    def checked(self, file: JsonFile[M]) -> Checked[M] | None:
        """None if there is no such file, or if it has a shape of its own and may have."""
        if not (digest := self.digest(file.path)):
            return None
        if self._checked.get(file.path, ("",))[0] != digest:
            self._checked[file.path] = digest, checked_file(file, self.file(file.path))
        return self._checked[file.path][1]

    def load(self, file: JsonFile[M]) -> M | None:
        """A JSON file of the run, sanitised and validated, or None if there is none. Raises `InvalidFile`."""
        return checked.value if (checked := self.checked(file)) else None

    def effective_config(self) -> RunConfig:
        """`run_config.json` with its concept groups, and with what the user changed in the Markdown form."""
        if not (config := self.load(CONFIG_IN_FORCE) or self.load(CONFIG)):
            raise InvalidFile(CONFIG.path, "is missing")
        return config

    def ranked(self) -> list[RankedPaper]:
        """Best first, each with its `source_id`, even where another program wrote the ranking."""
        papers = sorted(ranking.ranked, key=lambda paper: paper.rank) if (ranking := self.load(RANKED)) else []
        ids = self.source_ids()
        if self.is_theirs(RANKED.path) or not {paper.source_id for paper in papers} <= ids.known.keys():
            ids.settle(papers)
            self._keep_ids(ids)
        return papers

    def _keep_ids(self, ids: SourceIds) -> None:
        """Left to the process that builds the run."""

    def source_ids(self) -> SourceIds:
        return SourceIds(self.recall("source_ids", {}))

    def listing(self, folder: str) -> list[str]:
        """The files at any depth in one of the run's folders, by their path within it."""
        return sorted(signatures(self.stores.paths.root, self.in_desk(folder)))

    def dropped(self, kind: Kind) -> list[str]:
        """The files of this kind that were put into the run, wherever they lie, by their paths within it."""
        return [name for name in self.listing("") if re.match(DROPPED, name) and kind_of(self.path / name) == kind]

    def pdfs(self) -> dict[str, str]:
        """The hash of each PDF, by its path from downloads/."""
        paths = (path for path in self.dropped("pdf") if valid_name(path) == path)
        return {pdf_name(path): digest for path in paths if (digest := self.digest(path))}

    def recall(self, name: str, default: Any) -> Any:
        try:
            return json.loads(self.file(f"{MEMORY}/{name}.json").read_bytes())
        except FileNotFoundError:
            return default
        except ValueError:
            raise InvalidFile(
                f"{MEMORY}/{name}.json", "is damaged; bring it back from a backup, or delete it"
            ) from None

    def remember(self, name: str, value: Any) -> None:
        """Keep a JSON value with the run. Do so before writing the output that uses it, for the sake of crashes."""
        self.write(f"{MEMORY}/{name}.json", json.dumps(value).encode())

    def write(self, path: str, content: bytes) -> None:
        """For files that are no phase's output."""
        self.must_exist()
        write_atomically(self.file(path), content)

    def shelve_replies(self) -> None:
        """Set the services' replies aside, as the record of an earlier search, so that they are asked afresh."""
        shelf = self.path / REPLIES / f"until-{datetime.now():%Y-%m-%d_%H-%M-%S_%f}"
        for folder in [each for each in self.file(REPLIES).glob("*") if not each.name.startswith("until-")]:
            make_folder(shelf)
            folder.replace(shelf / folder.name)
            sync(shelf)
            sync(shelf.parent)

    def must_exist(self) -> None:
        """Before each write, which would bring back a folder that was just deleted or renamed."""
        if not self.path.is_dir():
            raise BuildCancelled(f"The run `{self.name}` is no longer there.")


@lru_cache(maxsize=20_000)
def _digest(path: Path, signature: Signature) -> str | None:
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
