"""A letter claims only what the CV says, in sound sentences, on one page."""

import io
import re

import docx
import pypdfium2
import pytest
from dropdesk.handlers.jobs.common.content import Posting, Profile
from dropdesk.handlers.jobs.cv.parser import ProfileFile, parse_text
from dropdesk.handlers.jobs.letter.gap import GAP, with_gap_flag
from dropdesk.handlers.jobs.letter.pdf import write_pdf
from dropdesk.handlers.jobs.letter.sheet import read_sheet
from dropdesk.handlers.jobs.letter.word import write_word
from dropdesk.handlers.jobs.match.report import match_report
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from job_samples import CV, EXPECTED, FILES, NURSE_CV, NURSE_POSTING, POSTING, cv_in, letter_for, posting_in

TONES = ("professional", "modern", "formal")
# Names that contain or resemble each other, and some that no list of tools has.
SKILLS = [
    *("Java", "JavaScript", "TypeScript", "C", "C++", "C#", "Go", "Google Cloud", "R", "Ruby", "Rust", "React"),
    *("React Native", "SQL", "MySQL", "NoSQL", "Git", "GitLab", "Excel", "SAP", "AWS", "Zorblat", "Quuxify"),
]
ANY_SKILL = re.compile(rf"(?<![\w+#])({'|'.join(map(re.escape, sorted(SKILLS, key=len, reverse=True)))})(?![\w+#])")
CV_FORMS = {
    "en": (
        "# Kim Example\n\nkim@example.org\n\n## Experience\n\n### Developer, Acme Ltd\n2019 – present\n\n{deeds}\n\n"
        "## Skills\n\n{skills}\n\n{denial}\n\n## Interests\n\n{hobby}\n",
        "- Built a booking service with {}",
        ("No experience with {}", "Want to learn: {}", "{} (planned)"),
    ),
    "de": (
        "# Kim Beispiel\n\nkim@example.org\n\n## Berufserfahrung\n\n### Entwickler, Acme GmbH\nseit 2019\n\n{deeds}\n\n"
        "## Kenntnisse\n\n{skills}\n\n{denial}\n\n## Interessen\n\n{hobby}\n",
        "- Entwicklung einer Buchungsplattform mit {}",
        ("Keine Erfahrung mit {}", "Lernziel: {}", "{} (geplant)"),
    ),
}
POSTING_FORMS = {
    "en": (("Experience with {} and {}", "5+ years of {} or {}", "{}, {}"), "Build our services with {}"),
    "de": (("Erfahrung mit {} und {}", "5 Jahre {} oder {}", "{}, {}"), "Entwicklung unserer Dienste mit {}"),
}
languages, skill = st.sampled_from(("de", "en")), st.sampled_from(SKILLS)


def assert_founded(letter, cv_text):
    """Each claim is in the letter, and each of its quotes in the CV."""
    for claim in letter.content["claims"]:
        assert claim["evidence"] and claim["quotes"]
        assert claim["claim"][1:] in letter.content["full_text"]
        assert all(quote in " ".join(cv_text.split()) for quote in claim["quotes"])


@settings(max_examples=120, phases=[Phase.generate])
@given(st.permutations(SKILLS), st.integers(1, 8), st.lists(st.tuples(skill, skill), min_size=1, max_size=5), st.data())
def test_no_letter_credits_a_skill_that_the_cv_lacks(shuffled, count, asked, data):
    held, (denied, hobby) = shuffled[:count], shuffled[-2:]
    cv_language, language = data.draw(languages), data.draw(languages)
    form, deed, denials = CV_FORMS[cv_language]
    denial = data.draw(st.sampled_from(denials)).format(denied)
    text = form.format(deeds="\n".join(map(deed.format, held[:2])), skills=", ".join(held), denial=denial, hobby=hobby)
    demands, task = POSTING_FORMS[language]
    posting = Posting(
        title="Engineer",
        requirements=[data.draw(st.sampled_from(demands)).format(*pair) for pair in [*asked, (denied, hobby)]],
        responsibilities=[task.format(name) for name, _ in asked],
    )
    parsed = parse_text(text, cv_language)
    tone, most = data.draw(st.sampled_from(TONES)), data.draw(st.integers(50, 350))
    letter = letter_for(posting, parsed, language, tone=tone, max_words=most)
    assert set(ANY_SKILL.findall(letter.content["body_markdown"])) <= set(held), letter.markdown
    assert set(letter.content["highlighted_skills"]) <= set(held)
    assert posting.requirements[-1] not in letter.content["matched_requirements"]
    assert letter.content["word_count"] <= most
    assert_founded(letter, parsed.profile.raw_text)


