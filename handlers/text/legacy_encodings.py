"""Tell the encoding of bytes that are not Unicode.

Statistical detectors take short Western texts for anything at all, so the Latin code pages are compared here, by
whether their letters belong to one alphabet and stand where letters can. So are the East Asian ones, by
how common their characters are. The rest goes to charset-normalizer.
"""

import codecs
import re
from collections import Counter

_LATIN = ("cp1252", "cp1250", "mac_roman", "cp850", "iso8859_15", "iso8859_2", "cp1254", "cp1257")
_SMALL_ALPHABETS = ["cp1251", "koi8_r", "cp866", "cp1253", "cp1255", "cp1256", "cp874"]
_EVERYDAY = {
    "cp932": ((0x8140, 0x9872),),
    "cp949": ((0xA1A1, 0xA3FE), (0xB0A1, 0xC8FE)),
    "gb18030": ((0xA1A1, 0xA3FE), (0xB0A1, 0xD7FE)),
    "euc_jp": ((0xA1A1, 0xA5FE), (0xB0A1, 0xCFFE)),
    "big5": ((0xA140, 0xC67E),),
}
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
    # Only the stretches with bytes beyond ASCII tell encodings apart.
    first = re.search(rb"[\x80-\xff]", data)
    start = max(first.start() - 12, 0) if first else 0
    opening = data[start : start + 200_000]
    sample = b"\n".join(_HIGH_LINE.findall(opening)[:100])
    as_utf8 = sample.decode("utf-8", "replace")
    invalid = as_utf8.count("\ufffd")
    if is_utf8 or len(_ODD.findall(as_utf8)) - invalid >= max(invalid, 1):
        # What a second editor appended to a UTF-8 file is nearly always Windows-1252.
        return data.decode("utf-8", "dropdesk-cp1252"), ["It mixes UTF-8 with other bytes, read as Windows-1252."]
    encoding = _detect(opening, sample)
    warning = f"Its encoding was guessed to be {encoding or 'cp1252'}. If letters look wrong, save it as UTF-8."
    if encoding in ("cp1252", None):
        return codecs.charmap_decode(data, "strict", _WINDOWS)[0], [] if encoding else [warning]  # pyright: ignore
    return data.decode(encoding, "replace"), [warning]


def _detect(data: bytes, sample: bytes) -> str | None:
    scores = {encoding: _plausibility(sample.decode(encoding, "replace")) for encoding in _LATIN}
    best = max(scores, key=lambda encoding: scores[encoding] + (0.1 if encoding == "cp1252" else 0))
    in_runs = sum(map(len, re.findall(rb"[\x80-\xff]{2,}", sample)))
    is_dense = in_runs > 0.6 * sum(byte > 0x7F for byte in sample)
    # Hebrew or Greek can pass for a string of Czech accents, but no Latin text is mostly accents.
    is_all_accents = 2 * sum(map(len, re.findall(rb"[\x80-\xff]{3,}", sample))) > in_runs > 8
    if (scores[best] < 0.95 or is_all_accents) and (east_asian := _east_asian(data[:20_000])):
        return east_asian
    if scores[best] >= (0.95 if is_dense else 0.65) and (best == "cp1252" or not is_all_accents):
        return best
    from charset_normalizer import from_bytes

    whole_lines = data.rpartition(b"\n")[0] if len(data) > 100_000 else data
    found = from_bytes(whole_lines or data, cp_isolation=[*_EVERYDAY, *_SMALL_ALPHABETS]).best()
    if found and (is_dense or scores[best] < 0.4):
        return found.encoding
    return None


def _east_asian(data: bytes) -> str | None:
    """The encoding in which nearly every character is an everyday one. Each standard lists those first."""
    for encoding, ranges in _EVERYDAY.items():
        try:
            text = codecs.getincrementaldecoder(encoding)().decode(data)
            codes = [int.from_bytes(sign.encode(encoding)) for sign in _ODD.findall(text)]
        except UnicodeError:
            continue
        everyday = sum(any(low <= code <= high for low, high in ranges) for code in codes)
        has_kana = re.search("[\u3040-\u30ff]", text)
        if everyday >= max(0.9 * len(codes), 3) and (encoding != "euc_jp" or has_kana):
            return encoding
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
