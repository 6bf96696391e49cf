"""Stretches of a Markdown file that are no Markdown: maths, comments, template code, JSX and drawings.

They may hold blank lines, and lines that would pass for lists and headings, so they are masked before parsing.
"""

from collections.abc import Iterable, Iterator

import regex

from keyconcept.readers.scanning import Closers
from keyconcept.records import Range

MASK = "\0"
# Leads the mask of a mark that opens a box of prose. The rest of that line is the box's title.
BOX_MASK = "\x01"

_CLOSERS = {"$$": "$$", "%%": "%%", "<%": "%>", "<!--": "-->", "{{< highlight ": "{{< /highlight >}}"}
_CLOSERS |= {"{% highlight ": "{% endhighlight %}", "{% comment %}": "{% endcomment %}", "\\[": "\\]"}
_CLOSERS |= {"<script": "</script>", "<style": "</style>", "<pre": "</pre>"}
# After this many characters, a mark that could also be a stray one is taken for that.
_LONGEST_DOUBTFUL = 20_000
_AT_LINE_START = r"""
      [ \t>]*+(?:[-*+][ \t]++)?(?P<fence>`{3,}+(?![^`\r\n]*+`)|~{3,}+)(?P<info>[^\r\n]*+)
    | [ ]{0,3}+(?P<opener>
        \$\$ | \\\[(?=[ \t]*+[\r\n]) | %% | <% | <!-- | <(?:script|style|pre)(?=[\s>])
      | \{\{<\ highlight\ | \{%\ highlight\ | \{%\ comment\ %\}
      )
    | [ \t]*+(?P<marker>:{3,}+[ \t]*+(?:\{[^{}\r\n]*+\}|[\w-]++)? | :(?:class|label|name):[^\r\n]*+)
    """
_MARKDOWN = regex.compile(rf"(?<![^\r\n])(?:{_AT_LINE_START})", regex.VERBOSE)
_MDX = regex.compile(
    rf"""
      (?<![^\r\n])(?:{_AT_LINE_START} | (?P<module>(?:import|export)\ [^\r\n]*+(?:\r?\n[ \t]*+\S[^\r\n]*+)*+))
    | `++[^`\r\n]*+`* | \\.
    | (?P<jsx>\{{|</?(?=[A-Z>])|<(?=[a-z]++\s))
    """,
    regex.VERBOSE,
)
_JSX_MARK = regex.compile(r"""[{}>]|(?<==)(?:"[^"]*+"|'[^']*+')""")
# MyST and Obsidian put these boxes of prose in code fences.
_PROSE_FENCE = regex.compile(
    r"\s*+(?:ad-\w++|\{(?:admonition|attention|caution|danger|epigraph|error|exercise|glossary|hint|important|margin"
    r"|note|prf:\w++|seealso|sidebar|solution|tip|topic|warning)\})"
)
_BOX_MARKS = (":::", "```", "~~~")
_BLANK_LINE = regex.compile(r"\n[ \t\r]*+\n")
_LINE_END = regex.compile(r"[ \t]*+[\r\n]")
_LINE = regex.compile(r"[^\r\n]++")
_DRAWING = regex.compile(
    r"(?m)^(?:==⚠[^\n]*+|\#{1,2} (?:Excalidraw Data|Text Elements)\b"
    r"|\#{1,2} (?:Element Links|Embedded [Ff]iles|Drawing)\r?$(?s:.*+))"
)


def spans(text: str, start: int, *, is_mdx: bool = False) -> Iterator[Range]:
    """In order. What stands in a code fence opens nothing."""
    closers, code_fence = Closers(text), ""
    prose_fences: list[str] = []
    while found := (_MDX if is_mdx and not code_fence else _MARKDOWN).search(text, start):
        start = found.end()
        if code_fence:
            code_fence = "" if _closes(found, code_fence) else code_fence
        elif prose_fences and _closes(found, prose_fences[-1]):
            prose_fences.pop()
            yield found.span("fence")
        elif found["fence"] and (kind := _PROSE_FENCE.match(found["info"])):
            prose_fences.append(found["fence"])
            yield found.start("fence"), found.start("info") + kind.end()
        elif found["fence"]:
            code_fence = found["fence"]
        elif found["opener"]:
            if end := _end_of_foreign(text, found, closers):
                yield found.start("opener"), end
                start = end
        elif found.lastgroup == "jsx":
            if end := _end_of_jsx(text, found.start()):
                yield found.start(), end
                start = end
            else:
                is_mdx = False  # MDX itself would refuse this file
        elif found.lastgroup:
            yield found.span(found.lastgroup)


def drawing_spans(text: str) -> Iterator[Range]:
    """All of an Excalidraw note that the plug-in wrote. The words on the drawing remain."""
    return (found.span() for found in _DRAWING.finditer(text))


def masked(text: str, foreign: Iterable[Range]) -> str:
    """Offsets and line ends stay."""
    pieces, done = [], 0
    for start, end in foreign:
        mask = _LINE.sub(lambda line: MASK * len(line[0]), text[start:end])
        pieces += [text[done:start], BOX_MASK + mask[1:] if text.startswith(_BOX_MARKS, start) else mask]
        done = end
    return "".join([*pieces, text[done:]]) if pieces else text


def _closes(found: regex.Match[str], fence: str) -> bool:
    return (found["fence"] or "").startswith(fence) and not found["info"].strip()


def _end_of_foreign(text: str, found: regex.Match[str], closers: Closers) -> int | None:
    opener, start = found["opener"], found.end()
    is_alone = _LINE_END.match(text, start) is not None
    is_doubtful = opener in ("$$", "\\[") or (opener == "%%" and not is_alone)
    end = closers.end_of(_CLOSERS[opener], start, start + _LONGEST_DOUBTFUL if is_doubtful else None)
    # Directly before a blank line, `$$` ends a formula that began inside a line.
    if end and opener == "$$" and (_BLANK_LINE.match(text, start + text.startswith("\r", start)) or not is_alone):
        return None if _BLANK_LINE.search(text, start, end) else end
    return end


def _end_of_jsx(text: str, start: int) -> int | None:
    """Of a tag or an expression in braces. An attribute may hold `>`, in quotes or in braces."""
    depth, last = 0, "}" if text[start] == "{" else ">"
    for mark in _JSX_MARK.finditer(text, start):
        depth += (mark[0] == "{") - (mark[0] == "}")
        if depth <= 0 and mark[0] == last:
            return mark.end()
    return None
