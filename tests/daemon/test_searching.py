"""`search` and `open`, on one small library."""

import json
from pathlib import Path

import pytest
from dropdesk.config.errors import DropdeskError
from pdf_maker import make_pdf

BOILER = """---
date: 2020-03-01
tags: [heating, upkeep]
---
# Boiler

The cellar is dry.
The boiler gets its annual service
every March, under contract INV-0042.
"""
FILES = {
    "house/boiler.md": BOILER,
    "house/copy of boiler.md": BOILER,
    "house/garden.md": "---\ndate: 2024-06-15\ntags: [upkeep]\n---\n# Garden\n\nThe quince is pruned in March. \x1b[2J",
    "house/lease.pdf": make_pdf(["The flat has three rooms.", "The deposit is returned within six weeks."]),
    "house/vertrag.txt": "Die Kündigungsfrist beträgt drei Monate, und sie ist auch für den Mieter bindend.",
    "house/brief.txt": "Wir haben die Miete nicht erhöht, und der Vertrag wird auch von uns verlängert.",
    "zoo/seal.txt": "A seal, which is no walrus, sleeps on the ice all through the long day.",
    "bulk/ledger.md": "\n\n".join(f"## Entry {n}\n\nWalrus ledger entry {n}." for n in range(130)),
}


@pytest.fixture(scope="module")
def library(shared_desk):
    return shared_desk.fill(FILES)


@pytest.fixture
def terminal(library, tmp_path, monkeypatch):
    """Keyword searches need no model, so the listing can be kept in an empty cache."""
    monkeypatch.setattr(library, "env", {"DROPDESK_CACHE": str(tmp_path), "VISUAL": "", "EDITOR": "vim"})
    return library


def names(hits):
    return [Path(hit["metadata"]["source"]).name for hit in hits]


def test_typing_errors_are_corrected_and_named(library):
    for operation in ("search", "ask"):
        result = library.call(operation, query="when is the depsoit returned")
        assert result["corrections"] == [{"typed": "depsoit", "corrected": "deposit"}] and result["any_word_matches"]
        assert "Searched for “deposit” instead of “depsoit”." in result["warnings"]
    unknown = library.call("search", query="dentist")
    assert unknown["hits"] and not unknown["any_word_matches"] and not unknown["corrections"]
    assert "by meaning alone" in unknown["warnings"][0]


def test_hybrid_finds_what_either_half_finds(library):
    assert library.holding("trimming fruit trees") == []
    assert names(library.hits("trimming fruit trees"))[0] == "garden.md"
    assert "INV-0042" in library.hits("INV-0042")[0]["content"]


def test_a_word_in_most_passages_still_counts(library):
    assert library.hits("walrus", mode="keyword")[0]["score"] > 0.5


def test_a_title_is_context(library):
    assert library.holding("garden") == ["garden.md"]


def test_compounds_match_their_parts_both_ways(library):
    assert library.holding("Frist") == library.holding("Kündigung") == ["vertrag.txt"]
    assert "brief.txt" in library.holding("Mietvertrag")


def test_copies_are_folded_after_the_filters(library):
    [hit] = library.hits("boiler", mode="keyword")
    assert len(hit["copies"]) == 1
    [hit] = library.hits("boiler path:copy", mode="keyword")
    assert (names([hit]), hit["copies"]) == (["copy of boiler.md"], [])


def test_a_copy_at_the_same_path_in_another_folder_is_named(desk):
    paths = [desk.put(f"../{folder}/boiler.md", BOILER) for folder in ("home", "laptop")]
    for path in paths:
        desk.call("watch", path=str(path.parent))
    desk.run_once()
    [hit] = desk.hits("boiler", mode="keyword")
    assert sorted([hit["metadata"]["source"], *hit["copies"]]) == list(map(str, paths))


def test_what_an_edit_removes_leaves_the_stores(desk):
    for text in ("The safe opens with quokkabicycle.", "The safe has a key."):
        desk.put("inbox/library/safe.md", f"# Safe\n\n{text}")
        desk.run_once()
        holds = any(b"quokkabicycl" in path.read_bytes() for path in desk.root.glob("AppData/*.db*"))
        assert holds == ("quokka" in text)


@pytest.mark.parametrize("mode", ["keyword", "semantic", "hybrid"])
def test_filters_come_before_the_cut(library, mode):
    assert names(library.hits("walrus ledger entry", project="zoo", mode=mode)) == ["seal.txt"]
    assert names(library.hits('walrus ledger entry "long day"', mode=mode, k=1)) == ["seal.txt"]


