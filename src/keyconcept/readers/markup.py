"""The blocks of an HTML tree, for web pages and for the chapters of an e-book."""

from collections.abc import Callable, Iterator

import regex
from lxml import etree

from keyconcept.errors import InputError
from keyconcept.readers.blocks import LINE_BREAK, Block, Role, Run

_UNSEEN = frozenset(
    "head script style template noscript svg iframe object canvas video audio nav button select textarea dialog rt rp"
    " annotation annotation-xml".split()
)
BLOCK_TAGS = frozenset(
    "p div li dt dd td th tr h1 h2 h3 h4 h5 h6 pre blockquote section article aside header footer main figure"
    " figcaption caption table ul ol dl hr address details summary hgroup form fieldset legend center".split()
)
_BOLD, _CODE = frozenset({"b", "strong", "dfn"}), frozenset({"pre", "code", "kbd", "samp", "math"})
_ITALIC = frozenset({"i", "em"})
_ROLES = {"li": Role.LIST_ITEM, "dt": Role.TERM, "dd": Role.DESCRIPTION}
# ARIA and EPUB roles.
_NOT_PROSE_ROLES = frozenset(
    "navigation banner contentinfo complementary search menu menubar dialog alertdialog toc landmarks pagebreak"
    " noteref backlink bibliography index loi lot titlepage halftitlepage copyright-page imprint colophon".split()
)
_HIDDEN = regex.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_EMPTY_ELEMENT = regex.compile(r"<(title|script|style|textarea|iframe|a|b|span|code)\b([^<>]{0,1000}?)/>")
_END_OF_PAGE = regex.compile(r"(?i)</(?:html|body)\s*+>")
_WORD_END = regex.compile(r"\p{Ll}{4}")


def tree(text: str, name: str) -> etree._Element:
    """The parser would lose what follows XHTML's `<title/>` or an early `</html>`, though browsers show it."""
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    text = _END_OF_PAGE.sub("", _EMPTY_ELEMENT.sub(r"<\1\2></\1>", text))
    root = etree.fromstring(text.encode(errors="replace") + b"<p>", parser)
    for error in parser.error_log.filter_from_fatals():
        raise InputError(f"{name}:{error.line}: too many tags are open here. Save the page again from a browser")
    return etree.Element("html") if root is None else root


def blocks(root: etree._Element, is_dropped: Callable[[etree._Element], bool] = lambda _: False) -> Iterator[Block]:
    block, level, bold, italic, link, code = Block(), 0, 0, 0, 0, 0
    roles: list[Role | None] = [None]
    walk = etree.iterwalk(root, ("start", "end"))
    dropped = None
    for event, element in walk:
        tag, step = element.tag, 1 if event == "start" else -1
        if step > 0 and element is not root and (_is_unseen(element) or is_dropped(element)):
            dropped = element
            walk.skip_subtree()
            continue
        if tag in BLOCK_TAGS and block.runs:
            yield block
            block = Block()
        if element is not dropped:
            bold, code = bold + step * (tag in _BOLD), code + step * (tag in _CODE)
            italic, link = italic + step * (tag in _ITALIC), link + step * (tag == "a" and "href" in element.attrib)
            if tag in _ROLES:
                roles = [*roles, _ROLES[tag]] if step > 0 else roles[:-1]
            if len(tag) == 2 and tag[0] == "h" and tag[1] in "123456":
                level = int(tag[1]) if step > 0 else 0
        if tag == "sup" and step > 0 and block.runs and _WORD_END.fullmatch(block.runs[-1].text[-4:]):
            block.runs.append(Run(" "))  # the mark of a note, unlike the 2 of m2
        text = (LINE_BREAK if tag == "br" else element.text) if step > 0 else element is not root and element.tail
        if text and (block.runs or not text.isspace()):
            block.runs.append(Run(text, bold=bold > 0, italic=italic > 0, link=link > 0, code=code > 0))
            block.level, block.role = level, roles[-1]
    yield block


def _is_unseen(element: etree._Element) -> bool:
    if element.tag in _UNSEEN or not element.attrib:
        return element.tag in _UNSEEN
    roles = f"{element.get('role', '')} {element.get('epub:type', '')}".replace("doc-", "").split()
    return (
        element.get("hidden", "until-found") != "until-found"
        or element.get("aria-hidden") == "true"
        or bool(_HIDDEN.search(element.get("style", "")))
        or not _NOT_PROSE_ROLES.isdisjoint(roles)
    )
