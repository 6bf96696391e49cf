import networkx
import numpy as np
import pytest
from gensim.models import LdaModel

from keyconcept import Document, Extractor
from keyconcept.models.gacen.topics import TopicPrior, Topics
from keyconcept.stages import graph
from keyconcept.stages.pipeline import Pipeline
from keyconcept.text.versions import ENGLISH
from tests.support import EXAMPLE, StandIn, labels

NAMES = ("textrank", "topicalrank", "positionrank")


def ranked(text, prior):
    return labels(
        next(Pipeline(StandIn(["moon", "tide", "cell"]), graph.GraphRanker(prior, 0.5)).run([Document(text)]))
    )


def test_pagerank_agrees_with_networkx():
    random = np.random.default_rng(0)
    left, right = random.integers(0, 4, 12), random.integers(4, 9, 12)
    prior, links = random.random(10), networkx.MultiGraph(zip(left.tolist(), right.tolist(), strict=True))
    links.add_nodes_from(range(10))
    expected = networkx.pagerank(links, personalization=dict(enumerate(prior)), tol=1e-10, max_iter=500)
    found = graph.pagerank(np.append(left, right), np.append(right, left), prior)
    assert found == pytest.approx([expected[node] for node in range(10)], abs=1e-3)


def test_each_prior_favours_its_own_word():
    far = " and so on," * 5
    assert ranked(f"moon, tide.{far} cell, tide.", graph.even_prior)[0] == "tide"
    assert ranked(f"moon.{far} tide.{far} tide.{far} cell.", graph.position_prior)[0] == "moon"
    weights = {"moon": [0, -9], "tide": [0, -9], "cell": [-9, 0]}
    words = sorted(weights, key=ENGLISH.phrase_hash)
    topics = Topics(
        np.array(list(map(ENGLISH.phrase_hash, words)), np.uint64), np.array([weights[word] for word in words])
    )
    assert ranked(f"moon.{far} tide.{far} cell.", TopicPrior(topics))[0] == "cell"


def test_topic_inference_agrees_with_gensim():
    corpus = [[(0, 9), (1, 7)], [(2, 8), (3, 9)]] * 20
    lda = LdaModel(corpus, 2, passes=5, random_state=0, gamma_threshold=1e-8)
    topics = Topics(np.arange(4, dtype=np.uint64), lda.state.get_Elogbeta().T)
    expected = lda.inference([[(0, 5), (2, 2)]])[0][0]
    assert topics.of_document(np.array([0] * 5 + [2, 2, 77], np.uint64)) == pytest.approx(
        expected / expected.sum(), 1e-3
    )


@pytest.mark.parametrize("name", NAMES)
def test_a_ranking_does_not_depend_on_the_batch(name):
    texts, extractor = ["", *EXAMPLE.read_text().split("\n\n"), "Osmosis."], Extractor(ranker=name)
    assert list(extractor.extract_many(texts)) == list(map(extractor.extract, texts))


def test_the_command_gives_three_different_rankings(run):
    results = [run("extract", EXAMPLE, "--ranker", name, "--format", "jsonl").records[0]["concepts"] for name in NAMES]
    assert all(len(concepts) == 10 and concepts[0]["score"] == 1 for concepts in results)
    assert len({str(concepts) for concepts in results}) == 3
