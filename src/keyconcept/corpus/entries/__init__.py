"""Choose the entries of a book or course, as its author would.

`declared` finds the terms that the book itself lists. `reading` notes every mention and `findings` labels them, so that
they can be gathered. `terms` groups the mentions by the corpus's concepts, `evidence` describes them to the networks,
`verdicts` weighs their sentences, and `choosing` and `defining` decide. `making` writes each entry out, with its
`places`. Then come the entries that are no phrases of the prose (`code_names`, `index_marks`), and the index's
`structure`. That draft never depends on the user's corrections: `corrected` applies them last.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.corpus.book import Book, EntryKey, Stretch, alphabet_for, heading_of
from keyconcept.corpus.concepts import Corpus
from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.entries.added import AddedEntries
from keyconcept.corpus.entries.aspects import Aspects
from keyconcept.corpus.entries.choosing import Choice, bundled_networks, evidence_of
from keyconcept.corpus.entries.code_names import code_entries
from keyconcept.corpus.entries.corrected import CorrectedEntries
from keyconcept.corpus.entries.index_marks import with_marked_entries
from keyconcept.corpus.entries.making import EntryMaker
from keyconcept.corpus.entries.passages import CorrectedPassages
from keyconcept.corpus.entries.places import Places
from keyconcept.corpus.entries.reading import Reading
from keyconcept.corpus.entries.structure import with_parents, with_references
from keyconcept.corpus.entries.terms import Terms, terms_of
from keyconcept.records import Entry, Place
from keyconcept.stages.define import Definer
from keyconcept.text.codes import base_language


@dataclass(frozen=True)
class EntryOptions:
    top_n: int | Literal["auto"] | None = "auto"
    every_mention: bool = False
    defined_only: bool = False  # so that `top_n` counts the entries of the glossary
    has_vocabulary: bool = False
    vocabulary_only: bool = False
    with_candidates: bool = False  # the other sentences that could define each term


def choose_entries(
    corpus: Corpus,
    readings: Sequence[Reading],
    definer: Definer,
    options: EntryOptions,
    corrections: Sequence[Correction] = (),
) -> Book:
    """`corpus` is gathered from the findings of these readings."""
    documents, choices = [reading.document for reading in readings], {}
    for language, terms in _terms_by_language(corpus, readings):
        networks = bundled_networks(has_cues=terms.mentions.cues is not None)
        choices[language] = Choice(evidence_of(terms, definer), networks)
    chosen = {language: _eligible(choice, options) for language, choice in choices.items()}
    if isinstance(options.top_n, int):
        chosen = _best(chosen, choices, options.top_n)

    places, found, stretches = Places(documents), list[Entry](), dict[EntryKey, Sequence[Stretch]]()
    maker = partial(EntryMaker, has_vocabulary=options.has_vocabulary, every_mention=options.every_mention)
    makers = {language: maker(documents, choice, places) for language, choice in choices.items()}
    for language, its in makers.items():
        made = _noting_mentions(its.entries(chosen[language]), stretches)
        found += with_parents(made, its.possible_headings()) if language == "en" else made
    # A count or a vocabulary limits the entries to the terms that were chosen for it.
    if not (isinstance(options.top_n, int) or options.vocabulary_only):
        names = {entry.name for entry in found}
        found += _noting_mentions((each for each in code_entries(documents) if each[0].name not in names), stretches)
        found = with_marked_entries(found, documents, places)
    if options.top_n == "auto" and not options.every_mention:
        people = {person.name for reading in readings for person in reading.people.values()}
        found = list(Aspects(found, people, stretches, places).entries())
    added = AddedEntries(corpus, makers, documents, places)
    corrected = CorrectedEntries(documents, stretches, added, CorrectedPassages(documents, places))
    found = corrected(found, corrections)

    alphabet = alphabet_for(found)
    found.sort(key=lambda entry: (alphabet.key(_sorted_by(entry)), entry.name))
    book = Book(documents, found, stretches, corrections=corrected.applied, nested=corrected.nested)
    book = replace(book, entries=list(with_references(book)))
    return _with_candidates(book, choices, makers, corrected) if options.with_candidates else book


def _sorted_by(entry: Entry) -> str:
    return heading_of(entry) if entry.parent else entry.sort_as or entry.term


def _noting_mentions(
    made: Iterable[tuple[Entry, list[Stretch]]], stretches: dict[EntryKey, Sequence[Stretch]]
) -> list[Entry]:
    entries = []
    for entry, mentions in made:
        entries.append(entry)
        stretches[entry.language, entry.name] = mentions
    return entries


def _with_candidates(
    book: Book, choices: dict[str, Choice], makers: dict[str, EntryMaker], corrected: CorrectedEntries
) -> Book:
    entries, doubtful = {(entry.language, entry.name): entry for entry in book.entries}, []
    candidates: dict[EntryKey, list[Place]] = {}
    for language, choice in choices.items():
        for term, concept in enumerate(choice.terms.concepts):
            if not (name := corrected.new_names.get((language, concept.label), concept.label)):
                continue
            entry = entries.get(key := (language, name))
            is_settled = key in corrected.with_own_definition or (entry and entry.definition)
            is_doubtful = choice.defining.is_doubtful[term] and not is_settled
            if entry or is_doubtful:
                candidates[key] = [*candidates.get(key, ()), *makers[language].candidates(term)]
                doubtful += [(-choice.scores[term], key)] if is_doubtful else []
    return replace(book, candidates=candidates, doubtful=list(dict.fromkeys(key for _, key in sorted(doubtful))))


def _terms_by_language(corpus: Corpus, readings: Sequence[Reading]) -> Iterator[tuple[str, Terms]]:
    numbered: defaultdict[str, list[tuple[int, Reading]]] = defaultdict(list)
    for number, reading in enumerate(readings):
        numbered[base_language(reading.document.language or "")].append((number, reading))
    return ((language, terms) for language, alike in numbered.items() if (terms := terms_of(corpus, alike)))


def _eligible(choice: Choice, options: EntryOptions) -> Ints:
    is_chosen = choice.is_likely()
    if options.top_n != "auto":
        is_chosen |= choice.terms.by_term.max(choice.terms.mentions.is_accepted) | choice.is_name
    if options.vocabulary_only:
        is_chosen &= choice.is_listed
    if options.defined_only and isinstance(options.top_n, int):
        is_chosen &= choice.is_defined
    return np.flatnonzero(is_chosen)


def _best(chosen: dict[str, Ints], choices: dict[str, Choice], count: int) -> dict[str, Ints]:
    """Of the chosen terms of each language, those that are among the best of all."""
    ranked = sorted((-choices[code].scores[term], code, term) for code, terms in chosen.items() for term in terms)
    return {code: np.array([term for _, its, term in ranked[:count] if its == code], np.int64) for code in chosen}
