"""Choose a concept's label among the ways in which its document writes it."""

from keyconcept.text import casing
from keyconcept.text.language import Language

# An English plural that is this many times as common as its singular is the term: `human rights`.
_SETTLED_PLURAL = 8
# These languages name many topics in the plural, as in `redes neuronales`, so a lead of a few mentions settles it.
_LANGUAGES_WITH_ONLY_PLURALS, _SETTLING_LEAD = ("es", "fr", "pt"), 3


def best_label(variants: list[str], case_is_forced: list[bool], is_acronym: list[int], language: Language) -> str:
    """Of a concept's mentions as written, the dictionary form if there is one, and otherwise the commonest."""
    votes = dict.fromkeys(variants, 0.0)
    for written, forced, acronym in zip(variants, case_is_forced, is_acronym, strict=True):
        votes[written] += 0 if acronym else _vote(written, forced)
    commonest = max(votes, key=lambda form: (votes[form], -len(form)))
    if not _inflection(commonest, language):
        return commonest
    plainest = min(
        filter(votes.__getitem__, votes), key=lambda form: (_inflection(form, language), -votes[form], len(form))
    )
    if language.is_english and votes[commonest] >= 1:
        is_name = commonest.rpartition(" ")[2].istitle()  # Windows
        if is_name or votes[commonest] >= _SETTLED_PLURAL * max(votes[plainest], 1):
            return commonest
    if language.code in _LANGUAGES_WITH_ONLY_PLURALS and votes[commonest] >= votes[plainest] + _SETTLING_LEAD:
        return commonest
    if votes[plainest] >= 1 or not commonest[0].islower():
        return plainest
    # It has its capitals from its place.
    length = len(plainest) if commonest.islower() else 1
    return casing.lower(plainest[:length], language.code) + plainest[length:]


def _vote(written: str, case_is_forced: bool) -> float:
    """Capitals say little in a title or at the start of a sentence, and least if every word has one."""
    if not (case_is_forced and written[0].isupper()):
        return 1
    return 0.01 if written[1:] == written[1:].lower() else 0.001


def _inflection(label: str, language: Language) -> int:
    return sum(map(language.inflection, label.split()))
