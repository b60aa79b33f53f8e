"""Damage and healing turn dials. A figure may then be eliminated, or lose its captive."""

import numpy as np

from ...arrays import Array, Mask, at_least, either, marked, only_if, put_columns, row_numbers, where_true
from ..engine.neighbours import break_contact, make_contact
from ..engine.selection import Selection
from ..engine.state import NONE, SHARES, Status
from ..model.abilities import BERSERK, NEVER_CAPTOR, Ability
from ..model.geometry import AWAY, Vec
from . import legality, paths

FATAL_SKULLS = 6
RINGS = 30  # how far to look for room for a figure that is put on the table


def turn_to(dials: Selection, cell: Array, cause: str) -> None:
    state, before = dials.state, dials.click
    dials.cell = cell
    for kept, printed in ((state.face, state.cells.face), (state.planes, state.tables.planes)):
        put_columns(kept.reshape(len(kept), state.cell.size), dials.at, printed.take(cell, axis=1))
    dials.emit("dial", section=lambda: dials.section, before=before, click=lambda: dials.click, cause=cause)


def harm(victims: Selection, clicks: Array | int, source: Selection, cause: str) -> None:
    """Deal clicks that nothing reduces any further. No figure may be among the victims twice."""
    if not len(victims):
        return
    lost = only_if(victims.standing, np.minimum(victims.life, clicks))
    if not len(hurt := where_true(lost > 0)):
        return
    victims, source, lost = victims[hurt], source[hurt], lost.take(hurt)
    turn_to(victims, victims.cell + lost, cause)
    body, side = victims.body, source.owner
    body.scores_for = either((side != victims.owner) & ~victims.converted, side, body.scores_for)

    out = _out(victims)
    source.emit("harm", target=victims, lost=lambda: lost + only_if(out, clicks_left(victims)), felled=out)
    captors = victims[victims.captor & (out | victims.has(NEVER_CAPTOR))]
    last_stood = captors.spot
    eliminate(victims[out])
    _lose_captives(captors, last_stood)


def deal_one_click(victims: Selection, source: Selection, cause: Ability | str) -> None:
    """Deal the click of an ability or a shake off, less defences. Several on one figure land one after another."""
    for index in victims.one_by_one():
        struck = victims[index].section_facing(source[index])
        if isinstance(cause, Ability):
            source[index].emit_use(cause, struck.absorbs == 0)
        harm(struck, at_least(1 - struck.absorbs, 0), source[index], str(cause))


def give_token(figures: Selection, source: Selection, cause: str) -> None:
    """A second token is pushing, and costs a click."""
    figures.tokens = tokens = figures.tokens + 1
    figures.emit("token", section=lambda: figures.section, tokens=tokens, cause=cause)
    pushed = where_true(tokens == 2)
    harm(figures[pushed], 1, source[pushed], "pushing")


def heal(patients: Selection, clicks: Array | int, cause: str) -> None:
    gained = only_if(legality.may_regain_clicks(patients), np.minimum(patients.click, clicks))
    patients, gained = patients[gained > 0], gained[gained > 0]
    if len(patients):
        turn_to(patients, patients.cell - gained, cause)
        captors = patients[patients.captor & patients.has(NEVER_CAPTOR)]
        _lose_captives(captors, captors.spot)


def clicks_left(figures: Selection) -> Array:
    """Return the clicks left on all of each figure's dials."""
    total = np.zeros(len(figures), np.int16)
    for index, section in figures.each_section():
        total[index] += section.life
    return total


def _out(victims: Selection) -> Mask:
    """A figure is out past its last live click. One with several dials is out at six skulls, or one on every dial."""
    out: Mask = victims.life == 0
    if len(several := victims.with_sections):
        figures = victims[several]
        skulls, with_a_skull = np.zeros((2, len(figures)), np.int8)
        for index, section in figures.each_section():
            skulls[index] += section.skulls
            with_a_skull[index] += section.skulls > 0
        out[several] = (skulls >= FATAL_SKULLS) | (with_a_skull == figures.sections)
    return out


def remove_from_table(figures: Selection, status: Status) -> None:
    """The figures keep their tokens, which clear as those of any figure that rests."""
    break_contact(figures)
    for _, section in figures.each_section():
        section.status, section.intact, section.x = status.value, False, int(AWAY)


def eliminate(figures: Selection) -> None:
    if len(figures):
        remove_from_table(figures, Status.ELIMINATED)
        score_kills(figures)
        figures.emit("eliminated")


def score_kills(fallen: Selection, sign: int = 1) -> None:
    """Give each one's cost to the enemy to credit, or split it among the opponents. A sign of -1 takes it back."""
    state, credited = fallen.state, fallen.body.scores_for
    sides = row_numbers(len(state.order))
    gains = np.where(credited == NONE, sides != fallen.owner, sides == credited)
    shares = sign * SHARES * fallen.points.astype(np.int32) // gains.sum(axis=0, dtype=np.int32)
    side, index = marked(gains)
    np.add.at(state.kills, (side, fallen.battles[index]), shares[index])


def put_on_table(figures: Selection, spot: Vec, facing: Vec, cause: str) -> None:
    for _, section in figures.each_section():
        section.status = Status.STANDING.value
    figures.spot = spot
    figures.face(spot + facing)
    make_contact(figures)
    figures.emit("placed", at=spot, facing=figures.front, cause=cause)


def release(captors: Selection, centre: Vec, cause: str) -> None:
    """Put each one's captive on the table, touching where the captor stands or last stood."""
    for index in captors.one_by_one():
        captor = captors[index]
        captive = captor.others(captor.captive)
        spot, found = paths.beside(captive, centre[index], captor.facing, RINGS)
        captor.captive = NONE
        put_on_table(captive[found], spot[found], captor.facing[found], cause)
        eliminate(captive[~found])


def _lose_captives(captors: Selection, last_stood: Vec) -> None:
    if not len(captors):
        return
    berserk = captors.has(BERSERK) & captors.standing
    killers = captors[berserk]
    slain = killers.others(killers.captive)
    killers.emit("harm", target=slain, lost=slain.life, felled=True)
    killers.captive = NONE
    eliminate(slain)
    release(captors[~berserk], last_stood[~berserk], "freed")
