import io
import zlib

import pytest
from PIL import Image

import keyconcept
from keyconcept import Extractor, InputError
from keyconcept.readers.pdf.columns import in_reading_order
from keyconcept.readers.pdf.pages import Line, Page, Word
from tests.documents import FILLER, column, marked, pdf
from tests.support import eligible


@pytest.fixture
def read(write):
    return lambda data, **options: next(keyconcept.read(write("a.pdf", data), **options))


LEFT = [f"{FILLER} one", f"{FILLER} two", f"{FILLER} three", f"{FILLER} to a wide flood"]
RIGHT = [f"plain where {FILLER}", f"{FILLER} five", f"{FILLER} six", "and ends there."]


@pytest.mark.parametrize(
    "drawn",
    [
        column(LEFT) + column(RIGHT, 330),
        column(RIGHT, 330) + column(LEFT),
        [line for pair in zip(column(LEFT), column(RIGHT, 330), strict=True) for line in pair],
    ],
)
def test_columns_are_read_in_order_however_they_were_drawn(read, drawn):
    document = read(pdf([[(150, 50, "A Study of Rivers and Their Plains", 20), *drawn]]))
    assert document.title == "A Study of Rivers and Their Plains"
    assert document.text == f"{document.title}\n\n{' '.join(LEFT + RIGHT)}"


def test_right_to_left_columns_are_read_from_the_right():
    def words(text, right):
        return [Word(text, right - 40 * count - 37, right - 40 * count, None) for count in range(5)]

    lines = [Line(words("ימין", 540) + words("שמאל", 280), 12 * row, 10) for row in range(4)]
    page = in_reading_order(Page(1, None, lines, has_picture=False, is_landscape=False))
    assert [line.words[0].text for line in page.lines] == ["ימין"] * 4 + ["שמאל"] * 4


@pytest.mark.parametrize(
    ("before", "after", "word"),
    [
        ("litera-", "ture", "literature"),
        ("photo-", "synthesis", "photosynthesis"),
        ("data-", "base", "database"),
        ("hand-", "engineered", "hand-engineered"),
        ("peer-to-", "peer", "peer-to-peer"),
        ("Diffie-", "Hellman", "Diffie-Hellman"),
        ("IL-", "6", "IL-6"),
        ("zorp-", "blat", "zorp-blat"),  # as the document spells it elsewhere
        ("pre-", "and post-war", "pre- and post-war"),
    ],
)
def test_line_end_hyphens(read, before, after, word):
    assert f"on {word} is" in read(pdf([column([f"{FILLER} {before}", f"{after} is no zorp-blat."])])).text


def test_running_heads_go_and_a_phrase_crosses_the_page(read):
    ends, starts = ["flood", "river", "sand"], ["So", "plain", "delta"]
    pages = [
        [
            (50, 40, "Physical Geography"),
            *column([f"{start} {FILLER}", FILLER, f"{FILLER} {end}"]),
            (300, 770, str(41 + n)),
        ]
        for n, (start, end) in enumerate(zip(starts, ends, strict=True))
    ]
    document = read(pdf(pages, title="Rivers"))
    assert document.title == "Rivers" and "Geography" not in document.text and "42" not in document.text
    found = Extractor(vocabulary=["flood plain", "river delta"], vocabulary_only=True).extract(document)
    places = {concept.text: (concept.mentions[0].page, concept.mentions[0].page_label) for concept in found}
    assert places == {"flood plain": (1, "41"), "river delta": (2, "42")}


@pytest.mark.parametrize(
    ("line", "is_prose"),
    [("Ames, R. 1998. Sediment transport. Acme Press.", False), ("Sediment transport is slow.", True)],
)
def test_a_reference_list_yields_nothing_but_a_chapter_on_references_does(read, line, is_prose):
    page = [*column([f"{FILLER}."] * 3), (50, 200, "References", 14), (50, 220, line), (50, 300, "Appendix", 14)]
    document = read(pdf([[*page, (50, 320, "Oxbow lakes dry out.")]]))
    assert ("Sediment transport" in eligible(document)) == is_prose
    assert "Oxbow lakes" in eligible(document)
    assert document.layout.landmark_at(document.text.index("Oxbow")).heading == "Appendix"


def test_scanned_encrypted_and_damaged_files_say_so(read):
    scan = io.BytesIO()
    Image.new("L", (60, 80)).save(scan, "PDF")
    whole = pdf([column([FILLER])])
    cases = {"scanned": scan.getvalue(), "encrypted": pdf([column([FILLER])], encrypt="secret"), "damaged": whole[:200]}
    for cause, data in cases.items():
        with pytest.raises(InputError, match=cause):
            read(data)


