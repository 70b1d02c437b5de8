"""A running desk as a script sees it over HTTP."""

import json
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import quote, urlsplit


class Reply(NamedTuple):
    status: int
    headers: dict
    body: bytes

    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, desk):
        self.desk = desk
        self.url = desk.call("status")["daemon"]["url"]
        self.port = urlsplit(self.url).port
        self.address = f"http://127.0.0.1:{self.port}"
        self.token = (desk.root / "AppData/token").read_text().strip()
        self.signed = {"Authorization": f"Bearer {self.token}"}

    def send(self, method, path, body=None, headers=None):
        """With the token, unless `headers` are given."""
        with self.opened(method, path, body, headers) as response:
            return Reply(response.status, {k.lower(): v for k, v in response.getheaders()}, response.read())

    @contextmanager
    def opened(self, method, path, body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=300)) as connection:
            connection.request(method, path, body, self.signed if headers is None else headers)
            yield connection.getresponse()

    def post(self, operation, /, **request):
        return self.send("POST", f"/api/{operation}", json.dumps(request))

    def call(self, operation, /, **request):
        envelope = self.post(operation, **request).json()
        assert envelope["ok"], envelope
        return envelope["result"]

    def upload(self, path, content):
        return self.send("POST", f"/api/upload?path={quote(path)}", content)

    def download(self, path):
        return self.send("GET", f"/api/download?path={quote(str(path), errors='surrogateescape')}")


@contextmanager
def serving(desk, port=0):
    """On a free port unless one is named, and with no run able to ask a service."""
    desk.env |= {"DROPDESK_WEB__PORT": str(port), "DROPDESK_RESEARCH__OFFLINE": "true"}
    with desk.daemon():
        yield Client(desk)
