"""The concepts that many notes discuss and none explains: the notes that are worth writing."""

from collections.abc import Sequence
from dataclasses import dataclass

from keyconcept.corpus.concepts import Corpus
from keyconcept.corpus.identity import concept_key
from keyconcept.corpus.links.folder import LinkableNote
from keyconcept.corpus.links.names import Source, phrases_of
from keyconcept.records import is_within

_LOWEST_SCORE, _FEWEST_NOTES = 0.15, 3
# A concept of more of the notes than this is the subject of the folder itself.
_LARGEST_SHARE = 0.5
_MOST_OF_TITLE = 0.6


@dataclass(frozen=True)
class MissingNote:
    text: str
    notes: list[str]  # those that discuss it, the foremost first


def missing_notes(corpus: Corpus, notes: Sequence[LinkableNote]) -> list[MissingNote]:
    """The most discussed first."""
    explained = {
        concept_key(phrase, language)
        for note in notes
        for language in [note.document.language or "en"]
        for phrase, source, share in phrases_of(note, language)
        if source == Source.NAME or (source == Source.PART and share >= _MOST_OF_TITLE)
    }
    found, headings = [], {note.document.id: note.document.layout.headings for note in notes}
    for concept in corpus.concepts:
        findings = [
            each
            for each in sorted(concept.findings, key=lambda each: (-each.score, each.document))
            if each.score >= _LOWEST_SCORE
            and not all(is_within(headings[each.document], it[0]) for it in each.mentions)
            and concept.verdict_in(each.document) != "rejected"
        ]
        names = list(dict.fromkeys(each.document for each in findings))
        keys = {concept_key(name, concept.language) for name in (concept.label, *concept.aliases)} if names else set()
        if _FEWEST_NOTES <= len(names) <= max(_LARGEST_SHARE * len(notes), _FEWEST_NOTES) and not keys & explained:
            found.append((-sum(each.score for each in findings), concept.label, names))
    return [MissingNote(label, names) for _, label, names in sorted(found)]
