"""These functions read a game's settings from `--set KEY=VALUE` or a dict."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import Field, fields
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from simcore.settings import about

from .amounts import is_change
from .errors import Faults, InputError
from .values import comma_list, normalized, notation, one_of, parse_int, quoted, switch

SettingsT = TypeVar("SettingsT")
_USUAL_LIMIT = 100  # of a number that declares none: the engines keep most numbers in a byte


class Setting(NamedTuple):
    """A setting is one field of a game's settings, with defaults for whatever the field did not declare."""

    key: str
    kinds: tuple[Any, ...]  # its type, or the members of its union
    limits: tuple[float, float] | None  # of a number
    words: str | Mapping[Any, str]
    declared_alternatives: tuple[Any, ...] | None

    @classmethod
    def of(cls, field: Field[Any], hint: Any) -> "Setting":
        words, limits, alternatives = about(field)
        kinds = get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)
        if not limits and set(kinds) <= {int, float, NoneType}:
            limits = _usual_limits(field.default)
        return cls(field.name, kinds, limits, words or f"{field.name} is {{}}", alternatives)

    @property
    def choices(self) -> tuple[Any, ...]:
        (kind, *_) = self.kinds
        return (True, False) if kind is bool else get_args(kind) if get_origin(kind) is Literal else ()

    def read(self, value: object) -> object:
        """Read a number, a switch or a choice."""
        if self.limits:
            return self._number(value, *self.limits)
        if bool in self.kinds:
            return switch(value)
        choices = {str(choice): choice for choice in self.choices}
        with suppress(InputError):
            return one_of(value, choices, "value")
        raise InputError(f"unknown value {quoted(value)}. Choose from: {comma_list(choices)}.")

    def in_words(self, value: object) -> str:
        """Say what this value means, in words that can follow "unless"."""
        return self.words.format(str(value).lower()) if isinstance(self.words, str) else self.words[value]

    def alternatives(self, in_force: Any) -> list[Any]:
        """Return the other values that a verdict is tested against. A number steps by 1, or by a tenth of itself."""
        values = self.choices if self.declared_alternatives is None else self.declared_alternatives
        if self.limits and self.declared_alternatives is None and in_force is not None:
            (low, high), step = self.limits, (abs(in_force) or 1) / 10 if float in self.kinds else 1
            values = tuple(min(max(round(value, 9), low), high) for value in (in_force - step, in_force + step))
        return [value for value in values if value != in_force]

    def _number(self, value: object, low: float, high: float) -> float | None:
        if NoneType in self.kinds and normalized(value) == "none":
            return None
        if float not in self.kinds:
            return parse_int(value, int(low), int(high))
        with suppress(ValueError, InputError):
            if low <= (number := float(notation(value))) <= high:
                return number
        raise InputError(f"{quoted(value)} is not a number from {low:g} to {high:g}.")


def settings_in(settings: type[Any]) -> dict[str, Setting]:
    """Return the settings that `--set` takes, by key."""
    hints, keys = get_type_hints(settings), settable(settings)
    return {field.name: Setting.of(field, hints[field.name]) for field in fields(settings) if field.name in keys}


def _usual_limits(default: Any) -> tuple[float, float]:
    """Let a number run from 0 to 100, or further where its default needs it."""
    high = max(_USUAL_LIMIT, 2 * abs(default or 0))
    return -high if (default or 0) < 0 else 0, high


def settable(settings: Any) -> list[str]:
    """Return the keys that `--set` takes. The rest of a scenario comes from its file alone."""
    return [field.name for field in fields(settings) if field.name != "scenario"]


def read_settings(
    settings: type[SettingsT], changes: Mapping[str, Any], readers: Mapping[str, Callable[..., object]]
) -> SettingsT:
    """Fill a dataclass. A field is read by its entry in `readers`. A number, `Literal` or `bool` needs none."""
    if not isinstance(changes, Mapping):
        raise InputError(f"settings: expected a dict of settings and their values, not {quoted(changes)}.")
    known, faults, values = settings_in(settings), Faults(), dict[str, object]()
    for written, value in changes.items():
        with faults.at():
            setting = one_of(written, known, "setting")
            key, limits = setting.key, setting.limits or ()
            with faults.at(f"setting {key}"):
                if key in values:
                    raise InputError("it is given twice. Keep one.")
                if is_change(value) and str(value).strip().startswith("+"):
                    fix = "Give a setting's value itself."
                    raise InputError(f"{quoted(value)} would add, as it does for a figure. {fix}")
                values[key] = readers[key](value, *limits) if key in readers else setting.read(value)
    faults.raise_any()
    return settings(**values)


def split_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """Turn `KEY=VALUE` words into a dict."""
    faults = Faults()
    changes: dict[str, str] = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            faults.add(f"--set {quoted(pair)} has no value. Write KEY=VALUE, with no spaces.")
        elif changes.setdefault(key, value) != value:
            faults.add(f"--set {quoted(key)} is given twice, with different values. Keep one.")
    faults.raise_any()
    return changes
