"""Teams taken from collections, allied, and edited for one run."""

import json
import shlex

import pytest

import warbalance as wb
from tests.analysis.questions.teams import QUICK, figure, team
from warbalance import InputError, Roster
from warbalance.loading.matchup import prepare
from warbalance.loading.sides import allies_in, pick_in
from warbalance.loading.teams import load_pool, load_team, load_teams


def toml(figures, **keys):
    tables = [keys, *figures]
    lines = ["\n".join(f"{key} = {json.dumps(value)}" for key, value in table.items()) for table in tables]
    return "\n[[figures]]\n".join(lines)


@pytest.fixture
def heroes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    named = [figure(name) for name in ("Ox", "Drone", "X2", "Smith, John", "3 Toes")]
    many = [figure(f"Extra {number}") for number in range(70)]
    (tmp_path / "heroes.toml").write_text(toml([*named, *many, figure("Broken", armor="lots")]))
    return tmp_path


def names(roster):
    return [each.name for each in load_team(roster).figures]


def edited(*edits, roster=None):
    ox = team("Ox", movement="4F", skills=["Beam: Blast 4D range 5", "Sneak 3D", "Boost armor +1D", "Boost hit +1"])
    return wb.check(roster or ox, edit=edits).to_dict()["teams"][0]["figures"][0]


@pytest.mark.parametrize("picked", ["Ox,2xDrone", " ox , 2 drone,", "Ox,Drone x2", "Ox,2\u00d7Drone", "Ox,Drone,Drone"])
def test_a_pick_with_counts(heroes, picked):
    assert names(f"heroes.toml:{picked}") == names(f"heroes:{picked}") == ["Ox", "Drone 1", "Drone 2"]


def test_names_that_look_like_counts(heroes):
    assert names("heroes:X2,Smith, John,3 Toes,2xX2")[2:] == ["X2 3", "Smith, John", "3 Toes"]


@pytest.mark.parametrize(
    ("picked", "reason"),
    [
        ("Oxx", "Did you mean 'Ox'"),
        ("", "picks no figure"),
        ("0xOx", "out of range"),
        ("51xOx", "1 to 50"),
        ("Broken", "not a pool"),
    ],
)
def test_bad_picks(heroes, picked, reason):
    with pytest.raises(InputError, match=reason):
        load_team(f"heroes.toml:{picked}")


def test_paths_stay_paths(heroes):
    (heroes / "c++").mkdir()
    for name in ("a+b.toml", "at 12:30.toml"):
        (heroes / name).touch()
    assert pick_in(r"C:\teams\a.toml") is pick_in("C:/teams/a.toml") is pick_in("C:a.toml") is None
    assert pick_in("at 12:30.toml") is None
    assert pick_in(r"C:\teams\heroes.toml:Ox") == (r"C:\teams\heroes.toml", "Ox")
    assert allies_in("a+b.toml+heroes:Ox + c++/x.toml", lambda pick: False) == ["a+b.toml", "heroes:Ox", "c++/x.toml"]


def test_a_roster_takes_figures_from_a_catalog_beside_it(heroes, monkeypatch):
    taken = [{"name": "ox", "str": "6D"}, {"name": "Drone", "count": 2}, figure("Guest")]
    (heroes / "team.toml").write_text(toml(taken, name="Team", catalog="heroes.toml"))
    monkeypatch.chdir(heroes.parent)
    in_full = Roster("Team", [figure("Ox", strength="6D"), figure("Drone", count=2), figure("Guest")])
    assert load_team(heroes / "team.toml") == load_team(in_full)
    assert edited("Ox.str+=1", roster=heroes / "team.toml")["strength"] == "6D+1"


@pytest.mark.parametrize(
    ("keys", "reason"),
    [({}, "name a collection"), ({"catalog": "nowhere"}, "paragons"), ({"catalog": "paragons"}, "Did you mean 'Tor'")],
)
def test_a_figure_that_cannot_be_found(keys, reason):
    with pytest.raises(InputError, match=reason):
        load_team({"name": "Team", "figures": ["Torr"], **keys})


def test_war_games_catalogues_can_be_picked_from_and_edited():
    (army,) = load_teams(["ember-marches:2xLantern Pikeman,Bog Troll"], edit="Bog Troll.cost=7")
    assert [each.name for each in army.figures] == ["Lantern Pikeman 1", "Lantern Pikeman 2", "Bog Troll"]
    assert army.figures[2].points == 7


