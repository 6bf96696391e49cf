"""Draw glossary entries at random for their wording to be judged, or count the verdicts on such a draw."""

import argparse
import json
import random
from collections import defaultdict
from pathlib import Path

import keyconcept
from benchmarks import common
from keyconcept.books import book_of

VERDICTS = Path(__file__).with_name("glossary-verdicts.jsonl")
SAMPLE = 100


def draw(paths: list[Path]) -> None:
    """As many from each document. What a short glossary lacks is made up from the longer ones."""
    books = sorted(((path, book_of(keyconcept.read(path))) for path in paths), key=lambda pair: len(pair[1].glossary))
    wanted = SAMPLE
    for done, (path, book) in enumerate(books):
        count = min(wanted // (len(books) - done), len(book.glossary))
        wanted -= count
        for entry in random.Random(0).sample(book.glossary, count):
            found = entry.definition
            place = {"id": Path(found.id).name, "start": found.start, "end": found.end}
            row = {"document": path.name, "of": len(book.glossary), "term": entry.name, **place}
            print(json.dumps(row | {"wording": book.wording(entry)}, ensure_ascii=False))


def tally() -> None:
    verdicts = defaultdict(list)
    for row in map(json.loads, VERDICTS.read_text("utf-8").splitlines()):
        verdicts[row["document"]].append(row["defines"])
    verdicts["All"] = [verdict for each in verdicts.values() for verdict in each]
    rows = [[name, len(each), sum(each)] for name, each in verdicts.items()]
    print(common.markdown_table(["Document", "Drawn", "Define their term"], rows))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, nargs="*", help="without any, the kept verdicts are counted")
    documents = parser.parse_args().documents
    draw(documents) if documents else tally()


if __name__ == "__main__":
    main()
