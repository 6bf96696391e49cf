"""A document's words and places, as a reader should see them quoted."""

from typing import Protocol

from keyconcept.lazy_regex import lazy_regex

_MARKDOWN = lazy_regex(r"[\\`*_\[\]<>|~$&#{}]|==|%%|(?<=\w):(?=//|\w+:)|(?<=\bwww)\.|(?<=\w)@|^[-+]|(?<=^\d+)[.)]")
# A terminal would act on these.
_CONTROL = lazy_regex(r"[^\P{Cc}\t\n\r]")
_ACTIVE_IN_TEX = lazy_regex(r"[<>`]|\\?\$|\{(?=[{%])|\}(?=\})|\](?=[(\[])|\[(?=\[|sound:|/?latex|\$)|(?<=\w):(?=//)")
_SAFE_TEX = {"<": r"\lt ", ">": r"\gt ", "`": "'", "$": "", r"\$": r"\unicode{36}"}
_TEX_THAT_ACTS = lazy_regex(
    r"\\(?=[()\]]|(?<!\\\\)\[|href|url|require|html|class|style|cssId|includegraphics|[gex]?def)"
)


class Placed(Protocol):
    @property
    def heading(self) -> str | None: ...
    @property
    def page(self) -> int | None: ...
    @property
    def page_label(self) -> str | None: ...
    @property
    def time(self) -> float | None: ...


def place_of(found: Placed) -> str:
    """The printed page, the time or the heading: whichever finds it best."""
    if found.page is not None:
        return f"p. {found.page_label or found.page}"
    return clock(found.time) if found.time is not None else found.heading or ""


def clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def printable(text: str) -> str:
    """Control characters in a document must not reach the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " if c.isspace() else "\ufffd" for c in text)


def without_controls(text: str) -> str:
    """For a format that has no way to escape them. Tabs and line ends stay."""
    return _CONTROL.sub("\ufffd", text)


def inert_markdown(text: str) -> str:
    """Escapes what CommonMark, GitHub, Obsidian or Hugo would act on."""
    return _MARKDOWN.sub(lambda mark: "".join(f"\\{c}" for c in mark[0]), printable(text))


def inert_tex(formula: str) -> str:
    """The same formula, with nothing that would close it, or be a tag, link or template where maths is unknown."""
    formula = _ACTIVE_IN_TEX.sub(lambda mark: _SAFE_TEX.get(mark[0], f"{mark[0]} "), printable(formula))
    return _TEX_THAT_ACTS.sub(r"\\backslash ", formula).strip().rstrip("\\")


def inert_cell(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    cell = without_controls(cell)
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")) else cell
