"""Decision records in their common styles and formats."""

import pytest
from document_maker import docx, paragraph, read
from dropdesk.handlers.library.decisions.extractor import find_decisions
from hypothesis import given
from hypothesis import strategies as st
from pdf_maker import make_pdf

STATEMENT = "We will keep orders in one queue."
BODY = f"\n\n## Context\n\nOrders get lost.\n\n## Decision\n\n{STATEMENT}\n\n## Consequences\n\nOne more server.\n"


@pytest.fixture
def only(tmp_path):
    def only(content, name="record.md"):
        (found,) = find_decisions(read(tmp_path / name, content)).decisions
        return found

    return only


def status(found):
    return found.stated.status or "decided"


def test_a_nygard_record_gives_every_field(only):
    found = only(f"# 7. One queue\n\nDate: 2024-03-05\n\n## Status\n\nAccepted{BODY}")
    assert (found.statement, found.context, found.date) == (STATEMENT, "Orders get lost.", "2024-03-05")
    assert (status(found), found.type, found.confidence, found.number) == ("decided", "architecture", 0.95, "7")


@pytest.mark.parametrize(
    "head",
    [
        "---\nstatus: proposed\ndate: 2024-03-05\n---\n# Queue",
        "+++\nstatus = 'Draft'\ndate = 2024-03-05\n+++\n# Queue",
        "# Queue\n\n* Status: proposed <!-- accepted | rejected -->\n* Deciders: the team\n* Date: 2024-03-05",
        "# Queue\n\n**Status:** 🟡 Proposed  \n**Date:** March 5, 2024",
        "# Queue\n\n**Status**: Under review | **Date**: 5 March 2024",
        "# Queue\n\n> **Date:** 2024-03-05 · **Status:** pending",
        "# Queue\n\n| | |\n|---|---|\n| **Status** | Proposed |\n| Date | 2024-03-05 |",
        "# Queue\n\n| Status | Proposed |\n|---|---|\n| Date | 2024/03/05 |",
        "# Queue\n\n| Date | Authors | Status |\n|---|---|---|\n| 2024-03-05 | the team | Proposed |",
        "# Queue\n\n| Status | Date |\n|---|---|\n| Proposed | 2024-03-05 |",
        "# Queue\n\n## Status\n\n| Status | Date |\n|---|---|\n| Proposed | 2024-03-05 |",
        "# Queue\n\n## Date\n\n2024-03-05\n\n## 1. Status\n\n_Proposed_",
        "# Queue\n\n## Status: Proposed (2024-03-05)",
        "# Queue\n\n### Status\n\nProposed on 5 Mar 2024",
        "# Queue\n\n## Status\n\nDate: 2024-03-05\nStatus: Proposed",
        "# Queue\n\n## Changelog\n\n- 2024-06-01: accepted by some\n- 2024-03-05: first\n\n## Status\n\nDRAFT",
        "# Queue\n\n## Changelog\n\n- 21/06/2024: more\n- 05/03/2024: first\n\n## Status\n\nProposed",
        "# Queue\n\n## Changelog\n\n- 06/21/2024: more\n- 03/05/2024: first\n\n## Status\n\nProposed",
        "# Queue\n\n2024-03-05\n\n## Status\n\n- [x] Proposed\n- [ ] Accepted\n- [ ] Superseded",
        "# Queue\n\n![](https://badges.example/badge/status-proposed-yellow)\n\nDate: 2024-03-05",
        "# ADR-3: Queue [Draft]\n\nCreated: 2024-03-05\nLast updated: 2025-01-01",
        "---\nstatus: proposed\ndecided: 2024-03-05\n---\n# Weekly sync of orders",
        "# Queue\n\n:Status: Proposed\n:Date: 2024-03-05\n:Participants: the team",
        "# Queue\n\n| Field | Value |\n|-|-|\n| Status | Proposed |\n| Date | 2024-03-05 |\n| Superseded by | — |",
        "# Queue\n\n- Status: Proposed\n- Decided: 2024-03-05\n- Superseded by:\n- Tags: orders",
        "# Warteschlange\n\n**Datum:** 05.03.2024 · **Status:** Vorgeschlagen",
    ],
)
def test_status_and_date_are_found_however_they_are_set_out(only, head):
    found = only(head + BODY)
    assert (found.statement, status(found), found.date) == (STATEMENT, "proposed", "2024-03-05")
    assert not found.stated.successors


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Accepted, not implemented", "decided"),
        ("Not implemented", "proposed"),
        ("Not yet accepted", "proposed"),
        ("Not accepted", "obsolete"),
        ("This proposal was accepted.", "decided"),
        ("Proposal", "proposed"),
        ("~~Accepted~~ Deprecated", "obsolete"),
        ("Proposed → Accepted", "decided"),
        ("- 2024-01-09: Accepted\n- 2023-12-01: Proposed", "decided"),
        ("Accepted\n\nDeprecated in May", "obsolete"),
        ("Accepted. The draft of the other team was rejected.", "decided"),
        ("Accepted\n\nAmended by [9. Rejected orders](0009-rejected.md)", "decided"),
        ("Accepted, partially superseded by [ADR 9](0009.md)", "decided"),
        ("Partly superseded by ADR-9", "decided"),
        ("Superseded in part by ADR-9", "decided"),
        ("Accepted; may be superseded by ADR-9", "decided"),
        ("Accepted. ADR-2 is superseded by this one.", "decided"),
        ("Accepted\n\nSupersedes [2. Draft mode](0002-draft.md)", "decided"),
        ("Accepted\n\nSuperseded by: none", "decided"),
        ("Accepted\n\nSuperseded by: —", "decided"),
        ("Proposed | Accepted | Deprecated | Superseded", "decided"),
        ("Proposed | **Rejected** | Accepted | Superseded", "obsolete"),
        ("Superseded", "superseded"),
        ("Withdrawn", "obsolete"),
        ("Abgelehnt", "obsolete"),
        ("Angenommen, ersetzt ADR-2", "decided"),
        ("Ersetzt", "superseded"),
    ],
)
def test_words_for_a_status(only, words, expected):
    assert status(only(f"# Queue\n\n## Status\n\n{words}{BODY}")) == expected


