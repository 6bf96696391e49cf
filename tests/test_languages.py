import pytest

import keyconcept
from keyconcept import Document, Extractor
from keyconcept.text.identify import detect_language
from tests.support import EXAMPLE, labels

TEXTS = {
    "fr": (
        "L'énergie solaire vient du soleil. Les panneaux solaires captent l'énergie solaire, et chaque panneau solaire "
        "la transforme en électricité.",
        "énergie solaire",
    ),
    "es": (
        "Una base de datos guarda la información. Las bases de datos se consultan con un lenguaje.",
        "base de datos",
    ),
    "de": ("Die Photosynthese findet in den Blättern statt. Ohne Licht gibt es keine Photosynthese.", "Photosynthese"),
    "ru": ("Фотосинтез — это процесс в листьях растений. Без света невозможен фотосинтез.", "фотосинтез"),
    "zh": ("光合作用需要叶绿素。植物通过光合作用制造有机物，光合作用也释放氧气。", "光合作用"),
    "en": ("so today we talk about transfer learning and how transfer learning saves you time", "transfer learning"),
}


@pytest.mark.parametrize("language", TEXTS)
def test_each_language_is_detected_and_gets_its_main_concept(language):
    text, concept = TEXTS[language]
    result = keyconcept.extract(text)
    assert result.language == language and concept in " ".join(labels(result)[:2])


@pytest.mark.parametrize("text", ["", "Tidal power", "E = mc2", "Osmosis, mitosis, meiosis, Golgi apparatus, nucleus"])
def test_text_too_short_to_tell_is_english(text):
    assert detect_language(Document(text)) == "en"


@pytest.mark.parametrize(
    "text",
    [
        "Vedea is a commune in Argeş County. Its villages: Bădicea, Blejani, Bureţeşti, Chiriţeşti, Ciureşti, Fâţa.",
        "Schrödinger equation, Gödel numbering, Möbius strip, Poincaré conjecture, Erdős number",
        "Meeting notes: José García, François Müller, Q3 budget review",
        "Café résumé naïve Bayes",
    ],
)
def test_foreign_names_do_not_make_english_foreign(text):
    assert detect_language(Document(text)) == "en"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Fotosentez, bitkilerin güneş ışığını kimyasal enerjiye dönüştürdüğü süreçtir.", "tr"),
        ("Yhteyttäminen muuttaa auringon säteilyenergiaa kemialliseksi energiaksi lehtien viherhiukkasissa.", "fi"),
        ("La fotosíntesi és el procés amb què les plantes fan servir la llum del sol per a viure i créixer.", "ca"),
    ],
)
def test_languages_without_a_list_of_ours(text, language):
    assert detect_language(Document(text)) == language


@pytest.mark.parametrize("stated", ["English", "eng", "und", "unknown", "-"])
def test_a_stated_language_that_is_no_short_code(stated):
    assert Extractor().extract(Document(TEXTS["en"][0], language=stated)) == Extractor().extract(TEXTS["en"][0])


def test_plurals_and_elisions():
    found = {concept.key: len(concept.mentions) for concept in keyconcept.extract(TEXTS["fr"][0])}
    assert (found["energie solaire"], found["panneau solaire"]) == (2, 2)


@pytest.mark.parametrize("top_n", [5, None, "auto"])
def test_a_mixed_batch_keeps_its_order_and_its_results(top_n):
    extractor = Extractor(top_n=top_n)
    texts = [text for text, _ in TEXTS.values()] * 2 + [Document("", language="fr"), Document("?", language="xx")]
    assert list(extractor.extract_many(texts)) == list(map(extractor.extract, texts))


def test_the_option_overrides_detection_and_what_a_document_says(run, write):
    write("a.jsonl", [{"text": TEXTS["fr"][0]}, {"text": TEXTS["fr"][0], "lang": "fr-CA"}])
    detected, forced = (run("extract", "a.jsonl", "--format", "jsonl", *o).records for o in ([], ["--language", "EN"]))
    assert [record["language"] for record in detected + forced] == ["fr", "fr-CA", "en", "en"]
    assert detected[0]["concepts"] == detected[1]["concepts"] != forced[0]["concepts"]
    assert run("extract", "a.jsonl", "--language", "French").status == 2


def test_exclusions_follow_the_language():
    assert "base de datos" not in labels(Extractor(exclude=["Bases de datos"]).extract(TEXTS["es"][0]))


@pytest.mark.parametrize("options", [{"model": "cnn"}, {"ranker": "tfidf"}])
def test_nothing_english_reads_another_language_silently(options):
    with pytest.warns(UserWarning, match="'fr'"):
        assert Extractor(**options).extract(TEXTS["fr"][0]).language == "fr"


def test_english_prose_does_not_load_the_identifier(monkeypatch):
    monkeypatch.setattr("keyconcept.text.identify._identifier", lambda: pytest.fail("it was loaded"))
    texts = [EXAMPLE.read_text(), TEXTS["en"][0], "Notes on the leak in my kitchen"]
    assert {detect_language(Document(text)) for text in texts} == {"en"}


@pytest.mark.parametrize(
    ("text", "language"),
    [("Datenschutz, Sicherheitslücke, Verschlüsselung, Benutzerkonto", "de"), ("npm publishできるかを判定する", "ja")],
)
def test_text_without_function_words_or_with_english_names(text, language):
    assert detect_language(Document(text)) == language
