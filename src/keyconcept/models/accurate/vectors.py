"""A document's vector, as the encoder of an `accurate` model sees it."""

from itertools import pairwise

import numpy as np

from keyconcept.arrays import Floats, unit_rows
from keyconcept.models.accurate.encoder import Encoder
from keyconcept.models.accurate.pieces import TITLE_PIECES, split, window_bounds
from keyconcept.records import Document, Layout

_MOST_WINDOWS = 2


def document_vector(encoder: Encoder, document: Document) -> Floats:
    """The mean over its first windows, of unit length. Without the updates, which do not teach likeness."""
    tokenizer = encoder.tokenizer
    title = split(tokenizer, document.title, Layout(), (0, len(document.title)), is_title=True).window(0, TITLE_PIECES)
    body = split(tokenizer, document.text, document.layout, (0, len(document.text)))
    windows = [body.window(*bounds) for bounds in pairwise(window_bounds(body)[: _MOST_WINDOWS + 1])]
    states = np.concatenate([encoder.read(title, window, encoder.layers) for window in windows])
    return unit_rows(states.mean(axis=0, keepdims=True))[0]
