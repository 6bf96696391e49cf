"""The extraction page's own routes: a file's tags, a book's entries, and downloads. They may change with the page.

The server keeps nothing, so the page sends its files again for each. It strikes out a tag or an entry by its key.
"""

import io
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Response, UploadFile

from keyconcept import writers
from keyconcept.books import book_of
from keyconcept.corpus.book import Book
from keyconcept.corpus.identity import concept_key
from keyconcept.extractor import Extractor, selector_for, with_options
from keyconcept.records import Concept, Entry, Result
from keyconcept.text.codes import base_language
from keyconcept.web.reading import reading_of
from keyconcept.web.uploads import Uploads
from keyconcept.writers.course import cited, with_acronyms

Download = Literal["csv", "jsonl", "glossary", "index", "anki", "html"]


def routes(extractor: Extractor, uploads: Uploads) -> APIRouter:
    api = APIRouter(prefix="/api/page", include_in_schema=False)
    tagger = with_options(extractor, selector=selector_for("auto"))

    @api.post("/tags")
    async def tags(files: list[UploadFile]) -> Response:
        def work() -> dict[str, Any]:
            documents, errors = uploads.read(files)
            return {"results": list(map(_tagged, tagger.extract_many(documents))), "errors": errors}

        return await uploads.in_turn(work)

    @api.post("/entries")
    async def entries(files: list[UploadFile]) -> Response:
        def work() -> dict[str, Any]:
            book = book_of(uploads.read(files)[0], extractor=extractor)
            return {"entries": [_listed(book, entry) for entry in book.entries]}

        return await uploads.in_turn(work)

    @api.post("/download/{format_name}")
    async def download(format_name: Download, files: list[UploadFile], struck: Annotated[str, Form()] = "") -> Response:
        """What `keyconcept extract --top-n auto` writes. `struck` holds the keys to leave out, one a line."""

        def work() -> dict[str, Any]:
            documents, keys, file = uploads.read(files)[0], set(struck.splitlines()), io.StringIO()
            if (chosen := writers.FORMATS[format_name]).takes_book:
                book = book_of(documents, extractor=extractor, defined_only=chosen.defined_only)
                names = [entry.name for entry in book.entries if keys.intersection(_entry_keys(entry))]
                writers.write_book(format_name, book.without(names), file)
            else:
                writers.write(format_name, (_without(result, keys) for result in tagger.extract_many(documents)), file)
            return {"content": file.getvalue()}

        return await uploads.in_turn(work)

    return api


def _tagged(result: Result) -> dict[str, Any]:
    return reading_of(result, [{"keys": _concept_keys(concept, result)} for concept in result])


def _listed(book: Book, entry: Entry) -> dict[str, Any]:
    definition = entry.definition and {"text": book.wording(entry), "place": cited(book, entry.definition)}
    return {"text": with_acronyms(entry.name, entry), "keys": _entry_keys(entry), "definition": definition}


def _without(result: Result, keys: set[str]) -> Result:
    return replace(result, concepts=tuple(each for each in result if keys.isdisjoint(_concept_keys(each, result))))


def _concept_keys(concept: Concept, result: Result) -> list[str]:
    return _keys([concept.text, *concept.aliases], result.language)


def _entry_keys(entry: Entry) -> list[str]:
    return _keys([entry.name, *entry.aliases], entry.language)


def _keys(names: Iterable[str], language: str) -> list[str]:
    return list(dict.fromkeys(concept_key(name, base_language(language)) for name in names))
