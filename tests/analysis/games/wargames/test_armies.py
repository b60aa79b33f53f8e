"""Armies and catalogues as users write them, and the questions asked of them."""

import json
from dataclasses import replace

import pytest

import warbalance
from simcore.wargames.model.abilities import ABILITIES, COMMAND
from tests.simcore.wargames.random_armies import army_of, random_army
from warbalance.games.wargames.adapter import ADAPTER
from warbalance.games.wargames.parse import notation
from warbalance.inputs.errors import InputError
from warbalance.loading.matchup import settings_record
from warbalance.loading.teams import bundled_names, load_team

GUARD = {"name": "Guard", "points": 20, "dial": ["8 Charge, 9, 16 Toughness, 3", "6, 8, 15, 2"]}


def click(number, speed, **abilities):
    named = dict.fromkeys(("speed", "attack", "defense", "damage"))
    named |= {stat: {"id": 1, "name": name, "optional": True} for stat, name in abilities.items()}
    return {"click": number, "speed": speed, "attack": 8, "defense": 15, "damage": 2, "abilities": named}


@pytest.fixture
def army(tmp_path):
    """Loads an army that takes these figures from a JSON catalogue in the folder above it."""
    common = {"faction": "Riders", "range": 0, "targets": 1, "arc_raw": "90", "starting_click": 0, "rarity": "2"}
    rider = [click(0, 11), click(1, 10, attack="FLAME LIGHTNING"), click(2, 9, defense="pole-arm"), click(3, 0)]
    figures = [
        {"name": "Rider - *", "rank": "Weak", "points": 20, "dial": rider, "mounted": True, "arc_raw": "270"}
        | {"starting_click": 1, "num_live_clicks": 2, "targets": 0, "range": None},
        {"name": "Rider - **", "rank": "Standard", "points": 25, "dial": rider[:2]},
        {"name": "Khan - Unique", "rank": "Unique", "points": 60, "dial": rider[:1]},
        {"name": "Oddity", "rank": "Weak", "points": 9, "dial": [click(0, 8, damage="Teleport")]},
    ]
    (tmp_path / "set.json").write_text(json.dumps({"count": 4, "figures": [common | each for each in figures]}))
    (tmp_path / "armies").mkdir()

    def load(*entries, catalog="../set.json"):
        path = tmp_path / "armies" / "army.toml"
        path.write_text(
            f'name = "A"\ngame = "wargames"\ncatalog = "{catalog}"\n' + "".join(f"[[figures]]\n{e}\n" for e in entries)
        )
        return load_team(path)

    return load


def test_a_json_catalogue(army):
    first, second, khan = army('name = "rider - *"\ncount = 2', 'name = "Khan - Unique"\npoints = 70').figures
    (dial,) = first.dials
    assert (first.name, second.name, first.mounted, dial.arc, dial.range, dial.targets) == (
        "Rider - * 1",
        "Rider - * 2",
        True,
        270,
        0,
        1,
    )
    assert [(each.speed, *map(str, each.showing)) for each in dial.clicks] == [(10, "Flame/Lightning"), (9, "Pole Arm")]
    assert (khan.points, khan.unique, first.key != second.key) == (70, True, True)


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        (['name = "Khan - Unique"\ncount = 2'], "'Khan - Unique': it is Unique"),
        (['name = "Khan - Unique"', 'name = "khan - unique"'], "it is Unique"),
        (['name = "Oddity"'], "'Oddity': dial: click 0: unknown ability 'Teleport'"),
        (['name = "Rider"'], r"Choose from: 'Rider - \*', 'Rider - \*\*'"),
        (['name = "Kahn - Unique"'], "Did you mean 'Khan - Unique'"),
        (['name = "Oddity"\ncuont = 2'], "Did you mean 'count'"),
    ],
)
def test_faults_name_the_figure_and_the_cause(army, entries, words):
    with pytest.raises(InputError, match=words):
        army(*entries)


def test_a_missing_catalogue(army):
    with pytest.raises(InputError, match="catalog: there is no file"):
        army('name = "Oddity"', catalog="set.json")


