"""The front door for books: extract each document once, gather the findings, and choose the entries."""

import operator
from collections.abc import Iterable
from pathlib import Path

from keyconcept.corpus.book import Book
from keyconcept.corpus.concepts import gather
from keyconcept.corpus.corrections import located, of_concepts, warn_of_unapplied
from keyconcept.corpus.corrections.reading import Corrections, read_corrections
from keyconcept.corpus.entries import EntryOptions, choose_entries
from keyconcept.corpus.entries.declared import with_declared_terms
from keyconcept.corpus.entries.reading import read_documents
from keyconcept.extractor import Extractor, TopN, map_batches, model_of, options_of, selector_for, with_options
from keyconcept.records import Document, Entry, Result


def entries(
    results: Iterable[Result | Document],
    *,
    extractor: Extractor | None = None,
    corrections: Corrections | None = None,
    top_n: TopN = "auto",
    every_mention: bool = False,
) -> list[Entry]:
    """The entries of the book or course that these documents make up, in alphabetical order.

    They are chosen from the whole texts, so it does not matter how many concepts each result holds, and documents
    do as well as results. Give `extractor` to use its model, vocabulary, exclusions and corrections in place of the
    defaults. `top_n` is the number of entries, or None for every concept that the model accepts. With `every_mention`,
    `places` holds all the mentions of an entry, and not only those where it is discussed.
    """
    if isinstance(results, Result | Document | str):
        raise TypeError("entries takes a list of results or documents: for one, write entries([result])")
    selector_for(top_n)  # refuses a count that makes no sense
    if corrections is not None:
        extractor = with_options(extractor or Extractor(), corrections=read_corrections(corrections))
    return list(book_of(results, extractor=extractor, top_n=top_n, every_mention=every_mention).entries)


def book_of(
    sources: Iterable[Result | Document],
    *,
    extractor: Extractor | None = None,
    top_n: TopN = "auto",
    every_mention: bool = False,
    defined_only: bool = False,
    with_candidates: bool = False,
    jobs: int = 1,
) -> Book:
    """With `defined_only`, `top_n` counts the entries of the glossary."""
    extractor = extractor or Extractor()
    given = options_of(extractor)
    uncorrected = with_options(extractor, corrections=()) if given.corrections else extractor
    documents = (with_declared_terms(_document(source)) for source in sources)
    readings = list(map_batches(uncorrected, documents, read_documents, jobs=jobs))
    findings = (finding for reading in readings for finding in reading.findings.values())
    typed = of_concepts(given.corrections)
    corrections = located(typed, (reading.document.id for reading in readings), Path())
    # Only a term that is to be kept apart from another changes the draft.
    corpus = gather(findings, [each for each in corrections if each.action == "separate"], documents=len(readings))
    count = top_n if top_n is None or top_n == "auto" else operator.index(top_n)
    options = EntryOptions(
        count, every_mention, defined_only, given.vocabulary is not None, given.vocabulary_only, with_candidates
    )
    book = choose_entries(corpus, readings, model_of(extractor).definer, options, corrections)
    applied = {*book.corrections, *corpus.applied()}
    warn_of_unapplied([said for said, each in zip(typed, corrections, strict=True) if each not in applied])
    return book


def _document(source: Result | Document) -> Document:
    if isinstance(source, Result):
        return Document(source.text, title=source.title, id=source.id, language=source.language, layout=source.layout)
    return source
