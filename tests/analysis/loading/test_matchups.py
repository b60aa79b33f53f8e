"""From rosters, leaders, tactics and settings to a matchup."""

import pytest

from simcore.warmarvel.model.settings import Board, Settings
from warbalance import InputError, Roster
from warbalance.loading.matchup import prepare
from warbalance.loading.teams import bundled_names

PAIR = ["harbor-watch", "briar-pact"]


def leaders_of(rosters, **options):
    return [team.figures[team.leader].name for team in prepare(rosters, **options).matchup.teams]


def test_equal_names_are_told_apart():
    watch = Roster.load("harbor-watch")
    teams = prepare([watch, watch, watch.renamed("Harbor Watch (2)")]).matchup.teams
    assert [team.name for team in teams] == ["Harbor Watch", "Harbor Watch (3)", "Harbor Watch (2)"]


@pytest.mark.parametrize(
    ("rosters", "leader", "expected"),
    [
        (PAIR, None, ["Captain Lantern", "Old Mother Yew"]),
        (PAIR, "greymuzzle", ["Captain Lantern", "Greymuzzle"]),
        (PAIR, ["Greymuzzle", "Petrel"], ["Petrel", "Greymuzzle"]),
        (PAIR, {"Harbor Watch": "Bollard"}, ["Bollard", "Old Mother Yew"]),
        (PAIR[:1] * 2, "Trawl", ["Trawl", "Trawl"]),
        (PAIR[:1] * 2, ["Trawl", "Petrel"], ["Trawl", "Petrel"]),
        (PAIR[:1] * 2, "Harbor Watch (2)=Trawl", ["Captain Lantern", "Trawl"]),
    ],
)
def test_naming_leaders(rosters, leader, expected):
    assert leaders_of(rosters, leader=leader) == expected


def test_several_possible_leaders_need_a_choice_only_where_one_is_needed():
    rosters = [Roster.load("harbor-watch").led_by(None), "briar-pact"]
    with pytest.raises(InputError, match=r"Captain Lantern.*Petrel.*Trawl.*--leader"):
        prepare(rosters)
    assert prepare(rosters, need_leaders=False).matchup.teams[0].leader is None
    assert leaders_of(rosters, leader="Petrel")[0] == "Petrel"


def test_settings_as_text_or_as_values():
    expected = Settings(board=Board(8, 6), min_dice=1, fliers_land=False, wounds="every_roll")
    as_text = {"Board": "8 \u00d7 6", "min-dice": "1", "fliers_land": "No", "wounds": "Every Roll"}
    as_values = {"board": (8, 6), "min_dice": 1, "fliers_land": False, "wounds": "every_roll"}
    assert prepare(PAIR, settings=as_text).matchup.settings == expected
    assert prepare(PAIR, settings=as_values).matchup.settings == expected
    assert prepare(PAIR, settings=prepare(PAIR, settings=as_text).record()["settings"]).matchup.settings == expected


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"settings": {"tie": "defender"}}, "Did you mean 'ties'"),
        ({"settings": {"ties": "me"}}, "attacker, defender"),
        ({"settings": {"min_dice": 2}}, "0, 1"),
        ({"settings": {"board": "101x5"}}, "1 to 100"),
        ({"settings": {"board": "2x2"}}, "too small"),
        ({"settings": {"max_rounds": 1001}}, "1 to 1,000"),
        ({"tactic": "smple"}, "Did you mean 'simple'"),
        ({"tactic": ["simple"] * 3}, "3 tactics for 2 teams"),
        ({"leader": "Petrl"}, "Did you mean 'Petrel'"),
        ({"leader": ["Petrel", "Trawl"]}, "cannot both lead"),
    ],
)
def test_bad_options_get_advice(options, advice):
    with pytest.raises(InputError, match=advice):
        prepare(PAIR, **options)


def test_only_teams_that_share_a_table_are_limited_in_number():
    with pytest.raises(InputError, match="at least two"):
        prepare(PAIR[:1])
    with pytest.raises(InputError, match="2 to 8"):
        prepare(PAIR * 5)
    assert len(prepare(PAIR * 5, together=False).matchup.teams) == 10


def test_games_do_not_mix():
    with pytest.raises(InputError, match=r"different games.*WarMarvel.*War Games"):
        prepare(["harbor-watch", bundled_names("wargames")[0]])


def test_the_hash_follows_the_figures_and_not_the_typing():
    watch = Roster.load("harbor-watch").edit("Bollard", armor="4D")
    same, other = watch.edit("Bollard", armor="4d6"), watch.edit("Bollard", armor="5D")
    hashes = [prepare([each, "briar-pact"]).record()["rosters_hash"] for each in (watch, same, other)]
    assert hashes[0] == hashes[1] != hashes[2]
