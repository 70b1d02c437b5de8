"""`cv.md`, which the user may have edited, as PDF and Word: one column of real text."""

from functools import partial
from itertools import pairwise

from markdown_it.token import Token

from ...text.language import detect_language
from ..letter.layout import Block, Layout, locale_of
from ..letter.pdf import fitted_pdf
from ..letter.phrasing import is_american
from ..letter.sheet import Run, plain, runs_of, tokens_of
from ..letter.word import word_document


def print_cv(markdown: str) -> dict[str, bytes]:
    """By the files' names. An empty text gives none."""
    if not (tokens := tokens_of(markdown)):
        return {}
    layout_at = partial(_layout, tokens)
    printed = fitted_pdf(layout_at)
    return {"cv.pdf": printed.content, "cv.docx": word_document(layout_at(printed.size))}


def _layout(tokens: list[Token], size: float) -> Layout:
    blocks: list[Block] = []
    line, depth = 1.25 * size, 0
    for before, token in pairwise([tokens[-1], *tokens]):
        depth += token.nesting if token.tag == "li" else 0
        heading = before.tag if before.type == "heading_open" else ""
        if token.type in ("fence", "code_block"):
            blocks.append(Block([Run(token.content.rstrip())], line, 3))
        elif token.type != "inline":
            continue
        elif heading == "h1":
            blocks.append(Block(runs_of(token, True, " "), 25, size=19))
        elif heading == "h2":
            blocks.append(Block(runs_of(token, True, " "), 16, 1, size=size + 1.5, role="section", before=line))
        elif heading:
            is_first = bool(blocks) and blocks[-1].role == "section"
            blocks.append(Block(runs_of(token, True, " "), line, role="entry", before=0 if is_first else line / 2))
        else:
            follows_entry = bool(blocks) and blocks[-1].role == "entry"
            role = "item" if depth else "dates" if follows_entry else ""
            blocks.append(Block(runs_of(token, False, "\n"), line, 2, role=role))
    blocks = blocks or [Block([], line)]
    texts = [plain(block.runs) for block in blocks]
    is_german = "Berufserfahrung" in texts or detect_language(" ".join(texts), "en") == "de"
    title = f"{'Lebenslauf' if is_german else 'CV'}: {texts[0]}"
    return Layout(blocks, size, title, texts[0], locale_of(is_german, is_american(*texts[1:2])))
