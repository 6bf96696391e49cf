"""A record with named fields, such as a JSON object or a table's row, as a document."""

from collections.abc import Mapping, Sequence
from typing import Any

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.parsed import Parsed, ReadOptions
from keyconcept.records import Document

# In order of preference.
TEXT_NAMES = ("text", "full text", "fulltext", "body", "content", "contents", "abstract", "transcript", "article")
_VAGUE_TEXT_NAMES = ("document", "description", "summary", "message", "comment", "review", "notes", "note")
_TITLE_NAMES = ("title", "headline", "heading", "subject", "name")
_ID_NAMES = ("id", "doc id", "docid", "document id", "identifier", "uid", "doi", "url")
COLUMN_NAMES = frozenset(TEXT_NAMES + _VAGUE_TEXT_NAMES + _TITLE_NAMES + _ID_NAMES)
_SEPARATORS = lazy_regex(r"[\s_-]+")


def column_name(header: str) -> str:
    return _SEPARATORS.sub(" ", header).strip().lower()


def choose_columns(
    names: Sequence[str], sample: Sequence[Mapping[str, Any]], options: ReadOptions, where: str
) -> tuple[str, str, str]:
    """The text, title and id columns: those asked for, or else those with a usual name. The last two may be empty."""

    def column(asked: str | None, usual: Sequence[str], taken: str = "") -> str:
        if asked and column_name(asked) not in names:
            raise InputError(f"{where}: no column {asked!r}. The columns are: {', '.join(names)}")
        return column_name(asked) if asked else next((name for name in usual if name in names and name != taken), "")

    usual = sorted(TEXT_NAMES + _VAGUE_TEXT_NAMES, key=lambda name: not _holds_text(name, sample))
    text = column(options.text_column, usual) or _wordiest(names, sample, where)
    if names.count(text) > 1:
        raise InputError(f"{where}: two columns are named {text!r}. Rename one")
    return text, column(options.title_column, _TITLE_NAMES, text), column(options.id_column, _ID_NAMES, text)


def _holds_text(name: str, sample: Sequence[Mapping[str, Any]]) -> bool:
    """An `article` may be a product's number, and `content` may be empty."""
    cells = (cell for row in sample if isinstance(cell := row.get(name), str) and cell.strip())
    return any(name == "text" or " " in cell.strip() or not cell.isascii() for cell in cells)


def _wordiest(names: Sequence[str], sample: Sequence[Mapping[str, Any]], where: str) -> str:
    spaces = {name: sum(row[name].count(" ") for row in sample if isinstance(row.get(name), str)) for name in names}
    most, second, *_ = [*sorted(spaces.values(), reverse=True), 0, 0]
    if most <= 2 * second:
        raise InputError(f"{where}: cannot tell which column holds the text ({', '.join(names)}). Use --text-column")
    return max(spaces, key=spaces.__getitem__)


def entry_of(fields: Mapping[str, Any], where: str, text: str, title: str, identifier: str) -> Parsed:
    """The last three name fields."""
    title, identifier = title.strip().lower(), identifier.strip().lower()
    language = fields.get("lang") or fields.get("language")
    for name, value in ((text, fields.get(text)), (title, fields.get(title)), ("lang", language)):
        if value is not None and not isinstance(value, str):
            raise InputError(f'{where}: "{name}" must be a string, not {str(value)[:40]}')
    document = Document(
        fields.get(text) or "",
        title=fields.get(title) or "",
        id=where if fields.get(identifier) is None else str(fields[identifier]),
        language=language or None,
    )
    return Parsed(document, where, fields)
