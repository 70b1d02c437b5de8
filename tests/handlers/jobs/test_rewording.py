"""A language model may word the letter, but cannot add to it."""

from functools import cache

import pytest
from chat_server import chat_server
from dropdesk.config.settings import Endpoint
from dropdesk.handlers.llm.endpoint import completer
from job_samples import CV, NURSE_CV, NURSE_POSTING, POSTING, cv_in, letter_for, posting_in

HONEST = "At Placeholder Freight I built a route-planning API in Python, which handles 40,000 requests a day."


@pytest.fixture(scope="module")
def write(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")

    @cache
    def write(reply, posting=POSTING, cv=CV, **options):
        given = posting_in(folder, "posting.md", posting), cv_in(folder, "cv.md", cv)
        with chat_server(reply) as server:
            complete = completer(Endpoint(url=server.url, model="any")) if reply else None
            return letter_for(*given, complete=complete, **options).content, server.requests

    return write


def test_a_faithful_sentence_is_used_and_is_a_claim_with_quotes(write):
    letter, [request] = write(f"Dear Ms Sample,\n\n{HONEST}", salary="£61,000")
    assert HONEST in letter["body_markdown"] and letter["body_markdown"].count("40,000") == 1
    [claim] = [claim for claim in letter["claims"] if claim["claim"] == HONEST]
    assert "Built a route-planning API in Python that handles 40,000 requests a day" in claim["quotes"]
    assert "role at Fictional Energy" in letter["body_markdown"] and "£61,000" in letter["body_markdown"]
    assert "alex@example.org" not in str(request) and "61,000" not in str(request)
    assert not any("language model" in flag for flag in letter["red_flags"])


@pytest.mark.parametrize(
    "lie",
    [
        "I built a route-planning API in Java.",
        "I built a route-planning API in C.",
        "I also know welding.",
        "I have experience running services on Kubernetes.",
        "I mentored twelve graduate developers.",
        "I raised coverage from 30% to 95%.",
        "I have ten years of experience with Python.",
        "I have deep knowledge of JavaScript.",
        "At Globex I tuned PostgreSQL queries.",
        "At Specimen Books I moved nightly batch jobs to Docker.",
        "At Fictional Energy I tuned PostgreSQL queries.",
        "I hold a PhD in Computer Science.",
        "I hold an MS in Computer Science.",
        "I work as a Senior Python Developer.",
        "I design and build smart tariffs.",
        "I speak fluent German.",
        "I worked at Globex. There I tuned PostgreSQL queries.",
        "I look forward to joining [Company].",
        "I have no experience with Python.",
        "I have no experience.",
        "I haven’t worked with PostgreSQL.",
        "I never tuned PostgreSQL queries.",
        "I did not build a route-planning API in Python.",
        "I built a route-planning API without Python.",
        "I would not like to join your team.",
        "I would bring experience reviewing code.",
        "You ask for experience with Docker.",
    ],
)
def test_a_sentence_that_adds_anything_is_dropped(write, lie):
    letter, _ = write(f"{HONEST}\n\n{lie}")
    assert letter["body_markdown"] == write(HONEST)[0]["body_markdown"]
    assert any("did not bear out" in flag for flag in letter["red_flags"])


@pytest.mark.parametrize(
    "lie",
    [
        "Ich habe eine Weiterbildung zur Stationsleitung.",
        "Ich habe keine Erfahrung mit der Pflegedokumentation.",
        "Die Erstellung der Dienstpläne gehört nicht zu meinen Aufgaben.",
    ],
)
def test_the_same_holds_in_german(write, lie):
    honest = "Zu meinen Aufgaben gehört die Anleitung von Auszubildenden."
    letter, _ = write(f"{honest} {lie}", NURSE_POSTING, NURSE_CV)
    assert honest in letter["body_markdown"] and lie not in letter["body_markdown"]


def test_the_draft_itself_passes_the_check(write):
    draft = write("Nothing.")[1][0]["body"]["messages"][-1]["content"]
    assert not any("language model" in flag for flag in write(draft)[0]["red_flags"])


@pytest.mark.parametrize("reply", [500, b"not json", "I am a wizard."])
def test_without_a_usable_reply_the_letter_is_worded_by_rule(write, reply):
    letter, plain = write(reply)[0], write("")[0]
    assert letter["body_markdown"] == plain["body_markdown"]
    assert len(letter["red_flags"]) == len(plain["red_flags"]) + 1
