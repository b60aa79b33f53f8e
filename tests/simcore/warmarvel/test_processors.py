"""Exact odds, and the battles that the tactician plays by them, are the same bytes on every processor."""

import os
import subprocess
import sys

import numpy as np

import warbalance as wb
from simcore.dice import Pool
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.rules.odds import attack_odds
from tests.paths import ROOT
from tests.simcore.playing import plain, records_of
from tests.simcore.warmarvel.random_teams import heroes
from tests.simcore.warmarvel.tables import HEROES, matchup


def figures():
    one_attack = wb.odds(hit="7D+1", dodge="6D", damage="30D+2", armor="9D")
    two_rosters = wb.odds("paragons:Tor,Belljar,Kiln,DoctorMurmur", "clockwork-court")
    (battles,) = records_of(HEROES.game, [matchup(heroes(1), heroes(2), tactic="tactician", max_rounds=5)], 200)
    return [one_attack.to_json(), two_rosters.to_json(), str(plain(battles))]


def test_an_older_processor_gives_the_same_bytes():
    newer_instructions = np.show_config(mode="dicts")["SIMD Extensions"].get("found", [])
    older = {"NPY_DISABLE_CPU_FEATURES": " ".join(newer_instructions), "OPENBLAS_CORETYPE": "Prescott"}
    code = "from tests.simcore.warmarvel.test_processors import figures; print(*figures(), sep='\\n')"
    run = subprocess.run(
        [sys.executable, "-c", code],
        cwd=ROOT,
        env=os.environ | older,
        capture_output=True,
        text=True,
        check=True,
    )
    assert run.stdout.splitlines() == "\n".join(figures()).splitlines()


def test_a_certain_hit_has_a_chance_of_exactly_one():
    for dice in range(1, 6):
        odds = attack_odds(Pool(dice, 30), Pool(dice), Pool(dice, 1), Pool(), Settings())
        assert (odds.hit, odds.lost[0]) == (1, 0)
