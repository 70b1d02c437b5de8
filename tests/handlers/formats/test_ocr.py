"""Scanned and mixed PDFs, and Tesseract's coming and going."""

import io
import os
import pickle
import shutil
import subprocess
import sys
from functools import partial

import pypdf
import pytest
from desks import until
from dropdesk.handlers.core.errors import FileFault, Unfinished
from dropdesk.handlers.core.source import Source
from dropdesk.handlers.formats.ocr import tesseract
from dropdesk.handlers.formats.pdf import reader as pdf
from dropdesk.handlers.formats.pdf.engine import OpenPdf
from pdf_maker import make_pdf
from pdf_reading import needs_tesseract, options, picture, read_bytes, saved, texts


@pytest.fixture
def read(tmp_path):
    return partial(read_bytes, tmp_path)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """An empty folder that is the only place where programs are looked for."""
    (folder := tmp_path / "bin").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    monkeypatch.setattr(tesseract, "_OTHER_FOLDERS", str(folder))
    return folder


def install(folder, on_picture="exit 3"):
    script = f"""#!/bin/sh
case $1 in
--version) echo "tesseract 5.9.1";;
--list-langs) echo 'List of available languages in "{folder}/" (1):';;
*) {on_picture};;
esac
"""
    (folder / "tesseract").write_text(script)
    (folder / "tesseract").chmod(0o755)
    (folder / "eng.traineddata").touch()


def scan(*pages):
    return saved([picture(line) for line in pages], "PDF", resolution=300)


def bound(*files):
    writer = pypdf.PdfWriter()
    for data in files:
        writer.append(io.BytesIO(data))
    writer.write(file := io.BytesIO())
    return file.getvalue()


def test_the_stamp_notices_tesseract_and_a_language_arriving(programs):
    assert (tesseract.available(), tesseract.stamp(options())) == (False, "absent")
    install(programs)
    assert (tesseract.available(), tesseract.stamp(options())) == (True, "5.9.1 eng")
    (programs / "deu.traineddata").touch()
    assert tesseract.stamp(options(language="de")) == "5.9.1 deu+eng"
    assert tesseract.stamp(options(ocr=False)) == "off"


def test_asking_for_the_stamp_imports_nothing_heavy():
    heavy = {"PIL", "pypdf", "pypdfium2", "numpy"}
    code = f"import sys, dropdesk.handlers.formats.ocr.tesseract; print(sys.modules.keys() & {heavy})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_a_scan_without_tesseract_names_the_command(read, programs):
    with pytest.raises(FileFault) as caught:
        read(scan("Some words"))
    assert (caught.value.error_type, caught.value.depends_on) == ("no_text", {"pdf_engine", "ocr"})
    assert tesseract.install_command() in caught.value.advice


def test_a_mixed_file_without_ocr_keeps_its_text(read):
    document = read(bound(make_pdf(["Typed."]), scan("One", "Two")), ocr=False)
    assert (document.text, document.depends_on) == ("Typed.", {"pdf_engine", "ocr"})
    assert document.warnings[0].startswith("OCR is needed for pages 2–3, but OCR is turned off.")


def test_a_missing_language_is_named(read, programs):
    install(programs)
    with pytest.raises(FileFault, match="Tesseract has no data for fra"):
        read(scan("Bonjour"), ocr_languages=["fra"])


def test_a_failure_of_tesseract_costs_only_its_page(read, programs):
    install(programs, "exit $((OMP_THREAD_LIMIT + 2))")
    document = read(bound(make_pdf(["Typed."]), scan("One")))
    assert (document.text, document.warnings) == ("Typed.", ["OCR failed on page 2: Tesseract ended with status 3."])


def test_a_page_that_takes_too_long(read, programs):
    install(programs, "exec /bin/sleep 30")
    with pytest.raises(FileFault) as caught:
        read(scan("One"), limits={"seconds_per_file": 0.1})
    assert caught.value.error_type == "timeout"
    assert "limits.seconds_per_file" in caught.value.depends_on


