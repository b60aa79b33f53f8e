"""The readings of the rules that a verdict can hang on."""

from dataclasses import dataclass
from typing import Annotated, Literal

from ...settings import Limits
from .scenario import Scenario

MOST_AREAS = 100  # of movement, range, radius, distance and a board's side
MOST_ROUNDS = 1000


@dataclass(frozen=True)
class Board:
    width: int
    depth: int

    def __str__(self) -> str:
        return f"{self.width}x{self.depth}"


@dataclass(frozen=True)
class Settings:
    min_dice: Literal[0, 1] = 0
    ties: Literal["attacker", "defender"] = "attacker"
    wound_penalty: Literal["die", "pip"] = "die"
    wounds: Literal["own_action", "opposed_rolls", "every_roll"] = "own_action"
    board: Board = Board(12, 12)
    measure: Literal["areas", "orthogonal", "ruler"] = "areas"
    max_rounds: Annotated[int, Limits(1, MOST_ROUNDS)] = 100
    charge_pips: Literal["hit", "damage", "both"] = "hit"
    fliers_land: bool = True
    default_range: Annotated[int, Limits(0, MOST_AREAS, alternatives=(4, 6, 8))] = 6
    friendly_fire: bool = False
    failed_sneak: Literal["attack_normally", "lose_action"] = "attack_normally"
    leadership_lasts: Literal["battle", "while_standing"] = "battle"
    scenario: Scenario = Scenario()
