"""What note apps and book tools write between the lines of prose: properties, drawers, task states and labels.

It stands inside paragraphs and list items, so it is masked only after those have been found.
"""

from collections.abc import Iterator

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Range

_LINE_START = r"(?<![^\r\n])[ \t>]*+(?:(?:[-*+]|\d{1,3}\.)[ \t]++)?"
_LINE_END = r"[ \t]*+(?![^\r\n])"
# Not `std::vector`: a space follows, unless the value is a number, a link or a tag.
_KEY = r"[*_]{0,2}+\p{L}[\w./?-]{0,40}+(?:\ [\w/?-]{1,20}+){0,2}+[*_]{0,2}+::(?=[\s\d\#*]|\[\[|\Z)"
_DRAWER = ":(?:LOGBOOK|PROPERTIES):"
_MARK = lazy_regex(
    rf"""
      {_LINE_START}(?:
        (?P<key>{_KEY})(?P<value>[^\r\n]*+)                                          # Logseq and Dataview
      | {_DRAWER}(?:\s++(?:CLOCK:|[*-]\ State|(?!:END:|{_DRAWER}):[\w-]++:)[^\r\n]*+)*+\s++:END:
      | (?:SCHEDULED|DEADLINE):\ <[^\r\n]*+ | \#\+(?:BEGIN|END)_[A-Z]++
      | r\[[\w.-]++\]{_LINE_END}                                                     # a rule's label in mdBook
      | (?<=[-*+]\ )(?:TODO|DOING|DONE|LATER|NOW|WAITING|WAIT|CANCELL?ED)\ (?:\[\#[ABC]\])?
      | :(?:end_tab|bibliography):
      )
    | (?<=\n[ \t]*+\r?\n)%[ \t][^\r\n]*+(?:\r?\n%[^\r\n]*+)*+                        # a comment in MyST
    | \[{_KEY}(?:[^\[\]\r\n]++|\[\[[^\[\]]*+\]\])*+\]                                # a field inside a line
    | \(\([0-9a-f]{{8}}-[0-9a-f-]{{27}}\)\)                                          # a reference to a block
    | \(\K{_KEY}                                                                     # its value shows as text
    """,
    regex.VERBOSE,
)
# A value such as a summary is prose, unlike a date, a name or a list of tags.
_CLAUSE = lazy_regex(r"(?<!\S)(?:[^\s,\[\]#]++ ){5}\p{L}")


def spans(text: str) -> Iterator[Range]:
    for mark in _MARK.finditer(text):
        yield mark.start(), mark.end("key") if mark["value"] and _CLAUSE.search(mark["value"]) else mark.end()
