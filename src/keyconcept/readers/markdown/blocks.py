"""Where Markdown's paragraphs, headings and table rows lie. markdown-it finds them, some lines at a time."""

from collections.abc import Iterator
from functools import cache
from itertools import islice
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.token import Token

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.blocks import Role
from keyconcept.readers.markdown.foreign import BOX_MASK, MASK
from keyconcept.readers.markdown.verbatim import UNSHOWN_LISTING
from keyconcept.records import Range

# markdown-it takes a hundred times the memory of its input, and on some input quadratic time.
_WINDOW_LINES = 1000
# Lists count twice.
_DEEPEST = 60
_LINE = lazy_regex(r"([^\r\n]*+)(?:\r\n?|\n|\Z)")
_PROSE = ("paragraph_open", "heading_open", "tr_open", "html_block")
_NESTED_LIST = lazy_regex(r"\s*+[-*] ")
_ADMONITION = lazy_regex(r"[ \t]*+(?:!!!|\?\?\?\+?) ")
_CALLOUT = lazy_regex(rf"[ \t>]*+(?:\[![\w|-]++\]|{BOX_MASK})")
_DESCRIPTION = lazy_regex(r"[ \t>]*+[:~][ \t]++(?=\S)")
_LONGEST_TERM = 200


class ProseBlock(NamedTuple):
    """Without its last line end."""

    start: int
    end: int
    role: Role | None = None
    level: int = 0
    # A heading's source, without the marks that make it one.
    heading: str = ""
    is_listing: bool = False  # code, and no prose after all


def prose_blocks(text: str, start: int, end: int, has_indented_code: bool) -> Iterator[ProseBlock]:
    """A paragraph before a description turns out to be its term, so each block is held until the next is known."""
    held, takes_indented = None, False
    for block, is_indented in _blocks(text, start, end, has_indented_code):
        if not is_indented:
            goes_on = takes_indented and (block.is_listing or text.startswith(("    ", "\t"), block.start))
            takes_indented = goes_on or block.role is Role.DESCRIPTION or bool(_ADMONITION.match(text, block.start))
        elif takes_indented and held:
            block = block._replace(role=held.role)
        elif not _NESTED_LIST.match(text, block.start):
            block = block._replace(role=None, is_listing=True)
        if held:
            is_term = block.role is Role.DESCRIPTION and not (held.role or held.level or held.is_listing)
            yield held._replace(role=Role.TERM) if is_term and held.end - held.start < _LONGEST_TERM else held
        held = block
    if held:
        yield held


def _blocks(text: str, start: int, end: int, has_indented_code: bool) -> Iterator[tuple[ProseBlock, bool]]:
    """Each with whether it would be indented code, were it not for what comes before it."""
    for tokens, lines in _windows(text, start, end, _parser(has_indented_code)):
        open_items = 0
        for index, token in enumerate(tokens):
            open_items += token.nesting if token.tag == "li" else 0
            if token.type == "fence" and (listing := _listing(token, lines)):
                yield listing, False
            if not token.map or (token.type not in _PROSE and token.type != "code_block"):
                continue
            own = lines[token.map[0] : token.map[1]]
            block = ProseBlock(own[0][0], own[-1][1], Role.LIST_ITEM if open_items else None)
            if block.start == block.end:  # a line that was said again
                continue
            if token.type == "heading_open":
                yield block._replace(role=None, level=int(token.tag[1]), heading=tokens[index + 1].content), False
            elif token.type == "paragraph_open":
                yield from ((part, False) for part in _paragraph_parts(text, own, block.role))
            else:
                yield block, token.type == "code_block"


def _listing(fence: Token, lines: list[Range]) -> ProseBlock | None:
    first = (fence.map or [0])[0] + 1
    own = lines[first : first + fence.content.count("\n")]
    is_shown = own and not UNSHOWN_LISTING.search(f"{fence.info}\n{fence.content}")
    return ProseBlock(own[0][0], own[-1][1], is_listing=True) if is_shown else None


def _paragraph_parts(text: str, lines: list[Range], role: Role | None) -> Iterator[ProseBlock]:
    """To CommonMark, a callout's title and its body are one paragraph, and so are terms and their descriptions."""
    if len(lines) > 1 and (_CALLOUT.match(text, lines[0][0]) or _ADMONITION.match(text, lines[0][0])):
        yield ProseBlock(*lines[0], role)
        lines = lines[1:]
    marks = {row: mark.end() for row, line in enumerate(lines) if (mark := _DESCRIPTION.match(text, *line))}
    if not marks:
        yield ProseBlock(lines[0][0], lines[-1][1], role)
        return
    rows = list(marks)
    yield from (ProseBlock(*line, Role.TERM) for line in lines[: rows[0]])
    for row, following in zip(rows, [*rows[1:], len(lines)], strict=True):
        yield ProseBlock(marks[row], lines[following - 1][1], Role.DESCRIPTION)


def _windows(text: str, start: int, end: int, parser: MarkdownIt) -> Iterator[tuple[list[Token], list[Range]]]:
    """Tokens, and the lines that they count. A window's last block may be cut off, so the next window begins there."""
    # The first lines of the items and fence that outlast a window, said again so that the rest is read inside them.
    reopening: list[str] = []
    while start < end:
        found = list(islice(_LINE.finditer(text, start, end), _WINDOW_LINES))
        sources = reopening + [line[1].replace(MASK, "").replace(BOX_MASK, "") for line in found]
        lines = [(start, start)] * len(reopening) + [line.span(1) for line in found]
        tokens = parser.parse("\n".join(sources) + "\n")
        start, reopening = found[-1].end(), []
        if start < end and tokens:
            last, row = _last_block(tokens)
            if row > _WINDOW_LINES // 10:
                tokens, start = tokens[:last], lines[row][0]
            else:
                rows = {token.map[0] for token in tokens[last:] if token.map and _is_open(token, len(sources))}
                reopening = [sources[row] for row in sorted(rows)]
        yield tokens, lines


def _is_open(token: Token, line_count: int) -> bool:
    first, last = token.map or (0, 0)
    is_unclosed_fence = token.type == "fence" and token.content.count("\n") == last - first - 1
    return last == line_count and (token.tag == "li" or is_unclosed_fence)


def _last_block(tokens: list[Token]) -> tuple[int, int]:
    """The index and first line of the last outermost block or list item."""
    return next(
        (index, token.map[0])
        for index, token in reversed(list(enumerate(tokens)))
        if token.map and (token.level == 0 or (token.level == 1 and token.tag == "li"))
    )


@cache
def _parser(has_indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST + 10}).enable("table").disable("inline")
    parser.block.ruler.before("table", "too_deep", _too_deep)
    return parser if has_indented_code else parser.disable("code")


def _too_deep(state: StateBlock, first: int, last: int, silent: bool) -> bool:
    """Past its `maxNesting`, markdown-it drops the rest of the file. Stop nesting before that."""
    return state.level >= _DEEPEST and paragraph(state, first, last, silent)
