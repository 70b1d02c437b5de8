"""Settings, folders and upkeep on the page."""

import json
import os
import subprocess
import tomllib
from io import BytesIO

import pytest
from browsers import check_accessible, go
from desks import until
from dropdesk.daemon.operations.access.offers import OFFERS, PAGE_OFFERS
from pdf_maker import make_pdf
from playwright.sync_api import expect
from pypdf import PdfWriter
from web_clients import serving

SYSTEMCTL = '#!/bin/sh\necho "$@" >> "$0.calls"\n'


@pytest.fixture(scope="module")
def client(shared_desk):
    outside = shared_desk.root.parent
    shared_desk.put("../bin/systemctl", SYSTEMCTL).chmod(0o755)
    shared_desk.env |= {"PATH": f"{outside}/bin:{os.environ['PATH']}", "XDG_CONFIG_HOME": f"{outside}/config"}
    shared_desk.put("inbox/library/geese.txt", "The geese guard the yard.")
    with serving(shared_desk) as client:
        shared_desk.wait_for("geese.txt")
        yield client


def settings_text(client):
    return (client.desk.root / "dropdesk.toml").read_text()


def save(page):
    page.get_by_role("button", name="Save", exact=True).click()


def choose_folder(page, path, verb):
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").first.fill(str(path))
    dialog.get_by_role("button", name=verb, exact=True).click()


def test_settings_are_saved_beside_comments_and_edits_on_disk(page, client):
    go(page, "Settings")
    page.get_by_label("Tone", exact=True).select_option("formal")
    page.get_by_label("Files to skip", exact=True).fill("*.bak\n\ndrafts/")
    page.get_by_label("Most words", exact=True).fill("ten")
    before = settings_text(client).replace("[history]\n", "[history]\nkeep_days = 30  # a month will do\n")
    client.desk.put("dropdesk.toml", before)
    save(page)
    expect(page.get_by_role("alert")).to_have_text("Most words must be a whole number.")
    assert settings_text(client) == before
    check_accessible(page)
    page.get_by_role("alert").get_by_role("link").click()
    expect(page.get_by_label("Most words", exact=True)).to_be_focused()
    page.get_by_label("Most words", exact=True).fill("200")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Days to keep", exact=True)).to_have_value("30")
    added = [line for line in settings_text(client).splitlines() if line not in before.splitlines()]
    assert added == ['ignore = ["*.bak", "drafts/"]', 'tone = "formal"', "max_words = 200"]
    for name in ("Tone", "Files to skip", "Most words"):
        page.get_by_role("button", name=f"Reset {name}").click()
    save(page)
    until(lambda: settings_text(client) == before)

    expect(page.locator(".save-bar")).to_be_hidden()
    page.get_by_label("Days to keep", exact=True).fill("10")
    client.desk.put("dropdesk.toml", meanwhile := before.replace("= 30  #", "= 31  #"))
    save(page)
    expect(page.get_by_role("alert")).to_contain_text("Days to keep was changed elsewhere")
    assert settings_text(client) == meanwhile
    expect(page.get_by_label("Port", exact=True)).to_be_disabled()  # the environment sets it


def test_a_faulty_settings_file_is_mended_and_what_was_in_force_stays(page, client):
    def log():
        return "".join(file.read_text() for file in sorted(client.desk.root.glob("AppData/logs/*")))

    before, earlier = settings_text(client), log()
    client.desk.put("dropdesk.toml", '[scan]\nignore = [\n  "*.bak",\n]\n[jobs]\ntone = "formal"\n')
    until(lambda: "settings_reloaded" in log()[len(earlier) :])
    client.desk.put(
        "dropdesk.toml", '[scan]\nignore = [\n  "*.bak",\n]\n[jbos]\nx = 1\n[jobs]\ntone = formal\nmax_words = 200\n'
    )
    go(page, "Settings")
    page.get_by_role("button", name="Set the faulty lines aside").click()
    expect(page.get_by_label("Most words", exact=True)).to_have_value("200")
    left = {"scan": {"ignore": ["*.bak"]}, "jobs": {"tone": "formal", "max_words": 200}}
    assert tomllib.loads(settings_text(client)) == left
    assert "# faulty: tone = formal" in settings_text(client)
    client.desk.put("dropdesk.toml", before)


