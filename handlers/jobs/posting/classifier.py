"""Typical entries of each part of a posting, from many trades. A list that no heading places is compared with them."""

from ..common.similarity import Similarities
from .cues import Part
from .parts import Classifier

# English and German side by side, and equally many of each part.
_TASKS = """You plan and carry out projects from start to finish | Du planst Projekte und setzt sie um
Advise customers and answer their questions | Beratung von Kunden und Bearbeitung ihrer Anfragen
Maintain, inspect and repair machines | Sie warten, prüfen und reparieren Maschinen
Prepare reports, invoices and presentations | Berichte, Rechnungen und Präsentationen erstellen
Design and develop new features for our product | Entwicklung neuer Funktionen für unser Produkt
Look after patients and keep their records | Du versorgst Patienten und dokumentierst die Pflege
Working closely with other departments and suppliers | Enge Abstimmung mit anderen Abteilungen und Lieferanten
Lead the team and organise the daily work | Führen des Teams und Organisation des Tagesgeschäfts
Analyse data and improve our processes | Sie analysieren Daten und verbessern unsere Abläufe
Load, deliver and unload goods | Du lädst Waren und lieferst sie aus
Preparing meals and keeping the workplace clean | Zubereiten der Speisen und Reinigen des Arbeitsplatzes
You will be responsible for day-to-day operations | Du bist für den laufenden Betrieb verantwortlich
Assist with planning events and campaigns | Mithilfe bei der Planung von Veranstaltungen und Kampagnen
Teach classes and assess progress | Unterricht halten und Fortschritte bewerten
Find faults and fix them | Du findest Fehler und behebst sie"""

_REQUIRED = """A university degree in a relevant subject | Abgeschlossenes Studium in einem passenden Fach
Completed vocational training in the trade | Erfolgreich abgeschlossene Ausbildung oder Lehre
At least three years of experience in a similar position | Mindestens drei Jahre Berufserfahrung in ähnlicher Position
Good knowledge of the usual software and tools | Gute Kenntnisse der gängigen Programme und Werkzeuge
Fluent written and spoken English | Sehr gutes Deutsch in Wort und Schrift
You hold a valid driving licence | Du hast einen gültigen Führerschein
You are reliable, careful and independent | Sie arbeiten zuverlässig, sorgfältig und selbstständig
Strong communication skills and team spirit | Kommunikationsstärke und Teamfähigkeit
Willingness to travel and to work shifts | Bereitschaft zu Reisen und Schichtarbeit
A professional certificate or registration | Ein Nachweis der fachlichen Qualifikation
You enjoy learning and stay calm under pressure | Du lernst gern dazu und bleibst auch unter Druck ruhig
You have done this kind of work before | Du hast so etwas schon einmal gemacht
A school-leaving certificate with good marks | Ein Schulabschluss mit guten Noten
Familiarity with modern technologies is a plus | Vertrautheit mit modernen Technologien ist von Vorteil
You can think analytically and solve problems | Sie können analytisch denken und Probleme lösen"""

_OTHER = """A competitive salary and a yearly bonus | Ein attraktives Gehalt und Weihnachtsgeld
Thirty days of paid holiday | 30 Tage Urlaub
Flexible hours and working from home | Flexible Arbeitszeiten und mobiles Arbeiten
Health insurance and a company pension | Betriebliche Altersvorsorge und Gesundheitsangebote
A friendly team with flat hierarchies | Ein nettes Team mit flachen Hierarchien
We pay for your training and career development | Wir fördern deine Weiterbildung und Karriere
Free drinks, parking and staff discounts | Kostenlose Getränke, Parkplätze und Rabatte
A secure, permanent job in a modern office | Ein sicherer, unbefristeter Arbeitsplatz in modernen Räumen
We are a leading company with customers worldwide | Wir sind ein führendes Unternehmen mit Kunden in aller Welt
Our family business was founded fifty years ago | Unser Familienbetrieb besteht seit fünfzig Jahren
Send us your application with your CV | Senden Sie uns Ihre Bewerbung mit Lebenslauf
A first call, then an interview with the team | Erst ein Telefonat, dann ein Gespräch mit dem Team
Sign in, share this page or create a job alert | Anmelden, Seite teilen oder Suchauftrag speichern
Full time, posted three days ago | Vollzeit, vor drei Tagen veröffentlicht
We welcome applicants of every background | Wir begrüßen Bewerbungen aller Menschen"""


def classifier_by(similarities: Similarities, language: str) -> Classifier:
    kinds = {Part.TASKS: _TASKS, Part.REQUIRED: _REQUIRED, Part.OTHER: _OTHER}
    examples = [line.split(" | ")[language == "de"] for lines in kinds.values() for line in lines.split("\n")]

    def classify(entries: list[str]) -> list[Part]:
        if (cosines := similarities(entries, examples)) is None:
            return []
        by_kind = cosines.reshape(len(entries), len(kinds), -1)
        # The mean evens out the trades, and the nearest example tells what a short entry is about.
        scores = by_kind.mean(axis=2) + 0.3 * by_kind.max(axis=2)
        return [list(kinds)[index] for index in scores.argmax(axis=1)]

    return classify
