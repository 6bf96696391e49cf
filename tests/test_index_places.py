"""Which pages and sections an index cites, and how it lists people."""

from urllib.parse import quote

import pytest

import keyconcept
from keyconcept.corpus.entries.names import people

FILLER = "It rained on most days of that year, and little else happened that anyone wrote down. " * 4
DEFINED = "<p>A <b>tide mill</b> is a mill that is driven by the rise and fall of the sea.</p>"
USED = "<p>The tide mill stood by the creek. A tide mill needs a pond, and the tide mill had one.</p>"
WANTED = [{"term": "tide mill"}]


def paged(*pages):
    marked = (
        f'<span class="pagenum" id="Page_{n}">[{n}]</span>{page}<p>{FILLER}</p>' for n, page in enumerate(pages, 1)
    )
    return f"<html><body>{''.join(marked)}</body></html>"


@pytest.fixture
def entries(write):
    def of(text, suffix=".html", corrections=WANTED):
        found = keyconcept.entries(keyconcept.read(write(f"book{suffix}", text)), corrections=corrections)
        return {entry.name: entry for entry in found}

    return of


def pages_of(entry):
    return [int(place.page_label) for place in entry.places]


def test_a_terms_own_chapter_is_cited_as_a_run_of_pages(entries):
    book = paged("<h2>Weather</h2>", f"<h2>Tide mills</h2>{DEFINED}", "", USED, "<h2>Roads</h2>", "")
    assert pages_of(entries(book)["tide mill"]) == [2, 3, 4]


@pytest.mark.parametrize("heading", ["Contents", "FOOTNOTES:", "Bibliography", "Index"])
def test_the_apparatus_is_never_cited(entries, heading):
    apparatus = f"<h2>{heading}</h2>" + "<p>tide mill, 1, 4, 12, 13, 15, 20</p>" * 4
    assert pages_of(entries(paged(f"<h2>Water</h2>{DEFINED}", "", "<h2>Roads</h2>", apparatus))["tide mill"]) == [1]


def test_nor_are_the_parts_of_a_bibliography(entries):
    listed = "<h2>Bibliography</h2><h3>On mills</h3>" + "<p>The tide mill, 1921, 14–30.</p>" * 4
    assert pages_of(entries(paged(f"<h2>Water</h2>{DEFINED}", *[""] * 20, listed))["tide mill"]) == [1]


def test_what_stands_before_the_contents_of_a_printed_book_is_not_cited(entries):
    book = paged(f"{USED}<h2>Contents</h2>", "<h2>Weather</h2>", "", f"<h2>Water</h2>{DEFINED}", *[""] * 8)
    assert pages_of(entries(book)["tide mill"]) == [4]


def test_what_stands_before_the_contents_of_a_note_is_cited(entries):
    note = f"A **tide mill** is a mill that the sea drives.\n\n## Contents\n\n- Rain\n\n## Rain\n\n{FILLER * 3}"
    assert entries(note, ".md")["tide mill"].definition.text.endswith("that the sea drives.")


def test_the_notices_around_a_gutenberg_book_are_not_cited(entries):
    start, end = (f"<p>*** {edge} OF THE PROJECT GUTENBERG EBOOK MILLS ***</p>" for edge in ("START", "END"))
    assert pages_of(entries(paged(USED + start, "", DEFINED, "", end + USED))["tide mill"]) == [3]


@pytest.mark.parametrize(
    ("written", "headings"),
    [
        (["Sir Edmund Harwick", "Harwick", "E. Harwick"], ["Harwick, Edmund"] * 3),
        (["Olaf II", "King Olaf III", "Olaf II"], ["Olaf II", "Olaf III", "Olaf II"]),
        (["Anna Lowe", "Peter Lowe", "Lowe"], ["Lowe, Anna", "Lowe, Peter", "Lowe, Peter"]),
        (
            ["Anna Lowe", "Anna M. Lowe", "Ben Lowe", "Ben Ward Lowe"],
            ["Lowe, Anna M."] * 2 + ["Lowe, Ben", "Lowe, Ben Ward"],
        ),
        (["Duke of Marlow"], ["Marlow, Duke of"]),
        (["Jan Van Dorn", "Van Dorn", "Luc de Brie"], ["Van Dorn, Jan", "Van Dorn, Jan", "Brie, Luc de"]),
        (["Fort Edmund"], [None]),
    ],
)
def test_one_person_has_one_heading(written, headings):
    meant = people(written, [0.9] * len(written), range(0, 100 * len(written), 100))
    assert [person and person.heading for person in meant] == headings


