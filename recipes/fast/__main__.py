"""Build `fast` and `accurate` from the corpora that may ship: a first model, a teacher over it, and a second model."""

import argparse
import shutil
from dataclasses import replace
from pathlib import Path

from keyconcept.models import catalog, folder
from keyconcept.models.accurate.model import AccurateModel
from keyconcept.models.books.definer import NAME as LEARNED_DEFINER
from keyconcept.models.fast.model import FastModel
from recipes import accurate
from recipes.fast import card, corpora, first, lexicon, second
from recipes.parts import is_bundled
from recipes.steps import Steps


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model folder to write")
    either = parser.add_mutually_exclusive_group()
    either.add_argument("--accurate", type=Path, metavar="DIR", help="also write the teacher, as an accurate model")
    either.add_argument("--wikipedia-only", action="store_true", help="build only a first model, from Wikipedia alone")
    parser.add_argument("--spacy-model", default="en_core_web_sm", help="a name or a folder")
    parser.add_argument("--work", type=Path, default=Path("build/fast"), help="keeps the steps of a stopped run")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args(command_line)
    for output in filter(None, [arguments.output, arguments.accurate]):
        folder.check_writable(output)
    data_folder, seed, wikipedia_only = arguments.data, arguments.seed, arguments.wikipedia_only
    step = Steps(arguments.work / f"{'wikipedia' if wikipedia_only else 'all'}-{seed}")

    data = corpora.load(data_folder, wikipedia_only=wikipedia_only, seed=seed)
    memory = step("lexicon", lambda: lexicon.build(data, data_folder / "wikipedia" / "titles.en.txt.gz"))
    model = first.build(data, memory, step, arguments.spacy_model, seed)
    if wikipedia_only:
        model.save(arguments.output, card.write(wikipedia_only=True, seed=seed))
    else:
        teacher = step("teacher", lambda: accurate.build(data_folder, data, model, seed))
        model = second.build(data_folder, data, model, teacher, memory, step, arguments.spacy_model, seed)
        # Nothing was fitted on the definer. It is only passed on to a model that must stand alone.
        model = replace(model, definer=catalog.load("fast").definer)
        _save_fast(model, arguments.output, seed)
        if arguments.accurate:
            ranker = teacher.ranker
            over_second = AccurateModel.over(model, ranker.network, ranker.blend, ranker.most_windows)
            _save_accurate(over_second, arguments.accurate, seed)
    shutil.rmtree(step.folder)  # or the next build would take these steps for its own


def _save_fast(model: FastModel, output: Path, seed: int) -> None:
    text = card.write(wikipedia_only=False, seed=seed)
    if is_bundled(output):  # it reads the definer from `books`, which is fitted next
        config, files = model.contents()
        folder.save(output, model.language, folder.Contents(config | {"definer": LEARNED_DEFINER}, files), text)
    else:
        model.save(output, text)


def _save_accurate(model: AccurateModel, output: Path, seed: int) -> None:
    if is_bundled(output):  # it reads the rest from the bundled `fast`
        folder.save(output, model.language, model.own_contents(), accurate.write_card(seed))
    else:
        model.save(output, accurate.write_card(seed))


if __name__ == "__main__":
    main()
