"""A floor on the quality of a book's index and glossary. The text and its labels are model-written.

Its author's terms are those in bold, each defined in the sentence that holds it. No bundled model may learn from it.
"""

import re

import pytest

import keyconcept
from keyconcept.evaluation.metrics import Counts
from recipes.books.labelled import key_of
from tests.support import FIXTURES

BOOK = (FIXTURES / "short-book.md").read_text("utf-8")
PLAIN = BOOK.replace("**", "")
# By each term's key: its section, and the sentence that defines it.
TERMS = {
    key_of(term): (section.partition("\n")[0], sentence.replace("**", "").strip())
    for section in BOOK.split("\n## ")
    for sentence in re.findall(r"[^.\n]+\.", section)
    for term in re.findall(r"\*\*(.+?)\*\*", sentence)
}


def f1(right, found):
    return 100 * Counts(len({key_of(entry.name) for entry in right}), len(found), len(TERMS)).f1


# Each floor is two or three wrong entries under what the bundled model scores.
@pytest.mark.parametrize(
    ("text", "index_floor", "glossary_floor"), [(BOOK, 76, 85), (PLAIN, 65, 72)], ids=["bold", "plain"]
)
def test_the_index_cites_the_terms_and_the_glossary_quotes_their_definitions(write, text, index_floor, glossary_floor):
    entries = keyconcept.entries(keyconcept.read(write("bees.md", text)))
    known = [(entry, *TERMS[key_of(entry.name)]) for entry in entries if key_of(entry.name) in TERMS]
    cited = [entry for entry, section, _ in known if section in [place.heading for place in entry.places]]
    quoted = [
        entry
        for entry, _, sentence in known
        if entry.definition and sentence in entry.definition.text.replace("**", "")
    ]
    assert f1(cited, entries) >= index_floor
    assert f1(quoted, [entry for entry in entries if entry.definition]) >= glossary_floor
