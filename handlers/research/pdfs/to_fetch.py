"""`outputs/to_fetch.html`: the papers that only the user can get, with links through their library."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote, urlencode

import jinja2

from ....config.settings import Research
from ..common.identifiers import doi_link
from ..common.models import Paper, RankedPaper
from ..common.run_config import RunConfig


def to_fetch_page(config: RunConfig, settings: Research, lacking: Sequence[tuple[RankedPaper, str]]) -> bytes:
    text = Path(__file__).with_suffix(".html.template").read_text("utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(text)
    rows = [(paper, reason, links(paper, settings)) for paper, reason in lacking]
    has_library = bool(settings.proxy_prefix or settings.openurl)
    return template.render(question=config.research_question, rows=rows, has_library=has_library).encode()


def links(paper: Paper, settings: Research) -> dict[str, str]:
    """By their labels, the likeliest to work first."""
    pubmed = paper.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{quote(paper.pmid)}/"
    own = doi_link(paper.doi) if paper.doi else paper.url or pubmed
    found = {
        "Through your library": own and settings.proxy_prefix and _through_proxy(settings.proxy_prefix, own),
        "Find in your library": settings.openurl and _open_url(settings.openurl, paper),
        "Publisher" if paper.doi else "Record": own,
        "Open copy": paper.pdf_url,
        "Google Scholar": f"https://scholar.google.com/scholar?{urlencode({'q': paper.title})}",
    }
    return {label: link for label, link in found.items() if link}


def _through_proxy(prefix: str, link: str) -> str:
    # EZproxy takes what follows `url=` as it is. Its `qurl=`, and other proxies, want it escaped.
    return prefix + (link if prefix.endswith(("?url=", "&url=", "/")) else quote(link, safe=""))


def _open_url(resolver: str, paper: Paper) -> str:
    first, _, last = (paper.pages or "").partition("-")
    fields = {"atitle": paper.title, "jtitle": paper.venue, "date": paper.year, "volume": paper.volume}
    fields |= {"issue": paper.issue, "spage": first, "epage": last, "au": next(iter(paper.authors), None)}
    query = {"url_ver": "Z39.88-2004", "rft_val_fmt": "info:ofi/fmt:kev:mtx:journal", "rfr_id": "info:sid/dropdesk"}
    query |= {f"rft.{name}": str(value) for name, value in fields.items() if value}
    if paper.doi or paper.pmid:
        query["rft_id"] = f"info:doi/{paper.doi}" if paper.doi else f"info:pmid/{paper.pmid}"
    return f"{resolver.rstrip('?&')}{'&' if '?' in resolver.rstrip('?') else '?'}{urlencode(query)}"
