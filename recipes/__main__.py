"""Rebuild the fitted parts in the package, in order, and record what each was fitted on."""

import argparse
import subprocess
import sys
from pathlib import Path

from keyconcept.cli.console import say
from recipes import parts


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m recipes", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--only", nargs="+", choices=parts.RECIPES, help="run only these recipes")
    parser.add_argument("--spacy-model", default="en_core_web_sm", help="a name or a folder")
    arguments = parser.parse_args(command_line)
    if not arguments.data.is_dir():
        parser.error(f"{arguments.data} is no folder")

    names = [name for name in parts.RECIPES if name in (arguments.only or parts.RECIPES)]
    for number, name in enumerate(names):
        recipe = parts.RECIPES[name]
        options = [*recipe.options, *(["--spacy-model", arguments.spacy_model] if name == "fast" else [])]
        say(f"Fitting {', '.join(recipe.parts)}")
        # In a process of its own, since a process keeps the bundled models that it has loaded.
        if subprocess.run([sys.executable, "-m", f"recipes.{name}", arguments.data, *options]).returncode:
            sys.exit(f"recipes.{name} failed. To go on from there, add --only {' '.join(names[number:])}")
        parts.record(recipe)
    for part, inputs in parts.stale_parts().items():
        say(f"{part} is stale: it was fitted on an earlier {' and '.join(inputs)}")


if __name__ == "__main__":
    main()
