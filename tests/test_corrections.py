"""One corrections file serves every job, and a collection's review holds the same records."""

import contextlib
import json
import shutil
from pathlib import Path

import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML

import keyconcept
from keyconcept import Collection, InputError
from keyconcept.collection import gathering, store
from keyconcept.corpus.corrections import Correction
from keyconcept.corpus.corrections.reading import parse_corrections
from keyconcept.corpus.corrections.writing import with_corrections
from tests.collection import FOOTER, NOTES, state
from tests.support import ROOT

FILE = """\
- term: open addressing          # wanted, whatever the model thinks
  definition: Keeping every key in the array itself.
- term: bucket
  reject: true
  document: hashing.md
- term: Load Factors
  label: fill ratio
- term: hash collision
  same_as: collision
- term: linear probing
  parent: collision
"""
DEFINITION = "Keeping every key in the array itself."


@pytest.fixture
def examples(run, write):
    shutil.copytree(ROOT / "examples", "notes")
    write("notes/deep/hashing.md", "# Wells\n\nA bucket holds water. Lower the bucket into the well. The bucket leaks.")
    write("c.yaml", FILE)


def concepts_of(records, name):
    (record,) = (each for each in records if each["id"] == name)
    return {concept["text"]: concept for concept in record["concepts"]}


@pytest.mark.parametrize("jobs", [1, 2])
def test_extraction_follows_the_file(run, examples, jobs):
    ran = run("extract", "notes", "--corrections", "c.yaml", "--format", "jsonl", "--jobs", jobs)
    concepts = concepts_of(ran.records, "notes/hashing.md")
    assert "correction" not in ran.err and len(concepts) == 10
    assert concepts.keys().isdisjoint({"bucket", "load factor", "hash collision"})
    assert concepts["open addressing"]["definition"]["text"] == DEFINITION
    assert "load factor" in concepts["fill ratio"]["aliases"] and "hash collision" in concepts["collision"]["aliases"]
    assert "bucket" in concepts_of(ran.records, "notes/deep/hashing.md")


def test_a_books_outputs_follow_the_file(run, examples):
    def written(name):
        return run("extract", "notes/hashing.md", "--corrections", "c.yaml", "--format", name).out

    entries = {each["name"]: each for each in map(json.loads, written("entries").splitlines())}
    assert entries.keys().isdisjoint({"bucket", "load factor", "hash collision"})
    assert entries["linear probing"]["parent"] == "collision" and entries["collision"]["aliases"] == ["hash collision"]
    assert "- load factor, *see* fill ratio" in written("index") and "\n  - linear probing" in written("index")
    assert all(DEFINITION in written(name) for name in ("glossary", "anki", "html", "skos", "csv"))
    graph = rdflib.Graph().parse(data=written("skos"), format="turtle")
    assert (
        rdflib.URIRef("urn:keyconcept:en/linear-probing"),
        rdflib.SKOS.broader,
        rdflib.URIRef("urn:keyconcept:en/collision"),
    ) in graph


def test_a_collection_follows_the_file_as_it_changes(run, write, examples):
    collection = Collection("a.db")
    assert "warning" not in run("index", "notes", "--db", "a.db", "--corrections", "c.yaml").err
    assert collection.concept("open addressing").definition.passage.text == DEFINITION
    assert collection.concept("hash collision").children == ["linear probing"]
    assert collection.concept("load factor").text == "fill ratio"
    assert [hit.id for hit in collection.concept("bucket").mentions] == ["deep/hashing.md"]
    assert "c.yaml:" in run("review", "undo", 1, "--db", "a.db").err

    collection.rename("load factor", "fullness")
    write("c.yaml", FILE.replace("  reject: true\n", ""))
    collection.index("notes")
    assert collection.document("hashing.md")[0].text == "bucket"
    assert collection.concept("load factor").text == "fullness"
    collection.index("notes", forget_options=True)
    assert [each.action for each in collection.decisions()] == ["rename"]


def test_tags_follow_the_file(run, write, examples):
    items = [{"term": "hash table", "label": "dictionary"}, {"term": "rehashing", "reject": True}, "linked list"]
    items.append({"term": "to read", "document": "trees.md"})
    tags = {note.id: note.tags for note in keyconcept.suggest_tags("notes", corrections=items)}
    assert {"dictionary", "linked-list"} <= set(tags["hashing.md"]) and "to-read" in tags["trees.md"]
    assert {"hash-table", "rehashing"}.isdisjoint(tags["hashing.md"])


