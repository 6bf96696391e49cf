import csv
import io
import json
import os
from dataclasses import replace
from pathlib import Path

import lxml.html
import pyarrow.parquet
import pytest
import rdflib
from rdflib.namespace import SKOS

import keyconcept
from keyconcept import Concept, Definition, Mention, Result, writers
from keyconcept.books import book_of
from keyconcept.text.excerpts import plain
from tests.support import EXAMPLE

EXAMPLE_BODY = EXAMPLE.read_text().split("---\n")[-1]
LIVE = '=<img src=x onerror=alert(1)> *a* [b](c) `d` $e$ {{c1::f}} [sound:g] \\(h\\) "i"\t&amp; http://j.k </script>'


def written(format_name, *results, **options):
    stream = io.StringIO()
    if writers.FORMATS[format_name].takes_book:
        writers.write_book(format_name, book_of(results), stream, **options)
    else:
        writers.write(format_name, results, stream, **options)
    return stream.getvalue()


def result(*concepts, title="Book", text=""):
    return Result(id=title, title=title, language="en", concepts=concepts, text=text)


@pytest.fixture
def hostile():
    found = Concept(
        text=LIVE,
        key="k",
        score=1,
        mentions=(Mention(0, 5, LIVE[:5], heading=LIVE),),
        definition=Definition(0, 999, LIVE),
    )
    return result(found, replace(found, key="other", text="#x", mentions=()), title=LIVE, text=LIVE)


def test_csv_cells_are_no_formulas(hostile):
    assert not any(cell.startswith("=") for row in csv.reader(io.StringIO(written("csv", hostile))) for cell in row)


def test_html_and_the_notebook_view_stay_text(hostile):
    page = lxml.html.fromstring(written("html", hostile))
    assert not page.xpath("//img | //*[@src or @href]") and len(page.xpath("//script")) == 1
    assert page.findtext(".//h1") == LIVE.replace("\t", " ")
    view = lxml.html.fromstring(hostile._repr_html_())
    assert not view.xpath("//img") and view.findtext(".//mark") == LIVE[:5]


@pytest.mark.parametrize("text", ["Is x < y?  Use binary search.", EXAMPLE_BODY.replace("\n", "\r\n")])
def test_removing_the_markup_gives_back_the_text(run, write, text):
    write("a.md", text)
    (article,) = lxml.html.fromstring(run("extract", "a.md", "--format", "html").out).xpath("//article")
    assert article.text_content().split() == text.replace("```python", "").replace("`", "").split() and article.xpath(
        ".//mark"
    )


def test_concepts_that_only_fill_the_list_are_not_highlighted(run, write):
    write("a.txt", "The village keeps bees, and sells honey. " * 6 + "Nobody knows the value of things like that.")
    concepts = run("extract", "a.txt", "--format", "jsonl").records[0]["concepts"]
    marked = run("extract", "a.txt", "--format", "highlight").out
    assert concepts[-1]["score"] < 0.04 * concepts[0]["score"] and concepts[-1]["text"] in marked
    assert f"⟦{concepts[0]['text']}⟧" in marked and f"⟦{concepts[-1]['text']}⟧" not in marked


def test_the_terminal_view(run, write, monkeypatch):
    write("a.txt", "Use [red]\x1b binary search.")
    assert "Use [" in (plain := run("extract", "a.txt", "--format", "highlight", "--top-n", 1).out)
    assert "\ufffd ⟦binary search⟧." in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    assert "\x1b[1;33mbinary search" in run("extract", "a.txt", "--format", "highlight").out


def test_skos_has_stable_uris_and_is_read_back(run, write):
    run("extract", EXAMPLE, "-o", "terms.ttl")
    graph, uri = rdflib.Graph().parse("terms.ttl"), rdflib.URIRef("urn:keyconcept:en/distributed-hash-table")
    assert graph.value(uri, SKOS.altLabel) == rdflib.Literal("DHT", lang="en")
    assert all((other, SKOS.related, one) in graph for one, other in graph.subject_objects(SKOS.related))
    write("b.txt", "We keep a DHT.")
    (found,) = run("extract", "b.txt", "--vocabulary", "terms.ttl", "--format", "jsonl").records[0]["concepts"]
    assert (found["text"], found["vocabulary_id"]) == ("distributed hash table", str(uri))
    write("c.txt", "Distributed Hash Tables")
    assert (
        "<http://x.org/en/distributed-hash-table>"
        in run("extract", "c.txt", "--format", "skos", "--base-uri", "http://x.org/").out
    )


