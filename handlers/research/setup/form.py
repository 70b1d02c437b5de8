"""`<ProjectName>_Config.md`: a run's configuration as a person edits it. A dropped question is read the same way."""

import re
from collections.abc import Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from ....config.escaping import one_line
from ..common.identifiers import folded
from ..common.run_config import RunConfig
from ..common.typed_terms import has_operator

Values = dict[str, Any]
"""By the dotted key of `run_config.json`."""
QUESTION, TITLE = "research_question", "project_name"
GROUPS = "search_parameters.concept_groups"
PRIMARY, FURTHER = "search_parameters.keywords.primary", "search_parameters.keywords.secondary"
START, END = "search_parameters.time_period.start_year", "search_parameters.time_period.end_year"
DATABASES = "databases.initial_ranking"


class Field(NamedTuple):
    key: str
    label: str
    others: str = ""
    """Further labels that are understood, folded. Among them are those of the earlier tool's form."""


_SECTIONS = {
    "1. PROJECT INFO": (
        Field(TITLE, "Project title", "projekttitel title titel project name"),
        Field("databases.discipline", "Discipline", "disziplin field fach"),
        Field(QUESTION, "Research question", "forschungsfrage question frage"),
    ),
    "2. SEARCH CLUSTERS": (Field(FURTHER, "Further terms", "secondarykeywords synonyms synonyme"),),
    "3. DATABASES": (Field(DATABASES, "Primary databases", "databases datenbanken"),),
    "4. TARGETS": (
        Field("search_parameters.target_citations", "Target total", "papers target targetcitations anzahl"),
        Field("search_parameters.search_intensity", "Intensity", "searchintensity intensitat"),
    ),
    "5. QUALITY THRESHOLDS": (
        Field(START, "Min year", "from since startyear ab"),
        Field(END, "Max year", "to until endyear bis"),
        Field("quality_criteria.min_citation_count", "Citation threshold", "mincitations"),
        Field("quality_criteria.peer_reviewed_only", "Peer-reviewed only", "peerreviewed"),
        Field("quality_criteria.include_preprints", "Include preprints", "preprints"),
    ),
    "6. SPECIAL CONFIGURATIONS": (Field("metadata.seminal_papers", "Key papers", "seminalpapers"),),
    "7. OUTPUT SPECIFICATIONS": (
        Field("output_preferences.citation_style", "Citation style", "style zitierstil"),
        Field("output_preferences.max_words_per_quote", "Words per quote"),
    ),
}
_FIELDS = [field for fields in _SECTIONS.values() for field in fields]
_KEYS = {name: field.key for field in _FIELDS for name in (folded(field.label), *field.others.split())}
_KEYS |= dict.fromkeys(("keywords", "primarykeywords", "schlagworter", "stichworte", "suchbegriffe"), PRIMARY)
_KEYS |= dict.fromkeys(("years", "timeperiod", "zeitraum", "jahre"), "years")
LABELS = {field.key: field.label for field in _FIELDS}
LABELS |= {GROUPS: "Concepts", "search_parameters.time_period": "Years", "search_parameters.target_quotes": "Quotes"}
_LISTS = (PRIMARY, FURTHER, DATABASES, "metadata.seminal_papers")
_HINTS = {
    "2. SEARCH CLUSTERS": "A paper must hold one term of every cluster. Add synonyms as further lines, `nudg*` for "
    "several endings, and clusters as further headings. Further terms only count in the ranking.",
    "3. DATABASES": "Names parted by semicolons. Without any, dropdesk chooses by the discipline.",
    "4. TARGETS": "How many papers you want. The intensity is quick, standard, deep or exhaustive.",
    "6. SPECIAL CONFIGURATIONS": "Titles or DOIs that the search ought to find, parted by semicolons.",
    "7. OUTPUT SPECIFICATIONS": "The style is APA 7, MLA, Chicago, IEEE, Harvard, a journal's name, or a .csl file's.",
}
_LABELLED = re.compile(r"(?:[-*+] )?([*_]*)([^\W\d_][^:*_]{0,40}?)(?: \(\d+\))?[*_]*:[*_]*(?:\s+(.*)|$|(?<=\*)(.*))")
_ITEM = re.compile(r"(?:[-*+•–]|\d+[.)])\s*(.*)")
_CLUSTER = re.compile(r"(?i)#*\s*\**(?:cluster|concept|group|konzept|gruppe)\b\s*\d*\**:?(.*)")
_ANSWERS = {"ja": "yes", "nein": "no", "all": "", "any": "", "alle": "", "none": "", "auto": "", "-": ""}


def values_of(config: RunConfig) -> Values:
    """As `parse_form` would read them."""
    values: Values = {GROUPS: [list(map(one_line, group)) for group in config.search_parameters.concept_groups]}
    for field in _FIELDS:
        value = attrgetter(field.key)(config)
        text = ("yes" if value else "no") if isinstance(value, bool) else "" if value is None else value
        values[field.key] = list(map(one_line, text)) if isinstance(text, list) else one_line(str(text))
    return values


