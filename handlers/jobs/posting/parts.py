"""Cut a posting into sections, and tell which hold the tasks and which the requirements.

A section is known by its heading where a pattern fits, else by how its entries are worded, else by their meaning.
"""

import re
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import pairwise

from pydantic import BaseModel, Field

from ...sentences import sentence_spans
from ...text import Kind
from ..lines import Line
from ..names import GENDER_MARK
from ..places import EMAIL, URL
from ..words import base_verb

LONGEST_ENTRY = 450
MOST_ENTRIES = 60


class Part(StrEnum):
    TASKS = "tasks"
    REQUIRED = "required"
    OPTIONAL = "optional"
    OTHER = "other"
    UNKNOWN = "unknown"


class Section(BaseModel):
    heading: str
    part: Part
    entries: list[str] = Field(default_factory=list)
    optional: list[str] = Field(default_factory=list)
    is_list: bool = False
    is_inferred: bool = False
    """Whether only the wording of its entries placed it."""


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source.replace("\n", ""), re.IGNORECASE)


_YOU = r"(?:du|sie|dich|dir|ihnen|ihr|euch)"
_HEADINGS = {
    Part.OTHER: _pattern(
        rf"""benefit|perks|\bwe(?:'ll| will| can)? (?:offer|provide|give|promise)|\boffers?\b|\bbiete[nt]\b|angebot
|leistungen$|vorteile|\bfreuen\b|in it for you|you(?:'ll| will)? (?:get|receive|enjoy|gain)(?! to)|you can expect
|^why (?!you$|you(?:'re| are))|^warum|gründe|compensation|salary|\bpay\b|vergütung|gehalt|konditionen|about us
|who (?:we are|are we)|über uns|wer wir sind|das sind wir|uns aus|our (?:values|culture|story|company|mission)
|^about (?!you|the (?:role|job|position|opportunity|work)|this|your)|^über (?!{_YOU}|die (?:rolle|stelle|position
|aufg))|kontakt|contact|ansprech|bewerbung|bewirb|bewerben|to apply|apply (?:now|for)|application(?:s| process)?$
|interess(?:e|iert|ted)\b.*\?|interested|neugierig|equal opp|diversity|(?:similar|related|more|other|featured) jobs
|(?:ähnliche|weitere) (?:jobs|stellen|info)|also viewed|seniority level|employment type|job function|arbeitsort
|(?:hiring|interview|recruitment|selection) process|next steps|you need to do$|sign in|log in|create (?:a|your)\b
|datenschutz|privacy|cookie|important information|unternehmensprofil|firmenprofil|company (?:profile|description
|overview)|^life at|rahmenbedingungen|hinweis|\bdocuments\b|unterlagen|evaluated|^our process|goodies|wir (?:sie
|dich) überzeugen|take care of you|in return|gut zu wissen|good to know|work environment|additional information
|working (?:hours|conditions)|physical demands|\bbekomm|erhältst|erhalten sie|mehrwert"""
    ),
    Part.OPTIONAL: _pattern(
        r"""nice.to.haves?|good.to.have|preferred|desired|desirable|bonus|\bplus(?:ses|es|punkte?)?\b|an advantage
|advantageous|extra (?:credit|points)|stand out|even better|wünschenswert|von vorteil|idealerweise|^optional
|kann-krit|ideally|(?:would|'d) be (?:great|nice|a \w+)|außerdem toll|wäre (?:\w+ )?(?:schön|toll|super)|(?:schön
|toll|super) wäre"""
    ),
    Part.REQUIRED: _pattern(
        rf"""requirement|qualifi[ck]ation|to qualify|(?<!job )(?<!role )(?<!stellen)(?<!tätigkeits)profil
|anforderung|voraussetzung|\bskills?\b|kenntnisse|kompetenzen|fähigkeiten|competenc|prerequisite|must.haves?
|essential(?! (?:job|dut|fun))|about you|who you are|^you are$|^you have$|you(?:'ll| will| should| must
| would)? (?:bring|need|have)\b|^required|(?:we(?:'re| are)?|are we) (?:looking|searching) for|we (?:expect|need
|require|ask|want)|ideal candidate|the candidate|(?:good|great|right) (?:fit|match)|person specification
|your (?:background|experience|expertise|strengths|toolkit)|^experience|^education|selection criteria|eligibility
|what it takes|mitbring|bring\w* {_YOU}.* mit|{_YOU} bring\w+ mit|das (?:bist du|sind sie)|(?:macht
|zeichnet) {_YOU} aus|{_YOU} aus(?:macht|zeichnet)|(?:wir (?:erwarten|wünschen))|(?:erwarten|wünschen) wir
|erwartungen|wen wir suchen|(?:punkt|überzeug)e?\w+ {_YOU}|(?:deine|ihre) stärken|^über {_YOU}|\b(?:if you|wenn du
|wenn sie)$|vorausgesetzt|werden erwartet|successful (?:candidate|applicant)|^certific|^licen[cs]es|is this you
|sounds? like you|(?:thrive|succeed|excel|love this \w+|for you)(?: \w+){{0,3}},? if|(?:richtig|passt
|passen)(?: \w+){{0,3}}, wenn|wer (?:du bist|sie sind)|{_YOU} pass\w+ zu uns"""
    ),
    Part.TASKS: _pattern(
        rf"""responsibilit|responsible for$|accountabilit|duties|\btasks?\b|deliverables|job functions
|essential functions|you(?:'ll|'d| will| would| might| may| get to)? (?:be )?(?:do|doing|work on|working on|own
|build|achieve)\b|(?:will|would) you (?:be )?do|\b(?:the|your|this) (?:role|position|opportunity|mission|impact
|challenge|job)$|day.to.day|typical day|day in the life|you(?:'ll| will)(?: be expected to)?$|role (?:overview
|description|summary)|what role|scope of|aufgabe|tätigkeit|verantwortungsbereich|(?:deine|ihre) (?:rolle|mission
|verantwortung|herausforderung\w*|beitrag|wirkung\w+)|dein job|to-?dos?\b|result areas|worum (?:es )?geht
|über die (?:rolle|stelle|position)|darum geht|(?:position|stelle|job) aus|(?:beweg|mach|übernimm
|übernehm)\w+ {_YOU}|(?:role|post|job|position) (?:involves|includes|entails)|^the work$|(?:wirst du|werden sie)$
|arbeitsalltag|arbeitsgebiet|was {_YOU} .*(?:machst|tust|machen|tun)\b|stellenbeschreibung"""
    ),
}
_OURS = _pattern(r"^unsere? \w+$|^our \w+$|\bwir (?:dir|ihnen|euch)\b")
_AWAITS = _pattern(rf"erwartet {_YOU}|{_YOU} erwartet|awaits you|what to expect")
_ABOUT_US = re.compile(
    r"(?:We|Our|At [A-Z]\w+|Wir|Unsere?)\b(?!.*\b(?:you|[Dd]u|Sie|someone|expect|erwarten|wünschen)\b)"
)
_YOURS = re.compile(r"(?:Deine?|Ihre?|Unsere?|Your|Our) \w+")
_ADDRESSED = re.compile(r"\b(?:[Dd]u|Sie|[Yy]ou)\b")
_DESCRIPTION = _pattern(
    r"(?:full )?(?:job |position )?(?:description|summary|overview)|beschreibung|about th(?:e|is) job"
)
_CUES = {
    Part.REQUIRED: _pattern(
        r"""experience[d ]|knowledge|degree|\bskills?\b|ability|able to|proficien|familiar|fluen|understanding of
|years|you have|you are|you['’](?:re|ve)|you can|you know|certif|qualifi|diploma|\byrs\b|^(?:hold|have|be|possess)\b
|required\b|\d jahre|abschluss|^lehre als|\babitur|mittlere reife|\bnoten\b|affinität|teamgeist|they (?:are|have
|can)|background in|passion|comfortable|licen[cs]e|willing|track record|erfahrung|kenntnis|abgeschlossen|studium
|ausbildung (?:als|zu|i[mn])|fähigkeit|bereitschaft|führerschein|umgang mit|du (?:hast|bist|bringst|kannst|sprichst)
|sie (?:haben|sind|verfügen|besitzen|bringen)|arbeitsweise|verständnis|freude an|spaß an|interesse an|deutsch
|englisch|zuverlässig|belastbar"""
    ),
    Part.OTHER: _pattern(
        r"""salary|vacation|holiday|\bpto\b|paid |insurance|pension|401|equity|bonus|flexible (?:work|hours)
|discount|budget|\bfree |\bgym\b|parental|competitive|we offer|snacks|allowance|urlaub|vergütung|gehalt
|altersvorsorge|rabatt|zuschuss|flexible arbeitszeit|gleitzeit|home-?office|jobrad|ticket\b|kostenlos|weiterbildungs
|hierarchien|events?\b|ferien|tarif|weihnachtsgeld|leasing|days off|dental|unbefristet|arbeitsplatz|prämie
|einarbeitung|wir bieten|erhältst|betriebsklima"""
    ),
    Part.TASKS: _pattern(
        r"""^you(?:['’]ll| will) (?!have|need|get|receive|enjoy)|^(?:\w+e )?(?!erfahrung|ausbildung
|vergütung)(?:\w+(?:ung|ation|ieren)|\w*pflege|\w*analyse|\w*arbeit|\w*hilfe|aufbau|betrieb|konzeption|montage
|kontrolle)(?:,| und| von| de[rs]| bei| mit| eine| unsere)|^\w+en (?:von|de[rs]|unsere[rs]) |^(?:du
|sie) (?:entwickel|betreu|unterstütz|erstell|übern|plan|berät|berat|koordinier|führ|gestalt|verantwort|pfleg
|analysier|bearbeit|leit|organisier|steuer|wart|prüf|kümmer|sorg)|\w (?-i:[a-zäöü]+ieren|\w*(?:stellen|führen
|arbeiten|leiten|setzen)|schreiben|beraten|betreuen|planen|prüfen|pflegen|entwickeln|gestalten|unterstützen)\.?$"""
    ),
}
_OPTIONAL = _pattern(
    r"""\b(?:a|big|strong|definite) (?:plus|bonus)|nice.to.have|preferred(?!\))|desirable|an (?:advantage|asset)
|advantageous|beneficial|^(?:ideally|preferably|bonus|optional)|not (?:required|essential|a must)|wünschenswert
|von vorteil|ein plus|vorteilhaft|^(?:idealerweise|möglichst|gerne? auch)|\bwären?\b|kein muss|(?:ist
|sind) willkommen|hilfreich|nicht (?:zwingend|erforderlich)"""
)
_LEAVING = _pattern(
    r"""bewerb(?:ung|en)|bewirb|wir (?:bieten|freuen)|vergütung|schwerbehindert|\bapply\b|your (?:application|cv
|resume)|equal opportunit|we offer|salary|sind sie interessiert|interesse geweckt"""
)
_LABELLED = re.compile(r"([^\W\d][^:.|]{2,45}): ?(\S.*)")
_FACT = _pattern(
    r"""(?:job |employment |contract )?(?:type|id)|location|salary|date posted|start date|deadline|department
|reference|arbeitsort|standort|arbeitszeit|beginn|gehalt|kennziffer|bewerbungsfrist|kontakt|contact|telefon|e-?mail"""
)
# German adjectives are in lower case within a sentence, so a capital shows where a bullet was lost.
_LOST_BULLET = re.compile(
    r"(?<=[\wäöüß)]) (?=(?:Sehr|Gute[rs]?|Hohe[rs]?|Erste|Sichere[rs]?|Fundierte[rs]?|Ausgeprägte[rs]?|Strukturierte"
    r"|Selbst(?:st)?ändige[rs]?|Abgeschlossene[rs]?|Mehrjährige|Praktische|Analytische[rs]?|Enge|Idealerweise) \w)"
    r"|(?<=vergleichbar) (?=[A-ZÄÖÜ])|(?<=[a-zäöü]) (?=[A-ZÄÖÜ][a-zäöü]+: (?:Sie|Du) )"
)
_TASK_SENTENCE = _pattern(
    r"""\byou(?:['’]ll|['’]d| will| would)\b(?! (?:like|have|need|get|receive|enjoy|find))|responsible for
|this includes|role involves|verantwortlich|zuständig|aufgaben|schwerpunkt|konzentriert|umfasst|kümmer\w+ (?:du|sie)
|^(?:du|sie) (?!ha|bist|sind|bring|verfüg|such|brauch|benötig|sollt|erh[aä]lt|bekomm|möcht|will|woll)"""
)
_DEMAND_SENTENCE = _pattern(
    r"""you (?:should |must |will |'ll )?(?:have|need|bring|hold)|must (?:be|have|hold)|is required|are required
|we expect|candidates? (?:will|should|has|must)|years of .*experience|(?:du hast|sie haben|sie verfügen|du bringst
|sie bringen)(?! fragen)|(?:du|sie) (?:brauch|benötig)|someone (?:with|who)|is a plus|von vorteil|kein muss
|(?:erfahrung|kenntnis).* (?:willkommen|erwünscht|wünschenswert)|voraussetzung|vorausgesetzt|setzen wir voraus
|erforderlich|wir erwarten|sollte\w* (?:du|sie)|(?:du|sie) sollte"""
)
Judge = Callable[[list[str]], list[Part]]
"""Tells by their meaning which part each of these entries belongs to. Empty if there is no model to ask."""


