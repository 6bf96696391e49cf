"""A book's index and a collection agree on which concepts are one."""

from pathlib import Path

import pytest

from keyconcept import Concept, Result
from keyconcept.corpus.gathering import gather
from tests.collection import state


def result(*names):
    concepts = tuple(Concept(text=label, key=label.lower(), score=1, aliases=tuple(rest)) for label, *rest in names)
    return Result(id="", title="", language="en", text="", concepts=concepts)


def labels(results):
    return [headword.label for headword in gather(results).headwords]


SPELLED_OUT, BARE = result(("machine learning", "ML")), result(("ML",))


def test_an_acronym_joins_its_only_long_form():
    assert labels([BARE, SPELLED_OUT]) == ["machine learning"]
    assert "ML" in labels([BARE, SPELLED_OUT, result(("maximum likelihood", "ML"))])


@pytest.mark.parametrize(("spelled_out", "expected"), [(2, ["machine learning", "ML"]), (3, ["machine learning"])])
def test_in_a_large_corpus_two_letters_need_an_established_long_form(spelled_out, expected):
    assert labels([BARE, *[SPELLED_OUT] * spelled_out, *[result()] * 200]) == expected


def test_the_index_and_the_collection_agree(run, write):
    write("notes/a.md", "Machine learning (ML) fits a model to data. Machine learning needs data.")
    write("notes/b.md", "# ML\nML is used in medicine. Hospitals rely on ML.")
    write("notes/c.md", "Tidal power")
    run("index", "notes", "--db", "a.db")
    assert "ML" not in [concept.text for concept in state(Path("a.db"))["concepts"]]
    assert "- ML, *see* machine learning" in run("extract", "notes", "--format", "index").out.replace("Mach", "mach")
