"""What a reply repeats of earlier mails. It reads as in plain mail, each line after a ">", however it was marked."""

import re
from collections.abc import Iterator
from itertools import groupby

from ...text.document import Kind
from ..common import flow
from ..common.flow import Piece
from ..common.lines import Lines
from ..markup.html import quoted
from ..markup.html_tree import Node
from ..markup.plain import mark_text

_FORWARDED = re.compile(r"(?i)(?:\[[^\]]*\] *)?(?:fwd?|wg|tr|rv|enc|doorst|i) ?:")
_FROM = r"(?:from|von|de|van|da|från|fra|od)"
_SENT = r"(?:sent|date|gesendet|datum|envoyé|enviado(?: el)?|fecha|verzonden|inviato|data|skickat|sendt|dato)"
# Outlook and many phones mark nothing: the earlier mail simply follows, under its header.
_EARLIER_MAIL = re.compile(
    r"(?im)^(?:-{2,} ?(?:original message|original-nachricht|ursprüngliche nachricht|originalnachricht"
    r"|message d'origine|mensaje original|oorspronkelijk bericht|messaggio originale) ?-{2,}"
    rf"|\*?{_FROM} ?:\*? .+\n(?:.+\n){{0,3}}?\*?{_SENT} ?:\*? (?=.*\d).+\n(?:.+\n){{0,12}}?"
    r"\*?(?:subject|betreff|objet|asunto|assunto|onderwerp|oggetto|ämne|emne|temat) ?:)"
)
_CONTAINERS = {"yahoo_quoted", "zmail_extra", "quoted-content"}


def is_quoted(node: Node) -> bool:
    if node.tag == "blockquote":  # Gmail and Apple Mail also indent with one that has no border.
        is_indent = re.search(r"border: *none(?!.*border-left)", node.attributes.get("style", ""))
        return node.attributes.get("type") == "cite" or not is_indent
    names = {*node.attributes.get("class", "").split(), node.attributes.get("name", "")}
    return not _CONTAINERS.isdisjoint(names)


def plain_pieces(text: str) -> Iterator[Piece]:
    """No piece has both quoted lines and the sender's own."""
    for is_quote, lines in groupby(text.split("\n"), lambda line: bool(re.match(r" {0,2}>", line))):
        part = "\n".join(lines)
        page = Lines(re.sub(r"(?m)^[> ]+$", "", part) if is_quote else part)
        mark_text(page)
        for block in page.blocks:
            yield from flow.piece(page.text[block.start : block.end], block.kind, 2 * (block.kind is Kind.HEADING))


def with_history_quoted(pieces: list[Piece], subject: str) -> list[Piece]:
    """A forwarded mail is the point of its message and often its only copy, so it stays as it is, under its header."""
    found = _EARLIER_MAIL.search("\n".join(piece.text for piece in pieces))
    if not found or _FORWARDED.match(subject):
        return pieces
    at = found.start()
    for index, piece in enumerate(pieces):
        if at < len(piece.text):
            own = flow.piece(piece.text[:at], piece.kind, piece.level)
            return [*pieces[:index], *own, *quoted([Piece(piece.text[at:]), *pieces[index + 1 :]])]
        at -= len(piece.text) + 1
    return pieces
