import tomllib

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.state.files.toml_forms import edit_file, edited

FORM = """# Mine.
# tone = "formal"

[jobs]
# tone = "professional"
max_words = 200  # short is better

[research.keys]
# pubmed = ""
"""


def test_a_value_changes_and_every_comment_stays():
    assert edited(FORM, {"jobs.max_words": 90}) == FORM.replace("200", "90")


def test_a_new_key_goes_below_its_comment_in_its_own_table_and_can_be_removed():
    text = edited(FORM, {"jobs.tone": "modern"})
    assert text == FORM.replace('"professional"\n', '"professional"\ntone = "modern"\n')
    assert edited(text, {"jobs.tone": None, "web.port": None}) == FORM


@pytest.mark.parametrize("text", ["", FORM, "jobs.max_words = 60", "research = {offline = false}\n"])
def test_keys_and_tables_are_added_however_the_file_is_laid_out(text):
    words = 'a "b" \\ \n[c]\x00 ü'
    values = tomllib.loads(edited(text, {"language": "de", "research.offline": True, "jobs.lines": [words]}))
    assert (values["language"], values["research"]["offline"], values["jobs"]["lines"]) == ("de", True, [words])


def test_a_file_keeps_its_line_ends_its_mode_and_its_link(tmp_path):
    real, link = tmp_path / "real.toml", tmp_path / "link.toml"
    real.write_bytes("# Grüße\r\na = 1\r\n".encode("utf-16"))
    real.chmod(0o640)
    link.symlink_to(real)
    edit_file(link, {"a": 2})
    assert link.is_symlink() and real.read_bytes() == "# Grüße\r\na = 2\r\n".encode()
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_broken_file_and_one_that_is_edited_meanwhile_are_left_alone(tmp_path):
    file = tmp_path / "form.toml"
    file.write_text("a = 1\nb = oops\n")
    with pytest.raises(DropdeskError, match=r"form\.toml cannot be changed: line 2"):
        edit_file(file, {"a": 2})
    file.write_text("a = 1\n")
    with pytest.raises(DropdeskError, match="changed meanwhile"):
        edit_file(file, {"a": 2}, check=lambda text: file.write_text("a = 3\n"))
    assert file.read_text() == "a = 3\n" and list(tmp_path.iterdir()) == [file]
