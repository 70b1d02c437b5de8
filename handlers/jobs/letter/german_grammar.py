"""Turn the noun phrases of German CVs and postings into parts of sentences. What is not certain gives None."""

import re

from ..vocabulary.names import LEGAL_FORM, has_legal_form

_PAIRS = """Leitung=geleitet Entwicklung=entwickelt Weiterentwicklung=weiterentwickelt Einführung=eingeführt
Durchführung=durchgeführt Erstellung=erstellt Betreuung=betreut Wartung=gewartet Planung=geplant Umsetzung=umgesetzt
Senkung=gesenkt Steigerung=gesteigert Verbesserung=verbessert Verkürzung=verkürzt Erhöhung=erhöht Aufbau=aufgebaut
Ausbau=ausgebaut Konzeption=konzipiert Koordination=koordiniert Organisation=organisiert Analyse=analysiert
Migration=migriert Integration=integriert Administration=administriert Dokumentation=dokumentiert Führung=geführt
Installation=installiert Konfiguration=konfiguriert Beratung=beraten Schulung=geschult Bearbeitung=bearbeitet
Prüfung=geprüft Pflege=gepflegt Verwaltung=verwaltet Steuerung=gesteuert Gestaltung=gestaltet Anleitung=angeleitet
Überwachung=überwacht Unterstützung=unterstützt Vorbereitung=vorbereitet Auswertung=ausgewertet Montage=montiert
Versorgung=versorgt Einarbeitung=eingearbeitet Begleitung=begleitet Abwicklung=abgewickelt Reparatur=repariert
Entwurf=entworfen Anpassung=angepasst Ablösung=abgelöst Erarbeitung=erarbeitet Einrichtung=eingerichtet"""
_PARTICIPLES: dict[str, str] = dict(re.findall(r"(\w+)=(\w+)", _PAIRS))
_REGULAR = frozenset(
    """Implementierung Reduzierung Optimierung Automatisierung Digitalisierung Programmierung Modernisierung Etablierung
    Realisierung Koordinierung Standardisierung Konsolidierung Modellierung Validierung Kommissionierung Rekrutierung
    Visualisierung Skalierung Stabilisierung Restrukturierung Evaluierung Konzipierung""".split()  # noqa: SIM905
)
NO_PERSON = re.compile(r"(?i)(?:praktikum|ausbildung|duales studium|volontariat|minijob|stelle|\w*bearbeitung)\b")
"""A title that cannot follow "als"."""
TAKING_PART = re.compile(
    r"(?:\w+e )?\w*(?:[Mm]it(?:arbeit|hilfe|wirkung)|Zusammenarbeit|Teilnahme|Unterstützung|Beteiligung)"
)
"""Work that one shares in, and so is neither in charge of nor takes over."""
ACHIEVEMENT = re.compile(r"Reduzierung|Senkung|Steigerung|Verbesserung|Verkürzung|Erhöhung|Gewinnung")
_ENDINGS = {
    "die": r"ung|ion|heit|keit|schaft|arbeit|pflege|analyse|montage|kontrolle|recherche|hilfe|nahme|reparatur|akquise"
    r"|gabe|suche|ablage|abfrage|aufsicht|inventur|assistenz|korrespondenz",
    "der": r"aufbau|ausbau|umbau|betrieb|entwurf|einsatz|verkauf|einkauf|vertrieb|support|versand|empfang|austausch"
    r"|transport|unterricht|service",
    "das": r"ing|ment|wesen|design|ieren|erstellen|führen|leiten|testen|planen|entwickeln|betreuen|prüfen|bearbeiten"
    r"|rüsten|bedienen|einfahren|anlernen|warten|reinigen|fertigen|einrichten|bereiten|überwachen|beraten|beladen"
    r"|entladen|verpacken|bestellen|umsetzen|verlegen|einweisen|auswerten|verwalten|gestalten",
}
_HEADS = re.compile(r"((?:[a-zäöüßA-ZÄÖÜ][a-zäöüß]+e )?)([A-ZÄÖÜ][\w-]+)")
_OBJECT = re.compile(r" (?:von|de[rs]|eine[rs]|unsere[rs]|Ihre[rs]|[a-zäöü]+er)\b")
_PREPOSITION = (
    r"(?:mit|für|in|im|um|auf|an|am|bei|beim|zur|zum|zu|durch|nach|über|unter|aus|von|vom|inkl\.|gemäß|innerhalb)"
)
_SEPARABLE = re.compile(
    r"(durch|um(?=setz|stell)|auf|aus|ein|mit|vor|an(?!aly|twort)|ab|weiter|sicher|bereit|zusammen|nach)(\w{4,})"
)
_PERSON = re.compile(
    r"\b(?:[Dd](?:u|ich|ir|ein\w*)|Sie|Ihr\w*|Ihnen|[Ww]ir|uns|sich|dabei|hierbei|dies\w*|deren|dessen)\b"
)
_ADJECTIVE = re.compile(r"^(\w+(?:isch|lich)|Deutsch|Frei|Neu|Erst|Allgemein|Vereinigt)e[rs]?(?= [A-ZÄÖÜ])")
_FEMININE = re.compile(
    rf" (?!Inc|Ltd|LL|Corp|e\. ?V|Pt|Lim|s\.r){LEGAL_FORM}$|(?i:stadt|universität|schule|stiftung|bank|kasse|gruppe"
    r"|klinik|kanzlei|praxis"
    r"|agentur|akademie|gemeinde|alliance|gesellschaft|kita|apotheke)\b|\b(?:TU|FH|RWTH|ETH|LMU|IHK|HAW|DHBW)\b"
)
_NOT_FEMININE = re.compile(
    r"(?i)(?:institute?|klinikum|zentrum|team|amt|verein|verband|haus|heim|dienst|ministerium|kreis|werk|verlag)\b"
    r"|^(?:hotel|restaurant|café)\b"
)


