"""What a note's own words say for a tag: whether its name stands there, how often, and how close their meanings are."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from keyconcept.arrays import Bools, Floats, Hashes, Ints, expand, unit_rows
from keyconcept.corpus.meanings import word_meanings
from keyconcept.corpus.tags.blend import Columns
from keyconcept.corpus.tags.pairs import Pairs
from keyconcept.corpus.tags.vectorized import VectorizedNotes
from keyconcept.corpus.words import words_of

_LONGEST_NAME = 5  # words
_NOTES_A_PASS = 2000
_HASH_BASE, _HASH_MODULUS = 0x9E3779B97F4A7C15, 2**64


class TagNames:
    """Finds the names of some tags in the notes. `names` are written as in text: `hash table`, not `hash-table`."""

    def __init__(self, folder: VectorizedNotes, names: Sequence[str], identities: Sequence[str]) -> None:
        self._folder, self._names, vocabulary = folder, names, folder.vocabulary
        words = [words_of(name)[:_LONGEST_NAME] or ["?"] for name in names]
        numbers = [vocabulary.numbered(its_words) for its_words in words]
        stems = folder.stems(numbers)
        finder = _NameFinder(vocabulary.stem_texts)
        self.in_title, _ = finder.find(folder.titles, stems)
        self.in_body, self._earliness = finder.find(folder.bodies, stems)
        # Each word of a name on its own. A short name repeats its words to fill the row.
        single, place = np.unique([np.resize(its_stems, _LONGEST_NAME) for its_stems in stems], return_inverse=True)
        self._name_words = place.reshape(-1, _LONGEST_NAME)
        self._word_in_title, _ = finder.find(folder.titles, list(single[:, None]))
        self._word_in_body, _ = finder.find(folder.bodies, list(single[:, None]))
        self.concept_scores = _concept_scores(folder, identities)
        meanings = word_meanings([word for its_words in words for word in its_words], is_english=folder.is_english)
        sums = np.add.reduceat(meanings, np.cumsum([0, *map(len, words[:-1])]))
        self.meanings, self.vector_lengths = unit_rows(sums), np.linalg.norm(sums, axis=1)
        self.lengths = np.array(list(map(len, words)), np.float32)
        self.word_share = self.in_body.per_tag() / len(folder)
        self.title_share = self.in_title.per_tag() / len(folder)

    def closeness(self, notes: Ints) -> Floats:
        """In meaning, of each of the notes to each tag, beyond that of the folder's average note."""
        meanings = self._folder.body_meanings
        return (meanings[notes] - meanings.mean(axis=0)) @ self.meanings.T

    def are_featured(self, notes: Ints, tags: Ints) -> Bools:
        """For each pair, whether the tag's name is a concept of the note, is in its title, or recurs in its text."""
        is_prominent = self.in_title.at(notes, tags) + self.concept_scores.at(notes, tags) > 0
        return is_prominent | (self.in_body.at(notes, tags) > 1)

    def words_found(self, note: int, tag: int) -> str:
        """Where a note has the tag's name, as a user is told. Empty if nowhere."""
        count = int(self.in_body.get(note, tag))
        places = ["in the title"] * bool(self.in_title.get(note, tag))
        places += [f"{'once' if count == 1 else f'{count} times'} in the text"] * bool(count)
        return f'"{self._names[tag]}" {" and ".join(places)}' if places else ""

    def columns(self, notes: Ints, tags: Ints) -> Columns:
        """A value for each pair."""
        folder, meanings = self._folder, self.meanings[tags]
        count, usual = self.in_body.at(notes, tags), self.in_body.per_tag(np.log1p(self.in_body.values)) / len(folder)
        closeness = np.einsum("ij,ij->i", folder.body_meanings[notes], meanings)
        word_pairs = np.repeat(notes, _LONGEST_NAME), self._name_words[tags].ravel()
        word_counts = np.log1p(self._word_in_body.at(*word_pairs)).reshape(-1, _LONGEST_NAME)
        return {
            "concept_score": self.concept_scores.at(notes, tags),
            "in_title": np.minimum(self.in_title.at(notes, tags), 1),
            "in_body": np.minimum(count, 1),
            "count": np.log1p(count),
            "count_beyond_usual": np.log1p(count) - usual[tags],
            "earliness": self._earliness.at(notes, tags),
            "words_in_title": np.minimum(self._word_in_title.at(*word_pairs), 1)
            .reshape(-1, _LONGEST_NAME)
            .mean(axis=1),
            "rarest_word_count": word_counts.min(axis=1),
            "mean_word_count": word_counts.mean(axis=1),
            "closeness": closeness,
            "closeness_beyond_usual": closeness - meanings @ folder.body_meanings.mean(axis=0),
            "title_closeness": np.einsum("ij,ij->i", folder.title_meanings[notes], meanings),
            "word_share": np.sqrt(self.word_share[tags]),
            "title_share": np.sqrt(self.title_share[tags]),
            "note_length": np.log1p(np.array(list(map(len, folder.bodies)), np.float32))[notes],
        }


