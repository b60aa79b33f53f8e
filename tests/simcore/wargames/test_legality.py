"""On random positions, tactics are offered exactly the orders that the rules carry out, and the referee agrees.

A script's verbs stand for all tactics, since they choose from the same `ActorView` and the same `legality`.
"""

from itertools import takewhile
from unittest.mock import patch

import numpy as np
import pytest

from simcore.events import Listener, Transcript
from simcore.wargames.engine.selection import Selection
from simcore.wargames.game import WarGames
from simcore.wargames.model import abilities as a
from simcore.wargames.model.geometry import Vec
from simcore.wargames.orders import Kind, Orders
from simcore.wargames.rules import actions
from simcore.wargames.tactics import TACTICS
from simcore.wargames.tactics.script import Scripted
from simcore.wargames.tactics.script_conditions import ScriptConditions
from tests.simcore.scripting import script
from tests.simcore.wargames.positions import random_positions, referee_at
from tests.simcore.wargames.tables import BESIDE, contacts_by_measuring

SAMPLE = {True: 25, False: 150}  # how many accepted orders of each kind the referee judges, and how many refused ones


@pytest.fixture(scope="module")
def positions():
    return random_positions(1000)


class Attacks(Listener):
    kinds = ("attack",)

    def __init__(self):
        self.made = set()

    def on_event(self, kind, battle_ids, target, **columns):
        self.made |= set(zip(battle_ids.tolist(), target.tolist(), strict=True))


class Trial:
    """One of the player's dials in each position is paired with every figure that is near it or off the table."""

    def __init__(self, positions, ability=None, actors=250, reach=7):
        rng = np.random.default_rng(2)
        candidates = positions.mine & positions.standing
        weights = rng.random(candidates.shape) * candidates
        if ability:
            weights += 0.9 * (candidates & positions.showing(ability))  # so that it nearly always has the ability
        battles = np.argsort(-weights.max(axis=0).round(), kind="stable")[:actors]
        actors = Selection(positions, weights.argmax(axis=0)[battles], battles)
        gaps = np.hypot(positions.x[:, battles] - actors.spot.x, positions.y[:, battles] - actors.spot.y)
        rows, index = np.nonzero((positions.section == 0)[:, battles] & ((gaps < reach) | (gaps > 100)))
        self.state = positions.only(battles[index])
        self.state.battle_id = self.battles = np.arange(len(index))
        self.actors = Selection(self.state, actors.rows[index], self.battles)
        self.targets = self.actors.others(rows)
        self.enemy = self.targets.owner != self.actors.owner

    def called(self, names, state):
        """Stand in for `ScriptConditions.called`, so that a script can name a different pair in each battle."""
        rows = (self.actors if names == ("actor",) else self.targets).rows
        return np.arange(len(state.x))[:, None] == rows[state.battle_id]

    def offered(self, do, side=None, using=None):
        rule = {"do": do, "who": ["actor"]}
        rule |= {"to": f"{side} named target"} if side else {}
        rule |= {"using": using} if using else {}
        lines = script(WarGames(), rule, rule | {"when": "tired"})
        with patch.object(ScriptConditions, "called", lambda features, names: self.called(names, features.state)):
            return Scripted(lines, None, lambda state: Orders(len(state)))(self.state).kind > Kind.WAIT

    def orders(self, kind, using=None):
        orders = Orders(len(self.state))
        orders.kind[:], orders.using[:] = kind, using.number if using else 0
        orders.actor, orders.target = self.actors.rows, self.targets.rows
        orders.goal, orders.look = self.targets.spot, self.targets.spot
        return orders

    def accepted(self, orders, *, explained=True):
        """Carry the orders out. Return which became actions, and which made a roll against their target.

        The referee must allow those that did. Unless room to move decides it, it must object to those that did not.
        """
        after = self.state.only(self.battles)
        after.listener = attacks = Attacks()
        actions.apply(after, orders)
        done = after.actions > self.state.actions
        self._referee(orders, np.flatnonzero(done), legal=True)
        if explained:
            # Most refusals are for being far away or on the wrong side, so sample the others.
            gaps = (self.targets.spot - self.actors.spot).length
            near = (gaps > 0) & (gaps < (4 if orders.kind[0] == Kind.RANGED else 1.5))
            plausible = near & (self.enemy != orders.uses(a.HEALS, self.actors)) | (orders.kind >= Kind.BRAINWASH)
            refused = ~done & self.actors.of(self.state.ready) & self.state.live
            self._referee(orders, np.flatnonzero(refused & plausible), legal=False)
        numbers = self.state.tables.number[self.targets.rows, 0].tolist()
        return done, np.array([pair in attacks.made for pair in enumerate(numbers)])

    def _referee(self, orders, battles, *, legal):
        battles = np.random.default_rng(3).permutation(battles)[: SAMPLE[legal]]
        sample, its_orders = self.state.only(battles), Orders(len(battles))
        sample.listener = Transcript()
        for name, values in vars(orders).items():
            setattr(its_orders, name, values[..., battles])
        actions.apply(sample, its_orders)
        for battle in battles.tolist():
            events = takewhile(lambda event: event["kind"] not in ("begin", "refused"), sample.listener.events[battle])
            referee = referee_at(self.state, battle).follow(events)
            if legal:
                referee.close_action()
            else:
                assert referee.objects(), referee.action.order


