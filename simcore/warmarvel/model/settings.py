"""The settings are the readings of the rules that a verdict can hang on."""

from dataclasses import dataclass
from typing import Literal

from ...settings import setting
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
    min_dice: Literal[0, 1] = setting(0, {0: "a pool can lose all its dice", 1: "every pool keeps one die"})
    ties: Literal["attacker", "defender"] = setting("attacker", "ties go to the {}")
    wound_penalty: Literal["die", "pip"] = setting("die", "a wound costs a {}")
    wounds: Literal["own_action", "opposed_rolls", "every_roll"] = setting(
        "own_action",
        {
            "own_action": "wounds weaken only a figure's own action",
            "opposed_rolls": "wounds weaken both sides of opposed rolls",
            "every_roll": "wounds weaken every roll",
        },
    )
    board: Board = setting(Board(12, 12), "the board is {}")
    measure: Literal["areas", "orthogonal", "ruler"] = setting(
        "areas",
        {
            "areas": "a diagonal step counts one area",
            "orthogonal": "a diagonal step counts two areas",
            "ruler": "distances are measured with a ruler",
        },
    )
    max_rounds: int = setting(100, limits=(1, MOST_ROUNDS), alternatives=())  # it only stops a stalled battle
    charge_pips: Literal["hit", "damage", "both"] = setting(
        "hit",
        {
            "hit": "a charge's pips add to the roll to hit",
            "damage": "a charge's pips add to damage",
            "both": "a charge's pips add to both rolls",
        },
    )
    fliers_land: bool = setting(True, {True: "fliers must land to strike", False: "fliers need not land"})
    default_range: int = setting(6, "the default range is {} areas", limits=(0, MOST_AREAS), alternatives=(4, 6, 8))
    friendly_fire: bool = setting(False, {True: "area attacks hit friends", False: "area attacks spare friends"})
    failed_sneak: Literal["attack_normally", "lose_action"] = setting(
        "attack_normally",
        {"attack_normally": "a failed sneak still attacks", "lose_action": "a failed sneak loses the action"},
    )
    leadership_lasts: Literal["battle", "while_standing"] = setting(
        "battle", {"battle": "leadership outlasts the leader", "while_standing": "leadership falls with the leader"}
    )
    scenario: Scenario = Scenario()