def part_of(heading: str) -> Part:
    heading = re.sub(r"[’´`]", "'", heading).strip(" :.…")
    if heading.count(" ") > 13 or GENDER_MARK.search(heading) or _DESCRIPTION.fullmatch(heading):
        return Part.UNKNOWN
    found = [part for part, pattern in _HEADINGS.items() if pattern.search(heading)]
    if Part.TASKS in found and Part.REQUIRED in found:
        return Part.UNKNOWN  # "Aufgabenprofil", "Tasks and requirements": the entries will tell
    if found[:2] == [Part.OPTIONAL, Part.REQUIRED] and re.search(r"(?i)required|minimum|essential", heading):
        return Part.REQUIRED
    return found[0] if found else Part.UNKNOWN


def is_optional(requirement: str) -> bool:
    """Whether all of it is optional. In "German; English is a plus", the first half is not."""
    clauses = re.split(r"[;.] |, (?=(?:gute|sehr|idealerweise|ideally|preferably)\b)", requirement)
    return bool(_OPTIONAL.search(clauses[0]))


def sections_of(lines: list[Line]) -> list[Section]:
    sections: list[Section] = []
    above: tuple[int, Part] | None = None
    for heading, body in _groups(_with_labels_apart(lines)):
        part = part_of(heading.text)
        if heading.is_heading and above and heading.level <= above[0]:
            above = None
        if heading.is_heading and part is not Part.UNKNOWN and not above:
            above = (heading.level, part)
        inherited = above[1] if above and part is Part.UNKNOWN else None
        if part is Part.UNKNOWN and sections and not heading.is_heading and not sections[-1].entries:
            inherited = inherited or sections[-1].part  # a sentence that leads from a heading to its list
        section = _section(heading.text, part, body)
        if part is Part.UNKNOWN:
            hinted = Part.TASKS if _AWAITS.search(heading.text) else Part.OTHER if _OURS.search(heading.text) else None
            _infer(section, inherited or hinted)
        elif part is Part.TASKS and _by_wording(section, least=0.75) is Part.REQUIRED:
            section.part = Part.REQUIRED
        elif part is Part.OPTIONAL and _by_wording(section, least=0.6) is Part.OTHER:
            section.part = Part.OTHER  # "Bonus" and "Your plus" head either
        elif part is Part.REQUIRED and heading.words > 3 and _by_wording(section, least=0.75) is Part.TASKS:
            section.part = Part.TASKS  # "The successful candidate will:" leads to either
        sections.append(section)
    _weigh_neighbours([section for section in sections if section.entries or section.part is Part.OTHER])
    return sections


