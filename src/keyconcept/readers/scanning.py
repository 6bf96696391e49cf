"""What the readers of typed markup share: finding closing marks in linear time, and knowing maths."""

from keyconcept.lazy_regex import lazy_regex

# `$x$`, but not the dollars of "$5 or $6" or "US$". Chinese has no space before it.
INLINE_MATHS = r"(?<![\p{Latin}\d_$\\])\$(?!\s|\d[^$\n\\_^]*+[$\n])[^$\n]++(?<!\s)\$"
TEX_COMMENT = lazy_regex(r"\\.(*SKIP)(*FAIL)|%[^\r\n]*+")


def without_tex_comments(formula: str) -> str:
    return TEX_COMMENT.sub("", formula)


class Closers:
    """Finds closing marks for a scan that moves forward. A thousand unclosed openers cost one search."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._next: dict[str, int] = {}

    def end_of(self, closer: str, start: int, stop: int | None = None) -> int | None:
        """The offset after the first `closer` from `start`, unless that is past `stop`."""
        found = self._next.get(closer)
        if found is None or 0 <= found < start:
            found = self._next[closer] = self._text.find(closer, start)
        end = found + len(closer)
        return None if found < 0 or (stop is not None and end > stop) else end
