"""The comparisons of `ifeval`, between strings or numbers."""

import operator
from contextlib import suppress
from typing import Any

from keyconcept.lazy_regex import lazy_regex

_COMPARISON = lazy_regex(r"""(?P<left>(?:"[^"]*+"|'[^']*+'|[^=!<>])*+)(?P<sign>[=!<>]=|[<>])(?P<right>.*+)""")
_SIGNS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt}
_SIGNS |= {">=": operator.ge}
_NUMBER = lazy_regex(r"[-+]?[0-9]++(?:\.[0-9]++)?")


def is_true(expression: str) -> bool:
    """For an expression whose attributes are filled in. Values that have no order, such as 1 and "a", give false."""
    if found := _COMPARISON.fullmatch(expression):
        with suppress(TypeError):
            return bool(_SIGNS[found["sign"]](_value(found["left"].strip()), _value(found["right"].strip())))
    return False


def _value(written: str) -> Any:
    """Asciidoctor reads any other bare word as 0, and so as equal to every other. Here it is a string."""
    if len(written) > 1 and written[0] == written[-1] and written[0] in "\"'":
        return written[1:-1]
    return float(written) if _NUMBER.fullmatch(written) else written or None
