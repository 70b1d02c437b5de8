"""Records against a dictionary, and how long those of files and products live."""

import pytest
from dropdesk.config.loading import load_settings
from dropdesk.config.paths import DeskPaths
from dropdesk.handlers.core.products import Product, build_planned
from dropdesk.state.files.file_table import Place, Signature
from dropdesk.state.stores import Stores
from hypothesis import given
from hypothesis import strategies as st

IDS = st.sampled_from(["a", "b", "A", "ü/..", "%"])
TYPES = st.sampled_from(["report", "message"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("xy"), inner, max_size=2),
    max_leaves=4,
)
LABELS = st.dictionaries(st.sampled_from(["colour", "a.b"]), st.sampled_from(["red", "1", 1]), max_size=2)
DOCS = st.fixed_dictionaries(
    {"id": IDS, "type": TYPES, "content": st.dictionaries(st.sampled_from("xyz"), VALUES, max_size=3)},
    optional={"metadata": LABELS},
)
UPSERTS = st.fixed_dictionaries({"op": st.just("upsert"), "doc": DOCS, "mode": st.sampled_from(["replace", "merge"])})
FILTERS = st.builds(dict.__or__, LABELS, st.fixed_dictionaries({}, optional={"type": TYPES}))
REQUESTS = st.one_of(
    UPSERTS,
    st.fixed_dictionaries({"op": st.sampled_from(["fetch", "delete"]), "id": IDS}),
    st.fixed_dictionaries(
        {"op": st.just("list"), "filters": FILTERS, "limit": st.integers(0, 4), "offset": st.integers(0, 2)}
    ),
    st.fixed_dictionaries({"op": st.just("query"), "filters": FILTERS, "query": st.just("x"), "k": st.just(9)}),
)


def merged(old, new):
    both = isinstance(old, dict) and isinstance(new, dict)
    return old | {key: merged(old.get(key), value) for key, value in new.items()} if both else new


def passing(model, filters):
    return [name for name, doc in model.items() if filters.items() <= (doc["metadata"] | {"type": doc["type"]}).items()]


def check(model, request, reply):
    if request["op"] == "upsert":
        doc, merging = request["doc"], request["mode"] == "merge"
        old = model.get(doc["id"])
        alike = old and old["type"] == doc["type"]
        assert reply["ok"] == bool(alike or not old or not merging)
        if reply["ok"]:
            assert reply["result"] == {"id": doc["id"], "created": not old, "updated": bool(old)}
            base = old if alike else {"metadata": {}}
            model[doc["id"]] = merged(base, doc) if merging else base | doc
    elif request["op"] == "list":
        page = passing(model, request["filters"])[request["offset"] :][: request["limit"]]
        assert [item["id"] for item in reply["result"]["items"]] == page
    elif request["op"] == "query":
        assert sorted(hit["id"] for hit in reply["result"]["hits"]) == sorted(passing(model, request["filters"]))
    else:
        doc = model.pop(request["id"], None) if request["op"] == "delete" else model.get(request["id"])
        assert reply["ok"] == bool(doc)
        if doc and request["op"] == "fetch":
            assert {key: reply["result"]["doc"][key] for key in doc} == doc


@pytest.mark.parametrize("store", ["persistent", "session"])
@given(first=st.lists(UPSERTS, min_size=2, max_size=4), then=st.lists(REQUESTS, min_size=4, max_size=14))
def test_the_operations_behave_like_a_dictionary(shared_desk, store, first, then):
    def send(request):
        return shared_desk.api.db(request | {"store": store, "session_id": "s"})

    for item in send({"op": "list"})["result"]["items"]:
        send({"op": "delete", "id": item["id"]})
    model = {}
    for request in (*first, *then):
        check(model, request, send(request))
    for name in model:
        check(model, request := {"op": "fetch", "id": name}, send(request))


@pytest.fixture
def stores(desk):
    opened = Stores(DeskPaths.of(desk.root, "AppData"), load_settings(desk.root))
    yield opened
    opened.close()


def track(stores, name):
    return stores.tracker.discover(Place(1, f"inbox/{name}", "library", "default"), Signature(1, 1, 1), name)


def report(text, name="r"):
    return {"id": name, "type": "report", "content": {"text": text}}


def test_the_highest_holder_wins_and_the_next_takes_its_place(desk, stores):
    def shown():
        doc = stores.records.fetch("r")
        return doc and (doc["content"]["text"], doc["source"]["ref"])

    newer, older = track(stores, "newer"), track(stores, "older")
    stores.records.put_for_file(newer.id, [report("new"), report("other", "s")], rank=2)
    stores.records.put_for_file(older.id, [report("old")], rank=1)
    assert shown() == ("new", f"{desk.root}/inbox/newer")
    refusal = desk.api.db({"op": "delete", "id": "r"})
    assert not refusal["ok"] and "inbox/newer" in refusal["error"]
    stores.records.upsert(report("corrected"))
    stores.records.put_for_file(newer.id, [report("newest")], rank=3)
    assert shown() == ("corrected", "upsert") and not stores.records.fetch("s")
    assert desk.api.db({"op": "delete", "id": "r"})["result"]["still_yielded_by"].endswith("newer")
    assert shown()[0] == "newest"
    stores.tracker.remove(newer)
    assert shown() == ("old", f"{desk.root}/inbox/older")
    stores.records.forget_file(older.id)
    assert shown() is None and desk.sql("SELECT * FROM record_chunks") == []


def test_a_put_that_changes_nothing_wakes_no_one_and_keeps_the_hash(stores):
    file, woken = track(stores, "a"), []
    stores.records.on_change = lambda: woken.append(1)
    stores.records.put_for_file(file.id, [report("same") | {"source": {"ref": "/here"}}])
    before = stores.records.summaries("report")
    stores.records.put_for_file(file.id, [report("same") | {"source": {"ref": "/moved"}}])
    assert len(woken) == 1 and stores.records.summaries("report") == before
    stores.records.put_for_file(file.id, [report("changed")])
    assert len(woken) > 1 and stores.records.summary("r").content_hash != before[0].content_hash


def test_a_products_record_goes_with_the_product(stores):
    def build():
        stores.records.put_for_product("summary", [report("made")])
        return {}

    build_planned(stores, [lambda _: [Product("summary", 1, build)]])
    assert stores.records.summary("r").product == "summary"
    build_planned(stores, [])
    assert stores.records.fetch("r") is None
