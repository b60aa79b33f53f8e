"""These functions read clicks, abilities, tables and terrain as players write them."""

import re
from collections.abc import Mapping
from itertools import pairwise
from numbers import Real

from simcore.wargames.model.abilities import ABILITIES, BATTLE_ARMOR, DEMORALIZED, Ability
from simcore.wargames.model.figures import INACTIVE_SKULLS, MOST_CLICKS, MOST_STAT, STATS, Click
from simcore.wargames.model.settings import TableSize, Terrain, TerrainKind, TerrainPiece

from ....inputs.errors import InputError, numbered, read_each
from ....inputs.values import each, hint, normalized, notation, one_of, parse_int, quoted, split_entries, text, value_of

MOST_INCHES, MOST_PIECES, MOST_FIGURES = 240, 36, 100
SKULL = "skull"
_EXAMPLE = '"8 Charge, 9, 16 Toughness, 3"'
_NUMBER = r"[0-9]+(?:\.[0-9]*)?|\.[0-9]+"


def _letters(name: object) -> str:
    return re.sub(r"[\W_]", "", normalized(name))


_ABILITIES = {_letters(ability.name): ability for ability in ABILITIES}
_ABILITIES |= {"battlearmour": BATTLE_ARMOR, "demoralised": DEMORALIZED}
_TERRAIN_KINDS = {kind.name.lower().replace("_", " "): kind for kind in TerrainKind}


def is_ability(name: str) -> bool:
    return _letters(name) in _ABILITIES


def ability(value: object) -> Ability | None:
    """Read an ability's name, whatever its case and punctuation, or a table that holds the name."""
    name = value_of(value, "name") if isinstance(value, Mapping) else value
    if name is None or not text(name):
        return None
    if _letters(name) not in _ABILITIES:
        raise InputError(f"unknown ability {quoted(name)}. {hint(name, map(str, ABILITIES))}")
    return _ABILITIES[_letters(name)]


def _stat(value: object) -> tuple[int | None, Ability | None]:
    """Read `16`, `16 Toughness` or `skull`."""
    written = notation(value)
    if normalized(written) in (SKULL, "x", "\u2620"):
        return None, None
    if not (parts := re.fullmatch(r"([+-]?[0-9][0-9.]*) ?(.*)", written)):
        raise InputError(f'{quoted(value)} is not a stat. Write a number and then any ability, as in "16 Toughness".')
    return parse_int(parts[1], 0, MOST_STAT), ability(parts[2])


def click(value: object) -> Click:
    """Read a line or a list of the four stats, or a table of them with `abilities` by stat or as a list."""
    named: object = None
    if isinstance(value, Mapping):
        if unknown := [key for key in value if normalized(key) not in (*STATS, "abilities", "click")]:
            raise InputError(f"unknown key {quoted(unknown[0])}. {hint(unknown[0], (*STATS, 'abilities'))}")
        stats, named = [value_of(value, stat) for stat in STATS], value_of(value, "abilities")
    elif isinstance(value, list | tuple):
        stats = list(value)
    else:
        stats = re.split(r"[,|]" if re.search(r"[,|]", notation(value)) else r"[ /]+(?=[0-9])", notation(value))
    if len(stats) != len(STATS) or None in stats:
        raise InputError(f"{quoted(value)} is not a click. Give speed, attack, defense and damage, as in {_EXAMPLE}.")

    (speed, attack, defense, damage), abilities = zip(*read_each(_stat, stats, STATS), strict=True)
    return _with_abilities(Click(speed, attack, defense, damage, abilities), named)


def _with_abilities(shown: Click, named: object) -> Click:
    if isinstance(named, Mapping):
        abilities = list(shown.abilities)
        for stat, name in named.items():
            place = one_of(stat, {stat: place for place, stat in enumerate(STATS)}, "stat")
            if (found := ability(name)) and abilities[place] not in (None, found):
                raise InputError(f"{STATS[place]} has two abilities. A stat shows one at most.")
            abilities[place] = found or abilities[place]
        return shown._replace(abilities=tuple(abilities))
    listed = named.split(",") if isinstance(named, str) else named or ()
    for found in filter(None, each(listed, ability, len(STATS))):
        if found not in (shown := shown.given(found)).abilities:
            raise InputError(f"no stat is left for {found}. A stat shows one ability at most.")
    return shown


def dial(value: object) -> tuple[Click, ...]:
    """Read a list of clicks, or one text with a click on each line."""
    written = split_entries(value) if isinstance(value, str) else value
    if not isinstance(written, list | tuple) or not written:
        raise InputError(f"expected a list of clicks, such as [{_EXAMPLE}].")
    if len(written) > MOST_CLICKS:
        raise InputError(f"it has {len(written):,} clicks, and the limit is {MOST_CLICKS}.")
    clicks = read_each(click, written, numbered("click", 0))
    if clicks[0].skulls:
        raise InputError("click 0: a dial cannot start on a skull.")
    if any(a.skulls >= INACTIVE_SKULLS > b.skulls for a, b in pairwise(clicks)):
        raise InputError("three skulls end a dial, but live clicks follow them. Remove one or the other.")
    return tuple(clicks)


def written_stats(shown: Click) -> list[str]:
    return [
        SKULL if number is None else f"{number} {ability or ''}".strip()
        for number, ability in zip(shown.stats, shown.abilities, strict=True)
    ]


def measure(value: object, low: float, high: float) -> float:
    """Read a number of inches or degrees."""
    written = notation(value).lower() if isinstance(value, str | Real) else ""
    parts = re.fullmatch(f'(-?(?:{_NUMBER})) ?(?:"|in|inch|inches|\u00b0|deg|degrees)?', written)
    if not parts or not low <= float(parts[1]) <= high:
        raise InputError(f"{quoted(value)} is not a number from {low:g} to {high:g}.")
    return float(parts[1])


def table(value: object) -> TableSize:
    sides = value if isinstance(value, list | tuple) else notation(str(value)).lower().split("x")
    if len(sides) != 2:
        raise InputError(f"{quoted(value)} is not a table. Write its width and depth in inches, such as 36x36.")
    return TableSize(*(measure(side, 1, MOST_INCHES) for side in sides))


def auto_or_whole(value: object, low: int, high: int) -> int | None:
    return None if normalized(value) in ("none", "auto") else parse_int(value, low, high)


def terrain(value: object) -> Terrain | int:
    """Read a number of random pieces, or the pieces themselves."""
    if normalized(value) in ("none", "", "()", "[]"):
        return 0
    if isinstance(value, Real) or (isinstance(value, str) and re.fullmatch(r"[\s0-9.+-]+", value)):
        return parse_int(value, 0, MOST_PIECES)
    return value if isinstance(value, Terrain) else Terrain(each(value, _piece, MOST_PIECES))


def _piece(value: object) -> TerrainPiece:
    number = f"({_NUMBER})"
    parts = re.fullmatch(rf"([a-z _-]+?) {number}(?: ?x ?{number})? at {number} ?, ?{number}", notation(value).lower())
    if not parts:
        raise InputError('write a rectangle as "blocking 6x2 at 18,18", or a circle 4 wide as "hindering 4 at 9,20".')
    kind, width, depth, x, y = parts.groups()
    centre = measure(x, 0, MOST_INCHES), measure(y, 0, MOST_INCHES)
    sizes = measure(width, 0.1, MOST_INCHES), measure(depth, 0.1, MOST_INCHES) if depth else None
    return TerrainPiece(one_of(kind, _TERRAIN_KINDS, "kind of terrain"), *centre, *sizes)
