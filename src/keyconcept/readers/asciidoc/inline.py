"""The marks inside a paragraph of AsciiDoc."""

from dataclasses import dataclass, field

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Run
from keyconcept.readers.index_marks import AsciiDocMarks, run_of

_MARK = lazy_regex(
    r"""
      \\(?P<escaped>[^\w\s]|_)
    | (?P<quote>")` | `(?P<quote>")
    | ``(?P<plain>[^`']++)'' | ``(?P<code>[^`]++)`` | (?<!\w)`(?P<code>[^`\s][^`]*+)`
    | \+\+\+[^+]++\+\+\+ | (?<!\w)\+\+(?P<code>[^+\s][^+]*+)\+\+ | (?<![\w+])\+(?P<code>[^+\s][^+]*+)(?<=\S)\+(?![\w+])
    | (?:\[[.\w\#-]{1,60}+\])?(?:
        \*\*(?P<bold>[^*]++)\*\* | (?<![\w*])\*(?P<bold>[^*\s][^*]*+)(?<=\S)\*(?![^\W_])
      | __(?P<italic>[^_]++)__ | (?<!\w)_(?P<italic>[^_\s][^_]*+)(?<=\S)_(?!\w)
      | \#\#(?P<plain>[^\#]++)\#\# | (?<![\w&\#])\#(?P<plain>[^\#\s][^\#]*+)(?<=\S)\#(?!\w)
      )
    | \(\(\((?P<indexed>(?&term))\)\)\) | \(\((?P<indexed>(?P<plain>(?&term)))\)\)  # index terms, hidden and shown
    | \[\[\[?[\w:.-]++(?:,[^\[\]]*+)?\]\]\]?                                 # an anchor
    | <<(?:[^<>,]++,\s*+(?P<link>[^<>]++)|(?P<code>[^<>]++))>>
    | (?P<macro>footnote(?:ref)?|\b[a-z]{3,12}+2?):(?P<target>[^\s\[\]]{0,300}+)
      \[(?P<content>(?:[^\[\]]++|\[[^\[\]]*+\])*+)\]
    | (?P<code>\{[\w-]++\})                                                  # an attribute that is not set
    | (?(DEFINE)(?P<term>(?:[^()"]++|"[^"]{0,300}+"|"|\([^()]*+\))++))(?!)   # it may hold "(BIP)" or "1)"
    """,
    regex.VERBOSE,
)
_LINKS = frozenset({"link", "xref", "mailto", "http", "https", "ftp"})
_UNSEEN = frozenset({"image", "icon", "anchor", "indexterm", "pass"})
_MATHS = frozenset({"stem", "latexmath", "asciimath"})
_PLAIN = Run("")
_DEEPEST = 5


@dataclass
class Asides:
    """What a document's paragraphs hold beside their words."""

    notes: list[str] = field(default_factory=list)
    index_mark: AsciiDocMarks = field(default_factory=AsciiDocMarks)


def runs_of(text: str, asides: Asides, style: Run = _PLAIN, depth: int = 0) -> list[Run]:
    runs, done = [], 0
    for mark in _MARK.finditer(text) if depth < _DEEPEST else ():
        runs.append(style._replace(text=text[done : mark.start()]))
        done = mark.end()
        if indexed := mark["indexed"] or (mark["macro"] in ("indexterm", "indexterm2") and mark["content"]):
            runs += run_of(asides.index_mark(indexed))
        if words := mark["bold"] or mark["italic"] or mark["link"] or mark["plain"]:
            bold, italic, link = (bool(mark[kind]) or getattr(style, kind) for kind in ("bold", "italic", "link"))
            runs += runs_of(words, asides, Run("", bold, italic, link), depth + 1)
        elif mark["macro"]:
            runs += _macro(mark, asides, style, depth + 1)
        else:
            runs.append(
                style._replace(text=mark["code"] or mark["escaped"] or mark["quote"] or "", code=bool(mark["code"]))
            )
    return [*runs, style._replace(text=text[done:])]


def _macro(mark: regex.Match[str], asides: Asides, style: Run, depth: int) -> list[Run]:
    name, content = mark["macro"], mark["content"]
    if name.startswith("footnote"):
        asides.notes.append(content)
        return []
    if name in _LINKS and content:
        words = content.partition(",")[0] if "=" in content else content
        return runs_of(words.strip('"^'), asides, style._replace(link=True), depth)
    if name == "indexterm2":
        return [style._replace(text=content)]
    shown = f"${content.strip('$')}$" if name in _MATHS else mark["target"] or content
    return [] if name in _UNSEEN else [Run(shown, code=True)]
