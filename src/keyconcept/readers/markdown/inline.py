"""The marks inside a Markdown block. markdown-it gives no offsets for them, so they are matched here."""

from collections import defaultdict, deque
from collections.abc import Iterator
from html import unescape

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.markdown.emphasis import emphasis_ranges
from keyconcept.readers.markdown.raw_latex import command_at
from keyconcept.readers.scanning import INLINE_MATHS, Closers
from keyconcept.records import Range

_TARGET = r"(?:\((?:[^()\n]++|\([^()\n]*+\))*+\)|\[[^\[\]\n]*+\])"
# Not `a<b and b>c`: a tag has no attributes, or one with a value.
_TAG = r"/?[A-Za-z][\w-]*+(?:\s*+/?|\s[^<>=]{0,40}+=[^<>]*+)>"
# No repeat can pass its own opener, which keeps the cost linear. The first line only saves time.
_MARK = lazy_regex(
    rf"""
    (?=[\0\x01`$<%!?{{}}\[\]&\#*_~=>^\\:(@])(?:
      (?P<ticks>(?<![`\\])`++)
    | (?P<opener><!--|<%|\\[(\[]|<(?P<code_tag>code|pre|script|style)\b[^<>]*+>)
    | (?<!\\)\\(?P<latex>[A-Za-z]{{2,}}+)\*? | (?P<brace>\}})
    | <r[tp]\b[^<>]*+>[^<>]*+(?:</r[tp]>)?                   # how a word in ruby is pronounced
    | (?P<skipped>
        [\0\x01]++ | \$\$[^$]*+\$\$ | {INLINE_MATHS} | %%[^%]*+%% | (?<![^\r\n])(?:!!!|\?\?\?\+?)\ \w++
      | \{{\{{[^{{}}]*+\}}\}} | \{{[%\#:.][^{{}}]*+\}} | \{{[\w:-]++\}}(?=`) | :[a-z_]++:(?=`)
      | \\?\\@ref\([^()\s]*+\) | \(ref:[\w-]++\) | \[-?@[^\[\]]++\](?![(\[])     # bookdown's and Pandoc's references
      | (?<![\w.])@(?:(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|def|exm|exr)[-:][\w-]++|[A-Za-z]++\d{{2}}\w*+)
      | !\[\[[^\[\]]*+\]\] | !\[[^\[\]]*+\]{_TARGET}? | \[\^[^\[\]]*+\] | \[![^\[\]]*+\][-+]?
      | <(?!/?(?:a|b|i|u|em|strong|mark|span|dfn|abbr|ruby|rb)\b){_TAG}
      | &\#?\w++;
      )
    | (?P<tag><{_TAG})
    | (?P<link_start>\[\[(?:[^\[\]|\n]*+\||\#\^?|(?:[^\[\]/\n]*+/)++)? | \[(?=[^\[\]]*+\]{_TARGET}))
    | (?P<link_end>\#(?<=\[\[[^\[\]|\n]{{0,200}}+)[^\[\]\n]*+\]\] | \]\] | \]{_TARGET})
    | (?P<emphasis>\*++|_++)
    | (?<!\\)\\(?=["'$.)\#<>|+!-])                          # an escape
    | ~~ | (?<=\S)== | ==(?=\S)
    | >(?<=(?<![^\r\n])[ \t]*+>)[ \t>]*+                     # the marks of a quotation
    | (?<!\S)\^[A-Za-z0-9-]++(?=[ \t]*+(?:[\r\n]|\Z))       # a block's id
    | \[(?<=[-*+]\ \[)[\ xX]\](?=\ )                        # a task's box
    | (?P<bracket>[\[\]])
    )
    """,
    regex.VERBOSE,
)
_LABEL = lazy_regex(r"\[([^\[\]]{1,200}+)\]")
_REFERENCE = lazy_regex(r"(?m)^[ >]{0,6}\[([^\[\]]{1,200}+)\]:")
_TICKS = lazy_regex("`++")
_CLOSERS = {"<!--": "-->", "<%": "%>", "\\(": "\\)", "\\[": "\\]"}
# Without one of these, `\(…\)` is a pair of escaped brackets.
_FORMULA_SIGN = lazy_regex(r"\\[A-Za-z]|(?<!\\)[=^_]")
_LONGEST_FORMULA = 500
_TAG_NAME = lazy_regex(r"<(/?)(\w++)")
_TAG_STYLES = {"b": "bold", "strong": "bold", "dfn": "bold", "i": "italic", "em": "italic", "a": "links"}


