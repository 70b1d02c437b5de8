"""The HTTP door: who gets in, the envelope, files in and out, events, and the port."""

import json
import os
import socket
import sys
import time

import pytest
from desks import until
from dropdesk.daemon.web import credentials
from web_clients import Client, serving

ROUTES = [
    ("GET", "/openapi.json"),
    ("GET", "/api/events"),
    ("GET", "/api/download?path=inbox/library/garden.md"),
    ("POST", "/api/upload?path=inbox/library/intruder.md"),
    ("POST", "/api/search"),
    ("POST", "/api/pause"),
    ("OPTIONS", "/api/search"),
    ("GET", "/nowhere"),
]
NOTE = "The quince tree needs pruning every February.\n"


@pytest.fixture(scope="module")
def client(shared_desk):
    shared_desk.configure("[limits]\nfile_mb = 1\n")
    shared_desk.put("inbox/library/garden.md", NOTE)
    with serving(shared_desk) as client:
        shared_desk.wait_for("garden.md")
        yield client


def sign_in(client, url):
    return client.send("POST", f"/api/sign_in?{url.partition('?')[2]}", headers={})


def test_an_operation_gives_what_the_other_doors_give(client):
    request = {"query": "quince", "remember": False}
    assert client.post("search", **request).json() == {"ok": True, "result": client.desk.call("search", **request)}
    assert client.send("POST", "/api/files").json()["result"]["items"]


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_wants_the_token_a_local_host_and_no_foreign_origin(client, method, path):
    mine = client.signed
    for status, headers in [
        (401, {}),
        (401, {"Authorization": "Bearer wrong"}),
        (401, {"Authorization": "Bearer é"}),
        (401, {"Authorization": f"Basic {client.token}"}),
        (403, mine | {"Host": "other.example"}),
        (403, mine | {"Host": f"127.0.0.1.other.example:{client.port}"}),
        (403, mine | {"Origin": "https://other.example"}),
        (403, mine | {"Origin": "null"}),
        (403, mine | {"Origin": f"http://127.0.0.1:{client.port + 1}"}),
    ]:
        reply = client.send(method, path, b'{"query": "quince"}' if method == "POST" else None, headers)
        assert (reply.status, reply.json()["ok"]) == (status, False), headers
        assert "access-control-allow-origin" not in reply.headers
    assert not client.call("status")["paused"] and not (client.desk.root / "inbox/library/intruder.md").exists()


def test_an_address_is_good_for_one_key_and_sets_no_cookie(client):
    def status(bearer):
        return client.send("POST", "/api/status", headers={"Authorization": f"Bearer {bearer}"}).status

    for url in (client.desk.command("status")["daemon"]["url"], client.desk.cli("page", "--print").stdout.strip()):
        page = client.send("GET", url.removeprefix(client.address), headers={})
        assert "default-src 'none'" in (policy := page.headers["content-security-policy"]) and "unsafe" not in policy
        first, second = sign_in(client, url), sign_in(client, url)
        assert (page.status, first.status, second.status) == (200, 200, 401)
        assert "set-cookie" not in page.headers | first.headers
        assert (status(first.json()["result"]["key"]), status(url.partition("=")[2])) == (200, 401)
    for query in (f"?code={client.token}", "?code=%ff.%00", ""):
        assert sign_in(client, query).status == 401
    assert client.send("POST", f"/api/status?token={client.token}", headers={}).status == 401
    assert client.send("GET", "/", headers={"Host": "other.example"}).status == 403


def test_codes_and_keys_run_out_and_only_the_token_outlasts_a_restart(tmp_path, monkeypatch):
    first, start = credentials.Credentials(tmp_path), time.time()
    key, code, token = first.redeem(first.new_code()), first.new_code(), (tmp_path / "token").read_text().strip()
    restarted = credentials.Credentials(tmp_path)
    assert restarted.admits(token) and not restarted.admits(key) and not restarted.redeem(code)
    assert not first.admits(f"9{key}")
    (tmp_path / "token").unlink()
    assert not credentials.Credentials(tmp_path).admits(token)
    monkeypatch.setattr(time, "time", lambda: start + 2 * credentials.CODE_SECONDS)
    assert first.admits(key) and not first.redeem(code)
    monkeypatch.setattr(time, "time", lambda: start + 2 * credentials.KEY_SECONDS)
    assert not first.admits(key)


