"""Each rule, with scripted dice."""

import pytest
from pytest import approx

from simcore.records import DRAW
from simcore.wargames.engine.state import Status
from simcore.wargames.orders import Kind
from tests.simcore.wargames.tables import BESIDE, EAST, NORTH, SOUTH, WEST, Table, at, duel, hit, miss, range_of, rolls

UNLIMITED = {"dice": "unlimited"}


@pytest.mark.parametrize(
    ("dice", "defense", "clicks"),
    [
        (rolls(4, 8, 5), 15, [0, 2]),  # 21 against 20
        (rolls(4, 7, 5), 15, [0, 0]),  # a tie misses
        (rolls(1, 12, 12), 40, [0, 3]),  # critical hit
        (rolls(6, 1, 2), 0, [1, 0]),  # critical miss
        (rolls(1, 2, 1), 40, [0, 2]),  # no defence
        (rolls(6, 1, 1), 0, [1, 0]),  # a critical miss beats no defence
    ],
)
def test_the_war_games_dice(dice, defense, clicks):
    table = duel(blues={"defense": defense})
    table.strike("r", "b", dice)
    assert table.clicks("r", "b") == clicks


@pytest.mark.parametrize(
    ("dice", "defense", "clicks"),
    [(rolls(3, 3), 15, [0, 2]), (rolls(3, 2), 15, [0, 0]), (rolls(6, 6), 40, [0, 3]), (rolls(1, 1), 0, [1, 0])],
)
def test_the_printed_dice(dice, defense, clicks):
    table = duel(blues={"defense": defense}, settings=UNLIMITED)
    table.strike("r", "b", dice)
    assert table.clicks("r", "b") == clicks


def test_nothing_reduces_a_critical_miss_or_pushing():
    table = duel("Invulnerability")
    table.strike("r", "b", rolls(1, 1, 5))
    table.until_turn_of("r")
    table.strike("r", "b", miss())
    assert table.clicks("r") == 2


def test_damage_turns_the_dial_until_the_figure_is_eliminated():
    table = duel(damage=1, blues={"dial": ["8, 9, 15, 2", "6, 7, 13, 1"]})
    table.strike("r", "b", hit())
    assert (table["b"].defense[0], table.status("b")) == (13, Status.STANDING)
    table.until_turn_of("r")
    table.strike("r", "b", hit())
    assert table.status("b") == Status.ELIMINATED


def test_tokens_push_on_the_second_action_bar_a_third_and_clear_after_a_rest():
    table = duel(gap=9)
    assert table.move("r", (17, 10))
    assert not table.move("r", (16, 10))
    assert table.whose_turn == "b"
    table.until_turn_of("r")
    assert table.move("r", (16, 10)) and table.clicks("r") == 1
    table.until_turn_of("r")
    assert not table.move("r", (15, 10))
    table.until_turn_of("r")
    assert table.move("r", (15, 10)) and table.clicks("r") == 1


@pytest.mark.parametrize(("points", "build", "actions"), [(25, "auto", 1), (26, "auto", 2), (25, 300, 3)])
def test_one_action_for_each_hundred_points(points, build, actions):
    table = Table(*(at(f"r{n}", 4 * n + 4, 5, points=points) for n in range(4)), at("b", 18, 30), build=build)
    for n in range(actions):
        assert table.whose_turn == "r" and table.move(f"r{n}", (4 * n + 4, 8))
    assert table.whose_turn == "b"


def test_a_move_goes_up_to_its_speed_to_any_facing():
    table = duel(gap=20)
    table.move("r", (18, 25), look=(0, 18))
    assert (table.spot("r"), table.facing("r")) == (approx((18, 18)), WEST)


def test_a_move_goes_round_a_base_and_pays_for_the_detour():
    table = duel(gap=20, more=[at("r2", 18, 13)])
    table.move("r", (18, 18))
    assert 17 < table.spot("r")[1] < 17.9


def test_a_move_ends_on_touching_an_enemy_which_spins_for_free():
    table = duel(gap=5, blues={"facing": EAST})
    table.move("r", (18, 15))
    assert (table.spot("r"), table.facing("b")) == (approx((18, 15 - BESIDE)), SOUTH)


@pytest.mark.parametrize(("roll", "y"), [(3, 10), (4, 5)])
def test_breaking_away_needs_a_four_and_a_failure_may_turn_but_takes_a_token(roll, y):
    table = duel()
    table.move("r", (18, 5), {"break away": [roll]}, look=(18, 0))
    assert (table.spot("r"), table.facing("r"), table["r"].tokens[0]) == (approx((18, y)), SOUTH, 1)


