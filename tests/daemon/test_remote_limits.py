"""What HTTP and MCP clients may reach. Both go through `on_behalf`."""

import json
import re
from pathlib import Path

import pytest
from desks import DeskDriver
from dropdesk.config.errors import DropdeskError
from dropdesk.daemon import operations
from dropdesk.daemon.mcp.tools import TOOLS
from dropdesk.daemon.operations.access.offers import OFFERS
from dropdesk.daemon.operations.search import MAX_QUERY_CHARACTERS
from pdf_maker import make_pdf

POSTING = (Path(__file__).parents[2] / "examples/jobs/posting.md").read_text("utf-8")
HIDDEN = re.compile(r"(?i)hush|zeppelin|Erika|sealed")


@pytest.fixture(scope="module")
def desk(shared_desk):
    put = shared_desk.put
    shared_desk.configure('[web]\ndispatch_folders = ["../allowed", "."]\n')
    put("inbox/library/club/minutes.md", "# Minutes\n\nDecision: We will travel to the fair by train.\n")
    put("inbox/library/hush/plan.md", "---\ntags: [sealed]\n---\nDecision: We will travel to the fair by zeppelin.\n")
    put("inbox/profile/cv.md", "# Erika Example\n\nerika@example.org\n\n## Skills\n\nTravel planning\n")
    put("inbox/profile/Erika's certificate.md", "# Certificate for Erika\n\nThis is to certify that she passed.\n")
    put("inbox/jobs/Erika applies to Hush.pdf", b"%PDF-1.7\n")
    put("../allowed/jobs/posting.md", POSTING)
    put("../allowed-not/private.md", POSTING + "- A private wish\n")
    put("../allowed-not/private.pdf", make_pdf(["A private page."]))
    shared_desk.run_once()
    return shared_desk


def remote(desk, operation, request=None, **limits):
    return desk.call("on_behalf", operation=operation, request=request or {}, **limits)


def refusal(*arguments, **limits):
    with pytest.raises(DropdeskError) as caught:
        remote(*arguments, **limits)
    return caught.value.error_type


def test_each_field_that_could_name_a_file_is_withheld_or_guarded():
    """So that a field which is added to an operation later is not let through unseen."""
    confined = {("write_document", "path"), ("research_report", "file"), ("dispatch_files", "max_files")}
    confined.add(("research_attach", "file"))  # it is only looked for among the run's PDFs
    confined |= {("file_remove", "paths"), ("note", "path"), ("note_write", "path")}  # by filing's `Names`
    # A filter on the database, a template's text, and backward or forward.
    confined |= {("library", "folder"), ("letter_template_save", "source"), ("research_snowball", "direction")}
    guarded = {"paths", "scan_dir", "source"}
    loose = [
        (name, field)
        for name, offer in OFFERS.items()
        for field in operations.models_of(name)[0].model_fields
        if re.search(r"path|dir|file|folder|url|manifest|golden|^source$", field)
        and not (field in offer.withheld or (offer.guard and field in guarded) or (name, field) in confined)
    ]
    assert loose == []


@pytest.mark.parametrize(
    "name", ["watch", "unwatch", "git_add", "backup", "eval", "dispatch_manifest", "page_link", "on_behalf"]
)
def test_operations_that_reach_further_are_not_offered(desk, name):
    assert refusal(desk, name) == "forbidden"


def test_dispatch_works_only_under_the_allowed_folders(desk):
    allowed, other = desk.root.parent / "allowed", desk.root.parent / "allowed-not"
    options = {"extensions": ["md", "toml"], "dry_run": True}
    assert remote(desk, "dispatch_files", {"scan_dir": f"{allowed}/jobs", **options})["summary"]["new"] == 1
    (allowed / "folder-link").symlink_to(other)
    (allowed / "links").mkdir()
    (allowed / "links/file.md").symlink_to(other / "private.md")
    folders = (other, allowed / "../allowed-not", allowed / "folder-link", desk.root.parent / "none")
    for folder in (*folders, desk.root / "AppData", desk.root):
        assert refusal(desk, "dispatch_files", {"scan_dir": str(folder), **options}) == "forbidden", folder
    report = remote(desk, "dispatch_files", {"scan_dir": f"{allowed}/links", **options})
    assert (report["summary"]["new"], [error["type"] for error in report["errors"]]) == (0, ["link"])
    tracking = {"db_path": str(allowed / "tracking.json")}
    assert refusal(desk, "dispatch_files", {"scan_dir": f"{allowed}/jobs", **tracking}) == "forbidden"
    assert refusal(desk, "load_dispatcher_db", tracking) == "forbidden"
    assert refusal(desk, "save_dispatcher_db", {"db": {"documents": {}}, **tracking}) == "forbidden"


