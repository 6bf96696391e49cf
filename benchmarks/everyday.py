"""F1@5 on model-labelled everyday texts, and the share of the first five tags that a reader would accept."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import mean

from benchmarks import common, systems
from keyconcept import Document, Extractor
from keyconcept.evaluation.metrics import Counts, ranked_counts, stems
from keyconcept.readers.examples import Example
from recipes.everyday import Record, as_note, records

TOP = 5
_BANDS, _SHORT_WORDS = (0, 0.15, 0.3, 0.45, 0.6), 200
SYSTEMS = ["yake", "yake-rust", "keybert", "fast", "accurate"]


def f1(found: Sequence[list[str]], gold: Sequence[Record]) -> float:
    examples = (Example(Document(""), tuple(record["keyphrases"])) for record in gold)
    return 100 * sum((ranked_counts(*pair, TOP) for pair in zip(found, examples, strict=True)), Counts()).f1


def accepted(found: Sequence[list[str]], gold: Sequence[Record]) -> float:
    """An empty place is a miss. So is an earlier tag with words added or dropped, unless both are key."""
    hits = places = 0
    for phrases, record in zip(found, gold, strict=True):
        key, tags = set(stems(record["keyphrases"])), stems(phrases)[:TOP]
        fine = key.union(stems(record["acceptable"]))
        for place, tag in enumerate(tags):
            hits += tag in fine and not any(_repeats(tag, other) and not {tag, other} <= key for other in tags[:place])
        places += min(TOP, len(fine))
    return 100 * hits / places


def _repeats(tag: str, other: str) -> bool:
    words, other_words = set(tag.split()), set(other.split())
    return words <= other_words or other_words <= words


def calibration(model: str, notes: Sequence[Document], gold: Sequence[Record]) -> str:
    """How often the first five tags are key phrases and are accepted, by their score and the length of their text."""
    outcomes: dict[tuple[int, bool], list[tuple[bool, bool]]] = defaultdict(list)
    for result, record in zip(Extractor(model, top_n=TOP).extract_many(notes), gold, strict=True):
        key, acceptable = set(stems(record["keyphrases"])), set(stems(record["acceptable"]))
        for concept in result:
            tag, is_long = "".join(stems([concept.text])), len(record["text"].split()) > _SHORT_WORDS
            outcomes[bisect_right(_BANDS, concept.score) - 1, is_long].append((tag in key, tag in key | acceptable))

    def cell(tags: list[tuple[bool, bool]]) -> str:
        shares = " / ".join(f"{100 * mean(column):.0f}" for column in zip(*tags, strict=True))
        return f"{shares} ({len(tags)})"

    rows = ([f"From {low}", cell(outcomes[n, False]), cell(outcomes[n, True])] for n, low in enumerate(_BANDS))
    return common.markdown_table([f"{model}: key / accepted (tags)", f"Up to {_SHORT_WORDS} words", "Longer"], rows)


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--systems", nargs="+", default=SYSTEMS, help="peers, bundled models or folders")
    parser.add_argument("--split", choices=["test", "dev"], default="test")
    arguments = parser.parse_args()
    gold = records(arguments.data / "everyday" / f"{arguments.split}.jsonl.gz")
    # Our models read a note's front matter. The peers get only its title and text.
    notes = list(map(as_note, gold))
    bare = [replace(note, text=record["text"]) for note, record in zip(notes, gold, strict=True)]
    found = {
        name: system(bare if name in systems.PEERS else notes)
        for name, system in systems.choose(arguments.systems, arguments.spacy_model).items()
    }
    rows = []
    for kind in [*sorted({record["kind"] for record in gold}), "all"]:
        chosen = [number for number, record in enumerate(gold) if kind in ("all", record["kind"])]
        parts = [([phrases[n] for n in chosen], [gold[n] for n in chosen]) for phrases in found.values()]
        rows.append([kind, *(f"{f1(*part):.1f} / {accepted(*part):.1f}" for part in parts)])
    print(common.markdown_table(["Kind: F1@5 / accepted", *found], rows))
    if "fast" in found:
        print(f"\n{calibration('fast', notes, gold)}")


if __name__ == "__main__":
    main()
