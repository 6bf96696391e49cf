import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyconcept import Extractor, InputError, read
from keyconcept.readers import markdown
from keyconcept.readers.examples import read_examples
from keyconcept.readers.parsed import ReadOptions
from keyconcept.readers.terms import read_terms
from tests.support import eligible, find

PROSE = "The café’s naïve résumé parser reads “quoted” text.\r\nIt keeps line ends as they are.\r\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_keeps_line_ends_and_drops_the_mark(write, encoding):
    (document,) = read(path := write("a.txt", PROSE.encode(encoding)))
    assert (document.text, document.id, document.title) == (PROSE, str(path), "")


@pytest.mark.parametrize(
    ("source", "phrases"),
    [
        ("---\nauthor: someone\n---\nprose", {"prose"}),
        ("+++\nauthor = 'someone'\n+++\nprose", {"prose"}),
        ("---\nprose\n\n---\n", {"prose"}),
        ("```\ncode\n```\nprose\n\n    indented", {"prose"}),
        ("left `code` right ``a ` b`` $x y$", {"left", "right"}),
        ("[label](https://example.org/wiki/Thing_(part)) ![alt](pic.png)", {"label"}),
        ("[label][ref]\n\n[ref]: page.html", {"label"}),
        ("[[Target page|label]]", {"label"}),
        ("**hash** _table_", {"hash", "table", "hash table"}),
        ("left<b, or right, a>b", {"left", "right"}),
        ("left\n\n\t- right\n\n!!! note\n\n    third", {"left", "right", "third"}),
        ("$$\nmatrix\n=\n+ lambda\n$$\n\nprose $2\\pi \\omega_{max}$", {"prose"}),
        ("$5, left, 6$", {"left"}),
        ("%% private %% prose\n\n%%\nlong\n\nremark\n%%", {"prose"}),
        ("[[physics/Entropy#^ab12]]", {"Entropy"}),
        ("{{< highlight go >}}\nfunc\n\nlookup\n{{< /highlight >}}\n\nprose", {"prose"}),
        ('{\n  "author": "someone"\n}\nprose', {"prose"}),
        ("> hash\n> table", {"hash", "table", "hash table"}),
        ("- left\n- right\n\n1. third\n2. fourth", {"left", "right", "third", "fourth"}),
        ("| left | right |\n|---|---|\n| third | fourth |", {"left", "right", "third", "fourth"}),
        ('<div class="note">\nprose<br>more <!-- hidden -->\n</div>', {"prose", "more"}),
        ("<script>\nvar code\n</script>\n\nprose&nbsp;", {"prose"}),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_markdown_prose_is_eligible(write, source, phrases, line_end):
    (document,) = read(write("a.md", source.replace("\n", line_end)))
    assert document.text == source.replace("\n", line_end)
    assert eligible(document) == phrases


@pytest.mark.parametrize(
    ("source", "title"),
    [
        ("# The *best* `sort`\n# Next", "The best sort"),
        ("---\nTitle: 'Q: why?' # mine\n---\n# Other", "Q: why?"),
        ("## Part", ""),
        ("Prose.\n\n# References", ""),
        ("---\ntitle: null\n---\n![logo](a.png)\n\n# Name", "Name"),
    ],
)
def test_markdown_title(write, source, title):
    assert next(read(write("a.MD", source))).title == title


def test_invalid_front_matter_is_reported_and_the_prose_read(write):
    with pytest.warns(UserWarning, match="a.md: its front matter is invalid"):
        assert eligible(next(read(write("a.md", "---\ntitle: Q: why\n---\nprose")))) == {"prose"}


@pytest.mark.parametrize("text", ["The Schrödinger equation", "Gödel’s theorem", "El Niño", "Müller cells"])
def test_windows_text_with_few_accents(write, text):
    assert next(read(write("a.txt", text.encode("cp1252")))).text == text


def test_mentions_carry_their_heading(write):
    (document,) = read(write("a.md", "A set.\n\n## Counting\nA set.\n\nOrder\n-----\nA set."))
    assert [mention.heading for mention in find(document, ["set"])[0].mentions] == [None, "Counting", "Order"]


@given(st.lists(st.sampled_from([*"`*_[]()<>|#$!\n\r -", "\n\n", "hash table", "---\n", "a: b\n", "<b>"])))
def test_any_markdown_keeps_its_offsets(pieces):
    document = markdown.parse(("A note. " + "".join(pieces) + " tidal power").encode(), "a.md", ReadOptions()).document
    for concept in Extractor().extract(document):
        assert all(mention.text[0] in "nhtpb" and mention.text[-1] in "ehlrb#" for mention in concept.mentions)


def test_json_lines_as_saved(write):
    lines = '\ufeff{"ID": 7, "Text": "a", "title": null, "lang": "en"}\r\n\r\n{"text": "b"}'
    path = write("a.JSONL.gz", gzip.compress(lines.encode()))
    assert [(d.id, d.text, d.title, d.language) for d in read(path)] == [
        ("7", "a", "", "en"),
        (f"{path}:3", "b", "", None),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{broken", "not valid JSON"),
        (b"[1]", "expected one object"),
        (b'{"body": "x"}', 'no "text" field. The fields are: body'),
        (b'{"text": 5}', '"text" must be a string'),
        (b'{"text": "caf\xe9"}', "not UTF-8"),
        (b'{"text": "' + b"x" * 300 + b'"}', "over the limit of 100 bytes"),
    ],
)
def test_a_bad_line_costs_only_that_line(write, line, cause):
    path, errors = write("a.jsonl", b'{"text": "a"}\n' + line + b'\n{"text": "b"}\n'), []
    assert [(d.id[-1], d.text) for d in read(path, on_error=errors.append, max_file_bytes=100)] == [
        ("1", "a"),
        ("3", "b"),
    ]
    (error,) = errors
    assert str(error).startswith(f"{path}:2: {cause}")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", bytes(range(256)) * 3, "binary data"),
        ("a.txt", b"\0" * 50, "binary data"),
        ("a.odt", b"PK", "not supported"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "abc"}\n')[:-9], "cut short"),
        ("a.txt.gz", b"plain", "cannot be read"),
        ("a.txt", b"word " * 300, "limit of 1,000 bytes"),
        ("a.txt.gz", gzip.compress(b"word " * 3000), "limit of 1,000 bytes"),
    ],
)
def test_unreadable_files(write, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        list(read(write(name, content), max_file_bytes=1000))


def test_folders_are_read_in_order_without_hidden_or_unknown_files(write, tmp_path):
    for name in ("b.md", "a.txt", "sub/c.txt", ".git/d.txt", ".e.md", "f.png"):
        write(name, name)
    assert [document.text for document in read(tmp_path)] == ["a.txt", "b.md", "sub/c.txt"]


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbfenzyme\r\n\r\nsubstrate\r\n",
        "enzyme\nsubstrate".encode("utf-16"),
        b'# My terms\n"enzyme",,\n;;\n substrate \nenzyme',
        b"- enzyme\n2. substrate",
        b"enzyme, substrate",
    ],
)
def test_term_files_as_saved(write, content):
    assert read_terms(write("terms.txt", content)) == ["enzyme", "substrate"]


@pytest.mark.parametrize("tags", ["[cell-division, '#DNA']", "cell-division, DNA", "\n  - cell-division\n  - DNA"])
def test_front_matter_tags_are_labels(write, tags):
    (example,) = read_examples(write("a.md", f"---\ntags: {tags}\n---\nNotes."))
    assert example.phrases == ("cell-division", "DNA")


@pytest.mark.parametrize(
    ("span", "cause"),
    [([2, 99], "outside the 9 characters"), ("ab", "not a"), ({"start": 0, "end": 4, "text": "cell"}, "not 'cell'")],
)
def test_bad_spans_name_their_line(write, span, cause):
    with pytest.raises(InputError, match=f"a.jsonl:2: .*{cause}"):
        list(read_examples(write("a.jsonl", [{"text": ""}, {"text": "The cell.", "spans": [span]}])))
