"""A loopback server that really searches its papers, with the habits that each service's source or users report."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from scholarly import Reply, Server, Work, arxiv_feed

MAX_OPENALEX_BYTES = 4094


@dataclass
class Linked(Work):
    cites: list = field(default_factory=list)
    """The numbers of the papers in its references."""
    type: str = "article"


def holds(query, work, folds_plurals, shortest_stem=None):
    """Without a `shortest_stem`, a `*` is dropped."""

    def words(text):
        found = re.findall(r"[\w*]+", text.lower())
        return [word.removesuffix("s") if folds_plurals else word for word in found]

    def fits(wanted, word):
        if shortest_stem and wanted.find("*") >= shortest_stem:
            return word.startswith(wanted.rstrip("*"))
        return word == wanted.replace("*", "")

    def value(token):
        if token in ("AND", "OR", "(", ")"):
            return token.lower()
        wanted = words(token)
        return str(any(all(map(fits, wanted, text[at:])) for at in range(len(text) - len(wanted) + 1)))

    text = words(f"{work.title} {work.abstract}")
    tokens = re.findall(r'"[^"]*"|[()]|[^\s()]+', re.sub(r"\[tiab\]|\ball:|TITLE_ABS:", "", query))
    return eval(re.sub(r"(True|False|\)) (?=True|False|\()", r"\1 and ", " ".join(map(value, tokens))))


class SearchingServer(Server):
    """`credits` is what OpenAlex has left for today."""

    def __init__(self):
        super().__init__()
        self.credits, self.withheld_references = 1000, set()

    def _among(self, service, matches, answer):
        """Each service is asked by one thread at a time."""
        whole = self.works[service]
        self.works[service] = list(filter(matches, whole))
        try:
            return answer()
        finally:
            self.works[service] = whole

    def _openalex(self, rest, query):
        path, text, works = unquote(rest), query.get("search", "").strip(), self.works["openalex"]
        cost = 10 if text else 0 if re.match(r"works/(doi:|pmid:|W)", path) else 1
        if cost > self.credits:
            return Reply({"error": "Rate limit exceeded"}, 429, {"Retry-After": "40000"})
        self.credits -= cost
        if len(self.asked("openalex")[-1]["target"]) > MAX_OPENALEX_BYTES or "*" in text:
            return Reply({"error": "Invalid query parameters error."}, 400)
        if path != "works":
            found = [work for work in works if path.endswith((work.doi, f"pmid:{work.number}"))]
            return Reply(_openalex_work(found[0])) if found else Reply("<html>404</html>", 404)
        if text:
            text = text[:-3].strip() if text.lower().endswith(("and", "not")) else text
            works = [work for work in works if holds(text, work, folds_plurals=True)]
        for name, _, value in (part.partition(":") for part in query.get("filter", "").split(",")):
            if name == "cites":
                works = [work for work in works if int(value[1:]) in getattr(work, "cites", ())]
            elif name == "cited_by":
                (citing,) = (work for work in works if work.number == int(value[1:]))
                works = [work for work in works if work.number in getattr(citing, "cites", ())]
        page = works[(int(query.get("page", 1)) - 1) * int(query["per-page"]) :][: int(query["per-page"])]
        return Reply({"meta": {"count": len(works)}, "results": list(map(_openalex_work, page))})

    def _pubmed(self, rest, query):
        def matches(work):
            return "term" not in query or holds(query["term"], work, folds_plurals=False, shortest_stem=4)

        return self._among("pubmed", matches, lambda: Server._pubmed(self, rest, query))

    def _europepmc(self, rest, query):
        def matches(work):  # it has no truncation within a phrase
            text = re.sub(r'"[^"]*"', lambda phrase: phrase[0].replace("*", ""), query["query"])
            return holds(text, work, folds_plurals=False, shortest_stem=1)

        return self._among("europepmc", matches, lambda: Server._europepmc(self, rest, query))

    def _arxiv(self, rest, query):
        if rest != "api/query":
            return super()._arxiv(rest, query)
        found = [work for work in self.works["arxiv"] if holds(query["search_query"], work, folds_plurals=True)]
        return arxiv_feed(found[int(query["start"]) :][: int(query["max_results"])], len(found))

    def _crossref(self, rest, query):
        words = (query.get("query") or query.get("query.bibliographic") or "").split()

        def matches(work):
            return not words or any(holds(word, work, True) for word in words if word.isalnum() and word.islower())

        return self._among("crossref", matches, lambda: Server._crossref(self, rest, {"offset": 0} | query))

    def _semanticscholar(self, rest, query):
        works, start, size = self.works["semanticscholar"], int(query["offset"]), int(query["limit"])
        if linked := re.fullmatch(r"graph/v1/paper/DOI:(.+)/(references|citations)", unquote(rest)):
            if not (own := next((work for work in works if work.doi == linked[1]), None)):
                return Reply({"error": "Paper not found"}, 404)
            if linked[2] == "citations":
                found = [{"citingPaper": _s2_paper(work)} for work in works if own.number in work.cites]
            elif own.number in self.withheld_references:
                return Reply({"data": None, "citingPaperInfo": {"title": own.title}})
            else:
                found = [{"citedPaper": _s2_paper(work)} for work in works if work.number in own.cites]
            about = {}
        elif start + size > 1000:
            return Reply({"error": "offset + limit must be <= 1000"}, 400)
        else:
            found = [_s2_paper(work) for work in works if holds(query["query"], work, folds_plurals=True)]
            about = {"total": 3 * len(found) + 7}
        page = found[start:][:size]
        following = {"next": start + len(page)} if start + len(page) < len(found) else {}
        return Reply(about | {"offset": start} | ({"data": page} if page or linked else {}) | following)


def _openalex_work(work):
    """One whose author and journal OpenAlex has not told apart from their namesakes yet."""
    index = {}
    for position, word in enumerate(work.abstract.split()):
        index.setdefault(word, []).append(position)
    return {
        "id": f"https://openalex.org/W{work.number}",
        "doi": f"https://doi.org/{work.doi}",
        "title": work.title,
        "type": getattr(work, "type", "article"),
        "publication_year": work.year,
        "authorships": [{"author": {"display_name": None}, "raw_author_name": f"{work.given} {work.family}"}],
        "abstract_inverted_index": index,
        "primary_location": {"source": None, "raw_source_name": "Journal of Invented Ecology"},
        "best_oa_location": work.pdf_url and {"pdf_url": work.pdf_url, "is_oa": True},
        "is_retracted": work.retracted,
    }


def _s2_paper(work):
    authors = [{"name": f"{work.given} {work.family}"}]
    return {"title": work.title, "year": work.year, "authors": authors, "externalIds": {"DOI": work.doi}}
