"""Jupyter notebooks. The text is the cells' sources, of which only the Markdown is prose. Outputs are left out."""

import json
from collections.abc import Iterator
from typing import Any

from keyconcept.errors import InputError
from keyconcept.limits import check_chars
from keyconcept.readers.markdown import layout_of
from keyconcept.readers.markdown.verbatim import UNSHOWN_LISTING
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import decode
from keyconcept.records import Document

_BETWEEN_CELLS = "\n\n"
# Jupyter Book and nbconvert leave such cells out.
_REMOVING_TAGS = frozenset({"remove-cell", "remove_cell", "remove-input", "remove_input"})


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    try:
        notebook = json.loads(decode(data, name))
        cells, stated = list(_cells(notebook)), notebook.get("metadata", {}).get("title")
    except json.JSONDecodeError as error:
        raise InputError(f"{name}:{error.lineno}: not a notebook: not valid JSON ({error.msg})") from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise InputError(f"{name}: not a notebook, or a damaged one: it has no list of cells with sources") from error
    text = _BETWEEN_CELLS.join(source for source, _ in cells)
    check_chars(len(text), options.max_chars, name)
    parts, listings, start = [], [], 0
    for source, is_markdown in cells:
        if is_markdown:
            parts.append((start, start + len(source)))
        elif not UNSHOWN_LISTING.search(source):
            listings.append((start, start + len(source)))
        start += len(source) + len(_BETWEEN_CELLS)
    layout, heading = layout_of(text, parts, listings)
    return Parsed(Document(text, title=stated if isinstance(stated, str) else heading, id=name, layout=layout), name)


def _cells(notebook: Any) -> Iterator[tuple[str, bool]]:
    """Each source, and whether it is Markdown. Format 3 has worksheets, and cells that are headings."""
    for sheet in notebook.get("worksheets") or [notebook]:
        for cell in sheet["cells"]:
            source, kind = "".join(cell.get("source") or cell.get("input") or ""), cell["cell_type"]
            if source.strip() and _REMOVING_TAGS.isdisjoint(cell.get("metadata", {}).get("tags", ())):
                marks = "#" * min(cell.get("level", 1), 6) + " " if kind == "heading" else ""
                yield marks + source.rstrip(), kind in ("markdown", "heading")
