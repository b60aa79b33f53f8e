"""The rules for which the printed game and its rulings give the answer, with scripted dice."""

import json
import math
from itertools import combinations, pairwise

import pytest
from pytest import approx

from simcore.records import DRAW
from simcore.wargames.engine.state import Status
from tests.simcore.wargames.referee.table import off_segment, point
from tests.simcore.wargames.tables import BESIDE, NORTH, SOUTH, Table, at, duel, hit, range_of, rolls
from tests.simcore.wargames.test_rules import line, machine
from warbalance.games.wargames.adapter import ADAPTER
from warbalance.games.wargames.show.replay_frames import WarGamesFrames
from warbalance.inputs.settings import settings_in

FLAME = "Flame/Lightning"


def graveyard(**settings):
    """Blue can shoot Red's Zombie, where it stands and where r would raise it."""
    zombie = at("r Zombie", 21, 12, clicks=1, points=7)
    return duel("Necromancy", gap=7, blues={"range": 10}, more=[zombie], settings=settings)


def shoot_the_zombie(table):
    table.until_turn_of("b")
    table["b"].tokens = 0
    table.shoot("b", "r Zombie", hit())
    table.until_turn_of("r")


def raise_the_zombie(table):
    assert table.rite("r", "r Zombie", using="Necromancy")


@pytest.mark.parametrize(("settings", "blues"), [({}, [47, 47, 54]), ({"kills_score": "at_end"}, [47, 40, 47])])
def test_a_kill_scores_at_once_and_again_after_a_raising(settings, blues):
    table, scores = graveyard(**settings), []
    for step in (shoot_the_zombie, raise_the_zombie, shoot_the_zombie):
        step(table)
        scores.append(table.points)
    assert scores == [[40, points] for points in blues]


def test_when_kills_score_is_a_reading_that_matters_only_with_necromancy():
    setting = settings_in(ADAPTER.settings)["kills_score"]
    assert setting.alternatives("at_once") == ["at_end"]
    assert "takes back" in setting.in_words("at_end")
    assert ADAPTER.why_idle("kills_score", duel().matchup) == "nobody can raise the fallen"
    assert ADAPTER.why_idle("kills_score", duel(blue=["Necromancy"]).matchup) is None


@pytest.mark.parametrize(("others", "share"), [("bg", 17.5), ("bgy", 35 / 3)])
def test_with_no_enemy_to_credit_the_opponents_split_a_kill(others, share):
    rivals = [at(colour, 18 + 5 * n, 10 + BESIDE) for n, colour in enumerate(others)]
    table = Table(at("r", 18, 10, clicks=1, points=35), at("r9", 2, 8), *rivals)
    table.strike("r", "b", rolls(1, 1, 5))
    assert table.points == approx([20] + [20 + share] * len(others))


def test_an_enemy_that_harmed_a_figure_keeps_the_whole_kill():
    table = Table(at("r", 18, 10, clicks=3, points=35), at("r9", 2, 8), at("b", 5, 30), at("g", 18, 10 + BESIDE))
    table.until_turn_of("g")
    table.strike("g", "r", hit())
    table.until_turn_of("r")
    table.strike("r", "g", rolls(1, 1, 5))
    assert table.points == [20, 20, 55]


@pytest.mark.parametrize("tokens", [1, 2])
def test_a_raised_figure_keeps_its_tokens(tokens):
    table = graveyard()
    table.until_turn_of("b")
    table["r Zombie"].tokens = tokens
    table.shoot("b", "r Zombie", hit())
    table.until_turn_of("r")
    raise_the_zombie(table)
    assert table["r Zombie"].tokens[0] == tokens
    assert table.move("r Zombie", (12, 12)) == (tokens == 1)
    assert (table.status("r Zombie") == Status.ELIMINATED) == (tokens == 1)  # it was pushed


def test_tokens_clear_from_a_fallen_figure_that_sits_out_a_turn():
    table = graveyard()
    table.move("r Zombie", (20, 12))
    shoot_the_zombie(table)
    assert table["r Zombie"].tokens[0] == 1
    table.until_turn_of("r")
    raise_the_zombie(table)
    assert table["r Zombie"].tokens[0] == 0


