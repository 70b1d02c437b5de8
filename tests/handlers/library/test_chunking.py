"""Whatever a document holds, its chunks have all of its text, fit the model, and say where they are."""

import random
import re

import pytest
from document_maker import read
from dropdesk.config.settings import Settings
from dropdesk.handlers.answering.statements import statements
from dropdesk.handlers.core.source import ReadOptions, Source
from dropdesk.handlers.library.ingest import extracting
from dropdesk.handlers.library.ingest.chunking import chunk_document
from dropdesk.handlers.text.document import Kind
from dropdesk.state.index.passages import Passage, embedded_text
from hypothesis import given, settings
from hypothesis import strategies as st

WORDS = "the boiler quince ledger Kündigungsfrist walrus of and INV-0042 valve 会議は来週 pressure is drained".split()  # noqa: SIM905
seeds, rooms = st.integers(0, 10**6), st.sampled_from([24, 60, 126, 254])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("chunking")


def sentence(dice, most=25):
    return " ".join(dice.choices(WORDS, k=dice.randint(3, most))).capitalize() + "."


def markdown(seed):
    dice = random.Random(seed)
    makers = [
        lambda: "#" * dice.randint(1, 3) + " " + sentence(dice, 40),
        lambda: "".join(sentence(dice) + dice.choice(" \n") for _ in range(dice.randint(1, 25))),
        lambda: "\n".join(f"- {sentence(dice)}" for _ in range(dice.randint(1, 15))),
        lambda: "```\n" + "\n".join(f"    x = {sentence(dice, 8)}" for _ in range(dice.randint(1, 30))) + "\n```",
        lambda: "| part | note |\n|---|---|\n" + "\n".join(f"| {n} | {sentence(dice)} |" for n in range(20)),
        lambda: " ".join(dice.choices(WORDS, k=400)),
        lambda: "".join(dice.choices("abc/+語", k=dice.randint(1, 1500))),
    ]
    return "\n\n".join([sentence(dice), *(dice.choice(makers)() for _ in range(dice.randint(1, 7)))])


def squeezed(text):
    return "".join(text.split())


def as_passage(chunk):
    own = {name: getattr(chunk, name) for name in ("content", "context", "locator_type", "locator", "blocks")}
    return Passage(**dict.fromkeys(Passage.__dataclass_fields__) | own)


@settings(max_examples=30)
@given(seed=seeds, room=rooms)
def test_no_text_is_lost_or_repeated_and_no_chunk_exceeds_the_window(folder, embedder, seed, room):
    document = read(folder / "a.md", markdown(seed))
    chunks = chunk_document(document, embedder.count_tokens, room)
    body = "".join(document.of(block) for block in document.blocks if block.kind is not Kind.HEADING)
    inside = "".join(
        chunk.content[low:high]
        for chunk in chunks
        for low, high, *_ in chunk.blocks
        if len(chunk.content) - low <= chunk.end - chunk.start
    )  # without a repeated table header
    assert squeezed(inside) == squeezed(body)
    assert all(chunk.content.endswith(document.text[chunk.start : chunk.end]) for chunk in chunks)
    headings = squeezed("".join(chunk.headings for chunk in chunks))
    assert all(squeezed(document.of(b)) in headings for b in document.blocks if b.kind is Kind.HEADING)
    sizes = embedder.count_tokens([embedded_text(chunk.context, chunk.content) for chunk in chunks])
    assert sizes == [chunk.token_count for chunk in chunks] and max(sizes) <= room
    assert chunk_document(document, embedder.count_tokens, room, adds_up=True) == chunks


@pytest.mark.parametrize("ending", ["md", "txt"])
@settings(max_examples=20)
@given(seed=seeds, room=rooms)
def test_every_chunk_and_every_sentence_is_on_the_lines_that_it_names(folder, embedder, ending, seed, room):
    text = markdown(seed)
    lines = text.split("\n")
    document = read(folder / f"a.{ending}", text)

    def is_at(quote, locator):
        there = "\n".join(lines[locator["start_line"] - 1 : locator["end_line"]])
        return quote in there and quote.count("\n") == there.count("\n")

    for chunk in chunk_document(document, embedder.count_tokens, room):
        assert document.text[chunk.start : chunk.end] in "\n".join(
            lines[chunk.locator["start_line"] - 1 : chunk.locator["end_line"]]
        )
        assert all(is_at(statement.text, statement.locator) for statement in statements(as_passage(chunk)))


def test_an_edit_changes_few_chunks(folder, embedder):
    def contents(text):
        return {chunk.content for chunk in chunk_document(read(folder / "a.txt", text), embedder.count_tokens, 126)}

    changed = []
    for seed in range(12):
        dice = random.Random(seed)
        text = "\n\n".join(" ".join(sentence(dice) for _ in range(dice.randint(1, 12))) for _ in range(40))
        cut = dice.choice([stop.end() for stop in re.finditer(r"\. ", text)])
        before, after = contents(text), contents(f"{text[:cut]}{sentence(dice)} {text[cut:]}")
        assert len(before) > 50
        changed.append(len(after - before))
    assert max(changed) <= 5 and sum(changed) <= 2.5 * len(changed)


def test_a_passage_has_its_headings_and_a_row_its_header(folder, embedder):
    rows = "\n".join(f"| valve {number} | {number} bar |" for number in range(100))
    document = read(folder / "a.md", f"# House\n\n## Boiler\n\n| part | pressure |\n|---|---|\n{rows}\n\n## Empty\n")
    chunks = chunk_document(document, embedder.count_tokens, 126)
    assert len(chunks) > 3
    assert all(
        chunk.context == "House > Boiler" and chunk.content.startswith("| part | pressure |") for chunk in chunks
    )


def test_a_worker_cuts_as_the_daemon_would_and_leaves_it_a_huge_text(folder, embedder, monkeypatch):
    document = read(folder / "a.md", markdown(7))
    source = Source(folder / "a.md", ReadOptions.of(Settings()), token_budget=embedder.token_budget)
    expected = extracting.prepare(document, embedder.count_tokens, embedder.max_passage_tokens)
    assert expected.rows and vars(extracting.extract(source).chunks) == vars(expected)
    monkeypatch.setattr(extracting, "MAX_CHARACTERS", 10)
    assert extracting.extract(source).chunks is None
