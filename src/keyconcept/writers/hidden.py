"""Keep what an author hid, such as front matter and comments, out of what is handed on.

Markdown and notebooks keep their source as their text. Only what their reader took for no prose is looked at, so prose
that merely looks like a comment stays. Offsets stay too: each hidden character becomes a `FILLER`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import regex

from keyconcept.readers import front_matter
from keyconcept.records import Document, Range, Result

Text = TypeVar("Text", Document, Result)

FILLER = "\u2063"  # the invisible separator
# A comment that is never closed hides the rest of its stretch, so nothing is searched twice.
_MARK = regex.compile(
    r"""
      (?P<hidden>
          <!--.*?(?:-->|\Z) | %%.*?(?:%%|\Z) | <%.*?(?:%>|\Z) | <(?P<tag>script|style)\b.*?(?:</(?P=tag)>|\Z)
        | \{%-?\s*+(?:comment|if\ false)\b.*?(?:\{%-?\s*+end(?:comment|if)\s*+-?%\}|\Z)     # Liquid
        | \{\{?-?\s*+/\*.*?(?:\*/\s*+-?\}\}?|\Z) | \{\#[^{}]*\#\}                           # MDX, Hugo, Jinja
        | (?<![^\r\n])[ \t>]*+\[[^\[\]]++\]:[^\r\n]*+(?:\r?\n[ \t]*+[^\s`~$<%{][^\r\n]*+)*+     # [//]: # (a remark)
        | (?<![^\r\n])[ \t]*+(?:[-*][ \t]++)?[\w-]++::[ \t][^\r\n]*+                        # a property
        | (?<![^\r\n])[ \t]*+%[ \t][^\r\n]*+                                                # MyST, LaTeX
      )
    | (?P<listing>(?P<fence>(?<!`)`{3,}+(?=[^`\r\n]*+[\r\n])|~{3,}+).*?(?:[\r\n][ \t>]*+(?P=fence)|\Z))
    | (?<!`)(?P<ticks>`++)[^`\r\n]*+(?P=ticks)
    | (?P<formula>\$ | \\[\[(] | \\begin\{) | \\[\\%] | (?P<percent>%)
    """,
    regex.VERBOSE | regex.DOTALL,
)
# R Markdown, Quarto and MyST run such a listing, or drop it, without showing it.
_UNSHOWN_LISTING = regex.compile(
    r"\A[`~]++[ \t]*+\{(?:comment\}|[^\r\n]*\b(?:include|echo)[ \t]*+=[ \t]*+F)"
    r"|^[ \t]*+(?:\#\|[ \t]*+(?:include|echo):[ \t]*+false|:tags:[^\r\n]*\bremove[-_](?:cell|input))",
    regex.MULTILINE,
)
_REST_OF_LINE = regex.compile(r"[^\r\n]*+")


def without_hidden(document: Text) -> Text:
    """The fillers count as markup, which quotations leave out. Whoever prints the text itself calls `shown`."""
    hidden: list[Range] = list(_hidden_ranges(document))
    if not hidden:
        return document
    layout = replace(document.layout, markup=tuple(sorted([*document.layout.markup, *hidden])))
    return replace(document, text=_filled(document.text, hidden), layout=layout)


def shown(text: str) -> str:
    return text.replace(FILLER, "")


def _filled(text: str, ranges: list[Range]) -> str:
    pieces, done = [], 0
    for start, end in ranges:
        pieces += [text[done:start], FILLER * (end - start)]
        done = end
    return "".join([*pieces, text[done:]])


def _hidden_ranges(document: Document | Result) -> Iterator[Range]:
    for start, end in document.layout.skipped:
        if not start and (start := _front_matter_end(document.text[:end])):
            yield 0, start
        is_after_formula = False
        while mark := _MARK.search(document.text, start, end):
            start, is_after_formula = mark.end(), is_after_formula or bool(mark["formula"])
            if mark["hidden"] or (mark["listing"] and _UNSHOWN_LISTING.search(mark[0])):
                yield mark.span()
            elif mark["percent"] and is_after_formula and (rest := _REST_OF_LINE.match(document.text, start, end)):
                start = rest.end()
                yield mark.start(), start  # a comment of TeX


def _front_matter_end(head: str) -> int:
    """0 without any. A Templater script may stand above it."""
    script_end = head.find("%>") + 2 if head.startswith("<%") and "%>" in head else 0
    block = front_matter.block_of(head[script_end:])
    return script_end + block.end if block else 0
