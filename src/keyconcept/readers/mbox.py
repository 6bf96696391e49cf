"""A mailbox, as mail programs export it (RFC 4155): one document a message.

The standard `mailbox` needs a plain file that it can seek in, and splits a message at any line that begins "From ".
"""

import codecs
import io
from collections.abc import Iterator
from typing import IO

import regex

from keyconcept.errors import InputError
from keyconcept.limits import check_bytes
from keyconcept.readers import mail
from keyconcept.readers.parsed import Parsed, ReadOptions

# The sender and the time of arrival, which some programs leave out.
_SEPARATOR = regex.compile(rb"From (?:\S++ ++\w{3},? .{0,30}\d\d?:\d\d.*+|\S*@\S++|-|MAILER-DAEMON)?\s*+")
_ESCAPED_FROM = regex.compile(rb">++From ")
_HEADER_FIELD = regex.compile(rb"[!-9;-~]++:")
# Thunderbird only flags a message that the user deleted, until the folder is compacted.
_STATUS = regex.compile(rb"(?im)^X-Mozilla-Status: *+([0-9a-f]{4})")
_DELETED = 0x0008
_END_OF_HEADER = regex.compile(rb"\n\r?\n")


def stream(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[Parsed | InputError]:
    for number, data in _messages(file, options.max_file_bytes):
        where = f"{name}:{number}"
        try:
            check_bytes(len(data), options.max_file_bytes, where)
            if data.strip() and not _is_deleted(data):
                yield mail.parse(data, where, options)
        except InputError as error:
            yield error


def _messages(file: IO[bytes], max_bytes: int) -> Iterator[tuple[int, bytes]]:
    """Each with the number of its first line. Of one that is over the limit, little more than the limit is kept."""
    message, start, previous = bytearray(), 1, b""
    for number, line in enumerate(_lines(file, max_bytes + 1), 1):
        line = line.removeprefix(codecs.BOM_UTF8) if number == 1 else line
        if previous.startswith(b"From ") and _HEADER_FIELD.match(line) and _SEPARATOR.fullmatch(previous):
            yield start, bytes(message)
            message, start = bytearray(), number - 1
        elif len(message) <= max_bytes:
            message += _unescaped(previous)
        previous = line
    yield start, bytes(message + _unescaped(previous))


def _lines(file: IO[bytes], longest: int) -> Iterator[bytes]:
    """With line ends of any kind. Latin-1 keeps every byte as it is."""
    text = io.TextIOWrapper(file, "latin-1", newline="")
    try:
        while line := text.readline(longest):
            yield line.encode("latin-1")
    finally:
        if not file.closed:
            text.detach()  # the file is the caller's to close


def _unescaped(line: bytes) -> bytes:
    return line[1:] if line.startswith(b">") and _ESCAPED_FROM.match(line) else line


def _is_deleted(data: bytes) -> bool:
    status = _STATUS.search(_END_OF_HEADER.split(data, maxsplit=1)[0])
    return bool(status and int(status[1], 16) & _DELETED)
