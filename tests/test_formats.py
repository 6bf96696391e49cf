import io

import docx
import pyarrow
import pyarrow.parquet
import pytest

import keyconcept
from keyconcept import Extractor, InputError
from keyconcept.readers.blocks import tidy
from tests.documents import FILLER, archive, column, epub, pdf, word_xml
from tests.support import eligible


@pytest.fixture
def read(write):
    return lambda name, data, **options: list(keyconcept.read(write(name, data), **options))


def mention(document, term):
    (concept,) = Extractor(vocabulary=[term], vocabulary_only=True).extract(document)
    (only,) = concept.mentions
    return only


def test_word(read):
    made, data = docx.Document(), io.BytesIO()
    made.add_heading("Rivers", 0)
    made.add_heading("Landforms", 1)
    paragraph = made.add_paragraph("A flood ")
    paragraph.add_run("plain").bold = True
    paragraph.add_run(" secret").font.hidden = True
    made.add_table(1, 2).rows[0].cells[1].text = "oxbow lake"
    made.sections[0].header.paragraphs[0].text = "Running head"
    made.save(data)
    (document,) = read("a.docx", data.getvalue())
    assert (document.title, document.text) == ("Rivers", "Rivers\n\nLandforms\n\nA flood plain\n\noxbow lake")
    assert mention(document, "flood plain").heading == "Landforms"
    assert [document.text[start:end] for start, end in document.layout.bold] == ["plain"]


def test_word_with_tracked_changes(read):
    runs = "<w:ins><w:r><w:t>New</w:t></w:r></w:ins><w:del><w:r><w:delText>Old</w:delText></w:r></w:del>"
    (document,) = read("a.docx", word_xml(f"<w:p>{runs}<w:r><w:tab/><w:t>delta</w:t></w:r></w:p>"))
    assert document.text == "New delta"


def test_epub(read):
    chapters = [
        '<nav epub:type="toc"><p>Contents</p></nav><h1>One</h1><p>A flood<br/>plain.</p>',
        "<h1>Two</h1>Deltas.",
    ]
    (document,) = read("a.epub", epub(chapters))
    assert (document.title, document.text) == ("Rivers", "One\n\nA flood plain.\n\nTwo\n\nDeltas.")
    assert mention(document, "delta").heading == "Two"
    locks = '<encryption><CipherReference URI="book/text/c%200.xhtml"/></encryption>'
    with pytest.raises(InputError, match="encrypted"):
        read("a.epub", epub(chapters, **{"META-INF/encryption.xml": locks}))


@pytest.mark.parametrize("wrapper", ["main", "article", "div", "form"])
def test_a_web_page_without_its_site(read, wrapper):
    page = f"""<title>Rivers | Acme</title><header><p>Acme Corporation</p></header>
    <div class="cookie-banner">We use cookies.</div>
    <ul><li><a href=a>Home</a><li><a href=b>Shop</a><li><a href=c>Help</a></ul>
    <{wrapper} class="has-sidebar"><h1>Rivers</h1><p>The <a href=x>flood</a>
      <b>plain</b> &amp; the caf&eacute; lie where {FILLER}.<sup class="reference">[1]</sup><p hidden>Secret</p>
    <h2 id="related">Related <i>lakes</i></h2><pre>import os</pre><script>let x</script>
    Oxbows.</{wrapper}><footer>Privacy</footer>"""
    (document,) = read("a.HTML", page)
    paragraphs = ["Rivers", f"The flood plain & the café lie where {FILLER}.", "Related lakes", "import os", "Oxbows."]
    assert (document.title, document.text.split("\n\n")) == ("Rivers", paragraphs)
    assert "import" not in eligible(document)
    assert mention(document, "oxbow").heading == "Related lakes"


@pytest.mark.parametrize(
    ("markup", "paragraphs"),
    [
        ('A <a class="reference internal" href=x>delta</a> or <dfn id=cookie>cookie</dfn>.', ["A delta or cookie."]),
        ('<div class="section" id="social-networks">Friends</div>', ["Friends"]),
        ("Red giant<br>White dwarf<br>stars", ["Red giant", "White dwarf stars"]),
        ("osmosis<sup>12</sup> per m<sup>2</sup><center>Tides</center>", ["osmosis 12 per m2", "Tides"]),
        ("</body></html><p>Appended", ["Appended"]),
    ],
)
def test_no_word_of_a_page_is_lost_or_fused(read, markup, paragraphs):
    (document,) = read("a.html", f"<html><body><p>{FILLER}</p>{markup}")
    assert document.text.split("\n\n") == [FILLER, *paragraphs]