def assert_same(offered, accepted):
    if (offered != accepted).any():
        pytest.fail(
            f"{(offered > accepted).sum()} offered but refused; {(offered < accepted).sum()} accepted but not offered"
        )
    assert 15 <= accepted.sum() < len(accepted)


@pytest.mark.parametrize(
    ("do", "kind", "ability"),
    [
        ("strike", Kind.CLOSE, None),
        ("strike", Kind.CLOSE, a.WEAPON_MASTER),
        ("capture", Kind.CAPTURE, None),
        ("shoot", Kind.RANGED, None),
        *(
            ("shoot", Kind.RANGED, each)
            for each in (a.MAGIC_BLAST, a.FLAME_LIGHTNING, a.MAGIC_FREEZE, a.MAGIC_CONFUSION)
        ),
    ],
    ids=str,
)
def test_attacks(positions, do, kind, ability):
    trial = Trial(positions, ability, *((250, 7) if do == "shoot" else (500, 2.1)))
    done, rolled = trial.accepted(trial.orders(kind, ability))
    using = ability.name if ability else None if do == "capture" else "plain"
    assert np.array_equal(done, rolled)
    assert_same(trial.offered(do, "enemy", using), done)
    if using == "plain":  # the target of a shot can be engaged only with the third army
        assert (done & trial.targets.multi_dial).any() and (done & trial.targets.engaged).any()


@pytest.mark.parametrize(
    ("do", "kind", "ability"),
    [("strike", Kind.CLOSE, a.SWEEP), ("shoot", Kind.RANGED, a.SHOCKWAVE)],
    ids=str,
)
def test_attacks_that_find_their_own_targets(positions, do, kind, ability):
    trial = Trial(positions, ability)
    _, rolled = trial.accepted(trial.orders(kind, ability))
    assert_same(trial.offered(do, "enemy", ability.name), rolled & trial.enemy)


@pytest.mark.parametrize(("kind", "ability"), [(Kind.CLOSE, a.HEALING), (Kind.RANGED, a.MAGIC_HEALING)], ids=str)
def test_healing(positions, kind, ability):
    trial = Trial(positions, ability, actors=500, reach=3)
    done, _ = trial.accepted(trial.orders(kind, ability))
    assert_same(trial.offered("heal", "friend") & trial.actors.has(ability), done)


@pytest.mark.parametrize(
    ("do", "kind", "ability"), [("regenerate", Kind.RITE, a.REGENERATION), ("brainwash", Kind.BRAINWASH, None)], ids=str
)
def test_actions_with_no_target(positions, do, kind, ability):
    trial = Trial(positions, ability, actors=500, reach=1)
    assert_same(trial.offered(do), trial.accepted(trial.orders(kind, ability))[0])


def test_necromancy(positions):
    trial = Trial(positions, a.NECROMANCY, reach=1.5)
    orders = trial.orders(Kind.RITE, a.NECROMANCY)
    orders.look = trial.actors.spot
    assert_same(trial.offered("raise", "friend"), trial.accepted(orders, explained=False)[0])


