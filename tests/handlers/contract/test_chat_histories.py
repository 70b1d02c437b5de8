import json

import pytest
from desks import until
from dropdesk.config.settings import Settings
from dropdesk.handlers.contract.chats.detection import is_chat_history
from dropdesk.handlers.contract.chats.handler import read_history
from dropdesk.handlers.core.source import ReadOptions, Source

CHAT = [
    {"role": "user", "content": "Wie lange muss der Sauerteig gehen, und was ist mit der Temperatur?"},
    {"role": "assistant", "content": "Let the dough rise for twelve hours, and keep it in a warm place."},
    {"role": "user", "content": "ok"},
    {"role": "user", "content": "ok"},
]
LONGER = [*CHAT, {"role": "user", "content": "My quokkabicycle has a flat tyre."}]


def read(tmp_path, content):
    path = tmp_path / "chat.json"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    assert is_chat_history(tmp_path, path.name)
    return read_history(Source(path, ReadOptions.of(Settings()))).docs


def ids(docs):
    return [doc["id"] for doc in docs]


@pytest.mark.parametrize(
    "content",
    [
        {"title": "Bread", "messages": CHAT},
        [CHAT],
        "\n".join(map(json.dumps, CHAT)).encode(),
        json.dumps(CHAT, indent=2).replace("\n", "\r\n").encode("utf-16"),
        [{"Role": each["role"].replace("user", "Human"), "Content": each["content"]} for each in CHAT],
        [each | {"content": [{"type": "text", "text": each["content"]}, {"type": "image"}]} for each in CHAT],
    ],
)
def test_other_layouts_give_the_same_records(tmp_path, content):
    plain = read(tmp_path, CHAT)
    assert len(set(ids(plain))) == 4 and read(tmp_path, content) == plain


def test_the_same_words_in_another_chat_are_another_message(tmp_path):
    assert not set(ids(read(tmp_path, CHAT))) & set(ids(read(tmp_path, CHAT[1:])))


def test_a_message_with_an_id_keeps_its_key_when_earlier_ones_are_dropped(tmp_path):
    stamp = {"thread-id": "t1", "timestamp": "2026-02-03T09:00:00+01:00"}
    chat = [each | stamp | {"message-id": number} for number, each in enumerate(CHAT)]
    docs = read(tmp_path, [*chat, {"role": "assistant", "content": None}])
    assert ids(read(tmp_path, chat[2:])) == ids(docs)[2:]
    stated = {"message-id": "1", "thread-id": "t1", "date": "2026-02-03", "time": "08:00:00", "index": 1}
    assert docs[1]["metadata"].items() >= stated.items()


def test_a_history_is_kept_grows_moves_and_leaves(desk):
    def messages(**filters):
        items = desk.call("db", op="list", filters={"type": "message", **filters})["items"]
        return [desk.call("db", op="fetch", id=item["id"])["doc"] for item in items]

    notes = desk.root.parent / "notes"
    desk.put("../notes/package.json", '{"name": "x", "files": [{"role": "admin", "content": "y"}]}')
    desk.put("../notes/mock.json", json.dumps({"request": {"body": CHAT}}))
    desk.put("inbox/library/data.json", '{"name": "x"}')
    desk.put("inbox/library/cut.json", json.dumps(CHAT)[:-9])
    desk.put("inbox/library/soup.recipe.json", json.dumps({"name": "Soup", "ingredients": ["leek"], "chat": CHAT}))
    first = desk.put("inbox/library/bread.json", json.dumps(CHAT))
    desk.call("watch", path=str(notes))
    with desk.daemon():
        desk.wait_until_idle(6)
        errors = {name: item["error"] and item["error"]["type"] for name, item in desk.files().items()}
        assert errors == {
            "bread.json": None,
            "soup.recipe.json": None,
            "data.json": None,
            "package.json": None,
            "mock.json": None,
            "cut.json": "parse_error",
        }
        before = messages()
        assert [doc["content"]["text"] for doc in before] == [each["content"] for each in CHAT]
        facts = before[0]["metadata"]
        keys = "source titel id source-key language role message-id thread-id time date index"
        assert sorted(facts) == sorted(keys.split())
        assert (facts["source"], facts["titel"], facts["language"]) == (str(first), "bread.json", "de")
        assert ids(messages(role="assistant", source=str(first))) == ids(before[1:2])
        assert sorted(desk.holding("dough")) == ["mock.json", "soup.recipe.json"]

        second = desk.put("../notes/longer.json", json.dumps(LONGER))
        desk.wait_for("longer.json")
        assert messages()[:4] == before and len(messages()) == 5
        assert desk.call("db", op="query", query="puncture repair")["hits"][0]["metadata"]["source"] == str(second)

        first.rename(first.with_name("loaf.json"))
        until(lambda: ids(messages(titel="loaf.json")) == ids(before))
        second.unlink()
        until(lambda: "longer.json" not in desk.files())
        assert ids(messages()) == ids(before)
    desk.run_once()
    assert not any(b"quokkabicycle" in path.read_bytes() for path in desk.root.rglob("*") if path.is_file())


@pytest.mark.parametrize("opening", ["```json\n", "// saved on Monday\n"])
def test_a_pasted_history_is_recognised_so_that_its_fault_is_named(tmp_path, opening):
    (tmp_path / "a.json").write_text(opening + '[{"role": "user", "content": "Hello"}]')
    assert is_chat_history(tmp_path, "a.json")
