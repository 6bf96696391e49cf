"""The balanced samples, and each kind of vector for their words."""

import numpy as np

from benchmarks.cnn.study import LANGUAGE, Study
from benchmarks.vectors import vector_file
from keyconcept.models.cnn.training import samples
from keyconcept.models.cnn.training.shards import write_shards
from keyconcept.models.embedding import input_rows
from keyconcept.readers.titles import read_titles
from keyconcept.training import vectors
from recipes import wikipedia

PAPER_SAMPLES = 2_000_000


def prepare(study: Study) -> dict:
    """Writes `samples/`, and an input table for each of `plain`, `plus` and `spelling`."""
    articles = study.articles[0]
    titles = samples.title_hashes(read_titles(wikipedia.titles(study.data, "en")), LANGUAGE)
    np.save(study.work / "titles.npy", titles)
    drawn = samples.draw(articles, titles, language=LANGUAGE, size=PAPER_SAMPLES, sampling="balanced", seed=0)
    write_shards(drawn.samples, study.work / "samples")

    file = vector_file(study.vectors, drawn.vocabulary, study.work / "vectors.bin")
    plain = vectors.load_vectors(file, drawn.vocabulary)
    plus = vectors.word2vec_plus(plain, articles, drawn.vocabulary, LANGUAGE)
    np.savez(study.work / "embedding.npz", **plain.arrays)
    forms = list(drawn.vocabulary)
    for name, words in (("plain", plain), ("plus", plus), ("spelling", plain)):
        np.save(study.work / f"{name}.npy", input_rows(words, forms, spelling=name == "spelling"))
    return {"forms": forms, "samples": len(drawn.samples), "added": len(plus.words) - len(plain.words)}
