import pytest
from dropdesk.handlers.text.language import detect_language, unload_language_model


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Wie viele Urlaubstage habe ich?", "de"),
        ("time off when my father dies", "en"),
        ("Zusammenfassung: Die Gezeiten. " + "The tide comes in twice a day, and goes out again. " * 200, "en"),
    ],
    ids=["german", "english", "foreign abstract"],
)
def test_questions_and_documents(text, language):
    assert detect_language(text, "") == language


@pytest.mark.parametrize("text", ["", "?", "Kubernetes", "Maria Garcia", "1,2,3\n" * 500, "NA " * 500, "\ud800"])
def test_nothing_to_go_by_gives_the_fallback(text):
    assert detect_language(text, "unknown") == "unknown"


def test_a_name_without_kana_is_japanese_only_on_a_japanese_desk():
    assert [detect_language("東京大学", fallback) for fallback in ("ja", "en")] == ["ja", "zh"]


def test_the_model_is_unpacked_once_and_again_if_it_is_damaged_or_cannot_be_saved(tmp_path, monkeypatch, request):
    def detect_afresh(cache):
        monkeypatch.setenv("DROPDESK_CACHE", str(cache))
        unload_language_model()
        assert detect_language("Wie viele Urlaubstage habe ich?", "") == "de"

    request.addfinalizer(unload_language_model)
    detect_afresh(tmp_path / "cache")
    [saved] = (tmp_path / "cache").glob("*.npy")
    first = saved.stat()
    detect_afresh(tmp_path / "cache")
    assert saved.stat().st_ino == first.st_ino
    unload_language_model()
    saved.write_bytes(saved.read_bytes()[:1000])
    detect_afresh(tmp_path / "cache")
    assert saved.stat().st_size == first.st_size
    detect_afresh(saved / "no folder")
