"""Each note beside each other note that it mentions, with the features by which a link between them is judged."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from keyconcept.arrays import Bools, Floats, Hashes, Ints, expand, locate, unit_rows
from keyconcept.corpus.links import mentions as finding
from keyconcept.corpus.links.folder import LinkableNote, OwnLink
from keyconcept.corpus.links.names import Source, phrases_of
from keyconcept.corpus.meanings import text_meanings, word_meanings
from keyconcept.text.language import Language

_MOST_RIVALS = 6  # A phrase of more notes than this stands for none, unless it is their very name.
_PAIRS_A_PASS = 5000
_COMPARED_CHARS = 5000


@dataclass(frozen=True)
class _Senses:
    """A phrase and a note that it may stand for, each such pair once, in order of phrase."""

    stems: Hashes  # of each phrase, sorted
    phrase: Ints
    target: Ints
    source: Ints
    share: Floats
    keys: Hashes
    lengths: Ints
    texts: list[str]
    in_capitals: Bools
    # For each link of the author's: its sense, and the note that it stands in.
    link_senses: Ints
    link_notes: Ints


class Pairs:
    """Of notes in one language. A pair has the best of the phrases by which the one note mentions the other."""

    def __init__(
        self,
        notes: Sequence[LinkableNote],
        links: Sequence[Sequence[OwnLink]],
        wanted: Sequence[tuple[str, int]],
        language: Language,
    ) -> None:
        """`wanted` are the phrases that corrections link, each with its target."""
        self._notes, self._size, self._is_english = notes, len(notes), language.code == "en"
        self._senses = senses = _senses_of(notes, links, wanted, language)
        self._is_name = np.bincount(senses.phrase, senses.source == Source.NAME, len(senses.stems)) > 0
        self.mentions = found = finding.find([note.document for note in notes], language, senses.stems, self._is_name)
        # A use is all the mentions of a phrase in a note.
        self._uses, self._first, self._counts = np.unique(
            found.note * len(senses.stems) + found.phrase, return_index=True, return_counts=True
        )
        self._links, self._prose_links = (self._linked_pairs(links, in_prose=each) for each in (False, True))
        self.is_linking = np.bincount(self._prose_links // self._size, minlength=self._size) > 0
        self._use, self._sense, self._anchors, self._other_phrases = self._best_phrases()
        self.note, self.target = found.note[self._first[self._use]], senses.target[self._sense]
        self.source = senses.source[self._sense]
        self.is_linked = np.isin(self._codes(self.note, self.target), self._links)
        self.is_linked_in_prose = np.isin(self._codes(self.note, self.target), self._prose_links)

    def __len__(self) -> int:
        return len(self.note)

    def mention_rows(self, pair: int) -> range:
        use = self._use[pair]
        return range(self._first[use], self._first[use] + self._counts[use])

    def other_links(self, pair: int) -> int:
        """How many other notes link its phrase to its target."""
        return int(self._anchors[pair])

    def features(self) -> dict[str, Floats]:
        return self._of_phrases() | self._of_notes() | self._of_links()

    def _of_phrases(self) -> dict[str, Floats]:
        senses, found, sense, first = self._senses, self.mentions, self._sense, self._first[self._use]
        phrase, counts, is_name = senses.phrase[sense], self._counts[self._use], self.source == Source.NAME
        frequency = np.bincount(found.phrase[self._first], minlength=len(senses.stems))[phrase]
        same_key = np.bincount(
            np.repeat(np.arange(len(counts)), counts),
            found.keys[expand(first, first + counts)] == np.repeat(senses.keys[sense], counts),
            len(counts),
        )
        most = np.zeros(len(senses.stems))
        np.maximum.at(most, found.phrase[self._first], self._counts)
        in_target, is_word = self._count_in(self.target, phrase), senses.lengths[sense] == 1
        own_senses = self._codes(senses.phrase, senses.target)[senses.source >= Source.PART]
        distinct, place = np.unique(sense, return_inverse=True)
        weights = word_meanings([senses.texts[each] for each in distinct], is_english=self._is_english)
        weights = np.linalg.norm(weights, axis=1)[place]
        sizes = np.array([len(note.document.text) for note in self._notes])
        return {
            "name": is_name,
            "part_share": senses.share[sense] * (self.source == Source.PART),
            "heading": self.source == Source.HEADING,
            "rivals": np.log(np.bincount(senses.phrase)[phrase]) * ~is_name,
            "namesakes": np.log(np.bincount(senses.phrase, senses.source == Source.NAME)[phrase].clip(1)),
            "names_another": self._is_name[phrase] & ~is_name,
            "names_this_note": np.isin(self._codes(phrase, self.note), own_senses),
            "one_word": is_word,
            "one_word_name": is_word & is_name,
            "word_weight": np.log(weights.clip(1e-3) / (np.median(weights) + 1e-9) + 0.1) * is_word,
            "commonness": np.log(frequency / self._size + 0.02),
            "commonness_of_name": np.log(frequency / self._size + 0.02) * is_name,
            "mentions": np.log(counts),
            "other_phrases": np.log1p(self._other_phrases),
            "same_form": same_key > 0,
            "always_covered": self._per_use(~found.is_covered)[self._use] == 0,
            "place": found.start[first] / sizes[self.note],
            "in_target": np.log1p(in_target),
            "share_of_most": in_target / most[phrase].clip(1),
        }

    def _of_notes(self) -> dict[str, Floats]:
        counts, documents = self.mentions.word_counts, [note.document for note in self._notes]
        lengths = np.log(counts.sum(axis=1) / 500 + 0.05)
        openings = [f"{each.title} {each.text[:_COMPARED_CHARS]}" for each in documents]
        meanings = text_meanings(openings, is_english=self._is_english)
        folders = np.unique([posixpath.dirname(each.id) for each in documents], return_inverse=True)[1]
        named = self._codes(self.note, self.target)[self.source == Source.NAME]
        return {
            "like_in_words": self._products(finding.word_vectors(counts)),
            "like_in_meaning": self._products(unit_rows(meanings - meanings.mean(axis=0))),
            "same_folder": folders[self.note] == folders[self.target],
            "named_in_return": np.isin(self._codes(self.target, self.note), named),
            "note_length": lengths[self.note],
            "target_length": lengths[self.target],
        }

    def _of_links(self) -> dict[str, Floats]:
        """Each leaves out the pair's own note, so that notes with links and without are judged alike."""
        by_linking, target = self.is_linking[self.note], self.target

        def among_others(groups: Ints, flags: Bools) -> Floats:
            return np.bincount(groups, flags)[groups].astype(float) - flags

        passed = by_linking & ~self.is_linked
        inbound = np.bincount(self._prose_links % self._size, minlength=self._size)[target] - self.is_linked_in_prose
        return {
            "phrase_linked": np.log1p(self._anchors),
            "phrase_followed": np.log1p(among_others(self._sense, self.is_linked_in_prose)),
            "phrase_passed_over": np.log1p(among_others(self._sense, passed)),
            "target_linked": np.log1p(inbound),
            "target_passed_over": np.log1p(among_others(target, passed & (self.source == Source.NAME))),
            "linked_in_return": np.isin(self._codes(target, self.note), self._links),
        }

    def _best_phrases(self) -> tuple[Ints, Ints, Ints, Ints]:
        """For each pair: its use, its sense, the other notes that link so, and how many other phrases it has."""
        senses, found = self._senses, self.mentions
        notes, phrases = found.note[self._first], found.phrase[self._first]
        first, last = np.searchsorted(senses.phrase, phrases), np.searchsorted(senses.phrase, phrases, "right")
        use, sense = np.repeat(np.arange(len(notes)), last - first), expand(first, last)
        anchored = np.unique(self._codes(senses.link_senses, senses.link_notes))
        anchors = np.bincount(anchored // self._size, minlength=len(senses.phrase))[sense]
        is_own_anchor = np.isin(self._codes(sense, notes[use]), anchored)
        anchors -= is_own_anchor
        source, is_usable = senses.source[sense], (self._per_use(found.is_free)[use] > 0) | is_own_anchor
        is_usable &= (senses.target[sense] != notes[use]) & ((source != Source.LINK) | (anchors > 0))
        # A name in capitals is an acronym or a keyword, which the common word of those letters is not.
        is_usable &= ~senses.in_capitals[sense] | (anchors > 0) | (self._per_use(found.in_capitals)[use] > 0)
        use, sense, anchors, source = use[is_usable], sense[is_usable], anchors[is_usable], source[is_usable]

        strength = np.maximum(source + senses.share[sense] * (source == Source.PART), 2.5 * (anchors > 0))
        strength += 0.1 * senses.lengths[sense] + 0.05 * np.log(self._counts[use]) + 0.2 * np.log1p(anchors)
        strength -= self._per_use(~found.is_covered)[use] == 0
        codes = self._codes(notes[use], senses.target[sense])
        order = np.lexsort((-strength, codes))
        _, firsts, sizes = np.unique(codes[order], return_index=True, return_counts=True)
        best = order[firsts]
        return use[best], sense[best], anchors[best], sizes - 1

    def _linked_pairs(self, links: Sequence[Sequence[OwnLink]], *, in_prose: bool) -> Ints:
        codes = [
            note * self._size + link.target
            for note, its_links in enumerate(links)
            for link in its_links
            if link.target != note and (link.is_in_prose or not in_prose)
        ]
        return np.unique(np.array(codes, np.int64))

    def _codes(self, first: Ints, note: Ints) -> Ints:
        return first * self._size + note

    def _per_use(self, flags: Bools) -> Ints:
        return np.add.reduceat(flags.astype(np.int64), self._first) if len(flags) else np.zeros(0, np.int64)

    def _count_in(self, notes: Ints, phrases: Ints) -> Ints:
        rows, is_used = locate(self._uses, notes * len(self._senses.stems) + phrases)
        return self._counts[rows] * is_used

    def _products(self, vectors: Floats) -> Floats:
        parts = (slice(first, first + _PAIRS_A_PASS) for first in range(0, len(self.note) + 1, _PAIRS_A_PASS))
        return np.concatenate([np.einsum("ij,ij->i", vectors[self.note[it]], vectors[self.target[it]]) for it in parts])


def _senses_of(
    notes: Sequence[LinkableNote],
    links: Sequence[Sequence[OwnLink]],
    wanted: Sequence[tuple[str, int]],
    language: Language,
) -> _Senses:
    listed = [(*each, target, -1) for target, note in enumerate(notes) for each in phrases_of(note, language.code)]
    listed += [(text, Source.CORRECTION, 1, target, -1) for text, target in wanted]
    listed += [
        (notes[number].document.text[slice(*link.written.words)], Source.LINK, 1, link.target, number)
        for number, its_links in enumerate(links)
        for link in its_links
        if link.is_in_prose
    ]
    texts = [each[0] for each in listed]
    source, target, linking = (np.array([each[column] for each in listed], np.int64) for column in (1, 3, 4))
    share, keys = np.array([each[2] for each in listed], float), finding.keys_of(texts, language)
    in_capitals = np.array([text.isupper() for text in texts], bool)
    stems, phrase = np.unique(keys.stems, return_inverse=True)

    # A sense is described by its surest source. That it is linked counts apart, since each note must leave itself out.
    codes = phrase * len(notes) + target
    rows = np.lexsort((-share, -np.where(source == Source.LINK, -1, source), codes))
    rows = rows[keys.lengths[rows] > 0]
    rows = rows[np.unique(codes[rows], return_index=True)[1]]
    is_telling = (np.bincount(phrase[rows])[phrase[rows]] <= _MOST_RIVALS) if len(rows) else np.zeros(0, bool)
    rows = rows[is_telling | (source[rows] > Source.PART) | np.isin(codes[rows], codes[linking >= 0])]
    is_link = (linking >= 0) & np.isin(codes, codes[rows])
    used, phrase = np.unique(phrase[rows], return_inverse=True)
    return _Senses(
        stems[used],
        phrase,
        target[rows],
        source[rows],
        share[rows],
        keys.keys[rows],
        keys.lengths[rows],
        [texts[row] for row in rows],
        np.isin(codes[rows], codes[in_capitals & (source != Source.LINK)]),
        np.searchsorted(codes[rows], codes[is_link]),
        linking[is_link],
    )
