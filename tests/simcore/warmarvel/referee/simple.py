"""What the `simple` tactic must do, to the letter."""

import math

from tests.simcore.warmarvel.referee.attacks import sneaks_left
from tests.simcore.warmarvel.referee.ground import GRAIN, HAIR, gaps
from tests.simcore.warmarvel.referee.pools import Pool, mean
from tests.simcore.warmarvel.referee.powers import judge_powers
from tests.simcore.warmarvel.referee.telling import require

KNOWN_ATTACKS = ("Blast", "Mental Blast", "Melee", "Reach", "KO", "Brawl")  # in the order that settles ties


def acting_order(table, listed):
    """Every figure, the earliest to act first. Twins stay as listed."""

    def precedence(piece):
        figure = piece.printed
        abilities = map(mean, (figure.dexterity, figure.strength, figure.armor, figure.willpower))
        numbers = [_longest_range(piece), *abilities, figure.health, figure.movement, piece in table.leaders]
        return [-number for number in numbers], sorted(each.phrase for each in (*figure.skills, *figure.powers))

    return sorted(listed, key=precedence)


def require_obeyed(table, told, order):
    piece = table.pieces[told.act["figure"]]
    judge_powers(table)
    sneaks = [event["deed"] for event in told.left if event["kind"] == "sneak"]
    done = told.act | {"sneaks": sneaks, "place": told.places().get(piece.number)}
    allowed = _prescribed(table, piece, order)
    require(any(each.items() <= done.items() for each in allowed), f"simple must {allowed}")
    if done["action"] == "move" and table.ground.anywhere:
        _require_beeline(table, piece, _target(table, piece, order), *done["place"])


def _prescribed(table, piece, order):
    """The action; or several, if the rules rank some weapons equal."""
    friends = [other for other in order if table.friends(piece, other) and other.area and other.health == 0]
    fallen = [other for other in friends if table.ground.within(piece.area, other.area, 0)]
    fallen.sort(key=lambda other: _turns_away(table, piece, other))
    if patient := next(filter(table.can_be_helped, fallen), None):
        return [{"action": "help", "target": patient.number}]
    table.saw("Strike Team", any(not other.helped for other in fallen))

    target = _target(table, piece, order)
    if target and (weapons := _best_weapons(table, piece, target)):
        sneaks = [deed.number for deed in sneaks_left(table, piece, target)[:1]]
        return [
            {"action": "attack", "target": target.number, "deed": deed.number, "sneaks": sneaks} for deed in weapons
        ]
    if target and not piece.holder and table.movement(piece):
        if table.ground.anywhere:
            return [{"action": "move"}]
        ends = _shortest_ways(table, piece, target) if table.ground.blocked else [_approach(table, piece, target)]
        table.saw("simple walled off", not ends)
        moves = [{"action": "move", "place": (end, False)} for end in ends]
        return moves + [{"action": "pass"}] * (not ends or piece.area in ends)
    return [{"action": "pass"}]


def _attacks(piece):
    return [deed for deed in piece.deeds if deed.kind in KNOWN_ATTACKS and deed.is_plain]


def _longest_range(piece):
    return max(deed.range for deed in _attacks(piece))


def _turns_away(table, piece, other):
    return (table.turn_order.index(other.team) - table.turn_order.index(piece.team)) % len(table.teams)


def _target(table, piece, order):
    def remoteness(enemy):
        return (
            round(table.ground.distance(piece.area, enemy.area), 9),
            enemy.health,
            _turns_away(table, piece, enemy),
        )

    enemies = [other for other in order if other.standing and other.area and not table.friends(piece, other)]
    attacks = _attacks(piece)
    hittable = [enemy for enemy in enemies if not all(table.out_of_touch(piece, deed, enemy) for deed in attacks)]
    table.saw("simple ignored a flier", len(hittable) < len(enemies))
    return min(hittable, key=remoteness, default=None)


def _best_weapons(table, piece, target):
    def merit(deed):
        base = deed.option("base", None if deed.option("rank") else "strength")
        pool = Pool().plus(deed.option("rank", Pool()), getattr(piece.printed, base) if base else Pool())
        return deed.kind == "KO", mean(pool), -KNOWN_ATTACKS.index(deed.kind), pool.dice

    usable = [deed for deed in _attacks(piece) if table.reaches(piece, deed, target)]
    return [deed for deed in usable if merit(deed) == max(map(merit, usable))]


def _approach(table, piece, target):
    """Under `orthogonal`, a last single area closes the wider gap."""
    ground, area, left = table.ground, piece.area, table.movement(piece)
    while left and not ground.within(area, target.area, _longest_range(piece)):
        dx, dy = ((there > here) - (there < here) for here, there in zip(area, target.area, strict=True))
        wanted = min(left, ground.distance(area, target.area) - _longest_range(piece))
        if ground.distance((0, 0), (dx, dy)) > wanted:
            across, along = map(abs, gaps(area, target.area))
            dx, dy = (dx, 0) if across >= along else (0, dy)
        area, left = (area[0] + dx, area[1] + dy), left - ground.distance((0, 0), (dx, dy))
    return area


def _require_beeline(table, piece, target, end, flying):
    gap = table.ground.distance(piece.area, target.area)
    share = min(table.movement(piece), gap - max(_longest_range(piece), 0.5)) / gap
    ideal = [here + share * (there - here) for here, there in zip(piece.area, target.area, strict=True)]
    require(not flying and math.dist(end, ideal) < 4 * GRAIN, f"simple must walk to {ideal}")


def _shortest_ways(table, piece, target):
    """The ends of a move that leave the least way to go to a legal attack, by the shortest move."""
    ground, hops, reach = table.ground, piece.printed.gait, _longest_range(piece)

    def moves(start):
        return {area for area in ground.areas if ground.way(start, area, hops) <= table.movement(piece) + HAIR}

    near = [area for area in ground.areas if ground.within(area, target.area, reach)]
    posts = {area for area in near if target.flying or ground.sees(area, target.area)}
    ends = moves(piece.area)
    if hops:  # it cannot stop over a block, so the fewest moves come first
        reached, wider = set(), posts
        while wider != reached and not wider & ends:
            reached, wider = wider, set().union(*map(moves, wider))
        ends = ends & wider or ends
    ends = _least(ends, lambda end: min(ground.way(post, end, hops) for post in posts))
    return _least(ends, lambda end: ground.way(piece.area, end, hops))


def _least(areas, measure):
    measures = {area: measure(area) for area in areas}
    return [area for area in areas if measures[area] < min(measures.values(), default=0) + HAIR]
