"""The characters to quote as a mention's definition."""

from bisect import bisect_left, bisect_right

import regex

from keyconcept.records import Document, Range
from keyconcept.text.sentence_ends import sentence_starts

# Characters to each side of a mention: those searched for the ends of its sentence, and those given if there are none.
_LONGEST_SIDE, _UNPUNCTUATED_BEFORE, _UNPUNCTUATED_AFTER = 600, 40, 150
LONGEST_QUOTATION = 600
_BLANK_LINE = regex.compile(r"\n[ \t\r]*+\n")
_BULLET_OR_NUMBER = regex.compile(
    r"\s*+(?:[-*+•>|]\s++)*+(?:(?:\(?(?:\d+|[a-z]|[ivx]+)\)|\d+(?:\.\d+)+\.?|\d+\.)\s++)?"
)
_DISPLAYED_FORMULA = regex.compile(r"\s*+(?:\$\$[^$]{1,300}+\$\$|\\\[.{1,300}?\\\])", regex.DOTALL)
_POINTS_BACK = regex.compile(
    r"^\W*+(?i:(?:(?:and|so|now|well|but|okay|then)\b\W++){0,3}(?:it|they|that|those|here|in (?:that|which) case))\b"
    r"|\b(?:[Tt]his|[Tt]hese|[Ss]uch(?! as| that))\b(?! (?:book|chapter|section|manual|document|course|video|paper|"
    r"text|[Aa]greement|[Ll]icen[cs]e|[Aa]ct)\b)"
    r"|\b(?:call|refer to) (?:it|them|that|those)\b"
)
_GOES_ON = regex.compile(
    r"\W*+(?i:(?:(?:and|so|now|well|but)\b\W++){0,2}"
    r"(?:it|they|this|these|that is|which|in other words|in essence|put \w+|the (?:basic |key )?idea|more precisely))\b"
)
# A sentence takes a term up if it names it within this many characters of its start.
_OPENING = 30
_WORD, _ACRONYM = regex.compile(r"[^\W_]{2,}"), regex.compile(r"[*_\s]*+\([*_]*+(\p{Lu}{2,}+)s?[*_]*+\)")
# The wordings that need no more: `A <term> is …`, `A node without children is called a <term>` and `<term>, which …`.
_OPENS_SENTENCE = regex.compile(r"\W*+(?:\w++\W++){0,2}")
_DESCRIBED_BEFORE = regex.compile(
    r"(?:\S++\s++){4}(?<!\b(?:what|which|that|they|these)\s)(?:is|are)\s(?:\w+\s)?"
    r"(?:called|known\sas|referred\sto\sas|termed|said\sto\sbe)(?:\s(?:an?|the))?\W*$"
)
_DESCRIBED_AFTER = regex.compile(
    r"[^\w(]*+(?:\([^()]*+\)\W*+)?"
    r"(?:is|are|means|refers?|occurs|happens|if|(?:in\s)?which|where|whose|meaning|that\sis|i\.e|because|an?|the)\b.{30}",
    regex.DOTALL,
)


