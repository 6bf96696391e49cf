"""Does the soft matcher find a clue's variants and synonyms? The pairs are model-written."""

from dataclasses import replace

from benchmarks.common import markdown_table
from keyconcept import Document
from keyconcept.models.gacen.clue_finder import ClueFinder
from keyconcept.text.batch import TokenBatch

# A clue, and a sentence with the words to find between bars.
PAIRS = [
    ("talk about", "Last time we |talk about| the hash function."),
    ("talk about", "Last time we |talked about| the hash function."),
    ("talk about", "Last time we |spoke about| the hash function."),
    ("talk about", "Last time we have |discussed| the hash function."),
    ("talk about", "Last time we |ran past| the hash function."),
    ("is called", "Such a set |is termed| an infinite set."),
    ("is called", "Such sets |are named| infinite sets."),
    ("we propose", "In this paper |we suggest| a new method."),
    ("we propose", "In this paper |we present| a new method."),
    ("we propose", "In this paper |we lack| a new method."),
]


def table(finder: ClueFinder) -> str:
    rows = []
    for clue, sentence in PAIRS:
        before, words, _ = sentence.split("|")
        batch = TokenBatch([Document(sentence.replace("|", ""))])
        inside = (batch.start >= len(before)) & (batch.end <= len(before + words))
        score = replace(finder, clues=[clue]).closest(batch)[1][inside].min()
        rows.append([clue, words, f"{score:.2f}", "yes" if score >= finder.threshold else "no"])
    return markdown_table(["Clue", "Words in a sentence", "Lowest score", "Matched"], rows, text_columns=2)
