"""What the `simple` tactic must do, to the letter."""

from .attacks import sneaks_left
from .pools import mean
from .telling import require

KNOWN_ATTACKS = ("Blast", "Mental Blast", "Melee", "Reach", "KO", "Brawl")  # in the order that settles ties


def acting_order(table, listed):
    """Every figure, the earliest to act first. Twins stay as listed."""

    def precedence(piece):
        figure = piece.printed
        abilities = map(mean, (figure.dexterity, figure.strength, figure.armor, figure.willpower))
        numbers = [_longest_range(piece), *abilities, figure.health, figure.movement, piece in table.leaders]
        return [-number for number in numbers], sorted(skill.phrase for skill in figure.skills)

    return sorted(listed, key=precedence)


def require_obeyed(table, told, order):
    piece = table.pieces[told.act["figure"]]
    sneaks = [event["deed"] for event in told.left if event["kind"] == "sneak"]
    done = told.act | {"sneaks": sneaks, "place": told.places().get(piece.number)}
    allowed = _prescribed(table, piece, order)
    require(any(each.items() <= done.items() for each in allowed), f"simple must {allowed}")


def _prescribed(table, piece, order):
    """The action; or several, if the rules rank some weapons equal."""
    fallen = [other for other in order if other.team == piece.team and other.area == piece.area and other.health == 0]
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
        return [{"action": "move", "place": (_approach(table, piece, target), False)}]
    return [{"action": "pass"}]


def _attacks(piece):
    return [deed for deed in piece.deeds if deed.kind in KNOWN_ATTACKS]


def _longest_range(piece):
    return max(deed.range for deed in _attacks(piece))


def _target(table, piece, order):
    def remoteness(enemy):
        turns_away = (table.turn_order.index(enemy.team) - table.turn_order.index(piece.team)) % len(table.teams)
        return table.distance(piece.area, enemy.area), enemy.health, turns_away

    enemies = [other for other in order if other.standing and not table.friends(piece, other)]
    attacks = _attacks(piece)
    hittable = [enemy for enemy in enemies if not all(table.out_of_touch(piece, deed, enemy) for deed in attacks)]
    table.saw("simple ignored a flier", len(hittable) < len(enemies))
    return min(hittable, key=remoteness, default=None)


def _best_weapons(table, piece, target):
    def merit(deed):
        pool = deed.option("rank", piece.printed.strength)
        return deed.kind == "KO", mean(pool), -KNOWN_ATTACKS.index(deed.kind), pool.dice

    usable = [deed for deed in _attacks(piece) if table.reaches(piece, deed, target)]
    return [deed for deed in usable if merit(deed) == max(map(merit, usable))]


def _approach(table, piece, target):
    area = piece.area
    for _ in range(table.movement(piece)):
        if table.distance(area, target.area) > _longest_range(piece):
            area = tuple(here + (there > here) - (there < here) for here, there in zip(area, target.area, strict=True))
    return area
