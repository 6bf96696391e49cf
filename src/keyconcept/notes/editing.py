"""Add tags to front matter, or remove them, without touching another character.

A YAML library would write the whole block anew, so it is only asked where things are. Every edit is then read back.
"""

import json

import regex

from keyconcept.errors import InputError
from keyconcept.notes import tag_field
from keyconcept.notes.tag_field import TagField, line_end, line_start, tags_in
from keyconcept.readers import front_matter
from keyconcept.readers.front_matter import Block

_LINE_END = regex.compile(r"\r\n?|\n")
# What YAML would read as something other than a word.
_NEEDS_QUOTES = regex.compile(r"(?i)(?:null|true|false|yes|no|on|off|y|n)$|[^\p{L}]|.*[^\w/-]")
_EMPTY_FIELD = regex.compile(r"(?m)^[ ]*+tags(?::| = \[\])[ \t]*+(?:\r\n?|\n)(?!\s*+-\s)")
_EMPTY_BLOCK = regex.compile(r"---\s++---\s*+")
# Fences that we could not read, and the metadata lines of Org mode, Logseq and Pelican.
_OTHER_FRONT_MATTER = regex.compile(
    r'\s*+(?:---|\+\+\+|\{\s*+"|#\+\w|[\w-]++:: |(?i:title): [^\n]*+\n(?i:date|tags|slug|category|authors?): )'
)
_TEMPLATE_MARK = regex.compile(r"<%|\{\{|\{%")
_CODE_OR_TEMPLATER = regex.compile(r"(?s)```.*?(?:```|\Z)|`[^`\n]*+`|(?P<templater><%)")
_UNSAFE = "its tags are written in a way that cannot be edited safely"


def head_of(text: str) -> str:
    """The front matter with its line end, or nothing."""
    block = front_matter.block_of(text)
    return text[: line_end(text, block.end)] if block else ""


def check_taggable(head: str, body: str) -> None:
    """Refuse a note that our tags would damage."""
    # A template's tags would pass to every note made from it, and its code may write the front matter itself.
    has_templater = "<%" in body and any(part["templater"] for part in _CODE_OR_TEMPLATER.finditer(body))
    if (
        has_templater
        or _TEMPLATE_MARK.search(head)
        or (not head and body.lstrip().startswith(("{{", "{%")) and "\n---" in body)
    ):
        raise InputError("it holds template code")
    if not head and _OTHER_FRONT_MATTER.match(body):  # a new block above it would turn it into text
        raise InputError("its front matter is of a kind that cannot be edited")


def with_tags(head: str, tags: list[str], newline: str, *, is_zola_site: bool = False) -> str:
    """On a Zola site, a note that has no field for tags gets it under `[taxonomies]`."""
    if not (block := front_matter.block_of(head)):
        return f"---{newline}tags:{newline}{_yaml_lines(tags, '', newline)}---{newline}"
    fields = tag_field.fields_in(head)
    if is_zola_site and block.syntax == "toml" and not fields.keys() & {"tags", front_matter.TAXONOMIES}:
        table = f"[{front_matter.TAXONOMIES}]{newline}tags = [{', '.join(map(_quoted, tags))}]{newline}"
        return _checked(head, _inserted(head, block.start + len(block.body), table), tags)
    field = tag_field.locate(head, block)
    if field.form == "string":
        return _with_tags_in_string(head, field, tags)
    position, addition = _addition(head, block, field, tags, newline)
    return _checked(head, _inserted(head, position, addition), tags_in(head) + tags)


def without_tags(head: str, tags: list[str], *, had_field: bool, had_block: bool) -> str:
    edited = head
    for tag in tags:
        if tag in (present := tags_in(edited)):
            edited = _without(edited, len(present) - 1 - present[::-1].index(tag), present)
    if edited != head and not had_field and not tags_in(edited):
        edited = _checked(head, _EMPTY_FIELD.sub("", edited, count=1), [])
    return "" if not had_block and _EMPTY_BLOCK.fullmatch(edited) else edited


