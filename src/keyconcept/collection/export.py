"""What a review has taught, as documents to train on and as a vocabulary."""

import csv
import json
from collections.abc import Iterator
from typing import IO

from keyconcept.collection import concepts, contents, documents, names
from keyconcept.collection.database import Store, value
from keyconcept.readers.examples import Example
from keyconcept.text.tokens import prose
from keyconcept.writers.jsonl import json_line
from keyconcept.writers.quoting import inert_cell

_TAGS = 10
_DECIDED = "verdict IS NOT NULL OR renamed IS NOT NULL"


def examples(store: Store) -> Iterator[Example]:
    """Each document that a decision touches. Where something was accepted in it, only accepted concepts count.

    Elsewhere the tags that still stand do, so that rejecting the wrong ones is review enough.
    """
    query = f"""
        SELECT content, min(id) FROM documents WHERE content IN (
            SELECT content FROM verdicts UNION SELECT content FROM findings JOIN concepts ON number = concept
            WHERE {_DECIDED} OR merged_into IN (SELECT number FROM concepts WHERE {_DECIDED})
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
    query = """
        SELECT number, coalesce(renamed, label), language, vocabulary_id, label FROM concepts
        WHERE merged_into IS NULL AND verdict IS NOT 'rejected' AND (
            verdict = 'accepted' OR renamed IS NOT NULL
            OR number IN (SELECT concept FROM verdicts WHERE verdict = 'accepted')
            OR number IN (SELECT value FROM json_each(?))
        ) ORDER BY 2, 3"""
    mergers = store.execute("SELECT target, language FROM decisions WHERE action = 'merge'").fetchall()
    merged_into = json.dumps([names.root_of(store, *merger) for merger in mergers])
    rows = csv.writer(stream)
    rows.writerow(("id", "label", "aliases", "language"))
    for concept, label, language, identifier, first_label in store.execute(query, [merged_into]).fetchall():
        aliases = "|".join(concepts.aliases_of(store, concept, label))
        rows.writerow(map(inert_cell, (identifier or first_label, label, aliases, language)))


def write_rejected(store: Store, stream: IO[str]) -> None:
    """The concepts that were rejected everywhere, as `--exclude` reads them."""
    query = """
        SELECT own.label FROM concepts own JOIN concepts root ON root.number = coalesce(own.merged_into, own.number)
        WHERE root.verdict = 'rejected'"""
    stream.writelines(f"{label}\n" for label in sorted(row[0] for row in store.execute(query)))


EXPORTS = {"training": write_training, "vocabulary": write_vocabulary, "rejected": write_rejected}
