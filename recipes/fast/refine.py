"""Go on training the narrow tagger: a new head for everyday tags, and a surer eye for verbs.

Every target is a probability for each tag. Where a text has no label for an output, the target is what the tagger
said before, so that it forgets nothing.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor

from keyconcept.arrays import Floats, Ints, expand
from keyconcept.models.fast.tagger import WORD_CLASSES, Tagger, TaggerShape
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.models.fast.training.tagging import joined_tokens, shuffled_slices, slice_tokens
from keyconcept.models.tags import BEGIN, END, INSIDE, OUTSIDE, SINGLE, TAG_COUNT
from keyconcept.records import Document
from keyconcept.text.batch import PADDING, TokenBatch, batches
from keyconcept.text.versions import ENGLISH
from keyconcept.training.grades import ACCEPTED, KEY, Graded, graded_batches, span_grades
from keyconcept.training.labels import IGNORED, marked_spans, span_tags
from keyconcept.training.loop import fit
from recipes.fast.fragments import fragments
from recipes.fast.grammar import Grammar

HEAD = "tag"
_GRADED_EPOCHS, _PARSED_EPOCHS, _KEPT_EPOCHS = 3, 1, 1
# Each copy of the fragments is cased and shortened anew.
_FRAGMENT_COPIES = 5
# The new head's loss counts this much more than another's.
_HEAD_WEIGHT = 2
_PARSES_PER_BATCH = 500

Parsed = tuple[str, Grammar]


@dataclass(frozen=True)
class Targets:
    batch: TokenBatch
    probabilities: Floats  # token × the tags of every output. Where all of an output's are zero, it is not taught
    epochs: float


def refined(
    base: Tagger, graded: Sequence[Graded], parsed: Sequence[Parsed], kept: Sequence[Document], seed: int
) -> Tagger:
    """`kept` is text like that which `base` learned from."""
    choose, tagger = random.Random(seed), _with_new_head(base)
    cuts = [cut for _ in range(_FRAGMENT_COPIES) for text, parse in parsed for cut in fragments(text, parse, choose)]
    training_set = [_tag_targets(tagger, batch, part) for batch, part in graded_batches(graded, ENGLISH)]
    for texts, epochs in ((parsed, _PARSED_EPOCHS), (cuts, 1)):
        parts = (texts[first : first + _PARSES_PER_BATCH] for first in range(0, len(texts), _PARSES_PER_BATCH))
        training_set += [_grammar_targets(tagger, part, epochs) for part in parts]
    training_set += [_former_opinion(tagger, TokenBatch(part), _KEPT_EPOCHS) for part in batches(kept)]
    return _fit(tagger, training_set, seed)


def _with_new_head(base: Tagger) -> Tagger:
    """It starts as a copy of the `keyword` head."""
    keyword, end = _columns(base.shape)["keyword"], len(base.shape.heads) * TAG_COUNT
    columns = np.r_[:end, keyword, end : len(base.arrays["output_bias"])]
    outputs = {name: base.arrays[name][..., columns] for name in ("output", "output_bias")}
    return Tagger(base.table, base.arrays | outputs, replace(base.shape, heads=(*base.shape.heads, HEAD)))


def _columns(shape: TaggerShape) -> dict[str, slice]:
    ends = accumulate(shape.outputs.values())
    return {name: slice(end - size, end) for (name, size), end in zip(shape.outputs.items(), ends, strict=True)}


def _former_opinion(tagger: Tagger, batch: TokenBatch, epochs: float) -> Targets:
    tagged = tagger.read(batch)
    tags = tagged.tags.transpose(1, 2, 0).reshape(len(batch), -1)
    probabilities = np.hstack([tags, tagged.word_class, tagged.entity_kind], dtype=np.float16)
    probabilities[:, _columns(tagger.shape)[HEAD]] = 0
    return Targets(batch, probabilities, epochs)


def _tag_targets(tagger: Tagger, batch: TokenBatch, graded: Sequence[Graded]) -> Targets:
    """A key phrase is certain, and an acceptable one half so. Phrases that overlap share their tokens."""
    start, stop, hashes = batch.phrases
    probability = span_grades(batch, graded, start, hashes)[:, [KEY, ACCEPTED]].mean(axis=1)
    tags, single, inner = np.zeros((len(batch), TAG_COUNT)), stop - start == 1, stop - start > 2
    np.add.at(tags[:, SINGLE], start[single], probability[single])
    np.add.at(tags[:, BEGIN], start[~single], probability[~single])
    np.add.at(tags[:, END], stop[~single] - 1, probability[~single])
    inner_sizes = (stop - start - 2)[inner]
    np.add.at(tags[:, INSIDE], expand(start[inner] + 1, stop[inner] - 1), np.repeat(probability[inner], inner_sizes))
    tags[:, OUTSIDE] = np.maximum(1 - tags.sum(axis=1), 0)
    targets = _former_opinion(tagger, batch, _GRADED_EPOCHS)
    targets.probabilities[:, _columns(tagger.shape)[HEAD]] = _HEAD_WEIGHT * tags / tags.sum(axis=1, keepdims=True)
    return targets


def _grammar_targets(tagger: Tagger, parsed: Sequence[Parsed], epochs: float) -> Targets:
    """Word classes and noun phrases are spaCy's, and no head may take a verb into a phrase."""
    batch = TokenBatch([Document(text) for text, _ in parsed])
    word_class = np.full(len(batch), IGNORED, np.int8)
    for index, (_, parse) in enumerate(parsed):
        tokens = slice(batch.body_start[index], batch.body_stop[index])
        word_class[tokens] = parse.word_class[np.searchsorted(parse.token_start, batch.end[tokens]) - 1]
    labels = dict.fromkeys(tagger.shape.heads, np.where(word_class == WORD_CLASSES.index("verb"), OUTSIDE, IGNORED))
    labels["noun_phrase"] = span_tags(batch, *marked_spans(batch, (parse.noun_phrases for _, parse in parsed)))
    labels["word_class"] = word_class
    targets, columns = _former_opinion(tagger, batch, epochs), _columns(tagger.shape)
    for name, tags in labels.items():
        is_labelled = tags != IGNORED
        targets.probabilities[is_labelled, columns[name]] = np.eye(tagger.shape.outputs[name])[tags[is_labelled]]
    return targets


def _fit(tagger: Tagger, training_set: Sequence[Targets], seed: int) -> Tagger:
    torch.manual_seed(seed)
    network = TaggerNetwork.from_tagger(tagger)
    forms, form_id = joined_tokens([targets.batch for targets in training_set])
    probabilities = np.concatenate([targets.probabilities for targets in training_set])
    probabilities[form_id == PADDING] = 0

    def loss(slices: Ints) -> Tensor:
        tokens = slice_tokens(slices, len(form_id))
        # Without dropout: there is more text than this network could learn by heart.
        outputs = network.eval()(forms, form_id[tokens])
        predicted = torch.cat([logits.T.log_softmax(dim=0) for logits in outputs])
        return -(torch.from_numpy(probabilities[tokens]).float().T * predicted).sum() / len(tokens)

    steps = shuffled_slices([(len(targets.batch), targets.epochs) for targets in training_set], 3072, seed)
    fit(network, steps, loss, rate=2.5e-3, weight_decay=0.005, label="Refining the tagger")
    return network.to_tagger()
