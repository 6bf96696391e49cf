"""Find where a document introduces an acronym, by the rules of its batch's tokenizer version."""

from collections.abc import Iterator

from keyconcept.text.batch import TokenBatch
from keyconcept.text.v1 import acronyms as version_1
from keyconcept.text.v2 import acronyms as version_2

_FINDERS = {1: version_1.acronyms, 2: version_2.acronyms}


def acronyms(batch: TokenBatch) -> Iterator[tuple[int, int, int]]:
    """Yield the acronym's position, and the start and stop of the phrase that it stands for."""
    return _FINDERS[batch.language.version](batch)
