import json
import shutil
import socket
from itertools import cycle

import pytest
import transformers
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from keyconcept import Document, Extractor, InputError
from keyconcept.models.folder import BUNDLED
from keyconcept.models.gacen.training import clues, fit, matching
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.readers.examples import Example
from keyconcept.text.sentences import sentences
from keyconcept.text.versions import ENGLISH
from tests.support import labels

THINGS = (
    "lava glacier enzyme magnet prism comet delta fossil lens piston neuron orbit pollen quartz reef tundra".split()
)
SMALL = ("--hidden", 16, "--learning-rate", 0.02)
NEW_TEXT = "We walked past a turbine today. Such a thing is called a meteor here."


def item(number):
    """Only the clue tells the term from the other word."""
    term, other = THINGS[number % 16], THINGS[(number + 5) % 16]
    parts = [f"Such a thing is called a {term} here.", f"We walked past a {other} today."]
    text = " ".join(parts[:: 1 if number % 2 else -1])
    return {"title": "Things", "text": text, "spans": [[text.index(term), text.index(term) + len(term)]]}


LESSONS = [item(number) for number in range(16)]


@pytest.fixture(autouse=True)
def brief_matcher(monkeypatch):
    monkeypatch.setattr(matching, "STEPS", 3)


@pytest.fixture
def train(run, write):
    corpus = write("train.jsonl", LESSONS)

    def command(*options, corpus=corpus, output="model", epochs=8):
        return run("train", "gacen", corpus, "-o", output, "--epochs", epochs, *SMALL, *options)

    return command


def found(folder, text=NEW_TEXT):
    return labels(Extractor(folder, top_n=None).extract(text))


def stored(folder):
    return (folder / "config.json").read_text()


def test_it_learns_the_clue_and_finds_a_new_term(train, tmp_path):
    ran = train(epochs=20)
    assert ran.status == 0
    assert "16 of 16 spans" in ran.err and "2 of the documents are held out" in ran.err
    assert found("model") == ["meteor"]
    assert "is called a" in json.loads(stored(tmp_path / "model"))["clues"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "train.jsonl"]


def test_every_option_changes_the_model(train, write, tmp_path):
    write("clues.txt", "walked past"), write("dev.jsonl", LESSONS[:2]), write("terms.txt", "thing")
    write("vectors.txt", "called 1 0\nwalked 0 1\nlava 1 1\n")
    changes = """--seed=0 --seed=1 --plain --no-hints --no-topic-attention --no-position-attention --matching=exact
        --match-threshold=0.1 --window=2 --topics=3 --mix=0.9 --hidden=8 --dropout=0.5 --batch-size=3 --negatives=0
        --learning-rate=0.01 --epochs=2 --epoch-sentences=5 --tune-vectors --vectors=train --vectors=vectors.txt
        --clues=clues.txt --clues=lectures --clues=papers --dev=dev.jsonl --terms=terms.txt --language=it
        --focus=1""".split()
    configs = set()
    for change in changes:
        assert train(change, epochs=1).status == 0, change
        Extractor("model", explain=True).extract(NEW_TEXT)
        configs.add(stored(tmp_path / "model"))
    assert len(configs) == len(changes)


def test_early_stopping_keeps_the_best_epoch(train, tmp_path):
    ran = train("--patience", 2, "--plain", "--dev", "train.jsonl", epochs=60)
    epochs = [line.partition(". ")[2] for line in ran.err.splitlines() if line.startswith("Epoch")]
    assert 3 <= len(epochs) < 60
    assert f"The best epoch. {epochs[-3]}" in (tmp_path / "model" / "README.md").read_text()