def test_a_figure_that_falls_in_its_own_action_is_raised_with_that_token():
    table = duel("Necromancy", gap=9, more=[at("r Zombie", 18, 19 - BESIDE, clicks=1)])
    table.strike("r Zombie", "b", rolls(1, 1, 5))
    raise_the_zombie(table)
    assert table["r Zombie"].tokens[0] == 1
    assert not table.move("r Zombie", (12, 12))


@pytest.mark.parametrize("to", [(18, 5), (18, 10)], ids=["leaving", "only turning"])
@pytest.mark.parametrize("kind", [machine(), {"mounted": True}], ids=["multi-dial", "mounted"])
@pytest.mark.parametrize(("roll", "facing"), [(1, NORTH), (2, SOUTH)])
def test_no_turning_after_a_failed_break_away(kind, to, roll, facing):
    table = duel(**kind)
    assert table.move("r", to, {"break away": [roll]}, look=(18, 0))
    assert (table.facing("r"), table["r"].tokens[0]) == (facing, 1)


def walked(table):
    return list(pairwise(map(point, table.told("move")[-1]["path"])))


@pytest.mark.parametrize("colour", "rb")
@pytest.mark.parametrize("places", [[18.75], [17.25, 18.75]], ids=["past one", "between two"])
def test_only_the_line_between_centres_must_miss_bases(colour, places):
    table = duel(gap=20, more=[at(f"{colour}{n}", x, 14) for n, x in enumerate(places)])
    table.move("r", (18, 18))
    assert table.spot("r") == approx((18, 18))


def test_a_line_that_would_cross_a_base_bends_only_enough_to_miss_it():
    table = duel(gap=20, speed=9, more=[at("r2", 18, 14)])
    table.move("r", (18, 18))
    assert table.spot("r") == approx((18, 18))
    assert 0.7 < min(off_segment(18 + 14j, *leg) for leg in walked(table)) < 0.8


def test_no_passing_between_two_bases_that_touch():
    table = duel(gap=20, speed=10, more=[at("r2", 18 - BESIDE / 2, 14), at("b2", 18 + BESIDE / 2, 14)])
    table.move("r", (18, 18))
    assert table.spot("r") == approx((18, 18))
    assert min(off_segment(18 + 14j, *leg) for leg in walked(table)) > 1.3


@pytest.mark.parametrize("speed", [3, 4, 5])
def test_a_move_ends_where_the_whole_base_has_room(speed):
    table = duel(gap=20, speed=speed, more=[at("r2", 17.2, 14), at("r3", 18.8, 14)])
    table.move("r", (18, 25))
    assert table.spot("r")[1] > 12 and min(math.dist(table.spot("r"), table.spot(n)) for n in ("r2", "r3")) >= 1.4


def test_a_walker_takes_a_free_place_beside_an_enemy_whose_front_is_taken():
    table = duel(gap=6, more=[at("r2", 18, 16 - BESIDE)])
    table.move("r", (18, 16))
    assert math.dist(table.spot("r"), (18, 16)) == approx(BESIDE, abs=1e-4)


MEMBERS = "r0", "r1", "r2"


def contacts(table):
    return sum(math.dist(table.spot(one), table.spot(other)) <= 1.41 for one, other in combinations(MEMBERS, 2))


def in_the_way(*more, **settings):
    return Table(*(at(name, 16 + n * BESIDE, 10) for n, name in enumerate(MEMBERS)), at("b", 30, 30), *more, **settings)


@pytest.mark.parametrize("member", range(3))
@pytest.mark.parametrize("ahead", [BESIDE, 4, 8])
def test_one_base_in_the_way_does_not_stop_a_formation(member, ahead):
    table = in_the_way(at("r9", 16 + member * BESIDE, 10 + ahead))
    assert table.move("r0", (16, 30), partners=["r1", "r2"])
    assert min(table.spot(name)[1] for name in MEMBERS) > 15 and contacts(table) >= 2
    assert table.state.actions_left[0] == 2


def test_a_formation_files_through_a_gate():
    table = in_the_way(at("r9", 2, 8), terrain="blocking 15x1 at 7.5,12; blocking 19x1 at 26.5,12")
    assert table.move("r0", (16, 30), partners=["r1", "r2"])
    assert min(table.spot(name)[1] for name in MEMBERS) > 13 and contacts(table) >= 2


def test_a_formation_keeps_its_shape_on_open_ground_and_along_its_own_line():
    table = line()
    table.move("r0", (16 + BESIDE, 10), partners=["r1", "r2"])
    assert [table.spot(name) for name in MEMBERS] == [approx((16 + n * BESIDE, 10)) for n in (1, 2, 3)]


