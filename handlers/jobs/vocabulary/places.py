"""Towns, addresses and ways to reach someone, as postings and CVs spell them."""

import re
from typing import NamedTuple

_TOWNS = """Aachen Aalen Augsburg Bamberg Basel Bayreuth Berlin Bern Bielefeld Bochum Bonn Braunschweig Bremen
Bremerhaven Böblingen Chemnitz Coburg Cottbus Darmstadt Dortmund Dresden Duisburg Düsseldorf Erfurt Erlangen Eschborn
Essen Esslingen Flensburg Frankfurt Freiburg Friedrichshafen Fulda Fürth Gelsenkirchen Genf Gera Gießen Graz Greifswald
Göttingen Gütersloh Hagen Halle Hamburg Hamm Hanau Hannover Heidelberg Heilbronn Hildesheim Ingolstadt Innsbruck Jena
Kaiserslautern Karlsruhe Kassel Kempten Kiel Klagenfurt Koblenz Konstanz Krefeld Köln Landshut Lausanne Leipzig
Leverkusen Linz Ludwigsburg Ludwigshafen Luzern Lübeck Lüneburg Magdeburg Mainz Mannheim Marburg Mönchengladbach Mülheim
München Münster Neuss Nürnberg Oberhausen Offenbach Offenburg Oldenburg Osnabrück Paderborn Passau Pforzheim Potsdam
Ravensburg Regensburg Reutlingen Rosenheim Rostock Saarbrücken Salzburg Schwerin Siegen Solingen Stuttgart Trier
Tübingen Ulm Weimar Wien Wiesbaden Winterthur Wolfsburg Wuppertal Würzburg Zwickau Zürich Amsterdam Antwerp Athens
Atlanta Auckland Austin Baltimore Bangalore Barcelona Belfast Belgrade Bengaluru Birmingham Boston Bratislava Brisbane
Bristol Brno Brussels Bucharest Budapest Calgary Cambridge Cardiff Chennai Chicago Cologne Copenhagen Cork Dallas Delhi
Denver Detroit Dubai Dublin Edinburgh Eindhoven Geneva Glasgow Gothenburg Helsinki Houston Hyderabad Istanbul Kraków
Lagos Leeds Lisbon Liverpool London Luxembourg Lyon Madrid Manchester Melbourne Miami Milan Minneapolis Montreal Mumbai
Munich Nairobi Newcastle Nottingham Nuremberg Oslo Ottawa Oxford Paris Perth Philadelphia Phoenix Pittsburgh Portland
Porto Prague Praha Pune Riga Rome Rotterdam Seattle Sheffield Singapore Sofia Stockholm Sydney Tallinn Tokyo Toronto
Utrecht Vancouver Vienna Vilnius Warsaw Washington Wellington Wrocław Zurich New_York San_Francisco Los_Angeles
San_Diego San_Jose Palo_Alto Mountain_View Tel_Aviv Cape_Town Hong_Kong São_Paulo St\\._Gallen The_Hague"""
_REGIONS = """Deutschland Österreich Schweiz Germany Austria Switzerland USA US UK United_States United_Kingdom England
Scotland Wales Ireland France Spain Italy Portugal Netherlands Belgium Sweden Norway Denmark Finland Poland Czechia
Czech_Republic Hungary Romania Greece Estonia Canada Australia New_Zealand India Japan Brazil Mexico Israel Türkiye
Europe Bayern Bavaria Hessen Sachsen Niedersachsen NRW Baden-Württemberg Ontario Quebec Victoria Queensland Alabama
Arizona California Colorado Florida Georgia Illinois Indiana Maryland Massachusetts Michigan Minnesota Missouri Nevada
New_Jersey New_York North_Carolina Ohio Oregon Pennsylvania Tennessee Texas Utah Virginia Washington Wisconsin
County_[A-Z][a-z]+ [A-Z][a-z]+shire AL AK AZ AR CA CO CT DC DE FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE
NV NH NJ NM NY NC ND OH OK OR PA RI SC SD TN TX UT VT VA WA WV WI WY ON BC QC NSW VIC"""


def either(words: str) -> str:
    """A pattern for any of these words, in which "_" stands for a space. The longest is tried first."""
    return "(?:" + "|".join(sorted(words.split(), key=len, reverse=True)).replace("_", " ") + ")"


NAME = r"(?:[OD]['’])?[A-ZÀ-ÞČŠŽŁŘ][^\W\d_]+(?:[-'’][^\W\d_]+){0,3}"
_RIVER = (
    r"(?: (?:am|an der|im|ob der) (?:Main|Rhein|Neckar|Ruhr|Lahn|Breisgau|Donau|Oder|Saale|Inn|See)"
    rf"| a\. ?M\b\.?|/{NAME})"
)
ANY_TOWN = rf"(?:(?:Bad|St\.|Sankt|Neu|San|Santa|New|Los|Las|La|Fort) )?{NAME}{_RIVER}?"
KNOWN_TOWN = rf"{either(_TOWNS)}\b(?:-{NAME})?{_RIVER}?"
REGION = either(_REGIONS) + r"\b"
REMOTE = (
    r"(?i:anywhere(?: in the world)?|(?:100 ?% |fully |full |voll )?remote|worldwide|home-?office|deutschlandweit"
    r"|bundesweit)"
)
_ONE_PLACE = rf"(?:{NAME}(?: {NAME}){{0,2}}(?:, {REGION}){{1,2}}|{KNOWN_TOWN}(?:, {REGION})?|{REMOTE}|{REGION})"
_JOINER = r"(?:,? (?:or|oder|und|and|&) |, | ?/ ?| [-–] )"
PLACE = re.compile(rf"{_ONE_PLACE}(?:{_JOINER}{_ONE_PLACE}){{0,12}}(?: \([^()]{{2,30}}\))?")
_LOOSE_PLACES = re.compile(rf"(?:{ANY_TOWN}|{REMOTE})(?:{_JOINER}(?:{ANY_TOWN}|{REMOTE})){{1,12}}")
_HAS_TOWN = re.compile(rf"\b{KNOWN_TOWN}|\b{REMOTE}")

