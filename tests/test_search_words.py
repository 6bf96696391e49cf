"""Which words of a query and a note count as the same: identifiers, letters left plain, typos and real words."""

import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from keyconcept.collection import search, store
from keyconcept.collection.folding import FoldedText, folded
from keyconcept.collection.identifiers import identifiers_in, inner_text


@pytest.fixture
def indexed(run, write):
    """Indexes some notes, and gives the function that searches them."""

    def find(query, **paging):
        with store.reading(Path("a.db")) as collection:
            return search.find(collection, query, **paging)

    def index(notes, *options):
        for name, text in notes.items():
            write(f"notes/{name}.md", text)
        assert run("index", "notes", "--db", "a.db", *options).status == 0
        return find

    return index


def matched(hit):
    start, end = hit.passage.match
    return hit.passage.text[start - hit.passage.start : end - hit.passage.start]


@pytest.mark.parametrize(
    ("name", "decoy"),
    [
        ("max_retry_count", "# Max retry count\nThe max retry count is the max count of each retry."),
        ("max_retry_count", "Set max_retry_count_total, default_max_retry_count or max-retry-count."),
        ("max_retry_count", "Set MAX_RETRY_COUNT. MAX_RETRY_COUNT is the max retry count."),
        ("dry-run-mode", "A dry run mode is a mode for a dry run. Run it dry."),
        ("--no-cache", "There is no cache. No cache is kept, so no cache is stale."),
        ("os.path", "Call os.path.join, then os.path.split, on the os path."),
        ("std::vector", "The std vector is a vector of each std."),
        ("getUser", "Call getUsers. getUsers gets a user, and getUserName does too."),
        ("1.2.3", "Steps 1, 2, 3 came in 1.2.30 and 11.2.3, as 1 2 3."),
        ("C++", "# C\nC is small. C is old."),
        ("__init__", "The init system runs init first."),
        ("größe_max", "Die Größe max ist die Größe, max zehn."),
    ],
)
def test_the_note_with_the_very_name_comes_first(indexed, name, decoy):
    wanted = f"# Widget\nIt starts at dawn, and sleeps at dusk.\n\nThe manual says that {name} matters a lot."
    find = indexed({"wanted": wanted, "decoy": decoy})
    hits = find(name).hits
    assert hits[0].id == "wanted.md" and name in hits[0].passage.text
    assert hits[0].score >= hits[-1].score


def test_a_name_counts_within_a_question_a_path_or_a_version(indexed):
    find = indexed(
        {
            "code": "# Setup\n```\nconfig.max_retry_count = 3\n```\nIt came with v2.4.1 last year.",
            "prose": "To change the max retry count, change the count. See steps 2, 4, 1.",
        }
    )
    for query, shown in [
        ("how do I change max_retry_count", "max_retry_count"),
        ("2.4.1", "2.4.1"),
        ("v2.4.1", "v2.4.1"),
    ]:
        hit = find(query).hits[0]
        assert (hit.id, matched(hit)) == ("code.md", shown)


def test_a_name_is_found_past_the_texts_that_are_reranked(indexed, monkeypatch):
    monkeypatch.setattr(search, "RERANK_DEPTH", 2)
    decoys = {f"decoy{number}": f"Retry count, retry count {number}." for number in range(4)}
    find = indexed(decoys | {"wanted": "A long note on many things has retry_count in it only once."})
    whole = find("retry_count", limit=9)
    assert whole.hits[0].id == "wanted.md" and whole.total == 5
    assert [hit for page in range(5) for hit in find("retry_count", limit=1, offset=page).hits] == whole.hits


def test_two_words_with_a_hyphen_still_find_their_title(indexed):
    find = indexed({"Machine learning": "It fits models.", "other": "We sell machine-learning tools."})
    assert find("machine-learning").hits[0].id == "Machine learning.md"


def test_the_parts_of_an_identifier_are_found_and_shown(indexed):
    text = "It is late.\n\nCall `refreshInvoiceCache` now.\n\nThen parseHTTPHeader, sha256sum and send_mail_later."
    find = indexed({"code": text, "other": "The compost heap needs turning."})
    shown = {
        "invoice": "Invoice",
        "invoices": "Invoice",
        "refresh": "refresh",
        "InvoiceCache": "InvoiceCache",
        "refreshinvoicecache": "refreshInvoiceCache",
        "refresh_invoice_cache": "refreshInvoiceCache",
        "http": "HTTP",
        "256": "256",
        "sendMailLater": "send_mail_later",
    }
    for query, match in shown.items():
        answer = find(query)
        assert (answer.corrected, [matched(hit) for hit in answer.hits]) == (None, [match]), query


def test_a_word_with_marks_is_no_identifier():
    assert identifiers_in("किताब שָׁלוֹם") == []


@pytest.mark.filterwarnings("error")
def test_a_query_that_folds_to_nothing_finds_nothing(indexed):
    find = indexed({"note": "It is a note."})
    assert [find(query).total for query in ("\u0301", "_\u0301", "ʻ", "ـ")] == [0] * 4
    assert find("it-is ʻ").total == 1


