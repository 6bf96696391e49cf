import os
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyconcept.corpus.tags.spelling import tag_of
from keyconcept.notes import editing, journal, ledger, tag_field
from keyconcept.notes.vault import Vault
from tests.collection import write_notes
from tests.support import FIXTURES

BODY = "Notes on cell division.\n"
HEADS = [
    ("", "---\ntags:\n  - cell-division\n---\n"),
    ("---\n---\n", "---\ntags:\n  - cell-division\n---\n"),
    (
        "---\ntitle: 'Q: why?'  # mine\ntags: [todo]\n---\n",
        "---\ntitle: 'Q: why?'  # mine\ntags: [todo, cell-division]\n---\n",
    ),
    ("---\nTags:\n- todo # why\n# end\nz: 1\n---\n", "---\nTags:\n- todo # why\n- cell-division\n# end\nz: 1\n---\n"),
    ("---\ntags: # none\nz: |\n  é😀\n---\n", "---\ntags: # none\n  - cell-division\nz: |\n  é😀\n---\n"),
    ("---\nz: é😀\ntags: []\n---\n", "---\nz: é😀\ntags: [cell-division]\n---\n"),
    ("---\ntags: todo, 2024\n---\n", '---\ntags: [todo, "2024", cell-division]\n---\n'),
    ("---\ntags: null\n---\n", "---\ntags: [cell-division]\n---\n"),
    ("+++\ntags = [\n  'a]', # x\n]\n+++\n", "+++\ntags = [\n  'a]', \"cell-division\", # x\n]\n+++\n"),
    ("+++\nz = 1\n[params]\ntags = []\n+++\n", '+++\nz = 1\ntags = ["cell-division"]\n[params]\ntags = []\n+++\n'),
    ('{\n  "z": 1\n}\n', '{\n  "tags": ["cell-division"],\n  "z": 1\n}\n'),
    ("---\ntag: to do\n---\n", '---\ntag: ["to do", cell-division]\n---\n'),
    ("---\ntag: v1.2\n---\n", "---\ntag: v1.2\ntags:\n  - cell-division\n---\n"),
    ("+++\ntags = 'todo'\n+++\n", '+++\ntags = ["todo", "cell-division"]\n+++\n'),
    ("---\ntags: '#todo #later'\n---\n", '---\ntags: ["#todo", "#later", cell-division]\n---\n'),
    ('---\n{"tags": ["todo"]}\n---\n', '---\n{"tags": ["todo", "cell-division"]}\n---\n'),
    ('---\n{\n  "z": 1\n}\n---\n', '---\n{\n  "tags": ["cell-division"],\n  "z": 1\n}\n---\n'),
    ("---\n{z: 1}\n---\n", "---\n{tags: [cell-division], z: 1}\n---\n"),
    ('+++\n[taxonomies]\ntags = ["todo"]\n+++\n', '+++\n[taxonomies]\ntags = ["todo", "cell-division"]\n+++\n'),
    ("+++\n[taxonomies]\n[extra]\n+++\n", '+++\n[taxonomies]\ntags = ["cell-division"]\n[extra]\n+++\n'),
    ("+++\ntaxonomies.tags = []\n+++\n", '+++\ntaxonomies.tags = ["cell-division"]\n+++\n'),
    ("---\ntaxonomies:\n  z: [a]\n---\n", "---\ntaxonomies:\n  tags:\n    - cell-division\n  z: [a]\n---\n"),
]