def test_no_untracked_file_is_parsed_or_shown(desk):
    private = desk.root.parent / "allowed-not/private"
    for path in (f"{private}.md", "../allowed-not/private.md", "inbox/../../allowed-not/private.md"):
        for payload in ({"file": {"path": path}}, json.dumps({"file": {"path": path}})):
            request = {"target_agent": "_job_posting_parser", "message_text": payload}
            assert refusal(desk, "route_to_agent", request) == "forbidden"
        assert refusal(desk, "passage", {"source": path}) == "not_found"
    assert refusal(desk, "page_picture", {"source": f"{private}.pdf"}) == "not_found"
    request = {"target_agent": "_job_posting_parser", "message_text": {"file": {"path": "../allowed/jobs/posting.md"}}}
    assert remote(desk, "route_to_agent", request)["job_posting"]["title"] == "Senior Python Developer"


def record(name, kind="report", text="Frost is due.", **more):
    return {"op": "upsert", "doc": {"id": name, "type": kind, "content": {"text": text}}, **more}


def needs(desk, operation, request, grants=()):
    """The flags that the refusal names."""
    with pytest.raises(DropdeskError) as caught:
        remote(desk, operation, request, grants=list(grants))
    assert caught.value.error_type == "forbidden"
    return re.findall(r"--allow-(\w+)", caught.value.message)


def test_each_tool_that_writes_or_is_about_jobs_needs_its_grant(desk):
    on_records = {"vectordb", "memorydb"}
    for name in set(TOOLS) - on_records:
        of_jobs = re.search(r"\.(jobs\.\w+|dispatch|tracking|agents)$", operations.OPERATIONS[name])
        if expected := ["jobs"] * bool(of_jobs) + ["writing"] * (not OFFERS[name].reads_only):
            assert needs(desk, name, {}) == expected, name
    assert needs(desk, "letter", {}, ["jobs"]) == ["writing"] and needs(desk, "letter", {}, ["writing"]) == ["jobs"]
    remote(desk, "search", {"query": "unnoted train"}, grants=[])
    assert desk.sql("SELECT * FROM search_history WHERE query LIKE 'unnoted%'") == []


@pytest.mark.parametrize("place", [{}, {"session_id": "shared"}])
def test_without_the_grant_no_store_shows_a_cv_or_an_enclosure(desk, place):
    desk.call("db", **record("mine", "applicant_profile", "Erika plans travel", **place))
    desk.call("db", **record("weather", **place))
    everything = remote(desk, "read_records", {"op": "list", **place}, grants=["jobs"])["items"]
    private = [item for item in everything if item["type"] != "report"]
    assert {item["type"] for item in private} >= ({"applicant_profile"} if place else {"applicant_profile", "artifact"})
    for request in ({"op": "list"}, {"query": "Erika's certificate"}, {"op": "list", "filters": {"kind": "enclosure"}}):
        shown = json.dumps(remote(desk, "vectordb", request | place, grants=["writing"]))
        assert not HIDDEN.search(shown) and not any(item["id"] in shown for item in private)
        assert "weather" in shown or "filters" in request
    for name in (*(item["id"] for item in private), "profile_" + "0" * 64):
        for request in ({"op": "fetch", "id": name}, {"op": "delete", "id": name}, record(name, mode="merge")):
            assert needs(desk, "vectordb", request | place, ["writing"]) == ["jobs"]
    for filters in ({"type": "cover_letter"}, {"metadata": {"type": ["report", "job_posting"]}}):
        assert needs(desk, "read_records", {"op": "list", "filters": filters, **place}) == ["jobs"]
    assert needs(desk, "vectordb", record("new", "job_posting", **place)) == ["jobs", "writing"]
    desk.call("db", op="delete", id="mine", **place)


