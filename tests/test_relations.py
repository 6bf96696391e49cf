"""Broader and related concepts, synonyms, subjects, and the graph's exports."""

import re

import networkx
import pytest
from rdflib import SKOS, Graph

from keyconcept import Collection
from keyconcept.corpus.relations.broader import Mention, broader_concepts, stated_kinds
from keyconcept.corpus.relations.related import related_pairs
from keyconcept.corpus.relations.subjects import subjects_of
from keyconcept.corpus.relations.synonyms import likely_synonyms

TERMS = ["binary tree", "tree", "heap", "trie", "type alias", "alias", "queue"]
NOTES = {
    "heap.md": "A heap is a binary tree that keeps its least key on top. A <priority> queue & a heap go together.",
    "queue.md": "A priority queue is mostly built on a heap. The priority queue gives its least key first.",
    "sort.md": "Sorting with a heap needs a priority queue. That priority queue is emptied. Data modelling helps.",
    "model.md": "Data modeling comes first. Good data modeling needs no heap at all.",
}


def kinds(text):
    found = [
        Mention(*it.span(), number) for number, term in enumerate(TERMS) for it in re.finditer(f"(?i){term}s?", text)
    ]
    return {(TERMS[narrower], TERMS[wider]) for narrower, wider in stated_kinds(text, found)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A **heap** is a complete [binary tree](trees.md) that is ordered.", {("heap", "binary tree")}),
        ("The trie is a kind of tree.", {("trie", "tree")}),
        ("We use trees such as heaps and tries.", {("heap", "tree"), ("trie", "tree")}),
        ("It holds for heaps and other trees.", {("heap", "tree")}),
        ("A type alias gives a second name, and an alias is short.", set()),
        ("The root of a heap is a tree.", set()),
        ("A heap is not a queue.", set()),
        ("A heap is a tree walker.", set()),
        ("If the queue is a heap, it is quick.", set()),
    ],
)
def test_a_broader_concept_is_what_the_text_says(text, expected):
    assert kinds(text) == expected


def test_the_user_outranks_the_text_and_no_circle_is_made():
    assert broader_concepts([(0, 1), (0, 1), (1, 0), (2, 0), (3, 2)], {2: 3}) == {0: 1, 2: 3}


def test_a_concept_that_is_everywhere_is_not_the_closest_to_all():
    pairs = related_pairs([{0, 1, 2}] * 3 + [{0, 3}] * 20)
    assert pairs[1, 2] > pairs[0, 1] and (1, 3) not in pairs


def test_synonyms_are_alike_and_not_set_side_by_side():
    labels = [
        "colour space",
        "color space",
        "left rotation",
        "right rotation",
        "tree",
        "binary tree",
        "Python 2",
        "Python 3",
    ]
    documents = [{1}, {2}, {3, 4}, {3, 4}, {5}, {6}, {7}, {8}]
    assert likely_synonyms(labels, documents, "en") == [(0, 1)]


def test_subjects_part_the_documents():
    weights = {document: dict.fromkeys(range(document // 4 * 3, document // 4 * 3 + 3), 0.5) for document in range(8)}
    weights[0][3] = 0.1
    subjects, pairs = subjects_of(weights)
    assert sorted((sorted(each.concepts), sorted(each.documents)) for each in subjects) == [
        ([0, 1, 2], [0, 1, 2, 3]),
        ([3, 4, 5], [4, 5, 6, 7]),
    ]
    assert pairs == [(0, 1)] and subjects_of({}) == ([], [])


@pytest.fixture
def collection(write, tmp_path):
    for name, text in NOTES.items():
        write(f"notes/{name}", text)
    for number in range(3):
        write(f"notes/other {number}.md", f"Compost is turned {number} times.")
    terms = ["heap", "binary tree", "priority queue", "data modelling", "data modeling"]
    (made := Collection(tmp_path / "notes.db")).index(tmp_path / "notes", vocabulary=terms)
    return made


def test_the_graph_loads_as_skos_and_as_graphml(run, collection):
    collection.define("priority queue", odd := 'A "queue" <with> ranks & more.')
    skos = Graph().parse(data=run("concepts", "--db", collection.path, "--format", "skos").out, format="turtle")
    graphml = networkx.parse_graphml(run("concepts", "--db", collection.path, "--format", "graphml").out)

    def in_skos(relation):
        return {tuple(str(skos.value(it, SKOS.prefLabel)) for it in pair) for pair in skos.subject_objects(relation)}

    def in_graphml(relation):
        edges = (pair for *pair, its in graphml.edges(data="relation") if its == relation)
        return {tuple(graphml.nodes[node]["label"] for node in pair) for pair in edges}

    assert in_skos(SKOS.broader) == in_graphml("broader") == {("heap", "binary tree")}
    assert ("heap", "priority queue") in in_graphml("related") <= in_skos(SKOS.related)
    assert odd in set(map(str, skos.objects(None, SKOS.definition))) & {
        it for _, it in graphml.nodes(data="definition")
    }


def test_a_book_takes_broader_from_its_text_and_not_from_shared_words(run, write):
    write("terms.txt", "\n".join(TERMS))
    write("book.md", "A type alias is short. An alias is a second name. A heap is a binary tree that is ordered.")
    ran = run("extract", "book.md", "--vocabulary", "terms.txt", "--vocabulary-only", "--format", "skos")
    pairs = Graph().parse(data=ran.out, format="turtle").subject_objects(SKOS.broader)
    assert [[uri.rpartition("/")[2] for uri in pair] for pair in pairs] == [["heap", "binary-tree"]]


@pytest.mark.parametrize("action", ["merge", "separate"])
def test_a_synonym_is_proposed_until_it_is_decided(collection, action):
    (pair,) = [each for each in collection.synonyms() if "data" in each.concept.text]
    assert {pair.concept.text, pair.into.text} == {"data modelling", "data modeling"}
    collection.decide(action, pair.concept.text, target=pair.into.text if action == "merge" else None)
    assert not [each for each in collection.synonyms() if "data" in each.concept.text]
