"""Find reference lists, whose names of authors, journals and publishers are not what a text is about."""

import numpy as np
import regex

from keyconcept.arrays import Bools, expand
from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.batch import TokenBatch
from keyconcept.text.tokens import BREAK

_YEARS = [str(year) for year in range(1850, 2050)]
_HEADINGS = ("references", "bibliography", "cited", "literature", "sources", "reading", "citations", "publications")
_CLUE = lazy_regex(
    r"""
      (?<![\w.])(?!U\.S)\p{Lu}\.                      # J. Smith, or Smith, J.
    | (?<=\p{Lu}\p{Ll}+\ )\p{Lu}{1,2}(?=[,.]\ \p{Lu})  # Smith JA, Lee K.
    | \b(?:pp|[Vv]ol|[Ee]ds?|Proc|et\ al)\. | \b(?:Proceedings|Journal|Press|doi|arXiv|ISBN)\b
    | \d\(\d+\)                                       # a volume and its issue
    """,
    regex.VERBOSE,
)
# Each entry has a year, so a list is a run of years that are at most this many tokens apart.
_LONGEST_ENTRY = 70
# An entry reaches this far past its year, unless its paragraph ends first.
_AFTER_YEAR = 30
_FEWEST_ENTRIES_WITHOUT_HEADING = 3
_CLUES_PER_ENTRY = 1.3


def in_reference_list(batch: TokenBatch) -> Bools:
    """For each token. A list has a heading such as `References`, or is thick with initials and page numbers."""
    found = np.zeros(len(batch), bool)
    years = np.flatnonzero(batch.is_any_of(_YEARS) & ~batch.in_title)
    if len(years) < 2:
        return found
    headings = np.flatnonzero(batch.is_any_of(_HEADINGS) & ~batch.in_title)
    headings = headings[[_ends_short_line(batch, token) for token in headings.tolist()]]
    starts_run = (np.diff(years) > _LONGEST_ENTRY) | (np.diff(batch.document[years]) > 0)
    starts_run |= np.diff(np.searchsorted(headings, years)) > 0
    first = np.flatnonzero(np.append(True, starts_run))
    entries = np.diff(first, append=len(years))
    first_year, last_year = years[first], years[first + entries - 1]

    breaks = np.flatnonzero(batch.is_any_of([BREAK, ""]))
    earliest = np.maximum(first_year - _LONGEST_ENTRY, batch.body_start[batch.document[first_year]])
    heading = np.append(-1, headings)[np.searchsorted(headings, first_year)]
    has_heading = heading >= earliest
    start = np.where(has_heading, heading, np.maximum(breaks[np.searchsorted(breaks, first_year) - 1] + 1, earliest))
    stop = np.minimum(breaks[np.searchsorted(breaks, last_year)], last_year + _AFTER_YEAR)

    is_list = has_heading & (entries > 1)
    for run in np.flatnonzero(~has_heading & (entries >= _FEWEST_ENTRIES_WITHOUT_HEADING)).tolist():
        is_list[run] = len(_CLUE.findall(_text(batch, start[run], stop[run]))) >= _CLUES_PER_ENTRY * entries[run]
    found[expand(start[is_list], stop[is_list])] = True
    return found


def _text(batch: TokenBatch, start: int, stop: int) -> str:
    return batch.documents[batch.document[start]].text[batch.start[start] : batch.end[stop - 1]]


def _ends_short_line(batch: TokenBatch, token: int) -> bool:
    """Whether it is the last word of a line as short as `## Further reading:`. In plain text, that is a heading."""
    text, start, end = batch.documents[batch.document[token]].text, int(batch.start[token]), int(batch.end[token])
    before, after = text[max(start - 20, 0) : start], text[end : end + 8]
    ends_line = "\n" in after and not after.partition("\n")[0].strip(" \r:*_#")
    return ends_line and "\n" in before and len(before.rpartition("\n")[2].split()) < 3
