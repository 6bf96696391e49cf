import pytest
from nltk.stem import PorterStemmer

from keyconcept.evaluation import porter
from keyconcept.evaluation.metrics import Counts, ranked_counts, stems
from keyconcept.models import catalog
from keyconcept.readers.examples import Example
from keyconcept.records import Document

GOLD = [
    {"text": "Plate tectonics.", "spans": [[0, 15]], "concepts": ["plate tectonic", "subduction"]},
    {"text": "Tidal power.", "spans": [[0, 5]], "concepts": ["Tidal powers"]},
    {"text": "", "spans": [], "concepts": ["osmosis"]},
]


def test_counts_add_up_and_survive_zeros():
    total = Counts(1, 2, 4) + Counts(2, 2, 2)
    assert (total.precision, total.recall, total.f1) == (0.75, 0.5, 0.6)
    assert (Counts().precision, Counts().recall, Counts().f1) == (0, 0, 0)


def test_stems_equal_those_of_nltk():
    words, theirs = catalog.load("fast").detector.tagger.table.pieces.names, PorterStemmer()
    assert len(words) > 10_000
    assert [word for word in words if porter.stem(word) != theirs.stem(word, to_lowercase=False)] == []


def test_phrases_compare_as_distinct_stems():
    assert stems(["Peer-to-peer Networks", "peer to peer networking", "?"]) == ["peer to peer network"]
    example = Example(Document(""), ("tide", "moon"))
    assert ranked_counts(["tides", "tide", "sun", "moon"], example, 2) == Counts(1, 2, 2)


def test_gold_given_as_stems_is_not_stemmed_again():
    assert ranked_counts(["universities"], Example(Document(""), ("univers",), stemmed=True), 1).hits == 1


def test_every_measure(run, write):
    train = write("train.jsonl", [{"text": "", "concepts": ["tidal power"]}])
    (figures,) = run("evaluate", write("gold.jsonl", GOLD), "--unseen", train, "--format", "json", "-k", 5).records
    expected = {
        "top 5": (100, 50, 200 / 3),
        "set": (100, 50, 200 / 3),
        "spans": (50, 50, 50),
        "unseen": (100, 100 / 3, 50),
    }
    assert {name: tuple(row.values()) for name, row in figures.items()} == {
        name: pytest.approx(row) for name, row in expected.items()
    }
    assert run("evaluate", "gold.jsonl").out.splitlines()[1].split() == ["top", "10", "100.0", "50.0", "66.7"]


@pytest.mark.parametrize(
    ("records", "cause"), [([{"text": "Tides."}], "gold.jsonl:1: no labels"), ([], "no documents")]
)
def test_gold_without_labels(run, write, records, cause):
    ran = run("evaluate", write("gold.jsonl", records))
    assert ran.status == 1 and cause in ran.err


def test_unlabelled_documents_are_left_out(run, write):
    ran = run("evaluate", write("gold.jsonl", [*GOLD, {"text": "Solar wind."}]), "--format", "json")
    assert ran.records[0]["top 10"]["precision"] == 100 and "left out, first " in ran.err
