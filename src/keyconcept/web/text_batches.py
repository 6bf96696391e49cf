"""Short texts that wait at the same time are extracted together, which gives the same results several times faster."""

import asyncio
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress

from keyconcept.records import Document, Result
from keyconcept.web.thread_warnings import collected_warnings
from keyconcept.web.uploads import Uploads

_LONGEST_TEXT = 20_000  # characters

Extract = Callable[[Sequence[Document]], list[Result]]
_Waiting = list[tuple[Document, "asyncio.Future[Result | None]"]]


class TextBatches:
    def __init__(self, uploads: Uploads) -> None:
        self._uploads, self._waiting = uploads, dict[Hashable, _Waiting]()
        self._working: set[asyncio.Task[None]] = set()

    async def result_of(self, document: Document, options: Hashable, extract: Extract) -> Result | None:
        """`extract` serves all texts with these options. None if the text must be extracted alone.

        That is so if it is long, or if its batch gave a warning or an error, which may be another client's.
        """
        if len(document.text) + len(document.title) > _LONGEST_TEXT:
            return None
        options = options, (loop := asyncio.get_running_loop())  # a future can only be answered within its own loop
        if options not in self._waiting:
            self._waiting[options] = []
            self._working.add(task := asyncio.create_task(self._work_off(options, extract)))
            task.add_done_callback(self._working.discard)
        self._waiting[options].append((document, result := loop.create_future()))
        return await result

    async def _work_off(self, options: Hashable, extract: Extract) -> None:
        while batch := self._waiting[options]:
            self._waiting[options] = []
            results = await self._uploads.run(_without_remarks, extract, [document for document, _ in batch])
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():  # or its client has left
                    future.set_result(result)
        del self._waiting[options]


def _without_remarks(extract: Extract, documents: Sequence[Document]) -> Sequence[Result | None]:
    with collected_warnings() as messages, suppress(Exception):  # each text then meets its own fault
        results = extract(documents)
        if not messages:
            return results
    return [None] * len(documents)
