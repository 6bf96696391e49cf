"""What makes the tags of everyday text read right: no verbs, no cited authors, no repeats, and scores to trust."""

import json
from dataclasses import replace

import numpy as np
import pytest

from keyconcept import Document, Extractor, extract, read
from keyconcept.errors import ModelError
from keyconcept.models import catalog
from keyconcept.models.fast.references import in_reference_list
from keyconcept.models.fast.surroundings import layout_columns
from keyconcept.stages.group import group
from keyconcept.stages.select import without_overlaps, without_repeats
from keyconcept.text.batch import TokenBatch
from keyconcept.training.grades import Grade, Graded, candidate_grades
from tests.support import EXAMPLE, labels
from tests.toy_data import TEXTS

BODY = (
    "Coral bleaching follows marine heatwaves. When the water warms, a coral expels the algae that feed it, and its "
    "white skeleton shows. Reefs recover from coral bleaching if the heat passes quickly.\n\n"
)
YEARS = range(2001, 2007)
REFERENCE_LISTS = {
    "numbered": "".join(f"[{n}] T. Okafor and M. Lindqvist. Warm seas. Ocean Letters, 12(3), {n}.\n" for n in YEARS),
    "author and year": "".join(
        f"Okafor, T., & Lindqvist, M. ({n}). Warm seas. Ocean Letters, 4, 1-9.\n\n" for n in YEARS
    ),
    "medical": "".join(f"Okafor TA, Lindqvist M. Warm seas. Ocean Letters. {n};12:45-67.\n" for n in YEARS),
    "whole names": "References\n" + "".join(f"Tunde Okafor and Maja Lindqvist. {n}. Warm seas.\n" for n in YEARS),
}


def lower_labels(result):
    return [label.lower() for label in labels(result)]


def candidates_of(document):
    model = catalog.load("fast")
    batch = TokenBatch([document], model.language)
    candidates = group(batch, model.detector.detect(batch))
    return candidates, [batch.written(*span).lower() for span in zip(*candidates.spelled_out, strict=True)]


@pytest.mark.parametrize(
    ("text", "phrase", "glued"),
    [
        ("Is x < y?  Use binary search.", "binary search", "use binary search"),
        ("Plants use photosynthesis.", "photosynthesis", "plants use photosynthesis"),
        (
            "Warm the flask. Measure electrical conductivity.",
            "electrical conductivity",
            "measure electrical conductivity",
        ),
        ("A heat pump works well. Heat pumps save energy.", "heat pump", "heat pumps save energy"),
    ],
)
def test_a_verb_stays_out_of_a_phrase(text, phrase, glued):
    found = lower_labels(extract(text))
    assert phrase in found and glued not in found


@pytest.mark.parametrize("style", REFERENCE_LISTS)
def test_cited_authors_are_no_tags(style):
    found = lower_labels(extract(BODY + REFERENCE_LISTS[style], language="en"))
    assert "coral bleaching" in found[:3]
    assert not [label for label in found if "okafor" in label or "lindqvist" in label]


@pytest.mark.parametrize("style", REFERENCE_LISTS)
def test_a_reference_list_takes_in_neither_the_text_around_it_nor_the_next_document(style):
    text = BODY + REFERENCE_LISTS[style] + "\n\n" + BODY
    batch = TokenBatch([Document(text), Document("In 2010 the reef died.")])
    found = np.flatnonzero(in_reference_list(batch))
    assert set(batch.document[found]) == {0}
    assert len(BODY) <= batch.start[found[0]] < len(BODY) + 5
    assert len(text) - len(BODY) - 10 < batch.end[found[-1]] <= len(text) - len(BODY)


def test_a_history_is_no_reference_list():
    text = "John F. Kennedy was born in 1917. He entered Congress in 1947 and the Senate in 1953, and won in 1960."
    assert not in_reference_list(TokenBatch([Document(text)])).any()


class FixedScores:
    def __init__(self, scores):
        self.scores = scores

    def score(self, candidates, detection):
        written = (candidates.batch.written(*span) for span in zip(*candidates.spelled_out, strict=True))
        return np.array([self.scores.get(each, 0.0) for each in written])


def test_a_tag_that_repeats_a_better_one_falls_behind():
    text = "We keep a hash table. The table is large. The table is old. The table has a bucket."
    model = replace(catalog.load("fast"), ranker=FixedScores({"hash table": 0.9, "table": 0.8, "bucket": 0.5}))
    old, new = (
        Extractor(replace(model, tag_order=order)).extract(text) for order in (without_overlaps, without_repeats)
    )
    assert labels(old) == ["hash table", "table", "bucket"]
    assert labels(new) == ["hash table", "bucket", "table"]


def test_a_stock_heading_is_no_tag_unless_the_text_is_about_it(write):
    body = "## Prerequisites\n\nA kiln and stoneware clay.\n\n## Roadmap\n\nGlaze recipes for the kiln will follow.\n"
    about_pottery, about_plans = (
        next(iter(read(write("note.md", f"# {t}\n\n{body}")))) for t in ("Pottery", "Roadmap")
    )
    assert not {"prerequisites", "roadmap"} & set(lower_labels(Extractor(top_n=4).extract(about_pottery)))
    assert "roadmap" in lower_labels(Extractor(top_n=4).extract(about_plans))


def test_a_thin_note_has_fewer_strong_tags_than_a_full_one():
    thin = extract("Hi all, just a quick note that the boiler is broken again. Sorry about that, more later today.")
    (document,) = read(EXAMPLE)
    full = Extractor().extract(document)
    assert labels(thin)[0] == "boiler"
    assert sum(concept.score > 0.25 for concept in thin) <= 2 < 4 <= sum(concept.score > 0.25 for concept in full)


def test_top_n_is_filled_however_weak_the_last_tags():
    assert {len(result) for result in Extractor(top_n=10).extract_many(text["text"] for text in TEXTS)} == {10}


def test_layout_columns_give_the_share_of_mentions_in_each_kind_of_markup(write):
    (document,) = read(
        write("note.md", "Intro.\n\n## Yeast\n\nThe **yeast** needs sugar.\n\n- The yeast\n- The yeast\n")
    )
    candidates, names = candidates_of(document)
    _, shares = layout_columns(candidates)
    assert shares[names.index("yeast")].tolist() == [0.25, 0.25, 0, 0, 0.5]
    assert not shares[names.index("sugar")].any()


def test_a_label_may_name_a_candidate_by_its_acronym():
    document = Document("A support vector machine (SVM) needs a kernel. The SVM is convex.")
    candidates, names = candidates_of(document)
    grades = candidate_grades(candidates, [Graded(document, {"SVM": Grade(1, 1, 2), "kernels": Grade(0, 1, 0.5)})])
    graded = {name: row for name, row in zip(names, grades.tolist(), strict=True) if any(row)}
    assert graded == {"support vector machine": [1, 1, 2], "kernel": [0, 1, 0.5]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tag_order": "newer"}, "Upgrade keyconcept"),
        ({"candidates": {"newer": 1}}, "Upgrade keyconcept"),
        ({"candidates": {"probability": "high"}}, "must hold only numbers"),
    ],
)
def test_unknown_rules_in_a_folder_are_refused(tmp_path, change, message):
    catalog.load("fast").save(tmp_path / "model", "A card")
    config = tmp_path / "model" / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(ModelError, match=message):
        catalog.load(tmp_path / "model")