@pytest.mark.parametrize(
    ("terrain", "y"),
    [
        ("hindering 8x4 at 18,7.4", 14),  # the back of its base is in it
        ("shallow water 4 at 15.4,10", 14),
        ("hindering 8x4 at 18,7.2", 18),
        ("hindering 4x4 at 15.4,7.4", 18),  # off a corner, by 0.85
        ("hindering 8x4 at 18,15", 13.7),
        ("shallow water 4 at 18,15", 13.7),
        ("hindering 8x1 at 18,13", 18),  # too thin to hold a base
        ("hindering 4x4 at 20.4,15", 18),  # it brushes the side
        ("hindering 4x4 at 19.6,15", 18),  # its centre passes through, and not all of its base
        ("hindering 4x4 at 16.1,15; hindering 4x4 at 20.1,15", 13.7),  # along a seam
        ("hindering 8x1 at 18,13; shallow water 8x1 at 18,14", 13.2),
        ("hindering 8x8 at 18,14.5", 14),  # it starts partly in, so it is slowed and not stopped
    ],
)
def test_any_part_of_a_base_is_slowed_and_the_whole_of_one_is_stopped(terrain, y):
    table = duel(gap=20, settings={"terrain": terrain})
    table.move("r", (18, 25))
    assert table.spot("r") == approx((18, y), abs=0.01)


def test_one_member_partly_in_hindering_terrain_slows_a_formation():
    table = line(settings={"terrain": "hindering 2x2 at 14.5,10"})
    table.move("r2", (16 + 2 * BESIDE, 0), partners=["r1", "r0"])
    assert [table.spot(name)[1] for name in MEMBERS] == approx([6] * 3)


def test_flame_lightning_takes_several_targets_and_spreads_from_those_it_hits():
    crowd = [at("b1", 18, 16 + BESIDE), at("b2", 21, 16), at("b3", 21, 16 + BESIDE)]
    for guards, clicks in (((2, 2, 2, 2), [1, 1, 1, 1]), ((12, 2, 2), [0, 0, 1, 1])):
        table = range_of(FLAME, targets=2, damage=4, more=crowd)
        assert table.shoot("r", "b", rolls(4, 8, *guards), using=FLAME, also=["b2"])
        assert table.clicks("b", "b1", "b2", "b3") == clicks


def test_flame_lightning_attacks_nobody_twice():
    """Both targets touch each other, and b3."""
    table = range_of(FLAME, targets=2, more=[at("b2", 18 + BESIDE, 16), at("b3", 18 + BESIDE / 2, 17.216)])
    assert table.shoot("r", "b", hit(3), using=FLAME, also=["b2"])
    assert table.clicks("b", "b2", "b3") == [1, 1, 1]


@pytest.mark.parametrize(("ability", "targets"), [(FLAME, 1), ("Magic Blast", 2)])
def test_other_shots_take_one_target(ability, targets):
    assert not range_of(ability, targets=targets, more=[at("b2", 21, 16)]).shoot("r", "b", using=ability, also=["b2"])


def test_a_replay_names_every_target_and_a_split_kill():
    table = Table(at("r", 18, 10, FLAME, range=10, targets=2, clicks=1, points=35), at("b", 18, 16), at("g", 21, 16))
    table.shoot("r", "b", rolls(1, 1, 5, 5), using=FLAME, also=["g"])
    assert table.winner == DRAW
    events = ADAPTER.narrate(table.matchup, table.transcript.events[0]).data["events"]
    assert "r shoots at b and g with Flame/Lightning." in [event["text"] for event in events]
    assert json.dumps(events[-1]["points"]) == "[0, 37.5, 37.5]"


def test_a_replay_shows_the_tokens_of_a_raised_figure():
    table = graveyard()
    table.move("r Zombie", (20, 12))
    shoot_the_zombie(table)
    raise_the_zombie(table)
    frames, shown = WarGamesFrames(table.matchup), []
    for event in table.transcript.events[0]:
        getattr(frames, f"on_{event['kind']}", id)(event)
        if (event["kind"], event.get("cause")) in (("eliminated", None), ("placed", "Necromancy")):
            shown.append(frames.poses[event["figure"]].tokens)
    assert shown == [0, 1]
