"""An edit that is played and the same edit written down are the same team, and no file is ever lost."""

import ntpath
import random
import tomllib
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import warbalance as wb
from tests.analysis.questions.teams import figure, team
from tests.simcore.wargames.random_armies import random_roster
from tests.simcore.warmarvel import random_teams
from warbalance import InputError, Roster
from warbalance.loading.teams import load_roster, load_team
from warbalance.saving import roster_toml
from warbalance.saving.roster_files import MeasuredRoster, RosterFiles, file_names
from warbalance.simulation.editable_team import EditableTeam, StatEdit

TYPED = """# Our oldest team.
Name = "Café Crew"  # not final

[[figures]]  # the boss
name = "Ox"
dex = "3D"  # slow
STR = "4d6 + 2"
armor = "3D"
willpower = "3D"
hp = 4
leadership = "Morale"
count = 1

# Cheap, and many.
[[figures]]
name = "Drone"
dexterity = "2D"
strength = "3D"
armor = "2D"
willpower = "1D"
movement = "4F"
count = 3
"""
CATALOGUE = """game = "wargames"
[[figures]]
name = "Pike"
points = 20
range = 6
dial = ["8, 8, 15 Toughness, 2", "6, 7, 14, 1", "4, 0, 12, 0 Demoralized"]
"""
ARMY = """name = "Pikes"
game = "wargames"
catalogue = "data/pikes.toml"  # ours
figures = [
    "Pike",  # from the catalogue
    {name = "Chief", points = 30, clicks = ["8, 9, 16, 3", "6, 8, 15, 2"]},
]
"""


def editable_team(source):
    return EditableTeam(load_team(source), load_roster(source))


def as_played(team):
    leader = getattr(team, "leader", None)
    return [each.profile for each in team.figures], None if leader is None else team.figures[leader].profile


def written(roster, folder):
    (path,) = RosterFiles.at(folder, "test", 0).write({"": [MeasuredRoster(roster, load_team(roster))]}).paths()
    return path


