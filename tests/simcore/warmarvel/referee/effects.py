"""What actions do to figures. Each change must also have been told."""


def acting_side_wins(table, acting, opposing):
    table.saw("tie", acting == opposing)
    return acting >= opposing if table.settings.ties == "attacker" else acting > opposing


def free(table, told, piece):
    told.expect("freed", figure=piece.number)
    piece.holder = piece.grip = None


def break_holds(table, told, piece, cause):
    """End the hold that this figure has, and any that is on it."""
    for held in table.pieces:
        if not held.holder or piece not in (held, held.holder):
            continue
        if held.gripped_by or not held.standing:
            table.saw(f"hold ended by {cause}")
            free(table, told, held)
        else:
            table.saw(f"hold outlasted {cause}")


def swoop(table, piece, deed, target):
    """A flier that uses anything of range 0 on a grounded figure lands."""
    if piece.flying and not target.flying and deed.range == 0:
        table.saw("landed to act" if table.settings.fliers_land else "stayed up to act")
        piece.flying = not table.settings.fliers_land


def harm(table, told, piece, target, lost):
    if not lost:
        return table.saw("absorbed")
    health = max(target.health - lost, -1)
    counted = min(lost, target.health)
    told.expect("harm", figure=piece.number, target=target.number, lost=counted, felled=health < 1, health=health)
    table.saw({-1: "killed", 0: "knocked out", 1: "wounded"}.get(health, "hurt"))
    target.health = health
    if not target.standing:
        table.saw("flier fell", target.flying)
        target.flying = False
        break_holds(table, told, target, "a fall")
    return None


def restore(told, piece, target, health):
    told.expect("healed", figure=piece.number, target=target.number, gained=health - target.health, health=health)
    target.health = health
