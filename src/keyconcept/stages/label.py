"""The last stage: write the chosen candidates out as `Concept`s, each under its most readable form."""

from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice, pairwise
from typing import Any

import numpy as np

from keyconcept.arrays import Bools, Ints, offsets_of
from keyconcept.records import Concept, Definition, Mention, from_columns, is_within
from keyconcept.stages.define import Definer, checked_definitions
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import UNLISTED, Candidates
from keyconcept.stages.label_choice import Labeller
from keyconcept.stages.select import Choice
from keyconcept.text.batch import TokenBatch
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
    """Each document's choices, with their definitions. `terms` are those that were looked for, if any were.

    A term without an id is no vocabulary's, and takes the label that the text gives it.
    """
    batch, in_title = candidates.batch, candidates.batch.in_title.data
    chosen = list(chain.from_iterable(choices))
    in_body = [[(start, stop) for start, stop, _ in choice.mentions if not in_title[start]] for choice in chosen]
    definitions = checked_definitions(definer, batch, in_body, detection)
    stands = list(map(_stands, chosen, definitions))
    chosen, definitions = list(compress(chosen, stands)), list(compress(definitions, stands))
    concepts = iter(_concepts(candidates, chosen, definitions, terms, detection if explain else None))
    numbers = np.array([choice.number for choice in chosen], np.int64)
    for count in np.bincount(candidates.document[numbers], minlength=len(choices)).tolist():
        yield tuple(islice(concepts, count))


def _stands(choice: Choice, definition: Definition | None) -> bool:
    return choice.weakest_definition is None or bool(definition and definition.score >= choice.weakest_definition)


def _concepts(
    candidates: Candidates,
    choices: list[Choice],
    definitions: list[Definition | None],
    terms: Sequence[Term] | None,
    explainer: Detection | None,
) -> list[Concept]:
    """Made a field at a time for the whole batch, which is several times faster than a record at a time."""
    batch, numbers = candidates.batch, np.array([choice.number for choice in choices], np.int64)
    occurrences = chain.from_iterable(chain.from_iterable(choice.mentions for choice in choices))
    start, stop, is_acronym = np.fromiter(occurrences, np.int64).reshape(-1, 3).T
    bounds = offsets_of(np.array([len(choice.mentions) for choice in choices], np.int64))
    in_body = ~batch.in_title[start]
    body_bounds = offsets_of(in_body)[bounds]
    mentions = _mentions(batch, start[in_body], stop[in_body], explainer)

    written = batch.written_spans(start, stop)
    case_is_forced, acronym_flags = _case_is_forced(batch, start, mentions, in_body), is_acronym.astype(bool).tolist()
    keys = batch.span_keys(*(side[numbers] for side in candidates.spelled_out))
    found = [terms[number] if terms and number != UNLISTED else None for number in candidates.term[numbers].tolist()]
    listed = [term if term and term.id else None for term in found]
    has_vocabulary, labeller, documents = bool(terms and terms[0].id), Labeller(batch), candidates.document[numbers]
    labels, forced, aliases = [], [], []
    for row, ((first, last), document) in enumerate(zip(pairwise(bounds.tolist()), documents.tolist(), strict=True)):
        variants = written[first:last]
        if term := listed[row]:
            label, is_forced, keys[row] = term.label, False, batch.language.phrase_key(term.label)
        else:
            label, is_forced = labeller.label(document, variants, case_is_forced[first:last], acronym_flags[first:last])
        if term and term.definition:
            own = mentions[body_bounds[row] : body_bounds[row + 1]]
            definitions[row] = Definition.written(term.definition, own[0] if own else None)
        labels.append(label)
        forced.append(is_forced)
        aliases.append(_aliases(label, variants) if variants.count(label) < len(variants) else ())
    return from_columns(
        Concept,
        text=labels,
        key=keys,
        score=[round(choice.score, 4) for choice in choices],
        in_title=(np.diff(body_bounds) < np.diff(bounds)).tolist(),
        aliases=aliases,
        mentions=[tuple(mentions[first:last]) for first, last in pairwise(body_bounds.tolist())],
        definition=definitions,
        vocabulary_id=[term and term.id for term in listed],
        is_proposal=[has_vocabulary and not term for term in found],
        case_is_forced=forced,
    )


def _case_is_forced(batch: TokenBatch, start: Ints, mentions: list[Mention], in_body: Bools) -> list[bool]:
    """For each mention, whether it stands in the title or a heading, or opens a sentence."""
    is_forced = (batch.in_title | begins_sentence(batch))[start]
    if any(document.layout.headings for document in batch.documents):
        headings = (batch.documents[number].layout.headings for number in batch.document[start[in_body]].tolist())
        in_heading = [
            each.text[:1].isupper() and is_within(its, each.start) for each, its in zip(mentions, headings, strict=True)
        ]
        is_forced[in_body] |= np.array(in_heading, bool)
    return is_forced.tolist()


def _mentions(batch: TokenBatch, start: Ints, stop: Ints, explainer: Detection | None) -> list[Mention]:
    documents = [batch.documents[number] for number in batch.document[start].tolist()]
    begins, ends = batch.start[start].tolist(), batch.end[stop - 1].tolist()
    texts = [document.text[begin:end] for document, begin, end in zip(documents, begins, ends, strict=True)]
    columns: dict[str, list[Any]] = {"start": begins, "end": ends, "text": texts}
    if any(document.layout.landmarks for document in batch.documents):
        landmarks = [document.layout.landmark_at(begin) for document, begin in zip(documents, begins, strict=True)]
        for name in ("heading", "page", "page_label", "time"):
            columns[name] = [getattr(landmark, name) for landmark in landmarks]
    if explainer:
        columns["explanation"] = list(map(explainer.explain, start.tolist(), stop.tolist()))
    return from_columns(Mention, **columns)


def _aliases(label: str, variants: list[str]) -> tuple[str, ...]:
    """The other variants, leaving out those that differ only in case."""
    if {*map(str.lower, variants)} == {label.lower()}:  # most, and far cheaper to see
        return ()
    distinct = {label.lower(): label}
    for variant in sorted(dict.fromkeys(variants), key=lambda written: sum(map(str.isupper, written))):
        distinct.setdefault(variant.lower(), variant)
    return tuple(distinct.values())[1:]
