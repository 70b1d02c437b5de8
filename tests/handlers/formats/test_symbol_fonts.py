import pytest
from dropdesk.handlers.formats.common.symbol_fonts import to_unicode


@pytest.mark.parametrize(
    ("font", "text", "shown"),
    [
        ("Symbol", "25 m", "25 μ"),
        ("Symbol", "\uf06d\uf0a3\uf0b7", "μ≤•"),
        ("ABCDEF+SymbolMT", "W³", "Ω≥"),
        ("'Symbol', serif", "a", "α"),
        ("Symbol", "µ ≤ μ × 2 •", "µ ≤ μ × 2 •"),
        ("Wingdings", "ýþ¨o\uf0fd\uf0a8", "☒☑☐☐☒☐"),
        ("Wingdings-Regular", "§lŸüûà", "▪●•✓✗→"),
        ("Wingdings 2", "TR£PO", "☒☑☐✓✗"),
        ("Wingdings3", "p", "▲"),
        ("Webdings", "ac", "✓☐"),
        ("Segoe UI Symbol", "25 mg", "25 mg"),
        ("OpenSymbol", "m", "m"),
        ("Symbola", "m", "m"),
        ("", "m", "m"),
    ],
)
def test_a_code_reads_as_the_sign_that_its_font_shows(font, text, shown):
    assert to_unicode(font, text) == shown
