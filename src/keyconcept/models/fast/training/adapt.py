"""Adapt a `fast` model to a field: its tagger, its phrase counts, its ranker and its threshold."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from keyconcept.arrays import Arrays, expand
from keyconcept.evaluation.metrics import Counts, set_counts, span_counts
from keyconcept.models.fast.detector import FastDetector
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.models.fast.model import FastModel
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.models.fast.training.ranking import Corpus, RankingSet, train_ranker
from keyconcept.models.fast.training.tagging import TrainingExample, train_tagger
from keyconcept.models.tags import OUTSIDE
from keyconcept.readers.examples import Example
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.select import AllAccepted
from keyconcept.text.batch import TokenBatch
from keyconcept.training.grades import Graded
from keyconcept.training.labels import IGNORED, concept_spans, in_batches, label_counts, phrase_spans, span_tags

_FEWEST_FOR_FOLDS = 6
_THRESHOLDS = (0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6)
_DEFAULT_THRESHOLD = 0.3
_THRESHOLD_CHARS = 500_000
_LIKELY_CONCEPT = 0.5
_STEP_TOKENS = 1024
_USUAL_EPOCHS = 6
_FEWEST_STEPS, _MOST_RANKER_STEPS = 60, 600


@dataclass(frozen=True)
class Settings:
    epochs: int | None = None
    seed: int = 0
    # A term list is never complete, so a likely concept that it lacks is no counter-example.
    labels_are_partial: bool = False


def adapt(base: FastModel, examples: Sequence[Example], dev: Sequence[Example], settings: Settings) -> FastModel:
    """The ranker must see the tagger as it does on new text, so each half is read by a tagger taught the other."""
    model, folds = _learn(base, examples, settings), []
    if len(examples) >= _FEWEST_FOR_FOLDS:
        halves = examples[::2], examples[1::2]
        folds = [(_learn(base, taught, settings), unseen) for taught, unseen in (halves, halves[::-1])]
    # With too few for that, it is at least kept from the phrase counts, which would give every label away.
    ranked = folds or [(_with_ranker(model, lexicon=base.ranker.lexicon), examples)]
    weights = base.ranker.arrays
    if parts := [
        part for reader, documents in ranked for part in RankingSet.of(list(map(Graded.of, documents)), reader)
    ]:
        mix, steps = [Corpus(RankingSet.join(parts))], min(_MOST_RANKER_STEPS, 2 * len(examples))
        weights = train_ranker(mix, steps=steps, rate=2e-3, seed=settings.seed, start=weights)

    threshold = _DEFAULT_THRESHOLD
    if dev or folds:
        reader, unseen = (model, dev) if dev else folds[0]
        threshold = best_threshold(_with_ranker(reader, weights=weights), unseen)
    return replace(_with_ranker(model, weights=weights), detector=replace(model.detector, threshold=threshold))


def _with_ranker(model: FastModel, *, lexicon: Lexicon | None = None, weights: Arrays | None = None) -> FastModel:
    """With a ranker that reads the model's own tagger, and whichever parts are given."""
    old = model.ranker
    ranker = replace(old, tagger=model.detector.tagger, lexicon=lexicon or old.lexicon, arrays=weights or old.arrays)
    return replace(model, ranker=ranker)


def _learn(base: FastModel, examples: Sequence[Example], settings: Settings) -> FastModel:
    """With its tagger and phrase counts taught, and its ranker's weights as they were."""
    training_set = [
        _training_example(base, batch, part, settings) for batch, part in in_batches(examples, base.language)
    ]
    tokens = sum(len(item.batch) for item in training_set)
    step_tokens = min(_STEP_TOKENS, tokens)
    epochs = settings.epochs or max(_USUAL_EPOCHS, _FEWEST_STEPS * step_tokens // tokens)
    torch.manual_seed(settings.seed)
    network, anchor = (TaggerNetwork.from_tagger(base.detector.tagger) for _ in range(2))
    training_set = [replace(item, epochs=epochs) for item in training_set]
    train_tagger(network, training_set, rate=3e-3, step_tokens=step_tokens, seed=settings.seed, anchor=anchor)

    counts = label_counts(TokenBatch([example.document for example in examples], base.language), examples)
    lexicon = replace(base.ranker.lexicon, keywords=base.ranker.lexicon.keywords.plus(*counts))
    # The user's terms may hold what looks like a verb, as `pull request` does.
    rules = replace(base.detector.rules, verb_penalty=0.0)
    detector = FastDetector(network.to_tagger(), {"term": 1.0}, _DEFAULT_THRESHOLD, rules)
    return _with_ranker(replace(base, detector=detector, source={}), lexicon=lexicon)


def _training_example(
    base: FastModel, batch: TokenBatch, examples: Sequence[Example], settings: Settings
) -> TrainingExample:
    is_marked = np.array([example.spans is not None for example in examples])[batch.document]
    start, stop = phrase_spans(batch, examples)
    marked = span_tags(batch, *concept_spans(batch, examples))
    tags = np.where(is_marked, marked, span_tags(batch, start, stop))
    # People mark a term where it matters, not everywhere, and nobody marks a title.
    unsure = is_marked & batch.in_title
    unsure[expand(start, stop)] = True
    if settings.labels_are_partial:
        likely = base.detector.detect(batch)
        sure = likely.score >= _LIKELY_CONCEPT
        unsure[expand(likely.start[sure], likely.stop[sure])] = True
    tags[unsure & (tags == OUTSIDE)] = IGNORED
    return TrainingExample(batch, {"term": tags})


def best_threshold(model: FastModel, examples: Sequence[Example]) -> float:
    """By F1 of spans where there are any, and otherwise of each document's set of concepts."""
    size = np.cumsum([len(example.document.text) for example in examples])
    examples = examples[: 1 + int(np.searchsorted(size, _THRESHOLD_CHARS))]
    count = span_counts if any(example.spans for example in examples) else set_counts

    def f1(threshold: float) -> float:
        pipeline = Pipeline(replace(model.detector, threshold=threshold), model.ranker, model.language, AllAccepted())
        return sum(map(count, pipeline.run(example.document for example in examples), examples), Counts()).f1

    return max(_THRESHOLDS, key=lambda threshold: (f1(threshold), -abs(threshold - _DEFAULT_THRESHOLD)))
