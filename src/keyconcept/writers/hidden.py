"""Keep what a reader of the document does not see, such as front matter and comments, out of what is handed on.

Offsets stay as they are: each hidden character becomes a `FILLER`.
"""

from dataclasses import replace
from typing import TypeVar

from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Result

Text = TypeVar("Text", Document, Result)

FILLER = "\u2063"  # the invisible separator
# A tag or a comment parts two words, and a backtick does not.
_BETWEEN_WORDS = lazy_regex(rf"(?<=\w){FILLER}{{3,}}+(?=\w)")


def without_hidden(document: Text) -> Text:
    """Whoever prints the text itself calls `shown`."""
    pieces: list[str] = []
    done = 0
    for start, end in document.layout.unseen:
        pieces += [document.text[done:start], FILLER * (end - start)]
        done = end
    return replace(document, text="".join([*pieces, document.text[done:]])) if pieces else document


def shown(text: str) -> str:
    return _BETWEEN_WORDS.sub(" ", text).replace(FILLER, "")
