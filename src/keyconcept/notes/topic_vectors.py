"""With an `accurate` model, each note's meaning comes from its encoder too, and not only from word vectors."""

from collections.abc import Sequence

from keyconcept.arrays import Floats
from keyconcept.extractor import Extractor, model_of
from keyconcept.progress import track
from keyconcept.records import Document


def topic_vectors(extractor: Extractor, documents: Sequence[Document]) -> dict[str, Floats]:
    """By the documents' ids. Other models have none."""
    if (model := model_of(extractor)).source.get("kind") != "accurate":
        return {}
    from keyconcept.models.accurate.model import AccurateModel
    from keyconcept.models.accurate.vectors import document_vector

    assert isinstance(model, AccurateModel)
    return {each.id: document_vector(model.ranker.network, each) for each in track(documents, "Topics", len(documents))}
