"""Random invented armies, for tests and the benchmark. They are written as a roster is, and so can be saved as one."""

import random

from simcore.wargames.model.abilities import ABILITIES, DEMORALIZED
from warbalance.loading.teams import load_team

EVERY_ABILITY = [ability for ability in ABILITIES if ability != DEMORALIZED]
_FACTIONS = ("Amber", "Basalt", "Coral", "Mage Spawn")


def random_dial(rng, size, abilities, often, skulls=False):
    """`size` runs from 0 for a weakling to 1 for a champion."""
    clicks = rng.randint(4, 6) + round(4 * size)
    first = rng.choice((6, 8, 8, 10)), 7 + 4 * size + rng.random(), 14 + 3 * size + rng.random(), 1.3 + 2.5 * size
    cells = [
        [str(max(1, round(value - fall * n / clicks))) for n in range(clicks)]
        for value, fall in zip(first, (4, 5, 5, 2), strict=True)
    ]
    for stat, column in enumerate(cells):
        choices = [ability for ability in abilities if ability.usual_stat == stat]
        if choices and rng.random() < often:
            ability, start = rng.choice(choices), rng.choice((0, 0, 0, 2))
            for n in range(start, rng.randint(3, clicks)):
                column[n] += f" {ability}"
    if skulls:
        cells[3][-2:], cells[0][-1] = ["skull"] * 2, "skull"
    elif rng.random() < 0.7:
        cells[1][-1], cells[3][-1] = "0", "0 Demoralized"
    shoots = any(ability.action == "ranged" and ability.name in str(cells) for ability in abilities)
    reach = rng.choice((6, 8, 10, 12)) if shoots or rng.random() < 0.35 else 0
    return {
        "range": reach,
        "targets": rng.choice((1, 1, 1, 1, 2, 3)),
        "dial": list(map(", ".join, zip(*cells, strict=True))),
    }


def random_figure(rng, name, abilities=EVERY_ABILITY, often=0.4, exotic=True):
    """`exotic` allows mounts, wide arcs and multi-dial figures."""
    size = rng.betavariate(1.3, 2.6)
    figure = {"name": name, "points": round(9 + 28 * size + 40 * size**2), "faction": rng.choice(_FACTIONS)}
    if exotic and rng.random() < 0.04:
        sections = [random_dial(rng, size, abilities, often, skulls=True) for _ in range(rng.randint(2, 4))]
        return figure | {"points": figure["points"] * len(sections), "sections": sections}
    if exotic:
        figure |= {"mounted": rng.random() < 0.12, "arc": rng.choice((90, 90, 90, 180, 270))}
    return figure | random_dial(rng, size, abilities, often)


def random_roster(seed, points=200, **style):
    """As near to the points as random figures come."""
    rng, figures, left = random.Random(seed), [], points
    for number in range(points):
        figure = random_figure(rng, f"Figure {number}", **style)
        if figure["points"] <= left:
            figures.append(figure)
            left -= figure["points"]
        if left < 12:
            break
    return {"name": f"Army {seed}", "game": "wargames", "figures": figures}


def army_of(roster):
    return load_team(roster | {"game": "wargames"})


def random_army(seed, points=200, **style):
    return army_of(random_roster(seed, points, **style))
