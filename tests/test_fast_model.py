"""The NumPy code against independent implementations."""

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from keyconcept import Document
from keyconcept.models import catalog
from keyconcept.models.exact import round_to_grid, stored_weights
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.models.tags import BEGIN, END, INSIDE, SINGLE
from keyconcept.text.batch import TokenBatch
from keyconcept.text.phrase_tables import PhraseCounts, PhraseSet
from tests.support import EXAMPLE

TAGGER = catalog.load("fast").detector.tagger
DOCUMENTS = [Document(EXAMPLE.read_text(), title="Hash tables"), Document(""), Document("Tidal power")]


def test_numpy_agrees_with_torch():
    batch = TokenBatch(DOCUMENTS)
    with torch.no_grad():
        expected = [
            logits.softmax(dim=1).numpy() for logits in TaggerNetwork.from_tagger(TAGGER)(batch.forms, batch.form_id)
        ]
    reading = TAGGER.read(batch)
    ours = [*reading.tags.transpose(2, 1, 0), reading.word_class, reading.entity_kind]
    for mine, theirs in zip(ours, expected, strict=True):
        assert np.abs(mine - theirs).max() < 0.04


def test_windows_leave_no_seams(monkeypatch):
    whole = TAGGER.read(TokenBatch(DOCUMENTS)).tags
    monkeypatch.setattr("keyconcept.models.fast.convolution._WINDOW", 97)
    monkeypatch.setattr("keyconcept.models.fast.convolution._TOKENS_PER_PASS", 40)
    assert np.array_equal(TAGGER.read(TokenBatch(DOCUMENTS)).tags, whole)


def test_a_span_probability_is_the_product_of_its_tags():
    batch = TokenBatch(DOCUMENTS)
    reading, (start, stop, _) = TAGGER.read(batch), batch.phrases
    probabilities = reading.span_probabilities(start, stop)
    assert probabilities.shape == (len(start), len(reading.heads))
    for row, (first, last) in enumerate(zip(start, stop, strict=True)):
        tags = [SINGLE] if last - first == 1 else [BEGIN, *[INSIDE] * (last - first - 2), END]
        assert probabilities[row] == pytest.approx(
            reading.tags[tags, range(first, last)].prod(axis=0), rel=1e-4, abs=1e-20
        )


def test_products_on_the_grid_are_exact():
    random = np.random.default_rng(0)
    inputs = round_to_grid(random.normal(size=(50, 384)).astype(np.float32))
    weights = stored_weights(random.normal(scale=0.2, size=(384, 128)))
    assert np.array_equal(inputs @ weights.astype(np.float32), inputs.astype(float) @ weights.astype(float))


def test_pieces_agree_with_the_reference_wordpiece():
    pieces = TAGGER.table.pieces
    reference = Tokenizer(models.WordPiece({name: row for row, name in enumerate(pieces.names)}, unk_token="[UNK]"))
    reference.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    for form in [*TokenBatch(DOCUMENTS).forms, "C++", "H5N1", "phosphofructokinase"]:
        if form.strip():
            assert list(pieces.split(form)) == reference.encode(form.lower()).ids


def test_phrase_tables():
    inside, outside = np.random.default_rng(0).integers(2**64, size=(2, 5000), dtype=np.uint64)
    known = PhraseSet.of(inside)
    assert known.contains(inside).all() and known.contains(outside).mean() < 0.02
    counts = PhraseCounts.of(inside[:2], np.array([[1], [70_000]])).plus(inside[:1], np.array([[2]]))
    assert counts.lookup(inside[:3]).tolist() == [[3], [70_000], [0]]
