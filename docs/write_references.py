"""Write the tables of the pages in reference/ from the code. `make docs` runs this; a test says when to."""

import inspect
import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import click
from dropdesk.config.loading import all_keys
from dropdesk.daemon.cli import dropdesk
from dropdesk.daemon.mcp.tools import TOOLS
from dropdesk.daemon.operations import OPERATIONS, function_of, models_of
from dropdesk.daemon.operations.access.offers import OFFERS, PAGE_OFFERS
from dropdesk.daemon.operations.grants import flags
from dropdesk.handlers.formats.readers import FORMATS, named_type
from dropdesk.handlers.jobs.application.forms import POSTING_KEYS, Applicant, CvCorrections, JobForm
from dropdesk.handlers.research.common.run_config import RunConfig
from pydantic import BaseModel
from pydantic_core import PydanticUndefined

FOLDER = Path(__file__).with_name("reference")
BLOCK = re.compile(r"(?s)(<!-- `make docs` writes this from the code: (\w+) -->\n).*?(?=\n<!-- end -->|\Z)")


def cell(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|")


def table(*headings: str) -> tuple[str, ...]:
    return "", f"| {' | '.join(headings)} |", "|---" * len(headings) + "|"


def names(words: Iterable[str]) -> str:
    return ", ".join(f"`{word}`" for word in words)


def settings() -> Iterator[str]:
    current = None
    for name, (default, meaning) in all_keys().items():
        section, _, key = name.rpartition(".")
        if section != current:
            current = section
            yield from ("", f"## `[{section}]`" if section else "## At the top")
            yield from table("Key", "Default", "Meaning")
        yield f"| `{key}` | `{json.dumps(default)}` | {cell(meaning)} |"


def commands(group: click.Group = dropdesk, parent: click.Context | None = None) -> Iterator[str]:
    parent = parent or click.Context(group, info_name="dropdesk")
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        assert command and command.help, f"{name} has no help"
        context = click.Context(command, parent, name)
        if not isinstance(command, click.Group) or command.invoke_without_command:
            yield from describe(command, context)
        if isinstance(command, click.Group):
            yield from commands(command, context)


def describe(command: click.Command, context: click.Context) -> Iterator[str]:
    arguments = [piece for each in command.params for piece in each.get_usage_pieces(context)]
    yield from ("", f"## `{' '.join([context.command_path.removeprefix('dropdesk '), *arguments])}`", "")
    for position, paragraph in enumerate(inspect.cleandoc(command.help or "").split("\n\n")):
        yield from [""] * bool(position)
        yield f"```{paragraph[1:]}\n```" if paragraph.startswith("\b") else paragraph  # click keeps such lines
    options = [each for each in command.params if isinstance(each, click.Option) and each.name not in ("desk", "json")]
    if records := list(filter(None, (option.get_help_record(context) for option in options))):
        yield ""
        yield from (f"- `{flag}` {' '.join(meaning.split())}".rstrip() for flag, meaning in records)


def operations() -> Iterator[str]:
    yield from table("Operation", "Does", "Request")
    for name in OPERATIONS:
        summary = (function_of(name).__doc__ or "").partition("\n\n")[0]
        assert summary, f"{name} has no docstring"
        fields = {each.alias or key: each for key, each in models_of(name)[0].model_fields.items()}
        listed = (f"**`{key}`**" if each.is_required() else f"`{key}`" for key, each in fields.items())
        yield f"| `{name}` | {cell(summary)} | {', '.join(listed)} |"


def not_over_http() -> Iterator[str]:
    yield from table("Only from", "Operations")
    yield f"| the page, Python or a command | {names(name for name in PAGE_OFFERS if name not in OFFERS)} |"
    yield f"| Python or a command | {names(name for name in OPERATIONS if name not in PAGE_OFFERS)} |"


def mcp_tools() -> Iterator[str]:
    rows: dict[tuple[bool, str], list[str]] = {}
    for name in TOOLS:
        rows.setdefault((not OFFERS[name].reads_only, flags(OFFERS[name].needs)), []).append(name)
    yield from table("Tools", "They", "They need")
    for (writes, needs), tools in sorted(rows.items()):
        yield f"| {names(tools)} | {'write' if writes else 'read'} | {f'`{needs}`' if needs else 'no flag'} |"


def endings() -> Iterator[str]:
    rows: dict[str | None, list[str]] = {}
    for ending in (ending for each in FORMATS.values() for ending in each.endings.split()):
        rows.setdefault(named_type(f"file{ending}"), []).append(ending)
    # Pygments supplies the endings of source code, and they change with its releases.
    del rows["code"]
    yield from table("Type", "Endings")
    yield from (f"| `{kind}` | {names(dict.fromkeys(found))} |" for kind, found in rows.items())


def run_config() -> Iterator[str]:
    yield from table("Key", "Default", "Meaning")
    for key, (default, meaning) in all_keys(RunConfig).items():
        is_empty = default in (None, "", [])
        shown = "required" if default is PydanticUndefined else "" if is_empty else f"`{json.dumps(default)}`"
        yield f"| `{key}` | {shown} | {cell(meaning)} |"


def form(model: type[BaseModel], without: Iterable[str] = ()) -> Iterator[str]:
    yield from table("Key", "Meaning")
    for key, field in model.model_fields.items():
        if key not in without:
            assert field.description, f"{key} has no docstring"
            yield f"| `{key}` | {cell(field.description)} |"


def applicant_form() -> Iterator[str]:
    yield from form(Applicant)
    yield from ("", f"The lists under `cv` are {names(CvCorrections.model_fields)}.")


def job_form() -> Iterator[str]:
    yield from form(JobForm, without=POSTING_KEYS)
    yield from ("", f"These keys hold what was understood of the posting: {names(POSTING_KEYS)}.")


WRITERS: dict[str, Callable[[], Iterator[str]]] = {
    each.__name__: each
    for each in (
        commands,
        operations,
        settings,
        not_over_http,
        mcp_tools,
        endings,
        run_config,
        applicant_form,
        job_form,
    )
}


def current_text(page: Path) -> str:
    """A block runs from its mark to `<!-- end -->`, or to the end of the page."""
    return BLOCK.sub(lambda block: block[1] + "\n".join(WRITERS[block[2]]()) + "\n", page.read_text("utf-8"))


if __name__ == "__main__":
    for path in FOLDER.glob("*.md"):
        path.write_text(current_text(path), "utf-8")