class InlineScanner:
    """For the blocks of one text, taken in order."""

    def __init__(self, text: str) -> None:
        self._text, self._closers = text, Closers(text)
        # `[words]` is a link if the text gives it an address.
        self._references = set(map(_plain, _REFERENCE.findall(text)))

    def ranges(self, start: int, end: int) -> Iterator[tuple[str, Range]]:
        """Each with the name of its field in `Layout`."""
        emphasis_marks: list[Range] = []
        opened: dict[str, int] = {}
        code_spans, label_end = None, -1
        # The offset after the closing brace of each LaTeX command whose argument is read.
        argument_ends: set[int] = set()
        while mark := _MARK.search(self._text, start, end):
            kind, start = mark.lastgroup, mark.end()
            if kind == "emphasis":
                emphasis_marks.append(mark.span())
            elif kind == "skipped":
                yield "skipped", mark.span()
            elif kind == "latex":
                if command := command_at(self._text, mark["latex"], *mark.span(), end):
                    start = command.end
                    yield command.kind, (mark.start(), start)
                    if command.words:
                        argument_ends.add(command.words[1] + 1)
                        yield from [(command.style, command.words)] if command.style else ()
            elif kind == "bracket":
                if (label := _LABEL.match(self._text, mark.start(), end)) and _plain(label[1]) in self._references:
                    label_end = label.end()
                    yield from (("markup", mark.span()), ("links", label.span(1)))
                elif start == label_end:
                    yield "markup", mark.span()
            elif kind == "brace":
                yield from [("markup", mark.span())] if start in argument_ends else ()
            elif kind in ("ticks", "opener"):
                code_spans = code_spans or _CodeSpans(self._text, start, end)
                closed = code_spans.end_of(mark) if kind == "ticks" else self._end_of(mark, end)
                if closed or mark["code_tag"]:
                    start = closed or start
                    yield "skipped", (mark.start(), start)
                elif mark[0].startswith("\\"):  # an escaped bracket
                    yield "markup", (mark.start(), mark.start() + 1)
            else:
                yield "markup", mark.span()
                yield from _styled(mark, opened)
        yield from emphasis_ranges(self._text, emphasis_marks)

    def _end_of(self, opener: regex.Match[str], stop: int) -> int | None:
        closer = _CLOSERS.get(opener[0]) or f"</{opener['code_tag']}>"
        if not closer.startswith("\\"):
            return self._closers.end_of(closer, opener.end(), stop)
        end = self._closers.end_of(closer, opener.end(), min(stop, opener.end() + _LONGEST_FORMULA))
        return end if end and _FORMULA_SIGN.search(self._text, opener.end(), end) else None


class _CodeSpans:
    """A run of backticks is closed by the next run of the same length."""

    def __init__(self, text: str, start: int, end: int) -> None:
        self._ends: defaultdict[int, deque[int]] = defaultdict(deque)
        for run in _TICKS.finditer(text, start, end):
            self._ends[len(run[0])].append(run.end())

    def end_of(self, opener: regex.Match[str]) -> int | None:
        ends = self._ends[len(opener[0])]
        while ends and ends[0] <= opener.end():
            ends.popleft()
        return ends[0] if ends else None


def _plain(label: str) -> str:
    return " ".join(label.casefold().split())


def _styled(mark: regex.Match[str], opened: dict[str, int]) -> Iterator[tuple[str, Range]]:
    """The words that a link or tag closes. `opened` remembers where those of each style began."""
    style: str | None = None
    if mark["tag"] and (tag := _TAG_NAME.match(mark[0])):
        style, is_closing = _TAG_STYLES.get(tag[2]), bool(tag[1])
    elif mark.lastgroup:
        style, is_closing = "links", mark.lastgroup == "link_end"
    if style and not is_closing:
        opened[style] = mark.end()
    elif style and (start := opened.pop(style, mark.start())) < mark.start():
        yield style, (start, mark.start())


def words_of(source: str, *, with_maths: bool = False) -> str:
    """On one line and without marks. Of what is skipped, code in backticks and character references stay."""
    marks = sorted(span for kind, span in InlineScanner(source).ranges(0, len(source)) if kind in ("skipped", "markup"))
    pieces, done = [], 0
    for start, end in marks:
        mark = source[start:end]
        shown = {"`": mark.strip("`"), "&": unescape(mark), "$": mark * with_maths}
        pieces += [source[done:start], shown.get(mark[0], "")]
        done = end
    return " ".join("".join([*pieces, source[done:]]).split())
