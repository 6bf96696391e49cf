"""What the network is given for one document: some windows, and the candidates that are mentioned in them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from tokenizers import Tokenizer

from keyconcept.arrays import Bools, Floats, Ints, expand
from keyconcept.models.accurate.pieces import PIECE_FLAGS, TITLE_PIECES, Pieces, Window, split, window_bounds
from keyconcept.records import Document, Layout, Range
from keyconcept.stages.group import Candidates

_SHORTLIST = 160
FEATURE_COUNT = 21
# How a candidate stands to another. One that is `always` inside a longer one has no mention of its own.
RELATIONS = ("none", "same", "shares_word", "always_inside", "inside", "always_around", "around")


@dataclass(frozen=True)
class Shortlist:
    """A document's candidates in characters. Offsets count in the title for a mention that is `in_title`."""

    numbers: Ints  # of its candidates, among those of their batch
    document: Document
    body: Range
    has_title: bool
    words: list[frozenset[str]]  # for each candidate
    prior: Floats  # for each candidate: its score from the `fast` model
    owner: Ints  # for each mention: its candidate. Rising, and a candidate's mentions are in text order
    in_title: Bools
    start: Ints
    end: Ints


@dataclass(frozen=True)
class NetworkInput:
    """Mentions are ranges of the pieces that are read: the title's, and then each window's."""

    title: Window
    windows: list[Window]
    read: Ints  # the candidates of the shortlist that have a mention in what is read
    owner: Ints  # for each mention: its place in `read`
    start: Ints
    stop: Ints
    features: Floats  # candidate × feature
    relations: Ints  # candidate × candidate


def shortlists(candidates: Candidates, scores: Floats) -> Iterator[Shortlist]:
    """The best candidates by `scores`, for each document that has any."""
    batch, (first, last) = candidates.batch, candidates.spelled_out
    for numbers in np.split(np.arange(len(candidates)), np.flatnonzero(np.diff(candidates.document)) + 1):
        numbers = np.sort(numbers[np.argsort(-scores[numbers], kind="stable")[:_SHORTLIST]])
        document, rows = candidates.document[numbers[0]], expand(*candidates.bounds[[numbers, numbers + 1]])
        start, stop = candidates.mentions.start[rows], candidates.mentions.stop[rows]
        keys = (batch.language.forms_key(batch.span_forms(first[number], last[number])) for number in numbers)
        yield Shortlist(
            numbers=numbers,
            document=batch.documents[document],
            body=batch.text_ranges[document],
            has_title=bool(batch.title_stop[document] > batch.title_start[document]),
            words=[frozenset(key.split()) for key in keys],
            prior=scores[numbers],
            owner=np.repeat(np.arange(len(numbers)), candidates.counts[numbers]),
            in_title=batch.in_title[start],
            start=batch.start[start],
            end=batch.end[stop - 1],
        )


def network_input(shortlist: Shortlist, tokenizer: Tokenizer, most_windows: int) -> NetworkInput:
    document = shortlist.document
    title_part = (0, len(document.title) if shortlist.has_title else 0)
    title = split(tokenizer, document.title, Layout(), title_part, is_title=True)
    body = split(tokenizer, document.text, document.layout, shortlist.body)
    # From here on, pieces are numbered through the title and then the body.
    in_body = np.add(body.covering(shortlist.start, shortlist.end), len(title))
    start, stop = np.where(shortlist.in_title, title.covering(shortlist.start, shortlist.end), in_body)

    bounds = window_bounds(body)
    window_of = np.searchsorted(bounds[1:-1], start - len(title), "right")
    chosen = _choose_windows(shortlist, window_of, len(bounds) - 1, most_windows)
    is_read = np.zeros(len(title) + len(body), bool)
    is_read[: min(len(title), TITLE_PIECES)] = True
    is_read[len(title) + expand(bounds[chosen], bounds[chosen + 1])] = True
    place = np.concatenate([[0], np.cumsum(is_read)])
    # A mention is lost if a window's end cuts it, or if the encoder's tokenizer drops all its characters.
    kept = (stop > start) & (place[stop] - place[start] == stop - start)
    read, owner = np.unique(shortlist.owner[kept], return_inverse=True)
    counts = np.bincount(shortlist.owner)
    return NetworkInput(
        title=title.window(0, TITLE_PIECES),
        windows=[body.window(bounds[number], bounds[number + 1]) for number in chosen],
        read=read,
        owner=owner,
        start=place[start[kept]],
        stop=place[stop[kept]],
        features=_features(shortlist, title, body, start, stop)[read],
        relations=_relations([shortlist.words[number] for number in read], counts[read]),
    )


