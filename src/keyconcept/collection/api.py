"""The front door for collections. The commands and the server are thin layers over it."""

import io
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace as changed
from functools import partial
from pathlib import Path
from typing import TypeVar

from keyconcept.collection import (
    concepts,
    decisions,
    documents,
    export,
    names,
    options,
    relations,
    review,
    search,
    store,
)
from keyconcept.collection.concepts import ConceptDetails, Summary
from keyconcept.collection.database import Store
from keyconcept.collection.decisions import Decision
from keyconcept.collection.documents import Listing
from keyconcept.collection.filters import Filters
from keyconcept.collection.indexing import Changes, Indexer
from keyconcept.collection.links import CollectionLinks
from keyconcept.collection.options import Options, TermList
from keyconcept.collection.relations import Synonyms
from keyconcept.collection.search import Hit
from keyconcept.collection.tags import CollectionTags
from keyconcept.corpus.corrections import Action, Correction
from keyconcept.corpus.corrections.reading import read_corrections
from keyconcept.corpus.corrections.writing import with_corrections
from keyconcept.corpus.links.choosing import Link
from keyconcept.corpus.tags.choosing import Suggestion
from keyconcept.errors import InputError, raise_error
from keyconcept.notes.vault import additions_in
from keyconcept.output import replaced_file
from keyconcept.readers.files import StrPath
from keyconcept.readers.plain import read_text
from keyconcept.records import Result
from keyconcept.writers import graphml, skos

Item = TypeVar("Item")


class Page(list[Item]):
    """A part of a longer list. After a search, `corrected` is what was looked for, if not what was typed."""

    def __init__(self, items: Iterable[Item], total: int, corrected: str | None = None) -> None:
        super().__init__(items)
        self.total, self.corrected = total, corrected


