"""Dumps, titles, samples and vectors."""

import bz2
import gzip

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import save_facebook_model

from keyconcept import Document, InputError, read
from keyconcept.models.cnn.training import samples, shards
from keyconcept.models.embedding import ListEmbedding
from keyconcept.readers.titles import read_titles
from keyconcept.text.batch import TokenBatch
from keyconcept.text.versions import ENGLISH
from keyconcept.training import vectors
from tests.support import DUMP, EXAMPLE

TITLES = ["hash table", "hash function", "bucket", "key", "array", "linked list", "load factor", "linear probing"]


@pytest.mark.parametrize(
    ("name", "pack"), [("a.xml", bytes), ("a.xml.gz", gzip.compress), ("a1.xml-p1p99.bz2", bz2.compress)]
)
def test_a_dump_gives_its_articles_prose(write, name, pack):
    (article,) = read(path := write(name, pack(DUMP)))
    assert (article.title, article.language) == ("Tide (sea)", "en")
    assert article.text == "A tide is raised by the Moon & the Sun.\n\nCauses\n\nSee gravity and Tides: a history."
    assert list(read_titles(path)) == ["Tide", "Tidal flow"]


@pytest.mark.parametrize(("name", "data"), [("a.xml", DUMP[:-200]), ("a.xml.bz2", bz2.compress(DUMP)[:-20])])
def test_a_truncated_dump(write, name, data):
    with pytest.raises(InputError, match="cut short"):
        list(read(write(name, data)))


def test_other_xml_is_refused(write):
    with pytest.raises(InputError, match="not a MediaWiki dump"):
        list(read(write("a.xml", "<notes/>")))


@pytest.mark.parametrize(
    "content",
    [
        "page_title\nHash_table\nMercury_(planet)\n",
        "page_namespace\tpage_title\n0\tHash_table\n1\tA_talk_page\n0\tMercury_(planet)\n",
        "0\tHash_table\n0\tMercury_(planet)\n14\tA_category\n",
        "\ufeffHash table\r\n\r\nMercury (planet)",
    ],
)
def test_title_lists(write, content):
    assert list(read_titles(write("titles.gz", gzip.compress(content.encode())))) == ["Hash table", "Mercury"]


def draw(sampling, size=1000, seed=0, copies=1):
    documents, titles = list(read(EXAMPLE)) * copies, samples.title_hashes(TITLES, ENGLISH)
    drawn = samples.draw(documents, titles, language=ENGLISH, size=size, sampling=sampling, seed=seed)
    forms = list(drawn.vocabulary)
    return drawn.samples, [" ".join(forms[word] for word in words if word) for words in drawn.samples["words"]]


@pytest.mark.parametrize("sampling", ["balanced", "matched"])
def test_samples_are_labelled_by_title_balanced_and_distinct(sampling):
    found, phrases = draw(sampling, copies=200)
    assert len(set(found["key"])) == len(found) == 2 * len(TITLES)
    assert {p.lower().removesuffix("s") for p, s in zip(phrases, found, strict=True) if s["is_title"]} == set(TITLES)
    assert not any(mark in phrase for phrase in phrases for mark in ".,(")


def test_the_size_and_seed_decide_the_samples():
    assert len(draw("balanced", size=6)[0]) == 6
    assert draw("balanced")[1] == draw("balanced")[1] != draw("balanced", seed=1)[1]


def test_running_text_repeats_frequent_ngrams_but_never_across_the_split():
    found, phrases = draw("running", size=100_000)
    assert phrases.count("the") > 10 and found["is_title"].mean() < 0.1
    assert set(samples.lengths_of(found)) == set(range(1, 8))
    test = samples.is_test(found)
    assert 0.12 < test.mean() < 0.28 and not set(found["key"][test]) & set(found["key"][~test])


def test_shards_and_folds_part_the_samples(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_SAMPLES", 100)
    found = draw("running")[0]
    shards.write_shards(found, tmp_path)
    training, test = shards.open_shards(tmp_path)
    assert len(training.files) > 5 and sum(map(len, [*training, *test])) == len(found)
    held_out = []
    for fold in range(4):
        taught, checked = (np.concatenate(list(part)) for part in training.split(fold, 4))
        assert len(taught) + len(checked) == sum(map(len, training)) and not set(taught["key"]) & set(checked["key"])
        held_out += checked["priority"].tolist()
    assert len(set(held_out)) == sum(map(len, training))


@pytest.mark.parametrize(
    ("name", "options"), [("a.txt", {}), ("a.bin.gz", {"binary": True}), ("glove.txt", {"write_header": False})]
)
def test_vector_files(tmp_path, name, options):
    saved = KeyedVectors(3)
    saved.add_vectors(["tide", "moon"], np.array([[1, -1, 1], [-1, 1, 1]], np.float32))
    saved.save_word2vec_format(str(tmp_path / name), **options)
    assert vectors.vector_width(tmp_path / name) == 3
    loaded = vectors.load_vectors(tmp_path / name, {"Tide": 1})
    assert loaded.embed(["Tide", "moon", "sun"]) == pytest.approx(
        np.array([[1, -1, 1], [-1, 1, 1], [0, 0, 0]]), abs=1e-4
    )


def test_fasttext_gives_vectors_to_the_corpus_unknown_words(tmp_path):
    save_facebook_model(FastText([["tide", "moon"]], vector_size=10, min_count=1, bucket=50), str(tmp_path / "a.bin"))
    assert vectors.vector_width(tmp_path / "a.bin") == 10
    assert vectors.load_vectors(tmp_path / "a.bin", {"tides": 1}).embed(["tides"]).any()


def test_word2vec_plus_is_the_mean_of_the_contexts(monkeypatch):
    monkeypatch.setattr("keyconcept.text.batch._BATCH_CHARS", 900)
    known = ListEmbedding.of(["a", "b", "c", "far"], 2 * np.eye(4))
    documents = [Document("far a b, new c rare far")] * 10 + [Document("new a", title="far")] * 40
    batch = TokenBatch(documents)
    plus = vectors.word2vec_plus(
        known, documents, dict(zip(batch.forms, np.bincount(batch.form_id), strict=True)), ENGLISH
    )
    assert plus.words == [*known.words, "new"]
    expected = (10 * np.array([2, 2, 2, 0]) / 4 + 40 * np.array([2, 0, 0, 0]) / 4) / 50
    assert plus.embed(["new"])[0] == pytest.approx(expected, abs=0.005)
