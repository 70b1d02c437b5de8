"""How job titles, employers and people are told from other words."""

import re

from .places import NAME, either

GENDER_MARK = re.compile(
    r"[(\[]?(?<![\w/])(?:[mwfdxi]|div\.?|divers)(?: ?[/_|,] ?(?:divers|div\b\.?|[mwfdxi*])){1,3}(?![\w/])[)\]]?"
    r"|\((?:gn\*?|all genders?|alle geschlechter|a|x|mensch)\)",
    re.IGNORECASE,
)
_ENGLISH_ROLES = """engineer developer programmer architect administrator admin analyst scientist researcher designer
manager director lead head officer specialist consultant adviser advisor coordinator assistant associate executive
representative agent technician operator mechanic electrician plumber carpenter welder driver nurse physician doctor
therapist pharmacist teacher tutor lecturer professor instructor trainer coach accountant controller auditor
bookkeeper clerk cashier receptionist secretary recruiter writer editor journalist translator chef cook waiter waitress
server barista bartender supervisor intern trainee apprentice volunteer owner founder co-founder president partner cto
ceo cfo coo cio vp tester master planner buyer lawyer counsel attorney paralegal worker carer caregiver fellow postdoc
strategist marketer producer artist illustrator librarian paramedic midwife member leader expert advocate evangelist
generalist freelancer contractor machinist fitter installer inspector surveyor dispatcher guard cleaner handler
salesperson keeper practitioner economist chemist biologist statistician actuary dentist veterinarian sre steward
attendant aide counselor counsellor principal photographer copywriter maintainer contributor student ambassador
ranger hygienist optician pilot porter labourer laborer picker packer stylist baker butcher painter roofer gardener
nanny housekeeper concierge teller broker underwriter trader appraiser estimator drafter foreman superintendent
curator scheduler merchandiser psychologist dietitian radiographer technologist phlebotomist solicitor interpreter
physiotherapist psychotherapist keyworker caseworker sergeant corporal lieutenant scout"""
_GERMAN_ROLES = """entwickler ingenieur informatiker programmierer techniker mechaniker mechatroniker elektroniker
elektriker berater leiter leitung manager referent sachbearbeiter mitarbeiter assistent assistenz kaufmann kauffrau
kaufleute fachkraft kraft kräfte pfleger schwester erzieher pädagoge pädagogin lehrer dozent arzt ärztin therapeut
apotheker verkäufer buchhalter koordinator spezialist administrator architekt analyst praktikant praktikum werkstudent
student auszubildende azubi aushilfe helfer fahrer koch köchin kellner meister monteur installateur tischler schreiner
maler maurer schlosser bäcker friseur lagerist logistiker disponent einkäufer jurist anwalt anwältin redakteur
gestalter planer zeichner konstrukteur wissenschaftler mathematiker physiker chemiker laborant betreuer führer
angestellte beauftragte fachwirt betriebswirt sekretär volontär doktorand gärtner arbeiter prüfer experte expertin
vertreter inhaber gründer ausbilder psychologe psychologin hebamme fachmann fachfrau bediener kassierer tutor
bearbeitung dachdecker zimmerer metzger fleischer konditor schweißer dreher fräser zusteller optiker revisor makler
logopäde logopädin sanitäter reiniger begleiter bibliothekar übersetzer dolmetscher vorstand referendar geselle
gesellin"""
ROLE_WORD = re.compile(
    rf"\b{either(_ENGLISH_ROLES)}(?:s|in|ship)?\b|{either(_GERMAN_ROLES)}(?:in|innen|en|e|n|r)?\b|\w[*:_]in\b",
    re.IGNORECASE,
)
LEGAL_FORM = (
    r"(?:g?GmbH(?: & Co\.? ?KG(?:aA)?)?|GMBH|mbH|(?:AG|SE)(?: & Co\.? ?KG(?:aA)?)?|KGaA|KG|OHG|GbR|eG|AöR|e\. ?V\."
    r"|e\. ?K\.|UG(?: \(haftungsbeschränkt\))?|(?:Pte\.? |Pty\.? )?Ltd\.?|LTD\.?|Limited|Inc\.?|INC\.?|Co\.|LLC|LLP|PLC"
    r"|PLLC|L\.L\.[CP]\.|P\.C\.|L\.P\.|CIC|Part(?:G(?: ?mbB)?| ?mbB)|plc|Corp\.?|Corporation"
    r"|s\.r\.o\.|a\.s\.|B\.V\.|N\.V\.|S\.A\.|S\.L\.|ApS|Oy)(?![\w-])"
)
ORGANISATION_WORD = re.compile(
    rf"\b{LEGAL_FORM}|(?i:universit|hochschule|institut|college|school|schule|academy|akademie|klinik|krankenhaus"
    r"|hospital|clinic\b|stiftung|foundation|verein\b|verband\b|\bbank\b|sparkasse|\bgroup\b|gruppe\b|\bstadt\b"
    r"|stadtwerke|landkreis|gemeinde|\bcouncil\b|\btrust\b|ministeri|\w+amt\b|agentur|agency|\blabs?\b|kanzlei|praxis\b"
    r"|zentrum|\bcent(?:er|re)\b|technologies|solutions\b|company|gymnasium|kolleg\b|hotel\b|restaurant\b"
    r"|department of|\b(?:army|navy|air force|(?:national|coast) guard)\b"
    r"|hospice|gasthaus|spedition|autohaus|apotheke|\bkita\b|studios?\b|associates\b|& s(?:ons?|öhne)\b)"
)
DEGREE = re.compile(
    r"(?i:bachelor|master|diplom|doctor|doktor|promotion|magister|staatsexamen|associate (?:of|degree|in)|abitur|matura"
    r"|schulreife|mittlere reife|schulabschluss|ausbildung|lehre\b|studium|apprenticeship|a.levels|gcses?|degree"
    r"|meister|staatlich|examen)|\b(?:[BM]\.? ?(?:Sc|A|S|Eng|Ed|Tech)\b\.?|Ph\.? ?D\b\.?|MBA\b|B\.?[BF]\.?A\b\.?"
    r"|LL\.?[BM]\b|BSN\b|HND\b|HNC\b|[NS]VQ\b|BTEC\b|PGCE\b|GED\b|J\.D\.|MS[NW]\b|ADN\b|Dipl\.|Dr\.)"
)
LICENCE = re.compile(r"(?i)führerschein|fahrerlaubnis|driv(?:er['’]?s?|ing) licen[cs]e")
_ACADEMIC = r"(?:(?:Prof|Dr|Dipl|Mag|med|rer|nat|phil|h\.c|mult)\.(?:-\w+\.)? ?|(?:Dr|Prof|Professor) )"
_PARTICLE = r"(?:(?:von|van|de|der|den|zu|da|di|del|la|bin|al) )"
PERSON = rf"{_ACADEMIC}{{0,4}}{NAME}(?: [A-Z]\.)?(?: {_PARTICLE}{{0,2}}{NAME})"
SURNAME = rf"{_ACADEMIC}{{0,4}}{_PARTICLE}{{0,2}}{NAME}"
FULL_NAME = re.compile(rf"{PERSON}(?: {_PARTICLE}{{0,2}}{NAME}){{0,2}}")
ACADEMIC_TITLES = re.compile(rf"^{_ACADEMIC}+")
_SMALL_WORDS = {"und", "and", "für", "for", "of", "im", "in", "der", "the", "als", "mit", "von", "oder", "or"}


def without_gender_mark(title: str) -> str:
    return re.sub(r"\s+([,;])", r"\1", " ".join(GENDER_MARK.sub(" ", title).split())).strip(" ,-–|")


def has_legal_form(name: str) -> bool:
    return bool(re.search(rf" {LEGAL_FORM}$", name))


def without_legal_form(company: str) -> str:
    return re.sub(rf",? {LEGAL_FORM}$", "", company)


def are_one_person(name: str, other: str) -> bool:
    """One may have a title or a middle name that the other lacks."""
    first, second = (set(re.findall(r"\w\w+", ACADEMIC_TITLES.sub("", each).casefold())) for each in (name, other))
    return first <= second or second <= first


def in_ordinary_case(text: str) -> str:
    """A line that was set in capitals, as one would write it in a sentence. Short words may be abbreviations."""
    if not text.isupper():
        return text

    def word(match: re.Match[str]) -> str:
        lower = match[0].lower()
        return lower if lower in _SMALL_WORDS and match.start() else match[0] if len(lower) <= 3 else lower.title()

    return re.sub(r"[^\W\d_]+", word, text)
