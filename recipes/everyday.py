"""The corpora that are written in Markdown: everyday texts, and sections of books."""

import gzip
import json
import random
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from keyconcept.readers import markdown
from keyconcept.readers.parsed import ReadOptions
from keyconcept.records import Document
from keyconcept.training.grades import ACCEPTABLE_WEIGHT, Grade, Graded

Record = dict[str, Any]
_FEWEST_BOOK_LABELS, _SHORTEST_SECTION, _SECTIONS_PER_BOOK = 3, 600, 70


def records(path: Path) -> list[Record]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def as_note(record: Record) -> Document:
    """As a user would have it: a Markdown file, with its title in the front matter."""
    source = f"---\ntitle: {json.dumps(record['title'], ensure_ascii=False)}\n---\n\n{record['text']}\n"
    return markdown.parse(source.encode(), record["id"], ReadOptions()).document


def labelled(data: Path, split: str = "train") -> list[Graded]:
    return list(map(graded, records(data / "everyday" / f"{split}.jsonl.gz")))


def graded(record: Record) -> Graded:
    """Key phrases come best first, so the earlier ones weigh more."""
    grades = dict.fromkeys(record["acceptable"], Grade(0, 1, ACCEPTABLE_WEIGHT))
    grades |= {phrase: Grade(1, 1, 1.3 - 0.1 * min(rank, 5)) for rank, phrase in enumerate(record["keyphrases"])}
    return Graded(as_note(record), grades, lists_acceptable=True)


def unlabelled(data: Path) -> list[Document]:
    return [as_note(record) for record in records(data / "everyday" / "unlabelled.jsonl.gz")]


def book_sections(data: Path, *, with_emphasis: bool) -> list[Graded]:
    """With their authors' index entries and defined terms. Emphasis gives most of the latter away."""
    found = []
    for book in sorted((data / "books" / "train").glob("*.jsonl.gz")):
        sections = []
        for record in records(book):
            text = record["text"] if with_emphasis else re.sub(r"\*+", "", record["text"])
            phrases = [*record.get("keyphrases", ()), *(record["text"][a:b] for a, b in record.get("spans", ()))]
            grades = {phrase: Grade(1, 1, 1) for phrase in phrases if phrase.lower() in text.lower()}
            if len(grades) >= _FEWEST_BOOK_LABELS and len(text) > _SHORTEST_SECTION:
                sections.append(Graded(as_note(record | {"text": text}), grades))
        random.Random(0).shuffle(sections)
        found += sections[:_SECTIONS_PER_BOOK]
    return found


def some_untitled(documents: list[Graded], share: float, seed: int) -> list[Graded]:
    """Otherwise a missing title would stand for one corpus's style of labels."""
    choose = random.Random(seed)
    return [
        replace(graded, document=replace(graded.document, title="")) if choose.random() < share else graded
        for graded in documents
    ]
