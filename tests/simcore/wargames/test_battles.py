"""Whole battles: what must not change them, and how well the tactics play."""

from dataclasses import replace

import numpy as np
import pytest

from simcore.block import BattleIds
from simcore.contract import Matchup, RulesError
from simcore.events import Listener, Transcript
from simcore.loop import play
from simcore.wargames import game
from simcore.wargames.tactics import distances
from tests.simcore.playing import assert_mean, plain
from tests.simcore.wargames.random_armies import army_of, random_army, random_roster
from tests.simcore.wargames.tables import contacts_by_measuring
from warbalance.games.wargames.adapter import ADAPTER

BOTH = ("tactician", "tactician")


def matchup(*armies, tactics=None, stream=0, **settings):
    return Matchup(armies, ADAPTER.read_settings(settings), tactics or ("tactician",) * len(armies), stream=stream)


def played(matchups, battles, listener=None):
    numbers = np.arange(battles) if isinstance(battles, int) else np.array(battles)
    return play(ADAPTER.game, matchups, numbers, 1, listener or Listener())


@pytest.mark.parametrize("terrain", [0, 5])
def test_a_battle_is_the_same_alone_and_packed_with_others_in_a_small_block(monkeypatch, terrain):
    def of(seed, points):
        armies = random_army(seed, points, often=0.7), random_army(seed + 1, 200, often=0.7)
        return matchup(*armies, stream=seed, terrain=terrain, max_rounds=14, table="30x24")

    matchups, together, alone = (
        [of(1, 300), of(3, 150), replace(of(5, 200), tactics=("simple", "tactician"))],
        Transcript(),
        Transcript(),
    )
    monkeypatch.setattr(game, "BLOCK_CELLS", 400)
    packed = played(matchups, 8, together)
    single = played(matchups[1:2], [6], alone)
    assert together.events[8 + 6] == alone.events[0]
    assert plain(packed.map(lambda values: values[..., 1, 6])) == plain(single.map(lambda values: values[..., 0, 0]))
    assert plain(packed.map(lambda values: values[..., 2:, :])) == plain(played(matchups[2:], 8))


def test_the_contacts_that_the_state_keeps_are_those_on_the_table(monkeypatch):
    apply, seen = game.Arena.apply, []

    def apply_and_measure(arena, state, *rest):
        apply(arena, state, *rest)
        assert np.array_equal(state.contacts, contacts_by_measuring(state))
        seen.append(state.contacts.max())

    monkeypatch.setattr(game.Arena, "apply", apply_and_measure)
    armies = [random_army(seed, often=0.8) for seed in range(24)]
    played([matchup(*armies[n : n + 3], max_rounds=20, table="24x24") for n in range(0, 24, 3)], 12)
    assert max(seen) >= 3


@pytest.mark.parametrize("table", ["36x36", "100x60"])
def test_distances_to_the_enemy_agree_with_a_tape_measure(table):
    rng, fight = np.random.default_rng(1), matchup(*map(random_army, (1, 2, 3)), table=table)
    numbers, size = np.arange(200), fight.settings.table
    state = ADAPTER.game.arena([fight]).start_battles(
        BattleIds(numbers, 0 * numbers, numbers.astype(np.uint64)), Listener()
    )
    state.x[:], state.y[:] = (rng.uniform(0, side, state.x.shape) for side in (size.width, size.depth))
    kind, bodies = rng.random(state.x.shape) < 0.7, state.section == 0
    gaps = np.hypot(state.x - state.x[:, None], state.y - state.y[:, None])
    tape = np.where(kind & bodies & (state.owner != state.owner[:, None]), gaps, np.inf).min(axis=1)[bodies]

    assert np.allclose(distances.measured(state, kind)[0][bodies], tape)
    assert (abs(distances.by_eye(state, kind)[0][bodies] - tape) <= 2 + tape / 10).all()


def test_games_that_are_over_as_they_are_dealt_are_all_recorded(monkeypatch):
    cowards = army_of({"name": "Cowards", "figures": [{"name": "C", "points": 9, "dial": ["8, 8, 15, 1 Demoralized"]}]})
    monkeypatch.setattr(game, "BLOCK_CELLS", 100)
    assert played([matchup(cowards, random_army(1))], 13).winner.tolist() == [[1] * 13]


