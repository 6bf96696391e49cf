"""Add tags to front matter, or remove them, without touching another character.

A YAML library would write the whole block anew, so it is only asked where things are. Every edit is then read back.
"""

import json

import regex

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.notes import tag_field
from keyconcept.notes.tag_field import TagField, line_end, line_start, tags_in
from keyconcept.readers import front_matter
from keyconcept.readers.front_matter import TAXONOMIES, Block
from keyconcept.readers.sites import UNKNOWN, Site

_LINE_END = lazy_regex(r"\r\n?|\n")
# What YAML would read as something other than a word.
_NEEDS_QUOTES = lazy_regex(r"(?i)(?:null|true|false|yes|no|on|off|y|n)$|[^\p{L}]|.*[^\w/-]")
_EMPTY_FIELD = lazy_regex(r"(?m)^[ ]*+tags(?::| = \[\])[ \t]*+(?:\r\n?|\n)(?!\s*+-\s)")
_EMPTY_BLOCK = lazy_regex(r"---\s++---\s*+")
# These count only at the very top: fences that we could not read, perhaps under a comment; the lines of Org mode and
# Logseq; Nikola's comment; and Pandoc's title block, which is not Obsidian's `%%`.
_OTHER_FRONT_MATTER = lazy_regex(
    r"""
      \s*+(?: --- | \+\+\+ | ;;; | \{\s*+" | \#\+\w | (?:-[ ])?[\w-]++::[ ] | (?:<!--\s*+)?\.\.[ ]\w++:[ ] | %(?!%) )
    | \s*+<!--(?s:(?>.*?-->))\s*+(?:---|\+\+\+)\s++[\w-]++[ ]*+[:=]
    """,
    regex.VERBOSE,
)
# The metadata of MultiMarkdown, Pelican and MkDocs is a first paragraph of `Name: value` lines.
_METADATA_LINES = lazy_regex(
    r"\s*+(?:(?P<name>\w[\w -]*+):(?P<value>[^\r\n]*+)(?:(?:\r\n?|\n)[ \t]++\S[^\r\n]*+)*+(?:\r\n?|\n|\Z))++"
    r"[ \t]*+(?:[\r\n#]|---|\Z)"
)
_METADATA_NAMES = {"title", "tags", "keywords", "slug", "date", "author", "authors", "category", "summary", "template"}
_TEMPLATE_MARK = lazy_regex(r"<%|\{\{|\{%")
_CODE_OR_TEMPLATER = lazy_regex(r"(?s)```.*?(?:```|\Z)|`[^`\n]*+`|(?P<templater><%)")
_UNSAFE = "its tags are written in a way that cannot be edited safely"


def head_of(text: str) -> str:
    """The front matter with its line end, or nothing."""
    block = front_matter.block_of(text)
    return text[: line_end(text, block.end)] if block else ""


def check_not_template(head: str, body: str) -> None:
    """What we add would pass to every note made from it, and its code may write the front matter itself."""
    has_templater = "<%" in body and any(part["templater"] for part in _CODE_OR_TEMPLATER.finditer(body))
    if (
        has_templater
        or _TEMPLATE_MARK.search(head)
        or (not head and body.lstrip().startswith(("{{", "{%")) and "\n---" in body)
    ):
        raise InputError("it holds template code")


def check_taggable(head: str, body: str, site: Site = UNKNOWN) -> None:
    """Refuse a note that our tags would damage."""
    check_not_template(head, body)
    # A new block above it would turn it into text.
    if not head and (_OTHER_FRONT_MATTER.match(body) or (site.program != "Obsidian" and _has_metadata_lines(body))):
        raise InputError("its front matter or title block is of a kind that cannot hold our tags")
    if not head and site.program == "mdBook":
        raise InputError("mdBook would print front matter as text")
    if not site.declares_tags and len(tag_field.path_in(head, site)) > 1:
        raise InputError('its Zola site declares no tags for its language. Add {name = "tags"} to its taxonomies')


