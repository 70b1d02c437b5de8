"""A stand-in for an OpenAI-compatible server, on a free loopback port."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def completion(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    return json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": dict(self.headers), "body": body})
        reply = self.server.reply(body) if callable(self.server.reply) else self.server.reply
        if isinstance(reply, str):
            reply = completion(reply)
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Location", self.server.url + "/elsewhere")
        self.end_headers()
        with contextlib.suppress(OSError):
            while reply is None and not self.server.closing.wait(0.02):
                self.wfile.write(b" ")
            self.wfile.write(reply if isinstance(reply, bytes) else b"")

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def chat_server(reply):
    """`reply` is the model's text, a raw body, an HTTP status, or None for a body that trickles on for ever.

    Or it is a function from the request to one of these.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.reply, server.requests, server.closing = reply, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.closing.set()
            server.shutdown()
