"""JSON Lines: one object a line, with `text` and optionally `id`, `title` and `lang`."""

import json
from collections.abc import Iterator
from typing import IO

from keyconcept.errors import InputError
from keyconcept.limits import check_bytes
from keyconcept.readers.fields import entry_of
from keyconcept.readers.parsed import Parsed, ReadOptions


def stream(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Parsed | InputError]:
    max_bytes = options.max_file_bytes
    for number, line in enumerate(iter(lambda: file.readline(max_bytes + 1), b""), 1):
        where = f"{name}:{number}"
        if number == 1 and b"\0" in line:
            raise InputError(f"{where}: this is binary data or UTF-16, but JSON Lines is UTF-8. Save it as UTF-8")
        try:
            check_bytes(len(line), max_bytes, where)
            if line.removeprefix(b"\xef\xbb\xbf").strip():
                yield _parse(line, where, options)
        except InputError as error:
            yield error
            while line and not line.endswith(b"\n"):  # the rest of an overlong line
                line = file.readline(1 << 20)


def _parse(line: bytes, where: str, options: ReadOptions) -> Parsed:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise InputError(f"{where}: not valid JSON ({error.msg}, column {error.pos + 1})") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{where}: not UTF-8 at byte {error.start + 1}. Save the file as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where}: not valid JSON ({error})") from error
    if not isinstance(record, dict):
        raise InputError(f'{where}: expected one object a line, such as {{"text": "..."}}')
    fields = {name.strip().lower(): value for name, value in record.items()}
    if (text_field := (options.text_column or "text").strip().lower()) not in fields:
        raise InputError(f'{where}: no "{text_field}" field. The fields are: {", ".join(record) or "none"}')
    return entry_of(fields, where, text_field, options.title_column or "title", options.id_column or "id")
