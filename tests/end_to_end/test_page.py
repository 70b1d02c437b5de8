"""The page in a real browser, used as a person would use it."""

import os
import re
import shutil
from pathlib import Path

import pytest
from browsers import check_accessible, go, saved
from desks import until
from pdf_maker import make_pdf
from playwright.sync_api import expect
from scholarly import Reply, Server
from web_clients import serving

EXAMPLES = Path(__file__).parents[2] / "examples"
MARKUP = '<img src=x onerror="window.broken=1"><script>window.broken=1</script><b>bold</b>'


@pytest.fixture(scope="module")
def client(shared_desk):
    shutil.copytree(EXAMPLES / "library", shared_desk.root / "inbox/library", dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "jobs/cv.md", shared_desk.root / "inbox/profile")
    shutil.copy(EXAMPLES / "jobs/posting.md", shared_desk.root / "inbox/jobs")
    pages = ["The boiler stands in the cellar.", "Some words come first.\n\nThe 2 ferrets sleep in the hayloft."]
    shared_desk.put("inbox/library/farm/animals.pdf", make_pdf(pages))
    log = (
        f"## Day {day}\n\nThe weather was {'volcanic 🌋 and ashen' if day == 40 else 'mild'}.\n" for day in range(80)
    )
    shared_desk.put("inbox/library/farm/log.md", "\n".join(log))
    feed = "# Feed\n\n| Animal | Oats in kg | Hay in kg |\n|-|-|-|\n| Goat | 2 | 2 |\n| Donkey | 2 | 2 |\n"
    shared_desk.put("inbox/library/stable/feed.md", feed)
    with serving(shared_desk) as client:
        until(lambda: shared_desk.states() and set(shared_desk.states().values()) == {"processed"}, 600)
        yield client


def search(page, words):
    go(page, "Search")
    page.get_by_role("searchbox", name="Search, or ask").fill(words)
    page.keyboard.press("Enter")


def answer_with(page, fields):
    """For tests of how an answer is shown, whatever the models make of the question."""
    amend = """(fields) => {
        const plain = fetch;
        window.fetch = async (address, options) => {
            const reply = await plain(address, options);
            if (address !== "/api/ask") return reply;
            return Response.json({ ok: true, result: { ...(await reply.json()).result, ...fields } });
        };
    }"""
    page.evaluate(amend, fields)


def drop(page, name, content, onto):
    make = "([name, content]) => { const d = new DataTransfer(); d.items.add(new File([content], name)); return d }"
    event = {"dataTransfer": page.evaluate_handle(make, [name, content])}
    page.dispatch_event("main", "dragenter", event)
    page.locator(".dropsheet").get_by_text(onto, exact=True).dispatch_event("drop", event)


def test_another_server_on_this_machine_gets_nothing_from_a_browser_that_is_signed_in(page, client):
    other, tab = Server(), page.context.new_page()
    other.files["/files/a"] = Reply("<p>Hello", headers={"Content-Type": "text/html"})
    tab.goto(f"{other.url}/files/a")
    other.close()
    assert {"cookie", "authorization"}.isdisjoint(map(str.lower, other.requests[0]["headers"]))
    assert tab.evaluate("localStorage.length") == 0 and page.context.cookies() == []
    tab.goto(client.address)
    expect(tab.get_by_role("searchbox")).to_be_focused()


def test_an_address_signs_in_one_browser(browser, client):
    url = client.desk.call("status")["daemon"]["url"]
    for expected in ("Up to date", "This browser is not signed in"):
        with browser.new_context() as context:
            page = context.new_page()
            for _ in range(2):
                page.goto(url)
                expect(page.get_by_text(expected)).to_be_visible()


def test_the_browser_is_started_with_a_private_file_that_signs_it_in(browser, client, tmp_path, monkeypatch):
    noted = tmp_path / "arguments"
    monkeypatch.setenv("BROWSER", f"""sh -c 'echo "$@" > {noted}' browser""")
    done = client.desk.cli("page")
    [address] = until(lambda: noted.exists() and noted.read_text().split())
    file = client.desk.root / "AppData/sign-in.html"
    assert address == file.as_uri() and file.stat().st_mode & 0o777 == 0o600
    assert done.stdout.startswith(f"{client.address}/?code=") and "does not show" in done.stderr
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(address, wait_until="commit")
        expect(page.get_by_text("Up to date")).to_be_visible()


def test_a_tab_is_signed_out_by_a_restart_and_goes_on_after_a_new_sign_in(browser, desk):
    with browser.new_context() as context:
        page = context.new_page()
        with serving(desk) as first:
            page.goto(first.url)
            expect(page.get_by_text("Up to date")).to_be_visible()
        with serving(desk, first.port) as second:
            expect(page.get_by_text("needed again after each restart").first).to_be_visible()
            context.new_page().goto(second.url)
            expect(page.get_by_text("Up to date")).to_be_visible()


