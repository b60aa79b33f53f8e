"""The worked examples of the game's author, and matchups whose results other programs agree on."""

import json

import numpy as np
import pytest

from simcore.dice import Pool
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.figures import Leadership, LeadershipSkill
from simcore.warmarvel.model.settings import Board
from simcore.warmarvel.model.totals import health_lost
from simcore.warmarvel.skills import Kind, Skill
from simcore.warmarvel.tactics import TACTICS
from tests.paths import ROOT
from tests.simcore.playing import assert_share, records_of
from tests.simcore.warmarvel.tables import figure, led, matchup
from tests.simcore.warmarvel.whimsy import Whimsy
from warbalance.loading.matchup import prepare
from warbalance.workers.runner import BattleRunner

ROSTERS = ROOT / "tests" / "rosters"
KNOWN = json.loads((ROSTERS / "known.json").read_text())


@pytest.mark.parametrize(("damage", "lost"), [(6, 0), (7, 1), (13, 1), (14, 2), (20, 2), (21, 3), (28, 4)])
def test_each_multiple_of_the_armor_roll_takes_a_point(damage, lost):
    assert health_lost(np.array([damage]), np.array([7])).tolist() == [lost]


def test_health_lost_is_whole_division_for_any_totals():
    damage, resistance = np.arange(4500)[:, None], np.arange(0, 2200, 3)
    assert np.array_equal(health_lost(damage, resistance), damage // np.maximum(resistance, 1))


def test_a_blast_of_4d_and_a_strength_of_3d_plus_1_make_a_mass_assault(monkeypatch):
    monkeypatch.setitem(TACTICS, "whimsy", Whimsy)
    leadership = Leadership(LeadershipSkill.MASS_ASSAULT)
    blaster = figure(Skill(Kind.BLAST, Pool(4)), dexterity=Pool(2), leadership=leadership)
    brawler = figure(dexterity=Pool(2), strength=Pool(3, 1))
    dummy = figure(dexterity=Pool(), strength=Pool(), health=99, movement=0)
    fight = matchup(led(blaster, brawler), led(dummy), tactic=["whimsy", "simple"], board=Board(2, 2), max_rounds=6)
    blast = [deed.name for deed in WarMarvel().deeds(fight.teams[0], 0)].index("Blast 4D")

    rolls = set()
    for events in BattleRunner(WarMarvel(), 1).transcripts(fight, range(100))[1]:
        for at, event in enumerate(events):
            if event.get("action") == "mass assault" and event["deed"] == blast:
                hit, _, damage = [later for later in events[at:] if later["kind"] == "roll"][:3]
                rolls.add((Pool(hit["dice"], hit["pips"]), Pool(damage["dice"], damage["pips"])))
    assert rolls == {(Pool(2, 2), Pool(4, 3)), (Pool(3, 2), Pool(4, 3))}  # the second on a dummy that is held


@pytest.mark.parametrize("known", KNOWN, ids=lambda known: known["rosters"][0])
def test_known_matchups(known):
    setup = prepare([ROSTERS / name for name in known["rosters"]], tactic="simple")
    (records,) = records_of(WarMarvel(), [setup.matchup], 60_000)
    for team, rate in enumerate(known["win_rates"]):
        assert_share(records.winner == team, rate)
    assert records.actions.mean() == pytest.approx(known["mean_actions"], rel=0.01)
