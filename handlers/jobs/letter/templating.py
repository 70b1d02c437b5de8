"""Lay a letter out as Markdown, with a shipped template or the user's own. Templates run in Jinja's sandbox."""

import re
from functools import lru_cache
from importlib import resources
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from ....config.errors import DropdeskError
from ....config.escaping import for_terminal
from ....state.files.links import within_desk
from ...core.errors import FileFault
from ...text.decoding import decode
from .inputs import TemplateSource
from .sheet import soft_marks

MAX_CHARACTERS = 100_000
# Less than `for_markdown` escapes, since people edit this file: "GmbH & Co." must stay legible.
_MARKUP = re.compile(
    r"[\\`*\[\]<]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>]|^[+-](?= |$|-)|(?<=^\d)\.(?= )|(?<=^\d\d)\.(?= )|~(?=~)"
)


def escape(text: str) -> str:
    return _MARKUP.sub(lambda found: "\\" + found[0], for_terminal(re.sub(r"[^\S\xa0]+", " ", text).strip()))


def find_template(desk: Path, language: str, tone: str) -> TemplateSource:
    general = f"letter.{language}.md.template"
    for name in (f"letter.{language}.{tone}.md.template", general) if tone.isalpha() else (general,):
        if (path := within_desk(desk, f"templates/{name}")).is_file():
            try:
                with path.open("rb") as stream:
                    return TemplateSource(f"templates/{name}", decode(stream.read(MAX_CHARACTERS)).text)
            except FileFault as fault:
                raise DropdeskError(f"templates/{name} {fault.cause}. Mend the template, or remove it.") from None
    return TemplateSource(general, _shipped(general))


@lru_cache
def _shipped(name: str) -> str:
    return (resources.files(f"{__package__}.templates") / name).read_text("utf-8")


def check_syntax(template: TemplateSource) -> None:
    try:
        _compiled(template.source)
    except TemplateSyntaxError as error:
        raise DropdeskError(f"{template.name}, line {error.lineno}: {str(error).rstrip('.')}.") from None


def render(template: TemplateSource, values: dict[str, Any]) -> str:
    """Every text among the values is escaped first, so that nothing in a posting becomes markup."""
    text = ""
    try:
        for piece in _compiled(template.source).generate(_escaped(values)):
            text += piece
            if len(text) > MAX_CHARACTERS:
                raise OverflowError("it gives far more text than a letter has")
    except Exception as error:  # a template can raise whatever Python can
        line = f", line {error.lineno}" if isinstance(error, TemplateSyntaxError) else ""
        message = f"{template.name}{line}: {str(error).rstrip('.')}. Mend the template, or remove it."
        raise DropdeskError(message) from None
    if not text.strip():
        raise DropdeskError(f"{template.name} gives an empty letter. Mend the template, or remove it.")
    text = re.sub(r"(?<=, )(\d\d?)\\\.", r"\1.", text)  # a date would begin a list only at the start of a line
    return re.sub(r"\n{3,}", "\n\n", soft_marks(text)).strip() + "\n"


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def call_binop(self, context: Any, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" or any(isinstance(side, int) and side > 1000 for side in (left, right)):
            raise OverflowError(f"`{operator}` with such numbers is not allowed")
        return super().call_binop(context, operator, left, right)


@lru_cache(maxsize=16)
def _compiled(source: str) -> Template:
    sandbox = _Sandbox(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    sandbox.filters["lines"] = "  \n".join
    return sandbox.from_string(re.sub(r"(?m)(?<=%\})[ \t]+(?=\r?$)", "", source))


def _escaped(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _escaped(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_escaped, value))
    return escape(value) if isinstance(value, str) else "" if value is None else value
