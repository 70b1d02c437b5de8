import re
import tomllib

import pytest
from dropdesk.config.errors import SettingsError
from dropdesk.config.escaping import for_markdown, for_terminal
from dropdesk.config.loading import load_settings
from dropdesk.config.paths import find_desk
from dropdesk.config.settings import ENGLISH_MODEL, MULTILINGUAL_MODEL, Settings
from dropdesk.state.files.scaffold import locale_language, settings_template


def load(folder, text, flags=None, encoding="utf-8"):
    (folder / "dropdesk.toml").write_bytes(text.encode(encoding))
    return load_settings(folder, flags)


def test_flags_beat_the_environment_which_beats_the_file(tmp_path, monkeypatch):
    text = "[limits]\nfile_mb = 1\nmemory_mb = 1\ncells = 1\n"
    monkeypatch.setenv("DROPDESK_LIMITS__MEMORY_MB", "2")
    monkeypatch.setenv("DROPDESK_LIMITS__CELLS", "2")
    limits = load(tmp_path, text, {"limits": {"cells": 3}}).limits
    assert (limits.file_mb, limits.memory_mb, limits.cells, limits.nesting) == (1, 2, 3, 5)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[limits]\nfile_mbs = 3", ["no setting `limits.file_mbs`", "`limits.file_mb`?", "seconds_per_file"]),
        ("file_mb = 3", ["no setting `file_mb`", "`limits.file_mb`?"]),
        ("[limits]\nfile_mb = -3", ["`limits.file_mb`", "greater than 0"]),
        ('[reading]\npdf_engine = "other"', ["`reading.pdf_engine`", "'pdfium' or 'pypdf'"]),
        ('model = "big"', ["`model` is a section"]),
        ("language = de", ["not valid TOML", "line 1"]),
        ('[reading]\npasword = ["hunter2"]', ["`reading.passwords`?"]),
    ],
)
def test_a_wrong_setting_names_the_file_the_key_and_what_is_allowed(tmp_path, text, words):
    with pytest.raises(SettingsError) as caught:
        load(tmp_path, text)
    assert all(word in caught.value.message for word in [str(tmp_path / "dropdesk.toml"), *words]), caught.value
    assert "hunter2" not in caught.value.message


@pytest.mark.parametrize(("name", "value"), [("DROPDESK_LIMITS__FILE_MB", "much"), ("DROPDESK_SCAN__IGNORE", "a,b")])
def test_a_wrong_variable_is_named(tmp_path, monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    with pytest.raises(SettingsError, match=name):
        load_settings(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_in_any_usual_way(tmp_path, encoding):
    assert load(tmp_path, '[scan]\r\nignore = ["Entwürfe/"]\r\n', encoding=encoding).scan.ignore == ["Entwürfe/"]


def test_the_template_shows_the_real_defaults(tmp_path):
    template = settings_template("en")
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", template)
    assert "file_mb" in tomllib.loads(uncommented)["limits"]
    assert load(tmp_path, uncommented) == load(tmp_path, template) == Settings()


def test_the_language_picks_the_model(monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_AT.UTF-8")
    assert Settings(language=locale_language()).embedding_model == MULTILINGUAL_MODEL
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    assert Settings(language=locale_language()).embedding_model == ENGLISH_MODEL


def test_the_desk_is_the_named_one_then_the_variable_then_the_nearest_then_the_home_one(tmp_path, monkeypatch):
    (tmp_path / "near/deep").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "near/deep")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert find_desk() == tmp_path / "Dropdesk"
    (tmp_path / "near/dropdesk.toml").touch()
    assert find_desk() == tmp_path / "near"
    monkeypatch.setenv("DROPDESK_DESK", "~/variable")
    assert (find_desk(), find_desk("../named")) == (tmp_path / "variable", tmp_path / "near/named")


def test_text_cannot_steer_a_terminal_or_a_markdown_viewer():
    assert for_terminal("a\x1b[2J\u202eb\n") == "a\ufffd[2J\ufffdb\n"
    assert for_markdown("# [a](b)\n<i> _x_ file_mb") == r"\# \[a\](b) \<i\> \_x\_ file_mb"
