"""The entries of a book or course, as the bundled model chooses them."""

import json
import pickle
from pathlib import Path

import pytest

import keyconcept
from keyconcept import Document, Entry, Extractor
from keyconcept.corpus.entries.structure import with_parents
from keyconcept.records import Landmark, Layout
from tests.support import FIXTURES

HASHING = """# Hashing

## Tables

A **hash table** is an array that stores each key at a position computed from the key. The **load factor** of a hash
table is the number of its keys divided by the number of its slots.

## Collisions

When two keys want one slot, we look for another. This is called **probing**. In **linear probing** we try the next
slot, and then the one after it. Linear probing is fast while the load factor is low.

## Networks

A **distributed hash table** (DHT) is a hash table that is spread over many computers.

## Summary

We have now seen how a program finds things quickly. The next chapter leaves the hash table for trees.
"""
CASES = [json.loads(line) for line in (FIXTURES / "definition-cases.jsonl").read_text("utf-8").splitlines()]


@pytest.fixture
def book(write):
    return list(keyconcept.read(write("hashing.md", HASHING)))


def by_name(documents, **options):
    return {entry.name: entry for entry in keyconcept.entries(documents, **options)}


def test_entries_do_not_depend_on_how_many_concepts_were_asked_for(book):
    found = keyconcept.entries(Extractor(top_n=1).extract_many(book))
    assert found == keyconcept.entries(book) == pickle.loads(pickle.dumps(found))
    defined = {entry.name for entry in found if entry.definition}
    assert defined == {"hash table", "load factor", "probing", "linear probing", "distributed hash table"}
    for place in (place for entry in found for place in (*entry.places, entry.definition) if place):
        assert place.text == HASHING[place.start : place.end]


def test_an_entry_cites_where_it_is_discussed_or_every_mention(book):
    assert "Summary" not in [place.heading for place in by_name(book)["hash table"].places]
    assert [place.heading for place in by_name(book, every_mention=True)["load factor"].places] == [
        "Tables",
        "Collisions",
    ]


def test_subentries_aliases_and_lead_ins(book):
    found = by_name(book)
    assert (found["linear probing"].term, found["linear probing"].parent) == ("linear", "probing")
    assert found["distributed hash table"].aliases == ("DHT",) and "DHT" not in found
    assert found["probing"].definition.text.startswith("When two keys")
    assert found["load factor"].see_also == ("hash table",)


def test_top_n_sets_the_length(book, run):
    assert [len(keyconcept.entries(book, top_n=count)) for count in (1, 4)] == [1, 4]
    assert run("extract", "hashing.md", "--format", "glossary", "--top-n", 2).out.count("\n**") == 2
    with pytest.raises(ValueError, match="at least 1"):
        keyconcept.entries(book, top_n=0)
    with pytest.raises(TypeError, match="a list"):
        keyconcept.entries(book[0])


def test_a_term_is_found_in_a_file_that_does_not_rank_it(book):
    other = Document("Wheat, barley and oats grow in the fields. The farmer keeps a DHT and hash tables.", id="farm")
    found = by_name([*book, other], every_mention=True)
    for name, text in (("hash table", "hash tables"), ("distributed hash table", "DHT")):
        assert [(place.document, place.text) for place in found[name].places if place.id == "farm"] == [(1, text)]


def test_a_books_sentence_beats_a_lectures():
    spoken = "Osmosis is the movement of water across a membrane. Osmosis keeps plants upright."
    lecture = Document(spoken, id="lecture", layout=Layout(landmarks=(Landmark(0, time=4.0),)))
    written = Document("Roots need water. Osmosis is the flow of a solvent through a membrane.", id="book")
    assert [by_name(course)["Osmosis"].definition.id for course in ([lecture], [lecture, written])] == [
        "lecture",
        "book",
    ]


def test_bold_for_stress_defines_nothing(write):
    advice = [
        "Do **not** switch the printer off during an update.",
        "The **paper tray** must be closed first.",
        "You should keep a **spare cartridge** in the office.",
        "Press the **green button** twice.",
        "The driver is installed in the **system folder** by default.",
        "A **duplexer** is a unit that turns a sheet over so that both sides can be printed.",
    ]
    found = keyconcept.entries(keyconcept.read(write("manual.md", "\n\n".join(advice))))
    assert [entry.name for entry in found if entry.definition] == ["duplexer"]