def test_of_the_pages_files_only_the_fonts_are_cached(client):
    script, font = (client.send("GET", f"/page/{name}") for name in ("main.js", "fonts/SourceSansPro-It.ttf"))
    assert "javascript" in script.headers["content-type"] and script.headers["cache-control"] == "no-store"
    assert font.status == 200 and font.headers["cache-control"].startswith("private, max-age=")


def test_the_token_is_private_and_in_no_log_or_reply(client):
    key = sign_in(client, client.url).json()["result"]["key"]
    state = client.desk.root / "AppData"
    assert (state / "token").stat().st_mode & 0o777 == 0o600
    shown = [client.desk.cli(*words.split()).stdout for words in ("status --json", "doctor --json", "logs")]
    for text in (*shown, (state / "logs/dropdesk.jsonl").read_text()):
        assert text and client.token not in text and key not in text
    assert client.call("status")["daemon"]["url"] == f"{client.address}/"


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "words"),
    [
        ("POST", "/api/search", b"{}", 400, "`query`"),
        ("POST", "/api/search", b'{"query": "a", "k": NaN}', 400, "NaN"),
        ("POST", "/api/search", b"query=a", 400, "not a JSON object"),
        ("POST", "/api/search", b"[1]", 400, "not a JSON object"),
        ("POST", "/api/search", b'{"query": "\xe9"}', 400, "UTF-8"),
        pytest.param("POST", "/api/search", b"[" * 100_000, 400, "nested", id="deep"),
        ("POST", "/api/decision_history", b'{"id": 999}', 404, "no decision 999"),
        ("POST", "/api/retry", b'{"paths": ["a\\u0000"]}', 400, "not a path"),
        ("POST", "/api/serch", b"{}", 404, "no operation `serch`"),
        ("POST", "/api/backup", b'{"path": "copy"}', 403, "not offered"),
        ("GET", "/api/search", None, 405, "does not take GET"),
        ("GET", "/page/../app.py", None, 404, "no such route"),
        ("GET", "/page/%2e%2e/app.py", None, 404, "no such route"),
        ("GET", "/page/a%00.js", None, 404, "no such route"),
        ("GET", "/page/styles", None, 404, "no such route"),
        ("POST", "/page/main.js", b"", 405, "does not take POST"),
    ],
)
def test_errors_come_in_the_envelope(client, method, path, body, status, words):
    reply = client.send(method, path, body)
    assert (reply.status, reply.json()["ok"]) == (status, False)
    assert words in reply.json()["error"] and reply.json()["hints"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_request_may_be_a_file_that_windows_saved(client, encoding):
    assert client.send("POST", "/api/search", '{"query": "quince"}\r\n'.encode(encoding)).json()["result"]["hits"]


def test_sizes_are_limited_whether_or_not_they_are_announced(client):
    announced = client.signed | {"Content-Length": str(2**30)}
    for path in ("/api/search", "/api/upload?path=inbox/library/big.txt"):
        assert client.send("POST", path, headers=announced).status == 413
    assert client.send("POST", "/api/search", iter([b" " * 2**20] * 17)).status == 413
    assert client.upload("inbox/library/big.txt", iter([b"a" * 2**19] * 3)).status == 413
    assert [name for name in os.listdir(client.desk.root / "inbox/library") if "big" in name or name[0] == "."] == []


def test_an_upload_is_read_and_never_replaces_a_file(client):
    contents = (b"The walrus is grey.", b"The walrus is grey.", b"The walrus is brown.")
    results = [client.upload("inbox/library/zoo/wal rus é.md", content).json()["result"] for content in contents]
    assert [(os.path.basename(each["path"]), each["already_there"]) for each in results] == [
        ("wal rus é.md", False),
        ("wal rus é.md", True),
        ("wal rus é (2).md", False),
    ]
    until(lambda: len(client.desk.holding("walrus", project="zoo")) == 2)
    assert client.download(results[0]["path"]).body == contents[0]


@pytest.mark.parametrize(("name", "numbered"), [("a.recipe.yaml", "a (2).recipe.yaml"), ("README", "README (2)")])
def test_a_numbered_upload_keeps_its_ending(client, name, numbered):
    paths = [client.upload(f"inbox/{name}", f"name: {dish}").json()["result"]["path"] for dish in ("Soup", "Stew")]
    assert list(map(os.path.basename, paths)) == [name, numbered]


def test_an_upload_stays_in_the_inbox(client):
    root = client.desk.root
    elsewhere = root.parent / "elsewhere"
    elsewhere.mkdir()
    (root / "inbox/library/linked").symlink_to(elsewhere)
    for path in [
        *("dropdesk.toml", "templates/a.md", "AppData/a.md", "outbox/a.md", "runs/a/config/run_config.json"),
        *("inbox/../a.md", f"{elsewhere}/a.md", "inbox/library/linked/a.md", "runs/../downloads/a.md"),
        *("inbox/.dropdeskignore", "inbox/profile/applicant.toml", "inbox/library/a.part", "inbox/library/"),
        *("inbox/a\nb.md", "inbox/a\0.md", "inbox/" + "a" * 300, "inbox/library/garden.md/a.md"),
    ]:
        assert 400 <= client.upload(path, b"stray").status < 500, path
    files = (path for path in root.parent.rglob("*") if path.is_file() and path.stat().st_size == 5)
    assert [path for path in files if path.read_bytes() == b"stray"] == []


def test_only_tracked_files_and_outputs_can_be_fetched(client):
    desk = client.desk
    written = client.call("write_document", content="<script>1</script>", path="page.html")["path"]
    reply = client.download(written)
    assert reply.body == b"<script>1</script>" and reply.headers["content-disposition"].startswith("attachment")
    assert reply.headers["content-type"] == "application/octet-stream"
    secret = desk.put("../secret.txt", "secret")
    os.remove(written)
    os.symlink(secret, written)
    untracked = (desk.put("outbox/mine.txt", "secret"), desk.put("inbox/library/.hidden.txt", "secret"))
    assert client.call("write_document", content="Beside it", path="mine.txt")["path"].endswith("mine.new.txt")
    for path in (secret, written, *untracked, "AppData/token", "dropdesk.toml", "inbox/../../secret.txt", "inbox"):
        assert client.download(path).status == 404, path


@pytest.mark.skipif(sys.platform == "darwin", reason="macOS allows only UTF-8 in names")
def test_a_name_that_is_not_utf_8_goes_out_and_comes_back(client):
    client.desk.put(os.fsdecode(b"inbox/library/caf\xe9.txt"), "The narwhal has one tusk.")
    source = until(lambda: client.call("search", query="narwhal", mode="keyword")["hits"])[0]["metadata"]["source"]
    assert "tusk" in client.call("passage", source=source)["passages"][0]["content"]
    assert b"tusk" in client.download(source).body


def test_the_event_stream_tells_each_transition_in_order(client):
    with client.opened("GET", "/api/events") as stream:
        assert stream.readline().startswith(b"retry:")
        path, moves = client.desk.put("inbox/library/streamed.md", "The okapi is shy."), []
        while moves[-1:] != ["processed"]:
            line = stream.readline()
            assert line and b"okapi" not in line
            if line.startswith(b"data:") and (event := json.loads(line[5:])).get("path") == str(path):
                moves.append(event["to"])
    assert moves == client.desk.moves("streamed.md") and moves[0] == "new"


def test_a_taken_port_a_changed_port_and_a_stop_with_open_streams(desk):
    desk.put("AppData/token", "\ufeffa-token-of-the-users-own\r\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        desk.configure(f"[web]\nport = {port}\n")
        with desk.daemon() as process:
            assert Client(desk).port != port
            desk.configure("[web]\nenabled = false\n")
            until(lambda: desk.call("status")["daemon"]["url"] is None)
            assert "turned off" in desk.envelope("page")["error"]
            desk.configure("[web]\nport = 0\n")
            until(lambda: desk.call("status")["daemon"]["url"])
            signed = {"Authorization": "Bearer a-token-of-the-users-own"}
            with Client(desk).opened("GET", "/api/events", headers=signed) as stream:
                assert stream.readline().startswith(b"retry:")
                process.terminate()
                stream.read()  # which raises if the stream is cut and not ended
            assert process.wait(60) == 0 and desk.events("stopped")
    served = len(desk.events("page_served"))
    assert desk.run_once()["daemon"]["url"] is None and len(desk.events("page_served")) == served
