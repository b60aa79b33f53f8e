"""Phrases of the skills table, such as `Optic Beam: Blast 5D+1 range 8`."""

import re
from typing import Any

from simcore.dice import Pool
from simcore.warmarvel.skills import RULES, Effect, Kind, Skill

from ....inputs.errors import Faults, InputError
from ....inputs.values import one_of, parse_int, quoted
from . import phrases
from .notation import ABILITIES, MOST_AREAS, MOST_HEALTH, MOST_TARGETS, MOST_TURNS, modifier, pool
from .phrases import Reader, Words, number, take_amount, take_stat, take_word

_AFFLICT_EXAMPLE = "Afflict strength -2D lasts 3"
_FIELDS = {"with": "with_", "after move": "after_move"}


def _ability(words: Words) -> object:
    return one_of(take_word(words, "vs willpower"), ABILITIES, "ability")


def _pierce(words: Words) -> Pool:
    pierce = pool(take_amount(words) or take_word(words, "pierce 1D"))
    if pierce.mean <= 0:
        raise InputError('it must take something off, as in "pierce 1D".')
    return pierce


def _until_escape(words: Words) -> str:
    word = take_word(words, "lasts escape").lower()
    if (take_word(words, "lasts escape").lower() if word == "until" else word) not in ("escape", "escaped"):
        raise InputError('a hold cannot be timed. Write "lasts escape" for one that needs no holder.')
    return "escape"


_OPTIONS: dict[str, Reader] = {
    "with": _ability,
    "vs": _ability,
    "tag": lambda words: phrases.tag(take_word(words, "tag fire")),
    "range": number("range", 0, MOST_AREAS),
    "radius": number("radius", 0, MOST_AREAS),
    "distance": number("distance", 1, MOST_AREAS),
    "uses": number("uses", 1, MOST_TURNS),
    "recharge": number("recharge", 1, MOST_TURNS),
    "lasts": number("lasts", 1, MOST_TURNS),
    "targets": number("targets", 1, MOST_TARGETS),
    "pierce": _pierce,
    "after move": phrases.followed_by("after move", "move", "moving"),
    "drain": lambda words: True,
}


def skill(kind: Kind, words: Words, label: str | None) -> Skill:
    faults, readers = Faults(), {option: _OPTIONS[option] for option in RULES[kind].options}
    readers |= {"lasts": _until_escape} if kind is Kind.GRAPPLE else {}
    with faults.at():
        rank = _affliction(words) if kind is Kind.AFFLICT else _rank(kind, words)
    if faults.found:
        take_amount(words)
    with faults.at():
        options = phrases.take_options(words, readers, kind, [option.split()[0] for option in _OPTIONS])
    faults.raise_any()
    return _sensible(Skill(kind, label=label, **rank, **{_FIELDS.get(key, key): each for key, each in options.items()}))


def _rank(kind: Kind, words: Words) -> dict[str, Any]:
    if words and re.match(f"(?i)({'|'.join(ABILITIES)})([+-]|$)", words[0]):
        if RULES[kind].effect in (None, Effect.HEAL):
            words.popleft()
            raise InputError(f"only an attack's rank can be relative to an ability. Give {kind} a rank of its own.")
        base, change = take_stat(words, ABILITIES, f"{kind} strength+2D"), take_amount(words)
        if change and change[0] not in "+-":
            raise InputError(f'{quoted(change)} needs a sign, as in "{kind} {base}+2D", or no ability before it.')
        return {"base": base, "rank": modifier(change) if change else Pool()}
    written = take_amount(words)
    if not written and RULES[kind].needs_rank:
        raise InputError(f'{kind} needs a rank, such as "{kind} {1 if kind is Kind.HEAL else "4D"}".')
    if not written:
        return {}
    return {"rank": Pool(0, parse_int(written, 1, MOST_HEALTH)) if kind is Kind.HEAL else pool(written)}


def _affliction(words: Words) -> dict[str, Any]:
    stat, written = take_stat(words, phrases.STATS, _AFFLICT_EXAMPLE), take_amount(words)
    if not written.startswith("-") or (change := modifier(written)).mean >= 0:
        raise InputError(f'Afflict lowers a stat, as in "{_AFFLICT_EXAMPLE}". To raise one, use Boost.')
    return {"stat": stat, "rank": change}


def _sensible(read: Skill) -> Skill:
    several = (read.targets or 1) > 1
    if read.kind is Kind.AFFLICT and read.lasts is None:
        raise InputError(f'Afflict needs the number of turns that it lasts, as in "{read.phrase} lasts 2".')
    if several and (read.kind is Kind.ATTACK_AREA or read.radius is not None):
        raise InputError("targets: an attack on an area already catches everyone in it. Remove targets.")
    if several and read.kind is Kind.GRAPPLE and read.lasts is None:
        raise InputError('targets: a figure holds only one enemy. Add "lasts escape" for holds that need no holder.')
    return read
