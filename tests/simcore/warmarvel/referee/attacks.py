"""Every attack: what it needs, what is rolled and what follows."""

import math

from tests.simcore.warmarvel.referee import pools
from tests.simcore.warmarvel.referee.effects import acting_side_wins, break_holds, harm, swoop
from tests.simcore.warmarvel.referee.ground import HAIR, gaps
from tests.simcore.warmarvel.referee.pools import Pool
from tests.simcore.warmarvel.referee.results import RESULTS
from tests.simcore.warmarvel.referee.telling import require

POOLABLE = ("Brawl", "Melee", "Reach", "Blast")
ATTACKS = (*POOLABLE, "Mental Blast", "Charge", "Attack Area", *RESULTS)
OPTIONS = ("with_", "vs", "uses", "recharge", "targets", "pierce", "after_move", "lasts", "radius", "drain")


def attack(table, told, piece, deed, target):
    targets = [target, *(table.pieces[also["target"]] for also in told.take("also", figure=piece.number))]
    require(len(set(targets)) == len(targets) <= deed.option("targets", 1), "too many targets, or one of them twice")
    for each in targets:
        require_may_attack(table, piece, deed, each)
    piece.uses.append((deed.number, piece.turns_begun))
    table.saw(deed.kind + " skill" * (deed.kind == "Grapple" and bool(deed.skill)))
    table.saw("several targets", len(targets) > 1)
    table.seen.update(f"option {name}" for name in OPTIONS if deed.option(name))

    # Everyone attacked rolls before anything is done to anyone.
    losses = _area(table, told, piece, deed, target) if deed.is_area else _aimed(table, told, piece, deed, targets)
    for other, lost in losses.items():
        if deed.kind in RESULTS:
            RESULTS[deed.kind](table, told, piece, deed, other)
        else:
            harm(table, told, piece, other, lost)


def _require_ready(table, piece, deed):
    turns = [turn for number, turn in piece.uses if number == deed.number]
    require(len(turns) < deed.option("uses", len(turns) + 1), "it has no uses left")
    if turns and deed.option("recharge"):
        rested = piece.turns_begun - turns[-1] - 1
        require(rested >= deed.option("recharge"), "it has not recharged")
        table.saw("used as soon as recharged", rested == deed.option("recharge"))
    table.saw("last of several uses", turns and len(turns) + 1 == deed.option("uses"))


def _aimed(table, told, piece, deed, targets):
    """Those on whom the attack works, and the health that it takes from each."""
    unseen, losses = _sneak(table, told, piece, targets[0]), {}
    if unseen is False and table.settings.failed_sneak == "lose_action":
        table.saw("action lost")
        return losses
    to_hit, to_damage = _run_up(table, told, piece, targets[0]) if deed.kind == "Charge" else (Pool(), Pool())
    for target in targets:
        swoop(table, piece, deed, target)
        hit = (unseen and target is targets[0]) or _hits(
            table, told, piece, deed, target, pools.hit(table, piece, deed, to_hit, pools.exposed(table, target))
        )
        table.saw("missed", not hit)
        if hit and not _is_immune(table, told, deed, target):
            losses[target] = _damage(table, told, piece, deed, target, to_damage, [])
        told.use(piece, deed, target in losses)
    return losses


def _require_enemy(table, piece, target):
    require(target in table.present() and not table.friends(piece, target), "only standing enemies can be attacked")


def require_may_attack(table, piece, deed, target):
    require(deed.kind in ATTACKS, f"{deed.kind} is not an attack")
    _require_ready(table, piece, deed)
    _require_enemy(table, piece, target)
    if deed.kind == "Charge":
        _require_run_up(table, piece, target)
        require(piece.printed.gait != "T" and not piece.holder, "teleporters and the grappled cannot charge")
        require(piece.flying or not target.flying, "a flier cannot be charged from the ground")
    else:
        require(table.reaches(piece, deed, target), "the target is out of reach")
        table.saw("fired over a block", not table.ground.sees(piece.area, target.area))
    if deed.kind == "Grapple":
        require(not piece.holder and not target.holder, "the grappled neither grapple nor are grappled")
        require_free_hands(table, piece)
    table.saw("Reach touched a flier", deed.kind == "Reach" and deed.range == 0 and target.flying > piece.flying)
    table.saw("fought in the air", deed.range == 0 and piece.flying and target.flying)


def require_free_hands(table, piece):
    require(all(other.gripped_by is not piece for other in table.pieces), "a figure holds one enemy at most")


