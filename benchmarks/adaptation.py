"""What `keyconcept train fast` gains from each kind of label, on test files of corpora that `fast` never saw."""

import random

from benchmarks import common
from keyconcept.evaluation.metrics import gold_stems
from keyconcept.evaluation.report import evaluate
from keyconcept.models import catalog
from keyconcept.models.fast.training.adapt import Settings, adapt
from keyconcept.readers.examples import Example, read_examples
from keyconcept.training.checks import check_labels

DOCUMENTS = 100
# duc2001 has no training file.
CASES = {
    "spans": ("spans/textbooks", "train"),
    "tags": ("keyphrases/duc2001", "dev"),
    "term list": ("spans/maths", "train"),
}
MEASURES = ("top 10", "set", "unseen")


def main() -> None:
    data = common.parser(__doc__).parse_args().data
    base, rows = catalog.load("fast"), []
    for labels, (corpus, part) in CASES.items():
        taught = random.Random(0).sample(list(read_examples(data / corpus / f"{part}.jsonl.gz")), DOCUMENTS)
        seen = {stem for example in taught for stem in gold_stems(example)}
        terms = None
        if labels == "term list":
            terms = sorted({phrase for example in taught for phrase in example.gold_phrases})
            taught = [Example(example.document) for example in taught]
        model = adapt(
            base, check_labels(taught, terms, base.language).examples, [], Settings(labels_are_partial=bool(terms))
        )
        before, after = (
            evaluate(each, read_examples(data / corpus / "test.jsonl.gz"), seen=seen) for each in (base, model)
        )
        changes = (f"{100 * before[name].f1:.1f} → {100 * after[name].f1:.1f}" for name in MEASURES)
        rows.append([labels, corpus.partition("/")[2], *changes])
    print(common.markdown_table(["Labels", "Corpus", *(f"F1, {name}" for name in MEASURES)], rows, text_columns=2))


if __name__ == "__main__":
    main()
