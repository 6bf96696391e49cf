"""From the corpus to what choosing tags needs to know of each note."""

from collections.abc import Sequence

from keyconcept.corpus.concepts import Corpus
from keyconcept.corpus.findings import Origin
from keyconcept.corpus.notes import NoteFields
from keyconcept.corpus.tags.boilerplate import Boilerplate
from keyconcept.corpus.tags.folder import NoteConcept, NoteFacts
from keyconcept.corpus.tags.identity import TagIdentity
from keyconcept.records import Document

CONCEPTS_A_NOTE = 20
# Hashtags within sentences are tags if this share of the notes have some, and so the owner tags that way.
_HABIT_SHARE = 0.15


def note_facts(corpus: Corpus, notes: Sequence[tuple[Document, NoteFields]], identity: TagIdentity) -> list[NoteFacts]:
    bodies = [document.text[fields.body_start :] for document, fields in notes]
    boilerplate, facts = Boilerplate(bodies), []
    uses_hashtags = sum(bool(fields.hashtags) for _, fields in notes) >= _HABIT_SHARE * len(notes)
    for (document, fields), body in zip(notes, bodies, strict=True):
        language, concepts = document.language or "", dict[str, NoteConcept]()
        by_model = [each for each in corpus.findings_in(document.id) if each.origin is Origin.MODEL]
        for found in boilerplate.discounted(document.text, by_model[:CONCEPTS_A_NOTE]):
            concept, is_listed = corpus.concept_of(found), bool(found.vocabulary_id)
            known = NoteConcept(concept.label, concept.key, found.score, found.in_title, is_listed, len(found.mentions))
            concepts.setdefault(concept.key, known)
        title = ". ".join([document.title, *fields.aliases])
        own_tags = {tag: identity(tag, language) for tag in (*fields.tags, *(fields.hashtags if uses_hashtags else ()))}
        facts.append(NoteFacts(document.id, language, title, body, own_tags, list(concepts.values())))
    return facts
