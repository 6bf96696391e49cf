"""reStructuredText with Sphinx's directives and roles, which docutils alone would report as errors and not read."""

from collections.abc import Iterator
from itertools import islice, pairwise, zip_longest

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Assembler, Block, Role, Run
from keyconcept.readers.includes import IncludedLines, Includes
from keyconcept.readers.index_marks import of_sphinx, run_of
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import source_text
from keyconcept.readers.rst.inline import Inline
from keyconcept.readers.rst.only import is_published
from keyconcept.readers.scanning import without_tex_comments

INCLUDE_MARK = regex.compile(rb"(?i)\.\. ++include ?::")
_ADORNMENT = lazy_regex(r"([!-/:-@\[-`{-~])\1++")
_DIRECTIVE = lazy_regex(r"\.\. ++(?P<name>[\w+.-]++(?::[\w+.-]++)*+) ?::(?: ++|$)(?P<argument>.*+)")
_FOOTNOTE = lazy_regex(r"\.\. ++\[(?:\d++|\*|#[\w-]*+)\] ++")
_ITEM = lazy_regex(r"(?:(?:[-*+•]|\(?(?:\d{1,4}|#|[a-z]|[ivx]{1,5})[.)]|\([A-Z]\))(?:\s++|$))++")
_FIELD = lazy_regex(r":(?P<name>[^:`\s][^:`]*+):(?: ++|$)")
_GRID_BORDER = lazy_regex(r"\+[-=]{2}[-=+]*+")
_TABLE_BORDER = lazy_regex(r"[-=]{2,}+(?: ++[-=]++)++")
_COLUMN = lazy_regex(r"(?<= )[-=]")
_MOST_COLUMNS = 100
_GRID_CELL = lazy_regex(r"(?<!\S)\|(?!\S)|^\||\|$")
_CODE = frozenset(
    "code code-block sourcecode parsed-literal math doctest testcode testoutput ipython jupyter-execute plot".split()
)
_DROPPED = frozenset(
    "toctree raw meta image contents autosummary literalinclude highlight productionlist graphviz digraph"
    " mermaid uml tikz testsetup testcleanup bibliography tabularcolumns sectionauthor moduleauthor codeauthor role"
    " default-role include ifconfig todo comment".split()
)
# Their text may begin on the directive's own line.
_WITH_TEXT = frozenset(
    "note warning tip hint important caution danger attention error admonition seealso topic sidebar rubric centered"
    " epigraph table list-table csv-table definition theorem".split()
)
# An unknown directive's argument of more words is taken for text.
_LONGEST_NAME = 3
_WITH_VERSION = frozenset({"versionadded", "versionchanged", "deprecated"})


def parse(data: bytes, name: str, options: ReadOptions, includes: Includes) -> Parsed:
    text = source_text(data, name, options)
    assembler = Assembler(name, options)
    assembler.extend(_Parser(IncludedLines(text, includes), Inline(text)).blocks())
    return assembler.entry(assembler.opening_heading)


def _split(line: str | None) -> tuple[int, str]:
    """A line's indent, and the rest of it."""
    line = (line or "").rstrip()
    body = line.lstrip()
    return len(line[: len(line) - len(body)].expandtabs()), body


