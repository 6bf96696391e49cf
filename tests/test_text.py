import pytest
from hypothesis import given
from hypothesis import strategies as st

from keyconcept import Document
from keyconcept.text import language, roles, tokenizer
from keyconcept.text.acronyms import acronyms
from keyconcept.text.batch import TokenBatch
from keyconcept.text.keys import lemmas
from keyconcept.text.language import KEY_VERSIONS, Language
from keyconcept.text.tokens import BREAK
from keyconcept.text.versions import ENGLISH, language_for
from tests.support import eligible, find, labels, offsets

PIECES = [*"aZs9 .,;-'’–&_/\\+#@:()[]*~\n\t\f\u2029\xa0\xad\u0301ś中₂", "js", "com", "http://", "www.", "doi:", "Fig"]
PIECES += ["Lee", " et al", "2019", "E. ", "coli", "poly(", "III", "THE ", "bases", "basis", "localhost", "1.2.3.4"]
TEXTS = st.lists(st.sampled_from(PIECES) | st.characters(), max_size=25).map("".join)


def forms(text):
    return [form for part, _, _ in ENGLISH.tokenize(text) for form in part]


@pytest.mark.parametrize(
    "word",
    ["C++17", "F#", "CD4+", "TCP/IP", "Node.js", "U.S.", "3.5", "Bose–Einstein", "O'Neil", "snake_case", "हिन्दी"],
)
def test_one_token(word):
    assert forms(f"({word})") == ["(", word, ")"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("peer-to-\npeer", ["peer-to-peer"]),
        ("self-\nattention", ["self-attention"]),
        ("Bose-\nEinstein", ["Bose-Einstein"]),
        ("end-\nuser end-user", ["end-user", "end-user"]),
        ("photo\u00adsynthesis", ["photosynthesis"]),
        ("\n\none\n\n", ["one"]),
        ('\x1b[32mone&nbsp;<b class="x">two</b><br />three', ["one", "two", BREAK, "three"]),
        ("a <b and c> d", ["a", "<", "b", "and", "c", ">", "d"]),
        ("one\n \ntwo", ["one", BREAK, "two"]),
        ("Results\nHeat flows", ["Results", BREAK, "Heat", "flows"]),
        ("see https://example.org/a_b?c=d.", ["see", BREAK, "."]),
        ("ask me@example.org now", ["ask", BREAK, "now"]),
        ("Ohm’s law", ["Ohm", "’s", "law"]),
    ],
)
def test_forms(text, expected):
    assert forms(text) == expected


def test_slices_of_a_long_text_give_the_same_tokens(monkeypatch):
    text = "Photo-\nsynthesis needs light.\n\nOhm's law is in the U.S. code. " * 9
    whole = TokenBatch([Document(text)])
    monkeypatch.setattr(language, "_SLICE_CHARS", 7)
    sliced = TokenBatch([Document(text)])
    assert (sliced.forms, sliced.start.tolist(), sliced.end.tolist()) == (
        whole.forms,
        whole.start.tolist(),
        whole.end.tolist(),
    )


@pytest.mark.parametrize(
    ("phrase", "key"),
    [
        ("Neural NETWORKS", "neural network"),
        ("GPUs", "gpu"),
        ("hypotheses", "hypothesis"),
        ("sparse matrices", "sparse matrix"),
        ("viruses", "virus"),
        ("databases", "database"),
        ("processes", "process"),
        ("time series", "time series"),
        ("Peer-to-peer", "peer to peer"),
        ("Alzheimer’s disease", "alzheimer disease"),
        ("naïve ﬁlter", "naive filter"),
        ("U.S. law", "us law"),
    ],
)
def test_keys(phrase, key):
    assert ENGLISH.phrase_key(phrase) == key
    assert ENGLISH.phrase_hash(phrase) == ENGLISH.phrase_hash(key)
    batch = TokenBatch([Document(phrase)])
    assert batch.span_hashes(batch.body_start, batch.body_stop).tolist() == [ENGLISH.phrase_hash(key)]


def test_other_languages_keep_their_endings():
    assert language_for("fr").phrase_key("Atlas Mondes") == "atlas mondes"


@pytest.mark.parametrize(
    ("text", "long_form"),
    [
        ("we use hidden Markov models (HMMs) here", "hidden Markov models"),
        ("the Department of Energy (DOE)", "Department of Energy"),
        ("its DNA (deoxyribonucleic acid)", "deoxyribonucleic acid"),
        ("a peer-to-peer file system (PFS, for short)", "peer-to-peer file system"),
        ("she moved to Boston (USA)", None),
        ("a fast sorting method (FS)", None),
    ],
)
def test_acronyms(text, long_form):
    batch = TokenBatch([Document(text)])
    found = [" ".join(batch.span_forms(start, stop)) for _, start, stop in acronyms(batch)]
    assert found == ([long_form] if long_form else [])


def test_an_acronym_does_not_take_in_the_word_it_spells():
    result = find("Mean average precision (MAP) is high. See the map.", ["MAP"])
    assert {concept.text: offsets(concept) for concept in result} == {
        "Mean average precision": [(0, 22), (24, 27)],
        "map": [(46, 49)],
    }


def test_capital_words_that_look_like_stop_words():
    assert eligible("US, us, IT, it, THE, vitamin A") == {"US", "IT", "vitamin", "vitamin A"}


def test_the_label_prefers_running_text_to_a_title():
    result = find(Document("Lenz's law holds. We use Lenz's law on a hash table.", title="Hash Tables"), ["hash table"])
    assert labels(result) == ["hash table"]
    assert labels(find("We use Lenz’s  law.", ["Lenz's law"])) == ["Lenz’s law"]


@given(TEXTS, st.sampled_from(["en", "fr", "tr", "ko", "ar", "vi"]))
def test_any_text_is_cut_without_loss_and_its_forms_have_keys(text, code):
    language = Language(code, is_multilingual=code != "en", version=2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lemmas, "is_available", lambda code: False)
        pieces = tokenizer.split(text, language)
        assert "".join(pieces) == text and all(pieces[1::2])
        batch = TokenBatch([Document(text)], language)
        assert len(batch.words) == len(batch.forms)
        assert not any("\n" in form for form in batch.forms)


@given(TEXTS)
def test_the_quick_ways_agree_with_the_general_ones(text):
    found = tokenizer.split(text, ENGLISH)[1::2]
    assert not tokenizer.is_plain_line(text) or tokenizer.forms_of(found) == found
    for form in tokenizer.forms_of(found):
        for version, keys in KEY_VERSIONS.items():
            expected = keys.word_key(form, ENGLISH), roles.word_role(form, ENGLISH)
            assert language_for("en", version).word(form)[::3] == expected
