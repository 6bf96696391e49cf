"""Output never replaces a collection, a ledger or a model."""

import shutil
from pathlib import Path

import pytest

import keyconcept
from tests.support import EXAMPLE, FIXTURES


@pytest.fixture
def kept(run, tmp_path):
    """Under names that do not give them away. Each file's content, by its path."""
    shutil.copytree(FIXTURES / "fast-v1", "model")
    for name, fixture in {"a.txt": "collection-v1.db", "b.txt": "tags-v1.json", "c.txt": "tags-v2.json"}.items():
        shutil.copy(FIXTURES / fixture, name)
    Path("a.txt-shm").write_bytes(b"\0" * 10)
    Path("link").symlink_to("model/README.md")
    Path("weights").hardlink_to("model/words.safetensors")
    Path("settings").hardlink_to("model/config.json")
    return lambda: {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "target",
    "a.txt a.txt-wal a.txt-shm b.txt c.txt model/config.json model/README.md model/new link weights settings".split(),
)
def test_the_command_and_the_library_refuse(run, kept, target):
    before = kept()
    refused = run("extract", EXAMPLE, "-o", target)
    assert refused.status == 1 and "which output never replaces" in refused.err
    with pytest.raises(keyconcept.KeyconceptError, match="never replaces"):
        keyconcept.Extractor().save_frequencies(["A hash table."], target)
    assert kept() == before


def test_earlier_output_is_replaced(run, write):
    shutil.copy(FIXTURES / "frequencies-v1.jsonl", "counts")
    write("config.json", '{"theme": "dark"}')
    write("counts-wal", "Not a collection's.")
    for target in ("counts", "counts-wal", "config.json"):
        assert run("extract", EXAMPLE, "-o", target).status == 0 and "hash table" in Path(target).read_text()
