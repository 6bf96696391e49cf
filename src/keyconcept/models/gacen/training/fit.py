"""Train the tagger: Adam on the CRF's likelihood, with early stopping on dev."""

import copy
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import torch

from keyconcept.arrays import Bools
from keyconcept.models.gacen.detector import GacenDetector
from keyconcept.models.gacen.guide import Guide
from keyconcept.models.gacen.minibatch import Minibatch, Sentence, padded
from keyconcept.models.gacen.network import GacenNetwork
from keyconcept.models.gacen.pretrained import PretrainedWords
from keyconcept.models.gacen.training.dev import DevScore, DevSet
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.models.gacen.training.settings import Settings
from keyconcept.models.gacen.word_inputs import StaticWords
from keyconcept.models.tags import OUTSIDE
from keyconcept.progress import track
from keyconcept.training.loop import fast_matrix_products, rate_share
from keyconcept.training.workspace import replacing

USUAL_THRESHOLD = 0.4
_USUAL_EPOCHS, _ENCODER_EPOCHS, _MOST_EPOCHS, _FEWEST_STEPS = 10, 4, 100, 200
_MOST_TUNED_WORDS = 20_000
# When an epoch cannot take every sentence: known terms are soon learned, and new ones are not.
_NEW_TERM_WEIGHT = 20
_SORTED_TOGETHER = 50  # minibatches


@dataclass(frozen=True)
class TrainingExample:
    sentence: Sentence
    allowed: Bools
    # It marks a term that the memory knows from no other document.
    has_new_term: bool = False

    @cached_property
    def has_concept(self) -> bool:
        return not self.allowed[:, OUTSIDE].all()


def training_examples(guide: Guide, documents: Sequence[MarkedDocument]) -> list[TrainingExample]:
    """One for each sentence of a body. Nobody marks titles."""
    training_set = []
    for marked in track(documents, "Finding topics and clues", len(documents)):
        guided = guide.prepare(marked.batch, marked.terms)
        allowed = marked.allowed_tags(guided.sentences)
        is_new = np.zeros(len(allowed), bool)
        if guide.memory:
            is_new[marked.start] = guide.memory.lookup(marked.batch.span_hashes(marked.start, marked.stop))[:, 1] < 2
        for start, stop in guided.sentences[guided.sentences[:, 0] >= marked.batch.body_start[0]].tolist():
            tags, has_new_term = allowed[start:stop], bool(is_new[start:stop].any())
            training_set.append(TrainingExample((guided, start, stop), tags, has_new_term))
    return training_set


def new_network(
    settings: Settings, guide: Guide, training_set: Sequence[TrainingExample], encoder: PretrainedWords | None = None
) -> GacenNetwork:
    torch.manual_seed(settings.seed)
    words = encoder or static_words(settings, guide, training_set)
    return GacenNetwork(settings.architecture, words, guide.topic_count + guide.hint_width, settings.dropout)


def static_words(settings: Settings, guide: Guide, training_set: Sequence[TrainingExample]) -> StaticWords:
    sentences = (item.sentence for item in training_set if settings.tune_vectors)
    counts = Counter(form.lower() for guided, start, stop in sentences for form in guided.batch.span_forms(start, stop))
    tuned = [word for word, count in counts.most_common(_MOST_TUNED_WORDS) if count > 1 and word.split() == [word]]
    return StaticWords(guide.finder.embedding, tuned)


