"""Titles: Wikimedia's `all-titles` and `all-titles-in-ns0` files, the pages of a dump, or a plain term list."""

from collections.abc import Iterator

import regex

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers import mediawiki
from keyconcept.readers.files import StrPath, format_suffix, opened
from keyconcept.readers.plain import read_text
from keyconcept.readers.terms import terms_in

_QUALIFIER = lazy_regex(r" ?[(（][^()（）]*[)）]$")


def read_titles(path: StrPath) -> Iterator[str]:
    """Lazily, with spaces for underscores and without a closing `(qualifier)`."""
    for title in _titles(path):
        title = title.replace("_", " ")
        yield _QUALIFIER.sub("", title) if title.endswith((")", "）")) else title


def _titles(path: StrPath) -> Iterator[str]:
    with opened(path) as file:
        if format_suffix(path) == ".xml":
            yield from mediawiki.titles(file, str(path))
            return
        first = file.readline(1000).removeprefix(b"\xef\xbb\xbf").rstrip()
        has_namespaces = first == b"page_namespace\tpage_title" or regex.fullmatch(rb"\d+\t[^\s]+", first)
        if not has_namespaces and first != b"page_title":
            yield from terms_in(read_text(path), separators=False)
            return
        file.seek(0)
        for number, line in enumerate(file, 1):
            try:
                namespace, _, title = line.decode().removeprefix("\ufeff").strip().rpartition("\t")
            except UnicodeDecodeError as error:
                raise InputError(f"{path}:{number}: not UTF-8 at byte {error.start + 1}, as a title list is") from error
            if namespace in ("", "0") and title not in ("", "page_title"):
                yield title
