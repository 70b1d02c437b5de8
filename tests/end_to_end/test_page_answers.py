"""Searching, asking, decisions and health on the page, with the mistakes and corrections that a person makes."""

import pytest
from browsers import check_accessible, go, saved
from desks import until
from playwright.sync_api import expect
from web_clients import serving

OLD = "---\ndate: 2020-03-01\n---\n"
MINUTES = f"""{OLD}# Minutes

Decision: We park the van in the yard.

Decision: We paint the hall green.

Decision: We sell the piano.
"""
ORDERS = "Invoice,Product,Price\n" + "".join(
    f"INV-{n:04},{'Walnut oil' if n == 279 else 'Steel bolts'},{n}.50\n" for n in range(2, 300)
)
FILES = {
    "club/minutes.md": MINUTES,
    "shop/orders.csv": ORDERS,
    "zoo/study.md": "# Study\n\nFerrets sleep eighteen hours a day [2].\n",
    "home/boiler.md": f"{OLD}# Boiler\n\nThe boiler is serviced in March.\n\nIt stands in the cellar.\n",
    "home/gate.md": "# Gate\n\nThe gate is locked at dusk.\n\nThe hinges squeak.\n",
}


@pytest.fixture(scope="module")
def client(shared_desk):
    with serving(shared_desk.fill(FILES)) as client:
        yield client


def enter(page, words):
    page.get_by_role("searchbox", name="Search, or ask").fill(words)
    page.keyboard.press("Enter")


def requests_to(page, operation):
    sent = []
    page.on("request", lambda request: request.url.endswith(f"/api/{operation}") and sent.append(request))
    return sent


def askings(client, query):
    return client.desk.sql("SELECT count(*) FROM search_history WHERE query = ?", (query,))[0][0]


def test_a_sources_own_number_stays_text_and_coach_mode_says_when_it_rests(page, client):
    page.get_by_role("button", name="More options").click()
    page.get_by_label("Coach").select_option("on")
    enter(page, "How long do ferrets sleep?")
    expect(page.locator(".answer-text")).to_contain_text("a day [2].")
    expect(page.locator(".answer-text").get_by_role("button")).to_have_text(["1"])
    expect(page.locator(".results .notice").get_by_role("button", name="study.md")).to_be_visible()
    check_accessible(page)
    enter(page, "When is the gate locked?")
    page.get_by_text("Coach Mode is holding back 1 tip until").click()
    expect(page.locator(".results .notice").get_by_role("button", name="gate.md")).to_be_visible()


def test_a_hit_in_a_sheet_is_its_row_and_nonsense_matches_no_word(page):
    enter(page, "walnut")
    first = page.locator(".hit").first
    expect(first.locator(".facts")).to_contain_text("row 279")
    expect(first.locator("th")).to_have_text(["Invoice", "Product", "Price"])
    expect(first.locator("td")).to_have_text(["INV-0279", "Walnut oil", "279.50"])
    check_accessible(page)
    enter(page, "xyzzy plugh")
    expect(page.get_by_role("heading", name="No word matched")).to_be_visible()
    expect(page.locator(".hit:visible")).to_have_count(0)
    enter(page, "furnace")
    expect(page.locator(".hit:visible")).to_have_count(3)
    expect(first).to_contain_text("Boiler")
    check_accessible(page)


def test_typing_a_date_is_one_step_and_no_new_asking_and_outlasts_a_reload(page, client):
    question, asked = "Where does the boiler stand?", requests_to(page, "ask")
    enter(page, question)
    expect(page.get_by_label("Answer", exact=True)).to_contain_text("cellar")
    steps = page.evaluate("history.length")
    page.get_by_label("From").press_sequentially("01012026", delay=30)
    expect(page.get_by_label("Answer", exact=True)).to_contain_text("Not found")
    assert len(asked) == 2, "once without the date, and once with it"
    page.reload()
    expect(page.get_by_label("From")).to_have_value("2026-01-01")
    assert page.evaluate("history.length") == steps + 1
    page.go_back()
    expect(page.get_by_label("Answer", exact=True)).to_contain_text("cellar")
    assert askings(client, question) == 1 and not client.call("health")["not_found"]


def test_an_answer_and_its_open_source_follow_the_file(page, client):
    desk, question, asked = client.desk, "At what time is the gate locked?", requests_to(page, "ask")
    page.get_by_label("Project").select_option("home")
    enter(page, question)
    page.locator(".source").first.click()
    source = page.get_by_role("dialog", name="Source")
    expect(source.locator("mark.quoted")).to_have_text("The gate is locked at dusk.")
    with page.expect_response("**/api/answer_basis"):
        desk.put("inbox/library/club/song.md", "We sing on Sundays.")
    path = desk.put("inbox/library/home/gate.md", FILES["home/gate.md"].replace("dusk", "noon"))
    expect(source.locator("mark.quoted")).to_have_text("The gate is locked at noon.")
    expect(source.locator(".notice")).to_contain_text("no longer has the cited words")
    expect(page.locator(".answer-text")).to_contain_text("noon")
    assert len(asked) == 2 and askings(client, question) == 1
    check_accessible(page)
    path.rename(path.with_name("fence.md"))
    expect(source.locator(".facts")).to_contain_text("fence.md")
    path.with_name("fence.md").unlink()
    expect(source.get_by_role("alert")).to_contain_text("has been removed")
    expect(page.locator(".answer-text")).to_contain_text("Not found")


