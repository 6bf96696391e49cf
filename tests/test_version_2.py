"""Saved models depend on version 2's tokens, keys and roles, which `version-2.json` holds."""

import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyconcept import Document
from keyconcept.text.acronyms import acronyms
from keyconcept.text.batch import TokenBatch
from keyconcept.text.v2 import LanguageV2, lemmas, tokens
from keyconcept.text.versions import language_for
from tests.support import FIXTURES

PINNED = json.loads((FIXTURES / "version-2.json").read_text("utf-8"))
ENGLISH = language_for("en", 2)
PIECES = [*"aZs9 .,;-'’–&_/\\+#@:()[]*~\n\t\f\u2029\xa0\xad\u0301ś中₂", "js", "com", "http://", "www.", "doi:", "Fig"]
PIECES += ["Lee", " et al", "2019", "E. ", "coli", "poly(", "III", "THE ", "bases", "basis", "localhost", "1.2.3.4"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


def described(language):
    """Each token's form, offsets, key and role, and the acronyms."""
    batch = TokenBatch([Document(PINNED["text"])], language)
    body = range(batch.body_start[0], batch.body_stop[0])
    rows = [(batch.form_id[token], batch.start[token], batch.end[token]) for token in body]
    lines = [f"{batch.forms[f]}|{start}|{end}|{batch.words[f].key}|{batch.words[f].role}" for f, start, end in rows]
    return lines + [f"{batch.written(at, at + 1)}={batch.written(*span)}" for at, *span in acronyms(batch)]


def digest(name):
    code, _, lists = name.partition("+")
    return hashlib.sha256(json.dumps(described(LanguageV2(code, bool(lists)))).encode()).hexdigest()[:16]


def test_english_tokens_keys_roles_and_acronyms():
    assert described(ENGLISH) == PINNED["english"]


@pytest.mark.parametrize("name", PINNED["others"])
def test_other_languages(name, monkeypatch):
    monkeypatch.setattr(lemmas, "is_installed", lambda: False)  # no model holds a lemma
    assert digest(name) == PINNED["others"][name]


@given(TEXTS, st.sampled_from(["en", "fr", "tr", "ko", "ar", "vi"]))
def test_any_text_is_cut_without_loss_and_its_forms_have_keys(text, code):
    language = LanguageV2(code, has_word_lists=code != "en")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lemmas, "is_installed", lambda: False)
        pieces = language.split(text)
        assert "".join(pieces) == text and all(pieces[1::2])
        batch = TokenBatch([Document(text)], language)
        assert len(batch.words) == len(batch.forms)
        assert not any("\n" in form for form in batch.forms)


@given(TEXTS)
def test_the_quick_ways_agree_with_the_general_ones(text):
    found = ENGLISH.split(text)[1::2]
    assert not tokens.is_plain_line(text) or tokens.forms_of(found) == found
    for form in tokens.forms_of(found):
        assert ENGLISH.word(form)[::3] == (ENGLISH.word_key(form), ENGLISH.word_role(form))
