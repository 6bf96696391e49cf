"""An author corrects a book once, and it stays corrected."""

import pytest
from ruamel.yaml import YAML

DUNES = """# Dunes

## Wind

A **blowout** is a hollow that the wind scours in a foredune. A blowout may grow for years, until grass holds it.

## Ridges

A **foredune** is the first ridge of sand behind a beach. Walkers wear the foredune down.

## Plants

Grass grows in every blowout in the end. Marram grass traps sand, and marram grass survives burial.
"""
OTHER_SENTENCE = "A blowout may grow for years, until grass holds it."


@pytest.fixture
def corrected(run, write):
    def entries(corrections, text=DUNES, name="dunes.md"):
        ran = run("extract", write(name, text), "--corrections", write("c.yaml", corrections), "--format", "entries")
        assert not ran.status and "correction" not in ran.err
        return {entry["name"]: entry for entry in ran.records}

    return entries


def test_a_chosen_sentence_is_found_again_after_an_edit_and_a_move(corrected):
    corrections = f"- term: blowout\n  quote: {OTHER_SENTENCE}\n"
    assert corrected(corrections)["blowout"]["definition"]["text"] == OTHER_SENTENCE
    edited = DUNES.replace("## Wind\n", "## Wind\n\nStorms come in winter.\n").replace("for years", "for many years")
    definition = corrected(corrections, edited, "part-2/sand.md")["blowout"]["definition"]
    assert definition["text"] == "A blowout may grow for many years, until grass holds it."


def test_places_are_added_and_dropped_by_heading(corrected):
    assert "Wind" in [place["heading"] for place in corrected("- term: blowout\n")["blowout"]["places"]]
    found = corrected("- term: blowout\n  add_place: [ridges, Plants]\n  drop_place: Wind\n")
    assert [place["heading"] for place in found["blowout"]["places"]] == ["Ridges", "Plants"]


def test_an_entry_sorts_as_told_and_can_leave_the_glossary(corrected):
    found = corrected("- term: foredune\n  sort_as: aaa\n  no_definition: true\n")
    assert next(iter(found)) == "foredune" and not found["foredune"].get("definition")


def test_a_draft_changes_nothing_until_it_is_edited_and_keeps_its_edits(run, write):
    def glossary(*options):
        return run("extract", "dunes.md", "--format", "glossary", *options).out

    write("dunes.md", DUNES)
    draft = write("draft.yaml", run("extract", "dunes.md", "--format", "corrections").out)
    assert "blowout" in draft.read_text() and glossary("--corrections", draft) == glossary()

    own = {"term": "marram grass", "definition": "A grass that binds dunes."}
    draft.write_text(f"{draft.read_text()}\n- term: {own['term']}\n  definition: {own['definition']}\n")
    assert not run("extract", "dunes.md", "--format", "corrections", "-o", draft).status
    assert own in YAML(typ="safe").load(draft) and own["definition"] in glossary("--corrections", draft)


def test_a_card_follows_those_of_the_terms_that_it_uses(run, write):
    cards = run("extract", write("dunes.md", DUNES), "--format", "anki").out
    assert cards.index("first ridge of sand") < cards.index("hollow that the wind scours")
