"""These functions read WarMarvel's numbers as players write them, within the limits below."""

import re

from simcore.dice import Pool
from simcore.warmarvel.model import settings
from simcore.warmarvel.model.figures import Gait
from simcore.warmarvel.model.settings import Board
from simcore.warmarvel.skills import Ability

from ....inputs.errors import InputError
from ....inputs.values import notation, parse_int, quoted

MOST_DICE = MOST_PIPS = 30
MOST_HEALTH = 99
MOST_AREAS, MOST_ROUNDS = settings.MOST_AREAS, settings.MOST_ROUNDS
MOST_FIGURES = 50
MOST_ACTIONS, MOST_TARGETS = 5, 10
MOST_TURNS = 99  # of `recharge` and `lasts`, and the most `uses`
MOST_ENTRIES = 20  # skills and powers, or weaknesses of a figure, and clauses of a Special

SHORT_ABILITIES = {
    "dex": Ability.DEXTERITY,
    "str": Ability.STRENGTH,
    "ac": Ability.ARMOR,
    "armour": Ability.ARMOR,
    "armor class": Ability.ARMOR,
    "will": Ability.WILLPOWER,
}
ABILITIES = {str(ability): ability for ability in Ability} | SHORT_ABILITIES

_DICE = r"(?P<dice>[0-9]+) ?d6?(?: ?(?P<pips>[+-] ?[0-9]+))?"
_GAITS = {"": Gait.WALK, "f": Gait.FLY, "t": Gait.TELEPORT}


def pool(value: object) -> Pool:
    """Read a pool such as `3D+1`, or `3d6 + 1`."""
    written = notation(value).lower()
    if parts := re.fullmatch(_DICE, written):
        return _within_limits(int(parts["dice"]), parts["pips"], value)
    if re.fullmatch("[0-9]{1,2}", written):
        raise InputError(f'{quoted(value)} could be dice or pips. Write "{written}D" for dice, or "0D+{written}".')
    raise InputError(f'{quoted(value)} is not a pool. Write six-sided dice and then pips, such as "3D" or "3D+1".')


def modifier(value: str) -> Pool:
    """Read `+1D`, `-2` or `+1D+2`. Dice and pips each have their own sign."""
    written = notation(value).lower()
    if parts := re.fullmatch(f"(?P<sign>[+-]?) ?{_DICE}", written):
        return _within_limits(int(parts["sign"] + parts["dice"]), parts["pips"], value)
    if re.fullmatch("[+-] ?[0-9]+", written):
        return _within_limits(0, written, value)
    raise InputError(f"{quoted(value)} is not a modifier. Write +1D for a die, -2 for pips, or +1D+2 for both.")


def movement(value: object) -> tuple[int, Gait]:
    parts = re.fullmatch(r"(.*[0-9]) ?\(?([ft]?)\)?", notation(value).lower())
    if not parts:
        raise InputError(f'{quoted(value)} is not a movement. Write 3 to walk, "4F" to fly or "5T" to teleport.')
    return parse_int(parts[1], 0, MOST_AREAS), _GAITS[parts[2]]


def board(value: object) -> Board:
    sides = value if isinstance(value, list | tuple) else notation(str(value)).lower().split("x")
    if len(sides) != 2:
        raise InputError(f"{quoted(value)} is not a board. Write its width and depth in areas, such as 12x12.")
    return Board(*(parse_int(side, 1, MOST_AREAS) for side in sides))


def _within_limits(dice: int, written_pips: str | None, value: object) -> Pool:
    pips = int((written_pips or "0").replace(" ", ""))
    if abs(dice) > MOST_DICE or abs(pips) > MOST_PIPS:
        raise InputError(f"{quoted(value)} is too large: the limit is {MOST_DICE}D+{MOST_PIPS}.")
    return Pool(dice, pips)
