"""The referee's reading of attacks."""

from tests.simcore.wargames.referee.table import SLACK, off_segment

CLOSE, RANGED, CAPTURE = 3, 4, 5
UNTAKEABLE = ("Invulnerability", "Battle Fury", "Berserk")


def check_line(table, dial, target, using):
    shooter = dial.figure
    assert not table.foes_touching(shooter), "shot while touching an enemy"
    assert not dial.has("Berserk"), "a Berserk figure shot"
    reach = dial.printed.range / (2 if using == "Shockwave" else 1)
    assert abs(target.spot - shooter.spot) <= reach + SLACK, "shot out of range"
    if using != "Shockwave":
        assert dial.fronts(target), "shot outside the front arc"
        assert not target.captive, "shot at a captor"
    if using not in ("Shockwave", "Magic Blast"):
        others = [each for each in table.standing if each not in (shooter, target)]
        clearance = min((off_segment(each.spot, shooter.spot, target.spot) for each in others), default=99)
        assert clearance >= table.settings.base / 2 - SLACK, "shot through a base"
    if using != "Magic Blast":
        raised = table.inside(shooter.spot, "elevated") or table.inside(target.spot, "elevated")
        assert not table.crosses(shooter.spot, target.spot, "blocking", *["elevated"] * (not raised)), (
            "shot through terrain"
        )


def check_reach(table, dial, struck, order, using):
    """This dial may make, or join in, this attack."""
    target = struck.figure
    assert not dial.has("Demoralized") and not dial.figure.captive, "attacked when it may only move"
    if order == RANGED:
        check_line(table, dial, target, using)
    else:
        assert target in table.touching(dial.figure, SLACK) and dial.fronts(target), "struck out of reach"
    if using in ("Healing", "Magic Healing"):
        assert target.owner == dial.figure.owner and not target.multi and not target.has("Invulnerability")
        assert not table.foes_touching(target) and not table.foes_touching(dial.figure), "healed in contact"
    elif using != "Shockwave":
        assert target.owner != dial.figure.owner, "attacked a friend"
        if order == RANGED:
            assert all(each.owner != dial.figure.owner for each in table.touching(target)), "shot into a melee"
            assert not struck.has("Limited Invisibility"), "shot at the invisible"
    assert not (using and using.startswith("Magic") and struck.has("Magic Immunity")), "magic on the immune"
    assert not (using in ("Magic Freeze", "Magic Confusion") and target.multi), "too big for that magic"


def check_capture(captor, target):
    assert not captor.has(*UNTAKEABLE) and not target.has(*UNTAKEABLE, "Command"), "an ability forbids the capture"
    assert not captor.multi and not target.multi and not target.captive, "an illegal capture"


def attack_value(table, members, target, order):
    value = members[0].stat("attack")
    if order == RANGED:
        return value + (len(members) - 1) * table.settings.ranged_formation_bonus
    return value + len(members) - 1 + any(target.shows_back_to(member.figure) for member in members)


def defense_values(table, dial, struck, order, using):
    """Hindering terrain is allowed either way at the edge from which one may fire out."""
    shooter, target, value = dial.figure, struck.figure, struck.stat("defense")
    if using != "Shockwave":
        lent = [
            each.stat("defense")
            for friend in table.friends_touching(target)
            for each in friend.dials
            if each.has("Defend")
        ]
        value = max([value, *lent]) + 2 * (order == CAPTURE)
        value += 2 * (order == RANGED and struck.has("Battle Armor", "Invulnerability") and not dial.has("Pierce"))
    if using == "Magic Blast":
        return {value}
    value += table.inside(target.spot, "elevated") and not table.inside(shooter.spot, "elevated")
    if order != RANGED or not table.crosses(shooter.spot, target.spot, "hindering", by=-SLACK):
        return {value}
    rim = shooter.spot + (target.spot - shooter.spot) / abs(target.spot - shooter.spot) * table.settings.base / 2
    if table.crosses(rim, target.spot, "hindering"):
        assert using == "Shockwave" or not struck.has("Stealth"), "shot at Stealth in cover"
        return {value + 1}
    return {value, value + 1}


def outcome(event):
    """Hit, automatic, critical and critical miss."""
    if len(event["dice"]) == 2:
        total = sum(event["dice"])
        return (
            total == 12 or (total > 2 and event["attack"] + total >= event["defense"]),
            total == 12,
            total == 12,
            total == 2,
        )
    six, twelve, guard = event["dice"]
    automatic = twelve == 12 or (guard == 1 and twelve > 1)
    higher = event["attack"] + six + twelve > event["defense"] + guard
    return automatic or (higher and twelve > 1), automatic, twelve == 12, twelve == 1


def extras(table, dial, struck, order, using):
    """What the base damage is multiplied by, and what is then added."""
    heeded = using != "Shockwave"
    absorbs = 2 if struck.has("Invulnerability") else struck.has("Toughness")
    if order != RANGED:
        return 1 + (dial.has("Sneak Attack") and struck.figure.shows_back_to(dial.figure)), -absorbs
    helpers = [
        each for friend in table.friends_touching(dial.figure) for each in friend.dials if each.has("Magic Enhancement")
    ]
    immune = dial.has("Magic Immunity") or (heeded and struck.has("Magic Immunity"))
    return 1, len(helpers) * (not immune) - absorbs * (heeded and not dial.has("Pierce"))
