"""The CRF against enumeration of every path."""

import re
from itertools import pairwise, product

import numpy as np
import pytest
import torch

from keyconcept.models.gacen import crf
from keyconcept.models.tags import tags_of_span

LENGTHS = np.array([5, 1, 3])


def is_legal(path):
    letters = "".join("OSBIE"[tag] for tag in path)
    return not re.sub("O|S|BI*E", "", letters)


def path_scores(emissions, transitions, length):
    paths = [path for path in product(range(5), repeat=length) if is_legal(path)]
    scores = [
        sum(emissions[at, tag] for at, tag in enumerate(path))
        + sum(transitions[pair] for pair in pairwise([0, *path, 0]))
        for path in paths
    ]
    return paths, torch.stack(scores)


@pytest.fixture
def scores():
    generator = torch.Generator().manual_seed(0)
    shapes = (3, 5, 5), (5, 5)
    return [(2 * torch.randn(shape, generator=generator, dtype=torch.float64)).requires_grad_() for shape in shapes]


def test_span_marginals(scores):
    emissions, transitions = (part.detach() for part in scores)
    factors = crf.Lattice.of(emissions.numpy(), transitions.numpy(), LENGTHS).span_factors()
    for row, length in enumerate(LENGTHS):
        paths, totals = path_scores(emissions[row], transitions, length)
        spans = [(start, stop) for start in range(length) for stop in range(start + 1, length + 1)]
        expected = [
            sum(
                p
                for path, p in zip(paths, totals.softmax(0).tolist(), strict=True)
                if list(path[a:b]) == tags_of_span(b - a)
            )
            for a, b in spans
        ]
        assert crf.span_marginals(factors[row], transitions.numpy(), *np.array(spans).T) == pytest.approx(expected)


def test_no_span_crosses_two_sentences(scores):
    emissions, transitions = (part.detach().numpy() for part in scores)
    factors = crf.Lattice.of(emissions, transitions, LENGTHS).span_factors()[np.arange(5) < LENGTHS[:, None]]
    assert not crf.span_marginals(factors, transitions, np.array([4, 3, 4, 5]), np.array([6, 6, 8, 8])).any()


def test_loss_and_gradients_with_partial_labels(scores):
    emissions, transitions = scores
    allowed = np.array([[2, 3, 4, 0, 0], [1, 0, 0, 0, 0], [0, 2, 4, 0, 0]])[..., None] == np.arange(5)
    allowed[0, 3:] = True
    expected = 0
    for row, length in enumerate(LENGTHS):
        paths, totals = path_scores(emissions[row], transitions, length)
        fits = torch.tensor([allowed[row, range(length), path].all() for path in paths])
        expected = expected + totals.logsumexp(0) - totals[fits].logsumexp(0)
    found = crf.negative_log_likelihood(emissions, transitions, LENGTHS, allowed)
    torch.testing.assert_close(
        (found, torch.autograd.grad(found, scores)), (expected, torch.autograd.grad(expected, scores))
    )


def test_extreme_scores_in_a_long_sentence_stay_finite():
    emissions = np.random.default_rng(0).normal(scale=500, size=(1, 5000, 5))
    marginals = crf.Lattice.of(emissions, np.zeros((5, 5)), np.array([5000])).tag_marginals()
    assert marginals.sum(axis=2) == pytest.approx(1)
