"""Before playing, a designer is warned of figures out of danger, and of rules that can never matter."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from simcore.contract import AnyMatchup
from simcore.dice import Pool, total_chances
from simcore.warmarvel.model.figures import Figure, Gait, Side, members, side_of
from simcore.warmarvel.model.powers import Boost, Immune
from simcore.warmarvel.model.settings import Settings
from simcore.warmarvel.rules.odds import matchup_odds
from simcore.warmarvel.skills import (
    ATTACKS,
    BRAWL,
    CHARGE,
    DAMAGING,
    DEFAULT_PUSH,
    GRAPPLE,
    Ability,
    Effect,
    Kind,
    Skill,
)

from ....inputs.values import hint
from ...adapter import Advice
from ...odds_display import chance

FigureList = Sequence[Figure]
HARDLY = 0.01  # the chance that one attack takes any health
_STAND_INS = {Kind.DANGER_SENSE: Ability.WILLPOWER, Kind.TRACKING: Ability.WILLPOWER, Kind.IMMOVABLE: Ability.STRENGTH}


def attacks_of(figure: Figure) -> list[Skill]:
    """Return a figure's attacks, with those that are open to everyone last."""
    return [*(each for each in figure.skills if each.effect in ATTACKS), BRAWL, GRAPPLE, CHARGE]


def marks_of(attack: Skill) -> set[str]:
    """Return an attack's kind and tags, which are all that a weakness, an Immune or a Boost's `against` can name."""
    return {mark for mark in (attack.kind, attack.tag, attack.nature) if mark}


def _outclassed(figure: Figure, friends: FigureList, enemies: FigureList, settings: Settings) -> Iterator[str]:
    comparison, attacks = _Comparison(figure, friends, enemies, settings), attacks_of(figure)
    for place, skill in enumerate(attacks):
        # Of two that are equal, only the later is pointed out.
        better = (
            other
            for at, other in enumerate(attacks)
            if at != place
            and comparison.beats(other, skill)
            and (at < place or other not in figure.skills or not comparison.beats(skill, other))
        )
        if skill in figure.skills and (other := next(better, None)):
            name = f'"{other}"' if other in figure.skills else f"a plain {other.kind.lower()}"
            yield f'"{skill}" adds nothing: {name} is always at least as good.'
    for skill in figure.skills:
        ability = _STAND_INS.get(skill.kind)
        if (
            ability
            and skill.rank
            and ability not in comparison.changing
            and skill.rank.mean <= figure.ability(ability).mean
        ):
            yield f'"{skill}" adds nothing: its {ability.title()} of {figure.ability(ability)} is rolled instead.'


class _Comparison:
    """This compares two of a figure's attacks, knowing what on the table could tell them apart."""

    def __init__(self, figure: Figure, friends: FigureList, enemies: FigureList, settings: Settings) -> None:
        self.figure, self.settings, self.enemies_known = figure, settings, bool(enemies)
        boosts = [power for each in (*friends, *enemies) for power in each.powers if isinstance(power, Boost)]
        clauses = [clause for each in (*friends, *enemies) if each.leadership for clause in each.leadership.modifiers]
        afflictions = [skill for each in (figure, *enemies) for skill in each.skills if skill.kind is Kind.AFFLICT]
        self.changing = {each.stat for group in (boosts, clauses, afflictions) for each in group}
        immune = {power.to for each in enemies for power in each.powers if isinstance(power, Immune)}
        self.weak = {weakness.tag for each in enemies for weakness in each.weaknesses}
        self.telling = {boost.against for boost in boosts} | immune | {clause.stat for clause in clauses}

    def beats(self, better: Skill, worse: Skill) -> bool:
        return self._alike(better, worse) and self._as_handy(better, worse) and self._as_strong(better, worse)

    def _alike(self, better: Skill, worse: Skill) -> bool:
        def rolls(skill: Skill) -> tuple[object, ...]:
            return skill.rule.effect, skill.hits_with, skill.dodged_with, skill.rule.resist, skill.lasts, skill.stat

        only_worse = marks_of(worse) - marks_of(better)
        could_exploit = only_worse & self.weak if self.enemies_known else worse.tag in only_worse
        told_apart = (marks_of(better) ^ marks_of(worse)) & self.telling
        return rolls(better) == rolls(worse) and not could_exploit and not told_apart

    def _as_handy(self, better: Skill, worse: Skill) -> bool:
        def scope(skill: Skill) -> list[int]:
            areas, fliers = skill.range_under(self.settings), skill.reaches_fliers(self.settings)
            push = skill.distance or DEFAULT_PUSH
            return [areas, fliers, skill.radius or 0, skill.targets or 1, push, skill.after_move, skill.drain]

        unlimited = better.uses is None and better.recharge is None
        return unlimited and all(mine >= its for mine, its in zip(scope(better), scope(worse), strict=True))

    def _as_strong(self, better: Skill, worse: Skill) -> bool:
        bases = {better.rests_on, worse.rests_on}
        if better.rule.effect is Effect.AFFLICT or (len(bases) > 1 and bases & self.changing):
            return False  # a second affliction may be worth having, and an ability that changes moves only one rank
        ranks = self.figure.rank(better), self.figure.rank(worse)
        return _never_lower(*ranks) and _never_lower(better.pierce or Pool(), worse.pierce or Pool())


