"""These functions read the powers that take no action, such as `Boost armor +3D team within 1`."""

from collections.abc import Callable
from typing import Any

from simcore.warmarvel.model.powers import Actions, Boost, Condition, Immune, Power, Regenerate, Unsimulated, When
from simcore.warmarvel.skills import DAMAGING, RULES, Boostable, Effect, Kind

from ....inputs.errors import InputError
from ....inputs.values import name, normalized, one_of, parse_int, quoted
from . import phrases
from .notation import MOST_ACTIONS, MOST_AREAS, MOST_HEALTH, modifier
from .phrases import Reader, Words, take_amount, take_options, take_word

_BOOST_EXAMPLE = "Boost armor +2D team within 1"
_CONDITIONS = {str(each): each for each in Condition} | {"grappled": Condition.HELD, "hurt": Condition.WOUNDED}
_WHOM = ("self", "allies", "team", "enemies")
_KINDS = {normalized(spelling): kind for spelling, kind in (phrases.KINDS | {str(each): each for each in Kind}).items()}


def _condition(words: Words) -> Condition:
    return one_of(take_word(words, "when wounded"), _CONDITIONS, "condition")


def _attack(words: Words) -> Kind | str:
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
    "within": phrases.number("within", 0, MOST_AREAS),
    "against": _attack,
    **_WHEN,
    "per wound": phrases.followed_by("per wound", "wound", "wounds"),
}


def _when(options: dict[str, Any]) -> When | None:
    given = [When(options[word], word == "when") for word in _WHEN if word in options]
    if len(given) > 1:
        raise InputError("a power has one condition. Keep when or unless.")
    return given[0] if given else None


def _boost(words: Words, label: str | None) -> Boost:
    stat = phrases.take_stat(words, phrases.STATS, _BOOST_EXAMPLE)
    if not (written := take_amount(words)) or not (change := modifier(written)).mean:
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
    amount = _count(words, "Regenerate 1", MOST_HEALTH)
    return Regenerate(amount, bool(take_options(words, {"revives": lambda words: True}, "Regenerate")), label=label)


def _immune(words: Words, label: str | None) -> Immune:
    if words and words[0].lower() == "to":
        words.popleft()
    if not words:
        raise InputError('Immune needs a kind of attack, a tag, wounded or help, as in "Immune fire".')
    to = _attack(words)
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
    count = _count(words, "Actions 2", MOST_ACTIONS)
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


READERS: dict[str, Callable[[Words, str | None], Power]] = {
    "Boost": _boost,
    "Regenerate": _regenerate,
    "Immune": _immune,
    "Actions": _actions,
    "Unsimulated": _unsimulated,
}
