"""Exact odds, against a plain enumeration and against the engine's own dice."""

from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from pytest import approx

import warbalance
from simcore.events import Listener
from simcore.random_keys import battle_keys
from simcore.wargames.engine.state import fair_dice
from simcore.wargames.model.totals import hit_chances
from simcore.wargames.orders import Kind, Orders
from simcore.wargames.rules import actions
from tests.simcore.playing import assert_mean
from tests.simcore.wargames.tables import range_of
from warbalance.games.wargames.adapter import ADAPTER
from warbalance.games.wargames.parse import notation

D6, D12 = range(1, 7), range(1, 13)


def enumerated(dice, attack, defense):
    if dice == "unlimited":
        totals = [a + b for a, b in product(D6, D6)]
        return [
            "fumble" if t == 2 else "critical" if t == 12 else "hit" if attack + t >= defense else "miss"
            for t in totals
        ]
    return [
        "fumble" if twelve == 1 else "critical" if twelve == 12
        else "hit" if guard == 1 or attack + six + twelve > defense + guard else "miss"
        for six, twelve, guard in product(D6, D12, D12)
    ]  # fmt: skip


@pytest.mark.parametrize(("dice", "rolls"), [("wargames", 864), ("unlimited", 36)])
def test_odds_equal_an_enumeration_at_every_gap(dice, rolls):
    settings = ADAPTER.read_settings({"dice": dice})
    for gap, damage in product(range(-25, 26), (0, 2)):
        ways = Counter(enumerated(dice, 25, 25 + gap))
        lost = Counter({0: ways["miss"] + ways["fumble"]}) + Counter(
            {damage: ways["hit"], damage + 1: ways["critical"]}
        )
        data = ADAPTER.attack_odds({"attack": 25, "defense": 25 + gap, "damage": damage}, settings).data
        assert ways.total() == rolls
        assert data["hit"] == approx((ways["hit"] + ways["critical"]) / rolls, abs=1e-12) == hit_chances(dice)[gap]
        assert data["critical_miss"] == approx(ways["fumble"] / rolls, abs=1e-12)
        assert data["damage"] == approx({str(n): lost[n] / rolls for n in range(damage + 2)}, abs=1e-12)


@pytest.mark.parametrize(
    ("dice", "gap", "chance"),
    [("wargames", 6, "287/864"), ("wargames", 7, "248/864"), ("unlimited", 6, "26/36"), ("unlimited", 7, "21/36")],
)
def test_known_chances(dice, gap, chance):
    result = warbalance.odds(game="wargames", attack=9, defense=9 + gap, damage=2, settings={"dice": dice})
    assert result.described.data["hit"] == approx(float(Fraction(chance)))


@pytest.mark.parametrize("dice", ["wargames", "unlimited"])
@pytest.mark.parametrize(
    ("red", "blue"), [([], []), (["Magic Blast"], ["Toughness", "Dodge"]), (["Weapon Master"], ["Invulnerability"])]
)
def test_a_figures_best_attack_does_in_play_what_its_odds_say(dice, red, blue):
    table = range_of(*red, blue=blue, gap=1.404 if "Weapon Master" in red else 6, settings={"dice": dice})
    best = ADAPTER.roster_odds(table.matchup).rows[0]
    battles = 20_000
    state = table.state.only(np.zeros(battles, np.intp))
    state.dice = fair_dice
    state.turn_key, state.listener = battle_keys(1, 0, np.arange(battles)), Listener()
    orders = Orders(battles)
    orders.kind[:] = Kind.CLOSE if "Weapon Master" in red else Kind.RANGED
    orders.actor[:], orders.target[:] = table.row("r"), table.row("b")
    orders.using[:] = notation.ability(best["attack"]).number if red else 0
    actions.apply(state, orders)
    assert (best["figure"], best["target"]) == ("r", "b")
    assert_mean(state.click[table.row("b")], best["mean_damage"])