@pytest.mark.parametrize("options", [(), ("--tune-vectors", "--no-hints")])
def test_an_interrupted_run_resumes_to_the_same_model(train, monkeypatch, tmp_path, options):
    train(*options, output="whole", epochs=3)
    shutil.copytree(BUNDLED / "fast", tmp_path / "model")
    before, steps, step = stored(tmp_path / "model"), iter(range(4)), fit._step

    def interrupted(*arguments):
        if next(steps, None) is None:
            raise KeyboardInterrupt
        step(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(fit, "_step", interrupted)
        assert train(*options, epochs=3).status != 0
    assert stored(tmp_path / "model") == before
    ran = train(*options, epochs=3)
    assert "Resuming" in ran.err and "Epoch 1 " not in ran.err
    assert stored(tmp_path / "model") == stored(tmp_path / "whole")


def test_brat_conll_and_a_term_list_teach_the_same(train, write, tmp_path):
    rows = []
    for number, record in enumerate(LESSONS[:4]):
        ((start, end),), text = record["spans"], record["text"]
        write(f"brat/{number}.txt", text), write(f"brat/{number}.ann", f"T1\tTerm {start} {end}\t{text[start:end]}")
        write(f"texts/{number}.txt", text)
        tokens = text.replace(".", " .").split()
        rows += ["-DOCSTART- O", *(f"{token} {'B' if token == text[start:end] else 'O'}" for token in tokens)]
    write("set.conll", "\n".join(rows)), write("terms.txt", "\n".join(THINGS[:4]))
    configs = set()
    for corpus, options in (("brat", ()), ("set.conll", ()), ("texts", ("--terms", "terms.txt"))):
        assert train(*options, corpus=corpus, epochs=1).status == 0
        configs.add(stored(tmp_path / "model"))
    assert len(configs) == 1


def test_odd_documents_all_train(train, write):
    long = "lava and " * 2500 + "this is called a meteor"
    odd = [{"text": "See you next week."}, {"text": "", "title": "Empty"}, {"text": long, "spans": [[22517, 22523]]}]
    assert train("--batch-size", 1, corpus=write("odd.jsonl", [*LESSONS[:2], *odd]), epochs=1).status == 0


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"spans": [[0, 11], [5, 18]]}, "bad.jsonl:2: [5, 18] 'engine cycles' overlaps [0, 11] 'Heat engine'"),
        ({"spans": [[0, 18], [5, 11]]}, "bad.jsonl:2: [5, 11] 'engine' overlaps"),
        ({"spans": [[0, 99]]}, "bad.jsonl:2: the span [0, 99] is empty or outside"),
        ({"spans": [{"start": 1, "end": 5, "text": "Heat"}]}, "bad.jsonl:2: the span [1, 5] is 'eat ', not 'Heat'"),
    ],
)
@pytest.mark.parametrize("as_dev", [False, True])
def test_bad_spans_stop_before_training(train, write, tmp_path, record, cause, as_dev):
    path = write("bad.jsonl", [LESSONS[0], {"text": "Heat engine cycles."} | record])
    ran = train("--dev", path) if as_dev else train(corpus=path)
    assert ran.status == 1 and cause in ran.err
    assert not any(path.is_dir() for path in tmp_path.iterdir())


def test_overlaps_in_brat_name_their_line_and_can_be_let_through(train, write):
    write("a.txt", "Heat engine cycles."), write("a.ann", "T1\tX 0 11\tHeat engine\nT2\tX 5 11\tengine")
    assert "a.ann:2: [5, 11] 'engine' overlaps" in train(corpus="a.ann").err
    assert train("--keep-longest", "--plain", corpus="a.ann", epochs=40).status == 0
    assert found("model", "Heat engine cycles.") == ["Heat engine"]


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--terms", "terms.txt"), 1, "0 of 1 terms found"),
        (("--clues", "novels"), 1, "novels: neither a file of clue words nor one of"),
        (("--encoder", "."), 1, "cannot be loaded as a Hugging Face encoder"),
        (("--plain", "--clues", "papers"), 2, "--clues has no effect with --plain"),
        (("--plain", "--no-hints"), 2, "--no-hints has no effect"),
        (("--mix", 0.2, "--no-topic-attention"), 2, "--mix needs both"),
        (("--stack",), 2, "--stack needs --encoder"),
        (("--hidden", 7), 2, "must be even"),
    ],
)
def test_wrong_options(train, write, options, status, cause):
    write("terms.txt", "tax law")
    ran = train(*options)
    assert ran.status == status and cause in ran.err


