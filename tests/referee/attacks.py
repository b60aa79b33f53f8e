"""Every attack: what it needs, what is rolled and what follows."""

import math
from itertools import product

from . import pools
from .effects import acting_side_wins, break_holds, harm, swoop
from .pools import Pool
from .telling import require

POOLABLE = ("Brawl", "Melee", "Reach", "Blast")
DIRECTIONS = [step for step in product((-1, 0, 1), repeat=2) if any(step)]


def attack(table, told, piece, deed, target):
    require(target.standing and not table.friends(piece, target), "only standing enemies can be attacked")
    require(deed.kind in RESULTS or deed.kind == "Attack Area", f"{deed.kind} is not an attack")
    _require_legal(table, piece, deed, target)
    table.saw(deed.kind + " skill" * (deed.kind == "Grapple" and bool(deed.skill)))
    if deed.kind == "Attack Area":
        return _attack_area(table, told, piece, deed, target)

    unseen = _sneak(table, told, piece, target)
    if unseen is False and table.settings.failed_sneak == "lose_action":
        return table.saw("action lost")
    to_hit, to_damage = _run_up(table, told, piece, target) if deed.kind == "Charge" else (Pool(), Pool())
    swoop(table, piece, deed, target)
    hit = unseen or _hits(
        table, told, piece, deed, target, pools.hit(table, piece, deed, to_hit, pools.exposed(table, target))
    )
    told.use(piece, deed, hit)
    return RESULTS[deed.kind](table, told, piece, deed, target, to_damage) if hit else table.saw("missed")


def _require_legal(table, piece, deed, target):
    if deed.kind == "Charge":
        across, along = (abs(gap) for gap in _gaps(piece, target))
        require(not across or not along or across == along, "a charge follows a row, column or diagonal")
        require(1 <= max(across, along) <= table.movement(piece), "a charge covers 1 to movement areas")
        require(piece.printed.gait != "T" and not piece.holder, "teleporters and the grappled cannot charge")
        require(piece.flying or not target.flying, "a flier cannot be charged from the ground")
    else:
        require(table.reaches(piece, deed, target), "the target is out of reach")
    if deed.kind == "Grapple":
        require(not piece.holder and not target.holder, "the grappled neither grapple nor are grappled")
        require(all(other.holder is not piece for other in table.pieces), "a figure holds one enemy at most")
    table.saw("Reach touched a flier", deed.kind == "Reach" and deed.range == 0 and target.flying > piece.flying)
    table.saw("fought in the air", deed.range == 0 and piece.flying and target.flying)


def _gaps(piece, target):
    return [there - here for here, there in zip(piece.area, target.area, strict=True)]


def sneaks_left(table, piece, target):
    """The tries that this figure still has against that one, Sneak first."""
    granted = piece.basic("Sneak") if table.led(piece.team, "Subterfuge") else None
    owned = filter(None, [piece.skill("Sneak") or granted, piece.skill("Teleport Attack")])
    return [deed for deed in owned if (deed.kind, target.number) not in piece.sneaks_tried]


def _sneak(table, told, piece, target):
    """Whether a sneak worked, or None if none was tried."""
    tries = told.take("sneak", figure=piece.number, target=target.number)
    if not tries:
        return None
    allowed = {deed.number: deed for deed in sneaks_left(table, piece, target)}
    require(len(tries) == 1 and tries[0]["deed"] in allowed, "one try an action, and one of each for each opponent")

    sneak = allowed[tries[0]["deed"]]
    piece.sneaks_tried.add((sneak.kind, target.number))
    total = told.roll("sneak", piece, target, pools.rolled(table, piece, "sneak", pools.rank(table, piece, sneak)))
    unseen = _overcomes(table, told, total, piece, target, "notice", *pools.notice(table, target, sneak))
    table.saw(f"{sneak.kind} {'worked' if unseen else 'failed'}")
    told.use(piece, sneak, unseen)
    return unseen


def _run_up(table, told, piece, target):
    """Make a charge's move, and give what it adds to the hit and to the damage."""
    areas, where = table.distance(piece.area, target.area), table.settings.charge_pips
    piece.area = target.area
    break_holds(table, told, piece, "a charge")
    return Pool(-2, areas * (where != "damage")), Pool(0, areas * (where != "hit"))


def _hits(table, told, piece, deed, target, pool):
    total = told.roll("hit", piece, target, pool)
    return _overcomes(table, told, total, piece, target, "dodge", *pools.dodge(table, target, deed))


def _overcomes(table, told, total, piece, target, role, pool, defence):
    won = acting_side_wins(table, total, told.roll(role, target, piece, pool))
    if defence:
        table.saw(defence.kind)
        told.use(target, defence, not won)
    return won


def _health_lost(table, told, total, piece, deed, target):
    resisted = told.roll("resist", target, piece, pools.resist(table, target, deed))
    table.saw("resisted with nothing", resisted == 0)
    return total // max(resisted, 1)


