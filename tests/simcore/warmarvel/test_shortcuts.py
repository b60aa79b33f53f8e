"""A block tables what it can, and skips flight and holds until someone needs them. No battle may depend on that."""

import pytest

from simcore.contract import Matchup
from simcore.dice import Pool
from simcore.warmarvel.engine import pool_cache
from simcore.warmarvel.engine.state import State
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.figures import Gait
from simcore.warmarvel.model.settings import Board, Settings
from simcore.warmarvel.skills import Kind, Skill
from simcore.warmarvel.tactics.tactician import attack_table, attack_value
from tests.simcore.playing import plain, records_of
from tests.simcore.warmarvel.random_teams import team
from tests.simcore.warmarvel.tables import figure, led, matchup

GUNSHIP = figure(Skill(Kind.BLAST, Pool(3)), gait=Gait.FLY)
WRESTLER = figure(Skill(Kind.GRAPPLE, Pool(6)), strength=Pool(5))


@pytest.mark.parametrize("tactic", WarMarvel().tactics)
def test_a_battle_is_the_same_with_no_rule_skipped(tactic, monkeypatch):
    fights = [matchup(led(GUNSHIP, GUNSHIP), led(WRESTLER, WRESTLER), tactic=tactic, board=Board(4, 4), max_rounds=10)]
    (usual,) = records_of(WarMarvel(), fights, 100)
    for shortcut in ("anyone_flew", "anyone_grappled"):
        monkeypatch.setattr(State, shortcut, property(lambda _: True, lambda *_: None), raising=False)
    assert plain(records_of(WarMarvel(), fights, 100)[0]) == plain(usual)


@pytest.mark.parametrize(
    ("teams", "settings"),
    [
        (2, Settings(max_rounds=15)),
        (3, Settings(max_rounds=8)),
        (2, Settings(max_rounds=15, measure="ruler", friendly_fire=True, leadership_lasts="while_standing")),
        (2, Settings(max_rounds=15, measure="orthogonal", fliers_land=False, board=Board(30, 20))),
    ],
    ids=["usual", "three teams", "a ruler and lapses", "a big board"],
)
def test_a_battle_is_the_same_with_nothing_tabled(teams, settings, monkeypatch):
    fights = [
        Matchup(tuple(team(10 * seed + n, 3 + (seed + n) % 3) for n in range(teams)), settings, ("tactician",) * teams)
        for seed in range(12)
    ]
    tabled = records_of(WarMarvel(), fights, 20)
    monkeypatch.setattr(pool_cache, "LARGEST_TABLE", 0)
    for module, limit in ((attack_table, "MOST_PACKED_ROWS"), (attack_value, "MOST_CONDITIONS")):
        monkeypatch.setattr(module, limit, 0)
        assert list(map(plain, records_of(WarMarvel(), fights, 20))) == list(map(plain, tabled))
