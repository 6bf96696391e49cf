"""Markdown. The text stays as it is in the file; the layout says which parts are prose."""

from collections import defaultdict
from collections.abc import Iterator

import regex
from markdown_it import MarkdownIt

from keyconcept.limits import HEADING_CHARS
from keyconcept.readers import front_matter
from keyconcept.readers.emphasis import emphasis_ranges
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.readers.plain import decode
from keyconcept.records import Document, Landmark, Layout, Range

_LINE_END = regex.compile(r"\r\n?|\n")
# markdown-it gives lines for blocks but no offsets inside them, so inline syntax is matched here.
# Every repeat is bounded or cannot pass its own opener, which keeps the cost linear.
_TARGET = r"(?:\((?:[^()\n]++|\([^()\n]*+\))*+\)|\[[^\[\]\n]*+\])"
# Not `a<b and b>c`: a tag has no attributes, or one with a value.
_TAG = r"/?[A-Za-z][\w-]*+(?:\s*+/?|\s[^<>=]{0,40}+=[^<>]*+)>"
_INLINE = regex.compile(
    rf"""
      (?P<skipped>
        (?<![`\\])(?P<ticks>`++)(?:[^`]|`(?<!(?P=ticks))){{0,2000}}?(?P=ticks)(?!`)
      | \$\$[^$]*+\$\$ | (?<![\w$\\])\$(?!\s|\d[^$\n\\_^]*+[$\n])[^$\n]++(?<!\s)\$
      | <!--.{{0,5000}}?--> | %%[^%]*+%% | (?<=^|\n)!!!\ \w+
      | \{{\{{[^{{}}]*+\}}\}} | \{{[%\#][^{{}}]*+\}}
      | !\[\[[^\[\]]*+\]\] | !\[[^\[\]]*+\]{_TARGET}? | \[[\^!][^\[\]]*+\]
      | <(?P<tag>code|pre|script|style)\b[^<>]*+>.{{0,20000}}?</(?P=tag)>
      | <(?!/?(?:a|b|i|u|em|strong|mark|span|dfn|abbr)\b){_TAG}
      | &\#?\w++;
      )
    | <{_TAG}
    | (?P<link_start>\[\[(?:[^\[\]|\n]*+\||(?:[^\[\]/\n]*+/)++)? | \[(?=[^\[\]]*+\]{_TARGET}))
    | (?P<link_end>(?<=\[\[[^\[\]|\n]{{0,200}})\#[^\[\]\n]*+\]\] | \]\] | \]{_TARGET})
    | (?P<emphasis>\*++|_++) | ~~ | (?<=\S)== | ==(?=\S)
    | (?<=^|[\r\n])[ \t]*+(?:>[ \t]*+)++
    """,
    regex.VERBOSE | regex.DOTALL,
)
# Maths, Obsidian comments and Hugo code, whose lines would pass for lists and headings.
_FOREIGN_BLOCK = regex.compile(
    r"(?ms)^(?:(?P<fence>\$\$|%%)[ \t]*+\r?$.{0,20000}?^(?P=fence)|\{\{< highlight .{0,20000}?\{\{< /highlight >\}\})"
)
# Indented, but no code: a nested list, or the body of an admonition.
_INDENTED_PROSE = regex.compile(r"(?<=!!! \w[^\n]{0,100}\n\s{0,10})|\s*+[-*] ")
_BLOCKS = MarkdownIt("commonmark").enable("table").disable("inline")
_NOT_WORDS = ("skipped", "markup")
_PROSE = ("paragraph_open", "heading_open", "tr_open", "html_block")


def parse(data: bytes, name: str, options: ReadOptions) -> Entry:
    text = decode(data, name)
    fields, body_start = front_matter.split(text, name)
    title = str(fields.get("title") or "")
    ranges: defaultdict[str, list[Range]] = defaultdict(list)
    landmarks: list[Landmark] = []
    done, has_prose = 0, False
    for start, end, level, heading, is_list_item in _prose_blocks(text, body_start):
        if start > done:
            ranges["skipped"].append((done, start))
        for kind, span in sorted(_inline_ranges(text, start, end)):
            if not ranges[kind] or ranges[kind][-1][1] <= span[0]:
                ranges[kind].append(span)
        if is_list_item:
            ranges["list_items"].append((start, end))
        done = end
        if level:
            landmarks.append(Landmark(start, heading[:HEADING_CHARS]))
            ranges["headings"].append((start, end))
        if level == 1 and not has_prose:
            title = title or heading
        has_prose = has_prose or bool(_INLINE.sub("", text[start:end]).strip())  # badges and logos may come first
    if done < len(text):
        ranges["skipped"].append((done, len(text)))
    layout = Layout(landmarks=tuple(landmarks), **{kind: tuple(found) for kind, found in ranges.items()})
    return Entry(Document(text, title=title, id=name, layout=layout), name, fields)


def _inline_ranges(text: str, start: int, end: int) -> Iterator[tuple[str, Range]]:
    """Each with the name of its field in `Layout`."""
    emphasis_marks, link_start = [], None
    for syntax in _INLINE.finditer(text, start, end):
        if syntax["emphasis"]:
            emphasis_marks.append(syntax.span())
            continue
        yield "skipped" if syntax["skipped"] else "markup", syntax.span()
        if syntax["link_start"]:
            link_start = syntax.end()
        elif syntax["link_end"] and link_start is not None:
            if link_start < syntax.start():
                yield "links", (link_start, syntax.start())
            link_start = None
    yield from emphasis_ranges(text, emphasis_marks)


def _prose_blocks(text: str, body_start: int) -> Iterator[tuple[int, int, int, str, bool]]:
    """Each block's offsets without its last line end, its level and words as a heading, and if it is in a list."""
    line_ends = list(_LINE_END.finditer(text, body_start))
    starts = [body_start, *(match.end() for match in line_ends)]
    ends = [*(match.start() for match in line_ends), len(text)]
    tokens = _BLOCKS.parse(_FOREIGN_BLOCK.sub(lambda block: regex.sub(r"[^\r\n]", "", block[0]), text[body_start:]))
    open_items = 0
    for index, token in enumerate(tokens):
        open_items += token.nesting if token.tag == "li" else 0
        if not token.map:
            continue
        if token.type in _PROSE or (token.type == "code_block" and _INDENTED_PROSE.match(text, starts[token.map[0]])):
            level = int(token.tag[1]) if token.type == "heading_open" else 0
            heading = _heading_words(tokens[index + 1].content) if level else ""
            yield starts[token.map[0]], ends[token.map[1] - 1], level, heading, open_items > 0


def _heading_words(source: str) -> str:
    pieces, done = [], 0
    for start, end in sorted(span for kind, span in _inline_ranges(source, 0, len(source)) if kind in _NOT_WORDS):
        pieces += [source[done:start], source[start:end].strip("`") if source[start] == "`" else ""]
        done = end
    return " ".join("".join([*pieces, source[done:]]).split())
