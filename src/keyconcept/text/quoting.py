"""Which characters to quote for a mention: its sentence, with the list or formula that the sentence leads into."""

from bisect import bisect_right
from collections.abc import Iterator

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Range, is_within
from keyconcept.text.codes import base_language
from keyconcept.text.excerpts import clipped
from keyconcept.text.item_marks import MARK, ListFollower
from keyconcept.text.sentence_ends import sentence_starts

# Characters to each side of a mention: those searched for the ends of its sentence, and those given if there are none.
_LONGEST_BEFORE, _LONGEST_AFTER = 600, 1200
_UNPUNCTUATED_BEFORE, _UNPUNCTUATED_AFTER = 40, 150
_LONGEST_LIST, _LONGEST_LISTING = 2500, 120
_SHORT_DESCRIPTION, _WHOLE_DESCRIPTION = 75, 300
_BREAK = "\x1e"
# Each choice begins with a character, which lets the search skip ahead.
_BLOCK_EDGE = lazy_regex(
    rf"""
      [{_BREAK}\u2029\f] | \n[ \t\r]*+\n
    | \n(?=[ \t]*+(?:[-*+•|]|\#{{1,6}})[ \t]) | \n(?=[ \t]*+{MARK})(?<=(?:[.:;]|[;,]\ (?:and|or))[ \t\r]*\n)
    | \n(?=\p{{Lu}})(?<=(?<![^\n])\p{{Lu}}[^\n]{{0,39}}(?<![-,\ ])\r?\n)       # a heading in plain text
    """,
    regex.VERBOSE,
)
_NOT_BLANK = lazy_regex(rf"[^\s{_BREAK}](?:.*[^\s{_BREAK}])?", regex.DOTALL)
_OPENING_MARKS = lazy_regex(rf"(?:(?:[>|,;]|\#{{1,6}}|{MARK})\s++)*+")
_IS_FINISHED = lazy_regex(r"\p{Sentence_Terminal}[\s\"'”’»)\]]*+\Z")
_CLAUSE_END = lazy_regex(r"[;,]\s*+(?:and|or)?\Z")


class Quoter:
    """The sentences around a mention. `reach` limits a sentence to so many characters on each side of it."""

    def __init__(self, document: Document, mention: Range, reach: int | None = None) -> None:
        self._document, self._mention = document, mention
        self._language = base_language(document.language or "en")
        begin = max(mention[0] - (reach or _LONGEST_BEFORE), 0)
        end = min(mention[1] + (reach or _LONGEST_AFTER), len(document.text))
        # Offsets are those of this window until they are given out.
        self._shift, self._text = begin, readable(document, begin, end)
        start, stop = mention[0] - begin, mention[1] - begin
        edges = [edge.span() for edge in _BLOCK_EDGE.finditer(self._text)]
        first = max((last for _, last in edges if last <= start), default=None)
        last = min((first for first, _ in edges if first >= stop), default=None)
        self._block = first or 0, len(self._text) if last is None else last
        cuts = (cut for cut in self._sentence_starts(*self._block) if not start < cut < stop)
        self._bounds = bounds = [self._block[0], *cuts, self._block[1]]
        self._own = bisect_right(bounds, start, hi=len(bounds) - 1) - 1
        self._is_cut_before, self._is_cut_after = first is None and begin > 0, last is None and end < len(document.text)
        # Captions may have no stops at all.
        if self._is_cut_before and not self._own:
            bounds[0] = self._text.find(" ", 0 if reach else max(start - _UNPUNCTUATED_BEFORE, 0), start) + 1 or start
        runs_on = bounds[-1] - stop > _LONGEST_BEFORE and not regex.search("[.,;]", self._text, pos=stop)
        if (self._is_cut_after or runs_on) and self._own == len(bounds) - 2:
            bounds[-1] = max(self._text.rfind(" ", stop, stop + (reach or _UNPUNCTUATED_AFTER)), stop)

    def sentence(self) -> Range:
        """As it stands, even if it only leads into a list."""
        return self._trimmed(self._bounds[self._own], self._bounds[self._own + 1])

    def statement(self, *, before: int = 0, after: int = 0) -> Range:
        """The whole sentence, and so many of its neighbours in its paragraph as there are."""
        first = max(self._own - before, min(self._own, self._is_cut_before))
        last = min(self._own + after, max(self._own, len(self._bounds) - 2 - self._is_cut_after))
        start, end = self._trimmed(self._bounds[first], self._bounds[last + 1])
        if last == len(self._bounds) - 2 and not self._is_cut_after:
            end = self._end_of_sequel(end)
        return start, end

    def _sentence_starts(self, start: int, end: int, text: str | None = None) -> list[int]:
        block = (text or self._text)[start:end]
        opening = _OPENING_MARKS.match(block, len(block) - len(block.lstrip()))
        return [start + cut for cut in sentence_starts(block, self._language) if opening and cut > opening.end()]

    def _trimmed(self, start: int, end: int) -> Range:
        """Without a bullet or number, and with the marks of any emphasis or code at its ends."""
        found = _NOT_BLANK.search(self._text, start, end)
        start, end = found.span() if found else (start, start)
        if marks := _OPENING_MARKS.match(self._text, start, max(self._mention[0] - self._shift, start)):
            start = marks.end()
        text, markup = self._document.text, self._document.layout.markup
        start, end = start + self._shift, end + self._shift
        while start and text[start - 1] in "*_[`":
            start -= 1
        while end < len(text) and (text[end] == "`" or is_within(markup, end)) and not text[end].isspace():
            end += 1
        return min(start, self._mention[0]), max(end, self._mention[1])

    def _end_of_sequel(self, end: int) -> int:
        """Of the items, formulas and clauses that an unfinished paragraph leads into."""
        own = self._text[slice(*self._block)].strip()
        if _IS_FINISHED.search(own):
            return end
        layout, shift = self._document.layout, self._shift + self._block[1]
        text = readable(self._document, shift, min(shift + _LONGEST_LIST, len(self._document.text)))
        items, is_open, awaits_text = ListFollower(self._text[: self._block[1]], self._block[0]), True, False
        leads_in = not _CLAUSE_END.search(own)
        for start, stop in blocks_of(text, is_whole=shift + len(text) == len(self._document.text)):
            at, block = shift + start, text[start:stop]
            is_listing = is_within(layout.code, at) and not block.strip("Xx")
            if is_within(layout.headings, at) or (is_listing and len(block) > _LONGEST_LISTING):
                break
            if (is_item := items.takes(text, start)) is not None or is_within(layout.list_items, at):
                if is_item is False or not (leads_in or items.depth > 1):
                    break
                awaits_text = bool(regex.fullmatch(MARK, block))
            elif awaits_text:
                awaits_text = False
            elif is_open and (is_listing or is_within(layout.maths, at)):
                block = self._document.text[at : shift + stop].rstrip("$\\] \r\n")
            elif is_open and block[0].islower():
                return shift + len(text[: min([*self._sentence_starts(start, stop, text), stop])].rstrip())
            else:
                break
            end, is_open = end if awaits_text else shift + stop, not _IS_FINISHED.search(block)
        return end


