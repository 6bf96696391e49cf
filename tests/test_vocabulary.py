import pytest

from keyconcept import Extractor, InputError
from keyconcept.readers.vocabulary import read_vocabulary
from keyconcept.text.vocabulary import Term
from tests.support import EXAMPLE, labels, offsets


def known(text, vocabulary, **options):
    return Extractor(vocabulary=vocabulary, vocabulary_only=True, **options).extract(text)


@pytest.mark.parametrize("top_n", [10, None, "auto"])
@pytest.mark.parametrize(
    ("text", "term", "spans"),
    [
        ("We sailed across lake Geneva.", "Lake Geneva", [(17, 28)]),
        ("Red giants cool. A red giant swells.", "red giant", [(0, 10), (19, 28)]),
        ("We met in The Hague.", "The Hague", [(10, 19)]),
        ("A peer to peer network.", "peer-to-peer network", [(2, 22)]),
        ("Take 2,4-D (a herbicide).", "2,4-D (a herbicide)", [(5, 24)]),
        ("It is the law of the sea and of the air above it.", "law of the sea and of the air", [(10, 39)]),
        ("Who runs it? The WHO does.", "WHO", [(17, 20)]),
        ("A support vector machine (SVM) fits. SVMs win.", "SVM", [(2, 24), (26, 29), (37, 41)]),
        ("光合作用需要叶绿素。", "光合作用", [(0, 4)]),
        ("光合作用需要叶绿素。", "叶绿素", [(6, 9)]),
    ],
)
def test_a_term_is_found_and_labelled_as_listed(text, term, spans, top_n):
    (concept,) = known(text, [term, "unrelated"], top_n=top_n)
    assert (concept.text, concept.vocabulary_id, offsets(concept)) == (term, term, spans)


def test_known_terms_are_preferred_and_others_proposed(run, write):
    write("terms.csv", "id,label,aliases\nC1,CPU cache,cache\n")
    assert "cache" not in run("extract", EXAMPLE).out
    concepts = run("extract", EXAMPLE, "--vocabulary", "terms.csv", "--format", "jsonl").records[0]["concepts"]
    assert [(c["text"], c["vocabulary_id"]) for c in concepts if c["vocabulary_id"]] == [("CPU cache", "C1")]
    assert run("extract", EXAMPLE, "--vocabulary", "terms.csv").out.count("(proposal)") == len(concepts) - 1 == 9
    assert "proposal" not in run("extract", EXAMPLE, "--vocabulary", "terms.csv", "--vocabulary-only").out
    assert run("extract", EXAMPLE, "--vocabulary-only").status == 2


def test_aliases_gather_under_one_concept_and_can_be_excluded(write):
    terms = write("terms.csv", "label,aliases\nmyocardial infarction,heart attack|MI\n")
    text = "A heart attack hurts. Treat MI fast."
    (concept,) = known(text, terms)
    assert (concept.key, concept.aliases) == ("myocardial infarction", ("heart attack", "MI"))
    assert labels(known(text, terms, exclude=["heart attack"])) == []


@pytest.mark.parametrize(
    "saved",
    [
        "id,label,aliases\n1,heart attack,MI|infarct\n2,stroke,\n",
        "My terms;;\n\nTerm;ID;Synonyms\nheart attack;1;MI, infarct\n;;\nstroke;2;\n",
        "id\tprefLabel\talias 1\talias 2\r\n1\theart attack\tMI\tinfarct\r\n2\tstroke\r\n",
        "id,term\n1,heart attack\n1,MI\n2,stroke\n1,infarct\n",
    ],
)
def test_tables_as_they_are_saved(write, saved):
    assert read_vocabulary(write("a.csv", saved)) == [Term("1", "heart attack", ("MI", "infarct")), Term("2", "stroke")]


def test_a_list_may_begin_with_a_word_that_could_be_a_header(write):
    assert [term.label for term in read_vocabulary(write("a.txt", b"\xef\xbb\xbfname\r\n\r\ncode\r\n"))] == [
        "name",
        "code",
    ]


@pytest.mark.parametrize(
    ("name", "saved", "cause"),
    [
        ("a.txt", "\n", "no terms"),
        ("a.csv", "1,stroke\n2,flu\n", "no header"),
        ("a.csv", "id,label\n1,\n", "a.csv:2: this term has no label"),
        ("a.ttl", "<a> oops", "not valid RDF"),
    ],
)
def test_bad_vocabularies(write, name, saved, cause):
    with pytest.raises(InputError, match=cause):
        read_vocabulary(write(name, saved))


