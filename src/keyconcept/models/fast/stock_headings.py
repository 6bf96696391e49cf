"""Headings such as `Prerequisites`, which part a text and do not say what it is about.

The ranker learned from excerpts, where a heading mostly names the subject. Whole documents have many that do not.
"""

import numpy as np

from keyconcept.arrays import Bools, Hashes, locate
from keyconcept.stages.group import Candidates
from keyconcept.text.tokens import BREAK


def is_stock_heading(candidates: Candidates, stock: Hashes) -> Bools:
    """Whether each is among the sorted `stock`, stands somewhere as a block of its own, and is not in the title."""
    is_stock = locate(stock, candidates.hashes)[1]
    if not is_stock.any():
        return is_stock
    batch, start, stop = candidates.batch, candidates.mentions.start, candidates.mentions.stop
    opens_block = batch.is_any_of([BREAK, "", "#"])[start - 1]
    stands_alone = candidates.reduce(np.logical_or, opens_block & batch.is_any_of([BREAK, "", ":"])[stop])
    return is_stock & stands_alone & ~batch.in_title[start[candidates.bounds[:-1]]]
