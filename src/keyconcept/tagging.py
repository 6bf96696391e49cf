"""The front door for tags: extract each note once, gather the findings and corrections, choose, and write."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from keyconcept.arrays import Floats
from keyconcept.collection import options as collection_options
from keyconcept.collection import store, tags
from keyconcept.collection.database import storable
from keyconcept.collection.indexing import CONCEPTS_KEPT
from keyconcept.collection.options import Options, TermList
from keyconcept.corpus.concepts import gather_with_wanted_terms
from keyconcept.corpus.corrections import Correction, located, warn_of_unapplied
from keyconcept.corpus.corrections.reading import Corrections, read_corrections
from keyconcept.corpus.findings import findings_of
from keyconcept.corpus.notes import note_fields, titled
from keyconcept.corpus.tags.choosing import Suggestion, TagOptions
from keyconcept.corpus.tags.review import FolderTags, TaggableNote
from keyconcept.errors import InputError, raise_error
from keyconcept.extractor import Extractor, model_of, with_language, with_options
from keyconcept.notes import tagging
from keyconcept.notes.locking import locked
from keyconcept.notes.note import Note
from keyconcept.notes.vault import OnError, Vault, existing_folder
from keyconcept.progress import track
from keyconcept.readers import front_matter, markdown
from keyconcept.readers.files import StrPath
from keyconcept.readers.parsed import ReadOptions
from keyconcept.records import Document
from keyconcept.stages.rank import EncodingRanker
from keyconcept.stages.select import TopTags
from keyconcept.text.codes import base_language


@dataclass(frozen=True)
class NoteTags:
    """The tags that a note gains, and those that it loses. `reasons` has one for each tag gained."""

    id: str
    tags: list[str]
    removed: list[str] = field(default_factory=list)
    reasons: list[Suggestion] = field(default_factory=list)


class TagChanges(list[NoteTags]):
    """For each note that changes. Also tells of the folder, as it was before."""

    notes: int
    tag_counts: Counter[str]
    passed_over: str


def suggest_tags(
    folder: StrPath,
    *,
    write: bool = False,
    top_n: int = 5,
    existing_only: bool = False,
    max_tags: int | None = None,
    corrections: Corrections | None = None,
    db: StrPath | None = None,
    model: StrPath | None = None,
    language: str | None = None,
    vocabulary: TermList | None = None,
    exclude: TermList | None = None,
    on_error: OnError = raise_error,
) -> TagChanges:
    """The tags that each Markdown note of a folder would get. With `write`, they are added to its front matter.

    `db` is a collection whose decisions to follow, and whose options are the defaults. A note that cannot be read or
    edited raises `InputError`; with `on_error`, that is called instead and the others are tagged.
    """
    if top_n < 1 or (max_tags or 0) < 0:
        raise ValueError("top_n must be at least 1, and max_tags at least 0")
    folder, from_file, options = existing_folder(folder), read_corrections(corrections), Options()
    if db:
        with store.reading(Path(db)) as collection:
            options = collection_options.load(collection, Path(db))
    options = options.updated(model=model, language=language, vocabulary=vocabulary, exclude=exclude)
    extractor = with_options(options.extractor(), selector=TopTags(CONCEPTS_KEPT, grows=True))
    with locked(folder), front_matter.remembering():
        vault = Vault(folder, on_error)
        notes = dict(_taggable(vault.notes, extractor, on_error))
        documents = [each.document for each in notes.values()]
        from_file = located(from_file, (each.id for each in documents), folder)
        said = [*_decisions(Path(db), documents), *from_file] if db else from_file

        results = extractor.extract_many(track(documents, "Notes", len(documents)))
        corpus = gather_with_wanted_terms([each for result in results for each in findings_of(result)], said, documents)
        choice = TagOptions(top_n, existing_only, max_tags, options.exclude or ())
        folder_tags = FolderTags(corpus, list(notes.values()), choice, _topic_vectors(extractor, documents))
        _warn_of_unapplied(from_file, set(corpus.applied()), folder_tags)

        kept = {
            name: [it for it in folder_tags.of_note(note.document.id) if it.verdict != "rejected"]
            for name, note in notes.items()
        }
        wanted = (_difference(note, kept[note.name]) for note in vault.notes if note.name in kept)
        report, changes = _report_on(vault), tagging.plan(vault, wanted, on_error)
        for change in tagging.add_tags(vault, changes, on_error) if write else changes:
            reasons = [each for each in kept[change.note.name] if each.tag in change.added]
            report.append(NoteTags(change.note.name, change.added, change.removed, reasons))
    return report


def undo_tags(folder: StrPath, *, on_error: OnError = raise_error) -> TagChanges:
    """Take back every tag that was added to the folder's notes."""
    folder = existing_folder(folder)
    with locked(folder), front_matter.remembering():
        report = _report_on(vault := Vault(folder, on_error))
        report += [NoteTags(change.note.name, [], change.removed) for change in tagging.take_back(vault, on_error)]
    return report


def _report_on(vault: Vault) -> TagChanges:
    report = TagChanges()
    report.notes, report.passed_over = len(vault.notes), str(vault.passed_over or "")
    report.tag_counts = Counter(tag for note in vault.notes for tag in dict.fromkeys(note.tags))
    return report


def _taggable(notes: Sequence[Note], extractor: Extractor, on_error: OnError) -> Iterator[tuple[str, TaggableNote]]:
    """Notes are read without our earlier tags and links, so a second run chooses as the first did."""
    for note in sorted(notes, key=lambda note: note.name):
        try:
            head = note.own_head
        except InputError:  # the user has rewritten the list, and all of it is now theirs
            head = note.head
        try:
            with warnings.catch_warnings(action="ignore"):  # an empty note is nothing to warn of
                entry = markdown.parse((head + note.own_body).encode(), str(note.path), ReadOptions())
        except InputError as error:
            on_error(error)
            continue
        document = with_language(extractor, titled(replace(entry.document, id=storable(note.name)), note.name))
        document = replace(document, language=base_language(document.language or ""))
        yield note.name, TaggableNote(document, note_fields(document, entry.fields), note.added_tags, note.deleted_tags)


def _decisions(db: Path, notes: Sequence[Document]) -> list[Correction]:
    with store.reading(db) as collection:
        return tags.corrections_for(collection, notes)


def _topic_vectors(extractor: Extractor, documents: Sequence[Document]) -> dict[str, Floats]:
    """An `accurate` model's encoder gives each note's meaning, by its id. Other models have none."""
    if not isinstance(ranker := model_of(extractor).ranker, EncodingRanker):
        return {}
    return {each.id: ranker.encode(each) for each in track(documents, "Topics", len(documents))}


def _warn_of_unapplied(corrections: Sequence[Correction], applied: set[Correction], folder_tags: FolderTags) -> None:
    """A tag need not be in the text of a note, so a correction may be of the tag alone."""

    def is_of_tag(correction: Correction) -> bool:
        if (note := correction.document) and note not in folder_tags:
            return False
        return bool(note and correction.action != "reject") or bool(folder_tags.tag_named(correction.concept, note))

    warn_of_unapplied([each for each in corrections if each not in applied and not is_of_tag(each)])


def _difference(note: Note, kept: list[Suggestion]) -> tuple[Note, list[str], list[str]]:
    """The note, the tags to add, and those of ours to remove."""
    wanted = [each.tag for each in kept]
    return note, [tag for tag in wanted if tag not in note.tags], [tag for tag in note.added_tags if tag not in wanted]
