"""Build the `fast` model for all languages but English."""

from pathlib import Path

from keyconcept.models import catalog, folder
from keyconcept.models.fast.model import FastModel
from keyconcept.models.fast.training.tagging import TrainingExample
from recipes.multilingual import corpora
from recipes.multilingual.encoder import ENCODER, encoder_pieces
from recipes.multilingual.fitting import Effort, fit_ranker, fit_tagger, model_of, tagging_examples
from recipes.multilingual.table import table_of
from recipes.steps import Steps, recipe_parser, steps_in

_CARD = f"""# multilingual

The `fast` model for all languages but English. Made by `python -m recipes.multilingual`, seed 0.

## Data and terms

- The pieces and vectors of `{ENCODER}` (Apache-2.0).
- Everyday texts with model-made labels: the English ones that the card of `fast` lists, and translations from
  github/opensource.guide (CC BY 4.0), mozilla/legal-docs (CC BY-SA 3.0), DjangoGirls/tutorial, XQuAD and NTREX
  (CC BY-SA 4.0) and Anduin2017/HowToCook (Unlicense).
- Wikipedia in German, Spanish, French, Italian and Chinese, by its contributors (CC BY-SA).
- The outputs of the English `fast` model, whose card says what that learned from.
"""


def build(data: Path, step: Steps, effort: Effort) -> FastModel:
    table, english = table_of(step("pieces", encoder_pieces)), catalog.load("fast")
    assert isinstance(english, FastModel)
    labelled, linked = corpora.labelled(data), corpora.linked(data)
    halves = [corpora.half(labelled, which) for which in range(2)]

    def examples(documents: corpora.ByLanguage) -> list[TrainingExample]:
        return list(tagging_examples(documents, linked, english, effort))

    taggers = [
        step(name, lambda documents=documents: fit_tagger(table, examples(documents), effort))
        for name, documents in {"first half": halves[0], "second half": halves[1], "tagger": labelled}.items()
    ]
    readings = [(model_of(table, taggers[0]), halves[1]), (model_of(table, taggers[1]), halves[0])]
    return model_of(table, taggers[2], step("ranker", lambda: fit_ranker(readings, effort)))


def main(command_line: list[str] | None = None) -> None:
    arguments = recipe_parser("multilingual", __doc__).parse_args(command_line)
    with steps_in(arguments.work) as step:
        model = build(arguments.data, step, Effort())
    config, files = model.contents()
    folder.save(arguments.output, model.language, folder.Contents(config | {"definer": "judge"}, files), _CARD)


if __name__ == "__main__":
    main()
