"""Markdown and MDX. The text stays as it is in the file; the layout says which parts are prose."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import regex

from keyconcept.limits import HEADING_CHARS
from keyconcept.readers import front_matter
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.readers.files import format_suffix
from keyconcept.readers.markdown import foreign, metadata
from keyconcept.readers.markdown.blocks import prose_blocks
from keyconcept.readers.markdown.inline import InlineScanner, words_of
from keyconcept.readers.plain import source_text
from keyconcept.records import Document, Landmark, Layout, Range

_TEMPLATE_CODE = regex.compile(r"<%[^%]*+%>|\{\{[^{}]*+\}\}|\{%[^{}]*+\}")


def parse(data: bytes, name: str, options: ReadOptions) -> Entry:
    text = source_text(data, name, options)
    fields, body_start = _front_matter(text, name)
    is_mdx = format_suffix(name) == ".mdx"
    masked = foreign.masked(text, foreign.spans(text, body_start, is_mdx=is_mdx))
    if "excalidraw-plugin" in fields:
        masked = foreign.masked(masked, foreign.drawing_spans(masked))
    layout, opening_heading = layout_of(masked, [(body_start, len(text))], has_indented_code=not is_mdx)
    title = _TEMPLATE_CODE.sub("", str(fields.get("title") or "")).strip() or opening_heading
    return Entry(Document(text, title=title, id=name, layout=layout), name, fields)


def layout_of(text: str, parts: Iterable[Range], *, has_indented_code: bool = True) -> tuple[Layout, str]:
    """For a text whose `parts` are Markdown, with foreign code masked. Also the level-1 heading that opens it."""
    ranges: defaultdict[str, list[Range]] = defaultdict(list)
    landmarks: list[Landmark] = []
    prose = foreign.masked(text, metadata.spans(text))
    scanner = InlineScanner(prose)
    done, title, has_prose = 0, "", False
    for block in (block for part in parts for block in prose_blocks(text, *part, has_indented_code)):
        span = block.start, block.end
        if block.start > done:
            ranges["skipped"].append((done, block.start))
        for kind, marked in sorted(scanner.ranges(*span)):
            if not ranges[kind] or ranges[kind][-1][1] <= marked[0]:
                ranges[kind].append(marked)
        if block.role:
            ranges[block.role.value].append(span)
        if block.level:
            heading = words_of(block.heading)
            landmarks.append(Landmark(block.start, heading[:HEADING_CHARS]))
            ranges["headings"].append(span)
            if block.level == 1 and not has_prose:
                title = heading
        # Badges and logos may come before the title.
        has_prose = has_prose or bool(title or words_of(prose[block.start : block.end]))
        done = block.end
    if done < len(text):
        ranges["skipped"].append((done, len(text)))
    ranges["skipped"] = foreign.rejoined(text, ranges["skipped"])
    return Layout(landmarks=tuple(landmarks), **{kind: tuple(found) for kind, found in ranges.items()}), title


def _front_matter(text: str, name: str) -> tuple[dict[str, Any], int]:
    """A Templater script may stand above it."""
    script_end = text.find("%>") + 2 if text.startswith("<%") and "%>" in text else 0
    fields, length = front_matter.split(text[script_end:], name)
    return fields, script_end + length
