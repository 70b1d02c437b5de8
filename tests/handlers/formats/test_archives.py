import io
import tempfile
import zipfile
from dataclasses import replace
from email.message import EmailMessage

import pytest
from document_maker import docx, fault, options, paragraph, read, texts, zipped
from dropdesk.handlers.core.errors import Unfinished
from dropdesk.handlers.core.source import Source
from dropdesk.handlers.formats.readers import read_file
from dropdesk.handlers.text.document import Kind
from dropdesk.handlers.text.locators import place
from pdf_maker import make_pdf
from pdf_reading import needs_tesseract, picture, saved


def packed(members):
    return zipped(io.BytesIO(), members).getvalue()


def places(document):
    blocks = (block for block in document.blocks if block.kind is not Kind.HEADING)
    return {document.of(block): place(block.locator_type, block.locator) for block in blocks}


def steps(path, **limits):
    source, taken = Source(path, options(**limits)), 1
    while True:
        try:
            return read_file(source), taken
        except Unfinished as step:
            source, taken = replace(source, carried=step.carried), taken + 1


def test_each_passage_names_its_member(tmp_path):
    members = {
        "Word/lease.docx": docx(tmp_path / "a.docx", paragraph("The rent is due.")).read_bytes(),
        "plan.pdf": make_pdf(["The first page.", "The second page."]),
        "notes/2021-03-04 oak.md": "# Oak\n\nPrune in winter.",
        "more.zip": packed({"dues.csv": "Name,Due\nAda,4\n", "2023-01-02.py": "\nrate = 3"}),
        "__MACOSX/._plan.pdf": b"\0\5\26\7",
        "setup.exe": b"MZ",
        "app/package-lock.json": "{}",
        "app/credentials.json": '{"a": "hunter2"}',
    }
    document = read(zipped(tmp_path / "a.zip", members))
    assert places(document) == {
        "The rent is due.": "Word/lease.docx",
        "The first page.": "plan.pdf, page 1",
        "The second page.": "plan.pdf, page 2",
        "Prune in winter.": "notes/2021-03-04 oak.md, line 3",
        "Name | Due": "more.zip / dues.csv, row 1",
        "Ada | 4": "more.zip / dues.csv, row 2",
        "rate = 3": "more.zip / 2023-01-02.py, line 2",
    }
    assert document.blocks[1].locator == {"section": "Word/lease.docx", "member": "Word/lease.docx"}
    assert (document.source_type, document.title, document.source_date) == ("archive", "", "2021-03-04")
    assert document.warnings == ["Some of its files were passed over: 2 .json, 1 .exe."]


def test_an_archive_that_is_attached_to_an_email(tmp_path):
    mail = EmailMessage()
    mail.set_content("See within.")
    mail.add_attachment(packed({"a.txt": "Oak"}), "application", "zip", filename="b.zip")
    assert places(read(tmp_path / "a.eml", mail.as_bytes()))["Oak"] == "attachment: b.zip / a.txt, line 1"


def locked(data):
    """With the first member marked as encrypted."""
    flags = data.index(b"PK\x01\x02") + 8
    return data[:flags] + b"\x01" + data[flags + 1 :]


def test_a_bad_member_costs_only_itself(tmp_path):
    members = {
        "locked.txt": "a",
        "cut.docx": b"PK\x03\x04",
        "bomb.txt": "a " * 6 * 2**20,
        "bad.zip": "a",
        "ok.txt": "Oak",
    }
    with zipfile.ZipFile(data := io.BytesIO(packed(members)), "a") as archive:
        archive.writestr("flipped.txt", "Elm")
    document = read(tmp_path / "a.zip", locked(data.getvalue()).replace(b"Elm", b"Ash"))
    assert texts(document) == ["ok.txt", "Oak"]
    causes = ("locked with a password", "damaged", "200 times", "damaged", "damaged")
    assert all(cause in warning for cause, warning in zip(causes, document.warnings, strict=True))


@pytest.mark.parametrize(
    ("content", "limits", "error_type"),
    [
        (locked(packed({"a.txt": "Oak"})), {}, "encrypted"),
        (packed({"a.exe": "MZ"}), {}, "no_text"),
        (packed({}), {}, "no_text"),
        (packed({"a.txt": "Oak"})[:-30], {}, "parse_error"),
        (packed({f"{number}.txt": "a" for number in range(1001)}), {}, "oversize"),
        (packed({f"{n}.zip": packed({f"{m}.txt": "a" for m in range(40)}) for n in range(40)}), {}, "oversize"),
        (packed({f"{number}.txt": "a" * 2**20 for number in range(12)}), {}, "oversize"),
        (packed({"a.txt": "a" * 2**21}), {"unpacked_mb": 1}, "oversize"),
        (packed({"a.zip": packed({"b.txt": "Oak"})}), {"nesting": 1}, "oversize"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, content, limits, error_type):
    assert fault(tmp_path / "a.zip", content, **limits).error_type == error_type


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        ("cp850", "Kündigung März.txt"),
        ("cp850", "Größe.txt"),
        ("cp1252", "Übersicht für März.txt"),
        ("utf-8", "Kündigung.txt"),
        ("cp866", "Договор аренды квартиры.txt"),
        ("shift_jis", "会議の議事録について.txt"),
    ],
)
def test_a_name_in_an_encoding_that_the_archive_does_not_state(tmp_path, encoding, name):
    stand_in = "x" * len(raw := name.encode(encoding))
    document = read(tmp_path / "a.zip", packed({stand_in: "Oak"}).replace(stand_in.encode(), raw))
    assert document.blocks[1].locator["member"] == name


def test_no_name_leads_out_of_the_temporary_folder(tmp_path, monkeypatch):
    (scratch := tmp_path / "in/scratch").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    document = read(tmp_path / "a.zip", packed({"../../a.txt": "Oak", f"{tmp_path}/b.txt": "Elm", "..\\c.txt": "Ash"}))
    assert list(places(document)) == ["Oak", "Elm", "Ash"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a.zip", "in", "scratch"]


def test_members_do_not_share_one_time_limit(tmp_path):
    document, taken = steps(zipped(tmp_path / "a.zip", {"a.txt": "Oak", "b.txt": "Elm"}), seconds_per_file=1e-9)
    assert (list(places(document)), taken) == (["Oak", "Elm"], 2)


@needs_tesseract
def test_a_scan_in_it_is_read_page_by_page(tmp_path):
    scan = saved([picture("The first sheet is here."), picture("The second sheet is here.")], "TIFF")
    document, taken = steps(zipped(tmp_path / "a.zip", {"a.txt": "Oak", "scan.tif": scan}))
    assert places(document)["The second sheet is here."] == "scan.tif, page 2" and taken >= 2