def test_a_term_that_no_model_would_find_is_wanted_everywhere(run, write, examples):
    write("c.yaml", "- walks along\n")
    assert "walks along" in run("extract", "notes/hashing.md", "--corrections", "c.yaml").out
    assert "walks along" in run("extract", "notes", "--corrections", "c.yaml", "--format", "index").out
    assert "walks-along" in run("tag", "notes", "--corrections", "c.yaml").out
    run("index", "notes", "--db", "a.db", "--corrections", "c.yaml")
    assert Collection("a.db").document("hashing.md")[0].text == "walks along"


COMMANDS = [
    ["extract", "notes"],
    ["extract", "notes", "--format", "index"],
    ["tag", "notes", "--write"],
    ["index", "notes", "--db", "a.db"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_correction_that_no_longer_applies_is_named(run, write, examples, command):
    write("c.yaml", "- term: bucket\n  reject: true\n- term: quokka\n- term: bucket\n  document: gone.md\n")
    ran = run(*command, "--corrections", "c.yaml")
    assert ran.status == 0 and ran.err.count("does not apply") == 2
    assert "c.yaml:3: does not apply, since 'quokka'" in ran.err and "c.yaml:4:" in ran.err


@pytest.mark.parametrize("command", [*COMMANDS, ["serve"]], ids=" ".join)
def test_a_mistake_changes_nothing(run, write, examples, command):
    write("c.yaml", "- term: bucket\n  rejected: true\n")
    before = {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}
    ran = run(*command, "--corrections", "c.yaml")
    assert (
        ran.status == 1 and not ran.out and "c.yaml:2: there is no field 'rejected'. Did you mean 'reject'?" in ran.err
    )
    assert before == {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term: a\n", "f:1: the file must be a list"),
        ("- term: a\n  label: b\n  term: c\n", "f:3: 'term' is given twice"),
        ("- term: a\n- label: b\n", "f:2: this item has no term"),
        ("- term: a\n  reject: maybe\n", "f:2: 'reject' is true or false"),
        ("- term: a\n  definition: this: that\n", "f:2: is not YAML"),
        ("- term: a\n\treject: true\n", "f:2: is not YAML"),
        ("- term: [a, b]\n", "f:1: 'term' takes one value"),
        ("- term: a\n  label: b\n  document: x.md\n", "f:2: only a verdict"),
        ("- term: cat\n- term: Cats\n  reject: true\n", "f:3: contradicts what f:1 says"),
        ("- {term: a, label: b}\n- {term: a, label: c}\n", "f:2: contradicts"),
        ("- {term: a, parent: b}\n- {term: b, parent: a}\n", "leads back to itself"),
        ("- {term: a, same_as: b}\n- {term: b, same_as: a}\n", "leads back to itself"),
        ("- {term: a, same_as: b, reject: true}\n", "f:1: rejects 'a'"),
        ("- term: a\n  language: English!\n", "f:2: 'language' takes a code"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message):
        parse_corrections(text, "f")


def test_a_file_as_people_type_it():
    typed = "---\r\n# mine\r\n  - Term: 1.10\r\n    Same-As:  null \r\n\r\n  -\r\n"
    typed += "  - term: no\r\n    REJECT: Yes\r\n    label:\r\n"
    assert parse_corrections(typed, "f") == [Correction("merge", "1.10", target="null"), Correction("reject", "no")]
    assert parse_corrections("# nothing yet\n", "f") == parse_corrections("[]", "f") == []


def test_writing_to_a_file_keeps_its_comments_and_order():
    text = (
        "# Mine\n- term: Cats   # pets\n  reject: true\n\n- term: dog\n  label: hound  # nicer\n  parent: pet\n- fish"
    )
    said = [Correction("add", "cat"), Correction("rename", "dog", target="no: a"), Correction("accept", "fish")]
    edited = with_corrections(text, "f", said)
    assert edited == (
        "# Mine\n# - term: Cats   # pets\n#   reject: true\n\n- term: dog\n#   label: hound  # nicer\n  parent: pet\n"
        "- fish\n- term: cat\n- term: dog\n  label: 'no: a'\n"
    )
    assert with_corrections(edited, "f", said) == edited


def test_an_exported_review_says_the_same_as_a_file(run, write, examples):
    reviewed = Collection("a.db")
    reviewed.index("notes")
    reviewed.accept("bucket")
    reviewed.reject("bucket", document="hashing.md")
    reviewed.rename("hash table", "map")
    reviewed.rename("map", "=dictionary")
    reviewed.merge("hash collision", "collision")
    reviewed.nest("linear probing", "collision")
    reviewed.define("rehashing", "Moving all keys: to a larger array.")
    reviewed.add("walks along")
    write("out.yaml", "# My own\n- term: leaf node\n  reject: true\n")
    reviewed.reject("leaf node")
    assert run("review", "export", "corrections", "--db", "a.db", "-o", "out.yaml").status == 0
    assert Path("out.yaml").read_text().startswith("# My own\n- term: leaf node\n  reject: true\n- term: bucket\n")
    Collection("b.db").index("notes", corrections="out.yaml")
    assert all(state("a.db")[part] == state("b.db")[part] for part in ("documents", "concepts"))
    assert keyconcept.suggest_tags("notes", db="a.db") == keyconcept.suggest_tags("notes", corrections="out.yaml")

    reviewed.index("notes", corrections="out.yaml")
    write("out.yaml", Path("out.yaml").read_text().replace("- term: walks along\n", ""))
    reviewed.index("notes")
    assert "walks along" not in [concept.text for concept in reviewed.document("hashing.md")]


NAMES = st.sampled_from(["hash table", "hash map", "DHT", "hash function", "osmosis", "finds a node", "dictionary"])
STEPS = st.one_of(
    st.tuples(st.sampled_from(["add", "accept", "reject"]), NAMES, st.none(), st.none() | st.sampled_from(list(NOTES))),
    st.tuples(st.sampled_from(["rename", "merge", "nest"]), NAMES, NAMES, st.none()),
    st.tuples(st.just("separate"), NAMES, st.none(), st.none()),
    st.integers(1, 4),
)


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notes")
    for name, text in NOTES.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + FOOTER)
    Collection(db := folder.parent / "indexed.db").index(folder)
    return db


@settings(max_examples=40)
@given(steps=st.lists(STEPS, min_size=3, max_size=10))
def test_gathering_a_part_gives_what_gathering_all_does_and_undoing_restores(indexed, steps):
    collection = Collection(shutil.copy(indexed, indexed.with_name("copy.db")))
    for step in steps:
        with contextlib.suppress(InputError):
            if isinstance(step, int):
                collection.undo(step)
            else:
                collection.decide(step[0], step[1], target=step[2], document=step[3])
    by_parts = state(collection.path)
    with store.opened(collection.path) as opened:
        gathering.gather_keys(opened, map(tuple, opened.execute("SELECT language, key FROM concepts").fetchall()))
    assert state(collection.path) == by_parts
    for decision in collection.decisions():
        collection.undo(decision.id)
    assert state(collection.path) == state(indexed)


def written_tags(name):
    return YAML(typ="safe").load(Path("notes", name).read_text().split("---")[1])["tags"]


@pytest.mark.parametrize("indexes_again", [False, True])
def test_write_review_write_gives_what_the_page_lists(run, examples, indexes_again):
    collection = Collection("a.db")
    collection.index("notes")
    run("tag", "notes", "--write", "--db", "a.db")
    first, second, *_ = written_tags("hashing.md")
    if indexes_again:
        collection.index("notes")
    collection.reject(first, document="hashing.md")
    collection.rename(second.replace("-", " "), "My Name")
    accepted = [each.text for each in collection.document("hashing.md", top_n=12)][5:]
    for label in accepted:
        collection.accept(label, document="hashing.md")
    listed = {each.tag: each.verdict for each in collection.tags("hashing.md")}
    assert listed[first] == "rejected" and list(listed.values()).count("accepted") == len(accepted) == 7
    run("tag", "notes", "--write", "--db", "a.db")
    assert set(written_tags("hashing.md")) == listed.keys() - {first} and "my-name" in listed and second not in listed
    assert not keyconcept.suggest_tags("notes", db="a.db")
    keyconcept.undo_tags("notes")
    assert Path("notes/hashing.md").read_bytes() == (ROOT / "examples/hashing.md").read_bytes()


def test_a_rejection_never_removes_the_users_own_tag(run, write):
    write("notes/a.md", "---\ntags: [osmosis]\n---\nOsmosis moves water. Osmosis needs a membrane.")
    keyconcept.suggest_tags("notes", write=True, corrections=[{"term": "osmosis", "reject": True}])
    assert "osmosis" in written_tags("a.md")


def test_a_string_of_markdown_or_html():
    for name, text in {
        "markdown": "# Tides\n\n`neap code`\n\nA **tide** rises.",
        "html": "<title>Tides</title><code>neap code</code><p>A tide rises.",
    }.items():
        result = keyconcept.extract(text, format=name)
        assert result.title == "Tides" and result[0].text == "tide" and not any("neap" in each.text for each in result)
    assert keyconcept.read_string("Café", format="text", id="a").text == "Café"
    with pytest.raises(ValueError, match="format is one of"):
        keyconcept.read_string("x", format="pdf")
