"""Routes that search and review a collection. All that they show comes from its one file, never from the folder."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from keyconcept.collection import concepts, documents, export, names, review_queue, search
from keyconcept.collection.api import Collection, Page
from keyconcept.collection.decisions import Decision
from keyconcept.parallel import Overflow
from keyconcept.web import schemas
from keyconcept.web.schemas import answer
from keyconcept.writers.html.concept_map import graph_svg

Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Name = Annotated[str, Query(max_length=2000)]
_MEDIA_TYPES = {
    "corrections": "application/yaml",
    "training": "application/x-ndjson",
    "vocabulary": "text/csv",
    "rejected": "text/plain",
}
_MAP_NEIGHBOURS = 14
_CORRECTED_HEADER = "X-Corrected-Query"
_TOTAL = {schemas.TOTAL_HEADER: {"description": "The length of the whole list.", "schema": {"type": "integer"}}}
_CORRECTED = {
    _CORRECTED_HEADER: {"description": "What was searched for, percent-encoded.", "schema": {"type": "string"}}
}
_WITH_TOTAL: dict[int | str, dict[str, Any]] = {200: {"headers": _TOTAL}}


@dataclass(frozen=True)
class MappedConcept(concepts.ConceptDetails):
    svg: str = ""
    # Those in which the same label names another concept.
    other_languages: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ShownListing(documents.Listing):
    language: str = ""
    is_reviewed: bool = False


@dataclass(frozen=True, kw_only=True)
class ShownDecision(Decision):
    label: str = ""  # of its concept now, after any rename or merger


def _search(path: Path, arguments: dict[str, Any]) -> Page[search.Hit]:
    return Collection(path).search(**arguments)


def routes(collection: Collection, jobs: int) -> APIRouter:
    searching = Overflow(partial(_search, collection.path), jobs)
    api = APIRouter(prefix="/api", tags=["collection"], on_shutdown=[searching.close])

    @api.get("/search", response_model=list[search.Hit], responses={200: {"headers": _TOTAL | _CORRECTED}})
    def search_documents(
        q: Name, folder: Name = "", tag: Name = "", limit: Limit = 10, offset: Offset = 0, with_status: bool = False
    ) -> Response:
        """Documents by concept, alias, words or meaning. `with_status` adds each one's `language` and `is_reviewed`."""
        hits = searching({"query": q, "folder": folder, "tag": tag, "limit": limit, "offset": offset})
        response = answer(shown(collection, hits) if with_status else hits, total=hits.total)
        if hits.corrected:
            response.headers[_CORRECTED_HEADER] = quote(hits.corrected)
        return response

    @api.get("/documents", response_model=list[ShownListing], responses=_WITH_TOTAL)
    def list_documents(limit: Limit = 50, offset: Offset = 0) -> Response:
        listings = collection.documents(limit=limit, offset=offset)
        return answer(shown(collection, listings), total=listings.total)

    @api.get("/document", response_model=schemas.Extraction)
    def get_document(id: Name, file: str | None = None, limit: Limit = 10, with_html: bool = False) -> Response:
        """A document's text and its best concepts."""
        result = collection.document(id, file=file, top_n=limit)
        with collection.reading() as store:
            ranked = documents.ranked(store, names.content_named(store, id, file))
        record, verdicts = (
            schemas.extraction(result, with_text=True, with_html=with_html),
            {rows[0]["label"]: rows[0]["verdict"] for rows in ranked},
        )
        for concept in record["concepts"]:
            concept["verdict"] = verdicts.get(concept["text"])
        return answer(record | {"total": len(ranked)})

    @api.get("/similar", response_model=list[ShownListing], responses=_WITH_TOTAL)
    def similar_documents(id: Name, file: str | None = None, limit: Limit = 10, offset: Offset = 0) -> Response:
        found = collection.similar(id, file=file, limit=limit, offset=offset)
        return answer(shown(collection, found), total=found.total)

    @api.get("/concepts", response_model=list[concepts.Summary], responses=_WITH_TOTAL)
    def list_concepts(containing: Name = "", limit: Limit = 50, offset: Offset = 0) -> Response:
        listed = collection.concepts(containing=containing, limit=limit, offset=offset)
        return answer(listed, total=listed.total)

    @api.get("/concept", response_model=MappedConcept)
    def get_concept(name: Name, language: str | None = None, limit: Limit = 10, offset: Offset = 0) -> Response:
        """A concept's definition, documents and related concepts. `svg` is a map of those, whose markup may change."""
        details = collection.concept(name, language=language, limit=limit, offset=offset)
        with collection.reading() as store:
            namesakes = (concepts.summary(store, each) for each in names.concepts_named(store, details.text))
            others = sorted({each.language for each in namesakes} - {details.language})
        return answer(MappedConcept(**vars(details), svg=_map(details), other_languages=others))

    @api.get("/decisions", response_model=list[ShownDecision])
    def list_decisions() -> Response:
        return answer(_labelled(collection, collection.decisions()))

    @api.post("/decisions", response_model=ShownDecision, status_code=201)
    def make_decision(body: schemas.NewDecision) -> Response:
        """Add, accept, reject, rename, merge, separate, nest or define a concept. It takes effect at once."""
        return answer(_labelled(collection, [collection.decide(**body.model_dump())])[0], 201)

    @api.delete("/decisions/{number}", response_model=ShownDecision)
    def undo_decision(number: int) -> Response:
        return answer(_labelled(collection, [collection.undo(number)])[0])

    media_types = {media_type: {"schema": {"type": "string"}} for media_type in _MEDIA_TYPES.values()}
    media_types["application/yaml"] = {"schema": {}}  # a list, or nothing at all

    @api.get("/export/{kind}", response_class=Response, responses={200: {"content": media_types}})
    def export_decisions(kind: export.Kind) -> Response:
        return Response(collection.export(kind), media_type=_MEDIA_TYPES[kind])

    return api


def shown(collection: Collection, found: Sequence[documents.Listing | search.Hit]) -> list[dict[str, Any]]:
    """Each document with its language, and with whether it has been reviewed."""
    with collection.reading() as store:
        reviewed, places = (
            review_queue.reviewed(store),
            [names.documents_named(store, each.id, each.file)[0] for each in found],
        )
    statuses = ({"language": place["language"], "is_reviewed": place["content"] in reviewed} for place in places)
    return [asdict(each) | status for each, status in zip(found, statuses, strict=True)]


def _labelled(collection: Collection, decisions: list[Decision]) -> list[ShownDecision]:
    with collection.reading() as store:
        return [
            ShownDecision(**vars(each), label=names.present_label(store, each.concept, each.language))
            for each in decisions
        ]


def _map(details: concepts.ConceptDetails) -> str:
    neighbours = details.related[:_MAP_NEIGHBOURS]
    labels = [details.text, *(neighbour.text for neighbour in neighbours)]
    edges = {(0, node) for node in range(1, len(labels))}
    for node, neighbour in enumerate(neighbours, 1):
        edges |= {(node, labels.index(other)) for other in neighbour.also[:1] if other in labels}
    return graph_svg(labels, sorted(edges))
