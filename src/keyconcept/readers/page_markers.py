"""What a web page or e-book keeps of a printed book: where its pages begin, and the marks of its footnotes."""

from collections.abc import Mapping

from keyconcept.lazy_regex import lazy_regex

_MARKER_CLASS = lazy_regex(r"(?i)\b(?:x-ebookmaker-)?page[-_]?(?:num(?:ber)?|no|break)\b")
_PAGE = lazy_regex(r"(?i)\W*+(?:(?:pa?ge?|p|s|seite)[\W_]*+)?0*(?P<label>\d{1,5}|[ivxlc]{1,8})\W*+")
_PAGE_ID = lazy_regex(r"(?i)(?:page|pg)[-_]?0*(\d{1,5}|[ivxlc]{1,8})")
_NOTE_MARK = lazy_regex(r"\s*+[\[(]?(?:\d{1,4}(?:[:.-]\d{1,3})?|[*†‡a-z])[\])]?\s*+")


def is_page_marker(attributes: Mapping[str, str]) -> bool:
    return bool(_MARKER_CLASS.search(" ".join(attributes.get(name, "") for name in ("class", "role", "epub:type"))))


def page_label(*written: str) -> str | None:
    """From the first of a marker's title, words and id that names a page: `[Pg 21]`, `(p. 021)`, `page_21`."""
    return next((found["label"] for each in written if (found := _PAGE.fullmatch(each))), None)


def page_of_anchor(attributes: Mapping[str, str]) -> str | None:
    """An empty anchor may be all that marks a page."""
    found = "href" not in attributes and _PAGE_ID.fullmatch(attributes.get("id") or attributes.get("name", ""))
    return found[1] if found else None


def is_note_mark(words: str, *, is_raised: bool) -> bool:
    """For the words of a link within the book."""
    return bool(_NOTE_MARK.fullmatch(words)) and (is_raised or words.strip().startswith("["))
