"""The routes of the page's map of subjects, and of its list of likely synonyms. They may change with the page."""

from fastapi import APIRouter, Response

from keyconcept.collection import documents, relations
from keyconcept.collection.api import Collection
from keyconcept.collection.database import Store, setting
from keyconcept.corpus.relations.related import Pair
from keyconcept.errors import NotFoundError
from keyconcept.web.collection_routes import Limit, Name, Offset, shown
from keyconcept.web.schemas import answer
from keyconcept.writers.html.concept_map import graph_svg

_CONCEPTS_OF_A_SUBJECT = 12

Subjects = tuple[list[relations.Subject], list[Pair]]


def routes(collection: Collection) -> APIRouter:
    api = APIRouter(prefix="/api/page", include_in_schema=False)
    grouped: tuple[object, Subjects] = (None, ([], []))

    def subjects_of(store: Store) -> Subjects:
        """Grouping reads every finding, so it is done again only after indexing or a decision that holds everywhere."""
        nonlocal grouped
        everywhere = store.execute("SELECT count(*), max(id) FROM decisions WHERE document IS NULL").fetchone()
        if (state := (setting(store, "revision"), *everywhere)) != grouped[0]:
            grouped = state, relations.subjects(store, _CONCEPTS_OF_A_SUBJECT)
        return grouped[1]

    @api.get("/subjects")
    def list_subjects() -> Response:
        with collection.reading() as store:
            subjects, pairs = subjects_of(store)
        listed = [
            {
                "name": each.name,
                "concepts": list(map(vars, each.concepts)),
                "documents": len(each.contents),
                "connected": [subjects[sum(pair) - place].name for pair in pairs if place in pair],
            }
            for place, each in enumerate(subjects)
        ]
        return answer({"subjects": listed, "svg": graph_svg([each.name for each in subjects], pairs)})

    @api.get("/subject")
    def list_documents_of_subject(name: Name, limit: Limit = 50, offset: Offset = 0) -> Response:
        with collection.reading() as store:
            if not (subject := next((each for each in subjects_of(store)[0] if each.name == name), None)):
                raise NotFoundError(f"the collection no longer has the subject {name!r}. Its map has the present ones")
            listings = [next(documents.listings(store, each)) for each in subject.contents[offset : offset + limit]]
        return answer(shown(collection, listings), total=len(subject.contents))

    @api.get("/synonyms")
    def list_synonyms() -> Response:
        return answer(collection.synonyms())

    return api
