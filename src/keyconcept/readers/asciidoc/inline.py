"""The marks inside a paragraph of AsciiDoc."""

import regex

from keyconcept.readers.blocks import Run

_MARK = regex.compile(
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
    | \(\(\((?&term)\)\)\) | \(\((?P<plain>(?&term))\)\)           # index terms, hidden and shown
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


def runs_of(text: str, notes: list[str], style: Run = _PLAIN, depth: int = 0) -> list[Run]:
    """Footnotes are added to `notes`."""
    runs, done = [], 0
    for mark in _MARK.finditer(text) if depth < _DEEPEST else ():
        runs.append(style._replace(text=text[done : mark.start()]))
        done = mark.end()
        if words := mark["bold"] or mark["italic"] or mark["link"] or mark["plain"]:
            bold, italic, link = (bool(mark[kind]) or getattr(style, kind) for kind in ("bold", "italic", "link"))
            runs += runs_of(words, notes, Run("", bold, italic, link), depth + 1)
        elif mark["macro"]:
            runs += _macro(mark, notes, style, depth + 1)
        else:
            runs.append(
                style._replace(text=mark["code"] or mark["escaped"] or mark["quote"] or "", code=bool(mark["code"]))
            )
    return [*runs, style._replace(text=text[done:])]


def _macro(mark: regex.Match[str], notes: list[str], style: Run, depth: int) -> list[Run]:
    name, content = mark["macro"], mark["content"]
    if name.startswith("footnote"):
        notes.append(content)
        return []
    if name in _LINKS and content:
        words = content.partition(",")[0] if "=" in content else content
        return runs_of(words.strip('"^'), notes, style._replace(link=True), depth)
    if name == "indexterm2":
        return [style._replace(text=content)]
    shown = f"${content.strip('$')}$" if name in _MATHS else mark["target"] or content
    return [] if name in _UNSEEN else [Run(shown, code=True)]
