"""A tactic asks for one order in each battle. The rules refuse whatever is illegal."""

from enum import IntEnum
from functools import cache

import numpy as np

from ..arrays import Array, Mask, marked
from .engine.selection import Selection
from .engine.state import NONE
from .model.abilities import ABILITIES, Ability, AbilityTrait
from .model.figures import MOST_TARGETS
from .model.geometry import AWAY, Vec

MOST_PARTNERS = 4


class Kind(IntEnum):
    PASS = 0  # end the turn
    WAIT = 1  # leave the actor alone this turn. It is no action, and a refused order comes to the same
    MOVE = 2
    CLOSE = 3  # this and the next three are in the order of `PLAIN_DEEDS`
    RANGED = 4
    CAPTURE = 5
    BRAINWASH = 6
    RITE = 7


class Orders:
    """Figures are rows of the state.

    An ability that changes an action is on when `using` names it, and is otherwise turned off. Joining a formation
    turns off those that forbid it. The other optional abilities only ever help, and stay on.
    """

    def __init__(self, battles: int) -> None:
        self.kind = np.zeros(battles, np.int8)
        self.actor, self.target = np.zeros(battles, np.intp), np.zeros(battles, np.intp)
        self.using = np.zeros(battles, np.uint8)  # an ability's number
        self.goal = Vec.zeros(battles)  # where to move the actor, or the target of Levitation or Confusion
        self.look = Vec.zeros(battles)  # the point that it then faces
        self.pace = np.full(battles, AWAY, np.float32)  # go no farther than this
        self.dash = np.zeros(battles, np.bool_)  # move before attacking, by Charge or Bound
        self.heal_by_die = np.zeros(battles, np.bool_)
        self.more_targets = np.full((MOST_TARGETS - 1, battles), NONE, np.int16)
        # The rest of a formation. Where it must be touching, each touches the actor or an earlier partner.
        self.partners = np.full((MOST_PARTNERS, battles), NONE, np.int16)
        self.last = np.zeros(battles, np.bool_)  # end the turn after this order

    def fill(self, battles: Array, part: "Orders") -> None:
        """Take the orders of some battles from another record."""
        for name, values in vars(self).items():
            values[..., battles] = getattr(part, name)

    def are(self, kind: Kind) -> Mask:
        same: Mask = self.kind == kind.value
        return same

    def uses(self, ability: Ability | AbilityTrait, figures: Selection) -> Mask:
        """Mark the figures in whose battle the order names this ability."""
        if not figures.state.anyone_has(ability):
            return np.zeros(len(figures), np.bool_)
        using = self.using.take(figures.battles)
        return using == ability.number if isinstance(ability, Ability) else _numbers_of(ability).take(using)

    def where_used(self, ability: Ability, figures: Selection) -> Selection:
        return figures[self.uses(ability, figures)] if figures.state.anyone_has(ability) else figures.nobody

    def actors(self, figures: Selection) -> Selection:
        """Select the actor of each figure's battle."""
        return figures.others(self.actor.take(figures.battles))

    def targets(self, actors: Selection) -> Selection:
        return actors.others(self.target.take(actors.battles)).body

    def formed(self, actors: Selection) -> Mask:
        """Mark the actors that lead a formation."""
        formed: Mask = self.partners[0].take(actors.battles) != NONE
        return formed

    def partners_of(self, actors: Selection) -> Selection:
        leaders = actors[self.formed(actors)]
        return named_figures(self.partners, leaders) if len(leaders) else leaders

    def emit(self, actors: Selection, given: Mask) -> None:
        """Send the event for each order that is given to these actors, of whom there is one in each battle."""
        if actors.state.listener.wants("order"):
            actors = actors[given & ~self.are(Kind.WAIT)]
            state, battles = actors.state, actors.battles
            columns = {"order": self.kind[battles], "target": self.targets(actors)}
            columns |= {"using": self.using[battles], "dash": self.dash[battles]}
            for name in ("partners", "more_targets"):
                rows = getattr(self, name)[:, battles]
                columns[name] = np.where(rows < 0, -1, state.tables.number[rows, state.variant[battles]])
            actors.emit("order", section=actors.section, **columns)

    def emit_use(self, actors: Selection, worked: Mask | bool = True) -> None:
        """Count a use of the ability that each order names, or else of its plain deed."""
        if actors.state.listener.wants("use"):
            using = self.using[actors.battles]
            plain = self.kind[actors.battles] - Kind.CLOSE.value
            actors.emit("use", deed=np.where(using, actors.deed_number(np.uint64(1) << using), plain), hit=worked)


@cache
def _numbers_of(trait: AbilityTrait) -> Mask:
    return np.array([trait.bit >> number & 1 for number in range(len(ABILITIES) + 1)], np.bool_)


def named_figures(rows: Array, actors: Selection) -> Selection:
    """Select the figures that `partners` or `more_targets` names in these actors' battles."""
    named = actors.in_battles(rows)
    place, index = marked(named != NONE)
    return Selection(actors.state, named[place, index], actors.battles.take(index))
