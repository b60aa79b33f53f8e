"""Who is in a block just now. A skill or power that none of them has costs nothing, whatever else the arena holds."""

import numpy as np

from ..arrays import Array, Mask
from .cast import Cast


class Lineup:
    def __init__(self, cast: Cast, variants: Mask) -> None:
        self.variants = variants
        self._cast, self._here = cast, np.repeat(variants, cast.rows)
        self.knowing = [set(self.rows_with(areas >= 0)) for areas in cast.skills.range]  # the rows, for each skill
        self.sources = [(source, rows) for source in cast.influences.sources if (rows := self.rows_with(source.lends))]
        afflicts = cast.skills.lasts > 0
        self.afflictable = np.unique(cast.afflicts[afflicts & self._here]).tolist()

    def rows_with(self, trait: Array) -> list[int]:
        return self._cast.rows_with(trait & self._here)
