"""The table of pieces: each of the encoder's vectors, cut to its main dimensions."""

import numpy as np

from keyconcept.arrays import Floats, unit_rows
from keyconcept.models.unigram_table import UnigramTable, packed
from recipes.multilingual.encoder import EncoderPieces

_MEANING_DIMENSIONS, _SYNTAX_DIMENSIONS = 96, 32
_SAMPLE = 60_000
# A piece this likely counts half (Arora et al. 2017).
_HALVING_PROBABILITY = 3e-4
_SPECIAL_PIECES = 4


def table_of(pieces: EncoderPieces) -> UnigramTable:
    probabilities = np.exp(pieces.log_probabilities.astype(float))
    probabilities[:_SPECIAL_PIECES] = 1e-9
    # Common pieces count for more, though not as much as in running text.
    shares = np.sqrt(probabilities)
    sample = np.random.default_rng(0).choice(len(shares), _SAMPLE, p=shares / shares.sum())
    meaning, spread = _components(pieces.outputs, sample, _MEANING_DIMENSIONS)
    weights = np.linalg.norm(meaning, axis=1) * _HALVING_PROBABILITY / (_HALVING_PROBABILITY + probabilities)
    weights[:_SPECIAL_PIECES] = 0
    syntax, syntax_spread = _components(pieces.inputs, sample, _SYNTAX_DIMENSIONS)
    arrays = {
        "pieces": np.frombuffer("\n".join(name.replace("\n", " ") for name in pieces.names).encode(), np.uint8),
        "costs": np.clip(-10 * pieces.log_probabilities, 1, 255).astype(np.uint8),
        "begins_word": np.array([name.startswith("▁") for name in pieces.names], np.uint8),
        "weights": np.rint(255 * np.minimum(weights / np.quantile(weights, 0.99), 1)).astype(np.uint8),
    }
    arrays["meaning"], arrays["meaning_scale"] = packed(unit_rows(meaning / spread) * _MEANING_DIMENSIONS**0.5)
    arrays["syntax"], arrays["syntax_scale"] = packed(syntax / syntax_spread)
    return UnigramTable(arrays)


def _components(vectors: Floats, sample: np.ndarray, count: int) -> tuple[Floats, Floats]:
    """The principal components, and the deviation of each."""
    mean = vectors[sample].mean(axis=0)
    variances, axes = np.linalg.eigh(np.cov((vectors[sample] - mean).T))
    axes = axes[:, ::-1][:, :count].astype(np.float32)
    return (vectors - mean) @ axes, np.sqrt(variances[::-1][:count]).astype(np.float32)
