"""Find the concepts in documents, rank them as tags, and show where each is mentioned."""

from keyconcept.errors import InputError, KeyconceptError, MissingExtraError, ModelError
from keyconcept.extractor import Extractor, extract
from keyconcept.readers import read
from keyconcept.records import Concept, Document, Mention, Result

__all__ = [
    "Concept",
    "Document",
    "Extractor",
    "InputError",
    "KeyconceptError",
    "Mention",
    "MissingExtraError",
    "ModelError",
    "Result",
    "extract",
    "read",
]
