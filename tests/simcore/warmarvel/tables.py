"""Short ways to set a WarMarvel table."""

from dataclasses import replace

from simcore.contract import Matchup
from simcore.dice import Pool
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.figures import Alliance, Figure, Team
from simcore.warmarvel.model.settings import Board, Settings
from tests.simcore.playing import Sampler
from tests.simcore.warmarvel import random_teams

OTHER_READINGS = [
    {"min_dice": 1},
    {"ties": "defender"},
    {"wound_penalty": "pip"},
    {"wounds": "opposed_rolls"},
    {"wounds": "every_roll"},
    {"board": Board(7, 4)},
    {"max_rounds": 4},
    {"charge_pips": "damage"},
    {"charge_pips": "both"},
    {"fliers_land": False},
    {"default_range": 2},
    {"friendly_fire": True},
    {"failed_sneak": "lose_action"},
    {"leadership_lasts": "while_standing"},
]


def figure(*skills, **printed):
    """3D in everything, unless told otherwise."""
    abilities = dict.fromkeys(("dexterity", "strength", "armor", "willpower"), Pool(3))
    return Figure(**{"name": "Figure", **abilities, **printed}, skills=skills)


def led(*figures):
    """A team that its first figure leads."""
    return Team.of("Team", figures, leader=0)


def matchup(*teams, tactic="simple", **settings):
    tactics = (tactic,) * len(teams) if isinstance(tactic, str) else tuple(tactic)
    return Matchup(teams, Settings(**settings), tactics)


def allies(seed, size, make=random_teams.heroes):
    """Two allied teams that share about so many figures."""
    return Alliance((make(seed, max(size // 2, 1)), make(seed + 10**6, size - size // 2)))


def rewritten(team):
    """With other names, labels on its skills and powers, and everything listed backwards."""
    if isinstance(team, Alliance):
        return Alliance(tuple(map(rewritten, team.members[::-1])))

    def labelled(phrases):
        return tuple(replace(phrase, label="Trick") for phrase in phrases[::-1])

    figures = [
        replace(each, name=f"Alias {number}", skills=labelled(each.skills), powers=labelled(each.powers))
        for number, each in enumerate(team.figures[::-1])
    ]
    return Team.of("Aliases", figures, len(figures) - 1 - team.leader)


SAMPLER = Sampler("warmarvel", WarMarvel(), Settings(board=Board(8, 8), max_rounds=40), random_teams.team, rewritten, 8)
SMALL = Settings(board=Board(5, 5), max_rounds=5)
HEROES = SAMPLER._replace(name="heroes", settings=SMALL, team=random_teams.heroes, most_teams=2, decisive=0)
ALLIES = HEROES._replace(name="allies", team=allies)
