"""A document's vector, as the encoder of an `accurate` model sees it."""

from itertools import pairwise

import torch

from keyconcept.arrays import Floats, unit_rows
from keyconcept.models.accurate.network import Network
from keyconcept.models.accurate.pieces import TITLE_PIECES, split, window_bounds
from keyconcept.models.accurate.ranker import reproducible_inference
from keyconcept.records import Document, Layout


def document_vector(network: Network, document: Document, most_windows: int = 2) -> Floats:
    """The mean over its first windows, of unit length. Without the updates, which do not teach likeness."""
    tokenizer = network.encoder.tokenizer
    title = split(tokenizer, document.title, Layout(), (0, len(document.title)), is_title=True).window(0, TITLE_PIECES)
    body = split(tokenizer, document.text, document.layout, (0, len(document.text)))
    windows = [body.window(*bounds) for bounds in pairwise(window_bounds(body))]
    with reproducible_inference():
        windows_states = network.reader.frozen_states(title, windows[:most_windows])
        for layer in range(network.shape.frozen_layers, network.encoder.layers):
            windows_states = [network.encoder.layer(layer, states) for states in windows_states]
        return unit_rows(torch.cat(windows_states).mean(dim=0, keepdim=True).numpy())[0]
