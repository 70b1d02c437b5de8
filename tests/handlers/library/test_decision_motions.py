"""Motions and proposals in minutes, and what became of them."""

import pytest
from document_maker import read
from dropdesk.handlers.library.decisions.extractor import find_decisions

TALK = "\n\n".join(["Ada asked about the cost.", "Bo proposed to wait a year.", "Cy had doubts."] * 4)


@pytest.fixture
def found(tmp_path):
    def find(text, title="# Minutes", name="a.md"):
        decisions = find_decisions(read(tmp_path / name, f"{title}\n\n{text}")).decisions
        return [(each.statement, each.stated.status or "decided") for each in decisions]

    return find


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("Proposal 3a: Sell the van. APPROVED", "decided"),
        ("Proposal 3a: Sell the van APPROVED", "decided"),
        ("- **Proposal 3a:** Sell the van – **not approved**", "obsolete"),
        ("Proposal 3a: Sell the van if it fails its test. NOT APPROVED (2-5)", "obsolete"),
        ("Proposal 3a: Sell the van (withdrawn)", "obsolete"),
        ("Proposal 3a: Sell the van\nTABLED", "proposed"),
        ("Proposal 3a: Sell the van.", "proposed"),
        ("Proposal 3a: Shall we sell the van? APPROVED", "decided"),
        ("### Proposal 2: Sell the van\n\nIt is old.\n\n#### Vote\n\n**Carried**", "decided"),
        (f"Proposal: Sell the van.\n\n{TALK}\n\nThis proposal was approved by majority vote.", "decided"),
        ("Proposal: Sell the van.\n\nThe proposal failed to mention the tyres.", "proposed"),
        ("Proposal: Sell the van.\n\nThe proposal will be approved in May, if it is approved at all.", "proposed"),
        ("Proposal: Sell the van.\n\nThe proposal names an approved dealer.", "proposed"),
        ("Motion No. 4. Sell the van.\n\n- Moved by: Ada\n- Seconded by: Bo\n- Result: FAILED", "obsolete"),
        ("Motion to sell the van. Moved by Ada, seconded by Bo. Carried.", "decided"),
        ("Ada moved, and Bo seconded, to sell the van, which passed unanimously.", "decided"),
        ("Ada moved to sell the van. The motion died for lack of a second.", "obsolete"),
        ("Ada moved to sell the van.\n\n- Ayes: 2\n- Nays: 5", "obsolete"),
        ("Ada moved to sell the van.\n\nVote: 5-4\n\nThe motion failed, since it needed two thirds.", "obsolete"),
        ("Proposal 1: Sell the van.\n\nAda moved to approve, Bo seconded. All in favour.", "decided"),
        ("The motion to sell the van was defeated.", "obsolete"),
        ("Motion: Sell the van.\n\nThe motion passed. Cy was away.\n\nAda declared the motion PASSED.", "decided"),
        ("## Van keeper\n\nAda stands.\n\nElected unanimously (11)", "decided"),
        ("Resolved to sell the van", "decided"),
        ("- Beschlussvorlage: Der Van wird verkauft.\n- Beschluss: 2/7/0", "obsolete"),
        ("- Sell the van: APPROVED", "decided"),
        ("| No. | Matter | Result |\n|-|-|-|\n| 1 | Sell the van | REJECTED |", "obsolete"),
        ("## Sell the van\n\nProposed by: Ada\n\nUnanimously approved.", "decided"),
        (
            "### 2nd Order of business\n\nSell the van.\n\n- Vote: 3 for, 0 opposed\n- Resolution: Vote passed",
            "decided",
        ),
        ("- Rent\n  - It is up.\n- Sell the van\n  - Ada knows a buyer.\n  - Approved 5-0", "decided"),
        ("Antrag 2: Der Van wird verkauft. ANGENOMMEN", "decided"),
        ("Antrag A3 – Van verkaufen\n\nAbstimmung: 3 Ja, 9 Nein, 1 Enthaltung", "obsolete"),
        (
            "**Antrag**\n\nDer Van wird verkauft.\n\n**Ja: 16**\n**Nein: 0**\nDer Antrag ist **angenommen**.",
            "decided",
        ),
        ("Antrag: Der Van wird verkauft.\n\nBeschluss: einstimmig angenommen", "decided"),
        ("Antrag: Der Van wird verkauft.\n\nDie Versammlung lehnt den Antrag ab.", "obsolete"),
        ("Antrag: Der Van wird verkauft.\n\nDer Antrag wird zurückgezogen.", "obsolete"),
        ("Antrag: Der Van wird verkauft.\n\nDer Antrag kann im Mai angenommen werden.", "proposed"),
        ("Der Verkauf des Van wird mit 7 zu 2 Stimmen genehmigt.", "decided"),
        ("## TOP 4 Verkauf des Van\n\nEr ist alt.\n\nAbstimmung: einstimmig", "decided"),
    ],
)
def test_a_motion_is_one_decision_with_the_status_of_its_outcome(found, text, status):
    assert [("van" in statement.lower(), own) for statement, own in found(text)] == [(True, status)]


@pytest.mark.parametrize(("name", "between"), [("a.md", "\n"), ("a.txt", "\n"), ("a.txt", " "), ("a.md", "\n\n")])
def test_each_of_several_proposals_keeps_its_own_outcome(found, name, between):
    lines = ["Proposal 1: Sell the van APPROVED", "Proposal 2: Buy a boat", "Proposal 3: Paint the hall REJECTED"]
    expected = list(zip(lines, ("decided", "proposed", "obsolete"), strict=True))
    assert found(between.join(lines), "Minutes", name) == expected


def test_an_amendment_is_voted_on_before_its_motion(found):
    text = "Ada moved to sell the van. Bo moved to amend the price. The amendment failed. The motion carried."
    assert found(text) == [
        ("Ada moved to sell the van.\nThe motion carried.", "decided"),
        ("Bo moved to amend the price.\nThe amendment failed.", "obsolete"),
    ]


def test_outside_minutes_a_proposal_needs_a_label_and_an_outcome(found):
    assert found("Proposal 1: Sell the van.\n\nApproved 5-0.", "# Van")[0][1] == "decided"
    assert found("Proposal 1: Sell the van.", "# Van") == found("Sell the van: APPROVED", "# Van") == []


@pytest.mark.parametrize(
    "text",
    [
        "- The nightly build FAILED\n- The smoke tests PASSED",
        "The budget is yet to be APPROVED",
        "The proposal was approved at the last meeting.",
        "Ada moved to adjourn. The motion carried.",
        "The shop moved to Leeds. We have 3 for sale and 2 no longer work.",
        "Was the motion carried?",
    ],
)
def test_what_is_no_vote(found, text):
    assert found(text) == []