def _infer(section: Section, inherited: Part | None) -> None:
    worded = _by_wording(section)
    if section.is_list and inherited and inherited is not Part.UNKNOWN:
        is_overruled = worded is Part.OTHER or (inherited in (Part.TASKS, Part.OTHER) and worded is Part.REQUIRED)
        is_overruled |= (inherited, worded) == (Part.OTHER, Part.TASKS)
        if not is_overruled:
            section.part = inherited
            return
    section.part, section.is_inferred = worded or Part.UNKNOWN, True


def _weigh_neighbours(sections: list[Section]) -> None:
    """Where a heading names a part, a list that only sounds like it counts if it stands next to that section."""
    named = {section.part for section in sections if not section.is_inferred}
    for index, section in enumerate(sections):
        beside = [other.part for other in sections[max(index - 1, 0) : index + 2] if not other.is_inferred]
        if (
            section.is_inferred
            and section.part in named - {Part.OTHER}
            and not (section.is_list and section.part in beside)
        ):
            section.part = Part.UNKNOWN
    # A list is complete once the posting has moved on to other things. What follows belongs to the site.
    complete: set[Part] = set()
    for index, section in enumerate(sections):
        if section.part is Part.OTHER:
            lists = [earlier for earlier in sections[:index] if earlier.is_list and len(earlier.entries) >= 2]
            complete = {earlier.part for earlier in lists if not earlier.is_inferred} & {Part.TASKS, Part.REQUIRED}
        elif section.part in complete:
            section.part = Part.UNKNOWN
    for section in sections:
        if section.part in (Part.TASKS, Part.REQUIRED) and not section.is_list:
            has_list = any(other.is_list and other.part is section.part for other in sections)
            cue = _TASK_SENTENCE if section.part is Part.TASKS else _CUES[Part.REQUIRED]
            is_wordy = has_list or any(map(_ABOUT_US.match, section.entries))
            section.entries = [e for e in section.entries if not is_wordy or (cue.search(e) and not _ABOUT_US.match(e))]
    # Postings say what you will do, and then what you need for it.
    for section, following in pairwise(sections):
        addressed = sum(bool(_ADDRESSED.search(entry)) for entry in section.entries)
        is_open = section.part is Part.UNKNOWN and section.is_list and following.part is Part.REQUIRED
        if is_open and 2 * addressed > len(section.entries) and not entries(sections, Part.TASKS):
            section.part = Part.TASKS


