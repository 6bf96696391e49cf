"""The contracts between stages, and long documents."""

import numpy as np
import pytest
import torch

from keyconcept import Definition, Document, Extractor, ModelError
from keyconcept.models import catalog
from keyconcept.models.fast.tagger import TaggerShape
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.stages import sections
from keyconcept.stages.detect import Detection
from keyconcept.stages.pipeline import Pipeline
from keyconcept.text.batch import GAP, TokenBatch
from tests.support import EXAMPLE, FIXTURES, StandIn, offsets

TEXT = "The tide of the sea, and the moon."
BODY = 2 * GAP


class Gives:
    """A stage that gives what it is told to."""

    threshold = 0.5

    def __init__(self, value):
        self.detect = self.score = self.define = lambda *_: value


def run(**stages):
    return next(Pipeline(**{"detector": StandIn(["tide", "moon"]), "ranker": StandIn()} | stages).run([Document(TEXT)]))


@pytest.mark.parametrize(
    ("start", "stop", "score", "cause"),
    [
        (BODY, BODY + 2, 1, "'The tide'.* not among"),
        (BODY + 4, BODY + 9, 1, "'sea , and the moon'.* not among"),
        (BODY + 1, BODY + 1, 1, "not among"),
        (500, 501, 1, "not among"),
        (BODY + 1, BODY + 2, np.nan, "finite score"),
    ],
)
def test_a_detector_must_give_phrases_of_the_batch(start, stop, score, cause):
    with pytest.raises(ModelError, match=cause):
        run(detector=Gives(Detection(np.array([start]), np.array([stop]), np.array([score]))))


@pytest.mark.parametrize("scores", [[0.5], [0.5, 1.5], [0.5, np.nan], [[0.5], [0.5]]])
def test_a_ranker_must_score_each_candidate(scores):
    with pytest.raises(ModelError, match="each of 2 candidates a score from 0 to 1"):
        run(ranker=Gives(np.array(scores)))


@pytest.mark.parametrize(
    ("found", "cause"), [([None], "each of 2"), ([None, Definition(0, 3, "Made up")], "must quote")]
)
def test_a_definer_must_quote_the_document(found, cause):
    with pytest.raises(ModelError, match=cause):
        run(definer=Gives(found))


@pytest.mark.parametrize("dilations", [(2,), (3, 1, 4), (1, 4, 4, 3, 3, 2)])
def test_a_tagger_of_another_shape_agrees_with_torch(dilations):
    torch.manual_seed(0)
    table, shape = catalog.load(FIXTURES / "fast-v1-trained").detector.tagger.table, TaggerShape(("a", "b"), dilations)
    network = TaggerNetwork(table, 8, shape)
    torch.nn.init.normal_(network.weights["output"], std=0.3)
    tagger, batch = network.to_tagger(), TokenBatch([Document(EXAMPLE.read_text() * 3), Document(TEXT)])
    with torch.no_grad():
        expected = TaggerNetwork.from_tagger(tagger)(batch.forms, batch.form_id)[1].softmax(dim=1).numpy()
    assert np.abs(tagger.read(batch).tags[:, :, 1].T - expected).max() < 0.03


LONG = "A support vector machine (SVM) is a classifier with a wide margin.\n\n" + "\n\n".join(
    [EXAMPLE.read_text().partition("\n\n")[2], "We trained an SVM on it."] * 7
)


def test_gacen_makes_the_glossary_of_a_long_text():
    result = Extractor("gacen", top_n="auto").extract(LONG)
    found = next(concept for concept in result if concept.key == "support vector machine")
    assert found.definition.text == LONG.partition("\n")[0]


@pytest.mark.parametrize(
    "options", [{}, {"model": "cnn"}, {"language": "nl"}, {"top_n": "auto"}, {"vocabulary": ["SVM"]}]
)
def test_a_document_read_in_parts_keeps_every_mention(monkeypatch, options):
    document, extractor = Document(LONG, title="Hash tables"), Extractor(**{"top_n": 25} | options)
    whole = {concept.key: concept for concept in extractor.extract(document)}
    monkeypatch.setattr(sections, "MOST_TOKENS_AT_ONCE", 1000)
    monkeypatch.setattr(sections, "_PART_TOKENS", 700)
    in_parts = {concept.key: concept for concept in extractor.extract(document)}
    shared = whole.keys() & in_parts.keys()
    assert "hash table" in shared and len(shared) > 0.6 * len(whole)
    for key in shared:
        assert (offsets(in_parts[key]), in_parts[key].in_title) == (offsets(whole[key]), whole[key].in_title)


def test_an_acronym_keeps_its_meaning_in_later_parts(monkeypatch):
    monkeypatch.setattr(sections, "MOST_TOKENS_AT_ONCE", 1000)
    monkeypatch.setattr(sections, "_PART_TOKENS", 700)
    (concept,) = next(Pipeline(StandIn(["SVM"]), StandIn()).run([Document(LONG)]))
    assert (concept.text, len(concept.mentions)) == ("support vector machine", 9)