class _Parser:
    def __init__(self, lines: IncludedLines, inline: Inline) -> None:
        self._lines, self._inline = lines, inline
        # Each open list item or description: what is indented further than this belongs to it.
        self._roles: list[tuple[int, Role | None]] = []
        self._glossary_indent: int | None = None
        self._heading_styles: list[str] = []
        self._has_prose = False

    def blocks(self) -> Iterator[Block]:
        while (line := self._lines.pop()) is not None:
            indent, body = _split(line)
            if not body:
                continue
            while self._roles and indent <= self._roles[-1][0]:
                self._roles.pop()
            if self._glossary_indent is not None and indent <= self._glossary_indent:
                self._glossary_indent = None
            yield from self._block(indent, body)

    def _block(self, indent: int, body: str) -> Iterator[Block]:
        following = _split(self._lines.peek())[1]
        if body.startswith((".. ", "__ ")) or body == "..":
            yield from self._explicit_markup(indent, body)
        elif body != "::" and _ADORNMENT.fullmatch(body):
            if following and _split(self._lines.peek(1))[1] == body:
                yield self._heading(following, body[:2], 2)
        elif _ADORNMENT.fullmatch(following) and len(following) >= min(len(body), 3):
            yield self._heading(body, following[0], 1)
        elif _GRID_BORDER.fullmatch(body):
            yield from self._grid_table()
        elif _TABLE_BORDER.fullmatch(body):
            yield from self._simple_table(indent, body)
        elif body.startswith(">>>"):
            yield _code([body, *self._until_blank()])
        elif item := _ITEM.match(body):
            self._roles.append((indent, Role.LIST_ITEM))
            self._lines.put_back(" " * (indent + item.end()) + body[item.end() :])
        elif field := _FIELD.match(body):
            value = [body[field.end() :], *self._until_blank(deeper_than=indent)]
            if self._has_prose:  # those at the top name the author, the date and the like
                yield from self._paragraph(indent, value)
        elif body.startswith("| "):
            yield from self._paragraph(indent, [body[2:], *self._until_blank(deeper_than=indent)])
        else:
            yield from self._terms_or_paragraph(indent, body)

    def _heading(self, title: str, style: str, lines_left: int) -> Block:
        for _ in range(lines_left):
            self._lines.pop()
        if style not in self._heading_styles:
            self._heading_styles.append(style)
        return Block(self._inline.runs(title), self._heading_styles.index(style) + 1)

    def _terms_or_paragraph(self, indent: int, body: str) -> Iterator[Block]:
        lines = [body]
        while (following := _split(self._lines.peek()))[1] and following[0] == indent:
            lines.append(following[1])
            self._lines.pop()
        is_in_glossary = self._glossary_indent is not None and not (self._roles and self._roles[-1][1])
        if not following[1] and is_in_glossary:
            following = _split(self._lines.peek(1))
        if following[0] > indent and (len(lines) == 1 or is_in_glossary) and not lines[-1].endswith("::"):
            yield from (Block(self._inline.runs(term.partition(" : ")[0]), role=Role.TERM) for term in lines)
            self._roles.append((indent, Role.DESCRIPTION))
        else:
            yield from self._paragraph(indent, lines)

    def _paragraph(self, indent: int, lines: list[str]) -> Iterator[Block]:
        text = " ".join(lines)
        self._has_prose = True
        shown = text[:-2] if text == "::" or text.endswith(" ::") else text[:-1] if text.endswith("::") else text
        yield Block(self._inline.runs(shown), role=self._roles[-1][1] if self._roles else None)
        if text.endswith("::"):
            yield _code(self._indented(indent))

    def _explicit_markup(self, indent: int, body: str) -> Iterator[Block]:
        if footnote := _FOOTNOTE.match(body):
            yield from self._paragraph(indent, [body[footnote.end() :], *self._until_blank(deeper_than=indent)])
        elif directive := _DIRECTIVE.match(body):
            yield from self._directive(indent, directive["name"].lower(), directive["argument"])
        elif body != ".." or _split(self._lines.peek())[1]:  # a comment, a citation or a link's target
            self._indented(indent)

    def _directive(self, indent: int, name: str, argument: str) -> Iterator[Block]:
        """The body of one that is not known is read as prose, as that of most of Sphinx's is."""
        head = self._until_blank(deeper_than=indent)
        options = {field["name"]: line[field.end() :] for line in head if (field := _FIELD.match(line))}
        first_option = next((row for row, line in enumerate(head) if _FIELD.match(line)), len(head))
        if name == "include" and not options.keys() & {"literal", "code"}:
            self._include(argument, options, indent)
        elif name == "index":
            entries = [argument, *head[:first_option], *self._indented(indent)]
            yield Block([run for line in entries for mark in of_sphinx(line) for run in run_of(mark)])
        elif name in _CODE:
            lines = [*head[:first_option], *self._indented(indent)]
            yield _code([without_tex_comments(line) for line in lines] if name == "math" else lines)
        elif name in _DROPPED or (name == "only" and not is_published(" ".join([argument, *head]))):
            self._indented(indent)
        elif name == "only":
            return
        elif name == "glossary":
            self._glossary_indent = indent
            self._roles.append((indent, None))
        elif name in _WITH_TEXT or name in _WITH_VERSION or name.startswith("prf:"):
            text = argument.partition(" ")[2] if name in _WITH_VERSION else argument
            yield from self._paragraph(indent + 3, [text, *head[:first_option]])
        elif "(" in argument or name in ("class", "data", "attribute", "option", "envvar"):
            yield _code([argument, *head[:first_option]])
        elif len(words := " ".join([argument, *head[:first_option]]).split()) > _LONGEST_NAME:
            yield from self._paragraph(indent + 3, words)

    def _include(self, target: str, options: dict[str, str], indent: int) -> None:
        if target.startswith("<"):  # one of docutils' own lists of characters
            return
        if not (found := self._lines.fetch(target, is_whole=not options)):
            return
        text, chain = found
        self._inline.learn_substitutions(text)
        start, end = (
            int(line) if regex.fullmatch(r"-?[0-9]{1,9}", line) else None
            for line in (options.get("start-line", ""), options.get("end-line", ""))
        )
        text = "\n".join(text.splitlines()[start:end])
        if start_after := options.get("start-after"):
            text = text.split(start_after, 1)[-1]
        if end_before := options.get("end-before"):
            text = text.partition(end_before)[0]
        margin = " " * min(indent, 40)
        self._lines.insert([margin + line for line in text.splitlines()], chain)

    def _simple_table(self, indent: int, border: str) -> Iterator[Block]:
        """The border shows where the columns begin. A cell may span several."""
        columns = [indent + column.start() for column in islice(_COLUMN.finditer(border), _MOST_COLUMNS)]
        while (row := self._lines.peek()) and row.strip():
            self._lines.pop()
            cuts = [0, *(column for column in columns if row[column - 1 : column] == " "), len(row)]
            if not _TABLE_BORDER.fullmatch(row.strip()):
                yield from (Block(self._inline.runs(row[start:end])) for start, end in pairwise(cuts))

    def _grid_table(self) -> Iterator[Block]:
        """A cell's text may take several lines."""
        row: list[list[str]] = []
        for line in [*self._until_blank(), "+"]:
            if line.startswith("+"):
                yield from (Block(self._inline.runs(" ".join(filter(None, cell)))) for cell in zip_longest(*row))
                row = []
            else:
                row.append([cell.strip(" -=+") for cell in _GRID_CELL.split(line, maxsplit=_MOST_COLUMNS)])

    def _until_blank(self, deeper_than: int = -1) -> list[str]:
        lines = []
        while (following := _split(self._lines.peek()))[1] and following[0] > deeper_than:
            lines.append(following[1])
            self._lines.pop()
        return lines

    def _indented(self, indent: int) -> list[str]:
        lines = []
        while (line := self._lines.peek()) is not None and (not line.strip() or _split(line)[0] > indent):
            lines.append(line)
            self._lines.pop()
        return lines


def _code(lines: list[str]) -> Block:
    return Block([Run(" ".join(lines), code=True)])
