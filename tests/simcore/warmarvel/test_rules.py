"""Each heading of docs/warmarvel.md has an example here, in the page's order.

Figures have 3D in everything, health 3 and movement 3, unless told otherwise. An attack's `dice` are the sums that its
four pools show: to hit, to dodge, damage and resistance.
"""

import re
from dataclasses import replace

import pytest

from simcore.contract import RulesError
from simcore.records import TIMEOUT
from simcore.warmarvel.model.scenario import Entrance, Scenario
from simcore.warmarvel.model.settings import Board
from tests.paths import ROOT
from tests.simcore.warmarvel.by_hand import Battle, allied, at, team

MISS, SCRATCH = (3, 18, 3, 18), (18, 3, 3, 18)


def takes(health):
    return 18, 3, 4 * health, 4


def test_every_heading_names_code_that_exists():
    sections = re.split(r"^##+ ", (ROOT / "docs/warmarvel.md").read_text(), flags=re.M)[1:-1]
    for section in sections:
        files = re.findall(r"`([\w/]+\.py)`", re.search(r"\*Code: (.*?)\*", section, re.S)[1])
        assert files and all((ROOT / "simcore/warmarvel" / file).exists() for file in files)


# Settings


@pytest.mark.parametrize(("ties", "health"), [("attacker", 2), ("defender", 3)])
def test_a_setting_decides_who_wins_a_tie(ties, health):
    battle = Battle(at(0, 0, "Ann"), at(0, 0, "Bob"), ties=ties)
    battle.do("Ann", "Brawl", "Bob", dice=(10, 10, 9, 9))
    assert battle.health("Bob") == health


# Dice


@pytest.mark.parametrize(("min_dice", "pool"), [(0, "0D+3"), (1, "1D+3")])
def test_modifiers_are_added_before_a_pool_is_raised_to_min_dice(min_dice, pool):
    battle = Battle(at(0, 0, "Ann", dexterity="1D+1"), at(2, 0, "Bob"), min_dice=min_dice)
    assert battle.do("Ann", "Charge", "Bob", dice=MISS)["hit"] == pool  # -2D, and a pip for each of two areas


@pytest.mark.parametrize(("confuse", "pool"), [("2D+3", "3D"), ("2D+4", "2D+4")])
def test_a_figure_with_a_choice_takes_the_pool_with_the_higher_mean(confuse, pool):
    battle = Battle(at(0, 0, "Ann"), at(0, 0, "Bob", f"Confuse {confuse}"))
    assert battle.do("Ann", "Brawl", "Bob", dice=MISS)["dodge"] == pool


# Health


@pytest.mark.parametrize(("damage", "health"), [(6, 3), (7, 2), (13, 2), (14, 1), (21, 0), (28, -1), (35, -1)])
def test_a_point_is_lost_for_each_time_that_resistance_fits_into_damage(damage, health):
    battle = Battle(at(0, 0, "Ann", strength="6D"), at(0, 0, "Bob"))
    battle.do("Ann", "Brawl", "Bob", dice=(18, 3, damage, 7))
    assert battle.health("Bob") == health


@pytest.mark.parametrize(
    ("wounds", "pools"),
    [("own_action", "2D 3D 2D 3D"), ("opposed_rolls", "2D 2D 3D 3D"), ("every_roll", "2D 2D 2D 2D")],
)
def test_a_wound_costs_a_die(wounds, pools):
    battle = Battle(at(0, 0, "Ann", left=1), at(0, 0, "Bob", left=1), wounds=wounds)
    assert " ".join(battle.do("Ann", "Brawl", "Bob", dice=(12, 3, 3, 12)).values()) == pools


# Distance


@pytest.mark.parametrize(("measure", "in_range"), [("areas", "BCD"), ("ruler", "BC"), ("orthogonal", "B")])
def test_the_measure_decides_what_is_in_range(measure, in_range):
    enemies = team(at(3, 0, "B"), at(2, 2, "C"), at(3, 3, "D"), at(4, 0, "E"))
    battle = Battle(at(0, 0, "Ann", "Blast 3D range 3"), enemies, measure=measure)
    assert battle.targets("Ann", "Blast") == set(in_range)


# Blocked areas


