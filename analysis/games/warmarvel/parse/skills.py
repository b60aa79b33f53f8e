"""These functions read a figure's `skills`: skills such as `Optic Beam: Blast 5D+1 range 8`, and powers."""

import re
from collections import defaultdict
from collections.abc import Callable
from difflib import get_close_matches
from itertools import takewhile
from typing import Any

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Figure, Gait
from simcore.warmarvel.model.powers import Actions, Boost, Condition, Immune, Power, Regenerate, Unsimulated, When
from simcore.warmarvel.skills import DAMAGING, RULES, Boostable, Effect, Kind, Skill

from ....inputs.errors import Faults, InputError
from ....inputs.values import can_read, each, main_spellings, name, normalized, one_of, parse_int, quoted
from . import notation, phrases, power_hints
from .phrases import Reader, Words, number, take_amount, take_options, take_stat, take_word

_AFFLICT_EXAMPLE = "Afflict strength -2D lasts 3"
_FIELDS = {"with": "with_", "after move": "after_move"}


def _ability(words: Words) -> object:
    return one_of(take_word(words, "vs willpower"), notation.ABILITIES, "ability")


def _pierce(words: Words) -> Pool:
    pierce = notation.pool(take_amount(words) or take_word(words, "pierce 1D"))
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
    "range": number("range", 0, notation.MOST_AREAS),
    "radius": number("radius", 0, notation.MOST_AREAS),
    "distance": number("distance", 1, notation.MOST_AREAS),
    "uses": number("uses", 1, notation.MOST_TURNS),
    "recharge": number("recharge", 1, notation.MOST_TURNS),
    "lasts": number("lasts", 1, notation.MOST_TURNS),
    "targets": number("targets", 1, notation.MOST_TARGETS),
    "pierce": _pierce,
    "after move": phrases.followed_by("after move", "move", "moving"),
    "drain": lambda words: True,
}


def read_skills(value: object) -> tuple[Skill | Power, ...]:
    """Read them all. Two Blasts or Boosts are allowed, but a second Sneak or Regenerate could only be ignored."""
    taken: set[str | None] = set()

    def once(written: object) -> Skill | Power:
        read = phrase(written)
        if (only := _only_one(read)) and only in taken:
            raise InputError(f"the figure already has {only}. Keep one.")
        taken.add(only)
        return read

    return each(value, once, notation.MOST_ENTRIES)


def phrase(value: object) -> Skill | Power:
    """Read one skill or power."""
    read = _phrase(value)
    is_played = not isinstance(read, Unsimulated)
    # The label of an unplayed power may also follow the word, and has then lost its commas.
    label = (read.label or "") if is_played else re.sub(r"(?i)^\W*unsimulated\W*|\W*unsimulated\W*$", "", str(value))
    if hidden := _skill_in(label, is_played):
        fix = "Put a semicolon between skills, or list them apart."
        raise InputError(f"{quoted(hidden)} is a skill, but here it is part of the label {quoted(label)}. {fix}")
    return read


def _skill_in(label: str, is_played: bool) -> str | None:
    """Return any skill that a label has taken in, as `Actions 2, Claws: Melee 5D` takes in Actions 2."""
    parts = [part.strip() for part in re.split(r"[,:/|&]|\. | \+ | and ", label)]
    if len(parts) == 1:
        # With nothing between them, only a number shows where a skill ends. A whole label may be any name.
        words = label.split() if is_played else []
        parts = [" ".join(words[:size]) for size in range(1, len(words)) if re.search("[0-9]", words[size - 1])]
    elif is_played:
        parts = [part for part in parts if part != parts[-1] or re.search("[0-9]", part)]
    return next(filter(_is_skill, parts), None)


def _is_skill(words: str) -> bool:
    """Say whether these words are a skill. Words with a pool are one even if they are misspelt."""
    has_pool = re.search(r"(?i)[a-z] [0-9]{1,2}d\b", words)
    return bool(has_pool) or (phrases.starts_as_skill(words) and can_read(_phrase, words))


def _phrase(value: object) -> Skill | Power:
    label, words = phrases.split(value)
    if label and normalized(label) == "unsimulated":
        raise InputError(f'this would be played. To leave it out, write "{" ".join(words)}: Unsimulated".')
    head = phrases.take_head(words)
    if head is None:
        raise InputError(_unknown(" ".join(takewhile(phrases.is_word, words)), label))
    return _skill(head, words, label) if isinstance(head, Kind) else _POWER_READERS[head](words, label)


