"""Word files, presentations and e-books, in the forms that their specifications allow."""

import io
import zipfile

import pytest

import keyconcept
from keyconcept import InputError
from tests.documents import archive, epub, presentation, slide_shape, word_xml

BASE = "http://schemas.openxmlformats.org"
OFFICE = f"{BASE}/officeDocument/2006/relationships"
SPACES = f'xmlns:w="{BASE}/wordprocessingml/2006/main" xmlns:r="{OFFICE}" xmlns:wp="urn:wp" xmlns:v="urn:v"'
HIDDEN = "<w:rPr><w:vanish/></w:rPr>"


@pytest.fixture
def read(write):
    return lambda name, data, **options: next(keyconcept.read(write(name, data), **options))


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as file:
        return {name: file.read(name).decode() for name in file.namelist()}


def related(**targets):
    each = (f'<Relationship Id="{kind}" Type="{OFFICE}/{kind}" Target="{path}"/>' for kind, path in targets.items())
    return f"<Relationships>{''.join(each)}</Relationships>"


def paragraph(text, style="", run=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r>{run}<w:t>{text}</w:t></w:r></w:p>'


def word(body, styles="", notes="", chunk=b"", chunk_type=""):
    """No part has its usual name, and the parts with those names are left over from another file."""
    return archive(
        members(word_xml(paragraph("Left over")))
        | {
            "[Content_Types].xml": f'<Types><Override PartName="/Chunk.DAT" ContentType="{chunk_type}"/></Types>',
            "_rels/.rels": related(officeDocument="/text/My%20Main.xml"),
            "Text/my%20main.XML": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
            "text/_rels/MY%20MAIN.xml.rels": related(styles="./s.xml", footnotes="../n.xml", aFChunk="/chunk.dat"),
            "text\\s.xml": f"<w:styles {SPACES}>{styles}</w:styles>",
            "n.xml": f"<w:footnotes {SPACES}>{notes}</w:footnotes>",
            "chunk.dat": chunk,
        }
    )


def test_word_parts_are_found_by_their_relationships(read):
    styles = '<w:style w:styleId="T"><w:name w:val="Title"/></w:style>'
    document = read("a.docx", word(paragraph("Rivers", "T"), styles, f"<w:footnote>{paragraph('Note')}</w:footnote>"))
    assert (document.title, document.text) == ("Rivers", "Rivers\n\nNote")


CHUNK = paragraph("Before") + '<w:altChunk r:id="aFChunk"/>' + paragraph("After")
SAVED_PAGE = (
    b'Content-Type: multipart/related; boundary="b"\n\n--b\nContent-Type: text/html; charset=windows-1252\n'
    b"Content-Transfer-Encoding: quoted-printable\n\n<p>A ca=\nf=E9</p>\n--b--\n"
)


@pytest.mark.parametrize(
    ("chunk_type", "chunk"),
    [
        ("text/html", "<title>No</title><p>A <b>café</b><p hidden>No"),
        ("application/xhtml+xml", "<p>A <![CDATA[café]]></p>"),
        ("text/plain", "A café\r\n".encode("utf-16")),
        ("message/rfc822", SAVED_PAGE),
        ("application/vnd.openxmlformats-officedocument.wordprocessingml.document", word_xml(paragraph("A café"))),
    ],
)
def test_an_embedded_part_is_read_in_its_place(read, chunk_type, chunk):
    assert read("a.docx", word(CHUNK, chunk=chunk, chunk_type=chunk_type)).text == "Before\n\nA café\n\nAfter"


def test_embedded_parts_that_cannot_be_read_are_named(read):
    with pytest.warns(UserWarning, match=r"chunk\.dat: is embedded as application/rtf"):
        assert read("a.docx", word(CHUNK, chunk=r"{\rtf1 a}", chunk_type="application/rtf")).text == "Before\n\nAfter"
    with pytest.raises(InputError, match=r"chunk\.dat, unpacked: over the limit"):
        read("a.docx", word(CHUNK + " " * 5000, chunk=word_xml(" " * 5000)), max_file_bytes=10_000)
    nested = word_xml("")
    for _ in range(10):
        nested = word(CHUNK, chunk=nested)
    with pytest.raises(InputError, match="embedded too deeply"):
        read("a.docx", nested)


BOX = f"<w:txbxContent>{paragraph('Answer')}</w:txbxContent>"
MARK = '<w:footnoteReference w:id="1"/>'


@pytest.mark.parametrize(
    ("body", "hiding"),
    [
        (paragraph("Answer", run=HIDDEN), "<w:vanish/>"),
        (paragraph("Answer", "Key"), "Key"),
        (paragraph("Answer", run='<w:rPr><w:rStyle w:val="Hidden"/></w:rPr>'), "Hidden"),
        (f"<w:tbl><w:tr><w:trPr><w:hidden/></w:trPr><w:tc>{paragraph('Answer')}</w:tc></w:tr></w:tbl>", "<w:hidden/>"),
        (paragraph("", run=f"{HIDDEN}<w:pict>{BOX}</w:pict>"), HIDDEN),
        (paragraph("", run=f'<wp:anchor><wp:docPr hidden="1"/>{BOX}</wp:anchor>'), ' hidden="1"'),
        (paragraph("", run=f'<v:shape style="top:0;visibility:hidden">{BOX}</v:shape>'), "visibility:hidden"),
        (paragraph("", run=HIDDEN + MARK), HIDDEN),
    ],
)
def test_what_is_hidden_in_word_is_not_read(read, body, hiding):
    styles = (
        f'<w:style w:styleId="Hidden">{HIDDEN}</w:style><w:style w:styleId="Key"><w:basedOn w:val="Hidden"/></w:style>'
    )
    notes = f'<w:footnote w:id="1">{paragraph("Answer")}</w:footnote>' * (MARK in body)
    assert read("a.docx", word(paragraph("Question") + body, styles, notes)).text == "Question"
    shown = paragraph("Question") + body.replace(hiding, "")
    assert read("a.docx", word(shown, styles, notes)).text == "Question\n\nAnswer"


@pytest.mark.parametrize("run", ['<w:vanish w:val="0"/>', '<w:rStyle w:val="H"/>'])
def test_a_run_can_undo_the_hiding_of_its_paragraph(read, run):
    styles = f'<w:style w:styleId="H">{HIDDEN}</w:style>'
    assert read("a.docx", word(paragraph("Shown", "H", f"<w:rPr>{run}</w:rPr>"), styles)).text == "Shown"


def test_a_presentation_is_found_by_its_relationships_and_is_no_word_file(read):
    parts = members(presentation([(slide_shape("title", "Rivers"), slide_shape("body", "Note"))]))
    moved = {name.replace("ppt/", "deck/").upper(): content for name, content in parts.items()}
    data = archive(moved | {"_rels/.rels": related(officeDocument="deck/presentation.xml")})
    assert read("a.pptx", data).text == "Rivers\n\nNote"
    with pytest.raises(InputError, match="not a Word file"):
        read("a.docx", data)


def test_hidden_slides_and_shapes_are_not_read(read):
    answer = slide_shape("body", "Answer")
    hidden = answer.replace("<p:nvSpPr>", '<p:nvSpPr><p:cNvPr hidden="1"/>')
    group = f'<p:grpSp><p:nvGrpSpPr><p:cNvPr hidden="true"/></p:nvGrpSpPr>{answer}</p:grpSp>'
    frame = '<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr hidden="1"/></p:nvGraphicFramePr>'
    diagram = f'{frame}<a:relIds r:dm="diagramData"/></p:graphicFrame>'
    slides = [(slide_shape("title", "Answers"), answer), (slide_shape("title", "Quiz") + hidden + group + diagram, "")]
    parts = members(presentation(slides))
    parts["ppt/slides/slide2.xml"] = parts["ppt/slides/slide2.xml"].replace("<p:sld ", '<p:sld show="0" ')
    parts["ppt/slides/_rels/slide1.xml.rels"] = related(diagramData="../notesSlides/notes2.xml")
    document = read("a.pptx", archive(parts))
    assert (document.title, document.text, document.layout.landmark_at(0).page) == ("Quiz", "Quiz", 2)


def test_an_e_book_with_fallbacks_and_names_in_another_case(read):
    parts = members(epub(["<p>One</p>", "<p>Two</p>"]))
    items = (
        '<item id="a" href="a.png" media-type="image/png" fallback="b"/>'
        '<item id="b" href="b.xml" media-type="application/docbook+xml" fallback="c0"/>'
        '<item id="loop" href="c.png" media-type="image/png" fallback="loop"/></manifest>'
    )
    package = parts["book/package.opf"].replace("</manifest>", items)
    parts["book/package.opf"] = package.replace('idref="c0"/>', 'idref="a"/><itemref idref="loop"/>')
    other_format = '<rootfiles><rootfile full-path="a.pdf" media-type="application/pdf"/>'
    parts["META-INF/container.xml"] = parts["META-INF/container.xml"].replace("<rootfiles>", other_format)
    assert read("a.epub", archive({name.swapcase(): content for name, content in parts.items()})).text == "One\n\nTwo"


def test_cdata_is_text(read):
    chapter = "<script><![CDATA[a</script>b]]></script><!-- <![CDATA[ --><p>If <![CDATA[a <b> c &amp; d]]> holds</p>"
    assert read("a.epub", epub([chapter])).text == "If a <b> c &amp; d holds"


def test_cdata_is_text_in_office_files(read):
    assert read("a.docx", word_xml(paragraph("<![CDATA[a <b>]]> c"))).text == "a <b> c"
    assert read("a.pptx", presentation([(slide_shape("body", "a <![CDATA[<b>]]> c"), "")])).text == "a <b> c"
