"""A letter is verified against its sources as they are once it is written, not as they were when it was begun."""

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.jobs.application import generating
from dropdesk.handlers.jobs.cv.parser import parse_text
from job_samples import CV

POSTING = {"title": "Developer", "company": "Acme", "requirements": ["PostgreSQL", "JavaScript"]}
OWN = 'sentences = ["I live next to the office."]'


def upsert(desk, kind, content):
    assert desk.api.db({"op": "upsert", "doc": {"id": f"{kind}_1", "type": kind, "content": content}})["ok"]


def store_cv(desk, text):
    upsert(desk, "applicant_profile", parse_text(text, "en").profile.model_dump())


def change_while_writing(monkeypatch, change):
    write_letter = generating.write_letter

    def write_then_change(*arguments):
        letter = write_letter(*arguments)
        monkeypatch.undo()
        change()
        return letter

    monkeypatch.setattr(generating, "write_letter", write_then_change)


@pytest.mark.parametrize(
    ("change", "gone"),
    [
        (lambda desk: store_cv(desk, CV.replace("40,000", "50,000")), "40,000"),
        (lambda desk: store_cv(desk, CV.replace("JavaScript", "TypeScript")), "JavaScript"),
        (lambda desk: desk.put("inbox/profile/applicant.toml", OWN.replace("next to", "far from")), "next to"),
    ],
)
def test_a_source_that_changed_meanwhile_is_caught_and_nothing_is_published(desk, monkeypatch, change, gone):
    store_cv(desk, CV)
    upsert(desk, "job_posting", POSTING)
    desk.put("inbox/profile/applicant.toml", OWN)
    change_while_writing(monkeypatch, lambda: change(desk))
    with pytest.raises(DropdeskError, match="quotes no longer hold"):
        desk.call("letter", job_id="acme")
    assert not list(desk.root.glob("outbox/letters/*/*")) and not desk.call("jobs")["items"][0]["letter_id"]
    assert gone not in desk.call("letter", job_id="acme")["letter"]["full_text"]


def test_a_change_that_touches_no_quote_costs_no_letter(desk, monkeypatch):
    store_cv(desk, CV)
    upsert(desk, "job_posting", POSTING)
    change_while_writing(monkeypatch, lambda: desk.put("inbox/profile/applicant.toml", 'city = "Hull"'))
    assert desk.call("letter", job_id="acme")["letter"]["claims"]
