"""A line becomes a sentence by grammar alone, or none at all."""

import pytest
from dropdesk.handlers.jobs.common.content import Education
from dropdesk.handlers.jobs.letter.english.sentences import English
from dropdesk.handlers.jobs.letter.german import nouns
from dropdesk.handlers.jobs.letter.german.sentences import German
from dropdesk.handlers.jobs.letter.naming import in_applicants_gender
from dropdesk.handlers.jobs.letter.papers import paper_names

NOW, THEN = True, False


def english():
    return English("professional", False, frozenset(["Sage"]))


def german():
    return German("professional")


def told(phrasing, line, is_current, siblings=()):
    clause = phrasing.clause(line, is_current, siblings)
    return clause and phrasing.tell(clause, "", is_current, False)


@pytest.mark.parametrize(
    ("line", "is_current", "sentence"),
    [
        ("Led migration of a shop", THEN, "I led the migration of a shop."),
        ("Built booking system for the clinic", NOW, "I have built a booking system for the clinic."),
        ("Opened a second branch in 2019", NOW, "I opened a second branch in 2019."),
        ("Plans and leads audits", NOW, "I plan and lead audits."),
        ("Plan and teach lessons", THEN, "I planned and taught lessons."),
        ("Calibrate pumps; inspect valves", NOW, "I calibrate pumps and inspect valves."),
        ("Responsible for stock incl. returns", THEN, "I was responsible for stock including returns."),
        ("Promoted to foreman", NOW, "I was promoted to foreman."),
        ("Member of safety committee", NOW, "I am a member of the safety committee."),
        ("Sage super user", THEN, "I was a Sage super user."),
        ("Fault finding on lifts", NOW, "My work includes fault finding on lifts."),
        ("Duties: sanding, priming, fitting", THEN, "My work included sanding, priming and fitting."),
        ("Planned maintenance on boilers", NOW, "My work includes planned maintenance on boilers."),
        ("I also feed the calves.", NOW, "I feed the calves."),
        ("Used by 40 teams", THEN, None),
        ("Supervised by a pharmacist", THEN, None),
        ("Research cited in two reports", THEN, "My work included research cited in two reports."),
        ("Cashier of the year x2", THEN, None),
        ("Gave injections; only under supervision", THEN, None),
        ("Sales: up 12% | costs: down", NOW, None),
        ("Process orders", NOW, None),
        ("Spot-checked invoices", THEN, None),
        ("E-file in two courts", NOW, "I e-file in two courts."),
        ("Guests pay at my desk", NOW, None),
        ("Coach 3 juniors", NOW, "I coach three juniors."),
        ("Back into narrow bays up to six times a day", NOW, "I back into narrow bays up to six times a day."),
        ("Joinery incl. stairs", NOW, "My job involves joinery including stairs."),
        ("Sold warranties, 120% of target", THEN, "I sold warranties (120% of target)."),
        ("Audited returns, down 9% since", THEN, "I audited returns, down 9% since."),
        ("Upsold 40 service plans", THEN, "I upsold 40 service plans."),
        ("Keyworker for six residents", NOW, "I am a keyworker for six residents."),
    ],
)
def test_an_english_line(line, is_current, sentence):
    assert told(english(), line, is_current) == sentence


def test_the_other_lines_of_a_list_tell_a_verb_from_a_noun():
    assert told(english(), "Process orders", NOW, ["Answer the phone"]) == "I process orders."
    assert told(english(), "Draft deeds for buyers", NOW, ["Filed claims", "Diaries"]) == "I draft deeds for buyers."
    assert told(english(), "Bank recs", NOW, ["Answer the phone", "Filed claims"]) is None
    assert told(english(), "Stock checks", NOW, ["Weekly rotas"]) == "My work includes stock checks."
    assert told(english(), "Man on the gate", NOW, ["Answer the phone"]) is None


def test_a_summary_that_is_a_list_is_no_sentence():
    assert english().self_description("Careful driver, nine years and no accident") is None
    assert english().self_description("Careful driver with nine years") == "I am a careful driver with nine years."