@pytest.mark.parametrize(
    "written",
    [
        "8 charge | 9 | 16 TOUGHNESS | 3",
        "8 Charge/9/16 Toughness/3",
        ["8 (Charge)", 9, "16 Toughness", 3.0],
        {"speed": 8, "attack": 9, "defense": 16, "damage": 3, "abilities": ["Toughness", "Charge"]},
        {"Speed": "8 Charge", "attack": 9, "defense": 16, "damage": 3, "abilities": {"defense": "Toughness"}},
    ],
)
def test_ways_to_write_a_click(written):
    assert notation.click(written) == notation.click(GUARD["dial"][0])


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"dial": ["8 Chrage, 9, 16, 3"]}, "speed: unknown ability 'Chrage'. Did you mean 'Charge'"),
        ({"dial": ["8, 9, 16"]}, "is not a click"),
        ({"dial": ["8, 9, 160, 3"]}, "out of range"),
        ({"dial": ["8, 9, 16, 3", "8, skull, 16, 3"]}, "only the sections"),
        ({"dial": None}, "it has no dial"),
        ({"points": None}, "points: it is missing"),
        ({"sections": [{"dial": GUARD["dial"]}] * 5}, "give 2 to 4"),
        ({"arc": 400}, "from 1 to 360"),
    ],
)
def test_a_bad_figure(changes, words):
    with pytest.raises(InputError, match=words):
        army_of({"name": "A", "figures": [GUARD | changes]})


def test_what_check_shows_can_be_read_again():
    for army in map(random_army, range(20)):
        data = json.loads(json.dumps(ADAPTER.describe(army).data))
        assert army_of({"name": army.name, "figures": data["figures"]}) == army


def test_settings_can_be_given_again_as_they_are_recorded():
    for terrain in ("Deep water 4x2.5 at 9,20; hindering 3 at 18, 18", 4, "none"):
        settings = ADAPTER.read_settings({"terrain": terrain, "table": "48 x 36", "base": "1.5"})
        assert ADAPTER.read_settings(settings_record(settings)) == settings


def test_the_bundled_armies_show_every_ability():
    armies = list(map(load_team, bundled_names("wargames")))
    figures = [figure for army in armies for figure in army.figures]
    assert len(armies) == 4 and all(190 <= army.points <= 200 for army in armies)
    assert {ability for figure in figures for ability in figure.abilities} == set(ABILITIES)
    assert any(len(figure.dials) > 1 for figure in figures)


def test_command_is_taken_away_or_given_with_the_dice_kept():
    for army in map(load_team, ("lantern-legion", "hollow-court")):
        without, (commanded,) = ADAPTER.leadership.without(army), ADAPTER.leadership.skills(army).values()
        assert [sum(COMMAND in each.abilities for each in one.figures) for one in (without, commanded)] == [0, 1]
        assert ADAPTER.leadership.without(commanded) == without
        assert replace(without, figures=()) == replace(army, figures=())


def test_a_replay_tells_the_battle_that_match_played():
    armies, options = ("hollow-court", "gearwright-guild"), {"settings": {"max_rounds": 20, "terrain": 3}}
    row = warbalance.match(*armies, battles=3, workers=1, **options).per_battle.iloc[2]
    told = warbalance.replay(*armies, battle=2, **options)
    assert (told.winner, told.described.data["actions"]) == (row["winner"], row["actions"])
    assert all(event["text"] for event in json.loads(json.dumps(told.events)) if event["kind"] in ("attack", "move"))


def test_games_cannot_be_mixed():
    with pytest.raises(InputError, match="different games"):
        warbalance.match("hollow-court", bundled_names("warmarvel")[0])


def test_sections_of_one_name_are_numbered_and_each_has_its_odds():
    heads = [{"name": "Head", "dial": [click]} for click in ("8, 12, 16, 4", "8, 5, 16, 1")]
    hydra = {"name": "Lair", "game": "wargames", "figures": [{"name": "Hydra", "points": 50, "sections": heads}]}
    assert [dial.name for dial in load_team(hydra).figures[0].dials] == ["Head 1", "Head 2"]
    result = warbalance.odds(hydra, {"name": "Watch", "figures": [GUARD]})
    assert len(result.document().sections[0].parts[0].rows) == 2