def test_a_mount_is_held_only_on_a_one_and_then_cannot_turn():
    table = duel(mounted=True)
    table.move("r", (18, 5), {"break away": [1]})
    assert (table.spot("r"), table.facing("r")) == (approx((18, 10)), NORTH)


def test_a_mount_shakes_off_enemies_outside_its_front_arc():
    table = duel(mounted=True, more=[at("b2", 18 + BESIDE, 10)])
    table.move("r", (12, 10), {"break away": [2]})
    assert table.clicks("b", "b2") == [0, 1]


def test_a_mount_gets_no_free_spin():
    table = duel(gap=5, blues={"facing": EAST, "mounted": True})
    table.move("r", (18, 15))
    assert table.facing("b") == EAST


@pytest.mark.parametrize(
    ("keys", "legal"),
    [({"facing": 44}, True), ({"facing": 46}, False), ({"facing": 89, "arc": 180}, True), ({"gap": 1.42}, False)],
)
def test_a_close_attack_needs_contact_in_the_front_arc(keys, legal):
    assert duel(**keys).strike("r", "b", miss() if legal else None) == legal


@pytest.mark.parametrize(("facing", "attack"), [(NORTH, 10), (44, 10), (46, 9)])
def test_the_rear_arc_adds_one(facing, attack):
    table = duel(blues={"facing": facing})
    table.strike("r", "b", miss())
    assert table.last_attack == (attack, 15)


@pytest.mark.parametrize(
    ("keys", "legal"),
    [
        ({"gap": 10}, True),
        ({"gap": 10.1}, False),
        ({"facing": EAST}, False),
        ({"more": [at("b2", 18 - BESIDE, 10)]}, False),
        ({"more": [at("r2", 18 + BESIDE, 16)]}, False),
        ({"more": [at("r2", 18.65, 13)]}, False),
        ({"more": [at("r2", 18.75, 13)]}, True),
    ],
)
def test_what_a_ranged_attack_needs(keys, legal):
    assert range_of(**keys).shoot("r", "b", hit() if legal else None) == legal


def test_several_targets_share_a_roll_defend_apart_and_take_one_click_each():
    others = [at("b2", 20, 16), at("b3", 16, 16)]
    table = range_of(targets=3, damage=4, more=others)
    table.shoot("r", "b", rolls(4, 8, 2, 12, 2), also=["b2", "b3"])
    assert table.clicks("b", "b2", "b3") == [1, 0, 1]
    assert not range_of(targets=2, more=others).shoot("r", "b", also=["b2", "b3"])
    assert not range_of(targets=2).shoot("r", "b", also=["b"])


def line(count=3, pitch=BESIDE, last=None, settings=None, **keys):
    figures = [at(f"r{n}", 16 + n * pitch, 10, **keys | (last or {} if n == count - 1 else {})) for n in range(count)]
    return Table(*figures, at("r9", 2, 8), at("b", 17.4, 19), **settings or {})


def test_a_movement_formation_costs_one_action_at_the_slowest_speed():
    table = line(last={"speed": 4})
    assert table.move("r0", (16, 17), partners=["r1", "r2"])
    assert [(table.spot(name)[1], table[name].tokens[0]) for name in ("r0", "r1", "r2")] == [(approx(14), 1)] * 3
    assert table.state.actions_left[0] == 2


@pytest.mark.parametrize(
    ("keys", "partners"),
    [
        ({}, ["r1"]),
        ({}, ["r1", "r1"]),
        ({"pitch": 1.5}, ["r1", "r2"]),
        ({"last": {"faction": "Other"}}, ["r1", "r2"]),
        ({"faction": "mage-spawn"}, ["r1", "r2"]),
    ],
)
def test_a_formation_is_enough_touching_figures_of_one_faction(keys, partners):
    assert not line(**keys).move("r0", (16, 14), partners=partners)
    assert not line(range=12, **keys).shoot("r0", "b", partners=partners)


@pytest.mark.parametrize(("roll", "y"), [(3, 10), (4, 5)])
def test_members_break_away_and_push_for_themselves_and_leave_nobody_behind(roll, y):
    table = Table(*(at(f"r{n}", 16 + n * BESIDE, 10) for n in range(3)), at("r9", 2, 8), at("b", 16, 10 + BESIDE))
    table["r2"].tokens = 1
    table.move("r1", (16 + BESIDE, 5), {"break away": [roll]}, partners=["r0", "r2"])
    assert [table.spot(name)[1] for name in ("r0", "r1", "r2")] == approx([y] * 3)
    assert table.clicks("r0", "r1", "r2") == [0, 0, 1]


