"""Which field of the front matter holds a note's tags, what they are, and where each stands in the text."""

from dataclasses import dataclass
from typing import Any, Literal

import regex
from ruamel.yaml import YAML
from ruamel.yaml.nodes import MappingNode, ScalarNode, SequenceNode

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import front_matter
from keyconcept.readers.front_matter import Block
from keyconcept.readers.sites import UNKNOWN, Site
from keyconcept.records import Range

_STRING = r""" "{3}(?:[^\\]|\\.)*?"{3,5} | '{3}.*?'{3,5} | "(?:[^"\\]|\\.)*+" | '[^']*+' """
_IN_LIST = lazy_regex(rf"\#[^\r\n]*+ | (?P<item>{_STRING}) | (?P<end>\])", regex.VERBOSE | regex.DOTALL)
_TOML_NAME = r"""(?:[\w-]++|"[\w -]*+"|'[\w -]*+')"""
_TOML_PATH = rf"{_TOML_NAME}(?:[ \t]*+\.[ \t]*+{_TOML_NAME})*+"
_IN_TOML = lazy_regex(
    rf"""
      ^[ \t]*+\[\[?[ \t]*+(?P<table>{_TOML_PATH})[ \t]*+\]\]?[ \t]*+(?=\#|\r?$)
    | ^[ \t]*+(?P<key>{_TOML_PATH})[ \t]*+=[ \t]*+
    | \#[^\r\n]*+ | {_STRING}
    """,
    regex.VERBOSE | regex.DOTALL | regex.MULTILINE,
)
_IN_JSON = lazy_regex(r'(?i)(?P<key>"tags"\s*+:\s*+)|"(?:[^"\\]|\\.)*+"|[{}]')


@dataclass(frozen=True)
class TagField:
    """Offsets into the note. `items` are the ranges of a list's tags, or the one range of a string.

    New tags go at `insertion` if there are no items. For a field that is "absent", the whole field goes there.
    """

    form: Literal["absent", "blank", "string", "lines", "brackets"]
    items: list[Range]
    insertion: int
    indent: str = ""
    # For an absent field: whether its neighbours are between braces, and so parted by commas.
    in_braces: bool = False


def fields_in(head: str) -> dict[str, Any]:
    block = front_matter.block_of(head)
    try:
        return front_matter.fields_of(block) if block else {}
    except ValueError as error:
        raise InputError("its front matter is invalid") from error


def path_in(head: str, site: Site = UNKNOWN) -> list[str]:
    return list(front_matter.path_to_tags(fields_in(head), site))


def has_tag_field(head: str, site: Site = UNKNOWN) -> bool:
    return path_in(head, site)[-1] in front_matter.table_with_tags(fields_in(head), site)


def tags_in(head: str, site: Site = UNKNOWN) -> list[str]:
    return front_matter.tags_of(fields_in(head), site)


def other_fields(head: str, site: Site = UNKNOWN) -> dict[str, Any]:
    """All but the tags: what an edit must leave as it is."""
    fields, (*tables, name) = fields_in(head), path_in(head, site)
    others = {key: value for key, value in front_matter.table_with_tags(fields, site).items() if key != name}
    if not tables:
        return others
    fields.pop(tables[0], None)
    return fields | ({tables[0]: others} if others else {})


def locate(head: str, block: Block, site: Site) -> TagField:
    if block.syntax == "json":
        return _locate_in_json(head, block)
    path = path_in(head, site)
    return _locate_in_toml(head, block, path) if block.syntax == "toml" else _locate_in_yaml(head, block, path)


def line_start(text: str, position: int) -> int:
    return max(text.rfind("\n", 0, position), text.rfind("\r", 0, position)) + 1


def line_end(text: str, position: int) -> int:
    """Past the line's break."""
    found = regex.compile(r"\r\n?|\n").search(text, position)
    return found.end() if found else len(text)


def _locate_in_yaml(head: str, block: Block, path: list[str]) -> TagField:
    def span(node: Any) -> Range:
        return block.start + node.start_mark.index, block.start + node.end_mark.index

    key, value = None, YAML(typ="base", pure=True).compose(block.body)
    for name in path:
        table = value
        pairs = table.value if isinstance(table, MappingNode) else []
        key, value = next((pair for pair in reversed(pairs) if str(pair[0].value).lower() == name), (None, None))
    if isinstance(value, SequenceNode):
        form: Literal["brackets", "lines"] = "brackets" if value.flow_style else "lines"
        return TagField(form, list(map(span, value.value)), span(value)[0] + 1)
    if key and isinstance(value, ScalarNode):
        start, end = span(value)
        if start < end:
            return TagField("string", [(start, end)], end)
        return TagField("blank", [], line_end(head, span(key)[1]), " " * key.start_mark.column)
    if pairs and table.flow_style:
        return TagField("absent", [], span(table)[0] + 1, in_braces=True)
    indent = " " * pairs[0][0].start_mark.column if pairs else ""
    is_nested = len(path) > 1
    return TagField(
        "absent", [], line_start(head, span(table)[0]) if is_nested else block.start + len(block.body), indent
    )


def _locate_in_toml(head: str, block: Block, path: list[str]) -> TagField:
    def names(dotted: str) -> list[str]:
        return [name.strip(" \t\"'").lower() for name in dotted.split(".")]

    table: list[str] = []
    insertion = None
    for part in _IN_TOML.finditer(head, block.start, block.start + len(block.body)):
        if part["key"] and table + names(part["key"]) == path:
            return _value_at(head, part.end())
        if part["table"]:
            table = names(part["table"])
            if table == path[:-1]:
                insertion = line_end(head, part.end())
            elif insertion is None and len(path) == 1:
                insertion = part.start()
    return TagField("absent", [], block.start + len(block.body) if insertion is None else insertion)


def _locate_in_json(head: str, block: Block) -> TagField:
    depth = 0
    for part in _IN_JSON.finditer(head, block.start, block.start + len(block.body)):
        depth += (part[0] == "{") - (part[0] == "}")
        if part["key"] and depth == 1:
            return _value_at(head, part.end())
    return TagField("absent", [], head.index("{", block.start) + 1, "  ", in_braces=True)


def _value_at(head: str, start: int) -> TagField:
    """A list or a string of TOML or JSON."""
    if (string := _IN_LIST.match(head, start)) and string["item"]:
        return TagField("string", [string.span()], string.end())
    if head[start] != "[":
        raise InputError("its tags are not a list")
    items = []
    for part in _IN_LIST.finditer(head, start):
        if part["end"]:
            break
        if part["item"]:
            items.append(part.span())
    return TagField("brackets", items, start + 1)
