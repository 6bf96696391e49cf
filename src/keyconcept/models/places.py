"""Where and how often a candidate occurs: the feature columns that the learned rankers share."""

import numpy as np

from keyconcept.stages.group import Candidates


def place_columns(candidates: Candidates) -> list[np.ndarray]:
    batch, mentions, document = candidates.batch, candidates.mentions, candidates.document
    body_start = batch.body_start[document]
    size = batch.body_stop[document] - body_start + 1
    title_size = batch.title_stop[document] - batch.title_start[document]
    first_start, first_stop = mentions.start[candidates.bounds[:-1]], mentions.stop[candidates.bounds[:-1]]
    first = np.maximum(first_start - body_start, 0)
    last = np.maximum(mentions.start[candidates.bounds[1:] - 1] - body_start, 0)
    in_title = batch.in_title[first_start]
    return [
        np.log(candidates.counts),
        candidates.counts == 1,
        in_title,
        in_title * (first_stop - first_start) / np.maximum(title_size, 1),
        title_size > 0,
        first / size,
        np.log(first + 5),
        (last - first) / size,
        np.log(np.clip(size, 60, 10_000)),
        candidates.reduce(np.logical_or, candidates.is_acronym),
    ]
