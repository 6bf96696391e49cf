"""The layout of a book's entries, which are made by hand here."""

import csv
import io
import json
import shutil
import subprocess
import zipfile
from dataclasses import replace

import lxml.etree
import lxml.html
import pytest
import rdflib
from markdown_it import MarkdownIt
from rdflib.namespace import SKOS

from keyconcept import Document, Entry, Place, writers
from keyconcept.corpus.book import Book

LIVE = '=<img src=x onerror=alert(1)> *a* [b](c) `d` $e$ {{c1::f}} [sound:g] \\(h\\) "i"\t&amp; http://j.k! @|}'
TEXT = "Linear probing, or LP, tries the next slot, so linear-probing is fast. Probing finds a slot."


def written(format_name, book):
    stream = io.BytesIO() if writers.FORMATS[format_name].is_binary else io.StringIO()
    writers.write_book(format_name, book, stream)
    return stream.getvalue()


def place(start=0, end=0, **where):
    return Place("book.pdf", start, end, TEXT[start:end], **where)


def entry(name, *pages, **fields):
    return Entry(**{"name": name, "term": name, "places": tuple(place(page=page) for page in pages)} | fields)


def index_lines(*entries, titles=("Book",)):
    book = Book([Document(TEXT, title=title) for title in titles], entries)
    return [line for line in written("index", book).splitlines() if line.lstrip().startswith("- ")]


@pytest.fixture
def book():
    linear = entry("linear probing", 3, 4, 5, 9, term="linear", parent="probing", aliases=("LP",))
    linear = replace(linear, definition=place(0, 70, page=5), see_also=("open addressing",))
    entries = [linear, entry("open addressing", 2), entry("probing", 2)]
    stretches = {("en", "linear probing"): [(0, 0, 14), (0, 19, 21), (0, 47, 61)]}
    return Book([Document(TEXT, title="Hashing", id="book.pdf")], entries, stretches)


@pytest.fixture
def hostile():
    found = Place(LIVE, 0, len(LIVE), LIVE, heading=LIVE)
    names = (LIVE[::-1], "#x")
    entries = [
        entry(name, places=(found,), definition=found, aliases=(f"{name}!",), see_also=(LIVE,)) for name in names
    ]
    return Book([Document(LIVE, title=LIVE)], entries)


def test_an_index_has_subentries_and_references(book):
    assert index_lines(*book.entries) == [
        "- linear probing (LP), 3–4, **5**, 9. *See also* open addressing",
        "- LP, *see* linear probing",
        "- open addressing, 2",
        "- probing, 2",
        "  - linear (LP), 3–4, **5**, 9. *See also* open addressing",
    ]


def test_a_lone_subentry_is_inverted_and_accents_do_not_sort():
    lone = entry("linear probing", 1, term="linear", parent="probing")
    assert index_lines(lone, entry("Éclair", 2), entry("echo", 1, 2), entry("2-3 tree", 4)) == [
        "- 2-3 tree, 4",
        "- echo, 1–2",
        "- Éclair, 2",
        "- linear probing, 1",
        "- probing, linear, 1",
    ]


@pytest.mark.parametrize(
    ("labels", "cited"),
    [
        (["7", "7", "7"], "7"),
        (["7", "7", "8"], "7–8"),
        (["vii", "viii", "1", "2"], "vii–viii, 1–2"),
        (["9", "1"], "9, 1"),
    ],
)
def test_pages_are_cited_as_printed(labels, cited):
    places = tuple(place(page=page, page_label=label) for page, label in enumerate(labels, 1))
    assert index_lines(entry("slide", places=places)) == [f"- slide, {cited}"]


def test_a_course_is_cited_by_heading_and_time():
    places = (place(heading="Margins"), *(place(document=1, time=time) for time in (5.0, 30.0, 3700.0)))
    found = entry("margin", places=places, definition=places[0])
    assert index_lines(found, titles=("Book", "Talk")) == ["- margin, *Book* **Margins**; *Talk* 0:05–0:30, 1:01:40"]


def test_an_entry_as_json(book):
    assert json.loads(written("entries", book).splitlines()[0]) == {
        "name": "linear probing",
        "term": "linear",
        "parent": "probing",
        "aliases": ["LP"],
        "see_also": ["open addressing"],
        "places": [{"id": "book.pdf", "start": 0, "end": 0, "page": page} for page in (3, 4, 5, 9)],
        "definition": {"id": "book.pdf", "start": 0, "end": 70, "text": TEXT[:70], "page": 5},
    }


