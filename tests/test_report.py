"""The markup of a text and of a map, which the report and the page share."""

import re
from itertools import combinations

import lxml.html
from hypothesis import given
from hypothesis import strategies as st

from keyconcept.records import Document, Landmark, Layout
from keyconcept.writers.html.concept_map import graph_svg
from keyconcept.writers.html.text import Mark, marked_text


def parsed(document, marks):
    return lxml.html.fromstring(f"<article>{''.join(marked_text(document, marks))}</article>")


@given(st.lists(st.tuples(st.integers(1480, 1560), st.integers(1, 30)), max_size=6))
def test_every_mention_is_marked_however_they_overlap(spans):
    text = "a<b 😀 " * 255 + "\r\n\r\n" + "c & d " * 20
    marks = [Mark(start, start + length, rank) for rank, (start, length) in enumerate(spans)]
    article = parsed(Document(text), marks)
    assert article.text_content() == text and len(article) == 2
    assert all(text.startswith(block.text_content(), int(block.get("data-start"))) for block in article)
    for mark in marks:
        pieces = article.xpath(f".//mark[@data-concept='{mark.concept}']")
        assert "".join(piece.text_content() for piece in pieces) == text[mark.start : mark.end]
        assert [piece.get("class") for piece in pieces] == [None] + ["continued"] * (len(pieces) - 1)


def test_characters_that_cannot_be_written_keep_their_places():
    assert parsed(Document("a\0b\x1b\x9b\ud800\fc"), []).text_content() == "a\ufffdb\ufffd\ufffd\ufffd c"


def test_the_signpost_before_a_mention_is_its_own():
    times = tuple(Landmark(10 * number, time=time) for number, time in enumerate([0, 4, 9, 12, 50]))
    pages = tuple(Landmark(10 * number, page=page) for number, page in enumerate([1, 2, 1, 1, 2]))
    for landmarks, signposts in [(times, ["0:00", "0:09", "0:50"]), (pages, ["p. 1", "p. 2", "p. 1", "p. 2"])]:
        article = parsed(Document("some text " * 5, layout=Layout(landmarks=landmarks)), [Mark(25, 29, 0)])
        assert article.xpath(".//@data-place") == signposts
        assert article.xpath(".//mark/preceding::i[1]/@data-place") == article.xpath(".//mark/@title")


@given(st.lists(st.text("aW哈 ", min_size=1, max_size=40), min_size=2, max_size=18))
def test_the_labels_of_a_map_never_overlap_or_leave_it(names):
    svg = lxml.html.fromstring(graph_svg(names, [(0, node) for node in range(1, len(names))]))
    boxes = []
    for node in svg.findall("g"):
        x, y = map(int, re.findall(r"-?\d+", node.get("transform")))
        boxes.append((y, x + int(node[0].get("x")), x - int(node[0].get("x"))))
    assert all(a[0] != b[0] or a[2] <= b[1] or b[2] <= a[1] for a, b in combinations(boxes, 2))
    assert all(left >= 0 and right <= int(svg.get("viewbox").split()[2]) for _, left, right in boxes)
