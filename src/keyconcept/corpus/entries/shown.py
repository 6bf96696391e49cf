"""Which entry a user means. They copy its name from the index, as it is shown there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyconcept.corpus.book import heading_of
from keyconcept.corpus.entries.structure import joined_name, under_parent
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
        self.aspects, self._completions = defaultdict[str | None, list[Entry]](list), defaultdict[str, list[str]](list)
        by_surname = defaultdict[str, list[Entry]](list)
        for entry in entries:
            if entry.kind == "aspect":
                self.aspects[entry.parent].append(entry)
            if entry.kind == "name" and ", " in entry.term:
                surname = entry.term.partition(", ")[0]
                by_surname[surname].append(entry)
                self._completions[surname].append(entry.term)
            elif entry.parent:
                self._completions[entry.term].append(f"{entry.parent}, {entry.term}")
        # A surname that only one person has is enough.
        self._exact = {surname: its[0] for surname, its in by_surname.items() if len(its) == 1} | self._exact

    def completions(self, typed: str) -> list[str]:
        """The whole names of the people with this surname, and of the subentries with these words."""
        return self._completions.get(typed, [])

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


def with_name(entry: Entry, typed: str) -> Entry:
    """A new label may be written as an index shows one: `probing, sequential`, `hash map (HM)`, or in backticks."""
    name, acronyms = split_acronyms(typed)
    entry = replace(entry, aliases=(*acronyms, *entry.aliases))
    if name.startswith("`") and name.endswith("`"):
        return replace(entry, name=name.strip("`"), term=name.strip("`"), kind="code")
    term = name.removeprefix(f"{entry.parent}, ") if entry.parent else name
    if entry.kind == "aspect":
        return replace(entry, name=f"{entry.parent}, {term}", term=term)
    if entry.parent and term != name:
        return replace(entry, name=joined_name(entry.parent, term), term=term)
    entry = replace(entry, name=name, term=name)
    return under_parent(entry, entry.parent) if entry.parent else entry


def _names(entries: Sequence[Entry]) -> Iterator[tuple[str, Entry]]:
    """An entry's own name comes before any other's alias."""
    headings = {entry.name: heading_of(entry) for entry in entries}
    yield from ((entry.name, entry) for entry in entries)
    yield from ((f"`{entry.name}`", entry) for entry in entries if entry.kind == "code")
    yield from ((heading_of(entry), entry) for entry in entries)
    yield from ((f"{headings.get(it.parent, it.parent)}, {it.term}", it) for it in entries if it.parent)
    yield from ((alias, entry) for entry in entries for alias in entry.aliases)