def place_by_meaning(sections: list[Section], judge: Judge) -> None:
    """Place the lists that nothing else has: in a part that is still empty, or beside a list of their own kind."""
    filled = [section for section in sections if section.entries or section.part is Part.OTHER]
    missing = [part for part in (Part.TASKS, Part.REQUIRED) if not entries(sections, part)]
    for index in [n for n, section in enumerate(filled) if _is_undecided(section)][:12]:
        section = filled[index]
        before = filled[index - 1].part if index else None
        after = filled[index + 1].part if index + 1 < len(filled) else None
        beside = {before, after} & {Part.TASKS, Part.REQUIRED}
        if not (missing or beside) or not (votes := judge(section.entries[:8])):
            continue
        part = max(dict.fromkeys(votes), key=votes.count)
        share = votes.count(part) / len(votes)
        # Tasks come before requirements, so a list in that place needs only to be no offer.
        usual = Part.TASKS if after is Part.REQUIRED else Part.REQUIRED if before is Part.TASKS else None
        if section.is_list and usual in missing and 2 * votes.count(Part.OTHER) < len(votes) and usual in votes:
            section.part = usual or part
        elif (part in missing and share > 0.6) or (section.is_list and part in beside and share >= 0.75):
            section.part = part
        missing = [other for other in missing if other is not section.part]


