"""Whole rosters: files as people save them, their faults, and rosters made in Python."""

import subprocess
import sys

import pandas as pd
import pytest

import warbalance
from simcore.dice import Pool
from simcore.warmarvel.model.figures import Gait, LeadershipSkill
from simcore.warmarvel.skills import RULES, Kind
from warbalance import InputError, Roster
from warbalance.loading.teams import bundled_names, load_team, load_teams

CLEAN = """\
name = "Les Éclairs"
leader = "Señora Müller"

[[figures]]
name = "Señora Müller"
dexterity = "3D+1"
strength = "2D"
armor = "3D"
willpower = "4D"
movement = "4F"
skills = ["Zoë\u2019s Ray: Blast 4D range 5"]
leadership = "Morale"
"""
OX = {"name": "Ox", "dexterity": "3D", "strength": "5D", "armor": "3D", "willpower": "2D"}


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "team.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_team(path)

    return load


def faults_of(roster):
    with pytest.raises(InputError) as caught:
        load_team(roster)
    return caught.value.faults


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_any_usual_encoding_and_line_ending(load, encoding, newline):
    team = load(CLEAN.replace("\n", newline).encode(encoding))
    (figure,) = team.figures
    assert (team.name, team.leader, figure.name) == ("Les Éclairs", 0, "Señora Müller")
    assert (figure.dexterity, figure.health, figure.skills[0].label) == (Pool(3, 1), 3, "Zoë\u2019s Ray")


