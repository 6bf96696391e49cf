"""Org files, as Org mode would export them.

orgparse finds only the outline, and leaves blocks, lists and inline marks in the text, so they are parsed here.
"""

from collections.abc import Iterator

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import LINE_BREAK, Assembler, Block, Role, Run
from keyconcept.readers.includes import IncludedLines, Includes
from keyconcept.readers.org.inline import runs_of
from keyconcept.readers.org.outline import Outline
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import source_text
from keyconcept.readers.scanning import without_tex_comments

INCLUDE_MARK = regex.compile(rb"(?i)#\+include:")
_KEYWORD = lazy_regex(r"#\+(?P<name>[\w-]++)(?:\[[^\]]*+\])?:\s*+(?P<value>.*+)")
_INCLUDE = lazy_regex(r'(?:"(?P<file>[^"]++)"|(?P<file>\S++))\s*+(?P<options>.*+)')
_LINE_RANGE = lazy_regex(r':lines "([0-9]{0,9})-([0-9]{0,9})"')
_BLOCK = lazy_regex(r"(?i)#\+begin_(?P<name>\S++)(?P<options>.*+)|\\begin\{(?P<environment>[\w*]++)\}.*+")
_DRAWER = lazy_regex(r":[\w-]++:")
# A comment, a rule, a table's rule, the end of a block or drawer, or a line of dates.
_NO_TEXT = lazy_regex(
    r"#(?:\s.*+)?|-{5,}+|[|+]-[-+|]*+|(?i:#\+end.*+|#\+begin:.*+)|(?:SCHEDULED|DEADLINE|CLOSED|CLOCK):.*+|%%\(.*+"
    r"|- State \".*+"
)
_ITEM = lazy_regex(r"(?:[-+*]|\d{1,4}+[.)])(?:\s++|$)(?:\[@\w++\]\s*+)?(?:\[[ Xx-]\]\s*+)?")
_TERM_END = lazy_regex(r"\s::(?:\s++|$)")
_FOOTNOTE = lazy_regex(r"\[fn:[\w-]++\]\s*+")
_FIXED_WIDTH = lazy_regex(r":(?:\s|$)")
_NOT_EXPORTED = lazy_regex(r":exports\s++(?:none|results)")
_CODE_BLOCKS = frozenset({"src", "example"})
_UNSEEN_BLOCKS = frozenset({"comment", "export", "html", "latex", "query"})
_UNSEEN_DRAWERS = frozenset({":properties:", ":logbook:"})
# Each kind of opener that is never closed costs one search of its section.
_MOST_UNCLOSED = 10


def parse(data: bytes, name: str, options: ReadOptions, includes: Includes) -> Parsed:
    text = source_text(data, name, options)
    parser = _Parser(IncludedLines(text, includes), Outline(text))
    assembler = Assembler(name, options).extend(parser.blocks())
    return assembler.entry(Block(runs_of(" ".join(parser.title_lines), [])).text or assembler.opening_heading)


