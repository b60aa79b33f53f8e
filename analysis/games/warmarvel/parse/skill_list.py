"""All of a figure's `skills`: each phrase read, and those that cannot go together refused."""

import re
from collections import defaultdict
from difflib import get_close_matches
from itertools import takewhile

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Figure, Gait
from simcore.warmarvel.model.powers import Actions, Boost, Condition, Immune, Power, Regenerate, Unsimulated, When
from simcore.warmarvel.skills import Kind, Skill

from ....inputs.errors import Faults, InputError
from ....inputs.values import can_read, each, main_spellings, normalized, quoted
from . import phrases, power_hints, powers, skills
from .notation import MOST_DICE, MOST_ENTRIES, MOST_PIPS


def repertoire(value: object) -> tuple[Skill | Power, ...]:
    """It may have two Blasts or two Boosts, but a second Sneak or Regenerate could only be ignored."""
    taken: set[str | None] = set()

    def once(written: object) -> Skill | Power:
        read = phrase(written)
        if (only := _only_one(read)) and only in taken:
            raise InputError(f"the figure already has {only}. Keep one.")
        taken.add(only)
        return read

    return each(value, once, MOST_ENTRIES)


def phrase(value: object) -> Skill | Power:
    read = _phrase(value)
    is_played = not isinstance(read, Unsimulated)
    # The label of an unplayed power may also follow the word, and has then lost its commas.
    label = (read.label or "") if is_played else re.sub(r"(?i)^\W*unsimulated\W*|\W*unsimulated\W*$", "", str(value))
    if hidden := _skill_in(label, is_played):
        fix = "Put a semicolon between skills, or list them apart."
        raise InputError(f"{quoted(hidden)} is a skill, but here it is part of the label {quoted(label)}. {fix}")
    return read


def _skill_in(label: str, is_played: bool) -> str | None:
    """A skill that a label has taken in, as `Actions 2, Claws: Melee 5D` takes in Actions 2."""
    parts = [part.strip() for part in re.split(r"[,:/|&]|\. | \+ | and ", label)]
    if len(parts) == 1:
        # With nothing between them, only a number shows where a skill ends. A whole label may be any name.
        words = label.split() if is_played else []
        parts = [" ".join(words[:size]) for size in range(1, len(words)) if re.search("[0-9]", words[size - 1])]
    elif is_played:
        parts = [part for part in parts if part != parts[-1] or re.search("[0-9]", part)]
    return next(filter(_is_skill, parts), None)


def _is_skill(words: str) -> bool:
    """Words with a pool are one even if they are misspelt."""
    has_pool = re.search(r"(?i)[a-z] [0-9]{1,2}d\b", words)
    return bool(has_pool) or (phrases.starts_as_skill(words) and can_read(_phrase, words))


def _phrase(value: object) -> Skill | Power:
    label, words = phrases.split(value)
    if label and normalized(label) == "unsimulated":
        raise InputError(f'this would be played. To leave it out, write "{" ".join(words)}: Unsimulated".')
    head = phrases.take_head(words)
    if head is None:
        raise InputError(_unknown(" ".join(takewhile(phrases.is_word, words)), label))
    return skills.skill(head, words, label) if isinstance(head, Kind) else powers.READERS[head](words, label)


def checked(figure: Figure) -> Figure:
    """The figure, if its powers fit the rest of it."""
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
                if most[stack].dice > MOST_DICE or most[stack].pips > MOST_PIPS:
                    limit = f"the limit is {MOST_DICE}D+{MOST_PIPS}"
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
    if slips and not power_hints.names(written):
        advice = f"Did you mean {quoted(slips[0])}?"
    elif recipe:
        advice = f"The nearest is {recipe.offer(label or written)}."
    else:
        advice = f"The kinds are {', '.join(main_spellings(heads)[:-1])}."
    return f'unknown skill {quoted(written)}. {advice} To name it and not play it: "{label or written}: Unsimulated".'