def mid_sentence(title: str) -> str:
    """ "Examinierte Pflegefachkraft" has its capital only because it opened a line."""
    adjective = r"^[A-ZÄÖÜ](?=[a-zäöüß]+(?:lich|isch|(?:lich|isch|iert|end|ell)e[rs]?(?:[*:/]r)?) )"
    return re.sub(adjective, lambda letter: letter[0].lower(), title)


def perfect(phrase: str) -> str | None:
    """ "Leitung der Entwicklung …" as "die Entwicklung … geleitet", to follow "habe ich"."""
    if _ends_with_participle(phrase.rstrip(".")):
        return phrase.rstrip(".")
    found = re.fullmatch(r"(\w+)(?: und (\w+))? (.+)", phrase.rstrip("."))
    verbs = [_participle(noun) for noun in found.groups()[:2] if noun] if found else [None]
    if not found or not all(verbs) or _has_second_head(found[3]) or re.search(r", |[;:]| [–-] ", found[3]):
        return None
    thing = _accusative(found[3])
    # The amount goes next to its verb: "die Kosten durch Umbau um 40 % gesenkt".
    thing = thing and re.sub(r" (um \d+ ?%) (durch .+)", r" \2 \1", thing)
    return f"{thing} {' und '.join(filter(None, verbs))}" if thing else None


def in_charge(phrase: str) -> str | None:
    """ "Zuständig für den Einkauf" as "für den Einkauf zuständig", to follow "bin ich"."""
    found = re.fullmatch(r"(Zuständig|Verantwortlich) (für [^:;]+?)\.?", phrase)
    return f"{found[2]} {found[1].lower()}" if found and not re.search(r", (?:die|der|das|um)\b", phrase) else None


