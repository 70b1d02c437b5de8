"""The library, uploads and the trash in a real browser, with the files on disk checked afterwards."""

import os
import re
from pathlib import Path

import pytest
from browsers import check_accessible, go
from desks import until
from playwright.sync_api import expect
from web_clients import serving

EXAMPLES = Path(__file__).parents[2] / "examples"
FILES = {
    "home/boiler.md": "---\ndate: 2025-02-03\n---\n# The boiler\n\nThe boiler runs at 55 degrees.\n",
    "home/bills/water.txt": "Water bill\n\nThe meter stood at 812.\n",
    "home/bills/2024/power.md": "---\ndate: 2024-11-30\n---\n# Power\n\nThe tariff is fixed.\n",
    "club/rules.md": "# Rules\n\nOars are stored upright.\n",
    "club/roster.docx": b"PK\3\4 cut short",
    **{f"diary/day {day:02}.txt": f"Day {day} was mild." for day in range(55)},
}


@pytest.fixture(scope="module")
def client(shared_desk):
    for name, content in FILES.items():
        shared_desk.put(f"inbox/library/{name}", content)
    with serving(shared_desk) as client:
        shared_desk.wait_until_idle(len(FILES))
        yield client


@pytest.fixture
def library(client):
    return client.desk.root / "inbox/library"


def given(name, text):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": text.encode()}


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def rows(page):
    return page.locator(".documents > li")


def open_project(page, name):
    go(page, "Library")
    page.get_by_role("complementary", name="Projects").get_by_role("link", name=name).click()
    expect(page.get_by_role("heading", name=name, exact=True)).to_be_visible()


def act(page, name, entry):
    button(page, f"Actions for {name}").click()
    page.get_by_role("menuitem", name=re.compile(f"^{entry}")).click()


def add(page, where, files):
    button(page.locator(".side"), "Add files").click()
    page.get_by_label("Where to").select_option(where)
    page.get_by_role("dialog").get_by_label("Files").set_input_files(files)
    button(page, "Add").click()


def undo(page, words):
    button(page.locator(".toast", has_text=words), "Undo").click()


def test_the_library_is_browsed_by_project_folder_type_and_date_and_survives_a_reload(page):
    page.get_by_role("link", name=re.compile("^home")).click()
    expect(rows(page)).to_have_count(3)
    check_accessible(page)
    page.get_by_role("link", name=re.compile("^bills")).click()
    expect(rows(page)).to_have_count(2)
    page.get_by_label("Type").select_option("Markdown")
    expect(rows(page)).to_have_text([re.compile("Power.*30 Nov 2024")])
    page.reload()
    expect(page.get_by_label("Type")).to_have_value("markdown")
    expect(rows(page)).to_have_count(1)
    button(page, "Power").click()
    expect(page.get_by_role("dialog", name="Source")).to_contain_text("The tariff is fixed.")
    check_accessible(page)
    page.keyboard.press("Escape")
    page.get_by_label("From").fill("2024-12-01")
    page.get_by_role("link", name="Clear the filters").click()
    expect(rows(page)).to_have_count(2)
    open_project(page, "diary")
    page.get_by_label("Order").select_option("By title")
    expect(rows(page)).to_have_count(50)
    button(page, "Next page").first.click()
    expect(rows(page)).to_have_count(5)
    page.get_by_label("Filter by name").fill("DAY 07")
    expect(rows(page)).to_have_text([re.compile("day 07.txt")])
    button(page, "day 07.txt").click()
    expect(page.get_by_role("dialog", name="Source")).to_contain_text("Day 7 was mild.")


def test_a_file_is_renamed_moved_and_removed_by_keyboard_and_each_is_undone(page, library):
    open_project(page, "club")
    button(page, "Actions for rules.md").focus()
    for key in ("Enter", "End", "ArrowUp", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.get_by_role("menuitem", name="Rename")).to_be_focused()
    check_accessible(page)
    page.keyboard.press("Enter")
    page.keyboard.type("by-laws\n")
    expect(button(page, "Actions for by-laws.md")).to_be_visible()
    assert sorted(os.listdir(library / "club")) == ["by-laws.md", "roster.docx"]
    page.keyboard.press("Control+z")
    act(page, "rules.md", "Move")
    page.get_by_label("Where to").select_option("A new project…")
    page.get_by_label("The new project's name").fill("HOME")
    check_accessible(page)
    button(page, "Move").click()
    until((library / "home/rules.md").exists)
    undo(page, "Moved “rules.md” to Library › home")
    act(page, "rules.md", "Remove")
    expect(rows(page)).to_have_count(1)
    undo(page, "Put “rules.md” in the trash")
    expect(button(page, "Rules")).to_be_visible()
    assert (library / "club/rules.md").read_text() == FILES["club/rules.md"]


def test_files_of_the_same_names_ask_once_whether_to_replace_or_keep_both(page, client, library):
    add(page, "Library › home", [given("a.md", "Ants."), given("b.md", "Bees.")])
    expect(page.get_by_text("Added 2 files to Library › home.")).to_be_visible()
    add(page, "Library › home", [given("a.md", "Apes."), given("b.md", "Bats."), given("c.md", "Cats.")])
    expect(page.get_by_role("dialog", name="2 names are already in use")).to_be_visible()
    check_accessible(page)
    button(page, "Replace all").click()
    expect(page.get_by_text("Replaced 2 files.")).to_be_visible()
    assert (client.desk.holding("bats"), client.desk.holding("bees")) == (["b.md"], [])
    undo(page, "Replaced 2 files.")
    until(lambda: not (library / "home/c.md").exists())
    assert [(library / "home" / name).read_text() for name in ("a.md", "b.md")] == ["Ants.", "Bees."]
    add(page, "Library › home", [given("a.md", "Asps.")])
    button(page.get_by_role("dialog", name="There is already a “a.md”"), "Keep both").click()
    expect(page.get_by_text("Added “a (2).md”")).to_be_visible()
    assert (library / "home/a (2).md").read_text() == "Asps."


