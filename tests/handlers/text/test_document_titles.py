import pypandoc
import pytest
from document_maker import read


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("# The *Boiler*\n\nText.\n\n## Care\n\nText.\n\n## Repair\n\nText.", "The Boiler"),
        ("## Boiler\n\nText.\n\n### Care\n\nText.", "Boiler"),
        ("# Boiler\n\nText.\n\n# Care\n\nText.", "Boiler"),
        ("## ADR 5: Heat\n\n## Status\n\nAccepted", "ADR 5: Heat"),
        ("## Time and Location\n\nNoon.\n\n## Attendees\n\nAll.", ""),
        ("# Time and Location\n\nNoon.\n\n# Attendees\n\nAll.", ""),
        ("## Budget\n\nText.\n\n## Staff\n\nText.", ""),
        ("### Note\n\nText.\n\n## Staff\n\nText.", ""),
        ("# 1. Budget\n\nText.\n\n# 2. Staff\n\nText.", ""),
        ("---\ntitle: Budget\n---\n## Budget\n\nText.\n\n## Staff\n\nText.", "Budget"),
        ("# ~~Draft~~ Lease\n\nText.", "Lease"),
        ("# <del>Draft</del> Lease\n\nText.", "Lease"),
        ("# ~~Draft~~\n\n# Lease\n\nText.", "Lease"),
    ],
)
def test_a_title_heads_the_whole(tmp_path, text, title):
    assert read(tmp_path / "a.md", text).title == title


@pytest.mark.parametrize(("first", "title"), [("Boiler", "Boiler"), ("Time and Location", "")])
def test_a_deck_is_named_by_its_first_slide_unless_that_is_a_section(tmp_path, first, title):
    pypandoc.convert_text(f"# {first}\n\nText.\n\n# Care\n\nText.", "pptx", "md", outputfile=tmp_path / "a.pptx")
    assert read(tmp_path / "a.pptx").title == title


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Date: ~~2020-01-01~~ 2024-03-15"),
        ("a.md", "~~Updated: 2020-01-01~~\nDate: 2024-03-15"),
        ("a.org", "Date: +1 May 2020+ 2024-03-15"),
    ],
)
def test_a_date_that_is_struck_out_is_not_the_documents(tmp_path, name, text):
    assert read(tmp_path / name, text).source_date == "2024-03-15"
