"""Choose the entries of a book or course, as its author would.

`reading` notes every mention, `terms` groups them, `evidence` describes them to the networks, and `choosing` decides.
`making` then writes each entry out, with its name from `naming`, and its heading and references from `structure`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from keyconcept.arrays import Ints
from keyconcept.corpus.book import Book, Stretch, alphabetical
from keyconcept.corpus.entries.choosing import NO_MENTION, Choice, bundled_networks, evidence_of
from keyconcept.corpus.entries.making import EntryMaker
from keyconcept.corpus.entries.reading import Reading, read_documents
from keyconcept.corpus.entries.structure import with_parents, with_references
from keyconcept.corpus.entries.terms import Terms, gathered
from keyconcept.extractor import Extractor, Options, TopN, map_batches, model_of, options_of, selector_for
from keyconcept.records import Document, Entry, Result
from keyconcept.text.codes import base_language


def entries(
    results: Iterable[Result | Document],
    *,
    extractor: Extractor | None = None,
    top_n: TopN = "auto",
    every_mention: bool = False,
) -> list[Entry]:
    """The entries of the book or course that these documents make up, in alphabetical order.

    They are chosen from the whole texts, so it does not matter how many concepts each result holds, and documents
    do as well as results. Give `extractor` to use its model, vocabulary and exclusions in place of the defaults.
    `top_n` is the number of entries, or None for every concept that the model accepts. With `every_mention`,
    `places` holds all the mentions of an entry, and not only those where it is discussed.
    """
    if isinstance(results, Result | Document | str):
        raise TypeError("entries takes a list of results or documents: for one, write entries([result])")
    selector_for(top_n)  # refuses a count that makes no sense
    return list(book_of(results, extractor=extractor, top_n=top_n, every_mention=every_mention).entries)


def book_of(
    sources: Iterable[Result | Document],
    *,
    extractor: Extractor | None = None,
    top_n: TopN = "auto",
    every_mention: bool = False,
    defined_only: bool = False,
    jobs: int = 1,
) -> Book:
    """With `defined_only`, `top_n` counts the entries of the glossary."""
    extractor = extractor or Extractor()
    readings = list(map_batches(extractor, map(_document, sources), read_documents, jobs=jobs))
    documents, options = [reading.document for reading in readings], options_of(extractor)
    choices = {}
    for language, terms in _terms_by_language(readings):
        networks = bundled_networks(has_cues=terms.mentions.cues is not None)
        choices[language] = Choice(evidence_of(terms, model_of(extractor).definer), networks)
    chosen = {language: _eligible(choice, top_n, options, defined_only) for language, choice in choices.items()}
    if top_n is not None and top_n != "auto":
        chosen = _best(chosen, choices, top_n)

    found: list[Entry] = []
    stretches: dict[tuple[str, str], Sequence[Stretch]] = {}
    for language, choice in choices.items():
        maker = EntryMaker(documents, choice, language, options.vocabulary)
        made = maker.entries(chosen[language], stretches, every_mention)
        found += with_parents(made, maker.possible_headings()) if language == "en" else made
    found = with_references(found, stretches)
    return Book(documents, sorted(found, key=lambda entry: (alphabetical(entry.name), entry.name)), stretches)


def _document(source: Result | Document) -> Document:
    if isinstance(source, Result):
        return Document(source.text, title=source.title, id=source.id, language=source.language, layout=source.layout)
    return source


def _terms_by_language(readings: Sequence[Reading]) -> Iterator[tuple[str, Terms]]:
    numbered: defaultdict[str, list[tuple[int, Reading]]] = defaultdict(list)
    for number, reading in enumerate(readings):
        numbered[base_language(reading.document.language or "")].append((number, reading))
    return ((language, terms) for language, alike in numbered.items() if (terms := gathered(alike)))


def _eligible(choice: Choice, top_n: TopN, options: Options, defined_only: bool) -> Ints:
    is_chosen = choice.is_likely()
    if top_n != "auto":
        is_chosen |= choice.terms.by_term.max(choice.terms.mentions.is_accepted)
    if options.vocabulary_only:
        is_chosen &= choice.is_listed
    if defined_only:
        is_chosen &= choice.defining != NO_MENTION
    return np.flatnonzero(is_chosen)


def _best(chosen: dict[str, Ints], choices: dict[str, Choice], count: int) -> dict[str, Ints]:
    """Of the chosen terms of each language, those that are among the best of all."""
    ranked = sorted((-choices[code].scores[term], code, term) for code, terms in chosen.items() for term in terms)
    return {code: np.array([term for _, its, term in ranked[:count] if its == code], np.int64) for code in chosen}
