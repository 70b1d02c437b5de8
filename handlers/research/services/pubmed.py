"""PubMed, which gives ids first and records in a second step."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from ...core.http import HttpError
from ..common.models import Paper
from ..papers.accessors import at, items, parse_xml, text_at, texts_at
from ..papers.normalising import make_paper
from .client import Client, Page, Query, json_with, number

PAGE = 100
_NAME = ("CollectiveName", "LastName", "ForeName")


def search(client: Client, query: Query) -> Iterator[Page]:
    key = client.settings.keys.pubmed.get_secret_value()
    first, last = query.start_year, query.end_year
    private, gap = {"api_key": key, "email": client.settings.email, "tool": "dropdesk"}, 0.1 if key else 0.34
    asked = {"db": "pubmed", "term": query.text, "retmode": "json", "retmax": PAGE, "sort": "relevance"}
    if first or last:
        asked |= {"datetype": "pdat", "mindate": f"{first or 1800}/01/01", "maxdate": f"{last or 2100}/12/31"}
    for start in count(0, PAGE):
        ids, hits = client.get("/esearch.fcgi", asked | {"retstart": start}, parse_ids, gap, private)
        wanted = {"db": "pubmed", "id": ",".join(ids), "retmode": "xml"}
        yield Page(client.get("/efetch.fcgi", wanted, parse_records, gap, private) if ids else [], hits)


def parse_ids(body: bytes) -> tuple[list[str], int | None]:
    if body.lstrip().startswith(b"<"):
        root = parse_xml(body)
        ids, hits, error = texts_at(root, "IdList/Id"), text_at(root, "Count"), text_at(root, "ERROR")
    else:
        result = json_with(body, "esearchresult")["esearchresult"]
        ids, hits, error = list(map(str, items(result, "idlist"))), at(result, "count"), at(result, "ERROR")
    if error:
        raise HttpError(f"refused the query: {str(error)[:200]}", passing=True)
    if number(hits) is None:
        raise ValueError
    return ids, number(hits)


def parse_records(body: bytes) -> list[Paper | None]:
    if (root := parse_xml(body)).tag != "PubmedArticleSet":
        raise ValueError
    return [_paper(record) for record in root if record.tag in ("PubmedArticle", "PubmedBookArticle")]


def _paper(record: Any) -> Paper | None:
    is_book = record.tag == "PubmedBookArticle"
    article = "BookDocument" if is_book else "MedlineCitation/Article"

    def text(path: str) -> str:
        return text_at(record, f"{article}/{path}")

    def own_id(kind: str) -> str:  # by the exact path, since the list of references has ids too
        return text_at(record, f"*/ArticleIdList/ArticleId[@IdType='{kind}']")

    parts = zip(record.iterfind(path := f"{article}/Abstract/AbstractText"), texts_at(record, path), strict=True)
    names = record.iterfind(f"{article}/AuthorList/Author")
    return make_paper(
        "PubMed",
        doi=own_id("doi") or text("ELocationID[@EIdType='doi']"),
        title=text("ArticleTitle") or text("VernacularTitle") or text("Book/BookTitle"),
        authors=[", ".join(filter(None, (text_at(name, tag) for tag in _NAME))) for name in names],
        year=text("Journal/JournalIssue/PubDate/Year")
        or text("Journal/JournalIssue/PubDate")
        or text("Book/PubDate/Year"),
        abstract=" ".join(f"{part.get('Label')}: {words}" if part.get("Label") else words for part, words in parts),
        kind="chapter" if is_book else "",
        publication_types=texts_at(record, f"{article}/PublicationTypeList/PublicationType"),
        venue=text("Journal/Title") or text("Book/BookTitle"),
        volume=text("Journal/JournalIssue/Volume"),
        issue=text("Journal/JournalIssue/Issue"),
        pages=text("Pagination/MedlinePgn"),
        pmid=text_at(record, "*/PMID"),
        pmcid=own_id("pmc"),
        keywords=texts_at(record, "*/KeywordList/Keyword") + texts_at(record, "*/MeshHeadingList/*/DescriptorName"),
        retracted=bool(record.findall("*/CommentsCorrectionsList/*[@RefType='RetractionIn']")),
    )
