"""Peak memory of a training run at the paper's size."""

import sys

from benchmarks import common
from benchmarks.cnn.prepare import PAPER_SAMPLES
from benchmarks.cnn.study import Study
from recipes import wikipedia


def measure(study: Study) -> float:
    """In megabytes. The corpus has too few distinct titles, so samples come from running text, where they repeat."""
    vectors = study.work / "vectors.bin"
    options = {"--titles": wikipedia.titles(study.data, "en"), "--sampling": "running", "--samples": PAPER_SAMPLES}
    options |= {"--vectors": vectors if vectors.exists() else study.vectors, "--filters": 1, "--epochs": 1}
    command = [sys.executable, "-m", "keyconcept", "train", "cnn", study.data / "wikipedia" / "articles.en.03.jsonl.gz"]
    return common.cost_of(
        [*command, "-o", study.work / "cnn-memory", *(f"{name}={value}" for name, value in options.items())]
    )[1]
