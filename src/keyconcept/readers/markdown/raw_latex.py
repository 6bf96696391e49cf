"""LaTeX commands inside Markdown, which Pandoc, R Markdown and Quarto hand on to LaTeX."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import latex_commands as commands
from keyconcept.readers.index_marks import of_makeindex
from keyconcept.records import IndexMark, Range

_GROUP = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"
_OPTIONS = r"(?:\[[^\[\]]*+\])*+"
_ARGUMENT = lazy_regex(rf"{_OPTIONS}(?P<group>{_GROUP})")
_TEX_MARK = lazy_regex(r"\\[A-Za-z]++\{|\\(?=\W)|[{}]")
_LONGEST_ARGUMENT = 1000
_DROPPED_ARGUMENTS = (
    commands.DROPPED_ARGUMENTS
    | dict.fromkeys(("usepackage", "end", *commands.INCLUDES), 1)
    | dict.fromkeys(("newcommand", "renewcommand", "providecommand", "setcounter"), 2)
)


class Command(NamedTuple):
    """From its backslash to `end` it is no prose, and belongs in this field of `Layout`."""

    kind: str
    end: int
    # The words of its argument, without the closing brace, and the field that lists their style.
    words: Range | None = None
    style: str | None = None


def command_at(text: str, name: str, start: int, end: int, stop: int) -> Command | None:
    """For `\\name` from `start` to `end`, in a block that ends at `stop`. None for a path such as `C:\\Users`."""
    before = text[start - 1 : start]
    touches_word = before.isalnum() or before == ":"
    argument = _argument(text, end, stop)
    if not argument:
        is_layout = name in commands.SWITCHES or (before in "\r\n" and name not in commands.WORDS)
        return None if touches_word else Command("markup" if is_layout else "skipped", end)
    if commands.REFERENCE.fullmatch(name[:30]) or name in ("url", "texttt"):
        return Command("skipped", argument.end())
    count = _DROPPED_ARGUMENTS.get(name, int(touches_word and bool(commands.INDEX_MARK.search(name))))
    if name == "begin":
        count = 1 + commands.ENVIRONMENT_ARGUMENTS.get(argument["group"][1:-1], 0)
    for _ in range(count):
        end = argument.end() if argument else end
        argument = _argument(text, end, stop)
    if not argument:
        return Command("markup", end)
    style = next((style for style in ("bold", "italic") if commands.STYLES.get(name, {}).get(style)), None)
    first, last = argument.start("group") + 1, argument.end() - 1
    return Command("skipped" if touches_word and name not in commands.STYLES else "markup", first, (first, last), style)


def index_marks(text: str, markup: Iterable[Range]) -> Iterator[IndexMark]:
    for start, end in markup if "\\index{" in text else ():
        if text.startswith("\\index{", start) and (mark := of_makeindex(_TEX_MARK.sub("", text[start + 7 : end - 1]))):
            yield mark._replace(offset=start)


def _argument(text: str, start: int, stop: int) -> regex.Match[str] | None:
    return _ARGUMENT.match(text, start, min(stop, start + _LONGEST_ARGUMENT))