@pytest.mark.parametrize(
    ("head", "target", "number"),
    [
        ("## Status\n\nSuperceded by [9. Two queues](0009-two.md)", "0009-two.md", "9"),
        ("## Status\n\nAccepted\n\nSuperseded on 2024-05-01 by\n[Two](./0009-two.md#top)", "./0009-two.md", "9"),
        ("## Status\n\nSuperseded. See [the next][n].\n\n[n]: ../two%20queues.md", "../two queues.md", ""),
        ("## Status\n\nDeprecated, replaced by ADR-0009", "", "9"),
        ("## Status\n\nDeprecated in favour of ADR 9", "", "9"),
        ("## Status\n\nSupersedes [1](0001-a.md)\nSuperseded by [9](0009-b.md)", "0009-b.md", "9"),
        ("## Status\n\n[Superseded by ADR 9](0009-b.md)", "0009-b.md", "9"),
        ("Status: superseded by 0009", "", "9"),
        ("Status: SUPERSEDED (by [[two queues]])", "two queues", ""),
        ("- Status: superseded by 20240501-use-two-queues", "20240501-use-two-queues", ""),
        ("- Status: accepted\n- Superseded by: [ADR-9](adr-9.md)", "adr-9.md", "9"),
        ("| Status | Superseded |\n|-|-|\n| Superseded by | ADR-009 |", "", "9"),
        ("> **Note:** This ADR has been superseded by [ADR 9](nine.md).\n\nStatus: accepted", "nine.md", "9"),
        ("Status: Ersetzt durch ADR-0009", "", "9"),
        ("Status: wurde durch [ADR-9](neun.md) abgelöst", "neun.md", "9"),
    ],
)
def test_ways_to_name_a_successor(only, head, target, number):
    stated = only(f"# Queue\n\n{head}{BODY}").stated
    assert (stated.status, [each[1:] for each in stated.successors]) == ("superseded", [(target, number)])


