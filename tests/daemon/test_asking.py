"""`ask` answers with the library's own sentences, and declines what the library does not hold."""

import os
from datetime import date, datetime, timedelta
from pathlib import Path

import pytest
from chat_server import chat_server
from desk_stores import stores_of
from dropdesk.config.settings import Settings
from pdf_maker import make_pdf

WHEN = "When is the boiler serviced?"
STEPS = [
    f"{n}. Loosen bolt {n} of the pump housing with the long spanner, and put it in the tray." for n in range(1, 31)
]


def dated(days_ago, text):
    return f"---\ndate: {date.today() - timedelta(days=days_ago)}\n---\n{text}\n"


FILES = {
    "house/boiler.md": dated(
        200,
        "# Boiler\n\nThe cellar is dry.\n\nOur neighbours have a heat pump.\nThe boiler is serviced\nevery March.\n\n"
        "## Radiators\n\nTo bleed a radiator:\n\n1. Turn the heating off.\n2. Open the valve with the key.\n"
        "3. Close it when water comes.\n\nThe key hangs by the door.",
    ),
    "house/pump.md": dated(60, "# Pump\n\nTo dismantle the pump, follow these steps:\n\n" + "\n".join(STEPS)),
    "house/lease.pdf": make_pdf(["The flat has three rooms.", "The deposit is returned within six weeks."]),
    "house/paint.csv": "room,paint colour\nkitchen,ochre\nbathroom,teal\nhall,ivory\n",
    "house/vertrag.txt": "Wir wohnen seit Mai in dem Haus. Die Kündigungsfrist beträgt drei Monate zum Quartalsende.",
    "tools/backup.md": dated(
        5,
        "# Backups\n\nTo restore the photos from a snapshot, run:\n\n```sh\nsnap restore --all photos\n```\n\n"
        "The -verbose flag lists every file as it is copied.\n\nWhere is the spare disk kept? In the attic.",
    ),
    "tools/notes.txt": "Restart the router like this:\n\n    routerctl --reboot now\n\nThat takes a minute.\n",
    "tools/long.txt": "We packed "
    + "a red box, " * 40
    + "and the telescope belongs to the chess club, "
    + "a tin, " * 40,
    "club/meeting.md": "# Meeting\n\nWe chose the church hall for the concert.\nRationale: it is free.\n\n"
    "## Next actions\n\n- Print the posters.\n- Tune the piano.\n",
    "club/facts.txt": "Door code: 4711\nInvoice INV-0042 is due on 1 March.\n",
    "club/kiln.md": "# Pottery\n\n## Why isn't there a timer on the kiln?\n\nEach firing is different. It has to be "
    "watched by a person.\n\nBring a book. That is because the wait is long, and nothing can be switched off.",
    "tools/loom.txt": "The ``-q`` option makes :func:`weave` quiet, as `the loom manual <https://example.org/a>`_ "
    "explains.\n",
    "club/notice.md": "The choir rehearses on Mondays.",
    "club/diary.md": "The choir rehearses on Thursdays.",
}


@pytest.fixture(scope="module")
def library(shared_desk):
    return shared_desk.fill(FILES)


@pytest.fixture
def configure(library):
    yield library.configure
    library.configure("")


def ask(desk, question, **options):
    return desk.call("ask", query=question, **options)


def test_the_answer_is_the_sentence_with_its_own_lines(library):
    result = ask(library, WHEN)
    [citation] = result["citations"]
    assert result["found"] and result["answer"] == "The boiler is serviced every March. [1]"
    assert citation["locator"] == {"heading": "Boiler", "start_line": 9, "end_line": 10}
    assert citation["quote"] == "\n".join(Path(citation["source"]).read_text().split("\n")[8:10])
    assert citation["id"] == library.hits(WHEN)[0]["id"]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("When do I get my deposit back?", "six weeks"),
        ("What colour is the bathroom paint?", "teal"),
        ('What does the "verbosity" flag -verbose do?', "lists every file"),
        ("Where is the spare disk kept?", "In the attic."),
        ("Wie lang ist die Kündigungsfrist?", "drei Monate"),
        ("Who does the telescope belong to?", "chess club"),
        ("Why did we choose the church hall?", "it is free"),
        ("What are the next actions?", "Print the posters. [1] Tune the piano. [2]"),
        ("What is the door code?", "Door code: 4711 [1]"),
        ("When is INV0042 due?", "1 March"),
    ],
)
def test_answers(library, question, words):
    result = ask(library, question)
    assert words in result["answer"] and len(result["answer"].split()) <= 70 and result["nearest"] == []


