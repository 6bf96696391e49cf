"""Build the `fast` model from the corpora that may ship."""

import argparse
import pickle
import random
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import torch

from keyconcept.models.fast.detector import FastDetector
from keyconcept.models.fast.model import FastModel
from keyconcept.models.fast.ranker import LearnedRanker
from keyconcept.models.fast.tagger import Tagger
from keyconcept.models.fast.training.network import TaggerNetwork
from keyconcept.models.fast.training.ranking import RankingSet, averaged, train_ranker
from keyconcept.models.fast.training.tagging import TrainingExample, train_tagger
from keyconcept.models.folder import check_writable
from keyconcept.models.word_table import WordTable
from keyconcept.readers.examples import Example
from keyconcept.text.versions import ENGLISH
from recipes.fast import card, corpora, grammar, lexicon, meaning, student, targets

Product = TypeVar("Product")

# Each corpus's share of the ranker's training, chosen on the dev files.
RANKER_MIX = {"acm": 2.0, "inspec": 1.0, "semeval2017": 1.4, "semeval2010": 0.7, "report": 1.0, "lesson": 1.0}
RANKER_MIX |= {"untitled": 1.0, "excerpts": 0.5}
# Seeds alone move one ranker's F1 by up to a point.
RANKERS = 4
HEAD_WEIGHTS = {"term": 0.6, "index_term": 0.15, "link": 0.15, "noun_phrase": 0.1}
WIKIPEDIA_HEAD_WEIGHTS = {"link": 0.7, "noun_phrase": 0.15, "title": 0.15}
THRESHOLD = 0.2


def texts_to_distil(
    data: corpora.Corpora, parsed: list[Example], parses: list[grammar.Grammar], seed: int
) -> list[str]:
    """Noun phrases, keywords, titles and openings: the kinds of text that the ranker compares."""
    spans = ((e.document.text, parse.noun_phrases.tolist()) for e, parse in zip(parsed, parses, strict=True))
    phrases = [text[start:end].lower() for text, ranges in spans for start, end in ranges if end - start < 60]
    phrases = list(dict.fromkeys(phrases + [phrase.lower() for e in data.keywords for phrase in e.phrases]))
    random.Random(seed).shuffle(phrases)
    documents = [example.document for example in data.unlinked[:14_000] + data.keywords[:8000]]
    openings = [f"{document.title}. {document.text}"[:480].rpartition(" ")[0] for document in documents]
    titles = [example.document.title for example in data.keywords[8000:28_000]]
    return [text for text in phrases[:300_000] + openings + titles if ENGLISH.phrase_forms(text)]


def teach_tagger(table: WordTable, taught: list[TrainingExample], seed: int) -> Tagger:
    torch.manual_seed(seed)
    network = TaggerNetwork(table, train_table=True)
    train_tagger(network, taught, rate=4e-3, step_tokens=4096, seed=seed)
    return network.to_tagger()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model folder to write")
    parser.add_argument("--wikipedia-only", action="store_true", help="use no research corpus")
    parser.add_argument("--spacy-model", default="en_core_web_sm", help="a name or a folder")
    parser.add_argument("--work", type=Path, default=Path("build/fast"), help="keeps finished steps for a re-run")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    check_writable(arguments.output)
    seed, wikipedia_only = arguments.seed, arguments.wikipedia_only
    work = arguments.work / f"{'wikipedia' if wikipedia_only else 'all'}-{seed}"
    work.mkdir(parents=True, exist_ok=True)

    def step(name: str, make: Callable[[], Product]) -> Product:
        file = work / f"{name}.pickle"
        if not file.exists():
            began = time.monotonic()
            file.with_suffix(".partial").write_bytes(pickle.dumps(make()))
            file.with_suffix(".partial").replace(file)
            print(f"{name}: {time.monotonic() - began:.0f} s", file=sys.stderr)
        return pickle.loads(file.read_bytes())

    data = corpora.load(arguments.data, wikipedia_only=wikipedia_only, seed=seed)
    parsed = targets.texts_to_parse(data)
    parses = step("grammar", lambda: grammar.annotate([example.document for example in parsed], arguments.spacy_model))
    table = step("table", lambda: meaning.distil(texts_to_distil(data, parsed, parses, seed), seed=seed))
    memory = step("lexicon", lambda: lexicon.build(data, arguments.data / "wikipedia" / "titles.en.txt.gz"))
    tagger = step("tagger", lambda: teach_tagger(table, targets.build(data, parsed, parses, memory.titles), seed))

    detector = FastDetector(tagger, WIKIPEDIA_HEAD_WEIGHTS if wikipedia_only else HEAD_WEIGHTS, THRESHOLD)
    unranked = FastModel(detector, LearnedRanker(tagger, memory, {}), ENGLISH)
    mix = [
        (RankingSet.join(RankingSet.of(examples, unranked)), RANKER_MIX[name])
        for name, examples in data.for_ranker.items()
    ]
    rankers = [train_ranker(mix, steps=1500, rate=5e-3, seed=seed * RANKERS + each) for each in range(RANKERS)]
    narrow = step("student", lambda: student.narrowed(tagger, data, seed))
    model = FastModel(replace(detector, tagger=narrow), LearnedRanker(narrow, memory, averaged(rankers)), ENGLISH)
    model.save(arguments.output, card.write(model, arguments.data, wikipedia_only=wikipedia_only, seed=seed))


if __name__ == "__main__":
    main()
