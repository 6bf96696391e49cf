"""Conditional text: TeX's `\\if… \\fi`, and the tests of the packages `ifthen` and `etoolbox`.

A condition that cannot be worked out is false, as a new switch is, so that solutions and drafts stay hidden.
"""

import operator
from collections.abc import Mapping

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.latex.source import Macro, Source

_OPERAND = r"[-+]?[0-9]{1,9}+|\\value\s*+\{[^{}]*+\}|\\[A-Za-z@]++"
_NUMBER = lazy_regex(rf"\s*+({_OPERAND})")
_COMPARISON = lazy_regex(rf"\s*+({_OPERAND})\s*+([<=>])\s*+({_OPERAND})")
_SIGNS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_CONTROL_NAME = lazy_regex(r"\s*+([^\\]{1,100}+)\\endcsname")
_EMPTINESS_TEST = lazy_regex(r"\s*+\\relax\s*+\\detokenize(?=\{)")
_ARGUMENT = r"\s*+\{(?P<arguments>(?:[^{}]++|\{[^{}]*+\})*+)\}"
_TERM = lazy_regex(
    rf"(?i)\\?(?P<word>(?:and|or|not|test)\b|[()])|(?P<comparison>{_COMPARISON.pattern})"
    rf"|\\?(?P<word>[a-z]++)(?:{_ARGUMENT}){{0,2}}"
)
_LONGEST_TEST = 300
_SETTERS = {"toggletrue": True, "togglefalse": False, "booltrue": True, "boolfalse": False}
# The number of arguments that come before the two branches.
_TESTS = dict.fromkeys(
    """ifthenelse ifboolexpr iftoggle nottoggle ifbool notbool ifdef ifundef ifcsdef ifcsundef @ifundefined ifdefempty
    ifdefvoid ifstrempty ifblank notblank IfValueTF IfNoValueTF""".split(),
    1,
) | dict.fromkeys(("ifstrequal", "ifdefstring", "IfStrEq"), 2)
_NEGATIONS = {"nottoggle": "iftoggle", "notbool": "ifbool", "notblank": "ifblank", "IfNoValueTF": "IfValueTF"}
_NEGATIONS |= {"ifundef": "ifdef", "ifcsundef": "ifdef", "@ifundefined": "ifdef", "isundefined": "ifdef"}
_BUILT_IN = frozenset("empty @empty relax section emph".split())


