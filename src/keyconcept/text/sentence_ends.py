"""Where sentences end. Whatever needs sentences asks here."""

import regex
from sentencex import get_sentence_boundaries

END_MARKS = frozenset(".!?。！？")
# A full stop after one of these ends no sentence. The splitter has longer lists: these are for tests on single tokens.
ABBREVIATIONS = frozenset("fig figs eq al vs cf approx dr mr mrs ms st".split())

# The splitter takes more than linear time on a long paragraph, so it is given slices that overlap.
_SLICE_CHARS, _OVERLAP_CHARS = 200_000, 2000
# Line wraps and Markdown's emphasis would mislead the splitter.
_BLANKS = str.maketrans("\r\n*_", "    ")
# Ends that the splitter passes over: a stop inside a bracket or quotation, and one after a symbol, as in `radius r.`
_HIDDEN_END = regex.compile(
    r"""\.[)”"]++\s++(?=[(“"]?\p{Lu})"""
    r"|(?<=[\s/]\p{L} ?)\.\s++(?=(?:The|This|These|An?|Another|Each|In|It|If|As|For|We|When|Because|However,)\s)"
)


def sentence_starts(text: str, code: str) -> list[int]:
    """The offsets at which sentences begin, in order. Line breaks are read as spaces."""
    text = text.translate(_BLANKS)
    found = {start for start in _splitter_starts(text, code) if not text.startswith(")", start)}
    return sorted(found.union(end.end() for end in _HIDDEN_END.finditer(text)))


def _splitter_starts(text: str, code: str) -> list[int]:
    """What sentencex finds, uncorrected."""
    text = text.encode(errors="replace").decode()  # it refuses lone surrogates
    starts = []
    for begin in range(0, len(text), _SLICE_CHARS):
        earliest = _OVERLAP_CHARS // 2 if begin else 0
        for found in get_sentence_boundaries(code, text[begin : begin + _SLICE_CHARS + _OVERLAP_CHARS]):
            if earliest <= found["start_index"] < _SLICE_CHARS + _OVERLAP_CHARS // 2:
                starts.append(begin + found["start_index"])
    return starts
