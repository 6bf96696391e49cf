"""Fit the learned definer, and the networks that choose a book's entries, on what a `fast` model makes of books."""

import argparse
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from keyconcept.arrays import Arrays
from keyconcept.corpus.entries.reading import read_documents
from keyconcept.extractor import Extractor, map_batches
from keyconcept.models import catalog, folder
from keyconcept.models.fast.model import FastModel
from keyconcept.records import Document
from keyconcept.training.card import card
from recipes.books.definitions import Effort, fit_definers
from recipes.books.entries import fit_entries, read_book
from recipes.books.keeping import fit_keeping, read_labels
from recipes.books.labelled import (
    Judged,
    LabelledBook,
    json_lines,
    markdown_document,
    read_verdicts,
    read_written,
)
from recipes.judge.sources import books_and_works
from recipes.steps import Steps

LABELS = Path(__file__).parent / "labels"
_EVERYDAY_STEP = 4
_SUMMARY = (
    "The English definition finder, and the networks that choose a book's entries and their places. They read what the "
    "bundled `fast` model makes of a text. Made by `python -m recipes.books`, seed {seed}."
)
_DATA = [
    "Thirteen books, with the index entries and defined terms that their authors marked. GFDL: Abstract Algebra "
    "(twjudson/aata) and the manuals of Bison, Emacs, the GNU C Library and GNU Make. CC BY-SA: Corpus Linguistics "
    "(langsci/148), Light and Matter (bcrowell/lm), Lecture Notes in Population Genetics (kholsinger) and Learning "
    "Statistics with R (djnavarro/rbook). CC BY: forall x (rzach/forallx-yyc), Open Data Structures (patmorin/ods) and "
    "Analyzing Meaning (langsci/144). The PostgreSQL manual, under its own licence.",
    "Model-labelled verdicts on sentences of those books, of English Wikipedia (CC BY-SA), of ACM abstracts and the "
    "lecture captions of Pan et al. (terms not stated), and of the everyday corpus's training texts, which credits "
    "each source; and model-written sentences.",
    "Model-labelled verdicts on index entries of those books, and of the works that the card of `judge` lists.",
    "The outputs of the `fast` model and of `judge`, whose cards say what those learned from.",
]


def build(
    model: FastModel,
    books: Sequence[LabelledBook],
    judged: Sequence[Judged],
    others: Sequence[Document],
    drafts: Sequence[tuple[Sequence[Document], Mapping[str, bool]]],
    effort: Effort,
    step: Steps,
) -> folder.Contents:
    """`drafts` are works, each with the verdicts on some of its terms."""
    definers = step("definer", lambda: fit_definers(model, books, judged, others, effort))

    def fit_choice() -> Arrays:
        read = [read_book(book, model, definers.unseen_by(number)) for number, book in enumerate(books)]
        return fit_entries(read, steps=effort.steps // 2, seed=effort.seed)

    entries, extractor = step("entries", fit_choice), Extractor(replace(model, definer=definers.final))
    readings = step("drafts", lambda: [list(map_batches(extractor, work, read_documents)) for work, _ in drafts])
    labelled = [(its_readings, labels) for its_readings, (_, labels) in zip(readings, drafts, strict=True)]
    entries |= fit_keeping(labelled, definers.final, entries, steps=effort.steps // 5, seed=effort.seed)
    return folder.Contents({"kind": "books"}, definers.final.contents().files | {"entries": entries})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, default=folder.BUNDLED / "books", help="the folder to write")
    parser.add_argument("--verdicts", type=Path, default=LABELS / "verdicts.jsonl")
    parser.add_argument("--steps", type=int, default=Effort.steps)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--work", type=Path, help="keeps each finished step, so that a stopped run can go on")
    arguments = parser.parse_args()

    model, data = catalog.load("fast"), arguments.data
    assert isinstance(model, FastModel)
    books = [LabelledBook.read(path) for path in sorted((data / "books" / "train").glob("*.jsonl.gz"))]
    judged = read_verdicts(arguments.verdicts, data) + read_written(LABELS / "written.txt")
    everyday = islice(json_lines(data / "everyday" / "train.jsonl.gz"), 0, None, _EVERYDAY_STEP)
    others = [markdown_document(record["text"], record["id"]) for record in everyday]
    labels, effort = read_labels(LABELS / "index-entries.jsonl"), Effort(steps=arguments.steps, seed=arguments.seed)
    drafts = [(documents, labels[name]) for name, documents in books_and_works(data) if name in labels]
    with tempfile.TemporaryDirectory() as scratch:
        contents = build(model, books, judged, others, drafts, effort, Steps(arguments.work or Path(scratch)))
    text = card("books", _SUMMARY.format(seed=arguments.seed), data_and_terms=_DATA)
    folder.save(arguments.output, model.language, contents, text)


if __name__ == "__main__":
    main()
