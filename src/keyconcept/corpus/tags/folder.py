"""What tagging knows of each note in a folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class NoteConcept:
    label: str
    identity: str  # the key of its concept in the corpus
    score: float
    in_title: bool = False
    is_listed: bool = False  # in the user's vocabulary
    mentions: int = 1


@dataclass(frozen=True)
class NoteFacts:
    """What tagging knows of a note. Tags that we added earlier are no part of it."""

    name: str
    language: str
    title: str  # with its aliases
    body: str
    own_tags: Mapping[str, str]  # each with the key of its concept
    concepts: Sequence[NoteConcept]  # best first