def test_names_and_the_order_of_writing_change_no_battle():
    rosters = random_roster(7), random_roster(8)
    renamed = [
        {
            "name": f"Other {n}",
            "figures": [figure | {"name": figure["name"][::-1]} for figure in roster["figures"][::-1]],
        }
        for n, roster in enumerate(rosters)
    ]
    pairs = map(army_of, rosters), map(army_of, renamed[::-1])
    records = played([matchup(*pair, max_rounds=25, dice="unlimited") for pair in pairs], 50)
    assert (records.actions[0] == records.actions[1]).all() and (records.health[:, 0] == records.health[::-1, 1]).all()
    assert (records.scores[:, 0] == records.scores[::-1, 1]).all() and len(np.unique(records.actions)) > 5


@pytest.mark.parametrize("players", [2, 3, 4])
def test_mirrors_are_even(players):
    records = played([matchup(*[random_army(2, 100, exotic=False)] * players, dice="unlimited", max_rounds=20)], 1500)
    for team in range(players):
        assert_mean(records.scores[team], 1 / players)
        assert_mean(records.place[team], (players - 1) / 2)


def test_a_team_can_be_made_to_go_first():
    three = matchup(*map(random_army, range(3)), max_rounds=1)
    places = played([replace(three, first=team) for team in range(3)], 20).place
    assert all((places[team, team] == 0).all() and set(places[team - 1, team]) == {1, 2} for team in range(3))


def test_the_tactician_beats_simple_and_finishes_its_games():
    armies = [random_army(seed) for seed in range(200, 230)]
    records = played(
        [matchup(army, army, tactics=("tactician", "simple"), stream=n) for n, army in enumerate(armies)], 20
    )
    assert records.scores[0].mean() > 0.7
    assert records.counts["round_limit"].mean() < 0.1
    assert records.counts["captures"].sum() > records.counts["brainwashings"].sum() > 0


def test_an_army_starts_centred_in_touching_rows_by_faction():
    figures = [{"name": f, "points": 5, "faction": f, "dial": ["8, 9, 15, 2"], "count": 6} for f in "ABC"]
    army, transcript = army_of({"name": "Horde", "figures": figures}), Transcript()
    played([matchup(army, random_army(1), max_rounds=1)], 6, transcript)
    lines = set()
    for events in transcript.events.values():
        starts = [event for event in events if event["kind"] == "placed" and event["figure"] < 18]
        front = sorted(
            (event["at"][0], event["figure"] // 6) for event in starts if abs(abs(event["at"][1] - 18) - 15) < 0.02
        )
        across, factions = np.array(front).T
        assert len(front) == 15 and np.allclose(np.diff(across), 1.404, atol=1e-3) and abs(across.mean() - 18) < 1e-3
        assert np.count_nonzero(np.diff(factions)) == 2
        assert all((18 - event["at"][1]) * event["facing"][1] > 14 for event in starts)
        lines.add(tuple(factions))
    assert len(lines) > 1


def test_random_terrain_keeps_its_distances():
    transcript = Transcript()
    played([matchup(random_army(1), random_army(2), terrain=12, max_rounds=1)], 20, transcript)
    for events in transcript.events.values():
        centres, sizes = (
            np.array([event[key] for event in events if event["kind"] == "terrain"]) for key in ("at", "size")
        )
        apart = (abs(centres[:, None] - centres) - (sizes[:, None] + sizes) / 2).max(axis=-1)
        assert len(centres) == 12 and (apart[~np.eye(12, dtype=bool)] > 1.999).all()
        assert (abs(centres - 18) + sizes / 2 < 15).all()


def test_a_wall_across_the_table_ends_at_the_round_limit():
    plain_armies = [random_army(seed, abilities=[]) for seed in (1, 2)]
    records = played([matchup(*plain_armies, terrain="blocking 40x2 at 18,18", max_rounds=10)], 5)
    assert records.counts["round_limit"].all() and (records.rounds == 10).all()


@pytest.mark.parametrize(
    ("players", "settings", "words"),
    [
        (5, {}, "2 to 4"),
        (2, {"build": 100}, "over the build total"),
        (2, {"table": "12x36"}, "no room for starting areas"),
        (2, {"table": "20x36", "base": 4}, "starting area holds"),
        (2, {"terrain": "blocking 4 at 18,4"}, "reaches a starting area"),
        (2, {"terrain": 30, "table": "24x24"}, "do not fit"),
    ],
)
def test_what_cannot_be_played_is_refused(players, settings, words):
    with pytest.raises(RulesError, match=words):
        ADAPTER.game.check(matchup(*[random_army(1)] * players, **settings))
