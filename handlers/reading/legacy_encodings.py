"""Tell the encoding of bytes that are not Unicode.

Statistical detectors take short Western texts for anything at all, so the Latin code pages are compared here, by
whether their letters belong to one alphabet and stand where letters can. Other scripts go to charset-normalizer.
"""

import codecs
import re
from collections import Counter

_LATIN = ("cp1252", "cp1250", "mac_roman", "cp850", "iso8859_2", "cp1254", "cp1257")
_OTHER = ["cp932", "euc_jp", "gb18030", "big5", "cp949", "cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256"]
_OTHER += ["cp874", "utf_16_le", "utf_16_be"]
_ALPHABETS = (
    "äöüßé",
    "àâæçéèêëîïôœùûü",
    "áéíóúüñ",
    "áàâãçéêíóôõú",
    "àèéìòù",
    "æøåäöé",
    "áðéíóúýþæö",
    "ąćęłńóśźż",
    "áäčďéěíĺľňóôřšťúůýž",
    "áéíóöőúüű",
    "ăâîşţ",
    "çğıİöşüâ",
    "āčēģīķļņšūžąęėįų",
    "čćđšž",
)
_WITHIN_WORDS = "’‘´–—…·\xa0\xad°®™"
_BESIDE_WORDS = _WITHIN_WORDS + "€£¥¢§©„“”‚«»•×÷±²³¹½¼¾µºª¿¡†‰¶"
_ODD = re.compile(r"[^\x00-\x7f]")
_HIGH_LINE = re.compile(rb"[^\n\x80-\xff]{0,12}[\x80-\xff][^\n]{0,200}")
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(256))

codecs.register_error(
    "dropdesk-cp1252",
    lambda error: (_WINDOWS[error.object[error.start]], error.start + 1),  # pyright: ignore
)


def decode_legacy(data: bytes, is_utf8: bool = False) -> tuple[str, list[str]]:
    """The text and warnings for bytes that are not valid UTF-8, though a byte-order mark may say so."""
    sample = _sample(data)
    as_utf8 = sample.decode("utf-8", "replace")
    invalid = as_utf8.count("\ufffd")
    if is_utf8 or len(_ODD.findall(as_utf8)) - invalid >= max(invalid, 1):
        # What a second editor appended to a UTF-8 file is nearly always Windows-1252.
        return data.decode("utf-8", "dropdesk-cp1252"), ["It mixes UTF-8 with other bytes, read as Windows-1252."]
    encoding = _detect(data, sample)
    warning = f"It does not state its encoding and was read as {encoding or 'cp1252'}. If letters look wrong, save it as UTF-8."
    if encoding in ("cp1252", None):
        return codecs.charmap_decode(data, "strict", _WINDOWS)[0], [] if encoding else [warning]  # pyright: ignore
    return data.decode(encoding, "replace"), [warning]


def _sample(data: bytes) -> bytes:
    """The stretches with bytes beyond ASCII: only they tell encodings apart."""
    first = re.search(rb"[\x80-\xff]", data)
    start = max(first.start() - 12, 0) if first else 0
    return b"\n".join(_HIGH_LINE.findall(data[start : start + 200_000])[:100])


def _detect(data: bytes, sample: bytes) -> str | None:
    scores = {encoding: _plausibility(sample.decode(encoding, "replace")) for encoding in _LATIN}
    best = max(scores, key=lambda encoding: scores[encoding] + (0.1 if encoding == "cp1252" else 0))
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{2,}", sample)))
    is_dense = in_runs > 0.6 * sum(byte > 0x7F for byte in sample)
    if scores[best] >= (0.95 if is_dense else 0.65):
        return best
    from charset_normalizer import from_bytes

    match = from_bytes(data[:1_000_000].rpartition(b"\n")[0] if len(data) > 1_000_000 else data, cp_isolation=_OTHER)
    found = match.best()
    if found and (is_dense or scores[best] < 0.4):
        return found.encoding
    return None


def _plausibility(text: str) -> float:
    """From 0 to 1: how much the characters beyond ASCII look like those of one language."""
    text = f" {text} "
    letters: Counter[str] = Counter()
    total = signs = 0
    for found in _ODD.finditer(text):
        before, sign, after = text[found.start() - 1 : found.end() + 1]
        total += 1
        if sign in _BESIDE_WORDS:
            signs += sign in _WITHIN_WORDS or not (before.isalpha() and after.isalpha())
        elif sign.isalpha() and not (sign.isupper() and before.islower() and before != "ß"):
            letters[sign if sign == "İ" else sign.lower()] += 1
    native = max(sum(letters[letter] for letter in alphabet) for alphabet in _ALPHABETS)
    foreign = sum(count for letter, count in letters.items() if any(letter in known for known in _ALPHABETS)) - native
    return (signs + native + 0.6 * foreign) / total if total else 1.0
