"""The systems that are no taggers: the graph rankers, CopyRNN, and a dictionary of the training terms."""

import re
from dataclasses import astuple, replace

from benchmarks.gacen import copy_rnn
from benchmarks.gacen.corpora import LANGUAGE, Corpus
from benchmarks.gacen.scale import Scale
from benchmarks.results import remember
from keyconcept import Concept, Mention, Result
from keyconcept.arrays import Floats
from keyconcept.evaluation.metrics import Counts, gold_stems
from keyconcept.models import catalog
from keyconcept.models.gacen.topics import TopicPrior
from keyconcept.models.gacen.training.dev import DevSet
from keyconcept.models.tags import LONGEST_LABEL
from keyconcept.readers.examples import Example
from keyconcept.stages import graph
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.select import AllAccepted
from keyconcept.training.labels import in_batches

DICTIONARY, COPY_RNN = "Dictionary", "CopyRNN"
SYSTEMS = ("TextRank", "Topical PageRank", "PositionRank", DICTIONARY, COPY_RNN)
_PRIORS = {"TextRank": graph.even_prior, "PositionRank": graph.position_prior}
# A decoder learns more slowly than a tagger.
_MORE_EPOCHS = 2
_LIKELY_PHRASE = 0.5
_WORD = re.compile(r"\w+|\S")


def stored(counts: dict[str, list[Counts]]) -> dict[str, list[tuple[int, ...]]]:
    return {measure: list(map(astuple, each)) for measure, each in counts.items()}


def result(corpus: Corpus, system: str, scale: Scale) -> dict:
    def run() -> dict:
        training, _, test = corpus.parts
        found = _dictionary(training, test) if system == DICTIONARY else _best(_ranking(corpus, system, scale), test)
        return {"test": stored(DevSet(test, corpus.training).counts(found))}

    return remember(corpus.work / f"{corpus.name}-{system}.json", run)


def _ranking(corpus: Corpus, system: str, scale: Scale) -> Pipeline:
    if system == COPY_RNN:
        detector = copy_rnn.train(
            corpus.training, corpus.wide_vectors, scale.settings[corpus.name].epochs + _MORE_EPOCHS
        )
        return Pipeline(detector, _LikeliestFirst(), LANGUAGE, AllAccepted())
    phrases = replace(catalog.load("fast").detector, head_weights={"noun_phrase": 1.0}, threshold=_LIKELY_PHRASE)
    prior = _PRIORS.get(system) or TopicPrior(corpus.published_guide(corpus.training).topics)
    return Pipeline(phrases, graph.GraphRanker(prior, _LIKELY_PHRASE), LANGUAGE, AllAccepted())


class _LikeliestFirst:
    def score(self, candidates: Candidates, detection: Detection) -> Floats:
        return candidates.confidence.clip(max=1)


def _best(pipeline: Pipeline, test: list[Example]) -> list[Result]:
    """Each document gets as many as it has gold concepts (section 5.2)."""
    return [
        replace(found, concepts=found[: len(gold_stems(example))])
        for batch, part in in_batches(test, LANGUAGE)
        for found, example in zip(pipeline.results(batch), part, strict=True)
    ]


def _dictionary(training: list[Example], test: list[Example]) -> list[Result]:
    """The leftmost, longest training terms, in any letter case."""
    terms = {tuple(_WORD.findall(phrase.lower())) for example in training for phrase in example.gold_phrases}
    results = []
    for text in (example.document.text for example in test):
        words = list(_WORD.finditer(text))
        keys, concepts, at = tuple(word[0].lower() for word in words), [], 0
        while at < len(words):
            size = next(
                (size for size in range(min(LONGEST_LABEL, len(words) - at), 0, -1) if keys[at : at + size] in terms), 0
            )
            if size:
                start, end = words[at].start(), words[at + size - 1].end()
                concepts.append(
                    Concept(text=text[start:end], key="", score=1, mentions=(Mention(start, end, text[start:end]),))
                )
            at += size or 1
        results.append(Result(id="", title="", language="en", concepts=tuple(concepts), text=text))
    return results
