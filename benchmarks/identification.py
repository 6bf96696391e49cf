"""How often a text's language is told rightly, from the whole of it and from a small part."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from benchmarks import common
from keyconcept import Document
from keyconcept.text.codes import base_language
from keyconcept.text.identify import detect_language
from recipes.everyday import Record, as_note, records

FILES = {
    "test": ["languages/test", "everyday/test"],
    "dev": ["languages/train", "languages/dev", "languages/unlabelled", "everyday/train", "everyday/dev"],
}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=。)|\n")


def parts_of(record: Record, choose: random.Random) -> Iterator[tuple[str, Document]]:
    yield "Whole text", as_note(record)
    pieces = _SENTENCE_END.split(record["text"])
    if sentences := [each for each in pieces if 30 <= len(each) <= 200 and mean(map(str.isalpha, each)) > 0.7]:
        yield "One sentence", Document(choose.choice(sentences))
    if len(record.get("keyphrases", ())) > 2:
        yield "A list of its key phrases", Document(", ".join(record["keyphrases"]))
    if record["title"]:
        yield "Its title", Document(record["title"])


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--split", choices=FILES, default="test")
    arguments = parser.parse_args()
    outcomes: dict[str, dict[bool, list[bool]]] = defaultdict(lambda: {True: [], False: []})
    choose = random.Random(0)
    for name in FILES[arguments.split]:
        for record in records(arguments.data / f"{name}.jsonl.gz"):
            language = base_language(record["lang"])
            for part, document in parts_of(record, choose):
                outcomes[part][language == "en"].append(detect_language(document) == language)
    rows = ([part, *(f"{100 * mean(right):.1f}" for right in each.values())] for part, each in outcomes.items())
    print(common.markdown_table(["Told rightly, %", "English", "Other languages"], rows))


if __name__ == "__main__":
    main()
