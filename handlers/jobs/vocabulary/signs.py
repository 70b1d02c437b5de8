"""Turns of phrase that hint at what a line is. None decides alone: the labeller has learnt what each is worth."""

from .words import pattern

ABILITY = pattern(
    r"""experience[d ]|knowledge|degree|\bskills?\b|ability|able to|proficien|familiar|fluen|understanding of
|years|you have|you are|you['’](?:re|ve)|you can|you know|certif|qualifi|diploma|\byrs\b|^(?:hold|have|has|be|possess)\b
|required\b|\d jahre|abschluss|^lehre als|\babitur|mittlere reife|\bnoten\b|affinität|teamgeist|they (?:are|have
|can)|background in|passion|comfortable|confident|licen[cs]e|willing|track record|erfahrung|kenntnis|abgeschlossen
|studium|ausbildung (?:als|zu|i[mn])|fähigkeit|bereitschaft|führerschein|umgang mit|du (?:hast|bist|bringst|kannst
|sprichst)|sie (?:haben|sind|verfügen|besitzen|bringen)|arbeitsweise|verständnis|freude an|spaß an|interesse an|deutsch
|englisch|zuverlässig|belastbar"""
)
DEMAND = pattern(
    r"""you(?: should| must| will| would|['’]ll)?(?: also)? (?:have|need|bring|hold|know)|\bmust\b|\bshould\b
|(?:is|are) (?:\w+ )?(?:required|essential|needed|necessary|mandatory|vital|expected)|\brequires?\b
|we (?:\w+ )?(?:expect|ask|insist)|(?:candidates?|applicants?) (?:will|has|need)|years['’]? (?:of|in)\s
|(?:someone|somebody|person) (?:with|who)|jemande?n?,? (?:de[rm]|die|mit)\b|at least|mindestens
|(?:du|sie) (?:hast|haben|verfüg|bring|brauch|benötig|sollte|besitz|beherrsch|kenn)
|(?:hast|haben|verfüg|bring|brauch|benötig|sollte|besitz|beherrsch|kenn)\w* (?:du|sie)\b(?! fragen)|\bm[uü]ss(?:t|en)?\b
|voraus|erforderlich|zwingend|pflicht\b|unbedingt|unerlässlich|wir erwarten|erwarten wir|^ohne .* nicht|mitbringen"""
)
OFFER = pattern(
    r"""salary|vacation|holiday|\bpto\b|paid |insurance|pension|401|equity|bonus|flexible (?:work|hours)
|discount|\bfree |\bgym\b|parental|competitive|we (?:offer|pay)|provided|allowance|urlaub|vergütung|gehalt
|altersvorsorge|rabatt|zuschuss|flexible arbeitszeit|gleitzeit|home-?office|jobrad|kostenlos|weiterbildungs
|hierarchien|ferien|tarif|weihnachtsgeld|leasing|days off|unbefristet|arbeitsplatz|prämie|einarbeitung
|wir (?:bieten|zahlen)|bieten wir|erhältst|bekommst|betriebsklima|[$£€]"""
)
DUTY = pattern(
    r"""\byou(?:['’]ll|['’]d| will| would)\b(?! (?:also )?(?:like|have|need|get|receive|enjoy|find|know|hold|bring))
|responsible for|this includes|involves|verantwortlich|zuständig|aufgaben|umfasst|kümmer\w+ (?:du|sie)
|^(?:\w+e )?(?!erfahrung|ausbildung|vergütung)(?:\w+(?:ung|ation|ieren)|\w*pflege|\w*analyse|\w*arbeit|\w*hilfe|aufbau
|betrieb|konzeption|montage|kontrolle)(?:,| und| von| de[rs]| bei| mit| eine| unsere)|^\w+en (?:von|de[rs]|unsere[rs])\s
|^(?:du|sie) (?!ha|bist|sind|bring|verfüg|such|brauch|benötig|sollt|erh[aä]lt|bekomm|möcht|will|woll|k[aeö]nn|spr|m[uü]s
|besitz|beherrsch)|\w (?-i:[a-zäöü]+ieren|\w*(?:stellen|führen|arbeiten|leiten|setzen)|schreiben|beraten|betreuen|planen
|prüfen|pflegen|entwickeln|gestalten|unterstützen)\.?$"""
)
APPLYING = pattern(
    r"""bewerb(?:ung|en)|bewirb|wir freuen|schwerbehindert|\bapply\b|your (?:application|cv|resume)|equal opportunit
|interview|sind sie interessiert|interesse geweckt"""
)
WAIVER = pattern(
    r"""(?:\bnot|n['’]t|\bno) (?:\w+ly )?(?:need|require|expect|ask for|have to|care|matter)\b
|(?:\bnot|n['’]t) (?:\w+ly |an? )?(?:required|needed|necessary|essential|must|mandatory|requirement|important|expected)
|\bno (?:[\w/-]+ ){1,5}(?:required|needed|necessary)|don['’]t worry|\bno (?:\w+ )?experience\b
|training (?:\w+ ){0,3}(?:given|provided|offered|available)|(?:\bwe|\bwill|\bcan|['’]ll) (?:train|teach)\b
|(?:brauch|benötig|erwart|verlang|m[uü]ss)\w* (?:(?!und\b|aber\b)[\w-]+ ){0,4}(?:nicht(?! nur)|kein\w*)\b
|nicht (?:\w+ )?(?:erforderlich|nötig|notwendig|benötigt|vorausgesetzt|zwingend|voraus)
|\bkein\w* (?:[\w-]+ ){0,3}(?:muss|bedingung|voraussetzung|pflicht|nötig|notwendig|erforderlich)|auch ohne|uns egal
|(?:lernen|arbeiten) (?:wir )?(?:dich|sie) (?:\w+ )?(?:an|ein)\b|bringen (?:wir )?(?:es |das )?(?:dir|ihnen) bei
|(?:quer|berufs|wieder)(?:einst|anfäng)\S* .{0,40}willkommen"""
)
CREDENTIAL = pattern(
    r"""licen[cs]|certif|\bcerts?\b|\bcards?\b|\btickets?\b|regist(?:ered|ration)|\bpermit|endorsement|accredit
|first aid|clearance|\bexp(?:\.|ire|iry)|lapsed|renewed|\bvalid\b|zertifi|schein(?:e|s)?\b|fahrerlaubnis|erste.hilfe
|ausweis|nachweis|berechtigung|belehrung|sachkunde|(?:weiter|fort)bildung|lehrgang|kurs\b|gültig|abgelaufen
|\bkl(?:asse|\.) [A-D]"""
)
FIRST_PERSON = pattern(r"\b(?:(?-i:I|i(?= [a-z]))|my|ich|mein\w*)\b")
WE = pattern(r"\b(?:we|our|wir|unser\w*)\b")
PAST_DEED = pattern(r"^(?:[a-z]+ed|built|led|ran|wrote|kept|took|made|drove|taught|won|cut|set|did) |\bge\w+t\.?$")
