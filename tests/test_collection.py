import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from keyconcept import Collection
from keyconcept.collection import concepts, contents, indexing
from tests.collection import state, write_notes
from tests.documents import FILLER, column, pdf
from tests.support import FIXTURES


@pytest.fixture
def notes(write):
    return write_notes(write)


@pytest.fixture
def ask(run, notes):
    assert run("index", "notes", "--db", "a.db").status == 0
    return lambda *arguments: run(*arguments, "--db", "a.db", "--format", "jsonl").records


@pytest.fixture
def review(run, ask):
    return lambda *arguments: run("review", *arguments, "--db", "a.db")


def tags(name, db="a.db"):
    (document,) = (document for document in state(Path(db))["documents"] if document["id"] == name)
    return [concept["text"] for concept in document["concepts"]]


def ids(hits):
    return [hit["id"] for hit in hits]


def test_a_word_in_every_note_tags_none(run, ask):
    assert "Zorbex Notebook" in run("extract", "notes/cells.md").out
    assert not any("Zorbex" in tag for document in state(Path("a.db"))["documents"] for tag in tags(document["id"]))
    assert len(ask("search", "Zorbex Notebook")) == 5


def test_one_concept_has_one_label(ask):
    assert "distributed hash table" in tags("net/kademlia.md")
    labels = [concept["text"].lower().removesuffix("s") for concept in ask("concepts", "--limit", 999)]
    assert len(labels) == len(set(labels))


def test_search_by_concept_alias_and_words(ask):
    for query in ("dht", "Distributed hash tables"):
        assert {hit["id"] for hit in ask("search", query) if hit["score"] > 0.5} == {"net/dht.md", "net/kademlia.md"}
    (hit,) = ask("search", "the cafe", "wobbly")
    assert (hit["id"], hit["concept"]) == ("maps.md", None)
    assert hit["passage"]["text"] == "Each hash map has a hash function and a wobbly café."
    assert ask("search", "spreading")[0]["passage"]["heading"] == "Lookup"
    assert ask("search", '"water movement"') == [] != ask("search", "water movement")


@pytest.mark.parametrize("query", ['"', "a OR", "NEAR(", "title:x", "*", "'; DROP TABLE files", "\0", "\ud800", "_"])
def test_a_query_is_only_words(run, ask, query):
    assert run("search", query, "--db", "a.db").status == 0


def test_hits_have_their_page_or_time(run, write, ask):
    write("notes/a.pdf", pdf([column([f"{FILLER}."]), column(["An oxbow lake is what a river leaves behind."])]))
    write("notes/a.srt", "1\n00:01:05,000 --> 00:01:07,000\nlook at this oxbow lake\n")
    write("notes/zh.txt", "植物通过光合作用制造有机物。")
    run("index", "notes", "--db", "a.db")
    places = {hit["id"]: (hit["passage"]["page"], hit["passage"]["time"]) for hit in ask("search", "oxbow lake")}
    assert places == {"a.pdf": (2, None), "a.srt": (None, 65)}
    assert ids(ask("search", "制造")) == ["zh.txt"]


def test_a_concepts_profile_and_similar_documents(run, ask):
    (profile,) = ask("concepts", "HASH TABLES")
    assert profile["definition"]["passage"]["excerpt"].startswith("A hash table is a data structure")
    assert "hash function" in [neighbour["text"] for neighbour in profile["related"]]
    assert ids(ask("similar", "net/dht.md"))[0] == "net/kademlia.md"
    for question in (["concepts"], ["concepts", "dht"], ["similar", "maps.md"], ["search", "hash"]):
        assert "hash" in run(*question, "--db", "a.db").out
    assert "no concept 'nope'" in run("concepts", "nope", "--db", "a.db").err


def test_lists_have_totals_offsets_and_suggestions(ask):
    collection = Collection("a.db")
    assert collection.documents(limit=1).total == 5
    assert collection.concepts(limit=1).total == len(collection.concepts(limit=999))
    assert collection.concepts(containing="cell membranes").total == 1
    assert collection.concept("DHT", offset=1).mentions == collection.concept("DHT").mentions[1:] != []
    with collection.reading() as store:
        for typed in ("Distrib", "dh"):
            assert concepts.starting_with(store, typed)[0].text == "distributed hash table"