class _NameFinder:
    """Compares stems without the spaces between them, so that the tag `appengine` is found in `App Engine`."""

    def __init__(self, stems: Sequence[str]) -> None:
        # Appending a stem to a name gives the hash `name * shift + value`.
        letters = {
            letter: int.from_bytes(blake2b(letter.encode(errors="replace"), digest_size=8).digest())
            for letter in set("".join(stems))
        }
        values = []
        for stem in stems:
            value = 0
            for letter in stem:
                value = (value * _HASH_BASE + letters[letter]) % _HASH_MODULUS
            values.append(value)
        self._values = np.array(values, np.uint64)
        self._shifts = np.uint64(_HASH_BASE) ** np.array(list(map(len, stems)), np.uint64)

    def find(self, texts: Sequence[Ints], names: Sequence[Ints]) -> tuple[Pairs, Pairs]:
        """How often each text has each name, and how early: 1 at its start, falling toward 0."""
        wanted, firsts = self._hashes(names), np.unique([name[0] for name in names])
        order = np.argsort(wanted)
        longest = min(max(map(len, names)) + 1, _LONGEST_NAME)
        found = []
        for first in range(0, len(texts), _NOTES_A_PASS):
            part = texts[first : first + _NOTES_A_PASS]
            sizes, stems = np.array(list(map(len, part))), np.concatenate(part)
            owner, ends = np.repeat(np.arange(len(part)), sizes), np.cumsum(sizes)
            start, hashes = np.arange(len(stems)), np.zeros(len(stems), np.uint64)
            for length in range(longest):
                # Past two words, only what begins as a name does can become one.
                goes_on = (start + length < ends[owner[start]]) & (
                    np.isin(stems[start], firsts) if length == 2 else True
                )
                start, last = start[goes_on], stems[start[goes_on] + length]
                hashes = hashes[goes_on] * self._shifts[last] + self._values[last]
                hits = np.flatnonzero(np.isin(hashes >> 44, wanted >> 44, kind="table"))  # a quick first sieve
                low, high = (np.searchsorted(wanted[order], hashes[hits], side) for side in ("left", "right"))
                places = np.repeat(start[hits], high - low)
                found.append((first + owner[places], order[expand(low, high)], places - (ends - sizes)[owner[places]]))
        notes, tags, positions = map(np.concatenate, zip(*found, strict=True))
        earliest_first = np.argsort(positions, kind="stable")
        notes, tags, positions = notes[earliest_first], tags[earliest_first], positions[earliest_first]
        keys, counts = np.unique(notes * len(names) + tags, return_counts=True)
        earliness = Pairs.of(notes, tags, 1 / np.sqrt(1 + positions / 20), len(names))
        return Pairs(keys, counts.astype(np.float32), len(names)), earliness

    def _hashes(self, names: Sequence[Ints]) -> Hashes:
        hashes = []
        for name in names:
            value = 0
            for stem in name.tolist():
                value = (value * int(self._shifts[stem]) + int(self._values[stem])) % _HASH_MODULUS
            hashes.append(value)
        return np.array(hashes, np.uint64)


def _concept_scores(folder: VectorizedNotes, identities: Sequence[str]) -> Pairs:
    numbers = {identity: number for number, identity in enumerate(identities)}
    found = [
        (place, tag, concept.score)
        for place, note in enumerate(folder.notes)
        for concept in note.concepts
        if (tag := numbers.get(concept.identity)) is not None
    ]
    notes, tags, scores = np.array(found).reshape(-1, 3).T
    return Pairs.of(notes.astype(np.int64), tags.astype(np.int64), scores, len(identities))
