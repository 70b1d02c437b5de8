"""Records and minutes that follow none of the usual templates."""

import pytest
from document_maker import read
from dropdesk.handlers.library.decisions.extractor import find_decisions

STATEMENT = "Orders go into one queue."
CONTEXT = "\n\n## Context\n\nOrders get lost, and nobody knows quite why."
BODY = f"{CONTEXT}\n\n## Decision\n\n{STATEMENT}\n"


@pytest.fixture
def found(tmp_path):
    return lambda text, name="a.md": find_decisions(read(tmp_path / name, text)).decisions


@pytest.mark.parametrize(
    "head",
    [
        "## Changelog\n\n* 2024 Mar 15: first\n* 2024 Jun 1: more",
        "Date: Fri Mar 15 09:30:00 CET 2024",
        "Date: 2024‑03‑15",
        "Date: 2024 03 15",
        "Date: ~~2023-01-01~~ 2024-03-15",
        "Date approved: 2024-03-15",
        "Notiert am / Entscheidungsdatum: 15.03.2024",
        "Decision taken on 15 March 2024",
        "![](https://badges.example/badge/date-2024--03--15-blue)",
        "![](https://badges.example/badge/Date-15_Mar_2024-blue)",
        "<table>\n<tr><th>Date</th><td><b>2024-03-15</b></td></tr>\n</table>",
        "| Version | Date | Change |\n|-|-|-|\n| 2 | 2024-06-01 | more |\n| 1 | 2024-03-15 | first |",
    ],
)
def test_ways_to_give_a_date(found, head):
    assert [each.date for each in found(f"# Queue\n\n{head}{BODY}")] == ["2024-03-15"]


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("\n\nStatus: provisional", "proposed"),
        ("\n\nStatus: denied", "obsolete"),
        ("\n\nStatus: [Rejected](votes.md)", "obsolete"),
        ("\n\nStatus: accepted, then withdrawn", "obsolete"),
        ("\n\nStatus: accepted (deprecated since the move)", "obsolete"),
        ("\n\nStatus: proposed, approved on 2024-03-15", "decided"),
        ("\n\nStatus: proposed (accepted on merge)", "proposed"),
        ("\n\n## Status\n\nAccepted\n\nRejected alternatives follow.", "decided"),
        ("\n\nStatus: accepted, superseded by ADR 9 regarding retries", "decided"),
        ("\n\n- Status: accepted\n- The retry and timeout rules: superseded by [ADR 9](9.md)", "decided"),
        ("\n\n> This decision is deprecated.\n\nStatus: accepted", "obsolete"),
        ("\n\n> **Withdrawn.** Nobody needs it.", "obsolete"),
        ('\n\n!!! warning "Deprecated"', "obsolete"),
        ("\n\n:::danger Rejected!\n\nAsk why.\n\n:::\n\nStatus: draft", "obsolete"),
        ("\n\nStatus: accepted\n\nAn order is one of:\n\n- OPEN\n- CANCELLED", "decided"),
        ('\n\n<img src="https://badges.example/badge/status-rejected-red">', "obsolete"),
        (" - DEPRECATED", "obsolete"),
        (": [rejected] for now", "obsolete"),
        (" (superseded by ADR 9)", "superseded"),
    ],
)
def test_ways_to_give_a_status(found, head, expected):
    assert [each.stated.status for each in found(f"# Queue{head}{BODY}")] == [expected]


@pytest.mark.parametrize(
    ("remark", "expected"),
    [
        ("This ADR is deprecated, as the shop has closed.", "obsolete"),
        ("This ADR was superseded by [ADR 9](9.md).", "superseded"),
        ("This decision was rejected by the first team that we asked.", "decided"),
    ],
)
def test_a_remark_at_the_end_counts_if_it_names_the_record(found, remark, expected):
    (record,) = found(f"# Queue\n\nStatus: accepted{BODY}\n## Afterwards\n\n{remark}")
    assert record.stated.status == expected


