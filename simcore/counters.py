"""A tally counts what happens inside the battles of one matchup, from the events that `simcore.events` lists."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Array, count, either, first_row, spread, where_true
from .contract import AnyMatchup
from .events import Listener
from .scripts import Script

NOBODY = -1
FAR_BEHIND = 0.2  # of starting health


class Tally(Listener):
    """This listener keeps whole counts, with battles last. A game never uses it: it only emits the events.

    `battles` is how many will be played, and `deeds` is the most that any one figure has.
    """

    kinds = frozenset({"round", "use", "harm", "captured", "final", "line"})

    def __init__(self, matchups: Sequence[AnyMatchup], battles: int, deeds: int) -> None:
        (matchup,) = matchups
        sizes = [len(team.figures) for team in matchup.teams]
        teams, figures = len(sizes), sum(sizes)
        self._team_of = np.repeat(np.arange(teams, dtype=np.int8), sizes)
        # These are per figure and battle.
        self.dealt, self.taken, self.knockouts = np.zeros((3, figures, battles), np.int32)
        self.captures, self.captured = np.zeros((2, figures, battles), np.int16)
        self.standing = np.zeros((figures, battles), np.bool_)
        # These are totals over all battles: per figure and deed, and per team and line of its script.
        self.uses, self.hits = np.zeros((2, figures, deeds), np.int64)
        lines = max((len(each.lines) + 1 for each in matchup.tactics if isinstance(each, Script)), default=0)
        self.fired = np.zeros((teams, lines), np.int64)  # a script's fallback counts as its last line
        # These are per team and battle.
        self.starting_health = np.ones((teams, battles), np.int32)
        self.fell_far_behind = np.zeros((teams, battles), np.bool_)
        # These are too, but they are kept only for three teams or more.
        several = teams if teams > 2 else 0
        self.fells = np.zeros((several, several, battles), np.int32)  # how many of each team's figures it felled
        self.last_fall = np.zeros((several, battles), np.int32)  # higher if it lost a figure later; 0 is never
        self.last_felled_by = np.full((several, battles), NOBODY, np.int8)
        # These are per battle.
        self.first_blood, self.ahead = np.full((2, battles), NOBODY, np.int8)
        self.lead_changes = np.zeros(battles, np.int16)

    def on_event(self, kind: str, battle_ids: Array, **columns: Array | int | str) -> None:
        if len(battle_ids):
            arrays = {name: spread(np.asarray(column), len(battle_ids)) for name, column in columns.items()}
            getattr(self, f"_{kind}")(battle_ids, **arrays)

    def _use(self, battle_ids: Array, figure: Array, deed: Array, hit: Array, **_: Any) -> None:
        cell = figure.astype(np.intp) * self.uses.shape[1] + deed
        misses, hits = np.bincount(2 * cell + hit, minlength=2 * self.uses.size).reshape(*self.uses.shape, 2).T
        self.uses += (misses + hits).T
        self.hits += hits.T

    def _line(self, battle_ids: Array, team: Array, line: Array, **_: Any) -> None:
        cell = team.astype(np.intp) * self.fired.shape[1] + line
        self.fired += np.bincount(cell, minlength=self.fired.size).reshape(self.fired.shape)

    def _harm(self, battle_ids: Array, figure: Array, target: Array, lost: Array, felled: Array, **_: Any) -> None:
        team = self._team_of.take(figure)
        on_enemy = team != self._team_of.take(target)
        _add(self.taken, target, battle_ids, lost)
        _add(self.dealt, figure, battle_ids, lost * on_enemy)
        _add(self.knockouts, figure, battle_ids, felled * on_enemy)
        first = np.flatnonzero(on_enemy & (lost > 0) & (self.first_blood.take(battle_ids) == NOBODY))
        self.first_blood[battle_ids[first]] = team[first]
        if len(self.fells):
            down = np.flatnonzero(felled)
            battles, by, loser = battle_ids[down], team[down], self._team_of.take(target[down])
            np.add.at(self.fells, (by, loser, battles), 1)
            self.last_fall[loser, battles] = self.last_fall[:, battles].max(axis=0) + 1
            self.last_felled_by[loser, battles] = by

    def _captured(self, battle_ids: Array, figure: Array, target: Array, **_: Any) -> None:
        self.captures[figure, battle_ids] += 1
        self.captured[target, battle_ids] += 1

    def _final(self, battle_ids: Array, figure: Array, standing: Array, **_: Any) -> None:
        self.standing[figure, battle_ids] = standing

    def _round(self, battle_ids: Array, round: Array, health: Array, **_: Any) -> None:
        """A team is ahead if it alone has the largest share of its starting health. A tie changes nothing."""
        if len(starting := where_true(round == 0)):
            self.starting_health[:, battle_ids[starting]] = health[:, starting].clip(min=1)
        left = health / self.starting_health.take(battle_ids, axis=1)
        most = left.max(axis=0)
        for far_behind, behind in zip(self.fell_far_behind, most - left, strict=True):
            far_behind[battle_ids] |= behind > FAR_BEHIND - 1e-9
        on_top, before = left == most, self.ahead.take(battle_ids)
        self.ahead[battle_ids] = ahead = either(count(on_top) == 1, first_row(on_top), before)
        self.lead_changes[battle_ids.take(where_true((before != NOBODY) & (before != ahead)))] += 1


def _add(counts: Array, figure: Array, battle_ids: Array, amounts: Array) -> None:
    # A battle's id may repeat. `add.at` is fast only in one dimension and with no conversion of types.
    np.add.at(counts.reshape(-1), figure.astype(np.intp) * counts.shape[1] + battle_ids, amounts.astype(counts.dtype))