@needs_tesseract
def test_a_mixed_file_goes_one_page_a_step(tmp_path, monkeypatch):
    path = tmp_path / "mixed.pdf"
    path.write_bytes(
        bound(scan("The first scanned page"), make_pdf(["Typed."]), scan("The second one", "The last one"))
    )
    pages_read, read_page = [], OpenPdf.read_page
    monkeypatch.setattr(OpenPdf, "read_page", lambda self, index: pages_read.append(index) or read_page(self, index))
    carried = None
    for done in (1, 2):
        with pytest.raises(Unfinished) as step:
            pdf.read(Source(path, options(), carried))
        assert (step.value.done, step.value.total, len(pages_read)) == (done, 3, 4)
        carried = pickle.loads(pickle.dumps(step.value.carried))
    document = pdf.read(Source(path, options(), carried))
    pages = [texts(document, page=page) for page in (1, 2, 3, 4)]
    assert pages == [["The first scanned page"], ["Typed."], ["The second one"], ["The last one"]]
    assert (document.warnings, document.depends_on) == ([], {"pdf_engine", "ocr"})


def test_text_pages_are_found_before_ocr_ends_and_a_crash_between_loses_nothing(desk, tmp_path):
    if not (real := shutil.which("tesseract")):
        pytest.skip("Tesseract is missing")
    (folder := tmp_path / "bin").mkdir()
    hold, reached = tmp_path / "hold", tmp_path / "reached"
    wait = f'[ "$1" = stdin ] && touch {reached} && while [ -e {hold} ]; do sleep 0.02; done'
    (folder / "tesseract").write_text(f'#!/bin/sh\n{wait}\nexec {real} "$@"\n')
    (folder / "tesseract").chmod(0o755)
    desk.env["PATH"] = f"{folder}:{os.environ['PATH']}"
    typed, scanned = "Decision: we will paint the walrus shed green.", scan("The narwhal is on the scanned page")

    def found():
        return [word for word in ("walrus", "narwhal", "otter") if desk.holding(word)]

    def decisions():
        return [(item["id"], item["status"]) for item in desk.call("decisions")["items"]]

    hold.touch()
    desk.put("inbox/manual.pdf", bound(make_pdf([typed]), scanned))
    with desk.daemon() as process:
        until(reached.exists)
        assert (found(), decisions(), desk.states()) == (["walrus"], [], {"manual.pdf": "processing"})
        process.kill()
    hold.unlink()
    with desk.daemon():
        desk.wait_for("manual.pdf")
        assert found() == ["walrus", "narwhal"]
        assert desk.moves("manual.pdf") == ["new", "queued", "processing", "queued", "processing", "processed"]
        ((decision, _),) = decisions()
        desk.command("decisions", "set", decision, "proposed")

        hold.touch()
        reached.unlink()
        desk.put("inbox/manual.pdf", bound(make_pdf([typed]), scanned, make_pdf(["An otter was added."])))
        until(reached.exists)
        assert (found(), decisions()) == (["walrus", "narwhal"], [(decision, "proposed")])
        hold.unlink()
        desk.wait_for("manual.pdf")
        assert (found(), decisions()) == (["walrus", "narwhal", "otter"], [(decision, "proposed")])


@needs_tesseract
def test_a_stamp_of_real_text_does_not_hide_the_scan_beneath(read):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(scan("The rent is due on the first of March")))
    stamp = pypdf.PdfReader(io.BytesIO(make_pdf(["Received"]))).pages[0]
    writer.pages[0].merge_translated_page(stamp, 0, -680)
    writer.write(file := io.BytesIO())
    assert texts(read(file.getvalue())) == ["The rent is due on the first of March", "Received"]


@needs_tesseract
def test_a_large_page_is_rendered_within_the_limit(read):
    data = saved([picture("A poster on the wall", size=(1600, 1000))], "PDF", resolution=100)
    document = read(data, limits={"page_megapixels": 1})
    assert document.text == "A poster on the wall"
    assert "limits.page_megapixels" in document.depends_on
