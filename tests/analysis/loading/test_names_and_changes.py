"""A figure answers to the name that `check` shows, and `+1` adds wherever it is written."""

import json
from pathlib import Path

import pytest

import warbalance as wb
from warbalance import InputError, Roster
from warbalance.loading.matchup import prepare
from warbalance.loading.teams import load_team, load_teams

OX = {"name": "Ox", "dexterity": "3D", "strength": "4D", "armor": "3D+2", "willpower": "2D", "health": 4}
HERD = Roster("Herd", [OX | {"skills": ["Blast 4D range 6", "Boost armor +1D"]}])
PIKES = Roster("Pikes", ["Lantern Pikeman", "Lantern Pikeman"], game="wargames", catalog="ember-marches")
QUICK = {"battles": 40, "tactic": "simple", "workers": 1}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def sheet(*rows, headings="Team,Name,Str,Leadership,Leader,Count"):
    lines = [f"Dex,AC,Will,{headings}", *(f"3D,3D,3D,{row}" for row in rows)]
    Path("shelf.csv").write_text("\n".join(lines), "utf-8")


def first(roster, edit=None):
    return load_teams([roster], edit)[0].figures[0]


@pytest.mark.parametrize(
    ("key", "change", "value"),
    [
        ("health", "+1", "5"),
        ("health", "-1", "3"),
        ("movement", "+2", "5"),
        ("count", "+1", "2"),
        ("armor", "+1", "3D+3"),
        ("armor", "+1D", "4D+2"),
        ("armor", "-1D+1", "2D+3"),
        ("Blast", "+1D", "5D"),
        ("Boost", "+1D", "2D"),
        ("Boost", "-2D", "Boost armor -1D"),
    ],
)
def test_a_sign_adds_in_an_edit_and_in_a_sweep(key, change, value):
    expected = load_teams([HERD], f"Ox.{key}={value}")
    assert expected != load_teams([HERD])
    assert load_teams([HERD], f"Ox.{key}={change}") == load_teams([HERD], {f"Ox.{key}": change}) == expected
    foe = Roster("Foe", [OX | {"name": "Yak"}])
    by_value, by_change = (wb.compare(HERD, foe, vary={f"Ox.{key}": [each] * 2}, **QUICK) for each in (value, change))
    assert by_value.table.drop(columns="value").equals(by_change.table.drop(columns="value"))


def test_a_sign_adds_on_a_dial_beside_a_catalogue_and_in_python():
    attack = first(PIKES).dials[0].clicks[0].attack
    for edit, more in {"attack=+1": 1, "attack+=1": 1, "attack=-2": -2, f"attack={attack + 3}": 3}.items():
        assert first(PIKES, f"Lantern Pikeman.{edit}").dials[0].clicks[0].attack == attack + more
    with pytest.raises(InputError, match="out of its range"):
        first(PIKES, "Lantern Pikeman.attack=-20")
    assert first(HERD.edit("Ox", health="+1")).health == 5
    tor = first("paragons:Tor").health
    assert first(Roster("Solo", [{"name": "Tor", "health": "+1"}], catalog="paragons")).health == tor + 1
    Path("solo.toml").write_text('name = "Solo"\ncatalog = "paragons"\nfigures = [{ name = "Tor", health = +1 }]')
    assert first("solo.toml").health == tor + 1
    assert first(Roster.load("solo.toml").edit("Tor", health="+1")).health == tor + 2
    with pytest.raises(InputError, match="no catalogue gives a value to add to"):
        first(Roster("Solo", [OX | {"health": "+1"}]))


def test_what_cannot_be_added_is_not_set_instead():
    for edits in (["Ox.movement=+1F"], ["Ox.count=2", "Ox 2.health=+1", "Ox.count=3"]):
        with pytest.raises(InputError, match=r"cannot be changed by|several copies"):
            load_teams([HERD], edits)
    rows = wb.compare(HERD, "harbor-watch", vary="Ox.strength=-1D,0,1D", **QUICK).rows()
    assert [row["value"] for row in rows] == ["-1D", "+0", "+1D"]


