"""Term lists: one term a line."""

import regex

from keyconcept.limits import MAX_FILE_BYTES
from keyconcept.readers.files import StrPath, opened, read_limited
from keyconcept.readers.plain import decode

# Bullets and numbering from an editor; quotes and empty cells from a spreadsheet.
_DECORATION = regex.compile(r"""^(?:[-*•]|\d+[.)])\s+|^[\s,;"]+|[\s,;"]+$""")
_SEPARATOR = regex.compile(r"[\t;]|(?<!\d),|,(?!\d)")


def read_terms(path: StrPath) -> list[str]:
    """The distinct terms in order. No concept holds a tab, comma or semicolon, so those separate terms too."""
    with opened(path) as file:
        text = decode(read_limited(file, str(path), MAX_FILE_BYTES), str(path))
    lines = (line for line in text.splitlines() if not line.lstrip().startswith("# "))
    terms = (" ".join(_DECORATION.sub("", cell.strip()).split()) for line in lines for cell in _SEPARATOR.split(line))
    return list(dict.fromkeys(filter(None, terms)))
