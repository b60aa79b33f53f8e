"""Who is in a block just now. A skill or power that none of them has costs nothing, whatever else the arena holds."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask
from .modifiers import Source
from .tables import FigureTables


class SkillsPresent:
    def __init__(self, cast: FigureTables, variant: Array) -> None:
        self._cast = cast
        self.variants = np.bincount(variant, minlength=cast.variants) > 0 if cast.variants > 1 else np.ones(1, np.bool_)

    @cached_property
    def knowing(self) -> list[set[int]]:
        """For each skill, the rows that have it."""
        return [set(self._rows_with(areas >= 0)) for areas in self._cast.skills.range]

    @cached_property
    def sources(self) -> list[tuple[Source, list[int]]]:
        return [(source, rows) for source in self._cast.influences.sources if (rows := self._rows_with(source.lends))]

    @cached_property
    def afflictable(self) -> list[int]:
        stats = self._cast.afflicts[(self._cast.skills.lasts > 0) & self._here]
        return sorted(set(stats.tolist()))

    @cached_property
    def _here(self) -> Mask:
        return np.repeat(self.variants, self._cast.rows)

    def _rows_with(self, trait: Mask) -> list[int]:
        return self._cast.rows_with(trait & self._here)
