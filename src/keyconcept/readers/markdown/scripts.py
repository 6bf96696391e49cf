"""Where MDX's JavaScript ends: imports and exports, tags and expressions."""

import regex

from keyconcept.lazy_regex import lazy_regex

# Stricter than MDX, since a line of prose may begin with "import" too, and `.md` files hold such statements as well.
MODULE_START = r"""
      import\ (?:type\ )?(?:[{*"']|[\w$]++(?:,\ ?[{*]|\ from\ ["']))
    | export\ (?:
        (?:const|let|var)\ (?:[{\[]|[\w$]++\ ?[=:]) | [{*] | class\ [A-Z]
      | (?:default\ )?(?:async\ )?function\*?\ ?[\w$]*+\ ?\( | default\ (?:[{(\[<]|[\w$.]++(?:[;(]|\ =>|(?![^\r\n])))
      )
    """
_MODULE_MARK = lazy_regex(
    r"""
      (?P<opener>[{(\[]) | (?P<closer>[})\]]) | (?P<blank>\n(?=[ \t\r]*+\n))
    | "(?:[^"\\\n]++|\\.)*+" | (?<!\w)'(?:[^'\\\n]++|\\.)*+' | `(?:[^`\\]++|\\[\s\S])*+` | (?<![:\w])//[^\n]*+
    """,
    regex.VERBOSE,
)
_BLANK_LINE = lazy_regex(r"\n[ \t\r]*+\n|\Z")
_JSX_MARK = lazy_regex(r"""[{}>]|(?<==)(?:"[^"]*+"|'[^']*+')""")


class ModuleEnds:
    """A statement goes on to the first blank line at which its brackets are closed."""

    def __init__(self, text: str) -> None:
        self._text, self._has_unclosed = text, False

    def end_of(self, start: int) -> int:
        depth = 0
        for mark in () if self._has_unclosed else _MODULE_MARK.finditer(self._text, start):
            depth += (mark.lastgroup == "opener") - (mark.lastgroup == "closer")
            if mark["blank"] and depth <= 0:
                return mark.start()
        if depth <= 0 and not self._has_unclosed:
            return len(self._text)
        self._has_unclosed = True
        return next(_BLANK_LINE.finditer(self._text, start)).start()


def end_of_jsx(text: str, start: int) -> int | None:
    """Of a tag or an expression in braces. An attribute may hold `>`, in quotes or in braces."""
    depth, last = 0, "}" if text[start] == "{" else ">"
    for mark in _JSX_MARK.finditer(text, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth <= 0 and mark[0] == last:
            return mark.end()
    return None
