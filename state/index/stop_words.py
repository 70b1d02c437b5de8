"""Words too common to search by. They are indexed all the same, so that phrases and "the who" can be found."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MULTILINGUAL_VOCABULARY = 100_000
_WORDS = {
    "en": """a about after all also am an and any are as at be because been before being between both but by can could
        did do does doing during each for from had has have having he her here hers him his how i if in into is it its
        many me more most much my no nor not of on only or other our ours s she should so some such t than that the
        their theirs them then there these they this those through to too until very was we were what when where which
        while who whom whose why will with would you your yours""",
    "de": """aber als am an auch auf aus bei beim bin bis bist da damit dann das dass dem den denen der deren des dessen
        die dies diese diesem diesen dieser dieses doch du durch ein eine einem einen einer eines er es für gab gibt
        habe haben hat hatte hatten ich ihr ihre ihrem ihren ihrer im in ist kann können man mein meine mich mir mit
        nach nicht noch nur ob oder sein seine seinem seinen seiner sich sie sind so um und uns unser unsere viel viele
        vom von vor wann war waren warum was welche welchem welchen welcher welches wem wen wenn wer werden wie wieso
        wir wird wo wodurch wofür woher womit worauf worden wurde wurden zu zum zur über""",
}
STOP_WORDS = {language: frozenset(words.casefold().split()) for language, words in _WORDS.items()}
ALL_STOP_WORDS = frozenset[str]().union(*STOP_WORDS.values())


def is_english_only(tokenizer: "Tokenizer") -> bool:
    """Whether a model knows only English. Few say so themselves, but their vocabulary shows it."""

    def whole(language: str) -> float:
        """The share of the language's commonest words that are one token each."""
        words = [f" {word}" for word in STOP_WORDS[language]]
        encodings = tokenizer.encode_batch_fast(words, add_special_tokens=False)
        return sum(len(encoding) == 1 for encoding in encodings) / len(words)

    return tokenizer.get_vocab_size() < MULTILINGUAL_VOCABULARY and whole("en") > 0.9 and whole("de") < 0.7