def test_skos_labels_follow_the_documents_language(write):
    terms = write(
        "a.ttl",
        """@prefix s: <http://www.w3.org/2004/02/skos/core#> .
        <urn:cat> s:prefLabel "cat"@en-GB, "chat"@fr ; s:altLabel "feline"@en .
        <urn:scheme> a s:ConceptScheme ; s:prefLabel "animal"@en .""",
    )
    text = "A feline is an animal. Have a chat."
    assert [(c.text, c.vocabulary_id, offsets(c)) for c in known(text, terms)] == [("cat", "urn:cat", [(2, 8)])]
    assert labels(known(text, terms, language="fr")) == ["chat"]


def test_an_acronym_is_not_the_word_with_its_letters():
    assert [labels(known(text, ["CAT", "tumour"])) for text in ("A cat sleeps.", "A CAT scan.")] == [[], ["CAT"]]
    assert labels(known("today we read dna", ["DNA"])) == ["DNA"]
    assert labels(known("The cat sleeps.", ["CAT", "ELEPHANT"])) == ["CAT"]


def test_a_term_in_a_list_is_not_its_header(write):
    terms = read_vocabulary(write("a.csv", "osmosis\nconcept\nmitosis\n"))
    assert [term.label for term in terms] == ["osmosis", "concept", "mitosis"]


JAVA = "id,label,aliases\nQ1,Java language,Java|JavaSE\nQ2,Java island,Java|Jawa\n"


def identified(result):
    return {concept.vocabulary_id: len(concept.mentions) for concept in result}


def test_a_shared_alias_means_the_term_that_its_document_names(write):
    texts = ["We sailed to Java, or Jawa.", "JavaSE is typed. We write Java.", "Jawa has Java and JavaSE."]
    extractor = Extractor(vocabulary=write("a.csv", JAVA), vocabulary_only=True)
    with pytest.warns(UserWarning, match="'Java' for both"):
        assert list(map(identified, extractor.extract_many(texts))) == [{"Q2": 2}, {"Q1": 2}, {"Q1": 1, "Q2": 1}]


@pytest.mark.parametrize("saved", [JAVA, "id,label\nQ1,Java\nQ2,Java\n", "label,alias\nQ1,Java\nQ2,Java\n"])
def test_a_shared_name_that_nothing_settles_means_no_term(write, saved):
    with pytest.warns(UserWarning, match="'Java' for both 'Q1' and 'Q2'"):
        result = Extractor(vocabulary=write("a.csv", saved)).extract("Java is an island. Rice grows on Java.")
    assert {(concept.text, concept.is_proposal) for concept in result} >= {("Java", True)}
    assert set(identified(result)) == {None}


@pytest.mark.filterwarnings("error")
def test_names_that_only_seem_shared(write):
    terms = write("a.csv", "id,label,aliases\n1,CPU cache,cache\n2,cache,\n3,Windows,\n4,window,Window\n")
    assert identified(known("It has a cache, and runs Windows.", terms)) == {"2": 1, "3": 1}
    assert identified(known("Open a window.", terms)) == {"4": 1}
    assert labels(known("Use hash tables.", ["hash table", "Hash-Tables"])) == ["hash table"]


ADHD = "attention deficit, combined type"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.txt", f"{ADHD}\nasthma\n"),
        ("a.txt", f"- {ADHD},\n- asthma"),
        ("a.txt", f"{ADHD}; asthma"),
        ("a.txt", f'"{ADHD}", asthma'),
        ("a.csv", f'"{ADHD}",,\r\nasthma,,\r\n'),
        ("a.csv", f"{ADHD}\nasthma\n"),
    ],
)
def test_a_comma_is_part_of_a_listed_term(write, name, saved):
    assert [term.label for term in read_vocabulary(write(name, saved))] == [ADHD, "asthma"]
    (concept,) = known(f"She has {ADHD}. It is a combined type.", write(name, saved))
    assert (concept.text, offsets(concept)) == (ADHD, [(8, 40)])


def test_lines_of_terms_with_commas_between_are_named(write):
    with pytest.warns(UserWarning, match="commas are read as part of a term"):
        read_vocabulary(write("a.txt", "asthma, stroke, flu\ngout, mumps\n"))


def test_a_comma_is_part_of_an_alias_where_bars_part_them(write):
    terms = read_vocabulary(write("a.csv", f'label,aliases\nADHD-C,"{ADHD}"\nstroke,CVA|apoplexy\n'))
    assert [term.aliases for term in terms] == [(ADHD,), ("CVA", "apoplexy")]