def test_decisions_are_rejected_superseded_and_confirmed(page, client):
    def open_decision(words):
        go(page, "Decisions")
        page.get_by_role("link", name=words).click()

    open_decision("piano")
    page.get_by_role("button", name="Reject…").click()
    page.get_by_label("Why").fill("Somebody plays it")
    page.keyboard.press("Enter")
    expect(page.locator(".timeline")).to_contain_text("Somebody plays it")
    open_decision("van")
    page.get_by_role("button", name="Supersede…").click()
    expect(page.get_by_role("radio", name="piano")).to_be_disabled()
    page.get_by_role("radio", name="hall").check()
    check_accessible(page)
    page.get_by_role("button", name="Supersede", exact=True).click()
    expect(page.get_by_text("This was replaced")).to_be_visible()
    check_accessible(page)
    go(page, "Health")
    stale = page.locator(".task").filter(has_text="1 decision open or in force")
    expect(stale).to_have_count(1)
    if not stale.is_visible():
        page.locator(".rest > summary").click()
    stale.get_by_role("button", name="Still holds").click()
    expect(stale).to_have_count(0)
    go(page, "Search")
    enter(page, "hall")
    page.locator(".hit").first.get_by_role("link", name="decision: decided").click()
    expect(page.locator(".statement")).to_contain_text("paint the hall")
    expect(page.locator(".timeline").last).to_contain_text("You confirmed it")


def test_a_task_goes_with_its_cause_or_is_dismissed_and_put_back(page, client):
    assert not client.call("ask", query="When are the bins emptied?", project="home")["found"]
    go(page, "Health")
    page.get_by_label("Project", exact=True).select_option("home")
    page.reload()
    expect(page.get_by_label("Project", exact=True)).to_have_value("home")
    missing = page.locator(".task").filter(has_text="bins emptied")
    expect(missing).to_be_visible()
    page.locator(".task").filter(has_text="older than 90 days").get_by_role("button", name="Dismiss").click()
    page.get_by_text("1 dismissed").click()
    assert "dropdesk " not in page.locator("main").inner_text()
    check_accessible(page)
    page.get_by_role("button", name="Put back").click()
    expect(page.locator(".task").filter(has_text="older than 90 days")).to_be_visible()
    client.desk.put("inbox/library/home/bins.md", "# Bins\n\nThe bins are emptied every Tuesday morning.\n")
    expect(missing).to_have_count(0)


def test_a_question_is_kept_answered_and_removed(page, client):
    enter(page, "When is the boiler serviced?")
    page.get_by_role("button", name="Keep answered").click()
    page.locator(".toast").get_by_role("link", name="Show").click()
    kept = page.locator(".standing > li")
    expect(kept).to_contain_text("serviced in March")
    path = client.desk.root / "inbox/questions/when-is-the-boiler-serviced.txt"
    assert path.read_text() == "When is the boiler serviced?\n"
    check_accessible(page)
    kept.get_by_role("button", name="[1] boiler.md").click()
    expect(page.locator("mark.quoted")).to_have_text("The boiler is serviced in March.")
    kept.get_by_role("button", name="Actions for").click()
    page.get_by_role("menuitem", name="Remove").click()
    expect(kept).to_have_count(0)
    assert not path.exists()


def test_marks_and_a_golden_set_are_evaluated_and_a_baseline_is_set(page, client, tmp_path):
    enter(page, "How many hours do ferrets sleep?")
    page.get_by_label("Answer", exact=True).get_by_role("button", name="That’s it").click()
    expect(page.get_by_text("Kept for evaluations")).to_be_visible()
    go(page, "Health")
    page.get_by_role("button", name="Run an evaluation…").click()
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator(".outcome")).to_contain_text("1 of 1 question passed")
    download = saved(page, page.get_by_role("button", name="Save as a golden set").click)
    golden = tmp_path / "mine.jsonl"
    golden.write_text(download.read_text() + '{"question": "Who sings?", "file": "none.md"}\nbroken\n')
    page.get_by_role("button", name="Run an evaluation…").click()
    page.get_by_label("Questions").select_option("file")
    page.locator("dialog input[type=file]").set_input_files(golden)
    check_accessible(page)
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.locator(".outcome")).to_contain_text("no indexed file is called none.md")
    expect(page.locator(".outcome")).to_contain_text("Line 3")
    assert (client.desk.root / "evals/mine.jsonl").read_bytes() == golden.read_bytes()
    card = page.locator(".evaluation").filter(has_text="mine.jsonl")
    card.get_by_text("as a table").click()
    card.get_by_role("button", name="Make the baseline").click()
    until(lambda: client.call("eval_history")["runs"][-1]["baseline"])
    card.get_by_role("button", name="Run again").click()
    expect(page.locator(".outcome")).to_contain_text("Nothing is worse than in the baseline")
    page.get_by_text("1 mark", exact=True).click()
    check_accessible(page)
    page.get_by_role("button", name="Take back").click()
    until(lambda: not client.call("feedback_list")["items"])
