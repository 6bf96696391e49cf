"""What each of the tagger's outputs is taught, and from which texts."""

import random
from dataclasses import replace

import numpy as np
import regex

from keyconcept.arrays import Ints, expand, locate, reduce_ranges
from keyconcept.models.fast.tagger import WORD_CLASSES
from keyconcept.models.fast.training.tagging import TrainingExample
from keyconcept.models.tags import OUTSIDE
from keyconcept.readers.examples import Example
from keyconcept.text.batch import PADDING, TokenBatch
from keyconcept.text.clues import positions
from keyconcept.text.phrase_tables import PhraseSet
from keyconcept.text.versions import ENGLISH
from keyconcept.training.labels import IGNORED, marked_spans, phrase_spans, span_tags
from recipes.fast.corpora import Corpora, opening, untitled
from recipes.fast.grammar import Grammar

_NOUNS = [WORD_CLASSES.index("noun"), WORD_CLASSES.index("name")]
_OTHER, _VERB = WORD_CLASSES.index("other"), WORD_CLASSES.index("verb")
# The subject of an article starts within this many tokens.
_SUBJECT_REACH = 15


def texts_to_parse(corpora: Corpora) -> list[Example]:
    linked, unlinked = corpora.linked, corpora.unlinked[:11_000]
    return [opening(e, 2500) for e in linked] + [opening(e, 1200) for e in unlinked] + corpora.keywords[:5000]


def build(corpora: Corpora, parsed: list[Example], grammar: list[Grammar], titles: PhraseSet) -> list[TrainingExample]:
    training_set = [
        _grammar(parsed, grammar, titles, epochs=4),
        _links([opening(example, 12_000) for example in corpora.linked], epochs=1.5),
        _subjects(corpora.unlinked, epochs=2),
    ]
    if not corpora.terms:
        return training_set
    terms = _batch(corpora.terms)
    term_tags = span_tags(terms, *marked_spans(terms, (example.spans for example in corpora.terms)))
    term_tags[terms.in_title] = IGNORED
    return [
        *training_set,
        TrainingExample(terms, {"term": term_tags}, epochs=8),
        _phrases(corpora.index_terms, "index_term", epochs=6),
        _phrases(corpora.keywords, "keyword", epochs=1.5),
    ]


def _batch(examples: list[Example]) -> TokenBatch:
    return TokenBatch([example.document for example in examples])


def _phrases(examples: list[Example], head: str, epochs: float) -> TrainingExample:
    batch = _batch(examples)
    return TrainingExample(batch, {head: span_tags(batch, *phrase_spans(batch, examples))}, epochs)


def _links(examples: list[Example], epochs: float) -> TrainingExample:
    """Editors link a phrase once, but each of its occurrences is as much a concept."""
    return _phrases([replace(example, phrases=None) for example in untitled(examples)], "link", epochs)


def _grammar(examples: list[Example], grammar: list[Grammar], titles: PhraseSet, epochs: float) -> TrainingExample:
    batch = _batch(_recased(untitled(examples)))
    word_class, entity_kind = (np.full(len(batch), IGNORED, np.int8) for _ in range(2))
    for index, parse in enumerate(grammar):
        tokens = slice(batch.body_start[index], batch.body_stop[index])
        theirs = np.searchsorted(parse.token_start, batch.end[tokens]) - 1
        word_class[tokens], entity_kind[tokens] = parse.word_class[theirs], parse.entity_kind[theirs]
    phrase_start, phrase_stop = marked_spans(batch, (parse.noun_phrases for parse in grammar))

    start, stop, hashes = batch.phrases
    nominal = np.isin(word_class[stop - 1], _NOUNS) & (word_class[start] != _OTHER)
    is_title = titles.contains(hashes) & nominal & ~reduce_ranges(np.logical_or, word_class == _VERB, start, stop)
    targets = {
        "word_class": word_class,
        "entity_kind": entity_kind,
        "noun_phrase": span_tags(batch, phrase_start, phrase_stop),
        "title": span_tags(batch, start[is_title], stop[is_title]),
        "defined": _named_terms(batch, phrase_start, phrase_stop, word_class),
    }
    return TrainingExample(batch, targets, epochs)


def _named_terms(batch: TokenBatch, start: Ints, stop: Ints, word_class: Ints) -> Ints:
    """Common noun phrases after a clue such as `is called`. A text's opening is left to `_subjects`."""
    named = positions.follows_clue(batch)[start] & (word_class[stop - 1] == WORD_CLASSES.index("noun"))
    tags = span_tags(batch, start[named], stop[named])
    opening_tokens = expand(batch.body_start, np.minimum(batch.body_start + _SUBJECT_REACH, batch.body_stop))
    # Outside an opening, `X is a` may or may not define X.
    unsure = (
        positions.begins_subject(batch)[start]
        & (positions.begins_copula(batch) | positions.begins_explanation(batch))[stop]
    )
    tags[opening_tokens] = tags[expand(start[unsure], stop[unsure])] = IGNORED
    return tags


def _subjects(examples: list[Example], epochs: float) -> TrainingExample:
    """The first sentence of an article on a common noun defines it. It is set after other text, as in a book."""
    documents, subjects = [], []
    filler = "It is so."
    for example in examples:
        title, text = regex.sub(r" \(.*", "", example.document.title), example.document.text
        sentences = regex.split(r"(?<=[a-z)]\.)\s+", text[:1500])
        at = sentences[0].lower().find(title.lower(), 0, 80 + len(title))
        if at >= 0 and title and title[0].lower() + title[1:] in text and len(sentences) > 2:
            documents.append(replace(example.document, title="", text=f"{filler} {sentences[0]}"))
            subjects.append((len(filler) + 1, ENGLISH.phrase_hash(title)))
            filler = sentences[1]
    batch = TokenBatch(documents)
    wanted = batch.localize(np.array([value for _, value in subjects], np.uint64), np.arange(len(subjects)))
    start, stop, hashes = batch.phrases
    document = batch.document[start]
    defining = batch.start[start] >= np.array([offset for offset, _ in subjects])[document]
    found = np.flatnonzero(defining & locate(np.sort(wanted), batch.localize(hashes, document))[1])
    found = found[np.argsort(start[found], kind="stable")]
    first = found[np.unique(document[found], return_index=True)[1]]
    tags = span_tags(batch, start[first], stop[first])
    after_clue = np.logical_or.reduce([np.roll(positions.follows_clue(batch), step) for step in range(3)])
    tags[(tags == OUTSIDE) & after_clue & (batch.form_id != PADDING)] = IGNORED
    return TrainingExample(batch, {"defined": tags}, epochs)


def _recased(examples: list[Example]) -> list[Example]:
    """Put some texts in lower case, as captions are, and some in title case, as headings are."""
    choose = random.Random(0)
    recased = []
    for example in examples:
        text, draw = example.document.text, choose.random()
        if draw < 0.08:
            text = text.lower()
        elif draw < 0.12:
            text = regex.sub(r"\b[a-z](?=[a-z]{3})", lambda letter: letter[0].upper(), text)
        keeps_offsets = len(text) == len(example.document.text)
        recased.append(replace(example, document=replace(example.document, text=text)) if keeps_offsets else example)
    return recased
