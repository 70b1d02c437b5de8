"""The number of a list's item as a letter, a Roman numeral or a sign. The forms have the names that Word gives them."""

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
_ROMAN |= {"iv": 4, "i": 1}
_LATIN, _RUSSIAN = "abcdefghijklmnopqrstuvwxyz", "абвгдежзиклмнопрстуфхцчшщыэюя"
_ALPHABETS = {"lowerLetter": _LATIN, "upperLetter": _LATIN.upper(), "chicago": "*†‡§"}
_ALPHABETS |= {"russianLower": _RUSSIAN, "russianUpper": _RUSSIAN.upper()}


def spell_number(count: int, form: str) -> str:
    if form in ("none", "bullet"):
        return ""
    if not 0 < count < 4000:
        return str(count)
    if letters := _ALPHABETS.get(form):
        return letters[(count - 1) % len(letters)] * ((count - 1) // len(letters) + 1)
    if form.endswith("Roman"):
        spelled = ""
        for letters, worth in _ROMAN.items():
            times, count = divmod(count, worth)
            spelled += letters * times
        return spelled.upper() if form.startswith("upper") else spelled
    if form.startswith("decimalEnclosedCircle") and count <= 20:
        return chr(ord("①") + count - 1)
    return f"{count:02}" if form == "decimalZero" else str(count)
