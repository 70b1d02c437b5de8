"""Named tools and standards in a text. A name matches only itself and its other spellings: Java is not JavaScript."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .names import GENDER_MARK
from .words import stems

# Spellings of one name are joined by "=", and "_" stands for a space.
_ANY_CASE = """Python Java JavaScript=JS=ECMAScript TypeScript C++ C#=C_# F# PHP Ruby Perl Kotlin Scala Haskell
Elixir Erlang Clojure Lua MATLAB Simulink Fortran COBOL ABAP VBA Visual_Basic
Bash PowerShell Solidity Objective-C Groovy Verilog
VHDL CUDA HTML=HTML5 CSS=CSS3 Sass SQL NoSQL T-SQL PL/SQL GraphQL gRPC JSON XML YAML .NET=dotnet ASP.NET
Node.js=NodeJS Vue.js=Vue=VueJS Angular AngularJS Svelte Next.js=NextJS Nuxt NestJS jQuery Redux Tailwind Bootstrap
Webpack React_Native Django Flask FastAPI Spring_Boot Hibernate Laravel Symfony Ruby_on_Rails Flutter Qt PySide6
PyQt Android iOS WordPress TYPO3 Drupal Shopware Shopify Magento PostgreSQL=Postgres MySQL MariaDB SQLite MongoDB
Redis Cassandra DynamoDB Oracle SQL_Server=MSSQL=MS_SQL Elasticsearch OpenSearch Kafka RabbitMQ Hadoop Airflow dbt
Snowflake Databricks BigQuery Redshift pandas NumPy SciPy Matplotlib scikit-learn=sklearn PyTorch TensorFlow Keras
JAX ONNX OpenCV LangChain Tableau Power_BI=PowerBI Looker Looker_Studio Qlik Cognos SPSS Stata Google_Analytics
AWS=Amazon_Web_Services Azure GCP=Google_Cloud=Google_Cloud_Platform Docker Kubernetes=K8s OpenShift Terraform
Pulumi CloudFormation Ansible Jenkins CircleCI GitLab GitHub GitHub_Actions Git GitOps Prometheus Grafana Splunk
Datadog OpenTelemetry Nginx Linux Unix Debian Ubuntu Windows macOS=Mac_OS VMware Citrix Cisco Active_Directory
CI/CD=CICD TCP/IP Selenium Cypress Playwright JUnit pytest Maven Gradle Jira Confluence Scrum Kanban ITIL PRINCE2
Six_Sigma Figma Photoshop Illustrator InDesign Canva Blender AutoCAD SolidWorks CATIA Revit Creo EPLAN LabVIEW SAP
DATEV Lexware Navision Salesforce HubSpot ServiceNow Zendesk QuickBooks Xero Mailchimp PowerPoint=Power_Point
SharePoint LaTeX OpenOffice LibreOffice Zapier
MS_Office=MS-Office=Microsoft_Office=Office_365=Microsoft_365=Office-Anwendungen=Office-Paket=Office-Programme"""
# These are ordinary words too, so their case and their neighbours must show that they are names.
_EXACT = """Go=Golang C R Rust Swift Dart Julia React=React.js=ReactJS Spark Helm Puppet Unity Sketch Excel Word Outlook
Access Spring Express Node Rails Shell REST=RESTful Razor Ray Triton"""
_SHAPED = re.compile(r"(?<![\w.])(?:[A-Z][A-Z\d]{1,7}(?=s?\b)|[A-Z][a-z]+[A-Z][A-Za-z\d]*|ISO ?\d{4,5})(?!\w\w)")
_NO_TERMS = frozenset(
    """IT US USA UK EU UN EDV MS BS BA MA MSC BSC PHD MBA BENG MENG AND OR THE UND CV HR OK PC A1 A2 B1 B2 C1 C2
    GMBH AG KG SE CEO CTO CFO GPA II III IV PKW LKW FH TU IHK CI CD API UI AI KI ML QA UX BI DEVOPS SAAS B2B B2C CE
    BE HW SW WE YOU NOT EG STEM MINT BWL VWL PDF DU""".split()  # noqa: SIM905
)
_PART_OF = {
    "sql": "postgresql mysql mariadb sqlite t-sql pl/sql",
    "nosql": "mongodb redis cassandra dynamodb",
    "linux": "debian ubuntu",
    "git": "gitlab",
    "ms office": "excel word powerpoint outlook",
    "excel": "ms_office",
    "word": "ms_office",
    "powerpoint": "ms_office",
    ".net": "asp.net",
    "spring": "spring_boot",
    "javascript": "typescript node.js",
}


class Term(NamedTuple):
    key: str
    spelling: str
    start: int
    is_known: bool = True
    """False for what only looks like a name, such as an abbreviation."""


def _table(source: str) -> dict[str, str]:
    groups = [entry.replace("_", " ").split("=") for entry in source.split()]
    return {spelling: group[0].lower() for group in groups for spelling in group}


def _bounded(spellings: Iterable[str], flags: int = 0) -> re.Pattern[str]:
    names = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    return re.compile(rf"(?<![\w+#])(?<!\w\.)(?:{names})(?=(?:kenntnis\w*)?(?![\w+#&]|\.(?:js|NET)\b))", flags)


_KEYS = {spelling.lower(): key for spelling, key in (_table(_ANY_CASE) | _table(_EXACT)).items()}
_KEYS |= {"node": "node.js", "rails": "ruby on rails"}
_ANY_CASE_NAMES, _EXACT_NAMES = _bounded(_table(_ANY_CASE), re.IGNORECASE), _bounded(_table(_EXACT))
_ORDINARY_AT_START = re.compile(r" (?:to|at|in|into|beyond|live|the|of)\b|\. [A-Z]\w+$")
_ORDINARY_AFTER = re.compile(r"-(?:to|[Ll]ive|[Ll]evel|[Ss]uite)\b| (?:19|20)\d\d")
_ORDINARY_BEFORE = re.compile(
    r"(?i)(?:klassen?|class|category|series|vitamin|hepatitis|führerschein|licen[cs]e|\b[AB],?) $"
)
# One letter is also a machine's model, a grade, a ward, or the start of "C-section".
_LETTER_AFTER = re.compile(
    r"(?i) \d++(?!\+| ?(?:years?|jahre?))|-(?!programm|kenntnis|entwickl|code|s[ck]ript|based|/| )"
)
_LETTER_BEFORE = re.compile(r"(?i)(?:\b(?:grade|level|band|ward|block|part|type?|note|stufe|station|halle|teil) |° ?)$")


def key_of(name: str) -> str:
    lower = " ".join(name.lower().split())
    bare = re.sub(r"^(?:microsoft|ms|adobe|apache)[ -]| v?\d+(?:\.\w+)*$", "", lower)
    return _KEYS.get(lower) or _KEYS.get(bare) or lower


@lru_cache(maxsize=4096)
def terms_in(text: str, own: tuple[str, ...] = ()) -> tuple[Term, ...]:
    """In their order. `own` are the applicant's skills, which count as names whether or not any list has them."""
    text = GENDER_MARK.sub(lambda mark: " " * len(mark[0]), text)
    known = [*_ANY_CASE_NAMES.finditer(text), *filter(_is_name, _EXACT_NAMES.finditer(text))]
    found = [Term(_KEYS[m[0].lower()], m[0], m.start()) for m in known if m[0].lower() in _KEYS]
    if pattern := _own_pattern(own):
        found += [Term(key_of(m[0]), m[0], m.start()) for m in pattern.finditer(text)]
    if not text.isupper() or len(text) < 12:
        shaped = (m for m in _SHAPED.finditer(text) if m[0].upper() not in _NO_TERMS)
        found += [Term(key_of(m[0]), m[0], m.start(), False) for m in shaped if not m[0].endswith(("In", "Innen"))]
    terms: dict[str, Term] = {}
    end = 0
    for term in sorted(found, key=lambda term: (term.start, -len(term.spelling))):
        if term.start >= end:
            end = term.start + len(term.spelling)
            terms.setdefault(term.key, term)
    return tuple(terms.values())


