"""Skills that something else on the same figure always beats."""

from collections.abc import Iterator, Sequence

import numpy as np

from simcore.dice import Pool, total_chances
from simcore.warmarvel.cards import printed_rank, rests_on
from simcore.warmarvel.figures import Figure
from simcore.warmarvel.powers import Boost, Immune
from simcore.warmarvel.settings import Settings
from simcore.warmarvel.skills import DEFAULT_PUSH, Ability, Effect, Kind, Skill

from .attacks import attacks_of, marks_of

_STAND_INS = {Kind.DANGER_SENSE: Ability.WILLPOWER, Kind.TRACKING: Ability.WILLPOWER, Kind.IMMOVABLE: Ability.STRENGTH}


def outclassed(
    figure: Figure, friends: Sequence[Figure], enemies: Sequence[Figure], settings: Settings
) -> Iterator[str]:
    table, attacks = _Table(figure, friends, enemies, settings), attacks_of(figure)
    for place, skill in enumerate(attacks):
        # Of two that are equal, only the later is pointed out.
        better = (
            other
            for at, other in enumerate(attacks)
            if at != place
            and table.beats(other, skill)
            and (at < place or other not in figure.skills or not table.beats(skill, other))
        )
        if skill in figure.skills and (other := next(better, None)):
            name = f'"{other}"' if other in figure.skills else f"a plain {other.kind.lower()}"
            yield f'"{skill}" adds nothing: {name} is always at least as good.'
    for skill in figure.skills:
        ability = _STAND_INS.get(skill.kind)
        if ability and skill.rank and ability not in table.changing and skill.rank.mean <= figure.ability(ability).mean:
            yield f'"{skill}" adds nothing: its {ability.title()} of {figure.ability(ability)} is rolled instead.'


class _Table:
    """What on the table could tell two attacks apart."""

    def __init__(
        self, figure: Figure, friends: Sequence[Figure], enemies: Sequence[Figure], settings: Settings
    ) -> None:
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
            rule = skill.rule
            return rule.effect, skill.with_ or rule.hit, skill.vs or rule.dodge, rule.resist, skill.lasts, skill.stat

        only_worse = marks_of(worse) - marks_of(better)
        could_exploit = only_worse & self.weak if self.enemies_known else worse.tag in only_worse
        told_apart = (marks_of(better) ^ marks_of(worse)) & self.telling
        return rolls(better) == rolls(worse) and not could_exploit and not told_apart

    def _as_handy(self, better: Skill, worse: Skill) -> bool:
        def scope(skill: Skill) -> list[int]:
            areas = skill.range_under(self.settings)
            fliers, push = areas > 0 or skill.kind is Kind.REACH, skill.distance or DEFAULT_PUSH
            return [areas, fliers, skill.radius or 0, skill.targets or 1, push, skill.after_move, skill.drain]

        unlimited = better.uses is None and better.recharge is None
        return unlimited and all(mine >= its for mine, its in zip(scope(better), scope(worse), strict=True))

    def _as_strong(self, better: Skill, worse: Skill) -> bool:
        bases = {rests_on(better), rests_on(worse)}
        if better.rule.effect is Effect.AFFLICT or (len(bases) > 1 and bases & self.changing):
            return False  # a second affliction may be worth having, and an ability that changes moves only one rank
        ranks = printed_rank(self.figure, better), printed_rank(self.figure, worse)
        return _never_lower(*ranks) and _never_lower(better.pierce or Pool(), worse.pierce or Pool())


def _never_lower(better: Pool, worse: Pool) -> bool:
    """Whether it is at least as likely to reach every total."""
    mine, its = (total_chances(Pool(max(each.dice, 0), each.pips)).cumsum() for each in (better, worse))
    return len(mine) >= len(its) and bool(np.all(mine[: len(its)] <= its + 1e-12))
