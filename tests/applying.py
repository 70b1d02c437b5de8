"""What the tests of job applications share."""

import io
import shutil
import tomllib

import docx
import pypdfium2
from desks import until
from job_samples import CV, POSTING
from PIL import Image

PRINTED = ("letter.md", "letter.docx", "letter.pdf")
PHONE, NEW_PHONE = "+44 113 496 0000", "+44 113 496 0777"


def stored(desk, kind):
    listed = desk.api.db({"op": "list", "filters": {"type": kind}})["result"]["items"]
    return [desk.api.db({"op": "fetch", "id": item["id"]}).get("result", {}).get("doc") for item in listed]


def clear(desk):
    """Leave a running desk empty, but for what the daemon keeps for itself."""
    for folder in ("inbox/jobs", "inbox/profile", "templates"):
        for path in list((desk.root / folder).glob("*")):
            path.unlink(missing_ok=True)
    desk.wait_until_idle(0)
    until(lambda: not desk.call("status")["outputs_due"])
    shutil.rmtree(desk.root / "outbox/letters", ignore_errors=True)
    until(lambda: not stored(desk, "cover_letter"))


def text_of(path):
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return ""
    if path.suffix == ".pdf":
        return " ".join(pypdfium2.PdfDocument(content)[0].get_textpage().get_text_range().split())
    if path.suffix == ".docx":
        return "\n".join(paragraph.text for paragraph in docx.Document(io.BytesIO(content)).paragraphs)
    return content.decode()


def form_in(path):
    return tomllib.loads(text_of(path))


def says(folder, phrase, names=PRINTED):
    until(lambda: all(phrase in text_of(folder / name) for name in names))


def change(path, old, new, encoding="utf-8"):
    text = until(lambda: text_of(path))
    assert old in text
    path.write_bytes(text.replace(old, new, 1).encode(encoding))


def folder_of(desk, company="fictional-energy"):
    return until(lambda: next(desk.root.glob(f"outbox/letters/{company}-*/letter.docx"), None)).parent


def apply(desk):
    desk.put("inbox/profile/cv.md", CV)
    desk.put("inbox/jobs/posting.md", POSTING)
    return folder_of(desk)


def picture():
    content = io.BytesIO()
    Image.new("RGB", (300, 80), "blue").save(content, "PNG")
    return content.getvalue()
