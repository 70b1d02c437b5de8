"""Bytes to text: the one place in the program that finds an encoding."""

import codecs
from contextlib import suppress
from typing import NamedTuple

# What editors and exports write. With all that chardet knows, short Western lines pass for rare code pages.
_CANDIDATES = """ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be
    cp1250 cp1251 cp1252 cp1253 cp1254 cp1255 cp1256 cp1257 cp850 cp866 cp874 iso8859-2 iso8859-15 koi8-r mac-roman
    cp932 cp949 gb18030 big5 euc-jp iso2022-jp iso2022-jp-ext"""
# chardet goes by letters, so a table whose only signs beyond ASCII are µ, ½ or m³ scores alike in many code pages.
# Such a tie goes to the one in which Excel and Notepad save, and then to its near twin.
_PRIORS = {"cp1252": 0.01, "iso8859-15": 0.005}
_CHARSETS = ("cp", "iso", "koi", "mac", "gb", "big5", "euc", "shift", "tis", "ascii")  # not codecs such as zlib
# Files that declare the narrower encoding are in practice written in the wider one.
_WIDER = {"ascii": "cp1252", "iso8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030", "euc_kr": "cp949"}


class Decoded(NamedTuple):
    text: str
    warnings: list[str]


def decode_bytes(data: bytes, declared: str | None = None) -> Decoded:
    """The text, without a byte-order mark. `declared` is the charset that a web page or a mail says it has.

    It never raises. There is a warning if bytes were replaced, or read as neither Unicode nor Windows-1252.
    """
    # UTF-16 and ISO-2022 can be valid UTF-8 too. All other UTF-8 is spared the 90 ms and 35 MB of loading chardet.
    if b"\x00" not in data and b"\x1b$" not in data:
        with suppress(UnicodeError):
            return Decoded(data.decode("utf-8-sig"), [])
        with suppress(ValueError, LookupError):
            name = codecs.lookup(declared or "").name
            if name.startswith(_CHARSETS) and not data.startswith(codecs.BOM_UTF8):
                return Decoded(data.decode(_WIDER.get(name, name)), [])
    import chardet

    sample = data.rstrip(b"\x1a")  # DOS ends a file with Ctrl-Z, which would make a short one binary to chardet.
    guesses = chardet.detect_all(
        sample, ignore_threshold=True, max_bytes=len(data), include_encodings=_CANDIDATES.split(), compat_names=False
    )
    best = max(guesses, key=lambda guess: guess["confidence"] + _PRIORS.get(guess["encoding"] or "", 0))
    encoding = best["encoding"] or "utf-8"
    text = data.decode(encoding, "replace")
    if not encoding.startswith(("utf", "iso2022")) and text != data.decode("cp1252", "replace"):
        return Decoded(text, [f"Its encoding was guessed to be {encoding}. If letters look wrong, save it as UTF-8."])
    is_whole = text == data.decode(encoding, "ignore")
    return Decoded(text, [] if is_whole else [f"Some bytes are not valid {encoding} and were replaced."])