def test_front_matter_names_both_neighbours(only):
    stated = only(f"---\nstatus: accepted\nsuperseded_by: 12\nsupersedes: [ADR-1, ADR-2]\n---\n# Q{BODY}").stated
    assert [[each.number for each in side] for side in (stated.successors, stated.predecessors)] == [
        ["12"],
        ["1", "2"],
    ]


def test_what_the_body_replaces_is_not_the_record(only):
    found = only(f"# Q\n\nStatus: accepted{BODY}\nThe old call is\nreplaced by :meth:`send`.\n\nReplaced by: a timer")
    assert status(found) == "decided"


def test_replacing_a_part_replaces_no_record(only):
    assert not only(f"# Q\n\nStatus: accepted. Supersedes the retry rule of ADR-2.{BODY}").stated.predecessors


def test_madr_gives_the_chosen_option_and_no_status_of_an_option_or_example(only):
    found = only(
        "# Pick a queue\n\n## Context and Problem Statement\n\nWhich?\n\n## Decision Drivers\n\n* cost\n\n"
        '## Considered Options\n\n* Files\n\n## Decision Outcome\n\nChosen option: "Files", because they are cheap.\n\n'
        "### Consequences\n\n* Good, because simple\n\n## Pros and Cons of the Options\n\n### Broker\n\n"
        "Status: rejected\n\n```\nstatus: on hold\n```\n"
    )
    assert (found.statement, status(found)) == ('Chosen option: "Files", because they are cheap.', "decided")


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_a_y_statement_is_a_record(only, gap):
    clauses = ["In the context of the shop,", "facing lost orders,", "we decided for one queue", "to achieve order."]
    found = only("# Queue\n\n" + gap.join(clauses) + "\n\nMore follows here.")
    assert (found.statement.split(), found.is_record) == (" ".join(clauses).split(), True)


def test_a_german_record(only):
    found = only(
        "# ADR-004: Warteschlange\n\nDatum: 5. März 2024\n\n## Status\n\nAkzeptiert\n\n## Kontext\n\nEs geht viel "
        "verloren.\n\n## Entscheidung\n\nWir nutzen eine Warteschlange.\n\n## Konsequenzen\n\nEin Server mehr."
    )
    assert (found.statement, found.date, found.number) == ("Wir nutzen eine Warteschlange.", "2024-03-05", "4")


LINES = ["ADR 7: One queue", "Date: 2024-03-05", "Status", "Rejected", "Context", "Orders get lost.", "Decision"]
LINES += [STATEMENT, "Consequences", "One more server."]
NAMES = ("Status", "Context", "Decision", "Consequences")


def marked(heading):
    return "\n\n".join(heading(line) if line in NAMES else line for line in LINES)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\n".join(LINES)),
        ("a.txt", marked(str.upper)),
        ("a.md", marked(lambda name: f"**{name}**")),
        ("a.md", marked(lambda name: f"# {name}")),
        ("a.md", marked(lambda name: f"{name}:").replace(":\n\n", ": ")),
        ("a.md", marked(lambda name: f"**{name}**").replace("**\n\n", "** ")),
        ("a.md", marked(lambda name: f"##{name}")),
        ("a.org", marked(lambda name: f"* {name}")),
        ("a.rst", marked(lambda name: f"{name}\n{'-' * len(name)}")),
        ("a.adoc", "= " + marked(lambda name: f"== {name}")),
        ("a.html", "".join(f"<h2>{line}</h2>" if line in NAMES else f"<p>{line}</p>" for line in LINES)),
        ("a.eml", "From: a@example.org\nSubject: ADR 7\nDate: 5 Mar 2024 10:00 +0000\n\n" + marked(str)),
        ("a.pdf", make_pdf([marked(lambda name: f"# {name}")])),
        ("a.docx", None),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 8 else "",
)
def test_a_record_reads_the_same_in_every_format(only, tmp_path, name, content):
    if content is None:
        docx(tmp_path / name, "".join(map(paragraph, LINES)))
    found = only(content, name)
    assert (found.statement, status(found), found.date, found.number) == (STATEMENT, "obsolete", "2024-03-05", "7")


