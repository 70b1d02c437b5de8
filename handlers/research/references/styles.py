"""A CSL style, made fit to write references that stand alone."""

from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from ....config.errors import DropdeskError, ErrorType
from ..common.citation_styles import SHORT_NAMES, is_own_file, official_file, official_id


class Style(NamedTuple):
    id: str
    """That of the independent style, which has the rules."""
    xml: bytes


def load_style(name: str, folder: Path) -> Style:
    """`folder` is where a file of the user's own lies."""
    style = _parse(folder / name if is_own_file(name) else official_file(SHORT_NAMES.get(name, name)))
    locale = style.get("default-locale")
    # A journal's style may only name another, which pandoc would fetch from the web.
    if (link := style.find("{*}info/{*}link[@rel='independent-parent']")) is not None:
        if not (parent := official_id(link.get("href", ""))):
            raise _unusable(name, "depends on a style that is not an official one")
        style = _parse(official_file(parent))
    if (citation := style.find("{*}citation")) is None:
        raise _unusable(name, "is not a CSL style")
    style_id = (style.findtext("{*}info/{*}id") or "").rpartition("/")[2]
    # Cite Them Right is British, with single quotation marks, but leaves the locale to the reference manager.
    usual = "en-GB" if style_id.startswith(SHORT_NAMES["Harvard"]) else "en-US"
    style.set("default-locale", locale or style.get("default-locale") or usual)
    if (bibliography := style.find("{*}bibliography")) is None:  # its footnotes are the references
        style.append(bibliography := deepcopy(citation))
        bibliography.tag = str(citation.tag).removesuffix("citation") + "bibliography"
    # A reference's number, and a dash for the author of the one before, depend on the user's draft.
    for attribute in ("second-field-align", "subsequent-author-substitute"):
        bibliography.attrib.pop(attribute, "")
    if citation.get("disambiguate-add-year-suffix") != "true":  # pandoc would add names to references too
        citation.attrib.pop("disambiguate-add-names", "")
    for number in style.iterfind(".//{*}*[@variable='citation-number']"):
        if etree.QName(number).localname in ("text", "number"):
            number.set("variable", "first-reference-note-number")  # always empty in a bibliography
    return Style(style_id, etree.tostring(style))


def _parse(path: Path) -> etree.Element:
    try:
        return etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    except OSError as error:
        raise _unusable(path.name, f"cannot be read: {error.strerror}") from None
    except etree.XMLSyntaxError as error:
        raise _unusable(path.name, f"is not valid XML at line {error.lineno}") from None


def _unusable(name: str, problem: str) -> DropdeskError:
    advice = "Add a CSL file of that name in config/, or name another `citation_style`."
    return DropdeskError(f"The citation style {name} {problem}.", advice, error_type=ErrorType.INVALID)
