"""Arguments and tables that the benchmarks share."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

SYSTEMS = ["first-phrases", "tfidf", "yake", "yake-rust", "keybert", "fast"]


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder of corpora")
    arguments.add_argument("--spacy-model", default="en_core_web_sm", help="a name or a folder")
    return arguments


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(header) - text_columns)
    lines = ["| " + " | ".join(map(str, row)) + " |" for row in [header, *rows]]
    return "\n".join([lines[0], "|" + "|".join(rule) + "|", *lines[1:]])
