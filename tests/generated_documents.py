"""Seeded documents full of numbers that are easy to misread, and the other programs that write them to files."""

import random
import shutil
import subprocess
from email.message import EmailMessage
from html import escape
from typing import NamedTuple

import openpyxl
import pypandoc
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.comments import Comment
from playwright.sync_api import sync_playwright
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

COLUMNS = ("Item", "Paid in", "Paid out", "Limit")
ITEMS = ("Seeds", "Water", "Fence", "Tools")
LEAD_INS = ("The committee recorded", "Our survey of the pond found", "The new rules allow", "The treasurer expects")
ENDINGS = (" for each plot in the garden.", " in the spring.", ", as the minutes say.", ".")
NOTE = "This includes the tax."
PANDOC_SPELLS = {
    "": lambda text: text.replace("<", r"\<"),
    "superscript": "^{}^".format,
    "subscript": "~{}~".format,
    "struck": "~~{}~~".format,
    "note": "^[{}]".format,
    "fraction": lambda text: r"${}\frac{{{}}}{{{}}}$".format(*text.replace("/", " ").split(" ")),
    "root": r"$\sqrt{{{}}}$".format,
}


class Phrase(NamedTuple):
    parts: list[tuple[str, str]]
    """Each is a key of `PANDOC_SPELLS` and a text."""
    numbers: list[str]
    """What a reader of the page takes from it, with ^ and _ before a script and ~ before what is struck out."""


class Sample:
    """No number occurs twice, and all are larger than those of pages and footnotes."""

    def __init__(self, seed):
        self._random = random.Random(seed)
        self._unused = self._random.sample(range(101, 990), 200)
        self.noted = []
        """The amounts that have a footnote."""
        kinds = [*self._KINDS, *self._random.choices(self._KINDS, k=3)]
        self._random.shuffle(kinds)
        self.sentences = [self._sentence(kind) for kind in kinds]
        first = self._random.randrange(20, 90)
        self.items = {first + place: self._sentence(kind) for place, kind in enumerate(self._some(3))}
        self.rows = {item: self._row(place) for place, item in enumerate(ITEMS)}

    def numbers(self):
        """In reading order."""
        found = [number for phrase in self.sentences for number in phrase.numbers]
        found += [number for label, phrase in self.items.items() for number in (str(label), *phrase.numbers)]
        return found + [number for row in self.rows.values() for cell in row for number in cell.numbers]

    def _some(self, count):
        return self._random.choices(["power", "negative power", "replaced", "less", "amount"], k=count)

    def _row(self, place):
        cells = [self._phrase("amount"), Phrase([], [])]
        return [*(cells if place % 2 else cells[::-1]), self._phrase(*self._some(1))]

    def _sentence(self, kind):
        parts, numbers = self._phrase(kind)
        lead_in, ending = self._random.choice(LEAD_INS), self._random.choice(ENDINGS)
        return Phrase([("", f"{lead_in} "), *parts, ("", ending)], numbers)

    _KINDS = ("amount", "power", "negative power", "decimal power", "index", "note", "typed marks", "replaced")
    _KINDS += ("replaced closely", "struck clause", "fraction", "mixed fraction", "root", "less")

    def _phrase(self, kind):
        one, two = str(self._unused.pop()), str(self._unused.pop())
        small = self._random.randrange(2, 9)
        match kind:
            case "amount":
                return Phrase([("", amount := f"{one}.{small}0")], [amount])
            case "power":
                return Phrase([("", one), ("superscript", str(small))], [f"{one}^{small}"])
            case "negative power":
                minus = self._random.choice("-−–")
                return Phrase([("", f"{one} × 10"), ("superscript", f"{minus}{small}")], [one, f"10^-{small}"])
            case "decimal power":
                return Phrase([("", one), ("superscript", f"{small}.5")], [f"{one}^{small}.5"])
            case "index":
                return Phrase([("", one), ("subscript", str(small))], [f"{one}_{small}"])
            case "note":
                self.noted.append(one)
                return Phrase([("", f"EUR {one}"), ("note", NOTE)], [one])
            case "typed marks":
                return Phrase(
                    [("", f"EUR {one}"), ("superscript", marks := f"{small},{small + 1}")], [f"{one}^{marks}"]
                )
            case "replaced" | "replaced closely":
                return Phrase([("", "EUR "), ("struck", one), ("", " " * (kind == "replaced") + two)], [f"~{one}", two])
            case "struck clause":
                return Phrase([("struck", f"a fee of {one} and"), ("", f" a deposit of {two}")], [f"~{one}", two])
            case "fraction":
                return Phrase([("fraction", f" 1/{small}")], [f"1/{small}"])
            case "mixed fraction":
                return Phrase([("fraction", f"{one} 1/{small}")], [one, f"1/{small}"])
            case "root":
                return Phrase([("root", one)], [f"√{one}"])
        return Phrase([("", f"< {one} mg")], [f"<{one}"])


