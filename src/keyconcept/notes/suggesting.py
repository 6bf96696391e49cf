"""Choose the tags for each note. Notes are read without our earlier tags, so a second run chooses as the first did."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import regex

from keyconcept.collection import documents, names, review, store
from keyconcept.collection.indexing import CONCEPTS_KEPT, Indexer
from keyconcept.errors import InputError
from keyconcept.extractor import Extractor, options_of, with_options
from keyconcept.notes import spelling, tag_field
from keyconcept.notes.vault import Note
from keyconcept.readers import markdown
from keyconcept.readers.entry import ReadOptions
from keyconcept.records import Document, is_within
from keyconcept.stages.select import TopTags
from keyconcept.text.vocabulary import Term

_INLINE_TAG = regex.compile(r"(?<!\S)#([\w/-]*\p{L}[\w/-]*)")
# A tag is written into the note, so a doubtful one is better left out.
_WEAKEST = 0.1


def suggestions(
    notes: list[Note], extractor: Extractor, top_n: int, reviewed: Path | None
) -> Iterator[tuple[Note, list[str]]]:
    """Up to `top_n` tags for each note, counting those of earlier runs. `reviewed` is a collection with decisions."""
    read = [_document(note) for note in notes]
    own = [_own_tags(note, document) for note, document in zip(notes, read, strict=True)]
    uses = Counter(tag for tags in own for tag in tags)
    in_use = sorted(
        (tag for tag in uses if spelling.tag_of(tag) and spelling.names_of(tag)), key=lambda tag: (-uses[tag], tag)
    )
    terms = [Term(tag, spelling.names_of(tag)[0], tuple(spelling.names_of(tag)[1:])) for tag in in_use]
    vocabulary = [*terms, *(options_of(extractor).vocabulary or ())]
    extractor = with_options(extractor, selector=TopTags(CONCEPTS_KEPT + top_n), vocabulary=vocabulary)
    with store.opened(None, create=True) as collection:
        if reviewed:
            with store.opened(reviewed) as source:
                review.copy_decisions(source, collection)
        Indexer(collection, extractor).index_documents(read)
        for note, document, its_own in zip(notes, read, own, strict=True):
            result = documents.result_of(collection, names.content_named(collection, document.id), document.id, None)
            earlier = note.additions.tags if note.additions else []
            seen = {spelling.identity(tag, result.language) for tag in (*its_own, *earlier)}
            chosen = []
            for concept in result:
                is_in_use = concept.vocabulary_id in uses and concept.text in spelling.names_of(
                    concept.vocabulary_id or ""
                )
                tag = concept.vocabulary_id if is_in_use else spelling.tag_of(concept.text)
                if (
                    tag
                    and concept.score >= _WEAKEST
                    and (identity := spelling.identity(tag, result.language)) not in seen
                ):
                    seen.add(identity)
                    chosen.append(spelling.tag_of(tag) or tag if " " in tag else tag)
            yield note, chosen[: max(top_n - len(earlier), 0)]


def _head(note: Note) -> str:
    try:
        return note.own_head
    except InputError:  # the user has rewritten the list, and all of it is now theirs
        return note.head


def _document(note: Note) -> Document:
    document = markdown.parse((_head(note) + note.body).encode(), str(note.path), ReadOptions()).document
    return replace(document, id=store.storable(note.name))


def _own_tags(note: Note, document: Document) -> list[str]:
    inline = (
        tag[1] for tag in _INLINE_TAG.finditer(document.text) if not is_within(document.layout.skipped, tag.start())
    )
    return list(dict.fromkeys([*(tag.removeprefix("#") for tag in tag_field.tags_in(_head(note))), *inline]))
