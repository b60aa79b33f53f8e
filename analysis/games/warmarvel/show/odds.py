"""This module puts exact odds into words and tables."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from simcore.arrays import Array
from simcore.contract import AnyGame, AnyMatchup
from simcore.dice import Pool
from simcore.warmarvel.engine.fielded_figure import Basic
from simcore.warmarvel.model.figures import Figure, seated
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.rules import odds

from ....inputs.forms import read_by
from ....views import charts
from ....views.document import Section, Table
from ...adapter import Description
from ...narrator import Names
from ...odds_display import (
    AttackForm,
    Row,
    attack_description,
    best_attacks_table,
    by_pair,
    chance,
    grid_chart,
    mean_of,
)
from ..parse import notation

Rolled = Annotated[Pool, read_by(notation.pool), Field(examples=["3D"])]
_LOSSES_SHOWN = 6  # the long tail after these is summed into one row
_POWERS_COUNTED = (
    "Powers count as they would for figures who are unhurt, on the ground, out of each other's `within`, "
    "and whose last action was an attack."
)
_ROLES = ("hit_pool", "dodge_pool", "damage_pool", "resist_pool")


class WarMarvelAttackForm(AttackForm):
    hit: Rolled
    dodge: Rolled
    damage: Rolled
    armor: Rolled

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        return "A WarMarvel attack has hit, dodge, damage and armor. For another game, give --game."


def attack_odds(given: Mapping[str, Any], settings: Settings) -> Description:
    attack = WarMarvelAttackForm.read(given)
    hit, lost = odds.attack_odds(attack.hit, attack.dodge, attack.damage, attack.armor, settings)
    heading = f"{attack.hit} to hit against {attack.dodge}, then {attack.damage} damage against {attack.armor}"
    answer = (
        f"It hits {chance(hit)} of the time and takes health {chance(lost[1:].sum())} of the time: "
        f"{mean_of(lost):.2f} health an attack on average."
    )
    pools = {role: str(pool) for role, pool in attack}
    return attack_description(hit, lost.tolist(), Section(heading, answer, _losses(lost)), pools=pools)


def roster_odds(game: AnyGame, matchup: AnyMatchup) -> Description:
    names, figures = Names(game, matchup), [figure for side in matchup.teams for figure in side.figures]
    options: dict[tuple[int, int], list[odds.FigureOdds]] = {}
    for each in odds.matchup_odds(matchup):
        options.setdefault((each.figure, each.target), []).append(each)
    rows = [_row(max(attacks, key=_worth), names) | _steady(attacks, figures, names) for attacks in options.values()]
    teams = [team.name for team, _ in seated(matchup.teams)]
    sections = [_team_section(team, [row for row in rows if row["team"] == team]) for team in teams]
    if any(figure.powers for figure in figures):
        sections.append(Section("", parts=[_POWERS_COUNTED]))
    return Description({"attacks": rows}, rows, sections)


def _worth(attack: odds.FigureOdds) -> tuple[float, float]:
    return mean_of(attack.odds.lost), attack.odds.lost[-1]


def _losses(lost: Array) -> list[Any]:
    shown = np.bincount(np.arange(len(lost)).clip(max=max(_LOSSES_SHOWN, 2 * round(mean_of(lost)))), weights=lost)
    labels = [str(health) for health in range(len(shown))]
    if len(shown) < len(lost):
        labels[-1] += " or more"
    rows = [[label, chance(shown[place]), chance(shown[place:].sum())] for place, label in enumerate(labels)]
    axes = f"Health lost (the last bar is {labels[-1]})", "Chance (%)"
    return [
        Table(["Health lost", "Chance", "This or more"], rows, "Misses are included."),
        charts.bars("The chance of each loss of health.", range(len(shown)), [("", list(100 * shown))], axes),
    ]


def _row(attack: odds.FigureOdds, names: Names) -> dict[str, Any]:
    return {
        "team": names.teams[attack.figure],
        "figure": names.figures[attack.figure],
        "target_team": names.teams[attack.target],
        "target": names.figures[attack.target],
        "attack": names.deed(attack.figure, attack.deed),
        **dict.fromkeys(_ROLES),
        **dict(zip(_ROLES, map(str, attack.pools), strict=False)),
        "hit": attack.odds.hit,
        "mean_damage": mean_of(attack.odds.lost),
        "fells": float(attack.odds.lost[-1]),
    }


def _steady(attacks: Sequence[odds.FigureOdds], figures: Sequence[Figure], names: Names) -> dict[str, Any]:
    """Describe the best of the attacks that need no recharging and never run out."""
    skills = enumerate(figures[attacks[0].figure].skills, len(Basic))  # by the numbers of their deeds
    limited = {deed for deed, skill in skills if skill.uses or skill.recharge}
    best = max((each for each in attacks if each.deed not in limited), key=_worth)
    return {"steady_attack": names.deed(best.figure, best.deed), "steady_mean_damage": mean_of(best.odds.lost)}


def _team_section(team: str, rows: Sequence[Row]) -> Section:
    attacks = by_pair(rows)
    caption = "The attack that takes most health from one target, overkill not counted. Fells: from full health."
    tables = [best_attacks_table(attacks, "Health taken", caption)]
    figure, target, attack, _, mean, _ = max(tables[0].rows, key=lambda cells: float(cells[4]))
    answer = f"Its strongest attack is {figure}'s on {target} ({attack}), which takes {mean} health on average."
    grid = {pair: row["mean_damage"] for pair, row in attacks.items()}
    fallbacks = [
        [*pair, row["steady_attack"], f"{row['steady_mean_damage']:.2f}"]
        for pair, row in attacks.items()
        if row["steady_attack"] != row["attack"]
    ]
    if fallbacks:
        caption = "While the best is spent or recharging."
        tables.append(Table(["Figure", "Against", "Next best", "Health taken"], fallbacks, caption))
    return Section(team, answer, [*tables, grid_chart(f"Health that each figure of {team} takes in one attack.", grid)])
