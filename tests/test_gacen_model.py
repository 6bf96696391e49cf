import sys
from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest
import torch

import keyconcept
from keyconcept import Document, Extractor, ModelError
from keyconcept.models import catalog, embedding
from keyconcept.models.folder import BUNDLED
from keyconcept.models.gacen import clue_finder, hints
from keyconcept.models.gacen.architecture import Architecture
from keyconcept.models.gacen.clue_finder import ClueFinder
from keyconcept.models.gacen.guide import Guide
from keyconcept.models.gacen.minibatch import Minibatch
from keyconcept.models.gacen.network import GacenNetwork
from keyconcept.models.gacen.training.marks import MarkedDocument, term_memory
from keyconcept.models.gacen.word_inputs import StaticWords
from keyconcept.readers.examples import Example
from keyconcept.text.batch import TokenBatch
from keyconcept.text.clues.paraphrases import english_paraphrases
from keyconcept.text.sentences import LONGEST_SENTENCE, sentences
from keyconcept.text.versions import ENGLISH
from tests.support import EXAMPLE, labels, offsets

DEFINITION = "A set whose items cannot be counted is called an infinite set."


def guide_of(*clues):
    return Guide(ENGLISH, ClueFinder(clues, ENGLISH, embedding.bundled(), None))


def split(text):
    batch = TokenBatch([Document(text)])
    return [batch.written(start, stop) for start, stop in sentences(batch, 0)]


def matched(finder, text):
    batch = TokenBatch([Document(text)])
    found = finder.find(batch, sentences(batch, 0))
    body = slice(batch.body_start[0], batch.body_stop[0])
    return [batch.written(a, b) if b else None for a, b in zip(found.start[body], found.stop[body], strict=True)]


def test_sentences():
    assert split("See Fig. 3 now. It fell.\n\nA heading\n\nso it goes. and on") == [
        "See Fig. 3 now.",
        "It fell.",
        "A heading",
        "so it goes.",
        "and on",
    ]


def test_slices_do_not_change_the_sentences(monkeypatch):
    text = "See Fig. 3 now. It fell far. " * 40
    whole = split(text)
    monkeypatch.setattr("keyconcept.text.sentence_ends._SLICE_CHARS", 101)
    monkeypatch.setattr("keyconcept.text.sentence_ends._OVERLAP_CHARS", 60)
    assert split(text) == whole


def test_a_long_sentence_is_cut_between_phrases():
    parts = split("the heat engine which " * 200)
    assert all(len(part.split()) <= LONGEST_SENTENCE and part.endswith("which") for part in parts)
    assert " ".join(parts).split() == ("the heat engine which " * 200).split()


def test_each_token_takes_the_nearest_clue_of_its_sentence():
    found = matched(guide_of("is", "is called", "refers to").finder, "It IS CALLED x y z refers to. No clue.")
    assert found == ["IS CALLED"] * 5 + ["refers to"] * 4 + [None] * 3


def bundled_finder(clue):
    return replace(catalog.load("gacen").detector.guide.finder, clues=[clue])


def test_soft_matching_finds_a_variant():
    finder = bundled_finder("talk about")
    assert matched(finder, "Then we talked about it.")[0] in ("talked about", "we talked about")
    assert matched(replace(finder, matcher=None), "Then we talked about it.")[0] is None


@pytest.mark.parametrize(
    ("clue", "synonym"),
    [
        ("talk about", "Last time we have |discussed| sets."),
        ("is called", "Such a set |is termed| a field."),
        ("we propose", "Here |we suggest| a method."),
    ],
)
def test_soft_matching_finds_a_synonym(clue, synonym):
    assert matched(bundled_finder(clue), synonym.replace("|", ""))[0].endswith(synonym.split("|")[1])


FALSE_MATCH = pytest.mark.xfail(strict=True, reason="a known false match of the bundled matcher")


@pytest.mark.parametrize(
    ("clue", "decoy"),
    [
        ("is called", "Such a fence is painted white."),
        ("we propose", "Here we lack a method."),
        pytest.param("talk about", "Last time we ran past sets.", marks=FALSE_MATCH),
        pytest.param("talk about", "Then we talk loudly.", marks=FALSE_MATCH),
    ],
)
def test_soft_matching_finds_no_decoy(clue, decoy):
    assert matched(bundled_finder(clue), decoy)[0] is None


def test_no_paraphrase_is_also_a_decoy():
    paraphrases = english_paraphrases()
    assert [p for p in paraphrases.groups[0] if p in ("is called", "is termed")] == ["is called", "is termed"]
    assert {phrase for group in paraphrases.groups for phrase in group}.isdisjoint(paraphrases.decoys)


def test_soft_matching_does_not_depend_on_its_chunks(monkeypatch):
    finder, batch = catalog.load("gacen").detector.guide.finder, TokenBatch([Document(DEFINITION * 3)])
    whole = finder.closest(batch)[1]
    monkeypatch.setattr(clue_finder, "_TOKENS_AT_ONCE", 7)
    assert finder.closest(batch)[1] == pytest.approx(whole, abs=1e-5)