def test_a_log_has_a_record_under_each_heading(tmp_path):
    log = (
        "# Decisions\n\n## D-001: Files\n\n- **Date:** 2024-01-02\n- **Status:** Superseded by D-002\n"
        "- **Decision:** Keep orders in files.\n- **Consequences:** Slow.\n\n"
        "## D-002: Queue\n\n### Status\n\nAccepted\n\n### Decision\n\nKeep orders in a queue.\n"
    )
    found = find_decisions(read(tmp_path / "log.md", log)).decisions
    assert [(each.number, each.statement, status(each), each.date) for each in found] == [
        ("1", "Keep orders in files.", "superseded", "2024-01-02"),
        ("2", "Keep orders in a queue.", "decided", None),
    ]


def test_the_parts_of_one_decision_are_not_a_log(only):
    parts = "".join(f"### Decision {n}: Part {n}\n\nDecision: do thing number {n}.\n\n" for n in (1, 2))
    found = only(f"# ADR 4: Queue\n\n## Status\n\nProposed\n\n## Decision\n\n{parts}")
    assert status(found) == "proposed"
    assert "thing number 2" in found.statement


def test_a_long_section_is_cut_but_keeps_the_commitment(only):
    lead = "\n\n".join(["Some more thoughts on queues and their many uses."] * 40)
    found = only(f"# Q\n\nStatus: accepted\n\n## Decision\n\n![plan](p.png)\n\n```\ncode\n```\n\n{lead}\n\n{STATEMENT}")
    assert found.statement.startswith("Some more")
    assert found.statement.endswith(STATEMENT)
    assert len(found.statement.split()) <= 150


def test_a_record_with_no_decision_yet_is_proposed(only):
    found = only("# ADR 4: Pick a queue\n\n## Context\n\nOrders get lost.\n\n## Decision\n\nTBD\n")
    assert (found.statement, status(found)) == ("ADR 4: Pick a queue", "proposed")


def test_a_date_that_could_be_two_is_not_guessed(only):
    assert only(f"# Queue\n\nDate: 03/05/2024\n\nStatus: accepted{BODY}").date is None


@pytest.mark.parametrize(
    "text",
    [
        "# {short title}\n\n* Status: {proposed | rejected | accepted}\n\n## Context\n\n{…}\n\n## Decision Outcome\n\n"
        'Chosen option: "{title of option 1}", because {justification}.',
        "# Title\n\n## Status\n\nProposed, accepted, rejected, or superseded?\n\n## Decision\n\nWhat do we change?",
        "# Architecture decision records\n\n| ADR | Decision | Status |\n|-|-|-|\n| [1](1.md) | Use a queue | Done |",
        "# Project\n\n## Status\n\nActive\n\n## Background\n\nIt sorts mail and does so quickly.",
        "# 4. Archives\n\nThis page covers the old archive tool.\n\nSuperseded by [the new tool](new.md).",
        "# Trees\n\n## Decision trees\n\nA decision tree splits the data again and again.",
    ],
)
def test_templates_indexes_and_other_pages_are_no_records(tmp_path, text):
    assert find_decisions(read(tmp_path / "a.md", text)).decisions == []


PIECES = [
    "# ",
    "## ",
    "Decision",
    "Status",
    ":",
    " ",
    "\n",
    "\n\n",
    "- ",
    "|",
    "|-|-|",
    "ADR 1",
    "superseded by ",
    "**",
]
PIECES += ["[a](b.md)", "we decided to go on ", "Meeting", "Decisions", "2024-01-02", "<!--", "Context", "Agreed: "]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_gives_bounded_statements_within_the_document(tmp_path, text):
    document = read(tmp_path / "a.md", f"{text}\n\nend")
    for found in find_decisions(document).decisions:
        assert 0 < len(found.statement.split()) <= 150
        assert 0 <= found.extent[0] <= found.at < found.extent[1] <= len(document.text)
