"""The table of a book's mentions, with what the choice of entries needs to know of each."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from keyconcept.arrays import Bools, Floats, Hashes, Ints
from keyconcept.models.books.cues import Cues


@dataclass(frozen=True)
class Mentions:
    """A table, with a row for each phrase that the model proposed or that is set apart, in the order of the text."""

    hash: Hashes
    document: Ints
    section: Ints
    position: Ints  # of its first token
    length: Ints  # in tokens
    begin: Ints  # in characters
    end: Ints
    block: Ints  # the same for those of one paragraph
    listed: Ints  # the number of its term in the vocabulary, or `UNLISTED`
    score: np.ndarray  # the ranker's, for its phrase in its section
    rank: Ints  # of its phrase in its section
    style: Ints
    is_proposed: Bools
    is_accepted: Bools
    is_emphasised: Bools  # if only as a part of something longer
    in_heading: Bools
    fills_heading: Bools
    is_capitalised: Bools
    case_is_forced: Bools
    is_short_form: Bools  # it looks like an acronym
    is_name: Bools
    as_person: Floats  # how likely it is to be a person's name
    verdicts: Floats  # the judge's
    cues: Cues | None  # only with the learned definer

    def __len__(self) -> int:
        return len(self.hash)

    def select(self, rows: Ints | Bools) -> "Mentions":
        columns: dict[str, Any] = {name: getattr(self, name)[rows] for name in _COLUMNS}
        return Mentions(**columns, cues=self.cues and self.cues.select(rows))

    @classmethod
    def join(cls, parts: Sequence["Mentions"]) -> "Mentions":
        if len(parts) == 1:
            return parts[0]
        columns: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in _COLUMNS}
        cues = [part.cues for part in parts if part.cues]
        return cls(**columns, cues=Cues.join(cues) if len(cues) == len(parts) else None)


_COLUMNS = [each.name for each in fields(Mentions) if each.name != "cues"]
