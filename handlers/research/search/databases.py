"""Phase 0: the databases for this question, with the access light of each."""

from typing import get_args

from ...core.http import HttpError
from ..common.identifiers import folded
from ..common.models import Database, Databases, Relevance
from ..common.run_config import RunConfig
from ..runs.layout import DATABASES
from ..runs.run import Run
from ..services.dbis import Listed, listed_databases
from . import catalogue
from .catalogue import Entry

VERSION = 1
MAX_FROM_DBIS = 10


def inputs(run: Run) -> object:
    research, config = run.settings.research, run.config
    dbis = [run.offline, research.endpoints.dbis, research.dbis_library]
    return [VERSION, config.research_question, config.terms, config.databases.model_dump(), _field(config), dbis]


def build(run: Run) -> dict[str, Databases]:
    disciplines = _disciplines(run)
    run.note(f"disciplines: {', '.join(disciplines) or 'none in particular'}")
    databases = _chosen(run, disciplines)
    if disciplines and run.settings.research.endpoints.dbis:
        subjects = [subject for name in disciplines for subject in catalogue.disciplines()[name]["dbis"]]
        try:
            _add_from_dbis(databases, listed_databases(run, subjects), disciplines[0])
        except HttpError as error:
            if not run.offline:
                run.warn(f"DBIS {error}, so the list and its access lights come from dropdesk's catalogue alone.")
    return {DATABASES.path: Databases(databases=databases)}


def _field(config: RunConfig) -> str:
    return config.databases.discipline or config.metadata.academic_context_snapshot.field


def _disciplines(run: Run) -> list[str]:
    """The nearest one or two in meaning, to the field that the user named or else to the question."""
    config, known = run.config, catalogue.disciplines()
    names = {folded(each): name for name, about in known.items() for each in (name, *about["dbis"])}
    if named := names.get(folded(_field(config))):
        return [named]
    embedder = run.embedder
    vectors = embedder.embed_passages([about["about"] for about in known.values()])
    question = embedder.embed_query(f"{config.research_question} {', '.join(config.terms[:20])}")
    closeness = vectors @ (question + 2 * embedder.embed_query(_field(config)) if _field(config) else question)
    ranked = sorted(zip(closeness.tolist(), known, strict=True), reverse=True)
    return [name for value, name in ranked[:2] if value >= 0.85 * ranked[0][0] > 0]


def _chosen(run: Run, disciplines: list[str]) -> list[Database]:
    choice, named = run.config.databases, {}
    for name in filter(folded, choice.initial_ranking):
        if not (entry := catalogue.look_up(name)):
            run.warn(f"dropdesk does not know the database `{name}`. It is listed for you to search by hand.")
        named[entry.name if entry else name] = entry or Entry(name, "", [])
    searchable = any(entry.service for entry in named.values())
    databases = [_database(entry, "high", disciplines) for entry in named.values()]
    if named and (choice.auto_select is False or (choice.auto_select is None and searchable)):
        return databases
    if named and not searchable:
        run.warn("dropdesk can search none of the databases that you named, so it asks the open services as well.")
    others = [
        _database(entry, "high" if fits else "medium" if "all" in entry.disciplines else "low", disciplines)
        for entry in catalogue.entries()
        if entry.name not in named
        and ((fits := set(entry.disciplines) & set(disciplines)) or entry.service or "all" in entry.disciplines)
    ]
    return databases + sorted(others, key=lambda database: get_args(Relevance).index(database.relevance))


def _database(entry: Entry, relevance: Relevance, disciplines: list[str]) -> Database:
    own = [name for name in disciplines if name in entry.disciplines] or entry.disciplines or ["unknown"]
    return Database(
        name=entry.name,
        url=entry.url,
        relevance=relevance,
        discipline="General" if own == ["all"] else own[0],
        access_status="free" if entry.free else "yellow",
        searched_by="dropdesk" if entry.service else "you",
    )


def _add_from_dbis(databases: list[Database], listed: list[Listed], discipline: str) -> None:
    by_name, added = {database.name: database for database in databases}, 0
    # Of several editions of one database, the one that the user can open.
    for found in sorted(listed, key=lambda each: each.light == "red"):
        entry = catalogue.look_up(found.name)
        database = by_name.get(entry.name if entry else found.name)
        if not database and found.is_top and added < MAX_FROM_DBIS:
            database = _database(Entry(found.name, found.url, [discipline]), "medium", [discipline])
            databases.append(by_name.setdefault(found.name, database))
            added += 1
        if database and not database.came_from_dbis:
            database.came_from_dbis, database.dbis_resource_id = True, found.resource_id
            if found.light and database.access_status != "free":
                database.access_status = found.light
