"""`keyconcept link`: what it proposes, how it writes, and that all of it can be taken back."""

import json
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html
from markdown_it import MarkdownIt

from keyconcept import Collection, InputError, suggest_links, suggest_tags, undo_links, undo_tags
from keyconcept.corpus.corrections.reading import read_corrections
from keyconcept.corpus.links import syntax
from keyconcept.corpus.links.choosing import FolderLinks
from keyconcept.corpus.links.folder import Addresses, linkable
from keyconcept.notes import journal, ledger
from tests.support import FIXTURES

NOTES = {
    "Hash table.md": "It finds a value by its key. It needs a hash function, and the hash function is fast.\n",
    "parts/Hash function.md": "# Hash function\n\nA hash function turns a key into a place in a hash table.\n",
    "Cache.md": "A cache keeps each value under its key in hash tables.\r\nThose hash tables must be small.\r\n",
    "Bread.md": "Flour, water and salt make a dough, which rests overnight.\n",
    "Garden.md": "The compost is turned in May, when the beds get fresh soil.\n",
}
WANTED = [{"term": "hash table", "link": "Hash table.md"}]


@pytest.fixture
def folder(write, tmp_path):
    for name, text in NOTES.items():
        write(f"notes/{name}", text)
    return tmp_path / "notes"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def text_of(folder, name):
    return (folder / name).read_bytes().decode()


def proposed(folder, **options):
    return {(note.id, link.text, link.target) for note in suggest_links(folder, **options) for link in note.links}


def linked(folder, text, name="new.md"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, "utf-8")
    suggest_links(folder, write=True, corrections=WANTED)
    return text_of(folder, name)


def test_a_phrase_leads_once_to_the_note_that_explains_it(run, folder):
    before, ran = contents(folder), run("link", folder, "--format", "jsonl")
    found = [(row["id"], link) for row in ran.records for link in row["links"]]
    assert [(name, link["text"], link["target"]) for name, link in found] == [
        ("Cache.md", "hash tables", "Hash table.md"),
        ("Hash table.md", "hash function", "parts/Hash function.md"),
        ("parts/Hash function.md", "hash table", "Hash table.md"),
    ]
    assert all(NOTES[name][link["start"] : link["end"]] == link["text"] and link["reason"] for name, link in found)
    assert contents(folder) == before


def test_a_second_run_changes_nothing_and_undo_restores_the_bytes(run, folder):
    before = contents(folder)
    assert "Added 3 links" in run("link", folder, "--write").err
    assert "in a [hash table](../Hash%20table.md)." in text_of(folder, "parts/Hash function.md")
    after = contents(folder)
    assert "Added 0 links" in run("link", folder, "--write").err and contents(folder) == after
    assert b"hash" not in after[ledger.NAME].replace(b"Hash", b"")
    assert "Took back 3 links" in run("link", folder, "--undo").err and contents(folder) == before


def test_a_deleted_link_stays_deleted_after_an_edit_and_a_move(folder):
    suggest_links(folder, write=True)
    (folder / "Cache.md").unlink()
    (folder / "Caches.md").write_bytes(edited := (NOTES["Cache.md"] + "More is to come.").encode())
    assert not suggest_links(folder, write=True)
    assert (folder / "Caches.md").read_bytes() == edited


def test_undo_keeps_the_edits_and_links_of_the_user(folder):
    suggest_links(folder, write=True)
    own = "See this [hash tables](Hash%20table.md) first.\n\n"
    (folder / "Cache.md").write_bytes((own + text_of(folder, "Cache.md")).encode())
    undo_links(folder)
    assert text_of(folder, "Cache.md") == own + NOTES["Cache.md"]


@pytest.mark.parametrize("undoing", [(undo_links, undo_tags), (undo_tags, undo_links)])
def test_tags_and_links_are_taken_back_apart(folder, undoing):
    before = contents(folder)
    suggest_links(folder, write=True)
    assert suggest_tags(folder, write=True, corrections=["hash table"])
    assert not suggest_links(folder, write=True)
    undoing[0](folder)
    assert ("](" in text_of(folder, "Cache.md")) != ("tags:" in text_of(folder, "Cache.md"))
    undoing[1](folder)
    assert contents(folder) == before


def test_a_run_that_is_cut_short_is_finished_by_the_next(folder, monkeypatch):
    before, rewrite = contents(folder), journal.rewrite

    def interrupted(path, *versions):
        if path.name == "Cache.md":
            raise KeyboardInterrupt
        rewrite(path, *versions)

    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(journal, "rewrite", interrupted)
        suggest_links(folder, write=True)
    assert "Cache.md" in [note.id for note in suggest_links(folder, write=True)]
    undo_links(folder)
    assert contents(folder) == before


