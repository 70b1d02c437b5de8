"""Decisions in meeting notes and prose, in English and German."""

import pytest
from document_maker import read
from dropdesk.handlers.library.decisions import extractor
from dropdesk.handlers.library.decisions.extractor import find_decisions


@pytest.fixture
def found(tmp_path):
    return lambda text, name="notes.md": find_decisions(read(tmp_path / name, text)).decisions


@pytest.mark.parametrize(
    ("line", "confidence"),
    [
        ("We decided to move the office.", 0.8),
        ("It was decided that the office moves.", 0.8),
        ("We decided on the smaller office.", 0.75),
        ("We agreed to move the office.", 0.75),
        ("The board approved the new lease.", 0.75),
        ("We chose the smaller office.", 0.7),
        ("We will use the attic for storage.", 0.7),
        ("Going forward, the door stays shut.", 0.6),
        ("Wir haben beschlossen, das Büro zu verlegen.", 0.8),
        ("Wir haben uns für das kleine Büro entschieden.", 0.8),
        ("Der Vorstand beschließt, das Büro zu verlegen.", 0.8),
        ("Es wurde vereinbart, dass die Tür zu bleibt.", 0.75),
        ("Ab sofort bleibt die Tür zu.", 0.6),
    ],
)
def test_a_sentence_that_reports_a_decision(found, line, confidence):
    decisions = found(f"# Meeting\n\nIt rained. {line} Then came lunch.")
    assert [(each.statement, each.confidence) for each in decisions] == [(line, confidence)]
    assert "It rained." in decisions[0].context


@pytest.mark.parametrize(
    ("label", "confidence"),
    [
        ("Decision: ", 0.9),
        ("- **Decision:** ", 0.9),
        ("**Decision**: ", 0.9),
        ("1. DECISION – ", 0.9),
        ("[DECISION] ", 0.9),
        ("✅ Decided: ", 0.9),
        ("RESOLVED: ", 0.9),
        ("Rent is up. Decision: ", 0.9),
        ("Decision:\n", 0.9),
        ("Agreed: ", 0.85),
        ("Beschluss 3/2024: ", 0.9),
        ("Beschluss (einstimmig): ", 0.9),
        ("Entscheidung: ", 0.9),
        ("Vereinbart: ", 0.85),
        ("## Decision\n\n", 0.95),
    ],
)
def test_a_label(found, label, confidence):
    decisions = found(f"# Office\n\nIt rained.\n\n{label}Move to the attic.\nAction: pack the boxes.")
    assert [(each.statement, each.confidence) for each in decisions] == [("Move to the attic.", confidence)]


@pytest.mark.parametrize(
    "line",
    [
        "We have not decided where to move.",
        "Have we decided to move the office?",
        "If we decided to move, it would cost more.",
        "We need to decide on the office.",
        "Decision: none",
        "Decision: no decision was taken",
        "Decision: yes",
        "Decision makers: the whole board",
        "We agreed with her view of the rent.",
        "Es wurde noch nicht entschieden, wohin wir ziehen.",
        "Wir haben nichts beschlossen.",
        "```\nDecision: move to the attic\n```",
        "## Decisions\n\nNone this week.",
    ],
)
def test_what_is_no_decision(found, line):
    assert found(f"# Meeting\n\n{line}") == []


def test_each_entry_under_decisions_is_one_with_the_date_of_its_meeting(found):
    decisions = found(
        "# Weekly sync\n\n## 2024-03-12\n\n### Decisions\n\n- Use Postgres as the database\n  - from April\n"
        "- Invoices must be signed (proposed)\n\n### Action items\n\n- Order the server soon\n\n"
        "## 2024-03-05\n\nDecisions:\n- Reviews are on Mondays\n- Buy more coffee\n\nLunch was good today."
    )
    assert [(each.statement, each.date, each.type, each.stated.status) for each in decisions] == [
        ("Use Postgres as the database\nfrom April", "2024-03-12", "technology", None),
        ("Invoices must be signed (proposed)", "2024-03-12", "policy", "proposed"),
        ("Reviews are on Mondays", "2024-03-05", "process", None),
        ("Buy more coffee", "2024-03-05", None, None),
    ]


