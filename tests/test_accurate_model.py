"""The `accurate` model, over a tiny random encoder."""

import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
import transformers
from threadpoolctl import threadpool_limits

from keyconcept import Document, Extractor, read
from keyconcept.errors import ModelError
from keyconcept.models import catalog
from keyconcept.models.accurate import encoder_files
from keyconcept.models.accurate.encoder import load_encoder
from keyconcept.models.accurate.encoder_files import FOLDER_VARIABLE
from keyconcept.models.accurate.inputs import network_input, shortlists
from keyconcept.models.accurate.pieces import PIECE_FLAGS, WINDOW_PIECES, split, window_bounds
from keyconcept.models.accurate.training.network import TrainableNetwork
from keyconcept.stages.group import group
from keyconcept.text.batch import TokenBatch
from tests.support import EXAMPLE, labels
from tests.tiny_encoder import save_encoder, untrained_model
from tests.toy_data import TEXTS

DOCUMENTS = [Document(text["text"], title=text["title"]) for text in TEXTS[:6]]


@pytest.fixture(autouse=True)
def no_encoder_of_the_user(monkeypatch):
    monkeypatch.delenv(FOLDER_VARIABLE, raising=False)


@pytest.fixture(scope="module")
def encoder_folder(tmp_path_factory):
    return save_encoder(tmp_path_factory.mktemp("encoder"), [text["text"] for text in TEXTS])


@pytest.fixture
def model(encoder_folder):
    return untrained_model(encoder_folder)


@pytest.fixture
def saved(model, tmp_path):
    model.save(tmp_path / "model", "A card")
    return tmp_path / "model"


def given_for(model, document):
    batch = TokenBatch([document], model.language)
    detection = model.detector.detect(batch)
    candidates = group(batch, detection)
    (shortlist,) = shortlists(candidates, model.ranker.fast.score(candidates, detection))
    return shortlist, network_input(shortlist, model.ranker.network.encoder.tokenizer, model.ranker.most_windows)


def test_the_encoder_agrees_with_transformers(encoder_folder):
    encoder, ids = load_encoder(str(encoder_folder)), torch.arange(2, 60)
    states = encoder.embed(ids.numpy())
    for layer in range(encoder.layers):
        states = encoder.layer(layer, states, encoder.weights)
    expected = transformers.BertModel.from_pretrained(encoder_folder)(ids[None]).last_hidden_state[0]
    assert states == pytest.approx(expected.detach().numpy(), abs=3e-3)


def test_the_network_agrees_with_its_twin_in_torch(model):
    torch.manual_seed(1)
    trainable = TrainableNetwork.of(model.ranker.network)
    for parameter in trainable.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    network, (_, given) = trainable.as_saved(), given_for(model, *read(EXAMPLE))
    expected = TrainableNetwork.of(network)(given).detach().numpy()
    assert expected.std(axis=0).min() > 0.05 and network(given) == pytest.approx(expected, abs=5e-3)


def test_it_runs_without_torch(saved):
    script = "import sys; sys.modules['torch'] = None; import keyconcept; "
    script += "keyconcept.Extractor(sys.argv[1]).extract('A heap.')"
    assert subprocess.run([sys.executable, "-c", script, saved], check=False).returncode == 0


def test_the_network_changes_the_scores_of_fast(model):
    accurate, fast = (Extractor(each, top_n=None).extract(DOCUMENTS[0]) for each in (model, "fast"))
    assert set(labels(accurate)) == set(labels(fast))
    assert [concept.score for concept in accurate] != [concept.score for concept in fast]
    assert Extractor(model, ranker="learned", top_n=None).extract(DOCUMENTS[0]) == fast


def test_results_do_not_depend_on_the_batch_the_threads_or_a_round_trip(model, saved):
    extractor = Extractor(model)
    together = list(extractor.extract_many(DOCUMENTS))
    assert together == [extractor.extract(document) for document in DOCUMENTS]
    assert together == list(Extractor(saved).extract_many(DOCUMENTS))
    with threadpool_limits(3):
        assert together == list(pickle.loads(pickle.dumps(extractor)).extract_many(DOCUMENTS))