def test_pools(heroes):
    pool = load_pool("heroes.toml")
    assert len(pool.names) == 76
    assert names(pool.roster({"extra 69": 2}, "Pair")) == ["Extra 69 1", "Extra 69 2"]
    assert load_pool([team("Ox"), team("Ox"), team("Ox", armor="5D").renamed("B")]).names == ["Ox (Ox)", "Ox (B)"]
    with pytest.raises(InputError, match="one game"):
        load_pool(["paragons", "ember-marches"])


@pytest.mark.parametrize(
    ("edit", "key", "value"),
    [
        ("Ox.strength=6D", "strength", "6D"),
        ("ox.STR = '6d6+1'", "strength", "6D+1"),
        ("Ox.armor-=1D+1", "armor", "2D-1"),
        ("Ox.hp+=2", "health", 5),
        ("Ox.move+=1", "movement", "5F"),
        ("Ox.weakness+=fire +1D", "weaknesses", ["fire +1D"]),
        ("Ox.skills=Heal 1; Actions 2", "skills", ["Heal 1", "Actions 2"]),
        ("Ox.skills=", "skills", []),
    ],
)
def test_edits_of_keys(edit, key, value):
    assert edited(edit)[key] == value


@pytest.mark.parametrize(
    ("edit", "gone", "new"),
    [
        ("Ox.skills+=Regenerate 1", None, "Regenerate 1"),
        ("Ox.skills-=sneak", "Sneak 3D", None),
        ("Ox.skill-=Beam", "Beam: Blast 4D range 5", None),
        ("Ox.Blast=5D+1", "Beam: Blast 4D range 5", "Beam: Blast 5D+1 range 5"),
        ("Ox.Beam+=1D", "Beam: Blast 4D range 5", "Beam: Blast 5D range 5"),
        ("Ox.Boost armor=2D", "Boost armor +1D", "Boost armor +2D"),
        ("Ox.Beam=Melee 6D", "Beam: Blast 4D range 5", "Melee 6D"),
    ],
)
def test_edits_of_skills(edit, gone, new):
    assert set(edited(edit)["skills"]) == {*edited()["skills"], new} - {gone, None}


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        ("Ox", "such as"),
        ("Oxx.armor=3D", "Did you mean 'Ox'"),
        ("Ox.armr=3D", "Did you mean 'armor'"),
        ("Ox.armor=31D", "as edited.*too large"),
        ("Ox.skills-=Boost", "could be any of"),
        ("Ox.skills-=Heal", "has no 'Heal'"),
        ("Ox.skills+=Sneak 2D", "already has Sneak"),
    ],
)
def test_bad_edits(edit, reason):
    with pytest.raises(InputError, match=reason):
        edited(edit)


@pytest.mark.parametrize(
    ("target", "healths"), [("Ox", [5, 5]), ("2.Ox", [3, 5]), ("Ox (2)=Ox", [3, 5]), ("Ox.Ox", [5, 3])]
)
def test_whom_an_edit_is_for(target, healths):
    ox = team("Ox")
    assert [each.figures[0].health for each in load_teams([ox, ox], {f"{target}.health": 5})] == healths
    assert ox == team("Ox")


def test_one_copy_can_be_edited_and_a_leader_renamed():
    edits = ["Ox 2.health=5", "Ox.health+=1", "Ox 1.name=Chief"]
    (herd,) = load_teams([team("Ox", 3).led_by("Ox")], edits)
    assert [(each.name, each.health) for each in herd.figures] == [("Chief", 4), ("Ox 2", 6), ("Ox 3", 4)]
    assert herd.leader == 0


def test_an_edit_plays_as_the_changed_roster_and_is_in_the_reproduce_line():
    by_edit = wb.match("harbor-watch", "briar-pact", edit="Bollard.strength=2D", battles=200, **QUICK)
    changed = Roster.load("harbor-watch").edit("Bollard", strength="2D")
    assert by_edit.to_dict() == wb.match(changed, "briar-pact", battles=200, **QUICK).to_dict()
    assert "--edit Bollard.strength=2D" in " ".join(shlex.split(by_edit.document().command))


def test_allies_are_one_side():
    typed = prepare(["harbor-watch+briar-pact", "harbor-watch"], leader="Harbor Watch (2)=Trawl")
    assert [side.name for side in typed.matchup.teams] == ["Harbor Watch + Briar Pact", "Harbor Watch (2)"]
    assert typed == prepare([("harbor-watch", "briar-pact"), "harbor-watch"], leader="Harbor Watch (2)=Trawl")
    with pytest.raises(InputError, match="all allies"):
        prepare(["harbor-watch+briar-pact"])
    with pytest.raises(InputError, match="War Games has no alliances"):
        prepare(["hollow-court+lantern-legion", "fenwood-clans"])