def _is_undecided(section: Section) -> bool:
    count = len(section.entries)
    is_wordy = sum(entry.count(" ") for entry in section.entries) >= 1.5 * count  # a menu is not
    is_list = count >= 2 and bool(section.heading) and (section.is_list or count <= 8)
    return section.part is Part.UNKNOWN and is_list and is_wordy and not _is_chatter(section)


def _is_chatter(section: Section) -> bool:
    return 2 * sum(entry.endswith(("?", "!")) for entry in section.entries) > len(section.entries)


def entries(sections: list[Section], *parts: Part) -> list[str]:
    found = (entry for section in sections if section.part in parts for entry in section.entries)
    return list(dict.fromkeys(found))[:MOST_ENTRIES]


def from_prose(lines: list[Line], part: Part) -> list[str]:
    """For a posting that has no such list: its sentences that speak of tasks, or of what is asked."""
    wanted = _TASK_SENTENCE if part is Part.TASKS else _DEMAND_SENTENCE
    found = [
        sentence
        for line in lines
        if line.words > 6 and not line.is_item and not line.is_heading
        for sentence in _sentences(line.text)
        if wanted.search(sentence) and not _LEAVING.search(sentence) and not _CUES[Part.OTHER].search(sentence)
        if 12 < len(sentence) <= LONGEST_ENTRY and sentence[-1] not in "?:!"
    ]
    return list(dict.fromkeys(found))[:10]


