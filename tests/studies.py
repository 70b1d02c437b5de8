"""Invented studies for the evidence table. Each also speaks of other studies, with figures and countries of theirs."""

from pdf_maker import make_pdf
from scholarly import Work

HEDGES = Work(1, "Wild bees in the hedgerows of upland farms", "Hedgerows sheltered more wild bees than open farmland.")
SURVEY = Work(2, "Why farmers keep hedgerows for wild bees", family="Brackett")
SURVEY.abstract = "We interviewed 31 farmers in Portugal about hedgerows and wild bees on their farmland."
REVIEW = Work(3, "Hedgerows and wild bees on farmland: an essay", family="Tolliver")
REVIEW.abstract = "This essay asks what hedgerows mean for wild bees on farmland."

SAMPLE = "A total of 48 farms took part in the study."
PLACE = "The study was conducted in the uplands of Slovenia."
LIMITATION = "We sampled in only one summer, so our findings may not generalise to other years."
TRAPS = "Bees were caught in yellow pan traps that stood for two days."
FUNDING = "This work was funded by the Imaginary Meadow Trust."


def _pdf(work, *pages):
    head = f"# {work.title}\n\n{work.given} {work.family}\n\ndoi:{work.doi}\n\n# Abstract\n\n{work.abstract}"
    related = (
        "# 1 Introduction\n\nWild bees on farmland have declined, and hedgerows may give them food and shelter.\n\n"
        "# 2 Related work\n\nMarlow et al. (2011) studied hedgerows in Canada. A total of 900 farms were included in "
        "that survey, which was conducted in Canada."
    )
    cited = "# References\n\nMarlow, P. (2011). A study of 900 farms conducted in Canada. Invented Ecology, 3, 1-9."
    return make_pdf([f"{head}\n\n{related}", *pages, cited])


def hedges_pdf(sample=SAMPLE):
    methods = f"# 3 Methods\n\n{PLACE} {sample} {TRAPS} The traps were bought from a dealer (Fangwerk, Ulm, Germany)."
    results = "# 4 Results\n\nWe found that hedgerows on farmland held 40% more wild bees than open field margins."
    discussion = f"# 5 Discussion\n\nOur study has several limitations. {LIMITATION}\n\n# Funding\n\n{FUNDING}"
    return _pdf(HEDGES, f"{methods}\n\n{results}", discussion)


def essay_pdf():
    return _pdf(REVIEW, "# 3 Discussion\n\nWe argue that hedgerows on farmland matter to wild bees in several ways.")


def files():
    """Of a run with two PDFs, and one paper that has only its abstract."""
    records = "".join(work.ris() for work in (HEDGES, SURVEY, REVIEW))
    return {"imports/a.ris": records, "downloads/hedges.pdf": hedges_pdf(), "downloads/essay.pdf": essay_pdf()}
