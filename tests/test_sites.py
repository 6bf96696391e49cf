"""Tags go where the note's own program reads them, and nothing goes where it would do harm."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from keyconcept.errors import InputError
from keyconcept.notes import ledger
from keyconcept.readers import front_matter
from tests.test_editing import CELLS, edit, notes, replace_in, undo
from tests.test_tag import snapshot

pytestmark = pytest.mark.usefixtures("run")  # for its empty folder

HUGO, JEKYLL = {"hugo.toml": 'baseURL = "/"'}, {"_config.yml": "title: Cells"}
ZOLA = {"config.toml": 'base_url = "/"\ntaxonomies = [{name = "tags"}]\n[languages.fr]\n'}
# The tags as a note has them, as its program reads them, and as they are written with one more.
HUGO_TAGS = [
    ("tags: data structures", ["data structures"], 'tags: ["data structures", new]'),
    ("tags: 'Paris, Texas'", ["Paris, Texas"], 'tags: ["Paris, Texas", new]'),
    ("tag: solo", [], "tag: solo\ntags:\n  - new"),
    ("tags: [unread]\nparams:\n  tags: [own]", ["own"], "tags: [unread]\nparams:\n  tags: [own, new]"),
]
JEKYLL_TAGS = [
    ("tags: data structures # x", ["data", "structures"], "tags: data structures new # x"),
    ("tags: 'data structures'", ["data", "structures"], "tags: 'data structures new'"),
    ("tag: data structures", ["data structures"], 'tag: ["data structures", new]'),
    ("tag: [web2]\ntags: [unread]", ["web2"], "tag: [web2, new]\ntags: [unread]"),
    ("tag:\ntags: own", ["own"], "tag:\ntags: [own, new]"),
]


def lay_out(write, files, name, text):
    for each, content in files.items():
        write(f"notes/{each}", content)
    return write(f"notes/{name}", text)


@pytest.mark.parametrize(
    ("files", "before", "own", "after"),
    [
        *((HUGO, *case) for case in HUGO_TAGS),
        *((JEKYLL, *case) for case in JEKYLL_TAGS),
        ({"config.yaml": "baseurl: /", "content/.obsidian/app.json": "{}"}, *HUGO_TAGS[0]),
        ({"config/_default/hugo.toml": ""}, *HUGO_TAGS[0]),
        (JEKYLL | {"package.json": '{"hexo": {}}'}, *HUGO_TAGS[0]),
        ({".eleventy.js": ""}, *HUGO_TAGS[0]),
        (JEKYLL, "tags: a b, c", ["a", "b", "c"], "tags: a b, c new"),
        ({}, "layout: post\ntags: a b", ["a", "b"], "layout: post\ntags: a b new"),
        ({".obsidian/app.json": "{}"}, "tags: a b", ["a", "b"], "tags: [a, b, new]"),
        (ZOLA, "title: A", [], 'title: A\ntaxonomies:\n  tags: ["new"]'),
    ],
)
def test_tags_are_read_and_added_as_the_sites_program_does(write, files, before, own, after):
    note = lay_out(write, files, "content/a.md", f"---\n{before}\n---\n{CELLS}")
    untouched = snapshot()
    assert front_matter.tags_of(front_matter.split(note.read_text(), str(note))[0]) == own
    assert edit(["new"], folder="notes/content") == [(["new"], [])]
    assert note.read_text() == f"---\n{after}\n---\n{CELLS}"
    assert undo() == [["new"]] and snapshot() == untouched
    edit(["new"])
    note.write_text(note.read_text().replace("---\n", "---\ndraft: false\n", 1))
    assert undo() == [["new"]] and notes()["content/a.md"].tags == own


@pytest.mark.parametrize(
    ("files", "name", "head", "cause"),
    [
        ({}, "a.md", "---\ntags: data structures\n---\n", "one tag to Hugo"),
        ({}, "a.md", "% Cells\n% Ada Example\n\n", "title block"),
        ({}, "a.md", "\ufeff%Cells\r\n\r\n", "title block"),
        ({}, "a.md", "%\n% Ada Example\n\n", "title block"),
        ({}, "a.md", "Author: Ada\n    Bo\nBase Header Level: 2\nDate: 2024\n\n", "front matter"),
        ({}, "a.md", "title: Cells\n---\n", "front matter"),
        ({}, "a.md", "<!--\n.. title: Cells\n-->\n", "front matter"),
        ({}, "a.md", "<!-- licence -->\n---\ntitle: Cells\n---\n", "front matter"),
        ({"book.toml": ""}, "src/a.md", "", "mdBook"),
        ({"config.toml": 'base_url = "/"'}, "content/a.md", "+++\n+++\n", "declares no tags"),
        ({"zola.toml": 'taxonomies = [{name = "x"}]'}, "content/a.md", "+++\n[taxonomies]\n+++\n", "declares no"),
        (ZOLA, "content/a.fr.md", "+++\n+++\n", "declares no tags"),
    ],
)
def test_a_note_that_tags_would_harm_is_named_with_the_cause(write, files, name, head, cause):
    lay_out(write, files, name, head + CELLS)
    untouched = snapshot()
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        edit(["new"])
    assert snapshot() == untouched


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({}, "%% a comment %%\n"),
        ({}, "Date: Monday\n\n"),
        ({}, "Tags: #idea\n\n"),
        ({}, "Title: a word that has\nseveral meanings.\n\n"),
        ({".obsidian/app.json": "{}"}, "Title: Cells\nAuthor: Ada\n\n"),
        ({"config.toml": 'base_url = "of a program that is not Zola"'}, ""),
    ],
)
def test_what_only_looks_like_other_front_matter_is_tagged(write, files, start):
    note = lay_out(write, files, "a.md", start + CELLS)
    edit(["new"])
    assert note.read_text() == f"---\ntags:\n  - new\n---\n{start}{CELLS}"


@pytest.mark.parametrize(
    ("files", "name", "head"),
    [
        (ZOLA, "content/_index.md", "+++\n+++\n"),
        (ZOLA, "content/blog/_index.fr.md", "---\ntitle: A\n---\n"),
        ({"a.md": "+++\n[taxonomies]\ntags = ['new']\n+++\n"}, "_index.md", "+++\n+++\n"),
        (JEKYLL, "README.md", ""),
    ],
)
def test_a_file_that_is_no_page_gets_no_tags(write, files, name, head):
    note = lay_out(write, files, name, head + CELLS)
    with pytest.warns(UserWarning, match="not a page"):
        assert edit(["new"]) == []
    assert note.read_text() == head + CELLS


def test_zola_pages_get_tags_in_each_language_that_declares_them(write):
    config = {"config.toml": ZOLA["config.toml"] + 'taxonomies = [{name = "tags"}]'}
    pages = [lay_out(write, config, f"content/{name}", "+++\n+++\n") for name in ("v1.2.md", "a.fr.md")]
    edit(["new"])
    assert {page.read_text() for page in pages} == {'+++\n[taxonomies]\ntags = ["new"]\n+++\n'}


@pytest.mark.parametrize(("files", "own"), [(HUGO, "tags: data structures"), (JEKYLL, "tag: a\ntags: b c")])
def test_tags_that_an_earlier_release_put_in_the_wrong_place_are_taken_back(write, files, own):
    note = lay_out(write, files, "a.md", f"---\n{own} new\n---\n{CELLS}")
    record = {"body": ledger.digest(CELLS), "before": f"---\n{own}\n---\n", "after": f"---\n{own} new\n---\n"}
    record |= {"tags": ["new"], "pending": []}
    write(f"notes/{ledger.NAME}", json.dumps({"format_version": 1, "notes": {"a.md": record}}))
    replace_in(note, f"---\n{own}", f"---\nz: 1\n{own}")
    assert undo() == [["new"]] and note.read_text() == f"---\nz: 1\n{own}\n---\n{CELLS}"


@pytest.mark.skipif(not shutil.which("hugo"), reason="Hugo is not installed")
def test_hugo_reads_the_old_tags_and_the_new(write):
    write("notes/layouts/_default/single.html", '{{ range .GetTerms "tags" }}{{ .Title }}|{{ end }}')
    for n, (before, _, _) in enumerate(HUGO_TAGS):
        lay_out(write, HUGO, f"content/{n}.md", f"---\n{before}\n---\n")
    edit(["new"])
    subprocess.run(["hugo", "--quiet"], cwd="notes", check=True)
    for n, (_, own, _) in enumerate(HUGO_TAGS):
        assert Path(f"notes/public/{n}/index.html").read_text().lower() == "|".join([*own, "new|"]).lower()


@pytest.mark.skipif(not shutil.which("jekyll"), reason="Jekyll is not installed")
def test_jekyll_reads_the_old_tags_and_the_new(write):
    for n, (before, _, _) in enumerate(JEKYLL_TAGS):
        lay_out(write, JEKYLL, f"_posts/2020-01-02-{n}.md", f'---\n{before}\n---\n{{{{ page.tags | join: "+" }}}}')
    edit(["new"])
    subprocess.run(["jekyll", "build", "--quiet"], cwd="notes", check=True)
    for n, (_, own, _) in enumerate(JEKYLL_TAGS):
        assert Path(f"notes/_site/2020/01/02/{n}.html").read_text() == f"<p>{'+'.join([*own, 'new'])}</p>\n"
