"""What a line of a posting asks for: its subject, its years, and whether it is a qualification."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..vocabulary.adverts import essential
from ..vocabulary.words import pattern, stems
from .credentials import ADVANCED, degree_level, names_degree
from .wording import names_in
from .years import without_years, years_asked

_ADDRESS = pattern(
    r"""^(?:(?:ideally|preferably|also|so|and|idealerweise|außerdem|zudem),? )?(?:(?:you|they|applicants?
|candidates?|the (?:\w+ )?(?:candidate|applicant)|we|du|sie|wir)(?:['’]\w+)? )?(?:(?:must|will|would|should|need
|needs|to|have|has|hold|be|are|already|also|ideally|bring|expect|want|require|looking for|someone|who|with|hast
|haben|bist|sind|verfüg\w+|über|besitz\w+|bring\w+|erwarten|schon|bereits|solltest|sollten) )*"""
)
_DEGREE_OF_SKILL = pattern(
    r"""\b(?:(?:an? )?(?:(?:very|good|strong|solid|sound|excellent|proven|demonstrable|previous|prior|some|working
|practical|hands-on|relevant|recent|track|sehr|gute[rns]?|fundierte[rns]?|sichere[rns]?|erste|praktische
|einschlägige) )*(?:experienced?|knowledge|understanding|skilled|competent|confident|comfortable|familiar(?:ity)?
|proficien(?:t|cy)|record|background|able|ability|(?:berufs)?erfahrung(?:en)?|kenntnisse|umgang|routine
|praxis)\b(?: (?:of|in|with|to|as an?|using|mit|im|der|den|dem|von|als)\b)*)"""
)
_URGENCY = pattern(
    r"""\b(?:(?:is|are|would be|will be|ist|sind|wären?) )?(?:an? )?(?:(?:big|strong|highly|zwingend) )?(?:required
|essential|preferred|desirable|mandatory|must|plus|bonus|advantage(?:ous)?|helpful|useful|erforderlich|wünschenswert
|von vorteil|voraussetzung|ein muss|pflicht|zwingend|asset|expected)\W*$|\b(?:is|are|would be) (?:useful|helpful
|nice|a lovely)\b.*|^(?:an? |the |eine?n? )?(?:(?:valid|current|active|completed|full|gültige\w*|aktuelle\w*
|(?:erfolgreich )?abgeschlossene\w*),? )+|\b(?:or (?:above|higher|equivalent|similar)|oder (?:vergleichbar
|ähnlich)\w*)\b"""
)
_LICENCE = pattern(
    r"""licen[cs](?:e|ed|ure)\b|\bregist(?:ration|ered)\b(?<!post-registration)|\bcertif(?:ied|icat)|\baccredit
|\bchartered\b|\bqualifi(?:ed|cations?)\b(?<!post-qualification)|\bauthori[sz]ation|\bendorsement|\bclearance\b
|\bpermit\b|\btickets?\b(?! sys)|(?<!credit )\bcard\b|\bbadge\b|\bcredential|\wschein\b|\wscheine\b|zertifi
|approbation|fach[aä]rzt|\bmember(?:ship)? of|\bmitglied|zulassung|erlaubnis|berechtigung|bescheinigung|ausweis
|zeugnis\b|\badmi(?:ssion|tted) to\b|\bin[ -]date\b|\bmust (?:\w+ )?hold\b|\b(?:valid|gültige\w*)\b|anerkenn
|anerkannt|sachkunde|fachkunde|eignung|qualifikation|nachweis|\bprüfung\b|geprüfte|befähigung"""
)
_MAY_BE_REPLACED = pattern(
    r"""\bor (?:\w+ ){0,4}experience|experience,? or\b|by experience|years['’]? experience,? or|or \w+\+? years
|oder (?:\w+ ){0,4}\w*erfahrung|erfahrung,? oder|within (?:\w+ ){1,3}(?:of|days|weeks|months)|(?:willing\w*|able
|ability|prepared) to (?:obtain|gain|get|work towards?)|bereitschaft|quereinst"""
)
_STUDENT = pattern(
    r"""enrolled|currently (?:studying|pursuing)|immatrikuliert|eingeschrieben|studierst|studieren|laufende
|befinde\w+ (?:sich|dich) im"""
)
_UNFINISHED = pattern(r"working towards?|studying|part[ -]qualified|in progress|pursuing|angehende")
_GRADUATE = pattern(r"graduate|completed|abgeschlossen|absolvent")
_BASICS_DO = pattern(
    r"basic|\bsome\b|familiar|exposure|awareness|elementary|self-taught|grund(?:kenntnis|lagen)|\berste\b|basiskennt"
)
_SCHOOLING = pattern(r"(?:high|secondary) school|\bGED\b|GCSE|leaving cert|schulabschluss|mittlere reife")
_OR = pattern(r",? (?:or|oder|bzw\.?) | / ")
_ANY_OF = pattern(
    r"\b(?:or|oder|bzw|such as|like|e\.g|z\. ?B|bspw|wie|beispielsweise|one of|for example|u\.a|etc)\b| / "
)
_EXAMPLES = pattern(
    r"similar|equivalent|ähnlich|vergleichbar|such as|e\.g|z\. ?B|\boder (?:eine|andere)|\bor (?:any|an)?other"
)


@dataclass(frozen=True)
class Requirement:
    line: str
    """As the posting has it."""

    @cached_property
    def text(self) -> str:
        """Without its optional clauses."""
        return essential(self.line)

    @cached_property
    def subject(self) -> str:
        """What remains without the words in which any requirement may be put: "You have 2 years' experience of …"."""
        text = _DEGREE_OF_SKILL.sub("", _ADDRESS.sub("", without_years(self.text)))
        return " ".join(_URGENCY.sub("", " ".join(text.split())).split()).strip(" .,;:-–'’")

    @cached_property
    def years(self) -> float | None:
        return years_asked(self.text)

    @cached_property
    def alternatives(self) -> list[str]:
        parts = _OR.split(self.subject)
        return [each for part in parts for each in part.split(", ")] if self.is_choice else parts

    @cached_property
    def qualification(self) -> str:
        """ "degree" or "licence" if it asks for one, which work alone does not replace. Otherwise empty."""
        if names_degree(self.text) and not (self.years and len(self.alternatives) > 1):
            return "degree"
        if self.years:
            return ""
        is_bare_name = names_in(self.text) and not stems(re.sub(r"\b[A-Z]\w*[A-Z]\w*|\bCurrent|\bValid", "", self.text))
        is_current = is_bare_name and re.match(r"(?i)current|valid|active|gültig", self.text)
        return "licence" if is_current or _LICENCE.search(self.text) else ""

    @cached_property
    def level(self) -> int:
        """The lowest degree that will do, or 0 if a qualification of no known level will."""
        named = [each for each in _OR.split(self.text) if names_degree(each) or _LICENCE.search(each) or each.isupper()]
        level = min(map(degree_level, named), default=0)
        return level if level >= ADVANCED and self.qualification == "degree" else 0

    @property
    def hard(self) -> str:
        """Its qualification, unless the posting offers a way round it. CVs leave school out once they have more."""
        return "" if self.may_be_replaced or _SCHOOLING.search(self.text) else self.qualification

    @property
    def asks_experience(self) -> bool:
        return bool(re.search(r"(?i)experience|background|erfahrung", self.text))

    @property
    def asks_mastery(self) -> bool:
        return bool(re.search(r"(?i)advanced|expert|excellent|mastery|sehr gute|exzellent|vertiefte", self.text))

    @property
    def may_be_replaced(self) -> bool:
        return bool(_MAY_BE_REPLACED.search(self.line))

    @property
    def may_be_unfinished(self) -> bool:
        return bool(_UNFINISHED.search(self.line) or _STUDENT.search(self.line))

    @property
    def wants_student(self) -> bool:
        return self.qualification == "degree" and bool(_STUDENT.search(self.line)) and not _GRADUATE.search(self.line)

    @property
    def basics_do(self) -> bool:
        return bool(_BASICS_DO.search(re.sub(r"Basic(?: [A-Z]\w+){2}", "", self.text)))

    @property
    def is_choice(self) -> bool:
        return bool(_ANY_OF.search(self.text))

    @property
    def names_examples(self) -> bool:
        return bool(_EXAMPLES.search(self.text))