def test_each_mention_points_at_its_own_pieces(model):
    (document,) = read(EXAMPLE)
    shortlist, given = given_for(model, document)
    ids, tokenizer = (
        np.concatenate([w.ids for w in (given.title, *given.windows)]),
        model.ranker.network.encoder.tokenizer,
    )
    assert len(given.windows) > 1
    for owner, start, stop in zip(given.owner, given.start, given.stop, strict=True):
        spelled = "".join(tokenizer.id_to_token(each).removeprefix("##") for each in ids[start:stop])
        rows = np.flatnonzero(shortlist.owner == given.read[owner])
        texts = [(document.title if shortlist.in_title[row] else document.text) for row in rows]
        written = [text[shortlist.start[row] : shortlist.end[row]] for row, text in zip(rows, texts, strict=True)]
        assert spelled in {"".join(each.lower().replace("*", "").split()) for each in written}


def test_windows_end_between_sentences_and_carry_the_layout(encoder_folder, write):
    text = "# Bread\n\n```\n" + "listing " * 20 + "\n```\n\n" + "The **starter** is fed with flour and water. " * 60
    (document,) = read(write("note.md", text))
    pieces = split(load_encoder(str(encoder_folder)).tokenizer, text, document.layout, (0, len(text)))
    bounds, written = window_bounds(pieces), [text[a:b] for a, b in zip(pieces.start, pieces.end, strict=True)]
    assert len(bounds) > 2 and np.diff(bounds).max() < WINDOW_PIECES * 1.1
    assert {written[bound - 1] for bound in bounds[1:]} == {"."}
    assert "".join(np.array(written)[pieces.flags[:, PIECE_FLAGS.index("bold")]]) == "starter" * 60
    assert "listing" not in "".join(written)


def test_a_long_text_is_read_where_its_best_candidates_are(model):
    text = "It was so, and it is so. " * 3000 + "A sourdough starter needs rye flour. The sourdough starter rises. "
    shortlist, given = given_for(model, Document(text))
    assert len(given.windows) == model.ranker.most_windows
    assert frozenset({"sourdough", "starter"}) in [shortlist.words[number] for number in given.read]


@pytest.mark.parametrize("top_n", [10, "auto"])
@pytest.mark.parametrize(
    "document",
    [
        Document("", title="Sourdough starter"),
        Document("Feed the sourdough starter. \ud800 [SEP] \x00 漢字 🍞", language="en"),
        Document("A sourdough starter.", title="flour and " * 200),
        Document("The sourdough starter is fed with rye flour.\n\n" * 250),
    ],
    ids=["title only", "odd characters", "long title", "sections"],
)
def test_odd_documents_get_their_concepts(model, document, top_n):
    empty, result = Extractor(model, top_n=top_n).extract_many(["", document])
    assert not empty
    assert "sourdough starter" in [label.lower() for label in labels(result)]


def test_other_languages_are_handed_on(model):
    text = "La photosynthèse transforme la lumière en énergie. La photosynthèse a lieu dans les feuilles de la plante."
    assert Extractor(model).extract(text) == Extractor("fast").extract(text)


def test_the_encoder_may_be_read_from_another_folder(saved, encoder_folder, tmp_path, monkeypatch):
    expected, config = Extractor(saved).extract(DOCUMENTS[0]), json.loads((saved / "config.json").read_text())
    config["encoder"]["name"] = "someone/encoder"
    (saved / "config.json").write_text(json.dumps(config))
    monkeypatch.setenv(FOLDER_VARIABLE, str(shutil.copytree(encoder_folder, tmp_path / "copy")))
    assert Extractor(saved).extract(DOCUMENTS[0]) == expected


def test_the_bundled_model_goes_on_from_the_bundled_fast(tmp_path, monkeypatch):
    """Over a random encoder of the right size, since the real one would have to be fetched."""
    stand_in = load_encoder(str(save_encoder(tmp_path / "encoder", width=384, layers=6, inner_width=1536)))
    monkeypatch.setattr("keyconcept.models.accurate.model.load_encoder", lambda name, sha256: stand_in)
    model, fast = catalog._bundled.__wrapped__("accurate"), catalog.load("fast")
    assert (model.language, model.tag_order, model.detector.rules) == (
        fast.language,
        fast.tag_order,
        fast.detector.rules,
    )
    assert type(model.definer) is type(fast.definer)
    assert model.source["sha256"].keys() == {*fast.source["sha256"], "network"}
    assert "hash table" in labels(Extractor(model).extract("A hash table needs a hash function."))