def snapshot(folder="notes"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize(("bom", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
@pytest.mark.parametrize(("before", "after"), HEADS)
def test_only_the_tags_change_and_they_can_be_taken_back(run, write, before, after, bom, newline):
    before, after = ((bom + (head + BODY).replace("\n", newline)).encode() for head in (before, after))
    note = write("notes/a.md", before)
    note.chmod(0o640)
    assert run("tag", "notes", "--top-n", 1).out.startswith("a.md: cell-division\n")
    assert snapshot() == {Path("notes/a.md"): before}
    run("tag", "notes", "--write", "--top-n", 1)
    assert (note.read_bytes(), note.stat().st_mode & 0o777) == (after, 0o640)
    written = snapshot()
    assert run("tag", "notes", "--write", "--top-n", 1).out == "" and snapshot() == written
    run("tag", "notes", "--undo")
    assert snapshot() == {Path("notes/a.md"): before}


@given(
    head=st.sampled_from([before for before, _ in HEADS]), labels=st.lists(st.text() | st.sampled_from(["no", "1e3"]))
)
def test_any_tags_are_read_back_and_removed(head, labels):
    tags = [tag for tag in dict.fromkeys(map(tag_of, labels)) if tag] or ["x"]
    edited = editing.with_tags(head, tags, "\n")
    assert tag_field.tags_in(edited) == tag_field.tags_in(head) + tags
    removed = editing.without_tags(edited, tags, had_field=tag_field.has_tag_field(head), had_block=bool(head))
    assert tag_field.tags_in(removed) == tag_field.tags_in(head)


def test_spelling():
    labels = ["C", "C++", "C#", "R&D", "TCP/IP", "Ohm's law", "Node.js", "1984", "光合作用"]
    assert list(map(tag_of, labels)) == [
        "c",
        "c-plus-plus",
        "c-sharp",
        "r-and-d",
        "tcp-ip",
        "ohms-law",
        "node-js",
        None,
        "光合作用",
    ]


def test_the_folders_tags_are_preferred_and_a_word_in_every_note_is_none(run, write):
    write_notes(write)
    write("notes/mine.md", "---\ntags: [cs/HashFunctions]\n---\nA hash function. #cell_membrane From Zorbex Notebook.")
    tags = {record["id"]: record["tags"] for record in run("tag", "notes", "--write", "--format", "jsonl").records}
    assert "cs/HashFunctions" in tags["maps.md"] and "cell_membrane" in tags["cells.md"]
    assert not {"hash-function", "zorbex-notebook"} & {tag for each in tags.values() for tag in each}
    assert run("tag", "notes", "--write").out == ""


def test_taking_back_spares_what_the_user_did_since(run, write):
    note = write("notes/a.md", "Osmosis moves water across a cell membrane.\n")
    run("tag", "notes", "--write")
    note.write_text(note.read_text().replace("  - cell-membrane\n", "  - mine\n").replace("tags:", "draft: New\ntags:"))
    assert run("tag", "notes", "--write").out == ""
    moved = note.rename("notes/b.md")
    run("tag", "notes", "--undo")
    assert moved.read_text() == "---\ndraft: New\ntags:\n  - mine\n---\nOsmosis moves water across a cell membrane.\n"


@pytest.mark.parametrize(
    "content",
    [
        "---\ntitle: [oops\n---\n",
        "---\ntags: {a: 1}\n---\n",
        "---\nx: &t [a]\ntags: *t\n---\n",
        '---\ntags: "one or three"\n---\n',
        "---\ntags: <% tp.file.folder() %>\n---\n",
        "---\ndate: {{date}}\n---\n",
        '+++\ntitle = "{{ .Name }}"\n+++\n',
        "<%* await tp.file.move('x') -%>\n---\ntags: [garden]\n---\n",
        "Title: Cells\nTags: biology\n\n",
        "tags:: biology\n\n",
        "Caf\xe9. ".encode("cp1252"),
    ],
)
def test_a_note_that_cannot_be_edited_safely_is_named_and_left(run, write, content):
    note = write("notes/a.md", (content if isinstance(content, bytes) else content.encode()) + BODY.encode())
    other, before = write("notes/b.md", "Tidal power"), note.read_bytes()
    ran = run("tag", "notes", "--write")
    assert ran.status == 1 and "notes/a.md" in ran.err and note.read_bytes() == before
    assert "tidal-power" in other.read_text()


def test_review_decisions_are_followed(run, write):
    write_notes(write)
    run("index", "notes", "--db", "a.db")
    run("review", "rename", "osmosis", "Osmotic flow", "--db", "a.db")
    assert "osmotic-flow" in run("tag", "notes", "--db", "a.db").out


@pytest.mark.parametrize("version", [1, 2, 3])
def test_each_format_of_the_ledger_still_takes_tags_back(run, write, version):
    note = write("notes/a.md", HEADS[2][1] + BODY)
    shutil.copy(FIXTURES / f"tags-v{version}.json", Path("notes", ledger.NAME))
    run("tag", "notes", "--undo")
    assert note.read_text() == HEADS[2][0] + BODY


@pytest.mark.parametrize(
    "head",
    [
        "---\n$schema: x\ndraft: true\n---\n",
        "---\n📅 date: 1\ntags: machine-learning\n---\n",
        '{\n"params": {"tags": ["x"]}\n}\n',
        '+++\nz = """\n...\n"""\n[params] # mine\n+++\n',
    ],
)
def test_unusual_front_matter_stays_the_front_matter(run, write, head):
    note = write("notes/a.md", head + BODY)
    assert run("tag", "notes", "--write", "--top-n", 1).status == 0
    edited = editing.head_of(note.read_text())
    assert note.read_text() == edited + BODY and tag_field.tags_in(edited) == [
        *tag_field.tags_in(head),
        "cell-division",
    ]


@pytest.mark.parametrize("head", ['{"draft": true}\n', "#+TITLE: Cells\n", "---\n<% template %>\n---\n"])
def test_no_second_block_goes_above_front_matter_that_we_cannot_read(run, write, head):
    note = write("notes/a.md", head + BODY)
    assert run("tag", "notes", "--write").status == 1 and note.read_text() == head + BODY


def test_a_renamed_and_edited_note_keeps_its_record_though_its_name_is_used_again(run, write):
    note = write("notes/a.md", "Osmosis moves water across a cell membrane.\n")
    run("tag", "notes", "--write")
    moved = write("notes/old.md", note.read_text() + "More.\n")
    note.write_text("---\ntags: [osmosis, mine]\n---\n")
    run("tag", "notes", "--undo")
    assert moved.read_text().startswith("Osmosis") and "[osmosis, mine]" in note.read_text()


def test_a_subfolder_of_a_tagged_folder_is_not_tagged_apart(run, write):
    write("notes/sub/a.md", BODY)
    assert [run("tag", folder, "--write").status for folder in ("notes", "notes/sub")] == [0, 1]


def test_a_zola_site_gets_its_tags_under_taxonomies(run, write):
    write("notes/a.md", '+++\n[taxonomies]\ntags = ["todo"]\n+++\nTidal power')
    note = write("notes/b.md", "+++\nz = 1\n+++\n" + BODY)
    run("tag", "notes", "--write", "--top-n", 1)
    assert note.read_text() == '+++\nz = 1\n[taxonomies]\ntags = ["cell-division"]\n+++\n' + BODY


@pytest.mark.parametrize("action", ["--write", "--undo"])
@pytest.mark.parametrize("trouble", ["read-only", "hard links", "No such file"])
def test_a_note_that_cannot_be_written_costs_only_itself(run, write, monkeypatch, action, trouble):
    note, other = write("notes/a.md", BODY), write("notes/b.md", "Tidal power")
    if action == "--undo":
        run("tag", "notes", "--write")
    before, clear = note.read_bytes(), Vault.clear_scratch_files
    if trouble == "read-only":
        note.chmod(0o444)
    elif trouble == "hard links":
        Path("link").hardlink_to(note)
    else:
        monkeypatch.setattr(Vault, "clear_scratch_files", lambda vault: (note.unlink(), clear(vault)))
    ran = run("tag", "notes", action)
    assert ran.status == 1 and trouble in ran.err and (not note.exists() or note.read_bytes() == before)
    assert ("tidal-power" in other.read_text()) == (action == "--write")


def test_the_owner_and_extended_attributes_stay(run, write):
    note = write("notes/a.md", BODY)
    try:
        os.setxattr(note, "user.colour", b"red")
    except (OSError, AttributeError):
        pytest.skip("this file system has no extended attributes")
    owner = (1234, 5678) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    os.chown(note, *owner)
    assert run("tag", "notes", "--write").out
    assert os.getxattr(note, "user.colour") == b"red" and (note.stat().st_uid, note.stat().st_gid) == owner


def test_the_ledger_is_private_and_holds_no_front_matter(run, write):
    write("notes/a.md", "---\npatient: Zorbex\ntags: illness, secret\nward: Quux\n---\n" + BODY)
    assert run("tag", "notes", "--write").out
    file = Path("notes", ledger.NAME)
    assert file.stat().st_mode & 0o777 == 0o600
    assert not any(word in file.read_text() for word in ("Zorbex", "illness", "secret", "Quux"))


@pytest.mark.parametrize("next_run", ["--write", "--undo"])
def test_an_interrupted_undo_is_finished_by_the_next_run(run, write, monkeypatch, next_run):
    write("notes/a.md", BODY), write("notes/b.md", "Tidal power")
    expected = {"--undo": snapshot()}
    run("tag", "notes", "--write")
    expected["--write"] = snapshot()

    def interrupted(*arguments, rewrite=journal.rewrite):
        rewrite(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(journal, "rewrite", interrupted)
        assert run("tag", "notes", "--undo").status != 0
    assert run("tag", "notes", next_run).status == 0 and snapshot() == expected[next_run]


def test_references_in_front_matter_cannot_multiply(run, write):
    lines = ["a0: &a0 [x, x]", *(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]" for n in range(1, 60)), "title: *a59"]
    write("notes/a.md", "---\n" + "\n".join(lines) + "\n---\n" + BODY)
    assert "front matter is invalid" in run("tag", "notes").err
