import doctest
from pathlib import Path

import numpy as np
import pytest

import ebl


@pytest.mark.parametrize("name", ["SVC", "GlyphRecogniser", "SceneLabeller", "HiddenCRF", "load"])
def test_the_docstring_s_example_runs(name):
    run(getattr(ebl, name).__doc__, {"ebl": ebl, "np": np})


def test_the_manual_s_examples_run():
    run((Path(__file__).parents[3] / "docs/python.md").read_text().replace("```", ""), {})


def run(text, names):
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, names, "example", None, 0))
    assert outcome.attempted > 0 and outcome.failed == 0
