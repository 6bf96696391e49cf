"""What readers report of emphasis, links and lists."""

import os

import pytest

from keyconcept import read
from tests.documents import marked


@pytest.mark.parametrize(
    ("source", "bold", "italic"),
    [
        ("A **hash table** and a *bucket*, __one__ and _two_.", ["hash table", "one"], ["bucket", "two"]),
        ("***both*** and **_again_**", ["both", "again"], ["both", "again"]),
        ("**a *nested* word**", ["a *nested* word"], ["nested"]),
        ("(*linear\nprobing*) and **set**s", ["set"], ["linear\nprobing"]),
        ("snake_case_name, 2*x*y, a * b * c, \\*no\\*, `*code*` and $a_i * b_j$", [], []),
        ("*never closed\n\nin this paragraph*", [], []),
        ("这是**哈希表**的定义", ["哈希表"], []),
    ],
)
def test_markdown_emphasis(write, source, bold, italic):
    (document,) = read(write("a.md", source))
    assert (marked(document, "bold"), marked(document, "italic")) == (bold, italic)


def test_markdown_links_and_lists(write):
    (document,) = read(write("a.md", "See [deltas](d.md), [[Lake|lakes]], [[Sea]] ![no](a.png)\n\n- sand\n  1. silt\n"))
    assert marked(document, "links") == ["deltas", "lakes", "Sea"]
    assert [item.split()[-1] for item in marked(document, "list_items")] == ["sand", "silt"]


@pytest.mark.parametrize("gap", ["", "\n"])
def test_markdown_definition_lists(write, gap):
    source = f"Intro.\n\nDelta\n{gap}:   Land at a\n    mouth.\n\n    It grows.\n\nFan\n{gap}: A cone.\n\nAfter."
    (document,) = read(write("a.md", source))
    assert marked(document, "terms") == ["Delta", "Fan"]
    assert marked(document, "descriptions") == ["Land at a\n    mouth.", "    It grows.", "A cone."]


def test_html_emphasis_links_and_lists(write):
    page = """<p>A <em>flood plain</em> lies <a name=x>by</a> a <a href=r><b>river</b></a>.<ul><li>Sand<li><p>Silt</ul>
    <dl><dt>Delta<dd>Land at a river's mouth.</dl>"""
    (document,) = read(write("a.html", page))
    assert [marked(document, kind) for kind in ("italic", "bold", "links")] == [["flood plain"], ["river"], ["river"]]
    assert marked(document, "list_items") == ["Sand", "Silt"]
    assert (marked(document, "terms"), marked(document, "descriptions")) == (["Delta"], ["Land at a river's mouth."])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_files_that_are_passed_over_are_counted(run, write, tmp_path):
    for name in ("a.md", "b.png", "sub/c.PNG", "Makefile", ".hidden"):
        write(f"notes/{name}", "Tidal power")
    os.mkfifo(tmp_path / "notes" / "pipe.md")
    ran = run("extract", "notes", "--format", "jsonl")
    assert (ran.status, len(ran.records)) == (0, 1)
    assert ran.err == "notes: passed over 4 files (2 .png, 1 without a suffix, 1 pipe or device)\n"