def test_pages_with_unclosed_tags(read):
    with pytest.raises(InputError, match="too many tags are open"):
        read("a.html", "<div>x" * 5000)
    (document,) = read("a.html", f"<h2>{FILLER * 50} delta")
    assert len(mention(document, "delta").heading) == 200


@pytest.mark.parametrize(
    ("section", "is_prose"),
    [
        ("<h2>Notes</h2><p>In 1905 Einstein explained the delta.<p>Light comes in packets.", True),
        ("<p>Count 1, 2 ..... 10 and stop at the delta.", True),
        ("<h2>Sources</h2><p>Li, A. (2001). Rivers.<p>The delta is where " + FILLER * 3, True),
        ("<h2>Notes</h2><p>Li, A. (2001). Rivers and the<p>delta. Nature.", False),
        ("<p>The delta ........ 12", False),
    ],
)
def test_reference_lists_are_told_from_prose(read, section, is_prose):
    assert ("delta" in eligible(*read("a.html", f"<p>{FILLER}</p>{section}"))) == is_prose


def test_ligatures_are_expanded():
    assert tidy("ﬂood  eﬃcient sedi\u00adment") == "flood efficient sediment"


SRT = "1\n00:00:01,500 --> 00:00:03,000\n<i>the flood</i>\n\n2\n00:00:03,000 --> 00:00:05,000\nplain and the\n\n"
SRT += "3\n01:00:05,250 --> 01:00:06,000\n[Music]\n- Deltas grow.\n"
VTT = """WEBVTT

NOTE a remark

first
00:01.500 --> 00:03.000 align:start
\x20
<v Ann>the<00:00:02.000><c> flood</c>

00:03.000 --> 00:03.010
the flood

NOTE another

00:03.010 --> 00:05.000
the flood
plain and

00:04.000 --> 00:05.000
plain and the

last
01:00:05.250 --> 01:00:06.000
Deltas grow.
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [("a.srt", SRT), ("a.srt", SRT.replace("\n", "\r\n")), ("a.srt", SRT.replace("\n\n", "\n")), ("a.vtt", VTT)],
)
def test_captions(read, name, text):
    (document,) = read(name, text)
    assert document.text == "the flood plain and the\n\nDeltas grow."
    assert (mention(document, "flood plain").time, mention(document, "delta").time) == (1.5, 3605.25)


def test_captions_lose_only_their_markup(read):
    lines = ["ANN: x<y and y>z", "DNA: the code", "-5 degrees", "ANN: yes"]
    (document,) = read("a.srt", "".join(f"00:00:0{n},0 --> 00:00:0{n + 1},0\n{s}\n\n" for n, s in enumerate(lines)))
    assert document.text == "x<y and y>z\n\nDNA: the code -5 degrees\n\nyes"


TABLE = 'id,title,text\n7,Tides,"Tides rise, then fall."\n8,Café,Rivers run.\n'


@pytest.mark.parametrize(
    "saved",
    [
        TABLE,
        TABLE.encode("utf-16"),
        TABLE.encode("cp1252"),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        "sep=;\nID;Title;Body\n7;Tides;Tides rise, then fall.\n;;\n8;Café;Rivers run.",
        "My export,,\n\n" + TABLE,
        "Doc_ID\t Headline \tyear\tAbstract\n7\tTides\t1\tTides rise, then fall.\n8\tCafé\t2\tRivers run.\t\n",
        TABLE.replace("text", "remarks"),
    ],
)
def test_tables_as_they_are_saved(read, saved):
    found = [(document.id, document.title, document.text) for document in read("a.csv", saved)]
    assert found == [("7", "Tides", "Tides rise, then fall."), ("8", "Café", "Rivers run.")]


@pytest.mark.parametrize(
    ("saved", "texts"),
    [
        ("kind,said\nnews,Tides rise\nreview,Rivers run\n", ["Tides rise", "Rivers run"]),
        ("article,content,description\nA-1,,Tides rise\n", ["Tides rise"]),
        ('id\ttext\n1\t"Tides rise\n2\tRivers "run" on\n', ['"Tides rise', 'Rivers "run" on']),
        ('id\ttext\n1\t"Tides\nrise"\n', ["Tides\nrise"]),
    ],
)
def test_values_are_not_taken_for_structure(read, saved, texts):
    assert [document.text for document in read("a.csv", saved)] == texts


def test_rows_above_a_stray_quote_are_kept(run, write):
    ran = run("extract", write("a.csv", 'id,text\n1,Tides\n2,"Rivers\n3,"Lakes"\n'), "--format", "jsonl")
    assert (ran.status, [record["id"] for record in ran.records]) == (1, ["1"])


def test_parquet_with_a_time_that_python_cannot_hold(tmp_path):
    times = pyarrow.array([2**60], pyarrow.timestamp("us"))
    pyarrow.parquet.write_table(pyarrow.table({"text": ["Tides"], "at": times}), tmp_path / "a.parquet")
    assert [document.text for document in keyconcept.read(tmp_path / "a.parquet")] == ["Tides"]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("a,b\nOne long text,And another one\n", "Use --text-column"),
        ('id,text\n1,"Never closed\n2,Lost\n', "a.csv:2: a cell opens a quote"),
        ("id,text\n1,Tides rise, then fall\n", "a.csv:2: 3 cells under 2 columns"),
        ("1,Tides rise and fall twice a day\n", "no header"),
    ],
)
def test_unclear_tables_name_the_cause(read, saved, cause):
    with pytest.raises(InputError, match=cause):
        read("a.csv", saved)


@pytest.mark.parametrize("name", ["a.csv", "a.parquet", "a.jsonl"])
def test_column_options(run, write, tmp_path, name):
    row = {"Key": "k1", "Head": "Tides", "Said": "Tidal power", "text": "No."}
    write("a.csv", ",".join(row) + "\n" + ",".join(row.values()))
    write("a.jsonl", [row])
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), tmp_path / "a.parquet")
    options = ["--text-column", "said", "--title-column", "HEAD", "--id-column", "Key", "--with-text"]
    (record,) = run("extract", name, "--format", "jsonl", *options).records
    assert (record["id"], record["title"], record["text"]) == ("k1", "Tides", "Tidal power")
    assert "said" in run("extract", name, "--text-column", "nope").err.lower()


def test_a_labelled_table_can_be_evaluated(run, write):
    assert "100.0" in run("evaluate", write("a.csv", "text;tags\nTidal power;tidal power\n")).out


@pytest.mark.parametrize("name", ["a.docx", "a.epub"])
def test_zip_bombs_are_refused(read, name):
    with pytest.raises(InputError, match="zip bomb"):
        read(name, archive({"word/document.xml": "<p/>" * 6_000_000}))
    with pytest.raises(InputError, match="unpacked: over the limit of 5,000 bytes"):
        read(name, archive({str(n): "x" * 190 for n in range(20)} | {"big": "x" * 6000}), max_file_bytes=5000)


def test_one_corrupt_file_costs_only_that_file(run, write):
    broken = ["b.docx", "c.epub", "d.parquet", "e.pdf", "f.srt"]
    for name in broken:
        write(f"course/{name}", "Not what it claims to be.")
    write("course/a.pdf", pdf([column([FILLER])]))
    write("course/grades.csv", "student,grade\nAnn,1\n")
    write("course/~$lock.docx", "")
    write("course/z.html", "<p>Tidal power")
    ran = run("extract", "course", "--format", "jsonl")
    assert (ran.status, [record["id"] for record in ran.records]) == (1, ["course/a.pdf", "course/z.html"])
    *errors, summary = ran.err.splitlines()
    assert [line.split(": ")[1] for line in errors] == [f"course/{name}" for name in broken]
    assert summary == "course: passed over 1 file (1 .csv without documents)"


@pytest.mark.parametrize("name", ["report.html", "tags.csv"])
def test_output_may_lie_in_its_folder_but_not_replace_a_source(run, write, name):
    write("notes/a.md", "Tidal power")
    page = write("notes/page.html", "<p>Osmosis")
    assert [run("extract", "notes", "-o", f"notes/{name}").status for _ in range(2)] == [0, 0]
    assert len(run("extract", "notes", "--format", "jsonl").records) == 2
    assert (run("extract", "notes", "-o", page).status, page.read_text()) == (2, "<p>Osmosis")


def test_no_link_is_followed_out_of_a_folder(run, write):
    folder = write("notes/a.md", "Tidal power").parent
    write("private/diary.md", "My secret diary")
    links = {"b.md": "a.md", "c.md": "../private/diary.md", "d.md": "c.md", "e": "../private", "f.md": "e/diary.md"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    (folder.parent / "linked").symlink_to("notes")
    for given in ("notes", "linked"):
        ran = run("extract", given, "--format", "jsonl")
        assert [record["id"] for record in ran.records] == [f"{given}/a.md", f"{given}/b.md"]
        assert (ran.status, ran.err.count("outside the folder")) == (0, 4)
    assert "diary" in run("extract", "notes/c.md").out  # asked for by name
