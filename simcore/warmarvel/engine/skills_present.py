"""Who is in a block just now. A skill or power that none of them has costs nothing, whatever else the arena holds."""

from functools import cached_property

import numpy as np

from ...arrays import Array, Mask
from .modifiers import ModifierSource
from .tables import FigureTables


class SkillsPresent:
    def __init__(self, tables: FigureTables, variant: Array) -> None:
        self._tables = tables
        self.variants = (
            np.bincount(variant, minlength=tables.variants) > 0 if tables.variants > 1 else np.ones(1, np.bool_)
        )

    @cached_property
    def rows_by_skill(self) -> list[set[int]]:
        """For each skill, the rows that have it."""
        return [set(self._rows_with(areas >= 0)) for areas in self._tables.skills.range]

    @cached_property
    def sources(self) -> list[tuple[ModifierSource, list[int]]]:
        return [
            (source, rows) for source in self._tables.modifiers.sources if (rows := self._rows_with(source.granted_by))
        ]

    @cached_property
    def afflictable(self) -> list[int]:
        stats = self._tables.afflicts[(self._tables.skills.lasts > 0) & self._here]
        return sorted(set(stats.tolist()))

    @cached_property
    def _here(self) -> Mask:
        return np.repeat(self.variants, self._tables.rows)

    def _rows_with(self, trait: Mask) -> list[int]:
        return self._tables.rows_with(trait & self._here)
