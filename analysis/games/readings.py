"""The other ways that a game's rules can be read, and the other tables that it can be played on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol, get_args, get_origin, get_type_hints

from simcore.contract import AnyMatchup

from ..inputs.settings import Number, numbers_in
from . import Part

TABLE_SCALES = (2 / 3, 4 / 3)
_NO_READING = ("max_rounds",)  # it only stops a battle that has stalled, and time-outs are counted apart


class Readings(Protocol):
    @property
    def numbers(self) -> Mapping[str, Sequence[float]]:
        """The values worth trying of any setting, in place of those that its field's type gives."""

    @property
    def words(self) -> Mapping[str, str]:
        """What `key=value` means, in words that can follow "unless". An entry for a bare key takes the value as {}."""

    def resized(self, settings: Any, scale: float) -> dict[str, Any]:
        """The settings to change for a table that many times as long each way. The first is the table itself."""

    def why_idle(self, setting: str, matchup: AnyMatchup) -> str | None:
        """Why no value of the setting can change a battle of these rosters under any tactic, or None if one might."""


readings_for = Part[Readings]("readings", "READINGS")


def other_readings(readings: Readings, settings: Any) -> Iterator[tuple[str, Any]]:
    """Every setting that is a reading of the rules, with each value but the one in force."""
    numbers = numbers_in(type(settings))
    for key, kind in get_type_hints(type(settings)).items():
        in_force = getattr(settings, key)
        if key in readings.numbers:
            choices = readings.numbers[key]
        elif key in numbers and key not in _NO_READING:
            choices = numbers[key].limits.alternatives or _nearest(numbers[key], in_force)
        else:
            choices = (True, False) if kind is bool else get_args(kind) if get_origin(kind) is Literal else ()
        yield from ((key, value) for value in choices if value != in_force)


def _nearest(number: Number, in_force: float | None) -> list[float]:
    """A step down and a step up, within the limits. A step is 1 for a whole number, and otherwise a tenth."""
    if in_force is None:
        return []
    low, high, _ = number.limits
    step = 1 if number.is_whole else (abs(in_force) or 1) / 10
    return [min(max(round(value, 9), low), high) for value in (in_force - step, in_force + step)]
