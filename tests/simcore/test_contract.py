"""What every game promises, under every one of its tactics. A new game joins with a line in `GAMES`."""

import gc
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import permutations

import numpy as np
import pytest

from simcore.contract import Matchup
from simcore.events import Listener
from simcore.loop import play
from tests.simcore.playing import Sampler, assert_mean, assert_share, plain, records_of
from tests.simcore.wargames.random_armies import army_of, random_roster
from tests.simcore.warmarvel.tables import ALLIES, HEROES
from tests.simcore.warmarvel.tables import SAMPLER as WARMARVEL
from tests.toy_game import pebbles
from warbalance.games.wargames.adapter import ADAPTER
from warbalance.workers.runner import BattleRunner

ROSTERS = {}  # of the armies made so far


def army(seed, size):
    made = army_of(roster := random_roster(seed, 40 * size))
    ROSTERS[made] = roster
    return made


def army_rewritten(original):
    roster = ROSTERS[original]
    figures = [figure | {"name": figure["name"][::-1]} for figure in roster["figures"][::-1]]
    return army_of({"name": "Aliases", "figures": figures})


def throwers(seed, size):
    stats = np.random.default_rng(seed).integers(1, 5, (size, 2)).tolist()
    return pebbles.Team.of("Throwers", [(f"Thrower {number}", *each) for number, each in enumerate(stats)])


def throwers_rewritten(original):
    return pebbles.Team.of("Aliases", [(each.name[::-1], each.aim, each.health) for each in original.figures[::-1]])


SKIRMISH = ADAPTER.read_settings({"table": "24x24", "max_rounds": 6, "dice": "unlimited"})
WARGAMES = Sampler("wargames", ADAPTER.game, SKIRMISH, army, army_rewritten, most_teams=2, decisive=0)
PEBBLES = Sampler("pebbles", pebbles.Pebbles(), pebbles.Settings(), throwers, throwers_rewritten, most_teams=2)
GAMES = [WARMARVEL, HEROES, ALLIES, WARGAMES, PEBBLES]
BATTLES = 60


def cases(*team_counts, games=GAMES):
    return pytest.mark.parametrize(
        ("sampler", "tactic", "teams"),
        [
            pytest.param(sampler, tactic, teams, id=f"{sampler.name}-{tactic}-{teams} teams")
            for sampler in games
            for tactic in sampler.game.tactics
            for teams in team_counts
            if teams <= sampler.most_teams
        ],
    )


def fight(sampler, tactic, teams, seed=0, sizes=(3, 4, 2)):
    rosters = tuple(sampler.team(10 * seed + number, sizes[number]) for number in range(teams))
    return Matchup(rosters, sampler.settings, (tactic,) * teams)


@cache
def usual(sampler, tactic, teams):
    """The battles that every other way of playing them must repeat."""
    return records_of(sampler.game, [fight(sampler, tactic, teams)], BATTLES)[0]


@cases(2, 3)
def test_a_battle_is_the_same_alone_and_when_listened_to(sampler, tactic, teams):
    for numbers in ([17], [40, 3, 17]):
        records, _ = BattleRunner(sampler.game, 1).transcripts(fight(sampler, tactic, teams), numbers)
        assert plain(records) == plain(usual(sampler, tactic, teams).map(lambda values, at=numbers: values[..., at]))


@cases(2, 3)
def test_a_battle_is_the_same_in_a_block_that_is_refilled(sampler, tactic, teams):
    class Narrow:
        def arena(self, matchups):
            arena = sampler.game.arena(matchups)
            arena.width = BATTLES // 2
            return arena

    records = play(Narrow(), [fight(sampler, tactic, teams)], np.arange(BATTLES), 1, Listener())
    assert plain(records.map(lambda values: values[..., 0, :])) == plain(usual(sampler, tactic, teams))


@cases(2, 3)
def test_a_battle_is_the_same_packed_with_others(sampler, tactic, teams):
    others = [
        fight(sampler, each, teams, seed, (5, seed, 3))
        for seed in (1, 4)
        for each in (tactic, sampler.game.tactics[-1])
    ]
    packed = [*others[:2], fight(sampler, tactic, teams), *others[2:]]
    records = play(sampler.game, packed, np.arange(BATTLES), 1, Listener())
    assert plain(records.map(lambda values: values[..., 2, :])) == plain(usual(sampler, tactic, teams))


def test_alliances_and_lone_teams_can_be_played_in_one_run():
    together = records_of(HEROES.game, [fight(HEROES, "simple", 2), fight(ALLIES, "simple", 2)], BATTLES)
    assert list(map(plain, together)) == [plain(usual(each, "simple", 2)) for each in (HEROES, ALLIES)]


