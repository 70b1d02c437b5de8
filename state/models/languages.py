"""Whether a model knows only English. Few say so themselves, but their vocabulary shows it."""

from tokenizers import Tokenizer

from ..index.stop_words import STOP_WORDS

MULTILINGUAL_VOCABULARY = 100_000


def is_english_only(tokenizer: Tokenizer) -> bool:
    def whole(language: str) -> float:
        """The share of the language's commonest words that are one token each."""
        words = [f" {word}" for word in STOP_WORDS[language]]
        encodings = tokenizer.encode_batch_fast(words, add_special_tokens=False)
        return sum(len(encoding) == 1 for encoding in encodings) / len(words)

    return tokenizer.get_vocab_size() < MULTILINGUAL_VOCABULARY and whole("en") > 0.9 and whole("de") < 0.7
