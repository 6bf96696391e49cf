"""Fit the learned definer, and the networks that choose a book's entries, on what a `fast` model makes of books."""

from collections.abc import Iterator, Sequence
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
from recipes.books.drafts import Draft, fit_on_drafts, read_kept
from recipes.books.entries import fit_entries, read_book
from recipes.books.labelled import (
    Judged,
    LabelledBook,
    json_lines,
    markdown_document,
    read_verdicts,
    read_written,
    without_emphasis,
)
from recipes.judge.sentences import SENTENCE_LABELS, labelled_documents
from recipes.judge.sources import training_books
from recipes.steps import Steps, recipe_parser, steps_in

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
    "Model-labelled verdicts on sentences of those books, of English Wikipedia (CC BY-SA), of ACM abstracts "
    "(terms not stated), and of the everyday corpus's training texts, which credits each source; and "
    "model-written sentences.",
    "Model-labelled verdicts on index entries and sentences of those books, and of books made of Wikipedia's articles.",
    "The outputs of the `fast` model and of `judge`, whose cards say what those learned from.",
]


def drafts_of(books: Sequence[tuple[str, list[Document]]], extractor: Extractor) -> Iterator[Draft]:
    """Each with its emphasis, and without."""
    is_kept = read_kept(LABELS / "index-entries.jsonl")
    for name, documents in books:
        verdicts = {document.id: its for document, its in labelled_documents(SENTENCE_LABELS, [(name, documents)])}
        for version in (documents, map(without_emphasis, documents)):
            yield Draft(list(map_batches(extractor, version, read_documents)), is_kept[name], verdicts)


def build(
    model: FastModel,
    books: Sequence[LabelledBook],
    judged: Sequence[Judged],
    others: Sequence[Document],
    drafted: Sequence[tuple[str, list[Document]]],
    effort: Effort,
    step: Steps,
) -> folder.Contents:
    """`drafted` are the books, by name, whose drafts have been labelled."""
    definers = step("definer", lambda: fit_definers(model, books, judged, others, effort))

    def fit_choice() -> Arrays:
        read = [read_book(book, model, definers.unseen_by(number)) for number, book in enumerate(books)]
        return fit_entries(read, steps=effort.steps // 2, seed=effort.seed)

    entries, extractor = step("entries", fit_choice), Extractor(replace(model, definer=definers.final))
    drafts = step("drafts", lambda: list(drafts_of(drafted, extractor)))
    entries |= fit_on_drafts(drafts, definers.final, entries, steps=effort.steps // 2, seed=effort.seed)
    return folder.Contents({"kind": "books"}, definers.final.contents().files | {"entries": entries})


def main() -> None:
    parser = recipe_parser("books", __doc__)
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
    effort = Effort(steps=arguments.steps, seed=arguments.seed)
    with steps_in(arguments.work) as step:
        contents = build(model, books, judged, others, list(training_books(data)), effort, step)
    text = card("books", _SUMMARY.format(seed=arguments.seed), data_and_terms=_DATA)
    folder.save(arguments.output, model.language, contents, text)


if __name__ == "__main__":
    main()