def test_a_blocked_area_stops_fire_and_walkers_but_not_fliers():
    wall = Scenario(blocked=frozenset({(1, 0), (1, 1), (1, 2)}))
    battle = Battle(at(0, 0, "Ann", "Blast 3D", movement="3F"), at(2, 0, "Bob"), scenario=wall)
    assert not battle.may("Ann", "Blast")
    battle.do("Ann", "Move", aloft=True)
    assert battle.may("Ann", "Blast")
    with pytest.raises(RulesError, match="within the figure's movement"):
        battle.do("Bob", "Move", to=(0, 0))


# Setting up


def test_two_teams_start_on_the_first_and_the_last_row():
    ann, amy, bob = (replace(at(0, 0, name), entrance=Entrance()) for name in ("Ann", "Amy", "Bob"))
    battle = Battle(team(ann, amy), bob, board=Board(2, 5))
    assert {battle.area("Ann")[0], battle.area("Amy")[0]} == {0, 1}
    assert battle.area("Ann")[1] == battle.area("Amy")[1] == 4 - battle.area("Bob")[1] in (0, 4)


# Turns and winning


def test_each_figure_acts_once_a_turn_or_as_often_as_its_actions_say():
    battle, order = Battle(team(at(0, 0, "Ann", "Actions 2", dexterity="4D"), at(0, 0, "Amy")), at(9, 9, "Bob")), []
    for _ in range(5):
        order.append(battle.acting)
        battle.do(battle.acting, "Pass")
    assert order == ["Ann", "Ann", "Amy", "Bob", "Ann"]


@pytest.mark.parametrize(("lost", "winner"), [(3, 0), (2, TIMEOUT)])
def test_the_last_side_standing_wins(lost, winner):
    battle = Battle(at(0, 0, "Ann"), at(0, 0, "Bob"), max_rounds=2)
    battle.do("Ann", "Brawl", "Bob", dice=takes(lost))
    assert battle.winner() == winner


# Alliances


def test_allies_spare_and_heal_each_other_and_win_together():
    battle = Battle(allied(team(at(0, 0, "Ann", "Heal 1")), team(at(0, 0, "Amy"))), at(0, 0, "Bob"))
    assert battle.targets("Ann", "Brawl") == {"Bob"}
    assert battle.targets("Ann", "Heal") == {"Ann", "Amy"}
    battle.do("Ann", "Brawl", "Bob", dice=takes(3))
    assert battle.winner() == 0


# Actions


def test_a_charge_goes_straight_and_arrives_even_on_a_miss():
    battle = Battle(at(0, 0, "Ann"), team(at(3, 3, "Bob"), at(2, 1, "Off the line"), at(4, 0, "Too far")))
    assert battle.targets("Ann", "Charge") == {"Bob"}
    assert battle.do("Ann", "Charge", "Bob", dice=MISS)["hit"] == "1D+3"
    assert battle.area("Ann") == (3, 3)


def test_a_figure_is_helped_up_once_a_battle():
    battle = Battle(at(0, 0, "Ann"), team(at(0, 0, "Bob"), at(0, 0, "Ben")))
    battle.do("Ann", "Brawl", "Bob", dice=takes(3))
    battle.do("Ben", "Help", "Bob")
    assert battle.health("Bob") == 1
    battle.do("Ann", "Brawl", "Bob", dice=takes(1))
    assert not battle.may("Ben", "Help")


# Holds


def test_a_held_figure_cannot_move_and_is_easy_to_hit_until_it_escapes():
    battle = Battle(at(0, 0, "Ann", "Grapple 5D"), at(0, 0, "Bob"))
    battle.do("Ann", "Grapple", "Bob", dice=SCRATCH)
    assert not battle.may("Bob", "Move")
    assert battle.do("Ann", "Brawl", "Bob", dice=(4, 6, 3, 3)) == {"hit": "4D", "dodge": "1D"}
    assert battle.do("Bob", "Escape", dice=(12, 12)) == {"escape": "3D", "hold": "5D"}
    assert battle.may("Bob", "Move")


@pytest.mark.parametrize(("skill", "still_held"), [("Grapple 5D", False), ("Grapple 5D lasts escape", True)])
def test_a_holder_lets_go_by_moving(skill, still_held):
    battle = Battle(at(0, 0, "Ann", skill), at(0, 0, "Bob"))
    battle.do("Ann", "Grapple", "Bob", dice=SCRATCH)
    battle.do("Ann", "Move")
    assert battle.is_held("Bob") == still_held