def fit(
    network: GacenNetwork,
    guide: Guide,
    training_set: Sequence[TrainingExample],
    settings: Settings,
    dev_set: DevSet | None,
    *,
    checkpoint: Path | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> tuple[GacenDetector, DevScore | None]:
    """The network of the best epoch. Resuming from `checkpoint` gives the same one."""
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    optimizers, epochs = _optimizers(network, settings), settings.epochs or _enough_epochs(training_set, settings)
    is_large = bool(settings.encoder)  # a BiLSTM alone is slower in bfloat16
    if dev_set:
        dev_set.prepare(guide)
    parts: list[torch.nn.Module | torch.optim.Optimizer] = [network, *optimizers]
    state: dict[str, Any] = {"done": 0, "best_epoch": 0, "best": None, "dev_score": None}
    if checkpoint and checkpoint.exists():
        state = torch.load(checkpoint, map_location="cpu", weights_only=True)
        for part, saved in zip(parts, state.pop("parts"), strict=True):
            part.load_state_dict(saved)
    best = state["dev_score"] and DevScore(**state["dev_score"])

    while (epoch := state["done"]) < epochs and epoch - state["best_epoch"] < settings.patience:
        random = np.random.default_rng([settings.seed, epoch])
        torch.manual_seed(random.integers(2**32))
        minibatches = list(_minibatches(training_set, settings, random))
        network.train()
        for step, chosen in enumerate(track(minibatches, f"Epoch {epoch + 1} of {epochs}", len(minibatches))):
            minibatch = Minibatch.of(guide, [item.sentence for item in chosen])
            with fast_matrix_products(is_large):
                loss = network.loss(minibatch, padded(item.allowed for item in chosen), settings.focus) / len(chosen)
            _step(network, loss, optimizers, rate_share((epoch + (step + 0.5) / len(minibatches)) / epochs))
        network.eval()
        with fast_matrix_products(is_large):
            detector = GacenDetector(guide, network, best.threshold if best else USUAL_THRESHOLD)
            dev_score = dev_set and dev_set.evaluate(detector)
        if dev_score:
            say(f"Epoch {epoch + 1} of {epochs}. {dev_score}")
        state["done"] = epoch + 1
        # A network that finds nothing yet has not stopped improving.
        if not dev_score or not best or dev_score.score > best.score or not best.score:
            best = dev_score
            state |= {
                "best_epoch": epoch + 1,
                "best": copy.deepcopy(network.state_dict()),
                "dev_score": best and asdict(best),
            }
        if checkpoint:
            with replacing(checkpoint) as scratch:
                torch.save(state | {"parts": [part.state_dict() for part in parts]}, scratch)
    network.load_state_dict(state["best"])
    return GacenDetector(guide, network.cpu().eval(), best.threshold if best else USUAL_THRESHOLD), best


def _optimizers(network: GacenNetwork, settings: Settings) -> list[torch.optim.Optimizer]:
    ours = [parameter for name, parameter in network.named_parameters() if not name.startswith("words.")]
    optimizers: list[torch.optim.Optimizer] = [torch.optim.Adam(ours, settings.rate, fused=True)]
    if moved := [parameter for parameter in network.words.parameters() if parameter.requires_grad]:
        if isinstance(network.words, PretrainedWords):
            optimizers.append(torch.optim.AdamW(moved, settings.encoder_rate, fused=True))
        else:  # the vectors' entries are ten times the size of the weights
            optimizers.append(torch.optim.SparseAdam(moved, 10 * settings.rate))
    return optimizers


def _step(network: GacenNetwork, loss: torch.Tensor, optimizers: list[torch.optim.Optimizer], share: float) -> None:
    network.zero_grad()
    loss.backward()
    dense = [weight for weight in network.parameters() if weight.grad is not None and not weight.grad.is_sparse]
    torch.nn.utils.clip_grad_norm_(dense, 5.0, foreach=True)
    for optimizer in optimizers:
        optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * share
        optimizer.step()


def _enough_epochs(training_set: Sequence[TrainingExample], settings: Settings) -> int:
    steps = len(list(_minibatches(training_set, settings, np.random.default_rng(0))))
    return min(max(_ENCODER_EPOCHS if settings.encoder else _USUAL_EPOCHS, _FEWEST_STEPS // steps), _MOST_EPOCHS)


def _minibatches(
    training_set: Sequence[TrainingExample], settings: Settings, random: np.random.Generator
) -> Iterator[list[TrainingExample]]:
    """One epoch: a fresh draw of the sentences without a concept, in minibatches of about one length."""
    has_concept = np.array([item.has_concept for item in training_set])
    negatives = random.permutation(np.flatnonzero(~has_concept))[: int(settings.negatives * has_concept.sum())]
    rows = np.append(np.flatnonzero(has_concept), negatives)
    if len(rows) > settings.epoch_sentences:
        weights = np.array([_NEW_TERM_WEIGHT if training_set[row].has_new_term else 1 for row in rows])
        rows = random.choice(rows, settings.epoch_sentences, replace=False, p=weights / weights.sum())
    drawn = random.permutation(rows).tolist()
    size = settings.batch_size
    for begin in range(0, len(drawn), size * _SORTED_TOGETHER):
        ordered = sorted(drawn[begin : begin + size * _SORTED_TOGETHER], key=lambda row: len(training_set[row].allowed))
        for first in random.permutation(range(0, len(ordered), size)):
            yield [training_set[row] for row in ordered[first : first + size]]
