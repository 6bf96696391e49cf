"""Build the `fast` model from the corpora that may ship: a first model, an `accurate` teacher, and a second model."""

import argparse
from pathlib import Path

from keyconcept.models import catalog
from keyconcept.models.folder import check_writable
from recipes import accurate
from recipes.fast import card, corpora, first, lexicon, second
from recipes.steps import Steps


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model folder to write")
    parser.add_argument("--wikipedia-only", action="store_true", help="build only a first model, from Wikipedia alone")
    parser.add_argument("--first", metavar="DIR", help="a first model to go on from, in place of building one")
    parser.add_argument("--teacher", metavar="NAME|DIR", help="an accurate model, in place of training one")
    parser.add_argument("--spacy-model", default="en_core_web_sm", help="a name or a folder")
    parser.add_argument("--work", type=Path, default=Path("build/fast"), help="keeps finished steps for a re-run")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(command_line)
    if arguments.wikipedia_only and (arguments.first or arguments.teacher):
        parser.error("--wikipedia-only builds from nothing, so it takes neither --first nor --teacher")
    check_writable(arguments.output)
    folder, seed, wikipedia_only = arguments.data, arguments.seed, arguments.wikipedia_only
    step = Steps(arguments.work / f"{'wikipedia' if wikipedia_only else 'all'}-{seed}")

    data = corpora.load(folder, wikipedia_only=wikipedia_only, seed=seed)
    memory = step("lexicon", lambda: lexicon.build(data, folder / "wikipedia" / "titles.en.txt.gz"))
    if arguments.first:
        model = catalog.load(arguments.first)
    else:
        model = first.build(data, memory, step, arguments.spacy_model, seed)
    if not wikipedia_only:
        if arguments.teacher:
            teacher = catalog.load(arguments.teacher)
        else:
            teacher = step("teacher", lambda: accurate.build(folder, data, model, seed))
        model = second.build(folder, data, model, teacher, memory, step, arguments.spacy_model, seed)
    model.save(arguments.output, card.write(wikipedia_only=wikipedia_only, seed=seed))


if __name__ == "__main__":
    main()
