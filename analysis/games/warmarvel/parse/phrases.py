"""Skills and powers share one grammar: `[label:] head [amount] [option value]...`. The head names their kind."""

import re
from collections import deque
from collections.abc import Callable, Container, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar

from simcore.warmarvel.skills import RULES, Ability, Boostable, Kind

from ....inputs import values
from ....inputs.errors import Faults, InputError
from ....inputs.values import comma_list, hint, normalized, notation, one_of, parse_int, quoted, split_entries
from .notation import ABILITIES

LONGEST_SKILL = 200  # characters
KINDS = {str(kind): kind for kind, rule in RULES.items() if rule.printable}
KINDS |= {"Gun": Kind.BLAST, "Guns": Kind.BLAST, "Reach Attack": Kind.REACH, "K.O.": Kind.KO}
POWERS = {power: power for power in ("Boost", "Regenerate", "Immune", "Actions", "Unsimulated")}
POWERS |= {"Regeneration": "Regenerate", "Regenerates": "Regenerate", "Immunity": "Immune", "Action": "Actions"}
HEADS: dict[str, str] = {normalized(spelling): head for spelling, head in (KINDS | POWERS).items()}
STATS: dict[str, Ability | Boostable] = ABILITIES | {str(roll): roll for roll in Boostable}

T = TypeVar("T")
Words = deque[str]
Reader = Callable[[Words], object]  # takes an option's value off the front of the words

_UNITS = re.compile(r"(?i)(?<=[0-9]) (turns?|areas?|(a|per) battle)\b")
_TWO_WORDS = {r"\barmou?r class\b": "armor", r"\bto[ -]hit\b": "hit", r"\b(after|per)[-_]": r"\1 "}
_OPTION_SPELLINGS = {"vs.": "vs", "v": "vs", "versus": "vs", "use": "uses", "target": "targets", "last": "lasts"}
_OPTION_SPELLINGS |= {"recharges": "recharge", "pierces": "pierce", "drains": "drain", "revive": "revives"}


def phrases_in(value: object) -> list[str]:
    return [str(entry).strip() for entry in split_entries(value or "")]


def split(value: object) -> tuple[str | None, Words]:
    """Return a phrase's label and its other words.

    The label ends at the last colon that a head follows, so `Blast: 4D` has none and `Gun: Blast 4D` has one.
    """
    phrase = values.text(value, LONGEST_SKILL)
    starts = [place + 1 for place, character in enumerate(phrase) if character == ":"][::-1]
    start = next((at for at in [*starts, 0] if head_length(_words(phrase[at:]))), None)
    if start is None:
        start = next((at for at in starts if re.match(r" ?[^\W\d]", phrase[at:])), 0)
    return values.name(phrase[: start - 1]) if start else None, _words(phrase[start:])


def head_length(words: Words) -> int:
    """Return how many of the first words spell a kind of skill or a power."""
    return next((size for size in (2, 1) if size <= len(words) and normalized("".join([*words][:size])) in HEADS), 0)


def starts_as_skill(phrase: str) -> bool:
    """Say whether a head stands at the start or after a colon. This is far quicker than reading the phrase."""
    return any(normalized(part[:LONGEST_SKILL]).startswith(tuple(HEADS)) for part in phrase.split(":"))


def take_head(words: Words) -> str | None:
    return HEADS.get(normalized("".join(words.popleft() for _ in range(head_length(words)))))


def take_amount(words: Words) -> str:
    """Take a pool or a number off the front of the words, however it is spaced."""
    taken = []
    while words and not is_word(words[0]):
        taken.append(words.popleft())
    return " ".join(taken)


def take_stat(words: Words, stats: Mapping[str, T], example: str) -> T:
    """Take a stat off the front of the words. Its change may follow with no space, as in `strength+2D`."""
    if not words or not is_word(words[0]):
        raise InputError(f'it needs a stat first, as in "{example}". Choose from: {comma_list(stats.values())}.')
    stat, change = re.split(r"(?=[+-]|[0-9]|$)", words.popleft(), maxsplit=1)
    if change:
        words.appendleft(change)
    return one_of(stat, stats, "stat")


def take_word(words: Words, example: str) -> str:
    if not words:
        raise InputError(f'its value is missing. Write it as in "{example}".')
    return words.popleft()


def number(option: str, low: int, high: int) -> Reader:
    return lambda words: parse_int(take_word(words, f"{option} 2"), low, high)


def followed_by(example: str, *spellings: str) -> Reader:
    """Return the reader of an option that has two words and no value, such as `after move`."""

    def read(words: Words) -> bool:
        if take_word(words, example).lower() not in spellings:
            raise InputError(f'write it as "{example}".')
        return True

    return read


def take_options(words: Words, readers: Mapping[str, Reader], head: str, known: Container[str] = ()) -> dict[str, Any]:
    """Take all the words that are left, by option. `known` holds the options that only other phrases take."""
    faults, by_first_word = Faults(), {option.split()[0]: option for option in readers}
    options: dict[str, Any] = {}
    while words and not faults.found:  # after a fault, what follows can no longer be paired up
        word = _OPTION_SPELLINGS.get(words[0].lower(), words[0].lower())
        if word not in by_first_word:
            raise InputError(_not_an_option(words, list(readers), head, word in known))
        option = by_first_word[word]
        words.popleft()
        with faults.at(option):
            if option in options:
                raise InputError("it is given twice. Keep one.")
            options[option] = readers[option](words)
    faults.raise_any()
    return options


def tag(value: str) -> str:
    if not re.fullmatch(r"\w[\w'-]*", value):
        raise InputError(f"{quoted(value)} is not a tag. A tag is one word, such as fire or cold-iron.")
    return values.name(value).casefold()


def is_word(word: str) -> bool:
    return word[0].isalpha() and not re.fullmatch(r"d6?([+-].*)?", word.lower())


def _words(phrase: str) -> Words:
    """Split a phrase into words. Punctuation means nothing, and a rank may follow its kind with no space."""
    spaced = _UNITS.sub("", " ".join(re.sub(r"[,:=()\[\]]", " ", notation(phrase)).split()))
    for written, word in _TWO_WORDS.items():
        spaced = re.sub(written, word, spaced, flags=re.IGNORECASE)
    if normalized(re.split("[0-9]", spaced)[0]) in HEADS:  # the first digit follows the head, and not a tag such as k9
        spaced = re.sub(r"(?i)^([a-z]{2,}( [a-z]{2,})?)(?=[0-9])", r"\1 ", spaced)
    return deque(spaced.split())


def _not_an_option(words: Words, allowed: list[str], head: str, known: bool) -> str:
    takes = f"{head} takes {'only ' + comma_list(allowed) if allowed else 'no options'}."
    if head_length(words):
        return f'{quoted(" ".join(words))} looks like another skill. List skills apart: ["Blast 4D", "Sneak 3D"].'
    if known:
        return f"{quoted(words[0].lower())} has no meaning on this skill. {takes}"
    close = get_close_matches(words[0].lower(), allowed)
    return f"unknown option {quoted(words[0])}. {hint(words[0], allowed) if close else takes}"