@pytest.mark.parametrize(("bonus", "attack"), [(2, 13), (1, 11)])
def test_a_ranged_formation_adds_to_the_primary_who_alone_suffers_a_critical_miss(bonus, attack):
    table = line(range=12, settings={"ranged_formation_bonus": bonus})
    table.shoot("r0", "b", rolls(3, 1, 5), partners=["r1", "r2"])
    assert (table.last_attack, table.clicks("r0", "r1", "r2")) == ((attack, 15), [1, 0, 0])


def test_every_member_of_a_ranged_formation_needs_a_shot():
    assert not line(range=12, last={"range": 4}).shoot("r0", "b", partners=["r1", "r2"])


def test_a_close_formation_adds_one_a_member_and_one_for_the_rear():
    helpers = [at("r2", 18 + BESIDE, 10 + BESIDE, facing=WEST), at("r3", 18, 10 + 2 * BESIDE, facing=SOUTH)]
    for partners, attack in ((["r2"], 10), (["r3"], 11), (["r2", "r3"], 12)):
        table = duel(more=helpers)
        table.strike("r", "b", miss(), partners=partners)
        assert table.last_attack == (attack, 15)
    assert not duel(more=helpers).strike("r", "b", partners=["r9"])


def captured(*red, **keys):
    table = duel(*red, **keys)
    table.capture("r", "b", hit())
    table["r"].tokens, table["r"].finished = 0, False
    return table


def test_a_capture_is_at_plus_two_and_deals_nothing_even_on_a_critical_hit():
    table = duel()
    table.capture("r", "b", rolls(6, 12, 5))
    assert (table.last_attack, table.status("b"), table.clicks("b")) == ((9, 17), Status.CAPTIVE, 0)


def test_a_captor_cannot_attack_be_shot_or_be_captured():
    assert not captured(more=[at("b2", 18 + BESIDE, 10)], arc=360).strike("r", "b2")
    table = captured(more=[at("b2", 18, 16, range=10), at("b3", 18 + BESIDE, 10, facing=WEST)])
    table.until_turn_of("b")
    assert not table.capture("b3", "r")
    table["b3"].x = 30
    assert not table.shoot("b2", "r")


def test_a_captive_goes_free_where_its_captor_fell():
    table = captured()
    table.hurt("r", 8)
    assert (table.status("b"), table.spot("b")) == (Status.STANDING, approx((18, 10 + BESIDE)))


@pytest.mark.parametrize(("roll", "status", "points"), [(6, Status.CAPTIVE, [80, 20]), (7, Status.STANDING, [60, 20])])
def test_brainwashing_needs_a_seven_in_the_starting_area(roll, status, points):
    table = captured()
    assert table.points == [40, 20]
    table["r"].y = 2.9
    assert table.order(Kind.BRAINWASH, "r", dice={"brainwash": [roll]})
    assert (table.status("b"), table.points) == (status, points)


@pytest.mark.parametrize("spot", [(18, 3.1), (7.9, 2), (18, 34)])
def test_no_brainwashing_elsewhere(spot):
    table = captured()
    table["r"].x, table["r"].y = spot
    assert not table.order(Kind.BRAINWASH, "r")


@pytest.mark.parametrize("retry", [True, False])
def test_brainwashing_may_be_tried_again_by_setting(retry):
    table = captured(settings={"brainwash_retry": retry})
    table["r"].y = 2
    table.order(Kind.BRAINWASH, "r", dice={"brainwash": [1]})
    table.until_turn_of("r")
    assert table.order(Kind.BRAINWASH, "r", dice={"brainwash": [12] * retry}) == retry


def test_a_convert_obeys_its_new_owner_and_scores_for_its_old_one_if_eliminated():
    table = captured(blues={"points": 50})
    table["r"].y = 2
    table.order(Kind.BRAINWASH, "r", dice={"brainwash": [7]})
    assert table.move("b", (18, 9))
    table.hurt("b", 8)
    assert table.points == [40, 70]


def machine(sections=3):
    dial = ["6, 9, 16, 3", "6, 9, 15, skull", "skull, 8, 14, skull", "skull, skull, 13, skull"]
    return {"sections": [{"dial": dial, "range": 8}] * sections}


@pytest.mark.parametrize(
    ("clicks", "status"),
    [
        ((3, 2, 0), Status.STANDING),
        ((3, 3, 0), Status.ELIMINATED),
        ((1, 1, 0), Status.STANDING),
        ((1, 1, 1), Status.ELIMINATED),
    ],
)
def test_a_multi_dial_figure_falls_at_six_skulls_or_one_on_every_dial(clicks, status):
    table = duel(blues=machine())
    for section, taken in enumerate(clicks):
        table.hurt(f"b.{section}", taken)
    assert table.status("b") == status


