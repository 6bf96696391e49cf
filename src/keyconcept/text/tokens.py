"""Special tokens, and what is done to a text before it is split. A token's form is its text with wrapping undone."""

from itertools import islice

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Layout

# The token between paragraphs and blocks, and in place of an address.
BREAK = "\u2029"
POSSESSIVES = frozenset({"'s", "’s", "'S", "’S"})
# The scripts that are written without spaces, for a character class.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"

# A short line before a capital is a heading or a list item, not a wrapped sentence.
_SHORT_LINE = lazy_regex(r"(?m)^(\p{Lu}[^\n]{0,39}+)(?<!- ?)\n(?=\p{Lu})")
# What terminals and web pages leave behind in exported text.
_STRAY_MARKUP = lazy_regex(
    r"\x1b\[[\d;]*+m|&nbsp;|</?(?:[abiu]|em|strong|span)(?: \w++=[^<>\n]{0,200}+)?>"
    r"|(?P<ends>&(?:[a-z]{2,6}|#\d++);|</?(?:p|br|div|li|ul|ol|h\d)(?: \w++=[^<>\n]{0,200}+| ?/)?>)"
)
_WRAP = lazy_regex(r"[-‐\u00ad] ?\n[ \t]*")
_HYPHENATED_PREFIXES = frozenset({"self", "well", "non", "cross", "half", "ill", "all", "quasi", "high", "low"})


def prose(text: str, layout: Layout) -> str:
    """The text with everything but prose blanked out, at the same offsets."""
    blanks = sorted([(*span, BREAK) for span in layout.skipped] + [(*span, " ") for span in layout.markup])
    pieces, done = [], 0
    for start, end, first in blanks:
        pieces += [text[done:start], first.ljust(end - start)]
        done = end
    text = "".join([*pieces, text[done:]]).replace("\r\n", " \n").replace("\r", "\n")
    if "\x1b" in text or "<" in text or "&" in text:
        text = _STRAY_MARKUP.sub(lambda stray: (BREAK if stray["ends"] else " ").ljust(len(stray[0])), text)
    return _SHORT_LINE.sub(rf"\1{BREAK}", text) if "\n" in text else text


def unwrap(token: str, other_words: set[str]) -> str:
    """Drop a line-end hyphen, unless the word seems to own it."""
    parts = [part.replace("\u00ad", "") for part in _WRAP.split(token)]
    hyphenated = "-".join(parts)
    owns_hyphen = (
        hyphenated.lower() in other_words
        or any("-" in part for part in parts)
        or any(part[0].isupper() and not parts[0].isupper() for part in islice(parts, 1, None))
        or parts[0].lower() in _HYPHENATED_PREFIXES
    )
    return hyphenated if owns_hyphen and "".join(parts).lower() not in other_words else "".join(parts)
