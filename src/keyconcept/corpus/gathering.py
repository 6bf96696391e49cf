"""From the results of many documents to one `Corpus`, in which each concept stands once."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from keyconcept.corpus.book import alphabetical, name_of
from keyconcept.corpus.identity import long_forms
from keyconcept.corpus.labels import headword_names
from keyconcept.corpus.passages import self_contained
from keyconcept.records import Concept, Result
from keyconcept.text.codes import base_language

Identity = tuple[str, str]  # a language, and a vocabulary's id or a key


@dataclass(frozen=True)
class Source:
    """A concept in one document. The text itself is not kept, so a corpus of any size fits in memory."""

    number: int  # of the document
    name: str  # of the document
    concept: Concept
    definition: str  # readable on its own, or empty


@dataclass(frozen=True)
class Headword:
    """One concept across all documents. Its sources are in the documents' order."""

    language: str
    sources: list[Source]
    label: str
    acronyms: tuple[str, ...]
    synonyms: tuple[str, ...]

    @property
    def defining(self) -> Source | None:
        """The clearest definition, and of equally clear ones the earliest."""
        defined = [(source.concept.definition.score, source) for source in self.sources if source.concept.definition]
        return max(defined, key=lambda pair: pair[0])[1] if defined else None

    @property
    def weight(self) -> float:
        return sum(source.concept.score for source in self.sources)

    @property
    def mention_count(self) -> int:
        return sum(len(source.concept.mentions) for source in self.sources)

    @property
    def vocabulary_id(self) -> str | None:
        return self.sources[0].concept.vocabulary_id

    @property
    def is_proposal(self) -> bool:
        return self.sources[0].concept.is_proposal

    @property
    def heading(self) -> str:
        return f"{self.label} ({', '.join(self.acronyms)})" if self.acronyms else self.label


@dataclass(frozen=True)
class Corpus:
    names: list[str]  # of the documents
    headwords: list[Headword]  # in alphabetical order


def gather(results: Iterable[Result]) -> Corpus:
    names: list[str] = []
    sources: defaultdict[Identity, list[Source]] = defaultdict(list)
    for number, result in enumerate(results):
        names.append(name_of(result))
        language = base_language(result.language)
        for concept in result:
            definition = self_contained(result, concept.definition) if concept.definition else ""
            sources[language, concept.vocabulary_id or concept.key].append(
                Source(number, names[-1], concept, definition)
            )
    _join_acronyms(sources, len(names))
    headwords = [_headword(language, its_sources) for (language, _), its_sources in sources.items()]
    return Corpus(names, sorted(headwords, key=lambda headword: (alphabetical(headword.label), headword.label)))


def _join_acronyms(sources: dict[Identity, list[Source]], documents: int) -> None:
    first = {identity: its_sources[0].concept for identity, its_sources in sources.items()}
    labels = ((identity, identity[0], concept.text) for identity, concept in first.items() if not concept.vocabulary_id)
    aliases = (
        (identity, identity[0], alias)
        for identity, its_sources in sources.items()
        for source in its_sources
        for alias in source.concept.aliases
    )
    joins = long_forms(labels, aliases, lambda identity: len(sources[identity]), documents)
    for short, long in joins.items():
        sources[long] += sources.pop(short)
    for long in set(joins.values()):
        sources[long].sort(key=lambda source: source.number)


def _headword(language: str, sources: list[Source]) -> Headword:
    names = headword_names([source.concept for source in sources], language)
    return Headword(language, sources, names.label, names.acronyms, names.synonyms)
