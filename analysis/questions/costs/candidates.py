"""A pool's figures are read once, and thousands of teams are made from them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from simcore.contract import AnyMatchup
from simcore.random_keys import distinct_keys, key_of

from ...inputs import values
from ...inputs.errors import InputError, read_each
from ...loading.edits import edit_phrases
from ...loading.matchup import prepare, roster_words
from ...loading.scenario import read_rules
from ...loading.tactics import read_tactics, tactic_words, tactics_in
from ...loading.teams import MOST_FIGURES, as_list, load_pool, unread_in
from ...simulation.request import Request


class CandidateFigures:
    """Figures are numbered in an order that depends on neither their names nor their rows."""

    def __init__(self, request: Request) -> None:
        self.pool = load_pool(list(request.rosters), request.edit)
        adapter = self.pool.adapter
        tactics = tactics_in(request.tactic)
        if not 2 <= len(self.pool.names) <= MOST_FIGURES:
            raise InputError(f"a pool needs 2 to {MOST_FIGURES} different figures, not {len(self.pool.names):,}.")
        if len(set(tactics)) > 1:
            raise InputError("give one tactic: these teams are made at random, and all play alike.")
        self.editor = adapter.editor
        singles = read_each(lambda name: self.pool.team([name], "Pool"), self.pool.names)
        self._single = singles[0]
        self.figures = sorted((team.figures[0] for team in singles), key=lambda figure: (figure.key, figure.name))
        self.names: list[str] = [figure.name for figure in self.figures]
        self.printed = [points for each in self.figures if (points := self.editor.printed_points(each))]
        if scenario := read_rules(adapter, request.settings, request.scenario)[1]:
            scenario.require_even(anyone=True)
        tactic, *_ = read_tactics(adapter.game, tactics[:1], singles)  # a script may name any figure of the pool
        mirror = prepare([self._single] * 2, tactic=tactic, settings=request.settings, scenario=request.scenario)
        everyone = self.team(range(len(self.figures)), None)
        self.setup = replace(  # a result records the whole pool as one team
            mirror.on_terms_of([]),
            matchup=replace(mirror.matchup, teams=(everyone,), tactics=mirror.matchup.tactics[:1]),
            roster_words=roster_words(as_list(request.rosters)),
            tactic_words=tactic_words(adapter.game, request.tactic),
            edits=tuple(edit_phrases(request.edit)),
            unread=unread_in(request.rosters),
            listed_last=("tactic", "edit"),
        )

    def number_of(self, name: str) -> int:
        return self.names.index(values.name(self.pool.figure(name)["name"]))

    def could_lead(self, members: Sequence[int]) -> list[int]:
        return [number for number in members if self.pool.adapter.can_lead(self.figures[number])]

    def team(self, members: Sequence[int], leader: int | None) -> Any:
        """Make a team of the figures with these numbers. The leader is one of those numbers."""
        keys = distinct_keys(self.figures[number].key for number in members)
        figures = [replace(self.figures[number], key=key) for number, key in zip(members, keys, strict=True)]
        team = self.editor.regrouped(self._single, figures, None if leader is None else members.index(leader))
        return replace(team, key=key_of(sorted(keys)))

    def matchup(self, teams: Sequence[Any], stream: object) -> AnyMatchup:
        base = self.setup.matchup
        return replace(base, teams=tuple(teams), tactics=base.tactics * len(teams), stream=key_of(stream))
