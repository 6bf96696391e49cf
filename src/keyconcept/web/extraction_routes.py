"""Routes that extract from what a client sends. None of them opens a file."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response, UploadFile

from keyconcept.extractor import Extractor, selector_for, with_options
from keyconcept.records import Document, Result
from keyconcept.web import schemas
from keyconcept.web.text_batches import TextBatches
from keyconcept.web.uploads import Uploads


def routes(extractor: Extractor, uploads: Uploads) -> APIRouter:
    api = APIRouter(prefix="/api/extract", tags=["extract"])

    batches = TextBatches(uploads)

    def results(options: schemas.Options, documents: Sequence[Document]) -> list[Result]:
        selector = selector_for(None if options.top_n == "all" else options.top_n)
        return list(with_options(extractor, selector=selector).extract_many(documents))

    def record(result: Result, options: schemas.Options) -> dict[str, Any]:
        return schemas.extraction(result, with_text=options.with_text, with_html=options.with_html)

    def extracted(documents: Sequence[Document], options: schemas.Options) -> list[dict[str, Any]]:
        return [record(each, options) for each in results(options, documents)]

    @api.post("", response_model=schemas.Extraction)
    async def extract_text(body: schemas.OneText) -> Response:
        """The concepts of one plain text."""
        result = await batches.result_of(_document(body), body.top_n, partial(results, body))
        if result is not None:
            return schemas.answer(record(result, body))
        return await uploads.in_turn(lambda: extracted([_document(body)], body)[0])

    @api.post("/batch", response_model=schemas.Extractions)
    async def extract_texts(body: schemas.Batch) -> Response:
        """The concepts of many plain texts, in order."""
        return await uploads.in_turn(
            lambda: {"results": extracted(list(map(_document, body.documents)), body), "errors": []}
        )

    @api.post("/files", response_model=schemas.Extractions)
    async def extract_files(
        files: list[UploadFile],
        top_n: Annotated[int, Query(ge=1, le=schemas.MOST)] | Literal["auto", "all"] = 10,
        with_text: bool = False,
        with_html: bool = False,
    ) -> Response:
        """The concepts of uploaded files, each read as its name's suffix says. A bad file costs only itself."""

        def read_and_extract() -> dict[str, Any]:
            documents, errors = uploads.read(files)
            options = schemas.Options(top_n=top_n, with_text=with_text, with_html=with_html)
            return {"results": extracted(documents, options), "errors": errors}

        return await uploads.in_turn(read_and_extract)

    return api


def _document(text: schemas.Text) -> Document:
    return Document(text.text, title=text.title, id=text.id, language=text.language)
