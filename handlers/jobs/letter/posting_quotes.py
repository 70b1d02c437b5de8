"""What a letter says of a posting is quoted from it, and verified like a quote of the CV."""

import re
from collections.abc import Iterable

from ...text.document import verify_span
from ..common.content import Posting
from ..match.evidence import Span


def locate(text: str, posting: Posting) -> Span | None:
    pattern = re.compile(r"\s+".join(map(re.escape, text.split())))
    for source, each in enumerate(_source_texts(posting)):
        if found := pattern.search(each):
            return Span(source, found.start(), found.end(), " ".join(found[0].split()))
    return None


def stand_in(spans: Iterable[Span], posting: Posting) -> bool:
    sources = _source_texts(posting)
    return all(verify_span(sources[span.source], span.start, span.end, span.quote) for span in spans)


def _source_texts(posting: Posting) -> list[str]:
    """Requirements that were upserted or corrected need not stand in the posting's text."""
    return [posting.raw_text, "\n".join([*posting.requirements, *posting.responsibilities])]
