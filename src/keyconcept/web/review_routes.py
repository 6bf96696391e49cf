"""The routes that only the page's reviewing needs. They may change with the page."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Response

from keyconcept.collection import concepts, contents, documents, names, review_queue
from keyconcept.collection.api import Collection
from keyconcept.collection.database import Store
from keyconcept.corpus.notes import is_note
from keyconcept.records import Document, Result
from keyconcept.web.collection_routes import Limit, Name, Offset, shown
from keyconcept.web.reading import reading_of
from keyconcept.web.schemas import answer
from keyconcept.web.selection import nearest, selected_phrase

_FIRST_CONCEPTS = 25
_SUGGESTIONS = 8


def routes(collection: Collection) -> APIRouter:
    api = APIRouter(prefix="/api/page", include_in_schema=False)
    ordered: tuple[str, list[int]] = ("", [])

    def queue_of(store: Store) -> list[int]:
        """Ordering reads every finding, so it is done again only after indexing."""
        nonlocal ordered
        if (digest := review_queue.index_digest(store)) != ordered[0]:
            ordered = digest, review_queue.in_order(store)
        return ordered[1]

    @api.get("/collection")
    def describe_collection() -> Response:
        with collection.reading() as store:
            languages = [row[0] for row in store.execute("SELECT language FROM languages")]
            return answer({"digest": review_queue.index_digest(store), "languages": languages})

    @api.get("/suggestions")
    def suggest_concepts(typed: Name) -> Response:
        with collection.reading() as store:
            return answer(concepts.starting_with(store, typed, _SUGGESTIONS))

    @api.get("/queue")
    def list_queue(limit: Limit = 50, offset: Offset = 0) -> Response:
        with collection.reading() as store:
            queue = sorted(queue_of(store), key=review_queue.reviewed(store).__contains__)
            listings = [next(documents.listings(store, content)) for content in queue[offset : offset + limit]]
            return answer(shown(collection, listings), total=len(queue))

    @api.get("/progress")
    def get_progress(id: Name | None = None, file: str | None = None) -> Response:
        with collection.reading() as store:
            current = None if id is None else names.content_named(store, id, file)
            progress = review_queue.progress(store, queue_of(store), current)
            following = progress.next and asdict(next(documents.listings(store, progress.next)))
            is_reviewed = current in review_queue.reviewed(store)
        return answer(asdict(progress) | {"next": following, "is_reviewed": is_reviewed})

    @api.get("/document")
    def get_document(
        id: Name, file: str | None = None, concept: Name = "", all: bool = False, at: Offset = 0, words: Name = ""
    ) -> Response:
        """Under its present name. `passage` is where the `words` now stand that were `at` an offset."""
        with collection.reading() as store:
            place = names.documents_named(store, id, file)[0]
            document = contents.load(store, place["content"], place["id"])
            passage = nearest(document.text, words, at)
            facts = {"file": place["file"], "is_note": is_note(place["file"]), "passage": passage}
            return answer(_to_review(store, place["content"], document, concept, all) | facts)

    @api.get("/labelled")
    def get_labelled(label: Name, language: Name) -> Response:
        """The concept that already has this label, if any."""
        with collection.reading() as store:
            number = names.concept_labelled(store, label, language)
            return answer(number and concepts.summary(store, number))

    @api.get("/would-write")
    def list_tags(id: Name) -> Response:
        return answer(collection.tags(id))

    @api.get("/would-link")
    def list_links(id: Name) -> Response:
        return answer(collection.links(id))

    @api.get("/phrase")
    def get_phrase(id: Name, at: Offset, words: Name, file: str | None = None) -> Response:
        with collection.reading() as store:
            document = contents.load(store, names.content_named(store, id, file))
        selected = nearest(document.text, words, at)
        return answer(selected_phrase(document, *selected) if selected else "")

    return api


def _to_review(store: Store, content: int, document: Document, wanted: str, is_whole: bool) -> dict[str, Any]:
    """The first concepts, all that were judged, and the `wanted` one under whatever name it has now."""
    meanings = names.concepts_named(store, wanted, document.language) if wanted else []
    every = review_queue.concepts_to_judge(store, content)
    chosen = next((number for number in meanings if documents.findings_of(store, content, number)), None)
    if chosen and chosen not in (rows[0]["concept"] for rows in every):  # as it is too common to be a tag
        every.append(documents.findings_of(store, content, chosen))
    listed = [
        rows
        for rank, rows in enumerate(every)
        if is_whole or rank < _FIRST_CONCEPTS or rows[0]["verdict"] or rows[0]["concept"] == chosen
    ]
    result = Result(
        id=document.id,
        title=document.title,
        language=document.language or "",
        concepts=tuple(documents.concept_in(store, document, rows) for rows in listed),
        text=document.text,
        layout=document.layout,
    )
    extras = [
        {
            "verdict": best["verdict"],
            "score": best["score"] * (1 - best["share"]),
            "is_wanted": best["concept"] == chosen,
        }
        for best, *_ in listed
    ]
    return reading_of(result, extras) | {"total": len(every)}