def test_a_placeholder_in_a_commands_syntax_is_no_term(write):
    text = (
        "*target* is a folder on the second disk, and *mask* is a pattern of file names. Then type the command, "
        "where *delay* is a number of seconds.\n\nA *snapshot* is a copy of a folder as it was at one moment."
    )
    found = keyconcept.entries(keyconcept.read(write("manual.md", text)))
    assert [entry.name for entry in found if entry.definition] == ["snapshot"]


@pytest.mark.parametrize(
    "spoken",
    [
        "the three usual kinds are drip irrigation, flood irrigation, and sprinklers.",
    ],
)
def test_naming_or_listing_defines_nothing(spoken):
    text = f"{spoken} a siphon is a bent tube that carries a liquid over a barrier."
    assert [entry.name for entry in keyconcept.entries([Document(text)]) if entry.definition] == ["siphon"]


def test_speech_in_lower_case_keeps_the_sentence_that_it_points_back_to():
    spoken = "a dealer buys a little below the price at which he sells. and so it's called the spread. any questions?"
    assert by_name([Document(spoken)])["spread"].definition.text.startswith("a dealer buys")


def test_the_extractors_vocabulary_and_exclusions_hold(book):
    assert {"load factor", "factor", "DHT", "distributed hash table"}.isdisjoint(
        by_name(book, extractor=Extractor(exclude=["load factors", "DHT"]), top_n=None)
    )
    found = by_name(book, extractor=Extractor(vocabulary=["Slot"]))
    assert (found["Slot"].vocabulary_id, found["Slot"].is_proposal, found["probing"].is_proposal) == (
        "Slot",
        False,
        True,
    )
    assert list(by_name(book, extractor=Extractor(vocabulary=["slot"], vocabulary_only=True))) == ["slot"]


@pytest.mark.parametrize(
    ("model", "document", "name"),
    [
        ("cnn", Document("Roots drink. The movement of water across a membrane is called osmosis."), "osmosis"),
        ("fast", Document("El paso de agua por una membrana se denomina ósmosis.", language="es"), "ósmosis"),
    ],
)
def test_other_models_and_languages_keep_the_patterns_definitions(model, document, name):
    extractor = Extractor(model, vocabulary=[name])
    (concept,) = (concept for concept in extractor.extract(document) if concept.text == name)
    assert by_name([document], extractor=extractor)[name].definition.text == concept.definition.text


def test_a_short_text_keeps_every_definition_in_another_language():
    text = "Une éclipse est la disparition passagère d'un astre. Un atome est la plus petite partie d'un élément."
    assert [entry.name for entry in keyconcept.entries([Document(text)]) if entry.definition] == ["atome", "éclipse"]


def test_texts_without_words_have_no_entries():
    assert keyconcept.entries([]) == keyconcept.entries([Document(""), Document("?! …"), Document("and the")]) == []


def test_the_headings_of_subentries():
    names = ["degree", "degree of a vertex", "Alan Turing", "AVL tree", "binary search tree", "search tree", "hot tap"]
    placed = with_parents([Entry(name=name, term=name) for name in names], ["tree", "tap", "Turing"])
    assert [(entry.parent, entry.term) for entry in placed] == [
        (None, "degree"),
        ("degree", "of a vertex"),
        (None, "Alan Turing"),
        ("tree", "AVL"),
        ("tree", "binary search"),
        ("tree", "search"),
        (None, "hot tap"),
    ]


def test_every_mention_goes_with_an_index(run, book):
    assert run("extract", "hashing.md", "--format", "glossary", "--every-mention").status == 2
    assert "Summary" in run("extract", "hashing.md", "--format", "index", "--every-mention").out


@pytest.mark.filterwarnings("ignore:no sentence")
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_hard_definitions(run, write, case):
    path = write(f"doc{case['suffix']}", case["text"])
    glossary = run("extract", Path(path).name, "--format", "glossary").out
    assert [text for text in case.get("output_has", []) if text not in glossary] == []
    assert [text for text in case.get("output_lacks", []) if text in glossary] == []
