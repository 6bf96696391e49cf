"""Routes that search and review a collection. All that they show comes from its one file, never from the folder."""

import io
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Query, Response

from keyconcept.collection import concepts, documents, export, names, review, review_queue, search, store
from keyconcept.collection.store import Store
from keyconcept.web import schemas
from keyconcept.web.schemas import answer
from keyconcept.writers.html.concept_map import graph_svg

Limit = Annotated[int, Query(ge=1, le=1000)]
Offset = Annotated[int, Query(ge=0, le=10**9)]
Name = Annotated[str, Query(max_length=2000)]
_MEDIA_TYPES = {"training": "application/x-ndjson", "vocabulary": "text/csv", "rejected": "text/plain"}
_MAP_NEIGHBOURS = 14
_CORRECTED_HEADER = "X-Corrected-Query"
_TOTAL = {schemas.TOTAL_HEADER: {"description": "The length of the whole list.", "schema": {"type": "integer"}}}
_CORRECTED = {
    _CORRECTED_HEADER: {"description": "What was searched for, percent-encoded.", "schema": {"type": "string"}}
}
_WITH_TOTAL: dict[int | str, dict[str, Any]] = {200: {"headers": _TOTAL}}


@dataclass(frozen=True)
class MappedProfile(concepts.Profile):
    svg: str = ""
    # Those in which the same label names another concept.
    other_languages: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ShownListing(documents.Listing):
    language: str = ""
    is_reviewed: bool = False


@dataclass(frozen=True)
class ShownDecision(review.Decision):
    label: str = ""  # of its concept now, after any rename or merger


def routes(db: Path) -> APIRouter:
    api = APIRouter(prefix="/api", tags=["collection"])

    @api.get("/search", response_model=list[search.Hit], responses={200: {"headers": _TOTAL | _CORRECTED}})
    def search_documents(q: Name, limit: Limit = 10, offset: Offset = 0, with_status: bool = False) -> Response:
        """Documents by concept, alias or words. `with_status` adds each one's `language` and `is_reviewed`."""
        with store.reading(db) as collection:
            found = search.find(collection, q, limit, offset)
            response = answer(shown(collection, found.hits) if with_status else found.hits, total=found.total)
        if found.corrected:
            response.headers[_CORRECTED_HEADER] = quote(found.corrected)
        return response

    @api.get("/documents", response_model=list[ShownListing], responses=_WITH_TOTAL)
    def list_documents(limit: Limit = 50, offset: Offset = 0) -> Response:
        with store.reading(db) as collection:
            listings = documents.browse(collection, limit, offset)
            return answer(shown(collection, listings), total=documents.count(collection))

    @api.get("/document", response_model=schemas.Extraction)
    def get_document(id: Name, file: str | None = None, limit: Limit = 10, with_html: bool = False) -> Response:
        """A document's text and its best concepts."""
        with store.reading(db) as collection:
            content = names.content_named(collection, id, file)
            result, ranked = documents.result_of(collection, content, id, limit), documents.ranked(collection, content)
        record = schemas.extraction(result, with_text=True, with_html=with_html)
        for concept, rows in zip(record["concepts"], ranked, strict=False):
            concept["verdict"] = rows[0]["verdict"]
        return answer(record | {"total": len(ranked)})

    @api.get("/similar", response_model=list[ShownListing], responses=_WITH_TOTAL)
    def similar_documents(id: Name, file: str | None = None, limit: Limit = 10, offset: Offset = 0) -> Response:
        with store.reading(db) as collection:
            found = documents.similar(collection, names.content_named(collection, id, file), documents.MOST_SIMILAR)
            return answer(shown(collection, found[offset : offset + limit]), total=len(found))

    @api.get("/concepts", response_model=list[concepts.Summary], responses=_WITH_TOTAL)
    def list_concepts(containing: Name = "", limit: Limit = 50, offset: Offset = 0) -> Response:
        with store.reading(db) as collection:
            listed = concepts.listed(collection, limit, offset, containing)
            return answer(listed, total=concepts.count(collection, containing))

    @api.get("/concept", response_model=MappedProfile)
    def get_concept(name: Name, language: str | None = None, limit: Limit = 10, offset: Offset = 0) -> Response:
        """A concept's definition, documents and related concepts. `svg` is a map of those, whose markup may change."""
        with store.reading(db) as collection:
            concept = names.concept_named(collection, name, language)
            profile = concepts.profile(collection, concept, limit)
            if offset:
                profile = replace(profile, mentions=concepts.mentions(collection, concept, limit, offset))
            namesakes = (concepts.summary(collection, each) for each in names.concepts_named(collection, profile.text))
            others = sorted({each.language for each in namesakes} - {profile.language})
        return answer(MappedProfile(**vars(profile), svg=_map(profile), other_languages=others))

    @api.get("/decisions", response_model=list[ShownDecision])
    def list_decisions() -> Response:
        with store.reading(db) as collection:
            return answer([_labelled(collection, decision) for decision in review.decisions(collection)])

    @api.post("/decisions", response_model=ShownDecision, status_code=201)
    def make_decision(body: schemas.NewDecision) -> Response:
        """Accept, reject, rename, merge or add a concept. It takes effect at once."""
        with store.opened(db) as collection:
            return answer(_labelled(collection, review.decide(collection, **body.model_dump())), 201)

    @api.delete("/decisions/{number}", response_model=ShownDecision)
    def undo_decision(number: int) -> Response:
        with store.opened(db) as collection:
            return answer(_labelled(collection, review.undo(collection, number)))

    media_types = {media_type: {"schema": {"type": "string"}} for media_type in _MEDIA_TYPES.values()}

    @api.get("/export/{kind}", response_class=Response, responses={200: {"content": media_types}})
    def export_decisions(kind: Literal["training", "vocabulary", "rejected"]) -> Response:
        stream = io.StringIO()
        with store.reading(db) as collection:
            export.EXPORTS[kind](collection, stream)
        return Response(stream.getvalue(), media_type=_MEDIA_TYPES[kind])

    return api


def shown(collection: Store, found: Sequence[documents.Listing | search.Hit]) -> list[dict[str, Any]]:
    """Each document with its language, and with whether it has been reviewed."""
    reviewed, records = review_queue.reviewed(collection), []
    for each in found:
        content = names.content_named(collection, each.id, each.file)
        language = store.value(collection, "SELECT language FROM contents WHERE number = ?", content)
        records.append(asdict(each) | {"language": language, "is_reviewed": content in reviewed})
    return records


def _labelled(collection: Store, decision: review.Decision) -> ShownDecision:
    concept = names.root_of(collection, decision.concept, decision.language)
    label = store.value(collection, "SELECT coalesce(renamed, label) FROM concepts WHERE number = ?", concept)
    return ShownDecision(**vars(decision), label=label or decision.concept)


def _map(profile: concepts.Profile) -> str:
    neighbours = profile.related[:_MAP_NEIGHBOURS]
    labels = [profile.text, *(neighbour.text for neighbour in neighbours)]
    edges = {(0, node) for node in range(1, len(labels))}
    for node, neighbour in enumerate(neighbours, 1):
        edges |= {(node, labels.index(other)) for other in neighbour.also[:1] if other in labels}
    return graph_svg(labels, sorted(edges))
