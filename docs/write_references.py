"""Write the tables of the pages in reference/ from the code. `make docs` runs this; a test says when to."""

import inspect
import json
from collections.abc import Callable, Iterator
from pathlib import Path

import click
from dropdesk.config.loading import all_keys
from dropdesk.daemon.cli import dropdesk
from dropdesk.daemon.operations import OPERATIONS, function_of, models_of

FOLDER = Path(__file__).with_name("reference")
MARK = "<!-- `make docs` writes what follows from the code. -->\n"


def cell(text: str | None) -> str:
    return " ".join((text or "").split()).replace("|", "\\|")


def settings() -> Iterator[str]:
    current = None
    for name, (default, meaning) in all_keys().items():
        section, _, key = name.rpartition(".")
        if section != current:
            current = section
            yield from ("", f"## `[{section}]`" if section else "## At the top", "")
            yield from ("| Key | Default | Meaning |", "|---|---|---|")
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
    yield from ("", "| Operation | Does | Request |", "|---|---|---|")
    for name in OPERATIONS:
        summary = (function_of(name).__doc__ or "").partition("\n\n")[0]
        assert summary, f"{name} has no docstring"
        fields = {each.alias or key: each for key, each in models_of(name)[0].model_fields.items()}
        listed = (f"**`{key}`**" if each.is_required() else f"`{key}`" for key, each in fields.items())
        yield f"| `{name}` | {cell(summary)} | {', '.join(listed)} |"


PAGES: dict[str, Callable[[], Iterator[str]]] = {
    "commands.md": commands,
    "operations.md": operations,
    "settings.md": settings,
}


def current_text(name: str) -> str:
    introduction = (FOLDER / name).read_text("utf-8").partition(MARK)[0]
    return introduction + MARK + "\n".join(PAGES[name]()) + "\n"


if __name__ == "__main__":
    for page in PAGES:
        (FOLDER / page).write_text(current_text(page), "utf-8")