def test_damage_lands_on_the_active_section_nearest_to_facing_it_and_there_is_no_rear():
    table = duel(damage=1, blues=machine(4) | {"facing": 10})
    table.strike("r", "b", hit())
    assert (table.last_attack, table.clicks("b.0", "b.1", "b.2", "b.3")) == ((9, 16), [0, 0, 1, 0])
    table.hurt("b.2", 2)
    table.until_turn_of("r")
    table.strike("r", "b", hit())
    assert table.clicks("b.0", "b.1", "b.2", "b.3") == [0, 1, 3, 0]


def test_sections_act_and_push_apart_and_one_a_turn_may_move():
    table = duel(gap=6, **machine(2), more=[at("b2", 18, 4)])
    table["r.1"].tokens = 1
    assert table.move("r.0", (18, 11), look=(18, 30))
    assert table.shoot("r.1", "b2", miss())
    assert table.clicks("r.0", "r.1") == [0, 1]
    table = duel(gap=6, **machine(2))
    assert table.move("r.0", (18, 11)) and not table.move("r.1", (18, 9))


def test_a_multi_dial_figure_slips_away_and_takes_no_part_in_captures():
    assert not duel(**machine()).capture("r", "b") and not duel(blues=machine()).capture("r", "b")
    table = duel(**machine())
    table.move("r", (18, 5), {"break away": [2]})
    assert table.spot("r") == approx((18, 5))


def test_the_game_ends_when_one_side_is_all_demoralized_and_it_loses_its_survivors_points():
    table = Table(at("r", 18, 10), at("b", 18, 10 + BESIDE, dial=["8, 9, 15, 2"] * 2 + ["4, 0, 10, 0 Demoralized"]))
    table.strike("r", "b", hit())
    assert (table.state.live[0], table.points, table.winner) == (False, [20, 0], 0)


def test_a_figure_that_its_own_side_kills_scores_for_the_opponent():
    table = duel(clicks=1, points=35)
    table.strike("r", "b", rolls(1, 1, 5))
    assert table.points == [20, 75]


def test_the_round_limit_is_scored_and_level_armies_draw():
    table = duel(gap=9, settings={"max_rounds": 2})
    for _ in range(2):
        assert table.state.live[0]
        table.until_turn_of("r")
    assert (table.state.live[0], table.state.round_limit[0], table.winner) == (False, True, DRAW)


def test_level_points_go_to_the_cheaper_army():
    table = Table(at("r", 9, 9, points=40), at("r2", 5, 5, points=10), at("b", 20, 20, points=30))
    table.hurt("r2", 8)
    assert (table.points, table.winner) == ([40, 40], 1)


@pytest.mark.parametrize(
    ("piece", "y"),
    [
        ("hindering 8x4 at 18,15", 13.7),
        ("shallow water 4 at 18,15", 13.7),
        ("elevated 8x4 at 18,15", 13),
        ("elevated 8x4 at 18,10", 12),
        ("hindering 8x4 at 18,10", 14),  # half of 7, rounded up
        ("blocking 30x4 at 18,16", None),
        ("deep water 30x4 at 18,16", None),
    ],
)
def test_terrain_and_movement(piece, y):
    table = duel(gap=20, speed=7, settings={"terrain": piece})
    table.move("r", (18, 17))
    assert table.spot("r")[1] == approx(y, abs=0.02) if y else table.spot("r")[1] < 14


def test_a_move_goes_round_blocking_terrain():
    table = duel(gap=20, speed=12, settings={"terrain": "blocking 4x2 at 18,14"})
    table.move("r", (18, 18))
    assert table.spot("r") == approx((18, 18), abs=0.01)


@pytest.mark.parametrize(
    ("piece", "defense"),
    [
        ("hindering 2 at 18,13", 16),
        ("hindering 8x4 at 18,8.5", 15),  # at its edge, firing out
        ("hindering 8x4 at 18,10", 16),
        ("blocking 2 at 18,13", None),
        ("blocking 2 at 19.1,13", 15),
        ("deep water 2 at 18,13", 15),
        ("shallow water 2 at 18,13", 15),
        ("elevated 2 at 18,13", None),
        ("elevated 2 at 18,16", 16),
        ("elevated 2 at 18,10; elevated 2 at 18,13", 15),
        ("elevated 2x9 at 18,13", 15),
    ],
)
def test_terrain_and_fire(piece, defense):
    table = range_of(settings={"terrain": piece})
    assert table.shoot("r", "b", miss() if defense else None) == bool(defense)
    assert not defense or table.last_attack == (9, defense)
