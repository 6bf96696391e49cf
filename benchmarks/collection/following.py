"""How often a note is known again after it was changed, and how often another is taken for it."""

import random
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from benchmarks.collection.notes import records
from keyconcept.corpus.likeness import follow, sketch_of, whole_sketch_of

TRIALS, FOLDER_SIZES, LENGTHS = 25, (2, 30), (12, 60, 3000)
Words = list[str]


def reworded(words: Words, share: float, choose: random.Random) -> Words:
    return [f"word{choose.random()}" if choose.random() < share else word for word in words]


def measure(data: Path, split: str) -> dict[tuple[str, int], float]:
    """The share of right answers, by what happened to the note and its length in words."""
    choose, right, trials = random.Random(0), Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    # From a note and another post of the same site: the new name, the new words, and whether it is the same note.
    events: dict[str, Callable[[Words, Words], tuple[str, Words, bool]]] = {
        "A quarter reworded": lambda note, other: ("a", reworded(note, 0.25, choose), True),
        "A tenth reworded, and moved": lambda note, other: ("b", reworded(note, 0.1, choose), True),
        "A post appended, and moved": lambda note, other: ("b", note + other, True),
        "A tenth reworded, a post appended": lambda note, other: ("a", reworded(note, 0.1, choose) + other, True),
        "Cut to its first half": lambda note, other: ("a", note[: len(note) // 2], True),
        "Replaced by a whole post": lambda note, other: ("a", other, False),
        "Replaced, under the same heading": lambda note, other: ("a", note[:3] + other[3 : len(note)], False),
        "Deleted, and another made": lambda note, other: ("b", other, False),
    }
    for file in sorted(data.glob(f"tagged/*/{split}.jsonl.gz")):
        posts = [f"{post['title']} {post['text']}".split() for post in records(file)]
        sketches = [sketch_of(" ".join(post)) for post in posts]
        for size in [size for size in FOLDER_SIZES for _ in range(TRIALS)]:
            first, second, *rest = choose.sample(range(len(posts)), min(size, len(posts)))
            for length in LENGTHS:
                note = posts[first][:length]
                for event, happen in events.items():
                    name, words, is_same = happen(note, posts[second])
                    present = {str(n): sketches[n] for n in rest} | {name: whole_sketch_of(" ".join(words))}
                    found = follow({"a": sketch_of(" ".join(note))}, present).get("a")
                    right[event, length] += found == (name if is_same else None)
                    trials[event, length] += 1
    return {key: right[key] / count for key, count in trials.items()}


if __name__ == "__main__":
    shares = measure(Path(sys.argv[1]), sys.argv[2])
    for event in dict.fromkeys(event for event, _ in shares):
        print(f"| {event} |", " | ".join(f"{100 * shares[event, length]:.0f}" for length in LENGTHS), "|")
