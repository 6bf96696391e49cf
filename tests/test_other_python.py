"""Results are the same on the system's Python, where that is another one. Debian 12's has a fault in `re`."""

import json
import os
import subprocess
import sys

import pytest

from tests.support import EXAMPLE, FIXTURES, ROOT

SYSTEM = "/usr/bin/python3"


def output(python, *arguments, **environment):
    return subprocess.check_output([python, *map(str, arguments)], text=True, env=os.environ | environment)


@pytest.fixture
def system_path(tmp_path):
    """A module search path on which the system's Python finds keyconcept and what it needs."""
    version = (
        json.loads(output(SYSTEM, "-c", "import sys; print(list(sys.version_info[:3]))"))
        if os.access(SYSTEM, os.X_OK)
        else []
    )
    if version < [3, 11] or version == list(sys.version_info[:3]):
        pytest.skip("the system has no other Python that keyconcept accepts")
    if version[:2] == list(sys.version_info[:2]):
        packages = [folder for folder in sys.path if folder.endswith("site-packages")]
        return os.pathsep.join([str(ROOT / "src"), *packages])
    output(sys.executable, "-m", "pip", "--python", SYSTEM, "install", "--quiet", "--target", tmp_path / "site", ROOT)
    return str(tmp_path / "site")


def test_both_pythons_give_the_same_results(system_path, write):
    rich = json.loads((FIXTURES / "version-1.json").read_text("utf-8"))["text"]
    inputs = [EXAMPLE.parent, write("rich.md", rich), write("ascii.txt", rich.encode("ascii", "ignore"))]
    for options in (["--top-n", "auto"], ["--model", FIXTURES / "fast-v1-trained", "--all"]):
        command = ["-m", "keyconcept", "extract", *inputs, "--format", "jsonl", "--language", "en", *options]
        expected = output(sys.executable, *command)
        assert '"linear probing"' in expected.lower()
        assert output(SYSTEM, *command, PYTHONPATH=system_path, PYTHONDONTWRITEBYTECODE="1") == expected
