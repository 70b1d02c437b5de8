"""The operations that are tools, each with what a language model needs to know to choose it."""

from typing import NamedTuple

from mcp import types

from .. import operations
from ..operations.access import project
from ..operations.access.offers import OFFERS, without_fields
from ..operations.grants import Grant, flags

_FOR_THE_PAGE = ("excerpts", "remember", "layout", "coach_show_anyway")


class Tool(NamedTuple):
    title: str
    description: str
    destroys: bool = False
    """Whether it can remove or replace what was there."""
    goes_online: bool = False


TOOLS = {
    "search": Tool(
        "Search documents",
        "Find passages in the user's documents, by keyword and by meaning. Each hit has its text, its file and its "
        'page or lines. The query may hold "a phrase", -unwanted, path:part and tag:name. Use `passage` with a '
        "hit's `id` to read on.",
    ),
    "ask": Tool(
        "Ask the documents",
        "Answer one factual question with verbatim, cited sentences from the user's documents. If `found` is false, "
        "the documents do not say: tell the user so, or look at `nearest` or try `search`.",
    ),
    "passage": Tool(
        "Read around a citation",
        "Read the text before and after a hit or citation. Give its `id`, or a document's `source` path with a "
        "`quote` or `page`. To read on, call it again with the last passage's id.",
    ),
    "catalog": Tool("List projects", "List the projects and types of document by which a search can be filtered."),
    "status": Tool("Show the desk's state", "How many files are indexed, waiting or failed, and what needs attention."),
    "decisions": Tool(
        "List decisions", "List the decisions that the documents state: proposed, decided, superseded or obsolete."
    ),
    "decision_history": Tool(
        "Trace a decision", "What a decision replaced, what replaced it, and its changes of status."
    ),
    "decision_set": Tool("Set a decision's status", "Set a decision's status. `auto` goes by its file again."),
    "decision_supersede": Tool("Supersede a decision", "Record that the decision `by` replaces the decision `id`."),
    "decision_confirm": Tool("Confirm a decision", "Record that the user says an old decision still holds."),
    "jobs": Tool("List job postings", "List job postings, the best fit with the user's CV first."),
    "application": Tool(
        "Show an application",
        "One posting with its match against the CV, requirement by requirement, and its cover letter with the "
        "evidence for each claim.",
    ),
    "letter": Tool(
        "Write a letter again",
        "Write a posting's cover letter again, perhaps in another language, tone or length. The user's edits are kept.",
    ),
    "job_set": Tool(
        "Track or correct an application",
        "Set an application's status, dates, notes, pay or link, or correct what was read of its posting. Give only "
        "the keys to change.",
    ),
    "follow_up": Tool("Draft a follow-up", "A short message that asks after an application that was sent."),
    "research_new": Tool(
        "Start a literature run",
        "Start a literature search on a research question. Its terms are sent to scholarly services, unless the user "
        "has turned that off. It takes minutes and needs the daemon: follow it with `research_status`.",
        goes_online=True,
    ),
    "research_status": Tool("List literature runs", "List the literature runs or, with `run`, show one in detail."),
    "research_resume": Tool("Resume a literature run", "Try again whatever failed in a run.", goes_online=True),
    "research_papers": Tool(
        "List a run's papers", "A run's papers, best first, with abstracts and scores. Ask for a few at a time."
    ),
    "research_mark": Tool(
        "Mark papers in or out",
        "Mark a run's papers in, out or maybe, which ranks the others anew. The report counts these marks as the "
        "user's screening, so make only those that the user asks for.",
        goes_online=True,
    ),
    "research_quotes": Tool(
        "List a run's quotes", "Verbatim quotes from a run's papers, each with its citation and the page to cite."
    ),
    "research_table": Tool(
        "Read a run's evidence table",
        "For each paper of a run and each column, a verbatim quote with its page, or none.",
    ),
    "research_report": Tool(
        "Read a run's report", "A run's search report with its PRISMA counts, or, with `file`, its bibliography."
    ),
    "read_records": Tool(
        "Read stored records",
        "Query (by meaning), fetch or list stored postings, profiles, letters, reports and messages. "
        "The first three need the user's grant. The user's documents are not among them: use `search` for those.",
    ),
    "vectordb": Tool(
        "Persistent record store",
        "The persistent store of records. By default it queries by meaning (`query`, `k`); `op` may be upsert, fetch, "
        "list or delete. Postings, profiles and letters, and changes to records that no assistant made, need the "
        "user's grant.",
        destroys=True,
    ),
    "memorydb": Tool("Session record store", "As `vectordb`, on a store that is kept in memory only.", destroys=True),
    "dispatch_files": Tool(
        "Dispatch a folder",
        "Scan a folder and forward its new and failed files to a parser. It works only under the folders that the "
        "user has listed as web.dispatch_folders.",
    ),
    "load_dispatcher_db": Tool("Load tracking records", "The tracking record of every file, by its content's hash."),
    "save_dispatcher_db": Tool("Save tracking records", "Save what `load_dispatcher_db` returned, with your changes."),
    "route_to_agent": Tool(
        "Run a parser or the letter writer",
        'Parse a posting or a CV from a hand-off or from {"text": …}, or write a letter from the two results.',
    ),
    "write_document": Tool(
        "Write a document",
        "Write a text file into the user's outbox. It replaces an earlier one of yours, but never the user's.",
        destroys=True,
    ),
}


def offered(read_only: bool, one_project: bool, grants: list[Grant]) -> dict[str, types.Tool]:
    """Also those that lack a grant, so that the assistant can tell the user what it would need."""
    names = (name for name in TOOLS if not one_project or name in project.OPERATIONS)
    return {name: _tool(name, one_project, grants) for name in names if OFFERS[name].reads_only or not read_only}


def _tool(name: str, one_project: bool, grants: list[Grant]) -> types.Tool:
    tool, offer = TOOLS[name], OFFERS[name]
    hidden = (*offer.withheld, *_FOR_THE_PAGE, *(("project", "coach") if one_project else ()))
    missing = flags([grant for grant in offer.needs if grant not in grants])
    return types.Tool(
        name=name,
        title=tool.title,
        description=tool.description + f" Refused until the user starts this server with {missing}." * bool(missing),
        input_schema=without_fields(operations.models_of(name)[0].model_json_schema(), hidden),
        annotations=types.ToolAnnotations(
            read_only_hint=offer.reads_only, destructive_hint=tool.destroys, open_world_hint=tool.goes_online
        ),
    )
