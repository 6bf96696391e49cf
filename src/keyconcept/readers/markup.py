"""The blocks of an HTML text, for web pages, mail and the chapters of an e-book.

The parser's events are handled as they come, since a tree takes twenty times the memory of its text.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from lxml import etree

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import page_markers
from keyconcept.readers.blocks import LINE_BREAK, Block, Role, Run, restyled
from keyconcept.readers.scanning import INLINE_MATHS, Closers
from keyconcept.records import Range

Attributes = Mapping[str, str]

HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
BLOCK_TAGS = frozenset(
    "p div li dt dd td th tr h1 h2 h3 h4 h5 h6 pre blockquote section article aside header footer main figure"
    " figcaption caption table ul ol dl hr address details summary hgroup form fieldset legend center".split()
)
_UNSEEN = frozenset(
    "head script style template noscript svg iframe object canvas video audio nav select textarea dialog rt rp"
    " annotation annotation-xml".split()
)
_BOLD, _ITALIC = frozenset({"b", "strong", "dfn"}), frozenset({"i", "em"})
_CODE = frozenset({"pre", "code", "kbd", "samp", "tt", "math", "mjx-container"})
_ROLES = {"li": Role.LIST_ITEM, "dt": Role.TERM, "dd": Role.DESCRIPTION}
# ARIA and EPUB roles.
_NOT_PROSE_ROLES = frozenset(
    "navigation banner contentinfo complementary search menu menubar dialog alertdialog toc landmarks"
    " noteref backlink bibliography index loi lot titlepage halftitlepage copyright-page imprint colophon".split()
)
_HIDDEN = lazy_regex(r"(?i)display\s*+:\s*+none|visibility\s*+:\s*+hidden")
_BOLD_STYLE = lazy_regex(r"(?i)font-weight\s*+:\s*+(?:(?P<on>bold|[6-9]00)|normal|[1-5]00)")
_ITALIC_STYLE = lazy_regex(r"(?i)font-style\s*+:\s*+italic")
# `aria-hidden` text is on the screen. It is left out only if it names an icon, or draws a formula a second time.
_DECORATION = lazy_regex(r"(?i)icon|material-symbols|anchor|katex-html")
_MATHS_CLASSES = frozenset({"math", "katex", "MathJax", "arithmatex"})
_MATHS = lazy_regex(rf"(?P<opener>\\[(\[]|\$\$|\\begin\{{(?P<environment>[a-z]{{1,20}}+\*?)\}})|{INLINE_MATHS}")
_MATHS_CLOSERS = {"\\(": "\\)", "\\[": "\\]", "$$": "$$"}
_EMPTY_ELEMENT = lazy_regex(r"<(title|script|style|textarea|iframe|a|b|i|em|span|code)\b([^<>]{0,1000}+(?<=/))>")
_RUBY = lazy_regex(r"(?is)<ruby\b(?:[^<]++|<(?!/?ruby\b))*+</ruby>")
# The reading above a word, whose end tags may be left out, and the line ends by which its source is laid out.
_RUBY_READING = lazy_regex(
    r"(?i)<(?:rtc?|rp)\b(?:[^<]++|<(?!/?(?:r[tpb]|rtc|ruby)\b))*+|</(?:rtc?|rp)>|(?<!\s)[ \t]*+[\r\n]\s*+"
)
_END_OF_PAGE = lazy_regex(r"(?i)</(?:html|body)\s*+>")
_WORD_END = lazy_regex(r"\p{Ll}{4}")
# What the parser allows in a tree. Each closing tag is looked for among all that are open.
_DEEPEST = 2048
# A longer label asks a question or names a section.
_LONGEST_BUTTON = 25


def prepared(text: str) -> bytes:
    """The parser would lose what follows XHTML's `<title/>` or an early `</html>`, though browsers show it.

    It also lacks HTML's rules for where a ruby annotation ends, so those are taken out first.
    """
    text = _EMPTY_ELEMENT.sub(lambda tag: f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>", text)
    text = _RUBY.sub(lambda ruby: _RUBY_READING.sub("", ruby[0]), text)
    return _END_OF_PAGE.sub("", text).encode(errors="replace") + b"<p>"


class Listener:
    """Is told of each element and text of a page. Elements are numbered in the order in which they open."""

    def __init__(self, name: str) -> None:
        self._name, self._count, self._depth = name, 0, 0

    def read(self, page: bytes) -> None:
        target: Any = self
        etree.fromstring(page, etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True))

    def start(self, tag: str, attributes: Attributes) -> None:
        self._count, self._depth = self._count + 1, self._depth + 1
        if self._depth > _DEEPEST:
            raise InputError(f"{self._name}: too many tags are open. Save the page again from a browser")
        self.opened(self._count - 1, tag, attributes)

    def end(self, tag: str) -> None:
        self._depth -= 1
        self.closed(tag)

    def opened(self, number: int, tag: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def closed(self, tag: str) -> None:
        raise NotImplementedError

    def close(self) -> None:
        """The parser calls this at the end."""


class _Context(NamedTuple):
    """What the open elements make of the text inside them."""

    style: Run = Run("")
    level: int = 0
    role: Role | None = None
    is_read: bool = True
    is_button: bool = False
    is_raised: bool = False


@dataclass
class PrintedPage:
    """The one that is being read, which may go on from one of an e-book's files into the next."""

    number: int | None = None
    label: str | None = None

    def turn(self, label: str | None) -> None:
        if label and label != self.label:
            self.number, self.label = (self.number or 0) + 1, label


