"""A script is a tactic in a file: an ordered list of rules, each "when this, do that, to whom".

The first functions read its phrases: conditions, such as `health <= 2`, and groups, such as `weakest enemy within 3`.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from simcore.contract import AnyGame
from simcore.scripts import (
    ENEMY,
    FRIEND,
    OBJECTIVE,
    RELATIONS,
    Chance,
    Comparison,
    Condition,
    Group,
    Line,
    Presence,
    Script,
    Trait,
    Vocabulary,
)

from .errors import Faults, InputError
from .files import bundled_files, read_text, read_toml
from .values import comma_list, each, hint, normalized, notation, one_of, quoted, text
from .values import name as as_name

LARGEST_NUMBER = 1000
_SIDES = dict.fromkeys(("enemy", "enemies"), ENEMY) | dict.fromkeys(("friend", "friends", "friendly"), FRIEND)
_SIGNS = {"==": "=", "\u2264": "<=", "\u2265": ">=", "\u2260": "!="} | {sign: sign for sign in RELATIONS}
MOST_RULES, MOST_CONDITIONS, MOST_NAMES = 50, 10, 50
# Each key has its other spellings.
_TOP_KEYS = {"name": (), "game": (), "otherwise": ("fallback",), "rules": ("rule",)}
_RULE_KEYS = {"who": ("figures",), "when": ("if",), "do": ("action",), "to": ("target",), "using": (), "keep": ()}


def _word_of(value: object, words: Collection[str], what: str) -> str:
    """Read one of a script's words. They are few and new to the user, so a mistake always lists them."""
    try:
        return one_of(text(value), {word: word for word in words}, what)
    except InputError as error:
        choices = f"Choose from: {comma_list(words)}."
        raise InputError(error.faults[0].removesuffix(choices).strip() + f" {choices}") from None


def _number(value: object) -> float:
    written = notation(value)
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", written) or float(written) > LARGEST_NUMBER:
        raise InputError(f"{quoted(value)} is not a number from 0 to {LARGEST_NUMBER:,}.")
    return float(written)


def read_chance(value: str) -> float:
    """Read `30%` or `0.3`."""
    percent = value.strip().endswith("%")
    chance = _number(value.strip().removesuffix("%")) / (100 if percent else 1)
    if chance > 1:
        raise InputError(f"{quoted(value)} is not a chance. Write it as 30% or as 0.3.")
    return chance


def _condition(value: object, vocabulary: Vocabulary) -> Condition:
    phrase = text(value).casefold()
    if chance := re.fullmatch(r"chance\b ?(.*)", phrase):
        return Chance(read_chance(chance[1]))
    if compared := re.fullmatch(f"(.*?)({'|'.join(_SIGNS)})(.*)", phrase):
        measure = _word_of(compared[1], vocabulary.measures, "measure")
        return Comparison(measure, _SIGNS[compared[2]], _number(compared[3]))
    if _SIDES.keys() & phrase.split():
        counted = re.fullmatch(r"(no )?(?:([1-9][0-9]?) )?(.*)", phrase)
        assert counted
        return Presence(_group(counted[3], vocabulary, (ENEMY, FRIEND)), int(counted[2] or 1), not counted[1])
    trait = {normalized(word): word for word in vocabulary.traits}.get(normalized(phrase.removeprefix("not ")))
    if trait is None:
        close = hint(phrase.removeprefix("not "), vocabulary.traits).partition("Choose")[0]
        opening = f"unknown condition. {close}".rstrip()
        raise InputError(
            f"{opening} Choose from: {comma_list(vocabulary.traits)}, "
            f"with or without 'not'; a comparison of {comma_list(vocabulary.measures)}, such as 'health <= 2'; "
            "who is there, such as 'enemy within 2' or 'no hurt friend'; or 'chance 30%'."
        )
    return Trait(trait, not phrase.startswith("not "))


def _group(value: object, vocabulary: Vocabulary, sides: tuple[str, ...]) -> Group:
    """Read a group of figures. The first of the sides is meant, if the phrase names none."""
    phrase, _, named = f" {text(value).casefold()}".partition(" named ")
    near = re.search(r" within (\S+)( of (?:the |our |my )?leader)?", phrase)
    words = [word for word in phrase.replace(near[0] if near else "", "", 1).split() if word != "the"]
    side, ranks, traits = set(), [], []
    for before, written in zip(["", *words], words, strict=False):
        if written == "not" and written != words[-1]:
            continue
        known = [*vocabulary.ranks, *vocabulary.traits, *sides]
        word = _SIDES.get(written) or _word_of(written, known, "word")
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
    within = _number(near[1]) if near else None
    names = (as_name(named),) if named else ()
    return Group(next(iter(side), sides[0]), tuple(ranks), tuple(traits), within, bool(near and near[2]), names)


class NamedFigure(NamedTuple):
    """A script names this figure at this place."""

    name: str
    where: str
    side: str | None  # None: it is to act