def write_with_pandoc(sample, path, has_equations=True):
    spells = PANDOC_SPELLS | ({} if has_equations else {"fraction": str.strip, "root": "√{}".format})

    def spelled(phrase):
        return "".join(spells[style](text) for style, text in phrase.parts)

    rows = [COLUMNS, ["-" * 9] * len(COLUMNS), *([item, *map(spelled, row)] for item, row in sample.rows.items())]
    items = "\n".join(f"{label}. {spelled(phrase)}" for label, phrase in sample.items.items())
    blocks = ["## Findings", *map(spelled, sample.sentences), "## Rules", items, "## Account"]
    source = "\n\n".join([*blocks, "\n".join(f"| {' | '.join(row)} |" for row in rows)])
    target = {".md": "gfm", ".html": "html5"}.get(path.suffix, path.suffix[1:])
    more = ["--standalone", "--mathml", "--metadata=pagetitle:Garden", "--quiet"]
    pypandoc.convert_text(source, target, "markdown-smart", more, outputfile=path, verify_format=False)


def write_mail(page, path):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ada Example <ada@example.org>", "Garden"
    message.set_content(page.read_text(encoding="utf-8"), subtype="html")
    path.write_bytes(bytes(message))


def write_workbook(sample, path):
    """A sheet has no equations, lists or footnotes: people use a number format, type, or add a comment."""
    book = openpyxl.Workbook()
    prose, account = book.active, book.create_sheet("Account")
    prose.title, prose.column_dimensions["A"].width = "Findings", 80
    items = (Phrase([("", f"{label}. "), *phrase.parts], []) for label, phrase in sample.items.items())
    for row, phrase in enumerate([*sample.sentences, *items], 1):
        _fill(prose.cell(row, 1), phrase)
    account.append(COLUMNS)
    for row, (item, cells) in enumerate(sample.rows.items(), 2):
        account.cell(row, 1, item)
        for column, phrase in enumerate(cells, 2):
            _fill(account.cell(row, column), phrase)
    book.save(path)


def _fill(cell, phrase):
    runs = []
    for style, text in phrase.parts:
        if style == "fraction":
            whole, numerator, denominator = text.replace("/", " ").split(" ")
            cell.value, cell.number_format = int(whole or 0) + int(numerator) / int(denominator), "# ?/?"
            return
        if style == "note":
            cell.comment = Comment(text, "Ada")
        elif len(phrase.parts) == 1 and text[0].isdigit():
            cell.value, cell.number_format = float(text), "0.00"
        else:
            font = InlineFont(strike=style == "struck", vertAlign=style if style.endswith("script") else None)
            runs.append(TextBlock(font, f"√{text}" if style == "root" else text))
    if runs:
        cell.value = CellRichText(runs)


def write_with_reportlab(sample, path):
    tags = {"superscript": "<super>{}</super>", "subscript": "<sub>{}</sub>", "struck": "<strike>{}</strike>"}
    tags |= {"root": "√{}"}
    marks = iter(range(1, len(sample.noted) + 1))

    def paragraph(phrase, label=None):
        parts = (("superscript", str(next(marks))) if part[0] == "note" else part for part in phrase.parts)
        return Paragraph("".join(tags.get(style, "{}").format(escape(text)) for style, text in parts), bulletText=label)

    story = [one for phrase in sample.sentences for one in (paragraph(phrase), Spacer(0, 8))]
    story += [paragraph(phrase, f"{label}.") for label, phrase in sample.items.items()]
    rows = [COLUMNS, *([item, *map(paragraph, cells)] for item, cells in sample.rows.items())]
    SimpleDocTemplate(str(path)).build([*story, Spacer(0, 20), Table(rows)])


def print_with_chromium(pages, paths):
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for page, path in zip(pages, paths, strict=True):
            tab.goto(page.as_uri())
            tab.pdf(path=path)


def convert_with_libreoffice(paths, ending, folder, profile):
    """All in one go, since it starts slowly."""
    command = ["soffice", f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", ending]
    subprocess.run([*command, "--outdir", folder, *paths], check=True, capture_output=True, timeout=600)
