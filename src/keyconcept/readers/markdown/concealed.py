"""Parts of a Markdown file that HTML, Liquid or Quarto keep off the page. They may nest."""

import regex

from keyconcept.lazy_regex import lazy_regex

ELEMENT = r"""
      <template\b[^<>]*+>
    | <(?:div|span|p|section|aside|details|ul|ol|table)(?=\s)(?=
        (?:[^<>"]|"[^<>"]*+"){0,200}?\shidden(?=[\s=>])(?!="?until) | [^<>]{0,200}?display:\ ?none
      )[^<>]*+(?<!/)>
    """
LIQUID = r"\{%-?\ *+(?:comment|if\ false)\ *+-?%\}"
# Text that is only kept from one output format is published in the others.
DIVISION = r"""
    :{3,}+[ \t]*+(?:hidden(?![\w-])|\{(?=[^{}\r\n]*?(?:
      \.hidden(?![\w-]) | \.content-hidden(?![^{}\r\n]*(?:when-|unless-format))
    | \.content-visible[^{}\r\n]*when-profile
    ))[^{}\r\n]*+\})
    """
_TAG_NAME = lazy_regex(r"\w++")
_DIVISION_MARK = lazy_regex(r"(?m)^[ \t]*+:{3,}+[ \t]*+(?P<opener>[{\w])?")
_LIQUID_MARK = lazy_regex(
    r"\{%-?\s*+(?:(?P<opener>comment|if)|endcomment|endif|(?P<other_branch>else|elsif))\b[^%]{0,200}+%\}"
)


class Ends:
    """For the concealed parts of one text, taken in order."""

    def __init__(self, text: str) -> None:
        self._text = text
        # The kinds of which one was never closed. Searching again would take quadratic time.
        self._unclosed: set[regex.Pattern[str]] = set()

    def end_of(self, opener: str, start: int) -> int | None:
        marks, depth = _marks_of(opener), 1
        for mark in () if marks in self._unclosed else marks.finditer(self._text, start):
            if mark.lastgroup == "other_branch":
                depth -= depth == 1 and "comment" not in opener
            else:
                depth += 1 if mark["opener"] else -1
            if not depth:
                return mark.end()
        self._unclosed.add(marks)
        return None


def _marks_of(opener: str) -> regex.Pattern[str]:
    """What opens or closes a part of the same kind."""
    if opener.startswith("<"):
        name = _TAG_NAME.findall(opener)[0]
        return regex.compile(rf"</{name}\s*+>|(?P<opener><{name})(?=[\s>])")
    return _LIQUID_MARK if opener.startswith("{") else _DIVISION_MARK
