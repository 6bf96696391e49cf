"""The marks inside a paragraph of Org."""

from html.entities import html5

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Run
from keyconcept.readers.scanning import INLINE_MATHS

# Emphasis opens after a space or an opening mark, and closes before a space or punctuation.
_MARK = lazy_regex(
    rf"""
      (?<![^\s\-({{'"“‘])(?P<marker>[*/_=~+])(?P<marked>\S(?:.{{0,300}}?\S)??)(?P=marker)(?![^\s\-.,;:!?'")}}\[\\”’])
    | \[\[(?P<target>[^\[\]]++)\](?:\[(?P<description>[^\[\]]++)\])?\]
    | \[fn:[\w-]*+(?::(?P<note>(?:[^\[\]]++|\[\[[^\[\]]*+\](?:\[[^\[\]]*+\])?\]|\[[^\[\]]*+\])*+))?\]
    | <<<(?P<plain>[^<>]++)>>> | <<[^<>]++>>                                  # targets, shown and hidden
    | @@[\w-]++:[^@]*+@@ | \{{\{{\{{[^{{}}]*+\}}\}}\}} | \[\d*+(?:%|/\d*+)\]  # a snippet, a macro, a count of tasks
    | \\(?:index|label)\{{[^{{}}]*+\}}
    | (?P<code>
        {INLINE_MATHS} | \$\$[^$]++\$\$ | \\\(.{{1,300}}?\\\) | \\\[.{{1,1000}}?\\\]
      | [<\[]\d{{4}}-\d\d-\d\d[^<>\[\]]{{0,40}}+[>\]] | \[cite[\w/]*+:[^\[\]]*+\]
      | \b(?:(?:eq|c|auto)?ref|cite[pt]?|label):[&\w:,-]++
      | \bsrc_\w++(?:\[[^\[\]]*+\])?\{{[^{{}}]*+\}} | \\[A-Za-z]++\{{[^{{}}]++\}}
      )
    | \\(?P<entity>[A-Za-z]++)(?:\{{\}})?
    """,
    regex.VERBOSE,
)
_ADDRESS = lazy_regex(r"[a-z+]++:|[./~#]")
_PLAIN = Run("")
_DEEPEST = 4


def runs_of(text: str, notes: list[str], style: Run = _PLAIN, depth: int = 0) -> list[Run]:
    """Footnotes are added to `notes`."""
    runs, done = [], 0
    for mark in _MARK.finditer(text) if depth < _DEEPEST else ():
        runs.append(style._replace(text=text[done : mark.start()]))
        done = mark.end()
        if mark["marker"] in ("=", "~") or mark["code"]:
            runs.append(Run(mark["marked"] or mark["code"], code=True))
        elif words := mark["marked"] or mark["plain"]:
            runs += runs_of(words, notes, _styled(style, mark["marker"]), depth + 1)
        elif mark["description"]:
            runs += runs_of(mark["description"], notes, style._replace(link=True), depth + 1)
        elif target := mark["target"]:
            runs.append(style._replace(text=target.lstrip("*"), link=True, code=bool(_ADDRESS.match(target))))
        elif mark["entity"]:  # Org's names for characters are those of HTML
            character = html5.get(f"{mark['entity']};")
            runs.append(style._replace(text=character) if character else Run(mark[0], code=True))
        elif mark["note"]:
            notes.append(mark["note"])
    return [*runs, style._replace(text=text[done:])]


def _styled(style: Run, marker: str | None) -> Run:
    return style._replace(bold=style.bold or marker == "*", italic=style.italic or marker == "/")
