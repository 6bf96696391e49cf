"""MediaWiki XML dumps, streamed a page at a time."""

from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError, iterparse

from keyconcept.errors import InputError, require
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_PROSE_TAGS = frozenset({"ref", "references", "table", "gallery", "math", "code", "pre", "syntaxhighlight"})
# Files, categories and other wikis have local names, but always a prefix with no space after its colon.
_PREFIXED = lazy_regex(r"[^:]{1,20}:\S")
_SWITCH_OR_QUOTES = lazy_regex(r"__\p{Lu}+__|'{2,}")
# Chinese wikis give a word in each script: `-{zh-hans:…; zh-hant:…}-`.
_SCRIPT_VARIANTS = lazy_regex(r"-\{(?:\w\|)?(?:[a-z-]+:)?([^{};]*+)[^{}]*+\}-")
_UNPARSED = lazy_regex(r"\[\[|\{[{|]|^[|!]")


def stream(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Parsed | InputError]:
    max_bytes = options.max_file_bytes
    for page, language in _articles(file, name):
        title, revisions = page.findtext("{*}title", ""), page.findall("{*}revision")
        if page.find("{*}redirect") is not None or not revisions:
            continue
        identifier = f"{name}:{page.findtext('{*}id') or title}"
        markup = revisions[-1].findtext("{*}text", "")
        if len(markup) > max_bytes:
            yield InputError(f"{identifier}: over the limit of {max_bytes:,} bytes. Raise --max-file-bytes")
        else:
            yield Parsed(Document(_prose(markup), title=title, id=identifier, language=language), identifier)


def titles(file: IO[bytes], name: str) -> Iterator[str]:
    """Of articles and redirects."""
    return (page.findtext("{*}title", "") for page, _ in _articles(file, name))


def _articles(file: IO[bytes], name: str) -> Iterator[tuple[Element, str | None]]:
    try:
        events = iterparse(file, ("start", "end"))
        _, root = next(events)
        if root.tag.rpartition("}")[2] != "mediawiki":
            raise InputError(f"{name}: this XML is not a MediaWiki dump. Convert it to text, Markdown or JSON Lines")
        language = root.get(_LANGUAGE)
        for event, element in events:
            if event == "end" and element.tag.rpartition("}")[2] == "page":
                if element.findtext("{*}ns", "0") == "0":
                    yield element, language
                root.clear()
    except ParseError as error:
        raise InputError(f"{name}: the dump is cut short or damaged ({error})") from error


def _prose(markup: str) -> str:
    code = require("mwparserfromhell", extra="train").parse(markup, skip_style_tags=True)
    _drop_non_prose(code)
    text = _SCRIPT_VARIANTS.sub(r"\1", _SWITCH_OR_QUOTES.sub("", code.strip_code()))
    return "\n\n".join(line for line in map(str.strip, text.splitlines()) if line and not _UNPARSED.search(line))


def _drop_non_prose(code: Any) -> None:
    """In place, and in one pass: removing nodes one by one takes quadratic time."""
    kept = []
    for node in code.nodes:
        kind = type(node).__name__
        if kind == "Wikilink" and _PREFIXED.match(str(node.title)):
            continue
        if kind == "Tag":
            if str(node.tag).lower() in _NOT_PROSE_TAGS:
                continue
            _drop_non_prose(node.contents)
        kept.append(node)
    code.nodes = kept