def _with_labels_apart(lines: list[Line]) -> list[Line]:
    """ "Requirements: a degree in …" is a heading and an entry."""
    result: list[Line] = []
    for line in (piece for each in lines for piece in _unflattened(each)):
        labelled = (
            None if line.is_item else _LABELLED.fullmatch(line.text.replace(": | ", ": ").replace(" | ", ": ", 1))
        )
        if labelled and _FACT.fullmatch(labelled[1]):
            result.append(Line(f"{labelled[1]}: {labelled[2]}"))
        elif (
            labelled
            and re.fullmatch(r"[^ \d]+(?: [^ \d]+){0,3} ?", labelled[1])
            and part_of(labelled[1]) is not Part.UNKNOWN
        ):
            if re.search(r"(?i)level|type|years|jahre", labelled[1]):
                result.append(line)
            else:
                result += [Line(labelled[1] + ":"), Line(labelled[2])]
        else:
            result.append(line)
    return result


def _unflattened(line: Line) -> list[Line]:
    """A text that has lost its line breaks, but not its bullets: "Tasks: • plan • build Profile: • a degree"."""
    lead, *items = line.text.split(" • ")
    if len(items) < 2 or not lead.endswith(":"):
        return [line]
    lines: list[Line] = []
    for index, text in enumerate([lead, *items]):
        label = re.search(r"(?:(?:Ihre?|Deine?|Your|Key|Wir|We|What|Nice) (?:[a-z'’]+ ){0,3})?[\w'’]+:$", text)
        if rest := text[: label.start() if label else None].strip():
            lines.append(Line(rest, Kind.LIST_ITEM if index else Kind.PARAGRAPH))
        lines += [Line(label[0])] if label else []
    return lines


def _groups(lines: list[Line]) -> Iterator[tuple[Line, list[Line]]]:
    heading, body = Line(""), []
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else Line("")
        is_sentence = line.is_heading and line.words > 7 and line.text.endswith(".") and not following.is_item
        if not is_sentence and _opens_section(line, following, heading, body):
            yield heading, body
            heading, body = line, []
        else:
            body.append(line)
    yield heading, body


