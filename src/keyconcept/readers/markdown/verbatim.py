"""Sort what is no prose in Markdown: code and formulas, which a page shows, and all that it does not show."""

from collections.abc import Iterable, Iterator, Sequence

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import latex_commands as commands
from keyconcept.readers.scanning import TEX_COMMENT
from keyconcept.records import Range

_SHOWN = lazy_regex(
    r"""
      (?P<ticks>`++)(?P<code>.+?)(?P=ticks)
    | (?:<(?:pre|code)\b[^<>]*+>)++(?P<code>.*?)(?:</(?:pre|code)>)*+
    | (?:\{[{%]<?\ highlight|\#\+BEGIN_SRC)[^\n]*+\n(?P<code>.*)\n[^\n]*+
    | \\(?:texttt|url)\{(?P<code>.*)\}
    | \\begin\{(?:verbatim|lstlisting|minted)\}(?P<code>.*)\\end\{\w++\}
    | (?P<maths>(?:\$|\\[(\[]|\\begin\{(?:\L<environments>)\*?\}).*)
    | (?P<sign>&\#?\w++;|<br\s*+/?>)
    """,
    regex.VERBOSE | regex.DOTALL,
    environments=commands.MATHS,
)
# R Markdown, Quarto and MyST run such a listing, or drop it, without showing it.
UNSHOWN_LISTING = lazy_regex(
    r"\A[ \t]*+\{(?:comment\}|[^\r\n]*\b(?:include|echo)[ \t]*+=[ \t]*+F)"
    r"|^[ \t]*+(?:\#\|[ \t]*+(?:include|echo):[ \t]*+false|:tags:[^\r\n]*\bremove[-_](?:cell|input))",
    regex.MULTILINE,
)
_NOT_BLANK = lazy_regex(r"\S(?:.*\S)?", regex.DOTALL)
_LINE_ENDS = lazy_regex(r"(?:[ \t]*+\r?\n)*+")


def sorted_out(
    text: str, skipped: Sequence[Range], marks: Iterable[Range], listings: Iterable[Range]
) -> dict[str, list[Range]]:
    """The `code`, `maths` and `unseen` of a `Layout`. Each of the `marks` is one thing, such as a code span."""
    found: dict[str, list[Range]] = {"code": list(listings), "maths": [], "sign": []}
    for mark in filter(None, (_SHOWN.fullmatch(text, *span) for span in marks)):
        if kind := next((kind for kind in found if mark[kind]), None):
            found[kind].append(mark.span(kind))
    shown = sorted(span for spans in found.values() for span in spans)
    comments = (comment.span() for span in found["maths"] for comment in TEX_COMMENT.finditer(text, *span))
    unseen = sorted([*_unseen(text, skipped, shown), *comments])
    return {"code": sorted(found["code"]), "maths": sorted(found["maths"]), "unseen": unseen}


def _unseen(text: str, skipped: Sequence[Range], shown: list[Range]) -> Iterator[Range]:
    """What stands between empty lines takes those after it along, so that it leaves no gap."""
    for start, end in _without(skipped, shown):
        if found := _NOT_BLANK.search(text, start, end):
            is_apart = not found.start() or text.count("\n", start, found.start()) > 1
            line_ends = _LINE_ENDS.match(text, found.end(), end)
            yield found.start(), line_ends.end() if is_apart and line_ends else found.end()


def _without(ranges: Sequence[Range], holes: list[Range]) -> Iterator[Range]:
    passed = 0
    for start, end in ranges:
        while passed < len(holes) and holes[passed][0] < end:
            if holes[passed][0] > start:
                yield start, holes[passed][0]
            start = max(start, holes[passed][1])
            if start > end:
                break
            passed += 1
        if start < end:
            yield start, end
