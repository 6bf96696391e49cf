"""The ids that GitHub and mdBook give to headings."""

from collections import Counter

from keyconcept.lazy_regex import lazy_regex

_STATED = lazy_regex(r"\{[^{}#]*+#([\w:.-]++)[^{}]*+\}\s*+$")
_LEFT_OUT = lazy_regex(r"[^\w -]")


class Anchors:
    """For the headings of one document, in order. A repeated one is numbered."""

    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def __call__(self, words: str, source: str) -> str:
        if stated := _STATED.search(source):
            return stated[1]
        name = _LEFT_OUT.sub("", words.lower()).replace(" ", "-")
        self._uses[name] += 1
        return name if self._uses[name] == 1 else f"{name}-{self._uses[name] - 1}"
