"""A game's settings, from `--set KEY=VALUE` or a dict."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import fields
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

from simcore.settings import Limits

from .amounts import is_change
from .errors import Faults, InputError
from .values import comma_list, normalized, notation, one_of, parse_int, quoted, switch

SettingsT = TypeVar("SettingsT")
_USUAL_LIMIT = 100  # of a number that declares none: the engines keep most numbers in a byte


class Number(NamedTuple):
    """What a setting that is a number takes."""

    is_whole: bool
    optional: bool
    limits: Limits

    def read(self, value: object) -> float | None:
        low, high, _ = self.limits
        if self.optional and normalized(value) == "none":
            return None
        if self.is_whole:
            return parse_int(value, int(low), int(high))
        with suppress(ValueError, InputError):
            if low <= (number := float(notation(value))) <= high:
                return number
        raise InputError(f"{quoted(value)} is not a number from {low:g} to {high:g}.")


def numbers_in(settings: type[Any]) -> dict[str, Number]:
    """The fields of type `int` or `float`, with or without `Limits` and `| None`."""
    hints, numbers = get_type_hints(settings, include_extras=True), {}
    for field in fields(settings):
        parts = _parts(hints[field.name])
        if (kinds := {part for part in parts if part is not NoneType and not isinstance(part, Limits)}) <= {int, float}:
            declared = next((part for part in parts if isinstance(part, Limits)), None)
            numbers[field.name] = Number(kinds == {int}, NoneType in parts, declared or _usual_limits(field.default))
    return numbers


def _parts(hint: Any) -> list[Any]:
    """The members of a union, and whatever they are annotated with."""
    if get_origin(hint) in (Annotated, Union, UnionType):
        return [part for each in get_args(hint) for part in _parts(each)]
    return [hint]


def _usual_limits(default: Any) -> Limits:
    """From 0 to 100, or further where the default needs it."""
    high = max(_USUAL_LIMIT, 2 * abs(default or 0))
    return Limits(-high if (default or 0) < 0 else 0, high)


def settable(settings: Any) -> list[str]:
    """The keys that `--set` takes. The rest of a scenario comes from its file alone."""
    return [field.name for field in fields(settings) if field.name != "scenario"]


def read_settings(
    settings: type[SettingsT], changes: Mapping[str, Any], readers: Mapping[str, Callable[[object], object]]
) -> SettingsT:
    """Fill a dataclass. A field is read by its entry in `readers`. A number, `Literal` or `bool` needs none."""
    if not isinstance(changes, Mapping):
        raise InputError(f"settings: expected a dict of settings and their values, not {quoted(changes)}.")
    types, faults = get_type_hints(settings), Faults()
    readers = {**{key: number.read for key, number in numbers_in(settings).items()}, **readers}
    values: dict[str, object] = {}
    for written, value in changes.items():
        with faults.at():
            key = one_of(written, {key: key for key in settable(settings)}, "setting")
            with faults.at(f"setting {key}"):
                if key in values:
                    raise InputError("it is given twice. Keep one.")
                if is_change(value) and str(value).strip().startswith("+"):
                    raise InputError(
                        f"{quoted(value)} would add, as it does for a figure. Give a setting's value itself."
                    )
                values[key] = readers[key](value) if key in readers else _by_type(value, types[key])
    faults.raise_any()
    return settings(**values)


def split_pairs(pairs: Iterable[str]) -> dict[str, str]:
    """`KEY=VALUE` words as a dict."""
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


def _by_type(value: object, kind: Any) -> object:
    if kind is bool:
        return switch(value)
    choices = {str(choice): choice for choice in get_args(kind)}
    try:
        return one_of(value, choices, "value")
    except InputError:
        raise InputError(f"unknown value {quoted(value)}. Choose from: {comma_list(choices)}.") from None
