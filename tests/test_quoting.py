import pytest

from keyconcept import Document
from keyconcept.models.books.quoting import Quoter

BEFORE, AFTER = "The tide was out. ", " Gulls flew by."


def quoted(text, term, *, is_clear=True):
    start = text.index(term)
    quoter = Quoter(Document(text), (0, len(text)), (start, start + len(term)))
    return text[slice(*quoter.self_contained(is_clear=is_clear))]


@pytest.mark.parametrize(
    ("wording", "term"),
    [
        ("Walkers cross something called a tombolo. It is a bar that ties an island to the shore.", "tombolo"),
        ("We saw the so-called wrack lines. A wrack line is the debris that the tide leaves.", "wrack lines"),
        ("Charts use a level known as chart datum (CD). CD is the lowest tide to be expected.", "chart datum"),
        ("Sailors speak of something called fetch. That is, how far the wind has blown over water.", "fetch"),
    ],
)
def test_a_sentence_that_only_names_its_term_takes_in_the_next_if_that_goes_on(wording, term):
    assert quoted(BEFORE + wording + AFTER, term) == wording


@pytest.mark.parametrize(
    ("wording", "following", "term"),
    [
        ("A spit is a ridge of sand that runs out to sea.", "It grows every year.", "spit"),
        ("A ridge that runs out to sea is called a spit.", "The spit grows every year.", "spit"),
        ("Drift builds up a spit, which is a ridge of sand that runs out to sea.", "It grows every year.", "spit"),
        ("Drift builds up a long ridge called a spit.", "Terns nest in May.", "spit"),
    ],
)
def test_a_sentence_stands_alone_if_it_explains_or_the_next_is_about_something_else(wording, following, term):
    assert quoted(f"{BEFORE}{wording} {following}", term) == wording


def test_an_unclear_sentence_takes_in_the_next_but_never_another_paragraph():
    wording = "Another hazard is the rip. Water runs back to sea in a narrow stream."
    assert quoted(BEFORE + wording + AFTER, "rip", is_clear=False) == wording
    assert quoted("Another hazard is the rip.\n\nGulls flew by.", "rip", is_clear=False) == "Another hazard is the rip."
