"""The classifier and TF-IDF against independent implementations."""

import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from torch.nn import functional

from keyconcept import Document, Extractor, InputError
from keyconcept.frequencies import count_frequencies
from keyconcept.models.cnn import classifier as classifier_module
from keyconcept.models.cnn.architecture import FILTER_SIZES, Architecture
from keyconcept.models.cnn.classifier import NgramClassifier
from keyconcept.models.cnn.training.network import NgramNetwork
from keyconcept.models.embedding import ListEmbedding, input_rows
from keyconcept.stages.pipeline import Pipeline
from keyconcept.stages.tfidf import TfidfRanker
from keyconcept.text.phrase_tables import PhraseSet
from keyconcept.text.spellings import spelling_hashes
from keyconcept.text.versions import ENGLISH
from tests.support import EXAMPLE, FIXTURES, StandIn, labels

RANDOM = np.random.default_rng(0)
FORMS = ["", *(f"Word{number}" for number in range(30)), "unknown"]
EMBEDDING = ListEmbedding.of([form.lower() for form in FORMS[1:-1]], RANDOM.normal(size=(30, 300)))
NGRAMS = RANDOM.integers(1, len(FORMS), (70, 7)) * (np.arange(7) <= np.arange(70)[:, None] % 7)


@pytest.mark.parametrize("name", FILTER_SIZES)
@pytest.mark.parametrize("shape", [(1, 1, 2, False), (5, 3, 4, True)])
def test_numpy_agrees_with_torch(name, shape):
    architecture = Architecture(name, *shape)
    table = torch.from_numpy(input_rows(EMBEDDING, FORMS, spelling=architecture.spelling))
    torch.manual_seed(0)
    network = NgramNetwork(architecture, table.shape[1]).eval()
    with torch.no_grad():
        # A fresh network says nearly the same of everything, which would hide a fault.
        for key, weight in network.weights.items():
            weight += torch.randn_like(weight) * (0.1 if key.endswith("filter") else 0.7 / len(weight) ** 0.5)
            if key.endswith("dense_bias"):
                weight += 2
        network.load_state_dict({f"weights.{key}": torch.tensor(array) for key, array in network.arrays().items()})
        expected = network(table[NGRAMS]).diff()[:, 0].numpy()
    chance = NgramClassifier(architecture, EMBEDDING, network.arrays()).score_ngrams(FORMS, NGRAMS).astype(float)
    assert np.abs(np.log(chance / (1 - chance)) - expected).max() < 0.25 * expected.std()


def test_filters_are_the_papers_convolutions():
    network, matrices = NgramNetwork(Architecture("V3H3", 2, 2), 300), torch.randn(4, 7, 300)
    (vertical,), (horizontal,) = network._vertical(matrices, (2,)), network._horizontal(matrices, (100,))
    assert (vertical.shape, horizontal.shape) == ((4, 6, 2), (4, 201, 2))
    for output, name in ((vertical, "v2_filter"), (horizontal, "h100_filter")):
        expected = functional.conv2d(matrices[:, None], network.weights[name].permute(2, 0, 1)[:, None])
        assert torch.allclose(output, expected.flatten(2).transpose(1, 2), atol=1e-4)


def test_table_sizes_do_not_change_the_result(monkeypatch):
    expected = Extractor("cnn", top_n=None).extract(EXAMPLE.read_text())
    monkeypatch.setattr(classifier_module, "_TABLE_SPANS", 50)
    monkeypatch.setattr(classifier_module, "_PASS", 3)
    assert Extractor("cnn", top_n=None).extract(EXAMPLE.read_text()) == expected


