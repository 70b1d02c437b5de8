"""The English and German phrases that make a sentence a decision, each with its confidence."""

import re
from enum import IntEnum


class Genre(IntEnum):
    """The more a document is like minutes, the more phrases count. In a manual, "we chose" is only a remark."""

    PROSE = 0
    NOTES = 1
    MEETING = 2


_ADVERBS = r"(?:(?:all|also|have|had|has|now|then|therefore|finally|unanimously|jointly|ultimately) ){0,3}"
_WE = rf"we(?:'ve)? {_ADVERBS}"
_GROUP = rf"(?:team|board|committee|group|council|members|everyone|everybody|all|attendees|participants) {_ADVERBS}"
_THEY = rf"(?:it (?:was|has been|is) {_ADVERBS}|{_GROUP})"
_WIR = r"(?:wir haben|haben wir)\b.{0,160}?"
_GREMIUM = r"(?:vorstand|team|gremium|gruppe|runde|\w{0,30}(?:ausschuss|versammlung|rat|leitung|führung|kreis))"
_AGREED = r"\b(?:vereinbart|geeinigt|festgelegt|verständigt)"
_CUES = (
    (0.80, Genre.PROSE, rf"{_WE}decided\b(?! on\b)"),
    (0.80, Genre.PROSE, r"(?:the|our) (?:final )?decision (?:is|was) (?:made )?(?:to|that)"),
    (0.80, Genre.PROSE, rf"{_WIR}\b(?:beschlossen|entschieden)|wir (?:beschließen|entscheiden uns)"),
    (0.80, Genre.NOTES, rf"{_THEY}(?:decided|resolved (?:to|that)|voted (?:to|for))"),
    (0.80, Genre.NOTES, r"(?:wurden?|wird)\b.{0,160}?\bbeschlossen|es (?:wurde|wird)\b.{0,40}?\bentschieden"),
    (0.80, Genre.NOTES, r"beschlossen (?:wurde|wird)"),
    (0.80, Genre.NOTES, rf"{_GREMIUM} (?:beschließt|beschloss|entschied|entscheidet sich)"),
    (0.80, Genre.NOTES, rf"{_GREMIUM} hat\b.{{0,120}}?\b(?:beschlossen|entschieden)"),
    (0.75, Genre.PROSE, rf"{_WE}(?:decided on|agreed(?! with))"),
    (0.75, Genre.NOTES, rf"{_THEY}agreed(?! with)|^(?:decided|agreed) (?:to|on|that)"),
    (0.75, Genre.NOTES, rf"{_WIR}{_AGREED}|(?:es wurde|es wird|man hat)\b.{{0,160}}?{_AGREED}"),
    (0.75, Genre.NOTES, r"(?:einigten?|einigen|verständigten?) (?:sich|uns)"),
    (0.80, Genre.MEETING, r"^resolved,? (?:to|that)"),
    (0.75, Genre.MEETING, rf"decided (?:to|on|that|against|not to)|{_GROUP}(?:approved|adopted)"),
    (0.75, Genre.MEETING, r"motion\b.{10,200}\b(?:carried|passed)|beschließt"),
    (0.75, Genre.MEETING, r"(?<!\bzu )beschließen(?! (?:zu|k[aö]nn|soll|m[uü]ss|lassen|w[eiou]|d[aü]rf)\w*|\.?$)"),
    (0.75, Genre.MEETING, r"(?:accepted|approved|adopted|agreed) unanimously,? (?:that|to)"),
    (0.75, Genre.MEETING, r"(?:einstimmig|mehrheitlich) (?:angenommen|beschlossen|genehmigt)"),
    (0.70, Genre.NOTES, rf"{_WE}(?:chose|chosen|opted|settled on)"),
    (0.70, Genre.NOTES, r"we(?: will|'ll) use\b.{1,120}\bfor|we(?: will|'ll| are|'re) go(?:ing)? with"),
    (0.70, Genre.NOTES, r"wir (?:setzen|nutzen|verwenden) (?:künftig|zukünftig|ab)"),
    (0.60, Genre.NOTES, r"going forward|from now on|ab sofort|von nun an|ab jetzt"),
    (0.60, Genre.MEETING, r"künftig|zukünftig"),
)
_PATTERNS = [(confidence, least, re.compile(rf"\b(?:{pattern})\b")) for confidence, least, pattern in _CUES]
_IN_PROSE = ("deci", "agree", "beschl", "entsch")
_IN_NOTES = (
    *(*_IN_PROSE, "resol", "voted", "chose", "opted", "settled", "ll use", "go with", "going", "now on"),
    *("vereinbar", "einig", "festge", "verständigt", "künftig", "ab sofort", "nun an", "ab jetzt", "wir "),
)
_IN_MEETING = (*_IN_NOTES, "approved", "adopted", "motion", "unanim", "einstimmig", "mehrheitl")
CUE_WORDS = {Genre.PROSE: _IN_PROSE, Genre.NOTES: _IN_NOTES, Genre.MEETING: _IN_MEETING}
"""One of these is in each cue that counts in the genre."""
_UNREAL = re.compile(
    r"\b(?:if|unless|until|once|whether|when|suppose|nobody|no one|not|never|wenn|falls|ob|sobald)\b[^,;:]*$"
)
_DENIED = re.compile(
    r"\b(?:noch nicht|nichts|noch kein\w*|nicht (?:beschlossen|entschieden|vereinbart|geeinigt|festgelegt)"
    r"|decided nothing|(?:agreed|decided) on nothing)\b"
)
_MAX_SENTENCE_LENGTH = 1200


def may_hold_cue(text: str, genre: Genre) -> bool:
    """A quick look, which spares most paragraphs being cut into sentences."""
    return any(map(text.lower().replace("\n", " ").__contains__, CUE_WORDS[genre]))


def confidence_of(sentence: str, genre: Genre) -> float:
    """0 unless the sentence reports a decision. A question, a condition or a denial does not."""
    sentence = " ".join(sentence.lower().replace("’", "'").replace("*", "").split())
    if len(sentence) > _MAX_SENTENCE_LENGTH or sentence.endswith("?") or _DENIED.search(sentence):
        return 0
    for confidence, least, pattern in _PATTERNS:
        if genre >= least and (cue := pattern.search(sentence)) and not _UNREAL.search(sentence[: cue.start()]):
            return confidence
    return 0
