"""AsciiDoc, in Asciidoctor's syntax and with the older underlined headings."""

from collections.abc import Iterator
from html import unescape
from typing import IO

import regex

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.asciidoc.inline import Asides, runs_of
from keyconcept.readers.asciidoc.preprocessor import Preprocessor
from keyconcept.readers.blocks import LINE_BREAK, Assembler, Block, Role, Run
from keyconcept.readers.includes import PGP_ARMOUR, IncludedLines, Includes
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import source_text
from keyconcept.readers.scanning import without_tex_comments

INCLUDE_MARK = regex.compile(rb"include::")
_HEADING = lazy_regex(r"(?P<marks>={1,6}+|\#{1,6}+)[ \t]++(?P<title>.++)")
_UNDERLINE_LEVELS = {mark: level for level, mark in enumerate("=-~^+", 1)}
_DELIMITER = lazy_regex(r"([-.+/=*_])\1{3,}+|--|```[\w+-]*+|[|,:!]={3,}+")
_BLOCK_ATTRIBUTES = lazy_regex(r"\[(?:\[[^\[\]]*+\]|(?P<style>[\w-]*+)[^\[\]]*+)\]")
# A block macro such as `image::a.png[]`, a rule, or a page break.
_NO_TEXT = lazy_regex(r"[a-z][\w-]*+::[^\s\[][^\[]*+\[.*+(?<=\])|[a-z]++::\[.*+(?<=\])|'{3,}+|<<<|---|\*\*\*")
_BLOCK_TITLE = lazy_regex(r"\.(?=[^\s.])")
_ITEM = lazy_regex(r"[ \t]*+(?:-|\*{1,5}+|\.{1,5}+|\d{1,4}+\.|<(?:\d++|\.)>)[ \t]++(?:\[[ x*]\] )?")
_TERM_END = lazy_regex(r"(?<=[^\s:])(?::{2,4}+|;;)(?:[ \t]++|$)")
_ADMONITION = lazy_regex(r"(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION): ")
# The bar before a cell, with any span, alignment and style.
_CELL = lazy_regex(r"(?:(?<!\S)[\d.+*<>^]{0,8}+[adehlmsv]?)?(?<!\\)\|")
_CODE_STYLES = frozenset({"source", "listing", "literal", "stem", "latexmath", "asciimath", "verse"})
_UNSEEN_STYLES = frozenset({"comment", "pass"})
_LONGEST_TERM = 200


def parse(data: bytes, name: str, options: ReadOptions, includes: Includes) -> Parsed:
    if PGP_ARMOUR.match(data):
        raise InputError(f"{name}: this is a PGP key, signature or message, and not AsciiDoc")
    lines = Preprocessor(IncludedLines(source_text(data, name, options), includes))
    assembler = Assembler(name, options).extend(_Parser(lines).blocks())
    return assembler.entry(assembler.opening_heading)


def holds_documents(file: IO[bytes], name: str, options: ReadOptions) -> bool:
    return not PGP_ARMOUR.match(file.read(2000))


