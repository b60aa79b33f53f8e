"""A wide block reads shared stats once, and passes over battles that do not act. That must change no battle."""

from dataclasses import replace

import numpy as np
import pytest

from simcore.contract import Matchup
from simcore.events import Listener
from simcore.loop import play
from simcore.warmarvel import game
from simcore.warmarvel.engine import state
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.tactics.tactician import choose
from tests.simcore.playing import plain
from tests.simcore.warmarvel.random_teams import heroes, team


@pytest.mark.parametrize("tactic", ["simple", "tactician"])
@pytest.mark.parametrize("make", [team, heroes])
def test_the_shortcut_plays_the_same_battles(tactic, make, monkeypatch):
    base = make(3)
    sides = [base, replace(base, leader=1), replace(base, figures=base.figures[:3]), make(4)]
    matchups = [Matchup((side, make(5)), Settings(max_rounds=10), (tactic, tactic)) for side in sides]
    plainly = play(WarMarvel(), matchups, np.arange(20), 1, Listener())

    monkeypatch.setattr(state, "WORTH_CHECKING", 0)
    monkeypatch.setattr(game, "MOST_BATTLES", 30)  # so that variants come and go
    by_shortcut = play(WarMarvel(), matchups, np.arange(20), 1, Listener())

    assert np.array_equal(by_shortcut.actions, plainly.actions)
    assert np.array_equal(by_shortcut.health, plainly.health)


@pytest.mark.parametrize(("make", "teams"), [(team, 2), (team, 3), (heroes, 2)])
def test_the_tactician_chooses_the_same_among_only_the_battles_that_act(make, teams, monkeypatch):
    sides = [tuple(make(10 * seed + n) for n in range(teams)) for seed in range(6)]
    matchups = [Matchup(each, Settings(max_rounds=10), ("tactician",) * teams) for each in sides]
    plainly = play(WarMarvel(), matchups, np.arange(10), 1, Listener())

    monkeypatch.setattr(choose, "LEAST_SAVING", -np.inf)
    assert plain(play(WarMarvel(), matchups, np.arange(10), 1, Listener())) == plain(plainly)
