"""Phase 4. The guard is asked about addresses without any connection being made."""

import select
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from datetime import datetime

import httpx
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from dropdesk.config.settings import Research
from dropdesk.handlers.core import http
from dropdesk.handlers.core.http import HttpError
from dropdesk.handlers.research.pdfs import address_guard
from dropdesk.handlers.research.pdfs.address_guard import AddressGuard
from dropdesk.handlers.research.pdfs.fetcher import Fetcher
from lxml import html
from scholarly import Reply, Server, Work, works


def configure(study, **config):
    study.configure(databases=["OpenAlex"], search_strategy={"adaptive_expansion": False}, **config)


def rows(study):
    return html.fromstring(study.text("outputs/to_fetch.html")).xpath("//tbody/tr")


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "::", "fe80::1%eth0", "fd00::1", "fec0::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"),
        *("64:ff9b:1::a00:1", "::ffff:0:a00:1", "192.0.0.100"),
    ],
)
def test_a_host_with_any_private_address_is_refused(address):
    with pytest.raises(HttpError, match="private address"):
        AddressGuard(Research(), lambda host: ["93.184.216.34", address]).addresses(
            httpx.URL("https://papers.example/a.pdf")
        )


def test_only_web_addresses_pass_and_private_ones_only_by_name(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    settings = Research(
        allowed_hosts=["Repo.example", "other.example:8080"], endpoints={"arxiv": "http://m.example:81"}
    )
    guard = AddressGuard(settings, lambda host: ["10.0.0.5"])
    for link in ("https://repo.example/a", "http://other.example:8080/a", "http://m.example:81/pdf/1"):
        assert guard.addresses(httpx.URL(link)) == ["10.0.0.5"]
    for link in ("http://other.example/a", "http://m.example:82/", "ftp://repo.example/a", "file:///a.pdf"):
        with pytest.raises(HttpError):
            guard.addresses(httpx.URL(link))
    with pytest.raises(HttpError, match="not an http"):
        guard.addresses(httpx.URL(f"http://repo.example:{10**30}/a"))
    assert AddressGuard(Research(), lambda host: ["93.184.216.34"]).addresses(httpx.URL("https://papers.example/"))


def certificate_for(host, path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={host}")
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, datetime(2000, 1, 1), datetime(2999, 1, 1))
    signed = draft.add_extension(x509.SubjectAlternativeName([x509.DNSName(host)]), False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(secret + signed.public_bytes(pem))
    return path


def tls_server(tmp_path, monkeypatch):
    pem, tls = certificate_for("www.papers.test", tmp_path / "a.pem"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    monkeypatch.setattr(http, "_certificates", lambda: ssl.create_default_context(cafile=pem))
    monkeypatch.setenv("no_proxy", "*")
    return Server(tls)


def test_the_checked_address_is_used_under_the_hosts_own_name_with_its_cookies(tmp_path, monkeypatch):
    server, settings = tls_server(tmp_path, monkeypatch), Research(allowed_hosts=["www.papers.test", "other.test"])
    server.files["/files/a"] = Reply("", 302, {"Location": "b", "Set-Cookie": "seen=1; Domain=papers.test; Path=/"})
    server.files["/files/b"] = Reply(b"%PDF-1.4")
    fetcher = Fetcher(settings, lambda: None, AddressGuard(settings, lambda host: ["127.0.0.1"]))
    fetcher.fetch(f"https://www.papers.test:{server.server_port}/files/a", tmp_path / "a.pdf")
    with pytest.raises(HttpError, match="could not be reached"):
        fetcher.fetch(f"https://other.test:{server.server_port}/files/a", tmp_path / "b.pdf")
    server.close()
    _, second = (request["headers"] for request in server.requests)
    assert (second["Host"], second["Cookie"]) == (f"www.papers.test:{server.server_port}", "seen=1")
    assert (tmp_path / "a.pdf").read_bytes() == b"%PDF-1.4"


def test_a_silence_over_tls_is_cut_off_too(tmp_path, monkeypatch):
    server = tls_server(tmp_path, monkeypatch)
    server.files["/files/a"] = Reply(silent_seconds=600)
    url = f"https://www.papers.test:{server.server_port}/files/a"
    with pytest.raises(HttpError, match="took more"), http.HttpClient(600, 0.3, 1).stream("GET", url, ["127.0.0.1"]):
        pytest.fail("it answered")
    server.close()


@contextmanager
def proxy_to(server, monkeypatch):
    """Yields the targets that it is asked for. Whatever they are, it connects to `server` alone."""

    def relay(client):
        with client, socket.create_connection(server.server_address) as upstream, suppress(OSError):
            method, target, _ = client.recv(10_000, socket.MSG_PEEK).decode().split(" ", 2)
            targets.append(target)
            if method == "CONNECT":
                client.recv(10_000)
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            while data := (source := select.select([client, upstream], [], [])[0][0]).recv(10_000):
                (upstream if source is client else client).sendall(data)

    def serve():
        with suppress(OSError):
            while True:
                relay(listener.accept()[0])

    def connect(address, *arguments, **options):
        assert address[0] == "127.0.0.1", "the proxy was passed by"
        return real_connect(address, *arguments, **options)

    real_connect, targets = socket.create_connection, []
    monkeypatch.setattr(socket, "create_connection", connect)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        for name in ("http_proxy", "https_proxy"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{listener.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "none.test")
        threading.Thread(target=serve, daemon=True).start()
        yield targets


def public_fetcher(monkeypatch, **settings):
    """Every name has an address for documentation, which passes as a public one."""
    monkeypatch.setattr(address_guard, "is_public", lambda address: address in ("2001:db8::7", "192.0.2.7"))
    research = Research(**settings)
    return Fetcher(research, lambda: None, AddressGuard(research, lambda host: ["2001:db8::7", "192.0.2.7"]))


def test_a_proxy_is_given_the_checked_address_unless_the_settings_name_the_host(tmp_path, monkeypatch, server):
    server.files["/files/a"] = Reply(b"%PDF-1.4")
    with proxy_to(server, monkeypatch) as targets:
        for host in ("papers.test", "named.test"):
            public_fetcher(monkeypatch, allowed_hosts=["named.test"]).fetch(f"http://{host}/files/a", tmp_path / "a")
    assert targets == ["http://192.0.2.7/files/a", "http://named.test/files/a"]
    assert [request["headers"]["Host"] for request in server.requests] == ["papers.test", "named.test"]


def test_a_tunnel_goes_to_the_checked_address_and_the_certificate_must_be_the_hosts(tmp_path, monkeypatch):
    server, fetcher = tls_server(tmp_path, monkeypatch), public_fetcher(monkeypatch)
    server.files["/files/a"] = Reply(b"%PDF-1.4")
    with proxy_to(server, monkeypatch) as targets:
        fetcher.fetch("https://www.papers.test/files/a", tmp_path / "a.pdf")
        with pytest.raises(HttpError, match="could not be reached through the proxy"):
            fetcher.fetch("https://other.test/files/a", tmp_path / "b.pdf")
    server.close()
    assert targets == ["192.0.2.7:443"] * 2 and (tmp_path / "a.pdf").read_bytes() == b"%PDF-1.4"
    assert [request["headers"]["Host"] for request in server.requests] == ["www.papers.test"]


def test_only_that_papers_pdf_is_kept_and_the_rest_are_listed(online, server):
    unnamed = Server()  # another port, which the settings do not name
    papers = server.works["openalex"] = works(11)
    meta = '<meta content="/files/landing.pdf" name="citation_pdf_url">'
    replies = [
        Reply(papers[0].pdf(), headers={"Content-Type": "text/html"}),
        Reply("", 302, {"Location": "/files/moved.pdf"}),
        Reply(f"<html><head>{meta}</head></html>"),
        Reply("<html>Please sign in</html>", headers={"Content-Type": "application/pdf"}),
        Reply(Work(99, "Tuning the harpsichord", family="Verrick").pdf(f"{papers[4].title}. doi:{papers[4].doi}")),
        Reply(papers[5].pdf()[:300]),
        Reply(papers[6].pdf() + b" " * 200_000),
        Reply("", 302, {"Location": f"{unnamed.url}/files/a.pdf"}),
        Reply("", 302, {"Location": "/files/9.pdf"}),
        Reply("Forbidden", 403),
        Reply("", 302, {"Location": "ftp://files.invalid/a.pdf"}),
    ]
    for paper, reply in zip(papers, replies, strict=True):
        paper.pdf_url, server.files[f"/files/{paper.number}.pdf"] = f"{server.url}/files/{paper.number}.pdf", reply
    server.files |= {"/files/moved.pdf": Reply(papers[1].pdf()), "/files/landing.pdf": Reply(papers[2].pdf())}
    online.set(pdf_mb=0.1)
    configure(online)
    assert online.advance()["errors"] == []
    unnamed.close()
    results = [online.downloads()[paper.doi] for paper in papers]
    for paper, result in zip(papers[:3], results, strict=False):
        assert (online.path / "downloads" / result["filename"]).read_bytes() == paper.pdf()
    reasons = [
        "a web page",
        "not this paper",
        "cut short",
        "more than 0.1 MB",
        "private",
        "too often",
        "403",
        "not an http",
    ]
    for words, result in zip(reasons, results[3:], strict=True):
        assert words in result["reason"]
    assert sorted(path.name for path in online.path.glob("downloads/*.pdf")) == [f"paper_00{n}.pdf" for n in (1, 2, 3)]
    assert unnamed.requests == [] and len(rows(online)) == 8

    asked = len(server.requests)
    online.put("downloads/fulltext (1).PDF", papers[3].pdf(references=f"{papers[9].title}. doi:{papers[9].doi}"))
    online.advance()
    assert online.downloads()[papers[3].doi]["filename"] == "fulltext (1).PDF" and len(rows(online)) == 7
    assert [online.downloads()[paper.doi] for paper in papers[:3]] == results[:3]
    assert len(server.requests) == asked and len(online.candidates()) == 11


def test_unpaywall_europe_pmc_and_arxiv_are_tried(online, server):
    first, second, third = works(3)
    server.works |= {"openalex": [first, third], "europepmc": [second], "arxiv": [third]}
    server.open_copies[first.doi] = f"{server.url}/files/open.pdf"
    server.files["/files/open.pdf"] = Reply(first.pdf())
    server.files["/europepmc_pdfs/articles/PMC2"] = Reply(second.pdf())
    server.files["/arxiv/pdf/2101.00003"] = Reply(third.pdf(doi=False))
    online.set(email="ada@example.org")
    online.configure(databases=["OpenAlex", "Europe PMC", "arXiv"], search_strategy={"adaptive_expansion": False})
    online.advance()
    results = [online.downloads()[paper.doi] for paper in (first, second, third)]
    assert [(each["status"], each["preprint_copy"]) for each in results] == [("success", n == 2) for n in range(3)]


def test_a_passing_fault_is_retried_and_a_name_is_never_given_twice(online, server):
    papers = server.works["openalex"] = works(2)
    for paper in papers:
        paper.pdf_url = f"{server.url}/files/{paper.number}.pdf"
        server.files[f"/files/{paper.number}.pdf"] = Reply(paper.pdf())
    server.script["/files/1.pdf"] = [Reply("", 503)]
    online.put("downloads/paper_001.pdf", Work(50, "Bumblebee nests at the foot of old hedges").pdf())
    configure(online)
    online.advance()
    assert [online.downloads()[paper.doi]["filename"] for paper in papers] == [None, "paper_002.pdf"]
    (online.path / "downloads/paper_002.pdf").unlink()
    online.let_time_pass()
    online.advance()
    assert [online.downloads()[paper.doi]["filename"] for paper in papers] == ["paper_003.pdf", None]
    assert not (online.path / "downloads/paper_002.pdf").exists()  # the user removed it, and has to ask for it again
    online.call("research_resume")
    online.advance()
    assert [online.downloads()[paper.doi]["filename"] for paper in papers] == ["paper_003.pdf", "paper_002.pdf"]
    assert online.downloads()["10.5555/bees.50"]["filename"] == "paper_001.pdf"


def test_the_page_lists_the_wanted_best_first_with_links_through_the_library(study):
    near = Work(1, 'Hedgerows & "wild bees" on farmland: a<b')
    far = Work(2, "Pollinators of gardens", "Bees visit flowers in towns.")
    study.put("imports/a.ris", far.ris() + near.ris() + Work(3, "Moths of gardens", "Moths visit flowers.").ris())
    study.set(proxy_prefix="https://proxy.example/login?url=", openurl="https://sfx.example/lib?sid=x")
    study.configure(search_parameters={"target_citations": 2})
    study.advance()
    assert [row.xpath("string(.//strong)") for row in rows(study)] == [near.title, far.title]
    proxy, resolver, *_ = rows(study)[0].xpath(".//a/@href")
    assert proxy == "https://proxy.example/login?url=https://doi.org/10.5555/bees.1"
    query = httpx.URL(resolver).params
    assert (query["sid"], query["rft_id"], query["rft.atitle"]) == ("x", "info:doi/10.5555/bees.1", near.title)


def test_a_fetched_pdf_stays_in_downloads_and_takes_no_name_of_the_users_in_any_case(online, server):
    (paper,) = server.works["openalex"] = works(1)
    paper.pdf_url, server.files["/files/a.pdf"] = f"{server.url}/files/a.pdf", Reply(paper.pdf())
    online.put("downloads/Paper_001.PDF", "not yet a PDF")
    entry = {"filename": "../outside.pdf", "sha256": "", "url": "", "preprint_copy": False}
    online.put(".dropdesk/fetched.json", {"S001": entry})
    configure(online)
    online.advance()
    assert online.downloads()[paper.doi]["filename"] == "paper_002.pdf"
    assert not (online.path / "outside.pdf").exists()
