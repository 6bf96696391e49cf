"""Tell a message's own words from earlier messages in it. One that is forwarded counts; one that is answered does not.

The signs are mostly shapes, which all languages share: fields with an address, or a date and a colon above a quotation.
mail-parser-reply and quotequail list each language's words instead, and let a line of underscores end a message.
"""

from collections.abc import Iterator
from dataclasses import replace

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.mail.headers import ADDRESS, Headers, bare_subject
from keyconcept.readers.mail.lines import Line

_FIELD = lazy_regex(r"\*?(?P<label>\p{L}[\p{L}\p{M}-]{0,15}+(?: \p{L}{1,10}+)?)\*? ?[:：]\*? ?(?P<value>(?!//).*+)")
# Outlook names a colleague without an address, so there only the label shows that a field names the sender.
_FROM = lazy_regex(
    r"(?i)from|von|de|da|van|fra|från|od|lähettäjä|feladó|kimden|από|от|від|发件人|寄件者|差出人|보낸 ?사람"
)
_RULE = lazy_regex(r"[-_=]{5,}+|-{2,}+ ?(?P<title>\p{L}[^-]{1,60}+)-{2,}+")
_ORIGINAL = lazy_regex(r"(?i)origin|ursprüng|oprindel|opprinnel|oorspronk|исходное|原始|元の")
_FORWARDED = lazy_regex(r"(?i)forwarded|weitergeleitet|transféré|réexpédié|reenviado|encaminhad|inoltrato|перес")
_WROTE = lazy_regex(r"(?i)\b(?:wrote|writes|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|пишет)\b")
_TIME = lazy_regex(r"\b\d\d?[:.h]\d\d\b")
_DATE = lazy_regex(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)")
_MOST_FIELD_LINES = 30
_MOST_ATTRIBUTION_LINES = 3
_LONGEST_ATTRIBUTION = 300
_LONGEST_MARKER = 50


def own_messages(lines: list[Line], headers: Headers) -> Iterator[list[Line]]:
    """The sender's lines, and then those of each message that is forwarded or pasted, without its header."""
    own: list[Line] = []
    row = 0
    while row < len(lines):
        line = lines[row]
        if line.is_quoted and headers.is_reply:
            row += 1
        elif header := _header_at(lines, row):
            marker = own.pop().text if own and _is_marker(own[-1].text) else ""
            if _is_answered(header, marker, headers):
                break
            yield own
            own, row = [], row + len(header)
        elif _is_attribution(lines, row):
            start = _attribution_start(lines, row)
            del own[max(len(own) - (row - start), 0) :]
            row += 1
            if headers.is_reply and not _is_quoted(lines, row) and _is_dated(lines[start:row]):
                break  # some programs do not mark what they quote
        elif (rule := _RULE.fullmatch(line.text)) and headers.is_reply and _ORIGINAL.search(rule["title"] or ""):
            if not _is_quoted(lines, row + 1):
                break
            row += 1
        else:
            is_after_gap = not own or own[-1].block is not lines[row - 1].block
            own.append(replace(line, opens_paragraph=True) if is_after_gap else line)
            row += 1
    yield own


def _header_at(lines: list[Line], row: int) -> list[Line]:
    """The lines of an earlier message's header, if one begins here: at least two fields, the first for the sender."""
    first = _FIELD.fullmatch(lines[row].text)
    if not first or not (_FROM.fullmatch(first["label"]) or ADDRESS.search(first["value"])):
        return []
    header = [lines[row]]
    for line in lines[row + 1 : row + _MOST_FIELD_LINES]:
        is_field = _FIELD.fullmatch(line.text)
        # Some programs make each field a paragraph.
        if line.opens_paragraph and not (is_field and all(each.opens_paragraph for each in header[1:])):
            break
        if not (is_field or ADDRESS.search(line.text) or header[-1].text.endswith((";", ","))):
            break
        header.append(line)
    rest = " ".join(line.text for line in header[1:])
    has_sender_label, has_address = _FROM.fullmatch(first["label"]), ADDRESS.search(first["value"])
    if has_sender_label and has_address:
        return header if len(header) > 1 else []
    return header if len(header) > 2 and _TIME.search(rest) and _DATE.search(rest) else []


def _is_marker(text: str) -> bool:
    """What a mail program writes above such a header."""
    return bool(_RULE.fullmatch(text) or (len(text) < _LONGEST_MARKER and text[-1] == ":" and _FORWARDED.search(text)))


def _is_answered(header: list[Line], marker: str, headers: Headers) -> bool:
    """Unlike one that the sender pasted, such as that of a bounce, which their own words may follow."""
    fields = [field for line in header if (field := _FIELD.fullmatch(line.text))]
    is_from_recipient = not headers.recipients.isdisjoint(ADDRESS.findall(fields[0]["value"].lower()))
    has_subject = bool(headers.subject) and any(bare_subject(field["value"]) == headers.subject for field in fields)
    if not headers.is_reply:
        return has_subject and is_from_recipient and not headers.is_forward
    is_by_program = (marker and not _FORWARDED.search(marker)) or any(field["label"] == "Sent" for field in fields)
    return bool(has_subject or is_from_recipient or is_by_program)


def _is_attribution(lines: list[Line], row: int) -> bool:
    """Whether this is the last line of `On 3 May, Ada wrote:`, but not of `As Darwin wrote:`."""
    if not lines[row].text.endswith((":", "：")):
        return False
    own = lines[_attribution_start(lines, row) : row + 1]
    text = " ".join(line.text for line in own)
    if len(text) > _LONGEST_ATTRIBUTION:
        return False
    if _is_quoted(lines, row + 1) and not lines[row].is_quoted:
        is_named = _WROTE.search(text) and not text.lower().startswith(("as ", "wie ", "comme "))
        return bool(is_named or ADDRESS.search(text) or (_TIME.search(text) and _DATE.search(text)))
    return _is_dated(own) or bool(_WROTE.search(text) and (ADDRESS.search(text) or _TIME.search(text)))


def _attribution_start(lines: list[Line], row: int) -> int:
    """A long one is wrapped, and then its first line holds the date or the address."""
    start = row
    while row - start + 1 < _MOST_ATTRIBUTION_LINES and not lines[start].opens_paragraph:
        above = lines[start - 1].text
        if _is_dated(lines[start : row + 1]) or not (_DATE.search(above) or ADDRESS.search(above)):
            break
        start -= 1
    return start


def _is_dated(lines: list[Line]) -> bool:
    """With an address in angle brackets, a date and a time, as only a program writes it."""
    text = " ".join(line.text for line in lines)
    return bool("<" in text and ADDRESS.search(text) and _DATE.search(text) and _TIME.search(text))


def _is_quoted(lines: list[Line], row: int) -> bool:
    return row < len(lines) and lines[row].is_quoted