@pytest.fixture(scope="module")
def postings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("postings")
    return {name: posting_in(folder, name, (FILES / "postings" / name).read_bytes()) for name in EXPECTED["postings"]}


@pytest.mark.parametrize("cv", EXPECTED["cvs"])
def test_every_sample_cv_gives_a_founded_letter_for_every_sample_posting(tmp_path, postings, cv):
    parsed = cv_in(tmp_path, cv, (FILES / "cvs" / cv).read_bytes())
    for name, posting in postings.items():
        letter = letter_for(posting, parsed, name[:2])
        assert_founded(letter, parsed.profile.raw_text)
        body = GAP.sub("gap", letter.content["body_markdown"])
        assert not re.search(r"None|[{}\[\]]|  |\.\.| ,|m/w/d|\b(\w{3,}) \1\b", body), body
        assert letter.content["claims"]
        stated = " ".join([posting.raw_text, *posting.requirements, *posting.responsibilities]).split()
        assert all(quote in " ".join(stated) for each in letter.content["posting_claims"] for quote in each["quotes"])
        for connective in ("also", "In addition", "too", "Außerdem", "Zudem", "Hinzu", "Daneben"):
            assert len(re.findall(rf"\b{connective}\b", body)) <= 1, body


def test_an_english_letter(tmp_path):
    letter = letter_for(posting_in(tmp_path, "a.md", POSTING), cv_in(tmp_path, "b.md", CV), date="2031-05-02")
    text = letter.content["full_text"]
    assert "2 May 2031\n\nApplication for Senior Python Developer (reference PY-204)\n\nDear Ms Sample," in text
    assert "Since March 2021 I have worked as a Backend Developer at Placeholder Freight." in text
    assert "You ask for experience with Python. In my current role, I have built a route-planning API" in text
    assert not re.search("Kubernetes|Java|salary", text)
    assert letter.content["red_flags"][0] == "Missing: Experience running services on Kubernetes"
    assert any("salary expectation" in flag for flag in letter.content["red_flags"])
    assert ["experience: Specimen Books"] in [claim["evidence"] for claim in letter.content["claims"]]


def body_for(cv, *requirements, tasks=(), language="en", **options):
    posting = Posting(title="Clerk", company="Acme", requirements=list(requirements), responsibilities=list(tasks))
    return letter_for(posting, parse_text(cv, language), **options).content


def test_three_postings_get_three_bodies_and_each_need_is_quoted():
    needs = {
        "Experience with Docker": "moved nightly batch jobs to Docker",
        "Experience with PostgreSQL": "tuned PostgreSQL queries",
        "Experience with automated tests": "wrote automated tests",
    }
    for need, answer in needs.items():
        letter = body_for(CV, need)
        [said] = letter["posting_claims"]
        assert said == {"claim": f"You ask for e{need[1:]}.", "quotes": [need]}
        assert answer in letter["body_markdown"].partition(said["claim"])[2].partition(".")[0]


def test_a_need_that_is_not_met_is_not_named_and_a_poor_fit_is_short_and_says_so():
    letter = body_for(CV, "Experience of arc welding", "Experience with cranes", tasks=["Weld hulls in the dry dock"])
    assert not re.search("(?i)weld|crane|that experience", letter["body_markdown"]) and not letter["posting_claims"]
    assert "does not cover every point" in letter["body_markdown"] and letter["word_count"] < 130