# Flight


@pytest.mark.parametrize("fliers_land", [True, False])
def test_a_flier_is_out_of_a_brawl_until_it_lands_to_strike(fliers_land):
    battle = Battle(at(0, 0, "Ann", movement="3F"), at(0, 0, "Bob", "Reach range 0"), fliers_land=fliers_land)
    battle.do("Ann", "Move", aloft=True)
    assert battle.may("Bob", "Reach") and not battle.may("Bob", "Brawl")
    battle.do("Ann", "Brawl", "Bob", dice=MISS)
    assert battle.is_flying("Ann") != fliers_land


# Skills


@pytest.mark.parametrize(
    ("skill", "pools"),
    [("Blast 7D", "1D 5D 7D 6D"), ("Mental Blast 7D", "4D 5D 7D 8D"), ("Reach", "1D 5D 2D 6D"), ("KO 7D", "7D 5D")],
)
def test_each_skill_rolls_its_own_pools(skill, pools):
    ann = at(0, 0, "Ann", skill, dexterity="1D", strength="2D", willpower="4D")
    battle = Battle(ann, at(0, 0, "Bob", dexterity="5D", armor="6D", willpower="8D"))
    assert " ".join(battle.do("Ann", skill, "Bob", dice=(6, 5, 7, 20)).values()) == pools
    assert battle.health("Bob") == (0 if skill == "KO 7D" else 3)


def test_a_weakness_adds_to_the_damage_of_its_tag():
    battle = Battle(at(0, 0, "Ann", "Blast 3D tag fire"), at(1, 0, "Bob", weaknesses=["fire +2D"]))
    assert battle.do("Ann", "Blast", "Bob", dice=SCRATCH)["damage"] == "5D"


def test_a_heal_stops_at_full_health():
    battle = Battle(at(0, 0, "Ann", "Heal 2", left=2), at(9, 9, "Bob"))
    battle.do("Ann", "Heal", "Ann")
    assert battle.health("Ann") == 3


# Attack Area


def test_an_area_attack_is_rolled_once_and_dodged_by_each():
    ours = team(at(0, 0, "Ann", "Attack Area 3D radius 1"), at(3, 0, "Amy"))
    battle = Battle(ours, team(at(3, 0, "Bob", dexterity="4D"), at(4, 1, "Ben"), at(5, 0, "Bea")))
    shared, bobs, bens = (10, 0, 12, 0), (0, 11, 0, 6), (0, 9, 0, 6)
    battle.do("Ann", "Attack Area", "Bob", dice=(*shared, *shared, *bobs, *bens))
    assert [battle.health(name) for name in ("Bob", "Ben", "Bea", "Amy")] == [3, 1, 3, 3]


# Move Opponent


@pytest.mark.parametrize(("start", "end"), [((5, 4), (7, 4)), ((5, 5), (7, 7)), ((1, 1), (0, 0)), ((4, 4), (4, 2))])
def test_a_push_goes_directly_away_and_stops_at_the_edge(start, end):
    battle = Battle(at(4, 4, "Ann", "Move Opponent 4D range 3"), at(*start, "Bob"))
    battle.do("Ann", "Move Opponent", "Bob", dice=SCRATCH, push=(0, -1))  # chosen only within one area
    assert battle.area("Bob") == end


# Sneaks


def test_a_sneak_hits_unopposed_once_for_each_opponent():
    battle = Battle(at(0, 0, "Ann", "Sneak 4D"), at(0, 0, "Bob", "Tracking 5D"))
    pools = battle.do("Ann", "Brawl", "Bob", sneak="Sneak", dice=(15, 14, 3, 18, 9, 9))
    assert pools == {"sneak": "4D", "notice": "5D", "damage": "3D", "resist": "3D"}
    assert battle.health("Bob") == 2
    with pytest.raises(RulesError, match="not left to try"):
        battle.do("Ann", "Brawl", "Bob", sneak="Sneak")


def test_a_failed_sneak_may_lose_the_action():
    battle = Battle(at(0, 0, "Ann", "Sneak 4D"), at(2, 0, "Bob"), failed_sneak="lose_action")
    battle.do("Ann", "Charge", "Bob", sneak="Sneak", dice=(4, 18))
    assert battle.area("Ann") == (0, 0)


