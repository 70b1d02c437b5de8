"""Fields of work, in German and English: what lets "Testautomatisierung" meet "wrote automated tests"."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple


class Field(NamedTuple):
    de: str
    """Completes "Erfahrung …"."""
    en: str
    """Completes "experience …"."""
    words: re.Pattern[str]
    tools: re.Pattern[str] | None
    """What else shows this field in a CV. In a posting it names a tool, and not the field."""
    is_broad: bool

    def whole_word(self, text: str) -> re.Match[str] | None:
        found = self.words.search(text)
        if not found:
            return None
        start = len(re.sub(r"\w+$", "", text[: found.start()]))
        return re.compile(rf"\w*{re.escape(found[0])}\w*").match(text, start) if len(found[0]) < 30 else None


def _field(de: str, en: str, words: str, tools: str = "", is_broad: bool = False) -> Field:
    shown = re.compile(tools, re.IGNORECASE) if tools else None
    return Field(de, en, re.compile(words, re.IGNORECASE), shown, is_broad)


# fmt: off
FIELDS = [
    _field("in der Führung von Teams", "in leading a team",
           r"(?:team|personal|mitarbeiter)(?:leitung|führung|verantwortung)|führungserfahrung"
           r"|(?:leitung|führung|koordination) (?:\w+ ){0,3}[\w-]*(?:teams?|mitarbeite\w+)\b|\b(?:lead(?:ing)?|led"
           r"|manag(?:e|ed|ing)|supervis\w+|scaled|hired)\b(?:,? (?:[\w-]+,? ){0,5}?| )(?:teams?|people"
           r"|staff)\b(?! (?:obj|vel|goal|meet))|people management|team lead"),
    _field("in der Anleitung von Kolleginnen und Kollegen", "in mentoring others",
           r"\bmentor(?:ing|ed|s)?\b|\bcoach(?:ing|ed)?\b|einarbeitung (?:von|neuer)|anleitung von|praxisanleit"),
    _field("mit Schulungen", "in teaching and training",
           r"schulung|unterricht|\btrainings\b|\b(?:teach(?:ing)?|taught|tutor(?:ing|ed)?|instructed|workshops)\b"
           r"|\btrain(?:ed|ing)? (?:\w+ )?(?:staff|users|employees|colleagues|new)"),
    _field("in der Personalauswahl", "in hiring",
           r"recruit(?:ing|ment|ed)|\bhir(?:ed|ing)\b|interviewing|vorstellungsgespräch|personalauswahl"
           r"|bewerbermanagement"),
    _field("in der Leitung von Projekten", "in leading projects",
           r"projekt(?:management|leitung|steuerung|koordination)|project manag"
           r"|(?:leit|steuer)\w+ (?:\w+ ){0,3}[\w-]*projekte"
           r"|\b(?:lead(?:ing)?|led|manag\w+) (?:[\w-]+ ){0,5}projects?\b",
           r"leitung der (?:entwicklung|einführung|migration|architektur)"
           r"|\bled (?:the )?(?:migration|development|rollout)"),
    _field("in der Softwareentwicklung", "in software development",
           r"software[ -]?(?:entwickl|engineer|develop|komponenten|components)|anwendungsentwickl"
           r"|(?<!NC-)(?<!SPS-)programmier(?!\w* (?:an|am|(?:von|der) \S*(?:CNC|SPS|maschinen|anlagen))\b)"
           r"|(?<!CNC )(?<!PLC )programming|\bcoding\b|code ?bases?"
           r"|(?:entwickl\w+|develop\w*) (?:[\w-]+ ){0,3}software",
           r"\bdeveloper|entwickler|full.?stack|back.?end|microservice",
           is_broad=True),
    _field("mit Programmiersprachen", "with programming languages",
           r"(?:programmier|s[ck]ript) ?sprache|(?:programming|scripting) languages?",
           r"\b(?:python|java|javascript|typescript|php|ruby|rust|kotlin|bash|powershell)\b|c\+\+|c#",
           is_broad=True),
    _field("in der Backend-Entwicklung", "in backend development",
           r"back.?end|server.side",
           r"full.?stack|microservice|node\.js service|\b(?:fastapi|django|spring boot)\b"),
    _field("in der Webentwicklung", "in web development",
           r"front.?end|web[ -]?(?:app|anwendung|entwickl|develop|technolog)|user interfaces?|benutzeroberfl",
           r"full.?stack|\b(?:react|angular|vue)\b"),
    _field("mit Schnittstellen", "with APIs", r"\bAPIs?\b|(?<!der )schnittstellen|web.?services"),
    _field("mit verteilten Systemen", "with distributed systems",
           r"distributed systems?|verteilte\w* systeme|micro-?services?|event-driven|queue-based"),
    _field("mit Softwarearchitektur", "in system design",
           r"(?:software|system|backend|platform|plattform)[ -]?(?:archite[ck]tur|design)|architekturgestaltung"),
    _field("mit Softwaretests", "in software testing",
           r"(?:automat\w+|unit|integration\w*|software|technische|end-to-end)[ -]?test"
           r"|test(?:automat|konzept|abdeckung|ing strat)|\btesting(?:,| and)|und tests\b|\bTDD\b|\bQA\b"
           r"|test coverage|testable",
           r"\b(?:pytest|junit|selenium|cypress)\b"),
    _field("mit automatisierter Auslieferung", "with build and release automation",
           r"\bCI ?(?:/|and|und) ?CD\b|continuous (?:integration|de\w+)|build systems?|deployment"
           r"|release (?:reli|auto|proc)",
           r"deploy time|\b(?:jenkins|github actions|circleci)\b"),
    _field("mit Cloud-Plattformen", "with cloud platforms", r"\bcloud", r"\b(?:AWS|azure|GCP)\b"),
    _field("mit Containern", "with containers",
           r"containeri[sz]|container[ -](?:orch|tech|based|platt?f)|orchestration tools",
           r"\b(?:docker|kubernetes|openshift)\b"),
    _field("mit Infrastructure as Code", "with infrastructure as code",
           r"infrastructure.as.(?:a )?code|(?:config(?:uration)?|konfigurations)[ -]?management",
           r"\b(?:terraform|ansible|pulumi)\b"),
    _field("im Monitoring", "in monitoring and incident response",
           r"observability|alerting|on-call|incident|\btracing\b|system monitoring",
           r"\b(?:prometheus|grafana|datadog)\b"),
    _field("in der Optimierung von Systemen", "in performance tuning",
           r"performance (?:issues|optimi|tuning|profil)|optimi[sz]e code|latency|latenz|performance-?optimier",
           r"response time|serverkosten|speedup"),
    _field("mit Datenbanken", "with databases", r"datenbank|databases?\b", r"sql\b|\b(?:mongodb|postgres|oracle)\b"),
    _field("mit Datenpipelines", "with data pipelines",
           r"dat(?:a|en)[ -]?(?:pipeline|integration|engineer|warehous|model)|\bETL\b",
           r"\b(?:dbt|airflow)\b"),
    _field("in der Datenanalyse", "in data analysis",
           r"datenanaly|data analy|analytics|business intelligence|\bBI\b|dashboard|visuali[sz]|\breporting\b|\bKPI"
           r"|kennzahlen",
           r"\b(?:tableau|power bi|pandas)\b"),
    _field("mit maschinellem Lernen", "in machine learning",
           r"machine.learning|deep.learning|maschinelle\w* lernen|neural net|\b(?:ML|AI|KI|LLMs?|NLP)\b"
           r"|künstliche\w* intelligenz",
           r"\b(?:pytorch|tensorflow)\b|reinforcement learning"),
    _field("mit hardwarenaher Software", "with embedded systems",
           r"embedded|hardwarenah|firmware|mi[ck]ro[ck]ontroller"),
    _field("in der Systemadministration", "in system administration",
           r"system.?administr|(?:linux|server|windows)-?administr|netzwerk-?(?:technik|admin|infra)|firewall"
           r"|virtuali[sz]"),
    _field("im IT-Support", "in IT support",
           r"IT-support|help.?desk|service.?desk|anwender(?:support|betreuung)|level.support"),
    _field("in der IT-Sicherheit", "in security",
           r"IT-sicherheit|informationssicherheit|(?:cyber|information|application|network) ?security"),
    _field("mit agilen Methoden", "with agile methods", r"\bagile?[nrms]?\b", r"\b(?:scrum|kanban)\b"),
    _field("mit Open Source", "in open source", r"open.source|quelloffen"),
    _field("in der Automatisierung", "in automation",
           r"\bautomat(?:e|ed|ing|ions?)\b(?! test)|(?<!test)automatisierung"),
    _field("in der Gestaltung", "in design",
           r"\bUX\b|user (?:experience|research)|(?:graphic|visual|interaction|product|print) design|grafikdesign"
           r"|mediengestalt"),
    _field("in der Forschung", "in research",
           r"\bforschung|wissenschaftliche\w* arbeit|published (?:research|papers)|research experience"),
    _field("in der Kundenbetreuung", "in customer service",
           r"kunden(?:betreuung|service|beratung|kontakt|anfragen)|(?:betreuung|beratung) (?:von|der) \w*kund"
           r"|customer (?:service|support|care|success)|client.facing|customer.facing|guest service"),
    _field("im Vertrieb", "in sales",
           r"vertrieb|verkauf|akquise|\bsales\b(?! (?:dash|data|rep))|business development|account manag",
           r"verkäufer"),
    _field("im Marketing", "in marketing",
           r"marketing|\bSEO\b|kampagne|campaigns?\b|social.media|öffentlichkeitsarbeit|pressearbeit|public relations"),
    _field("in der Organisation von Veranstaltungen", "in organising events",
           r"veranstaltung|event ?(?:management|planning)|(?:organi[sz]|plan)\w* (?:[\w-]+ ){0,4}events\b"),
    _field("in der Buchhaltung", "in accounting",
           r"buchhalt|buchführung|rechnungswesen|(?:jahres|monats)abschl|accounting|bookkeeping|accounts (?:pay|rec)"
           r"|month-end|reconcil",
           r"accountant|bookkeeper"),
    _field("im Controlling", "in budgeting", r"controlling|budget|forecast|\bP&L\b|kostenrechnung"),
    _field("in der Lohnabrechnung", "in payroll", r"payroll|(?:lohn|gehalts|entgelt)abrechnung"),
    _field("im Einkauf", "in purchasing",
           r"einkauf|beschaffung|procurement|purchasing|(?:vendor|supplier) (?:manag|negot)|lieferanten"),
    _field("in der Logistik", "in logistics and stock control",
           r"logisti[ck]|\blager(?:\b|ver|hal|wirt|log)|kommissionier|waren(?:eingang|ausgang|annahme)"
           r"|(?<!data )warehouse|inventory|inventur|supply chain"),
    _field("in der Büroorganisation", "in office administration",
           r"büro(?:organisation|management)|sekretariat|termin(?:planung|koordination)|korrespondenz"
           r"|office (?:admin|manag)|diary manag"),
    _field("in der Dienstplanung", "in staff scheduling",
           r"dienstpl[aä]n|schichtplan|einsatzplan|\brotas?\b|\bscheduling\b"),
    _field("in der Pflege", "in patient care",
           r"(?:kranken|alten|grund|behandlungs|intensiv|ambulanten?|stationären?) ?pflege|pflegefach|patienten"
           r"|wundversorgung|nursing|patient care",
           r"\bnurse\b"),
    _field("in der Pflegedokumentation", "with care records",
           r"pflege(?:dokumentation|planung|prozess)|care (?:plan|record)"),
    _field("in der Arbeit mit Kindern", "in working with children",
           r"\bkinder|\bkita\b|jugendliche|pädagogi|childcare|\bchildren\b|early years",
           r"erzieher"),
    _field("in der Instandhaltung", "in maintenance and repair",
           r"instand(?:halt|setz)|reparatur|wartung (?:\w+ ){0,3}\w*(?:anlagen|maschinen)|störungs(?:beh|bes)"
           r"|preventive maintenance|\brepair"),
    _field("in der Elektrotechnik", "in electrical work",
           r"elektro(?:installation|technik|montage)|schalt(?:schr[aä]nk|pl[aä]n)|\bSPS\b|\bPLC\b"
           r"|electrical (?:install|system)|wiring",
           r"elektri(?:ker|cian)|electrician|elektroniker"),
    _field("im Qualitätsmanagement", "in quality management",
           r"qualitäts(?:management|sicherung|kontrolle)|quality (?:management|control)|\baudits?\b"),
    _field("in der Gastronomie", "in hospitality",
           r"gastronomie|hotellerie|hospitality|restaurant|catering",
           r"\bk[oö]ch(?:in)?\b|chef de|cuisine|kellner|barista|bartender|waiter|waitress"),
]
# fmt: on
_FOR_OTHERS = re.compile(
    r"(?i)\b(?:for|with|by|to|für|mit) (?:[\w&,-]+ ){0,4}?[\w-]*(?:teams?|departments?|businesses|clients"
    r"|companies|firms?"
    r"|industry|sector|abteilung(?:en)?|unternehmen|branche)\b|(?<!responsible )(?<!zuständig )(?<!verantwortlich )"
    r"\b(?:for|für) (?:the |an? |de[nr] |die |das |einen? )?\w+(?=$|[,.])"
)


@lru_cache(maxsize=4096)
def fields_named(text: str) -> frozenset[Field]:
    return frozenset(field for field in FIELDS if field.words.search(text))


@lru_cache(maxsize=4096)
def fields_practised(text: str) -> frozenset[Field]:
    """Whom a thing was done for is not the doer's field: a tool for the marketing team is no marketing."""
    return fields_named(_FOR_OTHERS.sub(" ", text))


@lru_cache(maxsize=4096)
def fields_shown(text: str) -> frozenset[Field]:
    return fields_practised(text) | {field for field in FIELDS if field.tools and field.tools.search(text)}


def by_name(fields: Iterable[Field]) -> list[Field]:
    return sorted(fields, key=lambda field: field.en)
