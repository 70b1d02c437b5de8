import pytest
from dropdesk.handlers.text.delimited import read_rows, split_table


@pytest.mark.parametrize(
    ("text", "last_row"),
    [
        ("a,b\n1,2", ["1", "2"]),
        ("Dues, by member\n\nName;Amount\nAnna;1,50\nBen;2,50", ["Ben", "2,50"]),
        ('Title\tYear\n"Why" we wait\t2020', ["Why we wait", "2020"]),
        ("sep=|\na|b,c\n1|2,3", ["1", "2,3"]),
        ("Name\nAnna\nBen, senior\nCarl\nDora\nEmil, junior", ["Emil, junior"]),
    ],
)
def test_the_separator_is_found(text, last_row):
    assert list(read_rows(*split_table(text), []))[-1] == last_row