def test_without_the_grant_status_names_no_application(desk):
    assert "Erika applies" in json.dumps(remote(desk, "status", grants=["jobs"]))
    assert not HIDDEN.search(json.dumps(remote(desk, "status", grants=["writing"])))


@pytest.mark.parametrize("place", [{}, {"session_id": "shared"}])
def test_without_the_grant_an_assistant_changes_only_its_own_records(desk, place):
    def change(request, *grants):
        return remote(desk, "vectordb", request | place, grants=list(grants))

    assert change(record("own"))["created"] and change(record("own", text="Thaw"))["updated"]
    assert change({"op": "delete", "id": "own"})["deleted"]
    change(record("adopted"))
    for name in ("users", "adopted"):
        desk.call("db", **record(name, **place))
        assert change(record(name, text="Thaw"), "writing")["updated"]
        for request in (record(name), record(name, mode="merge"), {"op": "delete", "id": name}):
            assert needs(desk, "vectordb", request | place) == ["writing"]
        assert change({"op": "fetch", "id": name})["doc"]["content"] == {"text": "Thaw"}


def test_a_project_reads_the_same_whatever_else_the_desk_holds(tmp_path):
    own = {
        "club/2024-01-05 minutes.md": "# Minutes\n\nDecision: We will travel to the fair by train.\n",
        "club/2024-02-05 minutes.md": "# Minutes\n\nDecision: We will travel to the fair by coach.\n",
        "club/fair.md": "# Fair\n\nThe fair opens in May. The fair is long.\n\n## Stalls\n\nOurs sells honey.\n",
        "club/satzung.md": "Die Kündigungsfrist für die Mitglieder des Vereins beträgt drei Monate zum Jahresende.\n",
    }
    others = {
        f"away/{n}.md": f"---\ntags: [sealed]\n---\nDecision: We will sell {n} fair zeppelins.\n" for n in range(9)
    }
    others["away/frist.txt"] = "Die Zahlungsfrist und die Lieferfrist sind bei der Kündigung nicht zu beachten."

    def seen(name, *batches):
        desk = DeskDriver(tmp_path / name, forks=True)
        for files in batches:
            desk.fill(files)
        old, new = desk.call("decisions", project="club")["items"]
        desk.call("decision_supersede", id=old["id"], by=new["id"])
        old, new = remote(desk, "decisions", project="club")["items"]
        queries = ("fair train", "Frist Kündigung", "fair tag:none", "fair type:none", "honney", "zepelin")
        requests = [
            *(("search", {"query": query, "mode": mode}) for query in queries for mode in ("keyword", "hybrid")),
            ("ask", {"query": "How did we originally travel to the fair, by train?"}),
            ("ask", {"query": "How many trains will we sell?"}),
            ("passage", {"id": old["chunk_id"]}),
            ("decision_history", {"id": old["id"]}),
        ]
        shown = json.dumps([remote(desk, *request, project="club") for request in requests], indent=0)
        desk.close()
        assert old["superseded_by"] == new["id"] and f"decision {new['id']} in" in shown
        return re.sub(r"T\d\d:\d\d:\d\dZ", "", shown.replace(str(desk.root), "")).splitlines()

    assert seen("crowded", others, own) == seen("alone", own)


def test_a_read_only_client_changes_nothing(desk):
    upsert = {"op": "upsert", "doc": {"id": "a", "type": "report", "content": {}}}
    assert refusal(desk, "vectordb", upsert, read_only=True) == "forbidden"
    assert refusal(desk, "read_records", upsert, read_only=True) == "forbidden"
    assert refusal(desk, "read_records", {"op": "delete", "id": "a"}, read_only=True) == "request"
    assert refusal(desk, "doctor", {"repair": True}, read_only=True) == "forbidden"
    assert remote(desk, "search", {"query": "unheard train", "remember": True}, read_only=True)["hits"]
    assert desk.sql("SELECT * FROM search_history WHERE query LIKE 'unheard%'") == []


@pytest.mark.parametrize("operation", ["search", "ask"])
def test_a_query_that_is_cut_short_names_no_other_project(desk, operation):
    """The cut takes the closing quotation mark, so that what was a phrase's words becomes a filter."""
    query = '"How will we travel to the fair? project:hush' + " " * MAX_QUERY_CHARACTERS + '"'
    assert refusal(desk, operation, {"query": query}, project="club") == "forbidden"


