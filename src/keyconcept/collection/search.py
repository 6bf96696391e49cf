"""Find documents by concept, alias or words, each with the passage that shows why."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import regex

from keyconcept.collection import contents, documents, names
from keyconcept.collection.store import Store, storable
from keyconcept.corpus.passages import plain
from keyconcept.records import Document, Range, is_within
from keyconcept.text.tokens import UNSPACED
from keyconcept.text.v1.roles import STOP_WORDS

_PART = regex.compile(r'["“”]([^"“”]+)["“”]|(\S+)')
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
_BOUNDARY = regex.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n|\n(?=[-*#>|])|(?<=^#.*)\n", regex.MULTILINE)
_CONTEXT_CHARS = 220
_MOST_PARTS, _MOST_MEANINGS = 32, 5
_TITLE_WEIGHT = 5
_TOO_COMMON = 0.1


@dataclass(frozen=True)
class Passage:
    """`match` is the range that was searched for, and `excerpt` is `text` on one line, without markup."""

    start: int
    end: int
    text: str
    excerpt: str
    match: Range | None
    heading: str | None = None
    page: int | None = None
    page_label: str | None = None
    time: float | None = None


@dataclass(frozen=True)
class Hit:
    id: str
    file: str
    title: str
    score: float
    concept: str | None  # None for a hit by words alone
    passage: Passage
    tags: list[str]


def search(store: Store, query: str, limit: int = 10) -> list[Hit]:
    """Documents that have the query as a concept score above one half, and those that only hold its words below."""
    return list(islice(_hits(store, storable(query), limit), limit))


def concept_hits(store: Store, concepts: list[int], limit: int) -> Iterator[tuple[int, Hit]]:
    weights: dict[int, tuple[float, int]] = {}
    for concept in concepts:
        for content, weight, score in documents.weights_of(store, concept, limit):
            weights[content] = max(weights.get(content, (0, 0)), (weight or score * _TOO_COMMON, concept))
    for content in documents.in_order(store, {content: weight for content, (weight, _) in weights.items()}):
        weight, concept = weights[content]
        document = contents.load(store, content)
        found = documents.concept_in(store, document, documents.findings_of(store, content, concept))
        spans = [(mention.start, mention.end) for mention in found.mentions]
        defining = [span for span in spans if found.definition and span[0] >= found.definition.start]
        in_prose = [span for span in spans if not is_within(document.layout.headings, span[0])]
        passage = _passage(document, next(iter(defining + in_prose + spans), None))
        yield from ((content, hit) for hit in _listed(store, content, (1 + weight) / 2, found.text, passage))


def _hits(store: Store, query: str, limit: int) -> Iterator[Hit]:
    seen = set()
    for content, hit in concept_hits(store, names.concepts_named(store, query.strip(' "“”'))[:_MOST_MEANINGS], limit):
        seen.add(content)
        yield hit
    if not (parts := _parts(query)):
        return
    # Only letters and digits reach SQLite, each part in quotes, so nothing typed is taken for its query language.
    match = " ".join(f'"{contents.searchable(" ".join(words))}"' for words in parts)
    ranking = f"SELECT rowid, -bm25(words, {_TITLE_WEIGHT}, 1) FROM words WHERE words MATCH ? ORDER BY 2 DESC LIMIT ?"
    scores = {
        content: score for content, score in store.execute(ranking, (match, limit + len(seen))) if content not in seen
    }
    for content in documents.in_order(store, scores):
        document = contents.load(store, content)
        score = 0.5 * (scores[content] + 0.1) / (scores[content] + 5)
        yield from _listed(store, content, score, None, _passage(document, _locate(document, parts)))


def _listed(store: Store, content: int, score: float, concept: str | None, passage: Passage) -> Iterator[Hit]:
    for listing in documents.listings(store, content):
        yield Hit(listing.id, listing.file, listing.title, round(score, 4), concept, passage, listing.tags)


def _parts(query: str) -> list[list[str]]:
    """The words of each quoted phrase and of each bare word. Stop words count only if there is nothing else."""
    parts = [words for part in _PART.finditer(query) if (words := _WORD.findall(part[1] or part[2]))][:_MOST_PARTS]
    return [words for words in parts if len(words) > 1 or words[0].lower() not in STOP_WORDS] or parts


def _locate(document: Document, parts: list[list[str]]) -> Range | None:
    """The words together, or else the longest part. SQLite matched stems without accents, and keeps no offsets."""
    text = document.text
    if not text.isascii():
        text = text.translate({ord(letter): _unaccented(letter) for letter in set(text)})
    wanted = [[word for words in parts for word in words], *sorted(parts, key=lambda words: -len("".join(words)))]
    for as_stem in (False, True):
        for words in wanted:
            pieces = [_piece("".join(map(_unaccented, word)), as_stem) for word in words]
            pattern = regex.compile(rf"(?<![\w--[_{UNSPACED}]])" + r"[\W_]{0,9}".join(pieces), regex.I | regex.V1)
            spans = [match.span() for match in islice(pattern.finditer(text), 20)]
            if spans:
                layout = document.layout
                return min(
                    spans, key=lambda span: is_within(layout.skipped, span[0]) + is_within(layout.headings, span[0])
                )
    return None


def _piece(word: str, as_stem: bool) -> str:
    rest = rf"[\w--[_{UNSPACED}]]"
    return regex.escape(word[: max(len(word) - 4, 3)]) + f"{rest}*" if as_stem else regex.escape(word) + f"s?(?!{rest})"


def _unaccented(letter: str) -> str:
    return unicodedata.normalize("NFD", letter)[0] if letter < "\u2000" else letter


def _passage(document: Document, match: Range | None) -> Passage:
    """The sentence around the match, cut at words if it is long. Without a match, the opening."""
    text, skipped = document.text, document.layout.skipped
    first, last = match or (skipped[0][1] if skipped and skipped[0][0] == 0 else 0,) * 2
    start, end = max(first - _CONTEXT_CHARS, 0), min(last + _CONTEXT_CHARS, len(text))
    before = [gap.end() for gap in _BOUNDARY.finditer(text, start, first + 1) if gap.end() <= first]
    after = _BOUNDARY.search(text, last + (not match), end)
    start = before[-1] if before else max(text.find(" ", start, first) + 1, start) if start else 0
    end = after.start() if after else text.rfind(" ", last, end) if " " in text[last:end] and end < len(text) else end
    return Passage(
        start, end, text[start:end], plain(document, start, end), match, **document.layout.landmark_at(first).place
    )