def _wound(table, told, piece, deed, target, extra):
    pool = pools.damage(table, piece, deed, extra, pools.weakness(table, target, deed))
    total = told.roll("damage", piece, target, pool)
    harm(table, told, piece, target, _health_lost(table, told, total, piece, deed, target))


def _knock_out(table, told, piece, deed, target, extra):
    harm(table, told, piece, target, target.health)


def _hold(table, told, piece, deed, target, extra):
    told.expect("held", figure=piece.number, target=target.number)
    target.holder, target.grip = piece, deed


def _push(table, told, piece, deed, target, extra):
    immovable = target.skill("Immovable")
    if immovable and not immovable.option("rank"):
        table.saw("could not be moved")
        return told.use(target, immovable, True)
    across, along = _gaps(piece, target)
    straight_away = max(DIRECTIONS, key=lambda step: (step[0] * across + step[1] * along) / math.hypot(*step))
    directions = [straight_away] if across or along else DIRECTIONS
    areas = deed.option("distance", 2)
    end, _ = told.places().get(target.number, (target.area, None))
    require(end in [_slide(table, target.area, step, areas) for step in directions], "a push goes straight away")

    table.saw("pushed from afar" if across or along else "pushed from one area")
    table.saw("pushed to an edge", table.distance(target.area, end) < areas)
    if end != target.area:
        target.area = end
        break_holds(table, told, target, "a push")
    return None


def _slide(table, area, step, areas):
    for _ in range(areas):
        if table.on_board(beyond := (area[0] + step[0], area[1] + step[1])):
            area = beyond
    return area


RESULTS = dict.fromkeys((*POOLABLE, "Mental Blast", "Charge"), _wound)
RESULTS |= {"KO": _knock_out, "Grapple": _hold, "Move Opponent": _push}


def _attack_area(table, told, piece, deed, target):
    """Everyone caught rolls before anyone is harmed."""
    hits, damages, losses = [], [], {}
    for other in _caught(table, piece, deed, target):
        pool = pools.hit(table, piece, deed, pools.exposed(table, other))
        hits.append((pool, total := told.roll("hit", piece, other, pool)))
        if _overcomes(table, told, total, piece, other, "dodge", *pools.dodge(table, other, deed)):
            pool = pools.damage(table, piece, deed, pools.weakness(table, other, deed))
            damages.append((pool, total := told.roll("damage", piece, other, pool)))
            losses[other] = _health_lost(table, told, total, piece, deed, other)
    _require_one_roll(pools.hit(table, piece, deed), hits)
    _require_one_roll(pools.damage(table, piece, deed), damages)

    table.saw("area hit several", len(losses) > 1)
    table.saw("friendly fire", any(table.friends(piece, other) for other in losses))
    told.use(piece, deed, bool(losses))
    swoop(table, piece, deed, target)
    for other, lost in losses.items():
        harm(table, told, piece, other, lost)


def _caught(table, piece, deed, target):
    return [
        other
        for other in table.pieces
        if other.standing
        and table.distance(target.area, other.area) <= deed.option("radius", 0)
        and (table.settings.friendly_fire or not table.friends(piece, other))
        and not table.out_of_touch(piece, deed, other)
    ]


def _require_one_roll(shared, rolls):
    """Some sum of the shared dice must explain every total, given each figure's own extra dice."""
    least, most = shared.dice, 6 * shared.dice
    for pool, total in rolls:
        extra = pool.dice - shared.dice
        most = min(most, total - pool.pips - extra)
        least = max(least, total - pool.pips - 6 * extra) if total else least
    require(least <= most, "an area attack rolls once for all")


def mass_assault(table, told, piece, deed, target):
    require(table.led(piece.team, "Mass Assault"), "a mass assault needs that leadership skill")
    require(target.standing and not table.friends(piece, target), "only standing enemies can be attacked")
    members = [(piece, deed), *(_joiner(table, piece, join) for join in told.take("join"))]
    require(len(members) > 1, "a mass assault needs a second figure")
    for member, weapon in members:
        require(weapon.kind in POOLABLE, f"{weapon.kind} cannot be pooled")
        require(table.reaches(member, weapon, target), "every member must reach the target")

    to_hit, _ = pools.pooled([pools.hit(table, *member) for member in members])
    hit = _hits(table, told, piece, deed, target, to_hit.plus(pools.exposed(table, target)))
    for member, weapon in members:
        swoop(table, member, weapon, target)
        told.use(member, weapon, hit)
    told.use(piece, piece.basic("Mass Assault"), hit)
    if hit:
        damage, best = pools.pooled([pools.damage(table, *member) for member in members])
        total = told.roll("damage", piece, target, damage.plus(pools.weakness(table, target, members[best][1])))
        harm(table, told, piece, target, _health_lost(table, told, total, piece, deed, target))


def _joiner(table, piece, join):
    member = table.pieces[join["figure"]]
    require(member.team == piece.team and member.standing and not member.acted, "only teammates yet to act may join")
    require(0 <= join["deed"] < len(member.deeds), "the figure has no such skill")
    member.acted = True
    return member, member.deeds[join["deed"]]
