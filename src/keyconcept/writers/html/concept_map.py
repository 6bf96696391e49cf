"""The best concepts as an SVG graph, joined where passages mention them together."""

from html import escape

import numpy as np
from rich.cells import cell_len

from keyconcept.arrays import Floats
from keyconcept.corpus.counts import shared_passages
from keyconcept.corpus.gathering import Headword

_NODES, _LINKS_EACH = 18, 2
_WIDTH, _HEIGHT, _ROW, _LETTER = 520, 300, 22, 6.4
_LONGEST_LABEL = 28
_STEPS = 400


def concept_map(ranked: list[Headword]) -> str:
    shown = ranked[:_NODES]
    return graph_svg([headword.label for headword in shown], _strongest(shown))


def graph_svg(names: list[str], edges: list[tuple[int, int]]) -> str:
    """Each node has its place in `names` as `data-concept`."""
    if len(names) < 2:
        return ""
    labels = [name if len(name) <= _LONGEST_LABEL else name[: _LONGEST_LABEL - 1] + "…" for name in names]
    widths = np.array([cell_len(label) * _LETTER + 14 for label in labels])
    points = _layout(widths, edges)
    parts = [f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" aria-label="Concept map">']
    for one, other in edges:
        (x1, y1), (x2, y2) = points[one], points[other]
        parts.append(f'<line data-ends="{one} {other}" x1="{x1:.0f}" y1="{y1:.0f}" x2="{x2:.0f}" y2="{y2:.0f}"/>')
    for rank, (label, width, (x, y)) in enumerate(zip(labels, widths, points, strict=True)):
        box = f'<rect x="{-width / 2:.0f}" y="{-_ROW // 2}" width="{width:.0f}" height="{_ROW}" rx="{_ROW // 2}"/>'
        parts.append(f'<g data-concept="{rank}" transform="translate({x:.0f} {y:.0f})">{box}')
        parts.append(f'<text y="4">{escape(label)}</text></g>')
    return "".join(parts) + "</svg>"


def _strongest(shown: list[Headword]) -> list[tuple[int, int]]:
    """Each concept keeps its closest few links, measured so that a concept found everywhere is not close to all."""
    counts = [headword.mention_count for headword in shown]
    closeness = {
        (a, b): passages / (counts[a] * counts[b]) ** 0.5 for (a, b), passages in shared_passages(shown).items()
    }
    ordered = sorted(closeness, key=lambda pair: (-closeness[pair], pair))
    return sorted({pair for node in range(len(shown)) for pair in [p for p in ordered if node in p][:_LINKS_EACH]})


def _layout(widths: Floats, edges: list[tuple[int, int]]) -> Floats:
    """Links pull, all labels push, and those that overlap push hard. The start is a spiral, so nothing is random."""
    count, size = len(widths), np.array([_WIDTH, _HEIGHT])
    angle, radius = np.arange(count) * 2.4, np.sqrt((np.arange(count) + 0.5) / count) / 2
    points = size / 2 + size * radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    linked = np.zeros((count, count, 1))
    for one, other in edges:
        linked[one, other] = linked[other, one] = 1
    half = np.column_stack([widths / 2 + 4, np.full(count, _ROW / 2 + 4)])
    for heat in np.linspace(1, -0.3, _STEPS).clip(0):
        apart = points[:, None] - points
        distance = np.linalg.norm(apart * (0.5, 1), axis=2, keepdims=True) + 1
        force = (apart * (5000 / count / distance**2 - 0.06 * linked)).sum(axis=1) + 0.045 * (size / 2 - points)
        overlap = (half[:, None] + half - np.abs(apart)).clip(0)
        along_shorter = overlap == overlap.min(axis=2, keepdims=True)
        shove = (np.sign(apart) * overlap * along_shorter).sum(axis=1) * (1 - heat) / 2
        points = (points + (heat * force).clip(-20, 20) + shove).clip(half, size - half)
    return points
