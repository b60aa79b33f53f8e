"""A wide block reads a stat once where its variants agree. That must change no battle."""

from dataclasses import replace

import numpy as np
import pytest

from simcore.contract import Matchup
from simcore.events import Listener
from simcore.loop import play
from simcore.warmarvel import arena, state
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.settings import Settings
from tests.random_rosters import heroes, team


@pytest.mark.parametrize("tactic", ["simple", "tactician"])
@pytest.mark.parametrize("make", [team, heroes])
def test_the_shortcut_plays_the_same_battles(tactic, make, monkeypatch):
    base = make(3)
    sides = [base, replace(base, leader=1), replace(base, figures=base.figures[:3]), make(4)]
    matchups = [Matchup((side, make(5)), Settings(max_rounds=10), (tactic, tactic)) for side in sides]
    plainly = play(WarMarvel(), matchups, np.arange(20), 1, Listener())

    monkeypatch.setattr(state, "WORTH_CHECKING", 0)
    monkeypatch.setattr(arena, "MOST_BATTLES", 30)  # so that variants come and go
    by_shortcut = play(WarMarvel(), matchups, np.arange(20), 1, Listener())

    assert np.array_equal(by_shortcut.actions, plainly.actions)
    assert np.array_equal(by_shortcut.health, plainly.health)
