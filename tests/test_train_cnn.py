from itertools import product
from pathlib import Path

import pytest

from keyconcept import Extractor
from keyconcept.models.cnn.training import fit, shards
from tests.support import DUMP, labels, offsets

COLOURS = ("red", "green", "black", "white", "blue", "grey", "brown", "yellow")
ANIMALS = ("dog", "cat", "horse", "fox", "wolf", "bear", "owl", "frog")
TERMS = [f"{colour} {animal}" for colour, animal in product(COLOURS, ANIMALS)]
UNLISTED = TERMS[::9]
LISTED = [term for term in TERMS if term not in UNLISTED]
QUICK = ["--filters", 8, "--reduction", 4, "--epochs", 3]


@pytest.fixture
def train(run, write):
    write(
        "corpus.jsonl",
        [{"text": f"Today we quickly saw a {term} cross that road near {n} farms."} for n, term in enumerate(LISTED)],
    )
    write("terms.txt", "\n".join(LISTED))
    return lambda *options: run("train", "cnn", "corpus.jsonl", "--titles", "terms.txt", "-o", "model", *options)


def saved():
    return {file.name: file.read_bytes() for file in Path("model").iterdir()}


def test_it_finds_concepts_that_are_not_on_the_list(train):
    ran = train("--epochs", 100)
    assert ran.status == 0 and "hold 56 of 56 titles" in ran.err
    extractor = Extractor("model")
    assert min(extractor.score_phrases(UNLISTED)) > 0.5 > max(extractor.score_phrases(["cross that", "quickly saw"]))
    assert extractor.score_phrases(["red cat"]) == [1.0] != extractor.score_phrases(["red dog"])
    assert "blue wolf" in labels(extractor.extract("We saw a blue wolf."))
    assert sorted(path.name for path in Path().iterdir()) == ["corpus.jsonl", "model", "terms.txt"]


def test_training_repeats_and_each_option_changes_it(train, write):
    write("corpus.jsonl", Path("corpus.jsonl").read_text() * 2)
    write("vectors.txt", "".join(f"{word} {n} 1 {n % 3}\n" for n, word in enumerate(COLOURS + ANIMALS)))

    def model(*options):
        assert train(*QUICK, *options).status == 0
        return tuple(saved()[name] for name in ("network.safetensors", "words.safetensors", "frequencies.safetensors"))

    options = [
        *(["--seed", 1], ["--epochs", 4], ["--batch-size", 16], ["--learning-rate", 0.02], ["--dropout", 0.5]),
        *(["--l1", 1], ["--l2", 1], ["--filters", 9], ["--reduction", 2], ["--no-spelling"], ["--threshold", 0.01]),
        *(["--architecture", "v3h1"], ["--architecture", "V3H1", "--horizontal-filters", 2], ["--samples", 60]),
        *(["--sampling", "balanced"], ["--sampling", "running"], ["--vectors", "vectors.txt"]),
        *(["--vectors", "vectors.txt", "--plus"], ["--vectors", "train", "--vector-width", 8]),
        ["--language", "it", "--vector-width", 9],
    ]
    usual = model()
    assert model() == usual
    assert len({usual, *(model(*each) for each in options)}) == 1 + len(options)


def test_the_search_keeps_the_settings_that_validate_best(train):
    lines = train(*QUICK, "--search", 2, "--folds", 2).err.splitlines()
    trials = dict(line.removeprefix("2-fold F1 with ").split(": ") for line in lines if line.startswith("2-fold"))
    assert len(trials) == 3
    assert f"V3H0 with {max(trials, key=lambda settings: trials[settings][:5])}," in lines[-2]


def test_an_interrupted_run_resumes_and_spares_the_old_model(train, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_SAMPLES", 30)
    train(*QUICK)
    undisturbed = saved()
    train(*QUICK, "--seed", 1)
    old, batches, started = saved(), fit._batches, []

    def interrupt_once(*arguments):
        started.append(None)
        if len(started) == 5:
            raise KeyboardInterrupt
        return batches(*arguments)

    monkeypatch.setattr(fit, "_batches", interrupt_once)
    assert train(*QUICK).status != 0
    assert saved() == old
    assert "Resuming" in train(*QUICK).err
    assert saved() == undisturbed
    with_resume = len(started)
    train(*QUICK)
    assert with_resume == len(started) - with_resume + 1  # only the interrupted shard was done again


@pytest.mark.parametrize(
    ("name", "content", "options", "cause"),
    [
        ("dump.xml", DUMP[:-200], ["dump.xml"], "dump.xml: the dump is cut short"),
        ("terms.txt", "tax law", [], "0 of 1 titles found"),
        ("terms.txt", "red cat", [], "too few to learn from"),
        ("terms.txt", "\n", [], "holds no titles"),
        ("v.txt", "red 1 2\n", ["--vectors", "v.txt", "--vector-width", 300], "are 2 wide, but --vector-width is 300"),
        ("v.txt", "red 1 2\n", ["--vectors", "v.txt", "--architecture", "V0H3"], "V0H3 needs at least 300"),
        ("v.txt", "red 1 2\ncat 1 2 3\n", ["--vectors", "v.txt"], "v.txt:2: has"),
        ("v.txt", "red 1 2\ncat 1\n", ["--vectors", "v.txt"], "v.txt:2: has"),
        ("v.txt", "rosso 1 2\n", ["--vectors", "v.txt"], "none of the corpus's words"),
        ("v.txt", "", ["-"], "cannot be a pipe"),
        ("v.txt", "", ["--folds", 50], "too few for 50 folds"),
        ("v.txt", "", ["--plus"], "Give --vectors too"),
    ],
)
def test_bad_input_stops_before_training(train, write, monkeypatch, name, content, options, cause):
    write(name, content)
    monkeypatch.delattr(fit, "fit")
    ran = train(*options)
    assert ran.status == 1 and cause in ran.err
    assert not list(Path().glob("*model*"))


@pytest.mark.parametrize(
    "options", [["--horizontal-filters", 9], ["--architecture", "V0H6", "--filters", 9], ["--language", "English"]]
)
def test_options_that_would_mislead(train, options):
    assert train(*options).status == 2


def test_a_folder_named_like_a_bundled_model(train):
    assert "--model ./cnn INPUT" in train(*QUICK, "-o", "cnn").err


def test_an_unspaced_script(run, write):
    terms = ["光合作用", "叶绿素", "蛋白质", "细胞", "基因", "能量", "氧气", "植物"]
    write(
        "corpus.jsonl",
        [{"text": f"{a}需要{b}。我们已经看到{b}了。", "lang": "zh-CN"} for a, b in product(terms, terms)],
    )
    write("terms.txt", "\n".join(terms))
    ran = run(
        "train",
        "cnn",
        "corpus.jsonl",
        "--titles",
        "terms.txt",
        "--sampling",
        "running",
        "--samples",
        2000,
        "--vector-width",
        16,
        "--filters",
        16,
        "-o",
        "model",
    )
    assert ran.status == 0
    result = Extractor("model").extract("光合作用需要叶绿素。")
    assert result.language == "zh"
    assert sorted(span for concept in result for span in offsets(concept)) == [(0, 4), (6, 9)]
