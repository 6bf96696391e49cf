"""Read what clients send, and work on it in turn."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from fastapi import Response, UploadFile

from keyconcept import readers
from keyconcept.errors import InputError, MissingExtraError
from keyconcept.limits import MAX_CHARS, MAX_FILE_BYTES
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document
from keyconcept.web.schemas import answer
from keyconcept.web.thread_warnings import collected_warnings

Product = TypeVar("Product")
# An upload may unpack to this many times the limit on a request.
_UNPACKED_SHARE = 10
# Counted for each document beside its text, so that millions of empty ones are refused too.
_DOCUMENT_OVERHEAD = 20


class Uploads:
    def __init__(self, max_request_bytes: int) -> None:
        unpacked_bytes = min(_UNPACKED_SHARE * max_request_bytes, MAX_FILE_BYTES)
        self._options = ReadOptions(unpacked_bytes, min(max_request_bytes, MAX_CHARS))
        # More at once would only share the same core, and multiply the memory. Requests wait for these threads without
        # holding one of the server's own, which stay free for searches.
        self._workers = ThreadPoolExecutor(2, "extraction")

    async def in_turn(self, work: Callable[[], dict[str, Any]]) -> Response:
        """The work's result as JSON, with its `warnings` if it gave any."""

        def answered() -> Response:
            with collected_warnings() as messages:
                result = work()
            return answer(result | {"warnings": list(dict.fromkeys(messages))} if messages else result)

        return await self.run(answered)

    async def run(self, work: Callable[..., Product], *arguments: Any) -> Product:
        return await asyncio.wrap_future(self._workers.submit(work, *arguments))

    def read(self, files: list[UploadFile]) -> tuple[list[Document], list[str]]:
        """The documents, and why any could not be read."""
        documents, errors, size, limit = [], [], 0, self._options.max_file_bytes
        for file in files:
            name = file.filename or "upload"
            try:
                for entry in readers.open_file_entries(file.file, name, self._options):
                    if not isinstance(entry, Parsed):
                        errors.append(str(entry))
                    elif (size := size + len(entry.document.text) + _DOCUMENT_OVERHEAD) > limit:
                        raise InputError(f"{name}: the upload unpacks to over {limit:,} characters")
                    else:
                        documents.append(entry.document)
            except (InputError, MissingExtraError) as error:
                errors.append(str(error))
        if errors and not documents:
            raise InputError("; ".join(errors[:10]) + f"; and {len(errors) - 10:,} more" * (len(errors) > 10))
        return documents, errors
