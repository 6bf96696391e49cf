"""Pre-train the soft matcher to find spans drawn at random from the training text (equation 5).

That alone teaches it inflections and no synonyms. So paraphrases of clues are planted in the text too, and each must be
found by the others of its group.
"""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from keyconcept.arrays import Floats
from keyconcept.models.embedding import Embedding, input_rows
from keyconcept.models.gacen.anchors import Anchors
from keyconcept.models.gacen.matcher import SoftMatcher
from keyconcept.progress import track
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch
from keyconcept.text.clues.paraphrases import Paraphrases
from keyconcept.text.language import Language
from keyconcept.training.loop import rate_share

STEPS = 800
_PASSAGE_TOKENS, _LONGEST_QUERY, _LONGEST_PARAPHRASE = 8, 4, 5
# Passages in a draw: those that give a span as their query, and those with a planted paraphrase, decoy
# or spoiled paraphrase.
_PLAIN, _PARAPHRASED, _DECOYED, _SPOILED = 16, 32, 28, 12
_RATE, _WEIGHTS_RATE = 4e-3, 0.1
# On the vectors, whose entries are about 1 in size. Without it, hardly any near word reaches the threshold.
_NOISE = 0.5
_POSITIVE_WEIGHT = 10.0
# Of the planted phrases, the share with one word made to look unlisted. Words that begin alike are its inflections.
_DISGUISED_SHARE, _STEM_LETTERS, _OWN_VECTOR_SHARE = 0.6, 5, 0.3

Phrase = tuple[str, ...]
Choice = TypeVar("Choice")


class Draw(NamedTuple):
    vectors: Tensor
    tokens: Tensor  # rows of `vectors`
    queries: list[list[int]]
    labels: Tensor  # token × query


class _Disguised(str):
    """A listed word, to be given to the matcher as if it were not listed."""


def train_matcher(
    documents: Sequence[TokenBatch], embedding: Embedding, window: int, seed: int, paraphrases: Paraphrases | None
) -> SoftMatcher:
    torch.manual_seed(seed)
    sampler = _Sampler(documents, embedding, paraphrases or Paraphrases([], []), np.random.default_rng(seed))
    matcher = SoftMatcher(embedding.embed(["a"]).shape[1], window, sampler.anchors.groups)
    scalars = [matcher.context_weights, matcher.bias]
    layers = [parameter for parameter in matcher.parameters() if all(parameter is not each for each in scalars)]
    optimizer = torch.optim.Adam([{"params": layers}, {"params": scalars}], fused=True)
    for step in track(range(STEPS), "Training the soft matcher", STEPS):
        for group, rate in zip(optimizer.param_groups, (_RATE, _WEIGHTS_RATE), strict=True):
            group["lr"] = rate * rate_share((step + 0.5) / STEPS)
        optimizer.zero_grad()
        _loss(matcher, sampler.draw()).backward()
        optimizer.step()
    return matcher.eval()


def _loss(matcher: SoftMatcher, draw: Draw) -> Tensor:
    of_queries, of_tokens = (draw.vectors + _NOISE * torch.randn_like(draw.vectors) for _ in range(2))
    logits = matcher(of_tokens, draw.tokens, matcher.encode_queries(of_queries, draw.queries))
    return functional.binary_cross_entropy_with_logits(logits, draw.labels, pos_weight=torch.tensor(_POSITIVE_WEIGHT))


