"""Proper names in English, and which of them are one person."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Bools, Floats, Ints
from keyconcept.lazy_regex import lazy_regex
from keyconcept.models.fast.tagger import ENTITY_KINDS, WORD_CLASSES, TaggerOutput
from keyconcept.text import roles
from keyconcept.text.batch import LONGEST_PHRASE, TokenBatch
from keyconcept.text.word_lists import word_set

# Model-written.
_RANKS = word_set("duke duchess earl marquis marquess count countess viscount baron bishop archbishop")
_TITLES = _RANKS | word_set(
    """sir dame mr mrs ms miss dr lord lady king queen emperor empress prince princess pope cardinal president general
    gen governor gov senator professor prof colonel col captain capt major admiral judge justice rev father secretary
    chancellor friar archduke"""
)
_BEFORE_PLACES = word_set("fort ft lake mount mt port cape st san santa camp prairie new project")
_PARTICLES = word_set("de du la le van von der den del della di da bin ibn")
_NUMERAL = lazy_regex(r"[IVX]{1,5}")
_IS_PERSON = 0.4
# A bare surname means the namesake who was named in full last, if that was within this many characters.
_RECENT_CHARS = 6000


class Person(NamedTuple):
    given: tuple[str, ...]
    surname: str
    suffix: str = ""  # a ruler's number, or a rank that goes by a place: `VIII`, `Duke of`

    @property
    def name(self) -> str:
        if self.suffix.endswith(" of"):
            return f"{self.suffix} {self.surname}"
        return " ".join(filter(None, [*self.given, self.surname, self.suffix]))

    @property
    def heading(self) -> str:
        """As an index has it."""
        after_comma = self.suffix if self.suffix.endswith(" of") else " ".join(self.given)
        return f"{self.surname}, {after_comma}" if after_comma else self.name

    def may_be(self, other: "Person") -> bool:
        """`J. Q. Adams` may be `John Quincy Adams`. `John Adams` is not, though he may be `John Q. Adams`."""
        pairs = zip(self.given, other.given, strict=False)
        are_alike = all(two.startswith(one.rstrip(".")) and (one == two or len(one) <= 2) for one, two in pairs)
        lacks_only_initials = all(len(name) <= 2 for name in other.given[len(self.given) :])
        is_as_full = len(self.given) == len(other.given) or (
            0 < len(self.given) < len(other.given) and lacks_only_initials
        )
        return self[1:] == other[1:] and is_as_full and are_alike


def name_spans(batch: TokenBatch, tagged: TaggerOutput, case_is_forced: Bools) -> tuple[Ints, Ints]:
    """Runs of words that have capitals of their own."""
    forms, in_use = batch.forms, set(batch.forms)
    is_capitalised = np.array([form[:1].isupper() and not (form.isupper() and len(form) > 5) for form in forms])
    is_part = is_capitalised[batch.form_id] & batch.has_role(roles.WORD) & ~batch.in_title
    unforced = np.bincount(batch.form_id[is_part & ~case_is_forced], minlength=len(forms)) > 0
    is_common = np.array([form.lower() in in_use for form in forms]) & ~unforced
    is_part &= ~(case_is_forced & (is_common[batch.form_id] | ~batch.has_role(roles.STARTS)))
    is_part &= batch.has_role(roles.STARTS) | (np.roll(is_part, 1) & ~case_is_forced)  # `Thomas More`, `Henry I`
    is_particle = batch.is_any_of(_PARTICLES)
    is_part |= is_particle & np.roll(is_part, 1) & np.roll(is_part | is_particle, -1)
    is_part |= is_particle & np.roll(is_part & is_particle, 1)
    # `Duke of Norfolk` and `Anne of Cleves`, but not `Thomas Jefferson of Virginia`.
    is_part |= batch.is_any_of(["of"]) & np.roll(is_part, 1) & ~np.roll(is_part, 2) & np.roll(is_part, -1)
    start, stop = np.flatnonzero(is_part & ~np.roll(is_part, 1)), np.flatnonzero(~is_part & np.roll(is_part, 1))
    as_name = tagged.word_class[:, WORD_CLASSES.index("name")]
    is_name = as_name[_telling_words(tagged, start, stop)] > 0.4
    is_name &= (stop - start > 1) | ~(batch.is_any_of(_TITLES) | batch.looks_like_acronym)[start]
    is_name &= (stop - start <= LONGEST_PHRASE) & ~is_particle[stop - 1]
    return start[is_name], stop[is_name]


def as_person(tagged: TaggerOutput, start: Ints, stop: Ints) -> Floats:
    """How likely each name is to be a person's."""
    return tagged.entity_kind[_telling_words(tagged, start, stop), ENTITY_KINDS.index("person")]


