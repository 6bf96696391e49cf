"""Quotations are whole and clean."""

import pytest

import keyconcept
from keyconcept.text.excerpts import plain
from keyconcept.text.quoting import Quoter


@pytest.fixture
def quoted(write):
    def of(text, term, suffix=".md", language="en"):
        (document,) = keyconcept.read(write(f"a{suffix}", text))
        document = keyconcept.Document(document.text, language=language, layout=document.layout)
        start = document.text.index(term)
        return plain(document, *Quoter(document, (start, start + len(term))).statement())

    return of


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tides turn. A **spit** has:\n\n- sand, and\n- a hook.\n\nGulls nest.", "A spit has: sand, and a hook."),
        ("A spit has:\n* sand\n* a hook\n\nGulls nest.", "A spit has: sand; a hook"),
        ("- A spit has:\n  - sand\n  - a hook\n- A bar has none.", "A spit has: sand; a hook"),
        ("- A spit is of sand\n- A bar is not", "A spit is of sand"),
        (
            "A spit grows by\n\n$$v = a t,$$\n\nwhere $t$ is time. So it does.",
            "A spit grows by $v = a t,$ where $t$ is time.",
        ),
        ("A spit grows by\n$$\nv = a t. % mine\n$$\nGulls nest.", "A spit grows by $v = a t.$"),
        ("A spit has:\n\n# Bars\n\n- sand", "A spit has:"),
        ("A spit is approx. 9.5 km long. Gulls nest.", "A spit is approx. 9.5 km long."),
        (
            "It ends.[^1] A _spit_[^2] is a [bar][b]<!-- no --> of `sand()`.\n\n[b]: b.html",
            "A spit is a bar of sand().",
        ),
        ("A spit (![a map](map.png)) is sand &amp; shells [@ada2020].", "A spit is sand & shells."),
        ("A spit is a kind of [[#bar]] by [[Coasts|the coast]].", "A spit is a kind of bar by the coast."),
        ("> `A` spit is of\n> **sand**. Gulls nest.", "A spit is of sand."),
    ],
)
def test_markdown(quoted, text, expected, line_end):
    assert quoted(text.replace("\n", line_end), "spit") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "(1)\n\n‘spit’ means:\n\n(a)\n\nsand; or\n\n(b)\n\nshells;\n\n(2)\n\n‘bar’ means more.",
            "‘spit’ means: (a) sand; or (b) shells;",
        ),
        ("(h) “spit” means:\n(1) Sand.\n(2) Shells of:\n(A) Crabs.\n(i) “Bar” means more.", None),
        ("(1) ‘spit’ means sand;\n\n(2) ‘bar’ means more.", "‘spit’ means sand;"),
    ],
)
def test_the_items_of_a_statute(quoted, text, expected):
    assert quoted(text, "spit", ".txt") == (expected or "“spit” means: (1) Sand. (2) Shells of: (A) Crabs.")


@pytest.mark.parametrize("sentence", ["Die Nehrung wuchs im 15. Jahrhundert.", "Die Nehrung ist Land inkl. Strand."])
def test_a_stop_that_ends_no_sentence(quoted, sentence):
    assert quoted(f"Es regnet. {sentence} Sie ist lang.", "Nehrung", language="de") == sentence