def test_tfidf_agrees_with_scikit_learn():
    texts = ["moon, tide, tide, wave", "moon, sun", "moon, wave, wave, wave, sand", "sand"]
    documents, detector = list(map(Document, texts)), StandIn()
    ranker = TfidfRanker(count_frequencies(documents, detector, ENGLISH).frequencies(), 0.5, weighted=False)
    reference = TfidfVectorizer()
    for result, row in zip(
        Pipeline(detector, ranker).run(documents), reference.fit_transform(texts).toarray(), strict=True
    ):
        expected = {word: row[column] for word, column in reference.vocabulary_.items() if row[column]}
        assert {concept.text: concept.score for concept in result} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    ("document", "best"),
    [
        (Document("moon, tide"), "moon"),
        (Document("moon, tide, tide"), "tide"),
        (Document("moon, moon, tide", title="Tide"), "tide"),
        (Document("moon, spring tide"), "spring tide"),
    ],
)
def test_weighted_tfidf(document, best):
    detector = StandIn(["moon", "tide", "spring tide"])
    ranker = TfidfRanker(count_frequencies([Document("")], detector, ENGLISH).frequencies(), 0.5)
    assert labels(next(Pipeline(detector, ranker).run([document])))[0] == best


def test_a_remembered_title_counts_in_full_only_as_it_is_spelled():
    detector = StandIn(["first king", "spring tide"])
    frequencies = count_frequencies([Document("")], detector, ENGLISH).frequencies()

    def best(*titles):
        ranker = TfidfRanker(frequencies, 0.5, spellings=PhraseSet.of(spelling_hashes(titles)))
        return labels(next(Pipeline(detector, ranker).run([Document("The first king saw a spring tide.")])))[0]

    assert (best("First King", "Spring tide"), best("First Kings", "Spríng tide")) == ("first king", "spring tide")


def test_only_accepted_phrases_are_counted():
    counts = count_frequencies(
        [Document("Tidal power, tidal power and wind"), Document("tidal powers")], StandIn(["tidal power"]), ENGLISH
    )
    assert (list(counts.phrases.values()), list(counts.document_frequency.values())) == (["Tidal power"], [2])


@pytest.mark.parametrize("model", ["cnn", "fast"])
def test_scoring_bare_phrases(run, model):
    phrases = ["Glasgow Medical University", "must complete their", "", "a b c d e f g h"]
    good, bad, empty, long = Extractor(model).score_phrases(phrases)
    assert good > 0.05 + 5 * bad and empty == long == 0
    ran = run("score", phrases[0], "-", "--model", model, stdin=b"must complete their\r\n\r\n")
    assert ran.out == f"{good:.4f}\t{phrases[0]}\n{bad:.4f}\t{phrases[1]}\n"


def test_any_detector_works_with_any_ranker(run):
    def tags(*options):
        return tuple(c["key"] for c in run("extract", EXAMPLE, "--format", "jsonl", *options).records[0]["concepts"])

    lists = {
        (model, ranker): tags("--model", model, "--ranker", ranker)
        for model in ("fast", "cnn")
        for ranker in ("learned", "tfidf")
    }
    assert len(set(lists.values())) == 4 and all("hash table" in found for found in lists.values())
    assert (tags(), tags("--model", "cnn")) == (lists["fast", "learned"], lists["cnn", "tfidf"])


@pytest.mark.parametrize("model", ["cnn", "fast"])
def test_a_collections_frequencies_demote_what_every_document_has(run, write, model):
    text = "We study photosynthesis. Photosynthesis is by chlorophyll."
    write("notes.jsonl", [{"text": text}] + [{"text": "We study photosynthesis."}] * 30)
    assert run("frequencies", "notes.jsonl", "-o", "counts.jsonl", "--model", model).status == 0
    assert labels(Extractor(model, ranker="tfidf").extract(text))[0] == "photosynthesis"
    ran = run("extract", "notes.jsonl", "--model", model, "--frequencies", "counts.jsonl", "--format", "jsonl")
    assert ran.records[0]["concepts"][0]["text"] == "chlorophyll"
    assert run("extract", "notes.jsonl", "--frequencies", "counts.jsonl", "--ranker", "learned").status == 2


def test_frequencies_of_format_version_1():
    result = Extractor("cnn", frequencies=FIXTURES / "frequencies-v1.jsonl").extract("photosynthesis, chlorophyll")
    assert [(c.text, c.score) for c in result] == [("chlorophyll", 0.9241), ("photosynthesis", 0.3822)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "counts no documents"), ('{"text": "x"}', ":1: not a line"), ('{"format_version": 2}', "too new")],
)
def test_bad_frequencies(write, content, cause):
    with pytest.raises(InputError, match=cause):
        Extractor("cnn", frequencies=write("counts.jsonl", content))
