"""The words by which a heading or an entry shows its part of a posting."""

import re
from enum import StrEnum

from ..vocabulary.names import GENDER_MARK
from ..vocabulary.words import base_verb, pattern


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
|working (?:hours|conditions)|physical demands|\bbekomm|erhältst|erhalten sie|mehrwert"""
    ),
    Part.OPTIONAL: pattern(
        r"""nice.to.haves?|good.to.have|preferred|desired|desirable|bonus|\bplus(?:ses|es|punkte?)?\b|an advantage
|advantageous|extra (?:credit|points)|stand out|even better|wünschenswert|von vorteil|idealerweise|^optional
|kann-krit|ideally|(?:would|'d) be (?:great|nice|a \w+|\w+ if)|außerdem toll|wäre (?:\w+ )?(?:schön|toll|super)|(?:schön
|toll|super) wäre"""
    ),
    Part.REQUIRED: pattern(
        rf"""requirement|qualifi[ck]ation|to qualify|(?<!job )(?<!role )(?<!stellen)(?<!tätigkeits)profil
|anforderung|voraussetzung|\bskills?\b|kenntnisse|kompetenzen|fähigkeiten|competenc|prerequisite|must.haves?
|essential(?! (?:job|dut|fun))|about you|who you are|^you are$|^you have$|you(?:'ll| will| should| must
| would)? (?:bring|need|have)\b|^required|(?:we(?:'re| are)?|are we) (?:looking|searching) for|we (?:expect|need
|require|ask|want)|ideal candidate|the candidate|(?:good|great|right) (?:fit|match)|person specification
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
CUES = {
    Part.REQUIRED: pattern(
        r"""experience[d ]|knowledge|degree|\bskills?\b|ability|able to|proficien|familiar|fluen|understanding of
|years|you have|you are|you['’](?:re|ve)|you can|you know|certif|qualifi|diploma|\byrs\b|^(?:hold|have|be|possess)\b
|required\b|\d jahre|abschluss|^lehre als|\babitur|mittlere reife|\bnoten\b|affinität|teamgeist|they (?:are|have
|can)|background in|passion|comfortable|licen[cs]e|willing|track record|erfahrung|kenntnis|abgeschlossen|studium
|ausbildung (?:als|zu|i[mn])|fähigkeit|bereitschaft|führerschein|umgang mit|du (?:hast|bist|bringst|kannst|sprichst)
|sie (?:haben|sind|verfügen|besitzen|bringen)|arbeitsweise|verständnis|freude an|spaß an|interesse an|deutsch
|englisch|zuverlässig|belastbar"""
    ),
    Part.OTHER: pattern(
        r"""salary|vacation|holiday|\bpto\b|paid |insurance|pension|401|equity|bonus|flexible (?:work|hours)
|discount|budget|\bfree |\bgym\b|parental|competitive|we offer|snacks|allowance|urlaub|vergütung|gehalt
|altersvorsorge|rabatt|zuschuss|flexible arbeitszeit|gleitzeit|home-?office|jobrad|ticket\b|kostenlos|weiterbildungs
|hierarchien|events?\b|ferien|tarif|weihnachtsgeld|leasing|days off|dental|unbefristet|arbeitsplatz|prämie
|einarbeitung|wir bieten|erhältst|betriebsklima"""
    ),
    Part.TASKS: pattern(
        r"""^you(?:['’]ll| will) (?!have|need|get|receive|enjoy)|^(?:\w+e )?(?!erfahrung|ausbildung
|vergütung)(?:\w+(?:ung|ation|ieren)|\w*pflege|\w*analyse|\w*arbeit|\w*hilfe|aufbau|betrieb|konzeption|montage
|kontrolle)(?:,| und| von| de[rs]| bei| mit| eine| unsere)|^\w+en (?:von|de[rs]|unsere[rs]) |^(?:du
|sie) (?:entwickel|betreu|unterstütz|erstell|übern|plan|berät|berat|koordinier|führ|gestalt|verantwort|pfleg
|analysier|bearbeit|leit|organisier|steuer|wart|prüf|kümmer|sorg)|\w (?-i:[a-zäöü]+ieren|\w*(?:stellen|führen
|arbeiten|leiten|setzen)|schreiben|beraten|betreuen|planen|prüfen|pflegen|entwickeln|gestalten|unterstützen)\.?$"""
    ),
}
OTHER_JOBS = re.compile(
    r"(?i)(?:similar|related|more|other|featured|recommended) (?:jobs|searches|positions|vacancies)\b"
    r"|people also viewed|jobs with similar|(?:ähnliche|weitere|andere) (?:jobs|stellen)"
    r"|das könnte \w+ auch interessieren|(?:diese|these) jobs|you m(?:ay|ight) also like"
)
LEAVING = pattern(
    r"""bewerb(?:ung|en)|bewirb|wir (?:bieten|freuen)|vergütung|schwerbehindert|\bapply\b|your (?:application|cv
|resume)|equal opportunit|we offer|salary|sind sie interessiert|interesse geweckt"""
)
"""What a posting says once it has left its tasks and requirements behind."""
TASK_SENTENCE = pattern(
    r"""\byou(?:['’]ll|['’]d| will| would)\b(?! (?:like|have|need|get|receive|enjoy|find))|responsible for
|this includes|role involves|verantwortlich|zuständig|aufgaben|schwerpunkt|konzentriert|umfasst|kümmer\w+ (?:du|sie)
|^(?:du|sie) (?!ha|bist|sind|bring|verfüg|such|brauch|benötig|sollt|erh[aä]lt|bekomm|möcht|will|woll)"""
)
DEMAND_SENTENCE = pattern(
    r"""you (?:should |must |will |'ll )?(?:have|need|bring|hold)|must (?:be|have|hold)|is required|are required
|we expect|candidates? (?:will|should|has|must)|years of .*experience|(?:du hast|sie haben|sie verfügen|du bringst
|sie bringen)(?! fragen)|(?:du|sie) (?:brauch|benötig)|someone (?:with|who)|is a plus|von vorteil|kein muss
|(?:erfahrung|kenntnis).* (?:willkommen|erwünscht|wünschenswert)|voraussetzung|vorausgesetzt|setzen wir voraus
|erforderlich|wir erwarten|sollte\w* (?:du|sie)|(?:du|sie) sollte"""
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


def sounds_like(part: Part, entry: str) -> bool:
    first, _, rest = re.sub(r"^To |^[\w -]{3,25}: ", "", entry).partition(" ")
    is_task = part is Part.TASKS and base_verb(first) and rest and not re.match(r"knowledge|experience|skills", rest)
    return bool(is_task or CUES[part].search(entry))