@pytest.mark.parametrize(
    ("section", "line", "asked", "word"),
    [
        ("Education", "BA Geography, Sample College, 2011 – 2012 (did not complete)", "A degree in geography", "BA"),
        ("Certificates", "Forklift licence, expired 2019", "A forklift licence", "orklift"),
        ("Certificates", "First aid certificate (booked for May)", "A first aid certificate", "aid"),
        ("Skills", "Blender (basics)", "Experience with Blender", "Blender"),
    ],
)
def test_what_the_cv_limits_is_not_claimed(section, line, asked, word):
    cv = f"{CV.partition('## Education')[0]}## {section}\n\n{{}}\n"
    assert word not in body_for(cv.format(line), asked)["body_markdown"]
    assert word in body_for(cv.format(re.sub(r" \(.*|, expired.*", "", line)), asked)["body_markdown"]


def test_an_answer_to_a_gap_is_told_in_the_users_words():
    need, words = "Experience of cash handling", "I ran the till of a village shop for two summers."
    assert words in body_for(CV, need, answers=[(need, words)])["body_markdown"]


def test_the_gap_is_flagged_and_stands_out_until_it_is_filled(tmp_path):
    posting, parsed = posting_in(tmp_path, "a.md", POSTING), cv_in(tmp_path, "b.md", CV)
    letter = letter_for(posting, parsed)
    [gap], flags = GAP.findall(letter.markdown), letter.content["red_flags"]
    assert "marked gap" in flags[-1]
    assert with_gap_flag(flags, letter.markdown.replace(gap, "I like tariffs."), "en") == flags[:-1]
    sheet = read_sheet(letter.markdown)
    runs = (run for each in docx.Document(io.BytesIO(write_word(sheet, None, 11))).paragraphs for run in each.runs)
    assert [run.text for run in runs if run.font.highlight_color] == [gap]

    def has_yellow(markdown):
        picture = page_of(write_pdf(read_sheet(markdown), None).content)[0].render().to_pil().convert("RGB")
        return any(red > 240 and blue < 40 for _, (red, _, blue) in picture.getcolors(2**20))

    filled = letter_for(posting, parsed, sentences=["I like tariffs."])
    assert has_yellow(letter.markdown) and not has_yellow(filled.markdown)
    assert filled.content["red_flags"] == flags[:-1]


def test_a_company_in_doubt_is_asked_for(tmp_path):
    letter = letter_for(Posting(title="Cook", company_guesses=["Leeds", "Acme"]), cv_in(tmp_path, "b.md", CV)).content
    assert any("Is it Leeds or Acme?" in flag for flag in letter["red_flags"]) and "Acme" not in letter["full_text"]


def test_a_german_posting_is_reported_in_german_with_its_cap():
    posting = Posting(title="Koch", requirements=["Abgeschlossenes Studium der Chemie", "Führerschein Klasse B"])
    letter = letter_for(posting, parse_text(NURSE_CV, "de"))
    flags = letter.content["red_flags"]
    report = match_report(posting, letter.assessment, letter.content, "cv.txt", "de")
    assert flags[0] == "Fehlt und begrenzt die Passung: Abgeschlossenes Studium der Chemie"
    assert "Führerschein" not in str(flags)
    assert "Die Passung ist begrenzt" in report and not re.search(r"\b(?:Requirement|met|Missing|letter)\b", report)


def test_programming_a_machine_is_no_software_development(tmp_path):
    parsed = cv_in(tmp_path, "b.txt", (FILES / "cvs/de-machinist.txt").read_bytes())
    posting = Posting(title="Entwickler", requirements=["Erfahrung mit C", "Erfahrung in der Softwareentwicklung"])
    letter = letter_for(posting, parsed).content
    assert letter["matched_requirements"] == [] and not re.search("mit C\\b|Software", letter["body_markdown"])


@pytest.mark.parametrize(("start", "since"), [("Jan 2020", "January 2020"), (2020, "2020"), ("soon", None)])
def test_a_job_that_another_program_dated(start, since):
    job = {"role": "Cook", "company": "Acme", "start": start, "current": True}
    parsed = ProfileFile(kind="cv", profile=Profile.lenient({"experience": [job]}), language="en")
    body = letter_for(Posting(requirements=["Three years as a cook"]), parsed).content["body_markdown"]
    assert (f"Since {since} I have worked" if since else "I currently work") in body


