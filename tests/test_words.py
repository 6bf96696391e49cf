"""Tokens and keys in English: each kind of fault, through stand-ins so that no model's taste decides."""

import pytest

from keyconcept import Document
from keyconcept.text.acronyms import acronyms
from keyconcept.text.batch import TokenBatch
from keyconcept.text.versions import ENGLISH
from tests.support import eligible, find, labels, offsets
from tests.terms import terms_in

NAMES = [
    ".NET", "ASP.NET", "Socket.IO", "Web3.py", "Vue.js-based", "Booking.com", "package.json", ".gitignore", "README.md",
    "E. coli", "C. elegans", "H. pylori-infected", "T. rex", "iron(III)", "copper (II)", "Cr(VI)", "poly(lactic acid)",
    "Ca(OH)2", "Al₂(SO₄)₃", "(NH4)2SO4", "benzo[a]pyrene", "(R)-limonene", "N,N-dimethylformamide", "5′-UTR", "401(k)",
    "SU(2)", "A*", "NF-κB", "2,4-dinitrophenol", "U.S.-China", "Łódź",
]  # fmt: skip


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("frame", ["{}", "We saw {}, too.", "It is ({}) here", "Of {}."])
def test_a_name_with_punctuation_is_whole_and_is_found_as_a_term(name, frame):
    text = frame.format(name)
    assert eligible(text) - {"saw", f"saw {name}"} == {name}
    (concept,) = terms_in(text, [name])
    assert [mention.text for mention in concept.mentions] == [name]


@pytest.mark.parametrize("name", ["St. Louis", "Roe v. Wade", "John F. Kennedy", "Mt. Fuji"])
def test_an_abbreviation_inside_a_name(name):
    found = eligible(f"It is {name}.")
    assert name in found and not any(phrase.endswith(".") for phrase in found)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("the pump.The valve", {"pump", "valve"}),
        ("the pump.water", {"pump", "water"}),
        ("Vitamin D. Calcium", {"Vitamin", "Vitamin D", "Calcium"}),
        ("plan B. those", {"plan", "plan B"}),
        ("student(s)", {"student"}),
        ("machine(SVM)", {"machine", "SVM"}),
        ("read/write/execute", {"read", "write", "execute"}),
        ("React.js/Vue.js", {"React.js", "Vue.js"}),
    ],
)
def test_punctuation_that_makes_no_name(text, words):
    assert eligible(text) == words


@pytest.mark.parametrize(
    "pointer",
    [
        "example.com/blog/cheap-deals", "data.example.org", "example.co.uk", "bit.ly/3abc", "localhost:8080/api/users",
        "127.0.0.1:5000/admin", "zotero://select/library/items", "file:///home/me/paper.pdf", "mailto:me@example.org",
        "doi:10.1000/reef.2020", "doi: 10.1000/reef", "10.1000/reef.2020", "arXiv:2101.00001", "@sunny_installer",
        "[@okafor2018; @lee:2020]", "reef_survey.csv", "Holiday.jpg", "meeting-notes.md", "/usr/local/bin", "~/notes",
        "../docs/intro", "src/main/app.py", r"C:\Users\me", "3f9a2c1e", "123e4567-e89b-12d3-a456-426614174000",
        "Fig. 2", "Fig.3b", "Figure S1", "Table\u00a04", "Eq. (4)", "(section 3.2)", "Okafor et al.", "Okafor et\nal.",
        "García-López et al", "(Okafor, 2018)", "(Smith and Lee 2019; Wu, 2020a)", "Smith, Jones & Lee (2018)",
        "Okafor, J. K., & Lee, M. (2018)", "pp. 12–14", "ibid",
    ],
)  # fmt: skip
def test_no_piece_of_an_address_or_citation_is_a_concept(pointer):
    assert eligible(f"Tides; {pointer}, and waves") == {"Tides", "waves"}


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("It is under Section 230.", "Section 230"),
        ("They filed for Chapter 11 bankruptcy.", "Chapter 11 bankruptcy"),
        ("Resize the hash table 3 times.", "hash table"),
        ("We saw Inception (2010) twice.", "Inception"),
        ("Cook the pasta al dente.", "al dente"),
        ("A fig tree grows.", "fig tree"),
    ],
)
def test_what_only_looks_like_a_citation(text, phrase):
    assert phrase in eligible(text)


@pytest.mark.parametrize(
    "filler", "um Uh ummm hmm uh-huh mm-hmm ohhh yeah OK gonna kinda lol btw im dont Thats don´t couldve".split()
)
def test_fillers_and_hasty_contractions(filler):
    assert eligible(f"so {filler} gradient descent {filler}") == {"gradient", "descent", "gradient descent"}


@pytest.mark.parametrize("word", ["ER", "OH", "IM", "mm", "err", "ham", "hue", "ohm", "well", "ill"])
def test_words_that_look_like_fillers(word):
    assert eligible(f"the {word} is") == {word}


