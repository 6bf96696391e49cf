"""Entries from the author's own index marks."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from keyconcept.corpus.book import Stretch, key_of
from keyconcept.corpus.entries.places import Places, in_order
from keyconcept.corpus.entries.structure import joined_name
from keyconcept.corpus.identity import concept_key, typed_keys
from keyconcept.records import Document, Entry, IndexMark, Place
from keyconcept.text.codes import base_language

_Marks = list[tuple[int, IndexMark]]  # each with its document's number


def with_marked_entries(entries: Sequence[Entry], documents: Sequence[Document], places: Places) -> list[Entry]:
    """A term that the author marked has the author's places, and that of its definition."""
    grouped: defaultdict[tuple[str, str, str], _Marks] = defaultdict(list)
    for number, document in enumerate(documents):
        language = base_language(document.language or "")
        for mark in document.layout.index_marks:
            grouped[language, concept_key(mark.parent, language), concept_key(mark.term, language)].append(
                (number, mark)
            )
    found = {(entry.language, key_of(entry)): entry for entry in entries}
    by_alias = {
        (it.language, concept_key(alias, it.language)): key for key, it in found.items() for alias in it.aliases
    }

    def key_for(name: str, language: str) -> tuple[str, str]:
        keys = [(language, key) for key in typed_keys(name, language)]
        in_code = language, key_of(Entry(name=name, term=name, kind="code"))
        return next((key for key in (in_code, *keys, *filter(None, map(by_alias.get, keys))) if key in found), keys[0])

    marked: set[tuple[str, str]] = set()
    for (language, parent_key, _), marks in sorted(grouped.items()):  # main entries first
        first = marks[0][1]
        if parent_key:
            parent = found.setdefault(key_for(first.parent, language), _entry(first.parent, language))
            own = replace(_entry(first.term, language), name=f"{parent.name}, {first.term}", parent=parent.name)
            key, own = (language, f"{parent_key}/{first.term}"), replace(own, kind="aspect")
            if (whole := key_for(joined_name(parent.name, first.term), language)) in found:
                key, own = whole, replace(found[whole], term=first.term, parent=parent.name)
        else:
            key = key_for(first.term, language)
            own = found.get(key) or _entry(first.term, language)
            own = replace(own, term=first.term if ", " in first.term else own.name, parent=None)
        is_defined_there = own.definition and next(iter(own.places), None)
        kept = own.places if key in marked else (_defining_place(own),) if is_defined_there else ()
        cited = {*kept, *_cited(marks, places)}
        found[key] = replace(
            own,
            places=in_order(cited),
            see_also=tuple(dict.fromkeys(mark.see for _, mark in marks if mark.see)),
            sort_as=first.sort_as or None,
        )
        marked.add(key)
    return list(found.values())


def _entry(term: str, language: str) -> Entry:
    return Entry(name=term, term=term, language=language)


def _defining_place(entry: Entry) -> Place:
    found = entry.definition
    assert found
    return min(entry.places, key=lambda place: (place.document != found.document, abs(place.start - found.start)))


def _cited(marks: _Marks, places: Places) -> Iterator[Place]:
    began: Stretch | None = None
    for document, mark in marks:
        if mark.edge == "end" and began and began[0] == document:
            yield from places.within(document, (began[1], mark.offset))
        elif not mark.see and mark.edge != "end":
            yield from places.within(document, (mark.offset, mark.offset))
        began = (document, mark.offset) if mark.edge == "start" else began
