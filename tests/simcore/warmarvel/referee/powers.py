"""Personal powers that take no action: whom they touch as an action begins, and what they do as a turn begins."""

from tests.simcore.warmarvel.referee.effects import restore


def judge_powers(table):
    """Judge every boost, immunity and affliction. What is found holds for the whole of the coming action."""
    for piece in table.pieces:
        piece.immunities = {str(power.to) for power in piece.powers("Immune") if _holds(table, piece, power)}
        table.saw("Immune help", "help" in piece.immunities and table.may_rise(piece))
        piece.modifiers = [
            (stat, change, None, [kind])
            for (kind, stat), (change, last_turn) in piece.lingering.items()
            if piece.turns_ended < last_turn
        ]
        table.saw("affliction wore off", len(piece.modifiers) < len(piece.lingering))
    for source in table.present():
        for boost in source.powers("Boost"):
            times = source.full_health - source.health if boost.per_wound else 1
            if times and _holds(table, source, boost):
                change = boost.change.dice * times, boost.change.pips * times
                for piece in _boosted(table, source, boost):
                    piece.modifiers.append((boost.stat, change, boost.against, _words(boost)))


def _holds(table, piece, power):
    if not power.when:
        return True
    states = {"wounded": piece.health == 1, "flying": piece.flying, "held": piece.holder, "attacking": piece.attacking}
    holds = bool(states[power.when.condition]) == power.when.holds
    table.saw(str(power.when), holds)
    return holds


def _boosted(table, source, boost):
    def is_meant(piece):
        friend, itself = table.friends(source, piece), piece is source
        return {"self": itself, "allies": friend and not itself, "team": friend, "enemies": not friend}[boost.on]

    def is_near(piece):
        return boost.within is None or (piece.area and table.ground.within(source.area, piece.area, boost.within))

    return [piece for piece in table.pieces if is_meant(piece) and is_near(piece)]


def _words(boost):
    options = {"within": boost.within is not None, "against": boost.against, "per wound": boost.per_wound}
    return [f"Boost {word}" for word in (boost.stat, boost.on, *filter(options.get, options))]


def will_revive(table, piece):
    return any(power.revives for power in piece.powers("Regenerate")) and table.may_rise(piece)


def regenerate(table, told, team):
    for piece in table.squads[team]:
        for power in piece.powers("Regenerate"):
            revives = will_revive(table, piece)
            if revives or (piece in table.present() and piece.health < piece.full_health):
                table.saw("revived" if revives else "regenerated")
                piece.helped |= revives
                restore(told, piece, piece, min(piece.health + power.amount, piece.full_health))
                told.expect("use", figure=piece.number, deed=len(piece.deeds), hit=True)
