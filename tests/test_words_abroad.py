"""Tokens and keys in other languages: case, accents, particles and inflection."""

import pytest

from keyconcept import Document
from keyconcept.frequencies import read_counts
from keyconcept.stages.label_choice import best_label
from keyconcept.text import casing
from keyconcept.text.acronyms import acronyms
from keyconcept.text.batch import TokenBatch
from keyconcept.text.language import Language
from keyconcept.text.versions import default_language
from tests.terms import terms_in


def keys(code, pair):
    """With a new language, whose cache of words is empty."""
    return set(map(Language(code, is_multilingual=True, version=2).phrase_key, pair.split(":")))


def pairs(table):
    return [(code, pair) for code, listed in table.items() for pair in listed.split()]


def phrases(text, code):
    batch = TokenBatch([Document(text)], default_language(code))
    return {batch.written(start, stop) for start, stop, _ in zip(*batch.phrases, strict=True)}


ALIKE = {
    "fr": "Energie:énergie électricité:electricite société:sociétés cœur:coeur travaux:travail pâté:pâtés",
    "es": "canción:canciones información:informacion mes:meses país:países café:cafés ley:leyes",
    "pt": "ação:ações papel:papéis",
    "de": "Straße:STRASSE Café:Cafe Bär:Ba\u0308r",
    "tr": "Işık:ışık:IŞIK İklim:iklim",
    "el": "νόμος:ΝΟΜΟΣ",
    "ru": "ёлка:елка за\u0301мок:замок",
    "vi": "hoà:hòa",
    "ar": "الأَرْضُ:الارض:أرض طاقة:الطاقـة:للطاقة:الطاقه",
    "he": "שֶׁמֶשׁ:שמש",
    "fa": "کتاب:كتاب:کتاب\u200cها",
}
APART = {
    "fr": "pâte:pâté marche:marché côte:cote tâche:tache cours:cour",
    "es": "año:ano papa:papá sábana:sabana",
    "pt": "avó:avô maçã:maca país:pais",
    "it": "papa:papà porta:porto",
    "de": "Bär:Bar Küche:Kuchen Maße:Masse Daten:Datum",
    "sv": "kö:ko får:far",
    "pl": "łaska:laska",
    "cs": "byt:být",
    "tr": "kır:kir KIR:KİR",
    "ru": "мой:моль сталь:стать",
    "vi": "bò:bơ bơ:bố",
    "ar": "طاقة:بطاقة",
}


@pytest.mark.parametrize(("code", "pair"), pairs(ALIKE))
def test_spellings_of_one_word_are_one(code, pair):
    assert len(keys(code, pair)) == 1


@pytest.mark.parametrize(("code", "pair"), pairs(APART))
def test_different_words_stay_apart(code, pair):
    assert len(keys(code, pair)) == 2


@pytest.mark.parametrize("code", ["de", "it", "ru", "ar"])
def test_the_dictionary_undoes_neither(code):
    assert all(len(keys(code, pair)) == 1 for pair in ALIKE.get(code, "").split())
    assert all(len(keys(code, pair)) == 2 for pair in APART[code].split())


@pytest.mark.parametrize(
    ("code", "label", "others"),
    [
        ("ru", "нейронная сеть", ["нейронной сети", "нейронной сети", "нейронную сеть"]),
        ("ru", "память", ["памяти", "памятью"]),
        ("de", "verteiltes System", ["verteilten Systemen", "verteilte Systeme", "verteilten System"]),
        ("it", "rete neurale", ["reti neurali", "reti neurali"]),
        ("fr", "panneau solaire", ["panneaux solaires", "panneaux solaires"]),
    ],
)
def test_inflected_forms_are_one_concept_under_its_dictionary_form(code, label, others):
    language, variants = default_language(code), [*others, label]
    assert len(set(map(language.phrase_key, variants))) == 1
    assert best_label(variants, [False] * len(variants), [0] * len(variants), language) == label


@pytest.mark.parametrize(
    ("code", "term", "text", "mentions"),
    [
        ("ko", "광합성", "광합성은 중요하다. 광합성의 속도와 광합성을", ["광합성"] * 3),
        ("ko", "고양이", "고양이가 잔다. 고양이 사료", ["고양이"] * 2),
        ("ko", "인공 지능", "인공지능에서는 인공 지능이", ["인공지능", "인공 지능"]),
        ("ko", "Docker", "Docker는 도구이다", ["Docker"]),
        ("ar", "الطاقة الشمسية", "بالطاقة الشمسية، والطاقة الشمسية", ["الطاقة الشمسية"] * 2),
        ("ar", "طاقة", "وطاقة، بطاقة، للطاقة", ["وطاقة", "للطاقة"]),
        ("he", "אנרגיה", "האנרגיה, באנרגיה, ואנרגיה", ["האנרגיה", "באנרגיה", "ואנרגיה"]),
        ("he", "כדור הארץ", "על כדור הארץ ובכדור הארץ", ["כדור הארץ", "ובכדור הארץ"]),
        ("tr", "İstanbul", "İstanbul'da ve İSTANBUL’un", ["İstanbul", "İSTANBUL"]),
        ("az", "işıq", "İşıq", ["İşıq"]),
        ("fi", "EU", "EU:n ja EU:ssa", ["EU", "EU"]),
    ],
)
def test_a_term_is_found_under_its_particles(code, term, text, mentions):
    (concept,) = terms_in(text, [term], code)
    assert [mention.text for mention in concept.mentions] == mentions


@pytest.mark.parametrize("noun", ["전문가", "민주주의", "가속도", "마을", "결과"])
def test_a_korean_noun_that_ends_like_a_particle_is_whole(noun):
    assert phrases(noun, "ko") == {noun} == phrases(f"{noun}에서", "ko")


def test_capitals_fillers_and_citations_in_other_languages():
    assert {"loyer", "bailleur"} <= phrases("LE LOYER EST DÛ AU BAILLEUR.", "fr")
    assert phrases("Ähm, Miete (Abb. 3; Müller et al., 2019)", "de") == {"Miete"}
    assert casing.lower("IŞIK İKLİM", "tr") == "ışık iklim" and casing.lower("İzmir I", "en") == "izmir i"


def test_an_acronym_passes_over_its_own_languages_function_words():
    batch = TokenBatch([Document("l'Organisation mondiale de la santé (OMS)")], default_language("fr"))
    assert [batch.written(*span) for _, *span in acronyms(batch)] == ["Organisation mondiale de la santé"]


def test_a_frequency_file_from_version_1_gives_sound_counts(write):
    """Lines that now share a key add up, but never to more than all the documents. Others keep their counts."""
    lines = [["elastic moduli", 3], ["elastic modulus", 4], ["stoma", 9], ["stomata", 8], ["Node.js", 2], ["résumé", 5]]
    file = write("old.jsonl", [{"format": "keyconcept-frequencies", "format_version": 1, "documents": 10}, *lines])
    language = default_language("en")
    counts = read_counts(file).in_language(language).document_frequency
    expected = {"elastic modulus": 7, "stoma": 10, "node.js": 2, "résumé": 5, "resume": None}
    assert {phrase: counts.get(language.phrase_hash(phrase)) for phrase in expected} == expected


def test_a_spanish_plural_that_clearly_leads_is_the_label():
    variants = ["red neuronal", *["redes neuronales"] * 4]
    assert best_label(variants, [False] * 5, [0] * 5, default_language("es")) == "redes neuronales"