def test_a_missing_or_other_encoder_is_refused(saved, tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "nowhere"))
    with pytest.raises(ModelError, match=f"nowhere: cannot be read as an encoder.*set {FOLDER_VARIABLE}"):
        catalog.load(saved)
    monkeypatch.setenv(FOLDER_VARIABLE, str(save_encoder(tmp_path / "other", seed=1)))
    with pytest.raises(ModelError, match="not the file that this model was trained on"):
        catalog.load(saved)


def test_a_changed_tokenizer_is_refused(saved, encoder_folder, tmp_path, monkeypatch):
    file = shutil.copytree(encoder_folder, tmp_path / "copy") / "tokenizer.json"
    file.write_text(file.read_text().replace('"lowercase": true', '"lowercase": false'))
    monkeypatch.setenv(FOLDER_VARIABLE, str(file.parent))
    with pytest.raises(ModelError, match=r"tokenizer\.json: not the file that"):
        catalog.load(saved)


def test_the_pinned_revision_is_fetched_once_and_again_if_the_cache_is_damaged(
    encoder_folder, tmp_path, monkeypatch, capsys
):
    checksums, fetched = load_encoder(str(encoder_folder)).checksums, []

    def download(name, file, revision, force_download):
        fetched.append((file, revision))
        return shutil.copy(encoder_folder / file, tmp_path / file)

    def cached(name, file, revision):
        return str(tmp_path / file) if (tmp_path / file).exists() else None

    monkeypatch.setitem(encoder_files.PINNED, "someone/encoder", ("abc", checksums))
    monkeypatch.setattr(encoder_files, "try_to_load_from_cache", cached)
    monkeypatch.setattr(encoder_files, "hf_hub_download", download)
    files = encoder_files.read_files("someone/encoder", None, {})
    assert encoder_files.read_files("someone/encoder", None, {}) == files
    assert fetched == [(file, "abc") for file in files] and "someone/encoder from the" in capsys.readouterr().err
    (tmp_path / "model.safetensors").write_bytes(b"half")
    assert encoder_files.read_files("someone/encoder", None, {}) == files and fetched[3:] == [fetched[2]]


def test_without_the_network_the_error_says_what_to_do(monkeypatch):
    def unreachable(*_, **__):
        raise OSError("no route to host")

    monkeypatch.setattr(encoder_files, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(encoder_files, "hf_hub_download", unreachable)
    with pytest.raises(ModelError, match=rf"could not be fetched \(no route to host\).*set {FOLDER_VARIABLE}"):
        load_encoder("someone/encoder")


def test_a_missing_extra_gives_the_install_command(run, saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    ran = run("extract", "--model", saved, EXAMPLE)
    assert ran.status == 1 and '".[accurate]"' in ran.err


@pytest.mark.parametrize("change", [{"network": {"rank": 3}}, {"blend": {"key": "much"}}, {"encoder": {}}])
def test_damaged_settings_are_named(saved, change):
    (saved / "config.json").write_text(json.dumps(json.loads((saved / "config.json").read_text()) | change))
    with pytest.raises(ModelError, match="settings do not fit its weights"):
        catalog.load(saved)


def test_training_teaches_the_network_itself(run, write, saved, tmp_path, monkeypatch):
    monkeypatch.setattr("keyconcept.models.accurate.training.adapt._RATE", 0.03)  # this network starts from nothing
    corpus = write(
        "corpus.jsonl", [{name: text[name] for name in ("title", "text", "keyphrases")} for text in TEXTS[:4]]
    )
    ran = run("train", "accurate", corpus, "--base", saved, "-o", "mine", "--epochs", 40)
    assert ran.status == 0 and "An accurate model" in (tmp_path / "mine" / "README.md").read_text()

    def key_phrases_among_its_first_five(model):
        found = 0
        for text, document in zip(TEXTS[:4], DOCUMENTS, strict=False):
            shortlist, given = given_for(model, document)
            best = given.read[np.argsort(-model.ranker.network(given)[:, 0])[:5]]
            gold = {frozenset(model.language.phrase_key(phrase).split()) for phrase in text["keyphrases"]}
            found += sum(shortlist.words[number] in gold for number in best)
        return found

    before, after = (key_phrases_among_its_first_five(catalog.load(each)) for each in (saved, tmp_path / "mine"))
    assert after >= before + 5


def test_the_base_must_be_of_the_same_kind(run, write, saved):
    corpus = write("corpus.jsonl", TEXTS[:2])
    assert "not an accurate model" in run("train", "accurate", corpus, "--base", "fast", "-o", "mine").err
    assert "not a fast model" in run("train", "fast", corpus, "--base", saved, "-o", "mine").err
