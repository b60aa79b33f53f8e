"""A block skips the rules for flight and holds until someone in it first needs them. No battle may depend on that."""

import pytest

from simcore.dice import Pool
from simcore.warmarvel.figures import Gait
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.settings import Board
from simcore.warmarvel.skills import Kind, Skill
from simcore.warmarvel.state import State
from tests.core.playing import plain, records_of
from tests.warmarvel.tables import figure, led, matchup

GUNSHIP = figure(Skill(Kind.BLAST, Pool(3)), gait=Gait.FLY)
WRESTLER = figure(Skill(Kind.GRAPPLE, Pool(6)), strength=Pool(5))


@pytest.mark.parametrize("tactic", WarMarvel().tactics)
def test_a_battle_is_the_same_with_no_rule_skipped(tactic, monkeypatch):
    fights = [matchup(led(GUNSHIP, GUNSHIP), led(WRESTLER, WRESTLER), tactic=tactic, board=Board(4, 4), max_rounds=10)]
    (usual,) = records_of(WarMarvel(), fights, 100)
    for shortcut in ("anyone_flew", "anyone_grappled"):
        monkeypatch.setattr(State, shortcut, property(lambda _: True, lambda *_: None), raising=False)
    assert plain(records_of(WarMarvel(), fights, 100)[0]) == plain(usual)
