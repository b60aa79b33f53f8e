"""This module puts exact odds into words and tables."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product
from typing import Annotated, Any

from pydantic import Field

from simcore.contract import AnyMatchup
from simcore.wargames.model.figures import Army
from simcore.wargames.model.settings import DiceRule, Settings
from simcore.wargames.rules import odds

from ....inputs.forms import read_by
from ....inputs.values import parse_int
from ....views import charts
from ....views.document import Section, Table
from ...adapter import Description
from ...odds_display import AttackForm, Row, attack_description, best_attacks_table, by_pair, chance, grid_chart
from .roster import dial_name

_DICE = {"wargames": "the War Games dice", "unlimited": "the printed dice"}
Value = Annotated[int, read_by(parse_int, 0, 99)]


class WarGamesAttackForm(AttackForm):
    attack: Annotated[Value, Field(examples=["9"])]
    defense: Annotated[Value, Field(examples=["16"])]
    damage: Value = 1

    @classmethod
    def advice(cls, unknown_key: object) -> str:
        return "A War Games attack has attack, defense and damage."


def attack_odds(given: Mapping[str, Any], settings: Settings) -> Description:
    attack = WarGamesAttackForm.read(given)
    result = odds.attack_odds(settings.dice, attack.attack, attack.defense, [attack.damage])
    shares, mean = result.clicks.tolist(), result.mean_clicks()
    heading = f"Attack {attack.attack} against defense {attack.defense}, damage {attack.damage}, {_DICE[settings.dice]}"
    answer = (
        f"It hits {chance(result.hit)} of the time, for {mean:.2f} clicks an attack on average. "
        f"A critical miss, which costs the attacker a click, comes {chance(result.critical_miss)} of the time."
    )
    cells = [[str(clicks), chance(share)] for clicks, share in enumerate(shares) if share]
    table = Table(["Clicks", "Chance"], cells, "Misses are included.")
    percents = [("", [100 * share for share in shares])]
    chart = charts.bars("The chance of each number of clicks.", range(len(shares)), percents, ("Clicks", "Chance (%)"))
    criticals = {"critical_hit": result.critical_hit, "critical_miss": result.critical_miss}
    section = Section(heading, answer, [table, chart])
    return attack_description(result.hit, shares, section, **criticals, values=dict(attack))


def roster_odds(matchup: AnyMatchup) -> Description:
    rows = [row for pair in permutations(matchup.teams, 2) for row in _best_attacks(*pair, matchup.settings.dice)]
    sections = [_section(army.name, [row for row in rows if row["team"] == army.name]) for army in matchup.teams]
    return Description({"attacks": rows}, rows, sections)


def _best_attacks(army: Army, enemy: Army, dice: DiceRule) -> Iterator[dict[str, Any]]:
    ours, theirs = ([(figure, dial) for figure in each.figures for dial in figure.dials] for each in (army, enemy))
    for (figure, dial), (target, aimed_at) in product(ours, theirs):
        options: list[dict[str, Any]] = []
        for name, result in odds.opening_attacks(dice, figure, dial, target, aimed_at):
            lost, fells = result.mean_clicks(aimed_at.life), math.fsum(result.clicks[aimed_at.life :])
            options.append({"attack": name, "hit": result.hit, "mean_damage": lost, "fells": fells})
        if options:
            best = max(options, key=lambda option: option["mean_damage"])
            attacker = {"team": army.name, "figure": dial_name(figure, dial)}
            yield {**attacker, "target_team": enemy.name, "target": dial_name(target, aimed_at), **best}


def _section(team: str, rows: Sequence[Row]) -> Section:
    if not rows:
        return Section(team, "None of its figures can attack.")
    attacks = by_pair(rows)
    top = max(rows, key=lambda row: row["mean_damage"])
    answer = "Its strongest attack is {figure}'s on {target}: {mean_damage:.2f} clicks on average.".format_map(top)
    caption = "One figure on one, from the front, with no friend's help. Fells: turns a fresh dial to its end."
    means = {pair: row["mean_damage"] for pair, row in attacks.items()}
    table = best_attacks_table(attacks, "Clicks", caption)
    return Section(team, answer, [table, grid_chart(f"Clicks that each figure of {team} deals in one attack.", means)])
