"""What a message's headers say about its text."""

import email.policy
from dataclasses import dataclass
from email.message import Message

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.readers.mail.parts import codec_of

ADDRESS = lazy_regex(r"(?<![\w.+-])[\w.+-]++@[\w-]++(?:\.[\w-]++)++")
# As mail programs write them in many languages. `VS` is a reply in Finnish, and a forward in Danish and Norwegian.
_REPLY = "re|aw|sv|antw|r|rif|res|odp|ynt|vá|atb|απ|σχετ|bls|отв|ответ|відп|回复|回覆|答复|答覆|返信|회신|답장|رد|השב"
_FORWARD = "fwd?|wg|tr|rv|enc|i|vb|vl|doorst|pd|fs|[iİ]lt|πρθ|пересл|转发|轉寄|転送|전달"
_PREFIXES = lazy_regex(
    rf"(?i)(?:\s*+(?P<prefix>(?P<reply>{_REPLY})|(?P<forward>{_FORWARD})|vs)(?:\[\d++\])?\s*+[:：]"
    r"|\s*+\[[\w.-]{1,40}+\])*+"
)
_CHARSET_LABEL = lazy_regex(r"(?<==\?)[\w.:-]++(?=(?:\*[\w-]++)?\?[BbQq]\?)")
_NAME_WORD = lazy_regex(r"\p{L}{2,}+")
# The library's parser takes quadratic time for a long header.
_LONGEST_HEADER = 2000


@dataclass(frozen=True)
class Headers:
    # Without `Re:` and the like.
    subject: str
    is_reply: bool
    is_forward: bool
    # In lower case: the recipients' addresses, and the words of their names and of the sender's.
    recipients: frozenset[str]
    recipient_names: frozenset[str]
    sender_names: frozenset[str]

    @classmethod
    def of(cls, message: Message) -> "Headers":
        subject, recipients = _header(message, "subject"), f"{_header(message, 'to')}, {_header(message, 'cc')}"
        prefixes = _PREFIXES.match(subject)
        assert prefixes
        first = prefixes.starts("prefix")[:1]
        is_forward = bool(first) and first == prefixes.starts("forward")[:1]
        # Forwards have this header too, so it decides only where the subject says nothing.
        is_reply = first == prefixes.starts("reply")[:1] if first else "In-Reply-To" in message
        addresses = frozenset(ADDRESS.findall(recipients.lower()))
        names = _names(recipients), _names(_header(message, "from"))
        return cls(bare_subject(subject), is_reply, is_forward, addresses, *names)


def bare_subject(subject: str) -> str:
    return _PREFIXES.sub("", subject, count=1).strip()


def _header(message: Message, name: str) -> str:
    """As text, with its encoded words decoded."""
    raw = next((value for field, value in message.raw_items() if field.lower() == name), "")[:_LONGEST_HEADER]
    relabelled = _CHARSET_LABEL.sub(lambda label: codec_of(label[0]), raw)
    return str(email.policy.default.header_fetch_parse("Subject", relabelled))


def _names(header: str) -> frozenset[str]:
    return frozenset(_NAME_WORD.findall(regex.sub(r"@[\w.-]++", "", header.lower())))
