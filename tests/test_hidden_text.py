"""What an author hid is in no output that people hand on."""

import io
import json
import zipfile
from dataclasses import replace
from pathlib import Path

import lxml.html
import pytest

import keyconcept
from keyconcept import AttendedWord, Concept, Explanation, Mention, Result, writers
from keyconcept.books import book_of

DEFINITION = "A **hash table** is a data structure {} that maps keys to values."
INLINE = ["<!-- canary -->", "%%canary%%", "<% canary %>", "{{/* canary */}}", "{# canary #}", "$$x % canary\n$$"]
BLOCKS = [
    "<!--\ncanary\n\n```\ncanary\n```\n-->",
    "%%\ncanary\n\ncanary\n%%",
    "{% comment %}\ncanary\n\ncanary\n{% endcomment %}",
    "[//]: # (canary)",
    '[comment]: <>\n  "canary"',
    "<script>\nlet canary\n</script>",
    "```{r setup, include=FALSE}\ncanary <- 1\n```",
    "```{python}\n#| echo: false\ncanary = 1\n```",
    "```\ncode\n```\n<!-- canary -->",
    "\\[\nx % canary\n\\]\n\n<!-- canary -->",
    "$$\nx % canary\n$$\n\n<!-- canary -->",
]
FRONT_MATTER = ["---\na: canary\n---", "+++\na = 'canary'\n+++", '{\n"a": "canary"\n}', "<% a %>\n---\nb: canary\n---"]


def page_text(run, name):
    (article,) = lxml.html.fromstring(run("extract", name, "--format", "html").out).xpath("//article")
    return article.text_content()


@pytest.mark.filterwarnings("ignore:the input has no pages")
@pytest.mark.parametrize("format_name", [n for n, f in writers.FORMATS.items() if not f.is_verbatim and n != "heatmap"])
def test_no_format_for_people_carries_it(run, write, format_name):
    write("a.md", "\n\n".join([FRONT_MATTER[0], "# Maps <!-- canary -->", DEFINITION.format(INLINE[0]), *BLOCKS]))
    assert run("extract", "a.md", "--format", format_name, "-o", "out").status == 0
    data = (
        zipfile.ZipFile("out").read("word/document.xml") if format_name == "concordance" else Path("out").read_bytes()
    )
    assert b"hash table" in data and b"canary" not in data and "\u2063".encode() not in data
    if format_name in ("glossary", "anki", "skos", "csv"):
        assert b"is a data structure that maps keys to values." in data


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [DEFINITION.format(mark) for mark in INLINE]
    + [f"{DEFINITION.format('')}\n\n{block}\n\nKeys are hashed." for block in BLOCKS]
    + [f"{head}\n{DEFINITION.format('')}" for head in FRONT_MATTER],
)
def test_each_way_of_hiding(write, text, line_end):
    (document,) = keyconcept.read(write("a.md", text.replace("\n", line_end)))
    result, report = keyconcept.Extractor().extract(document), io.StringIO()
    writers.write_book("html", book_of([result]), report)
    for page in (report.getvalue(), result._repr_html_()):
        assert "canary" not in page and "maps keys to values" in lxml.html.fromstring(page).text_content()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mdx", "A hash table {/* canary */} maps keys.\n\n{/*\ncanary\n\ncanary\n*/}\n"),
        ("a.tex", "A hash table maps keys. % canary\n\\[ x % canary\n\\]\n\\iffalse\ncanary\n\\fi\n"),
        ("a.tex", "A hash table has $a % canary\n b$ keys."),
        ("a.tex", "A hash table.\\begin{equation}\\begin{split}a\\end{split} % canary\n\\end{equation}"),
        ("a.rst", "A hash table maps keys.\n\n.. canary\n   canary\n"),
        ("a.adoc", "A hash table maps keys.\n\n// canary\n\n////\ncanary\n////\n"),
        ("a.html", "<p>A hash table <!-- canary --> maps keys.<p hidden>canary"),
        ("a.ipynb", json.dumps({"cells": [{"cell_type": "markdown", "source": "A hash table. <!-- canary -->"}]})),
    ],
)
def test_other_formats(run, write, name, content):
    write(name, content)
    assert "hash table" in (text := page_text(run, name)) and "canary" not in text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "A comment is `<!-- so -->`.\n\n```html\n<!-- so -->\n```\n\n$$\n5\\% + x\n$$\n"),
        ("a.md", "---\n\nA hash table stands between rules.\n\n---\n"),
        ("a.txt", "A hash table is 50%% full <!-- or so --> at 60%%."),
    ],
)
def test_what_only_looks_hidden_stays(run, write, name, text):
    write(name, text)
    assert page_text(run, name).split() == text.replace("```html", "").replace("`", "").replace("---", "").split()


def test_a_heat_map_does_not_carry_it(write):
    (document,) = keyconcept.read(write("a.md", "Hashing <!-- canary --> works"))
    words = tuple(AttendedWord(start, end, 0.3, 0.3) for start, end in [(0, 7), (8, 23), (24, 29)])
    why = Explanation(probability=1, clue=None, topic_attention=1, position_attention=1, sentence=words)
    concept = Concept(text="Hashing", key="hashing", score=1, mentions=(Mention(0, 7, "Hashing", explanation=why),))
    result = Result(id="a", title="", language="en", concepts=(concept,), text=document.text)
    writers.write("heatmap", [replace(result, layout=document.layout)], page := io.StringIO())
    assert "works" in page.getvalue() and "canary" not in page.getvalue()
