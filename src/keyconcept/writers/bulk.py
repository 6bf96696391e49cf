"""Lines for the `_bulk` API of Elasticsearch and OpenSearch: an action, then the document."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any, TextIO

from keyconcept.records import Result
from keyconcept.writers.jsonl import as_record, json_line

INDEX = "keyconcept"
_LONGEST_ID_BYTES = 512
# At least what their date detection takes by default: 2024-01, 2024-01-15T10:30Z, 2024/01/15 10:30:00.
_LIKE_A_DATE = re.compile(r"[-+]?\d{4,}(?:[-/]\d+){1,2}(?:[-+ \d:Z]*|T.*)|[-+]?\d{4,}T[\d:].*")


def write(results: Iterable[Result], stream: TextIO, *, with_text: bool = False, bulk_index: str = INDEX) -> None:
    """A new field takes its type from its first value, and a field of dates refuses every later text.

    So a document with a text like a date is sent twice: first with a word in its place, then as it is. Both have one
    id, so that they reach one shard in that order, and the second replaces the first.
    """
    for result in results:
        record = as_record(result, with_text=with_text) | {"tags": [concept.text for concept in result]}
        versions = [record] if (undated := _without_dates(record)) == record else [undated, record]
        identifier = _identifier(result.id or (_digest(json_line(record)) if len(versions) > 1 else ""))
        action = {"index": {"_index": bulk_index} | ({"_id": identifier} if identifier else {})}
        stream.writelines(json_line(action) + json_line(version) for version in versions)


def _without_dates(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_dates(field) for name, field in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_without_dates, value))
    return "text" if isinstance(value, str) and _LIKE_A_DATE.fullmatch(value) else value


def _identifier(name: str) -> str:
    encoded = name.encode(errors="backslashreplace")
    return encoded.decode() if len(encoded) <= _LONGEST_ID_BYTES else _digest(name)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