def test_ordinary_words_have_no_parts():
    assert inner_text("Plain URLs, NASA, A4 and 2024 in Ölçü. iPhone größteZahl") == "Phone größte Zahl"


WRITTEN = {
    "елка": "Ёлка",
    "lodz": "Łódź",
    "duong": "đường",
    "smorrebrod": "smørrebrød",
    "strasse": "Straße",
    "fuß": "FUSS",
    "encyclopaedia": "encyclopædia",
    "oeuvre": "œuvre",
    "isik": "ışık",
    "istanbul": "İstanbul",
    "ΟΔΟΣ": "οδός",
    "ωδη": "ᾠδή",
    "كتاب": "كِتَـاب",
    "احمد": "أحمد",
    "فارسی": "فارسي",
    "שלום": "שָׁלוֹם",
    "москва": "Москва\u0301",
    "tokyo": "ＴＯＫＹＯ",
    "ｋｙｏｔｏ": "Kyoto",
    "finance": "ﬁnance",
    "hyphenation": "hyphen\u00adation",
    "hawaii": "Hawaiʻi",
    "1984": "١٩٨٤",
    "ガイド": "ｶﾞｲﾄﾞ",
    "한국어": unicodedata.normalize("NFD", "한국어"),
    "việt": unicodedata.normalize("NFD", "Việt"),
    unicodedata.normalize("NFD", "crème"): "crème",
    "zorbex": "Zorbex",
}


def test_letters_typed_plain_find_the_word_and_its_place(indexed):
    notes = {f"n{number}": f"Maße… first.\n\nThen {word}™ here." for number, word in enumerate(WRITTEN.values())}
    find = indexed(notes, "--language", "en")
    for number, (typed, written) in enumerate(WRITTEN.items()):
        for query in (typed, written, f'"{typed}"'):
            answer = find(query)
            by_words = [hit.id for hit in answer.hits if not hit.by_meaning]
            assert (answer.corrected, by_words) == (None, [f"n{number}.md"]), query
            assert written in matched(answer.hits[0]), query


def test_marks_that_make_another_letter_stay():
    assert folded("がか किताब ที่") == "がか किताब ที่"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text(), st.text())
def test_a_folded_range_leads_back_to_the_original(before, after):
    text = FoldedText(f"{before} Łódź {after}")
    start = len(folded(before)) + 1
    assert text.original[slice(*text.original_range(start, start + 4))] == "Łódź"


@pytest.mark.parametrize(
    ("language", "text", "real_words", "typos"),
    [
        (
            "en",
            "Our memories of the planet fade. The lantern by the kafta stall is separate.",
            ["memorises", "plane", "lanyard", "Kafka"],
            {"memoreis": "memories", "seperate": "separate", "lantren": "lantern"},
        ),
        (
            "de",
            "Das Feld liegt hinter dem Haus. Die Wärme bleibt in der Küche, sagt die Mutter.",
            ["Geld", "Hals", "Kirche", "Butter", "Muster"],
            {"Wärmme": "wärme", "Mutetr": "mutter"},
        ),
        ("ru", "На столе лежит книга, а рядом спит кошка.", ["кошма", "стоне", "крошка"], {"кнгиа": "книга"}),
        ("fr", "Le poisson nage sous le bateau.", ["poison", "gâteau", "boisson"], {"poissno": "poisson"}),
        ("vi", "Con đường này rất trong và nghiêng.", ["trang", "dương lịch"], {"nghiêgn": "nghiêng"}),
    ],
)
def test_real_words_stay_and_typos_are_corrected(indexed, language, text, real_words, typos):
    find = indexed({"note": text}, "--language", language)
    assert {word: find(word).corrected for word in real_words} == dict.fromkeys(real_words)
    assert {word: find(word).corrected for word in typos} == typos


@pytest.mark.parametrize(
    ("language", "text", "query", "shown"),
    [
        ("ru", "Мы долго говорили о празднике.", "праздниками", "празднике"),
        ("de", "Die Häuser stehen am Fluss.", "Häusern", "Häuser"),
        ("en", "She memorizes poems, and has memories.", "memorises", "memorizes"),
    ],
)
def test_a_real_word_that_no_note_has_finds_its_other_forms(indexed, language, text, query, shown):
    answer = indexed({"note": text}, "--language", language)(query)
    assert answer.corrected is None and shown in matched(answer.hits[0])


def test_a_real_word_may_be_the_beginning_of_a_much_longer_one(indexed):
    assert indexed({"note": "Plants live by photosynthesis."})("photo").corrected == "photosynthesis"


def test_an_older_index_is_made_anew(indexed):
    find = indexed({"note": "Call refreshInvoiceCache in Łódź."})
    with closing(sqlite3.connect("a.db")) as old, old:
        old.execute("DELETE FROM settings WHERE name = 'index_version'")
        old.execute("INSERT INTO words (words) VALUES ('delete-all')")
    assert find("invoice").total == find("lodz").total == 1
