"""Vectors for a whole document and for places in it, as the encoder of an `accurate` model sees them."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch

from keyconcept.arrays import Floats, unit_rows
from keyconcept.models.accurate.network import Network
from keyconcept.models.accurate.pieces import TITLE_PIECES, Pieces, Window, split, window_bounds
from keyconcept.models.accurate.ranker import reproducible_inference
from keyconcept.records import Document, Layout, Range


def document_vector(network: Network, document: Document, most_windows: int = 2) -> Floats:
    """The mean over its first windows, of unit length. Without the updates, which do not teach likeness."""
    title, _, windows = _windows(network, document)
    with reproducible_inference():
        windows_states = network.reader.frozen_states(title, windows[:most_windows])
        for layer in range(network.shape.frozen_layers, network.encoder.layers):
            windows_states = [network.encoder.layer(layer, states) for states in windows_states]
        return unit_rows(torch.cat(windows_states).mean(dim=0, keepdim=True).numpy())[0]


def mention_vectors(network: Network, document: Document, ranges: Sequence[Range]) -> Floats:
    """The mean over each range of the text's characters, with the updates. The whole text is read."""
    title, body, windows = _windows(network, document)
    with reproducible_inference():
        states = network.reader(title, windows)[len(title.ids) :].numpy()
    start, stop = body.covering(*np.array(ranges, np.int64).reshape(-1, 2).T)
    means = [states[first:last].sum(axis=0) / max(last - first, 1) for first, last in zip(start, stop, strict=True)]
    return np.array(means, np.float32).reshape(-1, network.encoder.width)


def _windows(network: Network, document: Document) -> tuple[Window, Pieces, list[Window]]:
    tokenizer = network.encoder.tokenizer
    title = split(tokenizer, document.title, Layout(), (0, len(document.title)), is_title=True)
    body = split(tokenizer, document.text, document.layout, (0, len(document.text)))
    return title.window(0, TITLE_PIECES), body, [body.window(*bounds) for bounds in pairwise(window_bounds(body))]
