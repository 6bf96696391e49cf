"""What a Markdown note says of itself, apart from its text: its title, its other names and its tags."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import front_matter
from keyconcept.records import Document, is_within

SUFFIXES = (".md", ".markdown")
# Not a heading's id, as in `{ #intro }`, and not a colour.
_INLINE_TAG = lazy_regex(r"(?<!\S|\{ )#(?![\da-fA-F]{3,8}+[;'\"])([\w/-]++)")
# Tags that are no part of a sentence: they follow the start of a line, a colon or a full stop, and precede no word
# that goes on from them.
_TAGS_APART = lazy_regex(
    r"(?m)(?:^[^\p{L}\r\n#]*+|(?<=[\p{Sentence_Terminal}:])[*_\"'”’)]*+[ \t]++)"
    r"(?P<tags>(?:#[\w/-]++,?[ \t]*+)++)(?=\r?$|\p{Lu}\p{Ll})"
)
# Jekyll's dates and a Zettelkasten's numbers come first in a name, and Notion's ids last.
_NOT_OF_TITLE = lazy_regex(r"^(?:\d{4}-\d\d-\d\d|\d{6,}+|0\d++)(?:[\s_.-]++|$)|\s[\da-f]{32}$")
_SAYS_NOTHING = lazy_regex(r"(?i)(?:untitled|(?:new )?(?:note|doc|document|file|page)s?|\p{Latin})?[\W\d_]*+")
_NAMES_ITS_FOLDER = ("index", "_index", "readme")
_ALIAS_FIELDS, _TAG_FIELDS = ("aliases", "alias"), ("tags", front_matter.TAXONOMIES)


@dataclass(frozen=True)
class NoteFields:
    aliases: list[str]
    tags: list[str]  # of the front matter, and inline ones that stand apart from any sentence
    other_values: list[str]  # of the front matter's other fields, such as a description
    body_start: int
    # Within a sentence, where they may be a chat channel or a hashtag that is only spoken of.
    hashtags: Sequence[str] = ()


def is_note(name: str) -> bool:
    return name.lower().endswith(SUFFIXES)


def titled(document: Document, name: str) -> Document:
    """A note without a title takes its file's name."""
    title = "" if document.title else title_from_name(name)
    return replace(document, title=title) if title else document


def title_from_name(name: str) -> str:
    """Empty if the name is a mere date, a number or `Untitled`."""
    path = PurePosixPath(name)
    stem = path.parent.name if path.stem.lower() in _NAMES_ITS_FOLDER else path.stem
    title = _NOT_OF_TITLE.sub("", stem).replace("_", " ")
    title = title if " " in title else title.replace("-", " ")
    return "" if _SAYS_NOTHING.fullmatch(title) else " ".join(title.split())


def note_fields(document: Document, fields: Mapping[str, Any]) -> NoteFields:
    """`fields` are those that the Markdown reader gave."""
    block, tags = front_matter.block_of(document.text), []
    with suppress(InputError):
        tags = [tag.removeprefix("#") for tag in front_matter.tags_of(fields)]
    body_start, hashtags = block.end if block else 0, list[str]()
    apart = tuple(run.span("tags") for run in _TAGS_APART.finditer(document.text, body_start))
    for tag in _INLINE_TAG.finditer(document.text, body_start):
        if any(map(str.isalpha, tag[1])) and not is_within(document.layout.skipped, tag.start()):
            (tags if is_within(apart, tag.start()) else hashtags).append(tag[1])
    # In Hugo and Zola, an alias is an old address.
    aliases = [name for field in _ALIAS_FIELDS for name in _names(fields.get(field)) if not name.startswith("/")]
    others = (value for field, value in fields.items() if field not in ("title", *_ALIAS_FIELDS, *_TAG_FIELDS))
    other_values = [text for value in others for text in _strings(value)]
    return NoteFields(aliases, list(dict.fromkeys(tags)), other_values, body_start, list(dict.fromkeys(hashtags)))


def stored_note_fields(document: Document) -> NoteFields:
    """Of a note that was read earlier, whose text still begins with its front matter."""
    block, fields = front_matter.block_of(document.text), {}
    with suppress(ValueError):
        fields = front_matter.fields_of(block) if block else {}
    return note_fields(document, fields)


def without_inline_tags(text: str) -> str:
    return _INLINE_TAG.sub("", text) if "#" in text else text


def _names(value: Any) -> list[str]:
    return [name.strip() for name in (value.split(",") if isinstance(value, str) else _strings(value)) if name.strip()]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
