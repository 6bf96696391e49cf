"""A formula as MathJax and KaTeX can typeset it: without the author's macros, labels and numbering."""

from collections.abc import Callable, Mapping

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.latex.source import Macro

_COMMAND = lazy_regex(r"\\([A-Za-z]++|.)")
_ARGUMENT = lazy_regex(r"\s*+(?:(?P<group>\{(?P<inside>(?:[^{}\\]++|\\.|(?&group))*+)\})|(?P<inside>\\[A-Za-z]++|\S))")
_UNPRINTED = lazy_regex(r"\\(?:label|index)\{[^{}]*+\}|\\(?:nonumber|notag|xspace|ensuremath)(?![A-Za-z])")
_ALIGNING = ("align", "eqnarray", "flalign", "gather", "multline")
_DEEPEST, _LONGEST = 6, 5000


def standalone(formula: str, environment: str, macros: Mapping[str, Macro], may_spend: Callable[[int], bool]) -> str:
    """`may_spend` is asked for the characters that macros add, so that one that calls itself ends."""
    for _ in range(_DEEPEST):
        if len(formula) > _LONGEST or (expanded := _expanded(formula, macros, may_spend)) == formula:
            break
        formula = expanded
    formula = _UNPRINTED.sub("", formula)
    return f"\\begin{{aligned}}{formula}\\end{{aligned}}" if environment.startswith(_ALIGNING) else formula


def _expanded(formula: str, macros: Mapping[str, Macro], may_spend: Callable[[int], bool]) -> str:
    pieces, done = [], 0
    for command in _COMMAND.finditer(formula):
        macro = macros.get(command[1])
        if not macro or command.start() < done or macro.default is not None or "$" in macro.body:
            continue
        body, end = macro.body, command.end()
        for number in range(1, macro.arguments + 1):
            if argument := _ARGUMENT.match(formula, end):
                body, end = body.replace(f"#{number}", f" {argument['inside']}")[:_LONGEST], argument.end()
        if may_spend(len(body)):
            pieces += [formula[done : command.start()], body if macro.body.startswith("{") else f"{{{body}}}"]
            done = end
    return "".join([*pieces, formula[done:]])
