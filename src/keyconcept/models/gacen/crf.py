"""A linear-chain CRF over S, B, I, E and O that allows legal transitions only (section 4.4).

A sentence stands between two O tags. Padding is more O tags, which every path shares, so it changes no probability.
"""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from keyconcept.arrays import Bools, Floats, Ints, reduce_ranges
from keyconcept.models.tags import BEGIN, END, INSIDE, OUTSIDE, SINGLE, TAG_COUNT

_LEAVES_OPEN = np.isin(np.arange(TAG_COUNT), (BEGIN, INSIDE))
_CONTINUES = np.isin(np.arange(TAG_COUNT), (INSIDE, END))
LEGAL = _LEAVES_OPEN[:, None] == _CONTINUES
_ONLY_OUTSIDE = np.arange(TAG_COUNT) == OUTSIDE
_LOWEST_LOG = -60


@dataclass(frozen=True)
class Lattice:
    """The forward-backward pass, rescaled at each step. Arrays are position × sentence × tag."""

    steps: Floats  # the transitions' weights
    weights: Floats  # the emissions' weights, divided by the step's scale
    forward: Floats
    backward: Floats
    log_total: Floats  # for each sentence, up to a constant that `allowed` does not change

    @classmethod
    def of(cls, emissions: Floats, transitions: Floats, lengths: Ints, allowed: Bools | bool = True) -> "Lattice":
        """Over the paths that keep to the `allowed` tags. Inputs are sentence × position × tag."""
        logs = np.maximum(emissions.astype(np.float64) - emissions.max(axis=2, keepdims=True), _LOWEST_LOG)
        weights = np.pad((np.exp(logs) * allowed).swapaxes(0, 1), ((0, 1), (0, 0), (0, 0)))
        weights[np.arange(len(weights))[:, None] >= lengths] = _ONLY_OUTSIDE
        steps = np.exp(transitions.astype(np.float64)) * LEGAL
        forward, backward, scale = np.empty_like(weights), np.ones_like(weights), np.empty((*weights.shape[:2], 1))
        for position, weight in enumerate(weights):
            reached = (forward[position - 1] @ steps if position else steps[OUTSIDE]) * weight
            scale[position] = reached.sum(axis=1, keepdims=True)
            forward[position] = reached / scale[position]
        weights /= scale
        for position in range(len(weights) - 1, 0, -1):
            backward[position - 1] = (weights[position] * backward[position]) @ steps.T
        return cls(steps, weights, forward, backward, np.log(scale).sum(axis=(0, 2)))

    def tag_marginals(self) -> Floats:
        """Sentence × position × tag."""
        return (self.forward * self.backward)[:-1].swapaxes(0, 1)

    def transition_counts(self) -> Floats:
        after = self.weights * self.backward
        pairs = self.forward[:-1].reshape(-1, TAG_COUNT).T @ after[1:].reshape(-1, TAG_COUNT)
        pairs[OUTSIDE] += after[0].sum(axis=0)
        return pairs * self.steps

    def span_factors(self) -> Floats:
        """Sentence × position × tag: what `span_marginals` multiplies."""
        factors = self.forward * self.backward
        factors[..., BEGIN] = self.forward[..., BEGIN]
        factors[..., INSIDE] = self.weights[..., INSIDE]
        factors[..., END] = self.weights[..., END] * self.backward[..., END]
        factors[0, :, INSIDE] = factors[0, :, END] = 0  # so that no span runs on from the sentence before
        return factors[:-1].swapaxes(0, 1)


def span_marginals(factors: Floats, transitions: Floats, start: Ints, stop: Ints) -> Floats:
    """The probability that each span is exactly one concept, from the factors of a run of tokens."""
    steps, length = np.exp(transitions.astype(np.float64)), stop - start
    through = steps[BEGIN, INSIDE] * steps[INSIDE, INSIDE] ** (length - 3) * steps[INSIDE, END]
    probability = factors[start, BEGIN] * factors[stop - 1, END] * np.where(length == 2, steps[BEGIN, END], through)
    long = np.flatnonzero(length > 2)
    probability[long] *= reduce_ranges(np.multiply, factors[:, INSIDE], start[long] + 1, stop[long] - 1)
    return np.where(length == 1, factors[start, SINGLE], probability)


def negative_log_likelihood(emissions: Tensor, transitions: nn.Parameter, lengths: Ints, allowed: Bools) -> Tensor:
    """Of all paths through the `allowed` tags, summed over the sentences. An unlabelled token allows every tag.

    The gradient is a difference of marginals, and NumPy's loop finds those several times faster than autograd's.
    """
    scores, steps = (part.detach().cpu().numpy() for part in (emissions, transitions))
    every, gold = Lattice.of(scores, steps, lengths), Lattice.of(scores, steps, lengths, allowed)
    by_tag = torch.from_numpy(every.tag_marginals() - gold.tag_marginals()).to(emissions)
    by_step = torch.from_numpy(every.transition_counts() - gold.transition_counts()).to(emissions)
    slope = (emissions * by_tag).sum() + (transitions * by_step).sum()
    return slope - slope.detach() + float((every.log_total - gold.log_total).sum())
