"""Fit the learned definer, and the networks that choose a book's entries, on what a `fast` model makes of books."""

import argparse
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from keyconcept.cli.console import say
from keyconcept.models import catalog, folder
from keyconcept.models.fast.model import FastModel
from keyconcept.records import Document
from keyconcept.training.card import card
from recipes.books.definitions import Effort, fit_definers
from recipes.books.entries import fit_entries, read_book
from recipes.books.labelled import (
    Judged,
    LabelledBook,
    json_lines,
    markdown_document,
    read_verdicts,
    read_written,
)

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
    "The outputs of the `fast` model, whose card says what that learned from.",
]


def build(
    model: FastModel,
    books: Sequence[LabelledBook],
    judged: Sequence[Judged],
    others: Sequence[Document],
    effort: Effort,
) -> folder.Contents:
    say("Fitting the definer")
    definers = fit_definers(model, books, judged, others, effort)
    say("Reading the books")
    read = [read_book(book, model, definers.unseen_by(number)) for number, book in enumerate(books)]
    say("Fitting the choice of entries")
    entries = fit_entries(read, steps=effort.steps // 2, seed=effort.seed)
    return folder.Contents({"kind": "books"}, definers.final.contents().files | {"entries": entries})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, default=folder.BUNDLED / "books", help="the folder to write")
    parser.add_argument("--verdicts", type=Path, default=LABELS / "verdicts.jsonl")
    parser.add_argument("--steps", type=int, default=Effort.steps)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    model, data = catalog.load("fast"), arguments.data
    assert isinstance(model, FastModel)
    books = [LabelledBook.read(path) for path in sorted((data / "books" / "train").glob("*.jsonl.gz"))]
    judged = read_verdicts(arguments.verdicts, data) + read_written(LABELS / "written.txt")
    everyday = islice(json_lines(data / "everyday" / "train.jsonl.gz"), 0, None, _EVERYDAY_STEP)
    others = [markdown_document(record["text"], record["id"]) for record in everyday]
    contents = build(model, books, judged, others, Effort(steps=arguments.steps, seed=arguments.seed))
    text = card("books", _SUMMARY.format(seed=arguments.seed), data_and_terms=_DATA)
    folder.save(arguments.output, model.language, contents, text)


if __name__ == "__main__":
    main()
