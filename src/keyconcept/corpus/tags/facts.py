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


def gather_facts(results: Iterable[Result], fields: Sequence[NoteFields], bodies: Sequence[str]) -> list[NoteFacts]:
    """The results are taken one at a time, and not kept."""
    boilerplate, notes = Boilerplate(bodies), []
    acronyms: set[tuple[str, str, str]] = set()
    for result, its_fields, body in zip(results, fields, bodies, strict=True):
        language, concepts = base_language(result.language), []
        for concept in boilerplate.discounted(result):
            is_listed = bool(concept.vocabulary_id)
            concepts.append(
                NoteConcept(concept.text, concept.score, concept.in_title, is_listed, len(concept.mentions))
            )
            acronyms |= {(concept.text, language, alias) for alias in concept.aliases if is_acronym(alias)}
        title = ". ".join([result.title, *its_fields.aliases])
        notes.append(NoteFacts(result.id, language, title, body, its_fields.tags, concepts))
    return _with_long_forms(notes, sorted(acronyms))


def _with_long_forms(notes: list[NoteFacts], acronyms: list[tuple[str, str, str]]) -> list[NoteFacts]:
    """A note that only says `DHT` gets the tag of the notes that spell it out. A tag in use keeps its own name."""

    def identity(label: str, language: str) -> tuple[str, str]:
        return spelling.label_identity(label, language), language

    in_use = {spelling.identity(tag, note.language) for note in notes for tag in note.own_tags}
    uses = Counter(identity(concept.label, note.language) for note in notes for concept in note.concepts)
    names = {(concept.label, note.language) for note in notes for concept in note.concepts if not concept.is_listed}
    labels = [(identity(label, language), language, label) for label, language in sorted(names) if is_acronym(label)]
    aliases = [(identity(label, language), language, alias) for label, language, alias in acronyms]
    spelled_out = {identity(label, language): label for label, language, _ in acronyms}
    joins = long_forms(labels, aliases, uses.__getitem__, len(notes))
    relabelled = {short: spelled_out[long] for short, long in joins.items() if short[0] not in in_use}
    relabelled |= {
        long: alias
        for long, language, alias in aliases
        if identity(alias, language)[0] in in_use and long[0] not in in_use
    }

    def renamed(concept: NoteConcept, language: str) -> NoteConcept:
        label = relabelled.get(identity(concept.label, language))
        return replace(concept, label=label) if label else concept

    return [replace(note, concepts=[renamed(concept, note.language) for concept in note.concepts]) for note in notes]
