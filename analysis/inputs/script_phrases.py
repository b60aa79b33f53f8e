"""The phrases of a script: conditions, such as `health <= 2`, and groups, such as `weakest enemy within 3`."""

import re

from simcore.scripts import (
    ENEMY,
    FRIEND,
    OBJECTIVE,
    RELATIONS,
    Chance,
    Comparison,
    Condition,
    Group,
    Presence,
    Trait,
    Vocabulary,
)

from .errors import InputError
from .values import comma_list, hint, name, normalized, notation, one_of, quoted, text

LARGEST_NUMBER = 1000
_SIDES = dict.fromkeys(("enemy", "enemies"), ENEMY) | dict.fromkeys(("friend", "friends", "friendly"), FRIEND)
_SIGNS = {"==": "=", "\u2264": "<=", "\u2265": ">=", "\u2260": "!="} | {sign: sign for sign in RELATIONS}


def word_of(value: object, words: list[str], what: str) -> str:
    """Unlike most words, these are few and new to the reader, so a mistake always lists them."""
    try:
        return one_of(text(value), {word: word for word in words}, what)
    except InputError as error:
        choices = f"Choose from: {comma_list(words)}."
        raise InputError(error.faults[0].removesuffix(choices).strip() + f" {choices}") from None


def number(value: object) -> float:
    written = notation(value)
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", written) or float(written) > LARGEST_NUMBER:
        raise InputError(f"{quoted(value)} is not a number from 0 to {LARGEST_NUMBER:,}.")
    return float(written)


def share(value: str) -> float:
    """`30%` or `0.3`."""
    percent = value.strip().endswith("%")
    chance = number(value.strip().removesuffix("%")) / (100 if percent else 1)
    if chance > 1:
        raise InputError(f"{quoted(value)} is not a chance. Write it as 30% or as 0.3.")
    return chance


def condition(value: object, vocabulary: Vocabulary) -> Condition:
    phrase = text(value).casefold()
    if chance := re.fullmatch(r"chance\b ?(.*)", phrase):
        return Chance(share(chance[1]))
    if compared := re.fullmatch(f"(.*?)({'|'.join(_SIGNS)})(.*)", phrase):
        return Comparison(
            word_of(compared[1], list(vocabulary.measures), "measure"), _SIGNS[compared[2]], number(compared[3])
        )
    if _SIDES.keys() & phrase.split():
        counted = re.fullmatch(r"(no )?(?:([1-9][0-9]?) )?(.*)", phrase)
        assert counted
        return Presence(group(counted[3], vocabulary, (ENEMY, FRIEND)), int(counted[2] or 1), not counted[1])
    trait = {normalized(word): word for word in vocabulary.traits}.get(normalized(phrase.removeprefix("not ")))
    if trait is None:
        close = hint(phrase.removeprefix("not "), vocabulary.traits).partition("Choose")[0]
        raise InputError(
            f"unknown condition. {close + ' ' * bool(close)}Choose from: {comma_list(vocabulary.traits)}, "
            f"with or without 'not'; a comparison of {comma_list(vocabulary.measures)}, such as 'health <= 2'; "
            "who is there, such as "
            "'enemy within 2' or 'no hurt friend'; or 'chance 30%'."
        )
    return Trait(trait, not phrase.startswith("not "))


def group(value: object, vocabulary: Vocabulary, sides: tuple[str, ...]) -> Group:
    """The first of the sides is meant, if the phrase names none."""
    phrase, _, named = f" {text(value).casefold()}".partition(" named ")
    near = re.search(r" within (\S+)( of (?:the |our |my )?leader)?", phrase)
    words = [word for word in phrase.replace(near[0] if near else "", "", 1).split() if word != "the"]
    side, ranks, traits = set(), [], []
    for before, written in zip(["", *words], words, strict=False):
        if written == "not" and written != words[-1]:
            continue
        known = [*vocabulary.ranks, *vocabulary.traits, *sides]
        word = _SIDES.get(written) or word_of(written, known, "word")
        if word in vocabulary.traits:
            traits.append(Trait(word, before != "not"))
        elif before == "not":
            raise InputError(f"'not' cannot go before {quoted(word)}. Choose from: {comma_list(vocabulary.traits)}.")
        elif word in vocabulary.ranks:
            ranks.append(word)
        else:
            side.add(word)
    if len(side) > 1 or side - set(sides):
        raise InputError(f"it must name one of: {comma_list(sides)}.")
    if OBJECTIVE in side and (ranks or traits or near or named):
        raise InputError("there is only one objective. Write just 'objective'.")
    within, names = number(near[1]) if near else None, (name(named),) if named else ()
    return Group(next(iter(side), sides[0]), tuple(ranks), tuple(traits), within, bool(near and near[2]), names)
