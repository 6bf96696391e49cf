"""Choose a concept's label among the ways in which its document writes it."""

from collections.abc import Sequence
from functools import cached_property
from itertools import count

import numpy as np

from keyconcept.arrays import Bools
from keyconcept.text import casing
from keyconcept.text.batch import TokenBatch
from keyconcept.text.dictionary_forms import dictionary_form
from keyconcept.text.language import Language

# An English plural that is this many times as common as its singular is the term: `human rights`.
_SETTLED_PLURAL = 8
# These languages name many topics in the plural, as in `redes neuronales`, so a lead of a few mentions settles it.
_LANGUAGES_WITH_ONLY_PLURALS, _SETTLING_LEAD = ("es", "fr", "pt"), 3


class Labeller:
    """Labels the concepts of a batch's documents."""

    def __init__(self, batch: TokenBatch) -> None:
        self._batch = batch

    def label(
        self, document: int, variants: list[str], case_is_forced: list[bool], is_acronym: list[bool]
    ) -> tuple[str, bool]:
        """From how each mention is written. Also tells whether the label's capitals may come from its place alone."""
        label, is_forced = self._as_written(document, variants, case_is_forced, is_acronym)
        language = self._batch.language
        if not language.is_english:
            listed = dictionary_form(label, language.code, self._batch.documents[document].text)
            label = listed if listed == label or language.phrase_key(listed) == language.phrase_key(label) else label
        return label, is_forced

    def _as_written(
        self, document: int, variants: list[str], case_is_forced: list[bool], is_acronym: list[bool]
    ) -> tuple[str, bool]:
        label = variants[0]
        if variants.count(label) < len(variants):
            label = best_label(variants, case_is_forced, is_acronym, self._batch.language)
        if not label[0].isupper():
            return label, False
        if not all(forced or acronym for forced, acronym in zip(case_is_forced, is_acronym, strict=True)):
            return label, False
        # It stands only in headings or opens sentences. If its words are common ones, the capitals are not its own.
        words = [
            word.lower() if word[1:].islower() and self._has(document, word.lower()) else word
            for word in label.split(" ")
        ]
        is_name = any(word.istitle() for word in words[1:])
        label = label if is_name else " ".join(words)
        return label, label[0].isupper()

    def _has(self, document: int, form: str) -> bool:
        numbers, is_used = self._forms_in_use
        return form in numbers and bool(is_used[document, numbers[form]])

    @cached_property
    def _forms_in_use(self) -> tuple[dict[str, int], Bools]:
        batch = self._batch
        is_used = np.zeros((len(batch.documents), len(batch.forms)), bool)
        is_used[batch.document, batch.form_id] = True
        return dict(zip(batch.forms, count())), is_used


def best_label(
    variants: Sequence[str], case_is_forced: Sequence[bool], is_acronym: Sequence[bool], language: Language
) -> str:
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
