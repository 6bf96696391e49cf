"""Draw definitions, index entries, broader pairs and links at random for a reader to judge, or count the verdicts."""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks import common
from benchmarks.collection.links import LinkedFolder
from keyconcept.books import book_of
from keyconcept.corpus.book import Book
from keyconcept.corpus.links.choosing import FolderLinks
from keyconcept.corpus.relations.graph import graph_of
from recipes.books.labelled import LabelledBook
from recipes.judge.sources import work

VERDICTS = Path(__file__).with_name("sample-verdicts.jsonl")
SAMPLE = 100
UNSEEN = {"bitcoin": "book.asciidoc", "henry-viii": "20300-h.htm", "ai-act": "eu_ai_act.txt"}
UNSEEN |= {"probability": "32625-pdf.pdf"}
# Settings were chosen on the first halves of these, and on the whole of the last two.
HALF_SEEN = {"grammatik-de": ("main.tex", "de"), "d2l-zh": ("ORDER", "zh")}
SEEN = {"rust-reference": "ORDER", "ml-dictionary": "ADictML_Main.tex"}

Item = tuple[str, str]  # what is judged, and the words that show it


def drawn(kind: str, items: Mapping[str, Sequence[Item]]) -> Iterator[dict[str, str | int]]:
    """As many from each source. What a short one lacks is made up from the longer ones."""
    wanted = SAMPLE
    for done, (source, its) in enumerate(sorted(items.items(), key=lambda pair: len(pair[1]))):
        wanted -= (count := min(wanted // (len(items) - done), len(its)))
        for item, shown in random.Random(2).sample(its, count):
            yield {"kind": kind, "source": source, "of": len(its), "item": item, "shown": shown}


def definitions(book: Book, *, second_half: bool = False) -> list[Item]:
    starts = [0]
    for document in book.documents:
        starts.append(starts[-1] + len(document.text))
    first = starts[-1] // 2 * second_half
    placed = ((entry, starts[entry.definition.document] + entry.definition.start) for entry in book.glossary)
    return [(entry.name, book.wording(entry)) for entry, start in placed if start >= first]


def index_entries(book: Book) -> list[Item]:
    def context(document: int, start: int, end: int) -> str:
        return " ".join(book.documents[document].text[max(start - 80, 0) : end + 80].split())

    placed = (entry for entry in book.entries if entry.places)
    return [
        (
            ", ".join(filter(None, [it.parent, it.term])),
            context(it.places[0].document, it.places[0].start, it.places[0].end),
        )
        for it in placed
    ]


def broader_pairs(book: Book) -> list[Item]:
    graph = graph_of(book)
    return [(f"{graph.entries[one].name} < {graph.entries[other].name}", "") for one, other in graph.broader.items()]


def links(folder: LinkedFolder) -> list[Item]:
    notes = {note.document.id: note.document for note in folder.notes(0)}
    chosen = FolderLinks(folder.notes(0))
    return [
        (
            f"{name}: {link.text} -> {link.target}",
            f"{notes[name].text[max(link.start - 100, 0) : link.end + 80]} => {notes[link.target].text[:200]}",
        )
        for name in notes
        for link in chosen.of_note(name)
    ]


def draw(data: Path) -> Iterator[dict[str, str | int]]:
    def read(name: str, file: str, language: str = "en") -> Book:
        return book_of(work(data / "works" / name / file, language))

    books = {name: read(name, file) for name, file in UNSEEN.items()}
    books["openintro"] = book_of([LabelledBook.read(data / "books" / "test" / "openintro.jsonl.gz").document])
    yield from drawn("definition", {name: definitions(book) for name, book in books.items()})
    yield from drawn("index entry", {name: index_entries(book) for name, book in books.items()})
    abroad = {name: definitions(read(name, *facts), second_half=True) for name, facts in HALF_SEEN.items()}
    yield from drawn("definition in another language", abroad)
    books |= {name: read(name, file) for name, file in SEEN.items()}
    yield from drawn("broader", {name: broader_pairs(book) for name, book in books.items() if name != "openintro"})
    folders = map(LinkedFolder, sorted((data / "linked" / "test").glob("*.jsonl.gz")))
    yield from drawn("link", {folder.name: links(folder) for folder in folders})


def tally() -> str:
    verdicts = defaultdict(list)
    for row in map(json.loads, VERDICTS.read_text("utf-8").splitlines()):
        for source in (row["source"], "all"):
            verdicts[row["kind"], source].append(row["is_right"])
    rows = [[*names, len(each), sum(each)] for names, each in sorted(verdicts.items())]
    return common.markdown_table(["Kind", "Source", "Drawn", "Right"], rows, text_columns=2)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--draw", action="store_true", help="without it, the kept verdicts are counted")
    arguments = parser.parse_args()
    rows = (json.dumps(row, ensure_ascii=False) for row in draw(arguments.data))
    print("\n".join(rows) if arguments.draw else tally())


if __name__ == "__main__":
    main()