@pytest.mark.parametrize(
    ("line", "is_current", "sentence"),
    [
        ("Planung und Prüfung von Netzen", NOW, "Zu meiner Arbeit gehört die Planung und Prüfung von Netzen."),
        ("Sägen, Hobeln, Leimen", THEN, "Zu meiner Arbeit gehörten Sägen, Hobeln und Leimen."),
        ("Täglicher Versand der Ware", NOW, "Zu meiner Arbeit gehört der tägliche Versand der Ware."),
        ("Monatliche Abrechnungen", NOW, "Zu meiner Arbeit gehören monatliche Abrechnungen."),
        ("Senkung der Kosten um 9 % durch Umbau", NOW, "Ich habe die Kosten durch Umbau um 9\xa0% gesenkt."),
        ("Anträge auf Wohngeld geprüft", THEN, "Ich habe Anträge auf Wohngeld geprüft."),
        ("neuen Lieferdienst aufgebaut", THEN, "Ich habe einen neuen Lieferdienst aufgebaut."),
        ("Regale auffüllen und prüfen", NOW, "Ich habe die Aufgabe, Regale aufzufüllen und zu prüfen."),
        ("Zuständig für den Einkauf", THEN, "Ich war für den Einkauf zuständig."),
        ("Ansprechpartnerin für Lieferanten", NOW, "Ich bin Ansprechpartnerin für Lieferanten."),
        ("Außerdem führe ich die Kasse.", NOW, "Ich führe die Kasse."),
        ("Zum Vorarbeiter befördert", THEN, None),
        ("Speisekarte planen", NOW, "Ich habe die Aufgabe, die Speisekarte zu planen."),
        ("Feiern bis 80 Pers. / Grill", NOW, None),
        ("Montage Halle 2", NOW, None),
        ("Zulassung für Kessel bis", NOW, None),
        ("Treppen nach Maß, offen und lackiert", NOW, None),
        ("Lehre zum Koch", THEN, None),
        ("Umsatz: plus 12 %", NOW, None),
    ],
)
def test_a_german_line(line, is_current, sentence):
    assert told(german(), line, is_current) == sentence


@pytest.mark.parametrize(
    ("phrasing", "is_task", "line", "sentence"),
    [
        (english, False, "3+ years of payroll experience is essential", "You ask for payroll experience."),
        (english, False, "Able to read drawings", "You are looking for someone who can read drawings."),
        (english, False, "You must have led a team", "You are looking for someone who has led a team."),
        (english, False, "You must know your way around", None),
        (english, False, "Able to stay calm when a till is down", None),
        (english, True, "Prepares our monthly accounts.", "You need someone to prepare your monthly accounts."),
        (english, True, "Sanding and priming doors", "The role involves sanding and priming doors."),
        (german, False, "Sicherer Umgang mit Excel", "Sie wünschen sich den sicheren Umgang mit Excel."),
        (german, False, "Du bringst Erfahrung im Verkauf mit", "Sie wünschen sich Erfahrung im Verkauf."),
        (german, True, "Du führst Prüfungen durch", "Bei Ihnen geht es darum, Prüfungen durchzuführen."),
        (german, True, "Du berätst unsere Kunden", "Bei Ihnen geht es darum, Ihre Kunden zu beraten."),
        (german, True, "Einkauf von Holz", "Bei Ihnen geht es um den Einkauf von Holz."),
        (german, True, "Du lernst unser Lager kennen", None),
    ],
)
def test_a_postings_line(phrasing, is_task, line, sentence):
    asked = phrasing().task(line, ()) if is_task else phrasing().requirement(line)
    assert (asked and phrasing().lead(asked, True)) == sentence


@pytest.mark.parametrize(
    ("phrasing", "line", "sentence"),
    [
        (english, "CPR (Red Cross) exp. 04/2099", "My credentials include CPR (Red Cross)."),
        (english, "Driving licence, automatic only", "I hold a driving licence (automatic only)."),
        (english, "Chartered Surveyor, no. 0012, 2015", "I am a Chartered Surveyor."),
        (english, "Manual handling training (2021)", "I have completed manual handling training."),
        (german, "Erste Hilfe am Hund (2025)", "Zu meinen Qualifikationen zählt Erste Hilfe am Hund."),
        (german, "Kranschein, Führerschein Klasse B", "Ich besitze den Kranschein und den Führerschein Klasse B."),
        (german, "2020 Weiterbildung zur Wundexpertin", "Die Weiterbildung zur Wundexpertin habe ich absolviert."),
    ],
)
def test_a_certificate_keeps_its_restriction_and_loses_its_number_and_date(phrasing, line, sentence):
    assert [text for text, _ in phrasing().qualifications([], paper_names(line, True))] == [sentence]


def test_a_german_degree_is_spelt_out():
    [(text, _)] = german().qualifications([Education(degree="Staatl. gepr. Techniker", end="2020")], [])
    assert text == "Meinen Abschluss als staatlich geprüfter Techniker habe ich 2020 erworben."


@pytest.mark.parametrize(
    ("employer", "place"),
    [
        ("Technische Universität Probe", "bei der Technischen Universität Probe"),
        ("Klinikum Neustadt", "im Klinikum Neustadt"),
        ("Stadtwerke Neustadt", "bei den Stadtwerken Neustadt"),
        ("Probe & Muster", "bei Probe & Muster"),
    ],
)
def test_a_german_employer_takes_its_case(employer, place):
    assert nouns.at(employer) == place


@pytest.mark.parametrize(
    ("own", "title"), [("Verkäuferin", "Lehrerin"), ("Verkäufer", "Lehrer"), ("Fachkraft", "Lehrer*in")]
)
def test_a_title_for_all_genders_follows_the_applicants_own(own, title):
    assert in_applicants_gender("Lehrer*in", own) == title
