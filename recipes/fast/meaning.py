"""Static piece vectors, distilled from a sentence encoder: their sum over a text points where its output does."""

import numpy as np
import regex
import torch
from sentence_transformers import SentenceTransformer
from torch.nn import functional

from keyconcept.arrays import Floats
from keyconcept.models.word_table import SPECIAL_PIECES, Pieces, WordTable
from keyconcept.text.versions import ENGLISH
from keyconcept.training.loop import fast_matrix_products, fit

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
MEANING_WIDTH, SYNTAX_WIDTH = 128, 48
_USEFUL_PIECE = regex.compile(r"(?:##)?[\p{Latin}\p{Greek}\p{N}\p{P}\p{S}]+")


def distil(texts: list[str], *, seed: int) -> WordTable:
    """The table's syntax vectors are the encoder's input embeddings, for the tagger to improve on."""
    encoder = SentenceTransformer(ENCODER, device="cpu")
    vocabulary = encoder.tokenizer.get_vocab()
    usable = (piece for piece in vocabulary if _USEFUL_PIECE.fullmatch(piece) and not regex.fullmatch(r"\[.+\]", piece))
    names = [*SPECIAL_PIECES, *sorted(usable, key=vocabulary.get)]
    inputs = encoder[0].auto_model.get_input_embeddings().weight.detach().numpy()[[vocabulary[name] for name in names]]
    syntax = _principal_components(inputs, SYNTAX_WIDTH)

    whole_words = [name for name in names[len(SPECIAL_PIECES) :] if name.isalpha()]
    texts = whole_words + texts
    encoder.max_seq_length = 128
    with fast_matrix_products():
        outputs = encoder.encode(texts, batch_size=256, convert_to_tensor=True).float().numpy()
    targets = torch.from_numpy(_principal_components(outputs, MEANING_WIDTH))
    return WordTable.quantize(names, _fit_sums(Pieces(names), texts, targets, seed), syntax / syntax.std())


def _principal_components(vectors: Floats, width: int) -> Floats:
    centred = vectors - vectors.mean(axis=0)
    return centred @ np.linalg.eigh(centred.T @ centred)[1][:, : -width - 1 : -1].copy()


def _fit_sums(pieces: Pieces, texts: list[str], targets: torch.Tensor, seed: int) -> Floats:
    rows = [pieces.of_forms(ENGLISH.phrase_forms(text))[0] for text in texts]
    table = torch.nn.EmbeddingBag(len(pieces.names), MEANING_WIDTH, mode="sum")
    # Start from the mean of the short texts that hold a piece, scaled down for frequent pieces.
    start = np.zeros(table.weight.shape, np.float32)
    for text_rows, target in zip(rows, targets.numpy(), strict=True):
        start[text_rows] += target / len(text_rows) ** 2
    frequency = np.bincount(np.concatenate(rows), minlength=len(start)) / sum(map(len, rows))
    table.weight.data = (
        functional.normalize(torch.from_numpy(start)) * torch.tensor(1e-3 / (1e-3 + frequency))[:, None].float()
    )

    def loss(batch: np.ndarray) -> torch.Tensor:
        chosen = [rows[index] for index in batch]
        offsets = torch.tensor(np.cumsum([0, *map(len, chosen[:-1])]))
        sums = table(torch.from_numpy(np.concatenate(chosen)), offsets)
        return 1 - functional.cosine_similarity(sums, targets[batch]).mean()

    random = np.random.default_rng(seed)
    batches = [
        batch for _ in range(8) for batch in np.array_split(random.permutation(len(rows)), len(rows) // 2048 or 1)
    ]
    fit(table, batches, loss, rate=0.006, weight_decay=0.0, label="Word vectors")
    vectors = table.weight.detach().numpy()
    vectors[: len(SPECIAL_PIECES)] = 0
    return vectors