class Quoter:
    """Chooses what to quote among the sentences around a mention. `block` may take in the gaps to either side."""

    def __init__(self, document: Document, block: Range, mention: Range, language: str = "en") -> None:
        self._document, self._mention = document, mention
        self._begin, self._end = max(block[0], mention[0] - _LONGEST_SIDE), min(block[1], mention[1] + _LONGEST_SIDE)
        is_cut_before, is_cut_after = self._begin > block[0], self._end < block[1]
        readable = self._readable()
        cuts = [self._begin + cut for cut in sentence_starts(readable, language) if readable[:cut].strip()]
        self._starts = [self._begin, *(cut for cut in cuts if not mention[0] < cut < mention[1]), self._end]
        self._own = bisect_right(self._starts, mention[0]) - 1
        text = document.text
        # Captions may have no stops at all.
        if is_cut_before and not self._own:
            self._starts[0] = text.find(" ", mention[0] - _UNPUNCTUATED_BEFORE, mention[0]) + 1 or mention[0]
        if is_cut_after and self._own == len(self._starts) - 2:
            self._starts[-1] = max(text.rfind(" ", mention[1], mention[1] + _UNPUNCTUATED_AFTER), mention[1])
        self._is_cut_after = is_cut_after

    def _readable(self) -> str:
        """Narrows the block to its prose, and gives that with code and formulas spelled as words."""
        text, skipped, (start, stop) = self._document.text, self._document.layout.skipped, self._mention
        nearby = skipped[max(bisect_left(skipped, (self._begin,)) - 1, 0) : bisect_left(skipped, (self._end,))]
        gaps = [(first, last) for first, last in nearby if text.find("\n", first, last) >= 0]
        gaps += [gap.span() for gap in _BLANK_LINE.finditer(text, self._begin, self._end)]
        self._begin = max([self._begin, *(last for _, last in gaps if last <= start)])
        self._end = min([self._end, *(first for first, _ in gaps if first >= stop)])
        letters = list(text[self._begin : self._end])
        for first, last in nearby:
            if self._begin <= first and last <= self._end:
                letters[first - self._begin : last - self._begin] = "X".ljust(last - first, "x")
        return "".join(letters)

    def sentence(self) -> Range:
        return self._trimmed(self._own, self._own)

    def self_contained(self, *, is_clear: bool = True) -> Range:
        """With the sentence before, if this one points back to it, and with the one after, if this one needs it."""
        text, first, last = self._document.text, self._own, self._own
        if last + 2 < len(self._starts) - self._is_cut_after:
            last += not is_clear or (self._only_names() and self._is_taken_up())
        lead_in = text[self._starts[first] : self._mention[0]]
        first -= first > 0 and bool(_POINTS_BACK.search(lead_in))
        for candidate in ((first, last), (first, self._own), (self._own, last), (self._own, self._own)):
            begin, end = self._trimmed(*candidate)
            if text[end - 1] not in ".!?" and (formula := _DISPLAYED_FORMULA.match(text, end)):
                end = formula.end() if formula.end() - begin <= LONGEST_QUOTATION else end
            if end - begin <= LONGEST_QUOTATION:
                break
        return begin, end

    def _only_names(self) -> bool:
        text, (start, stop) = self._document.text, self._mention
        before, after = text[self._starts[self._own] : start], text[stop : self._starts[self._own + 1]]
        return not (
            _OPENS_SENTENCE.fullmatch(before) or _DESCRIBED_BEFORE.search(before) or _DESCRIBED_AFTER.match(after)
        )

    def _is_taken_up(self) -> bool:
        """Whether the next sentence goes on about the term, by its last word, its acronym or a pronoun."""
        text, (start, stop) = self._document.text, self._mention
        following = text[self._starts[self._own + 1] : self._starts[self._own + 2]]
        names = [word.lower().removesuffix("s") for word in _WORD.findall(text, start, stop)[-1:]]
        names += [acronym[1].lower()] if (acronym := _ACRONYM.match(text, stop)) else []
        opening = following[: _OPENING + stop - start].lower()
        return bool(_GOES_ON.match(following)) or any(regex.search(rf"\b{name}", opening) for name in names)

    def _trimmed(self, first: int, last: int) -> Range:
        text, begin, end = self._document.text, self._starts[first], self._starts[last + 1]
        if bullet := _BULLET_OR_NUMBER.match(text, begin, self._mention[0]):
            begin = bullet.end()
        while begin and text[begin - 1] in "*_[":  # Markdown that opens just before the first word
            begin -= 1
        return begin, begin + len(text[begin:end].rstrip(" \t\r\n*_[" if end < self._end else None))


def description_of(document: Document, term_end: int) -> Range | None:
    """In a definition list, the opening sentences of what follows a term."""
    descriptions = document.layout.descriptions
    if (number := bisect_left(descriptions, (term_end,))) == len(descriptions):
        return None
    begin, end = descriptions[number]
    if end - begin > LONGEST_QUOTATION // 2:
        starts = sentence_starts(document.text[begin : min(end, begin + LONGEST_QUOTATION)], "en")
        end = begin + next((start for start in starts if start > LONGEST_QUOTATION // 8), end - begin)
    quoted = document.text[begin:end].rstrip()
    return (begin, begin + len(quoted)) if len(quoted.split()) > 1 else None
