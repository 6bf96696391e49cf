"""What the author declared counts first: glossaries, a statute's definitions, and index marks."""

import pytest

import keyconcept

SPIT, BAR = "Sand that the current lays out from a headland.", "Sand that lies across the mouth of a bay."
STATUTE = """Article 1
Definitions

For the purposes of this Act:

(1) ‘operator’ means a person who runs a ferry for payment;

(2) ‘crossing’ means one journey from bank to bank;

(3) ‘small craft’ includes any boat of under five metres.

Article 2
Duties

An operator shall record each crossing. The harbour master may inspect the logbook at any time.
"""


@pytest.fixture
def entries(write):
    return lambda name, text: {entry.name: entry for entry in keyconcept.entries(keyconcept.read(write(name, text)))}


def latex(body, preamble=""):
    return f"\\documentclass{{book}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"# Coasts\n\nWaves move sand.\n\n## Glossary\n\n### spit\n\n{SPIT}\n\n### bar\n\n{BAR}\n"),
        ("a.md", f"# Coasts\n\nWaves move sand.\n\n## Key terms\n\n- spit: {SPIT}\n- bar: {BAR}\n"),
        ("a.html", f"<h1>Coasts</h1><dl><dt>spit</dt><dd>{SPIT}</dd><dt>bar</dt><dd>{BAR}</dd></dl>"),
        ("a.rst", f"Coasts\n======\n\n.. glossary::\n\n   spit\n      {SPIT}\n\n   bar\n      {BAR}\n"),
        (
            "a.tex",
            latex(
                "Waves build a \\gls{s} or a \\gls{b}.\n\n\\printglossaries",
                f"\\newglossaryentry{{s}}{{name={{spit}},description={{{SPIT}}}}}\n"
                f"\\newglossaryentry{{b}}{{name=bar,description={{{BAR}}}}}",
            ),
        ),
    ],
)
def test_the_books_own_glossary_is_quoted(entries, name, text):
    found = entries(name, text)
    assert {name: entry.definition.text for name, entry in found.items() if entry.definition} == {
        "spit": SPIT,
        "bar": BAR,
    }


def test_a_statutes_glossary_is_its_defined_terms_cited_by_article(entries):
    defined = {name: entry.definition for name, entry in entries("act.txt", STATUTE).items() if entry.definition}
    assert defined.keys() == {"operator", "crossing", "small craft"}
    assert defined["crossing"].text == "‘crossing’ means one journey from bank to bank;"
    assert defined["crossing"].heading.startswith("Article 1")


def test_a_marked_subentry_and_the_term_that_it_stands_for_are_one_entry(entries):
    found = entries("a.tex", latex("A \\emph{tidal creek}\\index{creek!tidal} is a channel that the tide fills."))
    assert [(entry.name, entry.term) for entry in found.values() if entry.parent == "creek"] == [
        ("tidal creek", "tidal")
    ]


def test_a_long_statute_under_a_few_headings_is_cited_by_article(entries):
    text = f"# The Ferries Act\n\n## As amended\n\n{STATUTE}\n" + "Nothing in this Act binds the Crown.\n\n" * 2000
    assert entries("act.md", text)["crossing"].definition.heading == "Article 1"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tex", latex("\\section{Wind}\nIt blows.\n\\section{Sand}\nIt moves.\\index{drift!along the shore}")),
        ("a.adoc", "= Coasts\n\n== Wind\n\nIt blows.\n\n== Sand\n\nIt moves.(((drift, along the shore)))\n"),
        ("a.rst", "Wind\n====\n\nIt blows.\n\nSand\n====\n\n.. index:: single: drift; along the shore\n\nIt moves.\n"),
    ],
)
def test_an_index_mark_is_an_entry_though_the_text_never_says_it(entries, name, text):
    (marked,) = (entry for entry in entries(name, text).values() if entry.parent == "drift")
    assert marked.term == "along the shore" and [place.heading for place in marked.places] == ["Sand"]