def test_only_what_changed_is_extracted_and_the_end_is_that_of_a_fresh_run(run, write, notes, ask, monkeypatch):
    notes["maps.md"].rename("notes/net/moved.md")
    notes["cells.md"].write_text("Diffusion spreads a solute.")
    notes["net/kademlia.md"].unlink()
    notes["hashing.md"].touch()
    write("notes/many.jsonl", [{"id": "r1", "text": "Tidal power"}, {"text": "Plate tectonics"}])
    added, add = [], contents.add
    monkeypatch.setattr(contents, "add", lambda *arguments: added.append(arguments[-1].document.id) or add(*arguments))
    assert "1 new, 1 changed, 1 moved, 1 deleted, 2 unchanged" in run("index", "notes", "--db", "a.db").err
    assert "5 unchanged" in run("index", "notes", "--db", "a.db").err
    assert added == ["cells.md", "r1", "many.jsonl:2"]
    run("index", "notes", "--db", "fresh.db")
    assert state(Path("a.db")) == state(Path("fresh.db"))
    assert ask("search", "osmosis") == [] and ids(ask("search", "wobbly")) == ["net/moved.md"]


def test_other_options_extract_again(run, write, ask):
    run("index", "notes", "--db", "a.db", "--exclude", write("no.txt", "osmosis"))
    assert "Osmosis" not in tags("cells.md")
    run(
        "index",
        "notes",
        "--db",
        "a.db",
        "--forget-options",
        "--vocabulary",
        write("v.csv", "id,label,aliases\nX,H2O,water\n"),
    )
    assert "Osmosis" in tags("cells.md") and ask("concepts", "water")[0]["vocabulary_id"] == "X"


def test_bad_files_and_links_out_of_the_folder(run, write, notes):
    write("notes/bad.pdf", "no")
    Path("notes/link.txt").symlink_to(write("secret.txt", "Tidal power"))
    for _ in range(2):
        ran = run("index", "notes", "--db", "a.db")
        assert ran.status == 1 and "bad.pdf" in ran.err and "a.db: 5." in ran.err


def test_a_file_that_is_no_collection_is_left_alone(run, write, notes, ask):
    with closing(sqlite3.connect("other.db")) as other, closing(sqlite3.connect("a.db")) as ours:
        other.execute("CREATE TABLE mine (x)")
        ours.execute("PRAGMA user_version = 99")
    write("text.db", "My notes, which are long enough to be read as a header. " * 3)
    for name, cause in {"other.db": "not a keyconcept", "text.db": "not a database", "a.db": "too new"}.items():
        before = Path(name).read_bytes()
        assert cause in run("index", "notes", "--db", name).err and Path(name).read_bytes() == before
    assert "no such collection" in run("search", "x", "--db", "none.db").err and not Path("none.db").exists()


def test_each_decision_takes_effect_and_can_be_undone(review, ask):
    before = state(Path("a.db"))
    review("reject", "hash function", "--document", "maps.md")
    assert "hash function" not in tags("maps.md") and "hash function" in tags("hashing.md")
    review("reject", "peer to peer networks")
    assert "peer-to-peer network" not in tags("net/dht.md") + [concept["text"] for concept in ask("concepts")]
    review("accept", "water")
    assert tags("cells.md")[0] == "water"
    review("merge", "hash map", "hash table")
    review("rename", "hash table", "Dictionary")
    assert "Dictionary" in tags("maps.md") and "hash map" not in tags("maps.md")
    assert {"maps.md", "hashing.md"} <= set(ids(ask("search", "dictionary"))) == set(ids(ask("search", "hash map")))
    review("add", "finds a node", "--document", "net/kademlia.md")
    assert tags("net/kademlia.md")[0] == "finds a node"
    for decision in ask("review", "list"):
        assert review("undo", decision["id"]).status == 0
    assert state(Path("a.db")) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["accept", "nope"], "no concept"),
        (["add", "not in any text"], "no phrase"),
        (["add", "osmosis", "--document", "maps.md"], "no phrase of that document"),
        (["merge", "hash table", "hash tables"], "into itself"),
        (["rename", "osmosis", "?"], "needs a letter"),
        (["reject", "osmosis", "--document", "../x"], "no document"),
        (["undo", 9], "no decision"),
    ],
)
def test_a_decision_that_cannot_hold_is_refused(review, ask, arguments, cause):
    assert cause in review(*arguments).err and ask("review", "list") == []


