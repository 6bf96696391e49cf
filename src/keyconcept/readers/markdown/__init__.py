"""Markdown and MDX. The text stays as it is in the file; the layout says which parts are prose."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from keyconcept.lazy_regex import lazy_regex
from keyconcept.limits import HEADING_CHARS
from keyconcept.readers import front_matter
from keyconcept.readers.files import format_suffix
from keyconcept.readers.markdown import foreign, metadata, verbatim
from keyconcept.readers.markdown.anchors import Anchors
from keyconcept.readers.markdown.blocks import prose_blocks
from keyconcept.readers.markdown.inline import InlineScanner, words_of
from keyconcept.readers.markdown.raw_latex import index_marks
from keyconcept.readers.numbered_sections import with_numbered_sections
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.readers.plain import source_text
from keyconcept.records import Document, Landmark, Layout, Range, Section

_TEMPLATE_CODE = lazy_regex(r"<%[^%]*+%>|\{\{[^{}]*+\}\}|\{%[^{}]*+\}")


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    return parse_text(source_text(data, name, options), name)


def parse_text(text: str, name: str) -> Parsed:
    fields, body_start = _front_matter(text, name)
    is_mdx = format_suffix(name) == ".mdx"
    source = foreign.masked(text, foreign.drawing_spans(text)) if "excalidraw-plugin" in fields else text
    layout, opening_heading = layout_of(source, [(body_start, len(text))], is_mdx=is_mdx)
    title = _TEMPLATE_CODE.sub("", str(fields.get("title") or "")).strip() or opening_heading
    return Parsed(with_numbered_sections(Document(text, title=title, id=name, layout=layout)), name, fields)


def layout_of(
    source: str, parts: Sequence[Range], listings: Sequence[Range] = (), *, is_mdx: bool = False
) -> tuple[Layout, str]:
    """For a text whose `parts` are Markdown and whose `listings` are code. Also the level-1 heading that opens it."""
    marks = [
        (start + first, start + last)
        for start, end in parts
        for first, last in foreign.spans(source[start:end], is_mdx=is_mdx)
    ]
    text, listings = foreign.masked(source, marks), list(listings)
    ranges: defaultdict[str, list[Range]] = defaultdict(list)
    landmarks, sections, anchor_of = list[Landmark](), list[Section](), Anchors()
    prose = foreign.masked(text, metadata.spans(text))
    scanner = InlineScanner(prose)
    done, title, has_prose = 0, "", False
    for block in (block for part in parts for block in prose_blocks(text, *part, has_indented_code=not is_mdx)):
        span = block.start, block.end
        if block.is_listing:
            listings += [span] if foreign.MASK not in text[block.start : block.end] else []
            continue
        if block.start > done:
            ranges["skipped"].append((done, block.start))
        for kind, marked in sorted(scanner.ranges(*span)):
            if not ranges[kind] or ranges[kind][-1][1] <= marked[0]:
                ranges[kind].append(marked)
                marks += [marked] if kind == "skipped" else []
        if block.role:
            ranges[block.role.value].append(span)
        if block.level:
            heading = words_of(block.heading)
            landmarks.append(Landmark(block.start, heading[:HEADING_CHARS]))
            shown = words_of(block.heading, with_maths=True) if "$" in block.heading else heading
            sections.append(Section(block.start, block.level, anchor_of(shown, source[block.start : block.end])))
            ranges["headings"].append(span)
            if block.level == 1 and not has_prose:
                title = heading
        # Badges and logos may come before the title.
        has_prose = has_prose or bool(title or words_of(prose[block.start : block.end]))
        done = block.end
    if done < len(text):
        ranges["skipped"].append((done, len(text)))
    ranges["skipped"] = foreign.rejoined(text, ranges["skipped"])
    ranges |= verbatim.sorted_out(source, ranges["skipped"], set(marks), listings)
    fields: dict[str, Any] = ranges | {"landmarks": landmarks, "sections": sections}
    fields["index_marks"] = index_marks(source, ranges["markup"])
    return Layout(**{kind: tuple(found) for kind, found in fields.items()}), title


def _front_matter(text: str, name: str) -> tuple[dict[str, Any], int]:
    """A Templater script may stand above it."""
    script_end = text.find("%>") + 2 if text.startswith("<%") and "%>" in text else 0
    fields, length = front_matter.split(text[script_end:], name)
    return fields, script_end + length