@pytest.mark.parametrize(
    ("words", "targets"),
    [
        ('Superseded by [Bus]({{< relref "bus.md" >}})', ["bus.md"]),
        ("Superseded by [Bus]({% link bus.md %})", ["bus.md"]),
        ("Superseded by [Bus [again]](bus.md)", ["bus.md"]),
        ("Superseded by `the bus`_\n\n.. _the bus: bus.rst", ["bus.rst"]),
        ("Supersed by [Bus](bus.md)", ["bus.md"]),
        ("Überholt, siehe [Bus](bus.md)", ["bus.md"]),
        ("Superseded. See also [Naming](naming.md).", []),
    ],
)
def test_ways_to_link_a_successor(found, words, targets):
    (record,) = found(f"# Queue\n\n## Status\n\n{words}{BODY}")
    assert (record.stated.status, [each.target for each in record.stated.successors]) == ("superseded", targets)


def test_asciidoc_attributes(found):
    head = "= Queue\n:revdate: 2024-03-15\n:adr-status: Superseded\n:adr-superseded-by: xref:bus.adoc[Bus]"
    (record,) = found(head + BODY.replace("#", "="), "a.adoc")
    assert (record.date, record.stated.successors[0].target) == ("2024-03-15", "bus.adoc")


@pytest.mark.parametrize("heading", ["The solution", "Decision / Solution", "Design", "Preferred option", "What"])
def test_the_decision_under_another_heading(found, heading):
    (record,) = found(f"# ADR 3: Queue\n\nStatus: accepted{CONTEXT}\n\n## {heading}\n\n{STATEMENT}")
    assert record.statement == STATEMENT


@pytest.mark.parametrize(
    "text",
    [
        "# ADR 3: Queue",
        "# SHOP-ADR-WEB-3: Queue\n\nStatus: draft",
        "# Queue\n\n| | |\n|-|-|\n| Status | Draft |\n| Supersedes | N/A |\n| Superseded by | N/A |",
        "# ADR 3: Queue\n\n## Changelog\n\n* 2024-03-15: the very first draft of it\n\n## Thoughts",
        "# ADR 3: Queue\n\nThis proposal has been superseded by [ADR 9](9.md).",
    ],
)
def test_a_record_without_the_usual_sections(found, text):
    assert [(each.statement, each.is_record) for each in found(f"{text}\n\n{STATEMENT}")] == [(STATEMENT, True)]


@pytest.mark.parametrize(
    ("text", "words", "status"),
    [
        ("The clerk moved to sell the van. It was seconded. The motion carried.", "sell the van", "decided"),
        ("The clerk moved to sell the van.\n\nThe motion did not pass.", "sell the van", "obsolete"),
        ("Motion: Sell the old van.\n\nThe motion passed 4-1.", "Sell the old van", "decided"),
        ("Es wird beantragt, den Bus zu verkaufen. Der Antrag wird einstimmig angenommen.", "den Bus", "decided"),
        ("Antrag: Der Bus wird verkauft.\n\nErgebnis: abgelehnt", "Bus wird verkauft", "obsolete"),
        ("Beschluss: Der Bus wird verkauft.\n\nDer Antrag wurde einstimmig angenommen.", "Bus wird", "decided"),
        ("It was put, and adopted unanimously, that the van be sold.", "van be sold", "decided"),
    ],
)
def test_a_vote_settles_the_motion_before_it(found, text, words, status):
    (decision,) = found(f"# Minutes\n\n{text}")
    assert (words in decision.statement, decision.stated.status or "decided") == (True, status)


@pytest.mark.parametrize(
    "text",
    [
        "Die Kasse regt an, den Verkauf im Mai beschließen zu lassen.",
        "Die Runde trifft sich erneut, um den Verkauf zu beschließen.",
        "The clerk moved to sell the van.\n\n## Next item\n\nThe motion failed.",
    ],
)
def test_what_is_yet_to_be_voted_on_is_no_decision(found, text):
    assert found(f"# Minutes\n\n{text}") == []