def test_a_german_letter_with_the_users_own_words(tmp_path):
    posting, parsed = posting_in(tmp_path, "a.txt", NURSE_POSTING), cv_in(tmp_path, "b.txt", NURSE_CV)
    own = "Ich wohne seit Kurzem ganz in der Nähe Ihres Hauses."
    why = "Ihr Haus kenne ich von meiner Großmutter."
    other = "I would like to work with you and with all of the team."
    letter = letter_for(
        posting, parsed, sentences=[why], start_date="2099-04-01", salary="48000 €", general_sentences=[own, other]
    )
    text = letter.content["full_text"]
    assert "Herrn Dr. Jan von Muster\nAm Hang 3" in text and "Sehr geehrter Herr Dr. von Muster,\n\nseit April" in text
    assert "als examinierte Pflegefachkraft im Städtischen Klinikum Musterstadt" in text
    assert "der 1. April 2099." in text and own in text and other not in text
    assert {"claim": own, "evidence": ["applicant.toml: sentences"], "quotes": [own]} in letter.content["claims"]
    assert [flag for flag in letter.content["red_flags"] if not flag.startswith("Das Modell")] == []


def test_a_cv_in_the_other_language_gives_only_what_needs_no_translation(tmp_path):
    letter = letter_for(posting_in(tmp_path, "a.md", POSTING), cv_in(tmp_path, "b.txt", NURSE_CV), "en")
    assert "Klinikum Musterstadt" in letter.content["body_markdown"]
    assert not re.search("Pflegefachkraft|Versorgung|Ausbildung", letter.content["body_markdown"])
    assert any("The CV is in another language" in flag for flag in letter.content["red_flags"])


def test_what_is_unknown_is_flagged_and_not_written(tmp_path):
    posting = Posting(requirements=["Python"], asks_salary=True, asks_start_date=True)
    letter = letter_for(posting, cv_in(tmp_path, "b.md", CV))
    for word in ("company", "title", "salary", "start"):
        assert any(word in flag for flag in letter.content["red_flags"])
        assert word not in letter.content["body_markdown"]


def test_tones_differ_and_a_postings_text_stays_text(tmp_path):
    posting, parsed = Posting(title="Cook [x](y)", company="<b>A*B*</b> {{ 7 * 7 }}"), cv_in(tmp_path, "b.md", CV)
    letters = [letter_for(posting, parsed, tone=tone) for tone in TONES]
    assert len({letter.markdown for letter in letters}) == 3
    sheet = read_sheet(letters[0].markdown)
    assert (sheet.recipient, sheet.subject) == ([posting.company], "Application for Cook [x](y)")
    assert posting.company in page_of(write_pdf(sheet, None).content)[1].get_text_range()


def page_of(content):
    document = pypdfium2.PdfDocument(content)
    assert len(document) == 1
    return document[0], document[0].get_textpage()


def test_a_long_german_letter_keeps_to_one_page_and_to_din_5008(tmp_path):
    own = ["Für Łukasz Dvořák habe ich dort über viele Jahre hinweg gern gearbeitet."] * 18
    posting, parsed = posting_in(tmp_path, "a.txt", NURSE_POSTING), cv_in(tmp_path, "b.txt", NURSE_CV)
    letter = letter_for(posting, parsed, sentences=own, enclosures=["reference"])
    assert letter.content["word_count"] > 320
    sheet = read_sheet(letter.markdown)
    printed = write_pdf(sheet, None)
    page, text = page_of(printed.content)
    assert [round(side / 72 * 25.4) for side in page.get_size()] == [210, 297]
    assert "Łukasz Dvořák" in text.get_text_range()
    left, right, top, bottom = (millimetres / 25.4 * 72 for millimetres in (24.5, 105, 297 - 62.7, 297 - 90))
    assert text.get_text_bounded(left, bottom, right, top).split("\r\n") == sheet.recipient
    paragraphs = [each.text for each in docx.Document(io.BytesIO(write_word(sheet, None, printed.size))).paragraphs]
    assert paragraphs[-3:] == ["Mit freundlichen Grüßen", "Mira Beispiel", "Anlagen: Lebenslauf, Zeugnisse"]
