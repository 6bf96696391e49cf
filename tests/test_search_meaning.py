"""Search by meaning, in other languages and across them, and within a folder or a tag."""

import pytest

from keyconcept import Collection
from tests.tiny_encoder import save_encoder, untrained_model

HANDBOOK = {
    "health/support.md": "---\ntags: [benefits/health]\n---\n# Staff support\n\nThe office opens at nine. We pay for a "
    "psychologist if you feel anxious or depressed.",
    "office/clothes.md": "# Dress code\n\nJeans and a shirt are fine. Bring a jacket when you visit a client.",
    "office/money.md": "---\ntags: [benefits]\n---\n# Expenses\n\nSend your receipts to the office within a month.",
    "laptops.md": "# Laptops\n\nEach new colleague gets a computer and a monitor from the office.",
}
ABROAD = {
    "police.md": "# Unterlagen\n\nDie Hausratversicherung wird im Januar fällig, und sie kostet mehr als zuvor.",
    "betrug.md": "# Zeitung\n\nDer Versicherungsbetrug wurde spät entdeckt, und das lässt sich kaum verhindern.",
    "rad.md": "# Fahrrad\n\nDie Kette und die Bremsen des Fahrrads sind im Winter schneller abgenutzt als im Sommer.",
    "garten.md": "# Garten\n\nDer Kompost wird im Mai umgesetzt, und die Beete bekommen frische Erde aus den Häusern.",
    "bike.md": "# Bicycle\n\nThe chain and the brakes of the bicycle wear out faster in winter than they do in summer.",
    "net.md": "# Заметка\n\nМы занимались нейронными сетями две недели, и результат был очень хорошим.",
}
UNSPACED = {
    "rice.md": "ข้าวเหนียวมะม่วงเป็นขนมหวานที่คนไทยชอบกินในฤดูร้อน",
    "train.md": "รถไฟฟ้าออกจากสถานีทุกห้านาทีในตอนเช้าของวันทำงาน",
    "school.md": "นักเรียนอ่านหนังสือในห้องสมุดของโรงเรียนหลังเลิกเรียน",
}


def indexed(folder, notes, **options):
    for name, text in notes.items():
        (folder / "notes" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "notes" / name).write_text(text, "utf-8")
    (collection := Collection(folder / "notes.db")).index(folder / "notes", **options)
    return collection


@pytest.fixture(scope="module")
def handbook(tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("handbook"), HANDBOOK)


@pytest.fixture(scope="module")
def abroad(tmp_path_factory):
    return indexed(tmp_path_factory.mktemp("abroad"), ABROAD)


def ids(hits):
    return [hit.id for hit in hits]


@pytest.mark.parametrize(
    ("query", "note", "words"),
    [
        ("therapist", "health/support.md", "psychologist"),
        ("what should I wear", "office/clothes.md", "Jeans"),
        ("电脑", "laptops.md", "computer"),
    ],
)
def test_a_hit_by_meaning_says_so_and_has_a_passage(handbook, query, note, words):
    hits = handbook.search(query)
    assert (hits[0].id, hits[0].by_meaning, hits.total) == (note, True, len(hits)) and words in hits[0].passage.text


def test_a_hit_by_words_is_not_by_meaning(run, handbook):
    assert not handbook.search("receipts")[0].by_meaning
    assert "(by meaning)" in run("search", "therapist", "--db", handbook.path).out


@pytest.mark.parametrize(
    "query", ["qzxwvk", "asdfgh jklqwe", "blorptastic frumwizzle", '"therapist"', "therapist_id", "?!"]
)
def test_nonsense_a_quotation_and_a_name_from_code_find_nothing_by_meaning(handbook, query):
    assert not handbook.search(query)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"folder": "Office/"}, {"office/money.md"}),
        ({"folder": "off"}, set()),
        ({"tag": "#benefits"}, {"office/money.md", "health/support.md"}),
        ({"tag": "benefits/health"}, {"health/support.md"}),
        ({"tag": "benefits", "folder": "health"}, {"health/support.md"}),
        ({"tag": "laptop"}, {"laptops.md"}),
    ],
)
def test_filters_hold_a_search_to_a_folder_or_a_tag(handbook, filters, expected):
    hits = handbook.search('"office"', **filters)
    assert set(ids(hits)) == expected and hits.total == len(expected)


def test_filters_hold_for_hits_by_meaning(handbook):
    assert "health/support.md" not in ids(handbook.search("therapist", folder="office"))


def test_a_part_of_a_compound_is_found_and_mere_letters_are_not(abroad):
    hits = [hit for hit in abroad.search("Versicherungen") if not hit.by_meaning]
    assert set(ids(hits)) == {"police.md", "betrug.md"}
    assert all(
        "ersicherung" in hit.passage.text[slice(*(at - hit.passage.start for at in hit.passage.match))] for hit in hits
    )
    assert all(hit.by_meaning for hit in abroad.search("Inder"))


@pytest.mark.parametrize(
    ("query", "note"), [("Haus", "garten.md"), ("нейронная сеть", "net.md"), ('"нейронные сети"', "net.md")]
)
def test_each_language_of_a_collection_is_stemmed(abroad, query, note):
    assert [hit.id for hit in abroad.search(query) if not hit.by_meaning][:1] == [note]


def test_a_query_finds_a_note_in_another_language(abroad):
    assert ids(abroad.search("compost and fresh soil"))[0] == "garten.md"


def test_a_translation_is_the_most_similar_note(abroad):
    assert (ids(abroad.similar("rad.md"))[0], ids(abroad.similar("bike.md"))[0]) == ("bike.md", "rad.md")


def test_a_korean_noun_is_found_under_its_particle(tmp_path):
    korean = indexed(
        tmp_path, {"a.md": "집에 가서 물을 마시고 밥을 먹었다.", "b.md": "오늘 회의에서 예산을 검토했습니다."}
    )
    assert [[hit.id for hit in korean.search(word) if not hit.by_meaning] for word in ("물", "예산이")] == [
        ["a.md"],
        ["b.md"],
    ]


def test_thai_is_found_by_runs_of_letters(tmp_path):
    thai = indexed(tmp_path, UNSPACED)
    for query, note in (("ห้องสมุด", "school.md"), ("คนไทยชอบกินขนมอะไร", "rice.md"), ("สถานีรถไฟ", "train.md")):
        assert ids(thai.search(query))[0] == note


def test_the_encoder_of_an_accurate_model_takes_part(tmp_path, monkeypatch):
    untrained_model(save_encoder(tmp_path / "encoder", HANDBOOK.values())).save(tmp_path / "model", "A card")
    collection, asked = indexed(tmp_path, HANDBOOK, model=tmp_path / "model"), []
    monkeypatch.setattr("keyconcept.collection.relevance.kind_of", lambda _, vector: asked.append(vector) or "encoded")
    assert ids(collection.search("send receipts"))[0] == "office/money.md" and asked[0].shape == (24,)
    collection.index(tmp_path / "notes", model="fast")
    with collection.reading() as store:
        assert not store.execute("SELECT * FROM encodings").fetchall()
