"""A collection as tools of the Model Context Protocol. They only read: the collection, and the text that is sent."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from keyconcept.collection import store
from keyconcept.collection.api import Collection
from keyconcept.collection.database import Store
from keyconcept.errors import KeyconceptError
from keyconcept.extractor import Extractor
from keyconcept.readers.strings import read_string
from keyconcept.writers.jsonl import as_record, plain_data

Limit = Annotated[int, Field(ge=1, le=100)]
_LONGEST_TEXT = 5_000_000  # characters
_INSTRUCTIONS = "Search one folder of the user's documents, and look up its concepts. Passages are quoted from them."


class _UntouchedCollection(Collection):
    def reading(self) -> AbstractContextManager[Store]:
        return store.reading(self.path, may_update=False)


def server_for(db: Path) -> MCPServer:
    collection, server = _UntouchedCollection(db), MCPServer("keyconcept", instructions=_INSTRUCTIONS)
    collection.documents(limit=1)  # a wrong file is named at once
    tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=False))

    @tool
    def extract(
        text: Annotated[str, Field(max_length=_LONGEST_TEXT)],
        format: Literal["text", "markdown", "html"] = "text",
        top_n: Limit = 10,
    ) -> dict[str, Any]:
        """The key concepts of a text, best first, each with its mentions and any definition that the text gives."""
        with _as_tool_errors():
            return as_record(Extractor(top_n=top_n).extract(read_string(text, format=format)))

    @tool
    def search(query: str, folder: str | None = None, tag: str | None = None, limit: Limit = 10) -> dict[str, Any]:
        """Find documents by a concept, words or a question. Each hit has a passage, with its heading or page."""
        with _as_tool_errors():
            hits = collection.search(query, folder=folder, tag=tag, limit=limit)
        return {"hits": list(map(plain_data, hits)), "total": hits.total, "corrected": hits.corrected}

    @tool
    def concept(name: str, limit: Limit = 10) -> dict[str, Any]:
        """One concept of the collection: its definition, other names, related concepts, and where it is mentioned."""
        with _as_tool_errors():
            return dict(plain_data(collection.concept(name, limit=limit)))

    @tool
    def similar(id: str, limit: Limit = 10) -> dict[str, Any]:
        """The documents that are most like the one with this id, which a search gives."""
        with _as_tool_errors():
            return {"documents": list(map(plain_data, collection.similar(id, limit=limit)))}

    return server


@contextmanager
def _as_tool_errors() -> Iterator[None]:
    """The client is shown the message of no other kind."""
    try:
        yield
    except KeyconceptError as error:
        raise ToolError(str(error)) from error
