"""The words by which a heading shows its part of a posting."""

import re
from enum import StrEnum

from ..vocabulary.names import GENDER_MARK
from ..vocabulary.words import pattern


class Part(StrEnum):
    TASKS = "tasks"
    REQUIRED = "required"
    OPTIONAL = "optional"
    OTHER = "other"
    UNKNOWN = "unknown"


YOU = r"(?:du|sie|dich|dir|ihnen|ihr|euch)"
_HEADINGS = {
    Part.OTHER: pattern(
        rf"""benefit|perks|\bwe(?:'ll| will| can)? (?:offer|provide|give|promise)|\boffers?\b|\bbiete[nt]\b|angebot
|leistungen$|vorteile|\bfreuen\b|in it for you|you(?:'ll| will)? (?:get|receive|enjoy|gain)(?! to)|you can expect
|^why (?!you$|you(?:'re| are))|^warum|gründe|compensation|salary|\bpay\b|vergütung|gehalt|konditionen|about us
|who (?:we are|are we)|über uns|wer wir sind|das sind wir|uns aus|our (?:values|culture|story|company|mission)
|^about (?!you|the (?:role|job|position|opportunity|work)|this|your)|^über (?!{YOU}|die (?:rolle|stelle|position
|aufg))|kontakt|contact|ansprech|bewerbung|bewirb|bewerben|to apply|apply (?:now|for)|application(?:s| process)?$
|interess(?:e|iert|ted)\b.*\?|interested|neugierig|equal opp|diversity|(?:similar|related|more|other|featured) jobs
|(?:ähnliche|weitere) (?:jobs|stellen|info)|also viewed|seniority level|employment type|job function|arbeitsort
|(?:hiring|interview|recruitment|selection) process|next steps|you need to do$|sign in|log in|create (?:a|your)\b
|datenschutz|privacy|cookie|important information|unternehmensprofil|firmenprofil|company (?:profile|description
|overview)|^life at|rahmenbedingungen|hinweis|\bdocuments\b|unterlagen|evaluated|^our process|goodies|wir (?:sie
|dich) überzeugen|take care of you|in return|gut zu wissen|good to know|work environment|additional information
|working (?:hours|conditions)|physical demands|\bbekomm|erhältst|erhalten sie|mehrwert|^schedule
|^application question|^bewerbungsfrage
|^rewards|^employer (?:name|details)|^the package|other (?:\w+ )?information|^profile insights|^einblicke"""
    ),
    Part.OPTIONAL: pattern(
        r"""nice.to.haves?|good.to.have|preferred|desired|desirable|bonus|\bplus(?:ses|es|punkte?)?\b|an advantage
|advantageous|extra (?:credit|points)|stand out|even better|wünschenswert|von vorteil|idealerweise|^optional
|kann-krit|^nice$|regarded|^helpful|also (?:have|had)$|ideally|(?:would|'d) be (?:great|nice|a \w+|\w+ if)
|außerdem toll|wäre (?:\w+ )?(?:schön|toll|super)|(?:schön
|toll|super) wäre"""
    ),
    Part.REQUIRED: pattern(
        rf"""requirement|qualifi[ck]ation|to qualify|(?<!job )(?<!role )(?<!stellen)(?<!tätigkeits)profil
|anforderung|voraussetzung|\bskills?\b|kenntnisse|kompetenzen|fähigkeiten|competenc|prerequisite|must.haves?
|essential(?! (?:job|dut|fun))|about you|who you are|^you are$|^you have$|you(?:'ll| will| should| must
| would)? (?:bring|need|have)\b|^required|^mandatory|non.?negotiable|\bneeds?$|\bmust\b|^criteria|zwingend
|(?:we(?:'re| are)?|are we) (?:looking|searching) for|we (?:expect|need
|require|ask|want)|ideal candidate|the (?:candidate|person$)|(?:good|great|right) (?:fit|match)|person specification
|your (?:background|experience|expertise|strengths|toolkit)|^experience|^education|selection criteria|eligibility
|what it takes|mitbring|bring\w* {YOU}.* mit|{YOU} bring\w+ mit|das (?:bist du|sind sie)|(?:macht
|zeichnet) {YOU} aus|{YOU} aus(?:macht|zeichnet)|(?:wir (?:erwarten|wünschen))|(?:erwarten|wünschen) wir
|erwartungen|wen wir suchen|(?:punkt|überzeug)e?\w+ {YOU}|(?:deine|ihre) stärken|^über {YOU}|\b(?:if you|wenn du
|wenn sie)$|vorausgesetzt|werden erwartet|successful (?:candidate|applicant)|^certific|^licen[cs]es|is this you
|sounds? like you|(?:thrive|succeed|excel|love this \w+|for you)(?: \w+){{0,3}},? if|(?:richtig|passt
|passen)(?: \w+){{0,3}}, wenn|wer (?:du bist|sie sind)|{YOU} pass\w+ zu uns"""
    ),
    Part.TASKS: pattern(
        rf"""responsibilit|responsible for$|accountabilit|duties|\btasks?\b|deliverables|job functions
|essential functions|you(?:'ll|'d| will| would| might| may| get to)? (?:be )?(?:do|doing|work on|working on|own
|build|achieve)\b|(?:will|would) you (?:be )?do|\b(?:the|your|this) (?:role|position|opportunity|mission|impact
|challenge|job)$|day.to.day|typical day|day in the life|you(?:'ll| will)(?: be expected to)?$|role (?:overview
|description|summary)|what role|scope of|aufgabe|tätigkeit|verantwortungsbereich|(?:deine|ihre) (?:rolle|mission
|verantwortung|herausforderung\w*|beitrag|wirkung\w+)|dein job|to-?dos?\b|result areas|worum (?:es )?geht
|über die (?:rolle|stelle|position)|darum geht|(?:position|stelle|job) aus|(?:beweg|mach|übernimm
|übernehm)\w+ {YOU}|(?:role|post|job|position) (?:involves|includes|entails)|^the work$|(?:wirst du|werden sie)$
|arbeitsalltag|arbeitsgebiet|was {YOU} .*(?:machst|tust|machen|tun)\b|stellenbeschreibung"""
    ),
}
DESCRIPTION = pattern(
    r"(?:full )?(?:job |position )?(?:description|summary|overview)|beschreibung|about th(?:e|is) job"
)
FACT = pattern(
    r"""(?:job |employment |contract )?(?:types?|id)|(?:work )?location|salary|pay|(?:expected )?hours|date posted
|(?:start|closing) date|deadline|department|reports to|reference|arbeitsort|standort|arbeitszeit|art der stelle|beginn
|gehalt|vergütung|kennziffer|bewerbungsfrist|kontakt|contact|telefon|e-?mail"""
)
"""Labels of the facts about a job that are neither tasks nor requirements."""
OTHER_JOBS = re.compile(
    r"(?i)(?:(?:explore|see|view|browse|show) )?(?:similar|related|more|other|featured|recommended) (?:jobs|searches"
    r"|positions|vacancies)\b"
    r"|(?:people|others) also (?:viewed|applied)|jobs (?:with similar|you m)"
    r"|(?:ähnliche|weitere|andere) (?:jobs|stellen|anzeigen)"
    r"|das könnte \w+ auch interessieren|(?:diese|these) jobs|you m(?:ay|ight) also like"
)


def part_of(heading: str) -> Part:
    heading = re.sub(r"[’´`]", "'", heading).strip(" :.…")
    if heading.count(" ") > 13 or GENDER_MARK.search(heading) or DESCRIPTION.fullmatch(heading):
        return Part.UNKNOWN
    found = [part for part, pattern in _HEADINGS.items() if pattern.search(heading)]
    if Part.TASKS in found and Part.REQUIRED in found:
        return Part.UNKNOWN  # "Aufgabenprofil", "Tasks and requirements": the entries will tell
    if found[:2] == [Part.OPTIONAL, Part.REQUIRED] and re.search(r"(?i)required|minimum|essential", heading):
        return Part.REQUIRED
    return found[0] if found else Part.UNKNOWN
