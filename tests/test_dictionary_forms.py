"""Labels in languages with cases."""

import pytest

from keyconcept import extract
from keyconcept.text.dictionary_forms import dictionary_form


@pytest.mark.parametrize(
    ("language", "written", "text", "expected"),
    [
        ("de", "Häusern", "", "Haus"),
        ("de", "neuronalen Netzen", "Das Netz lernt.", "neuronales Netz"),
        ("de", "neuronalen Netzen", "", "neuronale Netze"),
        ("de", "linearen Abbildungen", "", "lineare Abbildung"),
        ("de", "dichten Waldes", "Wir sehen einen Wald.", "dichter Wald"),
        ("de", "Berliner Mauer", "Die Mauer fiel.", "Berliner Mauer"),
        ("de", "Angela Merkel", "", "Angela Merkel"),
        ("ru", "нейронной сети", "", "нейронная сеть"),
        ("ru", "машинного обучения", "", "машинное обучение"),
        ("ru", "открытым кодом", "", "открытый код"),
        ("ru", "базу данных", "", "база данных"),
        ("pl", "sieci neuronowej", "", "sieć neuronowa"),
        ("fi", "talossa", "", "talo"),
        ("es", "redes neuronales", "", "redes neuronales"),
    ],
)
def test_a_phrase_takes_the_form_that_a_dictionary_lists(language, written, text, expected):
    assert dictionary_form(written, language, text) == expected


def test_a_label_need_not_stand_in_the_text():
    text = "Wir arbeiten mit neuronalen Netzen. Das Netz lernt, und in neuronalen Netzen gibt es viele Schichten."
    (concept,) = [each for each in extract(text, language="de") if each.text == "neuronales Netz"]
    assert [mention.text for mention in concept.mentions] == ["neuronalen Netzen"] * 2
