"""Build the `gacen` model from the two corpora that mark every term and may ship."""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

from keyconcept.cli.console import say
from keyconcept.models.folder import BUNDLED
from keyconcept.models.gacen.guide import Guide
from keyconcept.models.gacen.training.run import Job, Run
from keyconcept.models.gacen.training.settings import Settings
from keyconcept.models.gacen.training.topics import fit_topics
from keyconcept.text.batch import TokenBatch
from keyconcept.training.card import card
from recipes import wikipedia
from recipes.parts import is_bundled

_DATA = [
    "scienceie (Augenstein et al. 2017), labelled by the task's annotators. "
    "Articles CC BY or CC BY-NC; terms of the labels not stated.",
    "scierc (Luan et al. 2018), labelled by its annotators. Terms not stated.",
    "English Wikipedia, by its contributors, for the topics. CC BY-SA.",
    "Clue words: model-written lists.",
    "The `fast` model, for word vectors and hints. Its card says what that learned from.",
]
_ARTICLES, _ARTICLE_CHARS = 8000, 2500


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model folder to write")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    spans = arguments.data / "spans"
    job = Job(
        (spans / "scienceie/train.jsonl.gz", spans / "scierc/train.jsonl.gz"),
        spans / "scienceie/dev.jsonl.gz",
        clues=("textbooks", "lectures", "papers"),
        settings=Settings(epochs=2, dropout=0.3, focus=0.3, seed=arguments.seed),
    )
    run = Run(job, arguments.output, say)

    def with_general_topics(guide: Guide) -> Guide:
        """Users' documents are on every subject, and `--ranker topicalrank` borrows these topics too."""
        articles = wikipedia.split(arguments.data, "en")[0]
        articles = Random(0).sample(articles, min(len(articles), _ARTICLES))
        openings = [
            TokenBatch([replace(article, text=article.text[:_ARTICLE_CHARS])], guide.language) for article in articles
        ]
        batches = openings + [marked.batch for marked in run.training]
        return replace(guide, topics=fit_topics(batches, guide.topic_count, arguments.seed))

    model = run.train(with_general_topics)
    summary = f"A guided attention tagger, for English. Made by `python -m recipes.gacen`, seed {arguments.seed}."
    model.save(arguments.output, card("gacen", summary, data_and_terms=_DATA, figures=run.findings))
    run.workspace.remove()
    if is_bundled(arguments.output):
        for shared in (BUNDLED / "fast").glob("*.safetensors"):
            (arguments.output / shared.name).unlink()


if __name__ == "__main__":
    main()
