"""These functions read single values as people type them: words, names, numbers and switches."""

import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from numbers import Real
from typing import Any, TypeVar

from .errors import InputError, read_each

T = TypeVar("T")

LONGEST_NAME = 100
LONGEST_PHRASE = 1000
_MOST_LISTED, _MOST_SUGGESTED = 40, 4
_PLAIN_SIGNS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-") | {"\u00d7": "x"})
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)
_BRIEF = reprlib.Repr()
_BRIEF.maxstring = 70


def quoted(value: object) -> str:
    """Quote a user's value for a message: briefly, and with nothing that a terminal would act on."""
    try:
        return _BRIEF.repr(str(value) if isinstance(value, str) else value)
    except ValueError:  # Python will not print an integer of thousands of digits
        return "this value"


def comma_list(choices: Iterable[object]) -> str:
    words = list(dict.fromkeys(map(str, choices)))
    return ", ".join(words if len(words) <= _MOST_LISTED else [*words[:_MOST_LISTED], "..."])


def normalized(word: object) -> str:
    """Return what all spellings of one word share, whatever their case, spacing and hyphens."""
    return _normalized(str(word))


@lru_cache(maxsize=1 << 16)  # a large sheet has the same few words a million times
def _normalized(word: str) -> str:
    return re.sub(r"[\s_-]+", "", _plain(word)).casefold()


def hint(word: object, choices: Iterable[str], shown: Iterable[str] = ()) -> str:
    """Return the likely fix for a word that is none of the choices. If none is close, list them, or those `shown`."""
    spellings = {normalized(choice): choice for choice in choices}
    # Magus is nearer to Magus - Unique than to Demi-Magus, though it shares less of it.
    start = re.compile(rf"(?i){re.escape(str(word)[:LONGEST_NAME].strip())}\s")
    if longer := [choice for choice in spellings.values() if start.match(choice)]:
        return f"Did you mean {' or '.join(map(quoted, longer[:_MOST_SUGGESTED]))}?"
    if close := get_close_matches(normalized(word)[:LONGEST_NAME], spellings, n=1):
        return f"Did you mean {quoted(spellings[close[0]])}?"
    return f"Choose from: {comma_list(list(shown) or spellings.values())}."


def main_spellings(choices: Mapping[str, object]) -> list[str]:
    """Return the first spelling of each choice."""
    meanings = list(choices.values())
    return [spelling for place, spelling in enumerate(choices) if meanings.index(meanings[place]) == place]


def one_of(value: object, choices: Mapping[str, T], what: str) -> T:
    """Return the choice that a word names."""
    if isinstance(value, str) and value in choices:
        return choices[value]
    for spelling, choice in choices.items():
        if normalized(spelling) == normalized(value):
            return choice
    raise InputError(f"unknown {what} {quoted(value)}. {hint(value, choices, main_spellings(choices))}")


def text(value: object, longest: int = LONGEST_PHRASE) -> str:
    """Read one line of a user's text, and tidy its spacing."""
    if not _is_scalar(value):
        raise InputError(f"expected text in quotes, not {quoted(value)}.")
    if isinstance(value, int) and value.bit_length() > longest:
        raise InputError("this number is far too large.")
    line = " ".join(unicodedata.normalize("NFC", str(value)).translate(_INVISIBLE).split())
    if len(line) > longest:
        raise InputError(f"{quoted(line)} is too long: the limit is {longest:,} characters.")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in line):
        raise InputError(f"{quoted(line)} holds a control character. Remove it.")
    return line


def notation(value: object) -> str:
    """Read text that is to be parsed, and make its typographic signs plain."""
    return _plain(text(value))


def name(value: object) -> str:
    if not (line := text(value, LONGEST_NAME)):
        raise InputError("it is empty. Give a name.")
    return line


def parse_int(value: object, low: int, high: int) -> int:
    """Read a whole number within limits, written as a number or as text."""
    digits = re.fullmatch(r"([+-]?) ?([0-9]+)(?:\.0*)?", notation(value)) if _is_scalar(value) else None
    if not digits:
        raise InputError(f"{quoted(value)} is not a whole number. Give one from {low:,} to {high:,}.")
    number = int(digits[1] + digits[2])
    if not low <= number <= high:
        raise InputError(f"{quoted(number)} is out of range. Give a number from {low:,} to {high:,}.")
    return number


def switch(value: object) -> bool:
    if normalized(value) not in _SWITCH:
        raise InputError(f"{quoted(value)} is neither true nor false.")
    return _SWITCH[normalized(value)]


def split_entries(value: object) -> list[Any]:
    """Return the entries of a list, or of one text in which `;` or line breaks separate them."""
    return [
        entry
        for item in (value if isinstance(value, list | tuple) else [value])
        for entry in (filter(str.strip, re.split(r"[;\n]", item)) if isinstance(item, str) else [item])
    ]


def each(value: object, read: Callable[[object], T], most: int) -> tuple[T, ...]:
    """Read each entry of a list or text, as `split_entries` finds them, and report every bad one."""
    entries = split_entries(value)
    if len(entries) > most:
        raise InputError(f"there are {len(entries):,}, and the limit is {most}.")
    return tuple(read_each(read, entries, map(quoted, entries)))


def can_read(read: Callable[[str], object], value: str) -> bool:
    try:
        read(value)
    except InputError:
        return False
    return True


def _is_scalar(value: object) -> bool:
    return isinstance(value, str | Real) and not isinstance(value, bool)


def _plain(line: str) -> str:
    if line.isascii():
        return line
    return unicodedata.normalize("NFKC", line).translate(_PLAIN_SIGNS).translate(_INVISIBLE)


def value_of(table: Mapping[str, Any], key: object) -> Any:
    """Return the value under a key, however either was spelt, or None."""
    wanted = normalized(key)
    return next((value for written, value in table.items() if normalized(written) == wanted), None)


def without_keys(table: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    """Return a copy of the table that lacks these keys, however they were spelt."""
    unwanted = set(map(normalized, keys))
    return {key: value for key, value in table.items() if normalized(key) not in unwanted}