def test_decisions_survive_edits_moves_and_absence(run, write, notes, review):
    review("reject", "hash function", "--document", "maps.md")
    review("rename", "osmosis", "Osmotic flow")
    review("add", "finds a node")
    text = notes["cells.md"].read_text()
    notes["cells.md"].unlink()
    notes["maps.md"].rename("notes/moved.md")
    run("index", "notes", "--db", "a.db")
    write("notes/moved.md", "A hash map needs a hash function. It finds a node.")
    write("notes/back.md", text)
    run("index", "notes", "--db", "a.db", "--model", "cnn")
    assert "hash function" not in tags("moved.md") and tags("moved.md")[0] == "finds a node"
    assert "Osmotic flow" in tags("back.md")


def test_exports_are_read_back(run, review):
    assert "nothing in it has been reviewed" in run("train", "fast", "a.db", "-o", "model").err
    review("accept", "cell membrane", "--document", "cells.md")
    review("merge", "hash map", "hash table")
    review("rename", "hash table", "=Dictionary")
    review("reject", "Kademlia")
    examples = {record["id"]: record["keyphrases"] for record in review("export", "training").records}
    assert examples["cells.md"] == ["cell membrane"] and "hash map" in examples["maps.md"]
    assert "Kademlia" not in examples["net/kademlia.md"]
    assert review("export", "rejected").out == "Kademlia\n"
    review("export", "vocabulary", "-o", "v.csv")
    assert ",'=Dictionary," in Path("v.csv").read_text()
    (record,) = run(
        "extract", "notes/maps.md", "--vocabulary", "v.csv", "--vocabulary-only", "--format", "jsonl"
    ).records
    assert [concept["text"] for concept in record["concepts"]] == ["=Dictionary"]
    assert run("train", "fast", "a.db", "-o", "model", "--epochs", 1).status == 0


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_format_still_opens(run, version):
    shutil.copy(FIXTURES / f"collection-v{version}.db", "old.db")
    answers = [
        run(*question, "--db", "old.db", "--format", "jsonl").records
        for question in (["search", "dictionary"], ["search", "water"], ["concepts"], ["review", "list"])
    ]
    for hit in (*answers[0], *answers[1]):
        assert not hit.pop("by_meaning")
    for decision in answers[-1]:
        assert decision.pop("source") is None
    expected = json.loads((FIXTURES / "collection-v1.json").read_text())
    for each in (answers, expected):
        each[2].sort(key=lambda concept: concept["text"])
    assert answers == expected


def test_a_decision_follows_its_row_and_not_the_line_number(run, write, notes):
    rows = ["text", "A linked list has nodes."]
    write("notes/r.csv", "\n".join(rows))
    run("index", "notes", "--db", "a.db")
    run("review", "reject", "linked list", "--document", "r.csv:2", "--db", "a.db")
    write("notes/r.csv", "\n".join([rows[0], "A linked list is slow.", rows[1]]))
    run("index", "notes", "--db", "a.db")
    assert "linked list" in tags("r.csv:2") and "linked list" not in tags("r.csv:3")


def test_a_decision_on_a_document_must_be_unambiguous(run, write, review):
    write("notes/r.jsonl", [{"id": "1", "text": "Tidal power"}, {"id": "1", "text": "Plate tectonics"}])
    run("index", "notes", "--db", "a.db")
    assert "several documents" in review("reject", "tidal power", "--document", "1").err
    assert "no concept of that document" in review("accept", "osmosis", "--document", "maps.md").err


def test_added_terms_may_overlap_and_be_in_any_language(run, write, notes, review):
    write("notes/fr.txt", "Les panneaux solaires captent la lumière du soleil.")
    run("index", "notes", "--db", "a.db")
    assert [review("add", phrase).status for phrase in ("finds", "finds a node", "captent")] == [0, 0, 0]
    notes["net/kademlia.md"].write_text("It finds a node.")
    run("index", "notes", "--db", "a.db")
    assert {"finds", "finds a node"} <= set(tags("net/kademlia.md"))