def line_end_of(text: str) -> str:
    return found[0] if (found := _LINE_END.search(text)) else "\n"


def _addition(head: str, block: Block, field: TagField, tags: list[str], newline: str) -> tuple[int, str]:
    """Where to insert what."""
    words = list(map(_yaml_word if block.syntax == "yaml" else _quoted, tags))
    listed = ", ".join(words)
    if field.form == "brackets":
        return (field.items[-1][1], f", {listed}") if field.items else (field.insertion, listed)
    if field.form == "lines":
        start, end = field.items[-1]
        dash = head[line_start(head, start) : start].rstrip()
        return line_end(head, end), "".join(f"{dash} {word}{newline}" for word in words)
    if field.form == "blank":
        return field.insertion, _yaml_lines(tags, field.indent, newline)
    if block.syntax == "json":
        return field.insertion, f'{newline}{field.indent}"tags": [{listed}]' + "," * bool(tag_field.fields_in(head))
    if block.syntax == "toml":
        return field.insertion, f"tags = [{listed}]{newline}"
    if field.in_braces:
        return field.insertion, f"tags: [{listed}], "
    return field.insertion, f"{field.indent}tags:{newline}{_yaml_lines(tags, field.indent, newline)}"


def _with_tags_in_string(head: str, field: TagField, tags: list[str]) -> str:
    """`tags: a, b` becomes a list. `tags: a b` is two tags to Jekyll and one to others, so it keeps its form."""
    ((start, end),) = field.items
    present = tags_in(head)
    if not front_matter.is_space_separated(head[start:end]) or "#" in head[start:end]:
        listed = ", ".join(map(_yaml_word, present + tags))
        return _checked(head, f"{head[:start]}[{listed}]{head[end:]}", present + tags)
    if head[start] in "\"'|>":
        raise InputError("its tags are one string with spaces, which may be one tag or several. Make them a list")
    tags = [tag.replace(" ", "-") for tag in tags]
    return _checked(head, _inserted(head, end, "".join(f" {tag}" for tag in tags)), present + tags)


def _without(head: str, index: int, present: list[str]) -> str:
    block = front_matter.block_of(head)
    assert block
    field = tag_field.locate(head, block)
    items = [(start, end) for start, end in field.items if end > start]
    if field.form == "string":
        items = [word.span() for word in regex.compile(r"[^\s,]+").finditer(head, *items[0])]
    if len(items) != len(present):
        raise InputError("its tags are no longer a plain list")
    start, end = items[index]
    if field.form == "lines":
        start, end = line_start(head, start), line_end(head, end)
    elif index:
        gap = head[items[index - 1][1] : start]
        start -= len(gap) - len(gap.rstrip().removesuffix(","))
    elif separator := regex.compile(r"\s*+,[ \t]*+|[ \t]++(?=[^\s#\]])").match(head, end):
        end = separator.end()
    return _checked(head, head[:start] + head[end:], present[:index] + present[index + 1 :])


def _checked(head: str, edited: str, tags: list[str]) -> str:
    """The edited front matter must hold these tags, and all else as before."""
    try:
        is_right = tags_in(edited) == tags and tag_field.other_fields(edited) == tag_field.other_fields(head)
    except InputError:
        is_right = False
    if not is_right:
        raise InputError(_UNSAFE)
    return edited


def _yaml_lines(tags: list[str], indent: str, newline: str) -> str:
    return "".join(f"{indent}  - {_yaml_word(tag)}{newline}" for tag in tags)


def _yaml_word(tag: str) -> str:
    return _quoted(tag) if _NEEDS_QUOTES.match(tag) else tag


def _quoted(tag: str) -> str:
    return json.dumps(tag, ensure_ascii=False)


def _inserted(text: str, position: int, addition: str) -> str:
    return text[:position] + addition + text[position:]
