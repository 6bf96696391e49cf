"""The parts of the GACEN study that its conclusions rest on."""

import numpy as np
import pytest

from benchmarks.gacen import copy_rnn, synonyms, synthetic
from benchmarks.gacen.intervals import difference
from keyconcept import Document
from keyconcept.models import embedding
from keyconcept.models.gacen.architecture import Architecture
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.readers.examples import Example
from keyconcept.text.batch import TokenBatch
from keyconcept.text.clues.paraphrases import english_paraphrases
from keyconcept.text.versions import ENGLISH
from tests.test_train_gacen import LESSONS, NEW_TEXT


def test_the_topic_alone_can_guide_the_tagger():
    """When a run leaves chance behind depends on its seed, and on the processor's rounding."""
    network = Architecture(32, position_attention=False)
    assert any(synthetic.accuracy(synthetic.by_topic, network, seed, epochs=25) > 0.8 for seed in range(3))


def test_a_held_out_pair_leaves_no_form_of_its_word_in_training():
    pair = synonyms.pairs()[0]
    kept = synonyms.without(english_paraphrases(), pair.new_stems)
    phrases = [phrase for group in kept.groups for phrase in group]
    assert "|discussed|" in pair.sentence and "talk about" in phrases
    assert not any("discuss" in phrase for phrase in phrases)


def test_an_interval_holds_zero_only_for_systems_that_are_alike():
    random = np.random.default_rng(0)

    def system(recall):
        return [{"test": {"set": [(hits, 10, 10) for hits in random.binomial(10, recall, 200)]}} for _ in range(3)]

    _, low, high = difference(system(0.5), system(0.5), "set")
    assert low < 0 < high
    gain, low, high = difference(system(0.6), system(0.5), "set")
    assert 0 < low < gain < high and gain == pytest.approx(10, abs=3)


def test_copy_rnn_copies_a_word_that_it_cannot_write():
    examples = (Example(Document(each["text"]), spans=tuple(map(tuple, each["spans"]))) for each in LESSONS)
    detector = copy_rnn.train([MarkedDocument.of(each, ENGLISH) for each in examples], embedding.bundled(), epochs=40)
    batch = TokenBatch([Document(NEW_TEXT)])
    found = detector.detect(batch)
    best = found.score.argmax()
    assert "meteor" not in detector.network.rows
    assert batch.written(found.start[best], found.stop[best]) == "meteor" and found.score.sum() <= 1
