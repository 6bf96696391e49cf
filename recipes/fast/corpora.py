"""The research corpora and Wikipedia, by what each teaches.

The ranker's acm abstracts and Wikipedia passages are kept from the tagger's labels and the phrase counts. The small
corpora teach both: inspec is also the tagger's `index_terms`, and semeval2017 has the texts of scienceie.
"""

import json
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path

from keyconcept.readers.examples import Example, read_examples
from keyconcept.records import Document

PASSAGE_LABELS = Path(__file__).parent / "labels" / "wikipedia-passages.jsonl"
RANKER_ABSTRACTS = 5_000


@dataclass
class Corpora:
    linked: list[Example]  # featured articles, with their links as spans
    unlinked: list[Example]
    terms: list[Example]  # every term marked
    index_terms: list[Example]  # phrases chosen by professional indexers
    keywords: list[Example]  # phrases chosen by authors
    for_ranker: dict[str, list[Example]]


def load(data: Path, *, wikipedia_only: bool, seed: int) -> Corpora:
    def train(name: str) -> list[Example]:
        return [] if wikipedia_only else list(read_examples(data / name / "train.jsonl.gz"))

    def articles(part: str) -> list[Example]:
        return list(read_examples(data / "wikipedia" / f"articles.en.{part}.jsonl.gz"))

    linked, unlinked = articles("00"), articles("02") + articles("03")
    passages = _labelled_passages(linked + unlinked)
    held_out = {example.document.title for examples in passages.values() for example in examples}
    linked, unlinked = ([e for e in part if e.document.title not in held_out] for part in (linked, unlinked))
    acm, inspec = train("keyphrases/acm"), train("keyphrases/inspec")
    for examples in (linked, unlinked, acm):
        random.Random(seed).shuffle(examples)
    general = passages["report"] + passages["lesson"]
    for_ranker = passages | {
        "acm": acm[:RANKER_ABSTRACTS],
        "inspec": inspec,
        "semeval2017": train("keyphrases/semeval2017"),
        "semeval2010": train("keyphrases/semeval2010"),
        # Without these, a missing title would mean one corpus's style, and short notes would be unknown ground.
        "untitled": untitled(general + inspec[:300] + acm[:600]),
        "excerpts": excerpts(general + inspec[:400], seed),
    }
    return Corpora(
        linked=linked,
        unlinked=unlinked,
        terms=train("spans/scienceie") + train("spans/scierc"),
        index_terms=inspec,
        keywords=acm[RANKER_ABSTRACTS:],
        for_ranker={name: examples for name, examples in for_ranker.items() if examples},
    )


def _labelled_passages(articles: list[Example]) -> dict[str, list[Example]]:
    texts = {(example.document.id, example.document.title): example.document.text for example in articles}
    passages: dict[str, list[Example]] = {}
    for label in map(json.loads, PASSAGE_LABELS.read_text(encoding="utf-8").splitlines()):
        text = texts[label["article"], label["title"]][label["start"] : label["end"]].strip()
        document = Document(text, title=label["title"], id=label["article"])
        passages.setdefault(label["kind"], []).append(Example(document, tuple(label["keyphrases"])))
    return passages


def opening(example: Example, chars: int) -> Example:
    """The first paragraphs of an article, up to about this many characters."""
    text = example.document.text
    end = text.find("\n\n", chars) % (len(text) + 1)
    spans = example.spans and tuple(span for span in example.spans if span[1] <= end)
    return replace(example, document=replace(example.document, text=text[:end]), spans=spans)


def untitled(examples: list[Example]) -> list[Example]:
    return [replace(example, document=replace(example.document, title="")) for example in examples]


def excerpts(examples: list[Example], seed: int) -> list[Example]:
    """One or two sentences from each of four places in a document, with its phrases: notes can be that short."""
    choose = random.Random(seed)
    short = []
    for example in examples:
        sentences = re.split(r"(?<=[a-z)][.!?])\s+", example.document.text)
        for first in choose.choices(range(len(sentences)), k=4):
            short.append(replace(example, document=Document(" ".join(sentences[first : first + choose.randint(1, 2)]))))
    return short
