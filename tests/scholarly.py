"""A loopback server that answers in the shapes of the scholarly services, and a run that can be advanced in-process."""

import json
import threading
import time
from dataclasses import dataclass, field
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit
from xml.sax.saxutils import escape

from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Services, Settings
from dropdesk.daemon.operations.context import Context
from dropdesk.daemon.operations.registry import perform
from dropdesk.handlers.research.pipeline.building import advance
from dropdesk.handlers.research.runs.run import Run
from dropdesk.state.index.reranking import Reranker
from dropdesk.state.models.lazy_model import LazyModel
from dropdesk.state.models.verifier import Verifier
from dropdesk.state.stores import Stores
from pdf_maker import make_pdf

QUESTION = "How do hedgerows affect wild bees on farmland?"
SEARCHED = ("openalex", "crossref", "semanticscholar", "arxiv", "pubmed", "europepmc")


@dataclass
class Work:
    """An invented paper."""

    number: int
    title: str
    abstract: str = "We counted wild bees along hedgerows on farmland, and found more bees where the hedges flowered."
    year: int = 2021
    citations: int = 10
    pdf_url: str | None = None
    retracted: bool = False
    given: str = "Ada"
    family: str = "Quillon"

    @property
    def doi(self):
        return f"10.5555/bees.{self.number}"

    def pdf(self, references="", doi=True):
        head = f"# {self.title}\n\n{self.given} {self.family}\n\n" + f"doi:{self.doi}\n\n" * doi
        return make_pdf([f"{head}# Abstract\n\n{self.abstract}", f"# References\n\n{references or 'None.'}"])

    def ris(self, doi=True):
        lines = [f"TI  - {self.title}", f"AU  - {self.family}, {self.given}", f"PY  - {self.year}"]
        return "\n".join(["TY  - JOUR", *lines, f"AB  - {self.abstract}", *[f"DO  - {self.doi}"] * doi, "ER  - \n\n"])


def works(count, first=1):
    return [Work(n, f"Wild bees in the hedgerows of farm {n}") for n in range(first, first + count)]


def ranking(*papers):
    """As another program writes it, with the contract's fields alone."""
    scores = dict.fromkeys(("relevance", "citation_impact", "recency", "methodology", "accessibility"), 1)
    return {"ranked": [one | {"scores": scores, "total_score": 5, "rank": rank} for rank, one in enumerate(papers, 1)]}


@dataclass
class Reply:
    body: bytes | str | dict = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    silent_seconds: float = 0


class SkippingClock:
    """Stands in for the `time` module. A sleep moves it on, and takes no time."""

    def __init__(self):
        self._skipped, self._lock = 0, threading.Lock()

    def monotonic(self):
        return time.monotonic() + self._skipped

    def sleep(self, seconds):
        with self._lock:
            self._skipped += seconds


