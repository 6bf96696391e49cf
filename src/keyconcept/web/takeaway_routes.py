"""The extraction page's own routes: a file's tags, a book's entries, corrections, and downloads. They may change.

The server keeps nothing, so for each the page sends its files again, and the text of its corrections file.
"""

import io
from dataclasses import asdict, replace
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel

from keyconcept import writers
from keyconcept.books import book_of
from keyconcept.corpus.corrections import Action, Correction, checked
from keyconcept.corpus.corrections.reading import parse_corrections
from keyconcept.corpus.corrections.writing import with_corrections
from keyconcept.extractor import Extractor, options_of, selector_for, with_options
from keyconcept.records import Document
from keyconcept.web.reading import book_reading, reading_of
from keyconcept.web.selection import selected_phrase
from keyconcept.web.uploads import Uploads

Download = Literal["csv", "jsonl", "glossary", "index", "anki", "html", "skos"]
CorrectionsText = Annotated[str, Form()]
_FILE_NAME = "corrections.yaml"


class Said(BaseModel):
    action: Action
    concept: str
    target: str | None = None
    document: str | None = None
    language: str | None = None


class Changes(BaseModel):
    text: str
    said: list[Said] = []
    withdrawn: list[Said] = []


def routes(extractor: Extractor, uploads: Uploads) -> APIRouter:
    api = APIRouter(prefix="/api/page", include_in_schema=False)
    tagger = with_options(extractor, selector=selector_for("auto"))

    def corrected(text: str) -> Extractor:
        """The page's corrections come after the server's, and so override them."""
        said = parse_corrections(text, _FILE_NAME)
        return with_options(tagger, corrections=[*options_of(tagger).corrections, *said]) if said else tagger

    @api.post("/tags")
    async def tags(files: list[UploadFile], corrections: CorrectionsText = "") -> Response:
        def work() -> dict[str, Any]:
            documents, errors = uploads.read(files)
            results = corrected(corrections).extract_many(documents)
            return {
                "results": [reading_of(each, [{"definition": None}] * len(each)) for each in results],
                "errors": errors,
            }

        return await uploads.in_turn(work)

    @api.post("/entries")
    async def entries(files: list[UploadFile], corrections: CorrectionsText = "") -> Response:
        def work() -> dict[str, Any]:
            documents, own = uploads.read(files)[0], corrected(corrections)
            book = book_of(documents, extractor=own, with_candidates=True)
            return book_reading(book, own.extract(documents[0]) if len(documents) == 1 else ())

        return await uploads.in_turn(work)

    @api.post("/corrections")
    async def correct(changes: Changes) -> Response:
        """The file's text after the changes, and all that it says."""

        def work() -> dict[str, Any]:
            withdrawn = [Correction(**each.model_dump()) for each in changes.withdrawn]
            text = with_corrections(changes.text, _FILE_NAME, map(_correction, changes.said), withdrawn)
            return {"text": text, "said": list(map(asdict, parse_corrections(text, _FILE_NAME)))}

        return await uploads.in_turn(work)

    @api.post("/download/{format_name}")
    async def download(format_name: Download, files: list[UploadFile], corrections: CorrectionsText = "") -> Response:
        """What `keyconcept extract --top-n auto --corrections FILE` writes."""

        def work() -> dict[str, Any]:
            (documents, errors), own, file = uploads.read(files), corrected(corrections), io.StringIO()
            if writers.FORMATS[format_name].takes_book:
                writers.write_book(format_name, book_of(documents, extractor=own), file)
            else:
                writers.write(format_name, own.extract_many(documents), file)
            return {"content": file.getvalue(), "errors": errors}

        return await uploads.in_turn(work)

    return api


def _correction(said: Said) -> Correction:
    """A term to add comes as it was selected."""
    correction = Correction(**said.model_dump())
    if said.action == "add":
        correction = replace(correction, concept=selected_phrase(Document(said.concept), 0, len(said.concept)))
    return checked(correction)