def test_repeats_brackets_and_word_parts_are_not_taught_wrongly():
    text = "The price index (CPI) rose. Any price index may. Add x-terms."
    marked = MarkedDocument.of(Example(Document(text), spans=((4, 21), (55, 60))), ENGLISH)
    allowed = marked.allowed_tags(sentences(marked.batch, 0))[marked.batch.body_start[0] : marked.batch.body_stop[0]]
    assert "".join("?" if row.all() else "OSBIE"[row.argmax()] for row in allowed) == "OBEOOOOOO??OOOOO"


@pytest.mark.parametrize(
    ("label", "taught"), [("print()", "print"), ("SU(2)", "SU(2)"), ("pulse rate(PR)", "pulse rate")]
)
def test_only_an_aside_in_brackets_is_dropped(label, taught):
    marked = MarkedDocument.of(Example(Document(label), spans=((0, len(label)),)), ENGLISH)
    assert marked.batch.written(marked.start[0], marked.stop[0]) == taught


def test_labels_that_no_result_can_hold(train, write):
    beyond = {"text": "It lives in St. John. Bay water is cold.", "spans": [[12, 25]]}
    ran = train("--plain", corpus=write("a.jsonl", [beyond]))
    assert ran.status == 1 and "no label could ever be found" in ran.err
    ran = train("--plain", corpus=write("a.jsonl", [beyond, LESSONS[0], {"text": "Bye."}]), epochs=1)
    assert "1 labels can never be found" in ran.err and "1 documents have no label" in ran.err


@pytest.mark.parametrize(("file", "cause"), [("tokenizer*", "has no tokenizer"), ("*.safetensors", "cannot be loaded")])
def test_a_broken_encoder_folder(train, tmp_path, file, cause):
    tiny_encoder(tmp_path / "encoder", "bert")
    for path in (tmp_path / "encoder").glob(file):
        path.write_bytes(b"cut") if path.suffix == ".safetensors" else path.unlink()
    ran = train("--encoder", "encoder")
    assert ran.status == 1 and cause in ran.err


def test_a_clue_file_as_people_save_it(write):
    saved = write("a.txt", '\ufeff# My clues\r\n- Is Called\r\n\r\n"refers  to",means;\r\n, or\r\nis called')
    assert clues.read_clues(str(saved)) == ["is called", "refers to", "means", ", or"]
    with pytest.raises(InputError, match="holds no clue words"):
        clues.read_clues(str(write("b.txt", "\n")))


def tiny_encoder(path, kind):
    """Random weights. BERT splits into WordPiece, and the multilingual XLM-R marks where words begin."""
    words = sorted(
        {*" ".join(each["text"] for each in LESSONS).lower().replace(".", " .").split(), "meteor", "turbine"}
    )
    special = ["[CLS]", "[PAD]", "[SEP]", "[UNK]"]
    if kind == "bert":
        tokenizer = Tokenizer(
            models.WordPiece({w: i for i, w in enumerate([*special, *words, "##a"])}, unk_token="[UNK]")
        )
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    else:
        pieces = [*special, *(f"▁{word}" for word in words), "a"]
        tokenizer = Tokenizer(models.Unigram(list(zip(pieces, cycle([-1.0]))), unk_id=3))
        tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.set_seed(0)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(words) + 5, pad_token_id=1, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(path)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(path)


@pytest.mark.parametrize(
    ("kind", "options"), [("bert", ("--plain", "--hidden", 200)), ("xlm-roberta", ()), ("bert", ("--stack",))]
)
def test_an_encoder_trains_and_its_folder_stands_alone(train, tmp_path, monkeypatch, kind, options):
    tiny_encoder(tmp_path / "encoder", kind)
    ran = train("--encoder", "encoder", "--encoder-learning-rate", 0.01, "--dev", "train.jsonl", *options, epochs=25)
    assert ran.status == 0
    shutil.rmtree(tmp_path / "encoder")
    monkeypatch.delattr(socket, "socket")
    assert found("model", LESSONS[1]["text"]) == ["glacier"]
    many_pieces = ("lava" + "a" * 20 + " ") * 119 + "\ud800"
    assert "glacier" in found("model", f"{many_pieces}\n\n{LESSONS[1]['text']}")
