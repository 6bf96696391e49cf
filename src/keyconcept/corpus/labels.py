"""Choose one label for a concept that documents write in several ways."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from keyconcept.corpus.identity import is_acronym, name_key
from keyconcept.records import Concept


@dataclass(frozen=True)
class Names:
    """A label and the other names, without those that differ from one another only in number or case."""

    label: str
    acronyms: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()


def commonest_label(uses: Mapping[str, int]) -> str:
    """The label as most documents have it. Of equally common ones the shortest, and then the one in lower case."""
    return max(uses, key=lambda label: (uses[label], -len(label), label))


def headword_names(concepts: Sequence[Concept], language: str) -> Names:
    """As a glossary lists a term: spelled out, in the singular, and in lower case unless it is a proper name."""
    uses = Counter(concept.text for concept in concepts)
    names = list(dict.fromkeys([*uses, *(alias for concept in concepts for alias in concept.aliases)]))
    spelled_out = [name for name in names if not is_acronym(name)] or names
    is_proper_name = all(label[:1].isupper() and not is_acronym(label) for label in uses)
    in_lower_case = [name for name in spelled_out if name.islower()]
    if concepts[0].vocabulary_id:
        label = concepts[0].text
    elif in_lower_case and not is_proper_name:
        label = min(in_lower_case, key=len)
    else:
        label = max(spelled_out, key=uses.__getitem__)
    others = {name_key(name, language): name for name in sorted(names, key=len, reverse=True)}
    others.pop(name_key(label, language), None)
    return Names(
        label,
        acronyms=tuple(sorted(name for name in others.values() if is_acronym(name))),
        synonyms=tuple(sorted(name for name in others.values() if not is_acronym(name))),
    )
