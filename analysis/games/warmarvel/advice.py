"""What a designer would want to hear before playing: figures out of danger, and rules that can never matter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from simcore.contract import AnyMatchup
from simcore.warmarvel.figures import Alliance, Figure, Gait, Side, members
from simcore.warmarvel.odds import matchup_odds
from simcore.warmarvel.powers import Boost, Immune
from simcore.warmarvel.settings import Settings
from simcore.warmarvel.skills import DAMAGING, Effect, Kind, Skill

from ...inputs.values import hint
from ..exact import chance
from ..kit import Advice
from .attacks import attacks_of, marks_of
from .outclassed import outclassed

HARDLY = 0.01  # the chance that one attack takes any health


def advise(matchup: AnyMatchup) -> Iterator[Advice]:
    """With one side, only what holds whoever the enemy is."""
    sides = matchup.teams
    threats = iter(_threats(matchup))
    for place, side in enumerate(sides):
        enemies = [figure for other, each in enumerate(sides) if other != place for figure in each.figures]
        for team, figure in ((ally, each) for ally in members(side) for each in ally.figures):
            found = {"outclassed skill": outclassed(figure, side.figures, enemies, matchup.settings)}
            if enemies:
                found["out of reach"] = _out_of_reach(figure, enemies, matchup.settings)
                found["cannot be hurt"] = _unhurt(next(threats))
                found["idle weakness"] = _idle_weaknesses(figure, enemies)
                found["idle power"] = _idle_powers(figure, side.figures, enemies)
            yield from (Advice(team.name, figure.name, kind, text) for kind, texts in found.items() for text in texts)


def _threats(matchup: AnyMatchup) -> list[float]:
    """For each figure, the best chance that an enemy's attack takes health from it."""
    threats = [0.0] * sum(len(side.figures) for side in matchup.teams)
    if len(matchup.teams) > 1:
        for each in matchup_odds(replace(matchup, teams=tuple(map(_exposed, matchup.teams)))):
            threats[each.target] = max(threats[each.target], float(each.odds.lost[1:].sum()))
    return threats


def _exposed(side: Side) -> Side:
    """Without the defences that hold only some of the time."""
    teams = [replace(team, figures=tuple(map(_always, team.figures))) for team in members(side)]
    return Alliance(tuple(teams)) if len(teams) > 1 else teams[0]


def _always(figure: Figure) -> Figure:
    passing = [
        each for each in figure.powers if getattr(each, "when", None) or getattr(each, "within", None) is not None
    ]
    return replace(figure, powers=tuple(each for each in figure.powers if each not in passing))


def _unhurt(threat: float) -> Iterator[str]:
    if not threat:
        yield "No enemy can hurt it: none of their attacks can take any health from it."
    elif threat < HARDLY:
        yield f"Enemies can hardly hurt it: their best attack takes health {chance(threat)} of the time."


def _out_of_reach(figure: Figure, enemies: Sequence[Figure], settings: Settings) -> Iterator[str]:
    def reach(of: Figure) -> int:
        return max(attack.range_under(settings) for attack in _harmful(of))

    def hits_fliers(enemy: Figure) -> bool:
        return enemy.gait is Gait.FLY or reach(enemy) > 0 or any(each.kind is Kind.REACH for each in enemy.skills)

    if figure.gait is Gait.FLY and not any(map(hits_fliers, enemies)):
        yield "No enemy can reach it in the air. Give one a ranged attack, Reach or flight."
    elif all(enemy.movement == 0 and reach(enemy) < reach(figure) for enemy in enemies):
        yield "No enemy can reach it at its own range: none can move, and it outranges them all."


def _harmful(figure: Figure) -> list[Skill]:
    return [attack for attack in attacks_of(figure) if attack.rule.effect in (*DAMAGING, Effect.KNOCK_OUT)]


def _idle_weaknesses(figure: Figure, enemies: Sequence[Figure]) -> Iterator[str]:
    tags = {
        mark
        for each in enemies
        for attack in attacks_of(each)
        if attack.rule.effect in DAMAGING
        for mark in marks_of(attack)
    }
    for weakness in figure.weaknesses:
        if weakness.tag not in tags:
            slip = _slip(weakness.tag, tags)
            yield f'Nothing triggers its weakness "{weakness}": no enemy deals damage with that tag.{slip}'


def _idle_powers(figure: Figure, friends: Sequence[Figure], enemies: Sequence[Figure]) -> Iterator[str]:
    for power in figure.powers:
        if isinstance(power, Immune) and power.to not in ("wounded", "help"):
            named, attackers, whose = power.to, enemies, "no enemy"
        elif isinstance(power, Boost) and power.against:
            named, attackers, whose = power.against, [*friends, *enemies], "no figure"
        else:
            continue
        marks = {mark for each in attackers for attack in attacks_of(each) for mark in marks_of(attack)}
        if named not in marks:
            yield f'"{power}" never applies: {whose} has such an attack.{_slip(named, marks)}'


def _slip(tag: str, present: set[str]) -> str:
    guess = hint(tag, sorted(present))
    return f" {guess}" if guess.startswith("Did") else ""
