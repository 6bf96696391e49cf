"""What Word's styles, and a paragraph's or run's own properties, say of a text."""

from dataclasses import dataclass, replace
from typing import Any

from lxml import etree

from keyconcept.lazy_regex import lazy_regex

_HEADING = lazy_regex(r"heading (\d)")
_CODE = lazy_regex(r"^(?:(?:source|html|inline|program) )?code(?: ?(?:block|char|listing))?$|verbatim|preformatted")
_BODY_OUTLINE_LEVEL = 9
_DEEPEST_STYLE = 20
_SWITCHES = {"bold": "{*}b", "italic": "{*}i", "hidden": "{*}vanish"}


@dataclass(frozen=True, slots=True)
class Format:
    # In English and lower case. A style's id is in the language of the author's Word.
    name: str = ""
    level: int = 0
    is_listed: bool = False
    bold: bool = False
    italic: bool = False
    hidden: bool = False
    code: bool = False


_PLAIN = Format()
Styles = dict[str | None, Format]


def styles_in(part: etree._Element) -> Styles:
    """By id. The style of paragraphs that name none is under None."""
    elements = {value_of(style, "styleId"): style for style in part.iterfind("{*}style")}
    styles: Styles = {}

    def resolved(identifier: str | None, depth: int) -> Format:
        if identifier is None or identifier not in elements or depth > _DEEPEST_STYLE:
            return _PLAIN
        if identifier not in styles:
            style = elements[identifier]
            base = resolved(value_of(style.find("{*}basedOn")), depth + 1)
            name = (value_of(style.find("{*}name")) or "").lower()
            heading = _HEADING.fullmatch(name)
            own = replace(
                base,
                name=name,
                level=int(heading[1]) if heading else base.level,
                bold=base.bold or name == "strong",
                italic=base.italic or name == "emphasis",
                code=base.code or bool(_CODE.search(name)),
            )
            styles[identifier] = _with_run_properties(with_paragraph_properties(own, style), style)
        return styles[identifier]

    found = {identifier: resolved(identifier, 0) for identifier in elements}
    for identifier, style in elements.items():
        if value_of(style, "type") == "paragraph" and value_of(style, "default") in ("1", "true", "on"):
            found[None] = replace(_PLAIN, hidden=found[identifier].hidden)
    return found


def paragraph_style(paragraph: etree._Element, styles: Styles) -> Format:
    return styles.get(value_of(paragraph.find("{*}pPr/{*}pStyle")), _PLAIN)


def run_format(run: etree._Element, paragraph: Format, styles: Styles) -> Format:
    """A paragraph's style sets whole quotations in italics, which stresses nothing, so only the run's own counts.

    Hiding is a toggle: set by both styles, it is off again. What the run itself says is final.
    """
    identifier = value_of(run.find("{*}rPr/{*}rStyle"))
    style = styles.get(identifier, _PLAIN) if identifier else _PLAIN
    if paragraph.hidden:
        style = replace(style, hidden=not style.hidden)
    return _with_run_properties(style, run)


def with_paragraph_properties(base: Format, owner: etree._Element) -> Format:
    if (outline := value_of(owner.find("{*}pPr/{*}outlineLvl")) or "").isdecimal():
        base = replace(base, level=int(outline) + 1 if int(outline) < _BODY_OUTLINE_LEVEL else 0)
    if numbering := value_of(owner.find("{*}pPr/{*}numPr/{*}numId")):
        base = replace(base, is_listed=numbering != "0")
    return base


def _with_run_properties(base: Format, owner: etree._Element) -> Format:
    """A run in a formula has two sets of them."""
    for properties in owner.iterchildren("{*}rPr"):
        switches = {name: properties.find(tag) for name, tag in _SWITCHES.items()}
        stated: dict[str, Any] = {name: is_on(switch) for name, switch in switches.items() if switch is not None}
        base = replace(base, **stated) if stated else base
    return base


def is_on(switch: etree._Element) -> bool:
    return value_of(switch) not in ("0", "false", "off")


def value_of(element: etree._Element | None, attribute: str = "val") -> str | None:
    return None if element is None else element.get(f"{{{etree.QName(element).namespace}}}{attribute}")