class BlockReader(Listener):
    """Hands on the blocks in the element numbered `content` (by default all), without those that `is_dropped`."""

    def __init__(
        self,
        name: str,
        on_block: Callable[[Block], None],
        content: int = 0,
        is_dropped: Callable[[int, str, Attributes], bool] | None = None,
        page: PrintedPage | None = None,
    ) -> None:
        super().__init__(name)
        self._on_block, self._content, self._is_dropped = on_block, content, is_dropped
        self._contexts = [_Context(is_read=not content)]
        self._block = Block()
        self._button_start = 0
        self._page, self._anchor = page or PrintedPage(), ""
        # For each open page marker or link within the book: its depth, its first run, and its attributes.
        self._marks: list[tuple[int, int, Attributes]] = []

    def opened(self, number: int, tag: str, attributes: Attributes) -> None:
        context = self._contexts[-1]
        if number == self._content:
            context = _Context()
        elif context.is_read:
            if _is_unseen(tag, attributes) or (self._is_dropped and self._is_dropped(number, tag, attributes)):
                context = _Context(is_read=False)
            else:
                context = _inside(context, tag, attributes)
        if tag in BLOCK_TAGS:
            self._end_block()
        self._contexts.append(context)
        runs = self._block.runs
        if context.is_read and attributes:
            self._note_place(tag, attributes)
        if tag == "br":
            self.data(LINE_BREAK)
        elif tag == "sup" and runs and _WORD_END.fullmatch(runs[-1].text[-4:]):
            self.data(" ")  # the mark of a note, unlike the 2 of m2
        elif tag == "button":
            self._button_start = len(runs)

    def closed(self, tag: str) -> None:
        if self._marks and self._marks[-1][0] == len(self._contexts):
            self._close_mark(*self._marks.pop()[1:])
        if tag in BLOCK_TAGS:
            self._end_block()
        elif tag == "button" and self._contexts[-1].is_read:
            self._drop_button_label()
        self._contexts.pop()

    def data(self, text: str) -> None:
        context, block = self._contexts[-1], self._block
        if context.is_read and (block.runs or not text.isspace()):
            block.runs.append(Run(text, *context.style[1:5], self._page.number, self._page.label))
            block.level, block.role = context.level, context.role

    def close(self) -> None:
        self._end_block()

    def _note_place(self, tag: str, attributes: Attributes) -> None:
        if page_markers.is_page_marker(attributes) or (tag == "a" and "#" in attributes.get("href", "")):
            self._marks.append((len(self._contexts), len(self._block.runs), dict(attributes)))
        elif tag == "a" and (label := page_markers.page_of_anchor(attributes)):
            self._page.turn(label)
        elif (tag == "section" or self._contexts[-1].level) and not self._anchor:
            self._anchor = attributes.get("id") or (attributes.get("name", "") if tag == "a" else "")

    def _close_mark(self, first_run: int, attributes: Attributes) -> None:
        words = "".join(run.text for run in self._block.runs[first_run:])
        if page_markers.is_page_marker(attributes):
            names = (attributes.get(name, "") for name in ("title", "aria-label"))
            self._page.turn(label := page_markers.page_label(*names, words, attributes.get("id", "")))
            if label and len(words) <= _LONGEST_BUTTON:
                del self._block.runs[first_run:]
        elif page_markers.is_note_mark(words, is_raised=self._contexts[-1].is_raised):
            is_after_blank = self._contexts[-1].is_raised and first_run and self._block.runs[first_run - 1].text == " "
            del self._block.runs[first_run - bool(is_after_blank) :]

    def _drop_button_label(self) -> None:
        """A button such as "Copy" is no text, unless it is a heading, or a word of a sentence that opens a note."""
        before, label = self._block.runs[: self._button_start][-1:], self._block.runs[self._button_start :]
        is_in_sentence = before and not before[0].code and before[0].text.endswith(" ") and before[0].text.strip()
        is_heading = self._block.level and not (before and before[0].text.strip())
        if not (is_in_sentence or is_heading) and len(Block(label).text) <= _LONGEST_BUTTON:
            del self._block.runs[self._button_start :]

    def _end_block(self) -> None:
        if self._contexts[-1].is_button and self._contexts[-1].is_read:
            self._drop_button_label()
        block, self._block, self._button_start = self._block, Block(), 0
        if block.runs:
            block.anchor, self._anchor = self._anchor, ""
            text = "".join(" " * len(run.text) if run.code else run.text for run in block.runs)
            if "\\" in text or "$" in text:
                block.runs = restyled(block.runs, _maths(text), code=True)
            self._on_block(block)