class Conditions:
    """Keeps the document's switches and counters, and moves the source to the branch that holds."""

    def __init__(self, source: Source, macros: Mapping[str, Macro]) -> None:
        self._source, self._macros = source, macros
        self._switches = {"true": True}
        self._counters: dict[str, str] = {}
        self._is_negated = False

    def carry_out(self, name: str) -> bool:
        """False if the command that was just read has nothing to do with conditions."""
        source = self._source
        if name in ("else", "or", "fi"):
            if ends := source.branch_ends():
                source.skip_to(ends[-1])
        elif name == "unless":
            self._is_negated = True
        elif name.startswith("if") and (ends := source.branch_ends()):
            if branch := self._branch(name, otherwise=len(ends) - source.has_else(ends)):
                source.skip_to(ends[branch - 1])
        elif name in self._macros:
            return False
        elif name in _TESTS:
            holds = self._test(name, [source.argument().strip() for _ in range(_TESTS[name])])
            branches = source.argument(), source.argument()
            source.insert(branches[not holds])
        else:
            return self._assign(name)
        return True

    def copy_switch(self, name: str, original: str) -> None:
        """For `\\let\\ifdraft\\iftrue`."""
        self._switches[name.removeprefix("if")] = self._switches.get(original.removeprefix("if"), False)

    def _assign(self, name: str) -> bool:
        source = self._source
        if name in _SETTERS:
            self._switches[source.argument().strip()] = _SETTERS[name]
        elif name in ("setboolean", "setbool", "settoggle"):
            switch, value = source.argument().strip(), source.argument().strip().lower()
            self._switches[switch] = value == "true"
        elif name == "setcounter":
            counter, value = source.argument().strip(), source.argument().strip()
            self._counters[counter] = value
        elif name.endswith(("true", "false")):
            self._switches[name.removesuffix("true").removesuffix("false")] = name.endswith("true")
        else:
            return False
        return True

    def _branch(self, name: str, otherwise: int) -> int:
        """Which one to read, counted from 0."""
        is_negated, self._is_negated = self._is_negated, False
        if name != "ifcase":
            return 0 if self._holds(name) != is_negated else otherwise
        number = self._number(found[1]) if (found := self._source.take(_NUMBER)) else None
        return otherwise if number is None or number < 0 else min(number, otherwise)

    def _holds(self, name: str) -> bool:
        source = self._source
        if name == "ifnum":
            return self._compare(source.take(_COMPARISON))
        if name == "ifdefined":
            return self._is_defined(source.argument())
        if name == "ifcsname":
            return (found := source.take(_CONTROL_NAME)) is not None and self._is_defined(found[1])
        if name == "if" and source.take(_EMPTINESS_TEST):
            return not source.argument().strip()
        if name in ("if", "ifx"):
            return self._meaning(source.argument()) == self._meaning(source.argument())
        return self._switches.get(name.removeprefix("if"), False)

    def _test(self, name: str, arguments: list[str]) -> bool:
        """Also for the tests that stand inside the first argument of `\\ifthenelse` and `\\ifboolexpr`."""
        first = arguments[0]
        if name in _NEGATIONS:
            return not self._test(_NEGATIONS[name], arguments)
        if name in ("ifthenelse", "ifboolexpr"):
            return self._expression(list(_TERM.finditer(first[:_LONGEST_TEST]))[::-1])
        if name in ("iftoggle", "ifbool", "boolean", "bool", "togl"):
            return self._switches.get(first, False)
        if name in ("ifdef", "ifcsdef"):
            return self._is_defined(first)
        if name in ("ifdefempty", "ifdefvoid", "ifstrempty", "ifblank", "isempty"):
            return not self._expanded(first)
        if name in ("equal", "ifstrequal", "ifdefstring", "IfStrEq"):
            return self._expanded(first) == self._expanded(arguments[-1])
        return name == "IfValueTF" and bool(first)

    def _expression(self, terms: list[regex.Match[str]]) -> bool:
        """Takes terms from the end of the list, up to a closing bracket. `and` binds no tighter than `or`."""
        result, combine, is_negated = True, operator.and_, False
        while terms and (word := ((term := terms.pop())["word"] or "").lower()) != ")":
            if word in ("and", "or"):
                combine = operator.and_ if word == "and" else operator.or_
            elif word == "not":
                is_negated = not is_negated
            elif word != "test":
                if term["comparison"]:
                    value = self._compare(_COMPARISON.match(term[0]))
                elif word == "(":
                    value = self._expression(terms)
                else:
                    value = self._test(word, [argument.strip() for argument in term.captures("arguments")] or [""])
                result, is_negated = combine(result, value != is_negated), False
        return result

    def _compare(self, comparison: regex.Match[str] | None) -> bool:
        if not comparison:
            return False
        left, right = self._number(comparison[1]), self._number(comparison[3])
        return left is not None and right is not None and _SIGNS[comparison[2]](left, right)

    def _number(self, operand: str) -> int | None:
        is_counter = operand.startswith("\\value")
        digits = self._counters.get(operand[6:].strip(" {}"), "0") if is_counter else self._expanded(operand)
        return int(digits) if regex.fullmatch(r"[-+]?[0-9]{1,9}", digits) else None

    def _is_defined(self, command: str) -> bool:
        name = command.strip().removeprefix("\\")
        is_switch = name.startswith("if") and name[2:] in self._switches
        return name in self._macros or name in _BUILT_IN or is_switch

    def _expanded(self, text: str) -> str:
        macro = self._macros.get(text[1:]) if text.startswith("\\") else None
        return macro.body.strip() if macro else "" if text in ("\\empty", "\\@empty") else text

    def _meaning(self, token: str) -> str | None:
        """None for all commands that are not defined, which makes them equal."""
        return self._expanded(token) if not token.startswith("\\") or self._is_defined(token) else None
