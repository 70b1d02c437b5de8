"""A text's language, from its script and its most common words."""

import re
from collections import Counter

_COMMON_WORDS = {
    "en": "the and of to is that for with this are was it be on as by not from have or we you which will at has were "
    "in an what how who when did can they their been would there",
    "de": "der die das und ist nicht mit für von den dem zu ein eine auf sich auch wird werden im wir sie des bei ich "
    "oder sind nach aus zum zur wurde über am als es was in an wie wer welche wann hat war dass einer einen kann bitte",
    "fr": "le la les des et est une un du dans pour que qui pas sur avec au ce nous vous sont de en il aux par ses",
    "es": "el la los las y es una un del en para que por con se su al como más pero de lo son está fue",
    "it": "il la le di che è una un del per non con sono della gli nel alla anche più si da dei ed delle",
    "pt": "os as de que é uma um do da não para com em dos das por mais são foi ao no na se",
    "nl": "de het een en van is dat niet voor met op zijn te ook wordt aan bij naar deze wij ik worden die",
    "sv": "och att det är som för på med av inte den till har ett om vi jag från en var",
    "da": "og at det er som for på med af ikke den til har et vi jeg fra en blev efter nogle hvad",
    "no": "og at det er som for på med av ikke den til har et vi jeg fra en ble etter noen hva",
    "fi": "ja on ei että se oli ovat myös tai kun mutta joka kanssa ole sekä tämä hän",
    "pl": "się nie na jest że do to jak dla przez od po oraz są czy ale jego który",
    "cs": "se na je že to pro jako ale jsou by od nebo který byl také jsem při ve",
    "hu": "az és hogy nem egy is van meg volt csak már vagy mint ez azt",
    "ro": "și şi în este cu de la pe nu care pentru din sunt mai un să",
    "tr": "ve bir bu için ile de da olarak çok daha olan gibi ama değil en",
    "id": "yang dan di untuk dengan ini itu dari tidak adalah pada akan dalam",
    "vi": "và của là có không được trong cho các một những này với",
}
_LANGUAGES_OF: dict[str, list[str]] = {}
for _language, _words in _COMMON_WORDS.items():
    for _word in _words.split():
        _LANGUAGES_OF.setdefault(_word, []).append(_language)

# Each script with its usual language, and the letters that only another one has.
_SCRIPTS = (
    ("\u3040-\u30ff\u4e00-\u9fff", "zh", "\u3040-\u30ff", "ja"),
    ("\uac00-\ud7af", "ko", "", ""),
    ("\u0400-\u04ff", "ru", "іїєґ", "uk"),
    ("\u0370-\u03ff", "el", "", ""),
    ("\u0590-\u05ff", "he", "", ""),
    ("\u0600-\u06ff", "ar", "پچژگ", "fa"),
    ("\u0900-\u097f", "hi", "", ""),
    ("\u0e00-\u0e7f", "th", "", ""),
)
_BEYOND_LATIN = re.compile("[\u0370-\u1dff\u3040-\ud7af]")
_LATIN = re.compile("[a-z]")
_WORD = re.compile(r"[^\W\d_]+")
_ASCII_WORD = re.compile("[a-z]+")  # the same, but much quicker
_STRETCH = 500


def detect_language(text: str, fallback: str) -> str:
    """An ISO 639-1 code; `fallback` where the text is too short to tell."""
    if len(text) > 4 * _STRETCH:
        # Abstracts and front pages are often in another language than the rest.
        text = " ".join(text[start : start + _STRETCH] for start in range(0, len(text), len(text) // 4 + 1))
    text = text.lower()
    if not text.isascii() and (language := _by_script(text)):
        return "ja" if (language, fallback) == ("zh", "ja") else language  # Japanese names need no kana.
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    scores: dict[str, int] = {}
    for word, count in Counter(filter(_LANGUAGES_OF.__contains__, words)).items():
        weight = min(count, 3) + 2  # One word many times over (a column of "NA") says less than several words once.
        for language in _LANGUAGES_OF[word]:
            scores[language] = scores.get(language, 0) + weight
    best = max(scores, key=scores.__getitem__, default=fallback)
    return best if scores.get(best, 0) > max(scores.get(fallback, 0) + 3, 5) else fallback


def _by_script(text: str) -> str | None:
    other = "".join(_BEYOND_LATIN.findall(text))
    if len(other) < 4 or 2 * len(other) < len(_LATIN.findall(text)):
        return None
    count, (_, usual, letters, special) = max((len(re.findall(f"[{row[0]}]", other)), row) for row in _SCRIPTS)
    if count < len(other) / 2:
        return None
    return special if letters and len(re.findall(f"[{letters}]", other)) > count / 100 else usual