def _inside(context: _Context, tag: str, attributes: Attributes) -> _Context:
    style, css = context.style, attributes.get("style", "")
    if tag in _CODE or not _MATHS_CLASSES.isdisjoint(attributes.get("class", "").split()):
        style = style._replace(code=True)
    if weight := css and _BOLD_STYLE.search(css):
        style = style._replace(bold=bool(weight["on"]))
    elif tag in _BOLD:
        style = style._replace(bold=True)
    if tag in _ITALIC or (css and _ITALIC_STYLE.search(css)):
        style = style._replace(italic=True)
    if tag == "a" and "href" in attributes:
        style = style._replace(link=True)
    level, role = HEADING_LEVELS.get(tag, context.level), _ROLES.get(tag, context.role)
    return _Context(
        style, level, role, is_button=context.is_button or tag == "button", is_raised=context.is_raised or tag == "sup"
    )


def _is_unseen(tag: str, attributes: Attributes) -> bool:
    if tag in _UNSEEN or not attributes:
        return tag in _UNSEEN
    roles = f"{attributes.get('role', '')} {attributes.get('epub:type', '')}".replace("doc-", "").split()
    return (
        attributes.get("hidden", "until-found") != "until-found"
        or (attributes.get("aria-hidden") == "true" and bool(_DECORATION.search(attributes.get("class", ""))))
        or bool("style" in attributes and _HIDDEN.search(attributes["style"]))
        or not _NOT_PROSE_ROLES.isdisjoint(roles)
    )


def _maths(text: str) -> Iterator[Range]:
    """The TeX that MathJax or KaTeX would typeset in a browser."""
    closers, start = Closers(text), 0
    while found := _MATHS.search(text, start):
        start = found.end()
        closer = _MATHS_CLOSERS.get(found[0]) or f"\\end{{{found['environment']}}}"
        if end := closers.end_of(closer, start) if found["opener"] else start:
            yield found.start(), end
            start = end
