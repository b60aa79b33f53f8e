"""These functions read the phrases that change pools: weaknesses, and leadership skills with their Specials."""

import re
from typing import Literal

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Leadership, LeadershipSkill, Modifier, Stat, Weakness
from simcore.warmarvel.skills import Kind

from ....inputs.errors import InputError
from ....inputs.values import each, normalized, notation, one_of, parse_int, quoted
from .notation import ABILITIES, MOST_AREAS, MOST_DICE, MOST_ENTRIES, MOST_HEALTH, MOST_PIPS, modifier
from .phrases import KINDS, tag

SPECIAL_EXAMPLE = '"Special: team dexterity +1, enemies willpower -1D"'
_SIDES: dict[str, Literal["team", "enemies"]] = {"team": "team", "enemies": "enemies", "enemy": "enemies"}
_STATS: dict[str, Stat] = {"health": "health", "movement": "movement", "hp": "health", "move": "movement"}
_STATS |= ABILITIES | {name: kind for name, kind in KINDS.items() if kind is not Kind.AFFLICT}
_PLAIN_NUMBERS: dict[Stat, int] = {"health": MOST_HEALTH, "movement": MOST_AREAS, Kind.HEAL: MOST_HEALTH}


def weaknesses(value: object) -> tuple[Weakness, ...]:
    tags: set[str] = set()

    def once(phrase: object) -> Weakness:
        read = _weakness(phrase)
        if read.tag in tags:
            raise InputError(f"the figure is already weak to {quoted(read.tag)}. Add the two up.")
        tags.add(read.tag)
        return read

    return each(value, once, MOST_ENTRIES)


def leadership(value: object) -> Leadership | None:
    phrases = value if isinstance(value, list | tuple) else [value]
    if len(phrases) > 1:
        raise InputError("a figure has one leadership skill. Keep one.")
    written = notation(phrases[0].replace("\n", ",") if isinstance(phrases[0], str) else phrases[0]) if phrases else ""
    if normalized(written) in ("", "none"):
        return None
    if special := re.fullmatch(r"(?i)special\b[ :,]*(.*)", written):
        return Leadership(LeadershipSkill.SPECIAL, _clauses(special[1]))
    return Leadership(one_of(written, {str(skill): skill for skill in LeadershipSkill}, "leadership skill"))


def _weakness(value: object) -> Weakness:
    parts = re.fullmatch(r"(.+?)(?:[ :]+|(?=\+))([+-]? ?[0-9].*)", notation(value))
    if not parts:
        raise InputError('a weakness is a tag and the extra damage that it does, such as "fire +2D".')
    extra = modifier(parts[2])
    if extra.dice < 0 or extra.mean <= 0:
        raise InputError('a weakness adds damage, such as "fire +2D".')
    return Weakness(tag(parts[1]), extra)


def _clauses(written: str) -> tuple[Modifier, ...]:
    totals: dict[tuple[str, Stat], Pool] = {}

    def summed(clause: object) -> Modifier:
        """Clauses on one stat add up, and their total has the limits of one clause."""
        read = _clause(clause)
        total = totals[read.side, read.stat] = totals.get((read.side, read.stat), Pool()) + read.change
        if abs(total.dice) > MOST_DICE or abs(total.pips) > _PLAIN_NUMBERS.get(read.stat, MOST_PIPS):
            raise InputError(f"with the earlier clauses this makes {total.signed}, which is past the limit.")
        return read

    if not (clauses := each([part.strip() for part in re.split(r"(?i),|\band\b", written)], summed, MOST_ENTRIES)):
        raise InputError(f"a Special must say what it does, such as {SPECIAL_EXAMPLE}.")
    return clauses


def _clause(value: object) -> Modifier:
    parts = re.fullmatch(r"(\w+) (\D+?) ?([+-]? ?[0-9].*)", notation(value))
    if not parts:
        raise InputError(f"a clause names team or enemies, a stat and a change, as in {SPECIAL_EXAMPLE}.")
    side, stat = one_of(parts[1], _SIDES, "side"), one_of(parts[2], _STATS, "stat")
    if parts[3][0] not in "+-":
        raise InputError(f"{quoted(parts[3])} needs a sign, + or -.")
    if stat not in _PLAIN_NUMBERS:
        return Modifier(side, stat, modifier(parts[3]))
    if "d" in parts[3].lower():
        raise InputError(f'{stat} is a number and takes no dice. Write it as in "{side} {stat.lower()} +1".')
    return Modifier(side, stat, Pool(0, parse_int(parts[3], -_PLAIN_NUMBERS[stat], _PLAIN_NUMBERS[stat])))
