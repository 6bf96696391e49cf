"""When two phrases name one concept, and what it is called. Every job follows these rules, and has none of its own."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING

from keyconcept.lazy_regex import lazy_regex
from keyconcept.stages.label_choice import best_label
from keyconcept.text.function_words import function_words
from keyconcept.text.versions import default_language, variant_key

if TYPE_CHECKING:
    from keyconcept.corpus.findings import Finding

_LONGEST_ACRONYM = 10
# Among more documents than this, two letters often coincide by chance, so their long form must be in several.
_SMALL_CORPUS, _DOCUMENTS_FOR_TWO_LETTERS = 200, 3
_IS_A = lazy_regex(r"[*_`]*+ is an? ([^.,;:()\n]{1,200}+)")
_LINK_TARGET = lazy_regex(r"\]\([^)]*+\)")
_WORD = lazy_regex(r"\w[\w-]*+")
_NEARBY_CHARS = 400


@lru_cache(maxsize=100_000)
def concept_key(name: str, language: str) -> str:
    """Shared by the names that differ only in case, number, hyphens or spaces. It may change between releases."""
    return variant_key(name, language).replace(" ", "")


def typed_keys(name: str, language: str) -> list[str]:
    """The keys that a user may mean by a name, the closest first: `aids` is AIDS if that is there, and else aid."""
    spellings = [name.upper(), name] if name.islower() else [name]
    if name.count(", ") == 1 and name[0].isupper():  # as an index has a person
        spellings.append(" ".join(reversed(name.split(", "))))
    return list(dict.fromkeys(concept_key(spelling, language) for spelling in spellings))


def is_acronym(name: str) -> bool:
    """One short word with two capitals or more, which make about half of it: `ML`, `DHTs`, `mRNA`."""
    is_short_word = " " not in name and len(name) <= _LONGEST_ACRONYM
    return is_short_word and sum(map(str.isupper, name)) > max(len(name) / 2 - 1, 1)


def split_acronyms(name: str) -> tuple[str, tuple[str, ...]]:
    """`hash table (HT)` is a long form and its acronym. `Mercury (planet)` is one name."""
    long_form, _, bracketed = name.rpartition(" (")
    acronyms = tuple(bracketed.removesuffix(")").split(", "))
    return (long_form, acronyms) if long_form and name.endswith(")") and all(map(is_acronym, acronyms)) else (name, ())


def implied_names(label: str, text: str, mention_ends: Iterable[int], language: str) -> tuple[str, ...]:
    """The longer names of something whose kind a text states.

    "Chrome is a browser made by Google" implies `Chrome browser`, `Google Chrome` and `Google Chrome browser`. Shared
    words alone prove nothing: an `IP address` is not `IP`.
    """
    if language != "en" or not label[:1].isupper():
        return ()
    following = (text[end : end + _NEARBY_CHARS] for end in mention_ends if " is a" in text[end : end + 8])
    if not (stated := next(filter(None, (_IS_A.match(_LINK_TARGET.sub("", each)) for each in following)), None)):
        return ()
    words, stop_words = _WORD.findall(stated[1]), function_words(language)
    kind = list(takewhile(lambda word: word not in stop_words, words))
    if len(kind) > 1 and (words[len(kind) :][:1] == ["by"] or kind[-1].endswith("ed")):
        kind.pop()  # a participle: "made by", "designed for"
    names = [label, *(f"{label} {word}" for word in kind[-1:])]
    return (*names[1:], *(f"{maker} {name}" for maker in words if maker.istitle() for name in names))


def joins(by_key: Mapping[str, Sequence["Finding"]], documents: int) -> dict[str, str]:
    """For each key that is another name for a concept, that concept's key. `documents` is the size of the corpus.

    A later chapter says `SVM`, and means the `support vector machine (SVM)` of an earlier one. Where documents give a
    name several meanings, it takes the one that most of them give.
    """
    meanings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for key, findings in by_key.items():
        for finding in findings:
            if finding.aliases or finding.implied_names:
                for other in _other_keys(finding, by_key):
                    meanings[other][key] += 1
    joined = {}
    for other, counts in meanings.items():
        ((key, count),) = counts.most_common(1)
        may_be_chance = len(other) <= 2 and documents > _SMALL_CORPUS and len(by_key[key]) < _DOCUMENTS_FOR_TWO_LETTERS
        if count > counts.total() / 2 and not may_be_chance and not any(each.vocabulary_id for each in by_key[other]):
            joined[other] = key
    return {other: key for other, key in joined.items() if key not in joined}


def _other_keys(finding: "Finding", by_key: Mapping[str, Sequence["Finding"]]) -> set[str]:
    """The keys of the other findings that this one is the meaning of. `CAT` stands for a scan, and `cat` does not."""
    acronyms = {concept_key(alias, finding.language) for alias in finding.aliases if is_acronym(alias)}
    implied = {concept_key(name, finding.language) for name in finding.implied_names}
    bare = {key for key in acronyms if _are_mostly_acronyms(by_key.get(key, ()))}
    return (bare | {key for key in implied if _are_mostly_names(by_key.get(key, ()))}) - {finding.key}


def _are_mostly_names(findings: Sequence["Finding"]) -> bool:
    return sum(each.label[0].isupper() for each in findings) > len(findings) / 2


def _are_mostly_acronyms(findings: Sequence["Finding"]) -> bool:
    return sum(is_acronym(each.label) for each in findings) > len(findings) / 2


def label_of(findings: Sequence["Finding"]) -> str:
    """The documents vote on a label as a document's mentions do. A vocabulary's label is not put to the vote."""
    if len(findings) == 1:
        return findings[0].label
    voters = [each for each in findings if each.vocabulary_id] or findings
    labels, case_is_forced = zip(
        *sorted(((each.label, each.case_is_forced) for each in voters), reverse=True), strict=True
    )
    if labels[0] == labels[-1]:
        return labels[0]
    return best_label(list(labels), list(case_is_forced), [False] * len(labels), default_language(findings[0].language))
