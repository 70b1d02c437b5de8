"""Whether a paper's title, abstract and keywords hold a search term, and what they have in its place."""

import re
from collections import Counter
from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from ....state.index.analyser import flatten
from ....state.index.stop_words import ALL_STOP_WORDS
from ..common.models import Paper
from ..common.word_forms import frequencies, lemmas
from ..runs.run import Run
from .vocabulary import BROAD_WORDS, CLASS_WORDS, FILLER_WORDS

MAX_PHRASES = 400
MAX_PHRASE_WORDS = 3
MIN_ENDING = 5
MAX_ACRONYM = 4
_WORD = re.compile(r"[^\W_]+(?:-[^\W_]+)*|[^\w\s]")
_PLURAL = re.compile(r"(?<=\w\w)(?:ies|y)$|(?:(?<=ch|sh|ss)|(?<=x))es$|(?<=\w[^s])s$")


class Wording:
    def __init__(self, paper: Paper) -> None:
        self._texts = [paper.title, *paper.keywords, paper.abstract or ""]
        self._words = [word for text in self._texts for word in (*_words(text), ".")]
        self._singulars = [_PLURAL.sub("", word) for word in self._words]

    def holds(self, term: str, is_literal: bool = False) -> bool:
        """Unless it `is_literal`, in the singular or the plural. Some databases stem further, and that is left out."""

        def fits(wanted: str, place: int) -> bool:
            if "*" in wanted:
                return fnmatchcase(self._words[place], wanted)
            return wanted == self._words[place] or (not is_literal and singulars[wanted] == self._singulars[place])

        words = _words(term)
        singulars = {word: _PLURAL.sub("", word) for word in words}
        starts = range(len(self._words) - len(words) + 1) if words else ()
        return any(all(fits(word, start + step) for step, word in enumerate(words)) for start in starts)

    def of_title(self) -> "Wording":
        return Wording(Paper(title=self._texts[0]))

    def holds_any(self, terms: Sequence[str]) -> bool:
        return any(map(self.holds, terms))

    def phrases(self) -> list[str]:
        """Those that could be search terms, the title's first."""
        found: list[str] = []
        run: list[str] = []
        for token in (token for text in self._texts for token in (*_WORD.findall(text), ".")):
            is_shouted = len(token) > MAX_ACRONYM and token.lower() in frequencies()  # as an abstract's labels are
            word = token if re.search(r".[A-Z]", token) and not is_shouted else token.lower()
            run = [*run[1 - MAX_PHRASE_WORDS :], word] if _is_content(word) else []
            if run and (not (kinds := lemmas(word)) or "NOUN" in kinds or word.endswith("ing")):
                found += [" ".join(run[start:]) for start in range(len(run))]
        return [
            phrase
            for phrase in dict.fromkeys(found)
            if not _is_broad(phrase) and phrase not in CLASS_WORDS and len(phrase) > 2
        ]


def nearest_terms(
    run: Run, wordings: Sequence[Wording], concept: Sequence[str], others: Sequence[Sequence[str]]
) -> dict[str, float]:
    """These papers' phrases that are nearer in meaning to the concept than to the search's others, the best first."""
    own = {_PLURAL.sub("", word) for term in concept for word in _words(term)}
    counts = Counter(phrase for wording in wordings for phrase in wording.phrases())
    for phrase in list(counts):  # "retrieval accuracy" is no kind of retrieval
        if _is_broad(last := phrase.split()[-1]) and _PLURAL.sub("", last) not in own:
            del counts[phrase]
    shares_a_word = {phrase: any(_PLURAL.sub("", word) in own for word in _words(phrase)) for phrase in counts}
    # As sumatriptan is a triptan, which a model does not see.
    endings = tuple(_PLURAL.sub("", term.lower()) for term in concept if len(term) > MIN_ENDING and term.isalpha())
    kinds = {phrase for phrase in counts if phrase.isalpha() and _PLURAL.sub("", phrase).endswith(endings)}
    shares_a_word |= dict.fromkeys(kinds, True)
    phrases = sorted(counts, key=lambda phrase: (not shares_a_word[phrase], -counts[phrase]))[:MAX_PHRASES]
    if not phrases:
        return {}

    def vectors(terms: Sequence[str]) -> np.ndarray:
        run.check()
        return np.array(run.embedder.embed_passages([term.replace("*", "") for term in terms]))

    own_vectors = np.concatenate([vectors(phrases[start : start + 50]) for start in range(0, len(phrases), 50)])
    near = (own_vectors @ vectors(concept[:5]).T).max(axis=1)
    near[[phrase in kinds for phrase in phrases]] = 1
    rivals = [term for terms in others for term in terms[:3]]
    elsewhere = (own_vectors @ vectors(rivals).T).max(axis=1) if rivals else np.zeros(len(phrases))
    return {phrases[place]: float(near[place]) for place in np.argsort(-near) if near[place] > elsewhere[place]}


def _words(text: str) -> list[str]:
    return re.findall(r"(?:[^\W_]|\*)+", flatten(text))


def _is_broad(phrase: str) -> bool:
    return not BROAD_WORDS.isdisjoint((phrase, f"{phrase}s", phrase.removesuffix("s")))


def _is_content(word: str) -> bool:
    is_common = word in ALL_STOP_WORDS or word in FILLER_WORDS
    kinds = set(lemmas(word))
    is_function = kinds == {"ADV"} or (kinds == {"VERB"} and not word.endswith(("ing", "ed")))
    return word[0].isalpha() and not is_common and not is_function
