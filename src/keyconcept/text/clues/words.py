"""The clue words behind a model's features. A saved model depends on its version's lists."""

from typing import NamedTuple


class ClueWords(NamedTuple):
    """Lower-case phrases, with a space between their tokens."""

    naming: tuple[str, ...]  # before a term
    explaining: tuple[str, ...]  # after it
    copulas: tuple[str, ...]  # after it, if it is the sentence's subject


ENGLISH_CLUES = ClueWords(
    naming=(
        "called", "termed", "dubbed", "known as", "referred to as", "the term", "we define", "we call",
        "the concept of", "is named", "defined as",
    ),
    explaining=(
        "refers to", "refer to", "is defined", "are defined", "means", "denotes", "describes", "occurs when",
        ", which is", ", which are", ", or",
    ),
    copulas=("is a", "is an", "is the", "are the", "is any", "is one", "is when", "are those", "are"),
)  # fmt: skip
