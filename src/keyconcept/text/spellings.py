"""Phrases as spelled, where their keys would be too lenient: `First Kings` is a title, and `first king` is not."""

import unicodedata
from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

from keyconcept.arrays import Hashes


def spelling_hash(phrase: str) -> int:
    """Only case, accents and the kind of apostrophe do not count. Saved models hold these, so it never changes."""
    plain = phrase.lower()
    if not plain.isascii():
        decomposed = unicodedata.normalize("NFKD", plain.replace("’", "'"))
        plain = "".join(character for character in decomposed if not unicodedata.combining(character))
    return int.from_bytes(blake2b(plain.encode(errors="surrogatepass"), digest_size=8).digest())


def spelling_hashes(phrases: Iterable[str]) -> Hashes:
    return np.fromiter(map(spelling_hash, phrases), np.uint64)
