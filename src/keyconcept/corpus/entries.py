"""Choose the entries of a book or course."""

from collections.abc import Iterable
from typing import Literal

from keyconcept.corpus.book import Book, place_in
from keyconcept.corpus.gathering import gather
from keyconcept.extractor import Extractor, selector_for, with_options
from keyconcept.records import Document, Entry, Result


def entries(
    results: Iterable[Result],
    *,
    extractor: Extractor | None = None,
    top_n: int | Literal["auto"] | None = "auto",
    every_mention: bool = False,
) -> list[Entry]:
    """The entries of the book or course that these documents make up, in alphabetical order."""
    return list(book_of(results, extractor=extractor, top_n=top_n, every_mention=every_mention).entries)


def book_of(
    sources: Iterable[Result | Document],
    *,
    extractor: Extractor | None = None,
    top_n: int | Literal["auto"] | None = "auto",
    every_mention: bool = False,
    defined_only: bool = False,
    jobs: int = 1,
) -> Book:
    documents = [
        Document(each.text, title=each.title, id=each.id, language=each.language, layout=each.layout)
        for each in sources
    ]
    reader = with_options(extractor or Extractor(), selector=selector_for(None if top_n is None else "auto"))
    headwords = gather(reader.extract_many(documents, jobs=jobs)).headwords
    headwords = [headword for headword in headwords if headword.defining or not defined_only]
    if isinstance(top_n, int):
        best = {id(headword) for headword in sorted(headwords, key=lambda headword: -headword.weight)[:top_n]}
        headwords = [headword for headword in headwords if id(headword) in best]
    chosen, stretches = [], {}
    for headword in headwords:
        mentions = sorted((s.number, m.start, m.end) for s in headword.sources for m in s.concept.mentions)
        stretches[headword.language, headword.label] = mentions
        definition = None
        if (source := headword.defining) and (found := source.concept.definition):
            definition = place_in(documents, source.number, found.start, found.end)
        chosen.append(
            Entry(
                name=headword.label,
                term=headword.label,
                aliases=(*headword.acronyms, *headword.synonyms),
                places=tuple(place_in(documents, *mention) for mention in mentions),
                definition=definition,
                score=max(source.concept.score for source in headword.sources),
                language=headword.language,
                vocabulary_id=headword.vocabulary_id,
                is_proposal=headword.is_proposal,
            )
        )
    return Book(documents, chosen, stretches)
