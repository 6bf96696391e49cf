"""The parts of a message that hold its body, and their text."""

from collections.abc import Iterator
from email.message import Message

import webencodings

from keyconcept.readers.plain import decode

# Browsers decode GBK as its superset, and refuse a few old encodings that only mail still has.
_CODECS = {"gbk": "gb18030", "replacement": None}


def bodies(part: Message) -> Iterator[Message]:
    """Of alternatives the last, which is the richest."""
    if part.get_content_disposition() == "attachment":
        return
    if isinstance(payload := part.get_payload(), list):
        found = [inner for each in payload if isinstance(each, Message) and (inner := list(bodies(each)))]
        for inner in found[-1:] if part.get_content_subtype() == "alternative" else found:
            yield from inner
    elif part.get_content_type().startswith(("text/plain", "text/html", "multipart/")) and str(payload).strip():
        yield part  # also one that promises parts and has none


def codec_of(label: str) -> str:
    """A label means what it does in browsers: `iso-8859-1` is Windows-1252. In mail, ASCII is only the default."""
    if label.lower() in ("us-ascii", "ascii"):
        return "utf-8"
    encoding = webencodings.lookup(label)
    return (encoding and _CODECS.get(encoding.name, encoding.codec_info.name)) or label


def text_of(part: Message, name: str) -> str:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    try:
        text = data.decode(codec_of(part.get_content_charset("utf-8")))
    except (LookupError, ValueError):  # it names no character set, or a wrong one
        text = decode(data, name)
    if str(part.get_param("format")).lower() == "flowed":
        return "\n".join(_unflowed(text, deletes_space=str(part.get_param("delsp")).lower() == "yes"))
    return text


def _unflowed(text: str, *, deletes_space: bool) -> Iterator[str]:
    """RFC 3676: a line that ends with a space goes on in the next, if that is quoted as deeply."""
    pieces: list[str] = []
    open_marks = ""
    for line in [*text.splitlines(), ""]:
        unquoted = line.lstrip(">")
        marks, content = line[: len(line) - len(unquoted)], unquoted.removeprefix(" ")
        is_separator = content == "-- "
        if pieces and (marks != open_marks or is_separator or not content):
            yield f"{open_marks} {''.join(pieces)}"
            pieces = []
        is_flowed = content.endswith(" ") and not is_separator
        pieces.append(content[:-1] if is_flowed and deletes_space else content)
        open_marks = marks
        if not is_flowed:
            yield f"{marks} {''.join(pieces)}"
            pieces = []
