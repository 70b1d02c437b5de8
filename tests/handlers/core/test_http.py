import contextlib
import gzip
import socket
import threading

import httpx
import pytest
from dropdesk.handlers.core.http import HttpClient, HttpError, HttpTimeout


@contextlib.contextmanager
def raw_server(*replies, drip=b""):
    """Answers the requests of one connection with these bytes. Then it drips, or is silent, until the client leaves."""

    def serve():
        with contextlib.suppress(OSError), listener.accept()[0] as channel:
            for reply in replies:
                channel.recv(10_000)
                channel.sendall(reply)
            while not closing.wait(0.02):
                channel.sendall(drip)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        closing = threading.Event()
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            closing.set()


def get(client, url, **options):
    with client.stream("GET", url, **options) as response:
        return b"".join(client.pieces(response))


@pytest.mark.parametrize(
    ("start", "drip"),
    [(b"HTTP/1.1 200 OK\r\nX-Slow: ", b"x"), (b"HTTP/1.1 200 OK\r\n\r\n", b"x"), (b"HTTP/1.1 200 OK\r\n\r\nx", b"")],
    ids=["headers", "body", "silence"],
)
def test_the_total_limit_holds_whatever_the_server_does(start, drip):
    with raw_server(start, drip=drip) as url, pytest.raises(HttpTimeout, match=r"took more than 0\.2 s"):
        get(HttpClient(600, 0.2, 1), url)


def test_the_total_limit_holds_on_a_connection_that_is_used_again():
    with raw_server(b"HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok", b"HTTP/1.1 200 OK\r\n") as url:
        client = HttpClient(600, 600, 1)
        assert get(client, url) == b"ok"
        client.total_seconds = 0.2
        with pytest.raises(HttpTimeout):
            get(client, url)


def test_a_reply_that_is_packed_twice_or_too_large_is_refused():
    def read(packing, content):
        response = httpx.Response(200, headers={"Content-Encoding": packing}, content=iter([content]))
        return b"".join(HttpClient(10, 10, 1).pieces(response))

    once = gzip.compress(b"%PDF-")
    assert read("gzip", once) == b"%PDF-"
    with pytest.raises(HttpError, match="packed"):
        read("gzip, gzip", gzip.compress(once))
    with pytest.raises(HttpError, match="more than 1 MB"):
        read("gzip", gzip.compress(bytes(2**20 + 1)))


@pytest.mark.parametrize("key", ["sesame\nX: y", "sésame"])
def test_an_error_quotes_no_header(key):
    with raw_server() as url, pytest.raises(HttpError, match=r"^could not be asked$"):
        get(HttpClient(60, 60, 1), url, headers={"Authorization": key})
