"""A game's settings, from `--set KEY=VALUE` or a dict."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from typing import Any, TypeVar, get_args, get_type_hints

from .errors import Faults, InputError
from .values import listed, one_of, quoted, switch

SettingsT = TypeVar("SettingsT")


def settable(settings: Any) -> list[str]:
    """The keys that `--set` takes. The rest of a scenario comes from its file alone."""
    return [field.name for field in fields(settings) if field.name != "scenario"]


def read_settings(
    settings: type[SettingsT], changes: Mapping[str, Any], readers: Mapping[str, Callable[[object], object]]
) -> SettingsT:
    """Fill a dataclass. A `Literal` or `bool` field is read by its type, and any other by its entry in `readers`."""
    if not isinstance(changes, Mapping):
        raise InputError(f"settings: expected a dict of settings and their values, not {quoted(changes)}.")
    types, faults = get_type_hints(settings), Faults()
    values: dict[str, object] = {}
    for written, value in changes.items():
        with faults.at():
            key = one_of(written, {key: key for key in settable(settings)}, "setting")
            with faults.at(f"setting {key}"):
                if key in values:
                    raise InputError("it is given twice. Keep one.")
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
        raise InputError(f"unknown value {quoted(value)}. Choose from: {listed(choices)}.") from None