def _require_run_up(table, piece, target):
    ground, ends = table.ground, (piece.area, target.area)
    across, along = map(abs, gaps(*ends))
    straight = not across or not along or across == along
    require(straight or ground.measure == "ruler", "a charge follows a row, column or diagonal")
    far_enough = not ground.within(*ends, 0)
    require(
        far_enough and ground.distance(*ends) <= table.movement(piece) + HAIR, "a charge covers 1 to movement areas"
    )
    require(piece.flying or ground.may_run(*ends), "a charge on the ground needs a clear line")
    table.saw("charged at an angle", not straight)
    table.saw("charged over a block", not ground.may_run(*ends))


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
    areas, where = math.ceil(table.ground.distance(piece.area, target.area) - HAIR), table.settings.charge_pips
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


def _is_immune(table, told, deed, target):
    immune = deed.marks & target.immunities
    if immune:
        told.expect("immune", figure=target.number)
    table.seen.update("Immune " + ("kind" if mark == deed.kind else "tag") for mark in immune)
    return bool(immune)


def _damage(table, told, piece, deed, target, extra, rolls):
    """The health that a hit takes. Its damage roll, if it has one, is added to `rolls`."""
    if deed.kind in pools.HARMLESS:
        return 0
    pool = pools.damage(table, piece, deed, extra, pools.weakness(table, target, deed))
    rolls.append((pool, total := told.roll("damage", piece, target, pool)))
    return _health_lost(table, told, total, piece, deed, target)


def _area(table, told, piece, deed, target):
    hits, damages, losses = [], [], {}
    for other in _caught(table, piece, deed, target):
        pool = pools.hit(table, piece, deed, pools.exposed(table, other))
        hits.append((pool, total := told.roll("hit", piece, other, pool)))
        hit = _overcomes(table, told, total, piece, other, "dodge", *pools.dodge(table, other, deed))
        if hit and not _is_immune(table, told, deed, other):
            losses[other] = _damage(table, told, piece, deed, other, Pool(), damages)
    _require_one_roll(pools.hit(table, piece, deed), hits)
    if damages:
        _require_one_roll(pools.damage(table, piece, deed), damages)

    table.saw("area hit several" if deed.kind == "Attack Area" else "afflicted several", len(losses) > 1)
    table.saw("friendly fire", any(table.friends(piece, other) for other in losses))
    told.use(piece, deed, bool(losses))
    swoop(table, piece, deed, target)
    return losses


def _caught(table, piece, deed, target):
    return [
        other
        for other in table.present()
        if table.ground.within(target.area, other.area, deed.option("radius", 0))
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


def require_may_assault(table, member, weapon, target):
    require(table.led(member.team, "Mass Assault"), "a mass assault needs that leadership skill")
    _require_enemy(table, member, target)
    require(weapon.kind in POOLABLE and weapon.is_plain, f"{weapon.kind} cannot be pooled")
    require(table.reaches(member, weapon, target), "every member must reach the target")


def mass_assault(table, told, piece, deed, target):
    members = [(piece, deed), *(_joiner(table, piece, join) for join in told.take("join"))]
    require(len(members) > 1, "a mass assault needs a second figure")
    require(len(dict(members)) == len(members), "a figure joins once")
    for member, weapon in members:
        require_may_assault(table, member, weapon, target)

    to_hit, _ = pools.pooled([pools.hit(table, *member) for member in members])
    damage, best = pools.pooled([pools.damage(table, *member) for member in members])
    blow = members[best][1]
    hit = _hits(table, told, piece, blow, target, to_hit.plus(pools.exposed(table, target)))
    hit = hit and not _is_immune(table, told, blow, target)
    for member, weapon in members:
        swoop(table, member, weapon, target)
        told.use(member, weapon, hit)
    told.use(piece, piece.basic("Mass Assault"), hit)
    if hit:
        total = told.roll("damage", piece, target, damage.plus(pools.weakness(table, target, blow)))
        harm(table, told, piece, target, _health_lost(table, told, total, piece, blow, target))


def _joiner(table, piece, join):
    member = table.pieces[join["figure"]]
    require(member in table.ready(piece.team), "only teammates with an action left may join")
    require(0 <= join["deed"] < len(member.deeds), "the figure has no such skill")
    table.saw("joined with one of several actions", member.powers("Actions"))
    member.acted += 1
    member.attacking = True
    return member, member.deeds[join["deed"]]