class ScriptFile:
    """Read a script, or raise `InputError` with every fault and its line."""

    def __init__(self, path: Path, game: AnyGame) -> None:
        self._path, self._faults = path, Faults()
        self.named: list[NamedFigure] = []
        table, self._text = read_toml(path), read_text(path).split("\n")
        if not {"rules", "rule"} & set(map(normalized, table)):
            raise InputError(f"{path}: this is not a tactic: it has no [[rules]]. `warbalance new tactic` writes one.")
        self.script = self._read(table, game)

    def _read(self, table: dict[str, Any], game: AnyGame) -> Script:
        whole = range(len(self._text))
        head = self._entries(_TOP_KEYS, table, whole)
        name, otherwise, rules = self._path.stem, game.tactics[0], head.get("rules")
        if normalized(head.get("game", game.name)) != game.name:
            fault = f"this tactic is for {quoted(head['game'])}, and the rosters are for {game.name}."
            self._faults.add(self._where(whole, "game"), fault)
        if not isinstance(rules, list) or not 0 < len(rules) <= MOST_RULES:
            fault = f"give from 1 to {MOST_RULES} rules, each starting with [[rules]], in double brackets."
            self._faults.add(self._where(whole, "rules"), fault)
        self._faults.raise_any()
        assert rules
        with self._faults.at(self._where(whole, "name")):
            name = as_name(head.get("name", name))
        with self._faults.at(self._where(whole, "otherwise", "fallback")):
            otherwise = _word_of(head.get("otherwise", otherwise), game.tactics, "built-in tactic")
        spans = self._spans(len(rules))
        entries = [self._entries(_RULE_KEYS, rule, span) for rule, span in zip(rules, spans, strict=True)]
        lines = [self._line(rule, span, game.vocabulary) for rule, span in zip(entries, spans, strict=True)]
        self._faults.raise_any()
        return Script(name, lines, otherwise, list(map(_wording, entries)))

    def _entries(self, keys: Mapping[str, Sequence[str]], table: object, span: range) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        if not isinstance(table, dict):
            self._faults.add(self._where(span), f'expected a rule, such as do = "attack", not {quoted(table)}.')
            return {"do": "pass"}
        for key, value in table.items():
            with self._faults.at(self._where(span, key)):
                field = next((main for main, others in keys.items() if normalized(key) in (main, *others)), None)
                if field is None and normalized(key) in _TOP_KEYS:
                    raise InputError(f"{quoted(key)} belongs at the top of the file, above the first [[rules]].")
                if field is None:
                    raise InputError(f"unknown key {quoted(key)}. {hint(key, keys)}")
                if field in entries:
                    raise InputError(f"{quoted(key)} is given twice, in different spellings. Keep one.")
                entries[field] = value
        return entries

    def _line(self, rule: dict[str, Any], span: range, vocabulary: Vocabulary) -> Line:
        line, at = Line("pass"), self._faults.at
        places = {key: f"{self._where(span, key, *others)}: {key}" for key, others in _RULE_KEYS.items()}
        with at(places["who"]):
            line = line._replace(who=tuple(map(str.casefold, each(rule.get("who", []), as_name, MOST_NAMES))))
            self.named += [NamedFigure(name, places["who"], None) for name in line.who]
        with at(places["when"]):
            written = each(rule.get("when", []), text, MOST_CONDITIONS)
            parts = [part for phrase in written for part in re.split(r"(?i) and ", phrase)]
            parts = list(written) if any(" named " in phrase for phrase in written) else parts
            line = line._replace(when=each(parts, lambda part: _condition(part, vocabulary), MOST_CONDITIONS))
            for group in (condition.group for condition in line.when if isinstance(condition, Presence)):
                self.named += [NamedFigure(name, places["when"], group.side) for name in group.names]
        with at(places["do"]):
            line = line._replace(do=_word_of(rule.get("do", ""), vocabulary.verbs, "action"))
            return self._details(line, rule, places, vocabulary)
        return line

    def _details(self, line: Line, rule: dict[str, Any], places: dict[str, str], vocabulary: Vocabulary) -> Line:
        verb, at = vocabulary.verbs[line.do], self._faults.at
        for key, takes in {"to": verb.sides, "using": verb.using, "keep": line.do == "approach"}.items():
            if key in rule and not takes:
                self._faults.add(places[key], f"{quoted(line.do)} takes none. Remove it.")
        with at(places["to"]):
            if verb.sides:
                to = _group(rule.get("to", "nearest"), vocabulary, verb.sides)
                line = line._replace(to=to._replace(ranks=to.ranks or ("nearest",)))
                self.named += [NamedFigure(name, places["to"], to.side) for name in to.names]
        with at(places["using"]):
            if verb.using:
                using = each(rule.get("using", []), lambda word: _word_of(word, verb.using, "way"), MOST_NAMES)
                line = line._replace(using=using)
        with at(places["keep"]):
            return line._replace(keep=_number(rule.get("keep", 0)))
        return line

    def _spans(self, rules: int) -> list[range]:
        """Return the lines of the file that each rule takes up, which TOML parsers do not keep."""
        for opening in (r"\s*\[\[", r"[^#]*\{"):
            starts = [number for number, line in enumerate(self._text) if re.match(opening, line)]
            if len(starts) == rules:
                return [range(*ends) for ends in zip(starts, [*starts[1:], len(self._text)], strict=True)]
        return [range(len(self._text))] * rules

    def _where(self, span: range, *spellings: str) -> str:
        """Return the file, and the line in this span that gives a key with one of these spellings."""
        pattern = re.compile(rf"""(?i)(^|[{{,])[\s\["']*({"|".join(map(re.escape, spellings))})["']?\s*[=\]]""")
        found = next((number for number in span if pattern.search(self._text[number].partition("#")[0])), span.start)
        return f"{self._path}, line {found + 1}"


def bundled_scripts(game: str) -> dict[str, Path]:
    return bundled_files(f"tactics/{game}/*.toml")


def _wording(rule: Mapping[str, Any]) -> str:
    """Put a rule into words, such as "Ox: when hurt, retreat nearest enemy"."""

    def said(key: str, form: str, joint: str = ", ") -> str:
        values = each(rule.get(key, []), text, MOST_NAMES)
        return form.format(joint.join(values)) if values else ""

    forms = {"do": "{}", "to": " {}", "using": ", using {}", "keep": ", keeping {}"}
    return said("who", "{}: ") + said("when", "when {}, ", " and ") + "".join(map(said, forms, forms.values()))
