"""Corpora as folders of notes."""

import gzip
import json
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from keyconcept import read


def records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) as lines:
        return list(map(json.loads, lines))


def save_note(path: Path, title: str, text: str, tags: Sequence[str] = ()) -> None:
    fields = {"title": title} | ({"tags": tags} if tags else {})
    head = "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"---\n{head}---\n{text}\n", "utf-8")


def save_notes(data: Path, folder: Path, count: int) -> list[str]:
    """Wikipedia's articles. Gives their titles."""
    files = (data / "wikipedia" / f"articles.en.{part}.jsonl.gz" for part in ("02", "03"))
    titles = []
    for number, article in enumerate(islice(chain.from_iterable(map(read, files)), count)):
        note = folder / str(number % 50) / f"{number}.md"
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(f"# {article.title}\n\n{article.text}\n", "utf-8")
        titles.append(article.title)
    return titles
