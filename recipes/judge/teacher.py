"""The teacher: a pretrained multilingual transformer, tuned on the labelled sentences."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from keyconcept.arrays import Floats, Ints
from keyconcept.models.books.judge import INLINE_FORM, OUTPUTS
from keyconcept.progress import track
from keyconcept.text.codes import UNSPACED_LANGUAGES
from keyconcept.text.tokens import BREAK
from keyconcept.training.loop import fit
from recipes.judge.sentences import Window
from recipes.judge.student import masked_loss
from recipes.multilingual.encoder import ENCODER

_LAYERS, _FROZEN_LAYERS = 8, 2
_WORDS_BEFORE, _WORDS_AFTER, _MOST_PIECES = 26, 30, 112
_SENTENCES_A_STEP = 16
_SHOWN_AS = {BREAK: "¶", INLINE_FORM: "x"}


class Teacher(nn.Module):
    def __init__(self, encoder: str = ENCODER) -> None:
        from transformers import AutoModel, AutoTokenizer

        super().__init__()
        self._tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.encoder = AutoModel.from_pretrained(encoder, add_pooling_layer=False)
        self.encoder.encoder.layer = self.encoder.encoder.layer[:_LAYERS]
        for part in (self.encoder.embeddings, *self.encoder.encoder.layer[:_FROZEN_LAYERS]):
            part.requires_grad_(False)
        self.output = nn.Linear(2 * self.encoder.config.hidden_size, len(OUTPUTS))

    def pieces(self, windows: Sequence[Window]) -> list[tuple[list[int], int, int]]:
        """For each, its pieces, and the range of its phrase among them."""
        parts = self._tokenizer([part for window in windows for part in _parts(window)], add_special_tokens=False)
        ids, framed = parts["input_ids"], []
        opening, closing = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        for before, phrase, after, sequel in zip(ids[::4], ids[1::4], ids[2::4], ids[3::4], strict=True):
            before, phrase = [opening, *before[-_MOST_PIECES // 3 :]], phrase[: _MOST_PIECES // 4]
            row = [*before, *phrase, *after, closing, *sequel][:_MOST_PIECES]
            framed.append((row, len(before), len(before) + len(phrase)))
        return framed

    def forward(self, rows: Sequence[tuple[list[int], int, int]]) -> Tensor:
        ids = nn.utils.rnn.pad_sequence([torch.tensor(row) for row, _, _ in rows], True, self._tokenizer.pad_token_id)
        places, is_piece = torch.arange(ids.shape[1]), ids != self._tokenizer.pad_token_id
        in_phrase = torch.stack([(start <= places) & (places < stop) for _, start, stop in rows])
        states = self.encoder(input_ids=ids, attention_mask=is_piece).last_hidden_state
        means = [(states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True) for mask in (in_phrase, is_piece)]
        return self.output(torch.cat(means, dim=1))


def _parts(window: Window) -> list[str]:
    first, start, stop, last, sequel = window.places
    is_unspaced = window.language in UNSPACED_LANGUAGES
    spans = [(max(first, start - _WORDS_BEFORE), start), (start, stop), (stop, min(last, stop + _WORDS_AFTER))]
    before, phrase, after, following = (
        ("" if is_unspaced else " ").join(_SHOWN_AS.get(form, form) for form in window.forms[slice(*span)])
        for span in [*spans, (last, sequel)]
    )
    return [before, f"【{phrase}】", after, following]


def fit_teacher(windows: Sequence[Window], targets: Floats, epochs: int, encoder: str = ENCODER) -> dict[str, Tensor]:
    """Gives the weights that it changed."""
    torch.manual_seed(0)
    teacher, random = Teacher(encoder), np.random.default_rng(0)
    rows = teacher.pieces(windows)
    lengths, steps = np.array([len(row) for row, _, _ in rows]), []
    for _ in range(epochs):
        alike = _in_steps(np.argsort(lengths + 6 * random.random(len(rows))), _SENTENCES_A_STEP)
        steps += [alike[step] for step in random.permutation(len(alike))]

    def loss(drawn: Ints) -> Tensor:
        return masked_loss(teacher([rows[row] for row in drawn]), torch.from_numpy(targets[drawn]))

    fit(teacher, steps, loss, rate=1.2e-4, weight_decay=0.01, label="Teaching the teacher")
    return {name: weight.detach() for name, weight in teacher.named_parameters() if weight.requires_grad}


def teachers_verdicts(weights: dict[str, Tensor], windows: Sequence[Window], encoder: str = ENCODER) -> Floats:
    teacher = Teacher(encoder).eval()
    teacher.load_state_dict(weights, strict=False)
    teacher = torch.ao.quantization.quantize_dynamic(teacher, {nn.Linear}, inplace=True)  # twice as fast
    rows, verdicts = teacher.pieces(windows), np.zeros((len(windows), len(OUTPUTS)), np.float32)
    with torch.inference_mode():
        for step in track(_in_steps(np.argsort([len(row) for row, _, _ in rows]), 32), "Judging"):
            verdicts[step] = teacher([rows[row] for row in step]).sigmoid().numpy()
    return verdicts


def _in_steps(order: Ints, size: int) -> list[Ints]:
    return np.split(order, range(size, len(order), size))
