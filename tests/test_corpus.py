"""Extraction, a book's index, tags and a collection agree on which concepts are one, and on their labels."""

import pytest

import keyconcept
from keyconcept import Collection, Document
from keyconcept.corpus.identity import implied_names
from keyconcept.corpus.tags.spelling import tag_of

SPELLED_OUT = Document("Machine learning (ML) fits a model to data.")
BARE = Document("ML is used in medicine. Hospitals rely on ML.")
# Each: some texts, the spellings that are in question, and the labels that they must come to.
FOLDERS = {
    "number and case": (
        [
            "# Hash Tables\n\nWe like hash tables. A hash table is fast.",
            "A hash table has buckets. The hash table grows.",
        ],
        "hash table, hash tables",
        {"hash table"},
    ),
    "spaces": (
        [
            "A hash map stores keys. Each hash map has buckets.",
            "The hashmap is slow. A hash map grows. Use a hash map.",
        ],
        "hash map, hashmap",
        {"hash map"},
    ),
    "acronym": (
        [
            "A support vector machine (SVM) needs a kernel. The SVM is convex.",
            "# SVM\n\nWe train an SVM. The SVM is small.",
        ],
        "support vector machine, svm",
        {"support vector machine"},
    ),
    "acronym and word": (
        [
            "# AIDS\n\nA virus causes AIDS. Drugs hold AIDS in check.",
            "# Aid\n\nShips bring aid. The aid is mostly grain.",
        ],
        "aids, aid",
        {"AIDS", "aid"},
    ),
    "one stem": (
        [
            "# Transformer\n\nA transformer hums. The transformer is hot.",
            "# Transform\n\nA transform is linear. The transform is fast.",
        ],
        "transformer, transform",
        {"transformer", "transform"},
    ),
    "capitals from a place": (
        [
            "# Rehashing\n\nRehashing is slow. Rehashing copies keys.",
            "We avoid rehashing. The cost of rehashing is high.",
        ],
        "rehashing",
        {"rehashing"},
    ),
}


def write_folder(write, texts):
    paths = [write(f"notes/{number}.md", text) for number, text in enumerate(texts)]
    return paths[0].parent


@pytest.mark.parametrize("name", FOLDERS)
def test_all_jobs_agree_on_a_folder(write, tmp_path, name):
    texts, spellings, expected = FOLDERS[name]
    folder, collection, spellings = write_folder(write, texts), Collection(tmp_path / "a.db"), spellings.split(", ")
    collection.index(folder)
    index = {entry.name for entry in keyconcept.entries(keyconcept.read(folder), top_n=None)}
    assert {label for label in index if label.lower() in spellings} == expected
    assert {collection.concept(spelling).text for spelling in spellings} == expected
    tags = {tag for note in keyconcept.suggest_tags(folder) for tag in note.tags}
    assert tags & set(map(tag_of, spellings)) == set(map(tag_of, expected))


@pytest.mark.parametrize("name", FOLDERS)
def test_extraction_agrees_when_one_document_holds_it_all(name):
    texts, spellings, expected = FOLDERS[name]
    result = keyconcept.extract("\n\n".join(texts), format="markdown", top_n=30)
    for labels in (
        [concept.text for concept in result],
        [each.name for each in keyconcept.entries([result], top_n=None)],
    ):
        assert sorted(label for label in labels if label.lower() in spellings.split(", ")) == sorted(expected)


def labels(documents):
    names = [entry.name.lower() for entry in keyconcept.entries(documents, top_n=None)]
    return [name for name in names if name in ("machine learning", "ml")]


def test_an_acronym_joins_the_long_form_that_most_documents_give():
    other = Document("We fit it by maximum likelihood (ML).")
    assert labels([BARE, SPELLED_OUT]) == labels([BARE, SPELLED_OUT, SPELLED_OUT, other]) == ["machine learning"]
    assert "ml" in labels([BARE, SPELLED_OUT, other])


@pytest.mark.parametrize(("spelled_out", "expected"), [(2, ["machine learning", "ml"]), (3, ["machine learning"])])
def test_in_a_large_corpus_two_letters_need_an_established_long_form(spelled_out, expected):
    assert labels([BARE, *[SPELLED_OUT] * spelled_out, *[Document("")] * 200]) == expected


def test_an_acronym_with_two_meanings_still_lists_the_documents_that_spell_it_out(write, tmp_path):
    texts = ["# Machine learning (ML)\n\nIt fits models.", "We fit it by maximum likelihood (ML).", BARE.text]
    (collection := Collection(tmp_path / "a.db")).index(write_folder(write, texts))
    details = collection.concept("ML")
    assert [hit.id for hit in details.mentions] == ["2.md", "0.md", "1.md"]
    assert (details.documents, details.mentioned_in) == (1, 3)


def test_a_name_takes_in_the_longer_names_that_its_text_implies(write, tmp_path):
    texts = [
        "# Relay\n\nRelay is an official plugin made by the Quillnote team. Install Relay first.",
        "The Relay plugin copies files. Open the Relay plugin.",
        "Use the Quillnote Relay plugin to sync. The Quillnote Relay plugin is free.",
        "A Relay server holds the files. Each Relay server is small.",
    ]
    (collection := Collection(tmp_path / "a.db")).index(write_folder(write, texts))
    assert collection.concept("Relay").documents == 3
    assert collection.concept("Relay plugin").text == collection.concept("Quillnote Relay plugin").text == "Relay"
    assert collection.concept("Relay server").text == "Relay server"
    collection.decide("separate", "Relay plugin")
    assert collection.concept("Relay plugin").text == "Relay plugin"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Chrome is a browser made by Google.", {"Chrome browser", "Google Chrome", "Google Chrome browser"}),
        ("Chrome is a [web browser](a.md) designed for speed.", {"Chrome browser"}),
        ("Chrome is also fast.", set()),
        ("Chrome has a browser.", set()),
    ],
)
def test_implied_names(text, names):
    assert set(implied_names("Chrome", text, [6], "en")) == names