def test_limits(read):
    bomb = b"%PDF-1.4\n1 0 obj <</Filter/FlateDecode>> stream\n" + zlib.compress(b" " * 30_000_000) + b"endstream"
    with pytest.raises(InputError, match="zip bomb"):
        read(bomb)
    with pytest.raises(InputError, match="limit of 60"):
        read(pdf([column([FILLER])] * 3), max_chars=60)


def test_slide_titles_are_no_running_heads(read):
    titles = ["Rivers", "Rivers", "Rivers", "Rivers", "Deltas", "Lakes"]
    text = read(
        pdf([[(50, 40, title, 24), *column([f"{FILLER} {c}" for c in "abc"], top=200)] for title in titles])
    ).text
    assert [text.count(title) for title in ("Rivers", "Deltas", "Lakes")] == [1, 1, 1]


def test_front_matter_keeps_its_roman_numbers(read):
    printed = ["", "vii", "viii", "", "2", "3", "4", "5"]
    subjects = "sand silt clay marl loam peat flint chalk".split()
    pages = [
        [*column([f"{subject} is where {FILLER}.", f"{FILLER} {subject}."] * 2), (300, 770, number)]
        for subject, number in zip(subjects, printed, strict=True)
    ]
    document = read(pdf(pages))
    labels = [document.layout.landmark_at(document.text.index(subject)).page_label for subject in subjects]
    assert labels == ["vi", "vii", "viii", "1", "2", "3", "4", "5"]


@pytest.mark.parametrize("labels", [(), ("1", "2", "2", "2", "3")])
def test_a_slide_in_steps_is_read_once(read, labels):
    points = ["Sand settles first.", "Silt settles next.", "Clay drifts on."]
    steps = [("Rivers", ["Water runs."]), *(("Deltas", points[:n]) for n in (1, 2, 3)), ("Lakes", ["Sand again."])]
    slides = [[(50, 40, title, 24), *column(lines, top=200)] for title, lines in steps]
    document = read(pdf(slides, width=1000, labels=labels))
    (sand,) = Extractor(vocabulary=["sand"], vocabulary_only=True).extract(document)
    assert [(m.page, m.page_label) for m in sand.mentions] == (
        [(4, "2"), (5, "3")] if labels else [(4, None), (5, None)]
    )
    assert "Clay drifts" in document.text


def test_words_of_an_earlier_step_are_kept(read):
    slides = [[(50, 40, "Deltas", 24), *column(["Look.", line], top=200)] for line in ("Sand first.", "Clay last.")]
    assert {"Sand", "Clay"} <= eligible(read(pdf(slides, width=1000, labels=("7", "7"))))


@pytest.mark.parametrize("heading", ["Contents", "In This Book"])
def test_a_table_of_contents_without_dots(read, heading):
    titles = ["Preface", "Flood plains", "Oxbow lakes", "Tidal flats", "Salt marshes"]
    numbers = column(["vii", "1", "9", "9", "24"], x=500)
    contents = [(50, 50, heading, 16), *(drawn for pair in zip(column(titles), numbers, strict=True) for drawn in pair)]
    chapters = [[(50, 50, title, 16), *column([f"{FILLER}."] * 3)] for title in titles]
    found = Extractor(vocabulary=titles, vocabulary_only=True).extract(read(pdf([contents, *chapters])))
    assert {c.text: [m.page for m in c.mentions] for c in found} == {title: [n] for n, title in enumerate(titles, 2)}


def test_a_table_of_rising_figures_is_no_table_of_contents(read):
    rows = ["Fine silt 2", "Coarse silt 20", "Fine sand 63", "Coarse sand 630"]
    assert "Coarse sand" in eligible(read(pdf([column(rows), column([FILLER])])))


def test_italics_and_code(read):
    line = [(50, 100, "An"), (66, 100, "oxbow lake,", 10, "Times-Italic"), (120, 100, "as drawn by")]
    code = [(178, 100, "plot_lake().", 10, "Courier"), (50, 112, "import rivers", 10, "Courier")]
    document = read(pdf([[*line, *code, *column([f"{FILLER}."] * 2, top=140)]]))
    assert (marked(document, "italic"), marked(document, "skipped")) == (
        ["oxbow lake"],
        ["plot_lake()", "import rivers"],
    )


def test_a_typewritten_document_is_no_code(read):
    assert "river" in eligible(read(pdf([[(50, 50, "Notice", 14), (50, 100, FILLER, 10, "Courier")]])))
