"""What a sentence's words tell: whether it stands on its own, what kind of statement it is, and whose."""

import re

from ..common.run_config import MAX_QUOTE_WORDS
from .models import Statement

MIN_WORDS = 8


def _any(*patterns: str, flags: int = re.I) -> re.Pattern[str]:
    return re.compile("|".join(patterns), flags)


_THE_WORK = (
    r"(?:\w+ ){0,2}?(?:study|paper|work|article|review|trial|research|(?:meta-)?analysis|survey|thesis|report"
    r"|studie|arbeit|untersuchung|beitrag)\b"
)
_POINTS_ELSEWHERE = _any(
    r"\b(?:tables?|fig(?:ure)?s?|eq(?:uation|n)?s?|sec(?:tion)?s?|chapters?|appendix|algorithm|theorem|lemma|panel|box"
    r"|step|phase|scheme|file|experiment|study|model|hypothesis|row|column|line|tab(?:elle)?|abb(?:ildung)?|kapitel"
    r"|abschnitt)\.? ?\(?(?-i:[A-Z]?\d{1,2}[A-Ha-h]?\b(?![,.]?\d{3}|%)|[IVX]+\b|[A-H]\b)",
    r"§|\bsupplementa|\bappendix|\b(?:see|cf|siehe|vgl)\b\.? (?!(?:that|a|an|no|how)\b)",
    r"\b(?:above|below|earlier|previously|later)\s?[,.;)]|\bthe (?:above|former|latter|following|rest|remainder)\b",
    r"\baforemention|\babove-?mention|\bas follows\b|\bas (?:\w+ )?(?:mentioned|described|discussed"
    r"|noted|shown|seen)\b",
    r"\b(?:this|next|previous|last) (?:section|chapter|table|figure)|\bthe (?:table|figure)\b"
    r"|\b(?:oben|unten|folgende\w*)\b",
    r"\b(?:is|are) (?:\w+ly )?(?:shown|given|listed|presented|summari[sz]ed|described|reported|provided) in\b",
    r"\b(?:mentioned|described|discussed|noted|defined|listed|provided) (?:above|below|earlier|before|here)\b",
    r"\bbefore we\b|\bwe (?:now|next|first|then|briefly|start|begin|turn)\b|, they (?:show|f[io]u?nd|report|propose)",
    r"https?:|www\.|\w@\w|\bdoi\b|\bavailable (?:at|from|online|on)\b|\bwe (?:thank|release)\b",
)
_LEANS_BACK = _any(
    r"^(?:in |for |with |to \w+ |from |by |on |as |despite |given |unlike )?(?:this|these|those|such)\b"
    rf"(?! {_THE_WORK})"
    r"(?! (?:results|findings|data) (?:\w+ )?(?:suggest|show|indicate|demonstrate)\w* that)",
    r"^(?:that|they|their|its|he|she|his|her|both|each of|neither|either|others?|another|the (?:other|same|first|second"
    r"|third|last|remaining|resulting|corresponding)|then|next|also|and|but|or|so|yet|instead|otherwise|similarly"
    r"|likewise|conversely|again|here(?!,? we)|there(?! (?:is|are|was|were|ha[sv]e?|remains?|exists?))|where|which|let"
    r"|note|for (?:example|instance)|e\.g|i\.e|in (?:other words|contrast,|turn|doing so|particular|comparison,)"
    r"|by contrast|on the (?:other hand|contrary)|as (?:a result|such|expected)|specifically|namely|besides"
    r"|(?:first|second|third|fourth|last)(?:ly)?,|finally|subsequently|afterwards)\b",
    r"^(?:first|second|third|fourth|last)(?:ly)?,|^in (?:contrast|comparison),",
    r"^(?:\w+, )?it\b(?! (?:is|was|has been|may be|seems|appears|remains) (?:\w+ ){1,2}(?:that|to|whether)\b)",
    r"^(?:\w+(?: \w+)?, )(?:they|their|its|he|she)\b",
    r"^(?:(?:al|even )?though|while|because|since|(?:even )?if|when|as|we (?:\w+ ){1,2}that) (?:it|they|their|its)\b",
    r"^(?:dies(?:e[mnrs]?)?(?! (?:studie|arbeit|beitrag))|er|sie|dabei|dazu|daher|damit|deshalb|dadurch|hierbei|dort"
    r"|solche\w*|zudem|außerdem|auch|letztere\w*)\b",
)
# In the first words of a sentence, nothing has yet been named to which these could refer.
_POINTS_BACK = _any(
    rf"\b(?:this|these)\b(?! {_THE_WORK})(?! (?:results|findings) (?:\w+ )?(?:suggest|show|indicate|demonstrate))",
    r"\bsuch (?!as\b)|\bthe same\b|\bthe two\b|\bsimilar (?:trend|result|pattern|effect|finding)|\ban example\b",
)
_CONNECTIVE = _any(
    r"^(?:however|moreover|furthermore|further,|in addition|additionally|thus|therefore|hence|consequently|nevertheless"
    r"|nonetheless|accordingly|indeed|in fact|still|meanwhile|rather|jedoch|allerdings|somit)\b",
    r"\b(?:also|therefore|thus|however|then|instead)\b",
)
_SPOKEN = _any(
    r"(?<!type )(?<!phase )(?<!class )(?<!War )\bI(?:['’]\w+| (?:was|am|had|feel|felt|think|thought|\w+n['’]t))\b",
    r"\b[Yy]our?\b|\b[Mm]e\b|\bkinda\b",
    flags=0,
)
_THEY = re.compile(r"\b(?:they|their|them)\b")
_PLURAL = re.compile(
    r"\w\w(?<![su])s\b(?<!\bhas)(?<!\bwas)(?<!\bthis)|\b(?:people|staff|children|\w*men|data|and|who|many)\b"
)
# Formulas lose their shape as text, and some fonts give ¼ for = and þ for +. A sign after a semicolon could not
# stand unchanged in a spreadsheet.
_ODD_SIGN = re.compile(
    r"[^\w\s.,;:!?'\"‘’“”„«»()\[\]%‰&/+=<>≤≥±×°$€£~∼≈–—−·®™^⁺-⁾₊-₎-]|[¼½¾þðÞˆˇ]|(?<![^\W_])_|\^(?!\(?[-−]?\d)"
    r"|\s[,.;!?]|\+−|;\W?[=+-]|\(\s|\s\)"
)
_FORMULA = re.compile(r"(?<![\w’'.-])(?![aAIpPnNrRtFd]\b)[^\W\d⁰¹²³⁴-₉]\b(?![.’'-])|\w\(\w[,)]")
_SPEAKER = re.compile(r"\([^()]*\b(?:[PRI]\d{1,3}|[Pp]articipant|[Ii]nterview(?:ee)?|[Rr]espondent)\b[^()]*\)\.?$")

