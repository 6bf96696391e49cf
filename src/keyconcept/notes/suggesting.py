"""Choose the tags for each note. Notes are read without our earlier tags, so a second run chooses as the first did."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from keyconcept.collection import review, store, tags
from keyconcept.collection.indexing import CONCEPTS_KEPT, Indexer
from keyconcept.corpus.notes import note_fields, titled
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.choosing import Suggestion, TagOptions, choose_tags
from keyconcept.corpus.tags.facts import gather_facts
from keyconcept.errors import InputError
from keyconcept.extractor import Extractor, options_of, with_options
from keyconcept.notes.topic_vectors import topic_vectors
from keyconcept.notes.vault import Note, OnError
from keyconcept.progress import track
from keyconcept.readers import markdown
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.records import Document
from keyconcept.stages.select import TopTags


def suggestions(
    notes: Sequence[Note], extractor: Extractor, options: TagOptions, reviewed: Path | None, on_error: OnError
) -> list[tuple[Note, list[Suggestion]]]:
    """The tags that each note does not have yet. `reviewed` is a collection whose decisions are to be followed."""
    read = list(_readable(sorted(notes, key=lambda note: note.name), on_error))
    entries = [entry for _, entry in read]
    extractor = with_options(extractor, selector=TopTags(CONCEPTS_KEPT))
    options = replace(options, excluded=options_of(extractor).exclude)
    chosen = _as_reviewed(entries, extractor, options, reviewed) if reviewed else _chosen(entries, extractor, options)
    return list(_beyond_earlier_runs([note for note, _ in read], chosen, options))


def _readable(notes: Sequence[Note], on_error: OnError) -> Iterator[tuple[Note, Entry]]:
    for note in notes:
        try:
            head = note.own_head
        except InputError:  # the user has rewritten the list, and all of it is now theirs
            head = note.head
        try:
            with warnings.catch_warnings(action="ignore"):  # an empty note is nothing to warn of
                entry = markdown.parse((head + note.body).encode(), str(note.path), ReadOptions())
            yield note, replace(entry, document=replace(entry.document, id=store.storable(note.name)))
        except InputError as error:
            on_error(error)


def _titled(entries: list[Entry]) -> list[Document]:
    return [titled(entry.document, entry.document.id) for entry in entries]


def _chosen(entries: list[Entry], extractor: Extractor, options: TagOptions) -> list[list[Suggestion]]:
    fields = [note_fields(entry.document, entry.fields) for entry in entries]
    bodies = [entry.document.text[its.body_start :] for entry, its in zip(entries, fields, strict=True)]
    documents = _titled(entries)
    facts = gather_facts(extractor.extract_many(track(documents, "Notes", len(documents))), fields, bodies)
    return choose_tags(facts, options, topic_vectors(extractor, documents))


def _as_reviewed(
    entries: list[Entry], extractor: Extractor, options: TagOptions, reviewed: Path
) -> list[list[Suggestion]]:
    """The decisions are replayed on the notes as they are now, which the collection may not have seen."""
    with store.opened(None, create=True) as collection:
        with store.reading(reviewed) as source:
            review.copy_decisions(source, collection)
        Indexer(collection, extractor).index_entries(entries)
        by_name = tags.of_all_notes(collection, options, topic_vectors(extractor, _titled(entries)))
    return [[each for each in by_name[entry.document.id] if each.verdict != "rejected"] for entry in entries]


def _beyond_earlier_runs(
    notes: list[Note], chosen: list[list[Suggestion]], options: TagOptions
) -> Iterator[tuple[Note, list[Suggestion]]]:
    """The limits on a note's tags and on the folder's new ones hold over all runs."""
    earlier = [note.additions.tags if note.additions else [] for note in notes]
    own = {tag for note, added in zip(notes, earlier, strict=True) for tag in note.tags if tag not in added}
    own |= {each.tag for suggested in chosen for each in suggested if not each.is_new}
    new = {tag for note, added in zip(notes, earlier, strict=True) for tag in added if tag in note.tags} - own
    for note, added, suggested in zip(notes, earlier, chosen, strict=True):
        had, kept = {spelling.identity(tag, "en") for tag in added}, list[Suggestion]()
        for each in suggested:
            is_too_many = (
                each.is_new and each.tag not in new and options.max_tags is not None and len(new) >= options.max_tags
            )
            if (
                len(added) + len(kept) < options.top_n
                and spelling.identity(each.tag, "en") not in had
                and not is_too_many
            ):
                kept.append(each)
                new |= {each.tag} if each.is_new else set()
        yield note, kept