@pytest.mark.parametrize(
    ("query", "options", "expected"),
    [
        ("March tag:heating", {}, ["boiler.md", "copy of boiler.md"]),
        ("March tag:#Upkeep -boilers", {}, ["garden.md"]),
        ('March "annual service every"', {}, ["boiler.md", "copy of boiler.md"]),
        ('March -"annual service"', {}, ["garden.md"]),
        ("March path:house/g*.md", {}, ["garden.md"]),
        ("March", {"after": "2021"}, ["garden.md"]),
        ("March", {"after": "2024-06-15", "before": "2024-06"}, ["garden.md"]),
        ("type:pdf", {}, ["lease.pdf"]),
        ("walrus project:ZOO", {"project": "house"}, ["seal.txt"]),
    ],
)
def test_filters(library, query, options, expected):
    assert library.holding(query, **options) == expected


@pytest.mark.parametrize(
    ("query", "options", "cause"),
    [
        ("rent", {"project": "hose"}, "no project `hose`. There are: bulk, house, zoo."),
        ("rent type:docx", {}, "type `docx`"),
        ("rent tag:tax", {}, "There are: heating, upkeep."),
        ("rent path:attic", {}, "`attic` in its path"),
        ('"wet cellar"', {}, 'phrase "wet cellar"'),
        ("rent", {"before": "1999"}, "dated 1999-12-31 or earlier"),
        ("rent project:zoo type:pdf", {}, "all the filters together"),
    ],
)
def test_a_filter_that_nothing_passes_is_named(library, query, options, cause):
    result = library.call("search", query=query, **options)
    assert result["hits"] == [] and cause in result["warnings"][0]


@pytest.mark.parametrize(("request_", "cause"), [({"query": " "}, "empty"), ({"query": "a", "after": "March"}, "date")])
def test_a_bad_request_names_its_cause(library, request_, cause):
    with pytest.raises(DropdeskError, match=cause):
        library.call("search", **request_)


@pytest.mark.parametrize("query", ['"', "AND", "a OR (b", "NEAR/2 *", "-walrus", "'; --", "a\0b", "ß" * 5000, "🙂"])
def test_no_query_is_a_syntax_error(library, query):
    assert library.hits(query, excerpts=True, k=2)


def test_an_excerpt_marks_the_words_and_names_their_line(library):
    excerpt = library.hits("contracts in march", excerpts=True, mode="keyword")[0]["excerpt"]
    assert [excerpt["text"][start:end] for start, end in excerpt["marks"]] == ["March", "contract"]
    assert excerpt["locator"]["start_line"] == 9


def test_reranking_widens_the_lead_of_the_passage_that_answers(library):
    plain, reranked = (library.hits("When do I get my deposit back?", k=25, rerank=on) for on in (False, True))
    assert reranked[0]["metadata"]["locator"]["page"] == 2
    assert reranked[0]["score"] - reranked[1]["score"] > plain[0]["score"] - plain[1]["score"]
    assert [hit["score"] for hit in reranked] == sorted((hit["score"] for hit in reranked), reverse=True)


def test_an_english_cross_encoder_does_not_judge_german(library):
    library.configure('[model]\nreranker = "cross-encoder/ms-marco-MiniLM-L6-v2"')
    try:
        result = library.call("search", query="Wie lang ist die Kündigungsfrist?", rerank=True)
        answer = library.call("ask", query="Wie lang ist die Kündigungsfrist?", remember=False)
    finally:
        library.configure("")
    assert "knows only English" in result["warnings"][0] and "knows only English" in answer["warnings"][0]


def test_history_can_be_left_out(library):
    library.hits("remembered")
    library.hits("forgotten", remember=False)
    assert library.sql("SELECT query FROM search_history WHERE query IN ('remembered', 'forgotten')") == [
        ("remembered",)
    ]


def test_hits_are_printed_as_places_and_can_be_opened(terminal, tmp_path):
    shown = terminal.cli("search", "--mode", "keyword", "March", "-boiler").stdout
    assert "1. desk/inbox/library/house/garden.md:7" in shown and "\x1b" not in shown and "2. " not in shown
    editor = tmp_path / "nano"
    editor.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" > {tmp_path}/opened\n')
    editor.chmod(0o755)
    terminal.env["EDITOR"] = f"{editor} --view"
    assert terminal.cli("open", 1).returncode == 0
    garden = terminal.root / "inbox/library/house/garden.md"
    assert (tmp_path / "opened").read_text().splitlines() == ["--view", "+7", str(garden)]
    assert "ends at number 1" in terminal.envelope("open", 2)["error"]


def test_a_page_is_remembered_for_opening(terminal):
    assert "Nothing has been listed" in terminal.envelope("open")["error"]
    assert "lease.pdf  page 2" in terminal.cli("search", "--mode", "keyword", "deposit").stdout
    assert terminal.command("open", "--print")["page"] == 2


def test_a_batch_goes_on_after_a_bad_line(library):
    done = library.cli("search", "--mode", "keyword", "--batch", "-", stdin='oops\n{"query": "seal"}\n')
    assert [json.loads(line)["ok"] for line in done.stdout.splitlines()] == [False, True]
