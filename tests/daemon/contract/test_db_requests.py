"""The storage contract's requests and replies."""

import json
import re
import subprocess

import pytest
from desks import PROGRAM
from dropdesk.daemon import Desk
from dropdesk.handlers.contract.stored_documents import MAX_BYTES, MAX_NESTING, RECORD_TYPES

POSTING = {
    "id": "job_whole",
    "type": "job_posting",
    "schema_version": 1,
    "created_at": "2026-01-21T10:30:00Z",
    "updated_at": "2026-01-22T10:30:00Z",
    "source": {"kind": "file", "ref": "/postings/mill.pdf", "hash": "sha256:" + "a" * 64, "mime": "application/pdf"},
    "content": {
        "title": "Miller",
        "company": "Example Mill",
        "location": "Lübeck",
        "employment_type": "part-time",
        "requirements": ["Grinding rye"],
        "responsibilities": ["Dress the stones"],
        "keywords": ["rye"],
        "raw_text": "We grind rye.",
        "shift": {"starts": 5, "weekend": None},
    },
    "metadata": {"session_id": "s", "tags": ["food", "north"], "language": "de", "company": "Example Mill", "stars": 4},
}
PROFILE = {
    "name": "A. Example",
    "headline": "Millwright",
    "skills": ["welding"],
    "experience": [{"company": "Example Mill", "role": "Fitter", "highlights": ["Rebuilt the wheel"]}],
    "projects": [{"name": "Sluice", "stack": ["oak"], "impact": "No more floods"}],
}
LETTER = {
    "language": "de",
    "tone": "modern",
    "job_posting_id": "job_whole",
    "profile_id": "profile_1",
    "body_markdown": "Guten Tag",
    "word_count": 2,
    "red_flags": [],
    "claims": [{"claim": "Rebuilt a wheel", "evidence": ["experience: Example Mill"]}],
}


def upsert(name, content, kind="report", mode=None, **fields):
    return {"op": "upsert", "doc": {"id": name, "type": kind, "content": content, **fields}, "mode": mode}


def result(desk, request, **more):
    reply = desk.api.db(request | more)
    assert set(reply) == {"ok", "result"} and reply["ok"], reply
    return reply["result"]


def fetch(desk, name, **more):
    return result(desk, {"op": "fetch", "id": name}, **more)["doc"]


def listed(desk, **more):
    return [item["id"] for item in result(desk, {"op": "list"}, **more)["items"]]


def found(desk, query, **more):
    return [hit["id"] for hit in result(desk, {"op": "query", "query": query}, **more)["hits"]]


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def test_a_whole_document_comes_back_as_it_went_in(desk):
    assert result(desk, {"op": "upsert", "doc": POSTING}) == {"id": "job_whole", "created": True, "updated": False}
    assert fetch(desk, "job_whole") == POSTING


@pytest.mark.parametrize("kind", RECORD_TYPES)
def test_id_type_and_content_are_enough(shared_desk, kind):
    for content in ({}, {"applicant_profile": PROFILE, "cover_letter": LETTER}.get(kind, {"text": "x"})):
        result(shared_desk, upsert(kind, content, kind))
        doc = fetch(shared_desk, kind)
        assert list(doc) == list(POSTING) and list(doc["source"]) == list(POSTING["source"])
        assert (doc["type"], doc["schema_version"], doc["content"], doc["metadata"]) == (kind, 1, content, {})
        assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", doc["created_at"])


def test_an_update_replaces_the_content_and_keeps_what_it_does_not_give(desk):
    result(desk, {"op": "upsert", "doc": POSTING})
    update = upsert("job_whole", {"title": "Baker"}, "job_posting", created_at="2030-01-01T00:00:00Z")
    assert result(desk, update) == {"id": "job_whole", "created": False, "updated": True}
    doc = fetch(desk, "job_whole")
    assert doc == POSTING | {"content": {"title": "Baker"}, "updated_at": doc["updated_at"]}
    assert doc["updated_at"] != POSTING["updated_at"]


def test_a_merge_goes_into_objects_and_replaces_lists(desk):
    result(desk, {"op": "upsert", "doc": POSTING})
    change = {"keywords": ["spelt"], "shift": {"ends": 13}}
    result(desk, upsert("job_whole", change, "job_posting", "merge", metadata={"stars": 5}))
    doc = fetch(desk, "job_whole")
    assert doc["content"] == POSTING["content"] | change | {"shift": {"starts": 5, "weekend": None, "ends": 13}}
    assert doc["metadata"] == POSTING["metadata"] | {"stars": 5}
    assert "`doc.type`" in desk.api.db(upsert("job_whole", {}, "report", "merge"))["error"]


