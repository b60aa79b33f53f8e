"""Pebbles is the smallest game that warbalance can analyse, and the example to copy for a new one.

Two teams take turns. Each standing figure throws at an enemy, and hits if a die shows no more than its aim.

The model and the engine come first, and fulfil `simcore.contract`. The form and the adapter, at the end, are all that
the analysis needs. A package registers them with the entry point `pebbles = pebbles:ADAPTER` in `warbalance.games`.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from simcore.block import BlockState
from simcore.contract import Deed, RulesError
from simcore.random_keys import below, bits, distinct_keys, key_of, nth, purpose
from simcore.records import TIMEOUT, Records
from simcore.scripts import Vocabulary
from simcore.settings import setting
from warbalance.games.adapter import Description, GameAdapter
from warbalance.games.roster_forms import FigureForm
from warbalance.inputs.forms import read_by
from warbalance.inputs.values import parse_int
from warbalance.views.document import Section, Table

TACTICS = ("weakest", "healthiest")  # which enemy a figure throws at


@dataclass(frozen=True)
class Settings:
    damage: int = setting(1, "a hit takes {} health", limits=(1, 9))
    max_rounds: int = setting(50, limits=(1, 1000), alternatives=())
    scenario: None = None


@dataclass(frozen=True)
class Figure:
    name: str
    aim: int
    health: int
    key: int = 0  # `Team.of` gives it
    entrance: None = None

    @property
    def profile(self):
        return f"{self.aim} {self.health}"


@dataclass(frozen=True)
class Team:
    name: str
    figures: tuple[Figure, ...]
    key: int
    game: str = "pebbles"

    @classmethod
    def of(cls, name, printed):
        """Keys come from stats, so that neither names nor the order of rows change a battle."""
        keys = distinct_keys((aim, health) for _, aim, health in printed)
        figures = tuple(Figure(*each, key) for each, key in zip(printed, keys, strict=True))
        return cls(name, figures, key_of(sorted(keys)))


class Arena:
    """Its tables are (teams, figures, matchups). Short teams are padded with figures that have no health."""

    def __init__(self, matchups):
        self.width, self.settings = 10_000, matchups[0].settings
        self.size = max(len(team.figures) for matchup in matchups for team in matchup.teams)
        self.aim, self.health, self.number = np.zeros((3, 2, self.size, len(matchups)), np.int16)
        self.key = np.zeros(self.aim.shape, np.uint64)
        self.team_key = np.array([distinct_keys(team.key for team in each.teams) for each in matchups], np.uint64).T
        self.first = np.array([-1 if each.first is None else each.first for each in matchups])
        self.picks_healthiest = np.array([[tactic == "healthiest" for tactic in each.tactics] for each in matchups]).T
        for variant, matchup in enumerate(matchups):
            for team, before in enumerate((0, len(matchup.teams[0].figures))):
                numbered = enumerate(matchup.teams[team].figures, before)
                for row, (number, figure) in enumerate(sorted(numbered, key=lambda each: each[1].key)):
                    at = team, row, variant
                    self.aim[at], self.health[at], self.number[at] = figure.aim, figure.health, number
                    self.key[at] = figure.key

    def start_battles(self, battle_ids, listener):
        state = BlockState(battle_ids)
        state.health = self.health[..., state.variant]
        rolls = bits(state.battle_key + self.team_key[:, state.variant] + purpose("roll-off"))
        state.first = np.where(self.first[state.variant] < 0, rolls.argmax(axis=0), self.first[state.variant])
        state.round, state.actions = np.zeros((2, len(state)), np.int32)
        self._emit_round(state, listener)
        return state

    def steps(self, state, listener):
        state.round += state.live
        for turn in range(2):
            yield from ((state.first ^ turn, row) for row in range(self.size))
        state.live &= state.round < self.settings.max_rounds
        self._emit_round(state, listener)

    def choose(self, state, step):
        team, _ = step
        health = state.health[1 - team, :, np.arange(len(state))].T
        appeal = np.where(self.picks_healthiest[team, state.variant], health, 100 - health)
        return np.where(health > 0, appeal, 0).argmax(axis=0)

    def apply(self, state, step, action, listener):
        teams, row = step
        battle = np.flatnonzero(state.live & (state.health[teams, row, np.arange(len(state))] > 0))
        team, target, variant = teams[battle], action[battle], state.variant[battle]

        keys = state.battle_key[battle] + self.team_key[team, variant] + self.key[team, row, variant]
        hit = below(keys + nth("round", state.round[battle]), 6) < self.aim[team, row, variant]
        health = state.health[1 - team, target, battle]
        lost = np.minimum(hit * self.settings.damage, health)

        state.health[1 - team, target, battle] -= lost
        state.actions[battle] += 1
        state.live &= state.health.any(axis=1).all(axis=0)

        ids = state.battle_id[battle]
        figure = self.number[team, row, variant]
        enemy = self.number[1 - team, target, variant]
        if listener.wants("use"):
            listener.on_event("use", ids, figure=figure, deed=0, hit=hit)
        if listener.wants("harm"):
            columns = {"figure": figure, "target": enemy, "lost": lost, "felled": lost == health}
            listener.on_event("harm", ids[hit], **{name: column[hit] for name, column in columns.items()})

    def records(self, state, over, listener):
        ended = state.only(over)
        if listener.wants("final"):
            team, row, battle = self.health[..., ended.variant].nonzero()
            figure, left = self.number[team, row, ended.variant[battle]], ended.health[team, row, battle]
            listener.on_event("final", ended.battle_id[battle], figure=figure, health=left, standing=left > 0)
        standing = ended.health.any(axis=1)
        return Records(
            winner=np.where(standing.all(axis=0), TIMEOUT, standing.argmax(axis=0)),
            rounds=ended.round,
            actions=ended.actions,
            standing=standing,
            place=np.array([ended.first, 1 - ended.first]),
            figures=(ended.health > 0).sum(axis=1),
            health=ended.health.sum(axis=1),
        )

    def _emit_round(self, state, listener):
        if listener.wants("round"):
            going = state.only(np.flatnonzero(state.live))
            listener.on_event("round", going.battle_id, round=going.round, health=going.health.sum(axis=1))


class Pebbles:
    """This is the `Game` that the battle loop plays."""

    name, tactics = "pebbles", TACTICS
    vocabulary = Vocabulary(verbs={}, traits=(), measures=(), ranks=())

    def check(self, matchup):
        if len(matchup.teams) != 2 or not set(matchup.tactics) <= set(TACTICS):
            raise RulesError(f"Pebbles is for two teams, which play {' or '.join(TACTICS)}.")

    def deeds(self, team, figure):
        return [Deed("Throw", printed=False)]

    def effort(self, matchup):
        return 10.0

    def arena(self, matchups):
        return Arena(matchups)


class PebblesFigureForm(FigureForm):
    """It inherits `name` and `count`. Catalogues, picks, edits and the places of faults need nothing more."""

    aim: Annotated[int, read_by(parse_int, 1, 6)]
    health: Annotated[int, read_by(parse_int, 1, 99)] = 3

    def figure(self, name):
        return Figure(name, self.aim, self.health)


class PebblesAdapter(GameAdapter):
    """These are the required members. `GameAdapter` lists what each optional one would add."""

    title = "Pebbles"
    game = Pebbles()
    settings = Settings
    figure_form = PebblesFigureForm

    def make_team(self, name, figures, leader):
        return Team.of(name, [(each.name, each.aim, each.health) for each in figures])

    def describe(self, team):
        rows = [{"name": each.name, "aim": each.aim, "health": each.health} for each in team.figures]
        table = Table(["Figure", "Aim", "Health"], [list(map(str, row.values())) for row in rows])
        roster = {"name": team.name, "game": team.game, "figures": rows}
        return Description(roster, rows, [Section(team.name, parts=[table])])


ADAPTER = PebblesAdapter()