class _Parser:
    def __init__(self, lines: IncludedLines, outline: Outline) -> None:
        self._lines, self._outline = lines, outline
        self.title_lines: list[str] = []
        # Each open list item: what is indented further than this belongs to it.
        self._roles: list[tuple[int, Role]] = []
        # Closing lines that the current section is known to lack.
        self._missing_closers: set[str] = set()

    def blocks(self) -> Iterator[Block]:
        while (line := self._lines.pop()) is not None:
            if headline := self._outline.headline(line):
                self._roles, self._missing_closers = [], set()
                if not self._outline.is_excluded:
                    yield Block(runs_of(headline.title, []), headline.level)
            elif line.strip() and not self._outline.is_excluded:
                indent = len(line) - len(line.lstrip())
                while self._roles and indent <= self._roles[-1][0]:
                    self._roles.pop()
                yield from self._element(indent, line.strip())

    def _element(self, indent: int, line: str) -> Iterator[Block]:
        if _NO_TEXT.fullmatch(line):
            return
        if block := _BLOCK.fullmatch(line):
            yield from self._block(block)
        elif keyword := _KEYWORD.fullmatch(line):
            yield from self._keyword(keyword["name"].lower(), keyword["value"])
        elif _DRAWER.fullmatch(line):
            if line.lower() in _UNSEEN_DRAWERS:
                self._until(":end:")
        elif _FIXED_WIDTH.match(line):
            yield Block([Run(line[1:], code=True)])
        elif line.startswith("|"):
            yield from (Block(runs_of(cell, [])) for cell in line.split("|"))
        elif item := _ITEM.match(line):
            yield from self._item(indent, line[item.end() :])
        else:
            label = _FOOTNOTE.match(line)
            yield from self._paragraph(line[label.end() :] if label else line)

    def _block(self, opening: regex.Match[str]) -> Iterator[Block]:
        """The blocks that hold prose, such as quotations, need no care: only their delimiters are left out."""
        name = (opening["name"] or "").lower()
        if opening["environment"]:
            closer = f"\\end{{{opening['environment']}}}"
            lines = [] if closer in opening[0] else self._until(closer.lower())
            yield Block([Run(" ".join(map(without_tex_comments, [opening[0], *lines])), code=True)])
        elif name in _CODE_BLOCKS or name in _UNSEEN_BLOCKS:
            lines = self._until(f"#+end_{name}")
            if name in _CODE_BLOCKS and not _NOT_EXPORTED.search(opening["options"]):
                yield Block([Run(" ".join(lines), code=True)])

    def _keyword(self, name: str, value: str) -> Iterator[Block]:
        if name == "title":
            self.title_lines.append(value)
        elif name in ("caption", "subtitle"):
            yield Block(runs_of(value, []))
        elif name == "include" and (include := _INCLUDE.fullmatch(value)):
            self._include(include["file"], include["options"])

    def _include(self, target: str, options: str) -> None:
        """A listing, as in `"plot.py" src python`, is code, and is not fetched."""
        if options and not options.startswith(":"):
            return
        line_range = _LINE_RANGE.search(options)
        file, _, heading = target.partition("::")
        if found := self._lines.fetch(file, is_whole=not (line_range or heading)):
            lines = self._outline.subtree(found[0].splitlines(), heading) if heading else found[0].splitlines()
            if line_range:  # the last line that it names is left out
                lines = lines[int(line_range[1] or 1) - 1 : int(line_range[2]) - 1 if line_range[2] else None]
            self._lines.insert(lines, found[1])

    def _item(self, indent: int, text: str) -> Iterator[Block]:
        if term_end := _TERM_END.search(text):
            yield Block(runs_of(text[: term_end.start()], []), role=Role.TERM)
        self._roles.append((indent, Role.DESCRIPTION if term_end else Role.LIST_ITEM))
        yield from self._paragraph(text[term_end.end() :] if term_end else text)

    def _paragraph(self, first: str) -> Iterator[Block]:
        lines = [first]
        while (line := self._lines.peek()) and self._goes_on(line):
            lines.append(line.strip())
            self._lines.pop()
        notes: list[str] = []
        text = " ".join(line[:-2] + LINE_BREAK if line.endswith("\\\\") else line for line in lines)
        yield Block(runs_of(text, notes), role=self._roles[-1][1] if self._roles else None)
        yield from (Block(runs_of(note, [])) for note in notes)

    def _goes_on(self, line: str) -> bool:
        """Whether the line belongs to the paragraph above it."""
        body = line.strip()
        leaves_item = self._roles and len(line) - len(line.lstrip()) <= self._roles[-1][0]
        is_whole_element = any(mark.fullmatch(body) for mark in (_NO_TEXT, _BLOCK, _KEYWORD, _DRAWER))
        opens_element = _ITEM.match(body) or _FIXED_WIDTH.match(body) or _FOOTNOTE.match(line) or body.startswith("|")
        return bool(body) and not (leaves_item or is_whole_element or opens_element or Outline.is_headline(line))

    def _until(self, closer: str) -> list[str]:
        """The lines before the closer. If the section has none, nothing was opened, and no line is taken."""
        lines: list[str] = []
        while closer not in self._missing_closers and len(self._missing_closers) < _MOST_UNCLOSED:
            if (line := self._lines.peek()) is None or Outline.is_headline(line):
                self._missing_closers.add(closer)
                break
            self._lines.pop()
            if line.strip().lower().endswith(closer):
                return lines
            lines.append(line)
        for line in reversed(lines):
            self._lines.put_back(line)
        return []