def test_older_versions_other_time_zones_and_structured_sources_are_normalised(shared_desk):
    source = {"ref": {"b": 1, "a": "ü"}}
    result(shared_desk, upsert("old", {}, schema_version=0, created_at="2026-01-21T04:12:00.5+01:00", source=source))
    doc = fetch(shared_desk, "old")
    assert (doc["schema_version"], doc["created_at"]) == (1, "2026-01-21T03:12:00Z")
    assert doc["source"]["ref"] == '{"a": "ü", "b": 1}'


def test_list_pages_and_filters(desk):
    for number in range(5):
        result(desk, upsert(f"r{number}", {}, metadata={"odd": bool(number % 2), "tags": ["all", f"t{number}"]}))
    result(desk, {"op": "upsert", "doc": POSTING})
    page = result(desk, {"op": "list", "filters": {"type": "report"}, "limit": 2, "offset": 1})
    assert [item["id"] for item in page["items"]] == ["r1", "r2"] and page["next_offset"] == 3
    assert set(page["items"][0]) >= {"id", "type", "updated_at"}
    assert listed(desk, filters={"odd": True}) == listed(desk, filters={"metadata": {"odd": True}}) == ["r1", "r3"]
    assert listed(desk, filters={"tags": ["t0", "t1", "food"], "odd": False}) == ["r0"]
    assert (
        listed(desk, filters={"stars": 4.0}) == listed(desk, filters={"source": "/postings/mill.pdf"}) == ["job_whole"]
    )
    assert listed(desk, filters={"odd": 1}) == listed(desk, filters={"a'); --": "x"}) == []


def test_query_ranks_by_meaning_and_by_exact_words(desk):
    result(desk, upsert("job_1", {"title": "Roofer", "requirements": ["laying slate and tiles"]}, "job_posting"))
    result(desk, upsert("job_2", {"title": "Vet", "requirements": ["treating dogs and horses"]}, "job_posting"))
    filler = "The committee met and agreed on the minutes. " * 60
    result(desk, upsert("long", {"text": f"{filler} The ZX4471 telescope tracks comets."}, metadata={"year": 2025}))
    hits = result(desk, {"op": "query", "query": "sick animals", "k": 5, "filters": {"type": "job_posting"}})["hits"]
    assert [(hit["rank"], hit["id"], hit["title"]) for hit in hits] == [(1, "job_2", "Vet"), (2, "job_1", "Roofer")]
    assert 1 >= hits[0]["score"] > hits[1]["score"] and "horses" in hits[0]["content"] and hits[0]["metadata"]["source"]
    assert found(desk, "astronomy", k=1) == found(desk, "zx4471", k=1) == ["long"]
    assert found(desk, '" OR * NEAR(', filters={"year": 2025}) == ["long"]
    result(desk, upsert("job_1", {"title": "Stargazer", "requirements": ["astronomy"]}, "job_posting"))
    assert found(desk, "astronomy", k=1) == ["job_1"]
    assert result(desk, {"op": "delete", "id": "job_1"}) == {"id": "job_1", "deleted": True}
    assert sorted(found(desk, "astronomy")) == ["job_2", "long"]
    assert desk.hits("telescope") == []


