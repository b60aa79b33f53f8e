"""Short ways to write scripts and to set tables for them."""

import random
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import tomlkit

from simcore.contract import Matchup
from simcore.events import Transcript
from simcore.loop import play
from simcore.wargames.game import WarGames
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.scenario import Hold, Scenario
from simcore.warmarvel.model.settings import Board, Settings
from tests.simcore.playing import plain
from tests.simcore.wargames.random_armies import random_army
from tests.simcore.warmarvel import random_teams
from tests.simcore.warmarvel.tables import allies
from warbalance.games.wargames.adapter import ADAPTER
from warbalance.inputs.scripts import ScriptFile

WARGAMES = WarGames()
WARMARVEL = WarMarvel()
SMALL = Settings(board=Board(6, 6), max_rounds=7)
WALLED = replace(SMALL, scenario=Scenario(blocked=frozenset({(2, 2), (3, 2), (2, 3), (4, 3)}), hold=Hold((3, 3), 3)))
TABLES = {
    "printed": (random_teams.team, 2, SMALL),
    "powers": (random_teams.heroes, 2, replace(SMALL, failed_sneak="lose_action")),
    "walls": (random_teams.heroes, 2, WALLED),
    "ruler": (random_teams.heroes, 2, replace(SMALL, measure="ruler")),
    "three": (random_teams.team, 3, replace(SMALL, measure="orthogonal")),
    "allies": (allies, 2, SMALL),
}


def script(game, *rules, **head):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "test.toml"
        path.write_text(tomlkit.dumps(head | {"rules": list(rules)}))
        return ScriptFile(path, game).script


def everything(game, seed=0):
    """A script with every verb in every way, each now and then, and with every other word somewhere."""
    rng, words = random.Random(seed), game.vocabulary
    rules = []
    for do, verb in words.verbs.items():
        for using in [None, *(word for word in verb.using if game is WARGAMES or word.islower())]:
            common = do in ("pass", "end turn", "retreat", "go home", "approach", "engage", "land", "take off")
            rule = {"do": do, "when": [f"chance {8 if common else 60}%"]} | ({"using": using} if using else {})
            if verb.sides:
                side = rng.choice(verb.sides)
                rule["to"] = side if side == "objective" else f"{rng.choice(words.ranks)} {side}"
            rules.append(rule)
    rules = [rule for rule in rules if rule.get("using") not in ("plain", "no sneak") or rule["do"] == "attack"]
    rules.sort(key=lambda rule: (rule["do"] == "attack", "using" not in rule))
    rules += [
        {"do": "retreat", "when": ["chance 20%", rng.choice([*words.traits]), "no 2 friends within 1 of leader"]},
        {"do": "pass", "when": ["chance 2%", *(f"{measure} >= 0" for measure in words.measures)]},
        {"do": "engage", "to": " ".join(f"not {trait}" for trait in words.traits), "when": "chance 30%"},
    ]
    return script(game, *rules, otherwise=game.tactics[seed % 2])


def fights(table, tactics, variants=5):
    make, sides, settings = TABLES[table]
    return [
        Matchup(
            tuple(make(10 * variant + side, 2 + (variant + side) % 3) for side in range(sides)),
            settings,
            tuple(tactics[(variant + side) % len(tactics)] for side in range(sides)),
        )
        for variant in range(variants)
    ]


def games(tactics, sides=2, variants=5, **settings):
    return [
        Matchup(
            tuple(random_army(10 * variant + side, often=0.7) for side in range(sides)),
            ADAPTER.read_settings({"max_rounds": 14, "table": "24x24"} | settings),
            tuple(tactics[(variant + side) % len(tactics)] for side in range(sides)),
        )
        for variant in range(variants)
    ]


def told(game, matchups, battles, listener=None):
    """Each battle's matchup, events and record."""
    transcript = listener or Transcript()
    records = play(game, matchups, np.arange(battles), 1, transcript)
    return [
        (matchup, transcript.events[place * battles + n], plain(records.map(lambda v, at=(..., place, n): v[at])))
        for place, matchup in enumerate(matchups)
        for n in range(battles)
    ]