def _never_lower(better: Pool, worse: Pool) -> bool:
    """Say whether the first pool is at least as likely to reach every total."""
    mine, its = (total_chances(Pool(max(each.dice, 0), each.pips)).cumsum() for each in (better, worse))
    return len(mine) >= len(its) and bool(np.all(mine[: len(its)] <= its + 1e-12))


def advise(matchup: AnyMatchup) -> Iterator[Advice]:
    """With only one side, give only the advice that holds whoever the enemy is."""
    sides = matchup.teams
    threats = iter(_threats(matchup))
    for place, side in enumerate(sides):
        enemies = [figure for other, each in enumerate(sides) if other != place for figure in each.figures]
        for team, figure in ((ally, each) for ally in members(side) for each in ally.figures):
            found = {"outclassed skill": _outclassed(figure, side.figures, enemies, matchup.settings)}
            if enemies:
                found["out of reach"] = _out_of_reach(figure, enemies, matchup.settings)
                found["cannot be hurt"] = _unhurt(next(threats))
                found["idle weakness"] = _idle_weaknesses(figure, enemies)
                found["idle power"] = _idle_powers(figure, side.figures, enemies)
            yield from (Advice(team.name, figure.name, kind, text) for kind, texts in found.items() for text in texts)


def _threats(matchup: AnyMatchup) -> list[float]:
    """Return, for each figure, the best chance that an enemy's attack takes health from it."""
    threats = [0.0] * sum(len(side.figures) for side in matchup.teams)
    if len(matchup.teams) > 1:
        for each in matchup_odds(replace(matchup, teams=tuple(map(_exposed, matchup.teams)))):
            threats[each.target] = max(threats[each.target], float(each.odds.lost[1:].sum()))
    return threats


def _exposed(side: Side) -> Side:
    """Remove the defences that hold only some of the time."""
    return side_of(replace(team, figures=tuple(map(_always, team.figures))) for team in members(side))


def _always(figure: Figure) -> Figure:
    unconditional = (each for each in figure.powers if not getattr(each, "when", None))
    return replace(figure, powers=tuple(each for each in unconditional if getattr(each, "within", None) is None))


def _unhurt(threat: float) -> Iterator[str]:
    if not threat:
        yield "No enemy can hurt it: none of their attacks can take any health from it."
    elif threat < HARDLY:
        yield f"Enemies can hardly hurt it: their best attack takes health {chance(threat)} of the time."


def _out_of_reach(figure: Figure, enemies: FigureList, settings: Settings) -> Iterator[str]:
    def reach(of: Figure) -> int:
        return max(attack.range_under(settings) for attack in _harmful(of))

    def hits_fliers(enemy: Figure) -> bool:
        return enemy.gait is Gait.FLY or any(attack.reaches_fliers(settings) for attack in _harmful(enemy))

    if figure.gait is Gait.FLY and not any(map(hits_fliers, enemies)):
        yield "No enemy can reach it in the air. Give one a ranged attack, Reach or flight."
    elif all(enemy.movement == 0 and reach(enemy) < reach(figure) for enemy in enemies):
        yield "No enemy can reach it at its own range: none can move, and it outranges them all."


def _harmful(figure: Figure) -> list[Skill]:
    return [attack for attack in attacks_of(figure) if attack.rule.effect in (*DAMAGING, Effect.KNOCK_OUT)]


def _idle_weaknesses(figure: Figure, enemies: FigureList) -> Iterator[str]:
    attacks = [attack for each in enemies for attack in attacks_of(each) if attack.rule.effect in DAMAGING]
    tags = {mark for attack in attacks for mark in marks_of(attack)}
    for weakness in figure.weaknesses:
        if weakness.tag not in tags:
            slip = _slip(weakness.tag, tags)
            yield f'Nothing triggers its weakness "{weakness}": no enemy deals damage with that tag.{slip}'


def _idle_powers(figure: Figure, friends: FigureList, enemies: FigureList) -> Iterator[str]:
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
