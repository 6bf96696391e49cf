"""Phrases in their sentences, as the judge and its teacher read them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from keyconcept.arrays import Floats, Ints
from keyconcept.models.books.judge import Sentences, forms_and_tokens
from keyconcept.models.books.prose import Prose
from keyconcept.models.fast.model import FastModel
from keyconcept.records import Document, Range
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.versions import default_language
from recipes.books.labelled import Judged, json_lines

SENTENCE_LABELS = Path(__file__).parent / "labels" / "sentences.jsonl"
UNKNOWN = -1.0
# By the judge's outputs. The letters are those of the labels' README.
TARGETS = {
    "X": (0, 0, UNKNOWN, UNKNOWN),
    "N": (1, 0, UNKNOWN, UNKNOWN),
    "D": (1, 1, 0, 0),
    "P": (1, 1, 1, 0),
    "F": (1, 1, 0, 1),
    True: (1, 1, UNKNOWN, 0),
    False: (UNKNOWN, 0, UNKNOWN, UNKNOWN),
}
_CONTEXT = 7  # tokens before the sentence, which the convolutions can see
_WEAKEST_PROPOSAL = 0.06

Verdicts = Mapping[Range, str | bool]


@dataclass(frozen=True)
class Window:
    """Some forms, and among them the places of `Sentences`."""

    forms: list[str]
    places: tuple[int, ...]
    language: str


@dataclass(frozen=True)
class Phrases:
    """Of one batch."""

    forms: list[str]
    form_id: Ints
    sentences: Sentences
    language: str

    @classmethod
    def of(cls, prose: Prose, start: Ints, stop: Ints) -> "Phrases":
        return cls(*forms_and_tokens(prose), Sentences.around(prose, start, stop), prose.batch.language.code)

    def window(self, row: int) -> Window:
        places = [int(column[row]) for column in self.sentences]
        begin = max(places[0] - _CONTEXT, 0)
        forms = [self.forms[form] for form in self.form_id[begin : places[-1]].tolist()]
        return Window(forms, tuple(place - begin for place in places), self.language)


def labelled_documents(
    path: Path, sources: Iterable[tuple[str, list[Document]]]
) -> Iterator[tuple[Document, Verdicts]]:
    """A label names its phrase and about where it stands, so that it outlasts a change in a reader."""
    rows = defaultdict(list)
    for row in json_lines(path):
        rows[row["source"], row["id"]].append(row)
    for name, documents in sources:
        for document in documents:
            found = {
                _nearest(document.text, row["term"], row["start"]): row for row in rows.pop((name, document.id), ())
            }
            if verdicts := {span: row["verdict"] for span, row in found.items() if span}:
                yield document, verdicts


def _nearest(text: str, words: str, offset: int) -> Range | None:
    starts = [start for start in (text.find(words, offset), text.rfind(words, 0, offset + len(words))) if start >= 0]
    start = min(starts, key=lambda start: abs(start - offset), default=None)
    return None if start is None else (start, start + len(words))


def labelled_windows(documents: Iterable[tuple[Document, Verdicts] | Judged]) -> tuple[list[Window], Floats]:
    windows, targets = [], []
    for each in documents:
        document, verdicts = (each.document, each.verdicts) if isinstance(each, Judged) else each
        batch = TokenBatch([document], default_language(document.language or "en"))
        start, stop, _ = batch.align(0, np.array(list(verdicts), np.int64).reshape(-1, 2))
        is_found = start < stop
        phrases = Phrases.of(Prose(batch), start[is_found], stop[is_found])
        windows += map(phrases.window, range(int(is_found.sum())))
        targets += [TARGETS[verdict] for verdict, found in zip(verdicts.values(), is_found, strict=True) if found]
    return windows, np.array(targets, np.float32)


def proposed_phrases(documents: Sequence[Document], english: FastModel, multilingual: FastModel) -> Iterator[Phrases]:
    """Those that a book's reader would put to the judge."""
    by_language = defaultdict(list)
    for document in documents:
        by_language[document.language or "en"].append(document)
    for language, alike in by_language.items():
        for part in batches(alike):
            batch = TokenBatch(part, default_language(language))
            found, prose = (english if language == "en" else multilingual).detector.detect(batch), Prose(batch)
            likely = batch.span_identity(found.start, found.stop)[found.score >= _WEAKEST_PROPOSAL]
            length, start = np.divmod(np.union1d(likely, batch.span_identity(*prose.marked[:2])), len(batch))
            in_prose = ~(prose.in_heading | batch.in_title)[start]
            yield Phrases.of(prose, start[in_prose], (start + length)[in_prose])
