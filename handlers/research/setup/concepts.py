"""Concept groups from a question, or from flat lists of keywords. They are a first draft, for the user to edit."""

import contextlib
import math
import re
from collections.abc import Callable, Sequence

from ....state.index.analyser import text_terms
from ....state.index.stop_words import STOP_WORDS
from ..common.run_config import RunConfig
from ..common.typed_terms import has_operator, typed_groups
from ..common.word_forms import frequencies, lemmas
from .verbs import verb_places
from .vocabulary import BROAD_WORDS, CLASS_WORDS, COMPARING_WORDS, FILLER_WORDS, SPELLINGS, SYNONYMS

MAX_GROUPS = 3
"""Of those that dropdesk makes up. Each further one loses papers that word it differently."""
MAX_PRIMARY_GROUPS = 4
MIN_SIMILARITY = 0.5
MAX_COMMONNESS_ALONE = 0.002
"""For words to be searched without the class that follows them: "anticholinergic", but not "large language"."""
MAX_FREQUENCY_ALONE = 1000
"""In everyday speech, of a word that is searched by itself."""
_WORD = re.compile(r'["“„][^"“”„]+["”“]|\([A-Z][\w-]*[A-Z]s?\)|[^\W_]+(?:[-/+#’\'.][^\W_]+)*[+#]*|[^\w\s]')
_BREAKS = STOP_WORDS["en"] | STOP_WORDS["de"] | FILLER_WORDS

Similarity = Callable[[str, str], float]


def concept_groups(config: RunConfig, similarity: Similarity) -> tuple[list[list[str]], list[str]]:
    """The groups, and the further terms that belong to none."""
    search = config.search_parameters
    if groups := [terms for group in search.concept_groups if (terms := [t for t in group if re.search(r"\w", t)])]:
        grouped = {term.casefold() for group in groups for term in group}
        return groups, [term for term in config.terms if term.casefold() not in grouped]
    if primary := [term for term in search.keywords.primary if re.search(r"\w", term)]:
        groups, further = _from_primary(primary, similarity)
    else:
        groups, further = _from_question(config.research_question)
    for term in search.keywords.secondary:
        scores = [max(_relatedness(term, other, similarity) for other in group[:3]) for group in groups]
        (groups[scores.index(max(scores))] if max(scores) >= MIN_SIMILARITY else further).append(term)
    return [_with_synonyms(group) for group in groups], further


def phrases(question: str) -> list[list[str]]:
    """The question's runs of content words, each with its alternatives ("a or b") and its abbreviation."""
    found: list[list[str]] = []
    run: list[str] = []
    gap: list[str] = []
    tokens = _WORD.findall(question)
    verbs = verb_places(tokens)
    for place, token in enumerate([*tokens, "."]):
        word = re.sub(r"['’]s$", "", token)
        is_whole = len(token) > 2 and token[0] in '"“„('
        is_comparative = (
            word.endswith("er") and tokens[place + 1 : place + 2] == ["than"] and "NOUN" not in lemmas(word)
        )
        if (
            not (is_whole or is_comparative)
            and word[0].isalnum()
            and not word.isdigit()
            and not _is_break(word)
            and place not in verbs
        ):
            run.append(word if re.search(r".[A-Z]", word) else word.lower())
            continue
        for phrase, joins in ((" ".join(run), gap in (["or"], ["oder"])), (token[1:-1] * is_whole, token[0] == "(")):
            if phrase:
                found.append([*(found.pop() if joins and found else ()), phrase])
                gap = []
        run, gap = [], [] if is_whole else [*gap, word.casefold()]
    return found


def is_drafted_from_question(config: RunConfig) -> bool:
    search = config.search_parameters
    return not re.search(r"\w", "".join([*search.keywords.primary, *map("".join, search.concept_groups)]))


def compared(question: str) -> list[str]:
    """The two sides of a question such as "Is A better than B?": its first phrase, and the one after that word."""
    found = [group[0] for group in phrases(question) if not _is_broad(group[0])]
    pattern = rf"(?i)\b(?:{'|'.join(sorted(COMPARING_WORDS))})\.?(?: (?:with|to|against|from))?(?: (?:the|an?))? "
    after = [question[word.end() :].lower() for word in re.finditer(pattern, question)]
    other = next((phrase for phrase in found[1:] if any(text.startswith(phrase.lower()) for text in after)), None)
    return [found[0], other] if other else []