def test_a_setting_takes_no_amount_to_add():
    with pytest.raises(InputError, match="would add"):
        prepare([HERD, HERD], settings={"default_range": "+1"})


def test_numbers_listed_with_a_negative_one_are_all_changes():
    for values in (range(-1, 2), "-1,0,+1"):
        rows = wb.compare(HERD, "harbor-watch", vary={"Ox.health": values}, **QUICK).rows()
        assert [row["value"] for row in rows] == ["-1", "+0", "+1"]


@pytest.mark.parametrize(
    ("roster", "key"),
    [
        (PIKES, "points"),
        (Roster("Hive", [OX | {"name": "Drone", "count": 2}, OX | {"name": "Drone 1"}], leader="Drone"), "health"),
    ],
)
def test_every_figure_can_be_edited_by_the_name_that_is_shown(roster, key):
    before = load_team(roster)
    names = [figure.name for figure in before.figures]
    for name in names:
        (team,) = load_teams([roster], f"{name}.{key}=9")
        assert [(each.name, getattr(each, key) == 9) for each in team.figures] == [
            (each, each == name) for each in names
        ]
        assert getattr(team, "leader", None) == getattr(before, "leader", None)


def test_an_entrys_name_still_means_its_own_copies_once_one_is_edited():
    hive = Roster("Hive", [OX | {"name": "Drone", "count": 2}, OX | {"name": "Drone 1"}])
    (team,) = load_teams([hive], ["Drone 2.movement=5", "Drone.health=9"])
    assert [(each.name, each.health) for each in team.figures] == [("Drone 2", 9), ("Drone 3", 9), ("Drone 1", 4)]


def test_two_different_figures_of_one_name_must_be_told_apart():
    sheet("R,Grunt,3D,,,", "R,Boss,3D,,,", "B,Grunt,7D,,,", "B,Boss,3d,,,")
    with pytest.raises(InputError, match=r"'Grunt' is ambiguous.*'Grunt \(R\)' or 'Grunt \(B\)'"):
        load_team("shelf.csv:Grunt,Boss")
    assert [str(each.strength) for each in load_team("shelf.csv:Grunt (B),Boss").figures] == ["7D", "3D"]
    with pytest.raises(InputError, match="ambiguous"):
        wb.costs("shelf.csv", figure="Grunt")


def test_a_plus_in_a_name_makes_no_allies():
    sheet("Cats+Dogs,Salt+Pepper,3D,,,", "Cats+Dogs,Salt,3D,,,", "Rest,Ox,3D,,,")
    picks = ["shelf.csv:Ox,2xSalt+Pepper", "shelf.csv:Cats+Dogs", "shelf.csv:Salt+Pepper+shelf.csv:Salt+harbor-watch"]
    assert [len(side.figures) for side in prepare(picks).matchup.teams] == [3, 2, 7]


def test_a_pick_keeps_its_one_leader_or_asks_for_one():
    sheet("R,Ann,3D,Morale,x,", "R,Porter,3D,Initiative,,2", "B,Cy,3D,Morale,x,")
    assert load_team("shelf.csv:Porter,Ann").leader == 1
    with pytest.raises(InputError, match='--leader "Ann"') as error:
        prepare(["shelf.csv:Ann,Cy", "shelf.csv:Porter"])
    assert "roster" not in str(error.value)
    reds = prepare(["shelf.csv:R", "shelf.csv:B"], leader="Porter").matchup.teams[0]
    assert reds.figures[reds.leader].name == "Porter 1"


def test_collectors_data_can_be_checked_and_suggests_whole_names():
    names = ["Demi-Magus - *", "Magus - Unique"]
    figures = [{"name": name, "points": 20, "dial": ["8, 9, 16, 2"]} for name in names]
    Path("data.json").write_text(json.dumps({"figures": figures}))
    assert [each["name"] for each in wb.check("data.json").to_dict()["teams"][0]["figures"]] == names
    with pytest.raises(InputError, match=r"Did you mean 'Magus - Unique'\?"):
        load_team("data.json:Magus")
    Path("data.json").write_text("{")
    with pytest.raises(InputError, match="not valid JSON"):
        wb.check("data.json")