def tools_in(text: str) -> list[str]:
    """The known names, which read the same in any language."""
    return [term.spelling for term in terms_in(text) if term.is_known]


def near_keys(key: str) -> list[str]:
    """Names that show a part of this one, as PostgreSQL does of SQL. They never count as the thing itself."""
    return [name.replace("_", " ") for name in _PART_OF.get(key, "").split()]


def keywords(texts: list[str]) -> list[str]:
    """The names, and the words that recur."""
    named = [term.key for text in texts for term in terms_in(text)]
    counts = Counter(stem for text in texts for stem in stems(text))
    words = {
        stem: word for text in reversed(texts) for word in re.findall(r"\w{4,}", text.lower()) for stem in stems(word)
    }
    return list(dict.fromkeys([*named, *(words[stem] for stem in sorted(words) if counts[stem] > 1)]))


@lru_cache(maxsize=16)
def _own_pattern(own: tuple[str, ...]) -> re.Pattern[str] | None:
    unlisted = [name for name in own if len(name) > 2 and key_of(name) not in _KEYS.values()]
    return _bounded(unlisted, re.IGNORECASE) if unlisted else None


def _is_name(match: re.Match[str]) -> bool:
    before, after = match.string[: match.start()], match.string[match.end() :]
    opens_sentence = not before.strip() or before.rstrip()[-1] in ".!?:"
    if _ORDINARY_BEFORE.search(before[-15:]) or _ORDINARY_AFTER.match(after):
        return False
    if len(match[0]) == 1 and (_LETTER_BEFORE.search(before[-15:]) or _LETTER_AFTER.match(after)):
        return False
    return not (opens_sentence and _ORDINARY_AT_START.match(after))