def network_of(guide, **switches):
    torch.manual_seed(0)
    return GacenNetwork(Architecture(hidden=8, **switches), StaticWords(guide.finder.embedding), 0).eval()


def read(network, guide, *documents):
    guided = [guide.prepare(TokenBatch([document])) for document in documents]
    with torch.no_grad():
        return network(Minibatch.of(guide, [(each, *each.sentences[-1]) for each in guided]))


def test_a_padded_batch_equals_a_loop():
    guide = guide_of("is called")
    documents = [Document(DEFINITION, title="Sets"), Document("No clue.", title="A much longer title"), Document("One")]
    network = network_of(guide)
    together = read(network, guide, *documents)
    for row, document in enumerate(documents):
        for name, alone in vars(read(network, guide, document)).items():
            torch.testing.assert_close(getattr(together, name)[row, : alone.shape[1]], alone[0])
    torch.testing.assert_close(together.topic_attention.sum(dim=1), torch.ones(3))


@pytest.mark.parametrize("topic", [True, False])
@pytest.mark.parametrize("position", [True, False])
def test_title_and_clue_act_only_through_their_attention(topic, position):
    guide, document = guide_of("is called"), Document(DEFINITION, title="Sets")
    network = network_of(guide, topic_attention=topic, position_attention=position)
    usual = read(network, guide, document).emissions
    assert torch.equal(read(network, guide, replace(document, title="Lava flows")).emissions, usual) != topic
    assert torch.equal(read(network, guide_of("whose"), document).emissions, usual) != position


def test_a_document_without_a_title_uses_its_first_sentence():
    guided = guide_of().prepare(TokenBatch([Document("Sets are here. They hold items.")]))
    assert guided.batch.written(*guided.title) == "Sets are here."


def test_a_training_document_is_not_reminded_of_its_own_labels():
    documents = [
        MarkedDocument.of(Example(Document(text), spans=((0, 4),)), ENGLISH) for text in ("Lava", "Lava", "Tide")
    ]
    memory = term_memory(documents)
    assert [hints.memory_hints(each.batch, memory, each.terms).any() for each in documents] == [True, True, False]
    assert hints.memory_hints(documents[2].batch, memory, None).any()


def test_the_bundled_model_finds_the_examples_concepts():
    (document,) = keyconcept.read(EXAMPLE)
    found = {concept.key for concept in Extractor("gacen", top_n=None).extract(document)}
    assert {"hash table", "linear probing", "load factor", "distributed hash table"} <= found


@pytest.mark.parametrize("opening", ["It was so. " * 500, "it was so and " * 1250])
def test_nothing_is_truncated(opening):
    result = Extractor("gacen").extract(opening + "This is called a Fourier transform.")
    assert labels(result)[0] == "Fourier transform"
    assert offsets(result[0]) == [(len(opening) + 17, len(opening) + 34)]


def test_an_explanation_in_a_batch():
    _, result = Extractor("gacen", explain=True).extract_many(
        ["Tides rise.", Document(f"Look. {DEFINITION}", title="Sets")]
    )
    (mention,) = next(concept.mentions for concept in result if concept.text == "infinite set")
    why = mention.explanation
    assert "called" in why.clue.text == result.text[why.clue.start : why.clue.end]
    assert result.text[why.sentence[0].start : why.sentence[-1].end] == DEFINITION
    for name in ("topic_attention", "position_attention"):
        weights = np.array([getattr(word, name) for word in why.sentence])
        assert (weights.sum(), weights[-3:-1].sum()) == pytest.approx((1, getattr(why, name)), abs=1e-3)


def test_explanations_in_json(run):
    command = ("extract", "-", "--model", "gacen", "--format", "jsonl")
    plain, explained = (run(*command, *more, stdin=DEFINITION.encode()).records[0] for more in ((), ("--explain",)))
    why = explained["concepts"][0]["mentions"][0]["explanation"]
    assert list(why) == ["probability", "clue", "topic_attention", "position_attention", "sentence"]
    assert list(why["clue"]) == ["start", "end", "text", "listed", "similarity"]
    assert "explanation" not in plain["concepts"][0]["mentions"][0]


def test_the_heat_map_keeps_text_as_text(run, write):
    markup = '<script>alert("x")</script>'
    ran = run(
        "extract",
        write("a.jsonl", [{"title": markup, "text": f"{markup} {DEFINITION}"}]),
        "--model",
        "gacen",
        "--format",
        "heatmap",
    )
    tags, text, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), text.append
    parser.feed(ran.out)
    assert "script" not in tags
    assert markup in text and "is called an infinite set." in "".join(text)


def test_other_models_cannot_explain(run):
    with pytest.raises(ModelError, match="cannot explain"):
        Extractor(explain=True)
    assert run("extract", EXAMPLE, "--model", "gacen", "--explain").status == 2


def test_without_torch_the_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    ran = run("extract", EXAMPLE, "--model", BUNDLED / "gacen")
    assert ran.status == 1 and 'pip install ".[gacen]"' in ran.err
