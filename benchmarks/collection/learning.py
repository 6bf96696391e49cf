"""A simulated reviewer goes through textbook sections, and `train fast` learns from the decisions."""

import json
import random
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import mean

from benchmarks import common, systems
from benchmarks.quality import f1_at_10
from keyconcept import Collection, InputError
from keyconcept.evaluation.metrics import gold_stems, stems
from keyconcept.readers.examples import Example, read_examples

REVIEWED = (10, 50)
SEEDS = 3


def review_section(collection: Collection, example: Example) -> None:
    """Accepts the tags that are bold terms, rejects the others, and adds the bold terms that are missing."""
    name, missing = example.document.id, gold_stems(example)
    for concept in collection.document(name):
        is_right = not gold_stems(example).isdisjoint(stems([concept.text]))
        collection.decide("accept" if is_right else "reject", concept.text, document=name)
        missing -= set(stems([concept.text]))
    for phrase in example.gold_phrases:
        if missing & set(stems([phrase])):
            with suppress(InputError):  # bold type may cut through a word
                collection.decide("add", phrase, document=name)


def measure(data: Path, work: Path) -> Iterator[tuple[str, str]]:
    """The sections are split at random within the test books, as one user's collection would be."""
    sections = list(read_examples(data / "spans/textbooks/test.jsonl.gz"))
    scores: dict[int, list[float]] = {count: [] for count in (0, *REVIEWED)}
    for seed in range(SEEDS):
        random.Random(seed).shuffle(sections)
        taught, others = sections[: max(REVIEWED)], sections[max(REVIEWED) :]
        folder, db, done = work / str(seed), work / f"{seed}.db", 0
        folder.mkdir()
        records = ({"id": e.document.id, "title": e.document.title, "text": e.document.text} for e in taught)
        (folder / "sections.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        subprocess.run(common.command("index", folder, "--db", db), check=True)
        scores[0].append(f1_at_10(systems.ours(), others))
        for count in REVIEWED:
            for example in taught[done:count]:
                review_section(Collection(db), example)
            done = count
            subprocess.run(common.command("train", "fast", db, "-o", work / "model"), check=True)
            scores[count].append(f1_at_10(systems.ours(str(work / "model")), others))
    for count, each in scores.items():
        yield (
            f"F1@10 on other sections after {count} reviewed",
            f"{mean(each):.1f} ({min(each):.1f} to {max(each):.1f})",
        )
