import subprocess
import sys
from dataclasses import replace

import pytest
from compound_files import compound_file
from document_maker import docx, fault, options, paragraph, read, texts, zipped
from dropdesk.config.settings import Reading
from dropdesk.handlers.formats import readers
from dropdesk.handlers.formats.markup import plain
from dropdesk.handlers.formats.readers import factors, is_supported


@pytest.mark.parametrize("name", ["a.md", "A.DOCX", "v1.2.Txt", "README", "docs/README", "x.recipe.yaml", "s.JPG"])
def test_names_of_documents(name):
    assert is_supported(name)


@pytest.mark.parametrize("name", ["a.exe", "a.pem", "id_rsa", "a.env", "a.db", "a.7z", "md", "a.md.bak"])
def test_names_of_other_files(name):
    assert not is_supported(name)


@pytest.mark.parametrize("name", ["letter.doc", "letter", "letter.txt", "LETTER.DOCX", "letter.xlsx"])
def test_a_word_document_under_any_name(tmp_path, name):
    document = read(docx(tmp_path / name, paragraph("Dear Ada")))
    assert (document.source_type, document.text, document.depends_on) == ("word", "Dear Ada", {"reader.word"})


@pytest.mark.parametrize(
    ("name", "content", "source_type", "last"),
    [
        ("export.xls", "<table><tr><td>Oak</td><td>4</td></tr></table>", "html", "Oak | 4"),
        ("export.xls", "Tree\tAge\nOak\t4\n", "csv", "Oak | 4"),
        ("page", "<!DOCTYPE html><p>Oak</p>", "html", "Oak"),
        ("page.aspx", "<html><p>Oak</p>", "html", "Oak"),
        ("Notes v1.2", "Oak", "text", "Oak"),
        ("saved.txt", "From: a@example.org\nMIME-Version: 1.0\n\nOak", "email", "Oak"),
        ("memo.txt", "From: Ada\nSubject: Trees\n\nOak", "text", "Oak"),
        ("old.doc", r"{\rtf1\ansi Gr\'fc\'dfe\par Oak \u-10179?\u-8704?}", "word", "Oak 😀"),
    ],
)
def test_content_decides(tmp_path, name, content, source_type, last):
    document = read(tmp_path / name, content)
    assert (document.source_type, texts(document)[-1]) == (source_type, last)


@pytest.mark.parametrize(
    ("name", "content", "error_type", "advice"),
    [
        ("a.docx", compound_file("EncryptedPackage"), "encrypted", "without the password"),
        ("a.docx", compound_file("WordDocument")[:600], "parse_error", "save it again"),
        ("a.exe", b"MZ\x00\x01\x02", "unsupported", "Save it as"),
        ("a.txt", bytes(range(256)) * 4, "parse_error", "the file you meant"),
        ("a.txt", b"", "no_text", "content"),
        ("a.md", b"---\nlayout: x\n---\n \n", "no_text", "remove it"),
        ("a.docx", b"not a zip", "parse_error", "opens in its own program"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(tmp_path, name, content, error_type, advice):
    found = fault(tmp_path / name, content)
    assert found.error_type == error_type
    assert advice in found.advice
    assert found.depends_on and found.depends_on <= factors(options()).keys()


def test_an_unsupported_file_waits_for_new_formats(tmp_path):
    assert fault(zipped(tmp_path / "photos.jar", {"a.txt": "a"})).depends_on == {"formats"}


def test_a_limit_is_a_factor_only_where_it_refused(tmp_path):
    found = fault(tmp_path / "a.txt", "word " * 1000, file_mb=0.001)
    assert (found.error_type, found.depends_on) == ("oversize", {"reader.text", "limits.file_mb"})
    assert read(tmp_path / "a.txt").depends_on == {"reader.text"}


def test_a_parser_error_does_not_quote_the_document(tmp_path, monkeypatch):
    def broken(source):
        raise KeyError("the secret plan")

    monkeypatch.setattr(plain, "read", broken)
    found = fault(tmp_path / "a.txt", "the secret plan")
    assert found.error_type == "parse_error"
    assert "KeyError" not in found.cause and "secret" not in found.cause + found.advice


def test_system_errors_pass_through(tmp_path):
    with pytest.raises(FileNotFoundError):
        read(tmp_path / "gone.txt")


def test_factors_follow_the_settings_and_hide_passwords():
    before = factors(options())
    after = factors(replace(options(cells=5), reading=Reading(passwords=["hunter2"])))
    assert {key for key in before if before[key] != after[key]} == {"limits.cells", "passwords"}
    assert "hunter2" not in str(after)
    assert {f"reader.{name}" for name in readers.FORMATS} < before.keys()


def test_the_table_imports_no_reader():
    heavy = {"lxml", "markdown_it", "yaml", "pypdf", "pypdfium2", "xlrd", "chardet", "py3langid", "olefile"}
    code = f"import sys, dropdesk.handlers.formats.readers; print(sys.modules.keys() & {heavy})"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The committee met in the spring and agreed to wait.", "en"),
        ("Der Ausschuss hat sich im Frühjahr getroffen und will warten.", "de"),
        ("Le comité est réuni dans la salle pour une heure.", "fr"),
        ("Het bestuur is niet van plan om te wachten op een antwoord.", "nl"),
        ("会議は月曜日に東京で開かれます。", "ja"),
        ("Комитет собрался весной и решил подождать.", "ru"),
        ("Q3 2024", "sv"),
    ],
)
def test_language_or_the_desks(tmp_path, text, language):
    assert read(tmp_path / "a.txt", text, language="sv").language == language