def test_an_event_redraws_the_page_before_any_poll(page, client):
    page.add_init_script("const later = setTimeout; setTimeout = (f, ms) => [1500, 15000].includes(ms) || later(f, ms)")
    page.reload()
    go(page, "Desk")
    expect(page.get_by_role("row").filter(has_text="animals.pdf")).to_be_visible()
    client.desk.put("inbox/library/farm/geese.txt", "The geese guard the yard.")
    expect(page.get_by_role("row").filter(has_text="geese.txt")).to_contain_text("processed")


def test_a_dropped_file_moves_through_its_states_and_is_found(page, client):
    go(page, "Desk")
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    drop(page, "bees.txt", "The bees swarmed in May.", onto="farm")
    row = page.get_by_role("row").filter(has_text="bees.txt")
    expect(row).to_contain_text("queued")
    page.get_by_role("button", name="Resume").click()
    expect(row).to_contain_text("processed")
    assert (client.desk.root / "inbox/library/farm/bees.txt").read_text() == "The bees swarmed in May."
    search(page, "swarming")
    expect(page.locator(".hit mark").first).to_have_text("swarmed")
    page.get_by_label("Project").select_option("home")
    expect(page.locator(".hit").first).to_contain_text("home")
    expect(page.locator(".hit mark")).to_have_count(0)


def test_a_citation_opens_its_pdf_page_with_the_passage_marked_by_keyboard_alone(page):
    page.keyboard.type("Where do the ferrets sleep?\n")
    expect(page.get_by_label("Answer")).to_contain_text("sleep in the hayloft")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    source = page.get_by_role("dialog", name="Source")
    expect(source.get_by_role("img", name="Page 2")).to_be_visible()
    expect(source.locator(".strong span")).to_have_count(1)
    expect(source.locator(".strong span")).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(page.locator(".source").first).to_be_focused()
    page.keyboard.press("Enter")
    download = saved(page, source.get_by_role("button", name="Download the file").click)
    assert download.name == "animals.pdf"