def test_added_files_that_fail_are_named_with_the_ways_on(page, client, library):
    posting = (EXAMPLES / "jobs/posting.md").read_text()
    postings = [given(f"posting {number}.md", f"{posting}\nRoom {number}.\n") for number in range(3)]
    add(page, "Job postings", [*postings, given("soup.md", "Simmer the lentils."), given("list.txt", "Eggs, milk.")])
    report = page.locator(".upload-report")
    expect(report).to_contain_text("3 files added. 2 could not be read.")
    expect(report.locator(".failed-file", has_text="soup.md")).to_contain_text("It is not a job posting")
    check_accessible(page)
    button(report, "Move to the library: soup.md").click()
    button(report, "Remove: list.txt").click()
    expect(report).to_have_count(0)
    assert sorted(os.listdir(client.desk.root / "inbox/jobs")) == [each["name"] for each in postings]
    assert client.desk.holding("lentils") == ["soup.md"] and (library / "soup.md").exists()


def test_a_file_is_reported_in_the_project_that_took_it(page, client, library):
    go(page, "Library")
    button(page.locator(".side"), "Add files").click()
    page.get_by_label("Where to").select_option("A new project…")
    page.get_by_label("The new project's name").fill("HOME")
    page.get_by_label("Files", exact=True).set_input_files(given("late.md", "The late train."))
    button(page, "Add").click()
    undo(page, "Added “late.md” to Library › home.")
    until(lambda: not (library / "home/late.md").exists())


def test_a_failed_file_is_replaced_by_a_mended_one_of_another_kind(page, client, library):
    open_project(page, "club")
    with page.expect_file_chooser() as chooser:
        button(page, "Replace…: roster.docx").click()
    chooser.value.set_files(given("mended.md", "# Roster\n\nOda rows on Sundays."))
    expect(button(page, "Roster")).to_be_visible()
    assert sorted(os.listdir(library / "club")) == ["roster.md", "rules.md"]
    until(lambda: not (client.desk.root / "outbox/problems.md").exists())


def test_a_note_is_written_and_edited_and_an_edit_on_disk_is_never_overwritten_unasked(page, client, library):
    open_project(page, "club")
    button(page, "New note").click()
    expect(page.get_by_label("Text")).to_be_focused()
    page.keyboard.type("# Keys: who has one?\n\nOda has the key.")
    check_accessible(page)
    page.keyboard.press("Escape")
    button(page, "Go back to it").click()
    page.keyboard.press("Control+Enter")
    act(page, "Keys who has one.md", "Edit")
    page.get_by_label("Text").fill("Pia has the key.")
    note = client.desk.put("inbox/library/club/Keys who has one.md", "Rune has the key.")
    button(page, "Save").click()
    button(page.get_by_role("dialog", name="was changed elsewhere"), "Keep both").click()
    expect(button(page, "Actions for Keys who has one (2).md")).to_be_visible()
    assert (note.read_text(), note.with_stem(f"{note.stem} (2)").read_text()) == (
        "Rune has the key.",
        "Pia has the key.",
    )
    button(page, "New question").click()
    page.keyboard.type("How are oars stored?")
    button(page, "Save").click()
    answer = client.desk.root / "outbox/answers/How are oars stored.md"
    until(lambda: answer.exists() and "upright" in answer.read_text())


def test_a_project_is_renamed_and_removed_and_the_trash_restores_and_empties(page, client, library):
    client.call("trash_empty")
    for name in ("a", "b", "c"):
        client.desk.put(f"inbox/library/shed/{name}.txt", f"Shelf {name}.")
    open_project(page, "shed")
    expect(rows(page)).to_have_count(3)
    for name in ("a", "b"):
        page.get_by_label(f"Select {name}.txt").check()
    button(page, "Remove").click()
    expect(rows(page)).to_have_count(1)
    act(page, "shed", "Rename")
    page.keyboard.type("Barn\n")
    expect(page.get_by_role("heading", name="Barn")).to_be_visible()
    act(page, "Barn", "Remove")
    expect(page.get_by_role("link", name="Barn")).to_have_count(0)
    page.get_by_role("link", name="Trash").click()
    expect(page.locator(".trashed > li")).to_have_count(3)
    check_accessible(page)
    button(page, "Restore Barn").click()
    expect(page.locator(".trashed > li")).to_have_count(2)
    button(page, "Empty the trash").click()
    button(page, "Delete").click()
    expect(page.get_by_text("The trash is empty")).to_be_visible()
    assert os.listdir(library / "Barn") == ["c.txt"] and os.listdir(client.desk.root / "trash") == []


def test_a_watched_folders_files_can_be_read_but_not_changed(page, client, tmp_path):
    client.desk.call("watch", path=str(client.desk.put(tmp_path / "attic/lamp.md", "# Lamp\n\nIt flickers.").parent))
    open_project(page, "attic")
    button(page, "Actions for lamp.md").click()
    expect(page.get_by_role("menuitem")).to_have_text(["Download"])
    expect(page.get_by_label("Select lamp.md")).to_have_count(0)
    expect(button(page, "Actions for attic")).to_have_count(0)
