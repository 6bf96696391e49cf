"""`python -m recipes`, and the records of what each shipped part was fitted on."""

import argparse
import runpy
import shutil
import subprocess
import sys

import pytest

from keyconcept.models.folder import BUNDLED
from recipes import __main__ as command
from recipes import parts

# The first stage behind these read a lexicon with version 1 of the keys. Running the recipe of `fast` ends this.
KNOWN_STALE = {part: ["fast/lexicon"] for part in ("fast/words", "accurate/network", "fast/tagger")}


@pytest.fixture
def bundled(tmp_path, monkeypatch):
    """Stand-ins for the parts, and records that call them all fresh."""
    for part in parts.INPUTS:
        (file := tmp_path / f"{part}.safetensors").parent.mkdir(exist_ok=True)
        file.write_text(part)
    monkeypatch.setattr(parts, "BUNDLED", tmp_path)
    monkeypatch.setattr(parts, "RECORDS", shutil.copy(parts.RECORDS, tmp_path / "records.json"))
    for recipe in parts.RECIPES.values():
        parts.record(recipe)
    return tmp_path


@pytest.fixture
def commands(bundled, monkeypatch):
    """Those that were run. Each stands in for its recipe by rewriting that recipe's parts."""
    ran = []

    def run(line):
        ran.append(list(map(str, line[2:])))
        for part in parts.RECIPES[line[2].removeprefix("recipes.")].parts:
            (bundled / f"{part}.safetensors").write_text(f"new {part}")
        return subprocess.CompletedProcess(line, 0)

    monkeypatch.setattr(subprocess, "run", run)
    return ran


def test_no_other_part_is_stale():
    assert parts.stale_parts() == KNOWN_STALE, "run `python -m recipes DATA --only ...` for these"


def test_every_bundled_file_has_a_recipe_and_a_record():
    files = {file.relative_to(BUNDLED).with_suffix("").as_posix() for file in BUNDLED.glob("*/*.safetensors")}
    assert files | {"tags/weights", "search/weights", "links/weights"} == set(parts.INPUTS) == set(parts.read_records())


def test_each_part_is_fitted_only_on_earlier_ones():
    order = list(parts.INPUTS)
    for number, part in enumerate(order):
        assert set(parts.INPUTS[part]) <= set(order[:number]), part


def test_a_whole_run_leaves_nothing_stale(bundled, commands):
    command.main([str(bundled)])
    assert [line[0] for line in commands] == [f"recipes.{name}" for name in parts.RECIPES]
    assert parts.stale_parts() == {}


def test_rebuilding_one_model_makes_those_fitted_on_it_stale(bundled, commands, capsys):
    command.main([str(bundled), "--only", "fast"])
    assert {"books/definer", "gacen/network", "tags/weights", "search/weights"} <= set(parts.stale_parts())
    assert not {"fast/ranker", "multilingual/words", "judge/judge"} & set(parts.stale_parts())
    assert "cnn/network is stale" in capsys.readouterr().err


def test_a_recipe_that_fails_is_not_recorded_as_fresh(bundled, monkeypatch):
    (bundled / "fast/words.safetensors").write_text("changed")
    monkeypatch.setattr(subprocess, "run", lambda line: subprocess.CompletedProcess(line, 1))
    with pytest.raises(SystemExit, match="--only cnn search"):
        command.main([str(bundled), "--only", "search", "cnn"])
    assert "cnn/network" in parts.stale_parts()


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_each_recipe_accepts_its_command_line(bundled, commands, monkeypatch):
    command.main([str(bundled)])
    parse = argparse.ArgumentParser.parse_args
    monkeypatch.setattr(argparse.ArgumentParser, "parse_args", lambda *given: sys.exit(parse(*given).data))
    for line in commands:
        monkeypatch.setattr(sys, "argv", line.copy())
        with pytest.raises(SystemExit) as stop:
            runpy.run_module(line[0], run_name="__main__")
        assert stop.value.code == bundled