class Server(ThreadingHTTPServer):
    """`works` is what each service has. `script` holds replies to send first, by service or by path."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.works = {name: [] for name in SEARCHED}
        self.files, self.script, self.open_copies, self.requests = {}, {}, {}, []
        self.closing, self.clock = threading.Event(), SkippingClock()
        self.endpoints = {name: f"{self.url}/{name}" for name in Services.model_fields}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        pass  # a client that has given up

    def asked(self, service):
        return [request for request in self.requests if request["service"] == service]

    def answer(self, path, query):
        service, _, rest = path[1:].partition("/")
        for key in (path, service):
            if self.script.get(key):
                return self.script[key].pop(0)
        if path in self.files:
            return self.files[path]
        answer = getattr(self, f"_{service}", None)
        return answer(rest, query) if answer else Reply("<h1>Not found</h1>", 404)

    def _one(self, service, rest, shape):
        found = [work for work in self.works[service] if unquote(rest).endswith(work.doi)]
        return Reply(shape(found[0])) if found else Reply("<html>404</html>", 404)

    def _openalex(self, rest, query):
        def shape(work):
            index = {}
            for position, word in enumerate(work.abstract.split()):
                index.setdefault(word, []).append(position)
            return {
                "doi": f"https://doi.org/{work.doi}",
                "title": work.title,
                "type": "article",
                "publication_year": work.year,
                "authorships": [{"author": {"display_name": f"{work.given} {work.family}"}}],
                "abstract_inverted_index": index,
                "cited_by_count": work.citations,
                "primary_location": None,
                "best_oa_location": work.pdf_url and {"pdf_url": work.pdf_url, "is_oa": True},
                "is_retracted": work.retracted,
            }

        if rest != "works":
            return self._one("openalex", rest, shape)
        size, found = int(query["per-page"]), self.works["openalex"]
        page = found[(int(query["page"]) - 1) * size :][:size]
        return Reply({"meta": {"count": len(found)}, "results": list(map(shape, page))})

    def _crossref(self, rest, query):
        def shape(work):
            return {
                "DOI": work.doi.upper(),
                "type": "journal-article",
                "title": [work.title],
                "author": [{"given": work.given, "family": work.family}],
                "issued": {"date-parts": [[work.year]]},
                "container-title": ["Journal of Invented Ecology"],
                "page": "11-19",
                "updated-by": [{"type": "retraction" if work.retracted else "correction"}],
            }

        if rest != "works":
            return self._one("crossref", rest, lambda work: {"message": shape(work)})
        page = self.works["crossref"][int(query["offset"]) :][: int(query["rows"])]
        return Reply({"status": "ok", "message": {"total-results": 987654, "items": list(map(shape, page))}})

    def _semanticscholar(self, rest, query):
        found = self.works["semanticscholar"]
        data = [
            {"title": w.title, "year": w.year, "authors": [{"name": f"{w.given[0]}. {w.family}"}], "journal": None}
            | {"externalIds": {}, "citationCount": w.citations + 5, "openAccessPdf": {"url": ""}}
            for w in found[int(query["offset"]) :][: int(query["limit"])]
        ]
        following = {"next": end} if (end := int(query["offset"]) + len(data)) < len(found) else {}
        return Reply({"total": len(found), "offset": 0} | ({"data": data} if data else {}) | following)

    def _arxiv(self, rest, query):
        if rest != "api/query":
            return Reply("Not found", 404)
        found = self.works["arxiv"]
        return arxiv_feed(found[int(query["start"]) :][: int(query["max_results"])], len(found))

    def _pubmed(self, rest, query):
        found = self.works["pubmed"]
        if rest == "esearch.fcgi":
            ids = [str(work.number) for work in found[int(query["retstart"]) :][: int(query["retmax"])]]
            return Reply({"esearchresult": {"count": str(len(found)), "idlist": ids}})
        articles = (
            f"<PubmedArticle><MedlineCitation><PMID>{w.number}</PMID><Article><Journal><JournalIssue><PubDate>"
            f"<MedlineDate>{w.year} Jan-Feb</MedlineDate></PubDate></JournalIssue></Journal>"
            f"<ArticleTitle>{escape(w.title)}.</ArticleTitle><Abstract><AbstractText Label='RESULTS'>"
            f"<i>Bombus</i> rose (p &lt; 0.05 and n &gt; 30).</AbstractText></Abstract><AuthorList><Author>"
            f"<LastName>{w.family}</LastName><ForeName>{w.given}</ForeName></Author></AuthorList></Article>"
            "</MedlineCitation><PubmedData><ReferenceList><Reference><ArticleIdList>"
            "<ArticleId IdType='doi'>10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList>"
            f"<ArticleIdList><ArticleId IdType='doi'>{w.doi}</ArticleId></ArticleIdList></PubmedData></PubmedArticle>"
            for w in found
            if str(w.number) in query["id"].split(",")
        )
        doctype = f'<!DOCTYPE PubmedArticleSet SYSTEM "{self.url}/dtd/pubmed.dtd">'
        return Reply(f"{doctype}<PubmedArticleSet>{''.join(articles)}</PubmedArticleSet>")

    def _europepmc(self, rest, query):
        found, start, size = self.works["europepmc"], int(query["cursorMark"].strip("*") or 0), int(query["pageSize"])
        results = [
            {"doi": w.doi, "title": w.title, "pubYear": str(w.year), "authorString": f"{w.family} {w.given[0]}."}
            | {"abstractText": "<h4>Aim</h4>Bees.", "pmcid": f"PMC{w.number}"}
            for w in found[start:][:size]
        ]
        cursor = {"nextCursorMark": str(start + size)} if results else {}
        return Reply({"hitCount": len(found), "resultList": {"result": results}} | cursor)

    def _unpaywall(self, rest, query):
        if "email" not in query:
            return Reply({"error": True}, 422)
        if not (link := self.open_copies.get(unquote(rest).removeprefix("v2/"))):
            return Reply({"error": True}, 404)
        return Reply({"is_oa": True, "best_oa_location": {"url_for_pdf": link, "version": "publishedVersion"}})

    def _dbis(self, rest, query):
        if rest.endswith("fachliste.php"):
            item = "<list_subjects_collections_item notation='{0}'>{0}</list_subjects_collections_item>"
            return Reply(f"<dbis_page>{''.join(map(item.format, ('Biologie', 'Geographie')))}</dbis_page>")
        top = "<db title_id='77' top_db='1' traffic_light='green' href='not_found'>Invented Bee Abstracts</db>"
        other = "<db title_id='3636' traffic_light='red' href='not_found'>Scopus</db>"
        return Reply(f"<dbis_page><list_dbs><dbs>{top}</dbs><dbs>{top}{other}</dbs></list_dbs></dbis_page>")


def arxiv_feed(page, total):
    entries = (
        f"<entry><id>http://arxiv.org/abs/2101.{w.number:05}v2</id><title>{escape(w.title)}</title>"
        f"<published>{w.year - 1}-01-05T00:00:00Z</published><summary>{escape(w.abstract)}</summary>"
        f"<author><name>{w.given} {w.family}</name></author></entry>"
        for w in page
    )
    count = f"<o:totalResults xmlns:o='http://a9.com/-/spec/opensearch/1.1/'>{total}</o:totalResults>"
    return Reply(f"<feed xmlns='http://www.w3.org/2005/Atom'>{count}{''.join(entries)}</feed>")


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address = urlsplit(self.path)
        query = dict(parse_qsl(address.query))
        about = {"service": address.path.split("/")[1], "path": address.path, "at": self.server.clock.monotonic()}
        self.server.requests.append(about | {"target": self.path, "query": query, "headers": self.headers})
        reply = self.server.answer(address.path, query)
        self.server.closing.wait(reply.silent_seconds)
        body = json.dumps(reply.body) if isinstance(reply.body, dict) else reply.body
        self.send_response(reply.status)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode() if isinstance(body, str) else body)

    def log_message(self, *arguments):
        pass


def _remembering_verifier(settings, desk):
    """Most tests quote the same few sentences."""
    verifier = Verifier(settings, desk)
    ask = cache(lambda prompts, ask=verifier._ask: ask(list(prompts)))
    verifier._ask = lambda prompts: ask(tuple(prompts))
    return verifier


_RERANKER, _VERIFIER = LazyModel(Reranker, Path()), LazyModel(_remembering_verifier, Path())


class Study:
    """One run on a desk without a daemon. It is offline unless it is given a server."""

    def __init__(self, root, embedder, server=None, **research):
        (root / "AppData").mkdir(parents=True, exist_ok=True)
        self.stores = Stores(DeskPaths.of(root, "AppData"), Settings(), owner=True)
        self.stores.vectors = lambda *_: type("VectorStore", (), {"embedder": embedder})  # loaded once for all tests
        self.stores.reranker, self.stores.verifier = _RERANKER, _VERIFIER
        self.name = "bees"
        self.set(**({"endpoints": server.endpoints} if server else {"offline": True}), **research)

    @property
    def path(self):
        return self.stores.paths.runs / self.name

    def set(self, **research):
        self.stores.settings = Settings(research=self.stores.settings.research.model_dump() | research)

    def put(self, name, content):
        content = json.dumps(content) if isinstance(content, dict | list) else content
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def configure(self, last_phase=4, question=QUESTION, **config):
        options = {"dropdesk": {"phases": list(range(last_phase + 1))}}
        self.put("config/run_config.json", {"research_question": question} | options | config)

    def edit(self, pattern, old, new):
        (path,) = self.path.glob(pattern)
        text = path.read_text("utf-8")
        assert old in text
        path.write_text(text.replace(old, new), "utf-8")

    def let_time_pass(self):
        self.stores.database.write("UPDATE products SET retry_at = 1 WHERE retry_at IS NOT NULL")

    def advance(self, **options):
        advance(Run(self.stores, self.name, **options))
        return self.json("research_state.json")

    def call(self, operation, /, **request):
        return perform(Context(self.stores), operation, request)

    def text(self, name):
        return (self.path / name).read_text("utf-8-sig")

    def json(self, name):
        return json.loads(self.text(name))

    def searches(self):
        """Each database's first."""
        return {each["database"]: each for each in reversed(self.json("metadata/candidates.json")["searches"])}

    def candidates(self):
        return self.json("metadata/candidates.json")["candidates"]

    def ranked(self):
        return self.json("metadata/ranked_candidates.json")["ranked"]

    def downloads(self):
        return {each["doi"]: each for each in self.json("downloads/downloads.json")["downloads"]}
