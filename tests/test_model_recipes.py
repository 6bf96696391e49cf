"""The recipes of `fast` and `accurate`, from a toy data folder to models that run."""

import json
import random

import numpy as np
import pytest
import spacy

from keyconcept import Extractor
from keyconcept.models import catalog
from keyconcept.models.accurate.encoder_files import FOLDER_VARIABLE
from keyconcept.models.fast.tagger import WORD_CLASSES
from keyconcept.models.folder import BUNDLED, ModelFolder
from recipes.fast import __main__ as fast
from recipes.fast.fragments import fragments
from recipes.fast.grammar import Grammar
from tests.support import labels
from tests.tiny_encoder import save_encoder
from tests.toy_data import TEXTS, save, toy_data, with_spans


def full_toy_data(folder):
    toy_data(folder)
    short = [text | {"text": text["text"][:500], "acceptable": text["keyphrases"][-1:]} for text in TEXTS[:8]]
    articles = [with_spans(text) | {"id": f"other {text['id']}", "title": text["keyphrases"][0]} for text in short]
    for article in articles:
        article["text"] = f"A {article['title']} is a thing. It is known. It is used. {article['text']}"
        del article["spans"]
    files = {f"keyphrases/{name}/train": short for name in ("acm", "inspec", "semeval2017", "semeval2010")}
    files |= dict.fromkeys(("everyday/train", "everyday/unlabelled"), short) | {"books/train/book": TEXTS[:8]}
    files |= {"wikipedia/articles.en.02": articles[:4], "wikipedia/articles.en.03": articles[4:]}
    for name, records in files.items():
        save(folder / f"{name}.jsonl.gz", map(json.dumps, records))
    passages = [
        {"kind": kind, "article": text["id"], "title": text["title"], "start": 0, "end": 500, **text}
        for kind, text in zip(("report", "lesson"), TEXTS[-2:], strict=True)
    ]
    (folder / "passages.jsonl").write_text("".join(json.dumps(passage) + "\n" for passage in passages))
    return folder


def save_toy_grammar(folder):
    """A spaCy pipeline to which the words of key phrases are nouns, and a few others verbs."""
    nlp, nouns = spacy.blank("en"), {word for text in TEXTS for word in " ".join(text["keyphrases"]).lower().split()}
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{"LOWER": {"IN": sorted(nouns)}}]], {"TAG": "NN"})
    ruler.add([[{"LOWER": {"IN": ["use", "keep", "make", "need", "needs"]}}]], {"TAG": "VB"})
    nlp.to_disk(folder)
    return folder


def test_the_recipes_build_models_that_find_what_they_were_taught(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)
    data = full_toy_data(tmp_path / "data")
    encoder = str(save_encoder(tmp_path / "encoder", [text["text"] for text in TEXTS], width=132, layers=3))
    monkeypatch.setattr("recipes.fast.meaning.ENCODER", encoder)
    monkeypatch.setattr("recipes.accurate.ENCODER", encoder)
    monkeypatch.setattr("recipes.fast.corpora.PASSAGE_LABELS", data / "passages.jsonl")
    monkeypatch.setattr("recipes.fast.corpora.RANKER_ABSTRACTS", 4)
    monkeypatch.setattr("recipes.fast.grammar.PROCESSES", 1)

    grammar = str(save_toy_grammar(tmp_path / "grammar"))
    fast.main([str(data), "-o", "new-fast", "--accurate", "new-accurate", "--spacy-model", grammar])

    assert "tag" in catalog.load("./new-fast").detector.tagger.shape.heads
    for folder in ("./new-fast", "./new-accurate"):
        assert "model-labelled" in (tmp_path / folder / "README.md").read_text()
        best = [labels(result)[0] for result in Extractor(folder).extract_many(text["text"] for text in TEXTS[:8])]
        assert sum(label in " ".join(text["keyphrases"]) for label, text in zip(best, TEXTS, strict=False)) >= 5
    assert not list((tmp_path / "build" / "fast").iterdir())

    # In the package, they get the same files and settings as those that ship, and so no copy of an old definer.
    monkeypatch.setattr("recipes.parts.BUNDLED", tmp_path / "bundled")
    for kind, save_model in (("fast", fast._save_fast), ("accurate", fast._save_accurate)):
        save_model(catalog.load(f"./new-{kind}"), tmp_path / "bundled" / kind, 0)
        made, shipped = (ModelFolder.open(root / kind).config for root in (tmp_path / "bundled", BUNDLED))
        assert made.keys() == shipped.keys() and made["sha256"].keys() == shipped["sha256"].keys()


@pytest.mark.parametrize("seed", range(5))
def test_fragments_keep_the_word_classes_of_their_sentence(seed):
    text = "You can set the path alias when a valve leaks oil ."
    classes = dict.fromkeys(("can", "set", "leaks"), "verb") | dict.fromkeys(("path", "alias", "valve", "oil"), "noun")
    starts = np.array([0, *(place + 1 for place, letter in enumerate(text) if letter == " ")])
    numbers = np.array([WORD_CLASSES.index(classes.get(word, "other")) for word in text.split()])
    phrases = np.array([(text.index(each), text.index(each) + len(each)) for each in ("path alias", "valve", "oil")])

    cuts = fragments(text, Grammar(starts, numbers, np.zeros_like(numbers), phrases), random.Random(seed))

    found = {
        (cut[start:].split()[0].strip(".").lower(), WORD_CLASSES[number])
        for cut, grammar in cuts
        for start, number in zip(grammar.token_start, grammar.word_class, strict=True)
        if number
    }
    assert {("set", "verb"), ("leaks", "verb"), ("valve", "noun")} <= found <= set(classes.items())
    assert "path alias" in {cut[start:end].lower() for cut, grammar in cuts for start, end in grammar.noun_phrases}
