"""A correction is carried into the user's edit of a letter only where its place is clear, and else is named."""

import pytest
from dropdesk.handlers.jobs.application.edits import Draft, carried, difference, lacking, rebased
from dropdesk.handlers.jobs.common.content import Posting, Profile
from dropdesk.handlers.jobs.letter.gap import gap_text
from dropdesk.handlers.jobs.letter.inputs import LetterInputs, Options, TemplateSource
from dropdesk.handlers.jobs.letter.templating import escape


def draft(company="Acme Ltd", phone="555 0100", contact="", why="", date="1 May 2031"):
    sender = "  \n".join(filter(None, ("Pat Miller", "Columbus, OH", phone)))
    recipient = "  \n".join(filter(None, (escape(company), contact[3:])))
    salutation = f"Dear {contact[:2]} {contact.split()[-1]}," if contact else "Dear Hiring Manager,"
    opening = f"I apply for the role at {escape(company.removesuffix(' Ltd')) or 'your firm'}."
    blocks = [sender, recipient, date, "## Application", salutation, f"{opening} {escape(why or gap_text('en'))}"]
    inputs = LetterInputs(
        Posting(company=company, contact_person=contact, location="Dayton"),
        "en",
        Profile(name="Pat Miller", phone=phone, address=["Columbus, OH"]),
        "en",
        Options(language="en", tone="formal", max_words=350, sentences=[why] if why else []),
        TemplateSource("", ""),
    )
    return Draft.of_letter("\n\n".join(filter(None, blocks)) + "\n", inputs)


@pytest.mark.parametrize(
    ("before", "after", "labels"),
    [
        ({}, {"company": "Brightwell"}, ["company"]),
        ({}, {"company": "Acme Health Ltd"}, ["company"]),
        ({"company": "Acme Health"}, {"company": "Acme"}, ["company"]),
        ({}, {"company": r"A*B \1 & Sons"}, ["company"]),
        ({"company": "Columbus"}, {"company": "Riverside Health"}, ["company"]),
        ({"company": "Dayton"}, {"company": "Riverside Health"}, ["company"]),
        ({}, {"phone": "555 0199", "contact": "Ms Ada Quill"}, ["contact", "phone number"]),
        ({"phone": ""}, {}, ["phone number"]),
        ({}, {"phone": ""}, ["phone number"]),
        ({"contact": "Ms Ada Quill"}, {"contact": "Mr Ada Quill"}, ["contact"]),
        ({}, {"why": "I know your shops."}, ["reason for applying"]),
    ],
)
def test_an_edit_with_a_correction_carried_in_is_the_newer_draft_with_that_edit(before, after, labels):
    base, newer, own = draft(**before), draft(**after, date="2 May 2031"), "\nI grew up in Columbus and Dayton.\n"
    assert lacking(base.text + own, base, newer) == labels
    text = carried(base.text + own, base, newer)
    assert text == draft(**after).text + own
    assert lacking(text, base, newer) == [] and rebased(text, base, newer).says_the_same(newer)


def test_the_users_own_mentions_are_corrected_however_their_editor_wrapped_them():
    base, newer = draft("Acme Tools Ltd"), draft("Acme Tools North Ltd")
    text = base.text.replace("  \n", "\n") + "I like Acme\nTools, Acme Tools North and Acme Toolsets."
    assert carried(text, base, newer).endswith("I like Acme Tools North, Acme Tools North and Acme Toolsets.")


def test_a_correction_without_a_place_is_still_named_after_later_drafts():
    base, newer = draft(phone=""), draft()
    text = base.text.replace("Columbus, OH", "Columbus, Ohio")
    assert carried(text, base, newer) == text
    assert lacking(text, rebased(text, base, newer), draft(date="3 May 2031")) == ["phone number"]


def test_what_the_user_left_out_or_corrected_by_hand_is_not_behind():
    base, newer = draft(), draft("Brightwell")
    text = newer.text.replace("  \n555 0100", "")
    assert lacking(text, base, newer) == []
    assert "at Corvid." in carried(text, rebased(text, base, newer), draft("Corvid"))


def test_an_edit_of_an_unknown_draft_is_behind_on_what_it_lacks():
    assert lacking(draft().text.replace("Dear Hiring", "Hello"), Draft(), draft(phone="555 0199")) == ["phone number"]


def test_the_difference_is_by_the_word():
    parts = [("same", "Call "), ("removed", "0100 "), ("added", "0199\n"), ("same", "soon")]
    assert difference("Call 0100\nsoon", "Call 0199\nsoon") == parts
