"""The recipe for what is learned from books, at toy size."""

import gzip
import json

import numpy as np
import pytest

from keyconcept.models.books.definer import LearnedDefiner
from keyconcept.models.books.weights import bundled_arrays
from keyconcept.models.folder import ModelFolder
from keyconcept.models.perceptron import Perceptron
from recipes.books import __main__ as recipe
from recipes.books.labelled import markdown_document, read_written
from recipes.books.networks import Rows, fit_perceptron

TERMS = ["heap", "stack", "queue", "trie"]


def section(term):
    text = f"A **{term}** is a structure that holds items in order. Programs use the {term}, a list and a stack daily."
    return {"id": term, "title": term.title(), "text": text, "keyphrases": [term], "spans": [[4, 4 + len(term)]]}


def test_the_recipe_makes_a_folder_like_the_bundled_one(tmp_path, monkeypatch, write):
    for name in ("books/train/a", "books/train/b", "everyday/train"):
        (path := tmp_path / f"{name}.jsonl.gz").parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress("".join(json.dumps(section(term)) + "\n" for term in TERMS).encode()))
    verdict = {"corpus": "everyday/train.jsonl.gz", "id": "heap", "start": 4, "end": 8, "defines": True}
    (verdicts := tmp_path / "verdicts.jsonl").write_text(json.dumps(verdict))
    arguments = [tmp_path, "-o", tmp_path / "out", "--verdicts", verdicts, "--steps", 10]
    text = " ".join(section(term)["text"] for term in TERMS)
    monkeypatch.setattr(recipe, "training_books", lambda _: [("work", [markdown_document(text, "a")])])
    monkeypatch.setattr(recipe, "read_kept", lambda _: {"work": {"heap": True, "trie": True, "stack": False}})
    labels = [
        {"source": "work", "id": "a", "start": text.index(f"*{term}") + 1, "term": term, "verdict": verdict}
        for term, verdict in zip(TERMS, "DPFN", strict=True)
    ]
    monkeypatch.setattr(recipe, "SENTENCE_LABELS", write("sentences.jsonl", labels))
    monkeypatch.setattr("sys.argv", ["books", *map(str, arguments)])
    recipe.main()
    folder = ModelFolder.open(tmp_path / "out")
    assert isinstance(LearnedDefiner.load(folder), LearnedDefiner)
    for file in ("definer", "entries"):
        made, bundled = folder.arrays(file), bundled_arrays(file)
        layers = [name for name in bundled if name.endswith(".hidden")]
        assert [made[name].shape for name in layers] == [bundled[name].shape for name in layers]


def test_a_perceptron_gives_the_true_share_of_a_rare_label():
    random = np.random.default_rng(0)
    columns = random.integers(0, 2, (20_000, 1)).astype(np.float32)
    target = (random.random(len(columns)) < np.where(columns[:, 0], 0.1, 0.01)).astype(np.float32)
    arrays = fit_perceptron(Rows(columns, target, np.ones(len(target))), units=8, steps=200, seed=0, noise=0)
    assert Perceptron(arrays)(np.array([[0], [1]], np.float32)) == pytest.approx([0.01, 0.1], abs=0.02)


def test_written_sentences_lose_their_marks(write):
    (judged,) = read_written(write("a.txt", "A **[[+heap]]** holds [[-items]].\n"))
    assert judged.document.text == "A **heap** holds items." and judged.verdicts == {(4, 8): True, (17, 22): False}
