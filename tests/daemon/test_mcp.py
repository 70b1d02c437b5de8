"""MCP, through the SDK's own client."""

import json
import os

import anyio
import pytest
from desks import PROGRAM
from mcp import Client, StdioServerParameters
from web_clients import serving

STORAGE_TOOLS = {"dispatch_files", "vectordb", "memorydb", "write_document"}


@pytest.fixture(scope="module")
def desk(shared_desk):
    notes = "# Garden\n\n## Quince\n\nThe quince needs pruning every February.\n\n## Compost\n\nTurn it in May.\n"
    return shared_desk.fill({"home/garden.md": notes, "work/orchard.md": "The firm's quince is sold in October."})


def converse(desk, flags, conversation):
    async def run():
        arguments = [*PROGRAM[1:], "mcp", "--desk", str(desk.root), *flags]
        environment = os.environ | {"DROPDESK_RESEARCH__OFFLINE": "true"}
        async with Client(StdioServerParameters(command=PROGRAM[0], args=arguments, env=environment)) as client:

            async def call(name, **arguments):
                reply = await client.call_tool(name, arguments)
                envelope = json.loads(reply.content[0].text)
                assert envelope == reply.structured_content and reply.is_error != envelope["ok"]
                return envelope

            await conversation({tool.name: tool for tool in (await client.list_tools()).tools}, call)

    anyio.run(run)


def test_an_assistant_searches_reads_on_and_stores_with_and_without_a_daemon(desk):
    async def conversation(tools, call):
        assert {"search", "ask", "passage", "decisions", "jobs", *STORAGE_TOOLS} <= set(tools)
        assert [name for name in STORAGE_TOOLS if tools[name].annotations.read_only_hint] == []
        assert "db_path" not in tools["dispatch_files"].input_schema["properties"]
        citation = (await call("ask", query="When does the quince need pruning?"))["result"]["citations"][0]
        around = (await call("passage", id=citation["id"], quote=citation["quote"]))["result"]
        assert [each["content"] for each in around["passages"]] == [citation["quote"], "Turn it in May."]
        doc = {"id": "report_1", "type": "report", "content": {"text": "Frost is due on Friday."}}
        assert (await call("vectordb", op="upsert", doc=doc))["result"]["created"]
        refused = await call("dispatch_files", scan_dir=str(desk.root.parent))
        for text in (refused["hints"][0], tools["dispatch_files"].description):
            assert "--allow-jobs --allow-writing" in text
        assert "--allow-jobs" in (await call("jobs"))["error"]
        assert "`k`" in (await call("search", query="quince", k=0))["error"]
        with serving(desk) as client:
            status = (await call("status"))["result"]
            assert status["daemon"]["running"] and client.token not in json.dumps(status)
            assert (await call("read_records", query="cold weather"))["result"]["hits"][0]["id"] == "report_1"
        assert len((await call("search", query="quince", mode="keyword"))["result"]["hits"]) == 2

    converse(desk, [], conversation)


def test_the_flags_grant_what_they_name(desk):
    async def conversation(tools, call):
        assert (await call("jobs"))["ok"] and (await call("write_document", content="Hi", path="granted.md"))["ok"]
        assert "dispatch_folders" in (await call("dispatch_files", scan_dir=str(desk.root.parent)))["hints"][0]

    converse(desk, ["--allow-jobs", "--allow-writing"], conversation)
    for flags in (["--read-only", "--allow-writing"], ["--project", "home", "--allow-jobs"]):
        assert desk.cli("mcp", *flags).returncode == 2


def test_read_only_offers_no_other_tool(desk):
    async def conversation(tools, call):
        assert "search" in tools and all(tool.annotations.read_only_hint for tool in tools.values())
        assert not (await call("write_document", content="Hello", path="hello.md"))["ok"]
        assert not (desk.root / "outbox/hello.md").exists()

    converse(desk, ["--read-only"], conversation)


def test_a_project_is_all_that_is_shown(desk):
    async def conversation(tools, call):
        assert set(tools) == {"search", "ask", "passage", "decisions", "decision_history"}
        hits = (await call("search", query="quince", mode="keyword"))["result"]["hits"]
        assert [hit["metadata"]["project"] for hit in hits] == ["home"]

    converse(desk, ["--project", "home"], conversation)


def test_a_wrong_desk_is_reported_at_once_and_the_end_of_input_ends_the_server(desk):
    done = desk.cli("mcp", "--desk", desk.root / "none")
    assert (done.returncode, done.stdout) == (1, "") and "There is no desk" in done.stderr
    assert desk.cli("mcp", stdin="not JSON\n").returncode == 0
