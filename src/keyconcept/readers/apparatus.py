"""Tell a text's apparatus from its prose: reference lists, tables of contents and indexes."""

from collections.abc import Sequence

import regex

from keyconcept.lazy_regex import lazy_regex

_NUMBERED = r"(?i)(?:[\dIVX]{1,4}[\d.]*+\s*+)?(?:%s)\s*+:?"
_REFERENCES = (
    "references?(?: cited| and notes| list)?|(?:selected )?bibliography|works cited|literature(?: cited)?|citations"
    "|sources|(?:end|foot)?notes|(?:further|suggested) readings?|external links|références(?: bibliographiques)?"
    "|bibliographie|literatur(?:verzeichnis)?|einzelnachweise|quellen|refer[eê]ncias|bibliograf[ií]a|referenties"
    "|riferimenti bibliografici|(?:список )?литератур[аы]|参考文献|參考文獻"
)
_LISTS = "(?:table of )?contents|(?:subject )?index|list of (?:figures|tables)|sommaire|table des matières|[ií]ndice"
_LISTS += "|inhalt(?:sverzeichnis)?|register|目录"
LIST_HEADING = lazy_regex(_NUMBERED % _LISTS)
# A year that dates a source. After a preposition it is part of a sentence.
_YEAR = r"\b(?<!\b(?i:in|since|by|until|from|of|the|and|to|around|after|before) )(?:1[6-9]|20)\d\d[a-z]?\b"
# A heading alone proves nothing: a book on C++ has a chapter called References. Its entries must bear the mark.
_KINDS = (
    (lazy_regex(_NUMBERED % _REFERENCES), lazy_regex(rf"{_YEAR}|https?://|\bdoi:|\bISBN")),
    (LIST_HEADING, lazy_regex(r", \d|\d$")),
)
_DOT_LEADER = lazy_regex(r"(?<!\. ?)(?:\. ?){5,}+\s*+\d++(?!\s*+[\p{Ll},.;)])")
_LONGEST_HEADING = 50
# After this much text without the mark, the list is over.
_LONGEST_ENTRY = 500
_LONGEST_TAIL = 100


def apparatus(texts: Sequence[str], levels: Sequence[int]) -> list[bool]:
    """For each block, given its text and heading level, whether it is no prose."""
    found = [bool(_DOT_LEADER.search(text)) for text in texts]
    done = 0
    for first, text in enumerate(texts):
        for heading, mark in _KINDS if first >= done and len(text) < _LONGEST_HEADING else ():
            if heading.fullmatch(text):
                done = _end_of_list(texts, levels, first, mark)
                found[first:done] = [True] * (done - first)
    return found


def _end_of_list(texts: Sequence[str], levels: Sequence[int], first: int, mark: regex.Pattern[str]) -> int:
    end, unmarked, marked = first, 0, 0
    for index in range(first + 1, len(texts) + 1):
        text = texts[index] if index < len(texts) else ""
        is_marked = bool(text) and len(mark.findall(text)) * _LONGEST_ENTRY >= len(text)
        is_entry = is_marked and len(text.split()) > 2
        if not text or (0 < levels[index] <= (levels[first] or levels[index]) and not is_entry):
            end = index if marked and unmarked < _LONGEST_TAIL else end
            break
        end, unmarked, marked = (index + 1, 0, marked + 1) if is_marked else (end, unmarked + len(text), marked)
        if unmarked > _LONGEST_ENTRY:
            break
    return end if 3 * marked >= end - first - 1 else first
