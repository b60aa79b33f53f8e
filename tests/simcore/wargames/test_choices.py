"""Tactics take up what the rules allow, and ask for nothing that they forbid."""

import numpy as np
import pytest

from simcore.events import Listener
from simcore.wargames.engine.state import NONE
from simcore.wargames.game import WarGames
from simcore.wargames.model.abilities import FLAME_LIGHTNING, MAGIC_HEALING, NECROMANCY
from simcore.wargames.orders import Kind
from simcore.wargames.tactics import prepared
from tests.simcore.scripting import script
from tests.simcore.wargames.tables import BESIDE, EAST, Table, at, duel, range_of
from tests.simcore.wargames.test_rules import machine

SHOOTING = ["simple", "tactician", {"do": "shoot"}, {"do": "attack"}, {"do": "engage"}]


def chosen(table, tactic):
    """A tactic's first order, after the opening. A rule stands for a script that otherwise ends the turn."""
    if isinstance(tactic, dict):
        tactic = script(WarGames(), tactic, {"do": "end turn"})
    table.state.round[0] = 8
    return prepared(tactic, table.state.tables, [table.matchup])(table.state)


def aimed_at(table, orders):
    rows = [orders.target[0], *orders.more_targets[:, 0]] if orders.kind[0] == Kind.RANGED else []
    return {name for name in table.names if table.row(name) in rows}


@pytest.mark.parametrize("tactic", SHOOTING, ids=str)
def test_a_target_in_melee_with_a_third_army_is_shot_at(tactic):
    table = Table(at("r", 18, 10, range=10), at("b", 18, 17), at("g", 18 + BESIDE, 17))
    assert aimed_at(table, chosen(table, tactic)) in ({"b"}, {"g"})


@pytest.mark.parametrize("tactic", SHOOTING, ids=str)
def test_a_target_in_melee_with_a_friend_is_not(tactic):
    table = Table(at("r", 18, 10, range=10), at("r2", 18 - BESIDE, 17), at("b", 18, 17), at("g", 30, 30))
    table["r2"].tokens = 2
    assert not aimed_at(table, chosen(table, tactic))


@pytest.mark.parametrize("tactic", SHOOTING, ids=str)
def test_the_one_clear_line_of_fire_is_found(tactic):
    hidden = [at(f"b{n}", 18, 14 + 1.5 * n, points=40) for n in range(4)]
    table = Table(at("r", 18, 10, range=12), at("r2", 18, 12), *hidden, at("b", 24, 19, points=40, clicks=12))
    table["r2"].tokens = 2
    assert aimed_at(table, chosen(table, tactic)) == {"b"}


@pytest.mark.parametrize("tactic", SHOOTING, ids=str)
@pytest.mark.parametrize(("facing", "targets"), [(0, {"b"}), (180, set())])
def test_only_the_section_that_a_shot_would_meet_can_hide_a_multi_dial_figure(tactic, facing, targets):
    unseen = {"dial": ["6, 9, 16 Limited Invisibility, 3"] * 3}
    table = range_of(blues={"sections": [unseen, machine()["sections"][0]], "facing": facing})
    table["r9"].tokens = 2
    assert aimed_at(table, chosen(table, tactic)) == targets


def test_a_script_may_use_flame_lightning_with_a_damage_of_nothing():
    table = range_of("Flame/Lightning", damage=0)
    assert aimed_at(table, chosen(table, {"do": "shoot", "using": "Flame/Lightning"})) == {"b"}


@pytest.mark.parametrize("tactic", ["tactician", {"do": "shoot", "using": ["Flame/Lightning", "spread"]}], ids=str)
def test_flame_lightning_is_aimed_at_two_crowds(tactic):
    crowds = [at("b1", 18, 16 + BESIDE), at("b2", 22, 17), at("b3", 22.702, 18.216)]
    table = range_of("Flame/Lightning", targets=2, more=crowds)
    orders = chosen(table, tactic)
    assert orders.using[0] == FLAME_LIGHTNING.number and aimed_at(table, orders) == {"b", "b2"}


@pytest.mark.parametrize("tactic", ["tactician", {"do": "shoot", "using": "spread"}], ids=str)
def test_a_nimble_shooter_spreads_its_fire_within_one_arc(tactic):
    table = range_of("Nimble", targets=2, damage=1, facing=EAST, more=[at("b2", 18, 3)])
    assert len(aimed_at(table, chosen(table, tactic))) == 1


@pytest.mark.parametrize("tactic", ["tactician", {"do": "raise"}], ids=str)
def test_necromancy_is_tried_only_with_room(tactic):
    ring = [at(f"r{n}", 18 + BESIDE * np.cos(n * np.pi / 3), 10 + BESIDE * np.sin(n * np.pi / 3)) for n in range(6)]
    for friends, raises in ((ring, False), (ring[:4], True)):
        table = duel("Necromancy", gap=20, more=[at("r Zombie", 5, 20), *friends])
        table.hurt("r Zombie", 8)
        assert (chosen(table, tactic).using[0] == NECROMANCY.number) == raises


def test_a_script_lets_a_demoralized_necromancer_raise_as_the_rules_do():
    table = duel(gap=20, dial=["8, 9 Necromancy, 15, 2 Demoralized"], more=[at("r Zombie", 5, 20)])
    table.hurt("r Zombie", 8)
    assert chosen(table, {"do": "raise"}).using[0] == NECROMANCY.number
    assert table.rite("r", "r Zombie", using="Necromancy")


@pytest.mark.parametrize("tactic", ["tactician", {"do": "heal"}], ids=str)
@pytest.mark.parametrize(("patient", "healed"), [([], True), (["Magic Immunity"], False), (["Invulnerability"], False)])
def test_magic_healing_is_offered_to_those_it_can_heal(tactic, patient, healed):
    table = range_of("Magic Healing", gap=22, more=[at("r2", 18, 15, *patient)])
    table.hurt("r2", 4)
    table["r2"].tokens = 2
    assert (chosen(table, tactic).using[0] == MAGIC_HEALING.number) == healed


@pytest.mark.parametrize("tactic", ["tactician", {"do": "approach", "using": "formation"}], ids=str)
def test_a_formation_sets_out_with_a_base_in_its_way(tactic):
    members = [at(f"r{n}", 16 + n * BESIDE, 5) for n in range(3)]
    table = Table(*members, at("r9", 16 + BESIDE, 5 + BESIDE, faction="Other"), at("b", 17.4, 21))
    table["r9"].tokens = 2
    orders = chosen(table, tactic)
    assert orders.partners[1, 0] != NONE
    WarGames().arena([table.matchup]).apply(table.state, None, orders, Listener())
    assert min(table.spot(f"r{n}")[1] for n in range(3)) > 8
