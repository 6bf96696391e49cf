"""The ways to define a term in English, and how surely each does. Patterns and strengths are model-written.

A pattern reads the lower-case tokens before and after a mention, each with a space after it. `^` and `$` are the
ends of the sentence.
"""

import re
from functools import cache

import regex

Pattern = tuple[float, str, str]  # its strength, what comes before, and what comes after
# Most mentions are spared the patterns. One that fits any has, articles aside, a naming word before it or
# `call` shortly before; or it opens a clause and no dead end follows; or a mark follows.
NAMING_WORDS = frozenset(
    "calls called so-called termed dubbed named nicknamed name as be have term word define defines".split()
)
CLAUSE_WORDS = frozenset("and but while whereas that so now or then okay".split())
DEAD_ENDS = frozenset(". ; and in on to with by from that have has was were will".split())
# These are no part of the term that they stand beside, whatever the tagger thinks.
CLUES_BESIDE_A_TERM = NAMING_WORDS | frozenset("call refers refer means denotes occurs describes involves".split())
MARKS = frozenset(",—(:”")
ARTICLES_AND_QUOTES = frozenset("a an the its their \" “ ” ' ‘ ’ « » „".split())

# `This is called osmosis` means nothing without the sentence before it.

_QUOTE = r"""(?:["“”'‘’«»„] )?"""
_ARTICLE = rf"{_QUOTE}(?:(?:a|an|the|its|their) )?{_QUOTE}"
_OPENS_CLAUSE = (
    r"(?:^(?:\W |\d+ )*|(?:[,;:—]|(?<= )while|\b(?:and|but|whereas|"
    r"(?:note|recall|say|remember) that|so|now|or|then|okay)) )"
)
_SUBJECT = rf"{_OPENS_CLAUSE}(?:the (?:term|word) )?{_QUOTE}(?:(?:a|an|the) )?{_QUOTE}"
# What may stand between a subject and its verb: an acronym, a symbol, another name, `in contrast`.
_ASIDE = (
    rf"{_QUOTE}(?:\( [^()]*\) |(?:[^\W\daio]\d?|[^\W\d][^\W\daeiouy](?<!by)|\S+_\S+) |or (?:\w\S* ){{1,3}}?"
    r"|(?:function|method|statement|operator) |in (?:\w+ )(?=is |are )"
    r"|, which (?:[^\s,]+ ){1,16}, "
    r"|, (?:or|also|sometimes|often|commonly|such as|like|abbreviated|denoted|in|on|by|however|then|for|conversely) "
    r"(?:[^\s,]+ ){0,10}, |(?:of|for|between) (?:a|an|the|two|any) (?:\w\S* ){1,4}?){0,2}"
)
_NAMING = (
    r"(?:called|termed|dubbed|known as|referred to(?: \w+ly)? as|named|said to (?:be|have)|"
    r"what (?:\w+ ){1,2}calls?|which \w+ calls?|the \w* ?name|"
    r"\bcall (?:this|these|it|them)(?: \S+)?) "
)
# `We call a firm without rivals a monopoly.` The name comes last.
_NAMING_AFAR = (
    r"\b(?:(?<!(?:may|can|to|will) )call (?:\S+ ){1,20}(?:an?|the|,|\w+s)|"
    r"(?:refers? to|defines?) (?:\S+ ){1,20}(?:as|to be)) "
)
# Words that rate or compare a subject, where a definition would give its class.
_OPINION = (
    r"(?:very|fairly|rather|most|more|less|key|important|good|great|major|main|common|useful|essential|same|only|"
    r"best|first|serious|critical|crucial|significant|popular|powerful|little|lot|example|result|subject|focus|reason|"
    r"case|way|perfect|necessary|nothing|something|\w+est|another|different|similar|likely|\w+er (?:\S+ ){0,3}than|"
    r"responsible|few|big|large(?!-)|huge|vital|central|fundamental|primary|excellent|interesting|\d\S*)\b"
)
_NO_NOUN = (
    r"(?:\w+(?:ly|ed)|not|also|often|in|on|at|of|to|for|by|with|from|so|as|all|both|now|still|then|thus|very|more|less|"
    r"able|found|shown|given|seen|known|made|there|being|about|using|always|never|among|much|just|too|quite|\W)\s"
)
_EXPLAINS = (
    r"(?:(?:simply|generally|typically|usually|often|then) )?"
    r"(?:refers to(?! (?:this|these|it|them) .*as )|refer to(?!.* as )|means|denotes|"
    r"(?:is|are|(?:can|may) be) (?:\w+ly |often )?(?:defined (?!for|in|on|using)\S+|"
    r"described as|thought of as|understood as|characterized)|"
    r"(?:occurs?|happens?|arises?|exists?|results?|forms?|takes place) (?:\w+ )?(?:when|whenever|where|if)|"
    r"(?:is|are) (?:\w+ly |formed |produced |created |achieved |reached |obtained )?(?:when|whenever|where|if)|"
    r"(?:states?|holds?|says|asserts?|argues|posits|proposes) that|stands for) "
)
_DESCRIBES = (
    r"(?:describes?|involves?|consists? of|measures?|represents?|comprises?|encompass(?:es)?|"
    r"occurs|is concerned with|is viewed as|"
    r"focus(?:es)? on|examines|"
    r"studies|specifies|determines|(?:shows?|gives?) the (?:relationship|\w+ of)|deals? with|looks at|"
    r"converts?|returns (?:an?|the)|entails|(?:is|are) (?:used (?:to|for|when)|made|composed|formed|"
    r"based|calculated|produced|created (?:by|when)|caused|designed)) "
)
_THEN_TEXT = r"(?:[^\s,.()]+ ){3}"
_NO_LIST = r"(?!(?:[^\s,]+ ){1,7}, (?:and|the|an?) )"
_BRACKETS = rf"{_QUOTE}(?:\( [^()]*\) )?"
# In `For a spring, the force is`, the comma ends an opening phrase and begins no explanation.
_NO_OPENING_PHRASE = (
    r"(?<!(?:^|[,;] |\band |\bbut |\bthat )(?:in|for|according|of|excluding|even|the (?:more|less|\w+er)|"
    r"when|if|as|during|with|under|after|before|because|while|although|to|on|at|by|from|since|given|"
    r"like|unlike|without|once|\w+ing) [^,]*)"
)
_QUALIFIES = r"(?:that|which|who|whose|of|with|without|where|in which|\w+ed (?:by|to|in|for)) "
_WHICH_IS = (
    rf"(?:which (?:is (?:a|an|the|when)|are (?!{_NO_NOUN})\S+|means|refers|states|occurs when|describes|involves|"
    r"measures)|meaning|defined|that is|i\.e\.|in which|whereby|wherein) "
)
# A gloss needs no article: `clades, groups of organisms that share an ancestor`.
_BARE_GLOSS = (
    rf"(?!{_NO_NOUN}|(?:and|or|but|which|who|that|it|they|we|you|there|this|these|such|while|when|if|is|are|\w+ing) )"
    r"(?!an? |the |one )(?:(?!and |or )\w\S* ){1,3}(?:that|who|in which) "
)

