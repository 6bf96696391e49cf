from pathlib import Path

import pytest

from keyconcept.corpus.likeness import follow, sketch_of, whole_sketch_of

EXAMPLES = Path(__file__).parents[1] / "examples"
HASHING, TREES, CACHING = ((EXAMPLES / f"{name}.md").read_text("utf-8") for name in ("hashing", "trees", "caching"))
TEMPLATE = "## What went well today\n\n## What could have gone better\n\n## What I will do tomorrow\n\n"


def followed(earlier, present):
    return follow(*({name: sketch_of(text) for name, text in notes.items()} for notes in (earlier, present)))


@pytest.mark.parametrize(
    ("present", "now"),
    [
        ({"a": HASHING + "One more line."}, "a"),
        ({"b": HASHING.replace("bucket", "slot")[200:]}, "b"),
        ({"b": HASHING + TREES + CACHING}, "b"),
        ({"a": TREES, "b": HASHING + "One more line."}, "b"),
        ({"a": HASHING, "copy": HASHING}, "a"),
        ({"a": TREES}, None),
        ({"b": TREES}, None),
    ],
    ids=["edited", "edited and moved", "grown", "name reused", "copied", "replaced", "gone"],
)
def test_a_note_is_known_by_its_words(present, now):
    assert followed({"a": HASHING}, present).get("a") == now


def test_two_notes_may_swap_names():
    assert followed({"a": HASHING, "b": TREES}, {"a": TREES, "b": HASHING}) == {"a": "b", "b": "a"}


def test_a_template_does_not_make_notes_alike():
    others = {str(day): f"{TEMPLATE}Day {day} was dull." for day in range(4)}
    assert followed({"a": TEMPLATE + "Planted leeks by the shed."}, others | {"a": TEMPLATE + "Fixed a bike."}) == {}


def test_an_empty_note_is_followed_only_in_place():
    assert followed({"a": "", "b": ""}, {"a": HASHING, "c": TREES}) == {"a": "a"}


def test_a_script_without_spaces_is_followed():
    text = "散列表是根据键而直接访问在内存储存位置的数据结构。"
    assert followed({"a": text}, {"b": text + "它通过一个函数计算位置。"}) == {"a": "b"}


def test_stored_sketches_stay_valid():
    assert sketch_of("Hash tables") == (2410510303, 4146030013)


@pytest.mark.parametrize("now", ["# Things to do\n\nBuy milk.", "# Things to do\n"])
def test_a_heading_does_not_make_notes_alike(now):
    assert followed({"a": "# Things to do\n\nPlant the leeks by the shed."}, {"a": now}) == {}


def test_a_note_without_words_of_its_own_is_not_found_elsewhere():
    assert followed({"a": "", "b": TEMPLATE}, {"c": ""} | {str(day): TEMPLATE for day in range(4)}) == {}


def test_copies_that_move_together_are_all_followed():
    assert len(followed(*({f"{folder}/{n}": TREES for n in range(6)} for folder in "ab"))) == 6


def test_a_whole_sketch_tells_a_note_that_grew_from_one_that_was_replaced():
    start, more = "Plant the leeks by the shed.", " ".join(f"word{n}" for n in range(9000))
    assert follow({"a": sketch_of(start)}, {"a": whole_sketch_of(more)}) == {}
    assert follow({"a": sketch_of(start)}, {"b": whole_sketch_of(f"{start} {more}")}) == {"a": "b"}
