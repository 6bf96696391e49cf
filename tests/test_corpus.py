"""A book's index and a collection agree on which concepts are one."""

from pathlib import Path

import pytest

import keyconcept
from keyconcept import Document
from tests.collection import state

SPELLED_OUT = Document("Machine learning (ML) fits a model to data.")
BARE = Document("ML is used in medicine. Hospitals rely on ML.")


def labels(documents):
    names = [entry.name.lower() for entry in keyconcept.entries(documents, top_n=None)]
    return [name for name in names if name in ("machine learning", "ml")]


def test_an_acronym_joins_its_only_long_form():
    assert labels([BARE, SPELLED_OUT]) == ["machine learning"]
    assert "ml" in labels([BARE, SPELLED_OUT, Document("We fit it by maximum likelihood (ML).")])


@pytest.mark.parametrize(("spelled_out", "expected"), [(2, ["machine learning", "ml"]), (3, ["machine learning"])])
def test_in_a_large_corpus_two_letters_need_an_established_long_form(spelled_out, expected):
    assert labels([BARE, *[SPELLED_OUT] * spelled_out, *[Document("")] * 200]) == expected


def test_the_index_and_the_collection_agree(run, write):
    write("notes/a.md", "Machine learning (ML) fits a model to data. Machine learning needs data.")
    write("notes/b.md", "# ML\nML is used in medicine. Hospitals rely on ML.")
    write("notes/c.md", "Tidal power")
    run("index", "notes", "--db", "a.db")
    assert "ML" not in [concept.text for concept in state(Path("a.db"))["concepts"]]
    assert "- ML, *see* machine learning" in run("extract", "notes", "--format", "index").out.replace("Mach", "mach")
