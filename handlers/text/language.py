"""A text's language, by py3langid."""

from functools import cache
from pathlib import Path
from typing import Any
from zlib import crc32

from ...config.paths import cache_folder
from ...state.db.atomic_files import replacing

# With all its 140 languages, a short question is often taken for a dialect or a creole.
_LANGUAGES = "en de fr es it pt nl sv da no fi pl cs hu ro tr id vi zh ja ko ru uk el he ar fa hi th"
_MIN_CONFIDENCE = 0.6  # names, figures and a bare word or two stay below it
_STRETCH = 200


def detect_language(text: str, fallback: str) -> str:
    """An ISO 639-1 code; `fallback` where the text does not tell."""
    if len(text) > 4 * _STRETCH:
        # Abstracts and front pages are often in another language than the rest.
        text = " ".join(text[start : start + _STRETCH] for start in range(0, len(text), len(text) // 4 + 1))
    language, confidence = _identifier().classify(text)
    is_name = (language, fallback) == ("zh", "ja")  # Japanese names need no kana.
    return language if confidence >= _MIN_CONFIDENCE and not is_name else fallback


def unload_language_model() -> None:
    """For an idle daemon, which gives back 40 MB of mapped pages. The next call takes 13 ms longer."""
    _identifier.cache_clear()


@cache
def _identifier() -> Any:
    """Unpacking the model takes 0.7 s and 76 MB, so that is done once, to a file that all processes map and share."""
    import numpy as np
    import py3langid
    from py3langid.langid import LanguageIdentifier

    path = cache_folder() / f"py3langid-{py3langid.__version__}-{crc32(_LANGUAGES.encode()):x}.npy"
    try:
        model = np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError, EOFError):
        model = _unpack(path)
    moves, rows, features = (model[name].data.cast("B").cast("i") for name in ("moves", "rows", "features"))
    labels = model["labels"].tolist()
    return LanguageIdentifier(model["weights"], model["priors"], labels, moves, features, True, tk_row=rows)


def _unpack(path: Path) -> Any:
    """The model's arrays as the fields of one record, which is also saved for the next process."""
    import numpy as np
    from filelock import FileLock
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    model.set_languages(_LANGUAGES.split())
    automaton = {"moves": model.tk_nextmove, "rows": model.tk_row, "features": model.tk_output}
    arrays = {name: np.asarray(table, np.int32) for name, table in automaton.items()}
    arrays |= {"priors": model.nb_pc, "labels": np.array(model.nb_classes), "weights": model.nb_ptc}
    record = np.array(tuple(arrays.values()), [(name, array.dtype, array.shape) for name, array in arrays.items()])
    try:
        with FileLock(f"{path}.lock", timeout=0), replacing(path) as draft, draft.open("wb") as file:
            np.save(file, record)
        return np.asarray(np.load(path, mmap_mode="r"))
    except OSError:  # Another process is saving it, or the cache is read-only.
        return record
