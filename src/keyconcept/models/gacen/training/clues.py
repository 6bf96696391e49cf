"""Clue words: the model-written lists, a user's file, or those that the training labels reveal."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from keyconcept.errors import InputError
from keyconcept.lazy_regex import lazy_regex
from keyconcept.models.gacen.training.marks import MarkedDocument
from keyconcept.readers.plain import read_text
from keyconcept.text import roles
from keyconcept.text.clues import LISTS
from keyconcept.text.language import Language
from keyconcept.text.sentence_ends import END_MARKS
from keyconcept.text.tokens import BREAK
from keyconcept.text.versions import ENGLISH

MINED = "mined"
_LONGEST_LISTED, _LONGEST_MINED = 10, 3
_MOST_MINED, _FEWEST_DOCUMENTS, _FEWEST_TERMS, _LEAST_LIFT = 40, 2, 4, 2.0
_DECORATION = lazy_regex(r'^(?:[-*•]|\d+[.)])\s+|^"|"$|[,;]+$')
# A line may open with a comma, as the clue ", or" does.
_SEPARATOR = lazy_regex(r"[\t;]|(?<=[^\s\"])\"?,")


def read_clues(source: str) -> list[str]:
    """A bare list name means the list that comes with keyconcept."""
    path = LISTS.get(source, Path(source))
    if not path.exists():
        raise InputError(f"{source}: neither a file of clue words nor one of {', '.join([*LISTS, MINED])}")
    clues = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        for cell in [] if line.lstrip().startswith("#") else _SEPARATOR.split(line):
            clue = " ".join(_DECORATION.sub("", cell.strip()).lower().split())
            if len(ENGLISH.phrase_forms(clue)) > _LONGEST_LISTED:
                raise InputError(f"{path}:{number}: a clue has at most {_LONGEST_LISTED} words. Give one a line")
            clues += [clue] if any(map(str.isalpha, clue)) else []
    if not clues:
        raise InputError(f"{path}: holds no clue words")
    return list(dict.fromkeys(clues))


def mine_clues(documents: Sequence[MarkedDocument]) -> list[str]:
    """The short phrases that most reliably stand right before, or right after, many different concepts."""
    terms: dict[tuple[str, ...], set[int]] = {}
    beside: Counter[tuple[str, ...]] = Counter()
    document_frequency: Counter[tuple[str, ...]] = Counter()
    for marked in documents:
        forms, here = _lower_forms(marked), set()
        hashes = marked.batch.span_hashes(marked.start, marked.stop).tolist()
        for start, stop, term in zip(marked.start.tolist(), marked.stop.tolist(), hashes, strict=True):
            for size in range(1, _LONGEST_MINED + 1):
                for phrase in (forms[start - size : start], forms[stop : stop + size]):
                    if _can_be_clue(phrase, marked.batch.language):
                        terms.setdefault(phrase, set()).add(term)
                        beside[phrase] += 1
                        here.add(phrase)
        document_frequency.update(here)
    fewest = min(_FEWEST_DOCUMENTS, len(documents))
    wanted = {
        phrase
        for phrase, found in terms.items()
        if len(found) >= _FEWEST_TERMS and document_frequency[phrase] >= fewest
    }
    seen = Counter(phrase for marked in documents for phrase in _ngrams(_lower_forms(marked)) if phrase in wanted)
    base_rate = sum(len(marked.start) for marked in documents) / sum(len(marked.batch) for marked in documents)

    def lift(phrase: tuple[str, ...]) -> float:
        return beside[phrase] / (seen[phrase] + 5) / base_rate

    ranked = sorted(wanted, key=lambda phrase: (-lift(phrase) * math.log(len(terms[phrase])), phrase))
    return [" ".join(phrase) for phrase in ranked if lift(phrase) >= _LEAST_LIFT][:_MOST_MINED]


def _can_be_clue(phrase: tuple[str, ...], language: Language) -> bool:
    """It lies in one sentence, and says more than a lone stop word."""
    found = [role for form in phrase if (role := language.word(form).role)]
    return (
        "" not in phrase
        and END_MARKS.isdisjoint(phrase)
        and (len(found) > 1 or any(role & roles.STANDS_ALONE for role in found))
    )


def _lower_forms(marked: MarkedDocument) -> tuple[str, ...]:
    """The end of a text or paragraph is the empty form."""
    forms = ["" if form == BREAK else form for form in marked.batch.lower_forms]
    return tuple(forms[form] for form in marked.batch.form_id.tolist())


def _ngrams(forms: tuple[str, ...]) -> Iterable[tuple[str, ...]]:
    return (forms[at : at + size] for size in range(1, _LONGEST_MINED + 1) for at in range(len(forms) - size + 1))
