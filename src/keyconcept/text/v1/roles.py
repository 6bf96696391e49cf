"""Where in a phrase a token may stand. The word lists are model-written."""

import regex

from keyconcept.text.codes import UNSPACED_LANGUAGES
from keyconcept.text.language import Language
from keyconcept.text.roles import CONTENT, ENDS, JOINS, STANDS_ALONE, WORD
from keyconcept.text.tokens import POSSESSIVES, UNSPACED

_LONGEST_WORD = 60

_CONNECTORS = frozenset("of and for in on to the by with from at per a an as or".split())
STOP_WORDS = _CONNECTORS | frozenset(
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
    """.split()
)
_ACRONYMS_LIKE_STOP_WORDS = frozenset({"US", "IT", "WHO"})
_CONTRACTION = regex.compile(r"(?:n['’]t|['’](?:re|ve|ll|d|m))$")
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def word_role(form: str, language: Language) -> int:
    if (
        language.is_english
        and form.isascii()
        and form.isalpha()
        and 1 < len(form) < 30
        and form.lower() not in STOP_WORDS
    ):
        return CONTENT  # most words
    if form in POSSESSIVES or form == "&":
        return WORD | JOINS
    if not form[:1].isalnum() or len(form) > _LONGEST_WORD:
        return 0
    # In capitals, a function word is more likely an acronym.
    if language.has_word_lists and not (len(form) > 1 and form.isupper() and form.isascii()):
        listed, word = language.function_words, form.lower().replace("’", "'")
        if word in listed.all:
            return WORD | JOINS if word in listed.links or (listed.links and word in listed.determiners) else WORD
    if _UNSPACED.match(form):
        # Without a word breaker these tokens are single characters, not words.
        return CONTENT if language.code in UNSPACED_LANGUAGES else 0
    if not any(map(str.isalpha, form)) or form in ("A", "I"):
        return WORD | JOINS | ENDS  # Apollo 11, vitamin A
    lower = form.lower()
    if language.is_english and form not in _ACRONYMS_LIKE_STOP_WORDS:
        if lower in _CONNECTORS:
            return WORD | JOINS
        if lower in STOP_WORDS or _CONTRACTION.search(lower):
            return WORD
    return CONTENT & ~STANDS_ALONE if len(form) == 1 else CONTENT