@pytest.mark.parametrize("name", ["É", "Ærø™", "杰痴观劫", "Лура", "🔥🔥🔥", "$x^$ <img src=x> =1+1", "½ ± ×÷ §¶"])  # noqa: RUF001
def test_utf8_names_are_kept(load, name):
    assert load(CLEAN.replace("Señora Müller", name)).figures[0].name == name


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("dexterity", "Dex"),
        ("armor", "ARMOUR"),
        ("[[figures]]", "[[Figures]]"),
        (" = ", "\u00a0=\u00a0"),
        ('leader = "Señora Müller"', 'game = "War Marvel"\nleader = " señora  mu\u0308ller"'),
        ('leader = "Señora Müller"', ""),
        ('["Zoë\u2019s Ray: Blast 4D range 5"]', '"Zoë\u2019s Ray: gun 4d6 range 5;"'),
    ],
)
def test_other_ways_of_typing_give_the_same_team(load, clean, typed):
    assert load(CLEAN.replace(clean, typed)) == load(CLEAN)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace('"2D"', "2D"), 'line 7.*strength = "2D"'),
        (CLEAN.replace('"2D"', "\u201c2D\u201d"), "straight quotes"),
        (CLEAN.replace("[[figures]]", "[figures]"), "double brackets"),
        (CLEAN + 'armor = "1D"\n', "stands once"),
        (CLEAN + 'leader = "Ox"\n', "top of the file"),
        ('game = "warmarvl"\n' + CLEAN, "Did you mean 'warmarvel'"),
        (CLEAN + "count = 99999999999999999999", "1 to 50"),
        (CLEAN + "count = 0x" + "f" * 5000, "too large"),
        (CLEAN + "health = " + "9" * 5000, "too long"),
        (CLEAN + "health = 100", "1 to 99"),
        (CLEAN + "health = 2.5", "whole number"),
        (CLEAN + "health = true", "whole number"),
        (CLEAN.replace("Les", "\\u001b[2J"), "control character"),
        (CLEAN + "#" * 300_000, "256 KB"),
        ("a = " + "[" * 5000, "nested"),
        ("", "figures"),
        (bytes(range(256)) * 4, "not a text file"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(load, content, cause):
    with pytest.raises(InputError, match=rf"team\.toml: .*{cause}"):
        load(content)


def test_all_faults_are_listed_with_figure_and_field():
    figures = [OX | {"armor": "3", "skills": ["Blsat 4D", "Sneak"]}, OX | {"name": "Yak", "helth": 2}, OX, {}]
    faults = faults_of({"name": "Herd", "colour": "red", "leader": "Oxx", "figures": figures})
    places = [
        "unknown key 'colour'",
        "figure 'Ox': armor",
        "figure 'Ox': skills: 'Blsat 4D'",
        "figure 'Ox': skills: 'Sneak'",
        "figure 'Yak': unknown key 'helth'. Did you mean 'health'?",
        "figure 'Ox': name: it is used twice",
        *(f"figure 4: {key}: it is missing" for key in OX),
        "leader: unknown figure 'Oxx'. Did you mean 'Ox'?",
    ]
    for fault, place in zip(faults, places, strict=True):
        assert fault.startswith(f"roster 'Herd': {place}")


def test_the_faults_of_all_files_come_together(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.toml").write_text("name = 1D")
    with pytest.raises(InputError, match=r"(?s)a\.toml.*b\.toml.*Did you mean 'harbor-watch'"):
        load_teams([tmp_path, "harbor-wach"])


def test_a_count_gives_distinct_names_and_dice():
    team = load_team(Roster("Herd", [OX | {"name": "Ox 2"}, OX | {"count": 3}], leader="Ox"))
    assert [figure.name for figure in team.figures] == ["Ox 2", "Ox 1", "Ox 3", "Ox 4"]
    assert len({figure.key for figure in team.figures}) == 4
    assert team.leader == 1


def test_counts_add_up_to_the_limit():
    herd = Roster("Herd", [OX | {"count": 50}])
    assert len(load_team(herd).figures) == 50
    assert "there are 51, and the limit is 50" in faults_of(herd.add(OX, name="Yak"))[0]


def test_a_roster_changed_in_python_leaves_the_original_alone():
    watch = Roster.load("harbor-watch")
    before = load_team(watch)
    changed = watch.edit("bollard", strength="9D", skills=None).without("Petrel").add(OX).led_by("Trawl").renamed("New")
    team = load_team(changed)
    assert [figure.name for figure in team.figures] == ["Captain Lantern", "Bollard", "Trawl", "Sister Brine", "Ox"]
    assert (team.name, team.leader, team.figures[1].strength, team.figures[1].skills) == ("New", 2, Pool(9), ())
    assert load_team(watch) == before == load_team("harbor-watch")


def test_the_leader_follows_a_rename_and_goes_with_its_figure():
    pair = Roster("Pair", [OX | {"name": "Yak"}, OX], leader="Ox")
    assert load_team(pair.edit("Ox", name="Bull")).leader == 1
    assert load_team(pair.without("Ox")).leader is None


def test_a_bad_edit_is_not_blamed_on_the_file():
    with pytest.raises(InputError, match="Did you mean 'Petrel'"):
        Roster.load("harbor-watch").edit("Petrl", health=2)
    assert "as changed in Python" in faults_of(Roster.load("harbor-watch").edit("Petrel", health=0))[0]


def test_a_users_own_file_comes_before_a_bundled_one(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert load_team("Harbor Watch").name == "Harbor Watch"
    (tmp_path / "harbor-watch.toml").write_text(CLEAN, "utf-8")
    assert load_team("harbor-watch").name == "Les Éclairs"


def test_what_check_prints_reads_back_as_the_same_teams():
    assert load_teams(warbalance.check("warmarvel").to_dict()["teams"]) == load_teams(["warmarvel"])


def test_check_names_a_special_that_has_nothing_to_change():
    herd = Roster("Herd", [OX | {"leadership": "Special: team blast +1D"}])
    assert "nobody on this team has a rank in Blast" in str(warbalance.check(herd))
    assert "nobody" not in str(warbalance.check(herd.edit("Ox", skills="Blast 3D")))


def test_the_bundled_teams_use_everything_between_them():
    teams = load_teams(bundled_names("warmarvel"))
    figures = [figure for team in teams for figure in team.figures]
    skills = [skill for figure in figures for skill in figure.skills]
    assert len(teams) >= 6
    assert {skill.kind for skill in skills} == {kind for kind, rule in RULES.items() if rule.printable} - {Kind.AFFLICT}
    assert {figure.gait for figure in figures} == set(Gait)
    assert {team.leadership.skill for team in teams} == set(LeadershipSkill)
    assert {weakness.tag for figure in figures for weakness in figure.weaknesses} <= {skill.tag for skill in skills}
    assert all(sum(figure.leadership is not None for figure in team.figures) > 1 for team in teams)


def test_a_catalogue_in_a_dataframe_is_used_as_one_in_a_file_is():
    frame = pd.DataFrame([OX])
    herd = {"name": "Herd", "catalog": frame, "figures": [{"name": "ox", "str": "+1D"}]}
    assert [(each.name, each.strength) for each in load_team(herd).figures] == [("Ox", Pool(6))]
    (fault,) = faults_of(herd | {"figures": ["Oxx"]})
    assert fault == "roster 'Herd': figure 'Oxx': the DataFrame has no figure of this name. Did you mean 'Ox'?"


def test_a_roster_with_dials_need_not_name_its_game():
    guard = {"name": "Guard", "points": 20, "dial": ["8, 9, 16, 3"]}
    assert [load_team(Roster("Team", [each])).game for each in (guard, OX)] == ["wargames", "warmarvel"]


@pytest.mark.parametrize(
    ("roster", "other_game"), [({"name": "Herd", "figures": [OX]}, "wargames"), ("hollow-court", "warmarvel")]
)
def test_reading_a_roster_imports_no_other_game(roster, other_game):
    code = f"import sys, warbalance; warbalance.check({roster!r}); assert 'simcore.{other_game}' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
