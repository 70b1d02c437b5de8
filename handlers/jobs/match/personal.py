"""Requirements that no CV can show: personal qualities, and circumstances such as hours or lifting."""

from typing import TYPE_CHECKING

from ..common.similarity import Similarities
from ..vocabulary.terms import tools_in
from ..vocabulary.words import pattern
from .requirement import Requirement
from .wording import names_in

if TYPE_CHECKING:
    import numpy as np

NEAREST = 3
MIN_MARGIN, MIN_MARGIN_WITH_CUE = 0.06, -0.12
"""By how much the mean cosine of the nearest qualities must exceed that of the nearest abilities."""

_QUALITIES = """A team player who gets on with everyone|Friendly, polite and approachable|Reliable, honest and punctual
Excellent communication skills|Great attention to detail|Organised and good at managing your time
Calm and resilient under pressure|Self-motivated and able to work on your own|Patient, kind and caring
Enthusiastic, with a positive attitude|Curious and eager to learn|A creative problem solver|Smart and well presented
Passionate about what we do|Committed to our values|Discreet and trustworthy|Confident and persuasive
Flexible and adaptable|You take responsibility and get things done|An analytical and structured way of thinking
You enjoy working with people|Willing to work shifts, nights and weekends|Available to start at once
Willing to travel and stay away|Physically fit and able to lift heavy loads|Able to stand for long periods
Happy to work outdoors in all weathers|You have the right to work in this country|At least 18 years old
Able to pass a background check and drug test|You live near our site|A good head for heights"""
_ABILITIES = """Experience in a similar role|You have worked in this industry before|Customer service experience
You can use the usual software|You can operate and maintain machinery|You hold a professional qualification
Knowledge of the relevant laws and standards|You can read technical drawings|Experience of managing a team
You have managed accounts and budgets|You can write reports and keep records|Experience in caring for patients
You have taught or trained others|Skilled with hand and power tools|Experience of selling to businesses
You can analyse data and present the results|Experience in planning projects|Knowledge of health and safety rules
You can diagnose and repair faults|Experience of cash handling|You have prepared food in a kitchen
Experience of stock control and deliveries|You can design and build software|Experience of working with children
You have handled complaints and enquiries|Experience of organising appointments and diaries|You can drive a vehicle"""
_EXAMPLES = [text.replace("\n", "|").split("|") for text in (_QUALITIES, _ABILITIES)]
_CUE = pattern(
    r"""team(?:player|fähig|geist|work| player)|kommunika|communicat|interpersonal|motiv|passion|leidenschaft
|begeister|enthusias|curio|neugier|freude|spaß|\bgerne?\b|enjoy|happy to|\blove|interess|\binterest|initiative
|engagement|selbst(?:st)?ändig|eigen(?:ständig|verantwort)|independent|self-|zuverlässig|reliab|belastbar|flexib
|sorgf[aä]lt|detail|denk|thinking|mindset|attitude|manner\b|empath|einfühl|freundlich|friendly|auftreten
|arbeitsweise|bereitschaft|\bbereit\b|willing|eager|keen|organi[sz]ed|proactive|to learn|persönlich|fast-paced
|pressure|availab|citizen|right to work|orientiert|bewusst|fähigkeit\b|vermögen|geschick|(?:able to|ability to
|can) (?:lift|carry|stand|work)|geduld|patient\b|humou?r"""
)
_EXPERIENCE = pattern(r"erfahrung|experience|kenntnis|knowledge|proficien")


def personal_among(requirements: list[Requirement], similarities: Similarities) -> set[Requirement]:
    possible = [
        each
        for each in requirements
        if not (
            each.qualification
            or each.years
            or _EXPERIENCE.search(each.text)
            or tools_in(each.text)
            or names_in(each.text)
        )
    ]
    cosines = (
        similarities([each.subject or each.text for each in possible], [*_EXAMPLES[0], *_EXAMPLES[1]])
        if possible
        else None
    )
    if cosines is None:
        return {each for each in possible if _CUE.search(each.text)}
    margins = _nearness(cosines[:, : len(_EXAMPLES[0])]) - _nearness(cosines[:, len(_EXAMPLES[0]) :])
    return {
        each
        for each, margin in zip(possible, margins, strict=True)
        if margin > (MIN_MARGIN_WITH_CUE if _CUE.search(each.text) else MIN_MARGIN)
    }


def _nearness(cosines: "np.ndarray") -> "np.ndarray":
    ordered = cosines.copy()
    ordered.sort(axis=1)
    return ordered[:, -NEAREST:].mean(axis=1)
