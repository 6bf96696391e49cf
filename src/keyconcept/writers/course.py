"""How the writers of a whole book or course name it and its entries, and cite its places."""

from keyconcept.corpus.book import Book
from keyconcept.corpus.identity import is_acronym
from keyconcept.records import Entry, Place
from keyconcept.writers.quoting import place_of


def title_of(book: Book, kind: str) -> str:
    """`kind` is what is being written, such as "Index"."""
    return f"{kind}: {book.names[0]}" if len(book.names) == 1 else kind


def with_acronyms(name: str, entry: Entry) -> str:
    acronyms = [alias for alias in entry.aliases if is_acronym(alias)]
    return f"{name} ({', '.join(acronyms)})" if acronyms else name


def cited(book: Book, place: Place, *, always_named: bool = False) -> str:
    """A place's document, if there are several, and its page, time or heading there."""
    name, within = book.names[place.document], place_of(place)
    parts = [name if always_named or len(book.names) > 1 else "", within if within != name else ""]
    return ", ".join(filter(None, parts))


def is_defining(entry: Entry, place: Place) -> bool:
    """Whether a reader who turns to this place finds the definition there."""
    found = entry.definition
    return found is not None and found.document == place.document and place_of(found) == place_of(place)