# Timing of powers


def test_an_attack_recharges_over_the_figures_own_turns():
    battle = Battle(at(0, 0, "Ann", "Blast 3D recharge 1"), at(1, 0, "Bob"))
    battle.do("Ann", "Blast", "Bob", dice=MISS)
    assert not battle.may("Ann", "Blast")
    battle.do("Ann", "Pass")
    assert battle.may("Ann", "Blast")


def test_an_affliction_ends_with_the_targets_nth_later_turn():
    battle = Battle(at(0, 0, "Ann", "Afflict hit -1D lasts 2"), at(0, 0, "Bob"))
    battle.do("Ann", "Afflict", "Bob", dice=SCRATCH)
    assert [battle.do("Bob", "Brawl", "Ann", dice=MISS)["hit"] for _ in range(3)] == ["2D", "2D", "3D"]


# Leadership


@pytest.mark.parametrize(("lasts", "afterwards"), [("battle", "4D"), ("while_standing", "3D")])
def test_morale_helps_the_weaker_willed_for_as_long_as_leadership_lasts(lasts, afterwards):
    theirs = team(at(0, 0, "Boss", willpower="5D", leadership="Morale"), at(0, 0, "Bob"))
    battle = Battle(at(0, 0, "Ann", "Mental Blast 3D"), theirs, leadership_lasts=lasts)
    assert battle.do("Ann", "Mental Blast", "Bob", dice=SCRATCH)["resist"] == "4D"
    assert battle.do("Ann", "Mental Blast", "Boss", dice=takes(3))["resist"] == "5D"
    assert battle.do("Ann", "Mental Blast", "Bob", dice=SCRATCH)["resist"] == afterwards


def test_strike_team_keeps_enemies_down():
    battle = Battle(at(0, 0, "Ann", leadership="Strike Team"), team(at(0, 0, "Bob"), at(0, 0, "Ben")))
    battle.do("Ann", "Brawl", "Bob", dice=takes(3))
    assert not battle.may("Ben", "Help")


# Mass assault


def test_a_mass_assault_adds_a_pip_for_each_other_die_and_costs_each_an_action():
    ann = at(0, 0, "Ann", "Blast 4D", dexterity="2D", leadership="Mass Assault")
    battle = Battle(team(ann, at(2, 0, "Amy", dexterity="2D", strength="3D+1")), at(2, 0, "Bob"))
    pools = battle.do("Ann", "Blast", "Bob", joined_by=[("Amy", "Brawl")], dice=(12, 3, 4, 18))
    assert (pools["hit"], pools["damage"]) == ("2D+2", "4D+3")
    assert battle.acting == "Bob"


# The `simple` tactic


def test_simple_walks_diagonally_to_the_nearest_enemy_and_stops_in_range():
    enemies = team(at(4, 2, "Near", movement=0), at(0, 5, "Far", movement=0))
    battle = Battle(at(0, 0, "Ann", "Blast 3D range 2"), enemies, tactic="simple")
    battle.step()
    assert battle.area("Ann") == (2, 2)


def test_simple_attacks_the_weakest_of_the_nearest():
    battle = Battle(at(0, 0, "Ann", "Blast 3D"), team(at(2, 0, "Bob"), at(0, 2, "Ben", left=2)), tactic="simple")
    battle.step(dice=takes(1))
    assert (battle.health("Bob"), battle.health("Ben")) == (3, 1)


# Limits of one matchup


def test_powers_that_could_add_up_past_the_limit_are_refused():
    boosters = [at(0, 0, f"Booster {number}", "Boost damage +30D team") for number in range(11)]
    with pytest.raises(RulesError, match="more than 300 dice and pips"):
        Battle(team(*boosters), at(9, 9, "Bob"))


# Events


def test_an_attack_is_emitted_roll_by_roll():
    battle = Battle(at(0, 0, "Ann"), at(0, 0, "Bob"))
    battle.do("Ann", "Brawl", "Bob", dice=takes(1))
    kinds = " ".join(event["kind"] for event in battle.events)
    assert kinds == "start start round turn act roll roll roll roll use harm turn"