_CITES = _any(
    r"\[\d{1,3}(?:\s?[,;–-]\s?\d{1,3})*\]",
    r"[A-ZÄÖÜ][^\W\d]+\.?,? [(\[]?(?:1[89]|20)\d\d[a-z]?(?:[;)\]]|[,:] ?(?:pp?\.|S\.|\d|[A-Z]))",
    r"\bet al\b|\b(?:and|und) (?:colleagues|co-?workers|Kollegen)",
    r"[a-z] \(\d{1,3}(?:\s?[,–-]\s?\d{1,3})*\)[.,;]",
    flags=0,
)
_NARRATES = _any(
    r"\bet al\.?(?:\d{1,3}| ?[(\[][\d,–a-z -]+[)\]])?,? [a-z]|\b(?:and|und) (?:colleagues|co-?workers|Kollegen)",
    r"\b[A-ZÄÖÜ][a-zäöüß]+ (?:\((?:19|20)\d\d[a-z]?\)|\[\d{1,3}\]) [a-z]+(?:ed|ound|rote|te|ten)\b",
    flags=0,
)
_REPORTS = _any(
    r"\b(?:previous|prior|earlier|recent|other|past|existing|several|many|some|numerous|most) (?:\w+ )?(?:studies|work"
    r"|research|reports?|authors|researchers|trials|literature)\b",
    r"\b(?:an?|one|another) (?:previous|prior|earlier|recent) (?:\w+ )?(?:study|review|trial|meta-analysis|survey)",
    r"\bha(?:s|ve) (?:\w+ )?been (?:\w+ly )?(?:shown|reported|found|suggested|argued|demonstrated"
    r"|proposed|estimated)\b",
    r"\b(?:studies|researchers|others) (?:have|has|show|suggest|found|report)|\baccording to (?-i:(?:the )?[A-Z])",
    r"\b(?:frühere|andere|bisherige|zahlreiche)n? (?:studien|arbeiten|untersuchungen)|\blaut\b|\bzufolge\b",
)
_OWN = _any(rf"\b(?:we|our|wir|unser\w*)\b|\b(?:this|the present|the current) {_THE_WORK}")

