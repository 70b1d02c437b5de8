"""The evidence table, with the real models on invented papers."""

import csv
import io
import re
import shutil

import docx
import pytest
import studies
from click.testing import CliRunner
from dropdesk.config.errors import DropdeskError
from dropdesk.config.settings import Settings
from dropdesk.daemon.cli import research_table
from dropdesk.handlers.research.evidence_table import filling
from dropdesk.handlers.research.evidence_table.columns import column_of
from dropdesk.handlers.research.evidence_table.corrections import find_passage
from dropdesk.handlers.research.evidence_table.paper_text import from_abstract
from dropdesk.state.index.reranking import Reranker
from dropdesk.state.models.lazy_model import LazyModel
from dropdesk.state.models.verifier import Verifier
from scholarly import Study
from studies import FUNDING, HEDGES, LIMITATION, PLACE, SAMPLE, SURVEY, TRAPS

HEADS = ["sample size?", "Country", "Limitations", "Wer hat die Studie finanziert?", "How were the bees caught?"]
HEDGEROWS, ESSAY, FARMERS = "Quillon (2021)", "Tolliver (2021)", "Brackett (2021)"


@pytest.fixture(scope="module")
def opened(tmp_path_factory, embedder):
    models = [LazyModel(kind, tmp_path_factory.mktemp("model")) for kind in (Reranker, Verifier)]

    def open_study(root):
        study = Study(root, embedder)
        study.stores.reranker, study.stores.verifier = models
        return study

    return open_study


@pytest.fixture(scope="module")
def built(tmp_path_factory, opened):
    study = opened(tmp_path_factory.mktemp("table"))
    for name, content in studies.files().items():
        study.put(name, content)
    study.configure(6, evidence_table={"columns": HEADS})
    study.advance()
    study.stores.close()
    return study.stores.paths.root


@pytest.fixture
def study(built, opened, tmp_path):
    shutil.copytree(built, tmp_path / "desk")
    copy = opened(tmp_path / "desk")
    yield copy
    copy.stores.close()


@pytest.fixture
def judged(monkeypatch):
    """The question of each cell that is looked for from now on."""
    asked, judge = [], filling.judge
    monkeypatch.setattr(filling, "judge", lambda column, *rest: asked.append(column.question) or judge(column, *rest))
    return asked


def rows(study):
    return {row["study"]: row for row in study.call("research_table")["rows"]}


def quotes(study, name):
    return [cell["quote"] and cell["quote"]["text"] for cell in rows(study)[name]["cells"]]


def sheet(study):
    return {row["Study"]: row for row in csv.DictReader(io.StringIO(study.text("outputs/Evidence_Table.csv")))}


def correct(study, column, **request):
    return study.call("research_table_correct", paper=HEDGES.doi, column=column, **request)["cell"]


