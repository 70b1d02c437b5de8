"""`git add`."""

import subprocess
from pathlib import Path

from desks import until
from dropdesk.state.files.roots import without_credentials


def commit(folder):
    def git(*words):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.run(["git", *identity, *words], cwd=folder, check=True, capture_output=True, text=True).stdout

    git("init", "--initial-branch=trunk")
    git("add", "--all")
    git("commit", "--message", "Change")
    return git("rev-parse", "HEAD").strip()


def test_a_repositorys_docs_are_cited_by_commit_and_line_and_refreshed(desk):
    desk.configure("[git]\nrefresh_seconds = 0.5\n")
    source = desk.put("../tool/README.md", "# Tool\n\nIt counts each walrus.\n").parent
    desk.put("../tool/docs/guide.md", "The narwhal guide.")
    desk.put("../tool/src/notes.md", "A walrus in the source.")
    (source / "docs/link.md").symlink_to(desk.put("../private.md", "The otter is private."))
    first = commit(source)
    added = desk.command("git", "add", source.as_uri())
    assert added == {"path": source.as_uri(), "project": "tool", "skipped_endings": {".md": 1}}
    with desk.daemon():
        desk.wait_until_idle(3)
        [cited] = [hit["metadata"] for hit in desk.hits("walrus", mode="keyword")]
        assert (cited["source_type"], cited["locator_type"]) == ("git", "line") and desk.holding("otter") == []
        assert cited["locator"].items() >= {"start_line": 3, "git_file": "README.md", "git_commit": first[:8]}.items()
        assert desk.sql("SELECT source_path, git_repo, git_commit, git_branch FROM documents ORDER BY 1")[0] == (
            f"{source.as_uri()}#README.md",
            source.as_uri(),
            first,
            "trunk",
        )

        desk.put("../tool/README.md", "# Tool\n\nIt counts each seal.\n")
        (source / "docs/guide.md").unlink()
        second = commit(source)
        until(lambda: desk.holding("seal") and not desk.holding("narwhal"))
        assert desk.hits("seal", mode="keyword")[0]["metadata"]["git_commit"] == second

        source.rename(source.with_name("gone"))
        assert "cannot be fetched" in until(lambda: desk.call("status")["warnings"])[0] and desk.holding("seal")
    desk.command("unwatch", source.as_uri())
    assert desk.states() == {} and list(desk.root.glob("AppData/git/*")) == []


def test_a_clone_keeps_no_file_that_its_repository_has_deleted(desk):
    deleted = desk.put("../tool/docs/a.md", "The walrus sleeps.")
    source = desk.put("../tool/README.md", "The narwhal stays.").parent
    commit(source)
    desk.command("git", "add", source.as_uri())
    [clone] = desk.root.glob("AppData/git/*")

    def unpacked():
        return subprocess.check_output(["git", "cat-file", "--batch-all-objects", "--batch"], cwd=clone)

    assert b"walrus" in unpacked()
    deleted.unlink()
    commit(source)
    desk.run_once()
    assert b"walrus" not in unpacked() and b"narwhal" in unpacked()


def test_a_local_path_works_and_what_is_no_repository_is_refused(desk):
    folder = desk.put("../tool/README", "It counts each walrus.").parent
    assert "cannot be fetched" in desk.envelope("git", "add", folder)["error"]
    commit(folder)
    desk.command("git", "add", "tool", "--project", "mine")
    desk.run_once()
    assert desk.holding("walrus", project="mine") == ["README"]


def test_a_token_in_a_url_is_never_shown():
    assert without_credentials("https://me:token@git.example/a@b.git") == "https://git.example/a@b.git"


def test_a_clone_that_a_power_cut_has_emptied_is_fetched_afresh(desk):
    source = desk.put("../tool/README.md", "It counts each walrus.").parent
    commit(source)
    desk.put("notes.md", "The desk lies in a repository of the user's.")
    own = commit(desk.root)
    desk.call("git_add", path=source.as_uri())
    for file in filter(Path.is_file, list((desk.root / "AppData/git").rglob("*"))):
        file.unlink()
        file.touch()
    desk.run_once()
    assert desk.holding("walrus") == ["README.md"] and desk.call("status")["warnings"] == []
    assert (desk.root / ".git/refs/heads/trunk").read_text().strip() == own and (desk.root / "notes.md").exists()