@cases(2, games=[WARMARVEL, ALLIES, WARGAMES, PEBBLES])
def test_a_team_made_to_go_first_does_so_alone_or_packed(sampler, tactic, teams):
    matchup, expected = fight(sampler, tactic, teams), usual(sampler, tactic, teams)
    *forced, free = records_of(sampler.game, [replace(matchup, first=team) for team in (*range(teams), None)], BATTLES)
    assert plain(free) == plain(expected)
    for team, records in enumerate(forced):
        assert not records.place[team].any()
    assert plain(records_of(sampler.game, [replace(matchup, first=1)], BATTLES)[0]) == plain(forced[1])


@cases(2, games=[WARMARVEL, WARGAMES, PEBBLES])
def test_a_battle_is_the_same_on_two_workers(sampler, tactic, teams):
    matchups = [fight(sampler, tactic, teams)]
    assert len(list(BattleRunner(sampler.game, 1, workers=2).batches(matchups, BATTLES))) > 1
    assert plain(records_of(sampler.game, matchups, BATTLES, workers=2)[0]) == plain(usual(sampler, tactic, teams))


@cases(2, 3)
def test_names_and_row_order_change_nothing(sampler, tactic, teams):
    matchup = fight(sampler, tactic, teams)
    rewritten = replace(matchup, teams=tuple(map(sampler.rewritten, matchup.teams)))
    assert rewritten != matchup
    assert plain(records_of(sampler.game, [rewritten], BATTLES)[0]) == plain(usual(sampler, tactic, teams))


@cases(2, 3)
def test_roster_order_changes_nothing(sampler, tactic, teams):
    matchup, expected = fight(sampler, tactic, teams), usual(sampler, tactic, teams)
    orders = [list(order) for order in permutations(range(teams))]
    reordered = [replace(matchup, teams=tuple(matchup.teams[each] for each in order)) for order in orders]
    for order, records in zip(orders, records_of(sampler.game, reordered, BATTLES), strict=True):
        assert records.actions.tolist() == expected.actions.tolist()
        assert records.health.tolist() == expected.health[order].tolist()
        assert records.scores.tolist() == expected.scores[order].tolist()


@cases(2, 3, 4)
def test_a_mirror_match_is_even(sampler, tactic, teams):
    mirror = Matchup((sampler.team(3, 2),) * teams, sampler.settings, (tactic,) * teams)
    (records,) = records_of(sampler.game, [mirror], 5000 if sampler is WARMARVEL else 1500)
    assert np.mean(records.winner >= 0) > sampler.decisive and records.health.std() > 0
    for scores, places in zip(records.scores, records.place, strict=True):
        assert_mean(scores, 1 / teams)
        assert_share(places == 0, 1 / teams)
    assert_mean(records.health[0].astype(int) - records.health[1], 0)


@cases(2, games=[WARMARVEL, WARGAMES, PEBBLES])
def test_seeds_and_streams_share_nothing(sampler, tactic, teams):
    matchup, battles = fight(sampler, tactic, teams), 2000
    first, other_stream = records_of(sampler.game, [matchup, replace(matchup, stream=1)], battles)
    (other_seed,) = records_of(sampler.game, [matchup], battles, seed=2)
    for other in (other_seed, other_stream):
        for lag in (-1, 0, 1):  # seed 2 must not be seed 1 a battle later
            assert abs(np.corrcoef(first.actions, np.roll(other.actions, lag))[0, 1]) < 4 / np.sqrt(battles)


@cases(2, 3)
def test_the_events_of_every_game_agree_with_the_records(sampler, tactic, teams):
    matchup = fight(sampler, tactic, teams)
    figures = [(number, place) for number, team in enumerate(matchup.teams) for place in range(len(team.figures))]
    deeds = [sampler.game.deeds(matchup.teams[number], place) for number, place in figures]
    records, transcripts = BattleRunner(sampler.game, 1).transcripts(matchup, range(10))
    for events, left in zip(transcripts, records.figures.T, strict=True):
        finals = [event for event in events if event["kind"] == "final"]
        assert sorted(final["figure"] for final in finals) == list(range(len(figures)))
        standing = Counter(figures[final["figure"]][0] for final in finals if final["standing"])
        assert [standing[number] for number in range(teams)] == left.tolist()
        assert all(0 <= use["deed"] < len(deeds[use["figure"]]) for use in events if use["kind"] == "use")
    assert records.scores.sum(axis=0) == pytest.approx(1)


@cases(2, 3)
def test_no_array_waits_for_the_garbage_collector(sampler, tactic, teams):
    """A cycle would keep a step's arrays long after it, by the hundred megabytes in a wide block."""
    matchups = [fight(sampler, tactic, teams), fight(sampler, tactic, teams, seed=1)]
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        play(sampler.game, matchups, np.arange(5), 1, Listener())
        gc.collect()
        left = {type(each).__name__ for each in gc.garbage if type(each).__module__.startswith("simcore")}
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert not left
