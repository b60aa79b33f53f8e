"""A figure is edited by a die, a pip, a point of health or movement, or a skill less."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from simcore.dice import Pool
from simcore.warmarvel.model.figures import Figure, Team
from simcore.warmarvel.skills import Ability

from ..adapter import EditableStat, Probe
from .parse import notation

PIPS_TO_A_DIE = 3  # pools are printed 3D, 3D+1, 3D+2, 4D
_LIMITS = {"health": range(1, notation.MOST_HEALTH + 1), "movement": range(1, notation.MOST_AREAS + 1)}


class WarMarvelEditor:
    stats = (
        *(EditableStat(str(ability), PIPS_TO_A_DIE) for ability in Ability),
        EditableStat("health"),
        EditableStat("movement", helps=False),
    )

    def shifted(self, figure: Figure, stat: str, notches: int) -> Figure | None:
        old = getattr(figure, stat)
        if stat in _LIMITS:
            return _with(figure, stat, old + notches) if old + notches in _LIMITS[stat] else None
        new = _stepped(old, notches)
        printable = min(old.dice, 1) <= new.dice <= notation.MOST_DICE and abs(new.pips) <= notation.MOST_PIPS
        return _with(figure, stat, new) if printable else None

    def shown(self, figure: Figure, stat: str) -> str:
        return f"{getattr(figure, stat)}{figure.gait if stat == 'movement' else ''}"

    def written(self, figure: Figure, stat: str, entry: Mapping[str, Any]) -> dict[str, Any]:
        shown = self.shown(figure, stat)
        return {stat: int(shown) if shown.isdigit() else shown}

    def probes(self, figure: Figure) -> Iterator[Probe]:
        for ability in Ability:
            for more, words in ((Pool(1), "+1D"), (Pool(0, 1), "+1 pip")):
                yield Probe(f"{ability} {words}", "stat", _with(figure, ability, figure.ability(ability) + more))
        for stat in _LIMITS:
            if changed := self.shifted(figure, stat, 1):
                yield Probe(f"{stat} +1", "stat", changed)
        for field, kind in {"skills": "skill", "powers": "skill", "weaknesses": "weakness"}.items():
            printed = getattr(figure, field)
            for place, each in enumerate(printed):
                words = f"without weakness {each}" if kind == "weakness" else f"without {each}"
                yield Probe(words, kind, _with(figure, field, printed[:place] + printed[place + 1 :]))

    def unique(self, figure: Figure) -> bool:
        return False

    def printed_points(self, figure: Figure) -> None:
        return None

    def regrouped(self, team: Team, figures: Sequence[Figure], leader: int | None) -> Team:
        return replace(team, figures=tuple(figures), leader=leader)


def _with(figure: Figure, field: str, value: Any) -> Figure:
    return replace(figure, **{str(field): value})


def _stepped(pool: Pool, pips: int) -> Pool:
    """Pips carry into dice, unless the designer has printed a pool that does not carry them, such as 2D+7."""
    if pool.pips in range(PIPS_TO_A_DIE):
        return Pool(*divmod(pool.dice * PIPS_TO_A_DIE + pool.pips + pips, PIPS_TO_A_DIE))
    return pool + (Pool(0, pips) if pips % PIPS_TO_A_DIE else Pool(pips // PIPS_TO_A_DIE))