@pytest.mark.parametrize(
    "question",
    [
        "Who made the boiler's thermostat?",
        "How much is the rent?",
        "xqzv plorp",
        "When is INV-0043 due?",
        "What does the -Q option of the loom do?",
        "?",
        "Wie hoch ist die Kaution?",
    ],
)
def test_what_the_library_does_not_hold_is_declined(library, question):
    result = ask(library, question)
    assert (result["found"], result["answer"], result["citations"]) == (False, "Not found in sources.", [])
    assert result["nearest"]


def test_filters_apply(library):
    assert not ask(library, WHEN, project="tools")["found"]
    assert "no project `attic`" in ask(library, f"{WHEN} project:attic")["warnings"][0]


@pytest.mark.parametrize(
    ("question", "kind", "text"),
    [
        ("How do I bleed a radiator?", "list", FILES["house/boiler.md"].split("\n\n")[-2]),
        ("How do I dismantle the pump?", "list", "\n".join(STEPS)),
        ("How do I restore the photos?", "code", "snap restore --all photos"),
        ("How do I restart the router?", "code", "routerctl --reboot now"),
    ],
)
def test_a_how_to_keeps_its_list_or_code(library, question, kind, text):
    result = ask(library, question)
    block = result["block"]
    assert (block["kind"], block["text"]) == (kind, text) and result["answer"].endswith(": [1]")
    lines = (
        Path(block["source"]).read_text().split("\n")[block["locator"]["start_line"] - 1 : block["locator"]["end_line"]]
    )
    assert text in "\n".join(lines)


@pytest.mark.parametrize(
    ("question", "band", "warned"),
    [
        ("How do I restore the photos?", "HIGH", False),
        ("How do I dismantle the pump?", "MEDIUM", False),
        (WHEN, "LOW", True),
    ],
)
def test_freshness(library, question, band, warned):
    result = ask(library, question)
    assert result["freshness"] == result["citations"][0]["freshness"] == band
    assert any("may be outdated" in warning for warning in result["warnings"]) == warned


def test_documents_that_disagree_are_both_cited(library):
    assert len(ask(library, "When does the choir rehearse?")["citations"]) == 2


def test_under_a_heading_that_asks_the_question_the_answer_is_how_the_section_begins(library):
    result = ask(library, "Why doesn't the kiln have a timer?")
    assert result["answer"].startswith("Each firing is different. [1] It has to be watched by a person. [2]")


def test_markup_is_left_out_of_the_answer_but_not_of_its_quote(library):
    result = ask(library, "What does the -q option of the loom do?")
    assert result["answer"] == "The `-q` option makes weave quiet, as the loom manual explains. [1]"
    assert ":func:`weave`" in result["citations"][0]["quote"]


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("How do I restore the photos from a snapshot with borg?", "borg"),
        ("How do I restore the Photos from a snapshot?", None),
        ("How do I restore the photos with snap?", None),
    ],
)
def test_a_name_that_the_sources_lack_is_pointed_out(library, question, name):
    result = ask(library, question)
    assert result["found"]
    assert result["warnings"] == [f"Nothing cited mentions “{name}”, so this may be about something else."] * bool(name)


@pytest.mark.parametrize(("reranker", "cause"), [("", "is empty"), ("./missing", "does not exist")])
def test_it_does_without_the_cross_encoder_and_says_so(library, configure, reranker, cause):
    configure(f'[model]\nreranker = "{reranker}"')
    result = ask(library, WHEN)
    assert "every March" in result["answer"] and cause in result["warnings"][0]
    assert not ask(library, "How much is the rent?")["found"]
    assert "not reranked" in library.call("search", query=WHEN, rerank=True)["warnings"][0]


