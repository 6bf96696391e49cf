"""A saved e-mail message: its subject and its own words, without quoted replies, signature and attachments."""

import codecs
import email
import email.policy
from collections.abc import Iterable, Iterator
from email.message import Message

import regex

from keyconcept.errors import InputError
from keyconcept.limits import check_chars
from keyconcept.readers.blocks import LINE_BREAK, Assembler, Block, Role, Run
from keyconcept.readers.entry import Entry, ReadOptions
from keyconcept.readers.markup import Attributes, BlockReader, prepared
from keyconcept.readers.plain import decode

_SUBJECT_PREFIXES = regex.compile(r"(?i)(?:\s*+(?:(?P<reply>re|aw|sv|antw)|fwd?|wg|tr)\s*+:|\s*+\[[\w.-]{1,40}+\])*+")
_LONGEST_SUBJECT = 2000
_SIGNATURE = regex.compile(r"(?:--|_{10,}+|Sent from my [\w ]{1,30}+\.?|Get Outlook for \w++)\Z")
_ATTRIBUTION = regex.compile(
    r"(?:wrote|writes|schrieb[^:]{0,100}+|a écrit|escribió|ha scritto|schreef[^:]{0,100}+) ?:\Z"
)
_FORWARD = regex.compile(r"(?i)-{2,}+ ?(?:original|forwarded) message ?-{2,}+|begin forwarded message:")
_HEADER = regex.compile(r"(?:From|Sent|Date|To|Cc|Subject|Reply-To|Von|Gesendet|An|Betreff|De|Envoyé|À|Objet) ?: ")
_SENDER = regex.compile(r"(?:From|Von|De) ?: [^@]{0,100}+@")
_QUOTED_PARTS = regex.compile(r"gmail_signature|gmail_attr|moz-signature|moz-cite-prefix|moz-email-headers")
_ITEM = regex.compile(r"(?:[-*•]|\d{1,3}[.)]) ")
# Mail is wrapped at about 72 characters, so a line well short of that was ended on purpose.
_SHORT_LINE = 50
_LONGEST_ATTRIBUTION = 300


def parse(data: bytes, name: str, options: ReadOptions) -> Entry:
    try:
        message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip())
        bodies = list(_bodies(message))
    except RecursionError as error:
        raise InputError(f"{name}: its parts are nested too deeply for a message") from error
    if not message.keys():
        raise InputError(f"{name}: not an e-mail message: it has no header such as From or Subject")
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise InputError(f"{name}: this message is encrypted. Save a decrypted copy")
    subject = _subject(message)
    prefixes = _SUBJECT_PREFIXES.match(subject)
    is_reply = bool(prefixes and prefixes["reply"] and prefixes.starts("reply")[0] < subject.index(":"))
    assembler = Assembler(name, options)
    for body in bodies:
        text = _text(body, name)
        check_chars(len(text), options.max_chars, name)
        is_page = body.get_content_subtype() == "html"
        assembler.extend(
            _own(_page_blocks(text, name, is_reply) if is_page else _text_blocks(text, is_reply), is_reply)
        )
    return assembler.entry(subject[prefixes.end() if prefixes else 0 :])


def _subject(message: Message) -> str:
    """The library's newer parser decodes it, but takes quadratic time for a long header."""
    raw = next((value for field, value in message.raw_items() if field.lower() == "subject"), "")
    return str(email.policy.default.header_fetch_parse("Subject", raw[:_LONGEST_SUBJECT]))


def _bodies(part: Message) -> Iterator[Message]:
    """Of alternatives the last, which is the richest."""
    if part.get_content_disposition() == "attachment":
        return
    if isinstance(payload := part.get_payload(), list):
        found = [bodies for inner in payload if isinstance(inner, Message) and (bodies := list(_bodies(inner)))]
        for bodies in found[-1:] if part.get_content_subtype() == "alternative" else found:
            yield from bodies
    elif part.get_content_type().startswith(("text/plain", "text/html", "multipart/")) and str(payload).strip():
        yield part  # also one that promises parts and has none


def _text(part: Message, name: str) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    try:
        return data.decode(part.get_content_charset("utf-8"))
    except (LookupError, ValueError):  # it names no character set, or a wrong one
        return decode(data, name)


def _page_blocks(text: str, name: str, is_reply: bool) -> list[Block]:
    def is_quoted(number: int, tag: str, attributes: Attributes) -> bool:
        is_quotation = tag == "blockquote" and (
            attributes.get("type") == "cite" or "gmail" in attributes.get("class", "")
        )
        return (is_reply and is_quotation) or bool(_QUOTED_PARTS.search(attributes.get("class", "")))

    blocks: list[Block] = []
    BlockReader(name, blocks.append, is_dropped=is_quoted).read(prepared(text))
    return [line for block in blocks for line in block.lines()]


def _text_blocks(text: str, is_reply: bool) -> Iterator[Block]:
    block = Block()
    for written in text.splitlines():
        line = "" if is_reply and written.startswith(">") else written.lstrip("> \t").rstrip()
        stands_alone = _SIGNATURE.match(line) or _FORWARD.match(line) or _HEADER.match(line)
        item = _ITEM.match(line)
        if not line or stands_alone or item:
            yield from block.lines()
            block = Block(role=Role.LIST_ITEM if item else None)
        block.runs.append(Run(line[item.end() if item else 0 :] + (LINE_BREAK if len(line) < _SHORT_LINE else " ")))
        if stands_alone:
            yield block
            block = Block()
    yield from block.lines()


def _own(blocks: Iterable[Block], is_reply: bool) -> Iterator[Block]:
    """An earlier message that is forwarded counts, without its header. One that is answered does not."""
    in_signature = in_header = False
    for block in blocks:
        if not (text := block.text):
            continue
        if _FORWARD.match(text) or _SENDER.match(text):
            if is_reply:
                return
            in_signature, in_header = False, True
        elif _SIGNATURE.match(text):
            in_signature = True
        elif not (in_header and _HEADER.match(text)):
            in_header = False
            if not in_signature and not (len(text) < _LONGEST_ATTRIBUTION and _is_attribution(text)):
                yield block


def _is_attribution(text: str) -> bool:
    """`On 3 May, Ada wrote:`, but not `As Darwin wrote:`."""
    return bool(_ATTRIBUTION.search(text)) and any(mark == "@" or mark.isdigit() for mark in text)
