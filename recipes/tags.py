"""Fit the weights that turn a tag's features into its probability. Run it again whenever `fast` changes.

    python -m recipes.tags DATA

Each tagged collection's train and dev posts are laid out as folders in which only some notes keep their tags, and the
weights learn to give the other notes theirs. Only the weights ship: no text, and no tag.
"""

import argparse
import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from keyconcept import Extractor
from keyconcept.arrays import Bools, Floats, sigmoid
from keyconcept.corpus.concepts import gather
from keyconcept.corpus.findings import findings_of
from keyconcept.corpus.notes import note_fields
from keyconcept.corpus.tags.blend import BIAS, WEIGHTS_FILE
from keyconcept.corpus.tags.existing import ExistingTags
from keyconcept.corpus.tags.facts import CONCEPTS_A_NOTE, note_facts
from keyconcept.corpus.tags.folder import NoteFacts
from keyconcept.corpus.tags.identity import TagIdentity
from keyconcept.corpus.tags.new import NewTags
from keyconcept.corpus.tags.own import OwnTags
from keyconcept.corpus.tags.subjects import on_one_scale
from keyconcept.corpus.tags.vectorized import VectorizedNotes
from keyconcept.readers import markdown
from keyconcept.readers.parsed import ReadOptions

FOLDS = 4
FEW_TAGGED = (0, 0, 0, 3, 8, 30, 30, 80)
# The notes of one collection, how many of them are tagged, and the untagged notes from the others. People tag one
# corner of a folder first, and its tags must not spread to the rest.
MIXED = [(60, 30, 90), (40, 8, 60), (20, 3, 40), *[(6, 3, 6), (3, 1, 4), (2, 1, 1)] * 4]
PENALTY = 1e-4
SMALL_FOLDER_ROWS = 200


@dataclass(frozen=True)
class Examples:
    """The pairs of one simulated folder."""

    features: dict[str, Floats]
    is_right: Bools


def read_collection(folder: Path, extractor: Extractor) -> list[NoteFacts]:
    posts = []
    for split in ("train", "dev"):
        with gzip.open(folder / f"{split}.jsonl.gz") as lines:
            posts += map(json.loads, lines)
    heads = (json.dumps({"title": post["title"], "tags": post["keyphrases"]}) for post in posts)
    notes = (f"---\n{head}\n---\n{post['text']}\n" for head, post in zip(heads, posts, strict=True))
    entries = [markdown.parse(note.encode(), f"{number}.md", ReadOptions()) for number, note in enumerate(notes)]
    fields = [note_fields(entry.document, entry.fields) for entry in entries]
    fields = [replace(each, tags=post["keyphrases"], hashtags=()) for each, post in zip(fields, posts, strict=True)]
    results = list(extractor.extract_many(entry.document for entry in entries))
    documents = [replace(entry.document, language=each.language) for entry, each in zip(entries, results, strict=True)]
    corpus = gather((finding for result in results for finding in findings_of(result)), documents=len(results))
    return note_facts(corpus, list(zip(documents, fields, strict=True)), TagIdentity(corpus))


def simulated_folders(
    collections: Sequence[Sequence[NoteFacts]], random: np.random.Generator
) -> Iterator[tuple[Sequence[NoteFacts], list[Bools]]]:
    """Notes, and several choices of which keep their tags."""
    for notes in collections:
        places = np.arange(len(notes))
        mostly = [places % FOLDS != fold for fold in range(FOLDS)]
        yield notes, mostly + [random.permutation(places) < count for count in FEW_TAGGED]
        foreign = [note for other in collections if other is not notes for note in other]
        for own, tagged, others in MIXED:
            mixed = [notes[place] for place in random.permutation(len(notes))[:own]]
            mixed += [foreign[place] for place in random.permutation(len(foreign))[:others]]
            yield mixed, [np.arange(len(mixed)) < tagged]


def examples_of(notes: Sequence[NoteFacts], choices: list[Bools]) -> Iterator[tuple[str, Examples]]:
    folder = VectorizedNotes(on_one_scale(notes))
    right = [set(note.own_tags.values()) for note in notes]
    for is_tagged in choices:
        own = OwnTags(folder, [note.own_tags if kept else {} for note, kept in zip(notes, is_tagged, strict=True)])
        sources = [("existing", ExistingTags(folder, own).shortlists(), own.identities)]
        if len(choices) > 1:  # a mixed folder has no owner whose new tags could be learned
            new = NewTags(folder, own)
            sources.append(("new", new.shortlists(), new.identities))
        for kind, shortlists, identities in sources:
            for pairs in shortlists:
                asked = ~is_tagged[pairs.notes]
                hits = [identities[tag] in right[note] for note, tag in zip(pairs.notes, pairs.tags, strict=True)]
                features = {name: column[asked] for name, column in pairs.features.items()}
                yield kind, Examples(features, np.array(hits, bool)[asked])


def fit(folders: Sequence[Examples]) -> dict[str, float]:
    """Logistic regression by Newton's method. All but the smallest folders weigh the same."""
    names = list(folders[0].features)
    rows = np.vstack([np.column_stack([each.features[name] for name in names]) for each in folders]).astype(float)
    is_right = np.concatenate([each.is_right for each in folders])
    sizes = np.array([len(each.is_right) for each in folders])
    shares = np.repeat(1 / (sizes + SMALL_FOLDER_ROWS), sizes)
    shares /= shares.sum()
    mean, deviation = rows.mean(axis=0), rows.std(axis=0) + 1e-9
    rows = np.column_stack([(rows - mean) / deviation, np.ones(len(rows))])
    penalty, weights = np.diag([PENALTY] * len(names) + [0]), np.zeros(len(names) + 1)
    for _ in range(12):
        predicted = sigmoid(rows @ weights)
        gradient = rows.T @ (shares * (predicted - is_right)) + penalty @ weights
        curvature = rows.T @ (rows * (shares * predicted * (1 - predicted))[:, None]) + penalty
        weights -= np.linalg.solve(curvature, gradient)
    slopes = weights[:-1] / deviation
    values = [*slopes, weights[-1] - slopes @ mean]
    return {name: round(float(value), 4) for name, value in zip([*names, BIAS], values, strict=True)}


def fit_weights(collections: Sequence[Sequence[NoteFacts]], seed: int = 0) -> dict[str, dict[str, float]]:
    examples: dict[str, list[Examples]] = {"existing": [], "new": []}
    for notes, choices in simulated_folders(collections, np.random.default_rng(seed)):
        for kind, found in examples_of(notes, choices):
            examples[kind].append(found)
    return {kind: fit(folders) for kind, folders in examples.items()}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, default=WEIGHTS_FILE)
    options = parser.parse_args(arguments)
    extractor = Extractor(top_n=CONCEPTS_A_NOTE)
    folders = sorted(path for path in (options.data / "tagged").iterdir() if path.is_dir())
    weights = fit_weights([read_collection(folder, extractor) for folder in folders])
    options.output.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main()
