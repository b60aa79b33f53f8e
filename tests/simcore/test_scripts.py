"""Scripts in battle: the same as a built-in, legal, and the same alone as in a block."""

from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from simcore.events import Transcript
from tests.simcore.scripting import TABLES, WARGAMES, WARMARVEL, everything, fights, games, told
from tests.simcore.wargames.referee import Referee
from tests.simcore.warmarvel.referee import judge
from warbalance.inputs.scripts import ScriptFile
from warbalance.loading.tactics import every_tactic, read_tactics


class WithLines(Transcript):
    kinds = ("line",)

    def __init__(self):
        super().__init__()
        self.fired = Counter()

    def on_event(self, kind, battle_ids, **columns):
        if kind == "line":
            self.fired[int(np.max(columns["line"]))] += len(battle_ids)
        else:
            super().on_event(kind, battle_ids, **columns)


def simple_script(game):
    return ScriptFile(Path(__file__).with_name(f"simple-{game.name}.toml"), game).script


def stories(battles):
    return [(events, record) for _, events, record in battles]


@pytest.mark.parametrize("table", TABLES)
def test_warmarvels_simple_as_a_script_plays_the_very_same_battles(table):
    script, heard = simple_script(WARMARVEL), WithLines()
    scripted = told(WARMARVEL, fights(table, [script]), 10, heard)
    assert stories(scripted) == stories(told(WARMARVEL, fights(table, ["simple"]), 10))
    assert heard.fired[1] and not heard.fired[len(script.lines)]


@pytest.mark.parametrize(("sides", "terrain"), [(2, 0), (3, 3)])
def test_war_games_simple_as_a_script_plays_the_very_same_battles(sides, terrain):
    script, heard = simple_script(WARGAMES), WithLines()
    scripted = told(WARGAMES, games([script], sides, terrain=terrain), 4, heard)
    assert stories(scripted) == stories(told(WARGAMES, games(["simple"], sides, terrain=terrain), 4))
    assert heard.fired[0] and not heard.fired[len(script.lines)]


@pytest.mark.parametrize("table", ["ruler", "three", "walls"])
def test_the_warmarvel_referee_passes_every_script(table):
    tactics = [*every_tactic(WARMARVEL)[2:], everything(WARMARVEL), everything(WARMARVEL, 1)]
    seen = sum((judge(*battle) for battle in told(WARMARVEL, fights(table, tactics, 7), 4)), Counter())
    assert seen["attack"] and seen["move"]


def test_every_warmarvel_verb_fires_legally():
    script, heard = everything(WARMARVEL, 1), WithLines()
    for battle in told(WARMARVEL, fights("walls", [script], 40), 4, heard):
        judge(*battle)
    assert {line.do for number, line in enumerate(script.lines) if heard.fired[number]} == {*WARMARVEL.vocabulary.verbs}


def refereed(battles):
    for matchup, events, record in battles:
        assert Referee(matchup).follow(events).winner == record["winner"]


def test_the_war_games_referee_passes_every_bundled_script():
    refereed(told(WARGAMES, games(every_tactic(WARGAMES)[2:], terrain=2), 2))


def test_every_war_games_verb_fires_legally():
    script, heard = everything(WARGAMES), WithLines()
    refereed(told(WARGAMES, games([script], variants=30, max_rounds=18), 2, heard))
    assert {line.do for number, line in enumerate(script.lines) if heard.fired[number]} == {*WARGAMES.vocabulary.verbs}


@pytest.mark.parametrize("game", [WARMARVEL, WARGAMES], ids=lambda game: game.name)
def test_a_battle_is_the_same_alone_as_packed_with_others(game):
    tactics = [everything(game), everything(game, 1), every_tactic(game)[-1]]
    matchups = fights("powers", tactics, 3) if game is WARMARVEL else games(tactics, variants=2, max_rounds=7)
    packed = told(game, matchups, 4)[::4]
    assert [record for *_, record in packed] == [told(game, [each], 1)[0][2] for each in matchups]


@pytest.mark.parametrize("game", [WARMARVEL, WARGAMES], ids=lambda game: game.name)
def test_sloppy_with_no_errors_is_the_tactician(game):
    def played(tactic):
        tactics = read_tactics(game, tactic, [None])
        return stories(told(game, fights("printed", tactics) if game is WARMARVEL else games(tactics, variants=2), 2))

    assert played("sloppy:0") == played("tactician") != played("sloppy:50%")
