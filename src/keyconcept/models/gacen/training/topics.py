"""Fit LDA with gensim, and keep it as arrays (section 4.1)."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from keyconcept.errors import require
from keyconcept.models.gacen.topics import Topics
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch

_MOST_WORDS = 15_000
_FEWEST_FOR_FILTERS = 20
_DOCUMENTS_SEEN, _MOST_PASSES, _CHUNK = 4000, 10, 256


def fit_topics(documents: Iterable[TokenBatch], count: int, seed: int) -> Topics | None:
    """Each batch is one document. None if they hold no content word."""
    bags = [
        Counter(batch.form_hashes[batch.form_id[batch.has_role(roles.STANDS_ALONE)]].tolist()) for batch in documents
    ]
    document_frequency = Counter(word for bag in bags for word in bag)
    if len(bags) >= _FEWEST_FOR_FILTERS:  # a word in one document, or in most, tells no topics apart
        document_frequency = (
            Counter({word: held for word, held in document_frequency.items() if 1 < held <= len(bags) / 2})
            or document_frequency
        )
    if not document_frequency:
        return None
    rows = {
        word: row for row, word in enumerate(sorted(word for word, _ in document_frequency.most_common(_MOST_WORDS)))
    }
    corpus = [[(rows[word], times) for word, times in bag.items() if word in rows] for bag in bags]
    lda = require("gensim.models", extra="train").LdaModel(
        [corpus[row] for row in np.random.default_rng(seed).permutation(len(corpus))],
        count,
        id2word={row: str(word) for word, row in rows.items()},
        chunksize=_CHUNK,
        passes=min(-(-_DOCUMENTS_SEEN // len(corpus)), _MOST_PASSES),
        eval_every=None,
        random_state=seed,
    )
    return Topics(np.array(list(rows), np.uint64), lda.state.get_Elogbeta().T.astype(np.float16))
