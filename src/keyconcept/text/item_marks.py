"""The bullets, letters and numbers of a list, and where the list ends."""

from collections.abc import Iterator

from keyconcept.lazy_regex import lazy_regex

_IN_BRACKETS = r"(?:\(\xa0?)?(?:\d{1,3}|[a-zA-Z]{1,2}|[ivx]{1,6})\xa0?\)"
MARK = "(?:[-*+•]|" + _IN_BRACKETS + r"|\d{1,3}(?:\.\d{1,3})*+\.|\d{1,3}(?:\.\d{1,3})++)"
_MARK = lazy_regex(rf"{MARK}(?!\S)")
_MARK_BEFORE = lazy_regex(rf"(?r)(?<![^\n\x1e])[ \t]*({MARK})[\s\x1e]*")
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx".split()

# A way of counting, and the place of an item in it, from 1. Bullets are told apart by their indentation.
Count = tuple[str, int]


class ListFollower:
    """Follows the list that a paragraph leads into. The paragraph may itself be an item of an outer list."""

    def __init__(self, text: str, start: int) -> None:
        """The paragraph begins at `start`."""
        start += len(text[start:]) - len(text[start:].lstrip())
        own = _MARK.match(text, start) or _MARK_BEFORE.match(text, max(start - 20, 0), start)
        self._outer = list(_counts(text, own.start(own.lastindex or 0))) if own else []
        self._open: list[Count] = []

    @property
    def depth(self) -> int:
        return len(self._open)

    def takes(self, text: str, start: int) -> bool | None:
        """Whether the block at `start` is the list's next item. None if it has no mark."""
        if not (counts := list(_counts(text, start))):
            return None
        for level, (kind, place) in reversed(list(enumerate(self._open))):
            if following := next((each for each in counts if each in ((kind, place + 1), (kind, 0))), None):
                self._open[level:] = [following]
                return True
        if any((kind, place + 1) in counts for kind, place in self._outer):
            return False
        outer_kinds = {kind for kind, _ in self._outer}
        first = next((each for each in counts if each[1] <= 1 and each[0] not in outer_kinds), None)
        self._open += [first] if first else []
        return bool(first)


def _counts(text: str, start: int) -> Iterator[Count]:
    """`(i)` may be the first of some, or the ninth."""
    if not (mark := _MARK.match(text, start)):
        return
    name = mark[0].strip("().\xa0").rpartition(".")[2]
    if name.isdecimal():
        yield f"number {mark[0].count('.')}", int(name)
    elif not name.isalpha():
        indentation = start - len(text[:start].rstrip(" \t"))
        yield f"bullet {indentation}", 0
    else:
        if name in _ROMAN:
            yield "roman", _ROMAN.index(name) + 1
        yield "capital" if name.isupper() else "letter", ord(name[0].lower()) - ord("a") + 1 + 26 * (len(name) - 1)
