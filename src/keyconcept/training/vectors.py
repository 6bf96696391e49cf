"""Word vectors from a file or from the corpus, and Word2Vec-plus (Waldis et al., section 3.2)."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from keyconcept.arrays import Floats, Ints
from keyconcept.errors import InputError, require
from keyconcept.models import embedding
from keyconcept.models.embedding import ListEmbedding
from keyconcept.readers.files import format_suffix, opened
from keyconcept.records import Document
from keyconcept.text import roles
from keyconcept.text.batch import TokenBatch, batches
from keyconcept.text.language import Language

PLUS_FEWEST_OCCURRENCES = 50
# The sources of vectors that are no file.
BUNDLED, TRAINED = "bundled", "train"
TRAINED_WIDTH = 300
# Files list frequent words first. These are kept even if the corpus lacks them, for the texts to come.
_COMMON_WORDS = 100_000
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_CONTEXT = (-2, -1, 1, 2)
_SENTENCE_WORDS = 5000


def usual_source(language: Language) -> str:
    return BUNDLED if language.is_english else TRAINED


def vectors_from(
    source: str,
    corpus: Callable[[], Iterable[Document]],
    vocabulary: Mapping[str, int],
    *,
    language: Language,
    seed: int,
    width: int | None = None,
) -> embedding.Embedding:
    """`source` is `BUNDLED`, `TRAINED` or a file."""
    if source == BUNDLED:
        return embedding.bundled()
    if source == TRAINED:
        return train_vectors(corpus, language=language, width=width or TRAINED_WIDTH, seed=seed)
    return load_vectors(Path(source), vocabulary)


def load_vectors(path: Path, vocabulary: Mapping[str, int]) -> ListEmbedding:
    """word2vec (text or binary), GloVe or fastText."""
    vectors = _read_vectors(path)
    kept = dict.fromkeys(vectors.index_to_key[:_COMMON_WORDS])
    kept |= dict.fromkeys(word for form in vocabulary for word in (form, form.lower()) if word and word in vectors)
    if not any(form in kept or form.lower() in kept for form in vocabulary):
        raise InputError(f"{path}: has a vector for none of the corpus's words. Check its language")
    matrix = vectors[list(kept)]
    if not np.isfinite(matrix).all():
        raise InputError(f"{path}: holds values that are not finite numbers")
    return ListEmbedding.of(list(kept), matrix)


def vector_width(path: Path) -> int:
    """From the top of the file alone, so that a wrong width is refused at once."""
    first = _first_line(path)
    if first.startswith(_FASTTEXT_MAGIC):
        return int.from_bytes(first[8:12], "little")
    return int(first.split()[1]) if _is_header(first) else max(len(first.split()) - 1, 0)


def _first_line(path: Path) -> bytes:
    with opened(path) as file:
        top = file.read(100_000)
    return top if top.startswith(_FASTTEXT_MAGIC) else top.partition(b"\n")[0]


def _is_header(line: bytes) -> bool:
    return len(line.split()) == 2 and all(map(bytes.isdigit, line.split()))


def _check_rows(path: Path) -> None:
    """gensim would spread a row's only number over the whole width."""
    width = vector_width(path)
    with opened(path) as file:
        for number, line in enumerate(file, 1):
            if number > 1 and line.strip() and (found := line.rstrip().count(b" ")) != width:
                raise InputError(
                    f"{path}:{number}: has {found} numbers, but the vectors are {width} wide. "
                    "A binary word2vec file must be named .bin"
                )


def _read_vectors(path: Path) -> Any:
    models = require("gensim.models", extra="train")
    first, is_binary = _first_line(path), format_suffix(path) == ".bin"
    if not is_binary and not first.startswith(_FASTTEXT_MAGIC):
        _check_rows(path)
    try:
        if first.startswith(_FASTTEXT_MAGIC):
            return models.fasttext.load_facebook_vectors(str(path.resolve()))
        return models.KeyedVectors.load_word2vec_format(
            str(path.resolve()),
            binary=is_binary,
            no_header=not _is_header(first),
            unicode_errors="replace",
        )
    except (ValueError, EOFError, AssertionError, OSError, zlib.error) as error:
        raise InputError(f"{path}: not a whole word2vec, GloVe or fastText file ({error})") from error


def train_vectors(
    corpus: Callable[[], Iterable[Document]], *, language: Language, width: int, seed: int
) -> ListEmbedding:
    """Skip-gram word2vec over lower-cased words. One thread, since more would make it unrepeatable."""

    class Sentences:
        def __iter__(self) -> Iterator[list[str]]:
            for batch, tokens in _words(corpus(), language):
                run = iter([batch.lower_forms[form] for form in batch.form_id[tokens].tolist()])
                while sentence := list(islice(run, _SENTENCE_WORDS)):
                    yield sentence

    word2vec = require("gensim.models", extra="train").Word2Vec
    model = word2vec(vector_size=width, sg=1, window=3, min_count=2, workers=1, seed=seed)
    model.build_vocab(Sentences())
    if not len(model.wv):
        raise InputError("no word occurs twice, so word vectors cannot be learned. Give more text, or --vectors")
    model.train(Sentences(), total_examples=model.corpus_count, epochs=model.epochs)
    return ListEmbedding.of(model.wv.index_to_key, model.wv.vectors - model.wv.vectors.mean(axis=0))


def _words(documents: Iterable[Document], language: Language) -> Iterator[tuple[TokenBatch, Ints]]:
    for part in batches(documents):
        batch = TokenBatch(part, language)
        yield batch, np.flatnonzero(batch.has_role(roles.WORD))


def word2vec_plus(
    known: ListEmbedding, documents: Iterable[Document], vocabulary: Mapping[str, int], language: Language
) -> ListEmbedding:
    """Add a vector for each frequent word without one: the running mean of its contexts."""
    frequent = [form for form, count in vocabulary.items() if count >= PLUS_FEWEST_OCCURRENCES]
    unknown = (form for form, row in zip(frequent, known.rows(frequent), strict=True) if row < 0)
    rows = {form: row for row, form in enumerate(form for form in unknown if language.word(form).role)}
    means = np.zeros((len(rows), known.arrays["vectors"].shape[1]), np.float32)
    seen = np.zeros(len(rows), np.int64)
    for batch, tokens in _words(documents, language):
        row = np.array([rows.get(form, -1) for form in batch.forms])[batch.form_id[tokens]]
        places = np.flatnonzero(row >= 0)
        contexts = _context_vectors(known, batch, tokens, places)
        updated, which, added = np.unique(row[places], return_inverse=True, return_counts=True)
        sums = np.zeros((len(updated), means.shape[1]), np.float32)
        np.add.at(sums, which, contexts)
        # Equation 6, for a batch of occurrences at once.
        means[updated] = (means[updated] * seen[updated, None] + sums) / (seen[updated] + added)[:, None]
        seen[updated] += added
    return known.extended(list(rows), means)


def _context_vectors(known: ListEmbedding, batch: TokenBatch, tokens: Ints, places: Ints) -> Floats:
    """Equation 5: the mean of two words on each side. Unknown words, and those past the text's ends, are zero."""
    text = 2 * batch.document[tokens] + batch.in_title[tokens]
    vectors = known.embed(batch.forms)
    total = np.zeros((len(places), vectors.shape[1]), np.float32)
    for step in _CONTEXT:
        near = np.clip(places + step, 0, len(tokens) - 1)
        total += (
            vectors[batch.form_id[tokens[near]]] * ((near == places + step) & (text[near] == text[places]))[:, None]
        )
    return total / len(_CONTEXT)
