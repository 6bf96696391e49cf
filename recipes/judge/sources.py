"""The texts whose sentences the judge learns from."""

from collections.abc import Iterator
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path

import keyconcept
from keyconcept.records import Document, Landmark, Layout
from recipes.books.anthologies import anthologies
from recipes.books.labelled import LabelledBook, json_lines, markdown_document

# No weight learns from `works/`. These, and the first halves of the last two, serve to choose settings.
_DEV_WORKS = {"frontier": "22994-h.htm", "whitehead": "41568-t.tex", "cpra": "new.md", "rust-reference": "ORDER"}
_DEV_WORKS |= {"ml-dictionary": "ADictML_Main.tex"}
_HALF_WORKS = {"grammatik-de": ("main.tex", "de"), "d2l-zh": ("ORDER", "zh")}
# Each with the number of its first documents that are read.
_CORPORA = {"everyday/train": 1500, "everyday/unlabelled": 1500, "languages/train": 900, "languages/unlabelled": 4300}
_CORPORA |= {"wikipedia/articles.en.00": 130, "wikipedia/articles.en.02": 900, "wikipedia/articles.de.00": 1186}
_CORPORA |= {"wikipedia/articles.es.00": 1500, "wikipedia/articles.fr.00": 1500, "wikipedia/articles.it.00": 200}
_CORPORA |= {"wikipedia/articles.zh.00": 800}


def sources(data: Path) -> Iterator[tuple[str, list[Document]]]:
    """Each by its name. A document states its language."""
    yield from training_books(data)
    for name, count in _CORPORA.items():
        records = islice(json_lines(data / f"{name}.jsonl.gz"), count)
        yield name, [replace(markdown_document(it["text"], str(it["id"])), language=it["lang"]) for it in records]


def training_books(data: Path) -> Iterator[tuple[str, list[Document]]]:
    yield from _books(data, "train")
    yield from anthologies(data)


def dev_books(data: Path) -> Iterator[tuple[str, list[Document]]]:
    yield from _books(data, "dev")
    for name, file in _DEV_WORKS.items():
        yield f"works/{name}", work(data / "works" / name / file, "en")
    yield "works/whitehead-pdf", work(data / "works" / "whitehead" / "41568-pdf.pdf", "en")
    for name, (file, language) in _HALF_WORKS.items():
        yield f"works/{name}", list(_first_half(work(data / "works" / name / file, language)))


def _books(data: Path, split: str) -> Iterator[tuple[str, list[Document]]]:
    for path in sorted((data / "books" / split).glob("*.jsonl.gz")):
        yield f"books/{split}/{path.name.split('.')[0]}", [LabelledBook.read(path).document]


def work(file: Path, language: str) -> list[Document]:
    """`ORDER` lists a work's files."""
    names = file.read_text("utf-8").split() if file.name == "ORDER" else [file.name]
    return [replace(each, id=name, language=language) for name in names for each in keyconcept.read(file.parent / name)]


def _first_half(documents: list[Document]) -> Iterator[Document]:
    left = sum(len(each.text) for each in documents) // 2
    for document in documents:
        if left > 0:
            yield _opening(document, document.text.find("\n\n", left)) if len(documents) == 1 else document
        left -= len(document.text)


def _opening(document: Document, end: int) -> Document:
    def before_end(item: tuple[int, ...] | Landmark) -> bool:
        return (item.start if isinstance(item, Landmark) else item[0]) < end

    kept = {each.name: tuple(filter(before_end, getattr(document.layout, each.name))) for each in fields(Layout)}
    return replace(document, text=document.text[:end], layout=Layout(**kept))