def test_a_model_that_cannot_be_had_is_not_saved(page, client):
    go(page, "Settings")
    page.get_by_label("Embedding model", exact=True).fill("/no/such/model")
    save(page)
    expect(page.get_by_role("alert")).to_contain_text("does not exist.Correct it under Models in the settings.")
    assert "/no/such/model" not in settings_text(client)


def test_a_locked_pdf_leads_to_its_setting_and_the_password_is_never_sent_back(page, client):
    writer, locked = PdfWriter(clone_from=BytesIO(make_pdf(["The safe is behind the clock."]))), BytesIO()
    writer.encrypt("open-sesame")
    writer.write(locked)
    client.desk.put("inbox/library/locked.pdf", locked.getvalue())
    go(page, "Desk")
    page.locator(".failures").get_by_role("link", name="PDF passwords").click()
    box = page.get_by_label("PDF passwords", exact=True)
    expect(box).to_be_visible()
    expect(page.get_by_label("Tone", exact=True)).to_be_hidden()
    for password, state in (("first-guess", "1 password saved"), ("open-sesame", "2 passwords saved")):
        box.fill(password)
        save(page)
        expect(box).to_have_attribute("placeholder", f"{state}; add another")
    client.desk.wait_for("locked.pdf")
    assert tomllib.loads(settings_text(client))["reading"]["passwords"] == ["first-guess", "open-sesame"]
    assert (client.desk.root / "dropdesk.toml").stat().st_mode & 0o077 == 0
    secrets = {"endpoint.api_key": "sesame-key", "research.openurl": "https://me:sesame@resolver.example/"}
    assert "sesame" not in json.dumps(client.desk.call("settings_set", values=secrets))


def test_what_only_the_page_may_do_is_refused_to_the_token_and_to_assistants(page, client, tmp_path):
    for name in set(PAGE_OFFERS) - set(OFFERS):
        assert client.post(name).status == client.post(name, from_page=True).status == 403, name
        with pytest.raises(Exception, match="not offered"):
            client.desk.call("on_behalf", operation=name, request={}, grants=["jobs", "writing"])
    assert client.post("doctor", repair=True).status == 403
    assert client.post("dispatch_files", scan_dir=str(tmp_path)).status == 403
    assert client.send("POST", f"/api/sign_in?code={client.token}").status == 401
    key = {"Authorization": f"Bearer {page.evaluate('localStorage.getItem(`key`)')}"}
    assert client.send("POST", "/api/settings", "", key).status == 200


def test_a_folder_is_picked_watched_and_forgotten(page, client, tmp_path):
    note = client.desk.put(tmp_path / "papers/orchard/pears.txt", "The pears ripen in the straw.")
    go(page, "Desk")
    page.get_by_role("button", name="Watch a folder").click()
    page.get_by_label("Folder", exact=True).fill(str(tmp_path))
    page.keyboard.press("Tab")
    for name in ("papers", "orchard"):
        page.get_by_role("dialog").get_by_role("button", name=name).click()
    expect(page.get_by_label("Folder", exact=True)).to_have_value(str(note.parent))
    check_accessible(page)
    page.get_by_role("button", name="Watch", exact=True).click()
    assert client.desk.wait_for("pears.txt")["project"] == "orchard"
    page.get_by_role("button", name="Change the project").click()
    page.get_by_label("Project").last.fill("fruit")
    page.keyboard.press("Enter")
    until(lambda: client.desk.files()["pears.txt"]["project"] == "fruit")
    expect(page.get_by_role("row").filter(has_text="pears.txt")).to_contain_text("processed")
    check_accessible(page)
    page.get_by_role("button", name="Stop watching").click()
    page.get_by_role("dialog").get_by_role("button", name="Stop watching").click()
    until(lambda: "pears.txt" not in client.desk.files())
    assert note.exists()


