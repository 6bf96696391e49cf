"""Links as Markdown has them, and as Obsidian does: where they stand in a text, and where one can be put."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Range

_LINK = lazy_regex(
    r"""(?<!\\)(?:
      \[\[ (?P<name>[^\[\]|\n]+?) (?:\\?\|(?P<words>[^\[\]\n]*+))? \]\]
    | \[ (?P<words>(?:[^\[\]]++|\[[^\[\]]*+\])*+) \]
      \( \s*+ (?:<(?P<path>[^<>\n]*+)>|(?P<path>(?:[^()\s]++|\([^()\s]*+\))*+)) (?:[^()\n]++|\([^()\n]*+\))*+ \)
    | (?<![^\n])[ ]{0,3}\[(?!\^)(?P<words>[^\[\]\n]++)\]:[ \t]*+<?(?P<path>[^\s<>]++)
    )""",
    regex.VERBOSE,
)
# What the layout takes for prose, though a link in it would not work.
_NO_PLACE_FOR_LINKS = lazy_regex(
    r"""
      (?<!\S)\S*?(?:://|www\.|\w@\w)\S*+                                         # an address
    | (?<![^\n])\*\[[^\n]*+                                                      # an abbreviation's meaning
    | \[(?:[^\[\]]++|\[(?:[^\[\]]++|\[[^\[\]]*+\])*+\])*+\]                      # brackets
    | \\\([^\n]{1,500}?\\\) | <h[1-6]\b[^\n]{1,500}?</h[1-6]>                    # maths, and a heading
    | (?<![^\n])[ \t>]*+<                                                        # a block of HTML
      (?:(?!/?(?:a|b|i|u|em|strong|code|kbd|span|sub|sup)\b)/?[A-Za-z][\w-]*+[\s/>] | [^<>\n]++>(?=[ \t\r]*+\n))
      (?:[^\n]++|\n(?![ \t\r]*+\n))*+
    """,
    regex.VERBOSE,
)
_PLAIN_WORDS = lazy_regex(r"[^\[\]|*_`<>\\$~=#^{}\r\n]++")
# A mark that would join the bracket, or words that are a part of a path, a tag or a longer word.
_JOINED_BEFORE = lazy_regex(r"(?:[!\\\[\]#@^$]|\w[-/.:_'’]|\w[*_~=]+|\W[/.])\Z")
_JOINED_AFTER = lazy_regex(r"[(\[{]|[-/._]\w|[*_~=]+\w|::|/")
_NOT_IN_A_WIKILINK = lazy_regex(r"[#^|\[\]]")
_NOT_IN_A_PATH = lazy_regex(r"[^\w/.~-]")
_TABLE_RULE = lazy_regex(r"(?m)^[ \t>]*+(?=[^\n]*\|)[|: \t]*+-[-|: \t]*+\r?$")
_ENDS_TABLE = lazy_regex(r"[ \t>\r]*+(?:\n|#++ )")
_CONTEXT = 4


class WrittenLink(NamedTuple):
    start: int
    end: int
    words: Range
    address: str  # decoded, and without the heading that it points to
    is_wiki: bool


def links_in(text: str) -> Iterator[WrittenLink]:
    """Also those in code, and the definitions of reference links."""
    for found in _LINK.finditer(text):
        address = found["name"].partition("#")[0] if found["name"] else unquote(regex.split("[#?]", found["path"])[0])
        words = found.span("name" if found["words"] is None else "words")
        yield WrittenLink(found.start(), found.end(), words, address.strip(), bool(found["name"]))


def barred_ranges(text: str) -> list[Range]:
    return [found.span() for found in _NO_PLACE_FOR_LINKS.finditer(text)]


def can_be_linked(text: str, start: int, end: int) -> bool:
    """Whether brackets around these words leave them, and all beside them, to be read as before."""
    is_joined = _JOINED_BEFORE.search(text[max(start - _CONTEXT, 0) : start]) or _JOINED_AFTER.match(text, end)
    return bool(_PLAIN_WORDS.fullmatch(text, start, end)) and not is_joined


def markdown_marks(note: str, target: str) -> tuple[str, str]:
    """What goes before the words and after them. The path is relative, as GitHub needs and Obsidian takes."""
    path = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{note}"))
    return "[", f"]({_NOT_IN_A_PATH.sub(lambda sign: quote(sign[0], safe='', errors='surrogateescape'), path)})"


def wiki_marks(text: str, start: int, end: int, name: str | None) -> tuple[str, str] | None:
    """None for a name that a wikilink cannot hold."""
    if not name or _NOT_IN_A_WIKILINK.search(name) or name != name.strip():
        return None
    if text[start:end].lower() == name.lower():
        return "[[", "]]"
    return f"[[{name}" + ("\\|" if _is_in_table(text, start) else "|"), "]]"


def _is_in_table(text: str, offset: int) -> bool:
    """Whether its line is the header above a table's rule, or among the rows that follow one."""
    line_end = text.find("\n", offset) + 1 or len(text)
    if _TABLE_RULE.match(text, line_end):
        return True
    while line_end:
        line_start = text.rfind("\n", 0, line_end - 1) + 1
        if _TABLE_RULE.match(text, line_start):
            return True
        if _ENDS_TABLE.match(text, line_start):
            break
        line_end = line_start
    return False
