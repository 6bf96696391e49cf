"""LaTeX source as tokens and arguments, with included files and the author's macros in their places."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.includes import PACKAGE_SUFFIXES, Chain, Includes
from keyconcept.readers.latex.branches import branch_ends
from keyconcept.readers.scanning import Closers

_TOKEN = lazy_regex(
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
_OPENING_BRACE = lazy_regex(rf"{_GAP}\{{")
_BARE_ARGUMENT = lazy_regex(rf"{_GAP}(\\[A-Za-z@]++|\\.|[^\s{{}}%\\$])")
_OPTION = lazy_regex(rf"{_GAP}\[((?:[^\[\]{{}}]++|\{{(?:[^{{}}]++|\{{[^{{}}]*+\}})*+\}}|\[[^\[\]]*+\])*+)\]")
_BRACE = lazy_regex(r"\\.|%[^\n]*+|[{}]")
_PARAMETER = lazy_regex(r"(?P<command>\\[A-Za-z@]++)?#(?P<number>\d)")
# In an environment's macro, the parameter that stands for its body.
BODY = "#0"
_LONGEST_OPTION = 1000
# Once a brace was never closed, the search for the end of an argument stops here.
_LONGEST_DOUBTFUL = 200
_DEEPEST = 60
# Macros may add this many times the source's length, so that one that calls itself ends.
_EXPANSION = 5
_LEAST_EXPANSION = 200_000
_COST_OF_A_CALL = 20


class Macro(NamedTuple):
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

    @cached_property
    def branch_ends(self) -> dict[int, list[int]]:
        return branch_ends(self.text)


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

    def peek(self, pattern: regex.Pattern[str]) -> regex.Match[str] | None:
        """Like `take`, but it is left to be read."""
        if found := self.take(pattern):
            self._texts[-1].position = found.start()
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

    def drop_arguments(self, count: int) -> str:
        """With the options before each. Returns the last."""
        last = ""
        for _ in range(count):
            while self.option() is not None:
                pass
            last = self.argument()
        return last

    def until(self, closer: str, *, within_paragraph: bool = False) -> str | None:
        """The text before `closer`, which is passed too. None, and nothing is taken, if there is no closer."""
        top = self._texts[-1]
        stop = top.closers.end_of("\n\n", top.position) if within_paragraph else None
        if (end := top.closers.end_of(closer, top.position, stop)) is None:
            return None
        start, top.position = top.position, end
        return top.text[start : end - len(closer)]

    def branch_ends(self) -> list[int] | None:
        """For the conditional, or part of one, that was just read: where each branch that is left ends."""
        top = self._texts[-1]
        return top.branch_ends.get(top.position)

    def has_else(self, ends: list[int]) -> bool:
        return len(ends) > 1 and self._texts[-1].text.endswith("\\else", 0, ends[-2])

    def skip_to(self, position: int) -> None:
        top = self._texts[-1]
        top.position = max(top.position, position)

    def has_ahead(self, text: str) -> bool:
        """In the current file."""
        top = self._texts[-1]
        return top.closers.end_of(text, top.position) is not None

    def is_in_preamble(self) -> bool:
        """Before the current file's first `\\begin{document}`. After it, a manual may speak of `\\documentclass`."""
        top = self._texts[-1]
        return top.position <= top.document_start

    def is_in_package(self) -> bool:
        return self._texts[-1].chain[-1].suffix in PACKAGE_SUFFIXES

    def insert(self, text: str) -> None:
        self._texts.append(_Text(text, self._texts[-1].chain))

    def spend(self, size: int) -> bool:
        """Count something that is added to the source. False once such additions have had their share."""
        self._expansion_left -= size + _COST_OF_A_CALL
        return self._expansion_left >= 0

    def expand(self, macro: Macro, environment: str | None = None) -> bool:
        """For a command, or an environment that has just begun. False if nothing more may be expanded."""
        hides_all = not macro.body
        if not hides_all and (self._expansion_left < 0 or len(self._texts) > _DEEPEST):
            return False
        given = [] if macro.default is None else [self.option() or macro.default]
        given += [self.argument() for _ in range(macro.arguments - len(given))]
        values = {str(number): value for number, value in enumerate(given, 1)}
        if environment is not None:
            values["0"] = (self.until(f"\\end{{{environment}}}") or "") + "\\par "
        used = [values.get(parameter["number"], "") for parameter in _PARAMETER.finditer(macro.body)]
        if hides_all or self.spend(len(macro.body) + sum(map(len, used))):
            self.insert(_PARAMETER.sub(lambda parameter: _filled(parameter, values), macro.body))
        else:
            self.insert(" ".join(values.values()))
        return True

    def include(self, target: str, *, is_preamble: bool) -> None:
        """LaTeX looks beside the main file, and the packages `import` and `subfiles` beside the current one."""
        chain = self._texts[-1].chain
        names = [target] if target.endswith(".tex") else [f"{target}.tex", target]
        candidates: list[Path] = [file.parent / name for file in (chain[0], chain[-1]) for name in names]
        if found := self._includes.read(target, chain, candidates, is_whole=True, is_preamble=is_preamble):
            self._texts.append(_Text(*found))
            self._expansion_left += _EXPANSION * len(found[0])

    def load_package(self, file_name: str) -> None:
        """If it is the author's own, and so lies beside the main file."""
        if self._includes.offers(self._texts[-1].chain[0].parent / file_name):
            self.include(file_name, is_preamble=True)

    def end_file(self) -> None:
        self._texts[-1].position = len(self._texts[-1].text)


def _filled(parameter: regex.Match[str], values: dict[str, str]) -> str:
    """In `\\bf#1`, the argument does not lengthen the command's name."""
    command, value = parameter["command"] or "", values.get(parameter["number"], "")
    return f"{command} {value}" if command and value[:1].isalpha() else command + value
