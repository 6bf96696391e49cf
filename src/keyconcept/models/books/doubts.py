"""Wordings that look like definitions and are not. They read the words beside a mention, as the patterns do."""

import re

from keyconcept.text.clues import patterns

# The most that a doubtful mention can score: enough where the author's emphasis speaks for it, and nowhere else.
DOUBTFUL = 0.3
_ENDS_OPEN = re.compile(r"(?:\? |\b(?:follows|following(?: \w+)?|below|as|by|is|are) : )$")
_OPENS_GLOSS = re.compile(r"(?:^|\bwhere |\bis .*, (?:and )?)$")
# What these are called is their name, and no term.
_NAME_BEARERS = (
    "company|firm|startup|business|brand|bank|store|shop|restaurant|organization|journal|magazine|newspaper|book|paper|"
    "article|chapter|section|course|film|movie|video|song|show|game|website|site|blog|app|product|project|town|city|"
    "village|man|woman|guy|fellow|person|friend|professor|economist|scientist|file|folder|directory|script|branch"
)
_NAMES_A_THING = re.compile(rf"\b(?:{_NAME_BEARERS})s? (?:, )?(?:\w+ ){{0,2}}?(?:called|named|titled) (?:the |an? )?$")
# In `we call this habit "grazing"`, the habit is what gets the name.
_BEFORE_WHAT_IS_NAMED = re.compile(
    r"(?<!\bis )(?<!\bare )\b(?:call|calls|called|term|termed) (?:this|that|these|those) $"
)
_NAME_FOLLOWS = re.compile(r"(?:an?|the|[\"“]) ")
# `… which leads to what is called a spread.` gives the name, and leaves the explaining to other sentences.
_ONLY_NAMES = re.compile(
    r"(?<!\bis )(?<!\bare )(?<!'s )\b(?:what|something|things?) "
    r"(?:\S+ ){0,3}(?:called|termed|known as|call) (?:an? |the )?$"
)
_SENTENCE_END = re.compile(r"(?:[.!] )?$")
_OPENS_QUOTATION = re.compile(r"\b(?:called|named|titled|known as) [\"“] $")
_IN_A_SERIES = re.compile(r"\b(?:are|include|includes) $")
_SAYS_WHAT_FOLLOWS = re.compile(r"means (?:that|different|we|you|they|it|there) ")
_OPENS_CLAUSE = re.compile(r"(?:^|[,;:] |\b(?:so|and|but|now|that) )(?:an? |the )?$")


def says_nothing(before: str, after: str, *, is_lower_italic: bool) -> bool:
    """It asks, praises or leads into what follows; names a person or a thing; or describes a command's placeholder."""
    return bool(
        _ENDS_OPEN.search(after)
        or patterns.MERE_OPINION.match(after)
        or _NAMES_A_THING.search(before)
        or (_NAME_FOLLOWS.match(after) and _BEFORE_WHAT_IS_NAMED.search(before))
        or (is_lower_italic and after.startswith("is ") and _OPENS_GLOSS.search(before))
    )


def says_little(before: str, after: str) -> bool:
    """It gives only a name or a part of one, lists the term with others, or tells what follows from something."""
    return bool(
        _OPENS_QUOTATION.search(before)
        or after.startswith(("called ", "named "))
        or (_SENTENCE_END.match(after) and _ONLY_NAMES.search(before))
        or (after.startswith(", ") and _IN_A_SERIES.search(before))
        or (
            _SAYS_WHAT_FOLLOWS.match(after)
            and (after.startswith("means different") or not _OPENS_CLAUSE.search(before))
        )
    )
