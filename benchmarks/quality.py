"""F1@10 of each system on seven corpora."""

import sys
from statistics import mean

from benchmarks import common, systems
from keyconcept.evaluation.metrics import Counts, ranked_counts
from keyconcept.readers.examples import Example, read_examples

CORPORA = [f"keyphrases/{name}" for name in ("inspec", "semeval2017", "duc2001", "kp20k", "kdd", "semeval2010")]
CORPORA += ["spans/textbooks"]


def f1_at_10(system: systems.System, examples: list[Example]) -> float:
    found = system([example.document for example in examples])
    counts = (ranked_counts(phrases, example, systems.TOP) for phrases, example in zip(found, examples, strict=True))
    return 100 * sum(counts, Counts()).f1


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument(
        "--systems", nargs="+", default=[*common.SYSTEMS, "accurate"], help="peers, bundled models or folders"
    )
    parser.add_argument("--split", choices=["test", "dev"], default="test", help="corpora without it are left out")
    arguments = parser.parse_args()
    chosen = systems.choose(arguments.systems, arguments.spacy_model)
    scores = {}
    for corpus in CORPORA:
        if (path := arguments.data / corpus / f"{arguments.split}.jsonl.gz").exists() or arguments.split == "test":
            print(path, file=sys.stderr)
            examples = list(read_examples(path))
            scores[path.parent.name] = [f1_at_10(system, examples) for system in chosen.values()]
    scores["mean"] = list(map(mean, zip(*scores.values(), strict=True)))
    rows = ([corpus, *(f"{score:.1f}" for score in row)] for corpus, row in scores.items())
    print(common.markdown_table(["Corpus", *chosen], rows))


if __name__ == "__main__":
    main()
