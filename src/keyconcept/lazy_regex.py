"""Patterns that are compiled when first used. A run needs few of them, and compiling them all is slow."""

from functools import cached_property
from typing import Any, cast

import regex


class _LazyPattern:
    def __init__(self, *arguments: Any, **lists: Any) -> None:
        self._arguments, self._lists = arguments, lists

    @cached_property
    def _compiled(self) -> regex.Pattern[str]:
        return regex.compile(*self._arguments, **self._lists)

    def __getattr__(self, name: str) -> Any:
        """Each method is kept, so that later calls cost no more than a compiled pattern's."""
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, found := getattr(self._compiled, name))
        return found


def lazy_regex(pattern: str, flags: int = 0, **lists: Any) -> regex.Pattern[str]:
    return cast("regex.Pattern[str]", _LazyPattern(pattern, flags, **lists))
