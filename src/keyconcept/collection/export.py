"""What a review has taught, as a corrections file, as documents to train on, and as lists of terms."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Literal

from keyconcept.collection import contents, decisions, documents, gathering, names
from keyconcept.collection.database import Store, value
from keyconcept.collection.links import OF_LINKS
from keyconcept.corpus.concepts import CorpusConcept
from keyconcept.corpus.corrections import ACTIONS_WITH_TARGET, Correction
from keyconcept.corpus.corrections.writing import standing, with_corrections
from keyconcept.readers.examples import Example
from keyconcept.text.tokens import prose
from keyconcept.writers.csv import write_table
from keyconcept.writers.jsonl import json_line

_TAGS = 10


def examples(store: Store) -> Iterator[Example]:
    """Each document that a decision touches. Where something was accepted in it, only accepted concepts count.

    Elsewhere the tags that still stand do, so that rejecting the wrong ones is review enough.
    """
    query = """
        SELECT content, min(id) FROM documents WHERE content IN (
            SELECT content FROM verdicts UNION SELECT content FROM weighed JOIN concepts ON number = concept
            WHERE concepts.verdict IS NOT NULL OR concepts.label != written_label
        ) GROUP BY content ORDER BY 2"""
    for content, identifier in store.execute(query).fetchall():
        tags = documents.ranked(store, content)
        accepted = """
            SELECT 1 FROM verdicts JOIN weighed USING (content, concept, verdict)
            WHERE content = ? AND verdict = 'accepted'"""
        if value(store, accepted, content):
            tags = [rows for rows in tags if rows[0]["verdict"]]
        else:
            tags = [rows for rank, rows in enumerate(tags) if rank < _TAGS or rows[0]["verdict"]]
        as_written = "SELECT label FROM findings WHERE content = ? AND concept = ?"
        phrases = tuple(value(store, as_written, content, row["variant"]) for rows in tags for row in rows)
        yield Example(contents.load(store, content, identifier), phrases, where=identifier)


def write_training(store: Store, stream: IO[str]) -> None:
    for example in examples(store):
        document = example.document
        # Blanked, since JSON Lines would give code and front matter to the model as prose.
        text = prose(document.text, document.layout)
        record = {"id": document.id, "title": document.title, "lang": document.language, "text": text}
        stream.write(json_line(record | {"keyphrases": example.phrases}))


def write_vocabulary(store: Store, stream: IO[str]) -> None:
    """The concepts that were accepted, added, renamed or merged into, as `--vocabulary` reads them."""
    wanted = (
        each for each in _corrected(store) if each.findings and each.verdict != "rejected" and _is_vouched_for(each)
    )
    rows = [
        (each.vocabulary_id or each.written_label, each.label, "|".join(each.aliases), each.language) for each in wanted
    ]
    write_table(("id", "label", "aliases", "language"), sorted(rows, key=lambda row: row[1::2]), stream)


def write_rejected(store: Store, stream: IO[str]) -> None:
    """The concepts that were rejected everywhere, as `--exclude` reads them."""
    rejected = (each for each in _corrected(store) if each.verdict == "rejected")
    stream.writelines(f"{name}\n" for name in sorted({name for each in rejected for name in each.names.values()}))


def corrections(store: Store) -> list[Correction]:
    """What the decisions come to. A language is named only if it matters. A document that is gone is left out."""
    found = [each for corpus in gathering.corrected_part(store) for each in standing(corpus)]
    of_links = {(each.concept.casefold(), each.document): each for each in decisions.to_gather(store, OF_LINKS)}
    found += of_links.values()
    languages = value(store, "SELECT count(*) FROM languages")
    said_in = Counter(replace(each, language=None) for each in found)
    listed = []
    for each in found:
        general = replace(each, language=None)
        if each.document:
            ids = store.execute("SELECT id FROM documents WHERE content = ? ORDER BY id", [each.document])
            listed += [replace(general, document=row[0]) for row in ids]
        else:
            listed.append(each if said_in[general] < languages and _has_namesake(store, each) else general)
    return sorted(dict.fromkeys(listed), key=lambda each: (each.concept.casefold(), each.document or ""))


def write_corrections(store: Store, stream: IO[str]) -> None:
    stream.write(with_corrections("", "the export", corrections(store)))


def _has_namesake(store: Store, correction: Correction) -> bool:
    in_its_language = names.concepts_named(store, correction.concept, correction.language)
    return len(names.concepts_named(store, correction.concept)) > len(in_its_language)


def _corrected(store: Store) -> Iterator[CorpusConcept]:
    return (concept for corpus in gathering.corrected_part(store) for concept in corpus.corrected)


def _is_vouched_for(concept: CorpusConcept) -> bool:
    is_accepted = "accepted" in (concept.verdict, *concept.verdicts.values())
    return is_accepted or any(each.action in ACTIONS_WITH_TARGET for each in concept.corrections)


Kind = Literal["corrections", "training", "vocabulary", "rejected"]
EXPORTS = {
    "corrections": write_corrections,
    "training": write_training,
    "vocabulary": write_vocabulary,
    "rejected": write_rejected,
}
