"""IOB and CoNLL: one token a line, its tag last, and an empty line after each sentence."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import regex

from keyconcept.errors import InputError
from keyconcept.readers.entry import Entry
from keyconcept.readers.files import format_suffix
from keyconcept.readers.plain import read_text
from keyconcept.records import Document, Range

_SUFFIXES = frozenset({".conll", ".iob", ".iob2", ".bio"})
_VAGUE_SUFFIXES = frozenset({".tsv", ".csv", ".txt", "", ".train", ".dev", ".test"})
_LINE = regex.compile(r"[^\r\n]*+(?:\r\n?|\n|$)")
# The token, any columns between, and the tag.
_ROW = regex.compile(
    r"""(?:"(?P<quoted>(?:[^"]|"")++)"|(?P<token>[^\t]+?(?=\t)|\S+?(?=\ )|.[^,;]*+))
        (?:[\s,;].*?)?[\s,;]"?(?P<tag>O|[BIELSU](?:[-_][^\s,;"]+)?)"?[,;]*""",
    regex.VERBOSE | regex.IGNORECASE,
)
_LONGEST_ROW = 2000
_NEW_DOCUMENT = regex.compile(r"-DOCSTART-|# ?newdoc")
_LINES_SEEN, _LINES_ABOVE = 40, 2
# A file that marks no documents is cut into passages, since topics and a dev split need several.
_PASSAGE_SENTENCES = 100

Row = tuple[str, str, int]  # token, tag, line


def _row(line: str) -> regex.Match[str] | None:
    return _ROW.fullmatch(line) if len(line) < _LONGEST_ROW else None


def is_conll(file: Path) -> bool:
    """By its suffix, or else by its first lines."""
    if (suffix := format_suffix(file)) in _SUFFIXES or suffix not in _VAGUE_SUFFIXES or not file.is_file():
        return suffix in _SUFFIXES
    try:
        lines = (line[0].strip() for line in _LINE.finditer(read_text(file)))
    except InputError:
        return False
    seen = list(islice((line for line in lines if line.strip(",;") and not line.startswith("#")), _LINES_SEEN))
    tags = [row["tag"].upper() for row in map(_row, seen) if row]
    return "O" in tags and len(tags) > 0.7 * len(seen)  # a line of prose may end in `vitamin B`


def read(file: Path) -> Iterator[Entry]:
    text = read_text(file)
    longest = len(text) if _NEW_DOCUMENT.search(text) else _PASSAGE_SENTENCES
    sentences: list[list[Row]] = [[]]
    spare_lines = _LINES_ABOVE  # a title or a header
    for number, line in enumerate((line[0].strip() for line in _LINE.finditer(text)), 1):
        is_blank = not line.strip(",;")
        if _NEW_DOCUMENT.match(line) or (is_blank and len(sentences) >= longest):
            yield from _passage(sentences, file)
            sentences = [[]]
        elif is_blank:
            sentences += [[]] if sentences[-1] else []
        elif row := _row(line):
            sentences[-1].append((row["token"] or row["quoted"].replace('""', '"'), row["tag"].upper(), number))
            spare_lines = 0
        elif not line.startswith("#") and (spare_lines := spare_lines - 1) < 0:
            raise InputError(f"{file}:{number}: expected a token and then a tag such as B, I or O, not {line[:60]!r}")
    yield from _passage(sentences, file)


def _passage(sentences: list[list[Row]], file: Path) -> Iterator[Entry]:
    """A concept opens at B, S or U, or at any other tag that does not go on from one of its kind (IOB1)."""
    pieces: list[str] = []
    spans: list[tuple[Range, int]] = []
    size = 0
    for rows in filter(None, sentences):
        previous = "O"
        for index, (token, tag, line) in enumerate(rows):
            gap = _gap(rows, index) if index else "\n\n" * bool(pieces)
            start, size = size + len(gap), size + len(gap) + len(token)
            pieces += [gap, token]
            if tag[0] in "IEL" and previous[0] in "BI" and tag[1:] == previous[1:]:
                spans[-1] = (spans[-1][0][0], size), spans[-1][1]
            elif tag != "O":
                spans.append(((start, size), line))
            previous = tag
    if pieces:
        where, places = f"{file}:{sentences[0][0][2]}", {span: f"{file}:{line}" for span, line in spans}
        yield Entry(Document("".join(pieces), id=where), where, {"spans": list(places)}, places)


def _gap(rows: list[Row], index: int) -> str:
    """Spaces as in running text. A hyphen joins its neighbours, unless a concept begins or ends at it."""
    token, before = rows[index][0], rows[index - 1][0]
    if token in (".", ",", ";", ":", "!", "?", ")", "]", "%", "'s", "’s") or before in ("(", "["):
        return ""
    hyphen = index if token == "-" else index - 1
    if rows[hyphen][0] == "-" and 0 < hyphen < len(rows) - 1:
        tags = "".join(tag[0] for _, tag, _ in rows[hyphen - 1 : hyphen + 2])
        if regex.fullmatch("OOO|[BI]I[IEL]", tags):
            return ""
    return " "