def test_an_answer_is_marked_wrong_by_keyboard_and_is_a_task_until_that_is_taken_back(page):
    page.keyboard.type("Where do the ferrets sleep?\n")
    wrong = page.get_by_label("Answer").get_by_role("button", name="Wrong")
    expect(wrong).to_have_attribute("aria-pressed", "false")
    for key in ("ArrowDown", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(wrong).to_have_attribute("aria-pressed", "true")
    go(page, "Health")
    page.locator(".task").filter(has_text="ferrets sleep").get_by_role("link", name="Ask again").click()
    expect(wrong).to_have_attribute("aria-pressed", "true")
    wrong.click()
    expect(wrong).to_have_attribute("aria-pressed", "false")
    go(page, "Health")
    expect(page.locator(".task").first).to_be_visible()
    expect(page.get_by_role("link", name="Ask again")).to_have_count(0)


def test_the_closest_passage_comes_first_and_can_be_confirmed(page, client):
    answer_with(page, {"closest": True})
    page.keyboard.type("What are the ferrets called?\n")
    answer = page.get_by_label("Answer")
    expect(answer).to_contain_text("The closest passage")
    expect(answer).to_contain_text("hayloft")
    expect(page.locator(".hit").filter(has_text="hayloft")).to_have_count(1)
    answer.get_by_role("button", name="That’s it").click()
    expect(answer).to_contain_text("Kept for evaluations")
    [mark] = client.desk.call("feedback_list", query="What are the ferrets called?")["items"]
    assert (mark["verdict"], mark["quote"]) == ("right", "The 2 ferrets sleep in the hayloft.")


def test_a_cited_cell_is_named_and_marked_among_others_that_read_alike(page, client):
    [table] = client.desk.hits("donkey", mode="keyword", remember=False)
    cited = table | table["metadata"] | {"quote": "2", "cell": {"row": "Donkey", "column": "Hay in kg"}}
    given = {
        "found": True,
        "sentences": [{"text": "Donkey, Hay in kg: 2", "citations": [1]}],
        "citations": [cited],
        "nearest": [],
        "closest": False,
    }
    answer_with(page, given)
    page.keyboard.type("How much hay does the donkey get?\n")
    expect(page.locator(".source")).to_contain_text("row “Donkey”, column “Hay in kg”")
    page.locator(".source").click()
    row = page.get_by_role("dialog", name="Source").locator(".cells:has(mark.quoted)")
    expect(row).to_contain_text("Donkey")
    expect(row.locator("> span").nth(2).locator("mark.quoted")).to_have_text("2")


def test_a_hit_opens_its_text_scrolled_to_the_place(page):
    search(page, "ashen")
    expect(page.locator(".hit mark").first).to_have_text("ashen")  # after a character that JavaScript counts twice
    page.locator(".hit-title").first.click()
    expect(page.locator("mark.quoted")).to_have_text("The weather was volcanic 🌋 and ashen.")
    expect(page.locator("mark.quoted")).to_be_in_viewport()
    page.get_by_role("button", name="Show what comes before").click()
    expect(page.locator(".reading h3").first).to_have_text("Day 0")


def test_a_failure_shows_its_cause_and_can_be_retried(page, client):
    go(page, "Desk")
    path = client.desk.put("inbox/library/torn.pdf", b"%PDF-1.7\nand no more")
    expect(page.locator(".failures")).to_contain_text("cut short")
    page.locator(".failures").get_by_role("button", name="Retry: torn.pdf").click()
    expect(page.locator(".toast")).to_contain_text("Queued 1 file")
    until(lambda: client.desk.moves("torn.pdf").count("failed") == 2)
    os.remove(path)
    expect(page.locator(".failures")).to_have_count(0)


def test_markup_in_documents_and_names_stays_text(page, client):
    name, desk = MARKUP.replace("/", ""), client.desk
    desk.put(
        f"inbox/library/{name}/{name}.txt", f"Gremlins {MARKUP}\n\nDecision: We will feed gremlins {MARKUP} daily."
    )
    desk.put(f"inbox/library/{name}.pdf", b"%PDF-1.7\n")
    desk.wait_for(f"{name}.txt")
    desk.wait_for(f"{name}.pdf", "failed")

    def expect_text(where, text):
        expect(page.locator(where).first).to_contain_text(text)
        assert page.locator("body script, body b, img[src=x]").count() == 0 and not page.evaluate("window.broken")

    search(page, f"gremlins {MARKUP}")
    expect_text(".excerpt", MARKUP)
    page.locator(".hit-title").first.click()
    expect_text(".reading", MARKUP)
    for view, where in (("Desk", ".failures"), ("Decisions", ".items"), ("Health", ".items")):
        go(page, view)
        expect_text(where, name)


def test_a_decision_is_superseded_and_its_history_says_so(page):
    go(page, "Decisions")
    page.get_by_role("link", name="lend the shredder").click()
    page.get_by_role("button", name="Supersede…").click()
    page.get_by_role("radio", name="water meter").check()
    page.get_by_label("Why").fill("The shredder was sold")
    page.keyboard.press("Enter")
    expect(page.locator(".timeline").last).to_contain_text("You marked it superseded by “Each row")
    expect(page.locator(".timeline").last).to_contain_text("The shredder was sold")


def test_health_shows_evaluations_and_switches_the_coach(page, client):
    golden = client.desk.put("golden.jsonl", '{"question": "When is the quince pruned?", "file": "garden.md"}\n')
    client.desk.call("eval", golden=str(golden))
    go(page, "Health")
    expect(page.locator(".legends")).to_contain_text("Recall 100%")
    page.get_by_role("switch", name="Coach Mode").click()
    expect(page.get_by_role("switch", name="Coach Mode")).to_be_checked()
    assert client.call("coach")["global_mode_default"] == "coach"


def test_a_posting_shows_its_match_and_each_claims_evidence(page, client):
    go(page, "Jobs")
    expect(page.get_by_role("meter", name="Fit")).to_be_visible()
    page.get_by_role("link", name="Senior Python Developer").click()
    expect(page.get_by_role("row").filter(has_text="Kubernetes")).to_contain_text("missing")
    expect(page.get_by_role("row").filter(has_text="PostgreSQL or MySQL")).to_contain_text("Tuned PostgreSQL queries")
    expect(page.get_by_role("row").filter(has_text="a calm head")).to_contain_text("not shown by a CV")
    page.get_by_role("button", name="Letter", exact=True).click()
    claims = client.call("application", job_id="python")["letter"]["claims"]
    assert claims
    expect(page.locator(".claim")).to_contain_text([claim["claim"] for claim in claims])
    expect(page.locator(".evidence")).to_contain_text([claim["quotes"][0] for claim in claims])
    download = saved(page, page.get_by_role("button", name="PDF").click)
    assert download.read_bytes().startswith(b"%PDF")


def test_every_view_is_accessible_fits_a_narrow_window_and_sends_nobody_to_a_terminal(page, client):
    client.desk.put("inbox/library/torn.docx", b"PK\x03\x04 and no more")
    client.desk.wait_for("torn.docx", "failed")
    links = page.locator(".view-link").all()
    assert len(links) >= 8
    for link in links:
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        expect(page.locator("main .card, main .empty, main .chip").first).to_be_visible()
        expect(page.locator(".waiting")).to_have_count(0)
        check_accessible(page)
        text = page.locator("main").inner_text()
        assert not re.search(r"`|\.toml| --[a-z]|BadZipFile|[a-z]Error\b|[0-9a-f]{24}", text), text
        page.set_viewport_size({"width": 340, "height": 700})
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, page.url
        page.set_viewport_size({"width": 1300, "height": 800})