def test_text_in_capitals_is_read_as_ordinary_text():
    text = "IT IS THE BUYER WHO PAYS US. THE PUMP AND THE PUMPS OF NASA USE HTTP2. We like Acme."
    text += "\n\nWARRANTY OF ACME"
    found = eligible(text)
    assert {"buyer", "NASA", "HTTP2", "warranty of Acme"} <= found and not {"IT", "US", "WHO", "it"} & found
    (pump,) = find(text, ["pump"])
    assert (pump.text, [mention.text for mention in pump.mentions]) == ("pump", ["PUMP", "PUMPS"])


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Use CREATE TABLE for that.", "CREATE TABLE"),
        ("The US WHO office closed.", "WHO"),
        ("AWS IAM", "AWS IAM"),
        ("It reads HTML, JSON, YAML, TOML, XML LINT and CSV.", "YAML"),
        ("THE FIGHT AGAINST AIDS GOES ON", "AIDS"),
    ],
)
def test_acronyms_and_code_keep_their_capitals(text, phrase):
    assert phrase in eligible(text)


@pytest.mark.parametrize(
    ("text", "long_form"),
    [
        ("the finite element method [FEM] is", "finite element method"),
        ("body mass index (BMI: weight over height) is", "body mass index"),
        ("the finite element method, or FEM, is", "finite element method"),
        ("principal component analysis, also known as PCA.", "principal component analysis"),
        ("a gross domestic product (hereafter “GDP”) of", "gross domestic product"),
        ("natural language processing, NLP for short, is", "natural language processing"),
        ("FEM stands for finite element method in", "finite element method"),
        ("SVM, short for support vector machine, is", "support vector machine"),
        ("an SVM, or support vector machine, is", "support vector machine"),
        ("API: application programming interface.", "application programming interface"),
        ("its magnetic moment (MM)", "magnetic moment"),
        ("an amino acid (AA)", "amino acid"),
        ("a solid state drive (SSD)", "solid state drive"),
        ("the World Wide Web Consortium (W3C)", "World Wide Web Consortium"),
        ("Extensible Markup Language (XML)", "Extensible Markup Language"),
        ("a peer-to-peer (P2P) network", "peer-to-peer"),
        ("Platform as a Service (PaaS)", "Platform as a Service"),
        ("messenger RNA (mRNA)", "messenger RNA"),
        ("we like pasta, or PA, and", None),
        ("in Manchester, MA, we", None),
        ("NB: never use it.", None),
    ],
)
def test_acronyms_and_their_long_forms(text, long_form):
    batch = TokenBatch([Document(text)])
    assert [batch.written(start, stop) for _, start, stop in acronyms(batch)] == ([long_form] if long_form else [])


@pytest.mark.parametrize(
    "pair",
    """
    modulus:moduli metastasis:metastases stoma:stomata schema:schemata tranche:tranches thrombosis:thromboses
    taxon:taxa flagellum:flagella nebula:nebulae streptococcus:streptococci cyanobacterium:cyanobacteria
    simplex:simplices submatrix:submatrices tetrahedron:tetrahedra fisherman:fishermen grandchild:grandchildren
    midwife:midwives loaf:loaves bookshelf:bookshelves mango:mangoes horseshoe:horseshoes toothache:toothaches
    smoothie:smoothies iris:irises coronavirus:coronaviruses plateau:plateaus emoji:emojis crevasse:crevasses
    dose:doses phase:phases kinase:kinases beach:beaches house:houses idea:ideas Node.js:NodeJS naïve:naive café:cafes
    """.split(),
)
def test_forms_that_share_a_key(pair):
    assert len(set(map(ENGLISH.phrase_key, pair.split(":")))) == 1


@pytest.mark.parametrize(
    "pair", ".NET:net résumé:resume rosé:rose basis:base https:http means:mean specimen:speciman AIDS:aid".split()
)
def test_words_that_stay_apart(pair):
    assert len(set(map(ENGLISH.phrase_key, pair.split(":")))) == 2


def test_a_plural_of_two_singulars_goes_with_the_one_that_the_text_uses():
    text = "An orthonormal basis is one of the orthonormal bases. A strong base is one of the strong bases."
    counts = {concept.text: len(concept.mentions) for concept in find(text, ["orthonormal basis", "strong base"])}
    assert counts == {"orthonormal basis": 2, "strong base": 2}
    assert labels(find("Acids and bases are the basis of it.", ["base"])) == ["bases"]


@pytest.mark.parametrize(("term", "text"), [("legal basis", "Two legal bases."), ("legal bases", "A legal basis.")])
def test_a_term_is_found_under_such_a_plural(term, text):
    assert labels(terms_in(text, [term])) == [term]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("We see stomata, and stomata, and one stoma.", "stoma"),
        ("Heat pump. We fit heat pumps, and heat pumps.", "heat pump"),
        ("We run Windows, and Windows has a window.", "Windows"),
        ("It is one human right" + ", of human rights" * 8, "human rights"),
    ],
)
def test_the_label_is_the_singular_unless_the_plural_is_the_name(text, label):
    assert labels(find(text, [label])) == [label]


def test_a_term_is_found_however_the_text_cuts_it():
    found = terms_in("Of E coli, of E.coli and of E.\ncoli.", ["E. coli"])
    assert offsets(found.concepts[0]) == [(3, 9), (14, 20), (28, 35)]
