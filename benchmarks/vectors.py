"""Vectors of 300 dimensions for the reproductions."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np


def vector_file(source: str, forms: Iterable[str], exported: Path) -> Path:
    """`source` if it is a file. A spaCy model's vectors for these forms are first written as a word2vec file."""
    if Path(source).is_file():
        return Path(source)
    import spacy
    from gensim.models import KeyedVectors

    known = spacy.load(source, enable=[]).vocab
    spellings = {spelling for form in forms for spelling in (form, form.lower())}
    words = sorted(word for word in spellings if word.strip() and known.has_vector(word))
    vectors = KeyedVectors(known.vectors.shape[1])
    vectors.add_vectors(words, np.array([known.get_vector(word) for word in words]))
    vectors.save_word2vec_format(str(exported), binary=True)
    return exported
