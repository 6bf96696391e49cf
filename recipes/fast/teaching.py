"""Have other models grade the phrases of texts that nobody labelled."""

import random
import re
from collections.abc import Sequence

import numpy as np

from keyconcept.arrays import Floats, Ints, sigmoid
from keyconcept.models.accurate.model import AccurateModel
from keyconcept.models.fast.model import FastModel
from keyconcept.records import Document
from keyconcept.stages.detect import Detection
from keyconcept.stages.group import Candidates, group
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.training.grades import ACCEPTABLE_WEIGHT, ACCEPTED, KEY, Grade, Graded
from recipes.fast.corpora import Corpora, opening

# The teacher takes about a quarter of an hour over these.
_EVERYDAY_TEXTS, _ARTICLES, _SHORT_NOTES = 3000, 600, 2000
_ARTICLE_CHARS = 900
_PASSAGES, _PASSAGE_CHARS = 1200, (*range(2500, 8000, 500), 25_000)
_SENTENCE_END = re.compile(r"(?<=[a-z)][.!?])\s+")
_LEAST_ACCEPTED = 0.005


def texts(corpora: Corpora, everyday: list[Document], seed: int) -> dict[str, list[Document]]:
    """Everyday texts, openings of Wikipedia articles, and notes of a sentence or three cut from both."""
    articles = [opening(example, _ARTICLE_CHARS).document for example in corpora.unlinked[-_ARTICLES:]]
    choose, notes = random.Random(seed), []
    for document in choose.sample(everyday + articles, min(_SHORT_NOTES, len(everyday))):
        sentences = _SENTENCE_END.split(choose.choice(plain_text(document).split("\n\n")))
        first = choose.randrange(len(sentences))
        notes.append(Document(" ".join(sentences[first : first + choose.randint(1, 3)])[:400]))
    sample = choose.sample(everyday, min(_EVERYDAY_TEXTS, len(everyday)))
    return {"taught_notes": notes, "taught_articles": articles, "taught_everyday": sample}


def long_passages(corpora: Corpora, seed: int) -> list[Document]:
    """From featured articles: most as long as a news story or a textbook's section, and some as a paper."""
    choose, passages = random.Random(seed), []
    for example in corpora.linked[:_PASSAGES]:
        text, size = example.document.text, choose.choice(_PASSAGE_CHARS)
        start = text.rfind("\n\n", 0, choose.randrange(max(len(text) - size, 1))) + 1
        title = example.document.title if choose.random() < 0.85 else ""
        passages.append(Document(text[start : start + size].rpartition(". ")[0].strip(), title=title))
    return passages


def plain_text(document: Document) -> str:
    """Its paragraphs of prose, without markup. `it` stands in for inline code, so that sentences stay whole."""
    characters = list(document.text)
    for start, end in document.layout.markup:
        characters[start:end] = [""] * (end - start)
    for start, end in document.layout.skipped:
        characters[start:end] = ["\n\n" if "\n" in document.text[start:end] else " it ", *[""] * (end - start - 1)]
    paragraphs = (" ".join(each.split()).lstrip("#-*+ ") for each in re.split(r"\n\s*\n", "".join(characters)))
    return "\n\n".join(paragraph for paragraph in paragraphs if len(paragraph.split()) >= 4)


def graded(teacher: AccurateModel | FastModel, documents: Sequence[Document]) -> list[Graded]:
    found = []
    for part in batches(documents):
        batch = TokenBatch(part, teacher.language)
        detection, grades = teacher.detector.detect(batch), [dict[str, Grade]() for _ in part]
        if len(candidates := group(batch, detection)):
            numbers, key, accepted = _probabilities(teacher, candidates, detection)
            rows = np.stack([key, accepted, key + ACCEPTABLE_WEIGHT * (accepted - key)], axis=1).tolist()
            start, stop = candidates.spelled_out
            for number, grade in zip(numbers.tolist(), map(Grade._make, rows), strict=True):
                if grade.accepted >= _LEAST_ACCEPTED:
                    grades[candidates.document[number]][batch.written(start[number], stop[number])] = grade
        found += map(Graded, part, grades)
    return found


def _probabilities(
    teacher: AccurateModel | FastModel, candidates: Candidates, detection: Detection
) -> tuple[Ints, Floats, Floats]:
    """Some candidates, and for each the probability that it is a key phrase, and that it is accepted."""
    if isinstance(teacher, FastModel):
        scores = teacher.ranker.score(candidates, detection)
        return np.arange(len(candidates)), scores, scores
    # By the network alone: the blend would hand the student its own first opinion back.
    numbers, logits = teacher.ranker.read(candidates, teacher.ranker.fast.score(candidates, detection))
    key = sigmoid(logits[:, KEY])
    return numbers, key, np.maximum(sigmoid(logits[:, ACCEPTED]), key)
