"""Choose one label for a concept that documents write in several ways."""

from collections.abc import Mapping


def commonest_label(uses: Mapping[str, int]) -> str:
    """The label as most documents have it. Of equally common ones the shortest, and then the one in lower case."""
    return max(uses, key=lambda label: (uses[label], -len(label), label))