_HAS_EFFECT = _any(
    r"\b(?:outperform|improv|increas|decreas|reduc|enhanc|achiev|surpass|exceed|boost|lower|rais|lessen|predict|impair"
    r"|prevent|caus|affect|yield|hinder|facilitat|bolster|doubl|halv|worsen|shorten|strengthen|weaken)(?:e?s|ed|e)?\b"
    r"|\b(?:better|worse|higher|lower|greater|fewer|faster|slower|superior to|inferior to"
    r"|significant(?:ly)?|rose|fell)\b"
    r"|\b(?:more|less) (?:\w+ ){1,3}than\b|\b(?:associated|correlated?) with\b|\b(?:leads?"
    r"|led) to\b|\bresult(?:s|ed) in\b"
    r"|\bno (?:\w+ )?(?:difference|effect|evidence)|\d ?%|\b(?:verbesser|erhöh|senk|verringer"
    r"|reduzier|steiger)(?:t|te|ten|n|en)\b"
    r"|\b(?:signifikant|höher|niedriger|geringer|besser|schlechter|häufiger|seltener)\w*"
)
_SHOWS = _any(
    r"\b(?:we|our \w+|results?|findings|data|experiments?|analys[ie]s|study|evidence) (?:\w+ ){0,2}?(?:show(?:s|ed|n)?"
    r"|f(?:ind|ound)|demonstrate[sd]?|suggest(?:s|ed)?|indicate[sd]?|reveal(?:s|ed)?|conclude[sd]?|observed?"
    r"|confirm(?:s|ed)?|identified|highlights?)\b",
    r"\b(?:was|were|and) (?:(?:found|observed) to|identified as|able to|successful)\b|\bproved\b",
    r"\b(?:zeig(?:t|en|te|ten)"
    r"|beleg(?:t|en)|ergab(?:en)?)\b",
)
_DEFINES = _any(
    r"\b(?:is|are|be|was) (?:\w+ )?defined as\b|\bwe define\b|\brefers? to (?:the|an?|any)\b|\bis the term\b",
    r"^(?:[\w()-]+,? ){1,7}is (?:an?|the) (?:[\w-]+ ){1,4}(?:that|which|in which|where|whereby|by which)\b",
    r"\bversteht man\b|\bbezeichnet\b|\bdefiniert\b",
)
_CONTRIBUTES = _any(
    rf"\b(?:we|this {_THE_WORK}) (?:\w+ )?(?:propose|present|introduce|develop|describe|design)(?:s|d|ed)?\b"
)
_PROCEDURE = _any(
    r"\b(?:aim|purpose|goal|objective)s? (?:of .{0,40})?(?:is|was|were|are) to\b|\bfuture (?:work|research|studies)\b",
    r"\bwe (?:\w+ )?(?:use|train|set|appl[yi]|compar|evaluat|conduct|perform|collect|comput|report|follow|consider|test"
    r"|measur|examin|investigat|explor|aim|focus|select|includ|experiment|plan|hope|will|sampl"
    r"|calculat|analy[sz]|stud[yi]"
    r"|assess|run|ran|creat|buil[dt]|construct|need|discuss|take|leave|treat|reduc|employ|implement)(?:e?d|e)?\b",
    r"\b(?:was|were) (?:\w+ )?(?:used|performed|conducted|collected|measured|recruited|calculated|analy[sz]ed|assessed"
    r"|examined|evaluated|asked|obtained|recorded|carried|included|excluded|selected|placed|assigned|given|compared)\b",
)
_ASSERTS = _any(
    r"\b(?:can(?:not)?|may|should|must|requires?|remains?|depends?|enables?|allows?|plays?|lacks?|fails?|tends?|offers?"
    r"|provides?|argue|limits?|needs?|kann|können|sollten?|muss|müssen)\b",
    r"\b(?:is|are|was|were|becomes?|ist|sind) (?:\w+ ){0,3}?(?:essential|crucial|critical|important"
    r"|necessary|effective|key|major"
    r"|main|difficult|safe|common|sufficient|limited|promising|recommended|vital|wichtig|entscheidend)\b",
)
_WAS_DONE = _any(
    r"^to \w|\b(?:is|are|was|were) (?:then |first )\w+ed\b|\b(?:was|were) (?:\w+ly )?\w+ed\b|\b(?:we|our)\b"
)
_PURPOSE = re.compile(r"\b[Tt]o \w+")
_HEDGES = re.compile(r"\b(?:can|could|may|might|should|must|would|requires?|kann|können|könnten?|sollten?)\b")


