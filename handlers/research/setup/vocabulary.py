"""Words that every field uses when it asks a question, and the commonest synonyms and spellings."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.casefold().split())


def _verbs(text: str) -> set[str]:
    stems = [(verb, verb.removesuffix("e")) for verb in text.split()]
    return {form for verb, stem in stems for form in (verb, f"{verb}s", f"{stem}ed", f"{stem}ing")}


FILLER_WORDS = _words("""
    across against along among amongst another around based best better beyond concerning currently despite due
    either especially even ever every extent few following given good greater high higher known large-scale less like
    likely low lower made main mainly make makes making may might must new often one ones out over particularly per
    really recent recently regarding since still terms today toward towards two under up upon versus via vs way ways
    well whether within without worse yet current existing different various key possible potential common important
    association associations associated relationship relationships relation related link links linked role roles
    effect effects effective effectiveness efficacy impact impacts influence factors factor benefits challenges
    comparison difference differences differ differs outcome outcomes evidence literature research studies study
    approaches approach methods strategies implications consequences characteristics aspects
    relevant appropriate suitable useful accurate accurately reliably effectively exposure exposed limits determines
    work works use uses used tested help helps lead leads move moves exist exists play plays cause causes change changes
    apply applies applied say says tell tells get gets look looks increase increases increased predict predicts
    support supports shape shapes drive drives perform performs explain explains prevent prevents
    auswirkung auswirkungen einfluss wirkung wirkt wirken beeinflusst beeinflussen verbessert verbessern rolle spielt
    spielen zusammenhang zwischen inwiefern inwieweit unterscheiden ermöglichen ermöglicht führt führen lässt lassen
    faktoren gegenüber ohne unter sowie bzw besteht bestehen eingesetzt genutzt hilft helfen
""") | _verbs("affect improve compare reduce enhance contribute enable influence decrease relate achieve ensure use")

BROAD_WORDS = _words("""
    adults adult people patients humans individuals safety performance quality practice practices results systems
    organizations organisations companies firms treatment management development context countries data time years
    documents papers information tasks problems cases settings users interventions risk risks levels rates accuracy
    adoption implementation prevalence experiences perceptions barriers scale health unternehmen menschen
""")
"""Too broad to be required of a paper, though they still count in the ranking."""

CLASS_WORDS = _words("drugs medications agents models systems techniques algorithms programmes programs tools devices")
"""They only say what kind of thing the word before them names, and papers often do without them."""

ASKING_WORDS = _words("how what which why when where who")
AUXILIARIES = _words("do does did can could will would should may might must")
DETERMINERS = _words("a an the their its his her our this these those such each any")
PREPOSITIONS = _words("""
    of in on at by for with without from to into among between during after before under over through against across
    about when while than
""")
PARTICIPLES = _words("developing emerging growing ageing aging working living breeding flowering nesting moving")
"""They mostly describe the noun that follows them."""
COMPARING_WORDS = _words("compare compares compared comparison versus vs than outperform outperforms differ differs")

SYNONYMS = [
    row.strip().split("|")
    for row in """
    artificial intelligence|AI
    large language models|LLM|LLMs
    natural language processing|NLP
    machine learning|statistical learning
    deep learning|deep neural networks
    retrieval-augmented generation|RAG
    virtual reality|VR
    internet of things|IoT
    autonomous vehicles|self-driving cars|automated driving
    electric vehicles|electric cars
    cybersecurity|cyber security|information security
    social media|social networking sites
    remote work|telework|working from home|telecommuting
    small and medium-sized enterprises|SME|SMEs
    corporate social responsibility|CSR
    employees|workers
    wages|earnings
    climate change|global warming
    greenhouse gas emissions|carbon emissions|CO2 emissions
    higher education|university|college
    online learning|e-learning|distance learning
    academic performance|academic achievement
    children|child|paediatric
    adolescents|teenagers|youth
    older adults|elderly|older people
    physicians|doctors|clinicians
    healthcare professionals|health professionals|clinicians|physicians|nurses
    randomized controlled trial|RCT
    cognitive behavioral therapy|CBT
    physical activity|exercise
    well-being|wellbeing
    depression|depressive symptoms
    cancer|neoplasm|tumor
    heart attack|myocardial infarction
    hypertension|high blood pressure
    type 2 diabetes|T2DM
    covid-19|SARS-CoV-2
    telemedicine|telehealth
    electronic health records|electronic medical records|EHR
    antibiotic resistance|antimicrobial resistance
    adverse events|side effects|adverse effects
    """.strip().splitlines()
]

_SPELLINGS = _words("""
    behaviour/behavior labour/labor colour/color tumour/tumor neighbour/neighbor isation/ization randomised/randomized
    personalised/personalized paediatric/pediatric anaemia/anemia anaesthe/anesthe haemo/hemo ischaemi/ischemi
    leukaemia/leukemia oestrogen/estrogen modelling/modeling counselling/counseling fibre/fiber defence/defense
""")
SPELLINGS = [tuple(pair.split("/")) for pair in sorted(_SPELLINGS)]
