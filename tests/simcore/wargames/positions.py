"""Random, crowded positions of three armies on a table with terrain, and the referee's picture of them."""

import random

import numpy as np

from simcore.block import BattleIds
from simcore.contract import Matchup
from simcore.events import Listener
from simcore.wargames.engine.selection import Selection
from simcore.wargames.engine.state import Status
from simcore.wargames.model import abilities as a
from simcore.wargames.model.geometry import Vec
from simcore.wargames.rules import health, victory
from tests.simcore.wargames.random_armies import army_of
from tests.simcore.wargames.referee import Referee
from tests.simcore.wargames.referee.table import Piece
from tests.simcore.wargames.tables import BESIDE, contacts_by_measuring
from warbalance.games.wargames.adapter import ADAPTER

CLICKS, GRID = 20, 5
# The wall is thin enough to stand between two rows of the grid.
TERRAIN = "hindering 3x2 at 15.3,3.1; elevated 2x2 at 20.3,6.1; blocking 2x0.6 at 17.5,4.5"


def _dial(rng):
    """Every click has abilities of its own, so a few figures show many combinations."""
    by_stat = [[f" {each}" for each in a.ABILITIES if each.usual_stat == stat] + [""] * 2 for stat in range(4)]
    clicks = [
        ", ".join(f"{value}{rng.choice(its)}" for value, its in zip((4, 9, 15, 2), by_stat, strict=True))
        for _ in range(CLICKS)
    ]
    return {"range": rng.choice((0, 4, 4, 6, 6, 6, 6)), "targets": rng.choice((1, 2, 3)), "dial": clicks}


def _army(rng, name):
    figures = [{"arc": rng.choice((90, 180, 270)), "mounted": rng.random() < 0.2, **_dial(rng)} for _ in range(6)]
    figures.append({"sections": [_dial(rng) for _ in range(rng.randint(2, 3))]})
    factions = ["Mage Spawn" if name == "g" else "Basalt", *["Amber"] * 6]
    named = [{"name": f"{name}{n}", "points": 20, "faction": factions[n], **each} for n, each in enumerate(figures)]
    return army_of({"name": name, "figures": named})


MATCHUP = Matchup(
    tuple(_army(random.Random(name), name) for name in "rbg"),
    ADAPTER.read_settings({"terrain": TERRAIN, "build": 300, "brainwash_retry": False}),
    ("simple",) * 3,
)


def random_positions(battles):
    """Every figure is hurt. The player whose turn it is sits to the south, so some of its figures are at home."""
    rng, numbers = np.random.default_rng(1), np.arange(battles)
    ids = BattleIds(numbers, 0 * numbers, numbers.astype(np.uint64))
    state = ADAPTER.game.arena([MATCHUP]).start_battles(ids, Listener())
    state.edge[:] = (np.arange(3)[:, None] - state.turn) % 3
    state.round[:] = 8

    def now_and_then(share, among):
        return Selection.all(state, among & (rng.random(among.shape) < share))

    dials, figures = Selection.all(state, state.standing), Selection.all(state, state.section == 0)
    health.turn_to(dials, dials.cell - dials.click + rng.integers(1, CLICKS, len(dials)), "test")
    dials.tokens = rng.choice([0, 0, 0, 0, 1, 2], len(dials))
    # On a grid of touching places, the armies are mixed in half of the positions and in three bands in the rest.
    number = state.tables.number[figures.rows, 0]
    across, up = np.divmod(rng.random((GRID**2, battles)).argsort(axis=0)[number, figures.battles], GRID)
    file, rank = np.divmod(rng.random((8, battles)).argsort(axis=0)[number % 7, figures.battles], 4)
    in_bands = figures.battles % 2 == 1
    across, up = np.where(in_bands, 3 * (number // 7) + file, across), np.where(in_bands, rank, up)
    figures.spot = Vec(14 + BESIDE * across, 1 + BESIDE * up)
    figures.front = Vec.bearing(rng.uniform(0, 360, len(figures)))
    state.contacts[:] = contacts_by_measuring(state)

    single = state.sections == 1
    health.remove_from_table(now_and_then(0.12, state.section == 0), Status.ELIMINATED)
    for _ in range(2):
        free = state.standing & single & (state.captive < 0)
        captors = Selection(
            state, (rng.random(free.shape) * (free & ~state.showing(a.NEVER_CAPTOR))).argmax(axis=0), numbers
        )
        captives = captors.others((rng.random(free.shape) * (free & (state.owner != captors.owner))).argmax(axis=0))
        health.remove_from_table(captives, Status.CAPTIVE)
        captors.captive, captives.brainwash_barred = captives.rows, rng.random(battles) < 0.2
    state.began_engaged[:] = (state.contacts > 0) | (rng.random(single.shape) < 0.1)
    now_and_then(0.3, (state.section == 0) & ~single).moved = True
    victory.end_if_one_side_stands(state)
    return state


def referee_at(state, battle):
    """Return a referee that is in the middle of the turn in one of these positions."""
    referee, numbers, teams = Referee(MATCHUP), state.tables.number[:, 0], state.tables.team[:, 0]
    referee.seats, referee.turns, referee.team, referee.left = [0, 1, 2], 1, teams[state.turn[battle]], 3
    referee.table.edges = dict(zip(teams, state.edge[:, battle], strict=True))
    for piece in MATCHUP.settings.terrain:
        shape = {"at": [piece.x, piece.y], "size": [piece.width, piece.depth], "circle": False}
        referee.table.pieces.append(Piece({"ground": piece.kind, **shape}))
    for row, number in enumerate(numbers):
        figure, at = referee.figures[number], (row, battle)
        dial = figure.dials[state.section[at]]
        dial.click, dial.tokens = int(state.click[at]), int(state.tokens[at])
        if dial is figure.dials[0]:
            figure.awaited, figure.eliminated = False, state.status[at] == Status.ELIMINATED
            figure.spot = complex(state.x[at], state.y[at]) if state.status[at] == Status.STANDING else None
            figure.facing = complex(state.facing_x[at], state.facing_y[at])
            figure.captive = referee.figures[numbers[state.captive[at]]] if state.captive[at] >= 0 else None
            referee.tried |= {figure} if state.brainwash_barred[at] else set()
            referee.moved |= {figure} if state.moved[at] else set()
    return referee
