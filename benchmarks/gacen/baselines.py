"""The systems that train no network: the graph rankers, and a dictionary of the training terms."""

from dataclasses import astuple, replace

from benchmarks.gacen.corpora import Corpus
from keyconcept import Concept, Mention, Result, catalog
from keyconcept.evaluation.metrics import Counts, gold_stems, set_counts, span_counts
from keyconcept.pipeline import Pipeline
from keyconcept.ranking import graph
from keyconcept.readers.examples import Example
from keyconcept.training.checks import check_labels
from keyconcept.training.gacen.marks import Marked
from keyconcept.training.labels import in_batches

_LIKELY_PHRASE = 0.5


def results(corpus: Corpus) -> dict[str, dict]:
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
    topical = graph.TopicPrior(corpus.published_guide(corpus.training).topics)
    priors = {"TextRank": graph.even_prior, "Topical PageRank": topical, "PositionRank": graph.position_prior}
    found: dict[str, list[Result]] = {name: [] for name in priors}
    for batch, part in in_batches(corpus.parts[2]):
        for name, prior in priors.items():
            pipeline = Pipeline(phrases, graph.GraphRanker(prior, _LIKELY_PHRASE), top_n=None)
            for result, example in zip(pipeline.results(batch), part, strict=True):
                found[name].append(replace(result, concepts=result[: len(gold_stems(example))]))
    return found


def _dictionary(training: list[Example], test: list[Example]) -> list[Result]:
    terms = sorted({phrase for example in training for phrase in example.gold_phrases})
    results = []
    for example in check_labels([Example(example.document) for example in test], terms).examples:
        text = example.document.text
        mentions = [Mention(start, end, text[start:end]) for start, end in Marked.of(example, "en").example.spans]
        concepts = tuple(Concept(text=mention.text, key="", score=1, mentions=(mention,)) for mention in mentions)
        results.append(Result(id="", title="", language="en", concepts=concepts, text=text))
    return results
