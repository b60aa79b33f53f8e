"""A figure's attacks, and the words by which other phrases can name them."""

from simcore.warmarvel.cards import carries
from simcore.warmarvel.figures import Figure
from simcore.warmarvel.powers import MENTAL, PHYSICAL
from simcore.warmarvel.skills import BRAWL, CHARGE, GRAPPLE, Effect, Skill


def attacks_of(figure: Figure) -> list[Skill]:
    """Those open to every figure come last."""
    return [*(each for each in figure.skills if each.effect not in (None, Effect.HEAL)), BRAWL, GRAPPLE, CHARGE]


def marks_of(attack: Skill) -> set[str]:
    """Its kind and tags: all that a weakness, an Immune or a Boost's `against` can name."""
    return {mark for mark in (attack.kind, attack.tag, MENTAL, PHYSICAL) if mark and carries(attack, mark)}
