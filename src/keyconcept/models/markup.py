"""Which places of a text lie in a kind of markup."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import itemgetter

import numpy as np

from keyconcept.arrays import Bools, Ints
from keyconcept.records import Range


def touching(ranges: Sequence[Range], part: Range) -> Sequence[Range]:
    """Those of a layout's ranges that reach into a part of the text."""
    return ranges[bisect_right(ranges, part[0], key=itemgetter(1)) : bisect_left(ranges, part[1], key=itemgetter(0))]


def within(ranges: Sequence[Range], part: Range, offsets: Ints) -> Bools:
    """For offsets in that part. The other ranges cost nothing, so a book can be read a section at a time."""
    edges = [edge for each in touching(ranges, part) for edge in each]
    return np.searchsorted(edges, offsets, "right") % 2 == 1