@pytest.mark.integration
class TestTable:
    def test_a_cell_holds_the_studys_own_sentence_or_nothing(self, study):
        assert quotes(study, HEDGEROWS) == [SAMPLE, PLACE, LIMITATION, FUNDING, TRAPS]
        assert quotes(study, ESSAY) == [None] * 5  # its 900 farms in Canada are another study's
        first = rows(study)[HEDGEROWS]["cells"][0]["quote"]
        assert (first["place"], first["section"], SAMPLE[slice(*first["value"])]) == ("PDF p. 2", "Methods", "48 farms")

    def test_a_paper_without_a_pdf_is_read_by_its_abstract(self, study):
        row = rows(study)[FARMERS]
        assert (row["read_from"], row["cells"][1]["quote"]["place"]) == ("abstract", "abstract")
        assert quotes(study, FARMERS) == [SURVEY.abstract, SURVEY.abstract, None, None, None]

    def test_the_files_hold_the_table_and_run_nothing(self, study):
        study.call("research_table_columns", columns=[*HEADS, "=cmd|' /C calc'!A0"])
        assert study.call("research_table")["files"] == []
        study.advance()
        row = sheet(study)[HEDGEROWS]
        assert (row["Country"], row["Country (page)"], row["Country (PDF page)"]) == (PLACE, "", "2")
        assert not [name for name in row if name.startswith("=")]
        word = docx.Document(study.call("research_table")["files"][1])
        assert word.sections[0].page_width > word.sections[0].page_height
        assert [len(table.columns) for table in word.tables] == [4, 4]
        assert word.tables[0].cell(2, 2).text == f"“{PLACE}” (PDF p.\xa02)"

    def test_only_new_cells_are_looked_for(self, study, judged):
        study.call("research_table_columns", columns=["Main finding", *reversed(HEADS[1:]), "Sample size"])
        assert study.call("research_table")["pending"] == 3
        study.advance()
        assert judged == [column_of("Main finding").question] * 3
        assert "more wild bees than open" in quotes(study, HEDGEROWS)[0]
        study.call("research_mark", papers=[HEDGES.doi], decision="out")
        study.advance()
        assert HEDGEROWS not in sheet(study)
        study.call("research_mark", papers=[HEDGES.doi], decision="in")
        study.advance()
        assert HEDGEROWS in sheet(study) and len(judged) == 3

    def test_corrections_outlast_rewording_and_a_new_copy_of_the_pdf(self, study):
        assert correct(study, "2", action="clear")["state"] == "cleared"
        assert correct(study, "limitations", quote="yel-\nlow pan  traps")["quote"]["text"] == "yellow pan traps"
        correct(study, "Sample size", quote=SAMPLE)
        study.call("research_table_columns", columns=[HEADS[0], "Location", HEADS[2]], reworded={"Location": "Country"})
        study.put("downloads/hedges.pdf", studies.hedges_pdf("A total of 148 farms took part in the study."))
        study.advance()
        assert [cell["state"] for cell in rows(study)[HEDGEROWS]["cells"]] == ["lost", "cleared", "chosen"]
        assert sheet(study)[HEDGEROWS]["Limitations"] == "yellow pan traps"
        assert correct(study, "Location", action="reset")["quote"]["text"] == PLACE

    @pytest.mark.parametrize("quote", ["A total of 49 farms", "A study of 900 farms conducted in Canada", " "])
    def test_words_that_are_not_the_papers_are_refused(self, study, quote):
        with pytest.raises(DropdeskError, match="not in the text of Quillon"):
            correct(study, "Country", quote=quote)

    def test_a_cell_is_verified_each_time_that_it_is_shown(self, study):
        for path in study.path.glob(".dropdesk/table/*.json"):
            path.write_text(path.read_text().replace(f'"{SAMPLE}"', '"A total of 84 farms took part in the study."'))
        assert quotes(study, HEDGEROWS)[:2] == [None, PLACE]

    def test_a_long_table_steps_back_for_a_mark_and_then_goes_on(self, study, judged):
        def mark_meanwhile():
            if study.stores.builds.get("runs/bees/table").status == "running" and not judged:
                study.call("research_mark", papers=[HEDGES.doi], decision="in")

        study.call("research_table_columns", columns=["Aim"])
        study.advance(check=mark_meanwhile)
        assert (study.call("research_table")["pending"], study.stores.builds.runs_to_retry()) == (2, {"bees"})
        study.advance()
        assert (len(judged), study.stores.builds.runs_to_retry(), len(sheet(study))) == (3, set(), 3)

    def test_without_the_verifier_it_says_so_and_keeps_what_it_has(self, study):
        study.stores.settings = Settings(research={"offline": True}, model={"verifier": ""})
        assert study.advance()["status"] == "completed"
        assert "`model.verifier`, which is empty" in study.call("research_table")["errors"][0]
        assert sheet(study)[HEDGEROWS]["Country"] == PLACE

    def test_the_commands_change_columns_and_cells(self, study, monkeypatch):
        def command(*words):
            result = CliRunner().invoke(research_table.table, words, catch_exceptions=False)
            return " ".join(result.output.split())

        monkeypatch.setattr(research_table, "open_desk", lambda: study)
        command("remove", "4", "limitations")
        command("move", "Country", "1")
        assert f"“{TRAPS}” (PDF p. 2, chosen by you)" in command("cell", HEDGES.doi, "3", "--pick", "1")
        command("reword", "3", "Trap type")
        listed = command("add", "Age", "country?")
        assert re.findall(r"\d\. (\w+)", listed) == ["Country", "sample", "Trap", "Age"]
        assert f"Trap type “{TRAPS}” (PDF p. 2, chosen by you) Age (not looked for yet)" in command()

    def test_without_columns_there_are_no_files(self, study):
        with pytest.raises(DropdeskError, match="have changed since"):
            study.call("research_table_columns", columns=[], former=["Age"])
        study.call("research_table_columns", columns=[], former=HEADS)
        study.advance()
        assert not list(study.path.glob("outputs/Evidence*"))


@pytest.mark.parametrize(
    "heads",
    [
        ["Sample size", "N", "sample size?", "How many participants were included?", "Stichprobengröße", "Fallzahl"],
        ["Country", "which country?", "In which country was the study conducted?", "Land", "In welchem Land?"],
        ["Limitations", "What are the limitations of the study?", "Einschränkungen", "Limitation(s)"],
        ["Main findings", "What did the study find?", "Hauptergebnis", "Results"],
    ],
)
def test_a_head_is_asked_like_the_whole_question(heads):
    [column] = set(map(column_of, heads))
    assert column.examples


@pytest.mark.parametrize(
    ("head", "asked"),
    [
        ("Sample size of the control group?", "What sample size of the control group is reported?"),
        ("How many bees were caught", "How many bees were caught?"),
        ("Was consent obtained?", "Was consent obtained?"),
    ],
)
def test_any_other_head_keeps_its_words(head, asked):
    assert column_of(head).question == asked


@pytest.mark.parametrize(
    ("head", "sentence", "value"),
    [
        ("N", "Wir befragten 214 Pflegekräfte an drei Kliniken.", "214 Pflegekräfte"),
        ("N", "In 2019, forty-two rural midwives took part.", "forty-two rural midwives"),
        ("N", "The trial had 95 male and female clinicians.", "95 male and female clinicians"),
        ("N", "Each took 20 mg tablets for 12 weeks, and walked 300 metres.", None),
        ("N", "In 2019 patients waited for 12 weeks.", None),
        ("Country", "Herds were counted in Papua New Guinea.", "Papua New Guinea"),
        ("Design", "The quantitative part had two steps.", None),
    ],
)
def test_the_value_that_a_column_asks_for(head, sentence, value):
    span = column_of(head).value_in(sentence)
    assert (span and sentence[slice(*span)]) == value


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("signiﬁcant differ-\nence", "significant difference"),
        ("rose by 1.5", "rose by 1.5%"),
        ("0.4 in controls", "-0.4 in controls."),
        ("020 nurses", None),
        ("rose by 1", None),
        ("nificant", None),
    ],
)
def test_a_typed_passage_is_found_as_the_paper_has_it(typed, found):
    paper = from_abstract("In 1,020 nurses, a significant difference rose by 1.5% and by -0.4 in controls.", "en")
    span = find_passage(paper, typed)
    assert (span and paper.of(*span)) == found