def checked(figure: Figure) -> Figure:
    """Return the figure, or raise `InputError` if its powers do not fit the rest of it."""
    faults = Faults()
    most: defaultdict[tuple[str, bool], Pool] = defaultdict(Pool)
    for power in figure.powers:
        with faults.at("skills", quoted(str(power))):
            if isinstance(power, Boost | Immune) and power.when == When(Condition.FLYING) and figure.gait != Gait.FLY:
                raise InputError(f'the figure never flies. Give it movement = "{figure.movement}F", or no condition.')
            if isinstance(power, Boost):
                times = figure.health - 1 if power.per_wound else 1
                stack = power.stat, power.on == "enemies"
                most[stack] += Pool(abs(power.change.dice) * times, abs(power.change.pips) * times)
                if most[stack].dice > notation.MOST_DICE or most[stack].pips > notation.MOST_PIPS:
                    limit = f"the limit is {notation.MOST_DICE}D+{notation.MOST_PIPS}"
                    raise InputError(f"its boosts to {power.stat} could add up to {most[stack]}, and {limit}.")
    faults.raise_any()
    return figure


def _only_one(read: Skill | Power) -> str | None:
    if isinstance(read, Skill):
        return read.kind if read.rule.effect is None else None
    if isinstance(read, Regenerate | Actions):
        return type(read).__name__
    return read.phrase if isinstance(read, Immune) else None


def _unknown(written: str, label: str | None) -> str:
    if not written:
        return 'a skill starts with its kind, such as "Blast 4D".'
    if normalized(written) in map(normalized, Kind):
        return f"every figure can {written.lower()}, so it is not written as a skill. Remove it."
    heads: dict[str, object] = {**phrases.KINDS, **phrases.POWERS}
    swapped = [head for head in heads if sorted(head.lower().split()) == sorted(written.lower().split())]
    slips = swapped or get_close_matches(written.title(), heads, n=1, cutoff=0.75)
    recipe = power_hints.nearest(written) or power_hints.nearest(label or "")
    if slips and not power_hints.is_known(written):
        advice = f"Did you mean {quoted(slips[0])}?"
    elif recipe:
        advice = f"The nearest is {recipe.offer(label or written)}."
    else:
        advice = f"The kinds are {', '.join(main_spellings(heads)[:-1])}."
    return f'unknown skill {quoted(written)}. {advice} To name it and not play it: "{label or written}: Unsimulated".'


def _skill(kind: Kind, words: Words, label: str | None) -> Skill:
    faults, readers = Faults(), {option: _OPTIONS[option] for option in RULES[kind].options}
    if kind is Kind.GRAPPLE:
        readers["lasts"] = _until_escape
    with faults.at():
        rank = _affliction(words) if kind is Kind.AFFLICT else _rank(kind, words)
    if faults.found:
        take_amount(words)
    with faults.at():
        options = take_options(words, readers, kind, [option.split()[0] for option in _OPTIONS])
    faults.raise_any()
    return _sensible(Skill(kind, label=label, **rank, **{_FIELDS.get(key, key): each for key, each in options.items()}))


def _rank(kind: Kind, words: Words) -> dict[str, Any]:
    if words and re.match(f"(?i)({'|'.join(notation.ABILITIES)})([+-]|$)", words[0]):
        if RULES[kind].effect in (None, Effect.HEAL):
            words.popleft()
            raise InputError(f"only an attack's rank can be relative to an ability. Give {kind} a rank of its own.")
        base, change = take_stat(words, notation.ABILITIES, f"{kind} strength+2D"), take_amount(words)
        if change and change[0] not in "+-":
            raise InputError(f'{quoted(change)} needs a sign, as in "{kind} {base}+2D", or no ability before it.')
        return {"base": base, "rank": notation.modifier(change) if change else Pool()}
    if written := take_amount(words):
        rank = Pool(0, parse_int(written, 1, notation.MOST_HEALTH)) if kind is Kind.HEAL else notation.pool(written)
        return {"rank": rank}
    if RULES[kind].needs_rank:
        raise InputError(f'{kind} needs a rank, such as "{kind} {1 if kind is Kind.HEAL else "4D"}".')
    return {}


def _affliction(words: Words) -> dict[str, Any]:
    stat, written = take_stat(words, phrases.STATS, _AFFLICT_EXAMPLE), take_amount(words)
    if not written.startswith("-") or (change := notation.modifier(written)).mean >= 0:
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


# The rest reads powers, which take no action, such as `Boost armor +3D team within 1`.

_BOOST_EXAMPLE = "Boost armor +2D team within 1"
_CONDITIONS = {str(each): each for each in Condition} | {"grappled": Condition.HELD, "hurt": Condition.WOUNDED}
_WHOM = ("self", "allies", "team", "enemies")
_KINDS = {normalized(spelling): kind for spelling, kind in (phrases.KINDS | {str(each): each for each in Kind}).items()}


def _condition(words: Words) -> Condition:
    return one_of(take_word(words, "when wounded"), _CONDITIONS, "condition")


