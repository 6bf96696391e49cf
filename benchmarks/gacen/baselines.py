"""The systems that train no network: the graph rankers, and a dictionary of the training terms."""

import re
from dataclasses import astuple, replace

from benchmarks.gacen.corpora import LANGUAGE, Corpus
from benchmarks.results import remember
from keyconcept import Concept, Mention, Result
from keyconcept.evaluation.metrics import Counts, gold_stems, set_counts, span_counts
from keyconcept.models import catalog
from keyconcept.models.gacen.topics import TopicPrior
from keyconcept.models.tags import LONGEST_LABEL
from keyconcept.readers.examples import Example
from keyconcept.stages import graph
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.select import AllAccepted
from keyconcept.training.labels import in_batches

_LIKELY_PHRASE = 0.5
_WORD = re.compile(r"\w+|\S")


def results(corpus: Corpus) -> dict[str, dict]:
    return remember(corpus.work / f"{corpus.name}-baselines.json", lambda: _scores(corpus))


def _scores(corpus: Corpus) -> dict[str, dict]:
    training, _, test = corpus.parts
    seen = {stem for example in training for stem in gold_stems(example)}
    found = _graph_rankings(corpus) | {"Dictionary": _dictionary(training, test)}

    def scored(results: list[Result]) -> dict:
        pairs = list(zip(results, test, strict=True))
        counts = {"spans": [span_counts(*pair) for pair in pairs], "set": [set_counts(*pair) for pair in pairs]}
        counts["unseen"] = [set_counts(*pair, seen) for pair in pairs]
        return {"test": {measure: astuple(sum(each, Counts())) for measure, each in counts.items()}}

    return {name: scored(each) for name, each in found.items()}


def _graph_rankings(corpus: Corpus) -> dict[str, list[Result]]:
    """Noun phrases, ranked. Each document gets as many as it has gold concepts (section 5.2)."""
    phrases = replace(catalog.load("fast").detector, head_weights={"noun_phrase": 1.0}, threshold=_LIKELY_PHRASE)
    topical = TopicPrior(corpus.published_guide(corpus.training).topics)
    priors = {"TextRank": graph.even_prior, "Topical PageRank": topical, "PositionRank": graph.position_prior}
    found: dict[str, list[Result]] = {name: [] for name in priors}
    for batch, part in in_batches(corpus.parts[2], LANGUAGE):
        for name, prior in priors.items():
            pipeline = Pipeline(phrases, graph.GraphRanker(prior, _LIKELY_PHRASE), LANGUAGE, AllAccepted())
            for result, example in zip(pipeline.results(batch), part, strict=True):
                found[name].append(replace(result, concepts=result[: len(gold_stems(example))]))
    return found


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