def test_parquet_holds_what_the_json_lines_do(run):
    def without_nulls(value):
        if isinstance(value, dict):
            return {name: without_nulls(field) for name, field in value.items() if field is not None}
        return list(map(without_nulls, value)) if isinstance(value, list) else value

    run("extract", EXAMPLE, "-o", "a.parquet", "--with-text")
    expected = run("extract", EXAMPLE, "--format", "jsonl", "--with-text").records
    assert without_nulls(pyarrow.parquet.read_table("a.parquet").to_pylist()) == without_nulls(expected)


def test_bulk():
    found = keyconcept.extract("Tidal power")
    text = written("bulk", replace(found, id="a"), replace(found, id="é" * 300), found, bulk_index="notes")
    lines = list(map(json.loads, text.splitlines()))
    assert text.endswith("}\n") and lines[0] == {"index": {"_index": "notes", "_id": "a"}}
    assert (lines[1]["tags"], len(lines[2]["index"]["_id"]), lines[4]) == (
        ["Tidal power"],
        64,
        {"index": {"_index": "notes"}},
    )


@pytest.mark.parametrize("date", ["2024-01-15", "2024-01", "2024-01-15T10:30:00Z", "2024/01/15 10:30:00 +0100"])
@pytest.mark.parametrize("identifier", ["a", "", "2024-01-15"])
def test_no_bulk_field_is_first_seen_as_a_date(date, identifier):
    concept = Concept(text=date, key=date, score=1, aliases=(date,), mentions=(Mention(0, 1, date, heading=date),))
    found = replace(result(concept, title=date, text=date), id=identifier)
    action, first, same_action, second = written("bulk", found, with_text=True).splitlines()
    assert action == same_action and json.loads(action)["index"]["_id"] and "2024" not in first
    assert json.loads(second) == json.loads(written("jsonl", found, with_text=True)) | {"tags": [date]}


def test_a_csv_file_has_a_byte_order_mark_and_is_read_back(run, write):
    write("a.md", "# Café\n\nA hash table is a structure that maps keys to values.")
    run("extract", "a.md", "-o", "a.csv")
    assert Path("a.csv").read_bytes().startswith("\ufeffid,title,".encode())
    assert {(each.id, each.title) for each in keyconcept.read("a.csv", text_column="concept")} == {("a.md", "Café")}


def test_a_pipe_or_the_middle_of_a_file_gets_no_byte_order_mark(run, write):
    assert run("extract", EXAMPLE, "--format", "csv").out.startswith("id,")
    reading, writing = os.pipe()
    with os.fdopen(writing, "w", encoding="utf-8") as pipe, write("a.csv", "a\n").open("a", encoding="utf-8") as file:
        writers.write("csv", [], pipe)
        writers.write("csv", [], file)
    with os.fdopen(reading, "rb") as pipe:
        assert pipe.read().startswith(b"id,") and Path("a.csv").read_bytes().startswith(b"a\nid,")


@pytest.mark.filterwarnings("ignore:no sentence")
@pytest.mark.parametrize("format_name", sorted(set(writers.FORMATS) - {"heatmap"}))
def test_every_format_takes_empty_and_odd_documents(run, write, format_name):
    write("a.jsonl", [{"text": ""}, {"title": "\ud800", "text": "Osmosis is the movement of \ud800 water in a cell."}])
    assert run("extract", "a.jsonl", "--format", format_name, "-o", "out").status == 0


def test_a_quotation_keeps_the_hyphens_that_words_own():
    text = "A self-\nsimilar struc-\nture, peer-to-\npeer."
    assert plain(keyconcept.Document(text), 0, len(text)) == "A self-similar structure, peer-to-peer."


def test_json_and_csv_pass_no_control_character_to_a_terminal():
    title = "a\x1b\x7f\x9bb"
    found = replace(keyconcept.extract("Tidal power"), title=title)
    assert json.loads(line := written("jsonl", found))["title"] == title and line.isascii() and "\x7f" not in line
    assert "a\ufffd\ufffd\ufffdb" in written("csv", found)
