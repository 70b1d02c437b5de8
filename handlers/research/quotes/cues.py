"""What a sentence's words tell: whether it stands on its own, whether it gives a figure, and whose claim it is."""

import re

from ..common.run_config import MAX_QUOTE_WORDS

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
    # It announces what the next sentences say.
    r"\b(?:two|three|four|five|several|some|a number of|a few|its|certain|has|have|not without) (?:\w+ )?"
    r"(?:limitations|reasons|themes|explanations|caveats|weaknesses|contributions)\b"
    r"(?!.*(?:[:;]|includ|such as|namely))",
    r"https?:|www\.|\w@[^\W\d]|\bdoi\b|\bavailable (?:at|from|online|on)\b|\bwe (?:thank|release)\b",
)
_LEANS_BACK = _any(
    r"^(?:in |for |with |to \w+ |from |by |on |as |despite |given |unlike )?(?:this|these|those|such|other)\b"
    rf"(?! {_THE_WORK})",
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
    rf"\b(?:this|these)\b(?! {_THE_WORK})",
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
    r"[^\w\s.,;:!?'\"‘’“”„«»()\[\]%‰&@/+=<>≤≥±×°$€£~∼≈–—−·®™^⁺-⁾₊-₎-]|[¼½¾þðÞˆˇ]|(?<![^\W_])_|\^(?!\(?[-−]?\d)"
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

_FIGURE = _any(
    r"\d ?(?:%|‰|per ?cent|Prozent|percentage|points?\b|-?fold|times\b|×|±)",
    r"(?<![\w=.-])(?<!= )\d+[.,]\d\d?\b(?![.-]\w)|\b[pr] ?[<=>≤]",
    r"\b(?:twice|doubled?|halved|tripled?|(?:two|three|four|five|six|ten)[ -]?(?:times|fold)|doppelt)\b",
    r"\b\d+ (?:out )?of (?:the )?\d|\bfrom \d+ to \d|\b\d+ (?:orders? of magnitude|vs\b|versus)|\borders of magnitude",
)
_AIM = _any(
    r"\b(?:aim|purpose|goal|objective)s? (?:of .{0,40})?(?:is|was|were|are) to\b",
    r"\b(?:aim(?:s|ed)?|sought|set out) to\b",
    r"\b(?:was|were) (?:examined|investigated|explored|studied|assessed|evaluated)\b",
    r"^(?:future|further) (?:work|research|studies)|^(?:in order )?to \w",
)
_LIMITATIONS = _any(
    r"\b(?:limitations?|weakness(?:es)?|caveats?|shortcomings?|threats to validity|limitationen|einschränkungen)\b"
)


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


def has_figure(sentence: str) -> bool:
    """Whether it says how much, as against naming a year, a model or a setting."""
    return bool(_FIGURE.search(sentence))


def states_aim(sentence: str) -> bool:
    """Such a sentence is the nearest of all to a question, and answers nothing."""
    return bool(_AIM.search(sentence))


def opens_limitations(sentence: str) -> bool:
    """As "Our study has several limitations." does. The sentences that follow state them, mostly without the word."""
    return names_limitations(sentence) and (is_own(sentence) or len(sentence.split()) < 2 * MIN_WORDS)


def names_limitations(text: str) -> bool:
    return bool(_LIMITATIONS.search(text))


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