@pytest.mark.parametrize(
    ("request_", "named"),
    [
        ({}, "`op`"),
        ({"op": "fly"}, "`op`"),
        ({"op": ["fetch"]}, "`op`"),
        ({"op": "fetch"}, "`id`"),
        ({"op": "fetch", "id": "absent"}, "`id`"),
        ({"op": "delete", "id": "absent"}, "`id`"),
        ({"op": "fetch", "id": "a\ud800"}, "`id`"),
        ({"op": "query", "query": " "}, "`query`"),
        ({"op": "query", "query": "x", "k": 0}, "`k`"),
        ({"op": "list", "offset": 10**30}, "`offset`"),
        ({"op": "list", "filter": {}}, "`filter`"),
        ({"op": "list", "filters": {"type": "sandwich"}}, "`filters`"),
        ({"op": "list", "store": "session"}, "`session_id`"),
        ({"op": "upsert"}, "`doc`"),
        ({"op": "upsert", "doc": {}}, "`doc.id`"),
        (upsert("a\nb", {}), "`doc.id`"),
        (upsert("a", {}, "sandwich"), "`doc.type`"),
        (upsert("a", "text"), "`doc.content`"),
        (upsert("a", {}, mode="add"), "`mode`"),
        (upsert("a", {}, title="x"), "`doc.title`"),
        (upsert("a", {}, schema_version=2), "`doc.schema_version`"),
        (upsert("a", {}, created_at="Monday"), "`doc.created_at`"),
        (upsert("a", {}, source={"kind": "dream"}), "`doc.source.kind`"),
        (upsert("a", {}, metadata={"tags": "one"}), "`doc.metadata.tags`"),
        (upsert("a", {"employment_type": "seasonal"}, "job_posting"), "`doc.content.employment_type`"),
        (upsert("a", {"experience": [{"highlights": 3}]}, "applicant_profile"), "experience.0.highlights"),
        (upsert("a", {"score": float("nan")}), "`score`"),
        (upsert("a", {"text": "\ud800"}), "`text`"),
        (upsert("a", nested(MAX_NESTING + 1)), f"{MAX_NESTING} levels"),
        (upsert("a", {"text": "x" * MAX_BYTES}), "limit is 8 MB"),
        (upsert("a", {"raw": b"x"}), "bytes"),
        ([], "object"),
    ],
)
def test_a_refusal_names_the_field_and_gives_a_hint(shared_desk, request_, named):
    reply = shared_desk.api.db(request_)
    assert reply["ok"] is False and named in reply["error"] and reply["hints"], reply
    assert not shared_desk.api.db({"op": "fetch", "id": "a"})["ok"]


def test_an_id_is_never_a_path(desk):
    before = set(desk.root.parent.rglob("*"))
    result(desk, upsert("../../escaped", nested(MAX_NESTING)))
    assert fetch(desk, "../../escaped")["content"] == nested(MAX_NESTING)
    assert all(path.name.startswith("dropdesk.db") for path in set(desk.root.parent.rglob("*")) - before)


def test_the_command_answers_every_line_as_it_comes(desk):
    lines = [
        b'\xef\xbb\xbf{"op": "list"}\r',
        b"{",
        b"[" * 100_000,
        b'{"op": "fetch", "id": "\xff\x81\x8d"}',
        b"7",
        b"9" * 5000,
    ]
    lines.append(b"\n" + json.dumps(upsert("r", {"text": "a\u2028b"}), ensure_ascii=False).encode())
    windows = upsert("w", {"text": "Grüße für 3 €"}, schema_version=1.0)
    lines.append(json.dumps(windows, ensure_ascii=False).encode("cp1252"))
    command = [*PROGRAM, "db", "--desk", desk.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        replies = []
        for line in lines:
            process.stdin.write(line + b"\n")
            replies.append(json.loads(process.stdout.readline()))
    assert [reply["ok"] for reply in replies] == [True, False, False, False, False, False, True, True]
    assert "Line 2" in replies[1]["error"] and all(reply["hints"] for reply in replies[1:-2])
    assert "not UTF-8" in replies[3]["error"] and fetch(desk, "w")["content"] == {"text": "Grüße für 3 €"}
    assert fetch(desk, "r")["content"] == {"text": "a\u2028b"}


def test_a_session_is_apart_from_other_stores_and_never_on_disk(desk):
    mine = {"store": "session", "session_id": "mine"}
    result(desk, upsert("msg_1", {"text": "The xylophone is out of tune"}, "message"), **mine)
    result(desk, upsert("msg_2", {"text": "Buy potatoes"}, "message"), **mine)
    desk.api.close()
    assert found(desk, "musical instrument", **mine) == ["msg_1", "msg_2"]
    assert listed(desk) == listed(desk, **mine | {"session_id": "other"}) == []
    assert Desk(desk.root).memorydb("vegetables", 1, session_id="mine")["result"]["hits"][0]["id"] == "msg_2"
    assert not any(b"xylophone" in path.read_bytes() for path in desk.root.rglob("*") if path.is_file())
    assert not json.loads(desk.cli("db", stdin=json.dumps({"op": "fetch", "id": "msg_1", **mine})).stdout)["ok"]


@pytest.mark.parametrize("door", ["db", "vectordb"])
def test_a_session_id_is_enough_to_keep_a_record_out_of_the_lasting_store(desk, door):
    def store(name, **place):
        desk.call(door, op="upsert", doc={"id": name, "type": "report", "content": {}}, session_id=door, **place)

    store("passing_1")
    store("passing_2", store=None)
    store("lasting", store="persistent")
    assert listed(desk) == ["lasting"]
    assert listed(desk, session_id=door) == listed(desk, session_id=door, store="session") == ["passing_1", "passing_2"]
