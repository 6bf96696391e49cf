"""Arguments, tables and measurements that the benchmarks share."""

import argparse
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median

SYSTEMS = ["first-phrases", "tfidf", "yake", "yake-rust", "keybert", "cnn", "fast"]
# Measured from a small parent, since a child's peak memory starts at that of the process it was forked from.
_MEASURE = """import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""


def command(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "keyconcept", *map(str, arguments)]


def cost_of(command: Sequence[object]) -> tuple[float, float]:
    """Seconds and peak megabytes."""
    seconds, megabytes = subprocess.check_output([sys.executable, "-c", _MEASURE, *map(str, command)]).split()
    return float(seconds), float(megabytes)


def median_costs(*commands: Sequence[object], rounds: int) -> list[tuple[float, ...]]:
    """Of each command. They run in turns, since a machine's speed drifts."""
    turns = [list(map(cost_of, commands)) for _ in range(rounds)]
    return [tuple(map(median, zip(*costs, strict=True))) for costs in zip(*turns, strict=True)]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder of corpora")
    arguments.add_argument("--spacy-model", default="en_core_web_sm", help="a name or a folder")
    return arguments


def study_arguments(
    description: str | None, name: str, page: Path, scale_flag: str, scale_help: str
) -> argparse.Namespace:
    """For the reproduction of a paper. `large` tells whether `scale_flag` was given, and `work` is made ready."""
    options = parser(description)
    options.add_argument("--vectors", default="en_core_web_lg", help="300-wide vectors: a spaCy model or a file")
    options.add_argument(f"--{scale_flag}", dest="large", action="store_true", help=scale_help)
    options.add_argument("--jobs", type=int, default=2, help="networks trained at once")
    options.add_argument("--work", type=Path, help="keeps finished experiments for a re-run")
    options.add_argument("--page", type=Path, default=page)
    arguments = options.parse_args()
    arguments.work = arguments.work or Path("build", f"{name}-{scale_flag if arguments.large else 'study'}")
    arguments.work.mkdir(parents=True, exist_ok=True)
    return arguments


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(header) - text_columns)
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|" + "|".join(rule) + "|", *lines[1:]])
