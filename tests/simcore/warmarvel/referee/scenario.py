"""What a scenario adds: late arrivals, routs, and other ways to win."""

from tests.simcore.warmarvel.referee.effects import break_holds


def arrive(table, told, team, round_):
    for piece in table.squads[team]:
        if piece.standing and not piece.area and piece.printed.entrance.round == round_:
            x, y = piece.area = piece.start
            told.expect("arrived", figure=piece.number, x=x, y=y, health=piece.health)
            table.saw("arrived")


def rout(table, told):
    if not table.settings.scenario.leaders_must_stand:
        return
    for squad, leader in zip(table.squads, table.leaders, strict=True):
        if leader and not leader.standing:
            for piece in squad:
                if piece.health >= 0:
                    told.expect("routed", figure=piece.number)
                    table.saw("routed" if piece.area else "routed before arriving")
                piece.health = -1
                break_holds(table, told, piece, "a rout")


def round_winners(table, round_):
    """The sides that win as this round ends."""
    scenario = table.settings.scenario
    survivors = {each.side for each in scenario.survive if each.rounds == round_} & set(table.sides_left())
    table.saw("survived", survivors)
    if not scenario.hold:
        return survivors
    there = [piece for piece in table.present() if table.ground.within(piece.area, scenario.hold.area, 0)]
    sides = {piece.side for piece in there if not piece.flying}
    table.saw("area contested", len(sides) > 1)
    table.holders.append(sides)
    held = len(sides) == 1 and table.holders[-scenario.hold.rounds :] == [sides] * scenario.hold.rounds
    table.saw("held the area", held)
    return survivors | sides if held else survivors
