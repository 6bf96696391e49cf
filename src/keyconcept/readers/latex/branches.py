"""Pair each of TeX's conditionals, `\\if… \\else … \\fi`, with its other parts, in one pass over a text."""

import regex

from keyconcept.lazy_regex import lazy_regex

_COMMAND = r"\\[A-Za-z@]++"
_GROUP = r"(?P<group>\{(?:[^{}\\]++|\\.|(?&group))*+\})"
# The operands of the first three may be conditionals that are named and not opened, as in `\newif\ifdraft`.
_MARK = lazy_regex(
    rf"""
      \\newif\s*+\{{?{_COMMAND} | \\let\s*+{_COMMAND}\s*+=?\s*+{_COMMAND}
    | (?P<opener>\\ifx|\\ifdefined)\s*+\\if[A-Za-z@]++
    | (?P<opener>\\if[A-Za-z@]*+) | \\(?P<part>else|or|fi)(?![A-Za-z@])
    | \\verb\*?(?P<delimiter>[^\w\s]).{{0,200}}?(?P=delimiter) | \\[^A-Za-z] | %[^\n]*+
    """,
    regex.VERBOSE,
)
# Packages have commands such as `\iftoggle{draft}{…}{…}`, which take their branches as arguments and have no `\fi`.
_WITH_ARGUMENTS = lazy_regex(
    r"\\if(?:f|thenelse|toggle|bool|boolexpr|blank|language|(?:cs)?(?:def|undef)(?:empty|void|string)?|str\w++)"
)
_TWO_ARGUMENTS = lazy_regex(rf"{_GROUP}\s*+\{{")
_LONGEST_ARGUMENT = 200


def branch_ends(text: str) -> dict[int, list[int]]:
    """For the end of each `\\if…`, the ends of its `\\or`s, `\\else` and `\\fi`. For that of a part, its `\\fi`'s."""
    ends: dict[int, list[int]] = {}
    unclosed: list[list[int]] = []
    for mark in _MARK.finditer(text):
        if mark["opener"]:
            end = mark.end("opener")
            if not (
                _WITH_ARGUMENTS.fullmatch(mark["opener"]) or _TWO_ARGUMENTS.match(text, end, end + _LONGEST_ARGUMENT)
            ):
                unclosed.append([end])
        elif mark["part"] and unclosed:
            unclosed[-1].append(mark.end())
            if mark["part"] == "fi":
                opener, *parts = unclosed.pop()
                ends |= {opener: parts, **dict.fromkeys(parts, parts[-1:])}
    return ends
