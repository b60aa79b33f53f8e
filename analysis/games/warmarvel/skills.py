"""Skill phrases: `[label:] kind [rank] [option value]...`."""

import re
from collections import Counter
from difflib import get_close_matches
from itertools import takewhile
from typing import Any

from simcore.dice import Pool
from simcore.warmarvel.skills import RULES, Kind, Skill

from ...inputs.errors import Faults, InputError
from ...inputs.values import each, folded, hint, listed, main_spellings, name, notation, one_of, quoted, text, whole
from .notation import ABILITIES, MOST_AREAS, MOST_ENTRIES, MOST_HEALTH, pool

KINDS = {str(kind): kind for kind, rule in RULES.items() if rule.printable}
KINDS |= {"Gun": Kind.BLAST, "Guns": Kind.BLAST, "Reach Attack": Kind.REACH, "K.O.": Kind.KO}
_FOLDED_KINDS = {folded(spelling): kind for spelling, kind in KINDS.items()}

LONGEST_SKILL = 200  # characters
UNSUPPORTED_KINDS = ("boost", "afflict", "regenerate", "immune", "actions", "unsimulated")
UNSUPPORTED_OPTIONS = ("uses", "recharge", "targets", "pierce", "after", "lasts")
_OPTIONS = {option: option for rule in RULES.values() for option in rule.options}
_OPTIONS |= {"vs.": "vs", "v": "vs", "versus": "vs"}


def skills(value: object) -> tuple[Skill, ...]:
    """A figure's skills. It may have two Blasts, but a second Sneak could only be ignored."""
    kinds: Counter[Kind] = Counter()

    def once(phrase: object) -> Skill:
        read = skill(phrase)
        kinds[read.kind] += 1
        if kinds[read.kind] > 1 and read.rule.effect is None:
            raise InputError(f"the figure already has {read.kind}. Keep one.")
        return read

    return each(value, once, MOST_ENTRIES)


def skill(value: object) -> Skill:
    label, words = _label_and_words(text(value, LONGEST_SKILL))
    kind, words = _kind(words)
    if words and re.match(f"({'|'.join(ABILITIES)})([+-]|$)", words[0].lower()):
        raise InputError(f'a rank relative to an ability is not supported yet. Give the pool, such as "{kind} 5D".')
    rank_words = list(takewhile(lambda word: word.lower() not in _OPTIONS and not _is_word(word), words))
    faults = Faults()
    with faults.at():
        rank = _rank(kind, " ".join(rank_words))
    with faults.at():
        options = _options(kind, words[len(rank_words) :])
    faults.raise_any()
    return Skill(kind, rank, label=label, **options)


def tag(value: str) -> str:
    if not re.fullmatch(r"\w[\w'-]*", value):
        raise InputError(f"{quoted(value)} is not a tag. A tag is one word, such as fire or cold-iron.")
    return name(value).casefold()


def _words(phrase: str) -> list[str]:
    """Punctuation between the parts means nothing, and a rank may follow its kind with no space."""
    spaced = re.sub(r"[,:=()\[\]]", " ", notation(phrase))
    return re.sub(r"(?i)^( *[a-z]{2,}( [a-z]{2,})?)(?=[0-9])", r"\1 ", spaced).split()


def _is_word(word: str) -> bool:
    return word[0].isalpha() and not re.fullmatch(r"d6?([+-].*)?", word.lower())


def _label_and_words(phrase: str) -> tuple[str | None, list[str]]:
    """The label ends at the last colon that a kind follows, so `Blast: 4D` has none and `Gun: Blast 4D` has one."""
    colons = [place for place, character in enumerate(phrase) if character == ":"]
    starts = [place + 1 for place in reversed(colons)]
    start = next((at for at in [*starts, 0] if _kind_length(_words(phrase[at:]))), None)
    if start is None:
        start = next((at for at in starts if re.match(r" ?[^\W\d]", phrase[at:])), 0)
    return name(phrase[: start - 1]) if start else None, _words(phrase[start:])


def _kind_length(words: list[str]) -> int:
    """How many of the first words spell a kind of skill."""
    return next((length for length in (2, 1) if folded("".join(words[:length])) in _FOLDED_KINDS), 0)


def _kind(words: list[str]) -> tuple[Kind, list[str]]:
    if length := _kind_length(words):
        return _FOLDED_KINDS[folded("".join(words[:length]))], words[length:]
    written = " ".join(takewhile(_is_word, words))
    if not written:
        raise InputError('a skill starts with its kind, such as "Blast 4D".')
    if words[0].lower() in UNSUPPORTED_KINDS:
        raise InputError(f"{words[0]} is a personal power, and those are not supported yet. Remove it.")
    if folded(written) in map(folded, Kind):
        raise InputError(f"every figure can {written.lower()}, so it is not written as a skill. Remove it.")
    swapped = [kind for kind in KINDS if sorted(kind.lower().split()) == sorted(written.lower().split())]
    raise InputError(
        f"unknown skill {quoted(written)}. {hint(swapped[0] if swapped else written, KINDS, main_spellings(KINDS))}"
    )


def _rank(kind: Kind, written: str) -> Pool | None:
    if not written and RULES[kind].needs_rank:
        raise InputError(f'{kind} needs a rank, such as "{kind} {1 if kind is Kind.HEAL else "4D"}".')
    if not written:
        return None
    return Pool(0, whole(written, 1, MOST_HEALTH)) if kind is Kind.HEAL else pool(written)


def _options(kind: Kind, words: list[str]) -> dict[str, Any]:
    words = re.sub(r"(?i)\barmou?r class\b", "armor", " ".join(words)).split()
    faults = Faults()
    options: dict[str, Any] = {}
    for place in range(0, len(words), 2):
        option = _OPTIONS.get(words[place].lower(), "")
        if option not in RULES[kind].options:
            faults.add(_not_an_option(kind, words[place:]))
            break  # what follows can no longer be paired up
        field = "with_" if option == "with" else option
        with faults.at(option):
            if field in options:
                raise InputError("it is given twice. Keep one.")
            options[field] = _option_value(option, words[place + 1 : place + 2])
    faults.raise_any()
    return options


def _option_value(option: str, words: list[str]) -> object:
    if not words:
        example = {"tag": "fire", "with": "willpower", "vs": "willpower"}.get(option, "2")
        raise InputError(f'its value is missing. Write it as in "{option} {example}".')
    if option == "tag":
        return tag(words[0])
    if option in ("with", "vs"):
        return one_of(words[0], ABILITIES, "ability")
    return whole(words[0], 1 if option == "distance" else 0, MOST_AREAS)


def _not_an_option(kind: Kind, words: list[str]) -> str:
    word, allowed = words[0].lower(), RULES[kind].options
    takes = f"{kind} takes {'only ' + listed(allowed) if allowed else 'no options'}."
    if word in UNSUPPORTED_OPTIONS:
        return f"the option {quoted('after move' if word == 'after' else word)} is not supported yet. {takes}"
    if _kind_length(words):
        return f'{quoted(" ".join(words))} looks like another skill. List skills apart: ["Blast 4D", "Sneak 3D"].'
    if word in _OPTIONS:
        return f"{quoted(word)} is not supported on this skill. {takes}"
    return f"unknown option {quoted(words[0])}. {hint(word, allowed) if get_close_matches(word, allowed) else takes}"