def with_articles(phrase: str, accusative: bool = False) -> tuple[str, bool] | None:
    """The phrase with an article before each of its head nouns, and whether that makes several."""
    phrase = phrase.rstrip(".")
    first = _HEADS.match(phrase)
    if not first or not _article(first[2]) or re.search(r"[:;]|\. [A-Z]\w+ [a-z]", phrase):
        return None
    heads = [first]
    for joint in re.finditer(r"(?:,| und| sowie) ", phrase):
        head = _HEADS.match(phrase, joint.end())
        follows_head = joint.start() == heads[-1].end()
        opens_phrase = head and _OBJECT.match(phrase, head.end())
        if head and _article(head[2]) and (follows_head or opens_phrase):
            heads.append(head)
        elif follows_head:
            return None
    if len(heads) > 1 and phrase[: heads[-1].start()].endswith(", "):  # a list needs no "und", but a sentence does
        return with_articles(f"{phrase[: heads[-1].start() - 2]} sowie {phrase[heads[-1].start() :]}", accusative)
    is_one_gender = len({_article(head[2]) for head in heads}) == 1
    articles = 0
    for before, head in reversed(list(zip([None, *heads], heads, strict=False))):
        article = _article(head[2]) or ""
        if before and head.start() - before.end() <= 5 and is_one_gender and not head[1]:
            continue  # "die Planung und Durchführung"
        if head[1] and article != "die":
            return None
        article = "den" if accusative and article == "der" else article
        phrase = f"{phrase[: head.start()]}{article} {head[1].lower()}{phrase[head.start(2) :]}"
        articles += 1
    return phrase, articles > 1


def as_infinitive(task: str) -> str | None:
    """ "Sie leiten IT-Projekte" or "IT-Projekte leiten" as "IT-Projekte zu leiten"."""
    task = task.rstrip(".,")
    verb = r"[a-zäöüß]{3,}(?:en|eln|ern)"
    prefix = "durch|um|auf|aus|ein|mit|vor|ab|weiter|sicher"
    if found := re.fullmatch(rf"((?:Sie|Du) [a-zäöüß]+ (?!und )[^,]+) ({prefix})", task):
        rest, _, infinitive = (as_infinitive(found[1]) or "").rpartition(" zu ")
        return f"{rest} {found[2]}zu{infinitive}" if rest else None
    if found := re.fullmatch(rf"Sie ({verb})(?: und ({verb}))? ([^,]+ )?([A-ZÄÖÜ][\w-]+)", task):
        verbs, rest = found.groups()[:2], (found[3] or "") + found[4]
    elif found := re.fullmatch(r"Du ([a-zäöüß]{3,}st)(?: und ([a-zäöüß]{3,}st))? ([^,]+ )?([A-ZÄÖÜ][\w-]+)", task):
        verbs, rest = [each and _from_second_person(each) for each in found.groups()[:2]], (found[3] or "") + found[4]
    elif found := re.fullmatch(rf"([^,]*[A-ZÄÖÜ][\w-]+(?: [a-zäöü]+(?:lich|ig))?) ({verb})(?: und ({verb}))?", task):
        verbs = found.groups()[1:]
        rest = re.sub(r"^(?:Die|Das|Den|Eine?n?|Neue|Technische)\b", lambda word: word[0].lower(), found[1])
    else:
        return None
    # A second verb further on would keep its personal ending.
    has_second = re.search(r"\b(?:und|sowie|oder) (?!d(?:ie|as|e[nmr])\b|unser|Ihr)[a-zäöüß]+(?:en|st|ln|rn)\b", rest)
    has_second = has_second or re.search(rf"\b{verb} (?:und|sowie|oder) [A-ZÄÖÜ]", rest)  # and one before, its "zu"
    if has_second or not verbs[0] or verbs[0] in ("haben", "sein", "werden", "erhalten", "lernen"):
        return None
    is_whole = task.startswith(("Sie ", "Du "))
    return f"{rest} " + " und ".join(_with_zu(each, is_whole) for each in verbs if each)


def from_applicants_side(task: str) -> str | None:
    """With "unser" as "Ihr". None if it speaks to or of anyone else."""
    return None if _PERSON.search(task) else re.sub(r"\b[Uu]nser", "Ihr", task)


def at(employer: str) -> str:
    """ "bei der Muster GmbH", "beim Städtischen Klinikum", "bei Muster"."""
    inflected = _ADJECTIVE.sub(r"\1en", employer)
    feminine, other = _FEMININE.search(employer), _NOT_FEMININE.search(employer)
    has_form = feminine and has_legal_form(employer)
    if not has_form and (plural := re.match(r"[\w-]+(?:werke|betriebe)\b", inflected)):
        return f"bei den {plural[0]}n{inflected[plural.end() :]}"
    # The first such noun decides: in "Klinikum Neustadt", the second is only the town.
    if feminine and (has_form or not other or feminine.end() < other.end()):
        return f"bei der {inflected}"
    return f"beim {inflected}" if other else f"bei {employer}"


