"""Which links each note gets: the likely ones that the user has not rejected, and those that they want."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from keyconcept.corpus.concepts import Verdict
from keyconcept.corpus.corrections import LINKING_ACTIONS, Correction
from keyconcept.corpus.identity import concept_key
from keyconcept.corpus.links import scoring, syntax
from keyconcept.corpus.links.folder import Addresses, LinkableNote, OwnLink, own_links
from keyconcept.corpus.links.names import Source
from keyconcept.corpus.links.pairs import Pairs
from keyconcept.text.versions import default_language

_SHORTEST_IDENTIFIED = 200  # characters. A shorter note is taken to be in the folder's main language


@dataclass(frozen=True)
class Link:
    """`text` stands at `start` to `end` of the note without our links. `target` is a path in the folder."""

    start: int
    end: int
    text: str
    target: str
    score: float
    reason: str
    verdict: Verdict | None = None


class _Candidate(NamedTuple):
    """A link at each place where it could stand, the best first."""

    places: list[tuple[int, int]]
    target: str
    score: float
    is_likely: bool
    reason: str


class FolderLinks:
    def __init__(
        self,
        notes: Sequence[LinkableNote],
        corrections: Sequence[Correction] = (),
        weights: Mapping[str, float] | None = None,
    ) -> None:
        """Of the corrections, only the phrases that they link count here. `of_note` takes them again."""
        self._notes = {note.document.id: note for note in notes}
        self._names, self.addresses = list(self._notes), Addresses(self._notes)
        self._candidates: defaultdict[str, list[_Candidate]] = defaultdict(list)
        links = own_links(notes, self.addresses)
        # Whether most of the author's links are wikilinks. None if there are none.
        kinds = Counter(link.written.is_wiki for its_links in links for link in its_links)
        self.prefers_wikilinks = kinds[True] > kinds[False] if kinds else None
        wanted = [(each.concept, self._target_of(each)) for each in corrections if each.action == "link"]
        for members, pairs in pairs_by_language(notes, links, wanted):
            scores, threshold = scoring.probabilities(pairs, weights or scoring.bundled_weights())
            is_candidate = ~pairs.is_linked & ((scores >= threshold) | (pairs.source == Source.CORRECTION))
            for pair in np.flatnonzero(is_candidate).tolist():
                note, target = (notes[members[each[pair]]] for each in (pairs.note, pairs.target))
                places, reason = _places(pairs, pair, note.document.text), _reason(pairs, pair, target)
                candidate = _Candidate(places, target.document.id, scores[pair], scores[pair] >= threshold, reason)
                self._candidates[note.document.id].append(candidate)

    def of_note(self, name: str, corrections: Sequence[Correction] = ()) -> list[Link]:
        """In the order of the text. Rejected links are listed too, and are not to be written."""
        document = self._notes[name].document
        judged = [
            (self._verdict(name, document.text[slice(*each.places[0])], each.target, corrections), each)
            for each in self._candidates[name]
            if each.places
        ]
        links: list[Link] = []
        for verdict, each in sorted(judged, key=lambda pair: (pair[0] != "accepted", -pair[1].score, pair[1].target)):
            free = (it for it in each.places if all(it[1] <= link.start or link.end <= it[0] for link in links))
            if (verdict == "accepted" or each.is_likely) and (place := next(free, None)):
                words = document.text[slice(*place)]
                links.append(Link(*place, words, each.target, float(each.score), each.reason, verdict))
        return sorted(links, key=lambda link: link.start)

    def is_rejected(self, name: str, corrections: Sequence[Correction], words: str, address: str) -> bool:
        """Of a link that stands in this note."""
        target = self.addresses.resolve(address, name)
        return self._verdict(name, words, "" if target is None else self._names[target], corrections) == "rejected"

    def _verdict(self, name: str, words: str, target: str, corrections: Sequence[Correction]) -> Verdict | None:
        """By the last correction that names the words or, to reject it, the target. The note's own come last."""
        language = self._notes[name].document.language or "en"
        said = (each for each in corrections if each.action in LINKING_ACTIONS and each.document in (None, name))
        for each in sorted(said, key=lambda each: each.document is not None)[::-1]:
            has_words = concept_key(each.concept, language) == concept_key(words, language)
            if each.action == "unlink" and (has_words or self._leads_to(each.concept, target)):
                return "rejected"
            if each.action == "link" and has_words and self.addresses.resolve(each.target or "") is not None:
                return "accepted" if self._leads_to(each.target or "", target) else "rejected"
        return None

    def _leads_to(self, address: str, target: str) -> bool:
        return (number := self.addresses.resolve(address)) is not None and self._names[number] == target

    def _target_of(self, correction: Correction) -> int | None:
        if (number := self.addresses.resolve(correction.target or "")) is None and correction.source:
            warnings.warn(
                f"{correction.source}: does not apply, since there is no note {correction.target!r}", stacklevel=1
            )
        return number


def pairs_by_language(
    notes: Sequence[LinkableNote], links: Sequence[Sequence[OwnLink]], wanted: Sequence[tuple[str, int | None]] = ()
) -> Iterator[tuple[list[int], Pairs]]:
    """The numbers of each language's notes, and their pairs. So a note is never linked to its translation."""
    stated = [
        note.document.language if len(note.document.text) - note.fields.body_start >= _SHORTEST_IDENTIFIED else None
        for note in notes
    ]
    counts = Counter(filter(None, stated)) or Counter(note.document.language or "en" for note in notes)
    main = max(sorted(counts), key=counts.__getitem__, default="en")
    # A language of next to no notes is likelier a mistake than a part of the folder.
    languages = [code if code and counts[code] >= max(2, len(notes) / 50) else main for code in stated]
    for code in sorted(set(languages)):
        members = [number for number, its in enumerate(languages) if its == code]
        place = {number: row for row, number in enumerate(members)}
        inner = [[it._replace(target=place[it.target]) for it in links[each] if it.target in place] for each in members]
        its_wanted = [(text, place[target]) for text, target in wanted if target in place]
        if len(pairs := Pairs([notes[each] for each in members], inner, its_wanted, default_language(code))):
            yield members, pairs


def _places(pairs: Pairs, pair: int, text: str) -> list[tuple[int, int]]:
    found = pairs.mentions
    rows = sorted((row for row in pairs.mention_rows(pair) if found.is_free[row]), key=found.is_covered.__getitem__)
    spans = ((int(found.start[row]), int(found.end[row])) for row in rows)
    return [span for span in spans if syntax.can_be_linked(text, *span)]


def _reason(pairs: Pairs, pair: int, target: LinkableNote) -> str:
    title, others = target.document.title or target.document.id, pairs.other_links(pair)
    reasons = {
        Source.CORRECTION: "you linked it",
        Source.NAME: f"names the note “{title}”",
        Source.PART: f"is in the title “{title}”",
        Source.HEADING: f"is a heading of “{title}”",
    }
    linked = f"is linked so in {others} other note{'s' * (others > 1)}" * bool(others)
    return ", and ".join(filter(None, [reasons.get(Source(pairs.source[pair])), linked]))
