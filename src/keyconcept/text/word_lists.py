"""Words that the rules for tokens and roles name. The lists are model-written."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# The function words that may stand inside an English phrase.
CONNECTORS = word_set("of and for in on to the by with from at per a an as or")
_OTHER_FUNCTION_WORDS = word_set(
    """
    about above across after again against along already also although always am among another any anyone anything
    are around be became because become becomes been before behind being below beside besides between beyond both
    but cannot could did do does doing done during each e.g. either else enough especially et etc ever every
    everyone everything except few further furthermore had has have having he hence her here hers herself him
    himself his how however i i.e. if indeed instead into is it its itself just many me merely might moreover much
    must my myself namely neither never nevertheless no nobody none nor not nothing now off often once only onto
    other others otherwise our ours ourselves out over perhaps quite rather really respectively same several shall
    she should since so some someone something sometimes such than that their theirs them themselves then there
    thereby therefore these they this those though through throughout thus too toward towards under unless until up
    upon us usually various versus very via vs was we were what whatever when whenever where whereas whether which
    while who whom whose why within without would yes yet you your yours yourself
    """
)
# As people type them in haste. Those that are also words (`ill`, `id`, `well`) are left out.
_CONTRACTIONS = word_set(
    """
    im ive youre youve youll youd hes shes itll weve theyre theyve theyll theyd thats thatll whats whos wheres theres
    heres hows dont doesnt didnt cant wont isnt arent wasnt werent hasnt havent hadnt couldnt shouldnt wouldnt mustnt
    neednt aint couldve shouldve wouldve yall y'all c'mon
    """
)
_CHAT = word_set(
    """
    ok okay alright yeah yea yep yup nope nah hey gonna wanna gotta kinda sorta dunno lemme gimme outta coulda shoulda
    woulda cuz coz tho lol lmao omg btw imo imho tbh idk afaik iirc fwiw fyi pls plz thx basically actually literally
    honestly obviously anyway anyways maybe anybody somebody everybody
    """
)
_SCHOLARLY = word_set("e.g i.e eg ie cf viz ibid")
STOP_WORDS = CONNECTORS | _OTHER_FUNCTION_WORDS | _CONTRACTIONS | _CHAT | _SCHOLARLY
# Sounds of hesitation, with no letter doubled: `ummm` is looked up as `um`.
HESITATIONS = word_set("um uh uhm er erm eh ah oh hm mhm m-hm uh-huh uh-oh huh ugh wow whoa haha hahaha hehe")
# Those of other languages. `um` and `er` are words in several.
FOREIGN_HESITATIONS = word_set("äh ähm öhm euh heu eh ehm uh uhm hm mhm ouais bah naja э э-э эм")
# In capitals, among lower-case text, these are names.
NAMES_LIKE_STOP_WORDS = word_set("US IT WHO IM IE IMO CF EG HES HEY IVE NAH PLS THX YEA COZ")

# A bare name with one of these endings is a web address, and with one of the next a file that is only pointed at.
DOMAINS = word_set(
    """
    com org net edu gov mil int info biz xyz co uk de fr es nl ru cn jp br au ca ch eu se dk fi cz nz kr pt mx za tv ly
    """
)
DOCUMENT_SUFFIXES = word_set(
    """
    csv tsv xls xlsx ods doc docx odt rtf ppt pptx pdf epub png jpg jpeg gif svg webp heic tif tiff bmp mp3 mp4 wav mov
    avi mkv zip tar gz tgz bz2 xz rar dat bak tmp htm html
    """
)
# Products, packages and well-known files have these: `Socket.IO`, `Web3.py`, `package.json`.
NAME_SUFFIXES = word_set(
    """
    js mjs jsx ts tsx py rb rs jl sh php css scss json yaml yml toml xml ini cfg conf txt md rst tex bib sql exe dll jar
    cpp hpp java ipynb io ai fm
    """
)
METALS = word_set(
    """
    iron copper cobalt nickel manganese chromium lead tin mercury gold silver platinum palladium titanium vanadium
    cerium uranium ruthenium zinc
    """
)
# A letter after one of these is no initial: `Vitamin D. Calcium ...`
LETTERED_NOUNS = word_set(
    """
    vitamin hepatitis influenza plan type class group grade series model part phase stage option appendix annex exhibit
    schedule section figure table building block room team war objective case level zone form unit category
    """
)