# Strength, what comes before, what comes after.
# Strongest first.
_PATTERNS: tuple[Pattern, ...] = (
    (0.95, r"\bdefines? " + _ARTICLE, rf"{_ASIDE}(?:as|to be) "),
    (0.95, _SUBJECT, _ASIDE + _EXPLAINS),
    (0.90, r"\bwe (?:\w+ ){0,2}define " + _ARTICLE, rf"{_ASIDE}(?:to|so that|by) "),
    (0.90, r"\b(?:term|word) " + _QUOTE, rf"{_ASIDE}(?:to (?:describe|refer|mean)|is used|for) "),
    (0.90, _NAMING + _ARTICLE, "(?!['’]s |of (?!an? )|and \\w+ of )"),
    (0.90, _NAMING_AFAR + _ARTICLE, rf"{_BRACKETS}(?:[.,;—] |because |or )"),
    (0.85, _SUBJECT, rf"{_ASIDE}(?:is|are) (?:a|an|the|any|those|one|how|what) (?!{_OPINION}|of )(?:\S+ ){{4}}"),
    (0.75, _SUBJECT, rf"{_ASIDE}(?:is|are) (?!{_NO_NOUN}|{_OPINION}|an? |the |one )(?:\S+ ){{1,5}}{_QUALIFIES}"),
    (0.80, r"\b(?:is|are) defined (?:as|to be) (?:an?|the) ", rf"{_BRACKETS}[.,:] "),
    (0.75, _SUBJECT, rf"{_ASIDE}are \w+ed (?:\w+ )?\w+s (?:that|which|who|where|in which) "),
    (0.70, "", rf"{_BRACKETS}[,—(] {_WHICH_IS}"),
    (0.65, _SUBJECT, rf"{_QUOTE}, (?:also|sometimes|often|commonly) (?:called|known|referred) "),
    (0.65, _NO_OPENING_PHRASE, rf"{_BRACKETS}[,—] (?:or )?(?:a|an|the) {_NO_LIST}{_THEN_TEXT}"),
    (0.60, _SUBJECT, _ASIDE + _DESCRIBES),
    (0.60, _NO_OPENING_PHRASE, rf"{_BRACKETS}[,—] {_BARE_GLOSS}"),
    (0.60, r"^(?:\W )*" + _ARTICLE, rf"{_ASIDE}[:—–] (?:\w\S* ){{3}}"),
    (0.60, r"(?<!,[^,]*), or " + _ARTICLE, rf"{_QUOTE}[,.)] "),
    (0.60, r"\b(?:is|are) " + _ARTICLE, rf"{_BRACKETS}[,—:] (?:where|or|a|an|the) {_NO_LIST}"),
)  # fmt: skip


def clue_strength(before: str, after: str, weakest: float) -> float:
    """0 unless a pattern of at least the `weakest` strength fits."""
    fits = {"": True}
    for strength, lead_in, sequel in _PATTERNS:
        if strength < weakest:
            break
        if lead_in not in fits:
            fits[lead_in] = bool(_backwards(lead_in).match(before))
        if fits[lead_in] and _forwards(sequel).match(after):
            return strength
    return 0.0


@cache
def _backwards(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.REVERSE)


@cache
def _forwards(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)
