"""Duels under `simple` agree with the exact Markov chain."""

import pytest

from simcore.dice import Pool
from simcore.records import TIMEOUT
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.figures import Leadership, LeadershipSkill, Modifier, Weakness
from simcore.warmarvel.model.settings import Board
from simcore.warmarvel.skills import Ability, Kind, Skill
from tests.simcore.playing import assert_mean, assert_share, records_of
from tests.simcore.warmarvel import markov, random_teams
from tests.simcore.warmarvel.tables import OTHER_READINGS, figure, led, matchup

BATTLES = 20_000
SPECIAL = Leadership(
    LeadershipSkill.SPECIAL,
    (
        Modifier("team", Ability.STRENGTH, Pool(1)),
        Modifier("team", "health", Pool(0, 1)),
        Modifier("enemies", Ability.DEXTERITY, Pool(0, -2)),
        Modifier("enemies", Kind.BLAST, Pool(-1)),
        Modifier("enemies", "movement", Pool(0, -1)),
    ),
)
BRAWLER = figure(strength=Pool(4, 1), weaknesses=(Weakness("fire", Pool(1)),))
BLASTER = figure(Skill(Kind.BLAST, Pool(3), tag="fire"), dexterity=Pool(2, 2))
CAPTAIN = figure(Skill(Kind.REACH), leadership=SPECIAL)
SPY = figure(Skill(Kind.TELEPORT_ATTACK, Pool(3)), leadership=Leadership(LeadershipSkill.SUBTERFUGE))
SEER = figure(
    Skill(Kind.MENTAL_BLAST, Pool(2, 2), range=3),
    Skill(Kind.TRACKING, Pool(4)),
    Skill(Kind.CONFUSE, Pool(3, 1)),
    leadership=Leadership(LeadershipSkill.INITIATIVE),
)
SANDMAN = figure(Skill(Kind.KO, Pool(1, 2), vs=Ability.WILLPOWER, range=1))
WEAKLING = figure(dexterity=Pool(1, 1), strength=Pool(1, 2), armor=Pool(1), health=1)
WRETCH = figure(dexterity=Pool(1), strength=Pool(1), armor=Pool(0, 2), health=2)
PAIRS = [(BRAWLER, BLASTER), (CAPTAIN, BLASTER), (SPY, SEER), (SPY, BRAWLER), (SANDMAN, SEER), (WEAKLING, WRETCH)]


def assert_agree(duels):
    for duel, records in zip(duels, records_of(WarMarvel(), duels, BATTLES), strict=True):
        exact = markov.solve(duel)
        assert sum(exact.wins) + exact.timeouts == pytest.approx(1)
        assert_share(records.winner == 0, exact.wins[0])
        assert_share(records.winner == TIMEOUT, exact.timeouts)
        assert_mean(records.actions, exact.mean_actions)


@pytest.mark.parametrize("reading", [{}, *OTHER_READINGS], ids=str)
def test_duels_agree_under_every_reading(reading):
    assert_agree([matchup(led(one), led(other), **reading) for one, other in PAIRS])


def test_random_duels_agree():
    teams = [random_teams.team(seed, size=1) for seed in range(40)]
    assert_agree([matchup(*pair, board=Board(15, 6)) for pair in zip(teams[::2], teams[1::2], strict=True)])


def test_the_chain_matches_a_duel_solved_by_hand():
    # Each hits when one die equals or beats another, 21 times in 36, and any hit fells.
    gunner = figure(Skill(Kind.BLAST, Pool(0, 9), range=11), dexterity=Pool(1), armor=Pool(0, 1), health=2)
    exact = markov.solve(matchup(led(gunner), led(gunner)), first=0)
    hit = 21 / 36
    assert exact.wins[0] == pytest.approx(1 / (2 - hit))
    assert exact.mean_actions == pytest.approx(1 / hit)
