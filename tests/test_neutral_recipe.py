"""The language-neutral model's recipe, at toy size."""

import json
import sys
from types import SimpleNamespace

from keyconcept import Document, Extractor
from keyconcept.models import catalog
from keyconcept.models.folder import ModelFolder
from keyconcept.models.neutral.model import load
from keyconcept.readers.examples import Example
from recipes import neutral
from tests.support import labels
from tests.toy_data import TEXTS, save

CORPORA = ("acm", "inspec", "semeval2010", "report", "lesson", "untitled", "excerpts")
FRENCH = "Un panneau solaire capte la lumière. Les panneaux solaires sont sur le toit, et le panneau solaire chauffe."


def test_it_builds_a_model_that_reads_another_language(tmp_path, monkeypatch):
    examples = [Example(Document(text["text"], title=text["title"]), tuple(text["keyphrases"])) for text in TEXTS]
    english = SimpleNamespace(unlinked=examples, for_ranker=dict.fromkeys(CORPORA, examples[:6]))
    monkeypatch.setattr(neutral.corpora, "load", lambda data, **options: english)
    for name, value in {"DETECTOR_STEPS": 60, "RANKER_STEPS": 40, "RANKERS": 2, "TEXTS_WITHOUT_COUNTS": 6}.items():
        monkeypatch.setattr(neutral, name, value)
    wikipedia = tmp_path / "data" / "wikipedia"
    for code in neutral.LANGUAGES:
        save(wikipedia / f"articles.{code}.00.jsonl.gz", map(json.dumps, TEXTS[:3]))
        save(wikipedia / f"titles.{code}.txt.gz", (phrase for text in TEXTS for phrase in text["keyphrases"]))
    monkeypatch.setattr(sys, "argv", ["recipe", str(tmp_path / "data"), "-o", str(tmp_path / "model")])
    neutral.main()

    assert "CC BY-SA" in (tmp_path / "model" / "README.md").read_text()
    model = load(ModelFolder.open(tmp_path / "model"))
    monkeypatch.setattr(catalog, "neutral", lambda: model)
    assert "panneau solaire" in labels(Extractor(language="fr").extract(FRENCH))
