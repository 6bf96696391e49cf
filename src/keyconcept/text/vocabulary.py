"""Find a vocabulary's terms in text, under any of their names and in any case or number."""

import warnings
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Bools, Hashes, Ints, locate
from keyconcept.lazy_regex import lazy_regex
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch
from keyconcept.text.language import Language
from keyconcept.text.tokens import UNSPACED

LONGEST_TERM = 16
_LONGEST_ACRONYM = 4
_NO_TERM = -1
_UNSPACED = lazy_regex(f"[{UNSPACED}]")
_LONG_WORD = lazy_regex(r"\p{L}{7}")


class Term(NamedTuple):
    id: str
    label: str
    aliases: tuple[str, ...] = ()
    language: str | None = None
    definition: str | None = None


@dataclass(frozen=True)
class Matches:
    start: Ints
    stop: Ints
    term: Ints
    label_hash: Hashes


def terms_in_language(terms: Sequence[Term], code: str) -> list[Term]:
    """Or all of them, if none is in it."""
    return [term for term in terms if term.language in (None, code)] or list(terms)


class TermIndex:
    """Finds the `terms_in_language`.

    A label outranks another term's alias. Any other name that terms share is settled in each document, or goes to none.
    """

    def __init__(self, terms: Sequence[Term], language: Language) -> None:
        self.terms = terms_in_language(terms, language.code)
        names = [(term.label, number) for number, term in enumerate(self.terms)]
        names += [(alias, number) for number, term in enumerate(self.terms) for alias in term.aliases]
        # The CAT scan is no cat, unless the whole list is written in capitals.
        acronyms = {name for name, _ in names if name.isupper() and name.isalpha() and len(name) <= _LONGEST_ACRONYM}
        if all(name.isupper() for name, _ in names) and any(_LONG_WORD.search(name) for name, _ in names):
            acronyms = set()
        acronyms = {name.lower() for name in acronyms} - {name.lower() for name, _ in names if name not in acronyms}
        given = len(names)
        # STARS may be stars, and aids may be AIDS.
        names += [(name.swapcase(), number) for name, number in names if name[-1] == "S" or _may_be_acronym(name)]
        names += [(other, number) for name, number in names for other in language.other_spellings(name)]
        hashes, prefixes = _hashes((name for name, _ in names), language)
        self._hashes, first, row_of = np.unique(hashes, return_index=True, return_inverse=True)
        rank = np.searchsorted([len(self.terms), given], np.arange(len(names)), side="right")  # label, alias, spelling
        repeats = np.flatnonzero((rank == rank[first][row_of]) & (np.bincount(row_of)[row_of] > 1))
        self._rivals = self._rivals_among((int(row_of[place]), *names[place]) for place in repeats)
        self._is_shared = np.isin(np.arange(len(first)), list(self._rivals))
        self._term = np.array([number for _, number in names], np.int64)[first]
        self._label_hashes = hashes[: len(self.terms)]
        self._prefixes = prefixes
        # IT and WHO are terms, but `it` and `who` are not.
        self._is_capitals = np.array([name.isupper() for name, _ in names], bool)[first]
        self._is_acronym = np.array([name.lower() in acronyms for name, _ in names], bool)[first]

    def find(self, batch: TokenBatch) -> Matches:
        """A search goes on only while its words could still begin a term, so a large vocabulary costs little more."""
        start = np.flatnonzero(batch.has_key)
        hashes = np.zeros(len(start), np.uint64)
        found = []
        for length in range(1, LONGEST_TERM + 1):
            hashes = batch.extend_hashes(hashes, start + length - 1)
            rows, is_term = locate(self._hashes, hashes)
            is_term &= batch.has_key[start + length - 1]
            if length == 1:
                role = batch.role[start]
                is_term &= ~(self._is_capitals[rows] & (role & roles.WORD != 0) & (role & roles.ENDS == 0))
                doubtful = np.flatnonzero(is_term & self._is_acronym[rows])
                is_term[doubtful] = ~_is_plain_word(batch, start[doubtful])
            found.append(np.stack([start[is_term], start[is_term] + length, rows[is_term]]))
            goes_on = locate(self._prefixes, hashes)[1] & (batch.form_id[start + length] != 0)
            start, hashes = start[goes_on], hashes[goes_on]
            if not len(start):
                break
        start, stop, rows = np.concatenate(found, axis=1)
        term = self._terms_meant(batch, start, stop, rows)
        start, stop, term = (column[term != _NO_TERM] for column in (start, stop, term))
        return Matches(start, stop, term, self._label_hashes[term])

    def _rivals_among(self, names: Iterable[tuple[int, str, int]]) -> dict[int, dict[int, str]]:
        """By the row of a shared name, how each term spells it. Labels without ids that match alike are one term."""
        claims: defaultdict[int, dict[str | None, tuple[int, str]]] = defaultdict(dict)
        for row, name, number in names:
            term = self.terms[number]
            is_bare_label = term.id == term.label and name not in term.aliases
            claims[row].setdefault(None if is_bare_label else term.id, (number, name))
        return {row: dict(claim.values()) for row, claim in claims.items() if len(claim) > 1}

    def _terms_meant(self, batch: TokenBatch, start: Ints, stop: Ints, rows: Ints) -> Ints:
        """A shared name means the one term that spells it so, or else the one that the document names in other ways."""
        terms, is_shared, documents = self._term[rows], self._is_shared[rows], batch.document[start]
        if not is_shared.any():
            return terms
        named = set(zip(documents[~is_shared].tolist(), terms[~is_shared].tolist(), strict=True))
        for match in np.flatnonzero(is_shared):
            rivals, written = self._rivals[rows[match]], " ".join(batch.span_forms(start[match], stop[match]))
            meant = [number for number, name in rivals.items() if name == written] or list(rivals)
            if len(meant) > 1:
                one, other = (self.terms[number].id for number in meant[:2])
                warnings.warn(
                    f"the vocabulary has {written!r} for both {one!r} and {other!r}. "
                    "It counts for the one that a document also calls by another name, or else for neither",
                    stacklevel=1,
                )
                meant = [number for number in meant if (documents[match], number) in named]
            terms[match] = meant[0] if len(meant) == 1 else _NO_TERM
        return terms


