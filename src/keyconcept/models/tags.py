"""The tags that mark spans token by token."""

OUTSIDE, SINGLE, BEGIN, INSIDE, END = range(5)
TAG_COUNT = 5
# In tokens. A longer gold phrase is not looked for in its text.
LONGEST_LABEL = 10


def tags_of_span(length: int) -> list[int]:
    return [SINGLE] if length == 1 else [BEGIN, *[INSIDE] * (length - 2), END]
