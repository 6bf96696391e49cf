"""A saved model depends on what its features compute. `version-1.json` holds the first release's, with its tokens."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from keyconcept import Document, Extractor, ModelError
from keyconcept.models import catalog
from keyconcept.models.embedding import PieceEmbedding, input_rows
from keyconcept.models.fast.features import FeatureInputs, feature_matrix
from keyconcept.records import Layout
from keyconcept.stages.group import group
from keyconcept.text.batch import TokenBatch
from keyconcept.text.language import Language
from keyconcept.text.phrase_tables import PhraseCounts
from tests.support import FIXTURES

PINNED = json.loads((FIXTURES / "version-1.json").read_text("utf-8"))
LAYOUT = Layout(**{name: tuple(map(tuple, ranges)) for name, ranges in PINNED["layout"].items()})
RICH = Document(PINNED["text"], title=PINNED["title"], language="en", layout=LAYOUT)
TRAINED = catalog.load(FIXTURES / "fast-v1-trained")
# Some features depend on a title, and some are clipped for very short and very long texts.
OTHERS = [Document(RICH.text[60:380]), Document("Hash tables"), Document(RICH.text[60:380] * 150)]
ROLES = {form: role for form, _, _, _, role in PINNED["english"]}


class RecordedTokens(Language):
    """Cuts the pinned text as the first release did, so that the tokenizer may change and the features may not."""

    def tokenize(self, text, layout=None):
        if text != RICH.text:
            return super().tokenize(text, layout)
        forms, starts, ends, _, _ = zip(*PINNED["english"], strict=True)
        return [(list(forms), np.array(starts), np.array(ends))]

    def _analyse(self, form):
        word = super()._analyse(form)
        return word._replace(role=ROLES.get(form, word.role))


RECORDED = RecordedTokens("en", version=1)
BATCH = TokenBatch([RICH, *OTHERS], RECORDED)


def column_sums(matrix):
    """Each row has its own weight, so that a value which moves to another row changes the sum too."""
    return (1 + np.arange(len(matrix)) * 0.618 % 1) @ matrix.astype(float)


def test_the_feature_matrix_of_fast():
    detection = TRAINED.detector.detect(BATCH)
    inputs = FeatureInputs(group(BATCH, detection), detection.tagged, TRAINED.ranker.lexicon)
    matrix = feature_matrix(inputs, TRAINED.ranker.features)
    assert matrix.std(axis=0).all(), "the text must bring every column into play"
    assert column_sums(matrix) == pytest.approx(PINNED["features"], rel=5e-5, abs=1e-4)


def test_the_word_vectors_of_cnn_and_gacen():
    rows = input_rows(PieceEmbedding(TRAINED.detector.tagger.table), BATCH.forms, spelling=True)
    assert column_sums(rows) == pytest.approx(PINNED["vectors"], rel=5e-5, abs=0.04)


def test_the_topics_and_hints_of_gacen(monkeypatch):
    guide = catalog.load(FIXTURES / "gacen-v1").detector.guide
    monkeypatch.setattr("keyconcept.models.gacen.guide.sentences", lambda *_: np.array(PINNED["sentences"]))
    terms = {
        "bucket": [9, 2],
        "hash table": [5, 4],
        "distributed hash table": [2, 2],
        "load factor": [3, 1],
        "key": [7, 1],
    }
    hashes = np.array(list(map(guide.language.phrase_hash, terms)), np.uint64)
    finder = replace(guide.finder, clues=["is called", "refers to"], matcher=None)
    guide = replace(
        guide, finder=finder, memory=PhraseCounts.of(hashes, np.array([*terms.values()])), fast_model=TRAINED
    )
    guided = guide.prepare(TokenBatch([RICH], RECORDED))
    assert guided.topics == pytest.approx(PINNED["topics"], abs=1e-4)
    assert column_sums(guided.hints) == pytest.approx(PINNED["hints"], rel=2e-4, abs=2e-3)


@pytest.mark.parametrize("case", PINNED["results"])
def test_an_old_folder_finds_its_old_concepts_also_when_saved_again(tmp_path, case):
    name, top_n = case.split()
    top_n = {"auto": "auto", "None": None}.get(top_n) if not top_n.isdigit() else int(top_n)
    catalog.load(FIXTURES / name).save(tmp_path / "again", "card")
    result, again = (Extractor(folder, top_n=top_n).extract(RICH) for folder in (FIXTURES / name, tmp_path / "again"))
    old, new = set(PINNED["results"][case]), {concept.key for concept in result}
    assert len(old & new) >= 0.8 * max(len(old), len(new)) > 0
    assert again == result


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"tokenizer_version": 99}, '"tokenizer_version" names 99.*Upgrade'),
        ({"features": ["places", "moon phase"]}, "\"features\" names 'moon phase'.*Upgrade"),
        ({"definer": "oracle"}, "\"definer\" names 'oracle'.*Upgrade"),
        ({"features": ["places"]}, "features have 10 columns, but its weights are for 94"),
        ({"tagger": {"dilations": [1, 2]}}, '"tagger" does not fit'),
        ({"tagger": {"heads": ["term"]}}, '"tagger" does not fit'),
    ],
)
def test_what_a_folder_names_is_what_gets_built(tmp_path, changes, cause):
    config = shutil.copytree(FIXTURES / "fast-v1-trained", tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | changes))
    with pytest.raises(ModelError, match=cause):
        Extractor(config.parent).extract(RICH)
