"""Fictional postings and CVs, in layouts that differ from each other as much as possible."""

# ruff: noqa: E501
import tomllib
from pathlib import Path

import numpy as np
from dropdesk.config.settings import Settings
from dropdesk.handlers.core.source import ReadOptions, Source
from dropdesk.handlers.jobs.common.labeller import Labeller, Model
from dropdesk.handlers.jobs.cv import parser as cv_parser
from dropdesk.handlers.jobs.cv.parser import read_profile_file
from dropdesk.handlers.jobs.letter.inputs import LetterInputs, Options
from dropdesk.handlers.jobs.letter.templating import find_template
from dropdesk.handlers.jobs.letter.writing import write_letter
from dropdesk.handlers.jobs.posting.parser import finish, read_posting

EXAMPLES = Path(__file__).parent.parent / "examples/jobs"
FILES = Path(__file__).with_name("job_files")
EXPECTED = tomllib.loads((FILES / "expected.toml").read_text("utf-8"))
CV = (EXAMPLES / "cv.md").read_text("utf-8")
POSTING = (EXAMPLES / "posting.md").read_text("utf-8")

NURSE_CV = """LEBENSLAUF

Persönliche Daten
Name: Mira Beispiel
Anschrift: Lindenweg 4, 34117 Kassel
Telefon: 0561 0000000
E-Mail: mira@example.org

Berufserfahrung
seit 04/2019\tExaminierte Pflegefachkraft, Städtisches Klinikum Musterstadt
\tVersorgung von Patienten auf einer Station mit 32 Betten
\tAnleitung von Auszubildenden
\tErstellung der Dienstpläne
10/2016 – 03/2019\tPflegefachkraft, Seniorenheim Abendrot GmbH, Fulda
\tFührung der Pflegedokumentation

Ausbildung
2013 – 2016\tAusbildung zur Gesundheits- und Krankenpflegerin, Pflegeschule Beispieltal

Kenntnisse
Wundversorgung, MS Office (Grundkenntnisse)
Sprachen: Deutsch (Muttersprache), Englisch (B1)
Führerschein Klasse B

Interessen
Python lernen, Klettern

Kassel, 3. Mai 2024
"""

NURSE_POSTING = """Die Sonnenhof Pflege gGmbH betreibt drei Häuser in Nordhessen. Für unser Haus in Baunatal suchen wir ab sofort eine

Pflegefachkraft (m/w/d) in Teilzeit

So sieht dein Tag aus
- Planung und Durchführung der Grund- und Behandlungspflege
- Anleitung unserer Auszubildenden
- Begleitung von Arztvisiten

Damit begeisterst du uns
- Abgeschlossene Ausbildung in der Kranken- oder Altenpflege
- Mindestens zwei Jahre Erfahrung in der stationären Pflege
- Führerschein Klasse B
- Erfahrung mit der Pflegedokumentation ist von Vorteil
- Freude an der Arbeit im Team

Dein Plus bei uns
- 30 Tage Urlaub
- Betriebliche Altersvorsorge

Bitte sende deine Bewerbung mit Gehaltsvorstellung und frühestem Eintrittstermin unter Angabe der Kennziffer PF-17/31 bis zum 15.03.2031 an:

Sonnenhof Pflege gGmbH
Herrn Dr. Jan von Muster
Am Hang 3
34225 Baunatal
bewerbung@example.org
"""

PROSE_POSTING = """Bookkeeper wanted

Harbour Lane Bakery is looking for a part-time Bookkeeper to join our small office in Bristol.

You will reconcile supplier accounts and prepare the monthly payroll. You will also answer invoice queries from our shops.

You must have at least three years of bookkeeping experience. Knowledge of Xero is required.

To apply, email your CV to office@example.org. Closing date: 2 May 2031.
"""

BOARD_PAGE = """<html><head><title>Warehouse Shift Lead - Northwind Parcels | FindWork</title>
<meta property="og:site_name" content="FindWork"></head><body><nav><a href="/">Jobs</a><a href="/c">Contract</a></nav>
<h1>Warehouse Shift Lead</h1><dl><dt>Employer</dt><dd>Northwind Parcels</dd><dt>Location</dt><dd>Daventry</dd>
<dt>Hours</dt><dd>Full time</dd></dl>
<p><b>A normal shift</b><br>• Lead a team of twelve pickers<br>• Plan the loading of outbound lorries<br>• Check stock counts</p>
<p><b>Is this you?</b><br>• Two years of experience in a warehouse<br>• A valid forklift licence<br>• Able to work nights</p>
<p><b>The good stuff</b><br>• Free parking<br>• Pension and paid holiday</p>
<h2>Similar jobs</h2><ul><li>Picker at Other Firm Ltd, London</li></ul></body></html>"""

STRUCTURED_PAGE = """<html><head><script type="application/ld+json">{"@graph": [{"@type": "WebSite"},
{"@type": ["JobPosting"], "title": "Data Analyst", "hiringOrganization": "Quill &amp; Co", "employmentType": ["PART_TIME"],
"validThrough": "2031-02-01T00:00:00Z", "jobLocation": {"address": {"addressLocality": "Graz", "addressRegion": "-"}},
"description": "&lt;h3&gt;Your tasks&lt;/h3&gt;&lt;ul&gt;&lt;li&gt;Build the weekly dashboards&lt;/li&gt;&lt;/ul&gt;
&lt;h3&gt;Your profile&lt;/h3&gt;&lt;ul&gt;&lt;li&gt;Experience with SQL&lt;/li&gt;&lt;/ul&gt;",}]}</script></head><body></body></html>"""

PLAIN_CV = """SAM O'SAMPLE
sam.osample@example.org · (555) 010-0199 · Dayton, OH

PROFILE
Office manager with 9 years of bookkeeping experience. Eager to learn Salesforce.

WORK HISTORY
Riverbend Dental Group, Dayton, OH
Office Manager    06/2019 - Present
* Manages payroll for 24 employees
* Reconciled supplier accounts in QuickBooks, cutting late fees by 90%

Accounts Clerk at Miller & Sons    2014 - 2019
* Responsible for invoicing and month-end close

EDUCATION
Associate of Arts in Accounting, Example Community College, 2014

SKILLS & TOOLS
QuickBooks; Excel (advanced); Payroll
No experience with Xero or SAP
"""

CERTIFICATE = """# Zertifikat

Frau Mira Beispiel hat am Lehrgang Kubernetes für Fortgeschrittene erfolgreich teilgenommen.

Kassel, 1. Juni 2020
"""


def source(folder, name, text):
    path = folder / name
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return Source(path, ReadOptions.of(Settings()))


def posting_in(folder, name, text, labeller=None):
    return finish(read_posting(source(folder, name, text)), labeller or Labeller())


def cv_in(folder, name, text, labeller=None):
    parsed = read_profile_file(source(folder, name, text))
    return cv_parser.finish(parsed, labeller) if labeller else parsed


def labeller_by(embedder):
    return Labeller(lambda: Model(embedder.name, embedder.embed_passages))


def similarities_by(embedder):
    return lambda rows, columns: np.array(embedder.embed_passages(rows)) @ np.array(embedder.embed_passages(columns)).T


def letter_for(posting, parsed, language=None, complete=None, **options):
    """Without a model, so that only the rules match."""
    language = language or parsed.language
    chosen = Options(**{"language": language, "tone": "professional", "max_words": 350} | options)
    template = find_template(EXAMPLES, language, chosen.tone)
    inputs = LetterInputs(posting, language, parsed.profile, parsed.language, chosen, template)
    return write_letter(inputs, lambda *_: None, complete)
