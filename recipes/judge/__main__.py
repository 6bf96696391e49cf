"""Fit the judge of definitions: a transformer learns from labelled sentences, and teaches the small network."""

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
from recipes.judge.sentences import (
    SENTENCE_LABELS,
    UNKNOWN,
    Phrases,
    Window,
    labelled_documents,
    labelled_windows,
    proposed_phrases,
)
from recipes.judge.sources import dev_books, sources
from recipes.judge.student import fit_student, laid_out
from recipes.judge.teacher import fit_teacher, teachers_verdicts
from recipes.steps import Steps, recipe_parser, steps_in

_LABELS, _BOOK_LABELS = Path(__file__).parent / "labels", Path(__file__).parents[1] / "books" / "labels"
# A labelled sentence is drawn this many times as often as one that the teacher judged.
_LABELLED_SHARE = 2.5
_CARD = """# judge

Tells whether a sentence defines a phrase in it, in any language. It reads the word vectors of `multilingual`. Made by
`python -m recipes.judge`, seed 0.

## Data and terms

- Model-labelled sentences of the books that the card of `books` lists, of Wikipedia (CC BY-SA), and of the everyday
  texts that the cards of `fast` and `multilingual` list; and model-written sentences.
- The verdicts on more of their sentences of `sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2` (Apache-2.0),
  tuned on those labels.
"""


@dataclass(frozen=True)
class Effort:
    teacher_epochs: int = 2
    pool: int = 50_000
    first_steps: int = 2500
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

    def read_labels() -> tuple[list[Window], Floats]:
        earlier = read_verdicts(_BOOK_LABELS / "verdicts.jsonl", data) + read_written(_BOOK_LABELS / "written.txt")
        return labelled_windows([*labelled_documents(SENTENCE_LABELS, texts), *earlier])

    windows, targets = step("labels", read_labels)
    dev, dev_targets = step("dev", lambda: labelled_windows(labelled_documents(_LABELS / "dev.jsonl", dev_books(data))))
    first = step("first judge", lambda: fit_student(table, windows, targets, np.ones(len(windows)), effort.first_steps))
    report("Labels alone", Judge(table, first).of_tokens(*laid_out(dev)), dev_targets, dev)
    teacher = step("teacher", lambda: fit_teacher(windows, targets, effort.teacher_epochs))
    report("Teacher", teachers_verdicts(teacher, dev), dev_targets, dev)

    def draw_pool() -> list[Window]:
        phrases = [each for _, documents in texts for each in proposed_phrases(documents, english, multilingual)]
        labelled = {(*window.forms, window.places) for window in windows}
        drawn = pool_of(phrases, Judge(table, first), effort.pool)
        return [window for window in drawn if (*window.forms, window.places) not in labelled]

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
    arguments = recipe_parser("judge", __doc__).parse_args(command_line)
    with steps_in(arguments.work) as step:
        arrays = build(arguments.data, step, Effort())
    folder.save(arguments.output, catalog.load("fast").language, folder.Contents({"kind": NAME}, {NAME: arrays}), _CARD)


if __name__ == "__main__":
    main()
