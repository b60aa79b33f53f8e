"""A table set by hand and played with scripted dice. Red has the first turn, from the south."""

import math
from dataclasses import dataclass, field

import numpy as np

from simcore.block import BattleIds
from simcore.contract import Matchup
from simcore.events import Transcript
from simcore.wargames.engine.selection import Selection
from simcore.wargames.engine.state import State, Status
from simcore.wargames.model.geometry import TOUCH, Vec
from simcore.wargames.orders import Kind, Orders
from simcore.wargames.rules import actions, turns, victory
from simcore.wargames.rules.health import harm
from tests.simcore.wargames.random_armies import army_of
from warbalance.games.wargames.adapter import ADAPTER
from warbalance.games.wargames.parse import notation

BESIDE = 1.404  # between the centres of touching bases
NORTH, EAST, SOUTH, WEST = 0, 90, 180, 270


def rolls(first, second, *guards, **others):
    return {"attack": [first], "second attack die": [second], "defense": list(guards)} | {
        reason.replace("_", " "): list(values) for reason, values in others.items()
    }


def hit(targets=1, **others):
    return rolls(6, 11, *[2] * targets, **others)


def miss(targets=1, **others):
    return rolls(1, 2, *[12] * targets, **others)


@dataclass
class Piece:
    name: str
    x: float
    y: float
    facing: float
    keys: dict = field(default_factory=dict)


def at(name, x, y, *abilities, facing=None, speed=8, attack=9, defense=15, damage=2, clicks=8, **keys):
    """Names that start with r are Red's, b Blue's, g Green's and y Yellow's."""
    if "dial" not in keys and "sections" not in keys:
        keys["dial"] = [
            {"speed": speed, "attack": attack, "defense": defense, "damage": damage, "abilities": abilities}
        ] * clicks
    facing = (NORTH if name[0] == "r" else SOUTH) if facing is None else facing
    return Piece(name, x, y, facing, {"name": name, "points": 20, **keys})


def contacts_by_measuring(state):
    """How many enemies each base touches."""
    x, y, there = state.x.astype(float), state.y.astype(float), state.standing & (state.section == 0)
    touching = np.hypot(x - x[:, None], y - y[:, None]) <= state.settings.base + TOUCH
    return (touching & there & there[:, None] & (state.owner != state.owner[:, None])).sum(axis=0)


