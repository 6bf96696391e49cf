import math
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

import keyconcept
from keyconcept import Document, Extractor, InputError
from keyconcept.models.catalog import KINDS
from tests.support import EXAMPLE, find, labels, offsets

WORDS = EXAMPLE.read_text().split()
PIECES = [*WORDS, "\n", "\n\n", "-\n", "(", ")", "(DHT)", "İ", "'s", "\u00ad", "\ud800", "😀", "光", "\r\n", "\t"]
TEXTS = st.text() | st.builds(str.join, st.sampled_from([" ", ""]), st.lists(st.sampled_from(PIECES), max_size=80))
DOCUMENTS = st.builds(Document, TEXTS, title=st.sampled_from(["", "Hash tables"]) | st.text(max_size=20))


# The bundled `accurate` would fetch its encoder. Its own tests use a tiny one.
@pytest.fixture(scope="module", params=[kind for kind in KINDS if kind != "accurate"])
def model(request):
    return request.param


def test_the_example_gets_its_concepts():
    (document,) = keyconcept.read(EXAMPLE)
    result = Extractor().extract(document)
    assert {"hash table", "linear probing", "hash function", "distributed hash table"} <= set(labels(result))


@given(document=DOCUMENTS, top_n=st.sampled_from([5, None]))
def test_any_text_gives_a_sound_result(model, document, top_n):
    result = Extractor(model, top_n=top_n).extract(document)
    scores = [concept.score for concept in result]
    assert scores == sorted(scores, reverse=True)
    for concept in result:
        assert math.isfinite(concept.score) and 0 <= concept.score <= 1
        assert concept.text.strip() and (concept.mentions or concept.in_title)
        assert all(mention.text == document.text[mention.start : mention.end] for mention in concept.mentions)
    if top_n is None:
        spans = sorted(span for concept in result for span in offsets(concept))
        assert all(left[1] <= right[0] for left, right in pairwise(spans))


@given(documents=st.lists(DOCUMENTS, max_size=6))
def test_batch_and_loop_agree_exactly(model, documents):
    extractor = Extractor(model)
    assert list(extractor.extract_many(documents)) == [extractor.extract(document) for document in documents]


def test_threads_and_pickles_agree(model):
    texts = [" ".join(WORDS[start:]) for start in range(0, 300, 10)]
    extractor = Extractor(model, exclude=["bucket"])
    expected = list(extractor.extract_many(texts))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(extractor.extract, texts)) == expected
    assert list(pickle.loads(pickle.dumps(extractor)).extract_many(texts)) == expected
    assert pickle.loads(pickle.dumps(expected)) == expected


def test_extract_many_is_lazy_and_keeps_order():
    endless = (Document("Osmosis moves water. " * 50, id=str(number)) for number in count())
    assert [result.id for result in islice(Extractor().extract_many(endless), 300)] == list(map(str, range(300)))


def test_a_document_past_the_limit_costs_no_earlier_result():
    results = Extractor(max_chars=20).extract_many(["Plate tectonics.", Document("x" * 21, id="long")])
    assert labels(next(results)) == ["Plate tectonics"]
    with pytest.raises(InputError, match="long: 21 characters is over the limit of 20"):
        next(results)


def test_a_shorter_list_is_the_start_of_a_longer_one():
    text = " ".join(WORDS)
    assert keyconcept.extract(text, top_n=3).concepts == keyconcept.extract(text, top_n=20)[:3]


def test_a_concept_only_in_the_title():
    (concept,) = keyconcept.extract("It is so.", title="Plate tectonics")
    assert (concept.text, concept.in_title, concept.mentions) == ("Plate tectonics", True, ())


def test_part_of_a_better_tag_needs_mentions_of_its_own():
    terms = ["Census Bureau", "Bureau"]
    assert labels(find("The Census Bureau counts. Ask the Census Bureau.", terms)) == ["Census Bureau"]
    assert set(labels(find("The Census Bureau counts. Ask the Census Bureau or a bureau.", terms))) == set(terms)


@pytest.mark.parametrize("term", ["svm", "Support Vector Machines"])
def test_excluding_either_form_excludes_the_concept(term):
    assert labels(find("A support vector machine (SVM) fits.", ["SVM"], exclude=[term])) == []


def test_excluding_ignores_letter_case():
    assert labels(find("AIDS and stars", ["AIDS", "star"], exclude=["aids", "STARS"])) == []


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: Extractor(top_n=0), ValueError),
        (lambda: Extractor(exclude="one phrase"), TypeError),
        (lambda: Extractor().extract_many("one text"), TypeError),
        (lambda: Extractor(exclude=[1]), TypeError),
        (lambda: Extractor(top_n=2.5), TypeError),
        (lambda: Extractor(ranker="other"), ValueError),
        (lambda: keyconcept.extract(b"bytes"), TypeError),
    ],
)
def test_wrong_arguments(call, error):
    with pytest.raises(error):
        call()


def test_extraction_imports_nothing_heavy(model):
    script = f"import sys, keyconcept.cli; keyconcept.Extractor({model!r}).extract('Tidal power'); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "numpy" in loaded
    assert loaded & {"torch", "transformers", "gensim", "scipy"} == ({"torch"} if model == "gacen" else set())
