import socket
import subprocess
import sys

import pytest
from chat_server import chat_server, completion
from dropdesk.config.errors import DropdeskError
from dropdesk.config.settings import Endpoint
from dropdesk.handlers.core import http
from dropdesk.handlers.llm.endpoint import complete, completer


def test_there_is_none_by_default():
    assert completer(Endpoint()) is None


@pytest.mark.parametrize("path", ["", "/v1", "/v1/", "/v1/chat/completions"])
def test_a_request_has_the_usual_shape(path):
    with chat_server(" Hello. ") as server:
        endpoint = Endpoint(url=server.url.removesuffix("/v1") + path, model="small", api_key="sesame")
        assert complete(endpoint, "Be brief.", "Greet me.") == "Hello."
    [request] = server.requests
    assert (request["path"], request["headers"]["Authorization"]) == ("/v1/chat/completions", "Bearer sesame")
    assert request["body"]["model"] == "small"
    assert [message["content"] for message in request["body"]["messages"]] == ["Be brief.", "Greet me."]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (401, "endpoint.api_key"),
        (307, "status 307"),
        (b"<html>", "other than a chat completion"),
        (b'{"choices": []}', "other than a chat completion"),
        (b'{"choices": [{"message": {"content": null}}]}', "empty"),
        ("<think>Let me see.</think>\n", "empty"),
        ("<think>Let me see", "empty"),
        (completion("The rent is", "content_filter"), "unfinished"),
        (None, "did not answer within"),
    ],
)
def test_a_failure_names_its_cause_and_no_redirect_is_followed(reply, cause):
    with chat_server(reply) as server, pytest.raises(DropdeskError, match=cause) as failure:
        complete(Endpoint(url=server.url, api_key="sesame", timeout_seconds=60 if reply else 0.3), "a", "b")
    assert len(server.requests) <= 1 and "sesame" not in failure.value.message


def test_a_thinking_model_is_told_not_to():
    with chat_server(lambda asked: "Hello." if asked["reasoning_effort"] == "none" else "") as server:
        assert complete(Endpoint(url=server.url), "a", "b") == "Hello."
    assert len(server.requests) == 1


@pytest.mark.parametrize("status", [400, 422])
def test_a_server_that_refuses_the_parameter_is_asked_without(status):
    with chat_server(lambda asked: status if "reasoning_effort" in asked else "Hello.") as server:
        assert complete(Endpoint(url=server.url), "a", "b") == "Hello."


@pytest.mark.parametrize("thought", ["", "<think>Hm.</think>", "Hm.\n</think>\n\n"])
def test_a_model_that_thinks_all_the_same_gets_room_for_it(thought):
    def model(asked):
        return f"{thought}Hello." if asked["max_tokens"] > 3000 else completion("", "length")

    with chat_server(model) as server:
        assert complete(Endpoint(url=server.url), "a", "b") == "Hello."


def test_a_cut_reply_is_never_used():
    with (
        chat_server(completion("Dogs are allowed [1]", "length")) as server,
        pytest.raises(DropdeskError, match="not fin"),
    ):
        complete(Endpoint(url=server.url), "a", "b")


def test_a_server_that_is_not_running():
    with socket.socket() as ours, pytest.raises(DropdeskError, match=r"reached \(Connection refused\)|did not answer"):
        ours.bind(("127.0.0.1", 0))  # bound, so that the port is no one else's, but not listening
        complete(Endpoint(url=f"http://127.0.0.1:{ours.getsockname()[1]}", timeout_seconds=2), "a", "b")


def test_no_proxy_is_used_and_a_name_in_the_address_does_not_replace_the_key(monkeypatch):
    monkeypatch.setattr(http, "proxy_for", lambda url: pytest.fail("a proxy was looked for"))
    with chat_server("Hello.") as server:
        assert complete(Endpoint(url=server.url.replace("//", "//ada:pw@"), api_key="sesame"), "a", "b") == "Hello."
    assert server.requests[0]["headers"]["Authorization"] == "Bearer sesame"


def test_httpx_is_not_imported_before_a_request():
    code = "import sys, dropdesk.handlers.llm.endpoint; sys.exit('httpx' in sys.modules)"
    assert subprocess.run([sys.executable, "-P", "-c", code]).returncode == 0