def with_tags(head: str, tags: list[str], newline: str, site: Site = UNKNOWN) -> str:
    if not (block := front_matter.block_of(head)):
        fence = "+++" if site.program == "Zola" else "---"
        return with_tags(f"{fence}{newline}{fence}{newline}", tags, newline, site)
    if tag_field.path_in(head, site)[0] == TAXONOMIES and TAXONOMIES not in tag_field.fields_in(head):
        opening = f"[{TAXONOMIES}]{newline}tags = " if block.syntax == "toml" else f"{TAXONOMIES}:{newline}  tags: "
        table = f"{opening}[{', '.join(map(_quoted, tags))}]{newline}"
        return _checked(head, _inserted(head, block.start + len(block.body), table), tags, site)
    field = tag_field.locate(head, block, site)
    if field.form == "string":
        return _with_tags_in_string(head, block, field, tags, site)
    position, addition = _addition(head, block, field, tags, newline)
    return _checked(head, _inserted(head, position, addition), tags_in(head, site) + tags, site)


def without_tags(head: str, tags: list[str], site: Site = UNKNOWN, *, had_field: bool, had_block: bool) -> str:
    edited = head
    for tag in tags:
        if tag in (present := tags_in(edited, site)):
            edited = _without(edited, len(present) - 1 - present[::-1].index(tag), present, site)
    if edited != head and not had_field and not tags_in(edited, site):
        edited = _checked(head, _EMPTY_FIELD.sub("", edited, count=1), [], site)
    return "" if not had_block and _EMPTY_BLOCK.fullmatch(edited) else edited


def line_end_of(text: str) -> str:
    return found[0] if (found := _LINE_END.search(text)) else "\n"


def _has_metadata_lines(body: str) -> bool:
    """A lone `Date:` is prose, and so is `Tags: #idea`, whose hashtags count wherever they stand."""
    if not (lines := _METADATA_LINES.match(body)):
        return False
    pairs = zip(lines.captures("name"), lines.captures("value"), strict=True)
    names = {name.lower() for name, value in pairs if not value.lstrip().startswith(("#", "[["))} & _METADATA_NAMES
    return len(names) > 1 or not names.isdisjoint(("title", "tags", "keywords", "slug"))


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


def _with_tags_in_string(head: str, block: Block, field: TagField, tags: list[str], site: Site) -> str:
    """The string becomes a list of the tags that its program reads in it. Jekyll's `tags: a b` keeps its form."""
    ((start, end),) = field.items
    present = tags_in(head, site)
    if site.program == "Jekyll" and len(present) > 1:
        tags = [tag for each in tags if (tag := each.replace(" ", "-")) not in present]
        end -= head[start] in "\"'"
        return _checked(head, _inserted(head, end, "".join(f" {tag}" for tag in tags)), present + tags, site)
    value = tag_field.fields_in(head).get("tags")
    if site.program != "Obsidian" and len(present) > 1 and front_matter.is_space_separated(value or ""):
        raise InputError("its tags are one string with spaces: one tag to Hugo, several to Jekyll. Make them a list")
    listed = ", ".join(map(_yaml_word if block.syntax == "yaml" else _quoted, present + tags))
    return _checked(head, f"{head[:start]}[{listed}]{head[end:]}", present + tags, site)


def _without(head: str, index: int, present: list[str], site: Site) -> str:
    block = front_matter.block_of(head)
    assert block
    field = tag_field.locate(head, block, site)
    items = [(start, end) for start, end in field.items if end > start]
    if field.form == "string":
        is_quoted = head[items[0][0]] in "\"'"
        words = front_matter.TAG_IN_STRING.finditer(head, items[0][0] + is_quoted, items[0][1] - is_quoted)
        items = [word.span() for word in words]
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
    return _checked(head, head[:start] + head[end:], present[:index] + present[index + 1 :], site)


def _checked(head: str, edited: str, tags: list[str], site: Site) -> str:
    """The edited front matter must hold these tags, and all else as before."""
    try:
        is_rest_same = tag_field.other_fields(edited, site) == tag_field.other_fields(head, site)
        is_right = is_rest_same and tags_in(edited, site) == tags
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
