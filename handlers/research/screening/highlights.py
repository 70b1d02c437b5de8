"""Where a run's concepts stand in a title or an abstract."""

from collections.abc import Sequence

from ....state.index.analyser import fold, text_terms, word_spans


def concept_spans(text: str, groups: Sequence[Sequence[str]]) -> list[tuple[int, int, int]]:
    """The start, end and concept of each, in order and without overlaps. Words are compared by their stems."""
    words = _words(text)
    found = []
    for concept, group in enumerate(groups):
        for term in group:
            *head, last = _words(term) or [(0, 0, "", "")]
            for start in range(len(words) - len(head)):
                end = words[start + len(head)]
                ends_alike = end[2].startswith(last[2]) if term.endswith("*") else end[3] == last[3]
                if last[2] and ends_alike and all(words[start + n][3] == word[3] for n, word in enumerate(head)):
                    found.append((words[start][0], end[1], concept))
    spans: list[tuple[int, int, int]] = []
    for span in sorted(found, key=lambda span: (span[0], -span[1])):
        if not spans or span[0] >= spans[-1][1]:
            spans.append(span)
    return spans


def _words(text: str) -> list[tuple[int, int, str, str]]:
    """Each with its place, its folded form and its stem."""
    places = word_spans(text.replace("-", " "))
    return [
        (start, end, fold(text[start:end]), "".join(text_terms(text[start:end], "en")[:1])) for start, end in places
    ]
