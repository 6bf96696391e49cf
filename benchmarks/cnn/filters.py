"""The English comparison of filters, and the same training command on other languages."""

import re
import subprocess
import sys
from functools import cache, partial

import numpy as np

from benchmarks import systems
from benchmarks.cnn import tagging
from benchmarks.cnn.classification import FINAL, PAPER_NETWORK
from benchmarks.cnn.patterns import PATTERNS, NoFilter, PatternFilter, word_classes
from benchmarks.cnn.study import LANGUAGE, Study
from keyconcept.models import catalog
from keyconcept.models.cnn.classifier import NgramClassifier
from keyconcept.models.cnn.detector import CnnDetector
from keyconcept.models.cnn.training import samples
from keyconcept.models.cnn.training.shards import open_shards
from keyconcept.models.embedding import ListEmbedding
from keyconcept.readers.titles import read_titles
from keyconcept.text.phrase_tables import PhraseCounts
from recipes import wikipedia

_NETWORK, _BUNDLED = "Bundled network alone", "Bundled cnn"


def english(study: Study, trial: str) -> dict:
    """On the ordinary test articles. `trial` names the trained network of the paper's kind."""
    articles, title_file = study.ordinary_articles, wikipedia.titles(study.data, "en")
    words = ListEmbedding(dict(np.load(study.work / "embedding.npz")))
    paper = NgramClassifier(FINAL[PAPER_NETWORK], words, dict(np.load(study.work / f"network-{trial}.npz")))
    classes = cache(partial(word_classes, systems.tagger(study.spacy_model)))
    filters = {"No filter": NoFilter()}
    filters |= {f"Patterns: {name}": PatternFilter(pattern, classes) for name, pattern in PATTERNS.items()}
    filters[PAPER_NETWORK] = CnnDetector(paper, 0.5)
    models = {name: tagging.as_in_paper(each, articles, LANGUAGE) for name, each in filters.items()}
    bundled = catalog.load("cnn")
    network = CnnDetector(bundled.detector.classifier, 0.5)
    models |= {_NETWORK: tagging.as_in_paper(network, articles, bundled.language), _BUNDLED: bundled}

    tags = {name: tagging.top_tags(model, articles) for name, model in models.items()}
    listed = tagging.listed((tag for some in tags.values() for tag in some), title_file)
    titles = {LANGUAGE: np.load(study.work / "titles.npy")}
    titles[bundled.language] = samples.title_hashes(read_titles(title_file), bundled.language)
    balanced = np.concatenate([part["key"][part["is_title"]] for part in open_shards(study.work / "samples")[0]])
    met = {PAPER_NETWORK: PhraseCounts.of_set(balanced)} | dict.fromkeys((_NETWORK, _BUNDLED), bundled.detector.titles)
    return {
        name: tagging.tag_figures(tags[name], listed, model.language, met.get(name))
        | {"filter": tagging.filter_figures(model.detector, articles, titles[model.language], model.language)}
        | {"articles": len(articles)}
        for name, model in models.items()
    }


def other_language(study: Study, code: str) -> dict:
    training, dev, test = wikipedia.split(study.data, code, held_out_percent=10)
    corpus = wikipedia.save(training + dev, study.work / f"train.{code}.jsonl")
    titles, folder = wikipedia.titles(study.data, code), study.work / f"cnn-{code}"
    command = [sys.executable, "-m", "keyconcept", "train", "cnn", corpus, "--titles", titles, "-o", folder]
    subprocess.run(command, check=True)
    model = catalog.load(folder)
    language = model.language
    tags = {
        "No filter": tagging.top_tags(tagging.as_in_paper(NoFilter(), test, language), test),
        "Network": tagging.top_tags(
            tagging.as_in_paper(CnnDetector(model.detector.classifier, 0.5), test, language), test
        ),
        "CNN": tagging.top_tags(model, test),
    }
    listed = tagging.listed((tag for some in tags.values() for tag in some), titles)
    hashes = samples.title_hashes(read_titles(titles), language)
    return {
        "f1": float(re.search(r"F1 (\d\.\d+)", (folder / "README.md").read_text())[1]),
        "articles": len(test),
        "tags": {name: tagging.tag_figures(some, listed, language) for name, some in tags.items()},
        "filter": tagging.filter_figures(model.detector, test, hashes, language),
        "examples": tags["CNN"][:10],
    }