def is_rare(term: str) -> bool:
    return frequencies().get(term, 0) < MAX_FREQUENCY_ALONE


def _is_broad(phrase: str) -> bool:
    """Also "acute treatment": an everyday adjective does not make a subject of a broad word."""
    *first, last = phrase.split()
    return last in BROAD_WORDS and all(
        set(lemmas(word)) == {"ADJ"} and frequencies().get(word, 0) > 1000 for word in first
    )


def _is_break(word: str) -> bool:
    return word.casefold() in _BREAKS and not (word.isupper() and len(word) > 1)  # IT, WHO


def _from_question(question: str) -> tuple[list[list[str]], list[str]]:
    found = list({tuple(group): group for group in phrases(question)}.values()) or [re.findall(r"\w+", question)[:8]]
    specific = [group for group in found if not all(map(_is_broad, group))] or found
    sides = compared(question)
    chosen = sorted(specific, key=lambda group: (group[0] not in sides, _commonness(group[0])))[:MAX_GROUPS]
    further = [term for group in found if group not in chosen for term in group]
    return [[part for term in group for part in _with_parts(term)] for group in found if group in chosen], further


def _commonness(phrase: str) -> float:
    """How likely its words are to meet by chance. A name such as BM25 is in no dictionary, and so is rare."""
    return math.prod(frequencies().get(word, 1) / 1e5 for word in re.findall(r"\w+", phrase.lower()))


def _with_parts(phrase: str) -> list[str]:
    """Few papers hold a long phrase word for word."""
    words = phrase.split()
    if not words:
        return [phrase]
    if len(words) > 1 and words[-1] in CLASS_WORDS and _commonness(" ".join(words[:-1])) < MAX_COMMONNESS_ALONE:
        return [phrase, *_with_parts(" ".join(words[:-1]))]
    halves = [" ".join(words[-2:]), " ".join(words[:2])] if len(words) > 2 else []
    return [phrase, *halves, *_telling_word(words)]


def _telling_word(words: list[str]) -> list[str]:
    """One that is rare enough to stand for the whole phrase, as "incontinence" for "urge urinary incontinence"."""
    rarest, *others = sorted(words, key=lambda word: frequencies().get(word.lower(), 0))
    is_english = all(word.lower() in frequencies() for word in others)  # or every word would seem rare
    return [rarest] if others and is_english and rarest.isalnum() and is_rare(rarest.lower()) else []


def _from_primary(keywords: Sequence[str], similarity: Similarity) -> tuple[list[list[str]], list[str]]:
    groups: list[list[str]] = []
    for term in keywords:
        if has_operator(term):
            with contextlib.suppress(ValueError):
                groups += typed_groups([[term]])
                continue
        scores = [_relatedness(term, group[0], similarity) for group in groups]
        if scores and (max(scores) >= 0.65 or len(groups) >= MAX_PRIMARY_GROUPS):
            groups[scores.index(max(scores))].append(term)
        else:
            groups.append([term])
    return groups, []


def _relatedness(one: str, other: str, similarity: Similarity) -> float:
    stems, other_stems = ("".join(text_terms(term, "en")) for term in (one, other))
    if min(len(stems), len(other_stems)) >= 4 and (stems in other_stems or other_stems in stems):
        return 1
    return 1 if one.casefold() in map(str.casefold, _with_synonyms([other])) else similarity(one, other)


def _with_synonyms(group: Sequence[str]) -> list[str]:
    terms = list(group)
    for term in group:
        stems = text_terms(term, "en")
        terms += [each for row in SYNONYMS if any(text_terms(known, "en") == stems for known in row) for each in row]
    for term in list(terms):
        for british, american in SPELLINGS:
            terms += [term.replace(british, american)] if british in term else []
            terms += [term.replace(american, british)] if american in term and british not in term else []
    first_spellings = {term.casefold(): term for term in reversed(terms)}
    return list(dict.fromkeys(first_spellings[term.casefold()] for term in terms))