def _is_plain_word(batch: TokenBatch, tokens: Ints) -> Bools:
    """Not in capitals, in a document that uses them: automatic captions write `dna`."""
    has_case = np.array([not document.text.islower() for document in batch.documents], bool)
    forms = [batch.forms[form] for form in batch.form_id[tokens]]
    is_plain = np.array([form.islower() or form[1:].islower() for form in forms], bool)
    return is_plain & has_case[batch.document[tokens]]


def _may_be_acronym(name: str) -> bool:
    return name[-1] == "s" and len(name) <= 5 and name.islower()


def _hashes(phrases: Iterable[str], language: Language) -> tuple[Hashes, Hashes]:
    """Each phrase's hash, and the sorted hashes of all their beginnings, by word or by character."""
    parts: list[str] = []
    ends = [0]
    for phrase in phrases:  # one flat list: a list for each phrase keeps the garbage collector busy
        forms = language.phrase_forms(phrase)
        is_plain = phrase.isascii() and phrase.replace(" ", "").isalnum()
        parts += forms if is_plain else chain.from_iterable(_parts(form, language) for form in forms)
        ends.append(len(parts))
    numbers = dict(zip(dict.fromkeys(parts), count()))
    form, bounds = np.fromiter(map(numbers.__getitem__, parts), np.int64, len(parts)), np.array(ends)
    value, shift = (
        np.array([(word.hash, word.shift) for word in map(language.word, numbers)], np.uint64).reshape(-1, 2).T
    )
    hashes, prefixes = np.zeros(len(ends) - 1, np.uint64), [np.zeros(0, np.uint64)]
    rows, step = np.arange(len(hashes)), 0
    while len(rows := rows[bounds[rows] + step < bounds[rows + 1]]):
        prefixes += [hashes[rows]] if step else []
        hashes[rows] = hashes[rows] * shift[form[bounds[rows] + step]] + value[form[bounds[rows] + step]]
        step += 1
    return hashes, np.unique(np.concatenate(prefixes))


def _parts(form: str, language: Language) -> Sequence[str]:
    """The text may have as several tokens what a term has as one."""
    is_unspaced = language.unspaced_letter.match(form) and language.unspaced_letter.match(form, 1)
    return form if is_unspaced and (language.is_multilingual or _UNSPACED.match(form)) else language.word_parts(form)
