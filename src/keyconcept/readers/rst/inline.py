"""The marks inside a paragraph of reStructuredText."""

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Run
from keyconcept.readers.index_marks import of_sphinx, run_of

_ROLE = r"[\w.+-]{1,40}+(?::[\w.+-]{1,40}+){0,3}"
_MARK = lazy_regex(
    rf"""
      \\(?P<escaped>.)
    | (?<![\w*`])(?:
        ``(?P<literal>(?:[^`]++|`(?!`))++)``
      | (?::(?P<role>{_ROLE}):)?`(?P<interpreted>[^`\s][^`]*+)`(?:(?P<link>__?)|:(?P<role>{_ROLE}):)?
      | \*\*(?P<bold>[^\s*][^*]*+)(?<=\S)\*\*
      | \*(?P<italic>[^\s*][^*]*+)(?<=\S)\*
      | \|(?P<substitution>[^\s|][^|]*+)(?<=\S)\|_{{0,2}}
      | \[[\w\#*.-]++\]_
      | _(?=`)
      )
    | (?<=[^\W_])__?(?!\w)
    """,
    regex.VERBOSE,
)
_SUBSTITUTION = lazy_regex(r"(?m)^\.\. \|([^|\n]++)\| ++replace:: ++([^\r\n]{1,200}+)")
_ESCAPE = lazy_regex(r"\\(.)")
# What any other role holds is code, maths or the name of a label.
_ROLE_STYLES = {
    **dict.fromkeys(("", "emphasis", "dfn", "title-reference", "title", "t"), Run("", italic=True)),
    **dict.fromkeys(("abbr", "sub", "sup", "subscript", "superscript", "guilabel", "menuselection", "index"), Run("")),
    "strong": Run("", bold=True),
    "term": Run("", link=True),
}
_CROSS_REFERENCES = frozenset({"ref", "doc", "numref", "download", "any"})


class Inline:
    """For one document, whose substitutions may be defined after they are used."""

    def __init__(self, text: str) -> None:
        self._substitutions: dict[str, str] = {}
        self.learn_substitutions(text)

    def learn_substitutions(self, text: str) -> None:
        self._substitutions |= dict(_SUBSTITUTION.findall(text))

    def runs(self, text: str) -> list[Run]:
        return _runs(text, self._substitutions)


def _runs(text: str, substitutions: dict[str, str]) -> list[Run]:
    runs, done = [], 0
    for mark in _MARK.finditer(text):
        runs.append(Run(text[done : mark.start()]))
        done = mark.end()
        if mark["substitution"] in substitutions:
            runs += _runs(substitutions[mark["substitution"]], {})
        elif mark["literal"] or mark["substitution"]:
            runs.append(Run(mark["literal"] or mark[0], code=True))
        elif mark["interpreted"]:
            entry = mark["interpreted"].rpartition("<")[2].removesuffix(">") if mark["role"] == "index" else ""
            runs += [run for index_mark in of_sphinx(entry) for run in run_of(index_mark)]
            runs.append(_interpreted(mark["interpreted"], mark["role"] or "", is_link=bool(mark["link"])))
        elif words := mark["bold"] or mark["italic"]:
            runs.append(Run(_ESCAPE.sub(r"\1", words), bold=bool(mark["bold"]), italic=bool(mark["italic"])))
        elif mark["escaped"]:
            runs.append(Run(mark["escaped"].strip()))
    return [*runs, Run(text[done:])]


def _interpreted(text: str, role: str, *, is_link: bool) -> Run:
    words, bracket, _ = text.rpartition("<") if text.endswith(">") and role != "math" else ("", "", "")
    has_words = bool(bracket and words.strip())
    shown = words.strip() if has_words else text
    if is_link or (has_words and role in _CROSS_REFERENCES):
        return Run(shown, link=True)
    if role in _ROLE_STYLES:
        return _ROLE_STYLES[role]._replace(text=shown)
    return Run(f"${text}$" if role == "math" else shown.lstrip("~!"), code=True)
