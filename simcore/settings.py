"""How a game's `Settings` says more about a setting that is a number."""

from typing import NamedTuple


class Limits(NamedTuple):
    """A field declares these as in `default_range: Annotated[int, Limits(0, 100, alternatives=(4, 6, 8))] = 6`.

    The alternatives are the values that a verdict is tested against. With none, the nearest values are tried.
    """

    low: float
    high: float
    alternatives: tuple[float, ...] = ()
