"""Fitted figures keep only digits on which processors agree."""

import json
import os
import platform
import subprocess
import sys

import pytest

FITTING = """
import json
import numpy as np
from warbalance.stats.matrices import league_mix, ratings
from warbalance.stats.score_models import CostModel, additive_effects

random = np.random.default_rng(1)
upper = np.triu(random.integers(0, 101, (12, 12)) / 100, 1)
scores = upper + np.tril(1 - upper.T, -1) + np.eye(12) / 2
first, second = random.integers(1, 4, (2, 60, 12))
won = random.integers(0, 101, 60) / 100
fitted = [*ratings(scores, scores * (1 - scores), 100), *league_mix(scores, np.full((12, 12), 0.05), 100, 1)]
effects = additive_effects(first - second, won, np.full(60, 100), (np.zeros(12), np.ones(12)), np.full(60, 0.1))
print(json.dumps([repr(fitted), CostModel.fit(first, second, won).costs.tolist(), effects.tolist()]))
"""


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="it imitates an older x86")
def test_fitted_figures_are_the_same_on_an_older_processor(capsys):
    older = os.environ | {"OPENBLAS_CORETYPE": "Nehalem"}
    there = subprocess.check_output([sys.executable, "-c", FITTING], env=older)
    exec(FITTING, {})
    assert json.loads(there) == json.loads(capsys.readouterr().out)
