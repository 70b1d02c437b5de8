import os
import tempfile
from contextlib import closing

import docx
import olefile
import pptx
import psutil
import pytest
from compound_files import compound_file
from desks import until
from document_maker import fault, options, read, texts
from dropdesk.daemon.workers.worker import Worker
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.core.source import Source
from dropdesk.handlers.formats.legacy import libreoffice
from dropdesk.handlers.formats.readers import factors, read_file

needs_libreoffice = pytest.mark.skipif(not libreoffice.available(), reason="LibreOffice is not installed")


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def old(path, read_as, ending):
    (folder := path.parent / "made").mkdir()
    return libreoffice.convert(path, read_as, ending, folder, 200)


def with_header(path, stream, header):
    path.write_bytes(compound_file(stream))
    with olefile.OleFileIO(str(path), write_mode=True) as container:
        container.write_stream(stream, header.ljust(container.get_size(stream), b"\0"))
    return path


@needs_libreoffice
def test_a_doc_keeps_its_raised_and_struck_text_and_leaves_nothing_behind(tmp_path, scratch):
    made = docx.Document()
    made.add_heading("Lease", 1)
    paragraph = made.add_paragraph("Up to 10")
    paragraph.add_run("6").font.superscript = True
    paragraph.add_run(" spores, for ")
    paragraph.add_run("800").font.strike = True
    paragraph.add_run(" 950 EUR.")
    made.save(tmp_path / "a.docx")
    document = read(old(tmp_path / "a.docx", "MS Word 2007 XML", "doc"))
    assert (document.source_type, document.title) == ("word", "Lease")
    assert texts(document) == texts(read(tmp_path / "a.docx")) and "10⁶" in document.text
    assert document.depends_on == {"reader.doc", "reader.word"}
    assert not list(scratch.iterdir())


@needs_libreoffice
def test_a_ppt(tmp_path):
    made = pptx.Presentation()
    for title in ("Budget", "Staff"):
        made.slides.add_slide(made.slide_layouts[5]).shapes.title.text = title
    made.save(tmp_path / "a.pptx")
    document = read(old(tmp_path / "a.pptx", "Impress MS PowerPoint 2007 XML", "ppt"))
    assert (document.source_type, texts(document)) == ("powerpoint", ["Budget", "Staff"])
    assert document.blocks[1].locator == {"page": 2, "total_pages": 2}


@needs_libreoffice
def test_a_damaged_doc_is_not_read_as_text(tmp_path):
    assert fault(with_header(tmp_path / "a.doc", "WordDocument", b"no header")).error_type == "parse_error"


def test_without_libreoffice_the_file_waits_for_it(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(libreoffice, "_OTHER_FOLDERS", ())
    found = fault(with_header(tmp_path / "a.dot", "WordDocument", b"\xec\xa5"))
    assert found.error_type == "unsupported" and "install" in found.advice and "libreoffice" in found.depends_on
    before = factors(options())["libreoffice"]
    (tmp_path / "soffice").touch(0o755)
    assert factors(options())["libreoffice"] != before


def test_a_locked_doc(tmp_path):
    locked = with_header(tmp_path / "a.doc", "WordDocument", b"\xec\xa5" + bytes(8) + b"\x00\x01")
    assert fault(locked).error_type == "encrypted"


@pytest.mark.parametrize(("limits", "error_type"), [({"seconds_per_file": 3}, "timeout"), ({}, "crashed")])
def test_a_conversion_that_is_ended_leaves_no_file_and_no_process(tmp_path, scratch, monkeypatch, limits, error_type):
    end_the_worker = "" if limits else "kill -9 $PPID"
    (program := tmp_path / "soffice").write_text(
        f"#!/bin/sh\nsleep 99 &\necho $! >{tmp_path}/pid\n{end_the_worker}\nwait"
    )
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    source = Source(with_header(tmp_path / "a.doc", "WordDocument", b"\xec\xa5"), options(**limits))
    with closing(Worker()) as worker, pytest.raises(FileFault) as caught:
        worker.run(read_file, source)
    assert caught.value.error_type == error_type and not list(scratch.iterdir())

    def has_ended():
        try:
            return psutil.Process(int((tmp_path / "pid").read_text())).status() == psutil.STATUS_ZOMBIE
        except (psutil.NoSuchProcess, FileNotFoundError):
            return True

    until(has_ended)


@pytest.mark.parametrize(
    ("name", "content", "source_type"), [("a.dot", "digraph { a -> b }", "code"), ("read.doc", "Plain words.", "text")]
)
def test_other_files_with_those_endings(tmp_path, name, content, source_type):
    assert read(tmp_path / name, content).source_type == source_type