class Table:
    def __init__(self, *pieces, **settings):
        colours = [colour for colour in "rbgy" if any(piece.name[0] == colour for piece in pieces)]
        armies = [army_of({"name": c, "figures": [p.keys for p in pieces if p.name[0] == c]}) for c in colours]
        self.matchup = Matchup(
            tuple(armies), ADAPTER.read_settings({"build": 300} | settings), ("simple",) * len(armies)
        )
        self.names = [figure.name for army in armies for figure in army.figures]
        self.transcript = Transcript()
        zero = np.zeros(1, np.intp)
        self.state: State = ADAPTER.game.arena([self.matchup]).start_battles(
            BattleIds(zero, zero, zero.astype(np.uint64)), self.transcript
        )
        self._seat()
        for piece in pieces:
            figure = self[piece.name]
            figure.x, figure.y, figure.front = piece.x, piece.y, Vec.bearing(np.array([piece.facing - EAST]))
        self.state.contacts[:] = contacts_by_measuring(self.state)
        self.state.dice = self._roll
        self.script = {}

    def _seat(self):
        state, sides = self.state, self.state.tables.team[:, 0].argsort()
        state.order[:, 0], state.turn[0], state.actions_left[0] = sides, sides[0], state.tables.actions[0]
        state.edge[sides, 0] = [0, 2] if len(sides) == 2 else range(len(sides))
        state.live[0] = True

    def _roll(self, reason, sides, keys):
        faces = [self.script[reason].pop(0) for _ in keys]
        assert all(1 <= face <= sides for face in faces)
        return np.array(faces, np.int16)

    def row(self, name):
        name, _, section = name.partition(".")
        return self.state.tables.number[:, 0].tolist().index(self.names.index(name)) + int(section or 0)

    def __getitem__(self, name):
        return Selection(self.state, np.array([self.row(name)]), np.zeros(1, np.intp))

    def order(
        self, kind, actor, target=None, dice=None, *, using=None, to=None, look=None, partners=(), also=(), **flags
    ):
        """Returns whether the rules allowed it. Every scripted die must be rolled, and no other."""
        orders, before = Orders(1), self.state.actions[0]
        orders.kind[0], orders.actor[0], orders.target[0] = kind, self.row(actor), self.row(target or actor)
        orders.using[0] = notation.ability(using).number if using else 0
        orders.goal.x[0], orders.goal.y[0] = to = to or self.spot(target or actor)
        orders.look.x[0], orders.look.y[0] = look or to
        orders.partners[: len(partners), 0] = list(map(self.row, partners))
        orders.more_targets[: len(also), 0] = list(map(self.row, also))
        for flag, value in flags.items():
            getattr(orders, flag)[0] = value
        self._scripted(dice, lambda: actions.apply(self.state, orders))
        return self.state.actions[0] > before

    def _scripted(self, dice, play):
        self.script = {reason: list(faces) for reason, faces in (dice or {}).items()}
        play()
        assert not any(self.script.values()), f"never rolled: {self.script}"

    def move(self, actor, to, dice=None, **options):
        return self.order(Kind.MOVE, actor, dice=dice, to=to, **options)

    def strike(self, *who, **options):
        return self.order(Kind.CLOSE, *who, **options)

    def shoot(self, *who, **options):
        return self.order(Kind.RANGED, *who, **options)

    def capture(self, *who, **options):
        return self.order(Kind.CAPTURE, *who, **options)

    def rite(self, *who, **options):
        return self.order(Kind.RITE, *who, **options)

    def until_turn_of(self, colour, dice=None):
        """Pass, at least once unless the turn has just ended by itself."""

        def end_turn():
            while True:
                turns.end_turn(self.state, np.ones(1, np.bool_))
                if self.whose_turn == colour or not self.state.live[0]:
                    return

        self._scripted(dice, end_turn)

    @property
    def whose_turn(self):
        return self.matchup.teams[self.state.tables.team[self.state.turn[0], 0]].name

    def hurt(self, name, clicks):
        harm(self[name], clicks, self[name], "test")

    def clicks(self, *names):
        taken = [int(self[name].click[0]) for name in names]
        return taken if len(taken) > 1 else taken[0]

    def spot(self, name):
        return float(self[name].spot.x[0]), float(self[name].spot.y[0])

    def facing(self, name):
        front = self[name].front
        return round(math.degrees(math.atan2(front.x[0], front.y[0]))) % 360

    def status(self, name):
        return Status(self[name].status[0])

    def told(self, kind):
        return [event for event in self.transcript.events[0] if event["kind"] == kind]

    @property
    def last_attack(self):
        event = self.told("attack")[-1]
        return event["attack"], event["defense"]

    @property
    def points(self):
        return victory.victory_points(self.state)[self.state.tables.team[:, 0].argsort(), 0].tolist()

    @property
    def winner(self):
        return int(victory.records(self.state).winner[0])


def duel(*red, blue=(), gap=BESIDE, settings=None, blues=None, more=(), **keys):
    """r faces b, with a friend of each far off so that the game goes on."""
    ends = at("r9", 2, 8), at("b9", 34, 30)
    pair = at("r", 18, 10, *red, **keys), at("b", 18, 10 + gap, *blue, **(blues or {}))
    return Table(*pair, *ends, *more, **(settings or {}))


def range_of(*red, gap=6, **keys):
    return duel(*red, gap=gap, **{"range": 10} | keys)
