"""A body as lines, whether it is plain text or HTML, and those lines as paragraphs again."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import LINE_BREAK, Block, Role, Run, restyled
from keyconcept.readers.markup import Attributes, BlockReader, prepared

_ITEM = lazy_regex(r"(?:[-*•]|\d{1,3}[.)]) ")
_RULE = lazy_regex(r"[-_=*]{2,}+")
_DROPPED_CLASSES = lazy_regex(r"gmail_signature|gmail_attr|moz-signature|moz-email-headers|protonmail_signature")
_QUOTE_CLASSES = lazy_regex(r"gmail|protonmail_quote")
# Mail is wrapped at about 72 characters, so a line well short of that was ended on purpose.
_SHORT_LINE = 50


@dataclass(frozen=True, slots=True)
class Line:
    """Never blank. Its block ends with a line break or a space, by which it is joined to the next."""

    block: Block
    text: str
    opens_paragraph: bool
    is_quoted: bool = False
    # RFC 3676's "-- ", which, unlike any other rule, says for certain that a signature follows.
    opens_signature: bool = False

    def not_prose(self, length: int | None = None) -> "Line":
        """The line, or its first characters, stay in the text and yield no concept."""
        written = "".join(run.text for run in self.block.runs)
        end = len(written) if length is None else len(written) - len(written.lstrip()) + length
        return replace(self, block=replace(self.block, runs=restyled(self.block.runs, [(0, end)], code=True)))


def text_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    after_blank = True
    for written in text.splitlines():
        line = (written.lstrip("> \t") if written.startswith(">") else written).strip()
        item, is_quoted = _ITEM.match(line), written.startswith(">")
        words = line[item.end() if item else 0 :] + (LINE_BREAK if len(line) < _SHORT_LINE else " ")
        block = Block([Run(words)], role=Role.LIST_ITEM if item else None)
        if shown := block.text:
            opens = after_blank or bool(item) or is_quoted != lines[-1].is_quoted
            lines.append(Line(block, shown, opens, is_quoted, opens_signature=written.lstrip() == "-- "))
        after_blank = not shown
    return lines


def page_lines(text: str, name: str) -> list[Line]:
    reader = _PageReader(name)
    reader.read(prepared(text))
    return reader.lines


def blocks_of(lines: Iterable[Line]) -> Iterator[Block]:
    block = Block()
    for line in lines:
        if _RULE.fullmatch(line.text):
            yield block
            block = Block()
            continue
        if line.opens_paragraph or not block.runs:
            yield block
            block = replace(line.block, runs=[])
        block.runs += line.block.runs
    yield block


class _PageReader(BlockReader):
    def __init__(self, name: str) -> None:
        super().__init__(name, self._add, is_dropped=_is_dropped)
        self.lines: list[Line] = []
        # For each open `blockquote`, whether a mail program made it of an earlier message.
        self._quotes: list[bool] = []

    def opened(self, number: int, tag: str, attributes: Attributes) -> None:
        super().opened(number, tag, attributes)
        if tag == "blockquote":
            is_quote = attributes.get("type") == "cite" or _QUOTE_CLASSES.search(attributes.get("class", ""))
            self._quotes.append(bool(is_quote) or self._is_in_quote)

    def closed(self, tag: str) -> None:
        super().closed(tag)
        if tag == "blockquote":
            self._quotes.pop()

    @property
    def _is_in_quote(self) -> bool:
        return bool(self._quotes) and self._quotes[-1]

    def _add(self, block: Block) -> None:
        opens = True
        for runs in _split_at_breaks(block.runs):
            line = replace(block, runs=[*runs, Run(LINE_BREAK)])
            if text := line.text:
                self.lines.append(Line(line, text, opens, self._is_in_quote or text.startswith("> ")))
            opens = not text


def _is_dropped(number: int, tag: str, attributes: Attributes) -> bool:
    return bool(_DROPPED_CLASSES.search(attributes.get("class", "")))


def _split_at_breaks(runs: list[Run]) -> list[list[Run]]:
    lines: list[list[Run]] = [[]]
    for run in runs:
        if run.text == LINE_BREAK:
            lines.append([])
        else:
            lines[-1].append(run)
    return lines