def stands_alone(sentence: str) -> bool:
    """Whether it is a whole sentence of prose that a reader can follow without the paper."""
    words = sentence.split()
    if not MIN_WORDS <= len(words) <= MAX_QUOTE_WORDS or not _is_whole(sentence):
        return False
    if 2 * sum(word[0].isalpha() for word in words) < len(words) + 2 or sum(map(str.islower, words)) < 4:
        return False
    if _ODD_SIGN.search(sentence) or len(_FORMULA.findall(sentence)) > 1 or _SPOKEN.search(sentence):
        return False
    if (they := _THEY.search(sentence)) and not _PLURAL.search(sentence, 0, they.start()):
        return False
    opening = " ".join(words[:14])
    points_back = (found := _POINTS_BACK.search(sentence)) and found.start() < len(opening)
    return not (points_back or _LEANS_BACK.search(sentence) or _POINTS_ELSEWHERE.search(sentence))


def _is_whole(sentence: str) -> bool:
    first = sentence.split()[0]
    opens = first[0].isupper() or (first[0].islower() and any(map(str.isupper, first[1:4])))  # "mRNA"
    pairs = all(sentence.count(one) == sentence.count(other) for one, other in ("()", "[]"))
    quotes = sum(map(sentence.count, '"“”„')) % 2 == 0
    return opens and pairs and quotes and bool(re.search(r"[^.]\.[\"”’“]?$", sentence))


def is_testimony(paragraph: str) -> bool:
    """Whether a paragraph is an interviewee's words, which are not the authors'."""
    return bool(_SPEAKER.search(paragraph[-80:])) and bool(_SPOKEN.search(paragraph) or paragraph[0] in '"“‘„')


def leans_on_context(sentence: str) -> bool:
    """It can be followed alone, but reads as part of an argument."""
    return bool(_CONNECTIVE.search(sentence) or _POINTS_BACK.search(sentence))


def statement_of(sentence: str, reports_results: bool) -> Statement | None:
    """None if it only tells what was done. `reports_results`: it stands where a paper says what it found."""
    if _SHOWS.search(sentence):
        return "finding"
    if _CONTRIBUTES.search(sentence):
        return "contribution"
    if _DEFINES.search(sentence):
        return "definition"
    if _PROCEDURE.search(sentence):
        return None
    if _HAS_EFFECT.search(_PURPOSE.sub("", sentence)):
        return "finding" if reports_results and not _HEDGES.search(sentence) else "claim"
    if _ASSERTS.search(sentence):
        return "claim"
    return None if _WAS_DONE.search(sentence) else "other"


def cites(sentence: str) -> bool:
    return bool(_CITES.search(sentence))


def is_own(sentence: str) -> bool:
    return bool(_OWN.search(sentence))


def introduces_other_work(sentence: str) -> bool:
    """As "Quill et al. [4] studied …" does. The sentences that follow go on about it, and name no source."""
    return bool(_NARRATES.search(sentence) or _REPORTS.search(sentence)) and not is_own(sentence)


def reports_other_work(sentence: str, among_others: bool, has_mark: bool) -> bool:
    """`has_mark`: a raised number in it or after it names a reference."""
    return has_mark or cites(sentence) or bool(_REPORTS.search(sentence)) or (among_others and not is_own(sentence))
