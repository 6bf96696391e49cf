import pytest

import keyconcept
from keyconcept import Document, Extractor
from keyconcept.models import catalog
from keyconcept.stages.define import PatternDefiner
from tests.support import EXAMPLE, FIXTURES


def definition(document, term):
    (concept,) = Extractor(vocabulary=[term], vocabulary_only=True).extract(document)
    return concept.definition


@pytest.mark.parametrize(
    "sentence",
    [
        "Osmosis is the movement of water across a membrane.",
        "The movement of water across a membrane, e.g. in Dr. Traube's cells, is called osmosis.",
        "Osmosis (see Fig. 2) refers to water that\ncrosses a membrane.",
        "We define osmosis as the movement of water across a membrane.",
        "Roots drink by osmosis, the movement of water across a membrane.",
        "We call the movement of water across a membrane the osmosis.",
        "The movement of water across a membrane is what botanists call osmosis.",
        "Water moves across a membrane, which botanists call osmosis.",
        "We define osmosis to cover any movement of water across a membrane.",
        "Roots drink by osmosis, movement of water that crosses a membrane.",
        "The term osmosis refers to the movement of water across a membrane.",
        "Osmosis, which Dutrochet first described, is the movement of water across a membrane.",
    ],
)
def test_the_defining_sentence_is_quoted(sentence):
    text = f"Cells need water. {sentence} Plants rely on osmosis every day."
    found = definition(text, "osmosis")
    assert found.text == text[found.start : found.end] == sentence


@pytest.mark.parametrize(
    "text",
    [
        "Plants rely on osmosis every day of the year.",
        "Osmosis is a very important topic in this course.",
        "What is the process that is called osmosis?",
        "Without osmosis, the cells of a plant would dry out.",
        "Reverse osmosis is a method of purifying sea water.",
        "Osmosis is useful when a plant has to stand upright.",
        "Osmosis is a slower process than active transport in most cells.",
        "Osmosis is another thing that the course has no time for.",
        "Osmosis is a sensible choice here.",
        "Osmosis is a fashionable topic these days.",
        "The force that stops the flow of water is called the osmosis’s pressure.",
        "Osmosis also occurs when a slug is sprinkled with salt.",
        "While osmosis is a broad subject for a course, we give it one page.",
        "The faster the osmosis, the sooner a cell will burst.",
        "Note that for osmosis, the temperature matters very little.",
        "Osmosis is responsible for the swelling of dried fruit.",
        "We cover osmosis, the cell wall, the nucleus, and the vacuole.",
    ],
)
def test_a_passing_mention_is_no_definition(text):
    assert definition(text, "osmosis") is None


@pytest.mark.parametrize(
    "neighbour",
    [
        "(Cells need water.)",
        "(Cells need water. They swell, see Fig. 2.)",
        "Botanists say that a cell “drinks.”",
        "Take a cell of radius r.",
        "Water flows at 3 m/s.",
        "Call its volume V.",
    ],
)
@pytest.mark.parametrize("ending", ["by J. A. Nollet.", "in Brown v. Board.", "at a rate k.", "as “drinking.”"])
def test_a_quotation_is_one_sentence(neighbour, ending):
    sentence = f"The flow is called osmosis {ending}"
    assert definition(f"{neighbour} {sentence} It is slow.", "osmosis").text == sentence


def test_a_later_definition_beats_an_earlier_mention():
    text = "Plants rely on osmosis every day. Osmosis is the movement of water across a membrane."
    assert definition(text, "osmosis").start == 34


def test_a_term_in_an_opening_list_is_brought_in_later():
    sentence = "Roots drink by osmosis, which is the movement of water across a membrane."
    assert definition(f"Cells use diffusion, osmosis and pumps. {sentence}", "osmosis").text == sentence


def test_markdown_bold_marks_the_definition(write):
    sentence = "**Osmosis** moves `H2O` across a membrane."
    (document,) = keyconcept.read(write("a.md", f"# Osmosis\n## Cells\n- {sentence} It is slow.\n- Other."))
    found = definition(document, "osmosis")
    assert (found.text, found.heading) == (sentence, "Cells")


def test_captions_without_stops_give_a_short_stretch():
    filler = "and then we went on with it " * 40
    found = definition(f"{filler}so osmosis is the movement of water across a membrane {filler}", "osmosis")
    assert "osmosis is the movement of water across a membrane" in found.text and len(found.text.split()) < 50


@pytest.mark.parametrize(
    ("language", "term", "text"),
    [
        ("fr", "osmose", "L'osmose est un passage d'eau à travers une membrane."),
        ("es", "ósmosis", "El paso de agua por una membrana se denomina ósmosis."),
        ("zh", "渗透", "渗透是指水分子通过半透膜的现象。"),
    ],
)
def test_other_languages(language, term, text):
    assert definition(Document(text, language=language), term).text == text


def test_auto_covers_a_long_text_to_its_end():
    filler = "The farmer sold the wheat at the market, and the price of wheat fell. " * 400
    result = keyconcept.extract(f"{filler}\n\nA monopsony is a market with only one buyer of labor.", top_n="auto")
    assert next(concept for concept in result if concept.text == "monopsony").definition


def test_a_part_of_a_bold_term_is_not_what_is_defined(write):
    (document,) = keyconcept.read(write("a.md", "An **eviction policy** is a rule for choosing what to drop."))
    defined = [
        bool(Extractor(vocabulary=[term], vocabulary_only=True).extract(document)[0].definition)
        for term in ("eviction", "eviction policy")
    ]
    assert defined == [False, True]


def test_a_saved_model_brings_its_definer_and_an_old_folder_keeps_the_patterns(tmp_path):
    catalog.load("fast").save(tmp_path / "copy", "A copy.")
    assert (tmp_path / "copy" / "definer.safetensors").exists()
    text = '"Support Fee" shall mean the yearly charge for updates.'
    (concept,) = Extractor(tmp_path / "copy", vocabulary=["Support Fee"], vocabulary_only=True).extract(text)
    assert concept.definition.text == text
    assert isinstance(catalog.load(FIXTURES / "fast-v1").definer, PatternDefiner)


def test_a_definition_does_not_depend_on_the_other_documents_in_its_batch():
    texts = ["Roots drink by osmosis, the movement of water across a membrane.", EXAMPLE.read_text()]
    extractor = Extractor()
    assert list(extractor.extract_many(texts[::-1]))[::-1] == [extractor.extract(text) for text in texts]