@pytest.mark.parametrize("operation", ["search", "ask"])
@pytest.mark.parametrize(
    ("form", "elsewhere"), [('"by {}" path:none', "zeppelin"), ("path:{}", "hush"), ("tag:{}", "sealed")]
)
def test_a_project_confirms_no_guess_about_the_rest(desk, operation, form, elsewhere):
    def told(guess):
        result = remote(desk, operation, {"query": f"travel {form.format(guess)}"}, project="club")
        return [warning.replace(guess, "…") for warning in result["warnings"]]

    assert told(elsewhere) == told("nowhere") != []


def test_a_project_confirms_no_guess_about_a_cv(desk):
    def told(name):
        with pytest.raises(DropdeskError) as caught:
            remote(desk, "passage", {"source": f"inbox/profile/{name}"}, project="default")
        return caught.value.envelope()

    assert told("cv.md") == told("none.md")


@pytest.mark.parametrize("handler", ["library", "library+jobs"])
def test_a_project_counts_only_its_own_waiting_files(desk, handler):
    def told(project):
        found = remote(desk, "search", {"query": "travel"}, project=project)
        declined = remote(desk, "ask", {"query": "How far is it to travel to the moon?"}, project=project)
        assert (found["incomplete"], found["warnings"]) == (declined["incomplete"], declined["warnings"])
        return found["incomplete"]["queued"], found["warnings"], declined["answer"]

    desk.sql("UPDATE files SET state = 'queued', handler = ? WHERE project = 'hush'", (handler,))
    try:
        assert told("club") == (0, [], "Not found in sources.")
        assert told("HUSH") == (1, ["1 file is still waiting to be read."], "Not found in sources so far.")
    finally:
        desk.sql("UPDATE files SET state = 'processed', handler = 'library' WHERE project = 'hush'")


def test_a_project_shows_no_sign_of_the_rest(desk):
    decisions = {each["project"]: each for each in desk.call("decisions")["items"]}
    own, other = decisions["club"], decisions["hush"]
    desk.call("decision_supersede", id=own["id"], by=other["id"], reason="The zeppelin is quicker")
    [alias] = remote(desk, "decisions", project="club")["items"]
    [other_alias] = remote(desk, "decisions", project="hush")["items"]
    desk.call("coach", mode="on")
    question = {"query": "How will we travel to the fair?"}
    assert HIDDEN.search(json.dumps(desk.call("ask", project="club", **question)))
    for operation, request in [
        ("search", question),
        ("search", {"query": "travel tag:none"}),
        ("search", {"query": "travel", "project": "CLUB"}),
        ("ask", question),
        ("passage", {"id": alias["chunk_id"]}),
        ("passage", {"id": other["chunk_id"], "source": own["source"]}),
        ("decisions", {}),
        ("decision_history", {"id": alias["id"]}),
    ]:
        shown = json.dumps(remote(desk, operation, request, project="club"))
        assert not HIDDEN.search(shown) and "plan.md" not in shown, (operation, shown)
        assert "train" in shown or "tag `none`" in shown
    assert "superseded" in remote(desk, "ask", question, project="club")["warnings"][0]
    history = remote(desk, "decision_history", {"id": alias["id"]}, project="club")
    [listed] = remote(desk, "decisions", project="club")["items"]
    assert [each["superseded_by"] for each in (listed, history["decision"], *history["events"])] == [None] * 4
    assert (listed["status"], listed["superseded_at"], history["successors"]) == ("superseded", None, [])
    assert not HIDDEN.search(json.dumps(remote(desk, "search", {"query": "travel"}, project="default")))
    for operation, request, expected in [
        ("search", {"query": "travel project:hush"}, "forbidden"),
        ("ask", {"query": "How do we travel project:hush?"}, "forbidden"),
        ("decisions", {"project": "hush"}, "forbidden"),
        *(("passage", {"id": each["chunk_id"]}, "not_found") for each in (own, other, other_alias)),
        ("passage", {"source": other["source"]}, "not_found"),
        *(("decision_history", {"id": each["id"]}, "not_found") for each in (own, other, other_alias)),
        *((name, {}, "forbidden") for name in ("status", "files", "profile", "jobs", "read_records", "health")),
    ]:
        assert refusal(desk, operation, request, project="club") == expected, (operation, request)