class Collection:
    """A folder's documents and concepts in one file, with your decisions about them.

    `index` makes the file. Each call opens it anew, so threads may share a collection, and there is nothing to close.
    """

    def __init__(self, path: StrPath) -> None:
        self.path, self._tags, self._links = Path(path), CollectionTags(), CollectionLinks()

    def index(
        self,
        folder: StrPath,
        *,
        model: StrPath | None = None,
        language: str | None = None,
        vocabulary: TermList | None = None,
        exclude: TermList | None = None,
        corrections: StrPath | None = None,
        text_column: str | None = None,
        title_column: str | None = None,
        id_column: str | None = None,
        max_file_bytes: int | None = None,
        max_chars: int | None = None,
        forget_options: bool = False,
        replace: bool = False,
        jobs: int = 1,
        on_error: Callable[[InputError], None] = raise_error,
    ) -> Changes:
        """Take in what has changed in the folder. An option that is not given stays as it was in the last run.

        A file that cannot be read raises `InputError`; with `on_error`, that is called instead and indexing goes on.
        """
        if not (folder := Path(folder)).is_dir():
            raise InputError(f"{folder}: no such folder")
        # A mistake in any of the given files is found before anything is changed.
        earlier = self._options()
        now = (Options() if forget_options else earlier).updated(
            model=model,
            language=language,
            vocabulary=vocabulary,
            exclude=exclude,
            corrections_file=corrections,
            text_column=text_column,
            title_column=title_column,
            id_column=id_column,
            max_file_bytes=max_file_bytes,
            max_chars=max_chars,
        )
        extractor, from_file = now.extractor(), now.corrections(must_exist=corrections is not None)
        with store.opened(self.path, create=True) as opened:
            indexer = Indexer(opened, extractor, jobs)
            survey = indexer.survey(folder, now.reading, on_error, replace=replace)
            options.save(opened, self.path, now)
            changes = indexer.take_in(survey, on_error)
            with suppress(InputError):  # only its owner can read the ledger, and indexing does not depend on it
                indexer.note_additions(additions_in(folder))
            if from_file is not None:
                self._follow_file(opened, from_file, folder, earlier, now)
        return changes

    def follow(self, corrections: StrPath) -> None:
        """Take in a corrections file without indexing. Later runs of `index` read it again."""
        earlier, from_file = self._options(), read_corrections(corrections)
        with store.opened(self.path) as opened:
            options.save(opened, self.path, now := changed(earlier, corrections_file=str(corrections)))
            self._follow_file(opened, from_file, Path(corrections).parent, earlier, now)

    def search(
        self, query: str, *, folder: str | None = None, tag: str | None = None, limit: int = 10, offset: int = 0
    ) -> Page[Hit]:
        """Documents by concept, alias, words or meaning, best first, each with a passage."""
        with self.reading() as opened:
            found = search.find(opened, query, limit, offset, Filters(folder, tag))
        return Page(found.hits, found.total, found.corrected)

    def similar(self, id: str, *, file: str | None = None, limit: int = 10, offset: int = 0) -> Page[Listing]:
        with self.reading() as opened:
            found = documents.similar(opened, names.content_named(opened, id, file), documents.MOST_SIMILAR)
        return Page(found[offset : offset + limit], len(found))

    def concepts(self, *, containing: str = "", limit: int = 30, offset: int = 0) -> Page[Summary]:
        """Those of the most documents first."""
        with self.reading() as opened:
            return Page(concepts.listed(opened, limit, offset, containing), concepts.count(opened, containing))

    def concept(self, name: str, *, language: str | None = None, limit: int = 10, offset: int = 0) -> ConceptDetails:
        """A concept's definition, related concepts and documents."""
        with self.reading() as opened:
            return concepts.details(opened, names.concept_named(opened, name, language), limit, offset)

    def documents(self, *, limit: int = 50, offset: int = 0) -> Page[Listing]:
        with self.reading() as opened:
            return Page(documents.browse(opened, limit, offset), documents.count(opened))

    def document(self, id: str, *, file: str | None = None, top_n: int | None = 10) -> Result:
        """A document's text, and its concepts as the collection ranks and labels them."""
        with self.reading() as opened:
            place = names.documents_named(opened, id, file)[0]
            return documents.result_of(opened, place["content"], place["id"], top_n)

    def tags(self, id: str) -> list[Suggestion]:
        """The tags that `suggest_tags` gives a note with this collection, and those that were rejected for it."""
        with self.reading() as opened:
            return self._tags.of_content(opened, names.content_named(opened, id))

    def links(self, id: str) -> list[Link]:
        """The links that `suggest_links` gives a note with this collection, and those that were rejected for it."""
        with self.reading() as opened:
            place = names.documents_named(opened, id, None)[0]
            return self._links.of_note(opened, place["file"], place["content"])

    def synonyms(self, *, limit: int = 50) -> list[Synonyms]:
        """Pairs of concepts that may be one, the likeliest first. None is merged until you `merge` it."""
        with self.reading() as opened:
            return relations.synonyms(opened, limit)

    def accept(self, concept: str, *, document: str | None = None) -> Decision:
        return self.decide("accept", concept, document=document)

    def reject(self, concept: str, *, document: str | None = None) -> Decision:
        return self.decide("reject", concept, document=document)

    def add(self, phrase: str, *, document: str | None = None) -> Decision:
        return self.decide("add", phrase, document=document)

    def rename(self, concept: str, label: str) -> Decision:
        return self.decide("rename", concept, target=label)

    def merge(self, concept: str, into: str) -> Decision:
        return self.decide("merge", concept, target=into)

    def nest(self, concept: str, parent: str) -> Decision:
        return self.decide("nest", concept, target=parent)

    def define(self, concept: str, definition: str) -> Decision:
        return self.decide("define", concept, target=definition)

    def decide(
        self,
        action: Action,
        concept: str,
        *,
        target: str | None = None,
        document: str | None = None,
        file: str | None = None,
        language: str | None = None,
    ) -> Decision:
        """Any decision. `file` tells apart documents that share an id, and `language` concepts that share a label."""
        correction = Correction(action, concept, target=target, document=document, language=language)
        with store.opened(self.path) as opened:
            return review.decide(opened, correction, file, partial(self._tags.named, opened))

    def decisions(self) -> list[Decision]:
        """Oldest first."""
        with self.reading() as opened:
            return decisions.listed(opened)

    def undo(self, number: int) -> Decision:
        with store.opened(self.path) as opened:
            return review.undo(opened, number)

    def export(self, kind: export.Kind, path: StrPath | None = None) -> str:
        """The decisions in another form, also written to `path`. A corrections file that is there is added to."""
        if kind not in export.EXPORTS:
            raise ValueError(f"kind is one of {', '.join(export.EXPORTS)}, not {kind!r}")
        with self.reading() as opened:
            export.EXPORTS[kind](opened, text := io.StringIO())
            if path:
                with replaced_file(Path(path), keeps_corrections=kind == "corrections") as stream:
                    if kind == "corrections" and Path(path).is_file():
                        stream.write(with_corrections(read_text(path), str(path), export.corrections(opened)))
                    else:
                        export.EXPORTS[kind](opened, stream)
        return text.getvalue()

    def graph(self, format: str) -> str:
        """The concepts with their definitions and relations, as "skos" or "graphml"."""
        if format not in ("skos", "graphml"):
            raise ValueError(f"format is skos or graphml, not {format!r}")
        with self.reading() as opened:
            graph, text = relations.graph(opened), io.StringIO()
        if format == "skos":
            skos.write_graph(graph, text, title=f"Concepts: {self.path.stem}")
        else:
            graphml.write_graph(graph, text)
        return text.getvalue()

    def reading(self) -> AbstractContextManager[Store]:
        """The store itself, for the package's own layers. Not public."""
        return store.reading(self.path)

    def _options(self) -> Options:
        if not self.path.is_file():
            return Options()
        with store.opened(self.path, create=True) as opened:
            return options.load(opened, self.path)

    def _follow_file(self, opened: Store, said: list[Correction], folder: Path, earlier: Options, now: Options) -> None:
        files = [Path(each).resolve() if each else None for each in (earlier.corrections_file, now.corrections_file)]
        review.follow_file(opened, said, folder, is_same_file=files[0] == files[1])
        review.warn_of_file(opened, lambda name: bool(self._tags.named(opened, name, None)))
