from desk_stores import stores_of
from dropdesk.handlers.answering.statements import statements


def stored_rows(desk):
    passages = stores_of(desk).passages.get(row[0] for row in desk.sql("SELECT id FROM chunks")).values()
    assert len(passages) > 3
    return [row for passage in passages for row in statements(passage) if row.cells]


def test_each_stored_row_knows_its_headings(desk):
    long_note = "The pump must be drained before the first frost. " * 40
    rows = "".join(f"Pump {n},a | b,{n}\n" for n in range(200))
    desk.fill({"pumps.csv": f"Model,Note,Price\n{rows}Last,{long_note},77\n"})
    rows = stored_rows(desk)
    assert [dict(row.cells) for row in rows[:200]] == [
        {"Model": f"Pump {n}", "Note": "a | b", "Price": str(n)} for n in range(200)
    ]
    assert all(row.passage.content.startswith("Model | Note | Price\n") for row in rows)
    assert rows[0].locator == {"sheet_name": "", "row_count": 202, "start_row": 2, "end_row": 2}
    end = dict(rows[-1].cells)
    assert (end["Model"], end["Price"]) == ("", "77") and end["Note"].endswith("frost.")