@pytest.fixture
def norway(write):
    """Its pages, and those of its aspects."""
    with_person = "<p>In that spring John Harwick sailed to Norway, and John Harwick stayed there.</p>"
    in_a_list = "<p>Their salt was sold in Norway, Sweden and Denmark. Ships came from Norway, Sweden and Denmark.</p>"
    book = list(keyconcept.read(write("a.html", paged(*[with_person, "", in_a_list, ""] * 6))))
    extractor = keyconcept.Extractor(vocabulary=["Norway", "Sweden", "John Harwick"])

    def pages(*corrections):
        found = keyconcept.entries(book, extractor=extractor, corrections=corrections)
        return {entry.term: pages_of(entry) for entry in found if "Norway" in (entry.name, entry.parent)}

    return pages


def test_a_much_cited_name_is_parted_by_people_but_not_by_lists_of_places(norway):
    assert norway() == {"Norway": [3, 7, 11, 15, 19, 23], "and John Harwick": [1, 5, 9, 13, 17, 21]}


def test_an_aspect_follows_the_corrections_of_both_its_entries(norway):
    for rejected in ("Norway, and John Harwick", "Harwick, John", "Harwick"):
        assert norway({"term": rejected, "reject": True}) == {"Norway": list(range(1, 24, 2))}
    found = norway({"term": "Norway", "drop_place": "1-5"}, {"term": "John Harwick", "label": "Jon Harwick"})
    assert found == {"Norway": [7, 11, 15, 19, 23], "and Jon Harwick": [9, 13, 17, 21]}


NAMESAKES = paged(
    "<p>It was Mr. Edmund Harwick who built the mill. Then Edmund Harwick sold it, and Edmund Harwick left.</p>",
    "",
    "<p>The king sent for Harwick, but Harwick would not come.</p>",
    *[""] * 20,
    "<p>His grandson, Mr. Peter Harwick, was a judge.</p>",
)


@pytest.mark.parametrize("typed", ["Edmund Harwick", "Harwick, Edmund"])
def test_correcting_a_person_changes_nothing_else(entries, typed, recwarn):
    peter = {"term": "Peter Harwick"}
    found = entries(NAMESAKES, corrections=[peter, {"term": typed, "add_place": "7"}])
    edmund = found["Edmund Harwick"]
    assert (edmund.term, edmund.aliases, pages_of(edmund)) == ("Harwick, Edmund", (), [1, 3, 7])
    found = entries(NAMESAKES, corrections=[peter, {"term": typed, "reject": True}])
    assert found.keys().isdisjoint({"Edmund Harwick", "Harwick"}) and pages_of(found["Peter Harwick"]) == [24]
    assert not recwarn.list


def test_a_vocabulary_or_an_exclusion_gives_no_namesake_a_persons_pages(write):
    def pages(**options):
        found = keyconcept.entries(
            keyconcept.read(write("a.html", NAMESAKES)), extractor=keyconcept.Extractor(**options)
        )
        return {entry.term: pages_of(entry) for entry in found if entry.term.startswith("Harwick")}

    assert pages(vocabulary=["Edmund Harwick", "Peter Harwick"]) == {"Harwick, Edmund": [1, 3], "Harwick, Peter": [24]}
    assert pages(vocabulary=["Peter Harwick"], exclude=["Edmund Harwick"]) == {"Harwick, Peter": [24]}


@pytest.mark.parametrize(
    ("heading", "anchor"),
    [("Caf&eacute; &amp; mill", "café--mill"), ("Time $O(n)$ bound", "time-on-bound"), ("The `mill`", "the-mill")],
)
def test_a_place_links_to_the_anchor_that_github_gives_its_heading(run, write, heading, anchor):
    note = write("a.md", f"# Mills\n\n## {heading}\n\nA **tide mill** is a mill that the sea drives.\n")
    assert f"a.md#{quote(anchor)})" in run("extract", note, "--format", "index").out


def test_a_manual_lists_the_names_in_code_that_it_discusses(entries):
    manual = (
        "# Values\n\n## The `Maybe` type\n\nA `Maybe` holds one value or none. Unwrap a `Maybe<T>` before use.\n\n"
        "## Printing\n\nSay `total` to print it. Then `total` is shown.\n"
    )
    found = entries(manual, ".md", None)
    assert [entry.name for entry in found.values() if entry.kind == "code"] == ["Maybe"]
    assert [place.heading for place in found["Maybe"].places] == ["The Maybe type"]
