"""Labels that may name one concept. They are only proposed: likeness alone never merges."""

from collections.abc import Iterator, Sequence, Set

import numpy as np

from keyconcept.arrays import unit_rows
from keyconcept.corpus.identity import is_acronym
from keyconcept.corpus.meanings import WRITTEN_WORD, text_meanings, word_meanings
from keyconcept.text.function_words import function_words
from keyconcept.text.stems import snowball_stems

_ALIKE_LABELS, _ALIKE_WORDS = 0.8, 0.75
# Writers keep to one name. Two like names in one text are mostly two things: `left rotation` and `right rotation`.
_MOST_SHARED = 0.2


def likely_synonyms(labels: Sequence[str], documents: Sequence[Set[int]], language: str) -> list[tuple[int, int]]:
    """Places in the list, the likeliest pairs first. `documents` are those of each label."""
    stop_words, is_english = function_words(language), language == "en"
    words = [[word for word in WRITTEN_WORD.findall(label.lower()) if word not in stop_words] for label in labels]
    stems = [dict(zip(snowball_stems(its, language) or its, its, strict=True)) for its in words]
    meanings = text_meanings(labels, is_english=is_english)
    scored = [(0.9, pair) for pair in _acronyms(labels, words) if documents[pair[0]] & documents[pair[1]]]
    for one, other in np.argwhere(np.triu(meanings @ meanings.T, 1) >= _ALIKE_LABELS).tolist():
        own = [[stems[a][stem] for stem in stems[a] if stem not in stems[b]] for a, b in ((one, other), (other, one))]
        shared = len(documents[one] & documents[other]) / min(len(documents[one]), len(documents[other]))
        if not any(own) and len(words[one]) > 1:
            scored.append((1, (one, other)))
        elif all(len(its) == 1 and its[0].isalpha() for its in own) and shared <= _MOST_SHARED:
            first, second = unit_rows(word_meanings([own[0][0], own[1][0]], is_english=is_english))
            scored += [(float(first @ second), (one, other))] * bool(first @ second >= _ALIKE_WORDS)
    return [pair for _, pair in sorted(scored, key=lambda each: (-round(each[0], 4), each[1]))]


def _acronyms(labels: Sequence[str], words: Sequence[list[str]]) -> Iterator[tuple[int, int]]:
    """With the labels whose initials they are, though no text says so."""
    short = {label.lower(): place for place, label in enumerate(labels) if is_acronym(label)}
    for place, its_words in enumerate(words):
        if len(its_words) > 1 and (acronym := short.get("".join(word[0] for word in its_words))) is not None:
            yield min(place, acronym), max(place, acronym)
