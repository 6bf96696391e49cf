"""Three made-up tasks, each of which can only be solved through one kind of guidance.

Each sentence to be judged has two nouns, and nothing in its own words says which one is the concept. A tagger that
solves the tasks can use its guidance, so where real text shows no gain, the cause is not a broken attention.
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from random import Random

import numpy as np
import torch

from benchmarks.common import markdown_table
from keyconcept import Document
from keyconcept.models.embedding import ListEmbedding
from keyconcept.models.gacen.architecture import Architecture
from keyconcept.models.gacen.training import fit
from keyconcept.models.gacen.training.guidance import fit_guide
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.models.gacen.training.settings import Guidance, Settings
from keyconcept.readers.examples import Example
from keyconcept.text.batch import TokenBatch
from keyconcept.text.versions import ENGLISH

NOUNS = [f"noun{letter}" for letter in "abcdefgh"]
# Each topic has its own nouns, and its own words for the rest of a document.
TOPICS = [(NOUNS[2 * topic : 2 * topic + 2], [f"word{topic}x{n}" for n in range(6)]) for topic in range(4)]
CLUES, DECOYS = ([f"{kind}{n}x" for n in range(400)] for kind in ("clue", "decoy"))
TRAINING_DOCUMENTS, TEST_DOCUMENTS, VECTOR_WIDTH = 500, 200, 24
# The topic task stays at chance for tens of epochs, and is then soon solved.
_EPOCHS, _TOPIC_EPOCHS = 15, 50
SYSTEMS = {
    "BiLSTM-CRF": Architecture(32, topic_attention=False, position_attention=False),
    "GACEN": Architecture(32),
}
# A document, its concept, and the other noun.
Case = tuple[Document, str, str]


def by_title(random: Random, is_test: bool) -> Case:
    """The concept is the noun that the title names."""
    concept, other = random.sample(NOUNS, 2)
    return Document(_sentence(random, concept, other), title=concept), concept, other


def by_topic(random: Random, is_test: bool) -> Case:
    """The concept is the noun whose topic the next paragraph is on. Every document has the same title."""
    (nouns, words), (other_nouns, _) = random.sample(TOPICS, 2)
    concept, other = random.choice(nouns), random.choice(other_nouns)
    text = f"{_sentence(random, concept, other)}\n\n{' '.join(random.choices(words, k=12))}"
    return Document(text, title="notes"), concept, other


def by_clue(random: Random, is_test: bool) -> Case:
    """The concept follows a listed clue, and the other noun a decoy. The test has clues and decoys of its own."""
    concept, other = random.sample(NOUNS, 2)
    clue, decoy = (random.choice(words[300:] if is_test else words[:300]) for words in (CLUES, DECOYS))
    return Document(_sentence(random, f"{clue} {concept}", f"{decoy} {other}"), title="notes"), concept, other


TASKS = {"Title": by_title, "Topic": by_topic, "Clue word": by_clue}


def _sentence(random: Random, *phrases: str) -> str:
    return "we saw {} and then {} .".format(*random.sample(phrases, 2))


def _span_of(noun: str, document: Document) -> tuple[int, int]:
    return document.text.index(noun), document.text.index(noun) + len(noun)


def accuracy(task: Callable[[Random, bool], Case], architecture: Architecture, seed: int, epochs: int) -> float:
    """How often the concept is likelier than the other noun. Guessing gives a half."""
    random = Random(seed)
    cases = [task(random, False) for _ in range(TRAINING_DOCUMENTS)]
    training = [MarkedDocument.of(Example(d, spans=(_span_of(concept, d),)), ENGLISH) for d, concept, _ in cases]
    test = [task(random, True) for _ in range(TEST_DOCUMENTS)]
    batch = TokenBatch([document for document, _, _ in test], ENGLISH)

    words = sorted({form for marked in training for form in marked.batch.forms} | set(batch.forms))
    vectors = ListEmbedding.of(words, np.random.default_rng(seed).normal(size=(len(words), VECTOR_WIDTH)))
    is_guided = architecture.topic_attention or architecture.position_attention
    guidance = Guidance(2 * len(TOPICS) if is_guided and task is by_topic else 0, soft_matching=False, hints=False)
    guide = fit_guide(training, CLUES if is_guided and task is by_clue else [], vectors, guidance, seed)
    settings = replace(Settings(architecture), epochs=epochs, rate=0.01, negatives=0, seed=seed)
    examples = fit.training_examples(guide, training)
    detector, _ = fit.fit(fit.new_network(settings, guide, examples), guide, examples, settings, None)

    ranges = (np.array([_span_of(noun, document) for noun in nouns]) for document, *nouns in test)
    start, stop = np.hstack([batch.align(number, each)[:2] for number, each in enumerate(ranges)])
    concept, other = detector.score_spans(batch, start, stop).reshape(-1, 2).T
    return float(np.mean(concept > other))


def table(seeds: int = 3) -> str:
    def cell(task: Callable[[Random, bool], Case], architecture: Architecture) -> str:
        epochs = _TOPIC_EPOCHS if task is by_topic else _EPOCHS
        return ", ".join(f"{100 * accuracy(task, architecture, seed, epochs):.0f}" for seed in range(seeds))

    rows = ([name, *(cell(task, architecture) for task in TASKS.values())] for name, architecture in SYSTEMS.items())
    return markdown_table(["System", *TASKS], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    torch.set_num_threads(1)
    print(table(parser.parse_args().seeds))
