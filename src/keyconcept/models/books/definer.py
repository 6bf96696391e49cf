"""The learned define stage, for English."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from keyconcept.arrays import Arrays, Floats, Ints
from keyconcept.models.books.context import ContextNetwork
from keyconcept.models.books.cues import HAS_CLEAR_PATTERN, IS_SUBJECT, STRENGTH, Cues, read_cues, wording_columns
from keyconcept.models.books.prose import Prose, Style
from keyconcept.models.books.weights import bundled_arrays, joined, part
from keyconcept.models.fast.detector import FastDetection
from keyconcept.models.folder import Contents, ModelFolder
from keyconcept.models.perceptron import Perceptron
from keyconcept.records import Definition
from keyconcept.stages.define import PatternDefiner
from keyconcept.stages.detect import Detection
from keyconcept.text.batch import Span, TokenBatch
from keyconcept.text.quoting import Quoter, description_of

NAME, _FILE = "learned", "definer"
THRESHOLD = 0.45
# A phrase that a pattern fits, or a bold subject, is defined unless the network gives it less than these.
_PATTERN_VETO, _WEAK_PATTERN_VETO, _SUBJECT_VETO, _TEXTBOOK_CASE = 0.2, 0.3, 0.12, 0.5
_MAY_BE_A_VERB = 0.2
# Here only the wording counts, so fewer mentions need a close look than when a whole book is read.
_CONTEXT_THRESHOLDS = (0.1, 0.1, 0.1)
# Authors define a term where they bring it in, so each earlier mention takes this much from a later one's claim.
_LATE_PENALTY, _MOST_LATE = 0.04, 4


class LearnedDefiner:
    def __init__(self, context: Arrays, wording: Arrays) -> None:
        self.context, self._wording = ContextNetwork(context), Perceptron(wording)

    @classmethod
    def load(cls, folder: ModelFolder) -> "LearnedDefiner":
        """A saved folder has its own copy of the weights. The bundled models share theirs."""
        arrays = folder.arrays(_FILE) if _FILE in folder.setting("sha256", dict) else bundled_arrays(_FILE)
        return cls(part(arrays, "context"), part(arrays, "wording"))

    def contents(self) -> Contents:
        return Contents({"definer": NAME}, {_FILE: joined(context=self.context.arrays, wording=self._wording.arrays)})

    def probabilities(self, cues: Cues, style: Ints) -> Floats:
        """That each mention's sentence defines it."""
        rows = np.flatnonzero(cues.is_weighed(style))
        probabilities = np.zeros(len(style), np.float32)
        probabilities[rows] = self._wording(wording_columns(cues.select(rows), style[rows]))
        is_bold_subject = (style == Style.BOLD) & (cues.sentence[:, IS_SUBJECT] > _MAY_BE_A_VERB)
        is_clear = (cues.sentence[:, HAS_CLEAR_PATTERN] > 0) & (probabilities > _PATTERN_VETO)
        is_clear |= (cues.sentence[:, STRENGTH] > 0) & (probabilities > _WEAK_PATTERN_VETO)
        is_clear |= is_bold_subject & (probabilities > _SUBJECT_VETO)
        probabilities[is_clear & (probabilities < _TEXTBOOK_CASE)] = _TEXTBOOK_CASE
        return np.where(cues.is_stated, 1, np.minimum(probabilities, cues.ceiling))

    def define(
        self, batch: TokenBatch, concepts: Sequence[Sequence[Span]], detection: Detection
    ) -> list[Definition | None]:
        if not isinstance(detection, FastDetection):  # a document too long for the tagger's output to be kept
            return PatternDefiner().define(batch, concepts, detection)
        sizes = np.fromiter(map(len, concepts), np.int64, len(concepts))
        start, stop = np.fromiter(chain.from_iterable(chain.from_iterable(concepts)), np.int64).reshape(-1, 2).T
        prose = Prose(batch)
        style = prose.styles(start, stop)
        cues = read_cues(prose, detection.tagged, self.context, start, stop, style, _CONTEXT_THRESHOLDS)
        probabilities = self.probabilities(cues, style)

        concept = np.repeat(np.arange(len(concepts)), sizes)
        earlier = np.arange(len(start)) - np.searchsorted(concept, concept)
        claim = probabilities - _LATE_PENALTY * np.minimum(earlier, _MOST_LATE)
        rows = np.flatnonzero(probabilities >= THRESHOLD)
        rows = rows[np.argsort(-claim[rows], kind="stable")]
        rows = rows[np.unique(concept[rows], return_index=True)[1]]
        definitions: list[Definition | None] = [None] * len(concepts)
        for row in rows.tolist():
            document = batch.documents[batch.document[start[row]]]
            mention = int(batch.start[start[row]]), int(batch.end[stop[row] - 1])
            is_listed = style[row] == Style.LISTED
            if quoted := description_of(document, mention[1]) if is_listed else Quoter(document, mention).statement():
                definitions[concept[row]] = Definition.quoted(document, quoted, mention[0], float(probabilities[row]))
        return definitions