def test_levitation(positions):
    """The verb throws a friend at the actor's nearest enemy, and so leaves one that is there already."""
    trial = Trial(positions, a.MAGIC_LEVITATION, reach=2.1)
    state, orders = trial.state, trial.orders(Kind.RITE, a.MAGIC_LEVITATION)
    gaps = np.hypot(state.x - trial.actors.spot.x, state.y - trial.actors.spot.y)
    enemies = state.standing & ~state.mine & (state.section == 0)
    nearest = trial.actors.others((enemies * state.tie_break / (gaps + 1)).argmax(axis=0))
    orders.goal = nearest.spot
    done, _ = trial.accepted(orders, explained=False)
    assert_same(trial.offered("levitate", "friend"), done & ~trial.enemy & ~trial.targets.touches(nearest))


@pytest.mark.parametrize("ability", [None, a.DEMORALIZED, a.DASHES], ids=["anyone", "Demoralized", "Charge or Bound"])
def test_moves(positions, ability):
    """The actor keeps its facing, since the rules also accept a move that only turns it."""
    trial = Trial(positions, ability, actors=80)
    orders = trial.orders(Kind.MOVE)
    orders.look = trial.actors.spot + trial.actors.facing
    done, _ = trial.accepted(orders, explained=False)
    apart = trial.enemy & trial.targets.standing & ~trial.actors.touches(trial.targets)
    assert_same(trial.offered("approach", "enemy"), done & apart)


@pytest.mark.parametrize(
    ("do", "kind", "ability"), [("charge", Kind.CLOSE, a.CHARGE), ("bound", Kind.RANGED, a.BOUND)], ids=str
)
def test_moving_and_attacking(positions, do, kind, ability):
    """The rules accept the move even if no attack can follow it. The verb must be offered whenever one does."""
    trial = Trial(positions, ability, actors=150, reach=5)
    orders = trial.orders(kind)
    orders.dash[:] = True
    orders.pace[:] = 1 if do == "bound" else 4
    done, rolled = trial.accepted(orders, explained=False)
    offered = trial.offered(do, "enemy")
    assert_same(offered, done & (offered | rolled))
    assert rolled.sum() >= 20


@pytest.mark.parametrize("kind", [Kind.CLOSE, Kind.RANGED], ids=str)
def test_the_rules_and_the_referee_agree_on_formations(positions, kind):
    """Tactics choose partners by their worth, so only the rules are tried. The members are placed round the target."""
    trial = Trial(positions, actors=150)
    state, orders = trial.state, trial.orders(kind)
    draws = np.random.default_rng(4).random(state.x.shape) * (state.mine & state.standing & (state.section == 0))
    draws[trial.actors.body.rows, trial.battles] = 0
    places = [(0, BESIDE), (BESIDE, 0)] if kind is Kind.CLOSE else [(0, 3.5), (BESIDE, 3.5), (-BESIDE, 3.5)]
    orders.partners[: len(places) - 1] = partners = (-draws).argsort(axis=0)[: len(places) - 1]
    there = trial.enemy & trial.targets.standing & ((draws > 0).sum(axis=0) >= len(partners))
    targets = trial.targets[there]
    targets.spot = Vec(18, 25)
    for rows, (across, up) in zip([trial.actors.rows, *partners], places, strict=True):
        members = targets.others(rows[there])
        members.spot = Vec(18 + across, 25 + up)
        members.face(targets.spot)
    state.contacts[:], state.live[:], orders.look = contacts_by_measuring(state), state.live & there, trial.targets.spot
    assert 15 <= trial.accepted(orders)[0].sum() < there.sum()


@pytest.mark.parametrize("tactic", TACTICS)
def test_the_built_in_tactics_are_refused_nothing_but_a_walk_that_is_blocked(positions, tactic):
    state = positions.only(np.arange(len(positions)))
    orders = TACTICS[tactic](state)
    actions.apply(state, orders)
    given = state.live & (orders.kind > Kind.MOVE)
    assert given.sum() > 300 and (state.actions > positions.actions)[given].all()
