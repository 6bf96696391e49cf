"""A folder's notes as numbers: their words, what they mean, and how alike they are."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from keyconcept.arrays import Floats, Ints, unit_rows
from keyconcept.corpus.meanings import pooled_meanings, text_meanings, word_meanings
from keyconcept.corpus.notes import without_inline_tags
from keyconcept.corpus.similarity import TermRows
from keyconcept.corpus.tags.folder import NoteFacts
from keyconcept.corpus.words import Vocabulary, words_of

# Notes are compared within parts of this many, so that time and memory grow linearly with the folder.
PART_SIZE = 1500
_MOST_CHARS = 30_000
_LEAD_WORDS = 80
_TITLE_REPEATS = 3
_PREFIX_LETTERS = 5


class VectorizedNotes:
    def __init__(self, notes: Sequence[NoteFacts], vectors: Mapping[str, Floats] | None = None) -> None:
        """`vectors` are an encoder's, by the notes' names."""
        self.notes, self.vocabulary = notes, Vocabulary()
        titles = [self.vocabulary.numbered(words_of(note.title[:_MOST_CHARS])) for note in notes]
        # An inline tag is no word of the text, or every note with `#draft` would seem to be about drafts.
        bodies = [self.vocabulary.numbered(words_of(without_inline_tags(note.body[:_MOST_CHARS]))) for note in notes]
        meanings = word_meanings(self.vocabulary.words)
        self.is_english = 2 * sum(note.language == "en" for note in notes) >= len(notes)
        self.titles, self.bodies = self.stems(titles), self.stems(bodies)
        self.title_meanings, self.body_meanings = pooled_meanings(titles, meanings), pooled_meanings(bodies, meanings)
        if others := [row for row, note in enumerate(notes) if note.language != "en"]:
            texts = [text[:_MOST_CHARS] for row in others for text in (notes[row].title, notes[row].body)]
            both = text_meanings(list(map(without_inline_tags, texts)), is_english=False)
            self.title_meanings[others], self.body_meanings[others] = both[0::2], both[1::2]
        self._topics = _centred(_centred(self.body_meanings) + _centred(self.title_meanings) / 2)
        if vectors:
            encoded = _centred(np.array([vectors[note.name] for note in notes], np.float32))
            self._topics = unit_rows(np.hstack([self._topics, 2 * encoded]))
        self._last: tuple[bytes, Floats] | None = None

    def __len__(self) -> int:
        return len(self.notes)

    def stems(self, texts: Sequence[Ints]) -> list[Ints]:
        """For texts given as their words' numbers. Outside English, a word's first letters serve as its stem."""
        if self.is_english:
            return list(map(self.vocabulary.stems, texts))
        prefixes = self.vocabulary.numbered([word[:_PREFIX_LETTERS] for word in self.vocabulary.words])
        return [self.vocabulary.stems(prefixes[text]) for text in texts]

    def parts(self, notes: Ints | None = None) -> Iterator[Ints]:
        """The notes in groups of like topic, found by halving along the direction in which they differ most."""
        notes = np.arange(len(self)) if notes is None else notes
        if len(notes) <= PART_SIZE:
            yield np.sort(notes)
            return
        topics = self._topics[notes] - self._topics[notes].mean(axis=0)
        order = np.argsort(topics @ np.linalg.eigh(topics.T @ topics)[1][:, -1], kind="stable")
        for half in np.array_split(notes[order], 2):
            yield from self.parts(half)

    def nearest(self, part: Ints, among: Ints, count: int) -> Ints:
        """Those of `among` that are in the part, and then those closest to it."""
        closeness = self._topics[among] @ self._topics[part].mean(axis=0) + 9 * np.isin(among, part)
        return np.sort(among[np.argsort(-closeness, kind="stable")[:count]])

    def similarity(self, notes: Ints) -> Floats:
        """From 0 to 1, for each two of the notes: by their words, word pairs, titles, openings and meaning."""
        if self._last and self._last[0] == notes.tobytes():
            return self._last[1]
        texts = [(self.titles[note], self.bodies[note]) for note in notes]
        views = [
            (0.45, [np.concatenate([*[title] * _TITLE_REPEATS, body]) for title, body in texts]),
            (0.15, [body[:-1].astype(np.int64) * self.vocabulary.stem_count + body[1:] for _, body in texts]),
            (0.1, [title for title, _ in texts]),
            (0.1, [np.concatenate([title, title, body[:_LEAD_WORDS]]) for title, body in texts]),
        ]
        total = 0.2 * np.exp(2 * (self._topics[notes] @ self._topics[notes].T - 1))
        total += TermRows.joined([(weight, TermRows.tfidf(terms)) for weight, terms in views]).products()
        self._last = notes.tobytes(), total
        return total


def _centred(vectors: Floats) -> Floats:
    """Without what all the folder's notes have in common."""
    return unit_rows(vectors - vectors.mean(axis=0))