def test_a_judged_acronym_does_not_join_a_later_long_form(run, write, review):
    write("notes/bank.md", "The ATM gave no cash, so we found another ATM.")
    run("index", "notes", "--db", "a.db")
    review("reject", "ATM")
    write("notes/net/atm.md", "Asynchronous Transfer Mode (ATM) moves cells.")
    run("index", "notes", "--db", "a.db")
    assert "Asynchronous Transfer Mode" in tags("net/atm.md") and "ATM" not in tags("bank.md")


def test_a_folder_without_the_collections_documents_is_refused(run, write, notes, ask):
    before = state(Path("a.db"))
    Path("empty").mkdir()
    write("other/maps.md", "A road map of the coast.")
    for folder in ("empty", "other"):
        ran = run("index", folder, "--db", "a.db")
        assert ran.status == 1 and "--replace" in ran.err and state(Path("a.db")) == before
    Path("notes").rename("other/below")
    assert "4 moved" in run("index", "other", "--db", "a.db").err
    assert run("index", "empty", "--db", "a.db", "--replace").status == 0 and state(Path("a.db"))["documents"] == []


def test_files_that_are_passed_over_are_counted(run, write):
    write("scans/a.png", b"x"), write("scans/b.png", b"x")
    for command in (["index", "scans", "--db", "a.db"], ["tag", "scans"]):
        ran = run(*command)
        assert ran.status == 1 and "passed over 2 files (2 .png)" in ran.err


@pytest.mark.parametrize("scope", [[], ["--document", "long.md"]])
def test_a_decision_holds_as_long_as_its_words_are_in_the_text(run, write, review, monkeypatch, scope):
    note = write("notes/long.md", "A tidal barrage holds the water of an estuary.")
    run("index", "notes", "--db", "a.db")
    review("accept", "estuary", *scope)
    review("rename", "tidal barrage", "Barrage")
    monkeypatch.setattr(indexing, "CONCEPTS_KEPT", 1)
    note.write_text(
        "# Wind turbines\nA wind turbine turns. Wind turbines hum. We like wind turbines.\n\n" + note.read_text()
    )
    run("index", "notes", "--db", "a.db")
    first, _, last = tags("long.md")
    assert (first, last) == ("estuary", "Barrage")
    assert "estuary" in review("export", "vocabulary").out
    review("undo", 1)
    assert "estuary" not in tags("long.md")
    note.write_text("A wind turbine turns.")
    run("index", "notes", "--db", "a.db")
    assert "Barrage" not in tags("long.md")


@pytest.mark.parametrize("scope", [[], ["--document", "hashing.md"]])
def test_merging_a_rejected_concept_does_not_reject_the_other(review, scope):
    review("reject", "hash function", *scope)
    review("merge", "hash function", "hash table")
    assert "hash table" in map(str.lower, tags("hashing.md"))


def test_a_merger_stays_in_the_vocabulary_when_the_label_changes(run, write, review):
    review("merge", "Kademlia", "cell membrane")
    for name in "ab":
        write(f"notes/{name}.md", f"The cell membranes are thin, and cell membranes are {name}live.")
    run("index", "notes", "--db", "a.db")
    assert "Kademlia" in review("export", "vocabulary").out


@pytest.mark.parametrize("scope", [[], ["--document", "net/dht.md"]])
def test_adding_an_acronym_does_not_split_its_concept(review, scope):
    assert review("add", "DHT", *scope).status == 0
    assert tags("net/dht.md")[0] == "distributed hash table"
    assert "DHT" not in tags("net/dht.md") + tags("net/kademlia.md")


def test_a_read_only_collection_can_be_searched(review, ask):
    Path("a.db").chmod(0o444)
    assert ids(ask("search", "osmosis")) == ["cells.md"] and not list(Path().glob("a.db-*"))
    assert "readonly" in review("accept", "osmosis").err


def test_a_concept_of_every_note_tags_none_but_can_be_opened(run, write):
    for topic in ("buckets", "caches", "compilers"):
        write(f"course/{topic}.md", f"A hash table is a data structure for {topic}. Hash tables are fast.")
    run("index", "course", "--db", "all.db")
    (profile,) = run("concepts", "hash table", "--db", "all.db", "--format", "jsonl").records
    assert profile["documents"] == len(profile["mentions"]) == 3
    assert not any("hash table" in hit["tags"] for hit in profile["mentions"])
