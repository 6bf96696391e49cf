"""From a folder's extracted notes to what tagging needs to know of them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from keyconcept.corpus.identity import is_acronym, long_forms
from keyconcept.corpus.notes import NoteFields
from keyconcept.corpus.tags import spelling
from keyconcept.corpus.tags.boilerplate import Boilerplate
from keyconcept.corpus.tags.folder import NoteConcept, NoteFacts
from keyconcept.records import Result
from keyconcept.text.codes import base_language

CONCEPTS_A_NOTE = 20
# Hashtags within sentences are tags if this share of the notes have some, and so the owner tags that way.
_HABIT_SHARE = 0.15


def gather_facts(results: Iterable[Result], fields: Sequence[NoteFields], bodies: Sequence[str]) -> list[NoteFacts]:
    """The results are taken one at a time, and not kept."""
    boilerplate, notes = Boilerplate(bodies), []
    uses_hashtags = sum(bool(each.hashtags) for each in fields) >= _HABIT_SHARE * len(fields)
    acronyms: set[tuple[str, str, str]] = set()
    for result, its_fields, body in zip(results, fields, bodies, strict=True):
        language, concepts = base_language(result.language), []
        for found in boilerplate.discounted(result):
            identity, is_listed = spelling.label_identity(found.text, language), bool(found.vocabulary_id)
            concepts.append(
                NoteConcept(found.text, identity, found.score, found.in_title, is_listed, len(found.mentions))
            )
            acronyms |= {(found.text, language, alias) for alias in found.aliases if is_acronym(alias)}
        title = ". ".join([result.title, *its_fields.aliases])
        own_tags = [*its_fields.tags, *(its_fields.hashtags if uses_hashtags else ())]
        notes.append(NoteFacts(result.id, language, title, body, own_tags, concepts))
    new_labels = _labels_for_acronyms(notes, sorted(acronyms))

    def relabelled(concept: NoteConcept, language: str) -> NoteConcept:
        label = new_labels.get((concept.identity, language))
        return replace(concept, label=label, identity=spelling.label_identity(label, language)) if label else concept

    return [replace(note, concepts=[relabelled(concept, note.language) for concept in note.concepts]) for note in notes]


def _labels_for_acronyms(notes: list[NoteFacts], acronyms: list[tuple[str, str, str]]) -> dict[tuple[str, str], str]:
    """A note that only says `DHT` gets the tag of those that spell it out. If `dht` is a tag in use, all get that.

    `acronyms` gives a long form, its language and its acronym. The answer is by identity and language.
    """

    def identity(label: str, language: str) -> tuple[str, str]:
        return spelling.label_identity(label, language), language

    concepts = [(concept, note.language) for note in notes for concept in note.concepts if not concept.is_listed]
    uses = Counter((concept.identity, language) for concept, language in concepts)
    labels = [((concept.identity, language), language, concept.label) for concept, language in concepts]
    aliases = [(identity(label, language), language, acronym) for label, language, acronym in acronyms]
    spelled_out = {identity(label, language): label for label, language, _ in acronyms}
    in_use = {(spelling.identity(tag, note.language), note.language) for note in notes for tag in note.own_tags}
    joins = long_forms(labels, aliases, uses.__getitem__, len(notes))
    new_labels = {short: spelled_out[long] for short, long in joins.items()}
    new_labels |= {long: acronym for long, language, acronym in aliases if identity(acronym, language) in in_use}
    return {concept: label for concept, label in new_labels.items() if concept not in in_use}
