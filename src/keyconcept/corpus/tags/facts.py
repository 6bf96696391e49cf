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
# The owner tags within sentences if this share of the notes have a hashtag there, and at least this many.
_HABIT_SHARE, _HABIT_NOTES = 0.15, 5


def note_facts(corpus: Corpus, notes: Sequence[tuple[Document, NoteFields]], identity: TagIdentity) -> list[NoteFacts]:
    bodies = [document.text[fields.body_start :] for document, fields in notes]
    boilerplate, facts = Boilerplate(bodies), []
    tags_of_notes = _own_tags([fields for _, fields in notes])
    for (document, fields), body, tags in zip(notes, bodies, tags_of_notes, strict=True):
        language, concepts = document.language or "", dict[str, NoteConcept]()
        by_model = [each for each in corpus.findings_in(document.id) if each.origin is Origin.MODEL]
        for found in boilerplate.discounted(document.text, by_model[:CONCEPTS_A_NOTE]):
            concept, is_listed = corpus.concept_of(found), bool(found.vocabulary_id)
            known = NoteConcept(concept.label, concept.key, found.score, found.in_title, is_listed, len(found.mentions))
            concepts.setdefault(concept.key, known)
        title = ". ".join([document.title, *fields.aliases])
        own_tags = {tag: identity(tag, language) for tag in tags}
        facts.append(NoteFacts(document.id, language, title, body, own_tags, list(concepts.values())))
    return facts


def _own_tags(fields: Sequence[NoteFields]) -> list[list[str]]:
    """A hashtag in a sentence, as in "ask #ops", counts only if it is a tag elsewhere, or the owner tags that way."""
    is_habit = sum(bool(each.hashtags) for each in fields) >= max(_HABIT_SHARE * len(fields), _HABIT_NOTES)
    in_use = {tag.casefold() for each in fields for tag in each.tags}
    return [[*each.tags, *(tag for tag in each.hashtags if is_habit or tag.casefold() in in_use)] for each in fields]