def _attack_or_tag(words: Words) -> Kind | str:
    """Take a kind of attack if the words spell one, or else a tag."""
    for size in range(min(2, len(words)), 0, -1):
        spelt = normalized("".join([*words][:size]))
        if kind := _KINDS.get(spelt) or _KINDS.get(spelt.removesuffix("s")):
            if RULES[kind].effect in (None, Effect.HEAL):
                raise InputError(f"{kind} is not an attack. Name an attack, such as Blast, or a tag, such as fire.")
            for _ in range(size):
                words.popleft()
            return kind
    word = take_word(words, "against fire")
    if word.lower() in (*_WHEN, *_WHOM, "within"):
        raise InputError(f"a kind of attack or a tag must come before {quoted(word)}.")
    read = phrases.tag(take_word(words, "against tag fire") if word.lower() == "tag" else word)
    if words and words[0].lower() in ("attacks", "attack", "damage"):
        words.popleft()
    return read


_WHEN: dict[str, Reader] = {"when": _condition, "unless": _condition}
_BOOST: dict[str, Reader] = {
    **dict.fromkeys(_WHOM, lambda words: True),
    "within": number("within", 0, notation.MOST_AREAS),
    "against": _attack_or_tag,
    **_WHEN,
    "per wound": phrases.followed_by("per wound", "wound", "wounds"),
}


def _when(options: dict[str, Any]) -> When | None:
    given = [When(options[word], word == "when") for word in _WHEN if word in options]
    if len(given) > 1:
        raise InputError("a power has one condition. Keep when or unless.")
    return given[0] if given else None


def _boost(words: Words, label: str | None) -> Boost:
    stat = take_stat(words, phrases.STATS, _BOOST_EXAMPLE)
    if not (written := take_amount(words)) or not (change := notation.modifier(written)).mean:
        raise InputError(f'Boost needs a change after its stat, as in "{_BOOST_EXAMPLE}".')
    options = take_options(words, _BOOST, "Boost")
    whom: list[Any] = [each for each in _WHOM if each in options] or ["self"]
    within, against = options.get("within"), options.get("against")
    if len(whom) > 1:
        raise InputError(f"a Boost is for one of {', '.join(_WHOM)}. The team is the figure and its allies.")
    if within is not None and whom == ["self"]:
        raise InputError(f'within: say whom it reaches, as in "team within {within}", or remove it.')
    if stat is Boostable.DAMAGE and isinstance(against, Kind) and RULES[against].effect not in DAMAGING:
        raise InputError(f"against: {against} rolls no damage. Boost hit, or dodge.")
    return Boost(stat, change, whom[0], within, against, _when(options), "per wound" in options, label=label)


def _regenerate(words: Words, label: str | None) -> Regenerate:
    amount = _count(words, "Regenerate 1", notation.MOST_HEALTH)
    return Regenerate(amount, bool(take_options(words, {"revives": lambda words: True}, "Regenerate")), label=label)


def _immune(words: Words, label: str | None) -> Immune:
    if words and words[0].lower() == "to":
        words.popleft()
    if not words:
        raise InputError('Immune needs a kind of attack, a tag, wounded or help, as in "Immune fire".')
    to = _attack_or_tag(words)
    to = "wounded" if to in ("wound", "wounds") else to
    if words and words[0].lower() not in _WHEN:
        raise InputError(f'one Immune names one thing, then perhaps when or unless. For more: "Immune {to}; Immune X".')
    when = _when(take_options(words, _WHEN, "Immune"))
    if when and to == "help":
        raise InputError("only a knocked-out figure is helped, and it is in no other condition. Remove the condition.")
    if to == "wounded" and when == When(Condition.WOUNDED, holds=False):
        raise InputError("this could never apply. Remove the condition.")
    return Immune(to, when, label=label)


def _actions(words: Words, label: str | None) -> Actions:
    count = _count(words, "Actions 2", notation.MOST_ACTIONS)
    take_options(words, {}, "Actions")
    return Actions(count, label=label)


def _unsimulated(words: Words, label: str | None) -> Unsimulated:
    if bool(label) == bool(words):
        raise InputError('write the name of the power, then only this word, as in "Mind Control: Unsimulated".')
    return Unsimulated(label=label or name(" ".join(words)))


def _count(words: Words, example: str, most: int) -> int:
    if not (written := take_amount(words)):
        raise InputError(f'it needs a number, as in "{example}".')
    return parse_int(written, 1, most)


_POWER_READERS: dict[str, Callable[[Words, str | None], Power]] = {
    "Boost": _boost,
    "Regenerate": _regenerate,
    "Immune": _immune,
    "Actions": _actions,
    "Unsimulated": _unsimulated,
}
