"""A pool's figures, read once, from which thousands of teams are made."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from simcore.contract import AnyMatchup
from simcore.random_keys import distinct_keys, key_of

from ...games import adapter_for
from ...inputs import values
from ...inputs.errors import Faults, InputError
from ...loading.edits import edit_phrases
from ...loading.figure_pools import MOST_FIGURES, load_pool
from ...loading.matchup import Edits, ScenarioLike, Setup, Tactics, prepare, settings_arguments
from ...loading.scenario import read_rules
from ...loading.tactics import read_tactics, tactic_words, tactics_in
from ...loading.teams import RosterLike, as_list, unread_in
from ...simulation.request import asked_with


class CandidateFigures:
    """Figures are numbered in an order that depends on neither their names nor their rows."""

    def __init__(
        self,
        pools: Sequence[RosterLike],
        tactic: Tactics,
        settings: Mapping[str, Any] | None,
        scenario: ScenarioLike,
        edit: Edits,
    ):
        self.pool = load_pool(list(pools), edit)
        if not 2 <= len(self.pool.names) <= MOST_FIGURES:
            raise InputError(f"a pool needs 2 to {MOST_FIGURES} different figures, not {len(self.pool.names):,}.")
        if len(set(tactics_in(tactic))) > 1:
            raise InputError("give one tactic: these teams are made at random, and all play alike.")
        self.editor, faults, singles = self.pool.adapter.editor, Faults(), []
        for name in self.pool.names:
            with faults.at():
                singles.append(self.pool.team([name], "Pool"))
        faults.raise_any()
        self._single, chosen = singles[0], next(iter(tactics_in(tactic)), None)
        self.figures = sorted((team.figures[0] for team in singles), key=lambda figure: (figure.key, figure.name))
        self.names: list[str] = [figure.name for figure in self.figures]
        self.printed = [points for each in self.figures if (points := self.editor.printed_points(each))]
        if loaded := read_rules(adapter_for(self.pool.game), settings, scenario)[1]:
            loaded.require_even(anyone=True)
        read, *_ = read_tactics(self.pool.adapter.game, chosen, singles)  # a script may name any figure of the pool
        setup = prepare(singles[:1] * 2, tactic=read, settings=settings, scenario=scenario).on_terms_of([])
        self._setup = replace(setup, edits=tuple(edit_phrases(edit)), unread=unread_in(pools))
        played = tactic_words(setup.adapter.game, chosen)
        self._asked = [os.fspath(each) if isinstance(each, str | os.PathLike) else None for each in as_list(pools)]
        if played is None or isinstance(scenario, Mapping):
            self._asked.append(None)  # no command can say what was made in Python
        self._flags = {"tactic": played, "edit": edit_phrases(edit)}

    def setup(self, **flags: object) -> Setup:
        """What a result records: the whole pool as one team, and the command with these further options."""
        everyone = replace(self._setup.matchup, teams=(self.team(range(len(self.figures)), None),))
        everyone = replace(everyone, tactics=everyone.tactics[:1])
        words = (
            *filter(None, self._asked),
            *settings_arguments(self._setup.adapter, everyone.settings, self._setup.scenario),
        )
        return asked_with(
            replace(self._setup, matchup=everyone, arguments=words if all(self._asked) else ()), **self._flags, **flags
        )

    def number_of(self, name: str) -> int:
        return self.names.index(values.name(self.pool.figure(name)["name"]))

    def could_lead(self, members: Sequence[int]) -> list[int]:
        return [number for number in members if self.pool.adapter.can_lead(self.figures[number])]

    def team(self, members: Sequence[int], leader: int | None) -> Any:
        """`leader` is one of the members' numbers."""
        keys = distinct_keys(self.figures[number].key for number in members)
        figures = [replace(self.figures[number], key=key) for number, key in zip(members, keys, strict=True)]
        team = self.editor.regrouped(self._single, figures, None if leader is None else members.index(leader))
        return replace(team, key=key_of(sorted(keys)))

    def matchup(self, teams: Sequence[Any], stream: object) -> AnyMatchup:
        base = self._setup.matchup
        return replace(base, teams=tuple(teams), tactics=base.tactics[:1] * len(teams), stream=key_of(stream))
