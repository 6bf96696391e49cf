"""How well `tag` finds the tags that authors gave their posts, and `similar` the posts that share one."""

import json
import subprocess
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from benchmarks import common
from benchmarks.collection.notes import records, save_note
from keyconcept.collection import documents, names, store
from keyconcept.corpus.words import stems_of, words_of

ALL = 10**9
# How many of the train posts keep their tags, and the command's options.
SETTINGS = [(ALL, "--existing-only"), (ALL, ""), (30, "--existing-only"), (0, "--max-tags 40"), (0, "")]
NEIGHBOURS = 5

Post = dict[str, Any]


def collections(data: Path) -> list[Path]:
    return sorted(path for path in (data / "tagged").iterdir() if path.is_dir())


def laid_out(posts: Sequence[Post], tagged: int, folder: Path) -> list[str]:
    """Gives the notes' names."""
    for number, post in enumerate(posts):
        save_note(folder / f"{number:05}.md", post["title"], post["text"], post["keyphrases"] * (number < tagged))
    return [f"{number:05}.md" for number in range(len(posts))]


def compared(tags: Sequence[str]) -> set[str]:
    return set(stems_of([" ".join(words_of(tag)) for tag in tags]))


def tag_scores(collection: Path, tagged: int, options: str, folder: Path) -> tuple[float, float, float]:
    """F1 on the test posts, the share of the tags that are given once, and the share of the posts left without."""
    train, test = (records(collection / f"{split}.jsonl.gz") for split in ("train", "test"))
    asked = laid_out(train + test, min(tagged, len(train)), folder)[len(train) :]
    printed = subprocess.check_output(common.command("tag", folder, "--format", "jsonl", *options.split()))
    given = {row["id"]: row["tags"] for row in map(json.loads, printed.splitlines())}
    pairs = [
        (compared(given.get(name, [])), compared(post["keyphrases"])) for name, post in zip(asked, test, strict=True)
    ]
    f1 = (
        200 * sum(len(ours & theirs) for ours, theirs in pairs) / sum(len(ours) + len(theirs) for ours, theirs in pairs)
    )
    uses = Counter(tag for tags in given.values() for tag in tags)
    return f1, mean(count == 1 for count in uses.values()), mean(not ours for ours, _ in pairs)


def measure_tags(data: Path, work: Path) -> Iterator[tuple[str, str]]:
    for tagged, options in SETTINGS:
        f1, once, bare = zip(*(tag_scores(c, tagged, options, work / c.name) for c in collections(data)), strict=True)
        name = f"F1 with {'all' if tagged == ALL else tagged} train posts tagged {options}"
        yield name, f"{mean(f1):.1f} ({', '.join(f'{each:.0f}' for each in f1)})"
        if not tagged and not options:
            yield "At worst: tags given once; posts without a tag", f"{max(once):.0%}; {max(bare):.0%}"


def similar_scores(posts: Sequence[Post], folder: Path) -> tuple[float, float]:
    """The share of each post's nearest five that have one of its tags, by `similar` and by TF-IDF."""
    ids, db = laid_out(posts, 0, folder), folder.with_suffix(".db")
    subprocess.run(common.command("index", folder, "--db", db), check=True)
    with store.reading(db) as collection:
        found = (documents.similar(collection, names.content_named(collection, name), NEIGHBOURS) for name in ids)
        ours = [[ids.index(other.id) for other in others] for others in found]
    rows = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(
        f"{p['title']}\n{p['text']}" for p in posts
    )
    theirs = np.argsort(np.eye(len(posts)) * 2 - (rows @ rows.T).toarray(), axis=1)[:, :NEIGHBOURS].tolist()
    tags = [{tag.lower() for tag in post["keyphrases"]} for post in posts]

    def precision(neighbours: list[list[int]]) -> float:
        hits = sum(bool(tags[post] & tags[other]) for post, others in enumerate(neighbours) for other in others)
        return 100 * hits / (NEIGHBOURS * len(posts))

    return precision(ours), precision(theirs)


def measure_similar(data: Path, work: Path, split: str = "test") -> Iterator[tuple[str, str]]:
    scores = [similar_scores(records(each / f"{split}.jsonl.gz"), work / each.name) for each in collections(data)]
    ours, tfidf = map(mean, zip(*scores, strict=True))
    yield "Precision at 5: `similar`; TF-IDF cosine", f"{ours:.1f}; {tfidf:.1f}"
