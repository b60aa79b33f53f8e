"""These personal powers take no action. They are as printed, and `engine.modifiers` puts them in force."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from ...dice import Pool
from ..skills import Ability, Boostable, Kind


class Condition(StrEnum):
    WOUNDED = "wounded"
    FLYING = "flying"
    HELD = "held"
    ATTACKING = "attacking"  # its last action was an attack


@dataclass(frozen=True)
class When:
    """The condition is on the figure that has the power."""

    condition: Condition
    holds: bool = True

    def __str__(self) -> str:
        return f"{'when' if self.holds else 'unless'} {self.condition}"


@dataclass(frozen=True)
class Power:
    label: str | None = field(default=None, repr=False, kw_only=True)

    @property
    def phrase(self) -> str:
        """A roster writes the power so, after any label."""
        return " ".join(str(word) for word in (type(self).__name__, *self._words()) if word is not None)

    def _words(self) -> tuple[object, ...]:
        return ()

    def __str__(self) -> str:
        return f"{self.label}: {self.phrase}" if self.label else self.phrase


@dataclass(frozen=True)
class Boost(Power):
    """`allies` are the figure's friends, allied teams included; `team` is those and itself."""

    stat: Ability | Boostable
    change: Pool
    on: Literal["self", "allies", "team", "enemies"] = "self"
    within: int | None = None
    against: Kind | str | None = None  # only in the rolls of an attack of this kind or tag, whoever makes it
    when: When | None = None
    per_wound: bool = False  # times the health that the figure with the power has lost

    def _words(self) -> tuple[object, ...]:
        return (
            self.stat,
            self.change.signed,
            None if self.on == "self" else self.on,
            None if self.within is None else f"within {self.within}",
            None if self.against is None else f"against {self.against}",
            self.when,
            "per wound" if self.per_wound else None,
        )


@dataclass(frozen=True)
class Regenerate(Power):
    amount: int
    revives: bool = False

    def _words(self) -> tuple[object, ...]:
        return self.amount, "revives" if self.revives else None


@dataclass(frozen=True)
class Immune(Power):
    """A figure can be immune to a kind or tag of attack, to the penalty for being `wounded`, or to `help`."""

    to: Kind | str
    when: When | None = None

    def _words(self) -> tuple[object, ...]:
        return self.to, self.when


@dataclass(frozen=True)
class Actions(Power):
    count: int

    def _words(self) -> tuple[object, ...]:
        return (self.count,)


@dataclass(frozen=True)
class Unsimulated(Power):
    """The designer names this power, and we do not play it."""
