"""The last stage: write a chosen candidate out as a `Concept`, under its most readable form."""

from collections.abc import Callable, Iterator, Sequence

from keyconcept.records import Concept, Definition, Document, Explanation, Mention
from keyconcept.stages.define import Definer, checked_definitions
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import UNLISTED, Candidates
from keyconcept.stages.select import Choice
from keyconcept.text.clues.positions import begins_sentence
from keyconcept.text.vocabulary import Term


def labelled_concepts(
    candidates: Candidates,
    choices: list[list[Choice]],
    definer: Definer,
    detection: Detection,
    terms: Sequence[Term] | None,
    *,
    explain: bool = False,
) -> Iterator[tuple[Concept, ...]]:
    """Each document's choices, with their definitions. `terms` is the vocabulary, if there is one."""
    batch, in_title = candidates.batch, candidates.batch.in_title.data
    in_body = [
        [(start, stop) for start, stop, _ in choice.mentions if not in_title[start]]
        for chosen in choices
        for choice in chosen
    ]
    definitions = iter(checked_definitions(definer, batch, in_body, detection))
    builder = _ConceptBuilder(candidates, terms, detection.explain if explain else None)
    for document, chosen in zip(batch.documents, choices, strict=True):
        yield tuple(
            builder.build(document, choice, definition)
            for choice, definition in zip(chosen, definitions, strict=False)
            if choice.weakest_definition is None or (definition and definition.score >= choice.weakest_definition)
        )


class _ConceptBuilder:
    def __init__(
        self,
        candidates: Candidates,
        terms: Sequence[Term] | None,
        explain: Callable[[int, int], Explanation | None] | None,
    ) -> None:
        self._batch = batch = candidates.batch
        self._terms, self._explain = terms, explain
        # Memory views, which are much faster than arrays to read one value at a time.
        self._starts, self._ends, self._in_title = batch.start.data, batch.end.data, batch.in_title.data
        self._case_is_forced = (batch.in_title | begins_sentence(batch)).data
        self._term_numbers = candidates.term.data
        self._full_starts, self._full_stops = (side.data for side in candidates.spelled_out)

    def build(self, document: Document, choice: Choice, definition: Definition | None) -> Concept:
        batch, number = self._batch, choice.number
        votes: dict[str, float] = {}
        mentions = []
        for start, stop, is_acronym in choice.mentions:
            written = batch.written(start, stop)
            votes[written] = votes.get(written, 0) + (0 if is_acronym else self._vote(written, start))
            if not self._in_title[start]:
                mentions.append(self._mention(document, start, stop))
        term_number = self._term_numbers[number]
        term = self._terms[term_number] if self._terms and term_number != UNLISTED else None
        if term:
            label, key = term.label, batch.language.phrase_key(term.label)
        else:
            label = max(votes, key=lambda form: (votes[form], -len(form))) if len(votes) > 1 else written
            key = batch.language.forms_key(batch.span_forms(self._full_starts[number], self._full_stops[number]))
        return Concept(
            text=label,
            key=key,
            score=round(choice.score, 4),
            in_title=len(mentions) < len(choice.mentions),
            aliases=_aliases(label, list(votes)) if len(votes) > 1 or term else (),
            mentions=tuple(mentions),
            definition=definition,
            vocabulary_id=term.id if term else None,
            is_proposal=self._terms is not None and not term,
        )

    def _vote(self, written: str, start: int) -> float:
        """Capitals say little in a title or at the start of a sentence, and least if every word has one."""
        if not (self._case_is_forced[start] and written[0].isupper()):
            return 1
        return 0.01 if written[1:] == written[1:].lower() else 0.001

    def _mention(self, document: Document, start: int, stop: int) -> Mention:
        begin, end = self._starts[start], self._ends[stop - 1]
        place = document.layout.landmark_at(begin).place if document.layout.landmarks else {}
        explanation = self._explain(start, stop) if self._explain else None
        return Mention(begin, end, document.text[begin:end], explanation=explanation, **place)


def _aliases(label: str, variants: list[str]) -> tuple[str, ...]:
    """The other variants, leaving out those that differ only in case."""
    distinct = {label.lower(): label}
    for variant in sorted(variants, key=lambda written: sum(map(str.isupper, written))):
        distinct.setdefault(variant.lower(), variant)
    return tuple(distinct.values())[1:]
