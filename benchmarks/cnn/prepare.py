"""The balanced samples, and each kind of vector for their words."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from benchmarks.cnn.study import Study
from keyconcept.models.cnn.embedding import input_rows
from keyconcept.readers.titles import read_titles
from keyconcept.training.cnn import samples, vectors
from keyconcept.training.cnn.shards import write_shards
from recipes import wikipedia

PAPER_SAMPLES = 2_000_000


def prepare(study: Study) -> dict:
    """Writes `samples/`, and an input table for each of `plain`, `plus` and `spelling`."""
    articles = study.articles[0]
    titles = samples.title_hashes(read_titles(wikipedia.titles(study.data, "en")), "en")
    np.save(study.work / "titles.npy", titles)
    drawn = samples.draw(articles, titles, language="en", size=PAPER_SAMPLES, sampling="balanced", seed=0)
    write_shards(drawn.samples, study.work / "samples")

    plain = vectors.load_vectors(_vector_file(study, drawn.vocabulary), drawn.vocabulary)
    plus = vectors.word2vec_plus(plain, articles, drawn.vocabulary, "en")
    np.savez(study.work / "embedding.npz", **plain.arrays)
    forms = list(drawn.vocabulary)
    for name, words in (("plain", plain), ("plus", plus), ("spelling", plain)):
        np.save(study.work / f"{name}.npy", input_rows(words, forms, spelling=name == "spelling"))
    return {"forms": forms, "samples": len(drawn.samples), "added": len(plus.words) - len(plain.words)}


def _vector_file(study: Study, vocabulary: Mapping[str, int]) -> Path:
    """A spaCy model's vectors are first written out as a word2vec file."""
    if Path(study.vectors).is_file():
        return Path(study.vectors)
    import spacy
    from gensim.models import KeyedVectors

    source = spacy.load(study.vectors, enable=[]).vocab
    words = [word for word in {*vocabulary, *map(str.lower, vocabulary)} if word.strip() and source.has_vector(word)]
    exported = KeyedVectors(source.vectors.shape[1])
    exported.add_vectors(sorted(words), np.array([source.get_vector(word) for word in sorted(words)]))
    exported.save_word2vec_format(str(file := study.work / "vectors.bin"), binary=True)
    return file
