"""An author corrects a book once, and it stays corrected."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from ruamel.yaml import YAML

import keyconcept
from tests.support import FIXTURES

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


@pytest.fixture(scope="module")
def bees():
    text = (FIXTURES / "short-book.md").read_text("utf-8")
    return [keyconcept.read_string(text.replace("**", ""), format="markdown")]


def test_an_untouched_draft_changes_no_entry(run, write, bees):
    write("bees.md", bees[0].text)
    draft = write("draft.yaml", run("extract", "bees.md", "--format", "corrections").out)
    plain, with_draft = (run("extract", "bees.md", "--format", "entries", *it) for it in ([], ["--corrections", draft]))
    assert "#quote:" in draft.read_text() and with_draft.records == plain.records and not with_draft.err


@pytest.mark.parametrize(
    "fields", [{}, {"reject": True}, {"sort_as": "zz"}, {"label": "something else"}, {"definition": "My own words."}]
)
def test_a_correction_changes_no_other_entrys_places_or_definition(bees, fields):
    before = keyconcept.entries(bees)
    for term in (before[0].name, before[len(before) // 2].name):
        after = keyconcept.entries(bees, corrections=[{"term": term, **fields}])
        others = (
            {it.name: (it.places, it.definition) for it in each if it.name not in (term, "something else")}
            for each in (before, after)
        )
        assert next(others) == next(others)


MANUAL = """# Boxes

## Glossary

- box: A crate that holds goods.
- sea box: A box that is built for ships.
- air box: A box that is built for aircraft.
- bill of lading (BOL): A receipt for goods that are shipped.
- waybill: A list of the goods on board.

## The `Box` type

A `Box` owns one value, and a `Box` frees it. Print it with `show`.
"""


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("bill of lading (BOL)", "bill of lading"),
        ("BOL", "bill of lading"),
        ("box, sea", "sea box"),
        ("`Box`", "Box"),
        ("Box", "Box"),
        ("boxes", "box"),
    ],
)
def test_an_entry_is_named_as_the_index_shows_it(corrected, typed, name):
    before, after = corrected("", MANUAL), corrected(f"- term: '{typed}'\n  reject: true\n", MANUAL)
    assert before.keys() - after.keys() == {name} and after.keys() <= before.keys()


def test_half_of_a_subentrys_name_gets_advice(run, write):
    corrections = write("c.yaml", "- term: sea\n  reject: true\n")
    assert (
        "Write 'box, sea'"
        in run("extract", write("a.md", MANUAL), "--corrections", corrections, "--format", "index").err
    )


def test_a_merger_keeps_its_targets_name_and_a_new_label_keeps_its_subentries(corrected):
    found = corrected("- term: bill of lading\n  same_as: waybill\n- term: box\n  label: container (CTR)\n", MANUAL)
    assert "bill of lading" not in found and found["waybill"]["aliases"] == ["BOL", "bill of lading"]
    assert found["waybill"]["definition"]["text"] == "A list of the goods on board."
    assert found["sea box"]["parent"] == "container" and found["container"]["aliases"] == ["CTR", "box"]


def test_an_entry_may_be_named_as_the_corrected_index_shows_it(corrected):
    found = corrected("- term: box\n  label: crate\n- term: crate, sea\n  label: crate, ocean\n", MANUAL)
    assert (found["ocean crate"]["parent"], found["ocean crate"]["term"]) == ("crate", "ocean")


def test_a_parent_need_not_be_in_the_book_but_its_subentry_must(corrected, run, write):
    found = corrected("- term: waybill\n  parent: paperwork\n- term: paperwork\n  sort_as: aa\n", MANUAL)
    assert next(iter(found)) == "paperwork" == found["waybill"]["parent"]
    ran = run(
        "extract", "dunes.md", "--corrections", write("c.yaml", "- term: wabill\n  parent: box"), "--format", "index"
    )
    assert "'wabill' was not found" in ran.err


def test_an_acronym_can_be_kept_apart(corrected):
    assert corrected("- term: BOL\n  separate: true\n", MANUAL)["bill of lading"]["aliases"] == []


def test_naming_an_entry_adds_none_in_another_language():
    german = "Der Fahrer hat das Papier dabei, das man im Hafen waybill nennt, und zeigt es an der Grenze vor."
    course = [keyconcept.read_string(MANUAL, format="markdown"), keyconcept.Document(german, language="de")]
    before, after = (keyconcept.entries(course, corrections=each) for each in ([], ["waybill"]))
    assert [(it.language, it.name) for it in after] == [(it.language, it.name) for it in before]


NAMES = st.sampled_from(["box", "`Box`", "box, sea", "air box", "BOL", "waybill", "goods", "paperwork"])
FIELDS = st.one_of(
    *(st.fixed_dictionaries({name: NAMES}) for name in ("label", "same_as", "parent")),
    st.sampled_from([{}, {"reject": True}, {"drop_place": "Glossary"}, {"definition": "Mine."}]),
)


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.dictionaries(NAMES, FIELDS, max_size=4))
def test_any_corrections_leave_entries_that_hang_together(said):
    corrections = [{"term": term, **fields} for term, fields in said.items()]
    try:
        found = keyconcept.entries([keyconcept.read_string(MANUAL, format="markdown")], corrections=corrections)
    except keyconcept.InputError as error:
        assert "leads back" in str(error) or "rejects" in str(error)
        return
    names = [entry.name for entry in found]
    assert len({(entry.name, entry.kind == "code") for entry in found}) == len(found)
    assert all(entry.parent != entry.name and set(entry.see_also) <= set(names) for entry in found)
    assert all(entry.parent in names for entry in found if entry.parent)


def test_a_name_in_code_can_be_added(corrected):
    assert [place["heading"] for place in corrected("- term: show\n", MANUAL)["show"]["places"]] == ["The Box type"]


def test_a_few_words_that_are_not_in_the_book_choose_no_sentence(run, write):
    corrections = write("c.yaml", "- term: blowout\n  quote: A blowout shall\n")
    ran = run("extract", write("dunes.md", DUNES), "--corrections", corrections, "--format", "glossary")
    assert "no passage has these words" in ran.err and "hollow that the wind scours" in ran.out


def test_a_card_follows_those_of_the_terms_that_it_uses(run, write):
    cards = run("extract", write("dunes.md", DUNES), "--format", "anki").out
    assert cards.index("first ridge of sand") < cards.index("hollow that the wind scours")
