import pickle
from email.message import EmailMessage

import pytest
from document_maker import docx, fault, paragraph, read, texts
from dropdesk.handlers.core.errors import Unfinished
from dropdesk.handlers.formats.ocr import image
from dropdesk.handlers.text.document import Kind, TextBuilder


def message(subject="Pumps", body="See below.", **attachments):
    made = EmailMessage()
    made["Subject"] = subject
    made.set_content(body)
    for name, data in attachments.items():
        made.add_attachment(data, "application", "octet-stream", filename=name)
    return made


def test_headers_body_and_attachments(tmp_path):
    letter = docx(tmp_path / "letter", paragraph("Dear Ada")).read_bytes()
    made = message("Grüße", **{"../Brief für Ada.docx": letter, "tool.exe": b"MZ\0\0\1"})
    made["From"] = "Jörg <j@example.org>"
    made["Date"] = "Fri, 15 Mar 2024 23:30:00 -0800"
    document = read(tmp_path / "a.eml", made.as_bytes())
    assert texts(document) == [
        "Grüße",
        "From: Jörg <j@example.org>\nDate: Fri, 15 Mar 2024 23:30:00 -0800",
        "See below.",
        "Attachment: ../Brief für Ada.docx",
        "Dear Ada",
        "Attachment: tool.exe",
    ]
    assert document.blocks[4].locator["attachment"] == "../Brief für Ada.docx"
    assert (document.title, document.source_date, document.date_origin) == ("Grüße", "2024-03-15", "stated")
    assert document.warnings[0].startswith('The attachment "tool.exe" is of a kind')
    assert document.depends_on == {"reader.email", "reader.word", "formats"}


def test_alternatives_are_read_once_unless_they_differ(tmp_path):
    for plain, expected in [("Oil *it*", ["Oil it"]), ("Other words", ["Oil it", "Other words"])]:
        made = message(body=plain)
        made.add_alternative("<p>Oil <b>it</b></p>", subtype="html")
        assert texts(read(tmp_path / "a.eml", made.as_bytes()))[1:] == expected


def test_careless_mail(tmp_path):
    raw = (
        b"Subject: K\xf6ln =?unknown?q?f=FCr?= =?utf-8?b?IEFkYQ==?=\r\nDate: soon\r\n"
        b"Content-Type: text/plain; charset=us-ascii; format=flowed; delsp=yes\r\n\r\nGr\xf6 \r\n\xdfe\r\n"
    )
    document = read(tmp_path / "a.eml", raw)
    assert (document.title, texts(document)[-1], document.date_origin) == ("Köln für Ada", "Größe", "modified")


def test_forwarded_mail_down_to_the_limit(tmp_path):
    made = message("Level 3", "The core.")
    for level in (2, 1, 0):
        inner, made = made, message(f"Level {level}")
        made.add_attachment(inner)
    whole = read(tmp_path / "a.eml", made.as_bytes())
    assert (texts(whole)[-1], whole.depends_on) == ("The core.", {"reader.email"})
    cut = read(tmp_path / "a.eml", nesting=2)
    assert "Level 2" in cut.text and "Level 3" not in cut.text
    assert "limits.nesting" in cut.depends_on and "limits.nesting" in cut.warnings[0]


def test_each_step_of_a_scanned_attachment_is_done_once(tmp_path, monkeypatch):
    steps = []

    def read_slowly(source):
        step = source.carried or 0
        steps.append((source.path.name, step))
        if step < 2:
            raise Unfinished(step + 1, step + 1, 3)
        builder = TextBuilder()
        builder.add(f"Scan {source.path.stem}", Kind.PARAGRAPH, "page", {"page": 1, "total_pages": 1})
        return pickle.loads(pickle.dumps(builder.document("image", depends_on={"ocr"})))

    monkeypatch.setattr(image, "read", read_slowly)
    document = read(tmp_path / "a.eml", message(**{"a.png": b"x", "b.png": b"x"}).as_bytes())
    assert steps == [(name, step) for name in ("a.png", "b.png") for step in range(3)]
    assert texts(document)[-3:] == ["Scan a", "Attachment: b.png", "Scan b"]
    assert document.blocks[-1].locator == {"section": "attachment: b.png", "attachment": "b.png", "page": 1}
    assert "ocr" in document.depends_on


def test_sealed_mail(tmp_path):
    assert fault(tmp_path / "a.eml", "Content-Type: application/pkcs7-mime\n\nAAAA").error_type == "encrypted"


@pytest.mark.parametrize("content_type", ["text/plain", "multipart/mixed"])
def test_forwarded_mail_with_raw_accents(tmp_path, content_type):
    raw = f"Content-Type: message/rfc822\n\nSubject: Köln\nContent-Type: {content_type}; charset=utf-8\n\nGrüße\n"
    assert texts(read(tmp_path / "a.eml", raw))[1:] == ["Köln", "Grüße"]


def test_attached_text_of_any_name_in_its_own_charset(tmp_path):
    made = message()
    made.add_attachment("SUMMARY:да", subtype="calendar", charset="koi8-r", filename="party.ics")
    assert texts(read(tmp_path / "a.eml", made.as_bytes()))[-2:] == ["Attachment: party.ics", "SUMMARY:да"]
