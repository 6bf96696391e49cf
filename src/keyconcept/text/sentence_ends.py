"""Where sentences end. Whatever needs sentences asks here."""

import regex
from sentencex import get_sentence_boundaries

from keyconcept.lazy_regex import lazy_regex

END_MARKS = frozenset(".!?。！？")
# A full stop after one of these ends no sentence. The splitter has longer lists: these are for tests on single tokens.
ABBREVIATIONS = frozenset("fig figs eq al vs cf approx dr mr mrs ms st".split())

# The splitter takes more than linear time on a long paragraph, so it is given slices that overlap.
_SLICE_CHARS, _OVERLAP_CHARS = 200_000, 2000
# Line wraps and Markdown's emphasis would mislead the splitter.
_BLANKS = str.maketrans("\r\n*_\xa0", "     ")
# Ends that the splitter passes over: a stop inside a bracket or quotation, and one after a symbol, as in `radius r.`
_HIDDEN_END = lazy_regex(
    r"""\.[)”"]++\s++(?=[(“"]?\p{Lu})"""
    r"|(?<=[\s/]\p{L} ?)\.\s++(?=(?:The|This|These|An?|Another|Each|In|It|If|As|For|We|When|Because|However,)\s)"
)
# Model-written. These stand before what they speak of, so none ends a sentence. The splitter's own lists lack them.
_LEADING = """approx ca esp excl incl resp viz abzgl bspw bzgl bzw einschl evtl exkl ggf inkl insb lt sog
    vgl zzgl env aprox ecc bijv ong tzw tzn np m.in tj""".split()
_FALSE_END = lazy_regex(
    r"(?<=\b\L<leading>\.\s+) | (?<=\b\p{L}{1,6}\.\s+)(?=\d+[.,]\d)", regex.VERBOSE, leading=_LEADING
)
_WRITE_ORDINALS_WITH_A_STOP = frozenset("bs cs da de et fi hr hu is lv nb nn no pl sk sl sr tr".split())
_FALSE_END_WITH_ORDINALS = lazy_regex(
    rf"{_FALSE_END.pattern} | (?<=\p{{Ll}}\s\d\d?\.\s+)", regex.VERBOSE, leading=_LEADING
)


def sentence_starts(text: str, code: str) -> list[int]:
    """The offsets at which sentences begin, in order. Line breaks are read as spaces."""
    text = text.translate(_BLANKS)
    found = {start for start in _splitter_starts(text, code) if not text.startswith(")", start)}
    found.update(end.end() for end in _HIDDEN_END.finditer(text))
    false_end = _FALSE_END_WITH_ORDINALS if code in _WRITE_ORDINALS_WITH_A_STOP else _FALSE_END
    return sorted(start for start in found if not false_end.match(text, start))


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
