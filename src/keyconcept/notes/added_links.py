"""The links that were added to a note, known by digests so that the ledger holds none of its words."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from keyconcept.corpus.links.syntax import WrittenLink, links_in
from keyconcept.readers import markdown
from keyconcept.records import Range, is_within

_CONTEXT_CHARS = 8, 32


@dataclass(eq=False)
class AddedLink:
    written: str  # with its marks
    words: str
    target: str
    context: list[str]  # the characters before and after it, few and more, which tell it from a copy
    # A deleted link stays, so that it is not added again. After a crash, the note shows whether a change reached it.
    state: Literal["being added", "present", "being removed", "deleted"] = "being added"

    @classmethod
    def of(cls, body: str, link: WrittenLink, target: str) -> "AddedLink":
        words = body[slice(*link.words)]
        return cls(digest(body[link.start : link.end]), digest(words), digest(target), _context(body, link))

    def is_in_place(self, body: str, link: WrittenLink) -> bool:
        """Whether some of what stood beside it is still there."""
        return not set(self.context).isdisjoint(_context(body, link))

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
        if body[link.start - 1 : link.start] != "!":  # an embed
            alike[digest(body[link.start : link.end])].append(link)
    code = _code_in(body) if any(alike[each.written] for each in waiting) else ()
    for each in waiting:
        if copies := [link for link in alike[each.written] if not is_within(code, link.start)]:
            found[each] = max(copies, key=lambda link: len(set(each.context) & set(_context(body, link))))
            alike[each.written].remove(found[each])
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


def _context(body: str, link: WrittenLink) -> list[str]:
    sides = (
        (f"<{body[max(link.start - n, 0) : link.start]}", f">{body[link.end : link.end + n]}") for n in _CONTEXT_CHARS
    )
    return [digest(side)[:8] for pair in sides for side in pair]


@lru_cache(maxsize=4)
def _code_in(body: str) -> tuple[Range, ...]:
    return markdown.layout_of(body, [(0, len(body))])[0].code if "`" in body or "~~~" in body else ()