def form_text(values: Values) -> str:
    lines = [f"# {values[TITLE] or 'Literature run'}", "", "> Edit this file and save it, and the run follows."]
    for heading, fields in _SECTIONS.items():
        lines += ["", f"## {heading}", *(("", f"> {_HINTS[heading]}") if heading in _HINTS else ())]
        groups: list[list[str]] = values[GROUPS] if fields[0].key == FURTHER else []
        for number, group in enumerate(groups, 1):
            lines += ["", f"### Cluster {number}: {group[0]}", "", "EN:", *(f"- {term}" for term in group)]
        for field in fields:
            value = values[field.key]
            text = "; ".join(value) + ";" * ("," in "".join(value)) if isinstance(value, list) else value
            lines += ["", f"**{field.label}:** {text}".rstrip()]
    # Entities, since a viewer would run a tag that came with a configuration from elsewhere.
    return re.sub(r"<(?=[A-Za-z/!])", "&lt;", "\n".join(lines)) + "\n"


class Parsed(NamedTuple):
    values: Values
    unknown: list[str]
    """Labels that mean nothing to dropdesk."""
    prose: list[str]
    """The paragraphs and headings that belong to no label."""


def parse_form(text: str) -> Parsed:
    texts: dict[str, list[str]] = {}
    groups: list[list[str]] = []
    unknown: list[str] = []
    prose: list[list[str]] = []
    target: list[str] | None = None
    in_cluster = False
    for line in map(str.strip, re.sub(r"(?s)<!--.*?-->", "", text).replace("&lt;", "<").split("\n")):
        heading = line.lstrip("#").strip() if line.startswith("#") else None
        label = _LABELLED.fullmatch(line.lstrip("# "))
        if not line or line.startswith(("```", ">", "---", "+++")):
            target = target if in_cluster or not target or line.startswith("```") else None
        elif (heading or label) and (cluster := _CLUSTER.fullmatch(line)) and re.search(r"[\d:]", line):
            groups.append(target := [] if heading else [cluster[1]])
            in_cluster = True
        elif (name := folded(label[2] if label else heading or "")) in _KEYS and not (in_cluster and _is_item(line)):
            target = texts[_KEYS[name]] = list(filter(None, label.groups()[2:])) if label else []
            in_cluster = False
        elif label and in_cluster and len(name) == 2 and target is not None:  # EN: and DE:
            target += filter(None, label.groups()[2:])
        elif label and label[1] and "?" not in line:
            unknown.append(label[2])
            target, in_cluster = [], False
        elif heading is None and target is not None:
            target.append(line)
        else:
            prose.append([heading or line])
            target, in_cluster = None if heading else prose[-1], False
    values = {key: _value(key, lines) for key, lines in texts.items()}
    values |= _years(values.pop("years", ""))
    if groups or FURTHER in values:
        values[GROUPS] = [terms for group in groups if (terms := _cluster_terms(group))]
    return Parsed(values, unknown, [" ".join(lines) for lines in prose])


def _is_item(line: str) -> bool:
    return line.startswith(("- ", "* ", "+ ")) and "**" not in line


def _cluster_terms(lines: list[str]) -> list[str]:
    """One with operators keeps its quotation marks, and is taken apart with the configuration."""
    bare = (item[1] if (item := _ITEM.fullmatch(line)) else line for line in lines)
    parts = (part.strip() for line in bare for part in re.split("[;,]", line))
    return [term for part in parts for term in ([part] if has_operator(part) else _terms([f"- {part}"], ";"))]


def _terms(lines: list[str], separators: str) -> list[str]:
    bare = (item[1] if (item := _ITEM.fullmatch(line)) else line for line in lines)
    terms = (one_line(term).strip("\"“”„'`[] ") for line in bare for term in re.split(separators, line))
    return [term for term in terms if re.search(r"\w", term)]


def _value(key: str, lines: list[str]) -> Any:
    if key in _LISTS:
        return _terms(lines, ";" if ";" in "".join(lines) or key.startswith("metadata") else ",")
    text = one_line(" ".join(lines)).strip("`")
    text = text[1:-1] if re.fullmatch(r'"[^"]*"', text) else text
    return text if key in (QUESTION, TITLE) else _ANSWERS.get(text.casefold(), text)


def _years(text: str) -> Values:
    years = re.findall(r"\d{4}", text)
    if len(years) == 1 and re.match(r"(?i)[-–]|until|to|bis|before", text):
        return {END: years[0]}
    return dict(zip((START, END), years, strict=False)) if years or not text else {START: text}


def with_values(config: Mapping[str, Any], values: Values) -> dict[str, Any]:
    """A configuration as plain data, with these values set. An empty one brings back the default."""
    changed = dict(config)
    for key, value in values.items():
        name, _, rest = key.partition(".")
        changed[name] = with_values(changed.get(name) or {}, {rest: value}) if rest else None if value == "" else value
    return changed
