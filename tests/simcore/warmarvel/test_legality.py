"""The actions offered to tactics are exactly those that the rules accept.

Random play reaches the positions. Before each action, `Situation` lists what it offers. The referee, which shares no
code with the engine, then follows the same battle and tries every action there is in the same positions.
"""

from collections import defaultdict
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from simcore.contract import Matchup
from simcore.dice import Pool
from simcore.events import Transcript
from simcore.loop import play
from simcore.warmarvel.action import ESCAPE, HELP, MOVE, PASS, SNEAKS, Action
from simcore.warmarvel.game import WarMarvel
from simcore.warmarvel.model.figures import Leadership, LeadershipSkill
from simcore.warmarvel.model.scenario import Scenario
from simcore.warmarvel.model.settings import Board, Settings
from simcore.warmarvel.skills import Effect, Kind, Skill
from simcore.warmarvel.tactics import TACTICS
from tests.simcore.playing import plain
from tests.simcore.warmarvel.random_teams import heroes, odd_team
from tests.simcore.warmarvel.referee import Foul, actions, attacks, battle, judge, powers
from tests.simcore.warmarvel.tables import allies
from tests.simcore.warmarvel.whimsy import Whimsy

MOVES = [*product(range(-1, 2), repeat=2), (2, 0), (-2, 1), (2, 2), (0, -3), (-3, -3), (4, 1)]  # offsets, in areas
RUNS = [(1, 0), (-1, -1), (0, 2)]  # the moves tried before an `after move` attack
WALLS = Scenario(blocked=frozenset({(1, 1), (2, 2), (3, 2)}))


def offered(now):
    """Yield each action that a situation offers, and the battles in which it does."""
    tables, battles = now.tables, len(now.state)
    number = np.broadcast_to(tables.number[now.state.figure_id], now.state.health.shape)

    def offset(move):
        return [np.full(battles, areas * tables.ground.grain, tables.ground.position_type) for areas in move]

    def may_end(move, aloft):
        return now.may_move_to(*offset(move)) & (now.may_fly | (not aloft))

    def deed(skill):
        return now.stat(tables.skills.deed[skill])

    for what, targets, allowed in now.legal_actions():
        for row, where in zip(targets.ravel(), allowed, strict=True):
            if what == MOVE:
                for move, aloft in product(MOVES, (False, True)):
                    yield ("move", *move, aloft), where & may_end(move, aloft)
            elif what in (PASS, ESCAPE, HELP):
                yield ({PASS: "pass", ESCAPE: "escape", HELP: "help"}[what], number[row]), where
            else:
                yield ("skill", deed(what), number[row]), where
            if what >= 0 and tables.effect_of[what] is Effect.DAMAGE and where.any():
                members, able = now.possible_joiners(Action.only(what, target=np.array([row])))
                for skill, may_join in able.items():
                    for mate in range(now.row + 1, now.turn.team.stop):
                        joins = np.isin(range(battles), members.battles[may_join & (members.rows == mate)])
                        its_deed = now.state.stat(tables.skills.deed[skill], mate)
                        yield ("join", deed(what), number[row], number[mate], its_deed), where & joins

    enemies = number[now.enemies.rows]
    for skill, move, aloft in product(tables.mobile, RUNS, (False, True)):
        if (runs := now.may_move_before(skill) & may_end(move, aloft)).any():
            run = now.run_in(Action.only(skill, dx=offset(move)[0], dy=offset(move)[1], aloft=np.int8([aloft])), runs)
            for enemy, where in zip(enemies, now.attackable(skill, run), strict=True):
                yield ("run", *move, aloft, deed(skill), enemy), where & runs
    for kind, bit in SNEAKS.items() if now.tries_left is not None else ():
        for enemy, where in zip(enemies, now.enemies.standing & (now.tries_left & bit > 0), strict=True):
            yield ("sneak", str(kind), enemy), where


def accepted(table, piece, acting_order):
    """Yield each action that the referee would let this figure take."""

    def allows(requirement, figure, *details):
        try:
            requirement(table, figure, *details)
        except Foul:
            return False
        return True

    def moved(move):
        return piece.area[0] + move[0], piece.area[1] + move[1]

    yield "pass", piece.number
    if piece.holder:
        yield "escape", piece.number
    for move, aloft in product(MOVES, (False, True)):
        if allows(actions.require_may_move, piece, moved(move), aloft):
            yield "move", *move, aloft

    mates = [mate for mate in table.ready(piece.team) if acting_order.index(mate) > acting_order.index(piece)]
    for target in table.pieces:
        if allows(actions.require_may_help, piece, piece.basic("Help"), target):
            yield "help", target.number
        if target in table.present() and not table.friends(piece, target):
            yield from (("sneak", each.kind, target.number) for each in attacks.sneaks_left(table, piece, target))
        for deed in piece.deeds:
            requirement = actions.require_may_heal if deed.kind == "Heal" else attacks.require_may_attack
            if allows(requirement, piece, deed, target):
                yield "skill", deed.number, target.number
            for mate in mates if allows(attacks.require_may_assault, piece, deed, target) else ():
                weapons = (each for each in mate.deeds if allows(attacks.require_may_assault, mate, each, target))
                yield from (("join", deed.number, target.number, mate.number, each.number) for each in weapons)

    after_move = [each for each in piece.deeds if allows(actions.require_may_run, piece, each)]
    for deed, move, aloft in product(after_move, RUNS, (False, True)):
        if allows(actions.require_may_move, piece, moved(move), aloft):
            with having_moved(table, piece, moved(move), aloft):
                targets = [each for each in table.pieces if allows(attacks.require_may_attack, piece, deed, each)]
            yield from (("run", *move, aloft, deed.number, target.number) for target in targets)


