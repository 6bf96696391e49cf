"""The few concepts that a note is about, which make good tags whatever the rest of its folder holds."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import median

from keyconcept.corpus.tags.folder import NoteConcept, NoteFacts

# A subject has at least this score, and is in the title or has this share of the note's best score.
_LOWEST_SCORE, _SHARE_OF_BEST = 0.2, 0.6
# The default model gives about this score to the best concept of an English note.
_USUAL_BEST_SCORE = 0.45
_LARGEST_RISE = 4


def on_one_scale(notes: Sequence[NoteFacts]) -> list[NoteFacts]:
    """Raises the scores of each language whose best concepts score lower than English ones, so one limit suits all."""
    best_scores = defaultdict(list)
    for note in notes:
        if note.concepts and note.language != "en":
            best_scores[note.language].append(note.concepts[0].score)
    rises = {
        language: _USUAL_BEST_SCORE / max(min(median(scores), _USUAL_BEST_SCORE), _USUAL_BEST_SCORE / _LARGEST_RISE)
        for language, scores in best_scores.items()
    }

    def raised(note: NoteFacts, rise: float) -> NoteFacts:
        # Scaling the odds keeps a score below 1.
        scores = (rise * each.score / (1 + (rise - 1) * each.score) for each in note.concepts)
        return replace(note, concepts=[replace(c, score=s) for c, s in zip(note.concepts, scores, strict=True)])

    return [raised(note, rises[note.language]) if note.language in rises else note for note in notes]


def subjects_of(
    note: NoteFacts, tag_for: Callable[[NoteConcept, str], str | None], is_known: Callable[[NoteConcept], bool]
) -> Iterator[tuple[str, NoteConcept]]:
    """Each with its tag, best first. `tag_for` takes a concept and its language, and may find no tag."""
    best: NoteConcept | None = None
    for concept in note.concepts:
        lowest = _SHARE_OF_BEST * best.score if best and not concept.in_title else 0
        if concept.score >= max(_LOWEST_SCORE, lowest) and (tag := tag_for(concept, note.language)):
            best = best or concept
            # Where the title names the subject, what the text mentions only once is said in passing.
            is_passing = best.in_title and not concept.in_title and concept.mentions < 2
            if is_known(concept) or not is_passing:
                yield tag, concept
