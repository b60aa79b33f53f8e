"""A game declares each setting once, as a field of its `Settings`, with all that the analysis needs to know."""

from collections.abc import Mapping
from dataclasses import Field, field
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class About(NamedTuple):
    """A field keeps here what `setting` was told about it."""

    words: str | Mapping[Any, str] | None = None
    limits: tuple[float, float] | None = None
    alternatives: tuple[Any, ...] | None = None


def setting(
    default: T,
    words: str | Mapping[T, str] | None = None,
    *,
    limits: tuple[float, float] | None = None,
    alternatives: tuple[T, ...] | None = None,
) -> T:
    """Declare a setting. A plain field is one too, with the defaults below.

    `words` say what a value means, in a clause that can follow "unless": one with {} for the value, or one for each.
    `limits` are the least and the most of a number, by default 0 and 100. `robustness` tries the `alternatives`, by
    default every choice or the nearest numbers. Give `()` for a setting that is not a reading of the rules.
    """
    return field(default=default, metadata={About: About(words, limits, alternatives)})


def about(declared: Field[Any]) -> About:
    return declared.metadata.get(About) or About()
