"""Which concept is a kind of which, where an English text says so (Hearst 1992). Shared words prove nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from keyconcept.lazy_regex import lazy_regex
from keyconcept.text.function_words import function_words

_KIND = r"(?:kind|type|form|sort|class|variant|variety|subtype|subclass|special case|example|instance)s? of"
_MARKS = lazy_regex(r"\]\([^()]*+\)|\]\[[^\[\]]*+\]|\s\([^()]{0,40}\)|[*_`\[\]\"“”]|\\\w++\{|\}")
_IS_A = lazy_regex(
    rf" (?:(?P<verb>is|are)(?: simply| just| also)? |means |refers to )(?P<article>an? |any )?"
    rf"(?P<kind>(?:\w++ )?{_KIND} (?:an? )?)?(?P<adjectives>(?:[\w-]++ ){{0,2}})"
)
# Where the subject of a general statement may begin, and where its genus may end.
_OPENS_STATEMENT = lazy_regex(r"(?:\A|[.:!?] |\n|, |\bthat )(?:(?P<article>[Aa]n?|[Tt]he) )?\Z")
_CLOSES_GENUS = lazy_regex(
    r"[.,;]| (?:that|which|whose|where|in which|with|for|used|such that|consisting|\w+ed (?:by|to|in))\b"
)
_SUCH_AS = lazy_regex(r",? such as (?:an? |the )?")
_AND_OTHER = lazy_regex(r",? (?:and|or) other ")
_NEXT_ITEM = lazy_regex(r"(?:, |,? (?:and|or) )(?:an? |the )?")
_CLOSES_ITEM = lazy_regex(r"[.,;:)]| (?:and|or|is|are|can|may|have|has)\b|\Z")
# `the size of types such as…` may give examples of either noun.
_FOLLOWS_ANOTHER_NOUN = lazy_regex(r"\b(?:of|in|for|on|with|from|to) (?:\w++ ){0,2}\Z")
_NO_KIND = frozenset("fake false former pseudo possible potential not non single separate different".split())
_NEARBY_CHARS = 120


class Mention(NamedTuple):
    start: int
    end: int
    concept: int


def stated_kinds(text: str, mentions: Iterable[Mention]) -> Iterator[tuple[int, int]]:
    """Each time that the text makes one concept a kind of another: the narrower, and the broader."""
    whole = _outermost(mentions)
    for place, (one, other) in enumerate(pairwise(whole)):
        if other.start - one.end > _NEARBY_CHARS:
            continue
        before, between = _before(text, one), _plain(text[one.end : other.start])
        if text[other.start : other.end].lower().endswith(f" {text[one.start : one.end].lower()}"):
            continue  # "Such an expression is a place expression."
        if _is_definition(before, between, _after(text, other)):
            yield one.concept, other.concept
        elif _SUCH_AS.fullmatch(between) and not _FOLLOWS_ANOTHER_NOUN.search(before):
            yield from ((item.concept, one.concept) for item in _listed(text, whole, place + 1))
        elif _AND_OTHER.fullmatch(between) and _CLOSES_ITEM.match(_after(text, other)):
            yield one.concept, other.concept


def broader_concepts(stated: Iterable[tuple[int, int]], given: Mapping[int, int]) -> dict[int, int]:
    """For each concept, the one that the user has `given`, or else the most often stated that makes no circle."""
    broader = dict(given)
    for (narrower, wider), _ in sorted(Counter(stated).items(), key=lambda item: (-item[1], item[0])):
        if narrower not in broader and narrower not in ancestors(wider, broader):
            broader[narrower] = wider
    return broader


def ancestors(concept: int, broader: Mapping[int, int]) -> list[int]:
    """Beginning with itself."""
    line = [concept]
    while line[-1] in broader and broader[line[-1]] not in line:
        line.append(broader[line[-1]])
    return line


def _is_definition(before: str, between: str, after: str) -> bool:
    """As in "A heap is a binary tree that…"."""
    copula, opening = _IS_A.fullmatch(between), _OPENS_STATEMENT.search(before)
    if not (copula and opening):
        return False
    if not (function_words("en") | _NO_KIND).isdisjoint(copula["adjectives"].lower().split()):
        return False
    if copula["kind"]:
        return bool(copula["article"] or copula["verb"] == "are") and bool(_CLOSES_GENUS.match(after))
    closing = _CLOSES_GENUS.match(after)
    # "The result is a tree." tells of one thing, and not of a kind.
    is_of_one_thing = (opening["article"] or "").lower() == "the" and not (closing and closing[0][0] == " ")
    has_noun = copula["article"] or (copula["verb"] == "are" and closing and closing[0][0] == " ")
    return bool(closing and has_noun and not is_of_one_thing)


def _listed(text: str, mentions: Sequence[Mention], first: int) -> Iterator[Mention]:
    for place in range(first, len(mentions)):
        item = mentions[place]
        if place > first and not _NEXT_ITEM.fullmatch(
            _plain(text[mentions[place - 1].end : item.start][:_NEARBY_CHARS])
        ):
            return
        if not _CLOSES_ITEM.match(_after(text, item)):
            return
        yield item


def _outermost(mentions: Iterable[Mention]) -> list[Mention]:
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda each: (each.start, -each.end)):
        if not kept or mention.start >= kept[-1].end:
            kept.append(mention)
    return kept


def _before(text: str, mention: Mention) -> str:
    return _plain(text[max(mention.start - _NEARBY_CHARS, 0) : mention.start])


def _after(text: str, mention: Mention) -> str:
    return _plain(text[mention.end : mention.end + _NEARBY_CHARS])


def _plain(words: str) -> str:
    """Without markup and brackets. Only a blank line stays a line break."""
    return regex.sub(r"\s++", lambda gap: "\n" if gap[0].count("\n") > 1 else " ", _MARKS.sub("", words))
