"""Make PDFs, Word files and e-books for the tests."""

import io
import zipfile

from reportlab.pdfgen.canvas import Canvas

FILLER = "the river carries sand down to the plain and on"


def pdf(pages, *, title=None, width=600, labels=(), **options):
    """Each page is a list of (x, y from the top, text) and then perhaps a size and a font, drawn in that order."""
    data = io.BytesIO()
    canvas = Canvas(data, pagesize=(width, 800), **options)
    for index, label in enumerate(labels):
        canvas.addPageLabel(index, prefix=label)
    canvas.setTitle(title or "untitled")
    for page in pages:
        for x, y, text, *style in page:
            size, font = [*style, *(10, "Helvetica")[len(style) :]]
            canvas.setFont(font, size)
            canvas.drawString(x, 800 - y, text)
        canvas.showPage()
    canvas.save()
    return data.getvalue()


def column(lines, x=50, top=100):
    return [(x, top + 12 * row, line) for row, line in enumerate(lines)]


def archive(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in members.items():
            file.writestr(name, content)
    return data.getvalue()


def word_xml(body):
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    return archive({"word/document.xml": f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'})


def epub(chapters, **members):
    """The manifest lists the chapters backwards, so that only the spine gives their order."""
    items = [
        f'<item id="c{n}" href="text/c%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in range(len(chapters))
    ]
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    package = (
        '<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<dc:title>Rivers</dc:title></metadata><manifest>{''.join(items[::-1])}</manifest><spine>{spine}</spine></package>"
    )
    pages = {
        f"book/text/c {n}.xhtml": f'<?xml version="1.0"?><html><head><title/></head><body>{chapter}</body></html>'
        for n, chapter in enumerate(chapters)
    }
    container = '<container><rootfiles><rootfile full-path="book/package.opf"/></rootfiles></container>'
    return archive({"META-INF/container.xml": container, "book/package.opf": package} | pages | members)


def marked(document, kind):
    """The texts of one kind of range in the layout."""
    return [document.text[start:end] for start, end in getattr(document.layout, kind)]


def slide_shape(kind, *paragraphs):
    """A placeholder. A paragraph is its text, or the XML of its runs."""
    runs = (text if text.startswith("<") else f"<a:r><a:t>{text}</a:t></a:r>" for text in paragraphs)
    body = "".join(f"<a:p>{each}</a:p>" for each in runs)
    return f'<p:sp><p:nvSpPr><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr><p:txBody>{body}</p:txBody></p:sp>'


def presentation(slides, first_number=1):
    """Each slide is its shapes and those of its notes. The files are numbered backwards, as after moving slides."""
    base = "http://schemas.openxmlformats.org"
    office = f"{base}/officeDocument/2006/relationships"
    spaces = f'xmlns:p="{base}/presentationml/2006/main" xmlns:a="{base}/drawingml/2006/main" xmlns:r="{office}"'

    def related(*parts):
        each = (f'<Relationship Id="{key}" Type="{office}/{kind}" Target="{target}"/>' for key, kind, target in parts)
        return f'<Relationships xmlns="{base}/package/2006/relationships">{"".join(each)}</Relationships>'

    numbers = range(len(slides), 0, -1)
    order = "".join(f'<p:sldId id="{255 + n}" r:id="r{n}"/>' for n in numbers)
    opening = f'<p:presentation {spaces} firstSlideNum="{first_number}">'
    members = {
        "ppt/presentation.xml": f"{opening}<p:sldIdLst>{order}</p:sldIdLst></p:presentation>",
        "ppt/_rels/presentation.xml.rels": related(*((f"r{n}", "slide", f"slides/slide{n}.xml") for n in numbers)),
    }
    for n, (shapes, notes) in zip(numbers, slides, strict=True):
        members[f"ppt/slides/slide{n}.xml"] = f"<p:sld {spaces}>{shapes}</p:sld>"
        members[f"ppt/slides/_rels/slide{n}.xml.rels"] = related(("n", "notesSlide", f"../notesSlides/notes{n}.xml"))
        members[f"ppt/notesSlides/notes{n}.xml"] = f"<p:notes {spaces}>{notes}</p:notes>"
    return archive(members)


def prose(document):
    """On one line, without what is skipped or markup."""
    characters = list(document.text)
    for start, end in document.layout.skipped + document.layout.markup:
        characters[start:end] = " " * (end - start)
    return " ".join("".join(characters).split())
