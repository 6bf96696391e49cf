"""Which entry a user means. They copy its name from the index, as it is shown there."""

from collections.abc import Iterator, Sequence

from keyconcept.corpus.book import heading_of
from keyconcept.corpus.identity import concept_key, split_acronyms, typed_keys
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Entry

_MARKDOWN_ESCAPE = lazy_regex(r"\\(?=[\W_])")


class ShownNames:
    """Of the entries of one language."""

    def __init__(self, entries: Sequence[Entry], language: str) -> None:
        self._language, self._exact, self._by_key = language, dict[str, Entry](), dict[str, Entry]()
        for name, entry in _names(entries):
            self._exact.setdefault(name, entry)
            if entry.kind != "code":
                self._by_key.setdefault(concept_key(name, language), entry)

    def entry(self, typed: str) -> Entry | None:
        spellings = dict.fromkeys([typed, plain_name(typed)])
        if found := next(filter(None, map(self._exact.get, spellings)), None):
            return found
        keys = (key for spelling in spellings for key in typed_keys(spelling, self._language))
        found = next(filter(None, map(self._by_key.get, keys)), None)
        is_no_acronym = found and typed.istitle() and typed.upper() in found.aliases  # `Cdf` is not `CDF`
        return None if is_no_acronym or typed.startswith("`") else found


def plain_name(typed: str) -> str:
    return split_acronyms(_MARKDOWN_ESCAPE.sub("", typed))[0]


def _names(entries: Sequence[Entry]) -> Iterator[tuple[str, Entry]]:
    """An entry's own name comes before any other's alias."""
    headings = {entry.name: heading_of(entry) for entry in entries}
    yield from ((entry.name, entry) for entry in entries)
    yield from ((f"`{entry.name}`", entry) for entry in entries if entry.kind == "code")
    yield from ((heading_of(entry), entry) for entry in entries)
    yield from ((f"{headings.get(it.parent, it.parent)}, {it.term}", it) for it in entries if it.parent)
    yield from ((alias, entry) for entry in entries for alias in entry.aliases)