class _Parser:
    def __init__(self, lines: Preprocessor) -> None:
        self._asides = Asides()
        self._lines = lines
        # What `[source]` or the like says of the next block.
        self._style = ""
        # The role of the last item, and whether the next paragraph still belongs to it.
        self._role: Role | None = None
        self._is_attached = False
        self._in_table = False
        self._has_blocks = False

    def blocks(self) -> Iterator[Block]:
        while (line := self._lines.pop()) is not None:
            if attributes := _BLOCK_ATTRIBUTES.fullmatch(line):
                self._style = attributes["style"] or self._style
            elif line == "+":
                self._is_attached = True
            elif _BLOCK_TITLE.match(line) and not self._in_table:
                yield from self._paragraph([line[1:]], None)
            elif line and not _NO_TEXT.fullmatch(line):
                yield from self._block(line)
                self._style, self._has_blocks = "", True

    def _block(self, line: str) -> Iterator[Block]:
        if _DELIMITER.fullmatch(line):
            yield from self._delimited(line)
        elif self._in_table:
            text = " ".join(self._with_following(line))
            yield from (block for cell in _CELL.split(text) for block in self._paragraph([cell], None))
        elif heading := self._heading(line):
            yield heading
        elif self._is_styled_as_code():
            yield from self._code(self._with_following(line))
        elif item := _ITEM.match(line):
            self._role = Role.LIST_ITEM
            yield from self._paragraph(self._with_following(line[item.end() :], is_item=True), self._role)
        elif term_end := _term_end(line):
            yield from self._paragraph([line[: term_end.start()]], Role.TERM)
            self._role, self._is_attached = Role.DESCRIPTION, True
            if description := line[term_end.end() :]:
                yield from self._paragraph(self._with_following(description, is_item=True), self._role)
        elif line[0].isspace() and not self._is_attached:
            yield from self._code(self._with_following(line))
        else:
            label = _ADMONITION.match(line)
            lines = self._with_following(line[label.end() :] if label else line, is_item=self._is_attached)
            yield from self._paragraph(lines, self._role if self._is_attached else None)

    def _heading(self, line: str) -> Block | None:
        underline = self._lines.peek_raw()
        if heading := _HEADING.fullmatch(line):
            title, level = heading["title"].rstrip("= "), len(heading["marks"])
        elif _is_underline(underline, line):
            title, level = line, _UNDERLINE_LEVELS[underline[0]]
            self._lines.pop()
        else:
            return None
        if level == 1 and not self._has_blocks:
            self._lines.skip_author_lines()
        self._is_attached = False
        return Block(runs_of(self._lines.substituted(title), self._asides), level)

    def _delimited(self, delimiter: str) -> Iterator[Block]:
        """The blocks that hold prose need no care: only their delimiters are left out."""
        if delimiter[0] in "|,:!":
            self._in_table = self._in_table != (delimiter[0] != "!")
        elif delimiter[0] in "/+":
            self._lines.verbatim_until(delimiter)
        elif delimiter.startswith(("----", "....", "```")) or (delimiter == "--" and self._is_styled_as_code()):
            yield from self._code(self._lines.verbatim_until("```" if delimiter[0] == "`" else delimiter))
        self._is_attached = False

    def _is_styled_as_code(self) -> bool:
        return self._style in _CODE_STYLES or self._style in _UNSEEN_STYLES

    def _code(self, lines: list[str]) -> Iterator[Block]:
        if self._style == "latexmath":
            lines = [without_tex_comments(line) for line in lines]
        if self._style not in _UNSEEN_STYLES:
            yield Block([Run(" ".join(lines), code=True)])

    def _with_following(self, first: str, *, is_item: bool = False) -> list[str]:
        lines = [first]
        while line := self._lines.pop():
            is_next_item = is_item and (_ITEM.match(line) or _term_end(line))
            if is_next_item or line == "+" or _DELIMITER.fullmatch(line) or _BLOCK_ATTRIBUTES.fullmatch(line):
                self._lines.put_back(line)
                break
            lines.append(line)
        return lines

    def _paragraph(self, lines: list[str], role: Role | None) -> Iterator[Block]:
        text = " ".join(line[:-2] + LINE_BREAK if line.endswith(" +") else line for line in lines)
        runs = runs_of(self._lines.substituted(text), self._asides)
        notes, self._asides.notes = self._asides.notes, []
        yield Block([run if run.code else run._replace(text=unescape(run.text)) for run in runs], role=role)
        yield from (Block(runs_of(note, Asides())) for note in notes)
        self._is_attached = False


def _term_end(line: str) -> regex.Match[str] | None:
    found = _TERM_END.search(line)
    return found if found and found.start() <= _LONGEST_TERM and line.count("`", 0, found.start()) % 2 == 0 else None


def _is_underline(line: str, title: str) -> bool:
    is_ruled = len(line) > 1 and line[0] in _UNDERLINE_LEVELS and not line.strip(line[0])
    return is_ruled and abs(len(line) - len(title)) <= 1 and title[0].isalnum() and not title.endswith(":")
