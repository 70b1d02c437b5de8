"""A desk whose files are in several languages, with no setting."""

from pathlib import Path

import pytest
from desks import until
from dropdesk.config.settings import ENGLISH_MODEL, MULTILINGUAL_MODEL, Settings
from dropdesk.state.index.model_choice import library_model, needs_multilingual_model
from dropdesk.state.models.cache import cached_info
from libraries import Library

ENGLISH = {
    "pets.md": "# House rules\n\nDogs and cats are not permitted in the building.",
    "heating.md": "# Heating\n\nThe boiler is serviced every spring.",
    "leave.md": "# Leave\n\nEach employee has thirty days of holiday a year.",
    "bicycles.md": "# Bicycles\n\nThey are parked in the yard, and never in the hall.",
}
GERMAN = (
    "# Satzung\n\nDer Verein erhebt von seinen Mitgliedern einen jährlichen Beitrag, der jeweils im März fällig wird. "
    "Wer austreten möchte, teilt das dem Vorstand schriftlich mit, und zwar spätestens drei Monate vor dem Ende des "
    "Jahres. Die Versammlung der Mitglieder wählt den Vorstand für zwei Jahre und beschließt über den Haushalt."
)


def model(desk):
    return desk.sql("SELECT value FROM meta WHERE key = 'model'")[0][0]


def first(desk, query):
    return Path(desk.hits(query)[0]["metadata"]["source"]).name


def test_a_mixed_desk_moves_to_the_multilingual_model_once_and_reads_nothing_again(desk):
    desk.fill(ENGLISH)
    assert (model(desk), first(desk, "vacation")) == (ENGLISH_MODEL, "leave.md")
    statutes = desk.put("inbox/library/satzung.md", GERMAN)
    status = desk.run_once()
    assert model(desk) == MULTILINGUAL_MODEL and not status["warnings"]
    assert desk.sql("SELECT count(*) FROM chunk_embeddings") == [(status["chunks"],)]
    assert first(desk, "Darf ich einen Hund halten?") == "pets.md"
    assert first(desk, "how do I cancel my club membership") == "satzung.md"
    statutes.unlink()
    desk.run_once()
    assert model(desk) == MULTILINGUAL_MODEL and desk.moves("pets.md").count("processed") == 1
    desk.sql("DELETE FROM vectors WHERE model = ?", (ENGLISH_MODEL,))  # as the daily clean-up does
    desk.configure(f'model.embedding = "{ENGLISH_MODEL}"')
    desk.run_once()
    assert model(desk) == ENGLISH_MODEL and desk.sql("SELECT count(*) FROM chunk_embeddings") == [(len(ENGLISH),)]


def test_a_daemon_answers_by_meaning_before_and_after_its_move(desk):
    desk.fill(ENGLISH)
    desk.start()
    until(lambda: desk.events("ready")[1:])
    desk.put("inbox/library/satzung.md", GERMAN)
    until(lambda: first(desk, "vacation") == "leave.md" and desk.events("model_changed"))
    assert first(desk, "Wie viele Urlaubstage habe ich?") == "leave.md"


def test_without_the_multilingual_model_the_english_one_stays(desk, tmp_path):
    models = tmp_path / "cache" / "models"
    models.mkdir(parents=True)
    english = cached_info(ENGLISH_MODEL, "embedder").folder
    (models / english.name).symlink_to(english)
    desk.env = {"DROPDESK_CACHE": str(models.parent), "HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    desk.fill({**ENGLISH, "satzung.md": GERMAN})
    assert set(desk.states().values()) == {"processed"} and desk.events("model_unavailable")
    assert (model(desk), first(desk, "vacation")) == (ENGLISH_MODEL, "leave.md")


@pytest.mark.parametrize(
    ("english", "foreign", "tokens", "kind", "moves"),
    [
        (20, 1, 120, "pdf", True),
        (300, 2, 120, "pdf", False),
        (300, 4, 120, "pdf", True),
        (5, 20, 8, "markdown", False),
        (5, 20, 120, "csv", False),
    ],
)
def test_it_takes_a_share_of_foreign_prose(tmp_path, english, foreign, tokens, kind, moves):
    library = Library(tmp_path / "dropdesk.db")
    database = library.database
    library.put(1, ["walrus"] * english)
    library.put(2, ["Walross"] * foreign, "de")
    database.write("UPDATE chunks SET token_count = ?", (tokens,))
    database.write("UPDATE documents SET source_type = ?", (kind,))
    assert needs_multilingual_model(database, Settings()) == moves
    assert not needs_multilingual_model(database, Settings(model={"embedding": ENGLISH_MODEL}))
    assert library_model(database, Settings()) == ENGLISH_MODEL
    database.close()