def test_a_repository_is_added_and_postings_are_imported(page, client, tmp_path):
    client.desk.put(tmp_path / "tractor/README.md", "# Tractor\n\nGrease the axle weekly.")
    git = ["git", "-C", tmp_path / "tractor", "-c", "user.name=A", "-c", "user.email=a@example.org"]
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    go(page, "Desk")
    page.get_by_role("button", name="Add a repository").click()
    choose_folder(page, tmp_path / "tractor", "Add")
    assert client.desk.wait_for("README.md")["project"] == "tractor"
    client.desk.put(tmp_path / "ads/cook.pdf", make_pdf(["Cook wanted\n\nRequirements\n\n- Five years in a kitchen"]))
    page.get_by_role("button", name="Import postings").click()
    choose_folder(page, tmp_path / "ads", "Import")
    until(lambda: "cook.pdf" in client.desk.files())
    page.get_by_role("row").filter(has_text="imported").get_by_role("button").click()
    page.get_by_role("dialog").get_by_role("button", name="Stop watching").click()
    until(lambda: "cook.pdf" not in client.desk.files())


def test_a_backup_is_made_and_restored_only_into_an_empty_folder(page, client, tmp_path):
    page.goto(f"{client.address}/#/settings/backup")
    page.get_by_role("button", name="Back up…").click()
    choose_folder(page, tmp_path / "backups", "Back up")
    page.get_by_role("button", name="Back up now").click()
    expect(page.get_by_role("button", name="Restore…")).to_have_count(2)
    check_accessible(page)
    page.get_by_role("button", name="Restore…").first.click()
    for folder, words in ((tmp_path, "is not an empty folder"), (client.desk.root / "inbox/new", "part of the desk")):
        choose_folder(page, folder, "Restore")
        expect(page.get_by_role("alert")).to_contain_text(words)
    choose_folder(page, tmp_path / "copy", "Restore")
    expect(page.get_by_text("Restored to")).to_be_visible()
    assert (tmp_path / "copy/inbox/library/geese.txt").read_text() == "The geese guard the yard."


def test_the_check_up_repairs_and_the_log_shows_a_file_being_read_again(page, client):
    (state := client.desk.root / "AppData").chmod(0o755)
    page.goto(f"{client.address}/#/settings/checks")
    page.get_by_role("button", name="Repair").click()
    expect(page.get_by_role("row").filter(has_text="State folder")).to_contain_text("repaired")
    assert state.stat().st_mode & 0o777 == 0o700
    check_accessible(page)
    go(page, "Desk")
    read = client.desk.moves("geese.txt").count("processed")
    page.get_by_role("button", name="Actions for geese.txt").click()
    page.get_by_role("menuitem", name="Read again").click()
    until(lambda: client.desk.moves("geese.txt").count("processed") > read)
    page.goto(f"{client.address}/#/settings/log?path=geese")
    expect(page.get_by_role("row").filter(has_text="processed")).to_have_count(read + 1)
    check_accessible(page)


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="the stand-in is for systemd")
def test_starting_at_login_is_switched_without_stopping_the_daemon(page, client):
    outside = client.desk.root.parent
    go(page, "Settings")
    switch = page.get_by_role("switch", name="Start at login")
    switch.click()
    expect(switch).to_be_checked()
    [unit] = (outside / "config/systemd/user").iterdir()
    assert str(client.desk.root) in unit.read_text()
    switch.click()
    expect(switch).not_to_be_checked()
    calls = [line for line in (outside / "bin/systemctl.calls").read_text().splitlines() if "reload" not in line]
    assert calls == [f"--user enable {unit.name}", f"--user disable {unit.name}"] and not unit.exists()


def test_an_assistants_entry_has_the_chosen_grants_and_starts_the_server(page, client):
    page.goto(f"{client.address}/#/settings/assistants")
    expect(page.locator("pre")).to_contain_text("--read-only")
    page.get_by_label("It may").select_option("--allow-writing")
    page.get_by_label("It also sees postings").check()
    check_accessible(page)
    entry = json.loads(page.locator("pre").text_content())["mcpServers"]["dropdesk"]
    assert entry["args"][-4:] == ["--desk", str(client.desk.root), "--allow-writing", "--allow-jobs"]
    assert subprocess.run([entry["command"], *entry["args"]], input=b"", timeout=300).returncode == 0
