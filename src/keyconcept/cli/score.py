"""`keyconcept score`."""

import sys
from typing import Annotated

import typer

from keyconcept.cli.console import DetectedLanguageOption, ModelOption, language_code
from keyconcept.extractor import Extractor
from keyconcept.limits import MAX_FILE_BYTES
from keyconcept.readers.files import read_limited
from keyconcept.readers.plain import decode
from keyconcept.writers.quoting import printable


def score(
    phrases: Annotated[
        list[str], typer.Argument(metavar="PHRASE...", help="Phrases, or - for one a line on standard input.")
    ],
    model: ModelOption = "cnn",
    language: DetectedLanguageOption = None,
) -> None:
    """Print how likely each bare phrase is to name a concept."""
    extractor = Extractor(model, language=language_code(language))
    if "-" in phrases:
        lines = decode(read_limited(sys.stdin.buffer, "-", MAX_FILE_BYTES), "-").splitlines()
        at = phrases.index("-")
        phrases[at : at + 1] = filter(None, map(str.strip, lines))
    for phrase, probability in zip(phrases, extractor.score_phrases(phrases), strict=True):
        print(f"{probability:.4f}\t{printable(phrase)}")