class _Sampler:
    def __init__(
        self,
        documents: Sequence[TokenBatch],
        embedding: Embedding,
        paraphrases: Paraphrases,
        random: np.random.Generator,
    ) -> None:
        self._documents = [batch for batch in documents if batch.body_stop[0] > batch.body_start[0]]
        self._random, language = random, documents[0].language
        groups = (_readable(group, language, embedding) for group in paraphrases.groups)
        self._groups = [group for group in groups if len(group) > 1]
        self._decoys = _readable(paraphrases.decoys, language, embedding)
        self._group_of = {phrase: number for number, group in enumerate(self._groups) for phrase in group}
        sizes = np.sqrt([len(group) for group in self._groups])
        self._group_shares = sizes / max(sizes.sum(), 1)
        content = (_content_words(phrases, language) for phrases in (*self._groups, self._decoys))
        self.anchors = Anchors(embedding, list(filter(None, content)))
        self._stems = np.array([word[:_STEM_LETTERS] for word in self.anchors.words], str)
        self._decoy_words = _content_words(self._decoys, language)
        self._listed = set(self.anchors.words)

    def draw(self) -> Draw:
        """Every passage is also a counter-example for the others' queries, as other sentences will be in use."""
        passages = [self._passage() for _ in range(_PLAIN)]
        queries = [self._span_of(passage) for passage in passages]
        if self._groups:
            for number in self._random.choice(len(self._groups), _PARAPHRASED, p=self._group_shares):
                passages.append(self._planted(self._one_of(self._groups[number])))
                queries.append(self._one_of(self._groups[number]))
        if self._decoy_words:
            passages += [self._planted(self._spoiled(query)) for query in queries[-_SPOILED:]]
            passages += [self._planted(self._one_of(self._decoys)) for _ in range(_DECOYED)]

        words = tuple(word for passage in passages for word in (*passage, ""))
        rows = {("", str): 0}
        tokens, *numbered = ([rows.setdefault((w, type(w)), len(rows)) for w in each] for each in (words, *queries))
        vectors = self._input_rows([word for word, _ in rows])
        return Draw(torch.from_numpy(vectors), torch.tensor(tokens), numbered, self._labels(words, queries))

    def _input_rows(self, words: list[str]) -> Floats:
        """A disguised word is as near to a group as its other words make it, and its vector is mostly another's."""
        vectors = input_rows(self.anchors.embedding, words, spelling=False)
        is_disguised = np.array([isinstance(word, _Disguised) for word in words])
        is_own = np.array([word[:_STEM_LETTERS] for word in words])[is_disguised, None] == self._stems
        nearness = self.anchors.nearness(vectors)
        nearness[is_disguised] = self.anchors.nearness(vectors[is_disguised], is_own)
        own = vectors[is_disguised]
        vectors[is_disguised] = _OWN_VECTOR_SHARE * own + (1 - _OWN_VECTOR_SHARE) * self._random.permutation(own)
        return np.hstack([vectors, nearness], dtype=np.float32)

    def _labels(self, words: Phrase, queries: list[Phrase]) -> Tensor:
        """A query is found where it stands, and where any phrase of its group does."""
        columns: dict[Phrase | int, list[int]] = {}
        for column, query in enumerate(queries):
            columns.setdefault(self._group_of.get(query, query), []).append(column)
        labels = np.zeros((len(words), len(queries)), np.float32)
        for size in range(1, _LONGEST_PARAPHRASE + 1):
            for start in range(len(words) - size + 1):
                phrase = words[start : start + size]
                if found := columns.get(self._group_of.get(phrase, phrase)):
                    labels[start : start + size, found] = 1
        return torch.from_numpy(labels)

    def _passage(self) -> Phrase:
        batch = self._one_of(self._documents)
        first, last = batch.body_start[0], batch.body_stop[0]
        start = self._random.integers(first, max(first, last - _PASSAGE_TOKENS) + 1)
        return tuple(form.lower() for form in batch.span_forms(start, min(start + _PASSAGE_TOKENS, last)))

    def _span_of(self, passage: Phrase) -> Phrase:
        size = self._random.integers(1, min(_LONGEST_QUERY, len(passage)) + 1)
        start = self._random.integers(len(passage) - size + 1)
        return passage[start : start + size]

    def _planted(self, phrase: Phrase) -> Phrase:
        passage, listed = self._passage(), [word for word in phrase if word in self._listed]
        if listed and self._random.random() < _DISGUISED_SHARE:
            chosen = self._one_of(listed)
            phrase = tuple(_Disguised(word) if word == chosen else word for word in phrase)
        return (*passage[:2], *phrase, *passage[2:4])

    def _spoiled(self, phrase: Phrase) -> Phrase:
        """With a decoy's word for one of its own, so that `we` alone does not make `we lack` a clue."""
        own = self._one_of([word for word in phrase if word in self._listed] or [*phrase])
        return tuple(self._one_of(self._decoy_words) if word == own else word for word in phrase)

    def _one_of(self, choices: list[Choice]) -> Choice:
        return choices[self._random.integers(len(choices))]


def _readable(phrases: Sequence[str], language: Language, embedding: Embedding) -> list[Phrase]:
    """Those whose words all have a vector."""
    split = (tuple(language.phrase_forms(phrase)) for phrase in phrases)
    return [forms for forms in split if embedding.embed(forms).any(axis=1).all()]


def _content_words(phrases: list[Phrase], language: Language) -> list[str]:
    return sorted({word for phrase in phrases for word in phrase if language.word(word).role & roles.STARTS})
