"""Builds small PDFs for tests, with no library: `make_pdf(["first page", "second page"])`.

For a layout of your own, give `build_pdf` one content stream a page, made of `text_at` and `lines_at`.
"""

import textwrap

WIDTH, HEIGHT = 612, 792
FONTS = {"regular": "Helvetica", "bold": "Helvetica-Bold", "italic": "Helvetica-Oblique", "mono": "Courier"}


def make_pdf(pages: list[str], **info: str) -> bytes:
    """One page a string. Long lines are wrapped, an empty line parts paragraphs, and "# " begins a heading.

    The text must fit Windows-1252. `info` is metadata, such as `Title="Report"`.
    """
    return build_pdf([_flow(page) for page in pages], info=info)


def text_at(x: float, y: float, text: str, size: float = 10, font: str = "regular", turned: bool = False) -> bytes:
    """One line whose baseline lies `y` points below the top of the page. `turned` runs it up the page."""
    matrix = "0 1 -1 0" if turned else "1 0 0 1"
    return f"BT /{font} {size:.3f} Tf {matrix} {x:.2f} {HEIGHT - y:.2f} Tm ".encode() + _string(text) + b" Tj ET\n"


def lines_at(x: float, y: float, lines: list[str], size: float = 10, font: str = "regular") -> bytes:
    return b"".join(text_at(x, y + i * size * 1.2, line, size, font) for i, line in enumerate(lines) if line)


def build_pdf(
    streams: list[bytes],
    info: dict[str, str] | None = None,
    catalog: str = "",
    page_entries: dict[int, str] | None = None,
    objects: list[bytes] | None = None,
    resources: str = "",
) -> bytes:
    """`catalog`, `resources` and `page_entries` (by page, from 1) are PDF source. `objects` are numbered from 4."""
    fonts = " ".join(
        f"/{name} << /Type /Font /Subtype /Type1 /BaseFont /{base} /Encoding /WinAnsiEncoding >>"
        for name, base in FONTS.items()
    )
    first = 4 + len(objects or [])
    kids = " ".join(f"{first + 2 * i} 0 R" for i in range(len(streams)))
    bodies = [
        f"<< /Type /Catalog /Pages 2 0 R {catalog} >>".encode(),
        f"<< /Type /Pages /Kids [{kids}] /Count {len(streams)} /MediaBox [0 0 {WIDTH} {HEIGHT}]"
        f" /Resources << /Font << {fonts} >> {resources} >> >>".encode(),
        b"<< "
        + b" ".join(f"/{k} <FEFF{v.encode('utf-16-be').hex()}>".encode() for k, v in (info or {}).items())
        + b" >>",
        *(objects or []),
    ]
    for i, content in enumerate(streams):
        entries = (page_entries or {}).get(i + 1, "")
        bodies.append(f"<< /Type /Page /Parent 2 0 R /Contents {first + 2 * i + 1} 0 R {entries} >>".encode())
        bodies.append(stream(content))
    out, offsets = bytearray(b"%PDF-1.7\n"), []
    for number, body in enumerate(bodies, 1):
        offsets.append(len(out))
        out += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    table = len(out)
    out += b"xref\n0 %d\n0000000000 65535 f \n" % (len(bodies) + 1)
    out += b"".join(b"%010d 00000 n \n" % offset for offset in offsets)
    out += b"trailer\n<< /Size %d /Root 1 0 R /Info 3 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (len(bodies) + 1, table)
    return bytes(out)


def stream(content: bytes, entries: str = "") -> bytes:
    return b"<< /Length %d %s >>\nstream\n%s\nendstream" % (len(content), entries.encode(), content)


def _string(text: str) -> bytes:
    return b"<" + text.encode("cp1252").hex().encode() + b">"


def _flow(page: str) -> bytes:
    lines = [
        part
        for line in page.split("\n")
        for part in textwrap.wrap(line, 90, break_on_hyphens=False, break_long_words=False) or [""]
    ]
    size = min(10, 640 / (1.2 * len(lines)))  # a long text shrinks to fit its page
    parts = []
    for i, line in enumerate(lines):
        y = 90 + i * size * 1.2
        if line.startswith("# "):
            parts.append(text_at(72, y, line[2:], size * 1.3, "bold"))
        elif line:
            parts.append(text_at(72, y, line, size))
    return b"".join(parts)
