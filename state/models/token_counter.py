"""The sizes of texts in a model's tokens, without the model.

A tokenizer takes longer over a document than all the rest of reading it. BERT's cuts at spaces and punctuation before
it looks at a word, so there a text's size is the sum of its words' sizes, and those can be cached.
"""

import re
import string
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from .info import ModelInfo

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MAX_WORDS = 50_000
MAX_WORD_LENGTH = 40
"""In bytes. A longer one is not cached, since it seldom comes again."""
_PUNCTUATION = string.punctuation.encode()
_IDEOGRAPH = re.compile("([\u4e00-\u9fff])")


class TokenBudget(NamedTuple):
    """What another process needs to cut passages for a model."""

    model: ModelInfo
    max_passage_tokens: int


class TokenCounter:
    def __init__(self, tokenizer: "Tokenizer", lower_case: bool) -> None:
        self._tokenizer, self._lower_case = tokenizer, lower_case
        self._words = _WordSizes(tokenizer) if _cuts_like_bert(tokenizer) else None
        self.by_word = self._words is not None

    def count(self, texts: Sequence[str], heartbeat: Callable[[], None] = lambda: None) -> list[int]:
        counts: list[int] = []
        for start in range(0, len(texts), 512):  # encodings are large, so few are held at once
            heartbeat()
            batch = texts[start : start + 512]
            batch = [text.lower() for text in batch] if self._lower_case else batch
            if self._words is None:
                counts += map(len, self._tokenizer.encode_batch_fast(batch, add_special_tokens=False))
            else:
                counts += map(self._words.total, batch)
        return counts


@lru_cache(maxsize=1)
def counter_for(budget: TokenBudget) -> TokenCounter | None:
    """None where the model's files are not to be had, as on another machine."""
    try:
        return TokenCounter(budget.model.load_tokenizer(), budget.model.lower_case)
    except Exception:  # the library raises no narrower type
        return None


def _cuts_like_bert(tokenizer: "Tokenizer") -> bool:
    normalizer: Any = tokenizer.normalizer
    parts = [type(part).__name__ for part in (normalizer, tokenizer.pre_tokenizer, tokenizer.model)]
    return (
        parts == ["BertNormalizer", "BertPreTokenizer", "WordPiece"]
        and normalizer.clean_text
        and not any(token.normalized for token in tokenizer.get_added_tokens_decoder().values())
    )


class _WordSizes(dict[bytes, int]):
    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer, self._pieces = tokenizer, tokenizer.model.tokenize
        added = [re.escape(token.content) for token in tokenizer.get_added_tokens_decoder().values()]
        self._holds_added_token = re.compile("|".join(added) or "(?!)").search
        # Each punctuation mark is a token. It becomes a form feed, which can be counted and at which Python splits.
        # BERT drops a text's own form feeds and vertical tabs, as it does the control code that they become.
        table = bytes.maketrans(_PUNCTUATION + b"\v\f", b"\f" * len(_PUNCTUATION) + b"\0\0")
        self._table = table.lower() if tokenizer.normalizer.lowercase else table
        self._parts_ideographs = tokenizer.normalizer.handle_chinese_chars

    def total(self, text: str) -> int:
        if self._holds_added_token(text):
            return self._encoded(text)
        data = text.encode().translate(self._table)
        return data.count(b"\f") + sum(map(self.__getitem__, data.split()))

    def __missing__(self, word: bytes) -> int:
        size = self._measured(word)
        if len(self) >= MAX_WORDS:
            self.clear()
        if len(word) <= MAX_WORD_LENGTH:
            self[word] = size
        return size

    def _measured(self, word: bytes) -> int:
        text = word.decode()
        if word.isalnum():
            return len(self._pieces(text))
        # A run of Chinese never comes again, but each of its characters is a word to the tokenizer.
        if self._parts_ideographs and len(text) > 1 and len(parts := _IDEOGRAPH.split(text)) > 1:
            return sum(map(self.__getitem__, map(str.encode, filter(None, parts))))
        return self._encoded(text)

    def _encoded(self, text: str) -> int:
        return len(self._tokenizer.encode_batch_fast([text], add_special_tokens=False)[0])
