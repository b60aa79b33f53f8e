"""What a printed attack rolls and what kind of thing it is, for putting it into words and comparing it."""

from simcore.dice import Pool
from simcore.warmarvel.figures import Figure
from simcore.warmarvel.powers import MENTAL, PHYSICAL
from simcore.warmarvel.skills import BRAWL, CHARGE, GRAPPLE, Ability, Effect, Kind, Skill

DAMAGING = (Effect.DAMAGE, Effect.AREA_DAMAGE, Effect.CHARGE)


def attacks_of(figure: Figure) -> list[Skill]:
    """Those open to every figure come last."""
    return [*(each for each in figure.skills if each.rule.effect not in (None, Effect.HEAL)), BRAWL, GRAPPLE, CHARGE]


def base_of(skill: Skill) -> Ability | None:
    return Ability.STRENGTH if skill.rank is None else skill.base


def rank_of(skill: Skill, figure: Figure) -> Pool:
    base = base_of(skill)
    return (figure.ability(base) if base else Pool()) + (skill.rank or Pool())


def marks_of(attack: Skill) -> set[str]:
    """Its kind and tags: all that a weakness, an Immune or a Boost's `against` can name."""
    mental = attack.kind is Kind.MENTAL_BLAST or (attack.kind is Kind.KO and attack.vs is Ability.WILLPOWER)
    return {attack.kind, MENTAL if mental else PHYSICAL, *filter(None, [attack.tag])}
