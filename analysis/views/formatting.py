"""Put estimates and lists into words. No digit is shown that an interval does not support."""

import math
from collections.abc import Mapping, Sequence
from typing import Protocol

MISSING = "-"
_MOST_DECIMALS, _MOST_LISTED = 4, 3


class Ranged(Protocol):
    """A view needs only this much of an `Estimate`."""

    @property
    def value(self) -> float: ...

    @property
    def low(self) -> float: ...

    @property
    def high(self) -> float: ...


def percent(estimate: Ranged | None, *, interval: bool = True) -> str:
    """Write a rate as `52.3% (51.8 to 52.8)`. Only all is 100%, and only none is 0%."""
    if estimate is None:
        return MISSING
    value, low, high = (_percentage(each, _decimals(estimate, 100)) for each in _parts(estimate))
    return f"{value}% ({low} to {high})" if interval else f"{value}%"


def whole_percent(fraction: float) -> str:
    """Write a rate as `52`, for the cell of a matrix whose caption gives the margin."""
    return _percentage(fraction, 0)


def points(estimate: Ranged | None, *, interval: bool = True, unit: str = "") -> str:
    """Write a change in a rate in percentage points, as `+3.1 (+2.2 to +4.0)`."""
    return number(estimate, interval=interval, unit=unit, scale=100, signed=True)


def number(
    estimate: Ranged | None, *, interval: bool = True, unit: str = "", scale: int = 1, signed: bool = False
) -> str:
    """Write an estimate as `6.41 rounds (6.39 to 6.43)`."""
    if estimate is None:
        return MISSING
    decimals = _decimals(estimate, scale)
    value, low, high = (_plain(each * scale, decimals, signed) for each in _parts(estimate))
    value = f"{value} {unit}".rstrip()
    return f"{value} ({low} to {high})" if interval else value


def column(estimates: Sequence[Ranged], *, in_percent: bool = False) -> tuple[list[str], str]:
    """Return bare values, all with the digits that the widest interval supports, and that interval's margin."""
    scale = 100 if in_percent else 1
    widest = max(estimates, key=lambda each: each.high - each.low)
    decimals = _decimals(widest, scale)
    cells = [
        f"{_percentage(each.value, decimals)}%" if in_percent else _plain(each.value, decimals) for each in estimates
    ]
    return cells, margin(estimates, scale, decimals)


def margin(estimates: Sequence[Ranged], scale: int = 100, decimals: int = 1) -> str:
    """Write as `±1.5` how far any of these values is from an end of its interval, rounded up."""
    reach = max((max(each.high - each.value, each.value - each.low) for each in estimates), default=0)
    return f"±{math.ceil(round(reach * scale * 10**decimals, 9)) / 10**decimals:,.{decimals}f}"


def and_list(words: Sequence[str], joint: str = "and") -> str:
    """Write `A, B and C`."""
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def some_of(words: Sequence[str], joint: str = "and") -> str:
    """Write `A, B, C and 5 more`, where the whole list would swamp a sentence."""
    return and_list(_first_few(words), joint)


def semicolons(phrases: Sequence[str]) -> str:
    """Write `A and B; C; D; 5 more`, for phrases that may be lists themselves."""
    return "; ".join(_first_few(phrases))


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def as_set(settings: Mapping[str, object]) -> str:
    """Write settings as they would be given to --set: `board=8x8, friendly_fire=true`."""
    return ", ".join(f"{key}={str(value).lower()}" for key, value in settings.items())


def _first_few(words: Sequence[str]) -> Sequence[str]:
    if len(words) <= _MOST_LISTED + 1:
        return words
    return [*words[:_MOST_LISTED], f"{len(words) - _MOST_LISTED:,} more"]


def _parts(estimate: Ranged) -> tuple[float, float, float]:
    return estimate.value, estimate.low, estimate.high


def _decimals(estimate: Ranged, scale: int) -> int:
    """The last digit shown is in the place of the margin's first."""
    half = (estimate.high - estimate.low) / 2 * scale
    return min(_MOST_DECIMALS, max(0, -math.floor(math.log10(half)))) if half > 0 else 0


def _plain(value: float, decimals: int, signed: bool = False) -> str:
    sign = "+" if signed and round(value, decimals) else ""
    return format(value, f"{sign}z,.{decimals}f") if value else "0"


def _percentage(fraction: float, decimals: int) -> str:
    if fraction in (0, 1):
        return f"{fraction * 100:.0f}"
    least = 10.0**-decimals
    rounded = round(fraction * 100, decimals)
    if rounded in (0, 100):
        return f"<{least:.{decimals}f}" if rounded == 0 else f">{100 - least:.{decimals}f}"
    return f"{rounded:.{decimals}f}"
