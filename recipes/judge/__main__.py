"""Fit the judge of definitions: a transformer learns from labelled sentences, and teaches the small network."""

import argparse
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score

from keyconcept.arrays import Arrays, Floats
from keyconcept.cli.console import say
from keyconcept.models import catalog, folder
from keyconcept.models.books.judge import DEFINES, NAME, NEEDS_PREVIOUS, Judge
from keyconcept.models.fast import model as fast
from keyconcept.records import Document
from recipes.books.labelled import read_verdicts, read_written
from recipes.judge.sentences import UNKNOWN, Phrases, Window, labelled_documents, labelled_windows, proposed_phrases
from recipes.judge.sources import sources
from recipes.judge.student import fit_student, laid_out
from recipes.judge.teacher import fit_teacher, teachers_verdicts
from recipes.steps import Steps

_LABELS, _BOOK_LABELS = Path(__file__).parent / "labels", Path(__file__).parents[1] / "books" / "labels"
_DEV_EVERY = 12
# A labelled sentence is drawn this many times as often as one that the teacher judged.
_LABELLED_SHARE = 2.5
_CARD = """# judge

Tells whether a sentence defines a phrase in it, in any language. It reads the word vectors of `multilingual`. Made by
`python -m recipes.judge`, seed 0.

## Data and terms

- Model-labelled sentences of the books that the card of `books` lists, of Wikipedia (CC BY-SA), of the everyday texts
  that the cards of `fast` and `multilingual` list, and of these works: The Frontier in American History,
  An Introduction to Mathematics and the California Privacy Rights Act (public domain); the Rust Reference (MIT or
  Apache-2.0); the Aalto Dictionary of Machine Learning (CC BY 4.0); and the first halves of Einführung in die
  grammatische Beschreibung des Deutschen (CC BY 4.0) and of Dive into Deep Learning in Chinese (CC BY-SA 4.0).
- The verdicts on more of their sentences of `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2` (Apache-2.0),
  tuned on those labels.
"""


@dataclass(frozen=True)
class Effort:
    teacher_epochs: int = 2
    pool: int = 50_000
    first_steps: int = 1200
    steps: int = 7000


def pool_of(phrases: Sequence[Phrases], judge: Judge, size: int) -> list[Window]:
    """Few sentences define anything, so mostly those are drawn that a first judge finds promising."""
    promise = [judge.of_tokens(each.forms, each.form_id, each.sentences)[:, DEFINES] for each in phrases]
    weights = np.minimum(np.concatenate(promise), 0.3) + 0.004
    drawn = np.sort(np.argsort(-(np.random.default_rng(0).random(len(weights)) ** (1 / weights)))[:size])
    firsts = np.cumsum([0, *map(len, promise)])
    owners = np.searchsorted(firsts, drawn, "right") - 1
    return [phrases[owner].window(row - firsts[owner]) for owner, row in zip(owners, drawn, strict=True)]


def report(name: str, verdicts: Floats, targets: Floats, windows: Sequence[Window]) -> None:
    is_english = np.array([window.language == "en" for window in windows])
    figures = [average_precision_score(targets[it, DEFINES], verdicts[it, DEFINES]) for it in (is_english, ~is_english)]
    say("{}: average precision on dev {:.3f} in English, {:.3f} in other languages".format(name, *figures))


def build(data: Path, step: Steps, effort: Effort) -> Arrays:
    multilingual = fast.load(folder.ModelFolder.open(folder.BUNDLED / catalog.MULTILINGUAL))  # without its judge
    english, table = catalog.load("fast"), multilingual.detector.tagger.table
    assert isinstance(english, fast.FastModel)
    texts: list[tuple[str, list[Document]]] = step("sources", lambda: list(sources(data)))

    def read_labels() -> tuple[list[Window], Floats, list[Window], Floats]:
        windows, targets = labelled_windows(labelled_documents(_LABELS / "sentences.jsonl", texts))
        earlier = read_verdicts(_BOOK_LABELS / "verdicts.jsonl", data) + read_written(_BOOK_LABELS / "written.txt")
        more, more_targets = labelled_windows(earlier)
        kept = [row for row in range(len(windows)) if row % _DEV_EVERY]
        train = [*(windows[row] for row in kept), *more], np.vstack([targets[kept], more_targets])
        return *train, windows[::_DEV_EVERY], targets[::_DEV_EVERY]

    windows, targets, dev, dev_targets = step("labels", read_labels)
    first = step("first judge", lambda: fit_student(table, windows, targets, np.ones(len(windows)), effort.first_steps))
    report("Labels alone", Judge(table, first).of_tokens(*laid_out(dev)), dev_targets, dev)
    teacher = step("teacher", lambda: fit_teacher(windows, targets, effort.teacher_epochs))
    report("Teacher", teachers_verdicts(teacher, dev), dev_targets, dev)

    def draw_pool() -> list[Window]:
        phrases = [each for _, documents in texts for each in proposed_phrases(documents, english, multilingual)]
        held_out = {(*window.forms, window.places) for window in dev}
        drawn = pool_of(phrases, Judge(table, first), effort.pool)
        return [window for window in drawn if (*window.forms, window.places) not in held_out]

    pool = step("pool", draw_pool)
    taught = step("verdicts", lambda: teachers_verdicts(teacher, pool))
    taught[taught[:, DEFINES] < 0.25, NEEDS_PREVIOUS:] = UNKNOWN
    shares = np.repeat([_LABELLED_SHARE, 1], [len(windows), len(pool)])
    arrays = step(
        "judge", lambda: fit_student(table, windows + pool, np.vstack([targets, taught]), shares, effort.steps)
    )
    report("Judge", Judge(table, arrays).of_tokens(*laid_out(dev)), dev_targets, dev)
    return arrays


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes.judge", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--work", type=Path, help="keeps each finished step, so that a stopped run can go on")
    arguments = parser.parse_args(command_line)
    with tempfile.TemporaryDirectory() as scratch:
        arrays = build(arguments.data, Steps(arguments.work or Path(scratch)), Effort())
    folder.save(arguments.output, catalog.load("fast").language, folder.Contents({"kind": NAME}, {NAME: arrays}), _CARD)


if __name__ == "__main__":
    main()
