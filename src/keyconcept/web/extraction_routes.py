"""Routes that extract from what a client sends. None of them opens a file."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response, UploadFile

from keyconcept import readers
from keyconcept.errors import InputError, MissingExtraError
from keyconcept.extractor import Extractor, selector_for, with_options
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.records import Document
from keyconcept.web import schemas

# An upload may unpack to this many times the limit on a request.
_UNPACKED_SHARE = 10


def routes(extractor: Extractor, max_request_bytes: int) -> APIRouter:
    api = APIRouter(prefix="/api/extract", tags=["extract"])
    reading = ReadOptions(min(_UNPACKED_SHARE * max_request_bytes, MAX_FILE_BYTES), min(max_request_bytes, MAX_CHARS))
    # More at once would only share the same core, and multiply the memory. Requests wait for these threads without
    # holding one of the server's own, which stay free for searches.
    workers = ThreadPoolExecutor(2, "extraction")

    async def in_turn(work: Callable[[], Any]) -> Response:
        return await asyncio.wrap_future(workers.submit(lambda: schemas.answer(work())))

    def extracted(documents: Sequence[Document], options: schemas.Options) -> list[dict[str, Any]]:
        selector = selector_for(None if options.top_n == "all" else options.top_n)
        results = with_options(extractor, selector=selector).extract_many(documents)
        return [schemas.extraction(each, with_text=options.with_text, with_html=options.with_html) for each in results]

    @api.post("", response_model=schemas.Extraction)
    async def extract_text(body: schemas.OneText) -> Response:
        """The concepts of one plain text."""
        return await in_turn(lambda: extracted([_document(body)], body)[0])

    @api.post("/batch", response_model=schemas.Extractions)
    async def extract_texts(body: schemas.Batch) -> Response:
        """The concepts of many plain texts, in order."""
        return await in_turn(lambda: {"results": extracted(list(map(_document, body.documents)), body), "errors": []})

    @api.post("/files", response_model=schemas.Extractions)
    async def extract_files(
        files: list[UploadFile],
        top_n: Annotated[int, Query(ge=1, le=schemas.MOST)] | Literal["auto", "all"] = 10,
        with_text: bool = False,
        with_html: bool = False,
    ) -> Response:
        """The concepts of uploaded files, each read as its name's suffix says. A bad file costs only itself."""

        def read_and_extract() -> dict[str, Any]:
            documents, errors = _read_uploads(files, reading)
            options = schemas.Options(top_n=top_n, with_text=with_text, with_html=with_html)
            return {"results": extracted(documents, options), "errors": errors}

        return await in_turn(read_and_extract)

    return api


def _read_uploads(files: list[UploadFile], reading: ReadOptions) -> tuple[list[Document], list[str]]:
    """The documents, and why any could not be read."""
    documents, errors, size = [], [], 0
    for file in files:
        name = file.filename or "upload"
        try:
            for entry in readers.open_file_entries(file.file, name, reading):
                if not isinstance(entry, Entry):
                    errors.append(str(entry))
                elif (size := size + len(entry.document.text) + 20) > reading.max_file_bytes:
                    raise InputError(f"{name}: the upload unpacks to over {reading.max_file_bytes:,} characters")
                else:
                    documents.append(entry.document)
        except (InputError, MissingExtraError) as error:
            errors.append(str(error))
    if errors and not documents:
        raise InputError("; ".join(errors[:10]))
    return documents, errors


def _document(text: schemas.Text) -> Document:
    return Document(text.text, title=text.title, id=text.id, language=text.language)
