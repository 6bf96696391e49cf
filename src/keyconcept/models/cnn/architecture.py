"""The shape of a network (section 3.1 and Table 1)."""

from dataclasses import dataclass

NGRAM_WORDS = 7
POOL = 2

_V3, _V6 = (2, 3, 4), (2, 3, 4, 5, 6, 7)
_H1, _H3, _H6 = (1,), (100, 200, 300), (10, 20, 30, 40, 50, 60)
# The heights of the vertical filters and the widths of the horizontal ones. V0H6 is in the text but not the table.
FILTER_SIZES: dict[str, tuple[tuple[int, ...], tuple[int, ...]]] = {
    "V3H0": (_V3, ()),
    "V6H0": (_V6, ()),
    "V0H3": ((), _H3),
    "V3H1": (_V3, _H1),
    "V3H3": (_V3, _H3),
    "V6H1": (_V6, _H1),
    "V6H3": (_V6, _H3),
    "V6H6": (_V6, _H6),
    "V0H6": ((), _H6),
}


@dataclass(frozen=True)
class Architecture:
    """The defaults are the paper's network."""

    name: str = "V3H0"
    vertical_filters: int = 1
    horizontal_filters: int = 1
    # The units that each filter's output, and then each path, is reduced to.
    reduction: int = 2
    # Whether flags for case and spelling are added to each word's vector.
    spelling: bool = False

    @property
    def paths(self) -> dict[str, tuple[int, ...]]:
        """The filter sizes of each path that the network has."""
        return {path: sizes for path, sizes in zip("vh", FILTER_SIZES[self.name], strict=True) if sizes}

    @property
    def narrowest_vectors(self) -> int:
        return max(self.paths.get("h", (1,)))


# What `keyconcept train cnn` uses unless told otherwise.
IMPROVED = Architecture("V3H0", vertical_filters=128, reduction=32, spelling=True)
