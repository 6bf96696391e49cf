"""Pair Markdown's asterisks and underscores into bold and italic text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from keyconcept.records import Range


@dataclass(slots=True)
class _Opener:
    """A run of marks, of which the first `unused` are not paired yet."""

    start: int
    end: int
    unused: int
    is_inside_word: bool


def emphasis_ranges(text: str, marks: Iterable[Range]) -> Iterator[tuple[str, Range]]:
    """For the runs of `*` or `_` in one block: what is `bold`, what is `italic`, and which runs are `markup`."""
    openers: dict[str, list[_Opener]] = {"*": [], "_": []}
    for start, end in marks:
        before, after = text[start - 1] if start else " ", text[end : end + 1] or " "
        is_inside_word = before.isalnum() and after.isalnum()
        if (before.isspace() and after.isspace()) or (is_inside_word and text[start] == "_"):
            continue
        if before == "\\":
            continue
        waiting, unused = openers[text[start]], end - start
        may_close = not before.isspace() and (before.isalnum() or not after.isalnum() or not after.isascii())
        while may_close and unused and waiting:
            opener = waiting[-1]
            used = min(opener.unused, unused, 2)
            if opener.is_inside_word and (is_inside_word or opener.unused != unused) and used == 1:  # 2*x*y
                waiting.pop()
                continue
            yield "bold" if used == 2 else "italic", _without_marks(text, opener.end, start)
            if opener.is_inside_word:
                yield "markup", (opener.start, opener.end)
            opener.unused, unused = opener.unused - used, unused - used
            if not opener.unused:
                waiting.pop()
        if not is_inside_word or unused < end - start:
            yield "markup", (start, end)
        if unused and not after.isspace() and (after.isalnum() or not before.isalnum() or not before.isascii()):
            waiting.append(_Opener(start, end, unused, is_inside_word))


def _without_marks(text: str, start: int, end: int) -> Range:
    """In `**_term_**`, the bold text is `term`."""
    for _ in range(3):
        if end - start > 2 and text[start] == text[end - 1] and text[start] in "*_":
            start, end = start + 1, end - 1
    return start, end