def _opens_section(line: Line, following: Line, heading: Line, body: list[Line]) -> bool:
    if line.is_heading:
        return True
    if line.words > 14:
        return False
    if following.is_item and re.search(r"(?i)the following|folgende", line.text) and not line.is_item:
        return True
    text, is_known = line.text, part_of(line.text) is not Part.UNKNOWN
    if line.is_item:  # a page may set its headings as items too, but then the list's other items are longer
        return line.words <= 4 and is_known and text.endswith(":")
    if line.strong or (text.isupper() and len(text) > 7):
        return True
    if text.endswith((":", "…", "...")):
        return is_known or bool(body) or not heading.text
    if following.is_item and not text.endswith(".") and (is_known or bool(body) or not heading.text):
        return True
    is_title_like = line.words <= 6 and not re.search(r"[\d|,@]|[.;]$", text)
    if is_title_like and body and ((line.leads and following.words > 2) or _YOURS.fullmatch(text)):
        return True
    if body and body[-1].is_item and line.words <= 6 and is_known:
        return True
    # Among entries with no bullets, "Erfahrung im Vertrieb" is no heading, whatever words it has.
    is_brief = line.words <= 4 or (line.words <= 8 and (text.endswith("?") or re.match(r"What|Who|Was|Das|Why", text)))
    is_plain_entry = re.search(
        r"(?i)^(?:\w+e[rs]?|good|strong|excellent) \w*(?:kenntnis|skills|fähigk)|\b(?:in|with|mit|von|of) \w", text
    )
    is_addressed = re.match(r"(?i)ihre?\b|deine?\b|unsere?\b|your|what|was\b|das\b|wir\b|we\b|key|about|required", text)
    return bool(
        is_known and is_brief and not text.endswith(".") and (is_addressed or (line.words <= 2 and not is_plain_entry))
    )


def _section(heading: str, part: Part, body: list[Line]) -> Section:
    section = Section(heading=heading, part=part, is_list=any(line.is_item for line in body))
    if _DESCRIPTION.fullmatch(heading.strip(": ")) and not section.is_list:
        return section
    is_welcome = False
    for index, line in enumerate(body):
        if section.is_list and not line.is_item:
            if section.entries and not any(later.is_item for later in body[index : index + 2]):
                break
            continue
        if not line.is_item and _ends_part(line):
            if section.entries:
                break
            continue
        if line.text.endswith(":"):
            is_welcome = bool(_OPTIONAL.search(line.text))
            continue
        found = [entry for entry in _entries_in(line) if len(entry) > 1]
        section.entries += found
        section.optional += [entry for entry in found if is_welcome or is_optional(entry)]
    if not section.is_list:
        section.is_list = len(body) >= 3 and all(line.words < 30 and line.text[-1] not in ".!" for line in body[:3])
        section.is_list |= bool(body) and part is not Part.UNKNOWN and all(line.words < 22 for line in body[:3])
    return section


def _ends_part(line: Line) -> bool:
    text = line.text
    label = _LABELLED.match(text)
    is_fact = label and (_FACT.fullmatch(label[1]) or re.search(r"(?i)statement|level|notice", label[1]))
    return bool(is_fact or _LEAVING.search(text) or EMAIL.search(text) or URL.search(text) or _is_vacancy(line))


def _is_vacancy(line: Line) -> bool:
    return line.words < 5 and bool(GENDER_MARK.search(line.text)) and not _CUES[Part.REQUIRED].search(line.text)


def _entries_in(line: Line) -> list[str]:
    if line.is_item and len(line.text) <= LONGEST_ENTRY:
        return [line.text.rstrip(",; ")]
    pieces = [piece for sentence in _sentences(line.text) for piece in _LOST_BULLET.split(sentence)]
    return [piece.rstrip(",; ")[:LONGEST_ENTRY] for piece in pieces if not piece.endswith(":")]


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def _sounds_like(part: Part, entry: str) -> bool:
    first, _, rest = re.sub(r"^To |^[\w -]{3,25}: ", "", entry).partition(" ")
    is_deed = part is Part.TASKS and base_verb(first) and rest and not re.match(r"knowledge|experience|skills", rest)
    return bool(is_deed or _CUES[part].search(entry))


def _by_wording(section: Section, least: float = 0.5) -> Part | None:
    """Prose must be plainer about it than a list, since an introduction speaks of everything."""
    count = len(section.entries)
    if count < 2 or _is_chatter(section) or not (section.is_list or section.heading):
        return None
    shares = {part: sum(_sounds_like(part, entry) for entry in section.entries) / count for part in _CUES}
    best = max(shares, key=lambda part: (shares[part], part is Part.TASKS))
    return best if shares[best] >= (least if section.is_list else max(least, 0.6)) else None