def _telling_words(tagged: TaggerOutput, start: Ints, stop: Ints) -> Ints:
    """The token that shows what a name is of: its last, unless that is also a common word, as in `Thomas More`."""
    before = np.maximum(stop - 2, start)
    is_given_name = tagged.entity_kind[before, ENTITY_KINDS.index("person")] > 0.8
    return np.where(is_given_name & (tagged.word_class[stop - 1, WORD_CLASSES.index("name")] <= 0.4), before, stop - 1)


def people(written: Sequence[str], as_person: Sequence[float], offsets: Sequence[int]) -> list[Person | None]:
    """For each name of a document, in order, whom it means. `as_person` is how likely the tagger finds it to be one."""
    likelihoods = defaultdict(list)
    for name, likelihood in zip(written, as_person, strict=True):
        likelihoods[name].append(likelihood)
    parsed = {name: _parsed(name, sum(its) / len(its)) for name, its in likelihoods.items()}
    fullest = _fullest(
        Counter(person for name in written if (person := parsed[name]) and person.name != person.surname)
    )
    named_at: defaultdict[str, list[tuple[int, Person]]] = defaultdict(list)
    for name, offset in zip(written, offsets, strict=True):
        if (person := parsed[name]) in fullest:
            named_at[person.surname].append((offset, fullest[person]))
    by_first_name = defaultdict(list)
    for offset, person in sorted(pair for its in named_at.values() for pair in its):
        by_first_name[person.given[0] if person.given else ""].append((offset, person))

    def meant(name: str, offset: int) -> Person | None:
        if (person := parsed[name]) in fullest:
            return fullest[person]
        short = person.surname if person else name
        namesakes = named_at.get(short) or (by_first_name.get(short, []) if person else [])
        # A place may bear a person's name, as Washington does, and a duke that of a place.
        if not person:
            is_known = namesakes and sum(likelihoods[name]) / len(likelihoods[name]) > _IS_PERSON / 4
            namesakes = namesakes if is_known else []
        return _likeliest(namesakes, offset) if namesakes else person

    return list(map(meant, written, offsets))


def _parsed(name: str, as_person: float) -> Person | None:
    words = name.replace(".", ". ").split()
    if words[0].lower().rstrip(".") in _BEFORE_PLACES:
        return None
    titles = [word for word in words[:2] if word.lower().rstrip(".") in _TITLES and word is not words[-1]]
    words = words[words.index(titles[-1]) + 1 :] if titles else words
    if titles and words[0] == "of":
        return Person((), " ".join(words[1:]), f"{titles[-1]} of") if titles[-1].lower() in _RANKS else None
    if len(words) == 2 and _NUMERAL.fullmatch(words[1].rstrip(".")) and (titles or as_person > _IS_PERSON / 2):
        return Person((), words[0], words[1].rstrip("."))
    words[-1] = words[-1].rstrip(".")
    has_initial = len(words) > 1 and len(words[0].rstrip(".")) == 1
    if not (titles or has_initial or as_person >= _IS_PERSON) or len(words[-1]) < 2 or words[-1].isupper():
        return None
    if "of" in words:
        return Person((), words[0], " ".join(words[1:]))
    # A particle with a capital opens the surname: `Van Buren, Martin`, but `Tocqueville, Alexis de`.
    surname = -2 if len(words) > 1 and words[-2].lower() in _PARTICLES and words[-2].istitle() else -1
    return Person(tuple(words[:surname]), " ".join(words[surname:]))


def _fullest(counts: Counter[Person]) -> dict[Person, Person]:
    by_surname = defaultdict(list)
    for person in sorted(counts, key=lambda person: (-len(person.name), -counts[person])):
        by_surname[person.surname].append(person)
    return {person: next(filter(person.may_be, by_surname[person.surname]), person) for person in counts}


def _likeliest(namesakes: list[tuple[int, Person]], offset: int) -> Person:
    """The one that is named most, unless another was named in full just before."""
    counts = Counter(person for _, person in namesakes[:: len(namesakes) // 200 + 1])
    usual, (at, latest) = counts.most_common(1)[0][0], namesakes[bisect_right(namesakes, (offset + 1,)) - 1]
    reach = _RECENT_CHARS * counts[latest] / counts[usual]
    return latest if 0 <= offset - at <= max(reach, _RECENT_CHARS / 20) else usual
