"""The judge: a small network that tells, in any language, whether a sentence defines a phrase in it."""

from collections.abc import Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints, reduce_ranges, unit_rows
from keyconcept.lazy_regex import lazy_regex
from keyconcept.models.books.prose import Prose
from keyconcept.models.books.weights import joined, part
from keyconcept.models.fast.convolution import Encoder
from keyconcept.models.folder import BUNDLED, Contents, ModelFolder
from keyconcept.models.perceptron import Perceptron
from keyconcept.models.shapes import shapes
from keyconcept.models.word_table import WordTable
from keyconcept.records import Definition, Document, Range
from keyconcept.stages.detect import Detection
from keyconcept.text.batch import Span, TokenBatch
from keyconcept.text.quoting import Quoter, start_of_sentence_above

NAME = "judge"
# Its outputs: that the phrase is a term, and that it is defined here. If so: that the sentence before is needed to
# understand this one, and that the one after is.
OUTPUTS = IS_TERM, DEFINES, NEEDS_PREVIOUS, NEEDS_NEXT = range(4)
DILATIONS = (1, 2, 4)
# It reads this many tokens of the sentence to each side of the phrase, and of the next sentence.
REACH, SEQUEL = 40, 14
INLINE_FORM = "𝑥"  # stands for code and formulas
_THRESHOLD = 0.6
# A neighbour is quoted if the chance that it is needed is this share of the chance that the sentence defines.
_NEEDED_BEFORE, _NEEDED_WITHOUT_PRONOUN, _NEEDED_AFTER = 0.35, 0.7, 0.35
_PRONOUN = lazy_regex(r"(?i)\b(?:this|these|such|they|it)\b")
_POINTS_BACK = lazy_regex(
    r"(?i)\b(?:it|this|that|these|they)(?:['’]s| is| are) (?:called|known)|\bcall (?:this|these|such)\b"
    r"|\G(?:this|these|such an?) (?:\w++ ){1,3}(?:is|are) "
)
_CARRIES_ON = lazy_regex(r"\W*+(?:This|That|These|Thus|Hence|Therefore|However|But|And|So|Then|Instead|In this)\b")
_ROWS_PER_PASS = 2048


class Sentences(NamedTuple):
    """For each phrase, tokens: its sentence is from `first` to `last`, and the next is read up to `sequel`."""

    first: Ints
    start: Ints
    stop: Ints
    last: Ints
    sequel: Ints

    @classmethod
    def around(cls, prose: Prose, start: Ints, stop: Ints) -> "Sentences":
        first, last = prose.sentences(start, stop)
        first, last = np.maximum(first, start - REACH), np.minimum(last, stop + REACH)
        text_end = prose.batch.body_stop[prose.batch.document[start]]
        return cls(first, start, stop, last, np.clip(text_end, last + 1, last + SEQUEL))

    @property
    def single_tokens(self) -> list[Ints]:
        return [self.start - 1, self.start, self.stop - 1, self.stop, self.last - 1]

    @property
    def pooled_ranges(self) -> list[tuple[Ints, Ints]]:
        """None is empty."""
        return [(self.first, self.start + 1), (self.stop - 1, self.last), (self.last, self.sequel)]

    @property
    def lengths(self) -> Floats:
        lengths = [self.start - self.first, self.stop - self.start, self.last - self.stop]
        return np.log1p(np.column_stack(lengths), dtype=np.float32)


def forms_and_tokens(prose: Prose) -> tuple[list[str], Ints]:
    batch = prose.batch
    return [*batch.forms, INLINE_FORM], np.where(prose.is_inline, len(batch.forms), batch.form_id)


def fixed_inputs(table: WordTable, forms: Sequence[str]) -> Floats:
    vectors = table.vectors(forms)
    meaning = unit_rows(vectors.meaning) * vectors.meaning.shape[1] ** 0.5
    return np.hstack([meaning, vectors.mean_syntax, vectors.last_syntax, shapes(forms)], dtype=np.float32)


