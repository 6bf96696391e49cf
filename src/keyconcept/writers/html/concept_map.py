"""The best concepts as an SVG graph, joined where passages mention them together."""

import numpy as np
from rich.cells import cell_len, set_cell_size

from keyconcept.arrays import Floats
from keyconcept.corpus.book import Book
from keyconcept.corpus.relations.related import closest, passages_of, related_pairs
from keyconcept.records import Entry
from keyconcept.writers.html.text import escaped

_NODES, _LINKS_EACH = 18, 2
# In the drawing's units, which on a phone are about a pixel.
_WIDTH, _NODE_HEIGHT, _ROW_HEIGHT, _GAP, _PADDING, _LETTER = 440, 24, 38, 6, 9, 6.6
_ROW_FILL = 0.8  # of the width, so that the links show between the labels
_LONGEST_LABEL = 28

Edge = tuple[int, int]


def concept_map(book: Book, ranked: list[Entry]) -> str:
    shown = ranked[:_NODES]
    return graph_svg(
        [entry.name for entry in shown], sorted(closest(related_pairs(passages_of(book, shown)), _LINKS_EACH))
    )


def graph_svg(names: list[str], edges: list[Edge]) -> str:
    """Each node is a button, with its place in `names` as `data-concept`."""
    if len(names) < 2:
        return ""
    labels = [name if cell_len(name) <= _LONGEST_LABEL else set_cell_size(name, _LONGEST_LABEL) + "…" for name in names]
    widths = np.array([_text_width(label) + 2 * _PADDING for label in labels])
    points = _in_rows(_force_layout(len(names), edges), widths, _hub(len(names), edges)).round()
    height = points[:, 1].max() + _ROW_HEIGHT / 2
    parts = [f'<svg viewBox="0 0 {_WIDTH} {height:.0f}" role="group" aria-label="Concept map">']
    parts += [f'<path data-ends="{one} {other}" d="{_link(points[one], points[other])}"/>' for one, other in edges]
    for number, (name, label, width, (x, y)) in enumerate(zip(names, labels, widths, points, strict=True)):
        box = f'x="{-width / 2:.0f}" y="{-_NODE_HEIGHT // 2}" width="{width:.0f}" height="{_NODE_HEIGHT}" rx="12"'
        # This keeps the label inside its box, whatever font the reader has.
        fitted = f'textLength="{width - 2 * _PADDING:.0f}" lengthAdjust="spacingAndGlyphs"'
        parts.append(
            f'<g data-concept="{number}" role="button" tabindex="0" aria-label="{escaped(name)}" '
            f'transform="translate({x:.0f} {y:.0f})"><rect {box}/><text y="4" {fitted}>{escaped(label)}</text></g>'
        )
    return "".join(parts) + "</svg>"


def _link(start: Floats, end: Floats) -> str:
    """A link within a row arches over it, so that it does not seem to join the labels in between."""
    middle = (start + end) / 2 - (0, _ROW_HEIGHT * (start[1] == end[1]))
    return "M{:.0f} {:.0f}Q{:.0f} {:.0f} {:.0f} {:.0f}".format(*start, *middle, *end)


def _text_width(label: str) -> float:
    narrow = sum(letter in "iljtfrI .,-'()" for letter in label)
    wide = sum(letter.isupper() or letter in "mw" for letter in label)
    return _LETTER * (cell_len(label) - 0.4 * narrow + 0.3 * wide)


def _force_layout(count: int, edges: list[Edge]) -> Floats:
    import networkx

    graph = networkx.empty_graph(count)
    graph.add_edges_from(edges)
    return np.array(list(networkx.spring_layout(graph, seed=0).values())).round(3)


def _hub(count: int, edges: list[Edge]) -> int | None:
    """The node that is linked to all others, if there is one."""
    return next((node for node in range(count) if sum(node in edge for edge in edges) >= count - 1), None)


def _in_rows(points: Floats, widths: Floats, hub: int | None) -> Floats:
    """Deal the nodes into rows from the top, and spread each row in its order from the left. So none can overlap."""
    rows: list[list[int]] = [[]]
    for node in np.argsort(points[:, 1], kind="stable").tolist():
        if node == hub:
            continue
        if rows[-1] and (widths[[*rows[-1], node]] + _GAP).sum() > _ROW_FILL * _WIDTH:
            rows.append([])
        rows[-1].append(node)
    if hub is not None:
        rows.insert(len(rows) // 2, [hub])
    placed = np.zeros_like(points)
    for number, row in enumerate(rows):
        row.sort(key=lambda node: points[node, 0])
        room = widths[row] + (_WIDTH - widths[row].sum()) / len(row)
        placed[row, 0] = room.cumsum() - room / 2
        placed[row, 1] = (number + 0.5) * _ROW_HEIGHT
    return placed