def test_a_card_hides_every_form_of_its_term_and_names_its_source(book):
    lines = written("anki", book).splitlines()
    assert lines[:4] == ["#separator:Tab", "#html:true", "#tags column:3", "#guid column:4"]
    assert lines[4] == "#columns:Front\tBack\tTags\tGUID"
    assert lines[5].split("\t") == [
        "_____, or _____, tries the next slot, so _____ is fast.",
        "linear probing (LP)<br><small>Hashing, p. 5</small>",
        "keyconcept Hashing",
        "kcab28b8ef2a778ddab42a",  # people's decks hold it, so it never changes
    ]


def guids(*names, text=TEXT, title="Hashing", file="book.pdf"):
    entries = [entry(name, definition=place(0, len(text))) for name in names]
    book = Book([Document(text, title=title, id=file)], entries)
    return [line.split("\t")[3] for line in written("anki", book).splitlines()[5:]]


def test_a_card_keeps_its_guid_through_edits_and_moves():
    (first,) = guids("hash table")
    assert guids("hash table", text="It maps keys.") == guids("Hash-Tables") == [first]
    assert guids("hash table", file="old/second-edition.md") == [first] and first in guids("bucket", "hash table")
    assert guids("hash table", title="", file="a/notes.md") == guids("hash table", title="", file="b/notes.pdf")


def test_other_terms_and_other_books_have_other_guids():
    assert len(set(guids("C", "C++", "C#", "cat", "CAT", "window", "Windows", "résumé", "resume"))) == 9
    books = [guids("cell"), guids("cell", title="Biology"), *(guids("cell", title="", file=f) for f in ("a", "b"))]
    assert len({guid for (guid,) in books}) == 4


def test_a_subentry_is_narrower_in_skos_if_the_user_put_it_there(book):
    assert "broader" not in written("skos", book)
    graph = rdflib.Graph().parse(data=written("skos", replace(book, nested={("en", "linear probing")})))
    pairs = [tuple(map(str, pair)) for pair in graph.subject_objects(SKOS.broader)]
    assert pairs == [("urn:keyconcept:en/linear-probing", "urn:keyconcept:en/probing")]


def concordance_rows(book):
    document = lxml.etree.fromstring(
        zipfile.ZipFile(io.BytesIO(written("concordance", book))).read("word/document.xml")
    )
    return [list(row.itertext()) for row in document.iter("{*}tr")]


def test_a_concordance_has_a_row_for_each_spelling(book):
    forms = ("LP", "Linear probing", "linear-probing")
    assert concordance_rows(book)[:3] == [[form, "probing:linear"] for form in forms]
    assert concordance_rows(replace(book, entries=[entry('a:b "c"')])) == [['a:b "c"', r"a\:b \"c\""]]


def test_a_raw_index_for_latex(book):
    lines = written("makeindex", book).splitlines()
    assert r"\indexentry{probing!linear|textbf}{5}" in lines
    assert r"\indexentry{lp@LP|see{linear probing}}{99999}" in lines


@pytest.mark.skipif(not shutil.which("makeindex"), reason="needs TeX's makeindex")
@pytest.mark.filterwarnings("ignore:the input has no pages")
def test_makeindex_accepts_every_line(book, hostile, tmp_path):
    (tmp_path / "a.idx").write_text(written("makeindex", book) + written("makeindex", hostile))
    log = subprocess.run(["makeindex", "a.idx"], cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert " 0 rejected" in log and " 0 warnings" in log
    assert r"\subitem linear, 3, 4, \textbf{5}, 9" in (tmp_path / "a.ind").read_text()


@pytest.mark.parametrize("format_name", ["glossary", "index"])
def test_markdown_stays_text(hostile, format_name):
    page = lxml.html.fromstring(MarkdownIt("commonmark").render(written(format_name, hostile)))
    assert {element.tag for element in page.iter()} <= {"div", "h1", "h2", "p", "ul", "li", "strong", "em"}
    assert LIVE.replace("\t", " ") in page.text_content()


def test_cards_and_skos_stay_text(hostile):
    rows = list(csv.reader(written("anki", hostile).splitlines()[5:], delimiter="\t"))
    assert [len(row) for row in rows] == [4, 4]
    for field in (cell for row in rows for cell in row[:2]):
        shown = lxml.html.fragment_fromstring(field, create_parent=True)
        assert {element.tag for element in shown} <= {"br", "small"} and field[0] not in "#="
        assert not any(opener in shown.text_content() for opener in ("{{", "[sound:", "\\("))
        assert LIVE.replace("\t", " ") in shown.text_content().replace("\u2060", "")
    assert LIVE.replace("\t", " ") in map(str, rdflib.Graph().parse(data=written("skos", hostile)).objects())