class Judge:
    """It also serves as the define stage of the multilingual model."""

    def __init__(self, table: WordTable, arrays: Arrays) -> None:
        self._table, self.arrays = table, arrays
        self._encoder, self._head = Encoder(part(arrays, "encoder"), DILATIONS), Perceptron(part(arrays, "head"))
        # The commonest words have vectors of their own too. The first is for all others.
        self._words = {word: row for row, word in enumerate(arrays["words"].tobytes().decode().split("\n"), 1)}

    @classmethod
    def load(cls, folder: ModelFolder, table: WordTable) -> "Judge":
        """A saved folder has its own copy of the weights."""
        own = folder if NAME in folder.setting("sha256", dict) else ModelFolder.open(BUNDLED / NAME)
        return cls(table, own.arrays(NAME))

    @staticmethod
    def stored(words: Sequence[str], vectors: Floats, encoder: Arrays, head: Arrays) -> Arrays:
        names = np.frombuffer("\n".join(words).encode(), np.uint8)
        return joined(encoder=encoder, head=head) | {"words": names, "vectors": vectors.astype(np.float16)}

    def contents(self) -> Contents:
        return Contents({"definer": NAME}, {NAME: self.arrays})

    def __call__(self, prose: Prose, start: Ints, stop: Ints) -> Floats:
        """Phrase × `OUTPUTS`. A heading or a title defines nothing."""
        verdicts = self.of_tokens(*forms_and_tokens(prose), Sentences.around(prose, start, stop))
        verdicts[(prose.in_heading | prose.batch.in_title)[start], DEFINES] = 0
        return verdicts

    def of_tokens(self, forms: Sequence[str], form_id: Ints, sentences: Sentences) -> Floats:
        rows = np.fromiter(map(self._words.get, map(str.lower, forms), repeat(0)), np.int64, len(forms))
        inputs = np.hstack([fixed_inputs(self._table, forms), self.arrays["vectors"][rows]], dtype=np.float32)
        states = np.concatenate([states for _, states in self._encoder.windows(inputs, form_id)])
        verdicts = [np.zeros((0, len(OUTPUTS)), np.float32)]
        for begin in range(0, len(sentences.start), _ROWS_PER_PASS):
            some = Sentences(*(column[begin : begin + _ROWS_PER_PASS] for column in sentences))
            pooled = [reduce_ranges(np.maximum, states, *span) for span in some.pooled_ranges]
            verdicts.append(self._head(np.hstack([*(states[at] for at in some.single_tokens), *pooled, some.lengths])))
        return np.concatenate(verdicts)

    def define(
        self, batch: TokenBatch, concepts: Sequence[Sequence[Span]], detection: Detection
    ) -> list[Definition | None]:
        start, stop = np.fromiter(chain.from_iterable(chain.from_iterable(concepts)), np.int64).reshape(-1, 2).T
        clarity = self(Prose(batch), start, stop)[:, DEFINES] if len(start) else np.zeros(0)
        concept, rows = (
            np.repeat(np.arange(len(concepts)), list(map(len, concepts))),
            np.argsort(-clarity, kind="stable"),
        )
        definitions: list[Definition | None] = [None] * len(concepts)
        for row in rows[clarity[rows] >= _THRESHOLD].tolist():
            if not definitions[concept[row]]:
                document = batch.documents[batch.document[start[row]]]
                mention = int(batch.start[start[row]]), int(batch.end[stop[row] - 1])
                quoted = Quoter(document, mention).statement()
                definitions[concept[row]] = Definition.quoted(document, quoted, mention[0], float(clarity[row]))
        return definitions


def self_contained(document: Document, mention: Range, verdict: Floats) -> Range:
    """The mention's sentence, with those beside it that it needs."""
    quoter = Quoter(document, mention)
    (start, end), text = quoter.sentence(), document.text
    stands_alone = document.language == "en" and not _PRONOUN.search(text, start, end)
    needed = _NEEDED_WITHOUT_PRONOUN if stands_alone else _NEEDED_BEFORE
    points_back = bool(_POINTS_BACK.search(text, start, mention[0]))
    before = int(points_back or verdict[NEEDS_PREVIOUS] >= needed * verdict[DEFINES])
    after = int(verdict[NEEDS_NEXT] >= _NEEDED_AFTER * verdict[DEFINES])
    first, last = quoter.statement(before=before, after=after)
    if first < start and not after and _CARRIES_ON.match(text, first):
        first, _ = quoter.statement(before=2)
    if points_back and first == start and (above := start_of_sentence_above(document, start)) is not None:
        return above, last
    return first, last
