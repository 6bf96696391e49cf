"""Wikipedia's articles, split by title into training, dev and test."""

import json
import zlib
from collections.abc import Iterable
from pathlib import Path

from keyconcept import Document, read


def split(
    data: Path, language: str, *, held_out_percent: int = 2
) -> tuple[list[Document], list[Document], list[Document]]:
    """Dev and test each get `held_out_percent`. An article that is in two files falls on one side."""
    train, dev, test = sides = [], [], []
    for file in sorted((data / "wikipedia").glob(f"articles.{language}.*.jsonl.gz")):
        for article in read(file):
            side = zlib.crc32(article.title.encode()) % 100 // held_out_percent
            (test if side == 0 else dev if side == 1 else train).append(article)
    return sides


def titles(data: Path, language: str) -> Path:
    return data / "wikipedia" / f"titles.{language}.txt.gz"


def save(articles: Iterable[Document], path: Path) -> Path:
    """Keeps an existing file, so that training can resume."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        lines = (json.dumps({"title": a.title, "text": a.text, "lang": a.language}) + "\n" for a in articles)
        path.with_suffix(".partial").write_text("".join(lines))
        path.with_suffix(".partial").replace(path)
    return path
