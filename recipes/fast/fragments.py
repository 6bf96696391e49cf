"""Commands, headings and very short sentences, cut from parsed prose.

Such text gives a tagger little to go on, and spaCy itself often takes its verbs for nouns. So each fragment keeps the
word classes that its words had in their whole sentence.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from keyconcept.models.fast.tagger import WORD_CLASSES
from recipes.fast.grammar import Grammar

_VERB = WORD_CLASSES.index("verb")
_ARTICLES = frozenset("a an the your our their its".split())
_BEFORE_A_BARE_VERB = frozenset("to can should must will may could would please you we i they".split())
_AUXILIARIES = frozenset("be is are am was were have has had do does did can should must will may could would".split())
_PREPOSITIONS = frozenset("of for in on with and from".split())
_LONGEST = 9


@dataclass(frozen=True)
class Word:
    text: str
    space_before: bool
    word_class: int
    noun_phrase: int | None  # the number of the one that holds it


def fragments(text: str, grammar: Grammar, choose: random.Random) -> list[tuple[str, Grammar]]:
    """Each fragment ends in a full stop or a blank line, so that they can be joined."""
    words = _words(text, grammar)
    found = [_as_sentence_or_heading(cut, choose, 0.5) for cut in _commands(words)]
    found += [_as_sentence_or_heading(cut, choose, 0.15) for cut in _clauses(words, choose)]
    # Without these, whatever opens a heading would be taken for a verb.
    found += [_as_sentence_or_heading(cut, choose, 0.8) for cut in _subjects(words) if choose.random() < 0.3]
    choose.shuffle(found)
    return [_written([word for each in found[first : first + 3] for word in each]) for first in range(0, len(found), 3)]


def _words(text: str, grammar: Grammar) -> list[Word]:
    starts = grammar.token_start.tolist()
    edges = np.searchsorted(grammar.noun_phrases.ravel(), grammar.token_start, "right").tolist()
    return [
        Word(text[start:end].strip(), text[start - 1 : start].isspace(), word_class, edge // 2 if edge % 2 else None)
        for start, end, word_class, edge in zip(
            starts, [*starts[1:], len(text)], grammar.word_class.tolist(), edges, strict=True
        )
    ]


def _is_main_verb(word: Word) -> bool:
    return word.word_class == _VERB and word.text.isalpha() and word.text.lower() not in _AUXILIARIES


def _ends_noun_phrase(words: list[Word], index: int) -> bool:
    number = words[index].noun_phrase
    return number is not None and (index + 1 == len(words) or words[index + 1].noun_phrase != number)


def _noun_phrase_ends(words: list[Word], first: int) -> list[int]:
    """Where a fragment from `first` may stop: after any noun phrase, up to the next verb or punctuation."""
    stops = []
    for index in range(first, min(first + _LONGEST, len(words))):
        word = words[index]
        if word.noun_phrase is None and (word.word_class == _VERB or not word.text.isalnum()):
            break
        if _ends_noun_phrase(words, index):
            stops.append(index + 1)
    return stops


def _commands(words: list[Word]) -> Iterator[list[Word]]:
    """`You can set the path alias` gives `set the path alias`."""
    for index in range(1, len(words)):
        is_bare_verb = _is_main_verb(words[index]) and words[index - 1].text.lower() in _BEFORE_A_BARE_VERB
        if is_bare_verb and (stops := _noun_phrase_ends(words, index + 1)):
            yield words[index : stops[:2][-1]]


def _clauses(words: list[Word], choose: random.Random) -> Iterator[list[Word]]:
    """A subject and its verb, with or without what follows."""
    for index in range(1, len(words)):
        if _is_main_verb(words[index]) and _ends_noun_phrase(words, index - 1):
            first = index - 1
            while first and words[first - 1].noun_phrase == words[index - 1].noun_phrase:
                first -= 1
            first -= first > 0 and words[first - 1].text.lower() in _ARTICLES
            stops = _noun_phrase_ends(words, index + 1)
            yield words[first : stops[0] if stops and choose.random() < 0.75 else index + 1]


def _subjects(words: list[Word]) -> Iterator[list[Word]]:
    """A noun phrase that an article vouches for, with any second one that a preposition joins to it."""
    for index in range(1, len(words)):
        follows_article = words[index].noun_phrase is not None and words[index - 1].text.lower() in _ARTICLES
        if follows_article and (stops := _noun_phrase_ends(words, index)):
            goes_on = len(stops) > 1 and words[stops[0]].text in _PREPOSITIONS
            yield words[index : stops[goes_on]]


def _as_sentence_or_heading(words: list[Word], choose: random.Random, heading_share: float) -> list[Word]:
    is_heading = choose.random() < heading_share
    if choose.random() < (0.7 if is_heading else 0.35):
        words = [word for word in words if word.text.lower() not in _ARTICLES] or words
    # Headings give a capital to the first word only, to all but short words, or to every word.
    shortest_capital = choose.choice([99, 4, 1]) if is_heading else 99
    cased = [
        replace(word, text=word.text[:1].upper() + word.text[1:])
        if index == 0 or (word.text.islower() and len(word.text) + 3 * bool(word.word_class) >= shortest_capital)
        else word
        for index, word in enumerate(words)
    ]
    return [replace(cased[0], space_before=True), *cased[1:], Word("\n\n" if is_heading else ".", False, 0, None)]


def _written(words: list[Word]) -> tuple[str, Grammar]:
    text, starts, previous = "", [], None
    noun_phrases: list[list[int]] = []
    for word in words:
        text += " " * word.space_before
        starts.append(len(text))
        text += word.text
        if word.noun_phrase is not None:
            if word.noun_phrase != previous:
                noun_phrases.append([starts[-1], 0])
            noun_phrases[-1][1] = len(text)
        previous = word.noun_phrase
    classes = np.array([word.word_class for word in words], np.int8)
    spans = np.array(noun_phrases, np.int32).reshape(-1, 2)
    return text, Grammar(np.array(starts, np.int32), classes, np.zeros_like(classes), spans)
