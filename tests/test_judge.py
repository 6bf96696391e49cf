"""The judge of definitions: what it learns from, how it learns, and what is quoted by its verdicts."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import keyconcept
from keyconcept.models.books.judge import DEFINES, Judge, self_contained
from keyconcept.models.unigram_table import bundled_table
from keyconcept.text.excerpts import plain
from recipes.books.labelled import json_lines, read_written
from recipes.judge.sentences import labelled_windows
from recipes.judge.student import fit_student, laid_out
from recipes.judge.teacher import fit_teacher, teachers_verdicts
from tests.tiny_encoder import save_encoder

RECIPES = Path(__file__).parents[1] / "recipes"
MAY_SHIP = ("books/train/", "anthologies/", "wikipedia/", "keyphrases/acm/train")
MAY_SHIP += ("everyday/train", "everyday/unlabelled", "languages/train", "languages/unlabelled")
SENTENCES = "A box of things is called a [[+{0}]].\nWe then sold the [[-{0}]] twice.\n"


@pytest.mark.parametrize("file", ["judge/labels/sentences", "books/labels/verdicts", "books/labels/index-entries"])
def test_bundled_weights_learn_only_from_texts_that_may_ship(file):
    sources = Counter(row.get("source") or row["corpus"] for row in json_lines(RECIPES / f"{file}.jsonl"))
    assert sources and [name for name in sources if not name.startswith(MAY_SHIP)] == []


@pytest.fixture
def labelled(write):
    def windows_and_targets(terms):
        return labelled_windows(read_written(write("a.txt", "".join(map(SENTENCES.format, terms.split())))))

    return windows_and_targets


def test_the_judge_learns_a_wording_and_knows_it_with_a_new_term(labelled):
    windows, targets = labelled("heap stack queue trie crate chest")
    arrays = fit_student(bundled_table(), windows, targets, np.ones(len(windows)), steps=30)
    defining, passing = Judge(bundled_table(), arrays).of_tokens(*laid_out(labelled("casket")[0]))[:, DEFINES]
    assert defining > 0.8 and passing < 0.2


def test_the_teacher_learns_from_its_labels(labelled, tmp_path):
    encoder = str(save_encoder(tmp_path / "encoder", [SENTENCES], layers=3))
    windows, targets = labelled("heap stack queue trie crate chest")
    verdicts = teachers_verdicts(fit_teacher(windows, targets, 150, encoder), windows, encoder)[:, DEFINES]
    assert verdicts[::2].min() > verdicts[1::2].max()


@pytest.mark.parametrize(
    ("above", "quoted_above"),
    [
        ("Tides turn. Waves carry sand along a shore.", "Waves carry sand along a shore. "),
        ("# Why does sand move?", ""),
        ("- Waves carry sand.", ""),
        ("Run it.\n\n```\nprint(sand).\n```", ""),
    ],
)
def test_a_sentence_that_points_back_takes_in_the_end_of_the_paragraph_above(write, above, quoted_above):
    (document,) = keyconcept.read(write("a.md", f"{above}\n\nThis is called drift. Gulls nest."))
    start = document.text.index("drift")
    quotation = self_contained(document, (start, start + 5), np.array([1, 1, 0, 0]))
    assert plain(document, *quotation) == f"{quoted_above}This is called drift."