def at_school(school: str) -> str | None:
    inflected = _ADJECTIVE.sub(r"\1en", school)
    if re.search(r"(?i)universit|schule|akademie|school|\b(?:TU|FH|RWTH|ETH|LMU|HAW|DHBW)\b", school):
        return f"an der {inflected.removeprefix('an der ')}"
    return f"am {inflected}" if re.search(r"(?i)institut|kolleg|college|gymnasium", school) else None


def _ends_with_participle(phrase: str) -> bool:
    """ "Anträge geprüft". Only a verb that takes "haben", after what is plainly a noun or a number."""
    found = re.fullmatch(r"(?:\d|[A-ZÄÖÜ][\w-]+ [a-zäöü\d])[^,:;]*? ?([a-zäöüß]+)(?: und [a-zäöüß]+(?:t|en))?", phrase)
    opener = r"(?:Ich|Mit|Für|In|Im|Als|Bei|Von|Zu[mr]?|Eine?|D(?:ie|er|as)|\w+(?:lich|ig|end))\b"
    return bool(found and not re.match(opener, phrase) and found[1] in _PARTICIPLES.values())


def _participle(noun: str) -> str | None:
    return _PARTICIPLES.get(noun) or (noun.lower().removesuffix("ung") + "t" if noun in _REGULAR else None)


def _article(noun: str) -> str | None:
    return next((article for article, ending in _ENDINGS.items() if re.search(f"(?:{ending})$", noun.lower())), None)


def _has_second_head(rest: str) -> bool:
    """Whether "und" brings in another activity, or a second object whose case would have to change too."""
    second = r"\b(?:und|sowie) (?:de[rs] |eine[rs] |von |[a-zäöü]+e[rn] |\S+ (?:von|de[rs]|eine[rs]|[a-zäöü]+er) )"
    return bool(re.search(second, rest)) or " sowie " in rest


def _accusative(genitive: str) -> str | None:
    noun = r"[A-ZÄÖÜ\d][\w/+#.-]*"
    if found := re.fullmatch(rf"der ({noun}.*)", genitive):
        return f"die {found[1]}"  # the same for a feminine noun and a plural, as long as no adjective stands between
    if found := re.fullmatch(rf"einer ((?:[a-zäöüß]+en )*)({noun}.*)", genitive):
        return f"eine {found[1].replace('en ', 'e ')}{found[2]}"
    adjective = "(?!d?er |über |unter |einer |unserer |zweier |dreier )[a-zäöüß]+er "
    if found := re.fullmatch(rf"((?:{adjective})+)({noun}.*)", genitive):
        return f"{found[1].replace('er ', 'e ')}{found[2]}"
    # After "von", only plurals that are the same in the dative.
    ending = "s|ungen|ionen|heiten|keiten|[Kk]unden|innen|enten|anten|[Aa]nlagen|[Dd]aten|[Ss]tellen|[Aa]nfragen"
    plural = rf"(?=[A-ZÄÖÜ])[\w/+#.-]*(?:{ending})"
    found = re.fullmatch(rf"von ((?:\d+ )?{plural}(?: und {plural})?(?: {_PREPOSITION} .+| \(.+)?)", genitive)
    return found[1] if found else None


def _from_second_person(verb: str) -> str:
    irregular = {"berätst": "beraten", "übernimmst": "übernehmen", "hilfst": "helfen", "entwirfst": "entwerfen"}
    stem = re.sub(r"(?<=[tdn])est$|(?<=[sßzx])t$(?<!st)|st$", "", verb)
    is_strong = re.search("hält|rät|bist|hast", verb)
    is_regular = re.search(r"(?:ier|eu|el|er|t|d|plan|führ|pfleg|prüf|stell)$", stem) and not is_strong
    return irregular.get(verb) or (stem + ("n" if re.search(r"(?<!i)e[lr]$", stem) else "en") if is_regular else "")


def _with_zu(verb: str, is_whole: bool) -> str:
    found = None if is_whole else _SEPARABLE.fullmatch(verb)
    return f"{found[1]}zu{found[2]}" if found else f"zu {verb}"
