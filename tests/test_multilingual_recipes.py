"""The recipes of the multilingual model and of the links' weights, at toy size."""

import json

import numpy as np

from keyconcept import Document, Extractor
from keyconcept.corpus.links.scoring import bundled_weights
from keyconcept.models import catalog
from keyconcept.models.unigram_table import bundled_table
from keyconcept.training.grades import Grade, Graded
from recipes import links
from recipes.multilingual import fitting
from tests.support import labels
from tests.toy_data import save

NOUNS = ["Kompost", "Fahrrad", "Tresor", "Teleskop", "Brücke", "Gitarre"]


def test_the_multilingual_model_learns_what_it_is_taught():
    def taught(noun):
        text = f"Wir sehen heute {noun} im Garten. Morgen kommt {noun} wieder ins Haus."
        return Graded(Document(text, id=noun, language="de"), {noun: Grade(1, 1, 1)})

    effort = fitting.Effort(width=16, english_epochs=5, other_epochs=300, ranker_steps=60, rankers=1)
    english = Graded(Document("A heap keeps a key. The heap is a tree.", language="en"), {"heap": Grade(1, 1, 1)})
    documents, table = {"de": list(map(taught, NOUNS)), "en": [english]}, bundled_table()
    tagger = fitting.fit_tagger(
        table, list(fitting.tagging_examples(documents, {}, catalog.load("fast"), effort)), effort
    )
    model = fitting.model_of(table, tagger, fitting.fit_ranker([(fitting.model_of(table, tagger), documents)], effort))
    results = Extractor(model).extract_many(each.document for each in documents["de"])
    assert [labels(result)[0] for result in results] == NOUNS


def test_the_recipe_of_links_gives_every_weight(tmp_path):
    def note(name, other):
        link = {"start": 9, "end": 9 + len(other), "target": f"{other}.md", "wiki": True}
        text = f"It needs {other}, but not {NOUNS[0]}."
        return {"id": f"{name}.md", "title": name, "aliases": [], "text": text, "links": [link], "listed": []}

    notes = [note(name, other) for name, other in zip(NOUNS, [*NOUNS[1:], NOUNS[1]], strict=True)]
    save(tmp_path / "linked" / "train" / "toy.jsonl.gz", map(json.dumps, notes))
    links.main([str(tmp_path), "--output", str(tmp_path / "weights.json")])
    fitted = json.loads((tmp_path / "weights.json").read_text())["weights"]
    assert (
        fitted.keys() == bundled_weights().keys() and np.isfinite(list(fitted.values())).all() and fitted["place"] < 0
    )
