"""Small rosters whose answers can be reasoned out."""

from warbalance import Roster

QUICK = {"tactic": "simple", "workers": 1}


def figure(name, **changes):
    return {"name": name, "dexterity": "3D", "strength": "4D", "armor": "3D", "willpower": "3D"} | changes


def team(name, count=1, **changes):
    """One kind of figure, however many of it."""
    return Roster(name, [figure(name, count=count, **changes)])


def squad(name, **leads):
    """Three different figures. `boss="Morale"` gives the boss that skill."""
    figures = {
        "boss": figure("Boss", willpower="5D", skills=["Blast 4D range 4"]),
        "seer": figure("Seer", willpower="3D+1", skills=["Mental Blast 3D+2 range 4"]),
        "ox": figure("Ox", strength="5D", willpower="2D", health=4, movement=5),
    }
    return Roster(name, [each | ({"leadership": leads[key]} if key in leads else {}) for key, each in figures.items()])


def army(name, count, faction="Red", reach=8, **abilities):
    click = {"speed": 8, "attack": 9, "defense": 14, "damage": 2, "abilities": abilities}
    figure = {"name": name, "points": 30, "faction": faction, "range": reach, "dial": [click] * 3, "count": count}
    return {"name": name, "game": "wargames", "figures": [figure]}


def answers(result):
    return {section.heading: section.answer for section in result.document().sections}
