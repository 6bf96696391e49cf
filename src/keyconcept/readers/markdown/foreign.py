"""Stretches of a Markdown file that are no Markdown: maths, hidden text, template code, JSX and drawings.

They may hold blank lines, and lines that would pass for lists and headings, so they are masked before parsing.
"""

from collections.abc import Iterable, Iterator

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import latex_commands as commands
from keyconcept.readers.markdown import concealed, scripts
from keyconcept.readers.scanning import Closers
from keyconcept.records import Range

MASK = "\0"
# Leads the mask of a mark that opens a box of prose. The rest of that line is the box's title.
BOX_MASK = "\x01"

_CLOSERS = {"$$": "$$", "%%": "%%", "<%": "%>", "<!--": "-->", "{{< highlight ": "{{< /highlight >}}"}
_CLOSERS |= {"{% highlight ": "{% endhighlight %}", "\\[": "\\]", "{{/*": "*/", "\\iffalse": "\\fi"}
_CLOSERS |= {"<script": "</script>", "<style": "</style>", "<pre": "</pre>"}
_CLOSERS |= {f"#+BEGIN_{name}": f"#+END_{name}" for name in ("QUERY", "SRC", "COMMENT", "EXPORT")}
# After this many characters, a mark that could also be a stray one is taken for that.
_LONGEST_DOUBTFUL = 20_000
_AT_LINE_START = rf"""
      [ \t>]*+(?:[-*+][ \t]++)?(?:
        (?P<fence>`{{3,}}+(?![^`\r\n]*+`)|~{{3,}}+)(?P<info>[^\r\n]*+)
      | (?P<opener>\#\+BEGIN_(?:QUERY|SRC|COMMENT|EXPORT)) | (?P<environment>\\begin\{{\w{{1,40}}+\*?\}})
      )
    | [ ]{{0,3}}+(?P<opener>
        \$\$ | \\\[(?=[ \t]*+[\r\n]) | %% | <% | <!-- | <(?:script|style|pre)(?=[\s>])
      | \{{\{{<\ highlight\  | \{{%\ highlight\  | \\iffalse
      )
    | (?P<module>{scripts.MODULE_START})
    | [ \t]*+(?:
        (?P<concealer>{concealed.DIVISION})
      | (?P<marker>:{{3,}}+[ \t]*+(?:\{{[^{{}}\r\n]*+\}}|[\w-]++)? | :(?:class|label|name):[^\r\n]*+)
      )
    """
# Code and escapes are matched so that nothing in them opens anything.
_ANYWHERE = rf"""
      `++[^`\r\n]*+`* | \\.
    | (?P<inner_opener><!--|(?<![\w%])%%|\{{\{{/\*) | (?P<concealer>{concealed.ELEMENT}|{concealed.LIQUID})
    """
_MARKDOWN = lazy_regex(rf"(?<![^\r\n])(?:{_AT_LINE_START}) | (?=[`\\<%{{])(?:{_ANYWHERE})", regex.VERBOSE)
_MDX = lazy_regex(rf"{_MARKDOWN.pattern} | (?P<jsx>\{{|</?(?=[A-Z>])|<(?=[a-z]++\s))", regex.VERBOSE)
# Obsidian, MyST and bookdown put these boxes of prose in code fences. A chunk's options are part of its mark.
_PROSE_FENCE = lazy_regex(
    r"""\s*+(?:
      ad-\w++
    | \{(?:admonition|attention|caution|danger|epigraph|error|glossary|hint|important|margin|note|prf:\w++|seealso
        |sidebar|tip|topic|warning)\}
    | \{(?:theorem|lemma|corollary|proposition|conjecture|definition|example|exercise|hypothesis|proof|remark|solution
        |block2?|asis)(?!.*\b(?:echo|include)\s*+=\s*+F)(?:\}|[\s,].*\})
    )""",
    regex.VERBOSE,
)
_BOX_MARKS = (":::", "```", "~~~")
_BLANK_LINE = lazy_regex(r"\n[ \t\r]*+\n")
_LINE_END = lazy_regex(r"[ \t]*+[\r\n]")
_LINE = lazy_regex(r"[^\r\n]++")
_MASK_GOES_ON = lazy_regex(rf"(?<={MASK}\s*+)\s*+{MASK}")
_DRAWING = lazy_regex(
    r"(?m)^(?:==⚠[^\n]*+|\#{1,2} (?:Excalidraw Data|Text Elements)\b"
    r"|\#{1,2} (?:Element Links|Embedded [Ff]iles|Drawing)\r?$(?s:.*+))"
)


