import sys
from itertools import product
from pathlib import Path

import pytest

from keyconcept import Document, Extractor
from tests.support import labels

# A field whose concepts are colours of animals, and never the technical terms that the bundled model likes.
TERMS = [
    f"{colour} {animal}" for colour, animal in product(("red", "green", "black", "white"), ("dog", "cat", "horse"))
]
UNSEEN_TEXT = "A hash function is used in the neural network, and we met a brown cow by the relational database."
UNSEEN = Document(UNSEEN_TEXT, title="Hash functions")


def corpus(labelled_by):
    records = []
    for term, other in zip(TERMS, ["support vector machine", "Fourier transform", "linked list"] * 4, strict=True):
        text = f"A {other} is used in the operating system, and we met a {term} by the compiler."
        start = text.index(term)
        gold = {"spans": [[start, start + len(term)]], "tags": [term]}
        records.append({"text": text} | ({labelled_by: gold[labelled_by]} if labelled_by else {}))
    return records


@pytest.mark.parametrize(
    ("labelled_by", "options", "finding"),
    [
        ("spans", [], "12 of 12 spans"),
        ("tags", [], "12 of 12 terms found"),
        (None, ["--terms", "terms.txt"], "12 of 13 terms found"),
    ],
)
def test_the_model_learns_the_field(run, write, labelled_by, options, finding):
    write("terms.txt", "\n".join([*TERMS, "tax law"]).title())
    ran = run("train", "fast", write("corpus.jsonl", corpus(labelled_by)), "-o", "model", *options)
    assert ran.status == 0 and finding in ran.err
    assert labels(Extractor().extract(UNSEEN))[0] != "brown cow"
    assert "brown cow" in labels(Extractor("model", top_n=None).extract(UNSEEN))
    assert labels(Extractor("model").extract(UNSEEN))[0] == "brown cow"
    assert "`corpus.jsonl`" in Path("model/README.md").read_text()


def test_training_repeats_and_each_option_changes_it(run, write):
    write("corpus.jsonl", corpus("spans")[:3])

    def weights(*options):
        assert run("train", "fast", "corpus.jsonl", "-o", "model", "--epochs", 3, *options).status == 0
        return Path("model/tagger.safetensors").read_bytes()

    usual = weights()
    assert weights() == usual
    assert len({usual, weights("--base", "model"), weights("--seed", 1), weights("--epochs", 4)}) == 4


def test_dev_documents_show_the_gain(run, write):
    records = corpus("spans")
    ran = run("train", "fast", write("a.jsonl", records[:5]), "--dev", write("b.jsonl", records[5:]), "-o", "model")
    before, after = next(line for line in ran.err.splitlines() if line.startswith("spans F1")).split()[4::2]
    assert float(before) < 60 and float(after) == 100


def test_a_document_without_spans_is_a_negative(run, write):
    records = [{"text": "See you next week.", "spans": []}, {"text": "Osmosis moves water.", "spans": [[0, 7]]}]
    assert run("train", "fast", write("corpus.jsonl", records), "-o", "model").status == 0
    extractor = Extractor("model", top_n=None)
    assert [labels(extractor.extract(record["text"])) for record in records] == [[], ["Osmosis"]]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"keyphrases": ["tax law"]}, "0 of 1 terms found"),
        ({"spans": [[1, 16]]}, "corpus.jsonl:1: [1, 16] is 'eural networks '"),
        ({}, "no document has labels"),
    ],
)
def test_bad_labels_stop_before_training(run, write, record, cause):
    ran = run("train", "fast", write("corpus.jsonl", [{"text": "Neural networks learn."} | record]), "-o", "model")
    assert ran.status == 1 and cause in ran.err
    assert not Path("model").exists()


def test_a_missing_extra_gives_the_install_command(run, write, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert 'pip install ".[train]"' in run("train", "fast", write("a.jsonl", corpus("tags")), "-o", "model").err
