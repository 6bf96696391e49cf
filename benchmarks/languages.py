"""F1@10 in other languages, beside a peer that is told the language. keyconcept has to detect it."""

from dataclasses import replace

from benchmarks import common, systems
from benchmarks.quality import f1_at_10
from keyconcept.readers.examples import read_examples
from keyconcept.text.identify import detect_language

CORPORA = {
    "test": {"keyphrases/wikinews-fr": "fr", "keyphrases/cacic-es": "es", "keyphrases/csl-zh": "zh"},
    "dev": {"spans/acter-fr": "fr", "keyphrases/csl-zh": "zh"},
}


def main() -> None:
    parser = common.parser(__doc__)
    parser.add_argument("--split", choices=CORPORA, default="test")
    arguments = parser.parse_args()
    rows = []
    for corpus, language in CORPORA[arguments.split].items():
        labelled = read_examples(arguments.data / corpus / f"{arguments.split}.jsonl.gz")
        examples = [replace(example, document=replace(example.document, language=None)) for example in labelled]
        detected = 100 * sum(detect_language(example.document) == language for example in examples) / len(examples)
        name, peer = ("jieba", systems.jieba()) if language == "zh" else ("YAKE", systems.yake(language))
        scores = (f"{f1_at_10(system, examples):.1f}" for system in (peer, systems.ours()))
        rows.append([corpus.partition("/")[2], name, *scores, f"{detected:.1f}"])
    print(
        common.markdown_table(["Corpus", "Peer", "Peer's F1@10", "fast", "Language detected, %"], rows, text_columns=2)
    )


if __name__ == "__main__":
    main()