@pytest.fixture
def sources(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/pikes.toml").write_text(CATALOGUE)
    (tmp_path / "army.toml").write_text(ARMY)
    (tmp_path / "crew.toml").write_bytes(TYPED.replace("\n", "\r\n").encode("cp1252"))
    sectioned = next(army for seed in range(99) if "sections" in str(army := random_roster(seed)))
    return {
        "typed": tmp_path / "crew.toml",
        "own catalogue": tmp_path / "army.toml",
        "bundled": "harbor-watch",
        "bundled catalogue": "hollow-court",
        "picked": "harbor-watch:Petrel,2xBollard",
        "changed in Python": Roster.load(tmp_path / "crew.toml").without("Ox").add(figure("New", health=None)),
        "a team": random_teams.team(5),
        "sections": sectioned,
    }


def test_what_is_written_is_what_was_played(sources, tmp_path):
    rng = random.Random(1)
    for number, source in enumerate(sources.values()):
        editable = editable_team(source)
        steps = list(editable.possible_edits(0))
        rare = [[step] for step in steps if step.stat in ("count", "leader", "damage")][:9]
        for trial, fix in enumerate([[], *rare, *(sorted(rng.sample(steps, 3)) for _ in range(4))]):
            if (variant := editable.variant(fix)) and sum(step.stat == "leader" for step in fix) < 2:
                path = written(editable.rewritten(fix), tmp_path / "out" / f"{number}-{trial}")
                assert as_played(load_team(path)) == as_played(variant), (source, fix)
                assert variant.key == editable.team.key
                assert [each.key for each in editable.reread(fix).figures] == [each.key for each in variant.figures]


def test_comments_and_spellings_stay(sources, tmp_path):
    fix = [
        StatEdit(0, 0, "dexterity", -1),
        StatEdit(0, 0, "health", 1),
        StatEdit(0, 0, "strength", 1),
        StatEdit(0, 1, "movement", 1),
    ]
    text = written(editable_team(sources["typed"]).rewritten(fix), tmp_path / "out").read_text("utf-8")
    expected = TYPED.replace('dex = "3D"', 'dex = "2D+2"').replace("4d6 + 2", "5D").replace("hp = 4", "hp = 5")
    assert text.split("\n", 1)[1] == expected.replace("4F", "5F")


def test_a_dial_changes_on_every_click_that_has_the_stat(sources, tmp_path):
    path = written(editable_team(sources["own catalogue"]).rewritten([StatEdit(0, 0, "attack", 1)]), tmp_path / "a/b")
    assert [click.attack for click in load_team(path).figures[0].dials[0].clicks] == [9, 8, 0]
    assert tomllib.loads(path.read_text())["catalogue"] == "../../data/pikes.toml"
    assert "# ours" in path.read_text() and "# from the catalogue" in path.read_text()


def test_a_second_copy_of_the_only_leader_leaves_the_team_ready(sources, tmp_path):
    path = written(editable_team(sources["typed"]).rewritten([StatEdit(0, 0, "count", 1)]), tmp_path / "out")
    assert load_team(path).leader == 0


def test_a_leader_given_for_the_run_is_written(tmp_path):
    editable = EditableTeam(replace(load_team("harbor-watch"), leader=2), Roster.load("harbor-watch"))
    assert load_team(written(editable.rewritten([]), tmp_path)).leader == 2


def test_file_names_are_safe_and_distinct():
    names = ["../../etc/x", "CON", "...", "Red", "RED", "é/" * 50]
    made = file_names([team(name) for name in names])
    assert made[:5] == ["etc-x.toml", "team-con.toml", "team.toml", "red.toml", "red-2.toml"]
    assert "/" not in made[5] and len(made[5].encode()) < 255


def test_nothing_is_overwritten(sources, tmp_path):
    before = sources["typed"].read_bytes()
    for folder in (tmp_path, sources["typed"], sources["typed"] / "below"):
        with pytest.raises(InputError, match="out: "):
            wb.balance(sources["typed"], "harbor-watch", out=folder)
    assert sources["typed"].read_bytes() == before

    path = written(team("Red"), tmp_path / "out")
    assert written(team("Red"), tmp_path / "out") == path
    path.write_text(mine := path.read_text() + "# my note\n")
    with pytest.raises(InputError, match="already exists"):
        written(team("Red"), tmp_path / "out")
    assert path.read_text() == mine


def test_a_roster_that_does_not_read_back_stops_the_whole_set(sources, tmp_path):
    army = load_roster(sources["own catalogue"])
    groups = {
        "": [MeasuredRoster(team("Red"), load_team(team("Red")))],
        "fix-2": [MeasuredRoster(army, load_team(army))],
    }
    (tmp_path / "data/pikes.toml").write_text(CATALOGUE.replace("range = 6", "range = 8"))
    with pytest.raises(InputError, match=r"nothing was written.*'Pike' would not play as it was measured"):
        RosterFiles.at(tmp_path / "out", "test", 0).write(groups)
    assert not (tmp_path / "out").exists()


def test_a_failure_halfway_leaves_no_file_and_still_gives_the_answer(tmp_path, monkeypatch):
    usual = Path.replace

    def locked(draft, target):
        if target.name == "blue.toml":
            raise PermissionError(13, "Access is denied")
        return usual(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(InputError, match=r"Access is denied.\nThe answer was: No edit is needed"):
        wb.balance(team("Red"), team("Blue"), out=tmp_path / "new" / "out", tolerance=50, battles=2, workers=1)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("catalogue", "path"), [(r"C:\club\data\a.toml", "../data/a.toml"), (r"D:\data\a.toml", "D:/data/a.toml")]
)
def test_a_catalogue_on_windows_may_be_on_another_drive(catalogue, path, monkeypatch):
    monkeypatch.setattr(roster_toml, "os", SimpleNamespace(path=ntpath))
    assert roster_toml.path_from(r"C:\club\out", catalogue) == path
