"""Every action: what it needs and what follows from it."""

from tests.simcore.warmarvel.referee import attacks, pools, powers, scenario
from tests.simcore.warmarvel.referee.effects import acting_side_wins, break_holds, free, restore, swoop
from tests.simcore.warmarvel.referee.ground import HAIR
from tests.simcore.warmarvel.referee.telling import require


def pass_(table, told, piece, deed, target):
    """Nothing may follow."""


def require_may_move(table, piece, area, flying):
    require(not piece.holder, "a grappled figure cannot move")
    require(table.ground.is_free(area), "a move must end on the board, and not in or over a blocked area")
    way = table.ground.way(piece.area, area, hops=piece.printed.gait)
    require(way <= table.movement(piece) + HAIR, "a move is at most the figure's movement")
    require(not flying or piece.printed.gait == "F", "only an F figure may end in the air")


def move(table, told, piece, deed, target):
    require(piece.number in told.places(), "a move must say where it ends")
    area, flying = told.places()[piece.number]
    require_may_move(table, piece, area, flying)

    way = table.ground.way(piece.area, area, hops=piece.printed.gait)
    table.saw("walked round a block", way > table.ground.distance(piece.area, area) + 0.5)
    table.saw(f"{piece.printed.gait} passed over a block", table.ground.way(piece.area, area, hops=False) > way + 0.5)
    table.saw("stopped between centres", area[0] % 1)
    table.saw("took off", flying and not piece.flying)
    table.saw("landed", piece.flying and not flying)
    table.saw("teleported", piece.printed.gait == "T")
    piece.area, piece.flying = area, flying
    break_holds(table, told, piece, "a move")


def require_may_help(table, piece, deed, target):
    require(deed.kind == "Help" and table.friends(piece, target), "Help is for teammates")
    require(table.can_be_helped(target) and table.reaches(piece, deed, target), "that figure cannot be helped")


def help_(table, told, piece, deed, target):
    require_may_help(table, piece, deed, target)
    swoop(table, piece, deed, target)
    restore(told, piece, target, 1)
    target.helped = True
    table.saw("helped an ally", target.team != piece.team)
    told.use(piece, deed, True)


def require_may_heal(table, piece, deed, target):
    require(
        deed.kind == "Heal" and table.friends(piece, target) and target in table.present(),
        "Heal is for standing teammates",
    )
    require(table.reaches(piece, deed, target), "Heal must reach its target")


def heal(table, told, piece, deed, target):
    require_may_heal(table, piece, deed, target)
    health = target.health + table.number(piece, "Heal", deed.skill.rank.pips)
    table.saw("healed an ally", target.team != piece.team)
    table.saw("healing capped", health > target.full_health)
    swoop(table, piece, deed, target)
    restore(told, piece, target, min(health, target.full_health))
    told.use(piece, deed, True)


def escape(table, told, piece, deed, target):
    holder = piece.holder
    require(deed.kind == "Escape" and holder, "only a grappled figure escapes")

    strength = pools.rolled(table, piece, "escape", pools.ability(table, piece, "strength"))
    grip = pools.rolled(table, holder, "hold" if piece.gripped_by else None, pools.rank(table, holder, piece.grip))
    totals = told.roll("escape", piece, holder, strength), told.roll("hold", holder, piece, grip)
    escaped = acting_side_wins(table, *totals)
    table.saw("escaped" if escaped else "still held")
    told.use(piece, deed, escaped)
    if escaped:
        free(table, told, piece)


ACTIONS = {
    "pass": pass_,
    "move": move,
    "help": help_,
    "heal": heal,
    "escape": escape,
    "attack": attacks.attack,
    "mass assault": attacks.mass_assault,
}
NEEDS_DEED = {"help", "heal", "escape", "attack", "mass assault"}
NEEDS_TARGET = NEEDS_DEED - {"escape"}


def require_may_run(table, piece, deed):
    require(deed.option("after_move"), "it may not run")
    if deed.kind == "Grapple":  # this is judged before the move, which would let go
        attacks.require_free_hands(table, piece)


def run(table, told, act):
    """Follow the move before an `after move` attack."""
    piece, before = table.pieces[told.act["figure"]], table.places()
    attacks_next = act["figure"] == piece.number and act["action"] == "attack"
    require(attacks_next and 0 <= act["deed"] < len(piece.deeds), "it may not run")
    require_may_run(table, piece, piece.deeds[act["deed"]])
    table.saw("ran")
    move(table, told, piece, None, None)
    told.close(before, table.places())


def carry_out(table, told):
    powers.judge_powers(table)
    act, before = told.act, table.places()
    piece, action = table.pieces[act["figure"]], act["action"]
    require(action in ACTIONS, "no such action")
    require(action not in NEEDS_DEED or 0 <= act["deed"] < len(piece.deeds), "the figure has no such skill")
    require(action not in NEEDS_TARGET or 0 <= act["target"] < len(table.pieces), "the action needs a target")

    table.saw(action)
    table.saw("a further action", piece.acted)
    table.saw("Unsimulated", piece.powers("Unsimulated"))
    piece.acted += 1
    piece.attacking = action in ("attack", "mass assault")
    ACTIONS[action](table, told, piece, piece.deeds[act["deed"]], table.pieces[act["target"]])
    scenario.rout(table, told)
    told.close(before, table.places())
    table.review_leadership()
