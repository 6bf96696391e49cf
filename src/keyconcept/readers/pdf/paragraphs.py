"""Join lines into paragraphs and headings, across columns and pages."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Block, Run
from keyconcept.readers.pdf.hyphens import LineJoiner
from keyconcept.readers.pdf.pages import Line, Page
from keyconcept.readers.pdf.typefaces import Typeface

_ENDS_SENTENCE = lazy_regex(r"[.!?:。！？][\"”’)\]]?\d{0,2}$")
_BULLET = lazy_regex(r"[•◦▪■●‣\uf0a7\uf0b7]|\[\d+\] ")
_CAPTION = lazy_regex(r"(?i)(?:fig\.|figure|table) \d")
_WORDY = lazy_regex(r"\p{L}{3}|\p{Han}")
_LONGEST_HEADING = 20
_TYPEWRITTEN_SHARE = 0.7
# Punctuation shares a word with what it encloses, but not its style.
_OPENING_MARKS, _CLOSING_MARKS = '(“‘"', '.,;:!?)”’" '
# A paragraph may be taken up again after this many footnotes, captions or cells.
_INTERRUPTIONS = 30


@dataclass
class _Paragraph:
    lines: list[tuple[Page, Line]] = field(default_factory=list)

    @property
    def last(self) -> Line:
        return self.lines[-1][1]


def paragraphs(pages: list[Page]) -> Iterator[Block]:
    sizes: Counter[float] = Counter()
    _unmark_typewriting(pages)
    for page in pages:
        for line in page.lines:
            sizes[line.size] += 0 if _is_code(line) else len(line.words)
    if not sizes:
        return
    body_size = sizes.most_common(1)[0][0]
    found = _resumed([part for page in pages for part in _page_paragraphs(page)])
    ranks = [_heading_size(paragraph, body_size) for paragraph in found]
    levels = {size: level for level, size in enumerate(sorted(set(ranks) - {0}, reverse=True), 1)}
    joiner = LineJoiner(word.text for page in pages for line in page.lines for word in line.words)
    for paragraph, rank in zip(found, ranks, strict=True):
        yield Block(list(_runs(paragraph, joiner)), levels.get(rank, 0))


def _unmark_typewriting(pages: list[Page]) -> None:
    """Monospaced type is code, unless the document is written in it."""
    is_monospaced = Counter(word.typeface.monospaced for page in pages for line in page.lines for word in line.words)
    if is_monospaced[True] > _TYPEWRITTEN_SHARE * is_monospaced.total():
        for line in (line for page in pages for line in page.lines):
            line.words = [word._replace(typeface=word.typeface._replace(monospaced=False)) for word in line.words]


def _page_paragraphs(page: Page) -> Iterator[_Paragraph]:
    steps = Counter(round((b.base - a.base) / a.size, 1) for a, b in pairwise(page.lines) if b.base > a.base)
    pitch = min(steps.most_common(1)[0][0], 2.5) if steps and steps.most_common(1)[0][1] > 1 else 1.5
    right_edges: defaultdict[int, float] = defaultdict(lambda: float("-inf"))
    for line in page.lines:
        right_edges[line.column] = max(right_edges[line.column], line.right)
    paragraph = _Paragraph()
    for line in page.lines:
        if paragraph.lines and not _goes_on(paragraph.last, line, max(pitch, 1.1), right_edges[paragraph.last.column]):
            yield paragraph
            paragraph = _Paragraph()
        paragraph.lines.append((page, line))
    if paragraph.lines:
        yield paragraph


def _goes_on(above: Line, line: Line, pitch: float, right_edge: float) -> bool:
    if not _same_size(above, line) or not 0 < line.base - above.base < above.size * (pitch + 0.25):
        return False
    if _BULLET.match(line.text) or above.is_prose != line.is_prose:
        return False
    if _is_code(above) != _is_code(line) and (above.text.endswith(":") or above.right < right_edge - 10 * above.size):
        return False
    if line.text[0].islower() or above.text.endswith(("-", ",")):
        return not (_is_bold(above) and not line.words[0].typeface.bold and above.right < right_edge - 10 * above.size)
    if _is_bold(above) or _is_bold(line):
        return _is_bold(above) and _is_bold(line) and not line.text[0].isdigit()
    room = right_edge - above.right - (line.words[0].right - line.left)
    if _ENDS_SENTENCE.search(above.text):
        return room < 2 * above.size and line.left - above.left < above.size / 2
    return room < 0.25 * (right_edge - above.left) or above.size > 14


def _resumed(parts: list[_Paragraph]) -> list[_Paragraph]:
    """A sentence that a column or page cuts off goes on in the next one, past any footnotes and figures."""
    whole: list[_Paragraph] = []
    for part in parts:
        page, line = part.lines[0]
        is_prose = not _CAPTION.match(line.text) and sum(map(str.isdigit, line.text)) < len(line.text) / 4
        reach = 1 if line.text[0].isupper() else _INTERRUPTIONS
        for earlier in reversed(whole[-reach:] if is_prose else []):
            if _is_cut_off(earlier, page, line):
                earlier.lines += part.lines
                break
        else:
            whole.append(part)
    return whole


def _is_cut_off(paragraph: _Paragraph, page: Page, line: Line) -> bool:
    last_page, last = paragraph.lines[-1]
    is_elsewhere = page.number == last_page.number + 1 or (page is last_page and line.column > last.column)
    is_full = last.right - last.left > 0.6 * (line.right - line.left) and len(last.words) > 3
    if not (is_elsewhere and _same_size(last, line)) or _ENDS_SENTENCE.search(last.text) or _BULLET.match(line.text):
        return False
    if _is_code(last) or _is_code(line):
        return False
    return last.text.endswith("-") or (is_full and not _is_bold(line) and not _is_bold(last))


def _same_size(one: Line, other: Line) -> bool:
    return abs(one.size - other.size) < 0.06 * one.size


def _is_bold(line: Line) -> bool:
    return all(word.typeface.bold for word in line.words)


def _is_code(line: Line) -> bool:
    return not line.is_prose or all(word.typeface.monospaced for word in line.words)


def _heading_size(paragraph: _Paragraph, body_size: float) -> float:
    """0 for a paragraph that is no heading."""
    text, size = " ".join(line.text for _, line in paragraph.lines), paragraph.last.size
    stands_out = size > 1.15 * body_size or (size >= 0.98 * body_size and all(_is_bold(x) for _, x in paragraph.lines))
    is_short = len(text.split()) <= _LONGEST_HEADING and not text.endswith((".", ","))
    return size if stands_out and is_short and paragraph.last.is_prose and _WORDY.search(text) else 0


def _runs(paragraph: _Paragraph, joiner: LineJoiner) -> Iterator[Run]:
    following = [*(line.words[0].text for _, line in paragraph.lines[1:]), ""]
    for (page, line), next_word in zip(paragraph.lines, following, strict=True):
        texts = [f"{word.text} " for word in line.words[:-1]] + [joiner.ending(line.words[-1].text, next_word)]
        plain = Run("", code=not line.is_prose, page=page.number, page_label=page.label)
        for typeface, words in groupby(zip(line.words, texts, strict=True), lambda pair: pair[0].typeface):
            yield from _styled("".join(text for _, text in words), typeface, plain)


def _styled(text: str, typeface: Typeface, plain: Run) -> Iterator[Run]:
    start, end = len(text) - len(text.lstrip(_OPENING_MARKS)), len(text.rstrip(_CLOSING_MARKS))
    if "(" in text[start:end]:  # as in `print("a")`
        end = max(end, text.rfind(")") + 1)
    if not any(typeface) or start >= end:
        yield plain._replace(text=text)
        return
    is_code = plain.code or typeface.monospaced
    yield plain._replace(text=text[:start])
    yield plain._replace(text=text[start:end], bold=typeface.bold, italic=typeface.italic, code=is_code)
    yield plain._replace(text=text[end:])
