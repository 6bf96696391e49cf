"""When the concepts of two documents are one. Books, folders of notes and collections all follow these rules."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

from keyconcept.text.versions import variant_key

Id = TypeVar("Id", bound=Hashable)
_LONGEST_ACRONYM = 10
_SMALL_CORPUS, _ESTABLISHED = 200, 3  # documents


def name_key(name: str, language: str) -> str:
    """Shared by the names that differ only in case, number or hyphens. It may change between releases."""
    return variant_key(name, language)


def is_acronym(name: str) -> bool:
    """One short word with two capitals or more, which make about half of it: `ML`, `DHTs`, `mRNA`."""
    is_short_word = " " not in name and len(name) <= _LONGEST_ACRONYM
    return is_short_word and sum(map(str.isupper, name)) > max(len(name) / 2 - 1, 1)


def long_forms(
    labels: Iterable[tuple[Id, str, str]],
    aliases: Iterable[tuple[Id, str, str]],
    documents_with: Callable[[Id], int],
    documents: int,
) -> dict[Id, Id]:
    """For each concept that is a bare acronym, the concept that spells it out, if there is just one.

    A later chapter says `SVM` and means the `support vector machine (SVM)` of an earlier one. `labels` and `aliases`
    give a concept, its language and a name for it. `documents` is the size of the corpus.
    """
    acronyms = {concept: (language, name_key(name, language)) for concept, language, name in labels if is_acronym(name)}
    meanings: defaultdict[tuple[str, str], set[Id]] = defaultdict(set)
    for concept, language, alias in aliases:
        if is_acronym(alias) and acronyms.get(concept) != (acronym := (language, name_key(alias, language))):
            meanings[acronym].add(concept)
    # `ML` in a book is the one that the book spells out. In a large corpus, two letters often coincide by chance.
    needed_for_two_letters = _ESTABLISHED if documents > _SMALL_CORPUS else 1
    joins = {}
    for short, (language, letters) in acronyms.items():
        if len(found := meanings[language, letters]) == 1:
            (long,) = found
            if len(letters) > 2 or documents_with(long) >= needed_for_two_letters:
                joins[short] = long
    return {short: long for short, long in joins.items() if long not in joins}