def spans(text: str, *, is_mdx: bool = False) -> Iterator[Range]:
    """In order. What stands in a code fence opens nothing."""
    closers, code_fence, start = Closers(text), "", 0
    concealed_parts, modules = concealed.Ends(text), scripts.ModuleEnds(text)
    prose_fences: list[str] = []
    while found := (_MDX if is_mdx and not code_fence else _MARKDOWN).search(text, start):
        start = found.end()
        if code_fence:
            code_fence = "" if _closes(found, code_fence) else code_fence
        elif prose_fences and _closes(found, prose_fences[-1]):
            prose_fences.pop()
            yield found.span("fence")
        elif found["fence"] and (box := _PROSE_FENCE.match(found["info"])):
            prose_fences.append(found["fence"])
            yield found.start("fence"), found.start("info") + box.end()
        elif found["fence"]:
            code_fence = found["fence"]
        elif kind := found.lastgroup:
            end: int | None = found.end()
            if kind == "jsx":
                end = scripts.end_of_jsx(text, found.start())
                is_mdx = end is not None  # MDX itself would refuse this file
            elif kind == "module":
                end = modules.end_of(found.start())
            elif kind == "concealer":
                end = concealed_parts.end_of(found[kind], found.end())
            elif kind == "environment":
                end = _end_of_environment(found, closers)
            elif kind != "marker":
                end = (_end_of_foreign if kind == "opener" else _end_of_comment)(text, found, closers)
            if end:
                yield found.start(kind), end
                start = end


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


def rejoined(text: str, ranges: list[Range]) -> list[Range]:
    """One range for a masked stretch that was found line by line, so that a comment can be seen whole in it."""
    joined: list[Range] = []
    for start, end in ranges:
        if joined and _MASK_GOES_ON.match(text, last := joined[-1][1]) and not text[last:start].strip():
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _closes(found: regex.Match[str], fence: str) -> bool:
    return (found["fence"] or "").startswith(fence) and not found["info"].strip()


def _end_of_foreign(text: str, found: regex.Match[str], closers: Closers) -> int | None:
    opener, start = found["opener"], found.end()
    is_alone = _LINE_END.match(text, start) is not None
    is_doubtful = opener in ("$$", "\\[") or (opener == "%%" and not is_alone)
    end = closers.end_of(_CLOSERS[opener], start, start + _LONGEST_DOUBTFUL if is_doubtful else None)
    if not end and (opener == "<!--" or (opener == "%%" and is_alone)):
        return len(text)  # as browsers and Obsidian read a comment that is never closed
    # Directly before a blank line, `$$` ends a formula that began inside a line.
    if end and opener == "$$" and (_BLANK_LINE.match(text, start + text.startswith("\r", start)) or not is_alone):
        return None if _BLANK_LINE.search(text, start, end) else end
    return end


def _end_of_comment(text: str, found: regex.Match[str], closers: Closers) -> int | None:
    """Of one that opens inside a line. To run over a blank line, it must not look like a stray mark."""
    opener, start = found["inner_opener"], found.end()
    end = closers.end_of(_CLOSERS[opener], start, start + _LONGEST_DOUBTFUL)
    if end and opener == "%%":
        is_in_paragraph = not any(closers.end_of(blank, start, end) for blank in ("\n\n", "\n\r\n"))
        return end if is_in_paragraph or _LINE_END.match(text, end) or end == len(text) else None
    return end if end and not closers.end_of(opener, start, end) else None


def _end_of_environment(found: regex.Match[str], closers: Closers) -> int | None:
    """Of a LaTeX environment that holds no prose."""
    name = found["environment"].removeprefix("\\begin{").rstrip("*}")
    if name in commands.MATHS or name in commands.DROPPED or name in ("verbatim", "lstlisting", "minted"):
        return closers.end_of(found["environment"].replace("begin", "end", 1), found.end())
    return None
