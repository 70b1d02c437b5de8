"""The reasons for a verdict, in the posting's language."""

from ..vocabulary.languages import GERMAN_NAME

_NOTES = {
    "no_line": ("No line of the CV shows this.", "Keine Zeile des Lebenslaufs belegt das."),
    "in_part": ("The CV shows only a part of it.", "Der Lebenslauf belegt nur einen Teil davon."),
    "near": (
        "The CV comes near it, but does not say it. Judge for yourself.",
        "Der Lebenslauf kommt dem nahe, sagt es aber nicht. Bitte selbst prüfen.",
    ),
    "likely": (
        "Likely in your line of work, but the CV does not say it.",
        "In Ihrem Beruf wahrscheinlich, aber der Lebenslauf sagt es nicht.",
    ),
    "not_named": ("Not in the CV: {}.", "Nicht im Lebenslauf: {}."),
    "related": ("The CV names {}, but not {} itself.", "Der Lebenslauf nennt {}, aber nicht {} selbst."),
    "unfinished": ("The CV says that it was not completed.", "Laut Lebenslauf nicht abgeschlossen."),
    "in_progress": ("The CV says that it is still to come.", "Laut Lebenslauf steht das noch aus."),
    "expired": ("The CV says that it has expired.", "Laut Lebenslauf abgelaufen."),
    "hedged": (
        "The CV adds a remark to it. Judge for yourself whether it counts.",
        "Der Lebenslauf macht dazu eine Anmerkung. Bitte selbst prüfen, ob es zählt.",
    ),
    "denied": ("The CV says that you do not have this yet.", "Laut Lebenslauf fehlt das noch."),
    "basic": ("The CV claims only the basics.", "Der Lebenslauf nennt nur Grundkenntnisse."),
    "lower": ("The CV shows only a lower qualification.", "Der Lebenslauf nennt nur einen niedrigeren Abschluss."),
    "no_degree": ("The CV shows no such degree or training.", "Der Lebenslauf nennt keinen solchen Abschluss."),
    "no_licence": ("The CV names no such certificate or licence.", "Der Lebenslauf nennt keinen solchen Nachweis."),
    "no_student": ("The posting asks for a current student.", "Die Anzeige verlangt ein laufendes Studium."),
    "no_driving": ("The CV names no driving licence.", "Der Lebenslauf nennt keinen Führerschein."),
    "no_class": ("The CV does not name that class.", "Der Lebenslauf nennt diese Klasse nicht."),
    "no_language": ("{} is not in the CV.", "{} steht nicht im Lebenslauf."),
    "cv_language": ("The CV is in {}, but states no level.", "Der Lebenslauf ist auf {}, nennt aber kein Niveau."),
    "no_level": ("The CV states no level of {}.", "Der Lebenslauf nennt für {} kein Niveau."),
    "lower_level": ("The CV states a lower level of {}.", "Der Lebenslauf nennt für {} ein niedrigeres Niveau."),
    "no_years": ("The CV does not show {} years of it.", "Der Lebenslauf belegt keine {} Jahre darin."),
    "few_years": ("The CV's dates show {} of the {} years.", "Die Daten im Lebenslauf belegen {} der {} Jahre."),
}
Note = tuple[str, ...]
"""A key of the table above, and the values for its gaps."""


def worded(note: Note, language: str) -> str:
    key, *values = note
    english, german = _NOTES[key]
    if language != "de":
        return english.format(*values)
    return german.format(
        *(GERMAN_NAME.get(value, value.replace(".", ",") if "years" in key else value) for value in values)
    )
