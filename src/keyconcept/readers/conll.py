"""IOB and CoNLL: one token a line, its tag last, and an empty line after each sentence."""

import warnings
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import regex

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.files import format_suffix, opened
from keyconcept.readers.parsed import Parsed
from keyconcept.readers.plain import encoding_of, read_text
from keyconcept.records import Document, Range
from keyconcept.text.tokens import UNSPACED

SUFFIXES = frozenset({".conll", ".iob", ".iob2", ".bio"})
VAGUE_SUFFIXES = frozenset({".tsv", ".csv", ".txt", "", ".train", ".dev", ".test"})
_LINE = lazy_regex(r"[^\r\n]*+(?:\r\n?|\n|$)")
# The token, any columns between, and the tag.
_ROW = lazy_regex(
    r"""(?:"(?P<quoted>(?:[^"]|"")++)"|(?P<token>[^\t]+?(?=\t)|\S+?(?=\ )|.[^,;]*+))
        (?:[\s,;].*?)?[\s,;]"?(?P<tag>O|[BIMELSU](?:[-_][^\s,;"]+)?)"?[,;]*""",
    regex.VERBOSE | regex.IGNORECASE,
)
_NUMBERING = lazy_regex(r"^\d+[\s,;](?=.+[\s,;].)")
_COMMENT = lazy_regex(r"# ?[\w.]+ ?=")
_HEADER = lazy_regex(r"(?i).*\b(?:tag|label|iob|bio|ner)s?\W*")
_UNSPACED = lazy_regex(f"[{UNSPACED}\u3000-\u303f\uff01-\uff1f]")
_LONGEST_ROW = 2000
_NEW_DOCUMENT = lazy_regex(r"-DOCSTART-|# ?newdoc")
_LINES_SEEN, _BYTES_SEEN = 40, 100_000
# A file that marks no documents is cut into passages, since topics and a dev split need several.
_PASSAGE_SENTENCES = 100

Row = tuple[str, str, int]  # token, tag, line


def _row(line: str) -> regex.Match[str] | None:
    return _ROW.fullmatch(line) if len(line) < _LONGEST_ROW and not _COMMENT.match(line) else None


def _is_heading(line: str) -> bool:
    """A title or column names above the data, as against a row with a wrong tag."""
    return "\t" not in line.strip() or bool(_HEADER.fullmatch(line[:_LONGEST_ROW]))


def _first_lines(text: str) -> list[str]:
    lines = (line[0].strip() for line in _LINE.finditer(text))
    return list(
        islice((line for line in lines if line.strip(",;") and not line.startswith(("#", "-DOC"))), _LINES_SEEN)
    )


def is_conll(file: Path) -> bool:
    """By its suffix, or else by its first lines."""
    if (suffix := format_suffix(file)) in SUFFIXES or suffix not in VAGUE_SUFFIXES or not file.is_file():
        return suffix in SUFFIXES
    try:
        with opened(file) as stream, warnings.catch_warnings(action="ignore"):  # reading it all gives the warnings
            top = stream.read(_BYTES_SEEN)
            seen = _first_lines(top.decode(encoding_of(top, str(file)), errors="ignore"))
    except InputError:
        return False
    tags = [row["tag"].upper() for row in map(_row, seen) if row]
    return "O" in tags and len(tags) > 0.7 * len(seen)  # a line of prose may end in `vitamin B`


def read(file: Path) -> Iterator[Parsed]:
    text = read_text(file)
    longest = len(text) if _NEW_DOCUMENT.search(text) else _PASSAGE_SENTENCES
    is_numbered = all(_NUMBERING.match(line) for line in _first_lines(text) if _row(line))
    sentences: list[list[Row]] = [[]]
    has_begun = False
    for number, line in enumerate((line[0].strip() for line in _LINE.finditer(text)), 1):
        is_blank = not line.strip(",;")
        if _NEW_DOCUMENT.match(line) or (is_blank and len(sentences) >= longest):
            yield from _passage(sentences, file)
            sentences = [[]]
        elif is_blank:
            sentences += [[]] if sentences[-1] else []
        elif row := _row(_NUMBERING.sub("", line) if is_numbered else line):
            token = (row["token"] or row["quoted"].replace('""', '"')).strip() or "_"
            sentences[-1].append((token, row["tag"].upper(), number))
            has_begun = True
            if len(token) > 1 and token[0] in ",;" and token[1].isalnum():
                raise InputError(f"{file}:{number}: the first column is empty. It must hold the token")
        elif not line.startswith("#") and (has_begun or not _is_heading(line)):
            raise InputError(f"{file}:{number}: expected a token and then a tag such as B, I or O, not {line[:60]!r}")
    yield from _passage(sentences, file)


def _passage(sentences: list[list[Row]], file: Path) -> Iterator[Parsed]:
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
            if tag[0] in "IMEL" and previous[0] in "BIM" and tag[1:] in ("", previous[1:]):
                spans[-1] = (spans[-1][0][0], size), spans[-1][1]
            elif tag != "O":
                spans.append(((start, size), line))
            previous = tag
    if pieces:
        where, places = f"{file}:{sentences[0][0][2]}", {span: f"{file}:{line}" for span, line in spans}
        yield Parsed(Document("".join(pieces), id=where), where, {"spans": list(places)}, places)


def _gap(rows: list[Row], index: int) -> str:
    """Spaces as in running text. A hyphen joins its neighbours, unless a concept begins or ends at it."""
    token, before = rows[index][0], rows[index - 1][0]
    if token in (".", ",", ";", ":", "!", "?", ")", "]", "%", "'s", "’s") or before in ("(", "["):
        return ""
    if _UNSPACED.match(token) or _UNSPACED.match(before[-1]):
        return ""
    hyphen = index if token == "-" else index - 1
    if rows[hyphen][0] == "-" and 0 < hyphen < len(rows) - 1:
        tags = "".join(tag[0] for _, tag, _ in rows[hyphen - 1 : hyphen + 2])
        if regex.fullmatch("OOO|[BIM][IM][IMEL]", tags):
            return ""
    return " "
