"""A book's entries against its author's own index and defined terms; or, with --cost, what a long book takes."""

import re
import tempfile
from collections.abc import Callable, Container, Sequence
from pathlib import Path
from statistics import mean

from benchmarks import common
from keyconcept import Document, Entry, Extractor, entries
from keyconcept.evaluation.metrics import Counts
from recipes.books.labelled import Key, LabelledBook, key_of, without_emphasis

COLUMNS = ["Index entries", "Index places", "Glossary terms", "Definitions"]
# A quotation of another length is no definition, wherever it stands.
SHORTEST_DEFINITION, LONGEST_DEFINITION = 25, 600
WORDS_OF_A_THOUSAND_PAGES = 450_000


def matched(found: Sequence[Entry], wanted: Container[Key]) -> dict[Key, Entry]:
    """Each entry answers at most one of the author's: by its name if it can, or else by an alias."""
    answers: dict[Key, Entry] = {}
    unmatched = [
        entry
        for entry in found
        if key_of(entry.name) not in wanted or answers.setdefault(key_of(entry.name), entry) is not entry
    ]
    for entry in unmatched:
        if free := [key for key in map(key_of, entry.aliases) if key in wanted and key not in answers]:
            answers[free[0]] = entry
    return answers


def index_figures(book: LabelledBook, found: Sequence[Entry]) -> list[Counts]:
    def sections(entry: Entry) -> set[int]:
        return {book.section_at(place.start) for place in entry.places}

    answers = matched(found, book.index)
    hits = sum(len(sections(entry) & book.index[key]) for key, entry in answers.items())
    return [
        Counts(len(answers), len(found), len(book.index)),
        Counts(hits, sum(len(sections(entry)) for entry in found), sum(map(len, book.index.values()))),
    ]


def glossary_figures(book: LabelledBook, found: Sequence[Entry]) -> list[Counts]:
    defined = [entry for entry in found if entry.definition]
    answers, hits = matched(defined, book.marked), 0
    for key, entry in answers.items():
        quoted = entry.definition
        fits = SHORTEST_DEFINITION <= len(quoted.text) <= LONGEST_DEFINITION
        hits += fits and any(quoted.start < end and start < quoted.end for start, end in book.marked[key])
    return [Counts(count, len(defined), len(book.marked)) for count in (len(answers), hits)]


def agreement(books: Sequence[LabelledBook], extractor: Extractor, prepare: Callable[[Document], Document]) -> str:
    rows = {}
    for book in books:
        found = entries([prepare(book.document)], extractor=extractor)
        counts = index_figures(book, found) + glossary_figures(book, found)
        rows[book.name] = [100 * each.f1 if each.gold else None for each in counts]
    known = ([cell for cell in column if cell is not None] for column in zip(*rows.values(), strict=True))
    rows["Mean"] = [mean(column) if column else None for column in known]
    cells = [[name, *("–" if cell is None else f"{cell:.1f}" for cell in row)] for name, row in rows.items()]
    return common.markdown_table(["F1", *COLUMNS], cells)


def cost(books: Sequence[LabelledBook], model: str, rounds: int) -> str:
    text = "".join(book.document.text for book in books)
    last_word = list(re.finditer(r"\S+", text))[:WORDS_OF_A_THOUSAND_PAGES][-1]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "book.md")
        path.write_text(text[: last_word.end()], "utf-8")
        formats = ["jsonl", "index"]
        commands = [common.command("extract", path, "--model", model, "--format", name) for name in formats]
        costs = common.median_costs(*commands, rounds=rounds)
    rows = [
        [name, f"{seconds / costs[0][0]:.2f}", f"{peak:.0f}"]
        for name, (seconds, peak) in zip(formats, costs, strict=True)
    ]
    return common.markdown_table(["Format", "Time, relative", "Peak MB"], rows)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--split", choices=["test", "dev", "train"], default="test")
    parser.add_argument("--model", default="fast")
    parser.add_argument("--plain", action="store_true", help="without bold and italics")
    parser.add_argument("--cost", type=int, metavar="ROUNDS", help="on the training books, joined into one")
    arguments = parser.parse_args()
    folder = arguments.data / "books" / ("train" if arguments.cost else arguments.split)
    books = [LabelledBook.read(path) for path in sorted(folder.glob("*.jsonl.gz"))]
    if arguments.cost:
        print(cost(books, arguments.model, arguments.cost))
    else:
        print(agreement(books, Extractor(arguments.model), without_emphasis if arguments.plain else lambda each: each))


if __name__ == "__main__":
    main()