def _choose_windows(shortlist: Shortlist, window_of: Ints, count: int, most: int) -> Ints:
    """The opening, and then one by one the window that says most about good candidates not yet well read."""
    if count <= most:
        return np.arange(count)
    holds = np.zeros((count, len(shortlist.prior)), bool)
    holds[window_of[~shortlist.in_title], shortlist.owner[~shortlist.in_title]] = True
    wanted, chosen = np.sqrt(shortlist.prior.astype(np.float64)), [0]
    while len(chosen) < most:
        wanted[holds[chosen[-1]]] /= 4
        gain = (holds * wanted).sum(axis=1)
        gain[chosen] = -1
        chosen.append(int(gain.argmax()))
    return np.sort(chosen)


def _features(shortlist: Shortlist, title: Pieces, body: Pieces, start: Ints, stop: Ints) -> Floats:
    """Counts and places in the whole text, of which the encoder sees one window at a time."""
    owner, counts = shortlist.owner, np.bincount(shortlist.owner)
    first, last = np.cumsum(counts) - counts, np.cumsum(counts) - 1
    ids = np.concatenate([title.ids, body.ids, [0]])
    flags = np.vstack([title.flags, body.flags, np.zeros(len(PIECE_FLAGS), bool)])
    size, length = len(body) + 1, np.maximum(stop - start, 1)[first]
    place = np.maximum(start - len(title), 0)

    def share_of_mentions(flag: str) -> Floats:
        return np.bincount(owner, flags[start, PIECE_FLAGS.index(flag)]) / counts

    pieces, piece_bounds = ids[expand(start[first], start[first] + length)], np.cumsum(length) - length
    piece_counts = np.log(np.bincount(ids)[pieces])
    word_counts = np.array([len(words) for words in shortlist.words])
    columns = [
        np.log(counts),
        counts == 1,
        np.log(counts / counts.max()) / 2,
        shortlist.in_title[first],
        shortlist.in_title[first] * length / max(len(title), 1),
        np.full(len(counts), len(title) > 0),
        place[first] / size,
        np.log(place[first] + 5) / 2 - 2,
        (place[last] - place[first]) / size,
        np.full(len(counts), np.log(np.clip(size, 40, 10_000) / 300)),
        word_counts == 1,
        word_counts == 2,
        np.log(np.maximum(word_counts, 1)),
        np.log(length),
        share_of_mentions("heading") > 0,
        share_of_mentions("bold") > 0,
        share_of_mentions("capital"),
        np.add.reduceat(piece_counts, piece_bounds) / length,
        np.minimum.reduceat(piece_counts, piece_bounds),
        piece_counts[piece_bounds + length - 1],
        np.add.reduceat(np.isin(pieces, title.ids), piece_bounds, dtype=np.int64) / length,
    ]
    return np.stack(columns, axis=1, dtype=np.float32)


def _relations(words: list[frozenset[str]], counts: Ints) -> Ints:
    numbers = {word: number for number, word in enumerate(frozenset().union(*words))}
    holds = np.zeros((len(words), len(numbers)), np.float32)
    for row, each in enumerate(words):
        holds[row, [numbers[word] for word in each]] = 1
    shared = holds @ holds.T
    inside = (shared == holds.sum(axis=1)[:, None]) & (shared > 0)
    always = inside & (counts[:, None] <= counts)
    cases = {
        "same": np.eye(len(words), dtype=bool),
        "always_inside": always,
        "inside": inside,
        "always_around": always.T,
        "around": inside.T,
        "shares_word": shared > 0,
    }
    return np.select(list(cases.values()), [RELATIONS.index(name) for name in cases]).astype(np.int8)
