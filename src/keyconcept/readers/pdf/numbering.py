"""The number that is printed on each page, as the margins show it. Front matter counts apart, in Roman numerals."""

from collections import Counter
from typing import NamedTuple

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.pdf.pages import Line

_NUMERAL = r"\d{1,5}|[ivxl]{1,7}|[IVXL]{1,7}"
_EDGE_NUMBER = lazy_regex(rf"^\W{{0,9}}+(?:(?i:page) )?({_NUMERAL})(?![.,]\d|\w)|(?<![\w.,])({_NUMERAL})\W*+$")
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx")
_ROMAN = [tens + ones for tens in _ROMAN_TENS for ones in _ROMAN_ONES]
_ROMAN_VALUES = {numeral: value for value, numeral in enumerate(_ROMAN) if value}
# Fewer pages that count up could be footnotes or the steps of a recipe.
_FEWEST_PAGES = 8


class Numbering(NamedTuple):
    """A run of pages that count up: the page at `index` has the number `index + offset`."""

    style: str
    offset: int

    def label(self, index: int) -> str | None:
        number = index + self.offset
        if number < 1 or (self.style != "1" and number >= len(_ROMAN)):
            return None
        return str(number) if self.style == "1" else _ROMAN[number] if self.style == "i" else _ROMAN[number].upper()


def value_of(numeral: str) -> int | None:
    return int(numeral) if numeral.isdecimal() and len(numeral) < 6 else _ROMAN_VALUES.get(numeral.lower())


def edge_numerals(line: Line) -> set[str]:
    return {match[1] or match[2] for match in _EDGE_NUMBER.finditer(line.text)}


def printed_labels(margins: list[list[Line]]) -> list[str | None]:
    """For each page, given the lines in its margins. A page that shows no number counts on from its neighbours."""
    candidates = [_candidates(lines, index) for index, lines in enumerate(margins)]
    support = Counter(numbering for page in candidates for numbering in page)
    fewest = max(min(len(margins) / 2, _FEWEST_PAGES), 2)
    shown = [
        max(
            (
                each
                for each in sorted(page)
                if support[each] >= (fewest if each.style == "1" else 2) or _is_alone(each, index, lines)
            ),
            key=support.__getitem__,
            default=None,
        )
        for index, (page, lines) in enumerate(zip(candidates, margins, strict=True))
    ]
    before, after = _carried(shown), _carried(shown[::-1])[::-1]
    return [
        (following and following.label(index)) or (previous.label(index) if previous else None)
        for index, (previous, following) in enumerate(zip(before, after, strict=True))
    ]


def _candidates(lines: list[Line], index: int) -> set[Numbering]:
    return {
        Numbering("1" if numeral.isdecimal() else "i" if numeral.islower() else "I", value - index)
        for line in lines
        for numeral in edge_numerals(line)
        if (value := value_of(numeral))
    }


def _is_alone(numbering: Numbering, index: int, lines: list[Line]) -> bool:
    """Front matter may have one numbered page only. A lone `x` or `i` is more likely a variable."""
    label = numbering.label(index) or ""
    return numbering.style == "i" and len(label) > 1 and any(line.text == label for line in lines)


def _carried(shown: list[Numbering | None]) -> list[Numbering | None]:
    carried, last = [], None
    for numbering in shown:
        carried.append(last := numbering or last)
    return carried
