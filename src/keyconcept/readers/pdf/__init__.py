"""PDF: words with their places, put in reading order, cleared of running heads, and joined into paragraphs."""

import warnings
from itertools import chain, islice

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Assembler, Block
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.pdf.columns import in_reading_order
from keyconcept.readers.pdf.contents import with_contents_marked
from keyconcept.readers.pdf.margins import without_running_heads
from keyconcept.readers.pdf.overlays import without_overlays
from keyconcept.readers.pdf.pages import Page, opened_pdf
from keyconcept.readers.pdf.paragraphs import paragraphs

# What programs put there when the author gave no title.
_NO_TITLE = lazy_regex(
    r"(?i)^(?:untitled|unknown|no title|\(anonymous\)|microsoft \w++ - |document\d*+$|powerpoint presentation$)"
    r"|\.(?:pdf|dvi|e?ps|tex|docx?|rtf|od[tps]|pptx?|key|xlsx?|txt|md|html?|xml|indd|qx[dp]|fm|pages|wpd|tmp)$"
    r"|^[^\s_]*+_\S*+$|\\"
)
_BLOCKS_BEFORE_TITLE = 8
_SCAN_CHARS = 30


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    with opened_pdf(data, name, options) as pdf:
        pages, stated = list(map(in_reading_order, pdf.pages())), pdf.title()
    _check_for_scans(pages, name)
    blocks = (
        block
        for block in paragraphs(with_contents_marked(without_running_heads(without_overlays(pages))))
        if block.text
    )
    first = list(islice(blocks, _BLOCKS_BEFORE_TITLE))
    title = _largest_heading(first) if _NO_TITLE.search(stated) or not stated else stated
    return Assembler(name, options).extend(chain(first, blocks)).entry(title)


def _check_for_scans(pages: list[Page], name: str) -> None:
    wordless = [page for page in pages if sum(len(line.text) for line in page.lines) < _SCAN_CHARS]
    scans = [page.number for page in wordless if page.has_picture]
    if len(wordless) == len(pages) and (scans or not any(page.lines for page in pages)):
        cause = "is a scanned PDF: it holds pictures of pages" if scans else "is a blank or scanned PDF: it has no text"
        raise InputError(f"{name}: {cause}. Run it through OCR first, for example with ocrmypdf")
    if len(scans) > len(pages) / 5:
        warnings.warn(f"{name}: {len(scans)} pages seem scanned and give no text, first page {scans[0]}", stacklevel=1)


def _largest_heading(blocks: list[Block]) -> str:
    first_page = [block for block in blocks if block.level and block.runs[0].page == blocks[0].runs[0].page]
    return min(first_page, key=lambda block: block.level).text if first_page else ""
