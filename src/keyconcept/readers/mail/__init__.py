"""A saved e-mail message: its subject and its own words, without quoted replies, signature and attachments."""

import codecs
import email
from email.message import Message

from keyconcept.errors import InputError
from keyconcept.limits import check_chars
from keyconcept.readers.blocks import Assembler
from keyconcept.readers.mail.courtesies import without_courtesies
from keyconcept.readers.mail.headers import Headers
from keyconcept.readers.mail.history import own_messages
from keyconcept.readers.mail.lines import blocks_of, page_lines, text_lines
from keyconcept.readers.mail.parts import bodies, text_of
from keyconcept.readers.parsed import Parsed, ReadOptions


def parse(data: bytes, name: str, options: ReadOptions) -> Parsed:
    try:
        message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
        parts = list(bodies(message))
    except RecursionError as error:
        raise InputError(f"{name}: its parts are nested too deeply for a message") from error
    _check(message, name)
    headers, assembler = Headers.of(message), Assembler(name, options)
    for part in parts:
        text = text_of(part, name)
        check_chars(len(text), options.max_chars, name)
        lines = page_lines(text, name) if part.get_content_subtype() == "html" else text_lines(text)
        for own in own_messages(lines, headers):
            assembler.extend(blocks_of(without_courtesies(own, headers)))
    return assembler.entry(headers.subject)


def _check(message: Message, name: str) -> None:
    if not message.keys():
        raise InputError(f"{name}: not an e-mail message: it has no header such as From or Subject")
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise InputError(f"{name}: this message is encrypted. Save a decrypted copy")
