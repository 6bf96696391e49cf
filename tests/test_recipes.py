"""The recipes of the papers' models, from a data folder to a model that runs."""

import sys

import pytest

from keyconcept import Extractor
from recipes import cnn, gacen
from tests.support import labels
from tests.toy_data import TEXTS, toy_data


@pytest.mark.parametrize("recipe", [cnn, gacen])
def test_a_recipe_builds_a_model_that_finds_what_it_was_taught(recipe, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("keyconcept.models.cnn.training.run._MOST_EPOCHS", 4)
    monkeypatch.setattr("keyconcept.models.gacen.training.matching.STEPS", 3)
    monkeypatch.setattr(sys, "argv", ["recipe", str(toy_data(tmp_path / "data")), "-o", "model"])
    recipe.main()
    assert "CC BY-SA" in (tmp_path / "model" / "README.md").read_text()
    assert "inner tube" in labels(Extractor("./model").extract(TEXTS[1]["text"]))
