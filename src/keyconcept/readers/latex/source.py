"""LaTeX source as tokens and arguments, with included files and the author's macros in their places."""

from dataclasses import dataclass, field
from pathlib import Path

import regex

from keyconcept.readers.includes import Chain, Includes
from keyconcept.readers.scanning import Closers

_TOKEN = regex.compile(
    r"""
      (?P<paragraph>\n(?:[ \t]*+\n)++)
    | (?P<text>(?:[^\\{}$%&\n]++|\n(?![ \t]*+\n))++)
    | \\(?P<command>[A-Za-z@]++|.|\Z)
    | (?P<comment>%[^\n]*+(?:\n(?![ \t]*+\n)[ \t]*+)?)
    | (?P<maths>\$\$?)
    | (?P<mark>[{}&])
    """,
    regex.VERBOSE | regex.DOTALL,
)
# Spaces, comments and one line end may stand before an argument.
_GAP = r"[ \t]*+(?:(?:%[^\n]*+)?\n[ \t]*+)?(?:%[^\n]*+\n[ \t]*+)*+"
_OPENING_BRACE = regex.compile(rf"{_GAP}\{{")
_BARE_ARGUMENT = regex.compile(rf"{_GAP}(\\[A-Za-z@]++|\\.|[^\s{{}}%\\$])")
_OPTION = regex.compile(rf"{_GAP}\[((?:[^\[\]{{}}]++|\{{(?:[^{{}}]++|\{{[^{{}}]*+\}})*+\}}|\[[^\[\]]*+\])*+)\]")
_BRACE = regex.compile(r"\\.|%[^\n]*+|[{}]")
_PARAMETER = regex.compile(r"#(\d)")
_LONGEST_OPTION = 1000
# Once a brace was never closed, the search for the end of an argument stops here.
_LONGEST_DOUBTFUL = 200
_DEEPEST = 60
# Macros may add this many times the source's length, so that one that calls itself ends.
_EXPANSION = 5
_LEAST_EXPANSION = 200_000
_COST_OF_A_CALL = 20


@dataclass(frozen=True)
class Macro:
    body: str
    arguments: int = 0
    # If there is one, the first argument is optional.
    default: str | None = None


@dataclass
class _Text:
    """A file, or what a macro expands to."""

    text: str
    chain: Chain
    position: int = 0
    has_unclosed_brace: bool = False
    closers: Closers = field(init=False)
    document_start: int = field(init=False)

    def __post_init__(self) -> None:
        self.text = self.text.replace("\r\n", "\n").replace("\r", "\n")
        self.closers = Closers(self.text)
        self.document_start = self.text.find("\\begin{document}")


class Source:
    def __init__(self, text: str, includes: Includes) -> None:
        self._includes = includes
        self._texts = [_Text(text, includes.document)]
        self._expansion_left = _LEAST_EXPANSION + _EXPANSION * len(text)

    def token(self) -> regex.Match[str] | None:
        return self.take(_TOKEN)

    def take(self, pattern: regex.Pattern[str], longest: int | None = None) -> regex.Match[str] | None:
        """What stands next, if it matches."""
        while len(self._texts) > 1 and self._texts[-1].position == len(self._texts[-1].text):
            self._texts.pop()
        top = self._texts[-1]
        found = pattern.match(top.text, top.position, longest and top.position + longest)
        top.position = found.end() if found else top.position
        return found

    def opens_group(self) -> bool:
        return self.take(_OPENING_BRACE, _LONGEST_OPTION) is not None

    def option(self) -> str | None:
        """An argument in square brackets."""
        found = self.take(_OPTION, _LONGEST_OPTION)
        return found[1] if found else None

    def argument(self) -> str:
        """As it is written, without its braces. An unclosed one is left to be read as text."""
        if not self.opens_group():
            bare = self.take(_BARE_ARGUMENT, _LONGEST_OPTION)
            return bare[1] if bare else ""
        top, depth = self._texts[-1], 1
        stop = top.position + _LONGEST_DOUBTFUL if top.has_unclosed_brace else None
        for brace in _BRACE.finditer(top.text, top.position, stop):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                start, top.position = top.position, brace.end()
                return top.text[start : brace.start()]
        top.has_unclosed_brace = True
        return ""

    def until(self, closer: str, *, within_paragraph: bool = False) -> str | None:
        """The text before `closer`, which is passed too. None, and nothing is taken, if there is no closer."""
        top = self._texts[-1]
        stop = top.closers.end_of("\n\n", top.position) if within_paragraph else None
        if (end := top.closers.end_of(closer, top.position, stop)) is None:
            return None
        start, top.position = top.position, end
        return top.text[start : end - len(closer)]

    def has_ahead(self, text: str) -> bool:
        """In the current file."""
        top = self._texts[-1]
        return top.closers.end_of(text, top.position) is not None

    def is_in_preamble(self) -> bool:
        """Before the current file's first `\\begin{document}`. After it, a manual may speak of `\\documentclass`."""
        top = self._texts[-1]
        return top.position <= top.document_start

    def insert(self, text: str) -> None:
        self._texts.append(_Text(text, self._texts[-1].chain))

    def expand(self, macro: Macro) -> bool:
        """False once macros have had their share."""
        if self._expansion_left < 0 or len(self._texts) > _DEEPEST:
            return False
        given = [] if macro.default is None else [self.option() or macro.default]
        given += [self.argument() for _ in range(macro.arguments - len(given))]
        values = {str(number): value for number, value in enumerate(given, 1)}
        size = len(macro.body) + sum(len(values.get(number, "")) for number in _PARAMETER.findall(macro.body))
        self._expansion_left -= size + _COST_OF_A_CALL
        if self._expansion_left < 0:
            self.insert(" ".join(given))
        else:
            self.insert(_PARAMETER.sub(lambda parameter: values.get(parameter[1], ""), macro.body))
        return True

    def include(self, target: str) -> None:
        """LaTeX looks beside the main file, and the packages `import` and `subfiles` beside the current one."""
        chain = self._texts[-1].chain
        names = [target] if target.endswith(".tex") else [f"{target}.tex", target]
        candidates: list[Path] = [file.parent / name for file in (chain[0], chain[-1]) for name in names]
        if found := self._includes.read(target, chain, candidates, is_whole=True):
            self._texts.append(_Text(*found))
            self._expansion_left += _EXPANSION * len(found[0])

    def end_file(self) -> None:
        self._texts[-1].position = len(self._texts[-1].text)
