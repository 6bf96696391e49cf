"""The YAML, TOML or JSON block at the top of a Markdown file."""

import json
import tomllib
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import regex

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.sites import UNKNOWN, Site, SiteFinder

TAXONOMIES = "taxonomies"
Syntax = Literal["yaml", "toml", "json"]

_OPENING = lazy_regex(r"\s*+(?P<fence>---|\+\+\+)[ \t]*+(?:\r\n?|\n)")
_CLOSING = {
    "---": lazy_regex(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*+(?=[\r\n]|\Z)"),
    "+++": lazy_regex(r"(?<=[\r\n])\+\+\+[ \t]*+(?=[\r\n]|\Z)"),
}
# Hugo's JSON has no fences. It ends at the first brace that begins a line.
_BARE_JSON = lazy_regex(r'\{\s*+".*?[\r\n]\}', regex.DOTALL)
TAG_IN_STRING = lazy_regex(r"""[^\s,]++""")
_COMMA_OR_HASH = lazy_regex(r",|(?<=\s)(?=#)")
_FIRST_FIELD = lazy_regex(r"(?:\s|#[^\r\n]*+)*+(?:[\w\"'][\w \"'.-]*+[:=]|[\[{]|\Z)")
_remembered: ContextVar[dict[tuple[Syntax, str], Any] | None] = ContextVar("front matter", default=None)


@dataclass(frozen=True)
class Block:
    """`body` is what lies between the fences, and begins at `start`. `end` is past the closing fence."""

    syntax: Syntax
    body: str
    start: int
    end: int


def split(text: str, name: str) -> tuple[dict[str, Any], int]:
    """The fields, named in lower case, and the offset where the front matter ends (0 without any)."""
    if not (block := block_of(text)):
        return {}, 0
    try:
        fields = {key: value for key, value in fields_of(block).items() if value is not None}
    except ValueError:
        # Templates leave invalid YAML behind; the note's prose is still worth reading.
        warnings.warn(f"{name}: its front matter is invalid, so its title and tags are ignored", stacklevel=1)
        return {}, block.end
    return _with_tags_as_on_site(fields, block.syntax, Path(name)), block.end


def block_of(text: str) -> Block | None:
    """Prose between two rules is not front matter."""
    if bare := _BARE_JSON.match(text):
        return Block("json", bare[0], 0, bare.end())
    opening = _OPENING.match(text)
    closing = opening and _CLOSING[opening["fence"]].search(text, opening.end())
    if not opening or not closing:
        return None
    body = text[opening.end() : closing.start()]
    syntax: Syntax = "toml" if opening["fence"] == "+++" else "json" if _is_json_object(body) else "yaml"
    block = Block(syntax, body, opening.end(), closing.end())
    if _FIRST_FIELD.match(body):
        return block
    with suppress(ValueError):
        return block if fields_of(block) else None
    return None


def fields_of(block: Block) -> dict[str, Any]:
    """Raises ValueError if the block is invalid. The values are shared between callers, who must not change them."""
    fields = _parsed(block.syntax, block.body)
    pairs = fields.items() if isinstance(fields, dict) else ()
    return {str(key).lower(): None if value in ("null", "~") else value for key, value in pairs}


def uses_taxonomies(fields: Mapping[str, Any]) -> bool:
    """Zola keeps tags in a table of that name."""
    return "tags" not in fields and isinstance(fields.get(TAXONOMIES), dict)


def path_to_tags(fields: Mapping[str, Any], site: Site = UNKNOWN) -> tuple[str, ...]:
    """The field that the note's program takes its tags from, after the table that it is in, if any."""
    if uses_taxonomies(fields) or (site.program == "Zola" and "tags" not in fields):
        return TAXONOMIES, "tags"
    if site.program == "Hugo" and isinstance(fields.get("params"), dict) and "tags" in fields["params"]:
        return "params", "tags"
    if (single := fields.get("tag")) or single == []:
        # Where no program is known, `tag: v1.2` names a release.
        is_topic = isinstance(single, list) or (isinstance(single, str) and not any(map(str.isdigit, single)))
        if site.program == "Jekyll" or (not site.program and "tags" not in fields and is_topic):
            return ("tag",)
    return ("tags",)


def table_with_tags(fields: Mapping[str, Any], site: Site = UNKNOWN) -> Mapping[str, Any]:
    *tables, _ = path_to_tags(fields, site)
    table = fields.get(tables[0]) if tables else fields
    return table if isinstance(table, Mapping) else {}


def tags_of(fields: Mapping[str, Any], site: Site = UNKNOWN) -> list[str]:
    name = path_to_tags(fields, site)[-1]
    tags = table_with_tags(fields, site).get(name) or []
    if isinstance(tags, str):
        tags = [tags] if name == "tag" or site.string_is_one_tag else _split_tags(tags, site)
    if not isinstance(tags, list) or any(isinstance(tag, list | dict) for tag in tags):
        raise InputError("its tags are not a list of words")
    return [str(tag) for tag in tags if tag != ""]


def is_space_separated(tags: str) -> bool:
    """As Jekyll reads `tags: hashing algorithms`."""
    return len(tags.split()) > 1 and not _COMMA_OR_HASH.search(tags)


def _split_tags(tags: str, site: Site) -> list[str]:
    if site.program == "Jekyll" or is_space_separated(tags):
        return TAG_IN_STRING.findall(tags)
    return [tag.strip() for tag in _COMMA_OR_HASH.split(tags)]


def _with_tags_as_on_site(fields: dict[str, Any], syntax: Syntax, path: Path) -> dict[str, Any]:
    """Where programs read the tags differently, and the note is a file, `tags` becomes the list that its own reads."""
    with suppress(InputError, OSError):
        if (isinstance(fields.get("tags"), str) or fields.keys() & {"tag", "params"}) and path.is_file():
            tags = tags_of(fields, SiteFinder().site_of(path, syntax, fields))
            if tags != tags_of(fields):
                return fields | {"tags": tags}
    return fields


def _is_json_object(body: str) -> bool:
    with suppress(ValueError):
        return body.lstrip().startswith("{") and _parsed("json", body) is not None
    return False


@contextmanager
def remembering() -> Iterator[None]:
    """Parse each block only once meanwhile. Tagging asks about every note's several times, and YAML is slow."""
    token = _remembered.set({})
    try:
        yield
    finally:
        _remembered.reset(token)


def _parsed(syntax: Syntax, body: str) -> Any:
    if (remembered := _remembered.get()) is None:
        return _parse(syntax, body)
    if (syntax, body) not in remembered:
        remembered[syntax, body] = _parse(syntax, body)
    return remembered[syntax, body]


def _parse(syntax: Syntax, body: str) -> Any:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        if syntax != "yaml":
            return json.loads(body) if syntax == "json" else tomllib.loads(body)
        fields = YAML(typ="base").load(body)
    except (YAMLError, RecursionError, TypeError) as error:
        raise ValueError("invalid front matter") from error
    if "*" in body and _has_more_values(fields, 10 * len(body)):
        raise ValueError("the front matter's references multiply without bound")
    return fields


def _has_more_values(root: Any, limit: int) -> bool:
    """Counts a value each time that a YAML reference repeats it."""
    waiting = [root]
    while waiting and limit >= 0:
        value = waiting.pop()
        inner = [*value, *value.values()] if isinstance(value, dict) else value if isinstance(value, list) else ()
        limit -= len(inner)
        waiting += inner
    return limit < 0