@pytest.mark.parametrize(
    ("change", "gap", "notice"),
    [
        ("files SET state = 'queued', stored = 0", "queued", f"{len(FILES)} files are still waiting to be read"),
        ("files SET state = 'processing', stored = 1", "unembedded", f"{len(FILES)} files are not embedded yet"),
        ("roots SET offline = 1", "offline", f"{len(FILES)} files are in a folder that is offline"),
    ],
)
def test_an_incomplete_desk_says_so(library, change, gap, notice):
    library.sql(f"UPDATE {change}")
    try:
        declined, searched = ask(library, "How much is the rent?"), library.call("search", query="rent")
        narrowed = [
            ask(library, "How much is the rent? project:HOUSE"),
            library.call("search", query="a", project="house"),
        ]
        elsewhere = ask(library, "How much is the rent? project:none")
    finally:
        library.sql("UPDATE files SET state = 'processed', stored = 0")
        library.sql("UPDATE roots SET offline = 0")
    assert (declined["answer"], elsewhere["answer"]) == ("Not found in sources so far.", "Not found in sources.")
    assert {result["incomplete"][gap] for result in narrowed} == {sum(name.startswith("house/") for name in FILES)}
    for result in (declined, searched):
        assert result["incomplete"][gap] == len(FILES) and notice in " ".join(result["warnings"])


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Every March the boiler is serviced [1]. It costs 90 euros [1].", "Every March the boiler is serviced. [1]"),
        ("<think>Hm.</think>It is serviced in March. [1] Call a plumber.", "It is serviced in March. [1]"),
        ("The boiler is serviced every April. [1]", None),
        ("The boiler is not serviced in March. [1]", None),
        ("The boiler is serviced before March. [1]", None),
        ("The boiler is serviced every 2 March. [1]", None),
        ("The boiler is serviced in March. [2]", None),
        ("The boiler is serviced in March.", None),
        (500, None),
    ],
)
def test_an_endpoint_words_only_what_the_quotes_back(library, monkeypatch, reply, answer):
    with chat_server(reply) as server:
        settings = Settings(endpoint={"url": server.url, "model": "small"})
        monkeypatch.setattr(stores_of(library), "settings", settings)  # without loading the models again
        result = ask(library, WHEN)
        assert result["answer"] == (answer or "The boiler is serviced every March. [1]")
        assert result["worded_by"] == (answer and "small")
        assert any("quoted instead" in warning for warning in result["warnings"]) == (not answer)
        server.requests.clear()
        assert not ask(library, "How much is the rent?")["found"] and not server.requests


def test_an_empty_desk_says_what_to_do(desk):
    result = ask(desk, WHEN)
    assert not result["found"] and "library is empty" in result["warnings"][0]


def test_the_printed_answer(library):
    shown = library.cli("ask", "How do I bleed a radiator?").stdout
    assert shown.startswith("To bleed a radiator: [1]\n\n    1. Turn the heating off.\n")
    assert "[1] desk/inbox/library/house/boiler.md:14  Radiators" in shown and "freshness LOW" in shown


def test_a_date_in_a_files_name_follows_a_rename(desk):
    desk.fill({"Meeting 2024-03-15.md": "The boiler hums.", "2024-03-15 own.md": dated(1, "The pump drips.")})
    folder = desk.root / "inbox/library"

    def dates():
        facts = [desk.hits(word, mode="keyword")[0]["metadata"] for word in ("boiler", "pump")]
        return [(each["source_date"], each["date_is_guess"]) for each in facts]

    own = (str(date.today() - timedelta(days=1)), False)
    assert dates() == [("2024-03-15", False), own]
    os.utime(folder / "Meeting 2024-03-15.md", (0, datetime(2022, 5, 4, 12).timestamp()))
    (folder / "Meeting 2024-03-15.md").rename(folder / "Meeting.md")
    (folder / "2024-03-15 own.md").rename(folder / "2023-01-01 own.md")
    desk.run_once()
    assert dates() == [("2022-05-04", True), own] and len(desk.events("moved")) == 2