def start_of_sentence_above(document: Document, start: int) -> int | None:
    """Of the last one in the paragraph before, if that is prose, and nothing stands between the two."""
    begin, layout = max(start - _LONGEST_BEFORE, 0), document.layout
    text = readable(document, begin, start)
    if not (blocks := list(blocks_of(text, is_whole=True))) or not _IS_FINISHED.search(text, *blocks[-1]):
        return None
    end = begin + blocks[-1][1]
    is_prose = not any(is_within(ranges, end - 1) for ranges in (layout.headings, layout.list_items, layout.skipped))
    return Quoter(document, (end - 1, end)).sentence()[0] if is_prose and document.text[end:start].isspace() else None


def blocks_of(text: str, *, is_whole: bool) -> Iterator[Range]:
    """The last one is left out if it may be cut off."""
    start = 0
    for first, last in [*(edge.span() for edge in _BLOCK_EDGE.finditer(text)), *[(len(text),) * 2] * is_whole]:
        if found := _NOT_BLANK.search(text, start, first):
            yield found.span()
        start = last


def readable(document: Document, begin: int, end: int) -> str:
    """With code and formulas spelled as words, blanks for markup, and a `_BREAK` between blocks."""
    layout, text = document.layout, document.text[begin:end]
    if not (layout.skipped or layout.markup or layout.headings):
        return text
    letters = list(text)
    for first, last in clipped(layout.skipped, begin, end):
        letters[first - begin : last - begin] = text[first - begin : last - begin].replace("\n", _BREAK)
    for first, last in (*clipped(layout.code, begin, end), *clipped(layout.maths, begin, end)):
        letters[first - begin : last - begin] = "X".ljust(last - first, "x")
    for first, last in (*clipped(layout.markup, begin, end), *clipped(layout.unseen, begin, end)):
        ends_block = document.text[last - 1] == "\n"
        letters[first - begin : last - begin] = (_BREAK if ends_block else "\xa0") * (last - first)
    return "".join(letters)


def description_of(document: Document, term_end: int) -> Range | None:
    """In a definition list, the opening sentence of what follows a term. A very short one takes in the next."""
    descriptions = document.layout.descriptions
    if (number := bisect_right(descriptions, term_end, key=lambda span: span[1])) == len(descriptions):
        return None
    begin, end = descriptions[number]
    if begin < term_end:  # as in a statute, where the term is a part of its definition
        return begin, end
    quoter = Quoter(document, (begin, begin + 1))
    _, stop = quoter.statement()
    if stop < end and (stop - begin < _SHORT_DESCRIPTION or end - begin <= _WHOLE_DESCRIPTION):
        _, stop = quoter.statement(after=1 if end - begin > _WHOLE_DESCRIPTION else 9)
    return (begin, stop) if len(regex.findall(r"\w{1,4}", document.text[begin:stop])) > 2 else None