@pytest.mark.parametrize(
    "text",
    [
        "Use `hash table` here.",
        "```\nhash table\n```",
        "So $hash table$ holds.",
        "# The hash table\n\nNothing more.",
        "---\nsummary: a hash table\n---\nNothing more.",
        "See [the hash table page](https://example.org).",
        "See [a hash table] there.\n\n[a hash table]: https://example.org",
        "See [[elsewhere|a hash table]] there.",
        "<div>\nA hash table here.\n</div>",
        "Open docs/hash-table.txt or https://example.org/hash-table now.",
        "An ![a hash table](picture.png) and <!-- a hash table -->.",
        "Wow!hash table",
        "See [our hash table [v2] guide](https://example.org) and [![a](a.png) a hash table](https://example.org).",
        "Let \\( a hash table \\) be, and <h2>a hash table</h2>.\n\n*[HT]: hash table",
        "<span>\nA hash table here.\n</span>",
        'A hash table, which [a [b] c](Hash%20table.md "Tables (all)") explains.',
        "A hash table, which [this](Hash%20table.md#keys) explains.",
        "A hash table, which [[hash TABLE|this]] explains.",
    ],
)
def test_no_link_is_put_where_it_would_not_work_or_is_not_needed(folder, text):
    assert linked(folder, text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A hash table here.", "A [[hash table]] here."),
        ("Two **hash tables** here.", "Two **[[Hash table|hash tables]]** here."),
        ("| a | b |\n|---|---|\n| hash tables | x |", "| a | b |\n|---|---|\n| [[Hash table\\|hash tables]] | x |"),
        ("a | b\n-|-\n \nTwo hash tables.", "a | b\n-|-\n \nTwo [[Hash table|hash tables]]."),
        ("hash tables | b\n--- | ---\n", "[[Hash table\\|hash tables]] | b\n--- | ---\n"),
    ],
)
def test_a_folder_with_wikilinks_gets_wikilinks(folder, write, text, expected):
    write("notes/Toast.md", "It is made of [[Bread]], and eaten warm.")
    assert linked(folder, text) == expected


def test_a_name_that_the_vault_has_twice_is_written_as_a_path(write, tmp_path):
    for name in ("work/Hash table.md", "home/Hash table.md", ".obsidian/app.json"):
        write(f"vault/{name}", "{}")
    assert linked(tmp_path / "vault" / "work", "A hash table here.") == "A [[work/Hash table|hash table]] here."


@pytest.mark.parametrize(
    ("edited", "undone"),
    [
        ("See [[hash table]] first. Try a [[hash table]] now.", "See [[hash table]] first. Try a hash table now."),
        ("Use a ![[hash table]] now.", None),
        ("Use a `[[hash table]]` now.", None),
    ],
)
def test_undo_takes_no_link_that_only_looks_like_ours(folder, write, edited, undone):
    write("notes/Toast.md", "It is made of [[Bread]], and eaten warm.")
    assert linked(folder, f"{NOTES['Garden.md']}Use a hash table now.").endswith("Use a [[hash table]] now.")
    write("notes/new.md", NOTES["Garden.md"] + edited)
    undo_links(folder)
    assert text_of(folder, "new.md") == NOTES["Garden.md"] + (undone or edited)


def test_a_note_of_three_words_keeps_its_record(folder):
    assert "](" in linked(folder, "Use hash table.")
    (folder / "new.md").write_text("Use hash table.")
    assert "new.md" not in [note.id for note in suggest_links(folder)]


def test_a_note_at_the_top_with_a_namesake_is_linked_by_its_path(folder, write):
    write("notes/.obsidian/app.json", "{}")
    write("notes/x/Hash table.md", "# Furniture")
    assert linked(folder, "A hash table here.", "x/new.md") == "A [hash table](../Hash%20table.md) here."


def test_a_markdown_link_reaches_a_name_with_signs(folder, write):
    write("notes/a b/Trie (C#) 100%.md", "A tree of letters.")
    write("notes/c/new.md", "A trie is quick.")
    suggest_links(folder, write=True, corrections=[{"term": "trie", "link": "Trie (C#) 100%.md"}])
    (anchor,) = html.fromstring(MarkdownIt().render(text_of(folder, "c/new.md"))).iter("a")
    assert anchor.text == "trie" and (folder / "c" / unquote(anchor.get("href"))).is_file()


PIECES = ["hash table", "hash table", " ", " ", "\n", "\n\n", "a", *"*_[]()!`\\<>#|-", "**", "> ", "- "]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_word_of_the_rendered_prose_changes(text):
    def shown(markdown):
        return html.fromstring(
            f"<div>{MarkdownIt('commonmark', {'html': False}).render(markdown)}</div>"
        ).text_content()

    said = read_corrections(WANTED)
    chosen = FolderLinks([linkable("a.md", f"So. {text}", "en"), linkable("Hash table.md", "", "en")], said)
    for link in chosen.of_note("a.md", said):
        whole, (opening, closing) = f"So. {text}", syntax.markdown_marks("a.md", link.target)
        assert shown(whole[: link.start] + opening + link.text + closing + whole[link.end :]) == shown(whole)


