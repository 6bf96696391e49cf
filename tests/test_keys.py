"""Stored files hold keys and their hashes. `keys.json` has those that the releases gave, and is never made again."""

import hashlib
import json

import pytest

from keyconcept import Extractor
from keyconcept.text.keys import lemmas
from keyconcept.text.keys.version_1 import permanent_key
from keyconcept.text.language import Language
from tests.support import FIXTURES

PINNED = json.loads((FIXTURES / "keys.json").read_text("utf-8"))


@pytest.mark.parametrize("name", PINNED["digests"])
def test_each_version_keeps_its_keys_and_hashes(name, monkeypatch):
    monkeypatch.setattr(lemmas, "is_available", lambda code: False)  # no model holds a lemma
    version, code, *neutral = name.split()
    language = Language(code, is_multilingual=bool(neutral), version=int(version))
    words = [(word.key, word.hash) for word in map(language.word, PINNED["forms"])]
    assert hashlib.sha256(json.dumps(words).encode()).hexdigest()[:16] == PINNED["digests"][name]


@pytest.mark.parametrize("code", PINNED["permanent"])
def test_the_keys_in_skos_uris_stay(code):
    expected = PINNED["permanent"][code]
    assert {name: permanent_key(name, code) for name in expected} == expected


@pytest.mark.parametrize("term", ["E. coli", "St. Louis", "package.json", "poly(lactic acid)", "peer-to-peer"])
def test_an_old_model_still_finds_and_excludes_a_term_that_is_now_cut_otherwise(term):
    text, old = f"We saw {term} twice, and liked {term} a lot.", FIXTURES / "fast-v1"
    (found,) = Extractor(old, vocabulary=[term], vocabulary_only=True).extract(text)
    assert len(found.mentions) == 2
    assert not Extractor(old, vocabulary=[term], vocabulary_only=True, exclude=[term]).extract(text).concepts
