"""Word frequencies, phrase counts and the title filter."""

import gzip
from dataclasses import replace
from pathlib import Path

import numpy as np

from keyconcept.arrays import Hashes
from keyconcept.models.fast.lexicon import Lexicon
from keyconcept.readers.examples import Example
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch
from keyconcept.text.phrase_tables import PhraseCounts, PhraseSet
from keyconcept.text.versions import ENGLISH
from keyconcept.training.labels import label_counts
from recipes.fast.corpora import Corpora

_FEWEST_ARTICLES = 3
_LONGEST_TITLE = 4


def build(corpora: Corpora, titles: Path) -> Lexicon:
    word_counts = _word_counts(corpora.linked + corpora.unlinked)
    anchors = [replace(example, phrases=None) for example in corpora.linked]
    return Lexicon(
        words=word_counts,
        keywords=_label_counts(corpora.keywords),
        links=_label_counts(anchors),
        titles=PhraseSet.of(_concept_titles(titles, word_counts)),
    )


def _label_counts(examples: list[Example]) -> PhraseCounts:
    if not examples:
        return PhraseCounts.of(np.zeros(0, np.uint64), np.zeros((0, 2), np.int64))
    return PhraseCounts.of(*label_counts(TokenBatch([example.document for example in examples]), examples))


def _word_counts(examples: list[Example]) -> PhraseCounts:
    batch = TokenBatch([example.document for example in examples])
    is_word = batch.has_role(roles.WORD)
    is_lower = np.array([form.islower() for form in batch.forms])[batch.form_id]
    hashes = batch.form_hashes[batch.form_id]
    once = []
    for counted in (is_word, is_word & is_lower):
        first = np.unique(batch.localize(hashes[counted], batch.document[counted]), return_index=True)[1]
        once.append(hashes[counted][first])
    table = PhraseCounts.of(np.concatenate(once), np.repeat(np.eye(2, dtype=np.int64), list(map(len, once)), axis=0))
    frequent = table.counts[:, 0] >= _FEWEST_ARTICLES
    return PhraseCounts(table.keys[frequent], table.counts[frequent])


def _concept_titles(path: Path, word_counts: PhraseCounts) -> Hashes:
    """Short titles that end in a common word. The rest are mostly names, and would not fit in the model."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        titles = [parts for line in lines if 0 < len(parts := line.split()) <= _LONGEST_TITLE]
    vocabulary = sorted(
        {word for title in titles for word in title if word.replace("-", "").replace("'", "").isalpha()}
    )
    counts = word_counts.lookup(np.array([ENGLISH.phrase_hash(word) for word in vocabulary], np.uint64)).tolist()
    known = {word for word, (articles, _) in zip(vocabulary, counts, strict=True) if articles}
    common = {word for word, (articles, lower) in zip(vocabulary, counts, strict=True) if lower > 0.3 * articles}
    kept = (" ".join(title) for title in titles if title[-1] in common and known.issuperset(title))
    return np.array([ENGLISH.phrase_hash(title) for title in kept], np.uint64)
