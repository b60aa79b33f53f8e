"""A number added to a game's `Settings` can be set and is varied, with no entry anywhere else."""

from dataclasses import dataclass, replace
from typing import Literal

import pytest

import warbalance as wb
from simcore.settings import setting
from simcore.warmarvel.model.settings import Settings
from warbalance.games import adapter_for
from warbalance.games.warmarvel.adapter import WarMarvelAdapter
from warbalance.inputs.settings import read_settings, settings_in


def other_readings(settings):
    declared = settings_in(type(settings)).items()
    return [(key, value) for key, each in declared for value in each.alternatives(getattr(settings, key))]


@dataclass(frozen=True)
class MadeUp:
    help_health: int = 1
    purse: int = 300
    handicap: int = -2
    reach: int = setting(4, limits=(1, 9), alternatives=(2, 4, 8))
    rerolls: int = setting(0, limits=(0, 3))
    scale: float = 1.5
    cover: float | None = setting(1.0, limits=(0, 1))
    cap: int | None = setting(None, limits=(1, 20), alternatives=(10,))
    sides: Literal[6, 8] = 6
    explodes: bool = False


@pytest.mark.parametrize(
    ("key", "written", "value"),
    [
        ("help_health", "2", 2),
        ("help_health", 0, 0),
        ("purse", "400", 400),
        ("handicap", "-5", -5),
        ("reach", "9", 9),
        ("scale", "2.25", 2.25),
        ("scale", 2, 2.0),
        ("cover", "none", None),
        ("cap", "12", 12),
        ("cap", None, None),
        ("sides", "8", 8),
    ],
)
def test_a_number_is_read_by_its_field(key, written, value):
    read = read_settings(MadeUp, {key: written}, {})
    assert read == replace(MadeUp(), **{key: value}) and type(getattr(read, key)) is type(value)


@pytest.mark.parametrize(
    ("key", "written", "message"),
    [
        ("help_health", "101", "101 is out of range. Give a number from 0 to 100."),
        ("help_health", "-1", "from 0 to 100"),
        ("help_health", "1.5", "not a whole number. Give one from 0 to 100."),
        ("help_health", "none", "not a whole number"),
        ("reach", "0", "from 1 to 9"),
        ("cap", "21", "from 1 to 20"),
        ("cover", "1.01", "not a number from 0 to 1."),
        ("scale", "nan", "not a number from 0 to 100."),
        ("scale", "wide", "not a number from 0 to 100."),
        ("scale", True, "not a number from 0 to 100."),
    ],
)
def test_a_bad_number_is_refused_with_its_range(key, written, message):
    with pytest.raises(wb.InputError, match=f"setting {key}") as refusal:
        read_settings(MadeUp, {key: written}, {})
    assert message in str(refusal.value)


def test_each_number_is_varied_to_its_alternatives_or_else_to_the_nearest_within_its_limits():
    assert other_readings(MadeUp()) == [
        *[("help_health", 0), ("help_health", 2), ("purse", 299), ("purse", 301), ("handicap", -3), ("handicap", -1)],
        *[("reach", 2), ("reach", 8), ("rerolls", 1), ("scale", 1.35), ("scale", 1.65), ("cover", 0.9), ("cap", 10)],
        *[("sides", 8), ("explodes", True)],
    ]


@pytest.mark.parametrize(
    ("game", "numbers"), [("warmarvel", {"default_range": [4, 8]}), ("wargames", {"base": [1.2, 1.6]})]
)
def test_the_games_vary_their_own_numbers_but_not_the_round_limit(game, numbers):
    varied = {}
    for key, value in other_readings(adapter_for(game).read_settings({})):
        varied.setdefault(key, []).append(value)
    assert numbers.items() <= varied.items() and "max_rounds" not in varied


@dataclass(frozen=True)
class HouseRules(Settings):
    help_health: int = 1


def test_robustness_takes_and_varies_a_new_number(monkeypatch):
    monkeypatch.setattr(WarMarvelAdapter, "settings", HouseRules)
    lone = {"name": "Ox", "dexterity": "3D", "strength": "3D", "armor": "3D", "willpower": "3D"}
    rosters = [{"name": name, "figures": [lone]} for name in "AB"]
    settings = {"help_health": "2", "max_rounds": 1}
    result = wb.robustness(*rosters, settings=settings, tactic="simple", battles=2, workers=1)
    assert result.to_dict()["settings"]["help_health"] == 2
    assert {"help_health=1", "help_health=3"} <= {row["change"] for row in result.rows()}