def test_german_minutes_in_plain_text(found):
    decisions = found(
        "Protokoll der Vorstandssitzung\nDatum: 05.03.2024\nAnwesend: der Vorstand\n\nTOP 1 Beitrag\n"
        "Beschluss: Der Beitrag steigt auf 40 Euro\nim Jahr.\nBegründung: Die Miete steigt.\nTOP 2 Fest\n"
        "Beschluss: Das Fest ist im Juni.\nTOP 3 Dach\nBeschluss: Vertagt auf die nächste Sitzung.\n",
        "protokoll.txt",
    )
    assert [(each.statement, each.has_rationale, each.stated.status) for each in decisions] == [
        ("Der Beitrag steigt auf 40 Euro im Jahr.", True, None),
        ("Das Fest ist im Juni.", False, None),
        ("Vertagt auf die nächste Sitzung.", False, "proposed"),
    ]
    assert {each.date for each in decisions} == {"2024-03-05"}


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("log.md", "| Date | Decision | Status |\n|-|-|-|\n| 2024-03-05 | Move to the attic | Rejected |"),
        ("log.csv", "Datum;Beschluss;Status\n05.03.2024;Move to the attic;abgelehnt\n06.03.2024;ja;offen\n"),
        (
            "log.md",
            "| Decision | Why | Date | Status |\n|-|-|-|-|\n| Move to the attic | Rent | 2024-03-05 | Dropped |",
        ),
    ],
)
def test_a_table_of_decisions(found, name, table):
    rows = [(each.statement, each.date, each.stated.status) for each in found(table, name)]
    assert rows == [("Move to the attic", "2024-03-05", "obsolete")]


def test_minutes_whose_rows_are_marked_by_kind(found):
    rows = "| Nr. | Art | Inhalt |\n|-|-|-|\n| 1 | I | Die Miete ist gestiegen |\n| 2 | B | Wir ziehen im Mai um |"
    assert [each.statement for each in found(f"# Protokoll\n\n{rows}")] == ["Wir ziehen im Mai um"]


def test_a_mail_gives_its_date_and_not_what_it_quotes(found):
    mail = "From: a@example.org\nSubject: Office\nDate: 5 Mar 2024 10:00 +0000\n\nWe agreed to stay put.\n\n"
    decisions = found(mail + "> We decided to move out.\n", "a.eml")
    assert [(each.statement, each.date) for each in decisions] == [("We agreed to stay put.", "2024-03-05")]


def test_a_decision_repeated_in_a_summary_is_one(found):
    assert len(found("# Meeting\n\nDecision: Move to the attic.\n\n## Decisions\n\n- Move to the attic\n")) == 1


def test_a_paper_or_a_manual_describes_and_does_not_decide(found):
    paper = "# Sleep\n\n## Abstract\n\nOn sleep.\n\n## Methods\n\nWe decided to exclude infants.\n\n## Results\n\nGood."
    manual = (
        "# Guide\n\n" + "This option sets the width of the page.\n\n" * 400 + "We will use a list for this example."
    )
    assert found(paper) == found(manual) == []


@pytest.mark.parametrize(("limit", "value"), [("MAX_DECISIONS", 1), ("MAX_CHARACTERS", 30)])
def test_a_cut_off_is_reported(tmp_path, monkeypatch, limit, value):
    monkeypatch.setattr(extractor, limit, value)
    findings = find_decisions(read(tmp_path / "a.md", "Decision: Move to the attic.\n\nDecision: Paint the door."))
    assert [each.statement for each in findings.decisions] == ["Move to the attic."]
    assert "Split it" in findings.warnings[0]


def test_the_options_that_a_program_accepts_are_no_decision(found):
    assert not found("# The driver\n\nAccepted options:\n\n- depth, in bits per pixel")
    assert found("# The driver\n\nAccepted option: a depth of eight bits per pixel")
