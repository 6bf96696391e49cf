"""Features of where a candidate's mentions stand: in what kind of markup, and between which words."""

import numpy as np

from keyconcept.arrays import Bools, Floats, reduce_ranges
from keyconcept.models.fast.tagger import WORD_CLASSES, TaggerOutput
from keyconcept.models.markup import within
from keyconcept.models.shapes import CAPITAL, DIGIT
from keyconcept.stages.group import Candidates
from keyconcept.text.batch import TokenBatch
from keyconcept.text.tokens import BREAK

_MARKUP = ("headings", "bold", "italic", "links", "list_items")
_NOUN, _NAME, _ADJECTIVE, _VERB = map(WORD_CLASSES.index, ("noun", "name", "adjective", "verb"))


def layout_columns(candidates: Candidates) -> list[np.ndarray]:
    """For each kind of markup, whether any mention is in it, and what share of them."""
    shares = np.zeros((len(candidates), len(_MARKUP)), np.float32)
    for column, kind in enumerate(_MARKUP):
        if (is_marked := _in_markup(candidates.batch, kind)).any():
            shares[:, [column]] = _mean_of_mentions(candidates, is_marked[candidates.mentions.start, None])
    return [shares > 0, shares]


def neighbour_columns(candidates: Candidates, tagged: TaggerOutput, in_references: Bools) -> list[np.ndarray]:
    """The share of its mentions that stand in each of some telling places."""
    batch, start, stop = candidates.batch, candidates.mentions.start, candidates.mentions.stop
    before, word_class = start - 1, tagged.word_class
    is_edge, in_series = batch.is_any_of([BREAK, ""]), batch.is_any_of([",", "and", "or"])
    opens_block, ends_block, before_colon = is_edge[before], is_edge[stop], batch.is_any_of(":")[stop]
    has_digit = (tagged.shapes[:, DIGIT] > 0)[batch.form_id]
    places = [
        opens_block,
        ends_block,
        opens_block & ends_block,
        before_colon,
        opens_block & before_colon,  # a speaker, or the name of a field
        batch.is_any_of(["the"])[before],
        batch.is_any_of(["a", "an"])[before],
        batch.is_any_of(["of", "about", "on", "for"])[before],
        batch.is_any_of(["of"])[stop],
        in_series[before] | in_series[stop],
        has_digit[before] | has_digit[before - 1],  # an amount, as of an ingredient
        has_digit[stop],
        tagged.shapes[batch.form_id[start], CAPITAL] * ~(opens_block | batch.is_any_of(".?!")[before]),
        # These two say that it is only a part of a noun phrase.
        word_class[before, _NOUN] + word_class[before, _NAME] + word_class[before, _ADJECTIVE],
        word_class[stop, _NOUN] + word_class[stop, _NAME],
        word_class[before, _VERB],
        np.sqrt(verb_probabilities(tagged, start, stop)),
        in_references[start],
    ]
    return [_mean_of_mentions(candidates, np.array(places, np.float32).T)]


def verb_probabilities(tagged: TaggerOutput, start: np.ndarray, stop: np.ndarray) -> Floats:
    """For each span, that of its likeliest verb."""
    return reduce_ranges(np.maximum, np.ascontiguousarray(tagged.word_class[:, _VERB]), start, stop)


def _mean_of_mentions(candidates: Candidates, values: np.ndarray) -> Floats:
    """From mention × column to candidate × column."""
    return candidates.reduce(np.add, np.ascontiguousarray(values, np.float32)) / candidates.counts[:, None]


def _in_markup(batch: TokenBatch, kind: str) -> Bools:
    is_marked = np.zeros(len(batch), bool)
    for number, document in enumerate(batch.documents):
        if ranges := getattr(document.layout, kind):
            body = slice(batch.body_start[number], batch.body_stop[number])
            is_marked[body] = within(ranges, batch.text_ranges[number], batch.start[body])
    return is_marked
