"""The links that were added to a note, known by digests so that the ledger holds none of its words."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from keyconcept.corpus.links.syntax import WrittenLink, links_in

_CONTEXT_CHARS = 24


@dataclass(eq=False)
class AddedLink:
    written: str  # with its marks
    words: str
    target: str
    before: str  # the characters before it, which tell it from a copy
    # A deleted link stays, so that it is not added again. After a crash, the note shows whether a change reached it.
    state: Literal["being added", "present", "being removed", "deleted"] = "being added"

    @classmethod
    def of(cls, body: str, link: WrittenLink, target: str) -> "AddedLink":
        words = body[slice(*link.words)]
        return cls(digest(body[link.start : link.end]), digest(words), digest(target), _before(body, link))

    def is_for(self, target: str) -> bool:
        return self.target == digest(target)

    def has_words(self, words: str) -> bool:
        return self.words == digest(words)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def located(added: Sequence[AddedLink], body: str) -> dict[AddedLink, WrittenLink]:
    """Those that are still there as we wrote them. One that the user has changed or typed again is their own."""
    waiting, found = [each for each in added if each.state != "deleted"], {}
    alike = defaultdict(list)
    for link in links_in(body) if waiting else ():
        alike[digest(body[link.start : link.end])].append(link)
    for each in waiting:
        if copies := alike[each.written]:
            found[each] = next((link for link in copies if _before(body, link) == each.before), copies[0])
            copies.remove(found[each])
    return found


def settled(added: Sequence[AddedLink], body: str) -> list[AddedLink]:
    """Brought up to date with the note, after a write, a crash or the user's edit."""
    present, kept = located(added, body), []
    for each in added:
        if each in present or each.state in ("present", "deleted"):
            each.state = "present" if each in present else "deleted"
            kept.append(each)
    return kept


def unwrapped(body: str, links: Iterable[WrittenLink]) -> str:
    """With only the words of these links."""
    pieces, done = [], 0
    for link in sorted(links):
        pieces += [body[done : link.start], body[slice(*link.words)]]
        done = link.end
    return "".join([*pieces, body[done:]])


def _before(body: str, link: WrittenLink) -> str:
    return digest(body[max(link.start - _CONTEXT_CHARS, 0) : link.start])
