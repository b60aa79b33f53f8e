"""Exact odds equal icepool's."""

from fractions import Fraction
from functools import cache

import icepool
import numpy as np
import pytest

from simcore.dice import Pool
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.rules.odds import attack_odds, matchup_odds
from tests.simcore.warmarvel.random_teams import odd_team
from tests.simcore.warmarvel.referee import pools
from tests.simcore.warmarvel.referee.table import Table
from tests.simcore.warmarvel.tables import OTHER_READINGS, matchup

ATTACKS = [
    (Pool(3, 1), Pool(2), Pool(4), Pool(3)),
    (Pool(), Pool(), Pool(), Pool()),
    (Pool(0, 2), Pool(0, 2), Pool(0, 7), Pool(0, 2)),
    (Pool(-1, 3), Pool(1), Pool(2), Pool(-2, 1)),
    (Pool(1, -4), Pool(2, -7), Pool(2, -3), Pool(1, -3)),
    (Pool(1), Pool(7), Pool(5), Pool(1)),
    (Pool(30, 30), Pool(30, 30), Pool(30, 30), Pool()),
    (Pool(30), Pool(22, 30), Pool(30, 30), Pool(12, 1)),
]
TAKES_HEALTH = ("Brawl", "Blast", "Mental Blast", "Melee", "Reach", "KO", "Attack Area")


@cache
def die(dice, pips):
    return (dice @ icepool.d6 + pips).clip(min_outcome=0)


def by_icepool(rolled, settings):
    """The chance to hit, and the die of the health that a hit takes. With no damage pools, a hit takes it all."""
    hit, dodge, *harm = (die(max(pool.dice, settings.min_dice), pool.pips) for pool in rolled)
    chance = (hit >= dodge if settings.ties == "attacker" else hit > dodge).probability(True)
    return chance, harm[0] // harm[1].clip(min_outcome=1) if harm else icepool.Die([99])


def assert_equal(odds, chance, loss):
    expected = [Fraction(0)] * max(len(odds.lost), loss.max_outcome() + 1)
    for lost, share in zip(loss.outcomes(), loss.probabilities(), strict=True):
        expected[lost] += chance * share
    expected[0] += 1 - chance
    assert odds.hit == pytest.approx(float(chance), rel=0, abs=1e-12)
    padded = np.pad(odds.lost, (0, len(expected) - len(odds.lost)))
    assert padded == pytest.approx(list(map(float, expected)), rel=0, abs=1e-12)


@pytest.mark.parametrize("ties", ["attacker", "defender"])
@pytest.mark.parametrize("min_dice", [0, 1])
@pytest.mark.parametrize("attack", ATTACKS, ids=lambda attack: " ".join(map(str, attack)))
def test_an_attack_equals_icepool(attack, min_dice, ties):
    settings = Settings(min_dice=min_dice, ties=ties)
    assert_equal(attack_odds(*attack, settings), *by_icepool(attack, settings))


@pytest.mark.parametrize("seed", range(6))
def test_a_matchups_attacks_equal_icepool_on_the_referees_pools(seed):
    fight = matchup(odd_team(seed, 3), odd_team(seed + 10, 2), odd_team(seed + 20, 1), **OTHER_READINGS[seed])
    table = Table(fight)
    for piece in table.pieces:
        piece.health = table.number(piece, "health", piece.printed.health, least=1)
    given = {(each.figure, each.deed, each.target): each for each in matchup_odds(fight)}

    for piece in table.pieces:
        for deed in (deed for deed in piece.deeds if deed.kind in TAKES_HEALTH):
            for target in (other for other in table.pieces if not table.friends(piece, other)):
                rolled = [pools.hit(table, piece, deed), pools.dodge(table, target, deed)[0]]
                if deed.kind != "KO":
                    weakness = pools.weakness(table, target, deed)
                    rolled += [pools.damage(table, piece, deed, weakness), pools.resist(table, target, deed)]
                told = given.pop((piece.number, deed.number, target.number))
                assert [(pool.dice, pool.pips) for pool in told.pools] == rolled
                chance, loss = by_icepool(rolled, fight.settings)
                assert_equal(told.odds, chance, loss.clip(max_outcome=target.health))
    assert not given
