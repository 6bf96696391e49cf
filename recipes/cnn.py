"""Build the `cnn` model from Wikipedia alone."""

import argparse
from pathlib import Path

from keyconcept.cli.console import say
from keyconcept.models.cnn.architecture import IMPROVED
from keyconcept.models.cnn.training.run import Job, Run
from keyconcept.models.cnn.training.settings import Settings
from keyconcept.training.card import card
from recipes import wikipedia
from recipes.parts import is_bundled

_DATA = [
    "English Wikipedia: articles and titles, by its contributors. CC BY-SA.",
    "The word table of the `fast` model, whose card says what that learned from.",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model folder to write")
    parser.add_argument("--work", type=Path, default=Path("build/cnn"), help="keeps the training articles")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()

    corpus = wikipedia.save(wikipedia.split(arguments.data, "en")[0], arguments.work / "train.en.jsonl")
    settings = Settings(IMPROVED, seed=arguments.seed)
    run = Run(Job((corpus,), wikipedia.titles(arguments.data, "en"), settings), arguments.output, say)
    model = run.train()
    summary = (
        f"An n-gram classifier ranked by TF-IDF, for English. Made by `python -m recipes.cnn`, seed {settings.seed}."
    )
    model.save(arguments.output, card("cnn", summary, data_and_terms=_DATA, figures=run.findings))
    run.workspace.remove()
    if is_bundled(arguments.output):
        (arguments.output / "words.safetensors").unlink()  # shared with `fast`


if __name__ == "__main__":
    main()
