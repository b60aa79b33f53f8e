"""The other ways that a game's rules can be read, and the other tables that it can be played on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Protocol, get_args, get_origin, get_type_hints

from simcore.contract import AnyMatchup

from . import Part

TABLE_SCALES = (2 / 3, 4 / 3)


class Readings(Protocol):
    @property
    def numbers(self) -> Mapping[str, Sequence[float]]:
        """The values worth trying of each reading that is a number. Choices and switches are found by their types."""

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
    for key, kind in get_type_hints(type(settings)).items():
        choices = (True, False) if kind is bool else get_args(kind) if get_origin(kind) is Literal else ()
        yield from ((key, value) for value in readings.numbers.get(key, choices) if value != getattr(settings, key))
