"""A floor on quality, which a fault in any stage would break. The texts are model-written and model-labelled."""

import json

import pytest

from tests.support import FIXTURES


# A few points under what each model scores. No bundled model may learn from these texts.
@pytest.mark.parametrize(("model", "floor"), [("fast", 64), ("cnn", 32), ("gacen", 51)])
def test_f1_of_the_top_five(run, model, floor):
    ran = run("evaluate", FIXTURES / "quality.jsonl", "-k", 5, "--model", model, "--format", "json")
    assert json.loads(ran.out)["top 5"]["f1"] >= floor