_WAY = r"(?:[Ss]tra(?:ß|ss)e|[Ss]tr\.|[Ww]eg|[Pp]latz|[Aa]llee|[Gg]asse|[Rr]ing|[Dd]amm|[Uu]fer|[Mm]arkt|[Cc]haussee)"
_NUMBER = r" ?\d{1,4}(?: ?[a-z]\b)?(?:[-–/]\d{1,4})?\b"
STREET = (
    rf"(?:(?:(?:Alte|Neue|Große|Kleine|Obere|Untere) )?(?:{NAME}er? (?=[A-Z])|[A-ZÄÖÜ][\w.-]{{1,40}}?)?{_WAY}{_NUMBER}"
    rf"|(?:Am|An de[rn]|Auf de[rm]|Im|In de[rn]|Zu[mr]|Unter den)(?: {NAME}){{1,2}}{_NUMBER}|Postfach [\d ]{{2,8}}\d"
    rf"|(?<=\n){NAME}(?: {NAME})?{_NUMBER}(?=\n\d{{5}} ))"  # any name, on a line of its own above the postcode
)
_GERMAN_ADDRESS = re.compile(
    rf"(?<![\w-])(?P<street>{STREET})[ ,|·•\n–-]{{1,4}}(?P<code>(?:(?:D|A|CH)-)?\d{{4,5}}) (?P<town>{ANY_TOWN})"
)
_ENGLISH_ADDRESS = re.compile(
    rf"\b(?P<street>\d{{1,5}}[a-z]? (?:{NAME}\.? ){{1,3}}(?:Street|St|Road|Rd|Avenue|Ave|Way|Lane|Drive|Dr|Boulevard"
    rf"|Blvd|Square|Place|Court|Close|Terrace|Row)\b\.?(?:, (?:Suite|Apt\.?|Floor) \w+)?)[ ,|·•\n]{{1,3}}"
    rf"(?P<town>{NAME}(?: {NAME}){{0,2}})(?P<code>,? (?:[A-Z]{{1,2}}\d\w? \d[A-Z]{{2}}|[A-Z]{{2}}(?: \d{{5}})?)\b)"
)
POSTCODE_TOWN = re.compile(rf"(?:^|[,|] )(?:(?:D|A|CH)-\d{{4,5}}|\d{{5}}) ({ANY_TOWN})(?=$|,| \|)", re.MULTILINE)
BRITISH_TOWN = re.compile(
    rf"(?m)(?:^|, )({NAME}(?: {NAME})?)(?:, {NAME})?[,\n ]{{1,2}}[A-Z]{{1,2}}\d\w? \d[A-Z]{{2}}\b"
)
EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}")
URL = re.compile(r"(?:https?://|www\.)[^\s<>|\"]{3,300}(?<![.,;:!?)\]])")
_PHONE = re.compile(
    r"(?<![\w/.-])(?:\(?\+\d{1,3}[ .-]?|\(?0|\(?(?=\d{3}\)?[ .-]\d{3}[ .-]\d{4}))[\d() ./–-]{6,20}\d(?!\w)"
)
_DATE_LIKE = re.compile(r"\d\d?[./](?:\d\d?[./])?(?:19|20)\d\d\b")


def is_place(text: str) -> bool:
    text = text.title() if text.isupper() and len(text) > 4 else text
    if len(text) > 160:
        return False
    return bool(PLACE.fullmatch(text) or (_LOOSE_PLACES.fullmatch(text) and _HAS_TOWN.search(text)))


class Address(NamedTuple):
    start: int
    lines: list[str]
    town: str


def find_addresses(text: str) -> list[Address]:
    return sorted(
        Address(found.start(), [found["street"], last_line.format_map(found)], found["town"])
        for pattern, last_line in ((_GERMAN_ADDRESS, "{code} {town}"), (_ENGLISH_ADDRESS, "{town}{code}"))
        for found in pattern.finditer(text)
    )


def find_phone(text: str) -> str | None:
    numbers = (match[0] for match in _PHONE.finditer(text) if not _DATE_LIKE.search(match[0]))
    return next((number for number in numbers if sum(map(str.isdigit, number)) >= 8), None)


def unmask(text: str) -> str:
    """With e-mail addresses that were spelt against spam, as in name[at]firm[dot]de, made whole."""
    for word, sign in (("a-?t|ät", "@"), ("dot|punkt", "."), ("minus", "-")):
        text = re.sub(rf" ?[\[({{](?:{word})[\])}}] ?", sign, text, flags=re.IGNORECASE)
    return text
