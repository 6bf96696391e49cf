"""Entries for the names in code that a manual discusses, such as `Option` and `match`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from keyconcept.corpus.book import Stretch, place_in
from keyconcept.lazy_regex import lazy_regex
from keyconcept.records import Document, Entry, is_within
from keyconcept.text.codes import base_language

_NAME = lazy_regex(r"(?P<name>(?:--|[#@$.])?\p{L}[\w:.-]{0,38}\w!?)(?:<[\w, ']++>|\(\))?")
# A name is spoken of as a part of the language or library if it stands beside one of these. Model-written.
_KINDS = """attribute class command decorator directive expression function hook keyword library loop macro method
    modifier module operator option package property statement struct trait type""".split()
_SPOKEN_OF = lazy_regex(r"(?<=\b\L<kinds> `?)|[^\s`]++[`\]]*+ \L<kinds>s?\b", kinds=_KINDS)
# Without a heading of its own, a name must be so spoken of, and be mentioned in all, and in one section, this often.
_FEWEST_SPOKEN_OF, _FEWEST_MENTIONS, _FEWEST_IN_SECTION = 2, 6, 3
_MOST_PLACES, _SCORE = 3, 0.3


def code_entries(documents: Sequence[Document]) -> Iterator[tuple[Entry, list[Stretch]]]:
    """Each with its mentions."""
    for name, mentions in code_mentions(documents).items():
        if len(mentions) > 1 and (cited := _discussing(documents, mentions)):
            yield code_entry(documents, name, cited), mentions


def code_mentions(documents: Sequence[Document]) -> dict[str, list[Stretch]]:
    mentions: defaultdict[str, list[Stretch]] = defaultdict(list)
    for number, document in enumerate(documents):
        for start, end in document.layout.code:
            if found := _NAME.fullmatch(document.text, start, end):
                mentions[found["name"]].append((number, start, end))
    return dict(mentions)


def code_entry(documents: Sequence[Document], name: str, cited: Sequence[Stretch]) -> Entry:
    language = base_language(documents[cited[0][0]].language or "")
    places = tuple(place_in(documents, *stretch) for stretch in sorted(map(tuple, cited)))
    return Entry(name=name, term=name, places=places, score=_SCORE, language=language, kind="code")


def _discussing(documents: Sequence[Document], mentions: list[Stretch]) -> list[Stretch]:
    """The first mention in each section that discusses the name."""
    sections = [(number, documents[number].layout.landmark_at(start).heading) for number, start, _ in mentions]
    counts, first = Counter(sections), dict(zip(reversed(sections), reversed(mentions), strict=True))
    in_heading = (is_within(documents[number].layout.headings, start) for number, start, _ in mentions)
    own = {section for section, is_own in zip(sections, in_heading, strict=True) if is_own}
    spoken_of = sum(bool(_SPOKEN_OF.match(documents[number].text, start)) for number, start, _ in mentions)
    if not own and (spoken_of < _FEWEST_SPOKEN_OF or len(mentions) < _FEWEST_MENTIONS):
        return []
    fewest = max(_FEWEST_IN_SECTION, max(counts.values()) / 2)
    discussing = [section for section in counts if section in own or counts[section] >= fewest]
    discussing.sort(key=lambda section: (section not in own, -counts[section]))
    return [first[section] for section in discussing[:_MOST_PLACES]]
