"""Choose the entries of a book or course, as its author would.

`reading` notes every mention and `findings` labels them, so that they can be gathered. `terms` groups the mentions by
the corpus's concepts, `evidence` describes them to the networks, and `choosing` decides. `making` then writes each
entry out, with its heading and references from `structure`.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.corpus.book import Book, Stretch, alphabetical
from keyconcept.corpus.concepts import Corpus
from keyconcept.corpus.entries.choosing import Choice, bundled_networks, evidence_of
from keyconcept.corpus.entries.making import EntryMaker
from keyconcept.corpus.entries.reading import Reading
from keyconcept.corpus.entries.structure import under_parent, with_parents, with_references
from keyconcept.corpus.entries.terms import Terms, terms_of
from keyconcept.records import Entry
from keyconcept.stages.define import Definer
from keyconcept.text.codes import base_language


@dataclass(frozen=True)
class EntryOptions:
    top_n: int | Literal["auto"] | None = "auto"
    every_mention: bool = False
    defined_only: bool = False  # so that `top_n` counts the entries of the glossary
    has_vocabulary: bool = False
    vocabulary_only: bool = False


def choose_entries(corpus: Corpus, readings: Sequence[Reading], definer: Definer, options: EntryOptions) -> Book:
    """`corpus` is gathered from the findings of these readings."""
    documents, choices = [reading.document for reading in readings], {}
    for language, terms in _terms_by_language(corpus, readings):
        networks = bundled_networks(has_cues=terms.mentions.cues is not None)
        choices[language] = Choice(evidence_of(terms, definer), networks)
    chosen = {language: _eligible(choice, options) for language, choice in choices.items()}
    if isinstance(options.top_n, int):
        chosen = _best(chosen, choices, options.top_n)

    found: list[Entry] = []
    stretches: dict[tuple[str, str], Sequence[Stretch]] = {}
    for language, choice in choices.items():
        maker = EntryMaker(documents, choice, has_vocabulary=options.has_vocabulary)
        made = maker.entries(chosen[language], stretches, options.every_mention)
        found += with_parents(made, maker.possible_headings()) if language == "en" else made
    parents = {(each.language, each.label): corpus.parent_of(each) for each in corpus.corrected}
    found = [
        under_parent(each, parent) if (parent := parents.get((each.language, each.name))) else each for each in found
    ]
    found = with_references(found, stretches)
    return Book(documents, sorted(found, key=lambda entry: (alphabetical(entry.name), entry.name)), stretches)


def _terms_by_language(corpus: Corpus, readings: Sequence[Reading]) -> Iterator[tuple[str, Terms]]:
    numbered: defaultdict[str, list[tuple[int, Reading]]] = defaultdict(list)
    for number, reading in enumerate(readings):
        numbered[base_language(reading.document.language or "")].append((number, reading))
    return ((language, terms) for language, alike in numbered.items() if (terms := terms_of(corpus, alike)))


def _eligible(choice: Choice, options: EntryOptions) -> Ints:
    is_chosen = choice.is_likely()
    if options.top_n != "auto":
        is_chosen |= choice.terms.by_term.max(choice.terms.mentions.is_accepted)
    if options.vocabulary_only:
        is_chosen &= choice.is_listed
    if options.defined_only:
        is_chosen &= choice.is_defined
    return np.flatnonzero(is_chosen)


def _best(chosen: dict[str, Ints], choices: dict[str, Choice], count: int) -> dict[str, Ints]:
    """Of the chosen terms of each language, those that are among the best of all."""
    ranked = sorted((-choices[code].scores[term], code, term) for code, terms in chosen.items() for term in terms)
    return {code: np.array([term for _, its, term in ranked[:count] if its == code], np.int64) for code in chosen}
