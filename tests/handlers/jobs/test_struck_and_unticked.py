"""What a CV or a posting strikes out, or leaves unticked, is not so."""

import pypandoc
import pytest
from dropdesk.handlers.jobs.common.lines import lines_of_text
from dropdesk.handlers.jobs.cv.parser import parse_text
from job_samples import CV, POSTING, cv_in, letter_for, posting_in

MOVED = "Moved nightly batch jobs to Docker, cutting failed runs by 70%"
CORRECTED = CV.replace(MOVED, f"~~{MOVED}~~").replace("Docker, Git", "~~Docker,~~ Git")
CORRECTED = CORRECTED.replace("40,000", "~~90,000~~ 40,000")


@pytest.mark.parametrize("ending", ["md", "docx", "html", "pasted"])
def test_a_letter_claims_nothing_that_the_cv_strikes_out(tmp_path, ending):
    if ending == "pasted":
        parsed = parse_text(CORRECTED, "en")
    else:
        target = {"md": "gfm"}.get(ending, ending)
        pypandoc.convert_text(CORRECTED, target, "gfm", outputfile=tmp_path / f"cv.{ending}")
        parsed = cv_in(tmp_path, f"cv.{ending}", (tmp_path / f"cv.{ending}").read_bytes())
    posting = posting_in(tmp_path, "posting.md", POSTING)
    letter = letter_for(posting, parsed).markdown
    assert "handles 40,000 requests" in letter and "Docker" in letter_for(posting, parse_text(CV, "en")).markdown
    assert not any(gone in letter + parsed.profile.model_dump_json() for gone in ("Docker", "90,000", "~"))


def test_a_posting_asks_for_nothing_that_it_strikes_out(tmp_path):
    text = "# Gardener\n\n## Requirements\n\n- ~~A chainsaw licence~~\n- ~~Five~~ Two years of pruning\n- A bicycle"
    assert posting_in(tmp_path, "posting.md", text).requirements == ["Two years of pruning", "A bicycle"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("Licences: ☐ Forklift ☒ Car", ["Licences: Car"]),
        ("Licences: Forklift ☐ Car ☒", ["Licences: Car"]),
        ("☐ | Forklift\n\n☑ | Car", ["Car"]),
        ("Forklift | ☐\n\nCar | ☒", ["Car"]),
        ("☐ Forklift\n\n☐ Car", ["Forklift", "Car"]),
    ],
)
def test_an_unticked_option_is_left_out(text, lines):
    assert [line.text for line in lines_of_text(text)] == lines
