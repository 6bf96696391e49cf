"""Word classes, noun phrases and names according to spaCy: the tagger learns to copy them."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import spacy
from spacy.tokens import Doc

from keyconcept.arrays import Ints
from keyconcept.models.fast.tagger import ENTITY_KINDS, WORD_CLASSES
from keyconcept.records import Document

PROCESSES = 2
_CLASS_OF_TAG = {"NN": "noun", "NNS": "noun", "NNP": "name", "NNPS": "name", "JJ": "adjective", "JJR": "adjective"}
_CLASS_OF_TAG |= {"JJS": "adjective", "VBG": "participle", "VBN": "participle"}
_CLASS_OF_TAG |= dict.fromkeys(("VB", "VBD", "VBP", "VBZ", "MD"), "verb")
_MODIFIERS = {"amod", "compound", "nmod"}
_NOT_TOPICS = {"PERSON": "person", "DATE": "amount", "TIME": "amount", "MONEY": "amount", "QUANTITY": "amount"}
_NOT_TOPICS |= {"PERCENT": "amount", "GPE": "place", "LOC": "place"}
# Model-written: adjectives that point or count rather than describe, and so never begin a concept.
_VAGUE = frozenset(
    """
    other such many several various same different certain few more most less least own first last next former
    latter previous following above given particular whole entire numerous additional further much little
    """.split()
)


@dataclass
class Grammar:
    """All offsets are in characters."""

    token_start: Ints
    word_class: Ints
    entity_kind: Ints
    noun_phrases: Ints


def annotate(documents: list[Document], model: str) -> list[Grammar]:
    nlp = spacy.load(model, exclude=["lemmatizer"])
    return [
        _grammar(doc) for doc in nlp.pipe((document.text for document in documents), batch_size=32, n_process=PROCESSES)
    ]


def _grammar(doc: Doc) -> Grammar:
    return Grammar(
        np.array([token.idx for token in doc], np.int32),
        np.array([WORD_CLASSES.index(_CLASS_OF_TAG.get(token.tag_, "other")) for token in doc], np.int8),
        np.array([ENTITY_KINDS.index(_NOT_TOPICS.get(token.ent_type_, "none")) for token in doc], np.int8),
        np.array(list(_noun_phrases(doc)), np.int32).reshape(-1, 2),
    )


def _noun_phrases(doc: Doc) -> Iterator[tuple[int, int]]:
    """Longest runs of nouns with the adjectives and participles that modify them."""
    run = []
    for token in [*doc, None]:
        if token is not None and _belongs(token):
            run.append(token)
            continue
        while run and not run[-1].tag_.startswith("NN"):
            run.pop()
        if run:
            yield run[0].idx, run[-1].idx + len(run[-1])
        run = []


def _belongs(token: spacy.tokens.Token) -> bool:
    before, after = token.doc[max(token.i - 1, 0)], token.doc[min(token.i + 1, len(token.doc) - 1)]
    if token.text == "-":
        return not before.whitespace_ and not token.whitespace_
    if (before.text == "-" and not before.whitespace_) or (after.text == "-" and not token.whitespace_):
        return token.text.isalnum()
    if not token.text[0].isalnum() or token.lower_ in _VAGUE:
        return False
    return token.tag_.startswith(("NN", "JJ")) or (token.tag_ in ("VBG", "VBN") and token.dep_ in _MODIFIERS)