@contextmanager
def having_moved(table, piece, area, flying):
    """Put the figure where a move ends, with its hold let go, and then take the move back."""
    start, captives = (piece.area, piece.flying), [each for each in table.pieces if each.gripped_by is piece]
    piece.area, piece.flying = area, flying
    for captive in captives:
        captive.holder = None
    yield
    piece.area, piece.flying = start
    for captive in captives:
        captive.holder = piece


def pouncing(seed, size):
    """Make a team whose figures all grapple after a move."""
    team, pounce = heroes(seed, size), Skill(Kind.GRAPPLE, Pool(6), range=2, after_move=True)
    return replace(team, figures=tuple(replace(figure, skills=(pounce,)) for figure in team.figures))


def massing(seed, size):
    team = heroes(seed, size)
    leader = replace(team.figures[0], leadership=Leadership(LeadershipSkill.MASS_ASSAULT))
    return replace(team, figures=(leader, *team.figures[1:]))


@pytest.mark.parametrize(
    ("makers", "settings", "must_meet"),
    [
        ((massing, heroes), {}, {"join", "run", "sneak"}),
        ((heroes, massing), {"scenario": WALLS, "measure": "orthogonal"}, {"join", "run"}),
        ((heroes, odd_team, massing), {"leadership_lasts": "while_standing", "fliers_land": False}, {"help"}),
        ((allies, odd_team), {"measure": "ruler", "default_range": 2, "board": Board(3, 3)}, {"help"}),
        ((odd_team, odd_team), {"scenario": WALLS, "measure": "ruler", "failed_sneak": "lose_action"}, {"sneak"}),
        ((pouncing, heroes), {"max_rounds": 3}, {"run", "a holder with a Grapple after move"}),
    ],
    ids=["powers", "walls", "three sides", "allies and a ruler", "odd figures", "grapples after a move"],
)
def test_tactics_are_offered_exactly_what_the_referee_accepts(makers, settings, must_meet, monkeypatch):
    offers, accepts, met = defaultdict(list), [], set()

    class Recorder(Whimsy):
        def choose(self, now):
            found = defaultdict(set)
            for action, where in offered(now):
                for column in np.flatnonzero(where & now.acting):
                    found[column].add(tuple(part if np.isscalar(part) else part[column % len(part)] for part in action))
            for column, each in found.items():
                offers[now.state.battle_id[column]].append(each)
            return super().choose(now)

    class Trier(battle.Battle):
        def follow(self, record):
            self.found = []
            super().follow(record)
            accepts.append(self.found)

        def before_action(self, piece):
            powers.judge_powers(self.table)
            self.found.append(set(accepted(self.table, piece, self.order)))
            holds = any(other.gripped_by is piece for other in self.table.pieces)
            if holds and any(deed.kind == "Grapple" and deed.option("after_move") for deed in piece.deeds):
                met.add("a holder with a Grapple after move")

    monkeypatch.setitem(TACTICS, "recorder", Recorder)
    monkeypatch.setattr(battle, "Battle", Trier)
    settings = Settings(**{"board": Board(4, 4), "max_rounds": 6} | settings)
    teams = [tuple(make(10 * seed + side, 3) for side, make in enumerate(makers)) for seed in range(12)]
    matchups, transcript = [Matchup(each, settings, ("recorder",) * len(each)) for each in teams], Transcript()
    records = play(WarMarvel(), matchups, np.arange(1), 1, transcript)

    for number, matchup in enumerate(matchups):
        judge(matchup, transcript.events[number], plain(records.map(lambda values, at=number: values[..., at, 0])))
        for offer, accept in zip(offers[number], accepts[number], strict=True):
            assert offer - accept == set(), "these are offered, and illegal"
            assert accept - offer == set(), "these are legal, and not offered"
    met |= {action[0] for steps in accepts for step in steps for action in step}
    assert met >= {"move", "skill", "escape", *must_meet}
