"""Whatever `check` accepts plays: the cookbook's recipes, alone and in pairs, on every build, under every tactic.

NumPy may give no warning, and the referee, who has no tables or bytes to overflow, follows a battle of each matchup.
"""

import math
import random
from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import combinations_with_replacement, cycle, product

import numpy as np
import pytest

import warbalance as wb
from simcore.events import Transcript
from simcore.loop import play
from simcore.warmarvel.engine.fielded_figure import standard_order
from simcore.warmarvel.engine.tables import FigureTables
from simcore.warmarvel.model.figures import Leadership, Team
from simcore.warmarvel.model.settings import Board
from tests.simcore.playing import plain
from tests.simcore.warmarvel.referee import judge
from tests.simcore.warmarvel.tables import matchup
from warbalance.games.warmarvel.adapter import ADAPTER
from warbalance.games.warmarvel.parse import notation
from warbalance.games.warmarvel.parse.power_hints import RECIPES
from warbalance.games.warmarvel.variants import COMMON_SKILLS
from warbalance.loading.tactics import every_tactic
from warbalance.loading.teams import load_team

pytestmark = pytest.mark.filterwarnings("error")

LARGEST, FASTEST = f"{notation.MOST_DICE}D+{notation.MOST_PIPS}", notation.MOST_AREAS
KEYS = ("dexterity", "strength", "armor", "willpower", "health", "movement")
BUILDS = {
    "weak": ("0D", "0D", "0D", "0D", 1, 0),
    "plain": ("3D", "3D", "3D", "3D", 3, 3),
    "extreme": (LARGEST, LARGEST, LARGEST, LARGEST, notation.MOST_HEALTH, FASTEST),
    # This is the most health with which a Boost of one die per wound is accepted.
    "flier": (LARGEST, "0D", "1D", "0D", notation.MOST_DICE + 1, f"{FASTEST}F"),
    "teleporter": ("0D", LARGEST, "0D", LARGEST, 2, f"{FASTEST}T"),
}
TACTICS = every_tactic(ADAPTER.game)
SETTINGS = {"board": Board(5, 3), "max_rounds": 2}
TEAM_SIZE = 5


class Witness(Transcript):
    """Keeps every event of the first few battles, and the most dice that were rolled at once in each of them all."""

    def __init__(self, battles, transcribed):
        super().__init__()
        self.dice, self.transcribed = np.zeros(battles, int), transcribed

    def on_event(self, kind, battle_ids, **columns):
        if kind == "roll":
            np.maximum.at(self.dice, battle_ids, columns["dice"])
        kept = battle_ids < self.transcribed
        told = {name: each[..., kept] if np.ndim(each) else each for name, each in columns.items()}
        super().on_event(kind, battle_ids[kept], **told)


def written(build, *recipes):
    figure = {"name": "Hero", **dict(zip(KEYS, BUILDS[build], strict=True))}
    skills = [recipe.value for recipe in recipes if recipe.key == "skills"]
    return figure | {recipe.key: recipe.value for recipe in recipes} | {"skills": skills}


def accepted(*figures):
    """The team, or None if it is refused for one of the reasons that a recipe can be."""
    try:
        return load_team({"name": "Team", "leader": "Hero", "figures": list(figures)})
    except wb.InputError as refusal:
        assert "could add up to" in str(refusal) or "already has" in str(refusal)
        return None


def play_every_way(fights, judged):
    """Play each under every tactic in one arena, and judge it under so many. Returns the most dice rolled in each."""
    turns = [(fight, number + turn) for turn in range(len(TACTICS)) for number, fight in enumerate(fights)]
    every_way = [replace(fight, tactics=(TACTICS[turn % len(TACTICS)],) * 2) for fight, turn in turns]
    witness = Witness(len(every_way), transcribed=judged * len(fights))
    records = play(ADAPTER.game, every_way, np.arange(1), 1, witness)
    for number, fight in enumerate(every_way[: witness.transcribed]):
        judge(fight, witness.events[number], plain(records.map(lambda values, at=number: values[..., at, 0])))
    return witness.dice.reshape(len(TACTICS), -1).max(axis=0)


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.power)
def test_a_recipe_plays_with_nobody_else_in_the_arena(recipe):
    """No bigger figure is there to make a table large enough."""
    teams = {build: accepted(written(build, recipe), written(build) | {"name": "Friend"}) for build in BUILDS}
    assert all(team or build == "extreme" for build, team in teams.items())
    for build, ours in teams.items():
        if ours:
            play_every_way([matchup(ours, accepted(written(build)), **SETTINGS)], judged=len(TACTICS))


def needs(figure):
    """One such figure turns off tables for its whole arena, so those with other needs are played apart."""
    if any(word in phrase for phrase in figure.phrases for word in ("Boost", "Immune", "Afflict")):
        return "changing pools"
    return "nothing" if all(skill.plain for skill in figure.skills) else "options"


@cache
def figures_with_pairs():
    figures = defaultdict(list)
    for build, pair in product(BUILDS, combinations_with_replacement(RECIPES, 2)):
        if team := accepted(written(build, *pair)):
            figures[needs(team.figures[0])] += team.figures
    return figures


def teams_of(figures):
    """An even number of teams that between them hold all the figures, under each common leadership skill in turn."""
    shuffled = random.Random(0).sample(figures, len(figures))
    count = 2 * math.ceil(len(figures) / (2 * TEAM_SIZE))
    for number, skill in zip(range(count), cycle(COMMON_SKILLS)):
        leader, *rest = shuffled[number::count]
        yield Team.of("Team", [replace(leader, leadership=Leadership(skill)), *rest], leader=0)


@pytest.mark.parametrize("need", ["nothing", "options", "changing pools"])
def test_every_pair_of_recipes_plays_under_every_tactic(need):
    teams = list(teams_of(figures_with_pairs()[need]))
    fights = [matchup(*pair, **SETTINGS) for pair in zip(teams[::2], teams[1::2], strict=True)]
    for fight in fights:
        ADAPTER.game.check(fight)
    # An arena's dice are tabled up to its largest pool, which would hide a bound that is too low for one matchup.
    most_dice = np.array([FigureTables([fight], {"simple": standard_order}).most_dice for fight in fights])
    rolled = play_every_way(fights, judged=1)
    assert rolled.any() and (rolled <= most_dice).all()
