import mailbox
import struct
from email.message import EmailMessage

import compressed_rtf
import pytest
from compound_files import container
from document_maker import fault, read, texts, zipped
from dropdesk.handlers.formats.common import embedded
from dropdesk.handlers.library.decisions.extractor import find_decisions
from dropdesk.handlers.text.locators import place


def mail(subject, body, day=5, subtype="plain", **attachments):
    made = EmailMessage()
    made["From"], made["Date"] = "Ada Example <ada@example.org>", f"{day} Mar 2024 10:00:00 +0000"
    if subject:
        made["Subject"] = subject
    made.set_content(body, subtype)
    for name, text in attachments.items():
        made.add_attachment(text, filename=name)
    return made


def mbox(path, *mails):
    box = mailbox.mbox(path)
    for one in mails:
        box.add(one)
    box.close()
    return path


def own_words(document):
    lines = (line for text in texts(document)[2:] for line in text.split("\n"))
    return " ".join(line for line in lines if not line.startswith(">"))


@pytest.mark.parametrize("name", ["a.mbox", "Inbox", "mbox", "Bills 2024", "a.eml", "a.txt"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_every_mail_has_its_own_place_sender_and_date(tmp_path, name, line_end):
    mails = [
        mail("Hall", "It costs 120 euros.\nFrom May at 10:00\nNote: it is dearer."),
        mail("Keys", "We decided to buy a safe.", 9, **{"list.txt": "Two keys."}),
        mail("", "Nameless.", 7),
    ]
    document = read(tmp_path / name, mbox(tmp_path / "box", *mails).read_bytes().replace(b"\n", line_end))
    places = {document.of(block): block.locator for block in document.blocks}
    assert places["It costs 120 euros.\nFrom May at 10:00\nNote: it is dearer."] == {
        "section": "mail 1: Hall",
        "mail": 1,
        "sender": "Ada Example <ada@example.org>",
        "date": "2024-03-05",
    }
    assert place("section", places["Two keys."]) == "mail 2: Keys, attachment: list.txt, line 1"
    assert (places["Nameless."]["date"], places["(no subject)"]["section"]) == ("2024-03-07", "mail 3")
    assert (document.source_type, document.title, document.source_date) == ("email", "", "2024-03-09")
    assert [found.date for found in find_decisions(document).decisions] == ["2024-03-09"]


def test_thunderbirds_deleted_mail_is_left_out_and_a_sealed_one_costs_only_itself(tmp_path):
    box = (
        "From - Tue Mar  5 10:00:00 2024\nX-Mozilla-Status: 0001\nSubject: Kept\n\nHere.\n\n"
        "From - Tue Mar  5 11:00:00 2024\nX-Mozilla-Status: 0009\nSubject: Deleted\n\nGone.\n\n"
        "From \nSubject: Sealed\nContent-Type: application/pkcs7-mime\n\nAAAA\n\n"
        "From ada@example.org\nSubject: Last\n\nAlso here.\n"
    )
    document = read(tmp_path / "Inbox", box)
    assert texts(document) == ["Kept", "Here.", "Sealed", "Last", "Also here."]
    assert [block.locator["date"] for block in document.blocks[:3]] == ["2024-03-05", "2024-03-05", None]
    assert document.warnings[0].startswith("Mail 2 is an e-mail sealed")


def test_a_mailbox_reads_the_same_in_many_steps(tmp_path, monkeypatch):
    box = mbox(tmp_path / "a.mbox", *(mail(f"No. {n}", "Text.", **{"a.txt": "A", "b.txt": "B"}) for n in range(3)))
    at_once = read(box)
    monkeypatch.setattr(embedded, "STEP_SHARE", -1)
    assert read(box) == at_once


def test_a_mailbox_in_an_archive_keeps_its_mails_apart(tmp_path):
    box = mbox(tmp_path / "box", mail("Hall", "One."), mail("Keys", "Two.", 9))
    last = read(zipped(tmp_path / "takeout.zip", {"Mail/All.mbox": box.read_bytes()})).blocks[-1].locator
    assert (last["section"], last["date"]) == ("Mail/All.mbox / mail 2: Keys", "2024-03-09")


def test_apple_mails_own_file(tmp_path):
    data = mail("Hall", "It is free.").as_bytes()
    assert own_words(read(tmp_path / "12.emlx", b"%d   \n%b<?xml?><plist/>" % (len(data), data))) == "It is free."


@pytest.mark.integration
def test_a_watched_folder_of_mail(desk):
    top = desk.root.parent / "mail"
    top.mkdir()
    maildir = mailbox.Maildir(top / "work")
    maildir.add(mail("Roof", "The walrus mends the roof."))
    maildir.add_folder("Sent").add(mail("Gate", "The walrus oils the gate."))
    maildir.add_folder("Trash").add(mail("Old", "The walrus is gone."))
    mbox(top / "club.example", mail("Hall", "The walrus hires the hall."), mail("Keys", "The walrus has keys.", 20))
    mbox(top / "Junk", mail("Prize", "The walrus has won."))
    for name in ("club.example.msf", "Junk.msf", "Drafts", "Drafts.msf", "Sent", "Sent.msf", "inbox"):
        (top / name).touch()
    desk.call("watch", path=str(top))
    assert not desk.run_once()["counts"]["failed"]

    def found(**filters):
        hits = desk.call("search", query="walrus", **filters)["hits"]
        return sorted((hit["content"].split()[-1], hit["metadata"]["source_date"]) for hit in hits)

    early = [(word, "2024-03-05") for word in ("gate.", "hall.", "roof.")]
    assert found(before="2024-03-10") == early
    assert found(after="2024-03-10") == [("keys.", "2024-03-20")]


OLD = "We decided to pay 800."
OUTLOOK_HEADER = "<b>From:</b> Bo<br><b>Sent:</b> 4 March 2024<br><b>To:</b> Ada<br><b>Subject:</b> Fee"


@pytest.mark.parametrize(
    ("subtype", "body"),
    [
        ("html", f'<div>No.</div><div class="gmail_quote"><blockquote class="gmail_quote">{OLD}</blockquote></div>'),
        ("html", f'<blockquote type="cite"><ul><li>{OLD}</li></ul><blockquote>Why?</blockquote></blockquote>No.'),
        ("html", f'No.<hr><div id="divRplyFwdMsg">{OUTLOOK_HEADER}</div><table><tr><td>{OLD}</td></tr></table>'),
        ("html", f'<p>No.</p><div style="border-top:solid #E1E1E1 1.0pt"><p>{OUTLOOK_HEADER}</p></div><p>{OLD}</p>'),
        ("html", f'No.<div class="yahoo_quoted">{OLD}</div>'),
        ("html", f'<blockquote style="margin:0 0 0 40px;border:none">No.</blockquote><blockquote>{OLD}</blockquote>'),
        ("plain", f"No.\n> {OLD}"),
        ("plain", f"> {OLD}\nNo."),
        ("plain", f"No.\n-----Original Message-----\n{OLD}"),
        ("plain", f"No.\n\nVon: Bo\nGesendet: 4. März 2024\nAn: Ada\nBetreff: Fee\n\n{OLD}"),
    ],
)
def test_what_a_reply_repeats_is_not_the_senders(tmp_path, subtype, body):
    document = read(tmp_path / "a.eml", mail("Re: Fee", body, subtype=subtype).as_bytes())
    assert own_words(document) == "No."
    assert f"> {OLD}" in document.text and not find_decisions(document).decisions


@pytest.mark.parametrize(
    ("subject", "body"),
    [("FW: Fee", f"<p>{OUTLOOK_HEADER}</p>{OLD}"), ("Trip", f"From: Ulm<br>To: Bonn<br>Date: 4 May<br><br>{OLD}")],
)
def test_a_forwarded_mail_and_a_ticket_are_no_quotations(tmp_path, subject, body):
    assert own_words(read(tmp_path / "a.eml", mail(subject, body, subtype="html").as_bytes())).endswith(OLD)


def storage(header_bytes, properties, **inner):
    """By [MS-OXMSG]. A property is a number, text, bytes or a message, or a pair of its type and its bytes."""
    table, streams = bytes(header_bytes), {}
    for key, value in properties.items():
        if isinstance(value, int):
            table += struct.pack("<HHIQ", 0x40 if value >> 32 else 3, key, 0, value)
            continue
        kind, value = value if isinstance(value, tuple) else ({str: 0x1F, bytes: 0x102, dict: 0xD}[type(value)], value)
        streams[f"__substg1.0_{key:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
    for kind, parts in inner.items():
        streams |= {f"__{kind}_version1.0_#{n:08X}": storage(8, part) for n, part in enumerate(parts)}
    return {"__properties_version1.0": table, **streams}


def test_an_outlook_message(tmp_path):
    earlier = storage(24, {0x37: "Quote", 0x1000: "It costs 950."})
    message = storage(
        32,
        {0x37: "Grüße", 0x0C1A: "Jörg", 0x0C1F: "/O=FIRM/CN=J", 0x5D01: "j@example.org", 0x1000: "See both."}
        | {0x39: 133549704000000000},
        recip=[{0x3001: "Ada", 0x3003: "a@example.org", 0x0C15: 1}, {0x3001: "Bo", 0x0C15: 2}],
        attach=[{0x3707: "Maß.txt", 0x3701: b"Two metres."}, {0x3001: "Quote", 0x3701: earlier}],
    )
    document = read(tmp_path / "a.msg", container(message))
    assert texts(document) == [
        "Grüße",
        "From: Jörg <j@example.org>\nTo: Ada <a@example.org>\nCc: Bo\nDate: Fri, 15 Mar 2024 10:00:00 +0000",
        "See both.",
        *("Attachment: Maß.txt", "Two metres."),
        *("Attachment: Quote.eml", "Quote", "It costs 950."),
    ]
    assert (document.source_type, document.title, document.source_date) == ("email", "Grüße", "2024-03-15")


WRAPPED = rb"{\rtf1\ansi\fromhtml1{\fonttbl{\f0 Arial;}}{\*\htmltag1 <p>}\htmlrtf {x\htmlrtf0 Gr\'fcn 10"
WRAPPED += rb"{\*\htmltag2 <sup>}6{\*\htmltag3 </sup>}\htmlrtf\par}\htmlrtf0}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ({0x1013: b"Gr\xfcn 10<sup>6</sup>", 0x3FDE: 28591, 0x1000: "Grün 106"}, "Grün 10⁶"),
        ({0x1009: compressed_rtf.compress(WRAPPED), 0x1000: "Grün 106"}, "Grün 10⁶"),
        ({0x1009: compressed_rtf.compress(rb"{\rtf1 10{\super 6}}"), 0x1000: "106"}, "10⁶"),
        ({0x1009: b"damaged", 0x1000: "Plain"}, "Plain"),
        ({0x1000: (0x1E, "Да\0".encode("cp1251")), 0x3FFD: 1251}, "Да"),
    ],
)
def test_the_richest_body_of_an_outlook_message(tmp_path, body, expected):
    assert texts(read(tmp_path / "a.msg", container(storage(32, body)))) == [expected]


def test_a_table_in_an_outlook_message_in_rich_text(tmp_path):
    rows = (
        rb"\trowd\cellx1\cellx2\intbl %b\cell %b\cell\row" % row for row in ((b"Part", b"Hours"), (b"<Seal>", b"400"))
    )
    body = {
        0x1009: compressed_rtf.compress(rb"{\rtf1 %b\pard After.}" % b"".join(rows).replace(b"wd", rb"wd\trhdr", 1))
    }
    document = read(tmp_path / "a.msg", container(storage(32, body)))
    assert texts(document) == ["Part | Hours", "<Seal> | 400", "After."]
    assert document.blocks[1].columns == ("Part", "Hours")


def test_outlook_messages_that_cannot_be_read(tmp_path):
    whole = container(storage(32, {0x1A: "IPM.Note.SMIME", 0x37: "Sealed"}))
    assert fault(tmp_path / "a.msg", whole).error_type == "encrypted"
    assert fault(tmp_path / "a.msg", whole[:700]).error_type == "parse_error"