@pytest.mark.parametrize(
    ("address", "note", "expected"),
    [
        ("x", "a/n.md", 0),
        ("x", "b/n.md", 1),
        ("../b/x.md", "a/n.md", 1),
        ("B/X", "", 1),
        ("/c/", "a/n.md", 2),
        ("y", "", None),
    ],
)
def test_an_address_leads_to_the_nearest_note(address, note, expected):
    assert Addresses(["a/x.md", "b/x.md", "c/index.md"]).resolve(address, note) == expected


def test_it_learns_where_a_phrase_leads_from_the_links_that_are_there(write, tmp_path):
    write("notes/Reimbursement.md", "Send the receipts to finance within a month.")
    for number in range(8):
        words = "[expenses](Reimbursement.md)" if number else "expenses"
        write(f"notes/Trip {number}.md", f"After journey {number}, file your {words} with the receipts.")
    assert proposed(tmp_path / "notes") == {("Trip 0.md", "expenses", "Reimbursement.md")}


def test_an_inflected_phrase_is_linked_in_another_script(write, tmp_path):
    write("notes/Нейронная сеть.md", "Нейронная сеть состоит из слоёв, и каждый слой обучается на примерах.")
    write("notes/Обучение.md", "Слои нейронной сети обучаются на примерах. Без примеров нейронной сети не обойтись.")
    write("notes/Сад.md", "Компост нужно перекопать в мае, а грядки полить водой.")
    assert ("Обучение.md", "нейронной сети", "Нейронная сеть.md") in proposed(tmp_path / "notes")


@pytest.mark.parametrize(
    ("correction", "left"),
    [
        ({"term": "hash tables", "no_link": True, "document": "Cache.md"}, {"Hash table.md", "parts/Hash function.md"}),
        ({"term": "Hash table.md", "no_link": True}, {"Hash table.md"}),
    ],
)
def test_a_rejected_link_or_target_is_taken_back(folder, correction, left):
    suggest_links(folder, write=True)
    suggest_links(folder, write=True, corrections=[correction])
    assert {name for name in NOTES if "](" in text_of(folder, name)} == left
    assert not suggest_links(folder, corrections=[correction])


def test_a_review_decides_on_links_and_exports_that(folder, tmp_path):
    suggest_links(folder, write=True)
    (collection := Collection(tmp_path / "notes.db")).index(folder)
    assert [(link.text, link.verdict) for link in collection.links("Cache.md")] == [("hash tables", None)]
    collection.decide("unlink", "hash tables", document="Cache.md")
    assert [link.verdict for link in collection.links("Cache.md")] == ["rejected"]
    collection.export("corrections", tmp_path / "corrections.yaml")
    for options in ({"corrections": tmp_path / "corrections.yaml"}, {"db": collection.path}):
        assert [(note.id, note.removed) for note in suggest_links(folder, **options)] == [("Cache.md", ["hash tables"])]


def test_it_names_the_notes_that_are_worth_writing(folder, write):
    for place in ("Kitchen", "Bakery", "Holiday"):
        write(f"notes/{place}.md", "A sourdough starter needs feeding. The sourdough starter is in a hash table.")
    missing = {each.text: each.notes for each in suggest_links(folder).missing_notes()}
    assert missing["sourdough starter"] == ["Bakery.md", "Holiday.md", "Kitchen.md"] and "hash table" not in missing


def test_a_template_is_left_alone(folder, write):
    write("notes/template.md", "<% tp.date.now() %> A hash table.")
    with pytest.raises(InputError, match="template code"):
        suggest_links(folder, corrections=WANTED)


@pytest.mark.parametrize("notes", [{}, {"a.md": ""}, {"a.md": "Only this.", "2024-01-01.md": "---\n---\n"}])
def test_a_folder_with_nothing_to_link_gets_nothing(run, write, tmp_path, notes):
    (tmp_path / "few").mkdir()
    for name, text in notes.items():
        write(f"few/{name}", text)
    ran = run("link", "few")
    assert ran.status == 0 and "would add 0 links" in ran.err


def test_the_first_ledger_with_links_is_still_undone(write, tmp_path):
    saved = json.loads((FIXTURES / "links-v3.json").read_text("utf-8"))
    for name, text in saved["after"].items():
        write(f"old/{name}", text)
    undo_links(tmp_path / "old")
    assert contents(tmp_path / "old") == {name: text.encode() for name, text in saved["before"].items()}
