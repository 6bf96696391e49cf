import json
import shutil
from pathlib import Path

import pytest

from keyconcept import Extractor, ModelError
from keyconcept.models import catalog, folder
from tests.support import EXAMPLE, FIXTURES, labels


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(FIXTURES / "fast-v1", tmp_path / "model")


def edit_config(path, **changes):
    (path / "config.json").write_text(json.dumps(json.loads((path / "config.json").read_text()) | changes))


@pytest.mark.parametrize("name", ["fast-v1", "cnn-v1", "gacen-v1", "fast-v2", "cnn-v2", "gacen-v2"])
def test_each_format_version_still_gives_its_results(name):
    expected = json.loads((FIXTURES / f"{name}.json").read_text())
    result = Extractor(FIXTURES / name).extract(expected["text"])
    assert expected["concepts"] and labels(result) == list(expected["concepts"])
    assert [concept.score for concept in result] == pytest.approx(list(expected["concepts"].values()), abs=0.01)


@pytest.mark.parametrize("kind", [kind for kind in catalog.KINDS if kind != "accurate"])
def test_a_saved_model_stands_alone_and_agrees(tmp_path, kind):
    catalog.load(kind).save(tmp_path / "saved", "card")
    text = EXAMPLE.read_text()
    assert Extractor(tmp_path / "saved").extract(text) == Extractor(kind).extract(text)


def test_the_default_model_is_under_10_mb():
    assert sum(file.stat().st_size for file in (folder.BUNDLED / "fast").iterdir()) < 10_000_000


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: (path / "config.json").unlink(), "config.json: cannot be read"),
        (lambda path: (path / "config.json").write_text("{"), "config.json: damaged .*line 1"),
        (lambda path: (path / "config.json").write_text("[]"), '"format_version" is missing'),
        (lambda path: (path / "words.safetensors").unlink(), "words.safetensors: cannot be read"),
        (lambda path: (path / "tagger.safetensors").write_bytes(b"cut"), "tagger.safetensors: damaged"),
        (lambda path: edit_config(path, threshold="high"), '"threshold" is missing or damaged'),
        (lambda path: edit_config(path, head_weights={"other": 1}), '"head_weights" must'),
        (lambda path: edit_config(path, format_version=99), "format_version is 99.*Upgrade"),
        (lambda path: edit_config(path, kind="other"), "'other' model"),
        (shutil.rmtree, "neither a model folder nor a bundled model"),
    ],
)
def test_damage_is_named(copy, run, damage, cause):
    damage(copy)
    with pytest.raises(ModelError, match=cause):
        Extractor(copy)
    ran = run("extract", EXAMPLE, "--model", copy)
    assert (ran.status, ran.out, ran.err[:7]) == (1, "", "error: ")


def test_saving_never_replaces_other_files(copy, write):
    model = catalog.load(copy)
    notes = write("model/notes.txt", "mine")
    readme = write("project/README.md", "mine")
    for path in (copy, notes, readme.parent):
        with pytest.raises(ModelError):
            model.save(path, "card")
    assert notes.read_text() == readme.read_text() == "mine"


@pytest.mark.parametrize("failing", ["write_text", "rename"])
def test_a_failed_save_leaves_the_old_model(copy, monkeypatch, failing):
    before, works = {file.name: file.read_bytes() for file in copy.iterdir()}, getattr(Path, failing)

    def fail(path, *arguments):
        if "new" in path.parts[-2:]:
            raise OSError(28, "No space left on device")
        return works(path, *arguments)

    monkeypatch.setattr(Path, failing, fail)
    with pytest.raises(ModelError, match="No space left"):
        catalog.load("fast").save(copy, "card")
    assert {file.name: file.read_bytes() for file in copy.iterdir()} == before
    assert list(copy.parent.iterdir()) == [copy]
